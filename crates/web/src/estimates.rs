//! Quick odds of a fight that is asked about again and again, with other numbers each time.

use std::cell::RefCell;

use serde::Serialize;
use tsify::Tsify;
use warodds::workbench::{self, Estimator};
use warodds::{Odds, Options, Report, Scenario};

use crate::method::{Method, with_settings};

const USUAL_RUNS: u64 = 2000;

thread_local! {
    static ESTIMATOR: RefCell<Estimator> = RefCell::default();
}

pub fn estimate(scenario: &Scenario, runs: Option<u64>, options: Options) -> warodds::Result<Odds> {
    ESTIMATOR.with_borrow_mut(|kept| workbench::estimate(kept, scenario, runs.unwrap_or(USUAL_RUNS), options))
}

/// The odds with no report, which would take longer than they do.
#[derive(Serialize, Tsify)]
pub struct Live {
    json: String,
    /// How many fights this worker has compiled for estimates.
    compiled: usize,
}

/// A worker that is asked this serves one scenario, and so reads it only once.
pub fn live(path: &str, method: Method) -> warodds::Result<Live> {
    thread_local! {
        static SCENARIO: RefCell<Option<Scenario>> = const { RefCell::new(None) };
    }
    if SCENARIO.with_borrow(Option::is_none) {
        SCENARIO.set(Some(Scenario::load(path)?));
    }
    let scenario = SCENARIO.with_borrow(Clone::clone).expect("it has just been read");
    let odds = estimate(&with_settings(scenario, &method.settings)?, method.runs, method.options())?;
    Ok(Live { json: odds.to_json(), compiled: ESTIMATOR.with_borrow(|kept| kept.compiled) })
}
