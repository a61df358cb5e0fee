//! Holds scenarios against their `[expect]`, and [`rules`] against their own tests.
//!
//! A scenario is solved, or sampled in ever larger looks until [`judge`] is sure of every figure. The [`result`] has each verdict.

mod judge;
pub(crate) mod result;
mod rules;

use std::path::PathBuf;

use warodds_engine::Purpose;
use warodds_lang::diagnostic::collect_all;

use crate::common::command;
use crate::common::error::{Error, ErrorKind, Result};
use crate::common::text::visible;
use crate::odds::effort::{affordable_runs, runs_in};
use crate::odds::figures::Odds;
use crate::odds::sampled::{self, Size};
use crate::odds::{self, statistics};
use crate::run::about;
use crate::run::best::Best;
use crate::run::plan::{Plan, Request};
use crate::scenario::Scenario;
use crate::scenario::expectations::Expected;
use crate::scenario::fight::Fight;
use crate::sources::loader::{Loader, Opened};
use crate::study::base::target::Target;
use result::{Expectation, TestRun, TestedFile, Verdict};

/// Each look has this many times the runs of the one before.
const GROWTH: u64 = 4;
const FIRST_LOOK: u64 = 2000;
/// With no method named, a figure near its bound may take this many times the work of `odds`.
const PATIENCE: f64 = 10.0;

/// What a path stands for.
pub(crate) enum Subject {
    Scenario(Box<Scenario>),
    /// A rules file, and whether the tests of the modules that it uses are run too.
    Rules(Box<Loader>, Opened, bool),
}

impl Subject {
    /// With its warnings. The files that it reads go to `read`.
    fn test(self, plan: &Plan, read: &mut Vec<PathBuf>) -> Result<(TestedFile, Vec<String>)> {
        match self {
            Self::Scenario(scenario) => {
                read.extend(scenario.files().map(Into::into));
                test_one(&scenario, plan)
            }
            Self::Rules(mut loader, opened, with_modules) => {
                let tested = rules::test_file(&mut loader, &opened, with_modules, plan);
                read.extend(loader.sources.paths().map(Into::into));
                match tested? {
                    file if file.tests.is_empty() && with_modules => Err(Error::input("these rules have no `test`")),
                    file => Ok((file, loader.warnings)),
                }
            }
        }
    }
}

/// `files` has each path, and its subject if that can be read. `paths` and `settings` are as the caller gave them.
pub(crate) fn test(
    files: impl Iterator<Item = (String, Result<Subject>)>,
    paths: &[&str],
    settings: &[String],
    plan: &Plan,
) -> Result<TestRun> {
    let (mut tested, mut warnings, mut partial) = (Vec::new(), Vec::new(), false);
    let mut read = Vec::new();
    for (path, subject) in files {
        match subject.and_then(|subject| subject.test(plan, &mut read)) {
            Ok((file, own)) => {
                warnings.extend(own.iter().map(|warning| visible(&format!("{path}: {warning}")).into_owned()));
                tested.push(TestedFile { path, ..file });
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {
                warnings.push("interrupted: these are only the files that were finished".into());
                partial = true;
                break;
            }
            Err(error) => tested.push(TestedFile { path, error: Some(error.summary()), ..TestedFile::default() }),
        }
    }
    if tested.iter().all(TestedFile::is_idle) {
        return Err(if partial {
            Error::interrupted()
        } else {
            nothing_expected("no scenario here has an `[expect]`")
        });
    }
    let mut inputs: Vec<_> = settings.iter().map(|setting| ("set", Some(setting.clone()))).collect();
    inputs.extend(about::method_inputs(Some(plan.seed), plan));
    let (passed, command) = (!partial && tested.iter().all(TestedFile::passes), command::line("test", paths, &inputs));
    Ok(TestRun { passed, seed: plan.seed, files: tested, partial, warnings, command, read })
}

pub(crate) fn nothing_expected(message: &str) -> Error {
    Error::input(message)
        .hint("below a line [expect], give a side or a measure its bounds, as in party = \"70%..85%\"".to_owned())
}

/// The figure that each expectation is of.
pub(crate) fn targets(fight: &Fight) -> Result<Vec<Target>> {
    let (scenario, mut all) = (fight.scenario, Target::all(fight.scenario, &fight.yes_no));
    all.push(Target::unfinished());
    let find = |expected: &Expected| {
        let target = Target::find(&expected.name, &all).map_err(|error| {
            let help = error.hints().first().map_or("a formula needs a name under [measures] first", String::as_str);
            expected.name_span.error(error.message()).help(help)
        })?;
        target.allows(expected.wanted, &expected.written).map_err(|why| expected.span.error(why)).map(|_| target)
    };
    scenario.check(collect_all(scenario.expectations.iter().map(find)))
}

/// With the warnings that bear on its figures.
fn test_one(scenario: &Scenario, plan: &Plan) -> Result<(TestedFile, Vec<String>)> {
    if scenario.expectations.is_empty() {
        return Ok(Default::default());
    }
    let fight = plan.fight(scenario)?;
    let targets = targets(&fight)?;
    let judge = |odds: &Odds| -> Vec<Expectation> {
        scenario
            .expectations
            .iter()
            .zip(&targets)
            .map(|(expected, target)| judge::judge(expected, target, odds, plan.request))
            .collect()
    };
    let odds = match odds::solve_unless_sampled(&fight, plan)? {
        Some(odds) => odds,
        None => sample_until(&fight, plan, |odds| judge(odds).iter().all(|it| it.verdict != Verdict::Unclear))?,
    };
    let (expectations, Odds { method, runs, play, cut_off, .. }) = (judge(&odds), odds);
    let mut warnings = scenario.warnings_for(plan.best_in(scenario));
    warnings.extend((cut_off.p > 0.0).then(|| format!("some fights did not end: {}", command::RAISE_OR_LOWER_STEPS)));
    Ok((TestedFile { method: Some(method), runs, play, expectations, ..TestedFile::default() }, warnings))
}

fn sample_until(fight: &Fight, plan: &Plan, is_clear: impl Fn(&Odds) -> bool) -> Result<Odds> {
    let (program, best) = (fight.draft.program(Purpose::Sample), Best::find(fight.scenario, plan)?);
    let plan = &Plan { think: best.as_ref().and_then(|best| best.play.think), ..plan.clone() };
    let most = match (plan.request, &best) {
        (Request::Runs(runs), _) => runs,
        (Request::Within(margin), _) => statistics::runs_for(0.5, margin),
        (_, Some(best)) => affordable_runs(&program, best, 1),
        (_, None) => runs_in(PATIENCE, &program),
    };
    let mut runs = if let Request::Runs(runs) = plan.request { runs } else { FIRST_LOOK.min(most) };
    loop {
        let odds = sampled::sample(fight, &program, best.as_ref(), Size::Runs(runs), plan)?;
        if odds.partial {
            return Err(Error::interrupted());
        }
        if runs == most || odds.runs < Some(runs) || is_clear(&odds) {
            return Ok(odds);
        }
        runs = if 2 * GROWTH * runs > most { most } else { GROWTH * runs };
    }
}
