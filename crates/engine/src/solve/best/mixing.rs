//! Solves the matrix game of one `together`, given the scores of the states that it leads to.

use super::game::{Game, Spot, Step};
use super::together::Matrix;
use crate::choices::Ban;
use crate::matrix::{self, Equilibrium};
use crate::solve::graph::NodeId;

/// What becomes of a step.
#[derive(Clone, Copy, Default)]
pub struct Lot {
    /// It is in proportion to its chance among the steps of its choice.
    pub weight: f64,
    /// The hero's score if it is taken, and its side plays its best from there against the other's mix.
    pub score: f64,
}

impl Step {
    pub fn is_banned(&self, ban: Option<Ban>) -> bool {
        self.has_rival && ban == Some(Ban { side: self.side as usize, decision: self.decision as usize, key: self.key })
    }
}

/// A matrix game, less the plans that are banned.
pub struct Table<'a> {
    game: &'a Game,
    node: NodeId,
    matrix: &'a Matrix,
    pub plans: [Vec<usize>; 2],
}

impl<'a> Table<'a> {
    /// `None` if the node is no `together`.
    pub fn at(game: &'a Game, matrices: &'a [Matrix], node: NodeId, ban: Option<Ban>) -> Option<Self> {
        let Spot::Together { matrix, .. } = game.spots[node as usize] else { return None };
        let matrix = &matrices[matrix as usize];
        let mut plans = matrix.sizes.map(|size| Vec::from_iter(0..size));
        for (_, (side, banned)) in
            game.steps[matrix.steps.clone()].iter().zip(&matrix.plans).filter(|(it, _)| it.is_banned(ban))
        {
            plans[*side].retain(|plan| !banned.contains(plan));
        }
        Some(Self { game, node, matrix, plans })
    }

    /// Where a row and a column lead, by their places among the plans.
    pub fn edges(&self, [row, column]: [usize; 2]) -> impl Iterator<Item = (NodeId, f64)> + use<'a> {
        let cell = self.plans[0][row] * self.matrix.sizes[1] + self.plans[1][column];
        self.game.graph.edges_in(self.game.ways(self.node)[cell].edges)
    }

    fn cells(&self, scores: &[f64]) -> Vec<f64> {
        let places = (0..self.plans[0].len()).flat_map(|row| (0..self.plans[1].len()).map(move |column| [row, column]));
        places.map(|place| self.edges(place).map(|(target, chance)| chance * scores[target as usize]).sum()).collect()
    }

    pub fn solve(&self, scores: &[f64]) -> Equilibrium {
        matrix::solve(&self.cells(scores), self.plans[1].len())
    }

    /// Gives its steps their lots under some mixes.
    pub fn deal(&self, mixes: &[Vec<f64>; 2], scores: &[f64], lots: &mut [Lot]) {
        let means = matrix::against(&self.cells(scores), mixes);
        for (lot, (side, plans)) in lots[self.matrix.steps.clone()].iter_mut().zip(&self.matrix.plans) {
            let [start, end] =
                [plans.start, plans.end].map(|end| self.plans[*side].partition_point(|&plan| plan < end));
            let score = means[*side][start..end].iter().copied().reduce([f64::max, f64::min][*side]);
            *lot = Lot { weight: mixes[*side][start..end].iter().sum(), score: score.unwrap_or(0.5) };
        }
    }
}
