//! What lowering starts from: a scenario, checked against its rules.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::Span;
use warodds_lang::rules::map::{Drawing, Flaw};
use warodds_lang::rules::{Formula, Rules};
use warodds_lang::types::RecordId;

use crate::program::{Aim, Secrecy};

/// The move that answers `none`.
pub const PASS: i32 = -2;

/// Every side has a unit, though that may wait to be summoned.
pub struct Setup<'a> {
    pub rules: &'a Rules,
    pub params: Datum,
    pub sides: Vec<Side>,
    pub catalog: &'a Catalog,
    pub measures: &'a [Formula],
    /// If not, a tally is kept only where the rules or a measure read it.
    pub reports_tallies: bool,
    /// For each decision, its answer in each round: a unit, a bool, a variant, one of the catalog's answers or numbers,
    /// [`PASS`], or -1 for no move.
    pub moves: &'a [Vec<i32>],
    /// The sides that play best.
    pub best: &'a [usize],
    pub aim: Option<Aim>,
}

/// What the names in the data stand for. It has every [`Datum::Named`] in the setup and in the rules' constants.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub records: BTreeMap<(RecordId, Arc<str>), Datum>,
    pub templates: Vec<Arc<str>>,
    /// The names of the records that moves choose.
    pub answers: Vec<Arc<str>>,
    /// The ints that moves choose.
    pub numbers: Vec<i64>,
}

#[derive(Clone)]
pub struct Side {
    pub name: Arc<str>,
    /// The first is its name.
    pub stats: Datum,
    /// Those that start, and then those that wait to be summoned.
    pub units: Vec<Unit>,
    /// For each template, which of `units` are kept for it, unless this side was not expected to summon it.
    pub reserves: Vec<Option<Range<usize>>>,
}

#[derive(Clone)]
pub struct Unit {
    /// What the log calls it.
    pub id: Arc<str>,
    pub stats: Datum,
    /// The one of the catalog's that a summoned copy of it comes from.
    pub template: Option<usize>,
    /// Where a fault in its stats is shown.
    pub span: Span,
}

impl Side {
    pub fn starters(&self) -> usize {
        self.units.len() - self.reserves.iter().flatten().map(Range::len).sum::<usize>()
    }
}

impl Setup<'_> {
    pub fn secrecy(&self) -> Secrecy {
        match () {
            () if self.best.is_empty() => Secrecy::Open,
            () if self.rules.has_secrets() => Secrecy::Secrets,
            () if self.rules.has_together => Secrecy::Together,
            () => Secrecy::Open,
        }
    }

    /// It is empty if the rules have no map.
    pub fn drawing(&self) -> Result<Drawing, Flaw> {
        let Some(map) = self.rules.map else { return Ok(Drawing::default()) };
        map.drawing_of(&self.params, |id, record| match record {
            Datum::Named(name) => &self.catalog.records[&(id, name.clone())],
            _ => record,
        })
    }

    /// For each unit, whether it starts the fight.
    pub fn starts(&self) -> Vec<bool> {
        let of_side = |side: &Side| {
            let starters = side.starters();
            (0..side.units.len()).map(move |unit| unit < starters)
        };
        self.sides.iter().flat_map(of_side).collect()
    }
}
