//! How a question is to be worked out.

use serde::Deserialize;
use tsify::Tsify;
use warodds::{Options, Scenario};

use crate::relay::{self, Relay};

/// A question gets the same answer each time. `web/src/work/work.ts` has this too.
pub const USUAL_SEED: u64 = 1;
/// A browser gives a worker less than a machine gives a process.
const MEMORY: u64 = 1 << 30;

/// Each is as the command's flag of that name, and `settings` are those of `--set`.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Method {
    pub settings: Vec<String>,
    exact: bool,
    pub runs: Option<u64>,
    within: Option<f64>,
    seed: Option<u64>,
    max_steps: Option<u64>,
    best: Vec<String>,
    maximise: Option<String>,
    minimise: Option<String>,
    think: Option<u64>,
    relay: Option<Relay>,
}

impl Method {
    pub fn options(self) -> Options {
        let mut options = Options::new().usual_seed(USUAL_SEED).threads(1).memory(MEMORY);
        options = self.runs.into_iter().fold(options, Options::runs);
        options = self.within.into_iter().fold(options, Options::within);
        options = self.seed.into_iter().fold(options, Options::seed);
        options = self.max_steps.into_iter().fold(options, Options::max_steps);
        options = self.best.into_iter().fold(options, Options::best);
        options = self.maximise.into_iter().fold(options, Options::maximise);
        options = self.minimise.into_iter().fold(options, Options::minimise);
        options = self.think.into_iter().fold(options, Options::think);
        relay::watched(if self.exact { options.exact() } else { options }, self.relay)
    }
}

pub fn with_settings(mut scenario: Scenario, settings: &[String]) -> warodds::Result<Scenario> {
    settings.iter().try_for_each(|setting| scenario.set(setting)).map(|()| scenario)
}
