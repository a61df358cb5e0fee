//! The rows of a range of runs.

use std::fmt::Write;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use warodds_engine::sample::Sampler;
use warodds_engine::{Ending, Program, Purpose};

use super::result::{End, Row};
use crate::common::error::{Error, Result};
use crate::run::best::{Best, player};
use crate::run::plan::Plan;
use crate::run::question::{Once, Question};
use crate::scenario::Scenario;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Rows {
    /// Each process prepares the fight once.
    #[serde(skip)]
    ready: Once<Ready>,
}

struct Ready {
    program: Program,
    best: Option<Best>,
    max_steps: u64,
    units: usize,
}

impl Question for Rows {
    const NAME: &str = "fights";
    const STOPS_AT_ERROR: bool = true;
    type Point = Range<u64>;
    type Answer = Vec<Row>;

    fn answer(&self, scenario: &Scenario, runs: &Range<u64>, plan: &Plan) -> Result<Vec<Row>> {
        let ready = self.ready.get_or_make(|| {
            let (fight, best) = (plan.fight(scenario)?, Best::find(scenario, plan)?);
            let program = fight.draft.program(Purpose::Sample);
            Ok(Ready { program, best, max_steps: fight.max_steps, units: fight.units.len() })
        })?;
        let sampler = Sampler::new(&ready.program, ready.max_steps).with(player(ready.best.as_ref()));
        let sampler = sampler.expecting(runs.end - runs.start);
        sampler.compile();
        let go_on = || plan.report("runs", 0, None);
        let (mut fighter, mut rows, mut next_report) = (sampler.fighter_while(&go_on), Vec::new(), 0);
        let shape = [scenario.measures.len(), ready.units, scenario.tallies().count()];
        for run in runs.clone() {
            let ending = fighter.fight(plan.seed, run).map_err(|failure| scenario.failed_run(*failure, plan.seed))?;
            rows.push(row(ending, shape));
            if fighter.was_stopped() || run >= next_report && !go_on() {
                return Err(Error::interrupted());
            }
            if run >= next_report {
                next_report = run + fighter.runs_in_a_moment();
            }
        }
        Ok(rows)
    }
}

/// A fight that does not finish has no figures, and a measure has none where its condition fails.
fn row(ending: Option<Ending>, [measures, units, tallies]: [usize; 3]) -> Row {
    let Some(ending) = ending else { return (End::Unfinished, ",".repeat(1 + measures + units * (1 + tallies))) };
    let mut cells = format!(",{}", ending.rounds());
    for measure in 0..measures {
        cells.push(',');
        if ending.counts_for(measure) {
            _ = write!(cells, "{}", ending.value_of(measure));
        }
    }
    for unit in 0..units {
        for value in [ending.health(unit)].into_iter().chain((0..tallies).map(|tally| ending.tally(tally, unit))) {
            _ = write!(cells, ",{value}");
        }
    }
    (ending.winner().map_or(End::Draw, End::Win), cells)
}
