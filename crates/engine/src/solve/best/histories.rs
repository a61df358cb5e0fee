//! Turns the tree of histories of a game with secrets into its sequence form (von Stengel, 1996).
//!
//! A *situation* is all the states that a side cannot tell apart at a choice, which game theory calls an information set. A
//! side forgets nothing, so one series of its own steps leads to each situation, and the last of those stands for them all.
//! The hero's mean payoff is then a sum over pairs of steps: a stake, times how likely each side is to play up to its step.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::game::{Game, Spot, Step};
use crate::program::Program;
use crate::solve::budget::{Abort, Budget, cost};
use crate::solve::components::{Component, Ranking};
use crate::solve::flow::NEGLIGIBLE;
use crate::solve::graph::{Edges, NodeId, START};

/// A loop of pure chance is followed this many times round. What is still in it then never ends.
const MOST_LAPS: usize = 100_000;

pub struct Situation {
    /// The side's last step before it.
    pub after: usize,
    pub steps: Range<usize>,
}

/// Steps 0 and 1 stand for the hero and its rival before they have taken any.
#[derive(Default)]
pub struct SequenceForm {
    /// By side. Each comes after those that lead to it.
    pub situations: [Vec<Situation>; 2],
    /// The two sides' last steps, and chance times payoff over the endings that those lead to. A payoff is from -1 to 1.
    pub stakes: Vec<([u32; 2], f64)>,
    /// A situation's first step, the other side's last, and the chance of the states that have both.
    pub visits: Vec<([u32; 2], f64)>,
}

struct Survey<'a> {
    program: &'a Program,
    form: SequenceForm,
    /// By side and question, the first state that was met of each situation, and its first step.
    known: FxHashMap<(usize, i64), (NodeId, u32)>,
    /// By node: each side's last step, and the chance to come there that has yet to be passed on.
    steps: Vec<[u32; 2]>,
    chances: Vec<f64>,
    stakes: FxHashMap<[u32; 2], f64>,
    visits: FxHashMap<[u32; 2], f64>,
}

impl SequenceForm {
    /// Gives the game its steps too.
    pub fn of(game: &mut Game, program: &Program, budget: &mut Budget) -> Result<Self, Abort> {
        game.steps.extend([0, 1].map(|_| Step { side: 0, decision: 0, key: 0, has_rival: false }));
        let nodes = game.graph.nodes.len();
        let mut survey = Survey {
            program,
            form: Self::default(),
            known: FxHashMap::default(),
            steps: vec![[0, 1]; nodes],
            chances: vec![0.0; nodes],
            stakes: FxHashMap::default(),
            visits: FxHashMap::default(),
        };
        survey.chances[START as usize] = 1.0;
        for component in Ranking::of_choices(&game.graph, &[START], true, budget)?.iter().rev() {
            // A choice adds to a view, so no cycle has one.
            for _ in 0..if let Component::Single(_) = component { 1 } else { MOST_LAPS } {
                for &node in component.members().iter().rev() {
                    survey.pass_on(game, node)?;
                    budget.spend(cost::EDGE, &game.graph, game.bytes() + 48 * survey.stakes.len() as u64)?;
                }
                if component.members().iter().all(|&node| survey.chances[node as usize] < NEGLIGIBLE) {
                    break;
                }
            }
        }
        let [stakes, visits] = [survey.stakes, survey.visits].map(|sums| {
            let mut sums = Vec::from_iter(sums.into_iter().filter(|&(_, sum)| sum != 0.0));
            sums.sort_unstable_by_key(|&(steps, _)| steps);
            sums
        });
        Ok(Self { stakes, visits, ..survey.form })
    }
}

impl Survey<'_> {
    fn pass_on(&mut self, game: &mut Game, node: NodeId) -> Result<(), Abort> {
        let (chance, steps) = (std::mem::take(&mut self.chances[node as usize]), self.steps[node as usize]);
        let side = match game.spots[node as usize] {
            Spot::Choice { side, .. } => usize::from(side as usize != game.hero),
            Spot::Chance => {
                self.follow(game, game.graph.node(node).edges, chance, steps);
                return Ok(());
            }
            _ => return Ok(()),
        };
        let question = game.guises[game.way_numbers(node).start].question;
        let (model, first) = *self.known.entry((side, question)).or_insert_with(|| {
            let first = game.steps.len();
            game.add_steps(node);
            self.form.situations[side].push(Situation { after: steps[side] as usize, steps: first..game.steps.len() });
            (node, first as u32)
        });
        game.match_steps(self.program, [node, model], first)?;
        *self.visits.entry([first, steps[1 - side]]).or_default() += chance;
        for way in game.way_numbers(node) {
            let mut after = steps;
            after[side] = game.guises[way].step.expect("it has just been matched");
            self.follow(game, game.ways[way].edges, chance, after);
        }
        Ok(())
    }

    fn follow(&mut self, game: &Game, edges: Edges, chance: f64, steps: [u32; 2]) {
        for (target, share) in game.graph.edges_in(edges) {
            if let Spot::Ending(payoff) = game.spots[target as usize] {
                *self.stakes.entry(steps).or_default() += chance * share * payoff / game.stake;
            } else {
                let (own, so_far) = (&mut self.steps[target as usize], &mut self.chances[target as usize]);
                debug_assert!(*so_far == 0.0 || *own == steps, "a view has all its side's steps");
                (*own, *so_far) = (steps, *so_far + chance * share);
            }
        }
    }
}
