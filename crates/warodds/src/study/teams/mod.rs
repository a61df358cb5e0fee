//! What each unit adds to a team, from matches between teams that are drawn at random.
//!
//! The two teams of a match are drawn apart, so the mean score of those with a unit is free of any bias.

pub(crate) mod result;

use rustc_hash::FxHashMap;
use warodds_engine::mix;
use warodds_lang::order::Order;

use crate::common::error::{Error, Result};
use crate::common::text::counted;
use crate::odds::figures::Mean;
use crate::odds::statistics::Z;
use crate::run::about::About;
use crate::run::plan::Plan;
use crate::run::result::Play;
use crate::scenario::lineup::Army;
use crate::scenario::{Scenario, armies};
use crate::study::base::bouts::{Bout, Bouts};
use crate::study::base::{Study, unless_all_failed};
use result::{TeamPair, TeamUnit, Teams};

/// Which teams meet matters more than their luck, so each match gets few runs.
const RUNS: u64 = 20;
/// There are enough matches for each pair of units to be in about this many teams, within these bounds.
const TEAMS_FOR_PAIR: usize = 1000;
const MATCHES: std::ops::RangeInclusive<usize> = 4000..=40_000;
const LARGEST_TEAM: usize = 20;
/// With fewer teams, the spread of their scores is itself too uncertain.
const FEWEST_TEAMS: f64 = 30.0;

pub(crate) fn teams(all: &Scenario, size: usize, plan: &Plan) -> Result<Teams> {
    let (study, warnings) = (Study::new(plan), [armies::unbought(all)?, all.plain_warnings()].concat());
    let (armies, names): (Vec<Army>, Vec<&str>) = armies::bought(all).map(|(army, entry)| (army, entry.name())).unzip();
    if all.sides.len() > 1 {
        return Err(Error::input("teams are drawn from one list of units, and not from two"));
    }
    if !(2..=LARGEST_TEAM.min(armies.len() - 1)).contains(&size) {
        let error =
            Error::input(format!("a team has from 2 to {LARGEST_TEAM} units, and fewer than there are to draw from"));
        return Err(error.hint(format!("this library has {}", counted(armies.len(), "unit"))));
    }
    let (drawn, question) = (draw(armies.len(), size, plan.seed), Bouts::by(plan, RUNS));
    // With one seed, every match would have the same few streams of luck, and that would not average out.
    let bout = |(teams, luck): (&[Vec<usize>; 2], u64)| Bout {
        sides: teams.each_ref().map(|team| team.iter().map(|&unit| armies[unit]).collect()),
        settings: Vec::new(),
        luck,
    };
    let outcomes = study.ask(all, &question, &Vec::from_iter(drawn.iter().zip(0..).map(bout)));
    unless_all_failed(&outcomes)?;
    let (mut sums, mut failures) = (Sums::new(armies.len()), Vec::new());
    for (teams, outcome) in drawn.iter().zip(&outcomes) {
        match outcome {
            Some(Ok(outcome)) => {
                sums.add(&teams[0], outcome.score.mean);
                sums.add(&teams[1], 1.0 - outcome.score.mean);
            }
            Some(Err(error)) => {
                let [first, second] =
                    teams.each_ref().map(|team| Vec::from_iter(team.iter().map(|&unit| names[unit])).join(", "));
                failures.push(format!("{first} against {second}: {}", error.summary()));
            }
            None => {}
        }
    }
    let fought = || outcomes.iter().flatten().flatten();
    let play = Play::of_all(fought().filter_map(|outcome| outcome.play.as_ref()));
    Ok(Teams {
        seed: plan.seed,
        size,
        matches: fought().count(),
        runs: question.runs,
        units: sums.units(&names),
        pairs: sums.pairs(&names),
        partial: study.is_partial(),
        warnings: study.warnings(warnings, play.as_ref(), &failures, fought().filter(|it| it.any_cut_off).count()),
        about: About::of_library(all, "matrix", &[("teams", &size.to_string())], plan).with(play).into(),
    })
}

