//! The score of every state and the options to take there, worked out from the end of the fight back.

use smallvec::smallvec;

use super::game::Game;
use super::mixing::{Lot, Table};
use super::together::Matrix;
use super::worth::Worth;
use super::{cycles, stochastic};
use crate::choices::Ban;
use crate::solve::budget::{Abort, Budget, cost};
use crate::solve::components::{Component, Ranking};
use crate::solve::graph::{NodeId, START};
use crate::solve::machine::Mix;

#[derive(Default)]
pub struct Scores {
    pub at_start: f64,
    /// The most that the two sides together could gain by other play.
    pub gap: f64,
    /// These two are empty among secrets, where no side knows the state.
    pub of_nodes: Vec<f64>,
    /// For each node of an open choice, the place of its option.
    pub taken: Vec<u16>,
    /// By step.
    pub lots: Vec<Lot>,
}

impl Scores {
    /// A node that has not been expanded has the score `unknown`.
    pub fn of(
        game: &Game,
        matrices: &[Matrix],
        ban: Option<Ban>,
        unknown: f64,
        budget: &mut Budget,
    ) -> Result<Self, Abort> {
        let (mut worth, nodes) = (Worth::new(game, ban, unknown), game.graph.nodes.len());
        let (mut places, mut lots) = (vec![cycles::OUTSIDE; nodes], vec![Lot::default(); game.steps.len()]);
        // By node, the most that gaps add up to along any way on from it.
        let mut gaps = vec![0.0; if matrices.is_empty() { 0 } else { nodes }];
        let table = |node: NodeId| Table::at(game, matrices, node, ban);
        for component in Ranking::of_choices(&game.graph, &[START], true, budget)? {
            if matrices.is_empty() {
                cycles::solve(&mut worth, &component, &mut places, budget)?;
                continue;
            }
            let own = match component {
                Component::Single(node) if let Some(table) = table(node) => {
                    let solved = table.solve(&worth.scores);
                    table.deal(&solved.mixes, &worth.scores, &mut lots);
                    worth.scores[node as usize] = solved.low.midpoint(solved.high);
                    budget.spend(2 * cost::NODE + 8 * solved.work, &game.graph, 0)?;
                    solved.high - solved.low
                }
                Component::Open(ref members) if members.iter().any(|&node| table(node).is_some()) => {
                    stochastic::solve((&mut worth, matrices), members, &mut lots, budget)?
                }
                _ => cycles::solve(&mut worth, &component, &mut places, budget).map(|()| 0.0)?,
            };
            let targets = component.members().iter().flat_map(|&node| game.graph.targets(node));
            let gap = own.max(0.0) + targets.map(|&target| gaps[target as usize]).fold(0.0, f64::max);
            component.members().iter().for_each(|&node| gaps[node as usize] = gap);
        }
        let (at_start, gap) = (worth.scores[START as usize], gaps.get(START as usize).copied().unwrap_or(0.0));
        Ok(Self { at_start, gap, of_nodes: worth.scores, taken: worth.taken, lots })
    }

    /// Those of the options of a choice, if its side does not see all there.
    pub fn lots_at<'a>(&'a self, game: &'a Game, node: NodeId) -> Option<impl Iterator<Item = Lot> + Clone + use<'a>> {
        let guises = game.guises.get(game.way_numbers(node))?;
        let steps = guises.iter().map_while(|guise| self.lots.get(guise.step? as usize).copied());
        Some(steps).filter(|steps| steps.clone().next().is_some())
    }

    /// A choice that the strategy never comes to takes its default.
    pub fn mix_at(&self, game: &Game, node: NodeId) -> Mix {
        let Some(lots) = self.lots_at(game, node) else {
            return smallvec![(self.taken.get(node as usize).map_or(0, |&place| place.into()), 1.0)];
        };
        let total: f64 = lots.clone().map(|lot| lot.weight).sum();
        let taken = lots.enumerate().filter(|(_, lot)| lot.weight > 0.0);
        if total > 0.0 { taken.map(|(place, lot)| (place, lot.weight / total)).collect() } else { smallvec![(0, 1.0)] }
    }
}
