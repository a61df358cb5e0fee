//! Hands another tool's sheet to the importers, and makes the changes that they answer with.

use warodds_import::{Grid, LINKING_TITLE, Translation};
use warodds_lang::rules::Rules;
use warodds_lang::types::RecordId;

use super::columns::{self, Mapping};
use super::entry::Reading;
use super::sheet::Sheet;
use super::tables::record_called;
use crate::common::text::folded;
use crate::scenario::document::{Node, Value, position};

/// `None` for a sheet that no importer could know.
pub(super) fn grid(sheet: &Sheet) -> Option<Grid> {
    position(&sheet.titles, LINKING_TITLE)?;
    let rows = sheet.rows.iter().map(|row| {
        let mut cells = vec![String::new(); sheet.titles.len()];
        for (number, cell) in &row.cells {
            cells[*number] = cell.text().unwrap_or_default().into();
        }
        cells
    });
    Some(Grid { titles: sheet.titles.clone(), rows: rows.collect() })
}

/// Does nothing under rules that lack the importer's stats. The user's own columns come before the importer's.
pub(super) fn apply(translation: Translation, rules: &Rules, sheet: &mut Sheet, reading: &mut Reading) {
    let of = translation.record.as_ref().map_or(Some(RecordId::UNIT), |record| record_called(rules, record));
    if !of.is_some_and(|of| translation.columns.iter().all(|column| columns::is_stat(rules, of, &column.stat))) {
        return;
    }
    let mut own = Reading::default();
    for column in translation.columns {
        let number = position(&sheet.titles, &column.title).unwrap_or_else(|| {
            sheet.titles.push(column.title.clone());
            sheet.titles.len() - 1
        });
        for (row, text) in sheet.rows.iter_mut().zip(column.cells) {
            let span = row.cells.iter().find(|(other, _)| *other == number).map_or(row.span, |(_, cell)| cell.span);
            row.cells.retain(|(other, _)| *other != number);
            row.cells.extend(
                (!text.is_empty())
                    .then_some((number, Node { value: Value::Cell { text, decimal_comma: false }, span })),
            );
        }
        own.mappings.push(Mapping { stat: column.stat, title: column.title, span: sheet.header });
    }
    // The importer has used the other columns, or knows that they change no fight.
    let is_used = |title: &String| {
        own.mappings.iter().chain(&reading.mappings).any(|mapping| folded(&mapping.title) == folded(title))
    };
    let is_kept = Vec::from_iter(
        sheet.titles.iter().map(|title| is_used(title) || position(&translation.passed_over, title).is_none()),
    );
    let mut is_item = translation.is_item.into_iter();
    sheet.rows.retain_mut(|row| {
        row.cells.retain(|(number, _)| is_kept[*number]);
        is_item.next().unwrap_or(true)
    });
    reading.fill_in(own);
    reading.of = reading.of.take().or(translation.record.map(|record| Node::scalar(record, sheet.header)));
}
