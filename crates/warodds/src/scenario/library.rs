//! Libraries: units that a scenario can draw on with `like`. A unit is checked when it is used.

use std::path::Path;

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::{self, Span};

use super::document::{Node, Value, position};
use super::{read, spreadsheet};
use crate::error::Result;
use crate::loader::{Loader, Opened, Rulebook};
use crate::shipped::{self, Shipped};
use crate::text::folded;

/// Keys that a library may keep for its own use, where the rules have no such stat.
const BOOKKEEPING: [&str; 2] = ["cost", "notes"];

#[derive(Default)]
pub(crate) struct Libraries {
    /// The units of the libraries that were named, in order.
    pub units: Vec<LibraryUnit>,
    by_name: FxHashMap<String, Vec<usize>>,
    /// The library that comes with the rules. It is read only if something is looked for in it.
    built_in: Option<(Shipped, Span, std::cell::OnceCell<Vec<LibraryUnit>>)>,
}

pub(crate) struct LibraryUnit {
    pub name: String,
    /// What the rules know of it.
    pub unit: Node,
    /// All that the library says.
    pub whole: Node,
}

/// A library's file, before its units are held against rules.
pub(crate) struct LibraryFile {
    /// The rules that it says it is for.
    pub rules: Option<Node>,
    pub units: Vec<Node>,
    is_spreadsheet: bool,
}

impl LibraryFile {
    pub fn read(loader: &Loader, opened: &Opened) -> Result<Self> {
        let (text, name) =
            (loader.sources.text(opened.span.file), loader.sources.name(opened.span.file).to_lowercase());
        if [".csv", ".tsv", ".txt"].iter().any(|extension| name.ends_with(extension)) {
            return Ok(Self {
                rules: None,
                units: loader.check(spreadsheet::units(text, opened.span))?,
                is_spreadsheet: true,
            });
        }
        loader.check(Self::from_toml(text, opened.span))
    }

    fn from_toml(text: &str, span: Span) -> diagnostic::Result<Self> {
        let document = Node::document(text, span)?;
        let given = document.keyed(&["rules", "units", "format", "title"], "a library")?;
        let units = given[1].ok_or_else(|| {
            document.span.error("this library has no units").help("a unit starts with the line [[units]]")
        })?;
        Ok(Self { rules: given[0].cloned(), units: units.items().into_owned(), is_spreadsheet: false })
    }
}

impl Libraries {
    pub fn open(loader: &mut Loader, names: Option<&Node>, folder: &Path, rulebook: &Rulebook) -> Result<Self> {
        let mut libraries = Self::default();
        for name in names.map(Node::items).unwrap_or_default().iter() {
            let opened =
                loader.open(loader.check(name.text())?.as_ref(), folder, shipped::LIBRARIES, Some(name.span))?;
            let file = LibraryFile::read(loader, &opened)?;
            libraries.add(loader, file, rulebook, None)?;
        }
        if let Some(shipped) = rulebook.shipped.and_then(|rules| Shipped::find(shipped::LIBRARIES, rules).ok()) {
            libraries.built_in = Some((shipped, loader.open_shipped(shipped).span, Default::default()));
        }
        Ok(libraries)
    }

    /// `also_kept` is one more key that is the library's own business.
    pub fn add(
        &mut self,
        loader: &mut Loader,
        file: LibraryFile,
        rulebook: &Rulebook,
        also_kept: Option<&str>,
    ) -> Result<()> {
        let keys = read::unit_keys(&rulebook.rules);
        let mut warned = rustc_hash::FxHashSet::default();
        for whole in file.units {
            let mut pairs = loader.check(whole.pairs())?.to_vec();
            pairs.retain(|pair| {
                let (known, key) = (position(&keys, &pair.key).is_some(), folded(&pair.key));
                let own = key == BOOKKEEPING[0] || also_kept.is_some_and(|kept| folded(kept) == key);
                if !known && !own && file.is_spreadsheet && warned.insert(key.clone()) {
                    loader.warn(
                        pair.key_span
                            .error(format!("the column `{}` is ignored: the rules have no such stat", pair.key))
                            .suggest(&pair.key, keys.iter().copied()),
                    );
                }
                known || !(file.is_spreadsheet || own || BOOKKEEPING.contains(&key.as_str()))
            });
            let unit = loader.check(LibraryUnit::new(Node { value: Value::Table(pairs), span: whole.span }, whole))?;
            self.by_name.entry(folded(&unit.name)).or_default().push(self.units.len());
            self.units.push(unit);
        }
        Ok(())
    }

    /// One of `units`, checked against the rules.
    pub fn entry(&self, rules: &warodds_lang::rules::Rules, unit: &LibraryUnit) -> diagnostic::Result<super::Entry> {
        read::read_entry(rules, self, self.find(&unit.name, unit.unit.span)?)
    }

    /// The libraries that were named come before the built-in one.
    pub fn find(&self, name: &str, span: Span) -> diagnostic::Result<&Node> {
        match self.by_name.get(&folded(name)).map(Vec::as_slice) {
            Some(&[unit]) => return Ok(&self.units[unit].unit),
            Some(&[_, second, ..]) => {
                return Err(self.units[second]
                    .unit
                    .span
                    .error(format!("the libraries have more than one `{name}`"))
                    .help("rename one of them"));
            }
            _ => {}
        }
        let built_in = self.built_in.as_ref().map_or(&[][..], |(shipped, span, units)| {
            units.get_or_init(|| {
                let units = LibraryFile::from_toml(shipped.text, *span).map_or(Vec::new(), |file| file.units);
                units
                    .into_iter()
                    .filter_map(|whole| LibraryUnit::new(without_bookkeeping(&whole), whole).ok())
                    .collect()
            })
        });
        let found = built_in.iter().find(|unit| folded(&unit.name) == folded(name));
        found.map(|unit| &unit.unit).ok_or_else(|| match (self.units.is_empty(), built_in) {
            (true, []) => span
                .error(format!("there is no library to find `{name}` in"))
                .help("name one at the top: library = [\"units.csv\"]"),
            _ => span
                .error(format!("no library has a unit called `{name}`"))
                .suggest(name, self.units.iter().chain(built_in).map(|unit| unit.name.as_str())),
        })
    }
}

fn without_bookkeeping(whole: &Node) -> Node {
    let pairs = whole.pairs().unwrap_or_default().iter().filter(|pair| !BOOKKEEPING.contains(&pair.key.as_str()));
    Node { value: Value::Table(pairs.cloned().collect()), span: whole.span }
}

impl LibraryUnit {
    fn new(unit: Node, whole: Node) -> diagnostic::Result<Self> {
        let name = whole.get("name").ok_or_else(|| whole.span.error("this unit lacks `name`"))?.text()?.to_owned();
        Ok(Self { name, unit, whole })
    }
}

impl LibraryFile {
    /// The rules that a caller names, or else those that the file does.
    pub fn rulebook(&self, loader: &mut Loader, opened: &Opened, named: Option<&Path>) -> Result<Option<Rulebook>> {
        match (named, &self.rules) {
            (Some(rules), _) => loader.rules(rules, Path::new(""), None).map(Some),
            (None, Some(rules)) => {
                loader.rules(loader.check(rules.text())?.as_ref(), &opened.folder, Some(rules.span)).map(Some)
            }
            (None, None) => Ok(None),
        }
    }
}
