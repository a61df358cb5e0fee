//! Splits CSV, as spreadsheets save it or as the importers give a workbook, into a header and rows of cells.

use std::borrow::Cow;
use std::cmp::Reverse;

use csv::{ReaderBuilder, StringRecord, Trim};
use warodds_lang::diagnostic::{Diagnostic, Result, Span};

use crate::common::command::how_to_map;
use crate::common::text::words;
use crate::scenario::document::{Node, Value};

/// The header is looked for in this many filled rows at the top.
const LATEST_HEADER: usize = 50;
const DELIMITERS: &[u8] = b",;\t|";

/// A sheet, before the rules say which of its columns they know.
pub(super) struct Sheet {
    /// What its workbook or its file of JSON calls it, if anything.
    pub title: String,
    pub titles: Vec<String>,
    pub header: Span,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub span: Span,
    /// Those that are filled, with the numbers of their columns.
    pub cells: Vec<(usize, Node)>,
    /// Why its cells cannot be trusted.
    pub fault: Option<Diagnostic>,
}

struct Record<'a> {
    cells: StringRecord,
    /// Its first line, as the file has it.
    line: &'a str,
    span: Span,
    has_open_quote: bool,
}

impl Record<'_> {
    fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty())
    }
}

/// A quote counts only at the very start of a cell, so ` "Orc"` becomes `" Orc"`. No other character moves.
fn with_quotes_first(text: &str, delimiter: u8) -> Cow<'_, str> {
    if !text.contains(" \"") && !text.contains("\t\"") {
        return text.into();
    }
    let mut bytes = text.as_bytes().to_vec();
    // Where the cell starts, while it has only spaces.
    let (mut blank_from, mut is_quoted, mut is_open) = (Some(0), false, false);
    for at in 0..bytes.len() {
        match (bytes[at], blank_from) {
            (b'"', Some(start)) => {
                bytes.swap(start, at);
                (blank_from, is_quoted, is_open) = (None, true, true);
            }
            (b'"', None) if is_quoted => is_open = !is_open,
            _ if is_open => {}
            (byte, _) if [delimiter, b'\n', b'\r'].contains(&byte) => (blank_from, is_quoted) = (Some(at + 1), false),
            (b' ' | b'\t', Some(_)) => {}
            _ => (blank_from, is_quoted) = (None, false),
        }
    }
    String::from_utf8(bytes).expect("only ASCII has moved").into()
}

/// The rows that are not empty. A quote that is never closed spoils only its own line.
fn records(text: &str, delimiter: u8, file: Span) -> impl Iterator<Item = Record<'_>> {
    let reader_of = move |part| {
        ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .delimiter(delimiter)
            .from_reader(str::as_bytes(part))
    };
    let (mut reader, mut skipped) = (reader_of(text), 0);
    let records = std::iter::from_fn(move || {
        let (start, mut cells) = (skipped + reader.position().byte() as usize, StringRecord::new());
        // The text is UTF-8 and rows may differ in length, so reading cannot fail.
        reader.read_record(&mut cells).ok().filter(|&found| found)?;
        let end = skipped + reader.position().byte() as usize;
        let written = text[start..end].trim_start_matches(['\r', '\n']);
        let (start, line) = (end - written.len(), written.split(['\r', '\n']).next().unwrap_or_default());
        let has_open_quote = written.trim_end().len() > line.len() && written.matches('"').count() % 2 == 1;
        if has_open_quote {
            reader_of(line).read_record(&mut cells).ok()?;
            skipped = start + line.len();
            reader = reader_of(&text[skipped..]);
        }
        Some(Record { cells, line, span: Span::new(file.file, start..start + line.len()), has_open_quote })
    });
    records.filter(|record| record.filled().next().is_some())
}

/// The header, if cells are split at `delimiter`, and the number of rows above it. It has a cell with `name`'s words.
fn header<'a>(text: &'a str, delimiter: u8, file: Span, name: &[String]) -> Option<(usize, Record<'a>)> {
    let is_header =
        |record: &Record| record.cells.iter().any(|cell| words(cell) == name) && record.filled().count() > 1;
    let headers = records(text, delimiter, file).take(LATEST_HEADER).enumerate().skip_while(|(_, row)| !is_header(row));
    // A title such as `Name, My campaign` passes for a header too, but has a wider one right below it.
    headers
        .take_while(|(_, row)| is_header(row))
        .reduce(|upper, lower| if lower.1.filled().count() > upper.1.filled().count() { lower } else { upper })
}

