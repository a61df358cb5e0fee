//! The one fight that a war file scripts.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::Span;
use warodds_lang::types::RecordId;

use super::story::{Outcome, Replay};
use super::tell::tell;
use crate::common::command;
use crate::common::error::{Error, Result};
use crate::common::text::counted;
use crate::import::war::LIMIT;
use crate::run::about::About;
use crate::run::plan::Plan;
use crate::scenario::Scenario;

pub(crate) fn fight(war: &Scenario, with_log: bool, plan: &Plan) -> Result<Replay> {
    let (mut scenario, scripted) = (war.clone(), war.moves.rounds);
    // One round past the moves is enough to show that they run out.
    let limit = scenario.rules.record(RecordId::PARAMS).field(LIMIT).expect("the shipped rules have this param");
    if !matches!(scenario.params.parts()[limit], Datum::Int(limit) if limit <= scripted as i64) {
        scenario.change("set", &format!("{LIMIT}={}", scripted + 1))?;
    }
    let about = About::new(war, "war", &[], None, plan);
    let mut replay = tell(&scenario.fight(plan.max_steps)?, 0, 1, with_log, about);
    let end = scenario.sources.text(scenario.origin.file).trim_end().len();
    match replay.outcome {
        _ if replay.rounds > scripted as u64 => {
            let error = Span::new(scenario.origin.file, end..end)
                .error(format!("the moves run out after {}, and the war is not over", counted(scripted, "round")));
            scenario.check(Err(error.help(command::ADD_MOVES)))
        }
        Outcome::CutOff => Err(Error::input(replay.warnings.pop().unwrap_or_default())),
        _ => replay.error.take().map_or(Ok(replay), Err),
    }
}
