//! Matches between builds of the units, on one seed. None is fought twice.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::dials::{Build, Dial};
use crate::common::error::{Error, Result};
use crate::odds::figures::Mean;
use crate::run::plan::Plan;
use crate::run::result::Play;
use crate::scenario::Scenario;
use crate::scenario::armies::SIDES;
use crate::scenario::lineup::Army;
use crate::study::base::Study;
use crate::study::base::bouts::{Bout, Bouts, Outcome};

/// A unit, by its place among the armies, with its stats.
pub(super) type Fighter = (usize, Build);

/// The score of each unit against each. Against itself it is a half.
pub(super) type Table = Vec<Vec<f64>>;

pub(super) struct Arena<'a> {
    all: &'a Scenario,
    armies: &'a [Army],
    plan: Plan,
    pub question: Bouts,
    known: FxHashMap<[Fighter; 2], Result<Outcome>>,
    pub play: Option<Play>,
    pub cut_off: usize,
}

impl<'a> Arena<'a> {
    pub fn new(all: &'a Scenario, armies: &'a [Army], question: Bouts, plan: Plan) -> Self {
        Self { all, armies, plan, question, known: FxHashMap::default(), play: None, cut_off: 0 }
    }

    /// Fights each pair from both sides of the table.
    pub fn fight(&mut self, dials: &[Vec<Dial>], pairs: impl Iterator<Item = [Fighter; 2]>) -> Result<()> {
        let seats = pairs.flat_map(|[a, b]| [[a.clone(), b.clone()], [b, a]]);
        let new = IndexSet::<[Fighter; 2]>::from_iter(seats.filter(|pair| !self.known.contains_key(pair)));
        let bouts = Vec::from_iter(new.iter().map(|pair| self.bout(dials, pair)));
        for (pair, outcome) in new.into_iter().zip(Study::new(&self.plan).ask(self.all, &self.question, &bouts)) {
            let outcome = outcome.ok_or_else(Error::interrupted)?;
            if let Ok(outcome) = &outcome {
                self.play = Play::of_all(self.play.iter().chain(&outcome.play));
                self.cut_off += usize::from(outcome.any_cut_off);
            }
            self.known.insert(pair, outcome);
        }
        Ok(())
    }

    fn bout(&self, dials: &[Vec<Dial>], pair: &[Fighter; 2]) -> Bout {
        let settings = SIDES.iter().zip(pair).flat_map(|(side, (unit, build))| {
            let changed = dials[*unit].iter().zip(build).filter(|&(dial, &place)| place != dial.own);
            changed.map(move |(dial, &place)| format!("{side}.*.{}={}", dial.stat, dial.values[place]))
        });
        Bout { sides: pair.each_ref().map(|(unit, _)| vec![self.armies[*unit]]), settings: settings.collect(), luck: 0 }
    }

    fn both_ways(&self, a: &Fighter, b: &Fighter) -> Result<[&Outcome; 2]> {
        let outcome = |first: &Fighter, second: &Fighter| {
            self.known[&[first.clone(), second.clone()]].as_ref().map_err(Clone::clone)
        };
        Ok([outcome(a, b)?, outcome(b, a)?])
    }

    /// Whether half of the fights of a pair that has been fought have no winner. Its score is then near a half whoever is better.
    pub fn is_mostly_drawn(&self, a: &Fighter, b: &Fighter) -> Result<bool> {
        Ok(self.both_ways(a, b)?.iter().map(|outcome| outcome.undecided).sum::<f64>() >= 1.0)
    }

    /// That of `a`, in a pair that has been fought. It is an error if the rules fail with these stats.
    pub fn score(&self, a: &Fighter, b: &Fighter) -> Result<Mean> {
        let [first, second] = self.both_ways(a, b)?.map(|outcome| outcome.score);
        let mean = |ours: f64, theirs: f64| (ours + 1.0 - theirs) / 2.0;
        Ok(Mean {
            mean: mean(first.mean, second.mean),
            low: mean(first.low, second.high),
            high: mean(first.high, second.low),
        })
    }

    /// The outer error stops the search, and the inner one is of these `builds` alone.
    pub fn table(&mut self, dials: &[Vec<Dial>], builds: &[Build]) -> Result<Result<Table>> {
        let fighter = |unit: usize| (unit, builds[unit].clone());
        let pairs = || (0..builds.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
        self.fight(dials, pairs().map(|pair| pair.map(fighter)))?;
        let mut table = vec![vec![0.5; builds.len()]; builds.len()];
        let filled = pairs().try_for_each(|[a, b]| {
            let score = self.score(&fighter(a), &fighter(b))?.mean;
            (table[a][b], table[b][a]) = (score, 1.0 - score);
            Ok(())
        });
        Ok(filled.map(|()| table))
    }
}

/// A unit's score against all the others.
pub(super) fn mean_of(row: &[f64]) -> f64 {
    (row.iter().sum::<f64>() - 0.5) / (row.len() - 1) as f64
}
