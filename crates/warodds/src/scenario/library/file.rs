//! A library's file, or one sheet of it, before its items are held against rules.

use std::path::Path;

use warodds_import::{Imported, Request};
use warodds_lang::diagnostic;
use warodds_lang::rules::Rules;
use warodds_lang::types::RecordId;

use super::contents::{self, Contents};
use super::entry::Reading;
use super::item::{PRICE, Rank, UNREADABLE};
use super::notes::Doubts;
use super::tables::{Tables, record_called};
use super::written::Written;
use super::{columns, rows, translation};
use crate::common::error::Result;
use crate::scenario::document::{Node, position};
use crate::scenario::values::UNIT_KEYS;
use crate::sources::files::plain;
use crate::sources::loader::{Loader, Opened};
use crate::sources::rulebook::Rulebook;
use crate::sources::shipped;

pub(crate) struct LibraryFile {
    contents: Contents,
    reading: Reading,
    /// Its name, if it is built in.
    pub(super) shipped: Option<&'static str>,
    pub(super) rank: Rank,
}

impl LibraryFile {
    /// `named` is a `library` key.
    pub fn all_named(
        loader: &mut Loader,
        named: Option<&Node>,
        folder: &Path,
        may_name_others: bool,
    ) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        for named in named.map(Node::items).unwrap_or_default().iter() {
            let (name, reading) = loader.check(Reading::of_entry(named))?;
            let opened =
                loader.open(loader.check(name.text())?.as_ref(), folder, shipped::LIBRARIES, Some(name.span))?;
            files.extend(Self::read(loader, &opened, &reading, may_name_others)?);
        }
        Ok(files)
    }

    /// The file, and then those that it names.
    fn read(loader: &mut Loader, opened: &Opened, reading: &Reading, may_name_others: bool) -> Result<Vec<Self>> {
        let all = contents::read(loader, opened.span, reading)?;
        let others = if let [Contents::Tables(tables)] = &all[..] { tables.others.clone() } else { None };
        if let Some(others) = others.as_ref().filter(|_| !may_name_others && opened.shipped.is_none()) {
            return loader.check(Err(others.span.error("a library that another library names cannot name more")));
        }
        let shipped = opened.shipped;
        let own =
            all.into_iter().map(|contents| Self { contents, reading: reading.clone(), shipped, rank: Rank::Named });
        Ok(own.chain(Self::all_named(loader, others.as_ref(), &opened.folder, false)?).collect())
    }

    /// As `read`, with each of `columns` as a caller gives it: `STAT=HEADER`.
    pub fn read_for_caller(loader: &mut Loader, opened: &Opened, columns: &[String]) -> Result<Vec<Self>> {
        let reading = Reading::of_caller(&mut loader.sources, columns);
        Self::read(loader, opened, &loader.check(reading)?, true)
    }

    /// As `read_for_caller`, with the libraries that a scenario in `folder` has `named`. If the file is among those, the
    /// scenario's sheet and columns hold where the caller gives none. The others are only there to be drawn on.
    pub fn read_among(
        loader: &mut Loader,
        (path, opened): (&Path, &Opened),
        columns: &[String],
        (named, folder): (Option<&Node>, &Path),
    ) -> Result<Vec<Self>> {
        let given = Reading::of_caller(&mut loader.sources, columns);
        let (given, mut own, mut others) = (loader.check(given)?, Vec::new(), Vec::new());
        for named in named.map(Node::items).unwrap_or_default().iter() {
            let (name, reading) = loader.check(Reading::of_entry(named))?;
            let name = Path::new(loader.check(name.text())?);
            let is_it = plain(&folder.join(name)) == plain(path) || opened.shipped.is_some() && name == path;
            if is_it && (reading.of.is_none() || reading.sheet.is_none()) {
                let mut merged = given.clone();
                merged.fill_in(reading);
                own.extend(Self::read(loader, opened, &merged, true)?);
            } else {
                let files = Self::all_named(loader, Some(named), folder, true)?;
                others.extend(files.into_iter().map(|file| Self { rank: Rank::Aside, ..file }));
            }
        }
        if own.is_empty() {
            own = Self::read(loader, opened, &given, true)?;
        }
        Ok(own.into_iter().chain(others).collect())
    }

    /// At most so many would take part in a matrix.
    pub fn unit_count(&self) -> usize {
        match &self.contents {
            _ if self.rank == Rank::Aside || self.reading.of.is_some() => 0,
            Contents::Tables(tables) | Contents::Imported(tables, _) => tables.units.len(),
            Contents::Sheet(sheet) => sheet.rows.len(),
        }
    }

    /// The rules that the file names, as it writes them.
    pub fn rules_named(&self) -> Option<&str> {
        let (Contents::Tables(tables) | Contents::Imported(tables, _)) = &self.contents else { return None };
        tables.rules.as_ref()?.text().ok()
    }

    /// The rules that a caller names, or else those that the file does.
    pub fn rulebook(&self, loader: &mut Loader, opened: &Opened, named: Option<&Path>) -> Result<Option<Rulebook>> {
        match (named, &self.contents) {
            (Some(rules), _) => Rulebook::load(loader, rules, Path::new(""), None).map(Some),
            (None, Contents::Tables(tables) | Contents::Imported(tables, _)) if let Some(rules) = &tables.rules => {
                let name = loader.check(rules.text())?;
                Rulebook::load(loader, name.as_ref(), &opened.folder, Some(rules.span)).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A sheet's columns are kept only if they give a stat or one of `prices`, and may still hold notes.
    pub(super) fn into_items(
        self,
        loader: &mut Loader,
        rules: &Rules,
        prices: &[&str],
    ) -> Result<(Vec<Written>, Option<Doubts>)> {
        let sheet = match self.contents {
            Contents::Tables(tables) | Contents::Imported(tables, _) => {
                return Ok((loader.check(tables.items(rules, self.shipped.is_some()))?, None));
            }
            Contents::Sheet(sheet) => sheet,
        };
        // A sheet may be called after the records that it holds. Columns that are mapped for a whole file are its units'.
        let Reading { of, mappings, sheet: picked } = self.reading;
        let by_title = record_called(rules, &sheet.title).filter(|_| of.is_none());
        let mappings = if by_title.is_some() && picked.is_none() { Vec::new() } else { mappings };
        let of = loader.check(of.map_or(Ok(by_title.unwrap_or(RecordId::UNIT)), |of| record_of_sheet(rules, &of)))?;
        let columns = loader.check(columns::find((rules, of), &sheet, &mappings, prices))?;
        let mut warnings = Vec::from_iter(columns::ignored((rules, of), &sheet, &columns));
        let items = rows::items((rules, of), sheet, &columns, &mut warnings);
        for warning in warnings {
            loader.warn(warning);
        }
        Ok((items, Some(Doubts::new(of, &columns))))
    }
}

/// Keeps each built-in file once. Rules that have no parts, as an old copy of a game's has not, get what stands in for them.
pub(super) fn migrated(loader: &mut Loader, given: Vec<LibraryFile>, rules: &Rules) -> Result<Vec<LibraryFile>> {
    let (mut files, (replaced, stand_in)) = (Vec::<LibraryFile>::new(), shipped::CLASSES_WITHOUT_PARTS);
    let has_parts = rules.records.iter().any(|record| record.is_part);
    for file in given {
        match (file.shipped, &file.contents) {
            (Some(name), _) if files.iter().any(|earlier| earlier.shipped == Some(name)) => {}
            (Some(name), _) if name == replaced && !has_parts => {
                let opened = loader.open_shipped(stand_in);
                let own = LibraryFile::read(loader, &opened, &file.reading, false)?.into_iter();
                files.extend(own.map(|own| LibraryFile { rank: file.rank, shipped: Some(name), ..own }));
            }
            (Some(_), Contents::Tables(tables)) if !has_parts && !tables.are_records_of(rules) => {}
            _ => files.push(file),
        }
    }
    Ok(files)
}

/// Settles what only the rules can: whether a file is another tool's after all, and so how it is read.
pub(super) fn translated(loader: &mut Loader, given: Vec<LibraryFile>, rules: &Rules) -> Result<Vec<LibraryFile>> {
    let mut files = Vec::new();
    for file in given {
        match file.contents {
            Contents::Imported(ref tables, Some(json)) if !suits(tables, rules) => {
                let own = contents::of_json(loader, json, &file.reading)?.into_iter();
                files.extend(own.map(|contents| LibraryFile { contents, reading: file.reading.clone(), ..file }));
            }
            _ => files.push(file),
        }
    }
    let (mut grids, mut sheets) = (Vec::new(), Vec::new());
    for LibraryFile { contents, reading, .. } in &mut files {
        if let Contents::Sheet(sheet) = contents
            && let Some(grid) = translation::grid(sheet)
        {
            grids.push(grid);
            sheets.push((sheet, reading));
        }
    }
    if let Some((first, _)) = sheets.first()
        && let Imported::Translations(all) = loader.import(&Request::Sheets(grids), first.header)?
    {
        for ((sheet, reading), translation) in sheets.into_iter().zip(all) {
            translation.into_iter().for_each(|translation| translation::apply(translation, rules, sheet, reading));
        }
    }
    Ok(files)
}

/// Whether the rules have every stat that an importer gives to all its units.
fn suits(tables: &Tables, rules: &Rules) -> bool {
    let is_in_all = |key: &str| tables.units.iter().all(|unit| unit.get(key).or(unit.get(UNREADABLE)).is_some());
    let first = tables.units.iter().find(|unit| unit.get(UNREADABLE).is_none());
    let mut keys = first.and_then(|unit| unit.pairs().ok()).unwrap_or_default().iter().map(|pair| pair.key.as_str());
    let is_own = |key: &str| key == PRICE || UNIT_KEYS.contains(&key);
    keys.all(|key| is_own(key) || columns::is_stat(rules, RecordId::UNIT, key) || !is_in_all(key))
}

fn record_of_sheet(rules: &Rules, of: &Node) -> diagnostic::Result<RecordId> {
    let name = of.text()?;
    let records = rules.describable_records().map(|id| rules.record(id).name.as_str());
    let found = record_called(rules, name).or(position(&["unit", "units"], name).map(|_| RecordId::UNIT));
    if found.is_some() && found == rules.any_trait {
        return Err(of
            .span
            .error("each trait has stats of its own, so a sheet cannot hold them")
            .help("describe them in TOML"));
    }
    found.ok_or_else(|| of.span.error(format!("these rules have no record `{name}`")).suggest(name, records))
}