/// The cells of the first of the widest rows near the top. That is the likeliest header, where no title is known to be in it.
pub(super) fn widest_row(text: &str, file: Span) -> Vec<String> {
    let rows = DELIMITERS.iter().flat_map(|&delimiter| records(text, delimiter, file).take(LATEST_HEADER));
    let widest = rows.min_by_key(|row| Reverse(row.filled().count()));
    widest.map_or(Vec::new(), |row| row.cells.iter().map(String::from).collect())
}

impl Sheet {
    /// `name` is the title of the column of names.
    pub fn of_text(text: &str, file: Span, name: &str) -> Result<Self> {
        Self::read(text, file, name, DELIMITERS)
    }

    /// A workbook's cells cannot slip out of their columns, so one with no title above it is only a note.
    pub fn of_worksheet(csv: &str, file: Span, name: &str, title: &str) -> Result<Self> {
        let mut sheet = Self::read(csv, file, name, b",")?;
        for row in &mut sheet.rows {
            row.fault = None;
        }
        Ok(Self { title: title.into(), ..sheet })
    }

    fn read(text: &str, file: Span, name: &str, delimiters: &[u8]) -> Result<Self> {
        let texts = Vec::from_iter(delimiters.iter().map(|&delimiter| (delimiter, with_quotes_first(text, delimiter))));
        let headers = texts
            .iter()
            .filter_map(|(delimiter, text)| Some((*delimiter, text, header(text, *delimiter, file, &words(name))?)));
        let first = headers.min_by_key(|(.., (_, record))| (record.span.start, Reverse(record.cells.len())));
        let Some((delimiter, text, (above, header))) = first else {
            let error =
                Span::new(file.file, 0..0).error(format!("this sheet has no header row with a column `{name}`"));
            return Err(error.help(format!("one row near the top must name the columns; {}", how_to_map("name"))));
        };
        let mut titles: Vec<String> = header.cells.iter().map(String::from).collect();
        let name_title = titles.iter().find(|title| words(title) == words(name)).cloned().unwrap_or_default();
        let (mut rows, mut places) = (Vec::new(), Vec::from_iter(0..titles.len()));
        for record in records(text, delimiter, file).skip(above + 1) {
            let is_title = |(_, cell): &(usize, &str)| titles.iter().any(|title| title.eq_ignore_ascii_case(cell));
            let has_name = record.cells.iter().any(|cell| cell.eq_ignore_ascii_case(&name_title));
            if has_name && record.filled().filter(is_title).count() > 1 {
                places = places_of(&record.cells, &mut titles);
            } else {
                rows.push(Row::of(&record, &titles, &places, delimiter != b','));
            }
        }
        if rows.is_empty() {
            return Err(header.span.error("this sheet has no units below its header"));
        }
        Ok(Self { title: String::new(), titles, header: header.span, rows })
    }
}

/// A further table may stand below the first, with columns in another order. Gives the place of each of its `header`
/// among the `titles`, which gain those that are new.
fn places_of(header: &StringRecord, titles: &mut Vec<String>) -> Vec<usize> {
    let mut places = Vec::new();
    for cell in header {
        let known = (0..titles.len()).find(|place| words(&titles[*place]) == words(cell) && !places.contains(place));
        places.push(known.unwrap_or(titles.len()));
        titles.extend(known.is_none().then(|| cell.into()));
    }
    places
}

impl Row {
    /// `places` has the number of the title of each cell.
    fn of(record: &Record, titles: &[String], places: &[usize], decimal_comma: bool) -> Self {
        let fault = record.has_open_quote.then(|| record.span.error("a quote in this row is never closed"));
        let mut row = Self { span: record.span, cells: Vec::new(), fault };
        let (start, mut searched) = (record.span.start as usize, 0);
        for (number, cell) in record.filled() {
            let found = record.line[searched..].find(cell).map(|at| searched + at..searched + at + cell.len());
            searched = found.as_ref().map_or(searched, |found| found.end);
            let span = found.map_or(row.span, |found| Span::new(row.span.file, start + found.start..start + found.end));
            // A first column with no title numbers the rows, as pandas and R save them.
            if let Some(&place) = places.get(number).filter(|&&place| !titles[place].is_empty()) {
                row.cells.push((place, Node { value: Value::Cell { text: cell.into(), decimal_comma }, span }));
            } else if number > 0 {
                let error = span.error(format!("column {} has a value but no header", number + 1));
                row.fault.get_or_insert(error.help("give it a header; a cell with the separator in it needs quotes"));
            }
        }
        row
    }
}