/// No unit is twice in one team, and their order in it is random.
fn draw(units: usize, size: usize, seed: u64) -> Vec<[Vec<usize>; 2]> {
    let matches = TEAMS_FOR_PAIR * units * (units - 1) / (2 * size * (size - 1));
    let (mut draws, mut all) = (mix(seed), Vec::from_iter(0..units));
    let mut team = || {
        for place in 0..size {
            draws = draws.wrapping_add(1);
            all.swap(place, place + (mix(draws) % (units - place) as u64) as usize);
        }
        all[..size].to_vec()
    };
    (0..matches.clamp(*MATCHES.start(), *MATCHES.end())).map(|_| [team(), team()]).collect()
}

/// Some teams: their number, the sum of their scores, and that of the squares.
#[derive(Clone, Copy, Default)]
struct Group([f64; 3]);

impl Group {
    fn plus(self, other: Self, sign: f64) -> Self {
        Self([0, 1, 2].map(|power| self.0[power] + sign * other.0[power]))
    }

    /// The mean, and the variance of that.
    fn mean(self) -> Option<(f64, f64)> {
        let [count, sum, squares] = self.0;
        (count >= FEWEST_TEAMS).then(|| (sum / count, (squares - sum * sum / count).max(0.0) / (count - 1.0) / count))
    }
}

/// The means of groups that have no team in common, each with its sign, added up.
fn contrast(groups: &[(Group, f64)]) -> Option<Mean> {
    let (mean, variance) = groups.iter().try_fold((0.0, 0.0), |(total, variance), &(group, sign)| {
        group.mean().map(|(mean, own)| (total + sign * mean, variance + own))
    })?;
    Some(Mean { mean, low: mean - Z * variance.sqrt(), high: mean + Z * variance.sqrt() })
}

struct Sums {
    all: Group,
    with: Vec<Group>,
    with_both: FxHashMap<[usize; 2], Group>,
}

impl Sums {
    fn new(units: usize) -> Self {
        Self { all: Group::default(), with: vec![Group::default(); units], with_both: FxHashMap::default() }
    }

    fn add(&mut self, team: &[usize], score: f64) {
        let add = |group: &mut Group| *group = group.plus(Group([1.0, score, score * score]), 1.0);
        add(&mut self.all);
        for &unit in team {
            add(&mut self.with[unit]);
            team.iter()
                .filter(|&&other| other > unit)
                .for_each(|&other| add(self.with_both.entry([unit, other]).or_default()));
        }
    }

    fn units(&self, names: &[&str]) -> Vec<TeamUnit> {
        let mut units = Vec::from_iter(names.iter().zip(&self.with).filter_map(|(&name, &with)| {
            let effect = contrast(&[(with, 1.0), (self.all.plus(with, -1.0), -1.0)])?;
            Some(TeamUnit { name: name.into(), score: contrast(&[(with, 1.0)])?, effect })
        }));
        units.order_by(|a, b| b.effect.mean.total_cmp(&a.effect.mean));
        units
    }

    fn pairs(&self, names: &[&str]) -> Vec<TeamPair> {
        // The largest of n standard errors seldom passes √(2 ln 20n).
        let luck = libm::sqrt(2.0 * libm::log(20.0 * self.with_both.len() as f64)) / Z;
        let mut pairs = Vec::from_iter(self.with_both.iter().filter_map(|(&pair, &both)| {
            let [only_first, only_second] = pair.map(|unit| self.with[unit].plus(both, -1.0));
            let neither = self.all.plus(self.with[pair[0]], -1.0).plus(only_second, -1.0);
            let synergy = contrast(&[(both, 1.0), (only_first, -1.0), (only_second, -1.0), (neither, 1.0)])?;
            let (score, is_clear) = (contrast(&[(both, 1.0)])?, synergy.mean.abs() > luck * synergy.margin() + 1e-9);
            Some(TeamPair { units: pair.map(|unit| names[unit].into()), score, synergy, is_clear })
        }));
        pairs.order_by(|a, b| b.synergy.mean.total_cmp(&a.synergy.mean).then_with(|| a.units.cmp(&b.units)));
        pairs
    }
}
