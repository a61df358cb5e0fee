//! A game's own JSON as sheets. Each object of a list is a row, and each path to a value in it is a column.
//!
//! So such data is read as a spreadsheet is: its keys need only be like the stats, they can be mapped, and those that mean
//! nothing here, such as a sprite's, are passed over.

use indexmap::IndexSet;
use warodds_lang::diagnostic::{Result, Span};

use super::sheet::{Row, Sheet};
use crate::common::command::how_to_map;
use crate::common::text::{grouped, words};
use crate::scenario::document::{FORMAT, Node, Value};
use crate::scenario::path::quoted;

/// Each is held against every stat.
const MOST_PATHS: usize = 2000;

/// Some objects of a file, and the key that they are under.
pub(super) struct List<'a> {
    pub title: String,
    span: Span,
    /// Each with its own key, if they are in a table and not in a list.
    objects: Vec<(Option<Node>, &'a Node)>,
}

/// Whether it is a library as TOML has them, which is read as strictly.
pub(super) fn is_in_our_format(data: &Node) -> bool {
    let text = |key: &str| data.get(key).and_then(|value| value.text().ok());
    text("rules").is_some()
        || text("format") == Some(&FORMAT.to_string()) && data.get("name").is_none()
        || data.get("library").is_some()
}

pub(super) fn lists(data: &Node) -> Vec<List<'_>> {
    let is_one_unit =
        data.get("name").is_some() && ["health", "hp", "hit_points", "like"].iter().any(|key| data.get(key).is_some());
    let mut lists = Vec::new();
    if !is_one_unit {
        add_lists("", data, &mut lists);
    }
    if lists.is_empty() && data.get("name").is_some() {
        lists.push(List { title: String::new(), span: data.span, objects: vec![(None, data)] });
    }
    lists
}

fn add_lists<'a>(title: &str, node: &'a Node, lists: &mut Vec<List<'a>>) {
    let has_values =
        |object: &Node| object.pairs().is_ok_and(|pairs| pairs.iter().any(|pair| pair.node.text().is_ok()));
    let objects: Vec<(Option<Node>, &Node)> = match &node.value {
        Value::List(items) if items.iter().all(|item| item.pairs().is_ok()) => {
            items.iter().map(|item| (None, item)).collect()
        }
        // A table of units, each under its name.
        Value::Table(pairs) if pairs.iter().all(|pair| has_values(&pair.node)) => {
            pairs.iter().map(|pair| (Some(Node::scalar(&pair.key, pair.key_span)), &pair.node)).collect()
        }
        Value::Table(pairs) => return pairs.iter().for_each(|pair| add_lists(&pair.key, &pair.node, lists)),
        _ => return,
    };
    if !objects.is_empty() {
        lists.push(List { title: title.into(), span: node.span, objects });
    }
}

impl List<'_> {
    /// `name` is the key that has the names.
    pub fn into_sheet(self, name: &str) -> Result<Sheet> {
        let (mut titles, mut rows) = (IndexSet::<String>::new(), Vec::new());
        let is_name = |title: &str| words(title) == words(name) || words(title) == ["name"];
        for (key, object) in self.objects {
            let mut cells = Vec::new();
            add_cells(String::new(), object, &mut cells);
            if !cells.iter().any(|(title, _)| is_name(title)) {
                cells.extend(key.map(|key| ("name".into(), key)));
            }
            let cells = cells.into_iter().map(|(title, cell)| (titles.insert_full(title).0, cell)).collect();
            rows.push(Row { span: object.span, cells, fault: None });
        }
        let header = Span { end: self.span.start, ..self.span };
        if titles.len() > MOST_PATHS {
            return Err(
                header.error(format!("the objects of this list have more than {} different keys", grouped(MOST_PATHS)))
            );
        }
        if !titles.iter().any(|title| is_name(title)) {
            return Err(header.error(format!("no object of this list has a `{name}`")).help(how_to_map("name")));
        }
        Ok(Sheet { title: self.title, titles: titles.into_iter().collect(), header, rows })
    }
}

/// A list of plain values is one cell.
fn add_cells(path: String, node: &Node, cells: &mut Vec<(String, Node)>) {
    match &node.value {
        Value::Table(pairs) => {
            for pair in pairs {
                let dot = if path.is_empty() { "" } else { "." };
                add_cells(format!("{path}{dot}{}", quoted(&pair.key)), &pair.node, cells);
            }
        }
        Value::List(items) if items.iter().any(|item| item.pairs().is_ok()) => {
            for (item, number) in items.iter().zip(1..) {
                add_cells(format!("{path}[{number}]"), item, cells);
            }
        }
        Value::Scalar(text) if text.is_empty() => {}
        _ => cells.push((path, node.clone())),
    }
}
