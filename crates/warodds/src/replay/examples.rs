//! Picks the fights that show what some odds mean.

use warodds_engine::Ending;

use super::story::Replay;
use super::{search, tell};
use crate::odds::figures::{Measure, Odds};
use crate::run::best::Best;
use crate::run::plan::{Plan, Request};
use crate::scenario::Scenario;
use crate::scenario::fight::Fight;

/// The fight behind some odds, ready to be fought again.
pub(crate) struct Stage<'a> {
    pub fight: Fight<'a>,
    pub best: Option<Best>,
    pub plan: Plan,
}

impl<'a> Stage<'a> {
    pub fn of(odds: &'a Odds, threads: usize) -> Option<Self> {
        let scenario = odds.about.scenario.as_ref().filter(|_| odds.rounds.is_some())?;
        let (seed, think) = (odds.seed.unwrap_or(1), odds.play.as_ref().and_then(|play| play.think));
        let request = if odds.about.plan.request == Request::Exact { Request::Exact } else { Request::Auto };
        let plan = Plan { request, seed, think, threads, has_tables: false, ..odds.about.plan.clone() };
        Some(Self { fight: plan.fight(scenario).ok()?, best: Best::find(scenario, &plan).ok()?, plan })
    }
}

/// Whether each measure that is a yes or a no has its likelier value. If `with_amounts`, each other is within its quartiles too.
fn has_usual_measures(odds: &Odds, scenario: &Scenario, ending: &Ending, with_amounts: bool) -> bool {
    let mut counted = scenario.measures.iter().enumerate().filter(|&(number, _)| ending.counts_for(number));
    counted.all(|(number, (name, _))| match odds.measures.get(name) {
        Some(Some(Measure::Chance(chance))) => (ending.measure(number) != 0) == (chance.p >= 0.5),
        Some(Some(Measure::Amount(spread))) if with_amounts => {
            let [low, high] = [0.25, 0.75].map(|share| spread.quantile(share));
            (low.unwrap_or(f64::MIN)..=high.unwrap_or(f64::MAX)).contains(&ending.value_of(number))
        }
        _ => true,
    })
}

/// A fight with the likeliest outcome, the median length and usual measures, and one that another side wins.
pub(crate) fn of(odds: &Odds, Stage { fight, best, plan }: &Stage) -> Vec<(&'static str, Replay)> {
    let Some(rounds) = &odds.rounds else { return Vec::new() };
    let outcomes = odds.wins.values().enumerate().map(|(side, wins)| (Some(side), wins.p)).chain([(None, odds.draw.p)]);
    let favourite = outcomes.clone().max_by(|a, b| a.1.total_cmp(&b.1)).and_then(|(side, _)| side);
    let upset_chance: f64 = outcomes.filter(|&(side, _)| side.is_some() && side != favourite).map(|(_, p)| p).sum();
    // A search costs about a second at most, going by the size of a fight.
    let affordable = (2e7 / (odds.units.len() as f64 * (rounds.mean + 1.0))).clamp(1.0, 1e6);
    let affordable = if plan.think.is_some() { 20.0 } else { affordable };
    let median = rounds.quantile(0.5).unwrap_or(0.0) as i64;
    let find = |runs: f64, wanted: &(dyn Fn(&Ending) -> bool + Sync)| {
        search::first_run(fight, best.as_ref(), 1..1 + runs.min(affordable) as u64, plan, wanted).ok()?.ok()
    };
    let is_usual = |ending: &Ending, with_amounts| {
        ending.winner() == favourite && has_usual_measures(odds, fight.scenario, ending, with_amounts)
    };
    // The usual values of several figures may never come together, so each search asks for less.
    let typical = find(500.0, &|ending| ending.rounds() == median && is_usual(ending, true))
        .or_else(|| find(200.0, &|ending| is_usual(ending, false)))
        .or_else(|| find(200.0, &|ending| ending.winner() == favourite));
    let upset = (upset_chance * affordable > 0.1)
        .then(|| find(20.0 / upset_chance, &|ending| ending.winner().is_some() && ending.winner() != favourite))
        .flatten();
    let title = if odds.unfinished.p > 0.05 { "A typical fight, of those that finish" } else { "A typical fight" };
    let runs = [(title, typical), ("An upset", upset)];
    runs.into_iter()
        .filter_map(|(title, run)| Some((title, tell::replay_by(fight.scenario, best.as_ref(), run?, plan).ok()?)))
        .collect()
}
