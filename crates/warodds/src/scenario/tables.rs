//! Finds the cells that the rules' tables have in one scenario, and the items that their measures are of.

use warodds_engine::replay::{Event, Interpreter};
use warodds_engine::{Purpose, Setup};
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::tables::{Cell, Table};
use warodds_lang::rules::{Block, Formula, Rules};

use super::MOST_UNITS;
use crate::common::text::counted;

const MOST_CELLS: usize = 1000;
const MOST_STEPS: u64 = 1_000_000;

pub(crate) struct Outline<'a> {
    pub table: &'a Table,
    /// Row by row, each with its place among the fight's measures unless it is a label.
    pub cells: Vec<(Cell, Option<usize>)>,
}

/// Whether the fight is one that the rules give a verdict, and its tables. One lowering finds both.
pub(super) fn outlines<'a>(rules: &'a Rules, setup: &Setup) -> Result<(bool, Vec<Outline<'a>>)> {
    let verdict = rules.verdict.iter().map(|verdict| (&verdict.outline, verdict.span));
    let mut found =
        cells_of_each(&Vec::from_iter(rules.tables.iter().map(|it| (&it.outline, it.span)).chain(verdict)), setup)?;
    let is_judged = found.split_off(rules.tables.len()).iter().any(|cells| !cells.is_empty());
    let outline =
        |(table, cells): (_, Vec<Cell>)| Outline { table, cells: cells.into_iter().map(|cell| (cell, None)).collect() };
    Ok((is_judged, rules.tables.iter().zip(found).map(outline).collect()))
}

impl Outline<'_> {
    /// Adds the formulas in its cells to `measures`.
    pub(super) fn add_to(&mut self, measures: &mut Vec<Formula>) {
        for (cell, place) in &mut self.cells {
            let formula = self.table.formula(cell);
            *place = formula.is_some().then_some(measures.len());
            measures.extend(formula);
        }
    }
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
    Ok(cells_of_each(&[(outline, span)], setup)?.remove(0))
}

/// The numbers of the rows of an outline, of which there may be as many as there are units.
pub(super) fn rows_of(outline: &Block, setup: &Setup, span: Span) -> Result<Vec<i64>> {
    Ok(run(&[(outline, span)], setup, MOST_UNITS)?.remove(0).into_iter().map(|cell| cell.row).collect())
}

fn cells_of_each(outlines: &[(&Block, Span)], setup: &Setup) -> Result<Vec<Vec<Cell>>> {
    if outlines.is_empty() { Ok(Vec::new()) } else { run(outlines, setup, MOST_CELLS) }
}

fn run(outlines: &[(&Block, Span)], setup: &Setup, most_cells: usize) -> Result<Vec<Vec<Cell>>> {
    let code = outlines.iter().flat_map(|&(outline, _)| [Cell::start_of_outline()].into_iter().chain(outline.clone()));
    let program = warodds_engine::lower_in_place_of_battle(setup, &code.collect())?.program(Purpose::Replay);
    let (mut interpreter, mut found) = (Interpreter::new(&program), Vec::<Vec<Cell>>::new());
    let ending = interpreter.fight(0, 0, MOST_STEPS, &mut |event| match event {
        Event::Log { text, .. } if Cell::is_start_of_outline(text) => found.push(Vec::new()),
        Event::Log { text, .. } if let Some(cells) = found.last_mut().filter(|cells| cells.len() <= most_cells) => {
            cells.extend(Cell::from_outline(text));
        }
        _ => {}
    })?;
    let too_long = found.iter().position(|cells| cells.len() > most_cells);
    if let Some(place) = too_long.or(ending.is_none().then(|| found.len().saturating_sub(1))) {
        let most = counted(most_cells as u64, "cell");
        return Err(outlines[place].1.error(format!("this may have at most {most}, found in at most a million steps")));
    }
    found.resize_with(outlines.len(), Vec::new);
    Ok(found)
}
