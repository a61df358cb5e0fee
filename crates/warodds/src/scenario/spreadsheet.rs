//! Reads a library from CSV as spreadsheets save it: a unit in each row, and a field in each column.

use csv::{ReaderBuilder, StringRecord, Trim};
use warodds_lang::diagnostic::{Result, Span};

use super::document::{Node, Pair, Value};
use super::path::{self, Step};
use crate::text::folded;

/// The header is looked for in this many rows at the top.
const LATEST_HEADER: usize = 50;
const LONGEST_LIST: usize = 1000;

fn rows(text: &str, delimiter: u8, file: Span) -> impl Iterator<Item = (StringRecord, Span)> {
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    // The text is UTF-8 and rows may differ in length, so reading cannot fail.
    reader.into_records().map_while(std::result::Result::ok).map(move |row| {
        let rest =
            text[row.position().map_or(0, |position| position.byte() as usize)..].trim_start_matches(['\r', '\n']);
        let start = text.len() - rest.len();
        (row, Span::new(file.file, start..start + rest.find(['\r', '\n']).unwrap_or(rest.len())))
    })
}

fn is_header(row: &StringRecord) -> bool {
    row.iter().any(|cell| folded(cell) == "name") && row.iter().filter(|cell| !cell.is_empty()).count() > 1
}

pub(super) fn units(text: &str, file: Span) -> Result<Vec<Node>> {
    let headers = [b',', b';', b'\t', b'|'].into_iter().filter_map(|delimiter| {
        let (place, (header, span)) =
            rows(text, delimiter, file).take(LATEST_HEADER).enumerate().find(|(_, (row, _))| is_header(row))?;
        Some((delimiter, place, header, span))
    });
    let Some((delimiter, place, header, header_span)) =
        headers.min_by_key(|(_, _, header, span)| (span.start, usize::MAX - header.len()))
    else {
        let error = Span::new(file.file, 0..0).error("this sheet has no header row");
        return Err(error.help("one row near the top must name the columns, with `name` among them"));
    };
    let columns = header.iter().map(|title| column(title, header_span)).collect::<Result<Vec<_>>>()?;
    let filled = rows(text, delimiter, file).skip(place + 1).filter(|(row, _)| row.iter().any(|cell| !cell.is_empty()));
    let units = filled.filter(|(row, _)| !row.iter().eq(&header)).map(|(row, span)| {
        let mut unit = Node { value: Value::Table(Vec::new()), span };
        let mut searched = span.start as usize;
        for (number, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let found =
                text[searched..span.end as usize].find(cell).map(|at| searched + at..searched + at + cell.len());
            searched = found.as_ref().map_or(searched, |found| found.end);
            let cell_span = found.map_or(span, |found| Span::new(file.file, found));
            let steps = columns.get(number).filter(|steps| !steps.is_empty()).ok_or_else(|| {
                cell_span
                    .error(format!("column {} has a value but no header", number + 1))
                    .help("give it a header; a cell with the separator in it needs quotes")
            })?;
            if cell.contains(['\n', '\r']) && text[span.start as usize..].matches('"').count() % 2 == 1 {
                return Err(span.error("a quote in this row is never closed"));
            }
            let value = Value::Cell { text: cell.into(), decimal_comma: delimiter == b';' };
            let twice = || cell_span.error(format!("another column already gives `{}`", &header[number]));
            insert(&mut unit, steps, Node { value, span: cell_span }, header_span).ok_or_else(twice)?;
        }
        close_gaps(&mut unit);
        Ok(unit)
    });
    let units = units.collect::<Result<Vec<_>>>()?;
    if units.is_empty() { Err(header_span.error("this sheet has no units below its header")) } else { Ok(units) }
}

/// A title that is not a path, such as `Page no.`, is a plain key, which the rules will not know.
fn column(title: &str, header: Span) -> Result<Vec<Step>> {
    if title.is_empty() {
        return Ok(Vec::new());
    }
    let path = path::parse(title, Span::new(header.file, 0..title.len())).ok().filter(|(_, end)| *end == title.len());
    let steps: Vec<Step> = path.map(|(path, _)| path.into_iter().map(|(step, _)| step).collect()).unwrap_or_default();
    if steps.len() > 32 || steps.iter().any(|step| matches!(step, Step::Index(number) if *number > LONGEST_LIST)) {
        return Err(header.error(format!("the column `{title}` goes too deep, or past item {LONGEST_LIST} of a list")));
    }
    Ok(if steps.is_empty() || steps.contains(&Step::Every) { vec![Step::Name(title.into())] } else { steps })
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
            items.iter_mut().for_each(close_gaps);
        }
        Value::Table(pairs) => pairs.iter_mut().for_each(|pair| close_gaps(&mut pair.node)),
        _ => {}
    }
}
