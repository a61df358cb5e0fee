//! A scenario: rules, sides and measures, read and checked.
//!
//! | To | See |
//! |---|---|
//! | Turn TOML or a spreadsheet into typed values | [`document`], [`reader`], [`values`], [`traits`], [`maps`], and [`amendment`] for a change to a list |
//! | Make a [`Scenario`] of a file | [`read`], with an [`entry`] for each [`unit`], and its [`side_stats`], [`moves`] and [`expectations`]. [`of_test`] is for a test of the rules |
//! | Work out a unit's stats | [`unit_stats`], with each [`formula`]. The [`assembly`] of its parts has their [`gifts`], by each one's [`lineage`] |
//! | Find what a file names | [`library`] has all that can be named, [`catalog`] what is, and [`selection`] picks by columns |
//! | Apply a setting | [`set`] parses its [`path`] and its [`edit`]. [`update`] finds the holders, [`alter`] changes an entry and [`parts`] a value. A new [`variant`] has all names looked up again, and [`recasting`] brings on other units |
//! | Lower it for the engines | [`fight`], with the cells of its [`tables`]. [`faults`] explains an error in one, and its [`shape`] says which others it can share a program with |
//! | Warn of values that do nothing | [`unused`] |
//! | Make the duels of a matrix | [`armies`], from a [`lineup`] |
//! | Turn values back into text | [`writing`], [`rewriting`] for a library's own text, and [`layers`] for a unit without one of its own values |

mod alter;
pub(crate) mod amendment;
pub(crate) mod armies;
mod assembly;
pub(crate) mod catalog;
pub(crate) mod document;
pub(crate) mod edit;
mod entry;
pub(crate) mod expectations;
mod faults;
pub(crate) mod fight;
mod formula;
pub(crate) mod gifts;
mod labels;
mod layers;
pub(crate) mod library;
mod lineage;
pub(crate) mod lineup;
pub(crate) mod maps;
pub(crate) mod moves;
pub(crate) mod numbers;
pub(crate) mod of_test;
mod parts;
pub(crate) mod path;
pub(crate) mod players;
pub(crate) mod read;
pub(crate) mod reader;
mod recasting;
pub(crate) mod rewriting;
pub(crate) mod selection;
pub(crate) mod set;
pub(crate) mod shape;
pub(crate) mod side_stats;
pub(crate) mod tables;
mod traits;
pub(crate) mod unit;
mod unit_stats;
pub(crate) mod unused;
mod update;
pub(crate) mod values;
mod variant;
pub(crate) mod wanted;
pub(crate) mod writing;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{self, Errors, Span};
use warodds_lang::rules::{Formula, Rules};
use warodds_lang::types::RecordId;

use crate::common::error::Result;
use crate::common::text::visible;
use crate::sources::files::is_standard_input;
use crate::sources::loader::Loader;
use crate::sources::texts::Sources;
use catalog::{Catalog, Mention};
use document::Node;
use edit::Made;
use entry::check_name;
pub(crate) use entry::{Entry, MOST_UNITS, name_of};
use expectations::Expected;
use lineup::{Army, Lineup};
use moves::Moves;
use players::{Aim, Players, Seats};

