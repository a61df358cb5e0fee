//! What a search aims for, and how far a value misses it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::common::error::{Error, Result};
use crate::common::text::{folded, listed};
use crate::odds::figures::Mean;
use crate::odds::verdict::NEARLY_NEXT;
use crate::run::plan::Request;
use crate::scenario::Scenario;
use crate::scenario::document::position;
use crate::scenario::wanted::{Band, Wanted, split_name};
use crate::study::base::target::Target;

/// Misses that differ by less than this are equal.
pub(super) const TIE: f64 = 1e-10;

/// A figure to aim for.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Goal {
    /// A side or a measure.
    pub name: String,
    /// What is wanted of it.
    pub kind: GoalKind,
    /// The probability or the mean that is wanted, the one bound, or the middle of two. For the most or the least, it is
    /// what the answer gives.
    pub target: f64,
    /// How near counts as reaching it. It is 0 for all but a goal of one value.
    pub tolerance: f64,
    /// The lower bound, if it has one.
    pub low: Option<f64>,
    /// The upper bound, if it has one.
    pub high: Option<f64>,
    /// What the answer gives.
    pub value: Option<Mean>,
    /// The word that is wanted of the verdict, or a range of two. The other fields are then in its levels.
    pub words: Option<String>,
    #[serde(skip)]
    pub(crate) figure: Target,
    #[serde(skip)]
    pub(crate) wanted: Wanted,
}

/// What a [`Goal`] wants of its figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GoalKind {
    /// As near to one value as it can be.
    Near,
    /// Within one bound or two.
    Within,
    /// As high as the other goals allow.
    Max,
    /// As low as the other goals allow.
    Min,
}

impl Goal {
    /// With no name, as in `>70%`, it is for the first of `targets`.
    pub(super) fn new(text: &str, targets: &[Target], scenario: &Scenario, request: Request) -> Result<Self> {
        let words = match split_name(text) {
            Some((name, _)) if folded(name) != "verdict" || Target::find(name, targets).is_ok() => None,
            Some((_, words)) => Some(words.trim_start_matches('=')),
            None => Some(text),
        };
        if let Some((words, verdict)) = words.zip(scenario.rules.verdict.as_ref()) {
            return Self::of_verdict(words, &verdict.words, scenario.is_judged);
        }
        let (name, written) = split_name(text).ok_or_else(|| {
            Error::input(format!("a goal is NAME=VALUE, as in heroes=75%, and not `{text}`")).hint(
                "it can also be a bound or a range, as in `TPK<3%` or `party=60%..80%`, or `party=max`".to_owned(),
            )
        })?;
        let figure = if name.is_empty() { targets[0].clone() } else { Target::find(name, targets)? };
        let wanted = Wanted::parse(written).and_then(|wanted| figure.allows(wanted, written)).map_err(Error::input)?;
        Ok(Self::of(figure, wanted, request))
    }

    /// `text` is one of `words`, or a range such as `medium..hard`.
    fn of_verdict(text: &str, words: &[String], is_judged: bool) -> Result<Self> {
        let level = |word: &str| {
            position(words, word.trim()).ok_or_else(|| {
                let error = Error::input(format!(
                    "`{}` is no word of the verdict, which are {}",
                    word.trim(),
                    listed(words, 12)
                ));
                error.hint("a goal can also be NAME=VALUE, as in heroes=75%".to_owned())
            })
        };
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let (first, last) = (level(first)?, level(last)?);
        let (low, high) = (first.min(last), first.max(last));
        if !is_judged {
            return Err(Error::input("these rules give this fight no verdict, so a word cannot be its goal"));
        }
        // The ends lie where no level does.
        let gap = (1.0 - NEARLY_NEXT) / 2.0;
        let band = Band { low: low as f64 - gap, high: (high + 1) as f64 - gap, is_strict: false };
        let words = if low == high { words[low].clone() } else { format!("{} to {}", words[low], words[high]) };
        Ok(Self { words: Some(words), ..Self::of(Target::verdict(), Wanted::Within(band), Request::Auto) })
    }

    fn of(figure: Target, wanted: Wanted, request: Request) -> Self {
        let finite = |end: f64| end.is_finite().then_some(end);
        let (kind, low, high) = match wanted {
            Wanted::Near(_) => (GoalKind::Near, None, None),
            Wanted::Within(band) => (GoalKind::Within, finite(band.low), finite(band.high)),
            Wanted::Most => (GoalKind::Max, None, None),
            Wanted::Least => (GoalKind::Min, None, None),
        };
        let limits = wanted.limits();
        let target = limits.iter().sum::<f64>() / limits.len().max(1) as f64;
        let tolerance = if kind == GoalKind::Near { figure.tolerance(target, request) } else { 0.0 };
        Self { name: figure.name.clone(), kind, target, tolerance, low, high, value: None, words: None, figure, wanted }
    }

    pub(crate) fn is_objective(&self) -> bool {
        matches!(self.kind, GoalKind::Max | GoalKind::Min)
    }

    /// The values that reach it.
    pub(crate) fn band(&self) -> Band {
        match self.wanted {
            Wanted::Near(value) => Band::around(value, self.tolerance),
            Wanted::Within(band) => band,
            Wanted::Most | Wanted::Least => Band::around(0.0, f64::INFINITY),
        }
    }

    /// The value that suits it best. That is infinite if it has no bound on one side.
    pub(super) fn ideal(&self) -> f64 {
        match (self.kind, self.low, self.high) {
            (GoalKind::Max, ..) | (_, Some(_), None) => f64::INFINITY,
            (GoalKind::Min, ..) | (_, None, Some(_)) => f64::NEG_INFINITY,
            _ => self.target,
        }
    }

    /// A distance in probability for a chance, and as a share of the target for a mean.
    pub(super) fn scaled(&self, distance: f64) -> f64 {
        distance.abs() / if self.figure.is_chance { 1.0 } else { self.target.abs().max(1.0) }
    }

    pub(crate) fn is_reached_by(&self, value: Option<Mean>) -> bool {
        value.is_some_and(|value| match self.kind {
            GoalKind::Near => (value.mean - self.target).abs() <= self.tolerance.max(value.margin()) + TIE,
            _ => self.band().holds(value.mean),
        })
    }

    /// Whether a sampled value's interval lies on both sides of a bound.
    pub(crate) fn is_unclear(&self, Mean { mean, low, high }: Mean) -> bool {
        let is_sampled = high - low > 1e-9 * mean.abs().max(1.0);
        self.kind == GoalKind::Within && is_sampled && self.wanted.limits().iter().any(|&end| low < end && end < high)
    }
}
