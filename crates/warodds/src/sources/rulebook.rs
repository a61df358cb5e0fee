//! Reads a rules file and all that it builds on, with `extends` and `use`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::{FileId, Span};
use warodds_lang::rules::Rules;
use warodds_lang::{Import, Module, Test};

use super::files::plain;
use super::loader::{Loader, Opened};
use super::prechecked::{self, CheckedGame};
use super::shipped::{self, Shipped};
use crate::common::error::Result;

const MOST_FILES: usize = 200;
const WRITTEN_OUT: &str = "the scenario's rules";

#[derive(Clone, Debug)]
pub(crate) struct Rulebook {
    pub rules: Arc<Rules>,
    /// The built-in game that these rules are, or that they build on.
    pub game: Option<&'static str>,
}

impl Rulebook {
    /// Rules that can be fought. `named_at` is where a file names them, if one does.
    ///
    /// In place of a name, this may be the rules' own text. All rules have a brace or a quote, and no likely name does.
    pub fn load(loader: &mut Loader, name: &Path, folder: &Path, named_at: Option<Span>) -> Result<Self> {
        let opened = match name.to_str().filter(|text| text.contains(['{', '"', '\n']) && !text.ends_with(".rules")) {
            Some(text) => {
                Opened { span: loader.sources.add(WRITTEN_OUT, text.into()), folder: folder.into(), shipped: None }
            }
            None => loader.open(name, folder, shipped::RULES, named_at)?,
        };
        Self::read(loader, &opened)
    }

    pub fn read(loader: &mut Loader, opened: &Opened) -> Result<Self> {
        let rulebook = Self::read_module(loader, opened)?;
        if !rulebook.rules.has_battle {
            let error = Span { end: 0, ..opened.span }.error("these rules have no `battle`");
            return loader.check(Err(error.help("add `battle { rounds { … } }`, which says how a fight goes")));
        }
        Ok(rulebook)
    }

    /// Rules that may have no `battle`.
    pub fn read_module(loader: &mut Loader, opened: &Opened) -> Result<Self> {
        if let Some(CheckedGame { parts, rules }) = prechecked::find(opened) {
            parts.into_iter().for_each(|part| _ = loader.open_shipped(part));
            rules.warnings.iter().for_each(|warning| loader.warn(warning.clone()));
            return Ok(Self { rules, game: opened.shipped.and_then(game_of) });
        }
        let modules = Modules::read(loader, opened)?;
        let rulebook = modules.checked(loader)?;
        prechecked::keep(opened, CheckedGame { parts: modules.built_in, rules: rulebook.rules.clone() });
        Ok(rulebook)
    }
}

