//! Whether a limit on rounds is too far off to matter. The round can then stay out of the state, which has many times fewer.

use super::game::Game;
use crate::solve::budget::{Abort, Budget, cost};
use crate::solve::components::{Component, Ranking};
use crate::solve::graph::START;
use crate::solve::graph::{Kind, NodeId};

/// A bound on the chance that any play lasts past `limit` rounds, in a game that has no limit. It stops at `enough`.
///
/// After k passes, each node has its best chance to see k more rounds start.
pub fn chance_to_outlast(game: &Game, limit: i64, enough: f64, budget: &mut Budget) -> Result<f64, Abort> {
    const MOST_PASSES: i64 = 300;
    let graph = &game.graph;
    let (gates, others): (Vec<NodeId>, Vec<NodeId>) =
        (START..graph.nodes.len() as NodeId).partition(|&node| graph.node(node).kind == Kind::Gate);
    let order = Ranking::of_choices(graph, &others, false, budget)?;
    if order.iter().any(|component| !matches!(component, Component::Single(_))) {
        return Ok(1.0);
    }
    let best = |node: NodeId, chances: &[f64]| {
        let after = |edges| graph.edges_in(edges).map(|(target, chance)| chance * chances[target as usize]).sum();
        let options = game.ways(node).iter().map(|way| after(way.edges));
        options.reduce(f64::max).unwrap_or_else(|| after(graph.node(node).edges))
    };
    let (mut chances, mut at_gates) = (vec![0.0; graph.nodes.len()], vec![1.0; gates.len()]);
    for _ in 0..=limit.min(MOST_PASSES) {
        for (&gate, &chance) in gates.iter().zip(&at_gates) {
            chances[gate as usize] = chance;
        }
        for &node in order.iter().flat_map(Component::members) {
            chances[node as usize] = best(node, &chances);
        }
        if chances[START as usize] <= enough {
            break;
        }
        at_gates = gates.iter().map(|&gate| best(gate, &chances)).collect();
        budget.spend(cost::PASS * graph.edge_count() as u64, graph, 0)?;
    }
    Ok(chances[START as usize])
}
