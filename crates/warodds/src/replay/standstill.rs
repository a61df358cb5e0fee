//! Says why some fights never end, in the rules' own words.

use warodds_engine::Purpose;

use super::tell::tell;
use crate::common::text::{clipped, visible};
use crate::odds::figures::Odds;
use crate::run::about::About;
use crate::run::plan::Plan;
use crate::scenario::Scenario;

const MOST_RUNS: u64 = 200;
const MOST_LINES: usize = 6;

/// A warning that quotes one round of a standstill, if these odds have endless fights and an early run is such a one.
pub(crate) fn warning(scenario: &Scenario, odds: &Odds, plan: &Plan) -> Option<String> {
    if odds.unfinished.p <= odds.cut_off.p || !plan.best_in(scenario).is_empty() {
        return None;
    }
    let (fight, seed) = (scenario.fight(plan.max_steps).ok()?, odds.seed.unwrap_or(1));
    let program = fight.draft.program(Purpose::Sample);
    let mut runs = (0..MOST_RUNS).take_while(|_| plan.report("runs", 0, None));
    let run = 1 + runs.find(|&run| program.standstill(seed, run).is_some())?;
    let replay = tell(&fight, seed, run, true, About::new(scenario, "replay", &[], Some(seed), plan));
    let lines = replay.log.iter().filter(|line| line.round == replay.rounds).take(MOST_LINES);
    let lines = Vec::from_iter(lines.map(|line| clipped(&line.text, 80)));
    let quote = if lines.is_empty() { String::new() } else { format!(". Such a round goes: {}", lines.join("; ")) };
    let which = if odds.unfinished.p - odds.cut_off.p > 1.0 - 1e-9 {
        "these fights never end".to_owned()
    } else {
        format!("some fights never end, such as run {run} of seed {seed}")
    };
    Some(visible(&format!("{which}: from round {} on, no roll can change any health{quote}", replay.rounds)).into())
}
