//! The sentences that the terminal and the pages share.

use super::names::ShortNames;
use super::numbers::{Digits, plain, significant};
use crate::common::command;
use crate::common::text::{counted, grouped};
use crate::odds::figures::{Mean, Measure, Method, Odds};
use crate::replay::story::{Outcome, Replay};
use crate::run::result::Play;
use crate::scenario::wanted::{Band, Wanted};
use crate::study::advise::result::{Advice, Change};
use crate::study::base::vary::to_text;
use crate::study::sweep::result::Sweep;

pub(super) fn partial(is_partial: bool) -> &'static str {
    if is_partial { "PARTIAL, " } else { "" }
}

/// How a study's points were worked out, from the runs at each.
pub(super) fn mixed_method(runs: impl Iterator<Item = Option<u64>> + Clone, noun: &str, seed: u64) -> String {
    let (all, sampled) = (counted(runs.clone().count(), noun), runs.clone().flatten());
    let share = match sampled.clone().count() {
        count if count == runs.count() => "sampled".to_owned(),
        count => format!("{} sampled", grouped(count)),
    };
    match sampled.max() {
        Some(most) => format!("{all}, {share} with up to {}, seed {seed}", counted(most, "run")),
        None => format!("{all}, exact"),
    }
}

/// A bound or a wanted value of a figure, with all the digits that it was given with.
pub(super) fn limit(value: f64, is_chance: bool) -> String {
    if is_chance { format!("{}%", significant(100.0 * value, 6)) } else { significant(value, 6) }
}

pub(super) fn wanted(wanted: Wanted, is_chance: bool) -> String {
    let shown = |value| limit(value, is_chance);
    match wanted {
        Wanted::Near(value) => shown(value),
        Wanted::Most => "highest".into(),
        Wanted::Least => "lowest".into(),
        Wanted::Within(Band { low, high, is_strict }) => match (low.is_finite(), high.is_finite()) {
            (true, true) => format!("{} to {}", shown(low), shown(high)),
            (true, false) => format!("{} {}", if is_strict { "over" } else { "at least" }, shown(low)),
            (false, _) => format!("{} {}", if is_strict { "under" } else { "at most" }, shown(high)),
        },
    }
}

pub(super) fn mean_and_deviation(mean: f64, deviation: f64) -> String {
    format!("mean {}, deviation {}", plain(mean), plain(deviation))
}

/// As a percentage, and as "1 in N" if it is small.
pub(super) fn exact_chance(p: f64) -> [String; 2] {
    Digits::for_runs(None).figure(Mean { mean: p, low: p, high: p }, true)
}

impl Play {
    pub(super) fn sentence(&self) -> String {
        format!("{} {}", self.method(), self.sees)
    }

    pub(super) fn method(&self) -> String {
        let mut who = format!("Best play by {}", self.best.join(" and "));
        if let Some(aim) = &self.aim {
            let side = if self.best.len() > 1 { format!(", with {} playing", self.best[0]) } else { String::new() };
            who += &format!("{side} for the {} {}", if aim.is_lowest { "least" } else { "most" }, aim.measure);
        }
        match self.think {
            None => format!("{who}, solved{}.", self.bound().unwrap_or_default()),
            Some(think) => format!(
                "{who}, searched with {} for each decision. These figures are what {}, and no more.",
                counted(think, "playout"),
                if self.best.len() > 1 { "these players achieve against each other" } else { "this player achieves" }
            ),
        }
    }

    /// It is left out where only rounding is in it.
    fn bound(&self) -> Option<String> {
        let gain = self.could_gain.filter(|&gain| gain > 1e-9)?;
        let (gain, unit) = self.aim.as_ref().map_or((100.0 * gain, "points"), |aim| (gain, &aim.measure));
        // It is rounded up, to its first digit.
        let places = (-libm::floor(libm::log10(gain))).max(0.0) as usize;
        let step = libm::pow(10.0, -(places as f64));
        Some(format!(" until no side could gain over {:.places$} {unit}", libm::ceil(gain / step) * step))
    }
}

impl Odds {
    pub(super) fn short_names(&self, most: usize) -> ShortNames<'_> {
        ShortNames::new(self.units.iter().map(|unit| unit.name.as_str()), most)
    }

    /// Says so if sampling stopped short of the usual margin, and how to go on.
    pub(super) fn shortfall(&self) -> Option<String> {
        let (wanted, outcomes) = (self.runs_wanted?, self.wins.values().chain([&self.draw]).copied());
        let measures = self.measures.values().filter_map(|measure| match measure {
            Some(Measure::Chance(chance)) => Some(*chance),
            _ => None,
        });
        let widest = outcomes.chain(measures).map(|chance| chance.estimate().margin()).fold(0.0, f64::max);
        Some(format!(
            "To be quick, sampling stopped within {} points. `{}` takes about {} runs.",
            significant(100.0 * widest, 2),
            command::SAMPLE_FURTHER,
            significant(wanted as f64, 2)
        ))
    }
}