/// A fight to ask about: its rules, its sides and what to measure.
///
/// ```
/// let mut scenario = warodds::Scenario::load("dragon-rescue")?;
/// scenario.set("Pirate.count=4")?;
/// let odds = scenario.odds(&warodds::Options::new().runs(1000).seed(1))?;
/// assert!(odds.wins["heroes"].p > 0.99);
/// # Ok::<(), warodds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) sources: Sources,
    /// The text that it was read from.
    pub(crate) origin: Span,
    pub(crate) source: Source,
    /// What a command would call it.
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    pub(crate) rules: Arc<Rules>,
    pub(crate) params: Datum,
    /// Its `[params]`, if it has that.
    pub(crate) written_params: Option<Arc<Node>>,
    /// What settings have done to each named record, and under `None` to the params. An entry keeps its own.
    pub(crate) edits: BTreeMap<Option<Mention>, Vec<Made>>,
    pub(crate) sides: Vec<Side>,
    pub(crate) catalog: Catalog,
    /// Each name, and where its formula is, unless these are the rules' own measures.
    pub(crate) measures: Vec<(String, Option<Span>)>,
    /// Those that its file gives. A study may drop them from `measures`, and they can still be played for.
    pub(crate) own_measures: Arc<[(String, Span)]>,
    /// By name, those of the rules' measures that are of one item of a list, each with the place of its declaration.
    /// It is `None` if the scenario has measures of its own.
    pub(crate) items_measured: Option<BTreeMap<String, usize>>,
    /// Whether its fight measures the signs of the rules' verdict, even where it has no tables. See [`Scenario::judged`].
    pub(crate) is_judged: bool,
    /// Whether its odds tell of units, rounds and warnings too. A match of a tournament is only won or lost.
    pub(crate) has_details: bool,
    pub(crate) moves: Arc<Moves>,
    /// The sides that play best, their aim and the seed, unless a caller says otherwise.
    pub(crate) best: Vec<String>,
    pub(crate) aim: Option<Aim>,
    pub(crate) seed: Option<u64>,
    pub(crate) expectations: Arc<Vec<Expected>>,
    /// The changes made since it was read, as `--set` takes them.
    pub(crate) settings: Vec<String>,
    pub(crate) file_warnings: Vec<String>,
    /// Its file as read under each of the other rules that a setting may name.
    pub(crate) under_other_rules: BTreeMap<String, Arc<Scenario>>,
}

/// What kind of file a scenario was made from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Source {
    Scenario {
        /// Where the files that it names are looked for.
        folder: String,
        /// The rules that a caller gives in place of its own.
        rules: Option<String>,
    },
    /// All the armies of a matrix, or just the two of `pair`.
    Library { lineup: Lineup, pair: Option<[Army; 2]> },
}

#[derive(Clone, Debug)]
pub(crate) struct Side {
    pub name: String,
    pub span: Span,
    pub entries: Vec<Entry>,
    /// See [`Scenario::stats_of`].
    pub stats: Option<Datum>,
}

impl Scenario {
    /// Its title, or else the name of its file.
    pub fn title(&self) -> &str {
        let path = std::path::Path::new(&self.name);
        let file = if is_standard_input(path) { Some("A fight") } else { path.file_name().and_then(|it| it.to_str()) };
        self.title.as_deref().or(file).unwrap_or(&self.name)
    }

    /// The sides that its own `best` has play as well as they can.
    pub fn best(&self) -> &[String] {
        &self.best
    }

