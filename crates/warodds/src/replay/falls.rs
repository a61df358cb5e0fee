//! Counts where on the map units fall, over as many replayed fights as can be afforded.

use std::collections::BTreeMap;

use warodds_engine::Purpose;
use warodds_engine::replay::{Event, Interpreter};

use super::board::{Falls, Map};
use super::choices;
use super::examples::Stage;

const MOST_RUNS: u64 = 5000;
/// A choice of a player that searches costs as much as whole fights do.
const MOST_RUNS_THOUGHT_THROUGH: u64 = 20;

/// `work` is in instructions. There are none without a map, or if nobody falls on it.
pub(crate) fn count(Stage { fight, best, plan }: &Stage, work: u64) -> Option<Falls> {
    let board = fight.draft.board().filter(|board| board.columns > 0)?;
    let program = fight.draft.program(Purpose::Replay);
    let sides = fight.scenario.sides.iter().map(|side| (side.name.clone(), BTreeMap::new()));
    let mut falls = Falls { map: Map::of(&board), runs: 0, sides: sides.collect() };
    let mut interpreter = Interpreter::new(&program);
    let most = if plan.think.is_some() { MOST_RUNS_THOUGHT_THROUGH } else { MOST_RUNS };
    while falls.runs < most && interpreter.work < work {
        if let Some(best) = best {
            interpreter.answers = choices::play(fight, &best.player, [plan.seed, falls.runs], &|| true).answers;
        }
        let mut places = vec![None; fight.units.len()];
        // A fight that fails or is cut off still had its losses.
        _ = interpreter.fight(plan.seed, falls.runs, fight.max_steps, &mut |event| match event {
            Event::Place { unit, cell } => places[unit] = cell,
            Event::Health { unit, health: 0 } if let Some(cell) = places[unit] => {
                *falls.sides[fight.units[unit].side].1.entry(falls.map.place(cell)).or_default() += 1
            }
            _ => {}
        });
        falls.runs += 1;
    }
    falls.sides.iter().any(|(_, cells)| !cells.is_empty()).then_some(falls)
}
