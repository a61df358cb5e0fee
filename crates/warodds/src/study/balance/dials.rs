//! The stats that may be changed, unit by unit.

use warodds_lang::diagnostic::Span;
use warodds_lang::dice::Dice;
use warodds_lang::number;
use warodds_lang::order::Order;

use crate::common::command;
use crate::common::error::{Error, Result};
use crate::common::text::folded;
use crate::scenario::lineup::Army;
use crate::scenario::path::{self, Step};
use crate::scenario::{Scenario, armies};
use crate::study::base::knobs;
use crate::study::base::vary::Grid;

/// One stat of one unit.
pub(super) struct Dial {
    /// The path to it in the unit.
    pub stat: String,
    pub values: Vec<String>,
    /// Each value's change, as a share of the unit's own. They rise.
    pub shares: Vec<f64>,
    pub own: usize,
    /// What a change of 100% would add to the log odds of a match against the unchanged unit.
    pub slope: f64,
}

/// For each dial of a unit, the place of its value.
pub(super) type Build = Vec<usize>;

impl Dial {
    pub fn nearest(&self, share: f64) -> usize {
        let distance = |place: &usize| (self.shares[*place] - share).abs();
        (0..self.shares.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(self.own)
    }

    /// The place that is about `share` from `place`, and at least the next one that way, if there is any.
    pub fn moved(&self, place: usize, share: f64) -> usize {
        let wanted = self.nearest(self.shares[place] + share);
        if share > 0.0 { wanted.max(place + 1).min(self.shares.len() - 1) } else { wanted.min(place.saturating_sub(1)) }
    }

    /// What a step from one value to the next comes to.
    pub fn coarseness(&self) -> f64 {
        (self.slope * (self.shares[self.shares.len() - 1] - self.shares[0])).abs() / (self.shares.len() - 1) as f64
    }
}

/// For each of `armies`. A later path takes the place of an earlier one.
pub(super) fn of(all: &Scenario, armies: &[(Army, &str)], varied: &[&str]) -> Result<Vec<Vec<Dial>>> {
    // That reports a wrong path or range at its place.
    varied.iter().try_for_each(|text| Grid::new(all, &[text]).map(drop))?;
    let mut dials = Vec::from_iter(armies.iter().map(|_| Vec::<Dial>::new()));
    for text in varied {
        let steps = all.check(path::parse(text, Span::new(all.origin.file, 0..text.len())))?.0;
        let is_chosen = |name: &str| match &steps[0].0 {
            Step::Name(chosen) => folded(chosen) == folded(name),
            other => *other == Step::Every,
        };
        let Some((_, stat)) = steps.get(1).filter(|_| armies.iter().any(|(_, name)| is_chosen(name))) else {
            return Err(Error::input(format!("`{text}` is no stat of a unit")).hint(command::VARY_UNITS.to_owned()));
        };
        for (&(army, name), own) in armies.iter().zip(&mut dials).filter(|((_, name), _)| is_chosen(name)) {
            let dial = dial(&armies::teams(all, [&[army], &[]]), &text[stat.start as usize..], name)?;
            own.retain(|earlier| dial.as_ref().is_none_or(|dial| folded(&dial.stat) != folded(&earlier.stat)));
            own.extend(dial);
        }
    }
    if dials.iter().all(Vec::is_empty) {
        return Err(Error::input("these ranges give no unit another value").hint(command::VARY_UNITS.to_owned()));
    }
    Ok(dials)
}

/// `None` if the unit, which is `alone` in its scenario, has no such stat or can take no other value.
fn dial(alone: &Scenario, varied: &str, name: &str) -> Result<Option<Dial>> {
    const UNIT: &str = "first.*.";
    let Some(knob) = knobs::knob(alone, &format!("{UNIT}{varied}"))?.filter(|knob| knob.values.len() > 1) else {
        return Ok(None);
    };
    let stat = knob.path[UNIT.len()..].to_owned();
    let size = |value: &String| {
        number::parse_real(value).map(|real| real.get()).ok().or_else(|| Some(Dice::parse(value).ok()?.mean()))
    };
    let sizes = knob.values.iter().map(size).collect::<Option<Vec<f64>>>().filter(|_| !knob.is_relative);
    let Some(sizes) = sizes else {
        let error = Error::input(format!("`{stat}` of `{name}` is not given as a number or as dice"));
        return Err(error.hint(
            "only such a stat can be balanced: for one that is worked out, vary what it follows from".to_owned(),
        ));
    };
    let own = sizes[knob.own];
    // A stat of 0 has no share, so its range stands in for it.
    let scale =
        if own == 0.0 { sizes.iter().fold(f64::MIN_POSITIVE, |most, size| size.abs().max(most)) } else { own.abs() };
    let mut values = Vec::from_iter(sizes.iter().map(|size| (size - own) / scale).zip(knob.values.iter().cloned()));
    // A whole number is rounded, which must not take it out of a range of shares.
    let (least, most) = knob.shares.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
    values.retain(|&(share, _)| share == 0.0 || (least - 1e-9..=most + 1e-9).contains(&share));
    values.order_by(|a, b| a.0.total_cmp(&b.0));
    let (shares, values): (Vec<f64>, Vec<String>) = values.into_iter().unzip();
    let own = values.iter().position(|value| *value == knob.values[knob.own]).expect("it is among them");
    Ok((values.len() > 1).then_some(Dial { stat, values, shares, own, slope: 0.0 }))
}
