//! Arithmetic on ints, numbers and dice.

use warodds_lang::diagnostic::Span;
use warodds_lang::dice::Dice;
use warodds_lang::number::Fraction;
use warodds_lang::rules::{Arithmetic, Comparison};

use super::value::Value;
use super::{Run, Stop, failure, reals};

/// The engines need not reduce a fraction, so the language does not say how soon a large one overflows.
const LARGEST_NUMBER: i64 = 1_000_000;
const LARGEST_TERM: i64 = 100_000_000;

pub fn number(value: Fraction) -> Run<Value> {
    let terms_are_small = [value.numer(), value.denom()].iter().all(|term| term.unsigned_abs() <= LARGEST_TERM as u64);
    if terms_are_small && value.to_integer().abs() <= LARGEST_NUMBER {
        Ok(Value::Number(value))
    } else {
        Err(Stop::GaveUp)
    }
}

pub fn add(left: i64, right: i64, span: Span) -> Run<i64> {
    on_ints(Arithmetic::Add, left, right, span)
}

pub fn calculate(operator: Arithmetic, left: &Value, right: &Value, span: Span) -> Run<Value> {
    match (left, right) {
        (&Value::Int(left), &Value::Int(right)) => on_ints(operator, left, right, span).map(Value::Int),
        (&Value::Number(left), &Value::Number(right)) => on_numbers(operator, left, right, span),
        (Value::Real(left), Value::Real(right)) => reals::calculate(operator, left.0, right.0, span),
        (Value::Dice(dice), &Value::Int(more)) | (&Value::Int(more), Value::Dice(dice)) => {
            Ok(Value::Dice(Dice { modifier: on_ints(operator, dice.modifier, more, span)?, ..dice.clone() }))
        }
        _ => panic!("{operator:?} does not take {left:?} and {right:?}"),
    }
}

fn on_ints(operator: Arithmetic, left: i64, right: i64, span: Span) -> Run<i64> {
    let (left, right) = (i128::from(left), i128::from(right));
    let exact = match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Modulo if right <= 0 => return Err(failure(span, "divides by zero")),
        Arithmetic::Modulo => left.rem_euclid(right),
        Arithmetic::Min => left.min(right),
        Arithmetic::Max => left.max(right),
        Arithmetic::Divide => panic!("`/` takes numbers"),
    };
    i64::try_from(exact).map_err(|_| failure(span, "too large to hold"))
}

fn on_numbers(operator: Arithmetic, left: Fraction, right: Fraction, span: Span) -> Run<Value> {
    number(match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide if right == 0.into() => return Err(failure(span, "divides by zero")),
        Arithmetic::Divide => left / right,
        Arithmetic::Min => left.min(right),
        Arithmetic::Max => left.max(right),
        Arithmetic::Modulo => panic!("`mod` takes ints"),
    })
}

/// The whole number `value`, as the int, the number or the real that `like` is.
pub fn whole(value: i64, like: &Value) -> Value {
    match like {
        Value::Number(_) => Value::Number(value.into()),
        Value::Real(_) => reals::of_exact(&Value::Int(value)),
        _ => Value::Int(value),
    }
}

pub fn abs(value: &Value, span: Span) -> Run<Value> {
    let zero = whole(0, value);
    if value.order(&zero).is_lt() { calculate(Arithmetic::Subtract, &zero, value, span) } else { Ok(value.clone()) }
}

/// Rounded down to six decimal places.
pub fn square_root(value: Fraction, span: Span) -> Run<Value> {
    const MILLION: i64 = 1_000_000;
    if value < 0.into() {
        return Err(failure(span, "square root of a negative"));
    }
    let scaled = i128::from(*value.numer()) * i128::from(MILLION * MILLION) / i128::from(*value.denom());
    number(Fraction::new(scaled.isqrt() as i64, MILLION))
}

pub fn compare(comparison: Comparison, left: &Value, right: &Value) -> bool {
    match comparison {
        Comparison::Equal => left == right,
        Comparison::Unequal => left != right,
        Comparison::Less => left.order(right).is_lt(),
        Comparison::AtMost => left.order(right).is_le(),
        Comparison::Greater => left.order(right).is_gt(),
        Comparison::AtLeast => left.order(right).is_ge(),
    }
}
