//! A unit, to be rated against those of a library.

use std::path::Path;

use super::host::Disk;
use super::options::Options;
use crate::common::error::{Error, Result};
use crate::common::text::{listed, toml_string};
use crate::scenario::Scenario;
use crate::scenario::document::Node;
use crate::scenario::library::LibraryFile;
use crate::sources::loader::Loader;
use crate::sources::shipped::{self, Shipped};
use crate::study::rate::{self, Asked, result::Rating};

/// A unit and the fight to try it in.
///
/// ```
/// # use warodds::{Appraisal, Options, Scenario};
/// let ogre = Appraisal::of(Scenario::load("party")?, "Ogre").among("creature=giant");
/// assert!(ogre.rate(&Options::new().runs(100))?.rating.mean < 5.0);
/// # Ok::<(), warodds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Appraisal {
    scenario: Scenario,
    unit: String,
    by: Option<String>,
    among: Option<String>,
    varied: Vec<String>,
    /// If the unit came with no scenario: what the caller called its source, and the game's trial.
    trial: Option<(String, Shipped)>,
}

impl Appraisal {
    /// The unit of a scenario that has this name.
    pub fn of(scenario: Scenario, unit: &str) -> Self {
        Self { scenario, unit: unit.into(), by: None, among: None, varied: Vec::new(), trial: None }
    }

    /// A `unit` of a scenario, of a library or a file of stat blocks, or of built-in rules such as `d20`. Without a
    /// scenario, it is tried against its game's standard foes. A file of one unit needs no name.
    ///
    /// # Errors
    /// If the source cannot be read, if it needs a name, or if it is no scenario and its game has no standard foes.
    pub fn load(source: impl AsRef<Path>, unit: Option<&str>) -> Result<Self> {
        let (path, mut loader) = (source.as_ref(), Loader::new(Disk));
        let name = path.display().to_string();
        if loader.names_rules(path) {
            return Self::on_trial(&name, Some(&name), None, unit);
        }
        let opened = loader.open(path, Path::new(""), &[shipped::EXAMPLES, shipped::LIBRARIES].concat(), None)?;
        let document = Node::document(loader.sources.text(opened.span.file), opened.span);
        if document.map_or(name.ends_with(".toml"), |document| document.get("sides").is_some()) {
            return Ok(Self::of(Scenario::load(path)?, unit.unwrap_or("")));
        }
        let files = LibraryFile::read_for_caller(&mut loader, &opened, &[])?;
        Self::on_trial(&name, files[0].rules_named(), Some(&name), unit)
    }

    fn on_trial(source: &str, rules: Option<&str>, library: Option<&str>, unit: Option<&str>) -> Result<Self> {
        let trial = rules.and_then(|rules| Shipped::named(shipped::TRIALS, rules)).ok_or_else(|| {
            let games = listed(&Vec::from_iter(Shipped::names(shipped::TRIALS)), 10);
            Error::input(format!(
                "`{source}` is no scenario, and only the built-in {games} has foes to try a unit against"
            ))
            .hint("put the unit in a scenario, and rate it there".to_owned())
        })?;
        let library = library.map_or(String::new(), |file| format!("library = [{}]\n", toml_string(file)));
        let with = |side: &str| Scenario::from_toml(&format!("{library}{}", trial.text.replace("= []", side)), "");
        let empty = with("= []")?;
        let own = Vec::from_iter(empty.catalog.libraries.units().map(|unit| unit.name.as_str()));
        let unit = match (unit, &own[..]) {
            (Some(unit), _) | (None, &[unit]) => unit,
            _ => return Err(name_one(own.into_iter())),
        };
        let side = &empty.sides[empty.sides.len() - 1].name;
        // A slip in the name is shown as the caller wrote it.
        empty.clone().set_by("unit", &format!("{side}={}", toml_string(unit)))?;
        let scenario = with(&format!("= [{{ like = {} }}]", toml_string(unit)))?;
        let unit = scenario.entries().last().map_or(unit, |entry| entry.name()).to_owned();
        Ok(Self { trial: Some((source.into(), trial)), ..Self::of(scenario, &unit) })
    }

    /// The column of the library to rate it by, such as `cost`. By default it is the one that the rules name.
    #[must_use]
    pub fn by(self, column: &str) -> Self {
        Self { by: Some(column.into()), ..self }
    }

    /// Rates it against only the units that pass a filter, such as `creature=undead`.
    #[must_use]
    pub fn among(self, filter: &str) -> Self {
        Self { among: Some(filter.into()), ..self }
    }

    /// Tries it with each of some values, such as `party.*.level=1..5`, and rates it in the most even of those fights.
    #[must_use]
    pub fn vary(mut self, varied: &str) -> Self {
        self.varied.push(varied.into());
        self
    }

    /// Changes the fight, as [`Scenario::set`] does.
    ///
    /// # Errors
    /// As for [`Scenario::set`].
    pub fn set(&mut self, setting: &str) -> Result<()> {
        self.scenario.set(setting)
    }

    /// The files that it was read from, with those of its rules and libraries.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.scenario.files()
    }

    /// Finds the value of the column whose units do as well as this one, in its place.
    ///
    /// # Errors
    /// If the fight has no such unit, if too few units of the libraries have the column, or if the fight cannot tell
    /// their values apart.
    pub fn rate(&self, options: &Options) -> Result<Rating> {
        if self.unit.is_empty() {
            return Err(name_one(self.scenario.entries().map(|entry| entry.name())));
        }
        let usual = self.trial.as_ref().and_then(|(_, trial)| trial.varied()).filter(|_| self.varied.is_empty());
        let varied = Vec::from_iter(self.varied.iter().map(String::as_str).chain(usual));
        let (by, among, is_homebrew) = (self.by.as_deref(), self.among.as_deref(), self.trial.is_some());
        let source = self.trial.as_ref().map_or(&self.scenario.name, |(source, _)| source);
        let asked = Asked { source, unit: &self.unit, by, among, is_homebrew, varied: &varied };
        rate::rate(&self.scenario.ready_to_vary(&varied)?, asked, &options.plan([&self.scenario])?)
    }
}

fn name_one<'a>(names: impl Iterator<Item = &'a str>) -> Error {
    let names = Vec::from_iter(names);
    Error::input("name the unit to rate").hint((!names.is_empty()).then(|| format!("it has {}", listed(&names, 12))))
}
