//! The titles of a sheet and the stat that each gives, for a form that maps them. It must work for a sheet that cannot be read yet.

use warodds_import::{Imported, Request, is_workbook};
use warodds_lang::diagnostic::Span;
use warodds_lang::rules::Rules;
use warodds_lang::types::RecordId;

use super::contents::{self, Contents};
use super::entry::Reading;
use super::item::PRICE;
use super::{columns, sheet};
use crate::common::error::Result;
use crate::scenario::path::Step;
use crate::sources::loader::Loader;

/// Each of `mapped` is `STAT=HEADER`. A file that is no sheet has no titles, and of several sheets the first counts.
pub(crate) fn titles(
    loader: &mut Loader,
    file: Span,
    rules: &Rules,
    mapped: &[String],
) -> Result<Vec<(String, Option<String>)>> {
    let reading = Reading::of_caller(&mut loader.sources, mapped);
    let reading = loader.check(reading)?;
    let titles = match contents::read(loader, file, &reading).map(|all| all.into_iter().next()) {
        Ok(Some(Contents::Sheet(sheet))) => sheet.titles,
        Ok(_) => Vec::new(),
        Err(_) => likeliest_titles(loader, file)?,
    };
    // A mapping that is wrong is reported where the sheet is read.
    let found = |mappings| columns::matched((rules, RecordId::UNIT), &titles, mappings, &[PRICE]);
    let columns = found(&reading.mappings).or_else(|_| found(&[])).unwrap_or_default();
    let stat = |number| {
        let giving = columns.iter().filter(|column| column.number == number);
        giving.min_by_key(|column| column.claim).map(|column| written(&column.steps))
    };
    let filled = titles.iter().enumerate().filter(|(_, title)| !title.is_empty());
    Ok(filled.map(|(number, title)| (title.clone(), stat(number))).collect())
}

/// For a sheet whose column of names is not known.
fn likeliest_titles(loader: &mut Loader, file: Span) -> Result<Vec<String>> {
    let (name, text) = (loader.sources.name(file.file).to_owned(), loader.sources.text(file.file).to_owned());
    if !is_workbook(&name) {
        return Ok(if contents::is_sheet(&name) { sheet::widest_row(&text, file) } else { Vec::new() });
    }
    let Imported::Workbook(sheets) = loader.import(&Request::File { name, text, spells: Vec::new() }, file)? else {
        return Ok(Vec::new());
    };
    let first = sheets.iter().find(|sheet| !sheet.is_hidden && !sheet.csv.is_empty());
    Ok(first.map_or(Vec::new(), |sheet| sheet::widest_row(&sheet.csv, file)))
}

/// As in `attacks[1].hit`.
fn written(steps: &[Step]) -> String {
    let step = |step: &Step| match step {
        Step::Name(name) => format!(".{name}"),
        Step::Index(number) => format!("[{number}]"),
        _ => String::new(),
    };
    steps.iter().map(step).collect::<String>().trim_start_matches('.').into()
}