/// The game that a built-in file is a part of.
fn game_of(file: &'static str) -> Option<&'static str> {
    file.split('/').next().filter(|&game| game != "map")
}

/// The files of some rules, parsed and not yet checked.
pub(crate) struct Modules {
    /// Each after those that it builds on.
    modules: Vec<Module>,
    files: Vec<FileId>,
    /// The built-in files that were imported, in the order that they were opened.
    built_in: Vec<Shipped>,
    game: Option<&'static str>,
}

/// All that checking knows of a file: its number and name, whether it is built in, what it builds on, and its text.
type Fingerprint = (FileId, String, bool, Vec<usize>, String);

impl Modules {
    pub fn read(loader: &mut Loader, opened: &Opened) -> Result<Self> {
        let mut reader = Reader {
            loader,
            modules: Vec::new(),
            files: Vec::new(),
            built_in: Vec::new(),
            places: FxHashMap::default(),
            open: Vec::new(),
            game: None,
            copies: Vec::new(),
        };
        reader.read(opened)?;
        let Reader { modules, files, built_in, game, copies, places, .. } = reader;
        for (name, span) in copies.into_iter().filter(|(name, _)| places.contains_key(&Identity::BuiltIn(name))) {
            let warning = span.error(format!("the built-in rules go on using their own `{name}`, and not this file"));
            loader.warn(warning.help("`replace` its open functions, or save the whole rules and edit those"));
        }
        Ok(Self { modules, files, built_in, game })
    }

    pub fn checked(&self, loader: &mut Loader) -> Result<Rulebook> {
        /// A page or a script reads the same rules again and again, and to check large ones takes longer than many a fight.
        static LAST: Mutex<Option<(Vec<Fingerprint>, Arc<Rules>)>> = Mutex::new(None);
        let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
        let files = Vec::from_iter(self.modules.iter().zip(&self.files).map(|(module, &file)| {
            let imports = module.imports.iter().map(|import| import.module).collect();
            (file, module.name.clone(), module.is_built_in, imports, loader.sources.text(file).to_owned())
        }));
        let known = last().as_ref().filter(|(others, _)| *others == files).map(|(_, rules)| rules.clone());
        let rules = known.map_or_else(|| loader.check(warodds_lang::check(&self.modules)).map(Arc::new), Ok)?;
        *last() = Some((files, rules.clone()));
        for blank in rules.presentation.forms.iter().filter_map(|form| form.blank.as_ref()) {
            if !blank.text.parse::<toml::Value>().is_ok_and(|value| value.is_table()) {
                let error = blank.span.error("these are no stats of a unit");
                return loader.check(Err(error.help("write them as a scenario does, as in `{ health = 10 }`")));
            }
        }
        for warning in &rules.warnings {
            loader.warn(warning.clone());
        }
        Ok(Rulebook { rules, game: self.game })
    }

    /// Each with the number of its file. A user's rules leave out those of the built-in files, which they may well break.
    pub fn own_tests(&self) -> impl Iterator<Item = (usize, &Test)> {
        let is_built_in = self.modules.last().is_some_and(|module| module.is_built_in);
        let own = self.modules.iter().enumerate().filter(move |(_, module)| module.is_built_in == is_built_in);
        own.flat_map(|(number, module)| module.tests.iter().map(move |test| (number, test)))
    }

    /// The rules with one of those tests for a battle.
    pub fn for_test(&self, loader: &Loader, module: usize, test: &Test) -> Result<Rulebook> {
        let rules = loader.check(warodds_lang::check_test(&self.modules, module, test))?;
        Ok(Rulebook { rules: Arc::new(rules), game: self.game })
    }
}

/// What makes two imports the same file.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    BuiltIn(&'static str),
    File(PathBuf),
}

struct Reader<'a> {
    loader: &'a mut Loader,
    /// Each after those that it builds on.
    modules: Vec<Module>,
    files: Vec<FileId>,
    built_in: Vec<Shipped>,
    places: FxHashMap<Identity, usize>,
    /// The files whose imports are being read, outermost first, with their names.
    open: Vec<(Identity, String)>,
    game: Option<&'static str>,
    /// The built-in modules whose names have led to a user's own file, and where.
    copies: Vec<(&'static str, Span)>,
}

