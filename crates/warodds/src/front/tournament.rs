//! A library of units, to be matched against each other.

use std::path::Path;

use super::host::{self, Disk};
use super::options::Options;
use crate::common::error::Result;
use crate::scenario::lineup::Lineup;
use crate::scenario::{Scenario, armies};
use crate::sources::loader::Loader;
use crate::study::balance::{self, result::Balance};
use crate::study::matrix::{self, result::Matrix};
use crate::study::teams::{self, result::Teams};

/// The units of a library, ready to be matched against each other.
#[derive(Clone, Debug)]
pub struct Tournament {
    all: Scenario,
}

impl Tournament {
    /// Reads a library, for `rules` or else those that it names. With a `budget` such as `cost=1000`, each unit
    /// comes in as large an army as that buys.
    ///
    /// # Errors
    /// If the library, the rules or the budget is wrong, or fewer than two units are valid.
    pub fn load(library: impl AsRef<Path>, rules: Option<&Path>, budget: Option<&str>) -> Result<Self> {
        Self::load_with_columns(library, rules, budget, &[])
    }

    /// As [`Tournament::load`], for a sheet with titles of its own. Each of `columns` is a stat and the title of the
    /// column that has it, as in `strength=Sp. Atk`.
    ///
    /// # Errors
    /// As for [`Tournament::load`], or if a stat or a column is not there.
    pub fn load_with_columns(
        library: impl AsRef<Path>,
        rules: Option<&Path>,
        budget: Option<&str>,
        columns: &[String],
    ) -> Result<Self> {
        Self::load_some(library, rules, budget, columns, None, None)
    }

    /// As [`Tournament::load_with_columns`], for only some `units`, which may meet only those that they are `against`.
    /// Each is a list of names and filters, such as `Ogre,Troll` or `creature=undead and challenge<=3`.
    ///
    /// ```
    /// # use warodds::{Options, Tournament};
    /// let tournament = Tournament::load_some("d20/monsters", None, None, &[], Some("Ogre"), Some("name=*zombie"))?;
    /// assert_eq!(tournament.matrix(&Options::new().runs(20))?.ranking.len(), 3);
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `load_with_columns`, or if a name or a filter finds no unit.
    pub fn load_some(
        library: impl AsRef<Path>,
        rules: Option<&Path>,
        budget: Option<&str>,
        columns: &[String],
        units: Option<&str>,
        against: Option<&str>,
    ) -> Result<Self> {
        Self::open(library.as_ref(), [rules, None], columns, [budget, units, against])
    }

    /// As [`Tournament::load_some`], under a scenario's rules, params, named records and summons. The scenario's columns for the
    /// library hold too, and so do its seed and its best play. Its other libraries can be named, and take no part.
    ///
    /// # Errors
    /// As for `load_some`, or if those parts of the scenario are wrong.
    pub fn load_within(
        library: impl AsRef<Path>,
        scenario: impl AsRef<Path>,
        budget: Option<&str>,
        columns: &[String],
        units: Option<&str>,
        against: Option<&str>,
    ) -> Result<Self> {
        Self::open(library.as_ref(), [None, Some(scenario.as_ref())], columns, [budget, units, against])
    }

    fn open(library: &Path, paths: [Option<&Path>; 2], columns: &[String], texts: [Option<&str>; 3]) -> Result<Self> {
        let [rules, scenario] = paths.map(|path| path.map(|path| path.display().to_string()));
        let [budget, units, against] = texts.map(|text| text.map(str::to_owned));
        let lineup = Lineup { rules, scenario, budget, columns: columns.into(), units, against };
        Ok(Self { all: armies::open(Loader::new(Disk), library, &lineup)? })
    }

    /// The files that it was read from, with those of its rules.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.all.files()
    }

    /// Changes a param or a unit, as [`Scenario::set`] does. A unit with a new price is bought again.
    ///
    /// # Errors
    /// As for [`Scenario::set`].
    pub fn set(&mut self, setting: &str) -> Result<()> {
        armies::change(&mut self.all, setting)
    }

    /// Fights every match.
    ///
    /// ```
    /// # use warodds::{Options, Tournament};
    /// let matrix = Tournament::load("d20", None, None)?.matrix(&Options::new().runs(20).seed(1))?;
    /// assert!(matrix.ranking[0].score > matrix.ranking[10].score);
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are too many, if none is valid, or if the budget buys fewer than two armies.
    pub fn matrix(&self, options: &Options) -> Result<Matrix> {
        matrix::matrix(&self.all, &options.plan([&self.all])?)
    }

    /// Fights random teams of `size` units, and finds what each unit and each pair adds to one.
    ///
    /// # Errors
    /// If there are too few units for such teams, if there are two lists, or if no match is valid.
    pub fn teams(&self, size: usize, options: &Options) -> Result<Teams> {
        teams::teams(&self.all, size, &options.plan([&self.all])?)
    }

    /// Finds small changes among `varied`, such as `["*.health=-50%..+50%"]`, that meet a `goal`: `matchups=45%..55%` for every
    /// match, or `scores=45%..55%` for each unit's mean.
    ///
    /// # Errors
    /// If a path, its values or the goal is wrong, or if the rules fail in a match of the units as they are.
    pub fn balance(&self, varied: &[impl AsRef<str>], goal: &str, options: &Options) -> Result<Balance> {
        let varied = Vec::from_iter(varied.iter().map(AsRef::as_ref));
        let balance = balance::balance(&self.all, &varied, goal, &options.plan([&self.all])?)?;
        let mark = if self.files().next().is_some_and(host::has_mark) { "\u{feff}" } else { "" };
        Ok(Balance { library: balance.library.map(|text| format!("{mark}{text}")), ..balance })
    }
}
