//! The figure that a study is about: a side's chance to win, or a measure.

use serde::{Deserialize, Serialize};
use warodds_engine::Ending;

use crate::common::error::{Error, Result};
use crate::common::text::words;
use crate::odds::figures::{Mean, Odds};
use crate::odds::sampled::WIDEST_MARGIN;
use crate::run::plan::Request;
use crate::scenario::Scenario;
use crate::scenario::document::position;
use crate::scenario::fight::Matchup;
use crate::scenario::set::unquoted;
use crate::scenario::wanted::Wanted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Kind {
    Side(usize),
    Measure(usize),
    Draw,
    Rounds,
    Unfinished,
    /// The level of the rules' verdict.
    Verdict,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Target {
    pub name: String,
    pub is_chance: bool,
    kind: Kind,
    /// Whether its fights go without the scenario's measures.
    is_alone: bool,
}

impl Target {
    /// Every side, every measure, then `draw` and `rounds`. `yes_no` tells the measures apart.
    pub fn all(scenario: &Scenario, yes_no: &[bool]) -> Vec<Self> {
        let target = |name: &str, is_chance, kind| Self { name: name.into(), is_chance, kind, is_alone: false };
        let sides = scenario.sides.iter().enumerate().map(|(side, named)| target(&named.name, true, Kind::Side(side)));
        let measures = scenario
            .measures
            .iter()
            .enumerate()
            .map(|(measure, (name, _))| target(name, yes_no[measure], Kind::Measure(measure)));
        sides.chain(measures).chain([target("draw", true, Kind::Draw), target("rounds", false, Kind::Rounds)]).collect()
    }

    /// The chance of the side called `name`, in fights that may lack a unit which some measure names.
    pub fn side_alone(scenario: &Scenario, name: &str) -> Result<(usize, Self)> {
        let names = Vec::from_iter(scenario.sides.iter().map(|side| side.name.as_str()));
        let side = position(&names, unquoted(name.trim()))
            .ok_or_else(|| Error::input(format!("no side is called `{name}`")).suggest(name, names.iter().copied()))?;
        Ok((side, Self { name: names[side].into(), is_chance: true, kind: Kind::Side(side), is_alone: true }))
    }

    /// The fight that it is a figure of, with some settings.
    pub fn fight(&self, scenario: &Scenario, settings: &[String]) -> Result<Scenario> {
        if self.is_alone { scenario.without_measures().with(settings) } else { scenario.with(settings) }
    }

    /// A sweep shows this beside the others, but `advise` does not take it.
    pub fn unfinished() -> Self {
        Self { name: "unfinished".into(), is_chance: true, kind: Kind::Unfinished, is_alone: false }
    }

    pub fn verdict() -> Self {
        Self { name: "verdict".into(), is_chance: false, kind: Kind::Verdict, is_alone: false }
    }

    /// A name of several words also goes by its initials, unless another has the same.
    pub fn find(name: &str, all: &[Self]) -> Result<Self> {
        let (name, names) =
            (name.trim().trim_matches('"'), all.iter().map(|target| target.name.as_str()).collect::<Vec<_>>());
        if all.iter().filter(|target| target.name == name && (target.is_side() || target.is_measure())).count() > 1 {
            return Err(
                Error::input(format!("`{name}` is both a side and a measure")).hint("rename the measure".to_owned())
            );
        }
        let initials = |whole: &str| words(whole).iter().filter_map(|word| word.chars().next()).collect::<String>();
        let abbreviated: Vec<usize> =
            (0..all.len()).filter(|&place| name.len() > 1 && initials(names[place]) == name.to_lowercase()).collect();
        if let ([first, second, ..], None) = (&abbreviated[..], position(&names, name)) {
            return Err(Error::input(format!("`{name}` could be `{}` or `{}`", names[*first], names[*second])));
        }
        let found = position(&names, name).or(abbreviated.first().copied()).map(|place| all[place].clone());
        found.ok_or_else(|| Error::input(format!("no side or measure is called `{name}`")).suggest(name, names))
    }

    /// Refuses a chance that is not from 0 to 1, and a bound of `1`, which was most likely meant for 1%.
    pub fn allows(&self, wanted: Wanted, written: &str) -> std::result::Result<Wanted, String> {
        let (name, limits) = (&self.name, if self.is_chance { wanted.limits() } else { Vec::new() });
        if let Some(limit) = limits.iter().find(|limit| !(0.0..=1.0).contains(*limit)) {
            return Err(format!("`{name}` is a chance, so its goal is from 0% to 100%, not {limit}"));
        }
        if limits == [1.0] && matches!(wanted, Wanted::Within(_)) && !written.contains('%') {
            return Err(format!("`{name}` is a chance, so a bound of 1 is ambiguous: write `1%` or `100%`"));
        }
        Ok(wanted)
    }

    /// How near to one wanted value counts as being at it.
    pub fn tolerance(&self, wanted: f64, request: Request) -> f64 {
        let share = if let Request::Within(margin) = request { margin } else { WIDEST_MARGIN };
        if self.is_chance {
            share.min((wanted.min(1.0 - wanted) / 5.0).max(share / 10.0))
        } else {
            share * wanted.abs().max(1.0)
        }
    }

    /// Whether it is the same figure as one of another scenario.
    pub fn matches(&self, other: &Self) -> bool {
        let kinds = [self, other].map(|target| std::mem::discriminant(&target.kind));
        self.name == other.name && self.is_chance == other.is_chance && kinds[0] == kinds[1]
    }

    pub fn is_side(&self) -> bool {
        matches!(self.kind, Kind::Side(_))
    }

    /// Whether it is a way for a fight to go. The other figures cover only the fights that finish.
    pub fn is_outcome(&self) -> bool {
        matches!(self.kind, Kind::Side(_) | Kind::Draw | Kind::Unfinished)
    }

    pub fn is_unfinished(&self) -> bool {
        self.kind == Kind::Unfinished
    }

    pub fn is_measure(&self) -> bool {
        matches!(self.kind, Kind::Measure(_))
    }

    /// The text of its condition, if it is a measure with one.
    pub fn given(&self, fight: &Matchup) -> Option<String> {
        if let Kind::Measure(measure) = self.kind { fight.conditions[measure].clone() } else { None }
    }

    /// `None` if no fight counts for it.
    pub fn of(&self, odds: &Odds) -> Option<Mean> {
        match self.kind {
            Kind::Side(side) => Some(odds.wins[side].estimate()),
            // Other rules may have other measures.
            Kind::Measure(_) => Some(odds.measures.get(&self.name)?.as_ref()?.estimate()),
            Kind::Draw => Some(odds.draw.estimate()),
            Kind::Unfinished => Some(odds.unfinished.estimate()),
            Kind::Verdict => Some(odds.verdict.as_ref()?.level),
            Kind::Rounds => Some(odds.rounds.as_ref()?.estimate()),
        }
    }

    /// Its value in one fight. That is NaN if the fight does not count: it was cut off, or misses the condition.
    pub fn in_fight(&self, ending: Option<Ending>) -> f64 {
        match (self.kind, ending) {
            (Kind::Unfinished, ending) => ending.is_none().into(),
            (Kind::Side(_) | Kind::Draw, None) => 0.0,
            (_, None) | (Kind::Verdict, _) => f64::NAN,
            (Kind::Side(side), Some(ending)) => (ending.winner() == Some(side)).into(),
            (Kind::Draw, Some(ending)) => ending.winner().is_none().into(),
            (Kind::Measure(measure), Some(ending)) if !ending.counts_for(measure) => f64::NAN,
            (Kind::Measure(measure), Some(ending)) => ending.value_of(measure),
            (Kind::Rounds, Some(ending)) => ending.rounds() as f64,
        }
    }
}
