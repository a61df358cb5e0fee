//! Finds the best play exactly.
//!
//! `game` grows the graph of all that any choices can lead to. `scores` works back from its end, a component at a time, from the
//! `worth` of each option. `cycles` solves those in which states lead to each other, by `sweeps` if it can. `horizon`
//! tells whether the round matters, and `walk` follows the result through one run. All of its runs are the graph of `followed`.
//!
//! A score is that of one side, the hero: 1 for a win, and a half for a draw or a fight with no end. Any other side that
//! chooses wants it low.

mod cycles;
mod followed;
mod game;
mod horizon;
mod scores;
mod sweeps;
mod walk;
mod worth;

pub(super) use game::payoff;
pub use walk::Walker;

use super::budget::{Abort, Budget};
use super::graph::Graph;
use super::machine::{Chooser, Machine};
use super::plan::Plan;
use super::reductions::Reductions;
use crate::choices::Ban;
use crate::program::Program;
use game::Game;
use scores::Scores;

/// A graph may have no end. Past this many layers, it is tested now and then for whether the rest could matter.
const FIRST_TEST: usize = 256;
const NEGLIGIBLE_DOUBT: f64 = 1e-14;
const NEAREST_FAR_LIMIT: i64 = 20;

pub struct Strategy {
    plan: Plan,
    /// Those that its fingerprints were made with.
    pub(super) reductions: Reductions,
    game: Game,
    scores: Scores,
    doubt: f64,
}

impl Strategy {
    pub fn find(program: &Program, hero: usize, reductions: Reductions, budget: &mut Budget) -> Result<Self, Abort> {
        let mut strategy = Self::with_states(program, hero, reductions, budget)?;
        strategy.game.graph.saved = Vec::new();
        Ok(strategy)
    }

    /// Also gives the graph of the fight under it, unless that lacks some states or the fight's tallies.
    pub(super) fn with_graph(
        program: &Program,
        hero: usize,
        reductions: Reductions,
        budget: &mut Budget,
    ) -> Result<(Self, Option<Graph>), Abort> {
        let mut strategy = Self::with_states(program, hero, reductions, budget)?;
        let is_whole = strategy.game.is_complete() && !program.has_tallies();
        let graph = is_whole.then(|| followed::graph_of(&strategy.game, &strategy.scores));
        strategy.game.graph.saved = Vec::new();
        Ok((strategy, graph))
    }

    fn with_states(program: &Program, hero: usize, reductions: Reductions, budget: &mut Budget) -> Result<Self, Abort> {
        // A player sees every rolled stat. And a state must have one fingerprint however it was come to, so dead values and
        // tallies are left out of it, and nothing is forgotten of the dead.
        let reductions = Reductions {
            roll_late: false,
            clear_dead: true,
            tallies_apart: true,
            forget_dead_units: false,
            rounds_apart: true,
            ..reductions
        };
        let Some(limit) = program.limit_on_rounds() else { return Self::with(program, hero, reductions, budget) };
        // A near limit changes what is best. Without it, there may also be no end to the states, or an error past it.
        if limit >= NEAREST_FAR_LIMIT {
            let most_work = budget.most_work;
            budget.most_work = budget.work + most_work.saturating_sub(budget.work) / 2;
            let unlimited = Self::with(program, hero, reductions, budget);
            budget.most_work = most_work;
            match unlimited {
                Ok(strategy) if strategy.game.is_complete() => {
                    let doubt = horizon::chance_to_outlast(&strategy.game, limit, NEGLIGIBLE_DOUBT, budget)?;
                    if doubt <= NEGLIGIBLE_DOUBT {
                        return Ok(Self { doubt, ..strategy });
                    }
                }
                Err(Abort::Interrupted) => return Err(Abort::Interrupted),
                _ => {}
            }
        }
        Self::with(program, hero, Reductions { rounds_apart: false, ..reductions }, budget)
    }

    fn with(program: &Program, hero: usize, reductions: Reductions, budget: &mut Budget) -> Result<Self, Abort> {
        let plan = Plan::new(program, reductions)?;
        let mut machine = Machine::new(program, &plan, reductions, &[], budget);
        machine.chooser = Chooser::Open;
        let (mut game, mut layers, mut tested) = (Game::new(&mut machine, hero), 0, 0);
        let (scores, doubt) = loop {
            game.add_layer(&mut machine)?;
            layers += 1;
            if game.is_complete() {
                break (Scores::of(&game, None, 0.0, machine.budget)?, 0.0);
            }
            if layers >= FIRST_TEST && game.graph.nodes.len() >= 2 * tested {
                tested = game.graph.nodes.len();
                let most = Scores::of(&game, None, 1.0, machine.budget)?.at_start();
                let least = Scores::of(&game, None, 0.0, machine.budget)?;
                let doubt = (most - least.at_start()).abs();
                if doubt <= NEGLIGIBLE_DOUBT {
                    break (least, doubt.max(f64::MIN_POSITIVE));
                }
            }
        };
        drop(machine);
        Ok(Self { plan, reductions, game, scores, doubt })
    }

    /// The hero's score.
    pub fn score(&self) -> f64 {
        self.scores.at_start()
    }

    /// The hero's score if an option is taken only where there is no other.
    pub fn score_without(&self, ban: Ban, budget: &mut Budget) -> Result<f64, Abort> {
        Ok(Scores::of(&self.game, Some(ban), 0.0, budget)?.at_start())
    }

    /// Whether a side has a choice to make, in any fight at all.
    pub fn has_choices(&self, side: usize) -> bool {
        self.game.choosers.contains(&side)
    }

    /// `program` is the one that it was found for, and must be prepared for following.
    pub fn walker<'a>(&'a self, program: &'a Program) -> Walker<'a> {
        Walker::new(program, &self.plan, self.reductions.rounds_apart, &self.game, &self.scores)
    }

    /// How far the states or the limit that were left out could move the score.
    pub(super) fn doubt(&self) -> f64 {
        self.doubt
    }

    /// The place of the option to take. In a state that was left out, that is the default.
    pub(super) fn choice_at(&self, fingerprint: u128) -> usize {
        let node = self.game.graph.find(fingerprint);
        debug_assert!(node.is_some() || self.doubt > 0.0, "a fight has left the graph");
        node.map_or(0, |node| self.scores.taken[node as usize] as usize)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.game.graph.bytes() + self.game.bytes()
    }
}
