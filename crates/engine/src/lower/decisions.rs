//! Lowers `choose`, which a scripted move answers, or else its owner if that plays best, or else its default.

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::{Expr, Owner};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::setup::PASS;
use super::values::Value;
use crate::program::bounds::Bounds;
use crate::program::code::Statement;
use crate::program::op::{Operator, Reg};
use crate::program::phrases::Phrase;

#[derive(Clone, Copy)]
pub struct Choosing<'e> {
    pub decision: usize,
    pub options: &'e Expr,
    pub default: &'e Expr,
    pub owner: Option<&'e Owner>,
    pub span: Span,
}

impl Lowering<'_> {
    pub(super) fn choose(&mut self, choosing: Choosing) -> Result<Value> {
        let Choosing { decision, options, default, span, .. } = choosing;
        let Some(moves) = self.setup.moves.get(decision).filter(|moves| !moves.is_empty()) else {
            return self.unscripted(choosing);
        };
        let table = *self.lookups.moves[decision].get_or_insert_with(|| {
            // No move answers before the first round or after the last entry.
            self.builder.table([-1].into_iter().chain(moves.iter().map(|&answer| answer.into())).chain([-1]).collect())
        });
        let entry = self.builder.lookup(table, self.battle.scripted_round);
        let zero = self.builder.constant(0);
        let (answered, ty) = (self.builder.binary(Operator::AtMost, zero, entry), default.ty.present());
        let scripted = |this: &mut Self| {
            let (answer, among) = (this.builder.binary(Operator::Max, entry, zero), this.expression(options)?);
            let is_number = *ty == Type::Int || this.rules.is_nameless(ty);
            let numbers = is_number.then(|| this.builder.table(this.setup.catalog.numbers.clone()));
            let answer = numbers.map_or(answer, |numbers| this.builder.lookup(numbers, answer));
            let (allowed, chosen) = match *ty {
                Type::Record(_) if is_number => this.option_numbered(answer, (&among, &options.ty), ty)?.split(),
                Type::Record(id) if ty.can_be_named() => this.option_called(answer, (&among, &options.ty), id)?.split(),
                _ => (this.contains(&answer.into(), &among, &options.ty, ty, span)?, answer.into()),
            };
            let refused = this.builder.not(allowed);
            this.when(refused, |this| {
                this.print_text("move ");
                this.print(&this.battle.scripted_round.into(), &Type::Int)?;
                this.print_text(&format!(" gives `{}` as ", this.rules.decisions[decision].name));
                match (is_number, ty.can_be_named()) {
                    (true, _) => this.print(&answer.into(), &Type::Int)?,
                    (_, true) => this.phrase(Phrase::Name(this.setup.catalog.answers[..].into()), &[answer]),
                    _ => this.print(&chosen, ty)?,
                }
                this.fail(span, ", which is not one of the options");
                Ok(())
            })?;
            let chosen = if default.ty == *ty { chosen } else { Value::optional(this.builder.constant(1), &chosen) };
            this.scripted(choosing, chosen)
        };
        let otherwise = |this: &mut Self| {
            let may_pass = default.ty != *ty && moves.contains(&PASS);
            let passes = if may_pass { this.builder.binary_with(Operator::Equal, entry, PASS.into()) } else { zero };
            let pass = |this: &mut Self| {
                let none = this.placeholder(&default.ty);
                this.scripted(choosing, none)
            };
            this.either(passes, &default.ty, pass, |this| this.unscripted(choosing))
        };
        self.either(answered, &default.ty, scripted, otherwise)
    }

    fn scripted(&mut self, choosing: Choosing, taken: Value) -> Result<Value> {
        if let Some(owner) = choosing.owner.filter(|_| self.views.is_some()) {
            let owner = self.owner_and_side(owner)?;
            self.show_choice(choosing, &taken, owner)?;
        }
        Ok(taken)
    }

    /// Options are numbered from 1.
    fn option_numbered(&mut self, number: Reg, options: (&Value, &Type), item: &Type) -> Result<Value> {
        let passed = self.builder.variable_from(Bounds::new(0, i64::MAX), 0);
        self.first_option(options, item, |this, _| {
            this.builder.increment(passed);
            this.builder.binary(Operator::Equal, passed, number)
        })
    }

    /// The first of some records whose name is one of the catalog's answers, in any letter case.
    fn option_called(&mut self, answer: Reg, options: (&Value, &Type), id: RecordId) -> Result<Value> {
        let (item, name) = (Type::Record(id), self.rules.record(id).name_field().expect("the checker saw a name"));
        let answers: Vec<String> = self.setup.catalog.answers.iter().map(|answer| answer.to_lowercase()).collect();
        let number = |text: &str| {
            answers.iter().position(|answer| *answer == text.to_lowercase()).map_or(-1, |number| number as i64)
        };
        let numbers = self.builder.table(self.data.texts.iter().map(|text| number(text)).collect());
        self.first_option(options, &item, |this, option| {
            let name = this.stat(option, id, name).word();
            let number = this.builder.lookup(numbers, name);
            this.builder.binary(Operator::Equal, number, answer)
        })
    }

    /// The first option that passes a test, as an optional value.
    fn first_option(
        &mut self,
        (among, ty): (&Value, &Type),
        item: &Type,
        test: impl Fn(&mut Self, &Value) -> Reg,
    ) -> Result<Value> {
        let kept = self.missing(item);
        self.each(among, ty, item, &mut |this, option, exits| {
            let is_it = test(this, &option);
            this.when(is_it, |this| {
                this.keep(&kept, &option);
                this.builder.push(Statement::Break(exits.done));
                Ok(())
            })
        })?;
        Ok(Value::Words(kept))
    }
}
