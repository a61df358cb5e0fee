//! What a search aims for, and how far a value misses it.

use serde::Serialize;

use crate::common::error::{Error, Result};
use crate::odds::figures::Mean;
use crate::run::plan::Request;
use crate::scenario::wanted::{Band, Wanted, split_name};
use crate::study::base::target::Target;

/// Misses that differ by less than this are equal.
pub(super) const TIE: f64 = 1e-10;

/// A figure to aim for.
#[derive(Clone, Debug, Serialize)]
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
    #[serde(skip)]
    pub(crate) figure: Target,
    #[serde(skip)]
    pub(crate) wanted: Wanted,
}

/// What a [`Goal`] wants of its figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
    pub(super) fn new(text: &str, targets: &[Target], request: Request) -> Result<Self> {
        let (name, written) = split_name(text).ok_or_else(|| {
            Error::input(format!("a goal is NAME=VALUE, as in heroes=75%, and not `{text}`")).hint(
                "it can also be a bound or a range, as in `TPK<3%` or `party=60%..80%`, or `party=max`".to_owned(),
            )
        })?;
        let figure = if name.is_empty() { targets[0].clone() } else { Target::find(name, targets)? };
        let wanted = Wanted::parse(written).and_then(|wanted| figure.allows(wanted, written)).map_err(Error::input)?;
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
        Ok(Self { name: figure.name.clone(), kind, target, tolerance, low, high, value: None, figure, wanted })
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
