//! The score of every state and the option to take there, worked out from the end of the fight back.

use super::cycles::Cycle;
use super::game::{Game, Spot};
use super::worth::Worth;
use crate::choices::Ban;
use crate::solve::budget::{Abort, Budget, cost};
use crate::solve::components::{Component, Ranking};
use crate::solve::graph::START;

pub struct Scores {
    pub of_nodes: Vec<f64>,
    /// For each node, the place of its option.
    pub taken: Vec<u16>,
}

impl Scores {
    /// A node that has not been expanded has the score `unknown`.
    pub fn of(game: &Game, ban: Option<Ban>, unknown: f64, budget: &mut Budget) -> Result<Self, Abort> {
        let known = |node: usize| if let Some(&Spot::Ending(score)) = game.spots.get(node) { score } else { unknown };
        let nodes = game.graph.nodes.len();
        let mut worth = Worth { game, ban, scores: (0..nodes).map(known).collect(), taken: vec![0; nodes] };
        let mut places = vec![Cycle::OUTSIDE; nodes];
        for component in Ranking::of_choices(&game.graph, &[START], true, budget)? {
            match component {
                Component::Single(node) if !matches!(game.spots.get(node as usize), None | Some(Spot::Ending(_))) => {
                    let (score, place) = worth.best(node);
                    (worth.scores[node as usize], worth.taken[node as usize]) = (score, place as u16);
                    budget.work += cost::PASS * (2 + game.graph.targets(node).len() as u64);
                }
                Component::Open(members) => Cycle::new(&mut worth, &members, &mut places).solve(budget)?,
                _ => {}
            }
        }
        Ok(Self { of_nodes: worth.scores, taken: worth.taken })
    }

    pub fn at_start(&self) -> f64 {
        self.of_nodes[START as usize]
    }
}
