//! Scenarios, and the jobs that they start.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use warodds::{
    Appraisal, Comparison, Credit, Matrix, Odds, Options, Rating, Sweep, Teams, TestRun, Tournament, Tuning, cluster,
};

use crate::job::{Job, Method};
use crate::report::Report;
use crate::threads::detached;

#[pyclass(frozen, module = "warodds._native")]
pub struct Scenario(Arc<warodds::Scenario>);

impl Scenario {
    fn made(py: Python, make: impl FnOnce() -> warodds::Result<warodds::Scenario> + Send) -> PyResult<Self> {
        Ok(Self(detached(py, make)?.into()))
    }

    fn start(
        &self,
        method: &Method,
        work: impl FnOnce(&warodds::Scenario, &Options) -> warodds::Result<Report> + Send + 'static,
    ) -> PyResult<Job> {
        let scenario = self.0.clone();
        Job::start(method, move |options| Ok(work(&scenario, options)?.into()))
    }
}

#[pymethods]
impl Scenario {
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        Self::made(py, || warodds::Scenario::load(path))
    }

    #[staticmethod]
    fn from_toml(py: Python, text: &str, folder: PathBuf) -> PyResult<Self> {
        Self::made(py, || warodds::Scenario::from_toml(text, folder))
    }

    #[staticmethod]
    fn unpack(py: Python, text: &str) -> PyResult<Self> {
        Self::made(py, || cluster::unpack(text))
    }

    fn pack(&self) -> String {
        cluster::pack(&self.0)
    }

    fn title(&self) -> &str {
        self.0.title()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    fn show(&self, py: Python, names: Vec<String>) -> PyResult<String> {
        detached(py, || self.0.show(&names))
    }

    fn changed(&self, py: Python, settings: Vec<String>, flag: &str) -> PyResult<Self> {
        Self::made(py, || {
            let mut changed = (*self.0).clone();
            for setting in &settings {
                changed.set_by(flag, setting)?;
            }
            Ok(changed)
        })
    }

    fn odds(&self, histograms: Vec<String>, method: Method) -> PyResult<Job> {
        self.start(&method, move |scenario, options| {
            Ok(Report::with_csv(scenario.odds_with_histograms(&histograms, options)?, Odds::to_csv))
        })
    }

    fn fights(&self, method: Method) -> PyResult<Job> {
        self.start(&method, |scenario, options| Report::of_fights(scenario.fights(options)?))
    }

    fn replay(&self, run: u64, wanted: Option<String>, trace: bool, method: Method) -> PyResult<Job> {
        self.start(&method, move |scenario, options| {
            let options = &if trace { options.clone().trace() } else { options.clone() };
            let replay = match wanted {
                Some(formula) => scenario.replay_where(&formula, run, options),
                None => scenario.replay(run, options),
            };
            replay.map(Report::of_replay)
        })
    }

    fn sweep(&self, varied: Vec<String>, method: Method) -> PyResult<Job> {
        self.start(&method, move |scenario, options| {
            Ok(Report::with_csv(scenario.sweep(&varied, options)?, Sweep::to_csv))
        })
    }

    fn tune(
        &self,
        varied: Vec<String>,
        goals: Vec<String>,
        budgets: Vec<String>,
        top: usize,
        method: Method,
    ) -> PyResult<Job> {
        self.start(&method, move |scenario, options| {
            Ok(Report::with_csv(scenario.shortlist(&varied, &goals, &budgets, top, options)?, Tuning::to_csv))
        })
    }

    fn propose(
        &self,
        lineup: (String, Option<String>),
        goals: Vec<String>,
        budgets: Vec<String>,
        top: usize,
        method: Method,
    ) -> PyResult<Job> {
        self.start(&method, move |scenario, options| {
            let found = scenario.propose((&lineup.0, lineup.1.as_deref()), &goals, &budgets, top, options)?;
            Ok(Report::with_csv(found, Tuning::to_csv))
        })
    }

    fn credit(&self, side: String, method: Method) -> PyResult<Job> {
        self.start(&method, move |scenario, options| {
            Ok(Report::with_csv(scenario.credit(&side, options)?, Credit::to_csv))
        })
    }

    fn test(&self, method: Method) -> PyResult<Job> {
        self.start(&method, |scenario, options| Ok(Report::with_csv(scenario.test(options)?, TestRun::to_csv)))
    }

    fn advise(&self, name: String, step: Option<String>, is_of_all: bool, method: Method) -> PyResult<Job> {
        let advise = if is_of_all { warodds::Scenario::advise_on_all } else { warodds::Scenario::advise };
        self.start(&method, move |scenario, options| advise(scenario, &name, step.as_deref(), options).map(Report::of))
    }

    fn plan(&self, method: Method) -> PyResult<Job> {
        self.start(&method, |scenario, options| scenario.plan(options).map(Report::of))
    }

    fn profile(&self, method: Method) -> PyResult<Job> {
        self.start(&method, |scenario, options| scenario.profile(&options.clone().usual_seed(1)).map(Report::of))
    }
}

