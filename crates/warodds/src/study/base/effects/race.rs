//! Samples many changes by successive halving: all get a few runs, and those that may matter most get more.

use warodds_lang::order::Order;

use super::question::{Effect, Effects, Paired};
use crate::common::error::Result;
use crate::run::question::Question;
use crate::scenario::Scenario;
use crate::study::base::Study;
use crate::study::base::target::Target;

/// A race may take this many times the work of a usual job.
pub(super) const SHARES: f64 = 8.0;
const FEWEST_RUNS: u64 = 100;
/// So many changes get all the runs, whatever that costs.
const FINALISTS: u64 = 12;
/// Each round has this many times the runs of the last.
const GROWTH: u64 = 5;

/// `affordable` is the number of fights in all.
pub(super) fn effects(
    scenario: &Scenario,
    changed: &[Vec<String>],
    target: &Target,
    affordable: u64,
    study: &Study,
) -> Result<Effects> {
    let (most, in_each_round) = (study.runs(), affordable / 3);
    let base = Paired::new(target.clone(), most).answer(scenario, &Vec::new(), &study.plan)?;
    // A condition must hold in enough runs for its measure to have an interval.
    let share = base.condition.as_ref().and_then(|condition| condition.chance).map_or(1.0, |chance| chance.p);
    let fewest = (FEWEST_RUNS as f64 / share) as u64;
    let mut runs = (in_each_round / changed.len() as u64).max(fewest).min(most);
    let mut effects = Vec::from_iter(changed.iter().map(|_| None));
    let mut racers = Vec::from_iter(0..changed.len());
    loop {
        let points = Vec::from_iter(racers.iter().map(|&change| changed[change].clone()));
        for (&change, effect) in racers.iter().zip(study.ask(scenario, &Paired::new(target.clone(), runs), &points)) {
            effects[change] = effect.or(effects[change].take());
        }
        if runs == most || study.is_partial() {
            return Ok((base, effects));
        }
        runs = if 2 * GROWTH * runs > most { most } else { GROWTH * runs };
        racers.retain(|&change| matches!(effects[change], Some(Ok(_))));
        racers.order_by(|&a, &b| promise(&effects[b]).total_cmp(&promise(&effects[a])));
        racers.truncate((in_each_round / runs).max(FINALISTS) as usize);
    }
}

/// The largest gain or loss that a change may bring.
fn promise(effect: &Option<Result<Effect>>) -> f64 {
    effect.iter().flatten().map(|effect| effect.size.high.max(-effect.size.low)).sum()
}
