//! How to work odds out.

use std::sync::Arc;

use super::host;
use crate::common::command;
use crate::common::error::{Error, Result};
use crate::odds::figures::Odds;
use crate::odds::sampled::Listener;
use crate::run::cluster::Cluster;
use crate::run::plan::{Monitor, Plan, Progress, Request};
use crate::scenario::Scenario;
use crate::scenario::players::Aim;

const MOST_RUNS: u64 = 1_000_000_000_000;
const MOST_PLAYOUTS: u64 = 1_000_000;
const MOST_THREADS: usize = 1024;

/// The method, the seed and the limits. By default odds are exact when that is quick, and sampled otherwise.
#[derive(Clone)]
pub struct Options {
    request: Request,
    seed: Option<u64>,
    usual_seed: Option<u64>,
    threads: Option<usize>,
    max_steps: Option<u64>,
    memory: u64,
    best: Vec<String>,
    aim: Option<Aim>,
    think: Option<u64>,
    has_trace: bool,
    pub(super) monitor: Option<Monitor>,
    pub(super) listener: Option<Arc<Listener>>,
    pub(super) cluster: Option<Arc<dyn Cluster>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            request: Request::Auto,
            seed: None,
            usual_seed: None,
            threads: None,
            max_steps: None,
            memory: 2 << 30,
            best: Vec::new(),
            aim: None,
            think: None,
            has_trace: false,
            monitor: None,
            listener: None,
            cluster: None,
        }
    }
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Solves exactly, or fails if the fight is too large.
    #[must_use]
    pub fn exact(self) -> Self {
        Self { request: Request::Exact, ..self }
    }

    /// Samples this many fights.
    #[must_use]
    pub fn runs(self, runs: u64) -> Self {
        Self { request: Request::Runs(runs), ..self }
    }

    /// Samples until every outcome and yes/no measure is known to within this probability: 0.001 is 0.1 points.
    #[must_use]
    pub fn within(self, error: f64) -> Self {
        Self { request: Request::Within(error), ..self }
    }

    /// Fixes the random streams. Without a seed here or in the scenario, one is drawn and reported.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The seed for a scenario that has none, in place of one that is drawn.
    #[must_use]
    pub fn usual_seed(self, seed: u64) -> Self {
        Self { usual_seed: Some(seed), ..self }
    }

    /// Uses this many threads, and not one for each core. Results do not depend on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Cuts a fight off after this many passes of the rules' loops.
    #[must_use]
    pub fn max_steps(self, max_steps: u64) -> Self {
        Self { max_steps: Some(max_steps), ..self }
    }

    /// Lets an exact solution use about this many bytes. The default is 2 GB.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Has this side make the decisions that it owns so as to score most: 1 for a win, and a half for a draw or a fight with
    /// no end. With two sides, both may. The play is solved when that is quick or [`exact`](Self::exact) is asked for, and
    /// otherwise searched. This takes the place of a scenario's own `best`, and `none` turns that off.
    #[must_use]
    pub fn best(mut self, side: impl Into<String>) -> Self {
        self.best.push(side.into());
        self
    }

    /// Has the first side that plays [best](Self::best) play for the highest mean of a measure, and any second against that.
    #[must_use]
    pub fn maximise(self, measure: impl Into<String>) -> Self {
        Self { aim: Some(Aim { measure: measure.into(), is_lowest: false }), ..self }
    }

    /// As [`maximise`](Self::maximise), for the lowest mean.
    #[must_use]
    pub fn minimise(self, measure: impl Into<String>) -> Self {
        Self { aim: Some(Aim { measure: measure.into(), is_lowest: true }), ..self }
    }

    /// Searches for the [best](Self::best) play, with this many playouts for each decision. A game with secrets is
    /// solved all the same, since a search would see those.
    #[must_use]
    pub fn think(self, playouts: u64) -> Self {
        Self { think: Some(playouts), ..self }
    }

    /// Has a replay tell of the rules' calls, events and rolls too.
    #[must_use]
    pub fn trace(self) -> Self {
        Self { has_trace: true, ..self }
    }

    /// Calls `monitor` now and then, from any thread. If it gives `false`, the job stops with what it has.
    #[must_use]
    pub fn monitor(self, monitor: impl Fn(Progress) -> bool + Send + Sync + 'static) -> Self {
        Self { monitor: Some(Arc::new(monitor)), ..self }
    }

    /// Where [`Scenario::odds`] finds the [best](Self::best) play with no method named, calls `listener` with the odds so
    /// far: at once those of a hasty search, and then ever surer ones. It changes no result.
    #[must_use]
    pub fn estimates(self, listener: impl Fn(&Odds) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    pub(super) fn with_usual_seed(&self) -> Self {
        self.clone().seed(self.seed.unwrap_or(1))
    }

    /// Checks the options. What they leave open is for the scenarios to say, or else the system.
    pub(super) fn plan<'a>(&self, scenarios: impl IntoIterator<Item = &'a Scenario>) -> Result<Plan> {
        let scenarios = Vec::from_iter(scenarios);
        self.check(!self.best.is_empty() || scenarios.iter().any(|scenario| !scenario.best.is_empty()))?;
        let Self {
            request,
            seed,
            usual_seed,
            threads,
            max_steps,
            memory,
            best,
            aim,
            think,
            has_trace,
            monitor,
            cluster,
            ..
        } = self.clone();
        let think = think.map(|think| think as u32);
        let seed = seed.or(scenarios.iter().find_map(|scenario| scenario.seed)).or(usual_seed);
        let (seed, threads) = (seed.unwrap_or_else(host::draw_seed), threads.unwrap_or_else(host::cores));
        Ok(Plan {
            member: None,
            request,
            seed,
            max_steps,
            memory,
            has_tables: false,
            has_trace,
            best,
            aim,
            think,
            threads,
            monitor,
            cluster,
        })
    }

    fn check(&self, has_best: bool) -> Result<()> {
        let fault = match self.request {
            Request::Runs(runs) if !(1..=MOST_RUNS).contains(&runs) => "the number of runs must be from 1 to 10^12",
            Request::Within(error) if !(1e-6..=0.5).contains(&error) => "the margin must be from 0.0001% to 50%",
            _ if self.threads.is_some_and(|threads| !(1..=MOST_THREADS).contains(&threads)) => {
                "the number of threads must be from 1 to 1,024"
            }
            _ if self.max_steps == Some(0) => "the most steps must be at least 1",
            _ if self.think.is_some_and(|think| !(1..=MOST_PLAYOUTS).contains(&think)) => {
                "the playouts for each decision must be from 1 to 1,000,000"
            }
            _ if self.think.is_some() && !has_best => command::THINK_NEEDS_BEST,
            _ if self.aim.is_some() && !has_best => command::AIM_NEEDS_BEST,
            Request::Exact if self.think.is_some() => command::THINK_IS_NOT_EXACT,
            _ => return Ok(()),
        };
        Err(Error::input(fault))
    }
}
