//! The questions that have a report.

use serde::Deserialize;
use serde_json::{Value, json};
use warodds::{Options, Report, Scenario, Tournament, workbench};

use crate::refusal::Refusal;
use crate::relay::{self, Relay};

/// A typical fight is picked by the odds of this many.
const RUNS_FOR_A_TYPICAL_FIGHT: u64 = 500;
/// A browser gives a worker less than a machine gives a process.
const MEMORY: u64 = 1 << 30;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Question {
    Odds {
        path: String,
        with_fights: bool,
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
    Matrix {
        path: String,
        /// It gives the params.
        scenario: String,
        rules: String,
        budget: Option<String>,
        columns: Vec<String>,
        units: Option<String>,
        against: Option<String>,
    },
    Roll {
        dice: Vec<String>,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Method {
    seed: u64,
    exact: bool,
    runs: Option<u64>,
    within: Option<f64>,
    best: Vec<String>,
    relay: Option<Relay>,
}

impl Method {
    fn options(self) -> Options {
        let mut options = Options::new().seed(self.seed).threads(1).memory(MEMORY);
        options = self.best.into_iter().fold(options, Options::best);
        options = self.runs.into_iter().fold(options, Options::runs);
        options = self.within.into_iter().fold(options, Options::within);
        relay::watched(if self.exact { options.exact() } else { options }, self.relay)
    }
}

pub fn answer(question: Question, method: Method) -> Result<Value, Refusal> {
    let options = method.options();
    Ok(match question {
        Question::Odds { path, with_fights } => {
            let odds = Scenario::load(path)?.odds(&options)?;
            let page = if with_fights { odds.to_html() } else { workbench::plain_page(&odds) };
            json!({ "json": odds.to_json(), "html": page, "csv": odds.to_csv() })
        }
        Question::Typical { path } => {
            let odds = Scenario::load(path)?.odds(&options.runs(RUNS_FOR_A_TYPICAL_FIGHT))?;
            forms(&workbench::typical_fight(&odds).ok_or_else(|| Refusal::Plain("no fight finishes".into()))?, None)
        }
        Question::Replay { path, run, wanted: None } => forms(&Scenario::load(path)?.replay(run, &options)?, None),
        Question::Replay { path, run, wanted: Some(wanted) } => {
            forms(&Scenario::load(path)?.replay_where(&wanted, run, &options)?, None)
        }
        Question::Compare { paths } => {
            let comparison =
                warodds::compare(&paths.iter().map(Scenario::load).collect::<Result<Vec<_>, _>>()?, &options)?;
            forms(&comparison, Some(comparison.to_csv()))
        }
        Question::Sweep { path, varied } => {
            let sweep = Scenario::load(path)?.sweep(&varied, &options)?;
            forms(&sweep, Some(sweep.to_csv()))
        }
        Question::Tune { path, varied, goals, budgets, top } => {
            let tuning = Scenario::load(path)?.shortlist(&varied, &goals, &budgets, top, &options)?;
            forms(&tuning, Some(tuning.to_csv()))
        }
        Question::Advise { path, name, step } => {
            forms(&Scenario::load(path)?.advise(&name, step.as_deref(), &options)?, None)
        }
        Question::Matrix { path, scenario, rules, budget, columns, units, against } => {
            let [budget, units, against] = [&budget, &units, &against].map(Option::as_deref);
            let mut tournament = Tournament::load_some(path, Some(rules.as_ref()), budget, &columns, units, against)?;
            for setting in workbench::params_of(&scenario)? {
                tournament.set(&setting)?;
            }
            let matrix = tournament.matrix(&options)?;
            forms(&matrix, Some(matrix.to_csv()))
        }
        Question::Roll { dice } => {
            let rolls = warodds::roll(&dice)?;
            forms(&rolls, Some(rolls.to_csv()))
        }
    })
}

fn forms(result: &impl Report, csv: Option<String>) -> Value {
    json!({ "json": result.to_json(), "html": result.to_html(), "csv": csv })
}
