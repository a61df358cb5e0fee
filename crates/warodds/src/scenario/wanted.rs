//! What a number is wanted to be: `75%`, `<3%`, `60%..80%` or `max`. Goals, expectations and filters all say it so.

use warodds_lang::number::{self, NumberError};

use crate::common::text::{clipped, folded};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wanted {
    Near(f64),
    Within(Band),
    Most,
    Least,
}

/// One end may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Band {
    pub low: f64,
    pub high: f64,
    /// Whether its finite end is outside it, as with `<`.
    pub is_strict: bool,
}

const SIGNS: [char; 6] = ['=', '<', '>', '≤', '≥', '!'];

/// The name and the rest of `TPK<3%`, at the last run of signs. A name may have signs of its own.
pub(crate) fn split_name(text: &str) -> Option<(&str, &str)> {
    let name = text[..text.rfind(&SIGNS[..5])?].trim_end_matches(&SIGNS[..5]);
    Some((name.trim(), &text[name.len()..]))
}

/// As [`split_name`], at the first sign.
pub(crate) fn split_column(text: &str) -> Option<(&str, &str)> {
    let (column, rest) = text.split_at(text.find(SIGNS)?);
    Some((column.trim(), rest))
}

impl Wanted {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim().trim_start_matches('=').trim_start();
        for (sign, is_below, is_strict) in [
            ("<=", true, false),
            ("≤", true, false),
            ("<", true, true),
            (">=", false, false),
            ("≥", false, false),
            (">", false, true),
        ] {
            let Some(limit) = text.strip_prefix(sign).map(figure).transpose()? else { continue };
            let (low, high) = if is_below { (f64::NEG_INFINITY, limit) } else { (limit, f64::INFINITY) };
            return Ok(Self::Within(Band { low, high, is_strict }));
        }
        match (folded(text).as_str(), text.split_once("..")) {
            ("max", _) => Ok(Self::Most),
            ("min", _) => Ok(Self::Least),
            (_, Some((low, high))) => Band::between(low.trim(), high.trim()).map(Self::Within),
            (_, None) => figure(text).map(Self::Near),
        }
    }

    /// The numbers that it names.
    pub fn limits(self) -> Vec<f64> {
        match self {
            Self::Near(value) => vec![value],
            Self::Within(Band { low, high, .. }) => [low, high].into_iter().filter(|end| end.is_finite()).collect(),
            Self::Most | Self::Least => Vec::new(),
        }
    }
}

impl Band {
    pub fn around(value: f64, tolerance: f64) -> Self {
        Self { low: value - tolerance, high: value + tolerance, is_strict: false }
    }

    /// Either end may be left out, and `60..80%` is in percent at both.
    fn between(low: &str, high: &str) -> Result<Self, String> {
        if low.is_empty() && high.is_empty() {
            return Err("a range needs an end, as in `60%..80%`".into());
        }
        let end = |text: &str, open: f64| if text.is_empty() { Ok(open) } else { figure(text) };
        let scale = if high.ends_with('%') && !low.ends_with('%') { 100.0 } else { 1.0 };
        let band =
            Self { low: end(low, f64::NEG_INFINITY)? / scale, high: end(high, f64::INFINITY)?, is_strict: false };
        if band.low > band.high { Err(format!("a range rises, and `{low}..{high}` does not")) } else { Ok(band) }
    }

    /// A value that differs from an end only by rounding is taken to be at that end.
    pub fn holds(self, value: f64) -> bool {
        let is_at = |end: f64| end.is_finite() && (value - end).abs() <= 1e-11 * end.abs();
        if is_at(self.low) || is_at(self.high) { !self.is_strict } else { self.low < value && value < self.high }
    }

    /// The value within it, or at its end, that is nearest.
    pub fn nearest(self, value: f64) -> f64 {
        value.clamp(self.low, self.high)
    }
}

/// It need not be exact, and may be copied from a result with all its digits.
fn figure(written: &str) -> Result<f64, String> {
    let written = written.trim();
    let read = match number::parse(written) {
        Err(NumberError::TooFine) => match written.parse::<f64>() {
            Ok(value) if value.abs() <= number::LARGEST as f64 => Ok(value),
            Ok(_) => Err(NumberError::TooLarge),
            Err(_) => Err(NumberError::TooFine),
        },
        exact => exact.map(number::to_float),
    };
    read.map_err(|why| match written.split_once(['-', '–']) {
        Some((low, high)) if number::parse(low).is_ok() && number::parse(high).is_ok() => {
            format!("a range is written `{}..{}`", low.trim(), high.trim())
        }
        _ => why.describe(&clipped(written, 60)),
    })
}
