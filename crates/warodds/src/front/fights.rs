//! The raw data of a sample.

use super::options::Options;
use crate::common::command;
use crate::common::error::{Error, Result};
use crate::odds::figures::Odds;
use crate::report::csv;
use crate::run::plan::{Plan, Request};
use crate::scenario::Scenario;
use crate::study::fights::Runs;

/// With no method named.
const USUAL_RUNS: u64 = 10_000;

/// CSV with a row for each run of a sample, in pieces that are fought as they are asked for.
///
/// Its columns are `run`, `winner`, `rounds`, each measure, and each unit's health and tallies.
pub struct Fights {
    /// The odds from these very runs.
    pub odds: Odds,
    runs: Runs,
}

impl Scenario {
    /// Samples the odds, and then gives each of those fights. With no method named there are 10,000.
    ///
    /// ```
    /// # use warodds::{Options, Scenario};
    /// let csv: String = Scenario::load("risk")?.fights(&Options::new().runs(3))?.collect::<Result<_, _>>()?;
    /// assert!(csv.starts_with("run,winner,rounds,") && csv.lines().count() == 4);
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`odds`](Self::odds), or if `options` ask for exact odds.
    pub fn fights(&self, options: &Options) -> Result<Fights> {
        let plan = options.plan([self])?;
        let options = match plan.request {
            Request::Exact => return Err(Error::input(command::FIGHTS_ARE_SAMPLED)),
            Request::Auto => options.clone().runs(USUAL_RUNS),
            Request::Runs(_) | Request::Within(_) => options.clone(),
        };
        let odds = self.odds(&options.seed(plan.seed))?;
        if odds.partial {
            return Err(Error::interrupted());
        }
        let (runs, think) = (odds.runs.unwrap_or(0), odds.play.as_ref().and_then(|play| play.think));
        Ok(Fights { runs: Runs::new(self, runs, &Plan { request: Request::Runs(runs), think, ..plan })?, odds })
    }
}

impl Iterator for Fights {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Result<String>> {
        Some(self.runs.next_part()?.map(|(first, rows)| csv::fights(&self.runs.heading, first, &rows)))
    }
}
