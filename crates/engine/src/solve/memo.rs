//! The calls that have been solved, by what they read.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::graph::sink;

#[derive(Default)]
pub struct Summaries {
    pub by_call: FxHashMap<usize, Memo>,
    pub spare_key: Vec<i64>,
    pub spare_fingerprints: Vec<u128>,
    pub bytes: u64,
}

#[derive(Default)]
pub struct Memo {
    pub known: FxHashMap<Box<[i64]>, Rc<Summary>>,
    pub hits: usize,
    pub work: u64,
    pub abandoned: bool,
}

#[derive(Default)]
pub struct Summary {
    pub chances: Vec<f64>,
    /// For each outcome: the changed cells, whether each unit is active, and the results.
    pub words: Vec<i64>,
    /// For each outcome, the mean of each tally.
    pub tallies: Vec<f64>,
    pub sinks: [f64; sink::COUNT],
    /// The chance that the call returns, and the mean of each tally over all its outcomes.
    pub returning: f64,
    pub mean_tallies: Vec<f64>,
}

impl Summary {
    /// Works out those sums, once it has all its outcomes.
    pub fn add_up(&mut self, tallies: usize) {
        let weighed = |tally: usize| self.chances.iter().zip(self.tallies.iter().skip(tally).step_by(tallies));
        self.mean_tallies =
            (0..tallies).map(|tally| weighed(tally).map(|(chance, mean)| chance * mean).sum()).collect();
        self.returning = self.chances.iter().sum();
    }
}
