//! Finds the best play exactly.
//!
//! `game` grows the graph of all that any choices can lead to. `scores` works back from its end, a component at a time, from the
//! `worth` of each option. `cycles` solves those in which states lead to each other, by `sweeps` if it can. `horizon`
//! tells whether the round matters, and `walk` follows the result through one run. All of its runs are the graph of `followed`.
//!
//! A score is that of one side, the hero: 1 for a win, and a half for a draw or a fight with no end. Any other side that
//! chooses wants it low. Where the play is for a measure, its values are scaled to lie from 0 to 1, with 0 at a half.
//!
//! | Where sides cannot see | The game is made into | And solved by |
//! |---|---|---|
//! | Each other's choices, in `together` | A matrix game at each block | `mixing`, or `stochastic` in a cycle |
//! | Secrets | The sequence form of its `histories` | `regret` |

mod cycles;
mod followed;
mod game;
mod histories;
mod horizon;
mod mixing;
mod regret;
mod scores;
mod stochastic;
mod sweeps;
mod together;
mod walk;
mod worth;

pub use walk::Walker;

use super::budget::{Abort, Budget};
use super::graph::Graph;
use super::machine::{Chooser, Machine, Mix};
use super::plan::Plan;
use super::reductions::Reductions;
use super::solution::Solution;
use crate::choices::Ban;
use crate::program::{Figures, Program, Secrecy};
use game::Game;
use histories::SequenceForm;
use scores::Scores;
use together::Matrix;

/// A graph may have no end. Past this many steps from its start, it is tested now and then for whether the rest could matter.
const FIRST_TEST: usize = 256;
const NEGLIGIBLE_DOUBT: f64 = 1e-14;
const NEAREST_FAR_LIMIT: i64 = 20;

pub struct Strategy {
    plan: Plan,
    /// Those that its fingerprints were made with.
    pub(super) reductions: Reductions,
    game: Game,
    form: Form,
    has_aim: bool,
    scores: Scores,
    doubt: f64,
}

/// What a game is solved as.
enum Form {
    /// A graph of states, with a matrix game at each `together`.
    States(Vec<Matrix>),
    Sequences(SequenceForm),
}

impl Form {
    fn solve(&self, game: &Game, ban: Option<Ban>, budget: &mut Budget) -> Result<Scores, Abort> {
        match self {
            Self::States(matrices) => Scores::of(game, matrices, ban, 0.0, budget),
            Self::Sequences(form) => regret::solve(game, form, ban, budget),
        }
    }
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
        let is_whole = strategy.game.is_complete() && !program.has_tallies() && program.frame.secrecy == Secrecy::Open;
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
        if limit >= NEAREST_FAR_LIMIT && program.frame.secrecy != Secrecy::Secrets {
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
        let (mut game, mut tested) = (Game::new(&mut machine, hero), 0);
        let (mut matrices, has_secrets) = (Vec::new(), program.frame.secrecy == Secrecy::Secrets);
        let doubt = loop {
            game.grow(&mut machine, if tested == 0 { FIRST_TEST } else { 1 })?;
            let is_due = game.graph.nodes.len() >= 2 * tested && !has_secrets;
            if program.frame.secrecy == Secrecy::Together && (is_due || game.is_complete()) {
                together::tabulate(&mut game, program, &mut matrices, machine.budget)?;
            }
            if game.is_complete() {
                break 0.0;
            }
            if is_due {
                tested = game.graph.nodes.len();
                let mut score =
                    |unknown| Scores::of(&game, &matrices, None, unknown, machine.budget).map(|it| it.at_start);
                let doubt = (score(1.0)? - score(0.0)?).abs();
                if doubt <= NEGLIGIBLE_DOUBT {
                    break doubt.max(f64::MIN_POSITIVE);
                }
            }
        };
        drop(machine);
        let form = match has_secrets {
            true => Form::Sequences(SequenceForm::of(&mut game, program, budget)?),
            false => Form::States(matrices),
        };
        let (scores, has_aim) = (form.solve(&game, None, budget)?, program.frame.aim.is_some());
        Ok(Self { plan, reductions, game, form, has_aim, scores, doubt })
    }

    /// The hero's score, or its mean [payoff](crate::Ending::payoff) where the play is for a measure.
    pub fn score(&self) -> f64 {
        self.as_told(self.scores.at_start)
    }

    /// The most that either side could add to that by other play, apart from rounding.
    pub fn could_gain(&self) -> f64 {
        self.gap_as_told(self.scores.gap)
    }

    /// Those two, if an option is taken only where there is no other.
    pub fn score_without(&self, ban: Ban, budget: &mut Budget) -> Result<[f64; 2], Abort> {
        let scores = self.form.solve(&self.game, Some(ban), budget)?;
        Ok([self.as_told(scores.at_start), self.gap_as_told(scores.gap)])
    }

    fn as_told(&self, score: f64) -> f64 {
        if self.has_aim { (2.0 * score - 1.0) * self.game.stake } else { score }
    }

    fn gap_as_told(&self, gap: f64) -> f64 {
        if self.has_aim { 2.0 * gap * self.game.stake } else { gap }
    }

    /// The hero's score from 0 to 1.
    pub(super) fn unit_score(&self) -> f64 {
        self.scores.at_start
    }

    pub(super) fn gap(&self) -> f64 {
        self.scores.gap
    }

    /// The same, as the odds under this strategy have it.
    pub(super) fn unit_score_of(&self, program: &Program, solution: &Solution) -> f64 {
        let (frame, hero) = (&program.frame, self.game.hero);
        let Some(aim) = frame.aim else {
            let wins =
                solution.weights[Figures::OUTCOME].histogram.iter().filter(|it| it.0 < frame.roster.sides.len() as i64);
            return self.game.score_of(wins.map(|&(side, it)| if side == hero as i64 { it } else { -it }).sum());
        };
        let figure = Figures::FIRST_MEASURE + aim.measure;
        let mean = solution.weights[figure].sum / frame.scale_of(figure).one();
        self.game.score_of(if aim.is_lowest { -mean } else { mean })
    }

    /// Whether a side has a choice to make, in any fight at all.
    pub fn has_choices(&self, side: usize) -> bool {
        self.game.choosers.contains(&side)
    }

    /// `program` is the one that it was found for, and must be prepared for following.
    pub fn walker<'a>(&'a self, program: &'a Program) -> Walker<'a> {
        Walker::new(program, self)
    }

    /// How far the states or the limit that were left out could move the score.
    pub(super) fn doubt(&self) -> f64 {
        self.doubt
    }

    /// The options to take. In a state that was left out, that is the default.
    pub(super) fn mix_at(&self, fingerprint: u128) -> Mix {
        let node = self.game.graph.find(fingerprint);
        debug_assert!(node.is_some() || self.doubt > 0.0, "a fight has left the graph");
        let known = node.filter(|&node| self.game.is_known(node));
        known.map_or_else(|| smallvec::smallvec![(0, 1.0)], |node| self.scores.mix_at(&self.game, node))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.game.graph.bytes() + self.game.bytes()
    }
}
