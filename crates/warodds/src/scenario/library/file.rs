//! A library's file, in TOML or CSV or of stat blocks, before its items are held against rules.

use std::path::Path;

use warodds_lang::diagnostic;
use warodds_lang::rules::Rules;
use warodds_lang::types::RecordId;

use super::columns::{self, Mapping};
use super::items::Rank;
use super::notes::Doubts;
use super::rows;
use super::sheet::Sheet;
use super::tables::{Tables, record_called};
use super::written::Written;
use crate::common::command;
use crate::common::error::Result;
use crate::common::text::folded;
use crate::monsters;
use crate::scenario::document::{Node, Value, position};
use crate::sources::files::plain;
use crate::sources::loader::{Loader, Opened};
use crate::sources::rulebook::Rulebook;
use crate::sources::shipped;

pub(crate) struct LibraryFile {
    contents: Contents,
    pub(super) is_built_in: bool,
    pub(super) rank: Rank,
}

enum Contents {
    Tables(Tables),
    /// With the record that each row is, unless it is a unit.
    Rows(Sheet, Vec<Mapping>, Option<Node>),
}

impl LibraryFile {
    /// `named` is a `library` key: each item a name, or a table with `file`, `of` and `columns`.
    pub fn all_named(
        loader: &mut Loader,
        named: Option<&Node>,
        folder: &Path,
        may_name_others: bool,
    ) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        for named in named.map(Node::items).unwrap_or_default().iter() {
            let (name, of, mappings) = loader.check(entry(named))?;
            let opened =
                loader.open(loader.check(name.text())?.as_ref(), folder, shipped::LIBRARIES, Some(name.span))?;
            files.extend(Self::read(loader, &opened, (of, mappings), may_name_others)?);
        }
        Ok(files)
    }

    /// The file, and then those that it names.
    fn read(
        loader: &mut Loader,
        opened: &Opened,
        (of, mappings): (Option<&Node>, Vec<Mapping>),
        may_name_others: bool,
    ) -> Result<Vec<Self>> {
        let (text, name) = (loader.sources.text(opened.span.file), loader.sources.name(opened.span.file));
        let is_stat_blocks = monsters::is_stat_blocks(name, text);
        if !is_stat_blocks && [".csv", ".tsv", ".txt"].iter().any(|extension| name.to_lowercase().ends_with(extension))
        {
            let names = mappings.iter().find(|mapping| folded(&mapping.stat) == "name");
            let sheet = loader.check(Sheet::read(text, opened.span, names.map_or("name", |names| &names.title)))?;
            return Ok(vec![Self {
                contents: Contents::Rows(sheet, mappings, of.cloned()),
                is_built_in: false,
                rank: Rank::Named,
            }]);
        }
        if let Some(mapping) = mappings.first() {
            return loader.check(Err(mapping.span.error(format!("{name} is not a sheet, so it has no columns"))));
        }
        if let Some(of) = of {
            return loader.check(Err(of.span.error(format!("{name} is not a sheet, and says itself what it holds"))));
        }
        let mut span = opened.span;
        if is_stat_blocks {
            let (name, library) = (format!("{name} (as imported)"), loader.check(monsters::library(text, span))?);
            span = loader.sources.add(name, library);
        }
        let tables = loader.check(Tables::read(loader.sources.text(span.file), span))?;
        if let Some(others) = tables.others.as_ref().filter(|_| !may_name_others) {
            return loader.check(Err(others.span.error("a library that another library names cannot name more")));
        }
        let mut files = Self::all_named(loader, tables.others.as_ref(), &opened.folder, false)?;
        files.insert(
            0,
            Self { contents: Contents::Tables(tables), is_built_in: opened.shipped.is_some(), rank: Rank::Named },
        );
        Ok(files)
    }

    /// As `read`, with each of `columns` as a caller gives it: `STAT=HEADER`.
    pub fn read_for_caller(loader: &mut Loader, opened: &Opened, columns: &[String]) -> Result<Vec<Self>> {
        let mappings = mappings_of_caller(loader, columns)?;
        Self::read(loader, opened, (None, mappings), true)
    }

    /// As `read_for_caller`, with the libraries that a scenario in `folder` has `named`. If the file is among those, the
    /// scenario's columns hold where the caller gives none. The others are only there to be drawn on.
    pub fn read_among(
        loader: &mut Loader,
        (path, opened): (&Path, &Opened),
        columns: &[String],
        (named, folder): (Option<&Node>, &Path),
    ) -> Result<Vec<Self>> {
        let (mut mappings, mut others) = (mappings_of_caller(loader, columns)?, Vec::new());
        for named in named.map(Node::items).unwrap_or_default().iter() {
            let (name, _, mut own) = loader.check(entry(named))?;
            let name = Path::new(loader.check(name.text())?);
            if plain(&folder.join(name)) == plain(path) || opened.shipped.is_some() && name == path {
                own.retain(|own| mappings.iter().all(|given| folded(&given.stat) != folded(&own.stat)));
                mappings.extend(own);
            } else {
                let files = Self::all_named(loader, Some(named), folder, true)?;
                others.extend(files.into_iter().map(|file| Self { rank: Rank::Aside, ..file }));
            }
        }
        Ok(Self::read(loader, opened, (None, mappings), true)?.into_iter().chain(others).collect())
    }

    /// Those that would take part in a matrix.
    pub fn unit_count(&self) -> usize {
        match &self.contents {
            _ if self.rank == Rank::Aside => 0,
            Contents::Tables(tables) => tables.units.len(),
            Contents::Rows(sheet, _, None) => sheet.rows.len(),
            Contents::Rows(..) => 0,
        }
    }

    /// The rules that a caller names, or else those that the file does.
    pub fn rulebook(&self, loader: &mut Loader, opened: &Opened, named: Option<&Path>) -> Result<Option<Rulebook>> {
        match (named, &self.contents) {
            (Some(rules), _) => Rulebook::load(loader, rules, Path::new(""), None).map(Some),
            (None, Contents::Tables(Tables { rules: Some(rules), .. })) => {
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
        let (sheet, mappings, of) = match self.contents {
            Contents::Tables(tables) => return Ok((loader.check(tables.items(rules))?, None)),
            Contents::Rows(sheet, mappings, of) => (sheet, mappings, of),
        };
        let of = loader.check(of.map_or(Ok(RecordId::UNIT), |of| record_of_sheet(rules, &of)))?;
        let columns = loader.check(columns::find((rules, of), &sheet, &mappings, prices))?;
        let mut warnings = Vec::from_iter(columns::ignored((rules, of), &sheet, &columns));
        let items = rows::items((rules, of), sheet, &columns, &mut warnings);
        for warning in warnings {
            loader.warn(warning);
        }
        Ok((items, Some(Doubts::new(of, &columns))))
    }
}

fn mappings_of_caller(loader: &mut Loader, columns: &[String]) -> Result<Vec<Mapping>> {
    let mut mappings = Vec::new();
    for column in columns {
        let span = loader.sources.add(command::flag("column"), column.clone());
        let (stat, title) = loader.check(
            column
                .split_once('=')
                .ok_or_else(|| span.error("this is a stat and the title of its column, as in `strength=Sp. Atk`")),
        )?;
        mappings.push(Mapping { stat: stat.trim().into(), title: title.into(), span });
    }
    Ok(mappings)
}

fn record_of_sheet(rules: &Rules, of: &Node) -> diagnostic::Result<RecordId> {
    let name = of.text()?;
    let records = rules.records[RecordId::PARAMS.0 + 1..].iter().map(|record| record.name.as_str());
    let found = record_called(rules, name).or(position(&["unit", "units"], name).map(|_| RecordId::UNIT));
    found.ok_or_else(|| of.span.error(format!("these rules have no record `{name}`")).suggest(name, records))
}

/// The file, what its rows are, and its columns.
fn entry(named: &Node) -> diagnostic::Result<(&Node, Option<&Node>, Vec<Mapping>)> {
    let Value::Table(_) = named.value else { return Ok((named, None, Vec::new())) };
    let given = named.keyed(&["file", "of", "columns"], "a library's entry")?;
    let file = given[0].ok_or_else(|| named.span.error("this library lacks `file`"))?;
    Ok((file, given[1], given[2].map_or(Ok(Vec::new()), Mapping::all_in)?))
}
