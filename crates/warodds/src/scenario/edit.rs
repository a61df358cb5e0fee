//! What a setting does to a value.

use num_traits::{CheckedAdd, CheckedMul};
use warodds_lang::datum::{Adjustment, Datum};
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::dice::Dice;
use warodds_lang::number::{self, Fraction};
use warodds_lang::types::Type;

use super::amendment::{ADD, REMOVE, has_items};
use super::document::{Node, Value};
use super::numbers::exact_number;
use super::path::{Path, Step};
use super::reader::Reader;
use super::values;
use crate::common::text::folded;

/// What follows the path of a setting.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub operator: Operator,
    pub written: Node,
}

/// `=`, `+=` and `-=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Replace,
    Add,
    Subtract,
}

/// An edit that has been made to some stats, and is kept so that it can be made again.
#[derive(Clone, Debug)]
pub(crate) struct Made {
    /// The one unit of an entry that it is for, unless it is for all.
    pub member: Option<usize>,
    /// From the stats on.
    pub path: Path,
    pub(super) edit: Edit,
}

/// A change relative to the value that is there.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shift {
    By(Fraction),
    /// This share of the value is added to it.
    Share(Fraction),
}

/// Whether a value after `=` changes what is there by a share of it, as `+10%` does.
pub(crate) fn is_signed_share(value: &str) -> bool {
    value.starts_with(['+', '-']) && value.ends_with('%')
}

impl Edit {
    pub fn span(&self) -> Span {
        self.written.span
    }

    /// Whether the value that is there has no part in the new one.
    pub fn replaces(&self) -> bool {
        self.operator == Operator::Replace && !self.written.text().is_ok_and(is_signed_share)
    }

    /// The new value as true or false, if it can be read so.
    pub fn flag(&self) -> Option<bool> {
        values::flag(&self.written).ok().filter(|_| self.replaces())
    }

    pub fn apply(&self, reader: &Reader, ty: &Type, old: &Datum) -> Result<Datum> {
        if self.replaces() {
            return reader.read(ty, &self.written, Some(old));
        }
        if self.operator == Operator::Replace || !has_items(ty) {
            return self.shift()?.apply(ty, old).map_err(|why| self.span().error(why));
        }
        if ty.item().is_some_and(|item| item.is_numeric()) && !matches!(self.written.value, Value::List(_)) {
            let error = self.span().error("this is a list of numbers");
            return Err(error.help("put an item to add or remove in brackets, or change one with `[1]` in the path"));
        }
        reader.after_step(ty, if self.operator == Operator::Add { ADD } else { REMOVE }, &self.written, old)
    }

    fn shift(&self) -> Result<Shift> {
        let amount = exact_number(&self.written)? * if self.operator == Operator::Subtract { -1 } else { 1 };
        Ok(if self.written.text()?.ends_with('%') { Shift::Share(amount) } else { Shift::By(amount) })
    }
}

impl Made {
    pub(super) fn with_value(&self, written: Node) -> Self {
        Self { edit: Edit { operator: self.edit.operator, written }, ..self.clone() }
    }

    /// Whether it replaces all that an earlier one reached.
    pub fn covers(&self, earlier: &Self) -> bool {
        let covers = |(own, _): &(Step, Span), (other, _): &(Step, Span)| match (own, other) {
            (Step::Name(own), Step::Name(other)) => folded(own) == folded(other),
            _ => *own == Step::Every || own == other,
        };
        self.edit.replaces()
            && self.member.is_none_or(|member| Some(member) == earlier.member)
            && self.path.len() <= earlier.path.len()
            && self.path.iter().zip(&earlier.path).all(|(own, other)| covers(own, other))
    }
}

impl Shift {
    /// Whole numbers go to the nearest. Dice keep their spread: a share of their mean goes on the modifier.
    pub(crate) fn apply(self, ty: &Type, old: &Datum) -> std::result::Result<Datum, String> {
        if let Datum::Derived(adjustment) = *old {
            return self.adjust(ty, adjustment).map(Datum::Derived);
        }
        if let Datum::Real(old) = old {
            let new = match self {
                Self::By(amount) => old.get() + number::to_float(amount),
                Self::Share(share) => old.get() * (1.0 + number::to_float(share)),
            };
            // With the 15 digits of a spreadsheet, 1.07 + 0.05 is 1.12.
            return number::parse_real(&format!("{new:.14e}"))
                .map(Datum::Real)
                .map_err(|_| "the result is too large".into());
        }
        let (base, scale) = match old {
            Datum::Dice(dice) => (dice.modifier.into(), Fraction::new((dice.mean() * 2.0).round() as i64, 2)),
            _ => old
                .as_fraction()
                .map(|value| (value, value))
                .ok_or("only a number or dice can be changed by an amount")?,
        };
        let amount = match self {
            Self::By(amount) if !amount.is_integer() && *ty.present() != Type::Number => {
                return Err("this is not a whole number".into());
            }
            Self::By(amount) => Some(amount),
            Self::Share(share) => scale.checked_mul(&share),
        };
        let new = amount.and_then(|amount| base.checked_add(&amount)).and_then(|new| number::within_limit(new).ok());
        let new = new.ok_or("the result is too large: the limit is 10^15")?;
        Ok(match old {
            Datum::Dice(dice) => Datum::Dice(Dice { modifier: new.round().to_integer(), ..dice.clone() }),
            Datum::Int(_) => Datum::Int(new.round().to_integer()),
            _ => Datum::Number(new),
        })
    }

    /// For a stat that is worked out from others, once the fight is known.
    fn adjust(self, ty: &Type, Adjustment { times, plus }: Adjustment) -> std::result::Result<Adjustment, String> {
        let scaled = |value: Fraction, share: Fraction| value.checked_add(&value.checked_mul(&share)?);
        let new = match (self, ty) {
            (Self::By(amount), Type::Int | Type::Dice) if !amount.is_integer() => {
                return Err("this is not a whole number".into());
            }
            (Self::By(amount), Type::Int | Type::Number | Type::Real | Type::Dice) => {
                Some(times).zip(plus.checked_add(&amount))
            }
            (Self::Share(share), Type::Int | Type::Number | Type::Real) => {
                scaled(times, share).zip(scaled(plus, share))
            }
            _ => return Err("this is worked out from other stats, so change those, or give it a value".into()),
        };
        let (times, plus) = new.ok_or("the result is too large: the limit is 10^15")?;
        Ok(Adjustment { times, plus })
    }
}
