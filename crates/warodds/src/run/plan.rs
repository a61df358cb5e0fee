//! How a job is to be done, with nothing left to ask the system for.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use warodds_engine::Program;

use super::checkpoints::Checkpoints;
use super::cluster::Cluster;
use crate::common::error::Result;
use crate::common::text::folded;
use crate::scenario::Scenario;
use crate::scenario::fight::{Fight, Matchup, Measured};
use crate::scenario::players::{Aim, Players};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Request {
    Auto,
    Exact,
    Runs(u64),
    Within(f64),
}

/// How far a long job has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being counted, such as `runs`, `states` or `points`.
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there will be, if that is known.
    pub total: Option<u64>,
}

pub(crate) type Monitor = Arc<dyn Fn(Progress) -> bool + Send + Sync>;

/// A caller's options, checked and completed. What decides the result can travel to a worker.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub request: Request,
    pub seed: u64,
    pub max_steps: Option<u64>,
    pub memory: u64,
    /// Whether the rules' tables are worked out too. A study has no use for them.
    pub has_tables: bool,
    /// Whether a replay tells of calls, events and rolls too.
    pub has_trace: bool,
    /// The names of the sides that the caller has play best. See [`Plan::best_in`].
    pub best: Vec<String>,
    /// What the first of those plays for, if that is not to win.
    pub aim: Option<Aim>,
    /// The playouts for each choice, if they are to search.
    pub think: Option<u32>,
    #[serde(skip)]
    pub threads: usize,
    #[serde(skip)]
    pub monitor: Option<Monitor>,
    #[serde(skip)]
    pub cluster: Option<Arc<dyn Cluster>>,
    /// Only the plan for one point of a study can have this.
    #[serde(skip)]
    pub member: Option<Member>,
}

/// A point's place in a [family](super::family), and what that shares.
#[derive(Clone)]
pub(crate) struct Member {
    pub(super) program: Arc<Program>,
    pub(super) measured: Arc<Measured>,
    pub(super) place: usize,
    /// Of the program's features, the share that this point has.
    pub share: f64,
    /// Only if its study may return to it.
    pub checkpoints: Option<Arc<Checkpoints>>,
}

impl Plan {
    pub fn fight<'a>(&self, scenario: &'a Scenario) -> Result<Fight<'a>> {
        scenario.fight_with(self.max_steps, self.has_tables, self.best_in(scenario))
    }

    /// The fight of the point in hand with its program for sampling, if it shares that with other points.
    pub fn shared_fight<'a>(&self, scenario: &'a Scenario) -> Option<(Matchup<'a>, Program)> {
        let Member { program, measured, place, .. } = self.member.as_ref()?;
        Some((scenario.matchup(measured, self.max_steps).ok()?, program.bind(*place)))
    }

    /// The sides that play best: the caller's, or else the scenario's own. The caller's `none` is nobody, unless a side is called so.
    pub fn best_in<'a>(&'a self, scenario: &'a Scenario) -> Players<'a> {
        let is_none = |name: &str| folded(name) == "none";
        let sides: &[String] = match &self.best[..] {
            [] => &scenario.best,
            [only] if is_none(only) && !scenario.sides.iter().any(|side| is_none(&side.name)) => &[],
            named => named,
        };
        let for_first = |aim: &'a Option<Aim>| aim.as_ref().zip(sides.first().map(String::as_str));
        Players { sides, aim: for_first(&self.aim).or(scenario.players().aim).or(for_first(&scenario.aim)) }
    }

    /// Tells the monitor how far the job has got, and says whether to go on.
    pub fn report(&self, unit: &'static str, done: u64, total: Option<u64>) -> bool {
        self.monitor.as_ref().is_none_or(|monitor| monitor(Progress { unit, done, total }))
    }
}