impl Reader<'_> {
    /// Gives the file's place among the modules.
    fn read(&mut self, opened: &Opened) -> Result<usize> {
        let (file, sources) = (opened.span.file, &self.loader.sources);
        let mut module = self.loader.check(warodds_lang::parse(sources.text(file), file))?;
        (module.name, module.is_built_in) = (sources.name(file).into(), opened.shipped.is_some());
        let identity = opened.shipped.map_or_else(|| Identity::File(plain(module.name.as_ref())), Identity::BuiltIn);
        self.game = self.game.or(opened.shipped.and_then(game_of));
        self.open.push((identity.clone(), module.name.clone()));
        for import in &mut module.imports {
            import.module = self.import(import, opened, &identity)?;
        }
        if !module.is_built_in {
            for mut import in self.implied_imports(&module, opened) {
                import.module = self.import(&import, opened, &identity)?;
                module.imports.insert(0, import);
            }
        }
        self.open.pop();
        self.places.insert(identity, self.modules.len());
        self.modules.push(module);
        self.files.push(file);
        Ok(self.modules.len() - 1)
    }

    /// A user's file that builds on a game has all of that game's parts, and its migration if it calls for that.
    fn implied_imports(&self, module: &Module, opened: &Opened) -> Vec<Import> {
        let text = self.loader.sources.text(opened.span.file);
        let builds_on_game = |import: &&Import| import.name != "map";
        let Some((game, first)) = self.game.zip(module.imports.iter().find(builds_on_game)) else { return Vec::new() };
        let is_called = |name: &str| {
            let is_whole = |at: usize| !text[..at].ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
            text.match_indices(&format!("{name}(")).any(|(at, _)| is_whole(at))
                && !text.contains(&format!("fn {name}("))
        };
        let is_needed = |migration: &Shipped| {
            migration.text.lines().filter_map(|line| line.strip_prefix("fn ")?.split('(').next()).any(is_called)
        };
        let uses_part = module.imports.iter().any(|it| self.modules[it.module].name.starts_with(&format!("{game}/")));
        let whole = Shipped::named(shipped::MODULES, &format!("{game}/whole")).filter(|_| uses_part);
        let migration = Shipped::named(shipped::MIGRATIONS, &format!("{game}-migration")).filter(is_needed);
        let import = |implied: Shipped| Import { name: implied.name.into(), extends: false, ..first.clone() };
        whole.into_iter().chain(migration).map(import).collect()
    }

    fn import(&mut self, import: &Import, from: &Opened, importer: &Identity) -> Result<usize> {
        let among = [shipped::RULES, shipped::MODULES, shipped::MIGRATIONS].concat();
        let built_in = Shipped::named(&among, &import.name);
        let own = self.own_module(import, from, importer, built_in.is_some());
        self.copies.extend(built_in.filter(|_| own.is_some()).map(|built_in| (built_in.name, import.span)));
        let name = own.unwrap_or_else(|| import.name.clone());
        let identity = Shipped::named(&among, &name)
            .map_or_else(|| beside(importer, &name), |found| Identity::BuiltIn(found.name));
        if let Some(&place) = self.places.get(&identity) {
            return Ok(place);
        }
        if let Some(start) = self.open.iter().position(|(open, _)| *open == identity) {
            let circle: Vec<&str> =
                self.open[start..].iter().chain([&self.open[start]]).map(|(_, name)| &**name).collect();
            let error = import.span.error(format!("these rules build on themselves: {}", circle.join(" → ")));
            return self.loader.check(Err(error.help("move what these files share into one that uses none of them")));
        }
        if self.modules.len() + self.open.len() == MOST_FILES {
            return self.loader.check(Err(import.span.error(format!("rules may have at most {MOST_FILES} files"))));
        }
        let opened = self.loader.open(name.as_ref(), &from.folder, &among, Some(import.span))?;
        self.built_in.extend(opened.shipped.and_then(|name| Shipped::named(&among, name)));
        self.read(&opened)
    }

    /// `use "spells"` is `spells.rules` if that is there, so that no module that is built in later takes its place.
    fn own_module(&self, import: &Import, from: &Opened, importer: &Identity, is_built_in: bool) -> Option<String> {
        let name = format!("{}.rules", import.name);
        let identity = beside(importer, &name);
        if from.shipped.is_some() || is_built_in && (import.extends || identity == *importer) {
            return None;
        }
        let is_known = self.places.contains_key(&identity) || self.open.iter().any(|(open, _)| *open == identity);
        (is_known || self.loader.has_file(&from.folder, name.as_ref())).then_some(name)
    }
}

fn beside(importer: &Identity, name: &str) -> Identity {
    let folder = if let Identity::File(path) = importer { path.parent() } else { None };
    Identity::File(plain(&folder.unwrap_or(Path::new("")).join(name)))
}
