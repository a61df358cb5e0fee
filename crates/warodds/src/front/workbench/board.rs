//! What the painter of a map is drawn from.

use serde::Serialize;
use warodds_engine::Purpose;
use warodds_engine::replay::{Event, Interpreter};

use crate::replay::board::{Map, Place, Tile};
use crate::report::board::tags;
use crate::scenario::Scenario;

/// Room for any real start.
const STEPS_TO_START: u64 = 1_000_000;

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub(super) struct Board {
    grid: String,
    drawing: String,
    legend: Vec<Tile>,
    /// The maps that have names, each with its drawing.
    named: Vec<(String, String)>,
    /// By side and by entry, each of its units as run 1 starts.
    starts: Vec<Vec<Vec<Start>>>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Start {
    tag: String,
    at: Option<Place>,
    size: i64,
}

/// There is none if the rules have no map.
pub(super) fn board(scenario: &Scenario) -> Option<Board> {
    let named = scenario.rules.map?.named_drawings(&scenario.params, |_, drawing| drawing);
    let named = Vec::from_iter(named.into_iter().map(|(name, drawing)| (name.to_owned(), drawing)));
    // To offer those takes no lowering, which would slow every edit of a fight that has no map.
    if !scenario.has_map() && !named.is_empty() {
        return Some(Board { named, ..Board::default() });
    }
    let fight = scenario.fight(None).ok()?;
    let program = fight.draft.program(Purpose::Replay);
    let map = Map::of(program.frame.board.as_deref()?);
    let tags = tags(fight.units.iter().map(|unit| (&*unit.name, &*unit.id)));
    let mut all = Vec::from_iter(tags.into_iter().map(|tag| Start { tag, at: None, size: 1 }));
    let mut interpreter = Interpreter::new(&program);
    interpreter.last_round = 0;
    _ = interpreter.fight(1, 0, STEPS_TO_START, &mut |event| match event {
        Event::Place { unit, cell } => all[unit].at = cell.map(|cell| map.place(cell)),
        Event::Size { unit, size } => all[unit].size = size,
        _ => {}
    });
    let mut starters = fight.starters().map(|(unit, _)| all[unit].clone());
    let starts = scenario
        .sides
        .iter()
        .map(|side| Vec::from_iter(side.entries.iter().map(|entry| starters.by_ref().take(entry.count).collect())));
    Some(Board { starts: starts.collect(), grid: map.grid, drawing: map.drawing.join("\n"), legend: map.tiles, named })
}
