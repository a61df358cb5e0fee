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
}
