//! The graph of a fight once its choices are made, cut out of that of all its choices. No state is expanded again.

use super::game::Game;
use super::scores::Scores;
use crate::solve::graph::{Graph, Kind, NodeId, START};

const UNREACHED: NodeId = NodeId::MAX;

/// The states that the options taken lead to, with the start first. It has no tallies.
pub fn graph_of(game: &Game, scores: &Scores) -> Graph {
    let (whole, mut graph) = (&game.graph, Graph::new(game.graph.base, game.graph.end));
    // These are read in the order of the rounds, which is all over the graph, so they are gathered first.
    let taken = Vec::from_iter((0..).zip(&scores.taken).map(|(node, &option)| game.edges_of(node, option)));
    let taken = |node: NodeId| taken[node as usize];
    // A state with one way on is passed over. One step is enough for most, and cannot go round a cycle.
    let onward = |node: NodeId| match whole.edge_lists(taken(node)) {
        (&[target], [1.0]) if whole.node(node).kind == Kind::Inner => target,
        _ => node,
    };
    let onward = Vec::from_iter((0..whole.nodes.len() as NodeId).map(onward));
    let edges = |node: NodeId| whole.edges_in(taken(node)).map(|(target, chance)| (onward[target as usize], chance));
    let (mut numbers, mut reached) = (vec![UNREACHED; whole.nodes.len()], Vec::from_iter(0..=START));
    numbers[..reached.len()].copy_from_slice(&reached);
    // Probability moves a round at a time, so the states are laid out in that order.
    let (mut next, mut gates) = (START as usize, Vec::new());
    let mut reach = |from: NodeId, reached: &mut Vec<NodeId>| {
        for (target, _) in edges(from) {
            if numbers[target as usize] == UNREACHED {
                numbers[target as usize] = reached.len() as NodeId;
                reached.push(target);
            }
        }
    };
    while next < reached.len() {
        while let Some(&node) = reached.get(next) {
            next += 1;
            if whole.node(node).kind == Kind::Gate { gates.push(node) } else { reach(node, &mut reached) }
        }
        gates.drain(..).for_each(|gate| reach(gate, &mut reached));
    }
    graph.reserve(reached.len(), reached.iter().map(|&node| taken(node).len()).sum());
    for &node in &reached[START as usize..] {
        let (kind, open) = (whole.node(node).kind, graph.open_edges());
        // Only an ending is read again, and a round at which the fight may have to stop.
        let saved = if kind == Kind::Inner { &[] } else { whole.saved(node) };
        graph.add_unlisted(whole.node(node).at as usize, kind, |to| to.extend(saved));
        if kind != Kind::Terminal {
            for (target, chance) in edges(node) {
                graph.push_edge(numbers[target as usize], chance);
            }
            graph.finish(numbers[node as usize], open);
        }
    }
    graph
}
