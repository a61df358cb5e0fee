//! Finds the cells that the rules' tables have in one scenario, and the items that their measures are of.

use warodds_engine::replay::{Event, Interpreter};
use warodds_engine::{Purpose, Setup};
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::tables::{Cell, Table};
use warodds_lang::rules::{Block, Formula};

const MOST_CELLS: usize = 1000;
const MOST_STEPS: u64 = 1_000_000;

pub(crate) struct Outline<'a> {
    pub table: &'a Table,
    /// Row by row, each with its place among the fight's measures unless it is a label.
    pub cells: Vec<(Cell, Option<usize>)>,
}

/// Adds the formulas in the cells to `measures`.
pub(super) fn outline<'a>(table: &'a Table, setup: &Setup, measures: &mut Vec<Formula>) -> Result<Outline<'a>> {
    let mut cells = Vec::new();
    for cell in cells_of(&table.outline, setup, table.span)? {
        let formula = table.formula(&cell);
        cells.push((cell, formula.is_some().then_some(measures.len())));
        measures.extend(formula);
    }
    Ok(Outline { table, cells })
}

/// Each item, with the place of its declaration among the rules' measures of each.
pub(super) fn items_measured(setup: &Setup) -> Result<Vec<(usize, Cell)>> {
    let mut items = Vec::new();
    for (each, measure) in setup.rules.measures_of_each.iter().enumerate() {
        items.extend(cells_of(&measure.outline, setup, measure.span)?.into_iter().map(|cell| (each, cell)));
    }
    Ok(items)
}

fn cells_of(outline: &Block, setup: &Setup, span: Span) -> Result<Vec<Cell>> {
    let program = warodds_engine::lower_in_place_of_battle(setup, outline)?.program(Purpose::Replay);
    let (mut interpreter, mut found) = (Interpreter::new(&program), Vec::new());
    let ending = interpreter.fight(0, 0, MOST_STEPS, &mut |event| {
        if let Event::Log { text, .. } = event
            && found.len() <= MOST_CELLS
        {
            found.extend(Cell::from_outline(text));
        }
    })?;
    if ending.is_none() || found.len() > MOST_CELLS {
        return Err(span.error("this may have at most 1,000 cells, found in at most a million steps"));
    }
    Ok(found)
}
