//! Exact numbers as people write them: `12`, `1.15`, `35%`, `1/3`.

use num_traits::{CheckedDiv, CheckedMul};
use serde::{Deserialize, Serialize};

pub type Fraction = num_rational::Ratio<i64>;

/// A finite double. It is kept as its bits, so that it can be hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Real(u64);

impl Real {
    pub fn new(value: f64) -> Option<Self> {
        // Adding 0 turns -0 into 0.
        value.is_finite().then(|| Self((value + 0.0).to_bits()))
    }

    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl From<Fraction> for Real {
    fn from(value: Fraction) -> Self {
        Self(to_float(value).to_bits())
    }
}

/// The shortest text that [`parse_real`] reads back.
impl std::fmt::Display for Real {
    fn fmt(&self, text: &mut std::fmt::Formatter) -> std::fmt::Result {
        let value = self.get();
        if value == 0.0 || (1e-5..1e15).contains(&value.abs()) {
            write!(text, "{value}")
        } else {
            write!(text, "{value:e}")
        }
    }
}

/// The largest number that a file may hold. Sums of many such numbers still fit 64 bits, and JSON keeps them exact.
pub const LARGEST: i64 = 1_000_000_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    Malformed,
    TooLarge,
    TooFine,
    TooLargeForReal,
}

impl NumberError {
    pub fn describe(self, text: &str) -> String {
        match self {
            Self::Malformed => format!("`{text}` is not a number"),
            Self::TooLarge => format!("`{text}` is too large: the limit is 10^15"),
            Self::TooLargeForReal => format!("`{text}` is too large: the limit is 1.7 × 10^308"),
            Self::TooFine => format!("`{text}` has too many digits to be held exactly"),
        }
    }
}

pub fn parse(text: &str) -> Result<Fraction, NumberError> {
    let text = text.trim();
    if let Ok(whole) = text.parse::<i64>() {
        return within_limit(whole.into());
    }
    let (text, scale) = text.strip_suffix('%').map_or((text, 1), |rest| (rest, 100));
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    let divisor = decimal(bottom.trim())?.checked_mul(&scale.into()).ok_or(NumberError::TooFine)?;
    if divisor == 0.into() {
        return Err(NumberError::Malformed);
    }
    within_limit(decimal(top.trim())?.checked_div(&divisor).ok_or(NumberError::TooFine)?)
}

/// As [`parse`], with any number of digits and any size that a real can have.
pub fn parse_real(text: &str) -> Result<Real, NumberError> {
    match (parse(text), text.trim().replace('_', "").parse()) {
        (Err(NumberError::Malformed), _) => Err(NumberError::Malformed),
        (_, Ok(decimal)) => Real::new(decimal).ok_or(NumberError::TooLargeForReal),
        (exact, _) => exact.map(Real::from),
    }
}

pub fn within_limit(value: Fraction) -> Result<Fraction, NumberError> {
    let fits = value.numer().unsigned_abs() as u128 <= LARGEST as u128 * *value.denom() as u128;
    if fits && *value.numer() != i64::MIN { Ok(value) } else { Err(NumberError::TooLarge) }
}

fn decimal(text: &str) -> Result<Fraction, NumberError> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent: i16 = exponent.parse().map_err(|_| NumberError::Malformed)?;
    let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
    let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let all_digits = whole.bytes().chain(decimals.bytes()).all(|byte| byte.is_ascii_digit() || byte == b'_');
    if !all_digits || !unsigned.starts_with(|c: char| c != '_') || !unsigned.contains(|c: char| c.is_ascii_digit()) {
        return Err(NumberError::Malformed);
    }
    let decimals = decimals.replace('_', "");
    let decimals = decimals.trim_end_matches('0');
    let digits = format!("0{}{decimals}", whole.replace('_', ""));
    let shift = i64::from(exponent) - decimals.len() as i64;
    let beyond = if shift < 0 { NumberError::TooFine } else { NumberError::TooLarge };
    let value: i64 = digits.parse().map_err(|_| beyond)?;
    let value = if mantissa.starts_with('-') { -value } else { value };
    let power = 10i64.checked_pow(shift.unsigned_abs() as u32).ok_or(beyond)?;
    if shift < 0 { Ok(Fraction::new(value, power)) } else { value.checked_mul(power).map(Into::into).ok_or(beyond) }
}

/// Writes a number so that [`parse`] reads it back: as a decimal where that is exact and short, else as a fraction.
pub fn show(value: Fraction) -> String {
    let (top, bottom) = (i128::from(*value.numer()), i128::from(*value.denom()));
    match (0..=9).find(|&places| 10i128.pow(places) % bottom == 0) {
        None => format!("{top}/{bottom}"),
        Some(0) => top.to_string(),
        Some(places) => {
            let (scale, sign) = (10i128.pow(places), if top < 0 { "-" } else { "" });
            let scaled = top.abs() * scale / bottom;
            format!("{sign}{}.{:0places$}", scaled / scale, scaled % scale, places = places as usize)
        }
    }
}

/// With nine digits at most, and with an exponent if it is very large or small.
pub fn show_real(value: f64) -> String {
    let rounded = format!("{value:.8e}").parse().ok().filter(|rounded: &f64| rounded.is_finite()).unwrap_or(value);
    if value == 0.0 || (1e-5..1e9).contains(&value.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

pub fn to_float(value: Fraction) -> f64 {
    *value.numer() as f64 / *value.denom() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_exact() {
        for (text, top, bottom) in [
            ("1.15", 23, 20),
            ("12.5 %", 1, 8),
            ("-1/3", -1, 3),
            ("1_000", 1000, 1),
            ("1e-6", 1, 1_000_000),
            (".5", 1, 2),
        ] {
            assert_eq!(parse(text), Ok(Fraction::new(top, bottom)), "{text}");
            assert_eq!(parse(&show(Fraction::new(top, bottom))), parse(text));
        }
    }

    #[test]
    fn faults_are_told_apart() {
        for text in ["", "x", "1/0", "1.2.3", "--1", "_", "nan", "1e"] {
            assert_eq!(parse(text), Err(NumberError::Malformed), "{text}");
        }
        assert_eq!(parse("1000000000000001"), Err(NumberError::TooLarge));
        assert_eq!(parse("1e400"), Err(NumberError::TooLarge));
        assert_eq!(parse("0.12345678901234567890123"), Err(NumberError::TooFine));
    }
}
