//! The edges of a graph in the order that a sweep takes them.
//!
//! A fight whose states come round again is swept once for each round. The graph has its edges in the order that they were
//! found, and most of such a sweep would be spent waiting for memory.

use super::components::{Component, Ranking, UNRANKED};
use super::graph::{Graph, NodeId};

/// A node, how many edges it has, and where their chances start.
#[derive(Clone, Copy)]
pub struct Step {
    pub node: NodeId,
    pub edges: u32,
    pub chances: u32,
}

/// Single nodes that follow each other, and the rank of any cycle that comes after them.
#[derive(Default)]
pub struct Stretch {
    pub steps: Vec<Step>,
    pub targets: Vec<NodeId>,
    pub cycle: Option<usize>,
}

pub struct Schedule {
    /// From the highest rank.
    pub stretches: Vec<Stretch>,
    /// The nodes with no rank, where a sweep leaves its probability.
    exits: Vec<NodeId>,
    nodes: usize,
}

impl Schedule {
    pub fn new(graph: &Graph, ranking: &Ranking) -> Self {
        let (mut stretches, mut stretch) = (Vec::new(), Stretch::default());
        stretch.steps.reserve(ranking.components.len());
        stretch.targets.reserve(graph.edge_count());
        for (rank, component) in ranking.components.iter().enumerate().rev() {
            if let &Component::Single(node) = component {
                let edges = graph.node(node).edges;
                stretch.steps.push(Step { node, edges: edges.len() as u32, chances: edges.chances });
                stretch.targets.extend(graph.targets(node));
            } else {
                stretches.push(Stretch { cycle: Some(rank), ..std::mem::take(&mut stretch) });
            }
        }
        stretches.push(stretch);
        let exits = (0..graph.nodes.len() as NodeId).filter(|&node| ranking.ranks[node as usize] == UNRANKED);
        Self { stretches, exits: exits.collect(), nodes: graph.nodes.len() }
    }

    /// The nodes that have no rank, in order. The graph may have grown since the schedule was made.
    pub fn exits(&self, graph: &Graph) -> impl Iterator<Item = NodeId> {
        self.exits.iter().copied().chain(self.nodes as NodeId..graph.nodes.len() as NodeId)
    }
}
