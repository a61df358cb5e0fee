//! Arithmetic on reals, as plain doubles.

use warodds_lang::diagnostic::Span;
use warodds_lang::number::to_float;
use warodds_lang::rules::{Arithmetic, Builtin};

use super::value::{Double, Value};
use super::{Run, Stop, failure};

pub fn real(value: f64, span: Span) -> Run<Value> {
    // Adding 0 turns -0 into 0.
    if value.is_finite() { Ok(Value::Real(Double(value + 0.0))) } else { Err(failure(span, "too large to hold")) }
}

pub fn of_exact(value: &Value) -> Value {
    Value::Real(Double(if let Value::Int(whole) = *value { whole as f64 } else { to_float(value.number()) }))
}

pub fn calculate(operator: Arithmetic, left: f64, right: f64, span: Span) -> Run<Value> {
    let result = match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide if right == 0.0 => return Err(failure(span, "divides by zero")),
        Arithmetic::Divide => left / right,
        Arithmetic::Min => left.min(right),
        Arithmetic::Max => left.max(right),
        Arithmetic::Modulo => panic!("`mod` takes ints"),
    };
    real(result, span)
}

/// `None` if the function has no form for reals.
pub fn function(function: Builtin, x: f64, second: &Value, span: Span) -> Option<Run<Value>> {
    let int = |whole: f64| match i64::try_from((whole as i128).saturating_abs()) {
        Ok(_) => Ok(Value::Int(whole as i64)),
        Err(_) => Err(failure(span, "too large to hold")),
    };
    Some(match function {
        Builtin::Floor => int(x.floor()),
        Builtin::Ceil => int(x.ceil()),
        Builtin::Nearest => int(x.round()),
        Builtin::Power => real(libm::pow(x, second.real()), span),
        Builtin::Root if x < 0.0 => Err(failure(span, "square root of a negative")),
        Builtin::Root => real(x.sqrt(), span),
        Builtin::Ln if x <= 0.0 => Err(failure(span, "logarithm of zero")),
        Builtin::Ln => real(libm::log(x), span),
        Builtin::Exp => real(libm::exp(x), span),
        _ => return None,
    })
}

/// A number or a real as a probability or a weight. The language does not say whether a tiny real one can happen.
pub fn share(value: &Value) -> Run<f64> {
    match *value {
        Value::Real(Double(share)) if share > 0.0 && !(1e-6..1e6).contains(&share) => Err(Stop::GaveUp),
        Value::Real(Double(share)) => Ok(share),
        _ => Ok(to_float(value.number())),
    }
}
