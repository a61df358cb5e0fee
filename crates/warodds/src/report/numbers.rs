//! Figures in words, with as many digits as their uncertainty supports.

use crate::common::text::{counted, grouped};
use crate::odds::figures::{Distribution, Mean, Method, Odds};

/// A smaller chance may be only the solver's rounding.
pub(crate) const NEGLIGIBLE: f64 = 1e-13;

/// How a family of figures is written, so that they line up.
#[derive(Clone, Copy)]
pub(crate) struct Digits {
    pub exact: bool,
    /// Decimal places of a percentage.
    places: usize,
}

impl Digits {
    /// One decimal place.
    pub const ROUGH: Self = Self { exact: false, places: 1 };
    pub const WHOLE: Self = Self { exact: false, places: 0 };

    pub fn of(odds: &Odds) -> Self {
        Self::for_runs(odds.runs)
    }

    pub fn for_runs(runs: Option<u64>) -> Self {
        let places = runs.map_or(3, |runs| ((runs as f64).log10() / 2.0 - 0.5).floor().clamp(1.0, 4.0) as usize);
        Self { exact: runs.is_none(), places }
    }

    /// What is possible never shows as 0%, nor what is not certain as 100%.
    pub fn percent(self, p: f64) -> String {
        let (places, step) = (self.places, 10f64.powi(-(self.places as i32)));
        let shown = format!("{:.places$}", 100.0 * p);
        match shown.parse::<f64>() {
            Ok(0.0) if p > 0.0 => format!("<{step:.places$}%"),
            Ok(100.0) if p < 1.0 - NEGLIGIBLE => format!(">{:.places$}%", 100.0 - step),
            _ => format!("{shown}%"),
        }
    }

    /// The margin of a sampled chance, or an exact one that is too small for its percentage as "1 in N".
    pub fn remark(self, chance: Mean) -> String {
        match (self.exact, chance.mean) {
            (false, _) => format!(
                "±{:.places$}",
                (100.0 * chance.margin()).max(10f64.powi(-(self.places as i32))),
                places = self.places
            ),
            (true, p) if p > 0.0 && p < 1e-3 && chance.margin() < p / 10.0 => {
                format!("1 in {}", significant(1.0 / p, 3))
            }
            (true, _) => String::new(),
        }
    }

    /// A chance or a mean, and its margin or remark.
    pub fn figure(self, figure: Mean, is_chance: bool) -> [String; 2] {
        if is_chance {
            [self.percent(figure.mean), self.remark(figure)]
        } else {
            [self.amount(figure), self.amount_margin(figure)]
        }
    }

    pub fn amount(self, amount: Mean) -> String {
        if needs_exponent(amount) {
            return significant(amount.mean, 4);
        }
        format!("{:.places$}", amount.mean, places = self.amount_places(amount))
    }

    pub fn amount_margin(self, amount: Mean) -> String {
        if self.exact {
            String::new()
        } else if needs_exponent(amount) {
            format!("±{}", significant(amount.margin(), 2))
        } else {
            format!("±{:.places$}", amount.margin(), places = self.amount_places(amount))
        }
    }

    fn amount_places(self, amount: Mean) -> usize {
        let scale =
            if self.exact || amount.margin() == 0.0 { amount.mean.abs().min(1.0) / 200.0 } else { amount.margin() };
        if scale > 0.0 { (-scale.log10()).ceil().clamp(0.0, 6.0) as usize } else { 0 }
    }
}

/// Whether it is too large or too small for plain decimals, and is surely not 0.
fn needs_exponent(Mean { mean, low, high }: Mean) -> bool {
    mean.abs() >= 1e16 || mean.abs() < 1e-6 && (low > 0.0 || high < 0.0)
}

