//! Makes a unit or a record of each row of a sheet.

use std::sync::Arc;

use warodds_lang::diagnostic::{Diagnostic, Span};
use warodds_lang::rules::Rules;
use warodds_lang::types::{RecordId, Type};

use super::columns::{Column, PHRASES, key_of};
use super::phrases;
use super::sheet::{Row, Sheet};
use super::written::{Header, Written};
use crate::common::text::folded;
use crate::scenario::document::{Node, Pair, Value};
use crate::scenario::path::Step;
use crate::scenario::values::{self, StatField};

/// What people type in a cell to say that it has no value.
const BLANKS: [&str; 7] = ["-", "--", "–", "—", "−", "n/a", "#n/a"];

/// How the cells of a column are read.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A dash is a value only where some text is needed.
    Value {
        needs_text: bool,
    },
    /// A number, which phrases may follow.
    Figure,
    Phrases,
}

/// Adds what it passes over to `warnings`.
pub(super) fn items(
    (rules, of): (&Rules, RecordId),
    sheet: Sheet,
    columns: &[Column],
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Written> {
    let mut by_number = vec![Vec::new(); sheet.titles.len()];
    for column in columns {
        let is_it = |stat: &StatField| stat.key == key_of(column);
        let stat = values::stats(rules, of).find(is_it);
        let needs_text = stat.is_some_and(|stat| stat.field.ty == Type::Text && stat.stat.default.is_none());
        let role = match stat.map(|stat| stat.field.ty.present()) {
            None if key_of(column) == PHRASES => Role::Phrases,
            Some(ty) if ty.is_numeric() => Role::Figure,
            _ => Role::Value { needs_text },
        };
        by_number[column.number].push((column, role));
    }
    let titles = sheet.titles.iter().filter(|title| !title.is_empty()).cloned().collect();
    let header =
        Arc::new(Header { span: sheet.header, titles, keys: columns.iter().map(key_of).map(String::from).collect() });
    let mut units = Vec::new();
    for Row { span, cells, mut fault } in sheet.rows {
        let (mut whole, mut listed) = (Node { value: Value::Table(Vec::new()), span }, Vec::new());
        for (number, cell) in &cells {
            let number = *number;
            let is_blank = cell.text().is_ok_and(|text| BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(text)));
            for &(column, role) in &by_number[number] {
                let value = match role {
                    _ if is_blank && role != (Role::Value { needs_text: true }) => continue,
                    Role::Phrases => {
                        listed.extend(phrases::all_in(cell));
                        continue;
                    }
                    Role::Figure if let Some((figure, rest)) = phrases::after_figure(cell) => {
                        listed.extend(phrases::all_in(&rest));
                        figure
                    }
                    _ => cell.clone(),
                };
                if insert(&mut whole, &column.steps, value, sheet.header).is_none() {
                    fault.get_or_insert(
                        cell.span.error(format!("another column already gives `{}`", sheet.titles[number])),
                    );
                }
            }
        }
        add_phrases((rules, of), &mut whole, listed, sheet.header);
        close_gaps(&mut whole);
        if !is_gap(&whole) || fault.is_some() {
            let titled = |(number, node): (usize, Node)| Pair {
                key: sheet.titles[number].clone(),
                key_span: sheet.header,
                node,
            };
            units.push(Written {
                of,
                whole,
                cells: cells.into_iter().map(titled).collect(),
                fault,
                header: Some(header.clone()),
            });
        }
    }
    while let Some(sums) = units.pop_if(|last| is_total(&last.whole)) {
        warnings.push(sums.whole.span.error("this row is ignored as a total").help("if it is a unit, move it up"));
    }
    units
}

/// A stat's own column comes before a phrase.
fn add_phrases((rules, of): (&Rules, RecordId), whole: &mut Node, listed: Vec<Node>, header: Span) {
    let (mut traits, mut unknown) = (Vec::new(), Vec::new());
    for phrase in listed {
        match phrases::read(rules, of, &phrase) {
            Some((steps, value)) => _ = insert(whole, &steps, value, header),
            None if phrases::is_trait(rules, of, &phrase) => traits.push(phrase),
            None => unknown.push(phrase),
        }
    }
    if let Some(field) = rules.record(of).traits {
        add_to_list(whole, &rules.record(of).fields[field].key, traits, header);
    }
    add_to_list(whole, "left_out", unknown, header);
}

fn add_to_list(whole: &mut Node, key: &str, more: Vec<Node>, header: Span) {
    if let Value::Table(pairs) = &mut whole.value
        && !more.is_empty()
    {
        let stated = pairs.extract_if(.., |pair| pair.key == key).flat_map(|pair| pair.node.items().into_owned());
        let node = Node { value: Value::List(stated.chain(more).collect()), span: whole.span };
        pairs.push(Pair { key: key.into(), key_span: header, node });
    }
}

fn is_total(row: &Node) -> bool {
    let name = row.get("name").and_then(|name| name.text().ok()).map(folded).unwrap_or_default();
    ["total", "totals", "grand total", "sum", "average"]
        .contains(&name.trim_end_matches(':').replace('_', " ").as_str())
}

fn is_gap(node: &Node) -> bool {
    matches!(&node.value, Value::Table(pairs) if pairs.is_empty())
}

/// `None` if something is there already.
fn insert(node: &mut Node, steps: &[Step], cell: Node, header: Span) -> Option<()> {
    let gap = Node { value: Value::Table(Vec::new()), span: cell.span };
    let Some((step, rest)) = steps.split_first() else { return is_gap(node).then(|| *node = cell) };
    if is_gap(node) && matches!(step, Step::Index(_)) {
        node.value = Value::List(Vec::new());
    }
    let child = match (&mut node.value, step) {
        (Value::List(items), &Step::Index(number)) => {
            items.resize(items.len().max(number), gap);
            &mut items[number - 1]
        }
        (Value::Table(pairs), Step::Name(key)) => {
            let place = pairs.iter().position(|pair| folded(&pair.key) == folded(key)).unwrap_or(pairs.len());
            pairs.extend((place == pairs.len()).then(|| Pair { key: key.clone(), key_span: header, node: gap }));
            &mut pairs[place].node
        }
        _ => return None,
    };
    insert(child, rest, cell, header)
}

/// A unit with a second attack and no first has one attack.
fn close_gaps(node: &mut Node) {
    match &mut node.value {
        Value::List(items) => {
            items.retain(|item| !is_gap(item));
            for item in items {
                close_gaps(item);
            }
        }
        Value::Table(pairs) => {
            for pair in pairs {
                close_gaps(&mut pair.node);
            }
        }
        _ => {}
    }
}
