//! What every study is built on.
//!
//! A [`Study`] shares the points out, and words the warnings about them. [`vary`] makes a grid of points, and a
//! [`target`] picks one figure from the odds at each [`point`]. [`futility`] finds the values that do nothing at any, and
//! [`knobs`] those that the rules would have a person change. [`bouts`] score the units of a library, [`prowess`] says
//! how well a side does in a fight that it always wins or loses, and [`effects`] what some changes do to one figure.

pub(super) mod bouts;
pub(super) mod effects;
pub(super) mod futility;
pub(super) mod knobs;
pub(super) mod point;
pub(super) mod prowess;
pub(crate) mod target;
pub(crate) mod vary;

use std::cell::Cell;
use std::rc::Rc;

use crate::common::command;
use crate::common::error::{Error, Result};
use crate::common::text::{counted, grouped, visible};
use crate::odds::sampled::WIDEST_MARGIN;
use crate::run::family::Families;
use crate::run::plan::{Plan, Progress, Request};
use crate::run::question::Question;
use crate::run::result::Play;
use crate::run::survey::{Answers, Survey};
use crate::run::worker::{Known, known};
use crate::scenario::Scenario;

pub(super) const QUESTIONS: &[Known] = &[known::<bouts::Bouts>()];

const MOST_RUNS: u128 = 10_000_000_000_000;

/// What the points of one study share. They use one seed, and so the same random streams.
pub(crate) struct Study {
    pub plan: Plan,
    families: Rc<Families>,
    stopped: Cell<bool>,
}

impl Study {
    pub fn new(plan: &Plan) -> Self {
        Self { plan: plan.clone(), families: Rc::default(), stopped: Cell::new(false) }
    }

    /// Another study of the same scenario, which finds the programs of this one's points ready.
    pub fn with_plan(&self, plan: &Plan) -> Self {
        Self { families: self.families.clone(), ..Self::new(plan) }
    }

    pub fn is_partial(&self) -> bool {
        self.stopped.get()
    }

    /// The most runs that a sampled point takes.
    pub fn runs(&self) -> u64 {
        match self.plan.request {
            Request::Runs(runs) => runs,
            Request::Within(margin) => crate::odds::statistics::runs_for(0.5, margin),
            Request::Auto | Request::Exact => crate::odds::statistics::runs_for(0.5, WIDEST_MARGIN),
        }
    }

    /// `help` says how to have fewer points.
    pub fn refuse_if_too_large(&self, points: u128, most: u128, what: &str, help: &str) -> Result<()> {
        let runs = points.saturating_mul(self.runs().into());
        let (size, help) = if points > most {
            (format!("{} {what}, and the limit is {}", grouped(points), grouped(most)), help)
        } else if runs > MOST_RUNS {
            let size =
                format!("{} {what} and {} runs in all, and the limit is 10^13 runs", grouped(points), grouped(runs));
            (size, "ask for fewer runs, or a wider margin")
        } else {
            return Ok(());
        };
        Err(Error::input(format!("this study has {size}")).hint(help.to_owned()))
    }

    /// Sorts points into families now, though they may be asked about a few at a time, or never.
    pub fn foresee<Q: Question>(&self, scenario: &Scenario, question: &Q, points: &[Q::Point]) {
        // With no method named, a one-sided fight takes few runs, and many are.
        let usual = if self.plan.request == Request::Auto { self.runs() / 4 } else { self.runs() };
        self.families.form((scenario, question), points, question.runs().unwrap_or(usual), &self.plan);
    }

    /// Answers `question` at each of `points`. What an interruption cuts short is `None`.
    pub fn ask<Q: Question>(&self, scenario: &Scenario, question: &Q, points: &[Q::Point]) -> Answers<Q> {
        /// Below this many runs for each slot, one point's runs are not worth spreading.
        const LARGE_SHARE: u64 = 1_000_000;
        if self.is_partial() {
            return points.iter().map(|_| None).collect();
        }
        let before = Progress { unit: "points", done: 0, total: Some(points.len() as u64) };
        self.foresee(scenario, question, points);
        // A few points take turns with all the threads or slots, so that none sits idle.
        let is_few = |slots| Q::SPREADS_RUNS && points.len() < 2 * slots && self.plan.request != Request::Exact;
        let mut survey = Survey::new(scenario, question, points, before, &self.plan);
        let answers = match self.plan.cluster.as_deref() {
            // The workers compile each point's own program, so it is in no family.
            Some(cluster) if is_few(cluster.slots()) && self.runs() >= LARGE_SHARE * cluster.slots() as u64 => {
                survey.in_turn()
            }
            Some(cluster) => survey.among(&self.families).on(cluster),
            None if is_few(self.plan.threads) => survey.among(&self.families).in_turn(),
            None => survey.among(&self.families).side_by_side(),
        };
        self.stopped.set(survey.is_cancelled() || answers.iter().any(Option::is_none));
        answers
    }

    /// The warnings of a study: the scenario's own, then about the points that failed, were cut off or were not reached.
    pub fn warnings(
        &self,
        mut warnings: Vec<String>,
        play: Option<&Play>,
        failures: &[String],
        cut_off: usize,
    ) -> Vec<String> {
        const MOST_LISTED: usize = 5;
        warnings.extend(play.into_iter().flat_map(Play::warnings));
        warnings.extend(failures.iter().take(MOST_LISTED).map(|failure| visible(failure).into_owned()));
        if failures.len() > MOST_LISTED {
            warnings.push(format!("and {} failed", counted(failures.len() - MOST_LISTED, "more point")));
        }
        if cut_off > 0 {
            warnings.push(format!(
                "at {}, some fights did not end: {}",
                counted(cut_off, "point"),
                command::RAISE_OR_LOWER_STEPS
            ));
        }
        if self.is_partial() {
            warnings.push("interrupted: these are only the points that were finished".into());
        }
        warnings
    }
}

/// An error if no point at all came out: the first point's own, or the interruption.
pub(super) fn unless_all_failed<T>(results: &[Option<Result<T>>]) -> Result<()> {
    match results.iter().flatten().find(|result| result.is_ok()).or(results.iter().flatten().next()) {
        Some(Ok(_)) => Ok(()),
        Some(Err(error)) => Err(error.clone()),
        None => Err(Error::interrupted()),
    }
}
