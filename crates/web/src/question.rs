//! The questions that have a report.

use serde::Deserialize;
use tsify::Tsify;
use warodds::workbench::{self, Forms};
use warodds::{Appraisal, Scenario, Tournament};

use crate::estimates;
use crate::method::{Method, with_settings};
use crate::refusal::Refusal;

/// A typical fight is picked by the odds of this many.
const RUNS_FOR_A_TYPICAL_FIGHT: u64 = 500;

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
        /// For each, settings of its own.
        #[serde(default)]
        changes: Vec<Vec<String>>,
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
        #[serde(default)]
        all: bool,
    },
    /// Lineups for a side, as `tune --fill` gives them.
    Propose {
        path: String,
        fill: String,
        each: Option<String>,
        goals: Vec<String>,
        #[serde(default)]
        budgets: Vec<String>,
        top: usize,
    },
    Credit {
        path: String,
        side: String,
    },
    Rate {
        path: String,
        unit: String,
        by: Option<String>,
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
    fn load(self, settings: &[String]) -> warodds::Result<Tournament> {
        let [budget, units, against] = [&self.budget, &self.units, &self.against].map(Option::as_deref);
        let mut tournament = Tournament::load_within(&self.path, &self.scenario, budget, &[], units, against)?;
        settings.iter().try_for_each(|setting| tournament.set(setting)).map(|()| tournament)
    }
}

pub fn answer(question: Question, method: Method) -> Result<Forms, Refusal> {
    let (runs, settings, options) = (method.runs, method.settings.clone(), method.options());
    let load = |path: String| with_settings(Scenario::load(path)?, &settings);
    Ok(match question {
        Question::Estimate { path } => Forms::of_odds(&estimates::estimate(&load(path)?, runs, options)?, false),
        Question::Odds { path, with_fights } => Forms::of_odds(&load(path)?.odds(&options)?, with_fights),
        Question::Typical { path } => {
            let odds = load(path)?.odds(&options.runs(RUNS_FOR_A_TYPICAL_FIGHT))?;
            workbench::typical_fight(&odds).ok_or_else(|| Refusal::Plain("no fight finishes".into()))?.into()
        }
        Question::Replay { path, run, wanted: None } => load(path)?.replay(run, &options)?.into(),
        Question::Replay { path, run, wanted: Some(wanted) } => {
            load(path)?.replay_where(&wanted, run, &options)?.into()
        }
        Question::Compare { paths, mut changes } => {
            changes.resize(paths.len(), Vec::new());
            let scenarios = paths.into_iter().zip(changes).map(|(path, own)| with_settings(load(path)?, &own));
            warodds::compare(&scenarios.collect::<Result<Vec<_>, _>>()?, &options)?.into()
        }
        Question::Sweep { path, varied } => load(path)?.sweep(&varied, &options)?.into(),
        Question::Tune { path, varied, goals, budgets, top } => {
            load(path)?.shortlist(&varied, &goals, &budgets, top, &options)?.into()
        }
        Question::Advise { path, name, step, all } => {
            let advise = if all { Scenario::advise_on_all } else { Scenario::advise };
            advise(&load(path)?, &name, step.as_deref(), &options)?.into()
        }
        Question::Propose { path, fill, each, goals, budgets, top } => {
            load(path)?.propose((&fill, each.as_deref()), &goals, &budgets, top, &options)?.into()
        }
        Question::Credit { path, side } => load(path)?.credit(&side, &options)?.into(),
        Question::Rate { path, unit, by, among } => {
            let mut appraisal = Appraisal::load(path, Some(&unit))?;
            settings.iter().try_for_each(|setting| appraisal.set(setting))?;
            let appraisal = by.as_deref().into_iter().fold(appraisal, Appraisal::by);
            among.iter().fold(appraisal, |appraisal, filter| appraisal.among(filter)).rate(&options)?.into()
        }
        Question::Plan { path } => load(path)?.plan(&options)?.into(),
        Question::Test { paths } => warodds::test(&paths, &settings, &options)?.into(),
        Question::Matrix { roster } => roster.load(&settings)?.matrix(&options)?.into(),
        Question::Teams { roster, size } => roster.load(&settings)?.teams(size, &options)?.into(),
        Question::Balance { roster, varied, goal } => roster.load(&settings)?.balance(&varied, &goal, &options)?.into(),
        Question::Roll { dice } => warodds::roll(&dice)?.into(),
    })
}
