//! One item of a `library` key: a file, and how to read it.

use warodds_lang::diagnostic::Result;

use super::columns::Mapping;
use crate::common::command;
use crate::common::text::folded;
use crate::scenario::document::{Node, Value};
use crate::sources::texts::Sources;

/// What a user says of a file beside its name.
#[derive(Clone, Default)]
pub(super) struct Reading {
    /// The one sheet of a workbook, or list of a JSON file, that is wanted.
    pub sheet: Option<Node>,
    /// The record that each row is.
    pub of: Option<Node>,
    pub mappings: Vec<Mapping>,
}

impl Reading {
    /// `named` is a name, or a table with `file`. Gives the name too.
    pub fn of_entry(named: &Node) -> Result<(&Node, Self)> {
        let Value::Table(_) = named.value else { return Ok((named, Self::default())) };
        let [file, sheet, of, columns] = named.keyed(&["file", "sheet", "of", "columns"], "a library's entry")?[..]
        else {
            unreachable!("there is a value for each key")
        };
        let file = file.ok_or_else(|| named.span.error("this library lacks `file`"))?;
        let mappings = columns.map_or(Ok(Vec::new()), Mapping::all_in)?;
        Ok((file, Self { sheet: sheet.cloned(), of: of.cloned(), mappings }))
    }

    /// Each of `columns` is as a caller gives it: `STAT=HEADER`.
    pub fn of_caller(sources: &mut Sources, columns: &[String]) -> Result<Self> {
        let mut mappings = Vec::new();
        for column in columns {
            let span = sources.add(command::flag("column"), column.clone());
            let wrong = || span.error("this is a stat and the title of its column, as in `strength=Sp. Atk`");
            let (stat, title) = column.split_once('=').ok_or_else(wrong)?;
            mappings.push(Mapping { stat: stat.trim().into(), title: title.into(), span });
        }
        Ok(Self { mappings, ..Self::default() })
    }

    /// Takes from a scenario's reading what the caller's does not say.
    pub fn fill_in(&mut self, other: Self) {
        let is_new = |new: &Mapping| self.mappings.iter().all(|given| folded(&given.stat) != folded(&new.stat));
        let new = Vec::from_iter(other.mappings.into_iter().filter(is_new));
        self.mappings.extend(new);
        self.sheet = self.sheet.take().or(other.sheet);
    }

    /// The title of the column of names.
    pub fn name_title(&self) -> &str {
        self.mappings.iter().find(|mapping| folded(&mapping.stat) == "name").map_or("name", |names| &names.title)
    }

    pub fn is_plain(&self) -> bool {
        self.sheet.is_none() && self.of.is_none() && self.mappings.is_empty()
    }

    /// For a file called `name` that has no sheets.
    pub fn refuse_unless_plain(&self, name: &str) -> Result<()> {
        if let Some(mapping) = self.mappings.first() {
            return Err(mapping.span.error(format!("{name} is not a sheet, so it has no columns")));
        }
        match self.of.as_ref().or(self.sheet.as_ref()) {
            Some(key) => Err(key.span.error(format!("{name} is not a sheet, and says itself what it holds"))),
            None => Ok(()),
        }
    }
}