#[pyfunction]
pub fn compare(scenarios: Vec<PyRef<Scenario>>, method: Method) -> PyResult<Job> {
    let scenarios: Vec<warodds::Scenario> = scenarios.iter().map(|scenario| (*scenario.0).clone()).collect();
    Job::start(&method, move |options| {
        Ok(Report::with_csv(warodds::compare(&scenarios, options)?, Comparison::to_csv).into())
    })
}

#[pyfunction]
pub fn test(paths: Vec<PathBuf>, settings: Vec<String>, method: Method) -> PyResult<Job> {
    Job::start(&method, move |options| {
        Ok(Report::with_csv(warodds::test(&paths, &settings, options)?, TestRun::to_csv).into())
    })
}

/// Where the unit to rate is.
#[derive(FromPyObject)]
pub enum Source {
    Scenario(Py<Scenario>),
    File(PathBuf),
}

/// The column, the filter on the known units, what to vary, and the settings.
type Asked = (Option<String>, Option<String>, Vec<String>, Vec<String>);

#[pyfunction]
pub fn rate(source: Source, unit: Option<String>, asked: Asked, method: Method) -> PyResult<Job> {
    let (by, among, varied, settings) = asked;
    Job::start(&method, move |options| {
        let mut appraisal = match source {
            Source::Scenario(scenario) => Appraisal::of((*scenario.get().0).clone(), unit.as_deref().unwrap_or("")),
            Source::File(path) => Appraisal::load(path, unit.as_deref())?,
        };
        settings.iter().try_for_each(|setting| appraisal.set(setting))?;
        appraisal = by.as_deref().into_iter().fold(appraisal, Appraisal::by);
        appraisal = among.as_deref().into_iter().fold(appraisal, Appraisal::among);
        appraisal = varied.iter().map(String::as_str).fold(appraisal, Appraisal::vary);
        Ok(Report::with_csv(appraisal.rate(options)?, Rating::to_csv).into())
    })
}

/// A library, and who of it takes part under what.
#[derive(FromPyObject)]
pub struct Roster {
    library: PathBuf,
    rules: Option<PathBuf>,
    scenario: Option<PathBuf>,
    budget: Option<String>,
    columns: Vec<String>,
    units: Option<String>,
    against: Option<String>,
    settings: Vec<String>,
}

impl Roster {
    fn load(&self) -> warodds::Result<Tournament> {
        let Self { library, rules, columns, .. } = self;
        let [budget, units, against] = [&self.budget, &self.units, &self.against].map(Option::as_deref);
        let mut tournament = match &self.scenario {
            Some(scenario) => Tournament::load_within(library, scenario, budget, columns, units, against)?,
            None => Tournament::load_some(library, rules.as_deref(), budget, columns, units, against)?,
        };
        self.settings.iter().try_for_each(|setting| tournament.set(setting)).map(|()| tournament)
    }
}

#[pyfunction]
pub fn matrix(roster: Roster, method: Method) -> PyResult<Job> {
    Job::start(&method, move |options| Ok(Report::with_csv(roster.load()?.matrix(options)?, Matrix::to_csv).into()))
}

#[pyfunction]
pub fn teams(roster: Roster, size: usize, method: Method) -> PyResult<Job> {
    Job::start(&method, move |options| Ok(Report::with_csv(roster.load()?.teams(size, options)?, Teams::to_csv).into()))
}

#[pyfunction]
pub fn balance(roster: Roster, varied: Vec<String>, goal: String, method: Method) -> PyResult<Job> {
    Job::start(&method, move |options| Ok(Report::of_balance(roster.load()?.balance(&varied, &goal, options)?).into()))
}
