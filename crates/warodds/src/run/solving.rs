//! Gives the solver its budget, and words what stops it.

use warodds_engine::solve::{Abort, Budget};

use super::plan::Plan;
use crate::common::command;
use crate::common::error::{Error, ErrorKind, Result};
use crate::common::text::counted;
use crate::scenario::fight::Fight;

/// States are freed as a fight goes on, so memory alone would not stop one that grows for ever. This much work is
/// allowed for each byte: a few minutes at the default.
const WORK_FOR_EACH_BYTE: u64 = 64;

pub(super) const UNDER_SOME_CHOICE: &str = "best play tries every option, and some of them lead to this";

/// With `most_work`, this is an attempt, and the caller will do something else if it fails.
pub(crate) fn within_budget<T>(
    fight: &Fight,
    most_work: Option<u64>,
    plan: &Plan,
    solve: impl FnOnce(&mut Budget) -> std::result::Result<T, Abort>,
) -> Result<T> {
    let progress = |states| plan.report("states", states, None);
    let mut budget =
        Budget::new(plan.memory, most_work.unwrap_or(plan.memory.saturating_mul(WORK_FOR_EACH_BYTE)), &progress);
    let has_choices = !fight.best.is_empty();
    solve(&mut budget).map_err(|abort| match abort {
        Abort::Failed(diagnostic) if let Some(error) = fight.failed_in_some_run(&diagnostic) => error,
        Abort::Failed(diagnostic) => {
            let hint = if has_choices { UNDER_SOME_CHOICE } else { command::SAMPLE_FOR_A_RUN };
            fight.scenario.sources.error(diagnostic).hint(hint.to_owned())
        }
        Abort::Leak(diagnostic) => fight.scenario.sources.error(diagnostic),
        Abort::Interrupted => Error::interrupted(),
        Abort::TooLarge | Abort::Remember(_) => {
            let (megabytes, states) = (plan.memory >> 20, counted(budget.states, "state"));
            let message =
                format!("this fight is too large to solve exactly in {megabytes} MB: it stopped after {states}");
            let hint = match () {
                () if fight.has_secrets() => command::SHRINK_SECRETS,
                () if has_choices => command::SEARCH_OR_ALLOW_MEMORY,
                () => command::SAMPLE_OR_ALLOW_MEMORY,
            };
            Error::new(ErrorKind::TooLarge, message).hint(hint.to_owned())
        }
    })
}