impl Replay {
    pub(super) fn method(&self) -> String {
        if self.about.verb == "war" { "scripted".into() } else { format!("seed {}, run {}", self.seed, self.run) }
    }

    pub(super) fn verdict(&self) -> String {
        let rounds = counted(self.rounds, "round");
        match self.outcome {
            Outcome::Win => format!("Victory for {} after {rounds}", self.winner.as_deref().unwrap_or_default()),
            Outcome::Draw => format!("A draw after {rounds}"),
            Outcome::CutOff if self.endless => format!("A standstill after {rounds}: it never ends"),
            Outcome::CutOff => format!("Cut off after {rounds}, before it finished"),
            Outcome::Failed => format!("The rules failed in round {}", grouped(self.rounds)),
        }
    }

    pub(super) fn short_names(&self, most: usize) -> ShortNames<'_> {
        ShortNames::new(self.units.iter().map(|unit| unit.name.as_str()), most)
    }

    /// For each unit, the number of its side.
    pub(super) fn side_numbers(&self) -> Vec<usize> {
        self.units
            .chunk_by(|a, b| a.side == b.side)
            .enumerate()
            .flat_map(|(side, units)| units.iter().map(move |_| side))
            .collect()
    }
}

impl Sweep {
    pub(super) fn method(&self) -> String {
        partial(self.partial).to_owned()
            + &mixed_method(self.points.iter().filter_map(|point| Some(point.odds.as_ref()?.runs)), "point", self.seed)
    }
}

impl Advice {
    pub(super) fn method(&self) -> String {
        let how = self.runs.zip(self.seed).map_or("exact".into(), |(runs, seed)| {
            let has_raced = self.changes.iter().any(|change| change.runs.is_some_and(|own| own < runs));
            format!(
                "sampled: {}{} each, seed {seed}",
                if has_raced { "up to " } else { "" },
                counted(runs, "paired run")
            )
        });
        format!("{}{}, {how}", partial(self.partial), counted(self.changes.len(), "change"))
    }

    pub(super) fn verdict(&self) -> String {
        let [value, _] = Digits::for_runs(self.runs).figure(self.base, self.target.is_chance);
        let figure = match (self.target.is_side(), self.target.is_chance) {
            (true, _) => "chance of victory for",
            (false, true) => "chance of",
            (false, false) => "mean of",
        };
        format!("The {figure} {} is now {value}", self.name)
    }

    /// The effect with its sign, and its margin. Those of a chance are in percentage points.
    pub(super) fn effect(&self, change: &Change) -> [String; 2] {
        let (scale, delta) = (if self.target.is_chance { 100.0 } else { 1.0 }, change.delta.estimate());
        let largest = self.changes.iter().map(|change| change.delta.p.abs() * scale).fold(0.0, f64::max);
        let places = (if self.method == Method::Exact { 4.0 } else { 3.0 } - largest.max(1e-6).log10())
            .floor()
            .clamp(0.0, 8.0) as usize;
        let margin = (self.method != Method::Exact).then(|| delta.margin() * scale);
        // Beside a large effect, a tiny one is the solver's rounding.
        let is_rounding = largest > 1e-6 && delta.mean.abs() * scale < 1e-8;
        super::numbers::signed(if is_rounding { 0.0 } else { delta.mean * scale }, margin, places)
    }

    /// The changes that did something, and how many did not.
    pub(super) fn effective(&self) -> (Vec<&Change>, usize) {
        let does_nothing = |change: &&Change| change.is_nil;
        (
            self.changes.iter().filter(|change| !does_nothing(change)).collect(),
            self.changes.iter().filter(does_nothing).count(),
        )
    }
}

impl Change {
    pub(super) fn describe(&self) -> [String; 2] {
        let (path, to) = self.set.first().map_or_else(Default::default, |(path, to)| (path.clone(), to_text(to)));
        [path, format!("{} → {to}", to_text(&self.from))]
    }

    /// Whether its interval leaves the direction of its effect open.
    pub(super) fn is_unclear(&self) -> bool {
        let Mean { low, high, .. } = self.delta.estimate();
        low < 0.0 && high > 0.0
    }
}
