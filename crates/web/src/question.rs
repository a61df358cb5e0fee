//! The questions that have a report.

use std::cell::RefCell;

use serde::Deserialize;
use tsify::Tsify;
use warodds::workbench::{self, Estimator, Forms};
use warodds::{Appraisal, Options, Scenario, Tournament};

use crate::refusal::Refusal;
use crate::relay::{self, Relay};

/// The page gives the same answer each time. `web/src/work/work.ts` has this too.
pub const USUAL_SEED: u64 = 1;
/// A typical fight is picked by the odds of this many.
const RUNS_FOR_A_TYPICAL_FIGHT: u64 = 500;
/// A browser gives a worker less than a machine gives a process.
const MEMORY: u64 = 1 << 30;

#[derive(Deserialize, Tsify)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Question {
    Odds {
        path: String,
        #[serde(rename = "withFights")]
        with_fights: bool,
    },
    /// The odds from the method's runs, as soon as they can be had.
    Estimate {
        path: String,
    },
    Typical {
        path: String,
    },
    Replay {
        path: String,
        run: u64,
        wanted: Option<String>,
    },
    Compare {
        paths: Vec<String>,
    },
    Sweep {
        path: String,
        varied: Vec<String>,
    },
    Tune {
        path: String,
        varied: Vec<String>,
        goals: Vec<String>,
        budgets: Vec<String>,
        top: usize,
    },
    Advise {
        path: String,
        name: String,
        step: Option<String>,
    },
    /// Lineups for a side, as `tune --fill` gives them.
    Propose {
        path: String,
        fill: String,
        each: Option<String>,
        goals: Vec<String>,
        top: usize,
    },
    Credit {
        path: String,
        side: String,
    },
    Rate {
        path: String,
        unit: String,
        by: String,
        among: Option<String>,
    },
    Plan {
        path: String,
    },
    Test {
        paths: Vec<String>,
    },
    Matrix {
        roster: Roster,
    },
    Teams {
        roster: Roster,
        size: usize,
    },
    Balance {
        roster: Roster,
        varied: Vec<String>,
        goal: String,
    },
    Roll {
        dice: Vec<String>,
    },
}

/// The units of a library, under the rules of a scenario.
#[derive(Deserialize, Tsify)]
pub struct Roster {
    path: String,
    scenario: String,
    budget: Option<String>,
    units: Option<String>,
    against: Option<String>,
}

impl Roster {
    fn load(self) -> Result<Tournament, warodds::Error> {
        let [budget, units, against] = [&self.budget, &self.units, &self.against].map(Option::as_deref);
        Tournament::load_within(&self.path, &self.scenario, budget, &[], units, against)
    }
}

#[derive(Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Method {
    exact: bool,
    runs: Option<u64>,
    within: Option<f64>,
    think: Option<u64>,
    relay: Option<Relay>,
}

impl Method {
    pub fn options(self) -> Options {
        let mut options = Options::new().usual_seed(USUAL_SEED).threads(1).memory(MEMORY);
        options = self.runs.into_iter().fold(options, Options::runs);
        options = self.think.into_iter().fold(options, Options::think);
        options = self.within.into_iter().fold(options, Options::within);
        relay::watched(if self.exact { options.exact() } else { options }, self.relay)
    }
}

pub fn answer(question: Question, method: Method) -> Result<Forms, Refusal> {
    thread_local! {
        static ESTIMATOR: RefCell<Estimator> = RefCell::default();
    }
    let (runs, options) = (method.runs.unwrap_or(RUNS_FOR_A_TYPICAL_FIGHT), method.options());
    Ok(match question {
        Question::Estimate { path } => {
            let scenario = Scenario::load(path)?;
            let odds = ESTIMATOR.with_borrow_mut(|estimator| workbench::estimate(estimator, &scenario, runs, options));
            Forms::of_odds(&odds?, false)
        }
        Question::Odds { path, with_fights } => Forms::of_odds(&Scenario::load(path)?.odds(&options)?, with_fights),
        Question::Typical { path } => {
            let odds = Scenario::load(path)?.odds(&options.runs(RUNS_FOR_A_TYPICAL_FIGHT))?;
            workbench::typical_fight(&odds).ok_or_else(|| Refusal::Plain("no fight finishes".into()))?.into()
        }
        Question::Replay { path, run, wanted: None } => Scenario::load(path)?.replay(run, &options)?.into(),
        Question::Replay { path, run, wanted: Some(wanted) } => {
            Scenario::load(path)?.replay_where(&wanted, run, &options)?.into()
        }
        Question::Compare { paths } => {
            warodds::compare(&paths.iter().map(Scenario::load).collect::<Result<Vec<_>, _>>()?, &options)?.into()
        }
        Question::Sweep { path, varied } => Scenario::load(path)?.sweep(&varied, &options)?.into(),
        Question::Tune { path, varied, goals, budgets, top } => {
            Scenario::load(path)?.shortlist(&varied, &goals, &budgets, top, &options)?.into()
        }
        Question::Advise { path, name, step } => Scenario::load(path)?.advise(&name, step.as_deref(), &options)?.into(),
        Question::Propose { path, fill, each, goals, top } => {
            Scenario::load(path)?.propose((&fill, each.as_deref()), &goals, &[""; 0], top, &options)?.into()
        }
        Question::Credit { path, side } => Scenario::load(path)?.credit(&side, &options)?.into(),
        Question::Rate { path, unit, by, among } => {
            let appraisal = Appraisal::of(Scenario::load(path)?, &unit).by(&by);
            among.iter().fold(appraisal, |appraisal, filter| appraisal.among(filter)).rate(&options)?.into()
        }
        Question::Plan { path } => Scenario::load(path)?.plan(&options)?.into(),
        Question::Test { paths } => warodds::test(&paths, &[], &options)?.into(),
        Question::Matrix { roster } => roster.load()?.matrix(&options)?.into(),
        Question::Teams { roster, size } => roster.load()?.teams(size, &options)?.into(),
        Question::Balance { roster, varied, goal } => roster.load()?.balance(&varied, &goal, &options)?.into(),
        Question::Roll { dice } => warodds::roll(&dice)?.into(),
    })
}
