//! Works out the values that are known from the text alone: defaults and constants.

use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub};

use super::real_constants::{is_real, real};
use super::scope::{Callee, Meaning};
use super::{Body, sound};
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::dice::Dice;
use crate::number;
use crate::rules::names::Symbol;
use crate::rules::{Arithmetic, RecordKind, Rules};
use crate::syntax::{Expr, ExprKind, Name, Operator};
use crate::types::Type;

const COVER_THE_REST: &str = "`else: value` covers the rest";

impl Body<'_> {
    pub(super) fn evaluate(&self, syntax: &Expr, wanted: Option<&Type>) -> Result<(Type, Datum)> {
        let (found, datum) = self.evaluate_as_written(syntax, wanted)?;
        let ty = wanted.unwrap_or(&found).clone();
        match self.widen(datum, &found, &ty) {
            Some(datum) if datum.is_too_large() => Err(syntax.span.error("a constant may hold at most 100,000 values")),
            Some(datum) => Ok((ty, datum)),
            None => Err(self.mismatch(syntax.span, &found, &ty)),
        }
    }

    /// One value given for a table stands for every entry.
    pub(super) fn widen(&self, datum: Datum, from: &Type, to: &Type) -> Option<Datum> {
        match (datum, to) {
            (datum, _) if from == to => Some(datum),
            (Datum::Int(value), Type::Number) if *from == Type::Int => Some(Datum::Number(value.into())),
            (exact, Type::Real) if from.is_numeric() => exact.as_fraction().map(|value| Datum::Real(value.into())),
            (Datum::Int(value), Type::Dice) if *from == Type::Int => Some(Datum::Dice(Dice::flat(value))),
            (list, Type::Bag(item)) if *from == (**item).clone().list() => {
                Some(Datum::bag(list.parts().iter().map(|item| (item.clone(), 1))))
            }
            (Datum::Text(name), _) if to.can_be_named() => Some(Datum::Named(name)),
            (datum, Type::Optional(inner)) => self.widen(datum, from, inner),
            (datum, Type::Table(key, entry)) => {
                let entry = self.widen(datum, from, entry)?;
                Some(self.rules.variants(*key).iter().map(|_| entry.clone()).collect())
            }
            _ => None,
        }
    }

    pub(super) fn evaluate_as_written(&self, syntax: &Expr, wanted: Option<&Type>) -> Result<(Type, Datum)> {
        let span = syntax.span;
        let not_constant =
            || span.error("this must be a constant").help("use numbers, dice, text, lists, tables and `const` names");
        match &syntax.kind {
            ExprKind::Literal(Datum::None) => {
                let mut ty = wanted;
                while let Some(Type::Table(_, entry)) = ty {
                    ty = Some(entry);
                }
                if let Some(&Type::Enum(id)) = ty
                    && self.rules.variants(id).iter().any(|value| value == "none")
                {
                    let help = format!("the enum's value is `{}.none`", self.rules.enums[id.0].name);
                    return Err(span.error("`none` on its own is a missing value").help(help));
                }
                let ty = ty.filter(|ty| matches!(ty, Type::Optional(_)));
                let error =
                    || span.error("`none` needs an optional type").help("declare one, as in `target: unit? = none`");
                Ok((ty.ok_or_else(error)?.clone(), Datum::None))
            }
            ExprKind::Literal(datum) => Ok(typed(datum.clone())),
            ExprKind::Name(text) => {
                let (name, wanted) = (&Name { text: text.clone(), span }, wanted.map(Type::innermost));
                if self.locals.iter().any(|local| local.name == *text) || self.hides_constants(name, wanted)? {
                    return Err(not_constant());
                }
                match self.constant_meaning(name, wanted)? {
                    Some(Meaning::Value(Symbol::Constant(id))) => Ok(self.rules.constants[id].clone()),
                    Some(Meaning::Value(Symbol::Trait(number))) => Ok(self.plain_trait(number)),
                    Some(Meaning::Variant(id, variant)) => Ok((Type::Enum(id), Datum::Variant(variant))),
                    Some(_) => Err(not_constant()),
                    None if self.is_own_field(name)? => Err(not_constant()),
                    None => Err(self.unknown_name(text, wanted, span)),
                }
            }
            ExprKind::Field(owner, name) => {
                let (ty, variant) = self.qualified_variant(owner, name)?.ok_or_else(not_constant)?;
                Ok((ty, Datum::Variant(variant)))
            }
            ExprKind::Negate(inner) => fold(Arithmetic::Subtract, Datum::Int(0), self.operand(inner, wanted)?, span),
            ExprKind::Binary(Operator::Arithmetic(operator), left, right) => {
                let [left, right] = self.operands([left, right], wanted)?;
                fold(*operator, left, right, span)
            }
            ExprKind::Binary(Operator::Range, low, high) if wanted.is_some_and(|ty| *ty.innermost() == Type::Dice) => {
                let [low, high] = [low, high].map(|end| self.evaluate(end, Some(&Type::Int)));
                let (Datum::Int(low), Datum::Int(high)) = (low?.1, high?.1) else { return Err(not_constant()) };
                Ok(typed(Datum::Dice(Dice::parse(&format!("{low}..{high}")).map_err(|why| span.error(why))?)))
            }
            ExprKind::List(items) => self.evaluate_list(items, wanted, span),
            ExprKind::Table(entries) if let Some(Type::Bag(item)) = wanted => self.evaluate_bag(entries, item),
            ExprKind::Table(entries) => self.evaluate_table(entries, wanted, span),
            ExprKind::Record(name, fields) => self.evaluate_record(name, fields),
            ExprKind::Call(name, arguments)
                if arguments.is_empty() && matches!(self.callee(name)?, Some(Callee::Record)) =>
            {
                self.evaluate_record(name, &[])
            }
            ExprKind::Call(name, arguments) if matches!(self.callee(name)?, Some(Callee::BuiltIn)) => {
                self.constant_call(name, arguments, wanted)?.map(typed).ok_or_else(not_constant)
            }
            _ => Err(not_constant()),
        }
    }

    /// In a default, a stat may have the name of the constant that is wanted. In a handler, it is the stat.
    fn hides_constants(&self, name: &Name, wanted: Option<&Type>) -> Result<bool> {
        let is_in_trait = self.owner.is_some_and(|id| matches!(self.rules.record(id).kind, RecordKind::TraitCopies(_)));
        Ok((wanted.is_none() || is_in_trait) && self.is_own_field(name)?)
    }

    /// The one type that all of `values` fit.
    fn shared_type<'e>(&self, values: impl IntoIterator<Item = &'e Expr>, span: Span) -> Result<Type> {
        let mut shared: Option<Type> = None;
        for value in values {
            let ty = self.evaluate(value, None)?.0;
            shared = Some(match shared {
                Some(earlier) => self.unify(&earlier, &ty, value.span)?,
                None => ty,
            });
        }
        shared.ok_or_else(|| span.error("an empty list or table needs a type").help("declare one, as in `: [int]`"))
    }

    fn evaluate_list(&self, items: &[Expr], wanted: Option<&Type>, span: Span) -> Result<(Type, Datum)> {
        // One list given for a table stands for every entry.
        let wanted = if let Some(Type::Table(_, entry)) = wanted { Some(&**entry) } else { wanted };
        let item = match wanted.and_then(Type::item) {
            Some(item) => item.clone(),
            None => self.shared_type(items, span)?,
        };
        let ty = sound(item.clone().list(), span)?;
        Ok((ty, items.iter().map(|value| Ok(self.evaluate(value, Some(&item))?.1)).collect::<Result<_>>()?))
    }

    fn evaluate_table(&self, entries: &[(Name, Expr)], wanted: Option<&Type>, span: Span) -> Result<(Type, Datum)> {
        let Some(ty @ Type::Table(key, entry)) = wanted.map(Type::present) else {
            return Err(span
                .error("a table or a bag needs a type")
                .help("declare one, as in `const bonus: {Element: int} = { … }`"));
        };
        if let ([], Type::Bag(_)) = (entries, &**entry) {
            return Ok(((**entry).clone(), Datum::bag([])));
        }
        let variants = self.rules.variants(*key);
        let mut values: Vec<Option<Datum>> = vec![None; variants.len() + 1];
        for (name, value) in entries {
            let place = if name.text == "else" { variants.len() } else { self.variant_of(*key, name)? };
            if values[place].replace(self.evaluate(value, Some(entry))?.1).is_some() {
                return Err(name.span.error(format!("`{}` is given twice", name.text)));
            }
        }
        let rest = values.pop().flatten();
        let (mut entries, mut left_out) = (Vec::new(), Vec::new());
        let is_users = !self.rules.names.modules.is_built_in(self.module);
        for (place, variant) in variants.iter().enumerate() {
            let given = values[place].clone().or_else(|| rest.clone());
            let may_leave_out = given.is_none() && is_users && self.rules.is_built_in_value(*key, place);
            left_out.extend(may_leave_out.then(|| format!("`{variant}`")));
            let stand_in = Rules::entry_left_out(entry, values.iter().flatten().next()).filter(|_| may_leave_out);
            let lacking = || span.error(format!("this table has no entry for `{variant}`")).help(COVER_THE_REST);
            entries.push(given.or(stand_in).ok_or_else(lacking)?);
        }
        if !left_out.is_empty() {
            let stand_in = match **entry {
                Type::Int => "0",
                Type::Bool => "false",
                Type::Optional(_) => "`none`",
                _ => "its first entry",
            };
            let warning = span.error(format!("this table takes {stand_in} for {}", left_out.join(", ")));
            self.found.table_warnings.borrow_mut().push(warning.help(COVER_THE_REST));
        }
        Ok((ty.clone(), entries.into_iter().collect()))
    }

    /// `{ strike: 5, bash: 1 }`, whose keys are an enum's values or constants.
    fn evaluate_bag(&self, entries: &[(Name, Expr)], item: &Type) -> Result<(Type, Datum)> {
        let mut items = Vec::new();
        for (Name { text, span }, copies) in entries {
            let item = self.evaluate(&Expr { kind: ExprKind::Name(text.clone()), span: *span }, Some(item))?.1;
            let Datum::Int(copies @ 0..=Datum::MOST_COPIES) = self.evaluate(copies, Some(&Type::Int))?.1 else {
                return Err(copies.span.error("a bag holds from 0 to 1,000,000 copies of an item"));
            };
            if items.iter().any(|(other, _)| *other == item) {
                return Err(span.error(format!("`{text}` is given twice")));
            }
            items.push((item, copies));
        }
        Ok((item.clone().bag(), Datum::bag(items)))
    }
}