    /// The players that it names itself.
    pub(crate) fn players(&self) -> Players<'_> {
        Players { sides: &self.best, aim: self.aim.as_ref().zip(self.best.first().map(String::as_str)) }
    }

    /// The measures that can be played for: its own as it was read, and those of the rules. Only the first have a place.
    pub(crate) fn aims(&self) -> impl Iterator<Item = (&str, Option<Span>)> {
        let own = self.own_measures.iter().map(|(name, span)| (name.as_str(), Some(*span)));
        own.chain(self.rules.measures.iter().map(|(name, _)| (name.as_str(), None)))
    }

    fn seats(&self, players: Players) -> Result<Seats> {
        let sides = Vec::from_iter(self.sides.iter().map(|side| side.name.as_str()));
        players.seats(&sides, &Vec::from_iter(self.aims().map(|(name, _)| name)))
    }

    /// The files that it was read from, with those of its rules and libraries.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.paths()
    }

    /// What is doubtful in its files, what its units can do that the rules do not model, and the values that are given
    /// and cannot affect the fight.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings_for(self.players())
    }

    /// As `warnings`, where these sides play best.
    pub(crate) fn warnings_for(&self, best: Players) -> Vec<String> {
        [self.unused_inputs(best), self.plain_warnings()].concat()
    }

    /// Those that take no work to find.
    pub(crate) fn plain_warnings(&self) -> Vec<String> {
        let mut warnings = self.file_warnings.clone();
        let entries = self.entries().chain(self.summons()).filter(|entry| entry.count > 0);
        for (entry, left_out) in entries.map(|entry| (entry, entry.left_out())).filter(|(_, parts)| !parts.is_empty()) {
            let name = entry.new_model.as_deref().unwrap_or(entry.name());
            let warning = visible(&format!("{name} fights without: {}", left_out.join("; "))).into_owned();
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        warnings.extend(self.entries().filter_map(Entry::model_warning));
        warnings.extend(self.label_warnings());
        warnings
    }

    /// A scenario that was not read from a scenario file.
    pub(crate) fn bare(
        loader: Loader,
        origin: Span,
        name: String,
        catalog: Catalog,
        params: Datum,
        sides: Vec<Side>,
    ) -> Self {
        let Loader { sources, warnings: file_warnings, .. } = loader;
        Self {
            sources,
            origin,
            source: Source::Scenario { folder: String::new(), rules: None },
            name,
            title: None,
            rules: catalog.libraries.rules.clone(),
            params,
            written_params: None,
            edits: BTreeMap::new(),
            sides,
            catalog,
            measures: Vec::new(),
            items_measured: None,
            is_judged: false,
            has_details: true,
            moves: Arc::default(),
            best: Vec::new(),
            aim: None,
            own_measures: Arc::default(),
            seed: None,
            expectations: Arc::default(),
            settings: Vec::new(),
            file_warnings,
            under_other_rules: BTreeMap::new(),
        }
    }

    /// Each measure's name and formula, whether those are its own or the rules'.
    pub(crate) fn measure_texts(&self) -> Vec<(String, String)> {
        let of_rules = |place: usize| {
            let Formula { value, given, .. } = &self.rules.measures[place].1;
            Span { end: given.as_ref().map_or(value.span.end, |(_, given)| given.end), ..value.span }
        };
        let text = |span: Span| self.sources.text(span.file)[span.bytes()].to_owned();
        let is_plain = |name: &String| self.items_measured.as_ref().is_none_or(|items| !items.contains_key(name));
        let measures = self.measures.iter().enumerate().filter(|(_, (name, _))| is_plain(name));
        measures.map(|(place, (name, own))| (name.clone(), text(own.unwrap_or_else(|| of_rules(place))))).collect()
    }

    /// A match between other sides. It copies all but its own, which for a library may be thousands of units.
    pub(crate) fn match_of(&self, sides: Vec<Side>) -> Self {
        Self {
            sources: self.sources.clone(),
            source: self.source.clone(),
            name: self.name.clone(),
            title: self.title.clone(),
            rules: self.rules.clone(),
            params: self.params.clone(),
            written_params: self.written_params.clone(),
            edits: self.edits.clone(),
            sides,
            catalog: self.catalog.clone(),
            measures: self.measures.clone(),
            own_measures: self.own_measures.clone(),
            items_measured: self.items_measured.clone(),
            has_details: false,
            moves: self.moves.clone(),
            best: self.best.clone(),
            aim: self.aim.clone(),
            expectations: self.expectations.clone(),
            settings: self.settings.clone(),
            file_warnings: self.file_warnings.clone(),
            under_other_rules: self.under_other_rules.clone(),
            ..*self
        }
    }

    /// The same fight, where only the outcome is asked about. A measure might name a unit that a study takes away.
    pub(crate) fn without_measures(&self) -> Self {
        Self { measures: Vec::new(), items_measured: None, ..self.clone() }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.sides.iter().flat_map(|side| &side.entries)
    }

    pub(crate) fn summons(&self) -> impl Iterator<Item = &Entry> {
        self.catalog.summons.iter().map(|summon| &summon.entry)
    }

    /// Reads what its values name, where that has not been read yet.
    fn look_up_names(&mut self, span: Span) -> diagnostic::Result<()> {
        let (known, mut errors) = (self.catalog.clone(), Errors::default());
        errors.note(self.catalog.add_common(&self.params, span));
        for entry in
            self.sides.iter().flat_map(|side| &side.entries).chain(known.summons.iter().map(|summon| &summon.entry))
        {
            errors.note(self.catalog.add_for(RecordId::UNIT, &entry.variants(), entry.span));
        }
        for side in &self.sides {
            errors.note(self.catalog.add_for(RecordId::SIDE, &Vec::from_iter(&side.stats), side.span));
        }
        for ((id, _), record) in &known.records {
            errors.note(self.catalog.add_for(*id, &[record], span));
        }
        errors.finish()
    }

    pub(crate) fn check<T>(&self, result: diagnostic::Result<T>) -> Result<T> {
        result.map_err(|diagnostic| self.sources.error(diagnostic))
    }
}
