//! Finds a player for the sides that play best.

use warodds_engine::play::{Ban, Player};
use warodds_engine::solve::Abort;
use warodds_engine::{Forecast, Purpose};

use super::plan::{Plan, Request};
use super::result::Play;
use super::solving;
use crate::common::error::{Error, ErrorKind, Result};
use crate::scenario::Scenario;
use crate::scenario::fight::Fight;

/// The work, several seconds of it, that solving the best play may take before a search does in its place.
pub(crate) const ATTEMPT: u64 = 4_000_000_000;
/// The playouts for each choice, where a search was not asked for.
pub(crate) const USUAL_THINK: u32 = 200;

/// The work to try solving with, unless a census of its states shows that to be hopeless.
pub(crate) fn attempt(fight: &Fight) -> Option<u64> {
    /// The likely work can be overstated several times, so it must be far past the attempt.
    const FAR_PAST: u64 = 64 * ATTEMPT;
    let program = fight.draft.program(Purpose::Sample);
    // The second test takes no more probes, and goes by those of the first.
    let is_hopeless =
        |mut census: Forecast| census.rules_out_solving(ATTEMPT) || census.makes_solving_unlikely(FAR_PAST, 0);
    (!Forecast::of_any_play(&program).is_some_and(is_hopeless)).then_some(ATTEMPT)
}

pub(crate) struct Best {
    pub player: Player,
    pub play: Play,
}

impl Best {
    /// `None` if nobody plays best.
    pub fn find(scenario: &Scenario, plan: &Plan) -> Result<Option<Self>> {
        (!plan.best_in(scenario).is_empty()).then(|| Self::with_ban(scenario, None, plan)).transpose()
    }

    /// A ban holds only for a search.
    pub fn with_ban(scenario: &Scenario, ban: Option<Ban>, plan: &Plan) -> Result<Self> {
        // With no measures, every command has the same player, and so fights the same runs.
        let plain = Scenario { measures: Vec::new(), is_judged: false, ..scenario.clone() };
        let fight = plain.fight_with(plan.max_steps, false, plan.best_in(scenario))?;
        let must_solve = plan.request == Request::Exact && plan.think.is_none() || fight.has_secrets();
        let most_work = (!must_solve && plan.think.is_none()).then(|| attempt(&fight)).flatten();
        if must_solve || most_work.is_some() {
            let solved = solving::within_budget(&fight, most_work, plan, |budget| {
                Player::solved(&fight.draft, &fight.best, budget)
            });
            match solved {
                Err(error) if error.kind() == ErrorKind::TooLarge && most_work.is_some() => {}
                solved => return Ok(Self::new(solved?, &fight, None)),
            }
        }
        let think = plan.think.unwrap_or(USUAL_THINK);
        match Player::searching(&fight.draft, think, ban, &|| plan.report("runs", 0, None)) {
            Ok(player) => Ok(Self::new(player, &fight, Some(think))),
            Err(Abort::Failed(diagnostic)) => {
                Err(scenario.sources.error(diagnostic).hint(solving::UNDER_SOME_CHOICE.to_owned()))
            }
            Err(_) => Err(Error::interrupted()),
        }
    }

    fn new(player: Player, fight: &Fight, think: Option<u32>) -> Self {
        let play = player.strategy().map_or_else(
            || Play::new(fight, think, |side| player.has_choices(side)),
            |strategy| Play::solved(fight, strategy),
        );
        Self { play, player }
    }
}

pub(crate) fn player(best: Option<&Best>) -> Option<&Player> {
    best.map(|best| &best.player)
}
