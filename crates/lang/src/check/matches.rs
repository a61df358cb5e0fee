//! `match`, which becomes a chain of `if`.

use super::expressions::choice;
use super::{Body, builtin, word};
use crate::diagnostic::{Result, Span, collect_all};
use crate::rules::*;
use crate::syntax::{self, Arm};
use crate::types::Type;

/// A subject that has been given a local, and the test for each arm. The last arm needs none.
struct Cases {
    local: usize,
    subject: Expr,
    tests: Vec<Expr>,
}

impl Body<'_> {
    pub(super) fn match_statement(
        &mut self,
        subject: &syntax::Expr,
        arms: &[Arm<syntax::Block>],
        span: Span,
    ) -> Result<Statement> {
        self.scoped(|body| {
            let Cases { local, subject, tests } = body.cases(subject, arms)?;
            let mut blocks = collect_all(arms.iter().map(|arm| body.block(&arm.body)))?;
            let mut chain = blocks.pop().unwrap_or_default();
            for (test, block) in tests.into_iter().zip(blocks).rev() {
                chain = vec![Statement::If(test, block, chain)];
            }
            chain.insert(
                0,
                Statement::Let { local, name: String::new(), mutable: false, value: subject, room: Room::default() },
            );
            Ok(Statement::If(word(1, Type::Bool, span), chain, Block::new()))
        })
    }

    pub(super) fn match_value(
        &mut self,
        subject: &syntax::Expr,
        arms: &[Arm<syntax::Expr>],
        hint: Option<&Type>,
        span: Span,
    ) -> Result<Expr> {
        self.scoped(|body| {
            let Cases { local, subject, tests } = body.cases(subject, arms)?;
            let mut values: Vec<Expr> = Vec::new();
            for arm in arms {
                let hint = hint.or(values.first().map(|first| &first.ty)).cloned();
                values.push(body.expression(&arm.body, hint.as_ref())?);
            }
            let ty =
                values.iter().try_fold(values[0].ty.clone(), |ty, value| body.unify(&ty, &value.ty, value.span))?;
            let mut values = values.into_iter().map(|value| body.convert(value, &ty)).collect::<Result<Vec<_>>>()?;
            let last = values.pop().expect("an enum has a value");
            let chain =
                tests.into_iter().zip(values).rfold(last, |rest, (test, value)| choice(test, value, rest, span));
            Ok(Expr { kind: ExprKind::Let(local, Box::new(subject), Box::new(chain)), ty, span })
        })
    }

    /// Every value of the enum has just one arm.
    fn cases<T>(&mut self, subject: &syntax::Expr, arms: &[Arm<T>]) -> Result<Cases> {
        let subject = self.plain(subject, None)?;
        let Type::Enum(id) = subject.ty else {
            let error = subject.span.error(format!("`match` takes an enum, not {}", self.quoted(&subject.ty)));
            return Err(error.help("use `if` and `else if`"));
        };
        let (local, held) = self.declare_unnamed(&subject)?;
        let variants = self.rules.variants(id);
        let (mut covered, mut tests) = (vec![false; variants.len()], Vec::new());
        for (place, arm) in arms.iter().enumerate() {
            if let Some(rest) = arm.values.iter().find(|name| name.text == "else") {
                if place + 1 < arms.len() || arm.values.len() > 1 {
                    return Err(rest.span.error("`else` stands alone, as the last case"));
                }
                return Ok(Cases { local, subject, tests });
            }
            let mut test = word(0, Type::Bool, subject.span);
            for name in &arm.values {
                let variant = self.variant_of(id, name)?;
                if std::mem::replace(&mut covered[variant], true) {
                    return Err(name.span.error(format!("`{}` is given twice", name.text)));
                }
                let sides = [held.clone(), word(variant, subject.ty.clone(), name.span)];
                let is_it = builtin(Builtin::Compare(Comparison::Equal), sides, Type::Bool, name.span);
                test = choice(is_it, word(1, Type::Bool, name.span), test, name.span);
            }
            tests.push(test);
        }
        if let Some(missing) = covered.iter().position(|covered| !covered) {
            let error = subject.span.error(format!("this `match` has no case for `{}`", variants[missing]));
            return Err(error.help("a last case `else` covers the rest"));
        }
        tests.pop();
        Ok(Cases { local, subject, tests })
    }
}
