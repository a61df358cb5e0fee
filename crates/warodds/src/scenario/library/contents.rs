//! What a library's file holds. Its ending says how it is read, and the importers are asked about any that may be theirs.

use warodds_import::{Imported, LINKING_TITLE, Request, Worksheet, ending, is_workbook, may_have_characters};
use warodds_lang::diagnostic::{self, Span};

use super::entry::Reading;
use super::objects;
use super::sheet::Sheet;
use super::tables::Tables;
use crate::common::error::Result;
use crate::common::text::listed;
use crate::scenario::document::{Node, position};
use crate::sources::loader::Loader;
use crate::sources::{shipped, vocabulary};

const SHEETS: [&str; 2] = ["csv", "tsv"];
const OF_IMPORTERS: [&str; 8] = ["txt", "json", "md", "markdown", "html", "htm", "yaml", "yml"];

pub(super) enum Contents {
    Tables(Tables),
    /// Units that an importer has written out, with the file's own sheets if it is JSON. Those are for rules that lack
    /// the importer's stats, since a game's own data may have the keys of a stat block by chance.
    Imported(Tables, Option<Span>),
    Sheet(Sheet),
}

/// Whether a library with this name is in another format.
pub(crate) fn is_not_toml(name: &str) -> bool {
    is_workbook(name) || SHEETS.iter().chain(&OF_IMPORTERS).any(|known| *known == ending(name))
}

/// Whether a file with this name is read as one sheet of text.
pub(super) fn is_sheet(name: &str) -> bool {
    SHEETS.iter().chain(&["txt"]).any(|known| *known == ending(name))
}

/// A workbook or a file of JSON may have several sheets. There is at least one.
pub(super) fn read(loader: &mut Loader, file: Span, reading: &Reading) -> Result<Vec<Contents>> {
    let name = loader.sources.name(file.file).to_owned();
    let is_json = ending(&name) == "json";
    let may_be_foreign =
        is_workbook(&name) || OF_IMPORTERS.contains(&ending(&name).as_str()) && (!is_json || reading.is_plain());
    let mut imported = Imported::Nothing;
    if may_be_foreign && is_json && may_have_characters(loader.sources.text(file.file)) {
        let text = loader.sources.text(file.file).into();
        imported = loader.import(&Request::Characters { text, known: vocabulary::of_characters() }, file)?;
    }
    if may_be_foreign && matches!(imported, Imported::Nothing) {
        let text = loader.sources.text(file.file).into();
        imported = loader.import(&Request::File { name: name.clone(), text, spells: shipped::spell_names() }, file)?;
    }
    let text = loader.sources.text(file.file);
    match imported {
        Imported::Workbook(sheets) => of_workbook(loader, &name, sheets, reading),
        Imported::Library(library) => {
            loader.check(reading.refuse_unless_plain(&name))?;
            let span = loader.sources.add(format!("{name} (as imported)"), library.toml);
            let tables = loader.check(Tables::read(loader.sources.text(span.file), span))?;
            Ok(vec![Contents::Imported(tables, is_json.then_some(file))])
        }
        _ if is_json && !loader.check(Node::json(text, file)).map(|data| objects::is_in_our_format(&data))? => {
            of_json(loader, file, reading)
        }
        _ if is_not_toml(&name) && !is_json => {
            if let Some(sheet) = &reading.sheet {
                return loader.check(Err(sheet.span.error(format!("{name} has only one sheet"))));
            }
            let sheet = Sheet::of_text(text, file, reading.name_title())
                .or_else(|error| Sheet::of_text(text, file, LINKING_TITLE).or(Err(error)));
            Ok(vec![Contents::Sheet(loader.check(sheet)?)])
        }
        _ => {
            loader.check(reading.refuse_unless_plain(&name))?;
            Ok(vec![Contents::Tables(loader.check(Tables::read(text, file))?)])
        }
    }
}

pub(super) fn of_json(loader: &mut Loader, file: Span, reading: &Reading) -> Result<Vec<Contents>> {
    let data = loader.check(Node::json(loader.sources.text(file.file), file))?;
    let mut lists = objects::lists(&data);
    if let Some(place) = loader.check(wanted(&Vec::from_iter(lists.iter().map(|list| list.title.as_str())), reading))? {
        lists = vec![lists.swap_remove(place)];
    }
    let sheets = Vec::from_iter(lists.into_iter().map(|list| list.into_sheet(reading.name_title())));
    let none = Span::new(file.file, 0..0).error("this file has no units").help("a unit is an object with a `name`");
    readable(loader, sheets, none)
}

fn of_workbook(loader: &mut Loader, name: &str, mut all: Vec<Worksheet>, reading: &Reading) -> Result<Vec<Contents>> {
    match loader.check(wanted(&Vec::from_iter(all.iter().map(|sheet| sheet.name.as_str())), reading))? {
        Some(place) => all = vec![all.swap_remove(place)],
        None => all.retain(|sheet| !sheet.is_hidden && !sheet.csv.is_empty()),
    }
    let mut sheets = Vec::new();
    for Worksheet { name: title, csv, .. } in all {
        let span = loader.sources.add(format!("{name} (sheet {title})"), csv);
        let read = |names| Sheet::of_worksheet(loader.sources.text(span.file), span, names, &title);
        sheets.push(read(reading.name_title()).or_else(|error| read("name").or(read(LINKING_TITLE)).or(Err(error))));
    }
    let none = loader.sources.add(name, String::new()).error("this workbook is empty");
    readable(loader, sheets, none)
}

/// The place of the sheet that a user has asked for.
fn wanted(titles: &[&str], reading: &Reading) -> diagnostic::Result<Option<usize>> {
    let has = format!("it has {}", listed(titles, 24));
    match (&reading.sheet, &reading.of) {
        (Some(sheet), _) => {
            let title = sheet.text()?;
            let unknown = || sheet.span.error(format!("the file has no sheet `{title}`")).help(has);
            position(titles, title).map(Some).ok_or_else(unknown)
        }
        (None, Some(of)) if titles.len() > 1 => Err(of.span.error("say with `sheet` which sheet has these").help(has)),
        _ => Ok(None),
    }
}

/// Designers keep notes and sums on other sheets. Those are passed over, unless there is no more.
fn readable(
    loader: &mut Loader,
    sheets: Vec<diagnostic::Result<Sheet>>,
    none: diagnostic::Diagnostic,
) -> Result<Vec<Contents>> {
    let faults = Vec::from_iter(sheets.iter().filter_map(|sheet| sheet.as_ref().err().cloned()));
    if faults.len() == sheets.len() {
        return loader.check(Err(faults.into_iter().next().unwrap_or(none)));
    }
    for fault in faults {
        loader.warn(fault.span.error(format!("{}, so it is ignored", fault.message)).help("`sheet` picks one"));
    }
    Ok(sheets.into_iter().flatten().map(Contents::Sheet).collect())
}