/// A difference with its sign, and its margin, in powers of ten if `places` decimals would not do.
pub(crate) fn signed(difference: f64, margin: Option<f64>, places: usize) -> [String; 2] {
    let size = difference.abs().max(margin.unwrap_or(0.0));
    let [shown, margin_shown] = match size >= 1e16 || size > 0.0 && size < 1e-8 {
        true => [format!("{difference:+.2e}"), format!("±{:.1e}", margin.unwrap_or(0.0))],
        false => [format!("{difference:+.places$}"), format!("±{:.places$}", margin.unwrap_or(0.0))],
    };
    [shown, margin.map_or(String::new(), |_| margin_shown)]
}

/// A number to so many significant digits, with separators, or in powers of ten if it is huge.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.places$e}", places = digits - 1);
    match scientific.parse::<f64>() {
        Ok(rounded) if rounded.abs() >= 1e16 || rounded != 0.0 && rounded.abs() < 1e-6 => format!("{rounded:e}"),
        Ok(rounded) if rounded.abs() >= 1000.0 => match rounded.to_string().split_once('.') {
            Some((whole, fraction)) => format!("{}.{fraction}", grouped(whole)),
            None => grouped(rounded as i64),
        },
        Ok(rounded) => (rounded + 0.0).to_string(),
        Err(_) => scientific,
    }
}

/// A value of a histogram.
pub(crate) fn plain(value: f64) -> String {
    match value.abs() {
        size if size >= i64::MAX as f64 => significant(value, 4),
        _ if value.fract() == 0.0 => grouped(value as i64),
        size => significant(value, 4 + size.log10() as usize),
    }
}

/// A measure of a replay. A number has at most nine digits, unless it is whole.
pub(crate) fn of_one_fight(value: &serde_json::Value) -> String {
    match (value.as_bool(), value.as_f64()) {
        (Some(holds), _) => if holds { "yes" } else { "no" }.into(),
        (_, Some(real)) if value.is_f64() => warodds_lang::number::show_real(real),
        _ => value.to_string(),
    }
}

/// The lowest and the highest of some values.
pub(crate) fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values
        .filter(|value| value.is_finite())
        .map(|value| (value, value))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or((0.0, 1.0))
}

/// Whether two values differ by no more than rounding.
pub(crate) fn are_equal(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(b.abs())
}

/// The range of a mean over a map, which shades and labels its cells.
#[derive(Clone, Copy)]
pub(crate) struct Shading {
    pub low: f64,
    pub high: f64,
}

impl Shading {
    pub fn over(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        Self { low, high }
    }

    pub fn is_constant(self) -> bool {
        are_equal(self.low, self.high)
    }

    pub fn shade(self, value: f64) -> f64 {
        if self.is_constant() { 0.5 } else { (value - self.low) / (self.high - self.low) }
    }

    /// With enough digits to tell the ends apart.
    pub fn label(self, value: f64) -> String {
        let narrowness = self.low.abs().max(self.high.abs()) / (self.high - self.low);
        significant(value, if self.is_constant() { 3 } else { 3 + narrowness.log10() as usize })
    }
}

/// Where nine tenths of a distribution lie.
pub(crate) fn usual_range(distribution: &Distribution) -> String {
    match (distribution.quantile(0.05), distribution.quantile(0.95), distribution.histogram.len()) {
        (Some(low), Some(_), 1) => format!("always {}", plain(low)),
        (Some(low), Some(high), _) if low == high => format!("usually {}", plain(low)),
        (Some(low), Some(high), _) => format!("usually {} to {}", plain(low), plain(high)),
        _ => String::new(),
    }
}

/// What "usually" means, if it is said of one of these.
pub(crate) fn explain_usually<'a>(mut shown: impl Iterator<Item = &'a Distribution>) -> Option<&'static str> {
    shown
        .any(|distribution| usual_range(distribution).starts_with("usually"))
        .then_some("\"Usually\" covers at least 90% of fights: all but the lowest 5% and the highest 5%.")
}

pub(crate) fn method(odds: &Odds) -> String {
    match (odds.method, odds.runs.zip(odds.seed)) {
        (Method::Sampled, Some((runs, seed))) => {
            format!("{}sampled: {}, seed {seed}", if odds.partial { "PARTIAL, " } else { "" }, counted(runs, "run"))
        }
        _ => "exact".into(),
    }
}
