//! Reads places on a map, and finds where in its file a fault in a drawing is.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Diagnostic, Result, Span};
use warodds_lang::rules::Rules;
use warodds_lang::rules::map::{Flaw, cell_name, cell_place};
use warodds_lang::types::RecordId;

use super::document::{Node, Value};
use super::values::StatField;

/// The name of the cell in `[3, 4]`, or in a text such as `3,4`.
pub(crate) fn cell(node: &Node) -> Result<String> {
    let items = node.items();
    let place = Vec::from_iter(items.iter().map(|item| item.text().unwrap_or("?"))).join(",");
    let error =
        || node.span.error("expected a place on the map").help("write [column, row], counted from 1, as in [3, 4]");
    cell_place(&place).map(|[column, row]| cell_name(column, row)).ok_or_else(error)
}

/// A map may be given as a list of its rows.
pub(super) fn listed_rows(rules: &Rules, stat: &StatField, node: &Node) -> Option<Datum> {
    let (drawing, Value::List(rows)) = (&rules.record(RecordId::PARAMS).fields[rules.map?.drawing], &node.value) else {
        return None;
    };
    let rows: Vec<&str> = rows.iter().map(|row| row.text().ok()).collect::<Option<_>>()?;
    std::ptr::eq(stat.field, drawing).then(|| Datum::Text(rows.join("\n").into()))
}

/// A unit that waits to be summoned has no place, even if it is like one that starts with an `at`.
pub(super) fn without_place(rules: &Rules, stats: Datum) -> Datum {
    let Some(map) = rules.map else { return stats };
    stats
        .parts()
        .iter()
        .enumerate()
        .map(|(field, stat)| if field == map.at { Datum::None } else { stat.clone() })
        .collect()
}

/// `written` is all of `drawing` as the `source` of its file has it, with its quotes. Each row is looked for there in turn.
pub(super) fn placed(flaw: Flaw, drawing: &str, (source, written): (&str, Span)) -> Diagnostic {
    let (raw, mut found, mut start) = (&source[written.bytes()], 0, 0);
    let mut span = written;
    for line in drawing.split_inclusive(['\n', '\r']) {
        let Some(at) = raw[found..].find(line.trim_end()).map(|at| found + at) else { break };
        if flaw.bytes.start < start + line.len() {
            let first = written.start as usize + at + flaw.bytes.start - start;
            span = Span::new(written.file, first..first + flaw.bytes.len());
            break;
        }
        (found, start) = (at + line.trim_end().len(), start + line.len());
    }
    span.error(flaw.message).help(flaw.help)
}