pub(super) fn typed(literal: Datum) -> (Type, Datum) {
    let ty = match literal {
        Datum::Int(_) => Type::Int,
        Datum::Number(_) => Type::Number,
        Datum::Real(_) => Type::Real,
        Datum::Bool(_) => Type::Bool,
        Datum::Dice(_) => Type::Dice,
        _ => Type::Text,
    };
    (ty, literal)
}

pub(super) fn fold(operator: Arithmetic, left: Datum, right: Datum, span: Span) -> Result<(Type, Datum)> {
    let unfit =
        || span.error("constants combine by `+`, `-`, `*` and `/` on numbers, and by `+`, `-` and `n *` on dice");
    if let (true, Some(a), Some(b)) = (is_real(&left) || is_real(&right), left.as_float(), right.as_float()) {
        let value = match operator {
            Arithmetic::Add => a + b,
            Arithmetic::Subtract => a - b,
            Arithmetic::Multiply => a * b,
            Arithmetic::Divide => a / b,
            _ => return Err(unfit()),
        };
        return real(value, span).map(typed);
    }
    let (Some(a), Some(b)) = (left.as_fraction(), right.as_fraction()) else {
        if let (Arithmetic::Multiply, Datum::Int(count), Datum::Dice(dice)) = (operator, &left, &right) {
            return Ok(typed(Datum::Dice(dice.times(*count).map_err(|why| span.error(why))?)));
        }
        let [a, b] = [left, right].map(|datum| match datum {
            Datum::Dice(dice) => Ok(dice),
            Datum::Int(value) => Ok(Dice::flat(value)),
            _ => Err(unfit()),
        });
        let dice = match operator {
            Arithmetic::Add => a?.plus(&b?),
            Arithmetic::Subtract => a?.minus(&b?),
            _ => return Err(unfit()),
        };
        return Ok(typed(Datum::Dice(dice.map_err(|why| span.error(why))?)));
    };
    let value = match operator {
        Arithmetic::Add => a.checked_add(&b),
        Arithmetic::Subtract => a.checked_sub(&b),
        Arithmetic::Multiply => a.checked_mul(&b),
        Arithmetic::Divide if b == 0.into() => return Err(span.error("this divides by zero")),
        Arithmetic::Divide => a.checked_div(&b),
        _ => return Err(unfit()),
    };
    let value = value.and_then(|value| number::within_limit(value).ok());
    let value = value.ok_or_else(|| span.error("this constant is too large: the limit is 10^15"))?;
    let whole = matches!((left, right), (Datum::Int(_), Datum::Int(_))) && operator != Arithmetic::Divide;
    Ok(typed(if whole { Datum::Int(value.to_integer()) } else { Datum::Number(value) }))
}
