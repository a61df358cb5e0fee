//! Passes over the cells of a sheet that hold notes, under a title that is a stat's by chance.

use rustc_hash::FxHashSet;
use warodds_lang::diagnostic::Diagnostic;
use warodds_lang::rules::Rules;
use warodds_lang::types::{RecordId, Type};

use super::additions::stat_called;
use super::columns::{Claim, Column, key_of};
use super::search::Libraries;
use crate::common::text::folded;
use crate::scenario::document::{Node, Value};
use crate::scenario::reader::Reader;
use crate::scenario::values::{self, StatField};

/// Whether a numeric stat's column has only words, in too many rows for that to be a slip.
fn has_only_words(libraries: &Libraries, stat: &StatField, rows: &[Node]) -> bool {
    const TOO_MANY: usize = 5;
    let cells: Vec<&Node> = rows.iter().filter_map(|row| row.get(&folded(stat.key))).collect();
    let is_word = |cell: &&Node| cell.text().is_ok_and(|text| !text.contains(char::is_numeric));
    cells.len() >= TOO_MANY
        && cells.iter().all(|cell| is_word(cell) && Reader::new(libraries).stat(stat, cell).is_err())
}

/// To pass over `12 m`, or a spreadsheet's `#REF!`, would put the default in place of what its writer meant.
fn is_meant_as_figure(rules: &Rules, stat: &StatField, cell: &Node) -> bool {
    let ty = stat.field.ty.present();
    let takes_figures = ty.is_numeric() || *ty == Type::Dice || rules.is_cell(ty);
    takes_figures && cell.text().is_ok_and(|text| text.contains(char::is_numeric) || text.starts_with(['#', '=']))
}

/// Which stats of a sheet have a column that is only like them, and which a mapped one.
pub(super) struct Doubts {
    of: RecordId,
    doubtful: FxHashSet<String>,
    mapped: FxHashSet<String>,
}

impl Doubts {
    pub fn new(of: RecordId, columns: &[Column]) -> Self {
        let keys = |least: Claim| {
            columns.iter().filter(move |column| column.claim <= least).map(|column| key_of(column).to_owned())
        };
        let sure: FxHashSet<String> = keys(Claim::Spelled).collect();
        Self {
            of,
            doubtful: keys(Claim::Synonym).filter(|key| !sure.contains(key)).collect(),
            mapped: keys(Claim::Mapped).collect(),
        }
    }

    /// A column that is only like a stat may hold notes, as may one for a stat that extends the game. Warns once a stat.
    pub fn pass_over_notes(mut self, libraries: &Libraries, rows: &mut [Node]) -> Vec<Diagnostic> {
        let numeric = values::stats(&libraries.rules, self.of).filter(|stat| stat.field.ty.present().is_numeric());
        self.doubtful
            .extend(numeric.filter(|stat| has_only_words(libraries, stat, rows)).map(|stat| stat.key.to_owned()));
        let may_hold_notes = |stat: &StatField| {
            stat.stat.default.is_some()
                && !self.mapped.contains(stat.key)
                && (stat.field.is_addition || self.doubtful.contains(stat.key))
        };
        let (mut dropped, mut seen) = (Vec::new(), FxHashSet::default());
        for row in rows {
            drop_notes(libraries, &Type::Record(self.of), row, &may_hold_notes, &mut dropped);
        }
        dropped.retain(|(key, _)| seen.insert(*key));
        let warning = |(key, fault): (&str, Diagnostic)| {
            fault.span.error(format!("cells that `{key}` cannot take are ignored: {}", fault.message))
        };
        dropped.into_iter().map(warning).collect()
    }
}

/// A sheet need not know of a module that adds a stat such as `speed`, and may keep notes under that title. This drops each cell that
/// a stat cannot read if it `may_hold_notes`, unless it [is meant as a figure](is_meant_as_figure), and adds the stat's key and the fault to `dropped`.
fn drop_notes<'a>(
    libraries: &'a Libraries,
    ty: &Type,
    node: &mut Node,
    may_hold_notes: &impl Fn(&StatField) -> bool,
    dropped: &mut Vec<(&'a str, Diagnostic)>,
) {
    match (ty.present(), &mut node.value) {
        (Type::List(item), Value::List(items)) => {
            for node in items {
                drop_notes(libraries, item, node, may_hold_notes, dropped);
            }
        }
        (Type::List(item), _) => drop_notes(libraries, item, node, may_hold_notes, dropped),
        (ty, Value::Table(pairs)) => pairs.retain_mut(|pair| {
            let Some(stat) = stat_called(&libraries.rules, ty, &pair.key) else { return true };
            if !may_hold_notes(&stat) {
                drop_notes(libraries, &stat.field.ty, &mut pair.node, may_hold_notes, dropped);
            } else if let Err(fault) = Reader::new(libraries).stat(&stat, &pair.node)
                && !is_meant_as_figure(&libraries.rules, &stat, &pair.node)
            {
                dropped.push((stat.key, fault));
                return false;
            }
            true
        }),
        _ => {}
    }
}
