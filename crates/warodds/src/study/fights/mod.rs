//! The figures of every single fight of a sample, a part at a time.

mod question;
pub(crate) mod result;

use std::ops::Range;

use super::base::Study;
use crate::common::error::{Error, Result};
use crate::run::plan::Plan;
use crate::run::worker::{Known, known};
use crate::scenario::Scenario;
use question::Rows;
use result::{Heading, Row};

pub(super) const QUESTIONS: &[Known] = &[known::<Rows>()];

/// About this many figures are in one task, which bounds the memory.
const CELLS_IN_TASK: u64 = 2_000_000;

pub(crate) struct Runs {
    pub heading: Heading,
    scenario: Scenario,
    study: Study,
    question: Rows,
    left: Range<u64>,
}

impl Runs {
    pub fn new(scenario: &Scenario, runs: u64, plan: &Plan) -> Result<Self> {
        let mut titles = vec!["rounds".to_owned()];
        titles.extend(scenario.measures.iter().map(|(name, _)| name.clone()));
        for unit in &plan.fight(scenario)?.units {
            titles.extend(["health"].into_iter().chain(scenario.tallies()).map(|name| format!("{}.{name}", unit.id)));
        }
        let (study, question) = (Study::new(plan), Rows::default());
        let heading = Heading { sides: scenario.sides.iter().map(|side| side.name.clone()).collect(), titles };
        Ok(Self { heading, scenario: scenario.clone(), study, question, left: 0..runs })
    }

    /// The number of the next run, from 0, and the rows from there on. `None` after the last, or after an error.
    pub fn next_part(&mut self) -> Option<Result<(u64, Vec<Row>)>> {
        let (plan, Range { start, end }) = (&self.study.plan, Some(self.left.clone()).filter(|left| !left.is_empty())?);
        let hands = plan.cluster.as_deref().map_or(plan.threads, |cluster| cluster.slots()) as u64;
        let size = (CELLS_IN_TASK / self.heading.titles.len() as u64).min((end - start).div_ceil(hands)).max(1);
        let tasks = (0..hands).map(|task| start + task * size..end.min(start + (task + 1) * size));
        let tasks = Vec::from_iter(tasks.filter(|runs| !runs.is_empty()));
        let answers = self.study.ask(&self.scenario, &self.question, &tasks).into_iter();
        let rows =
            answers.map(|answer| answer.unwrap_or_else(|| Err(Error::interrupted()))).collect::<Result<Vec<_>>>();
        self.left.start = if rows.is_ok() { end.min(start + hands * size) } else { end };
        Some(rows.map(|rows| (start, rows.into_iter().flatten().collect())))
    }
}
