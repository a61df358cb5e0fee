//! A question that is asked of a scenario at many points, and how it travels.

use std::sync::{Arc, Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::common::error::{Details, Result};
use crate::scenario::Scenario;

/// What is asked of a scenario at each of many points, here or on a cluster.
pub(crate) trait Question: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Tells a worker which question it is.
    const NAME: &str;
    /// Whether one point's own runs can be spread.
    const SPREADS_RUNS: bool = false;
    /// Whether an error makes the answers at later points worthless.
    const STOPS_AT_ERROR: bool = false;
    /// Whether a point may be asked again with more runs. It then keeps its program and its totals.
    const RETURNS: bool = false;
    type Point: Serialize + DeserializeOwned + Sync;
    type Answer: Serialize + DeserializeOwned + Send;

    fn answer(&self, scenario: &Scenario, point: &Self::Point, plan: &Plan) -> Result<Self::Answer>;

    /// The one fight that a point stands for, if it can share a program with those of other points.
    fn fight_at(&self, _: &Scenario, _: &Self::Point) -> Option<Scenario> {
        None
    }

    /// How many runs each point gets, unless the plan says.
    fn runs(&self) -> Option<u64> {
        None
    }

    /// What a point counts for in the progress.
    fn weight(_: &Self::Point) -> u64 {
        1
    }
}

/// What a question makes ready once in each process, for all its points. It does not travel.
pub(crate) struct Once<T>(Mutex<Option<Arc<T>>>);

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Once<T> {
    pub fn get_or_make(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        Ok(match &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(made) => made.clone(),
            unset => unset.insert(make()?.into()).clone(),
        })
    }
}

/// All that a worker needs before its tasks, each of which is some points.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub scenario: String,
    pub name: String,
    pub question: String,
    pub plan: Plan,
}

/// Some points, which are all of one family if they have any. Each is with its place in that.
#[derive(Serialize, Deserialize)]
pub(super) struct Task<Point, Family> {
    pub family: Option<Family>,
    pub points: Vec<(Point, usize)>,
}

/// A worker's answers to the points of one task.
pub(super) type Reply<Q> = Vec<std::result::Result<<Q as Question>::Answer, Details>>;
