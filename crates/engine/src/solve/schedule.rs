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
pub struct Stretch<'a> {
    pub steps: &'a [Step],
    pub targets: &'a [NodeId],
    pub cycle: Option<usize>,
}

pub struct Schedule {
    /// From the highest rank.
    steps: Vec<Step>,
    targets: Vec<NodeId>,
    /// For each stretch, where it ends among those two, and its cycle.
    ends: Vec<([usize; 2], Option<usize>)>,
    /// The nodes with no rank, where a sweep leaves its probability.
    exits: Vec<NodeId>,
    nodes: usize,
}

impl Schedule {
    pub fn new(graph: &Graph, ranking: &Ranking) -> Self {
        let (mut steps, mut ends) = (Vec::with_capacity(ranking.components.len()), Vec::new());
        let mut targets = Vec::with_capacity(graph.edge_count());
        for (rank, component) in ranking.components.iter().enumerate().rev() {
            if let &Component::Single(node) = component {
                let edges = graph.node(node).edges;
                steps.push(Step { node, edges: edges.len() as u32, chances: edges.chances });
                targets.extend(graph.targets(node));
            } else {
                ends.push(([steps.len(), targets.len()], Some(rank)));
            }
        }
        ends.push(([steps.len(), targets.len()], None));
        let exits = (0..graph.nodes.len() as NodeId).filter(|&node| ranking.ranks[node as usize] == UNRANKED);
        Self { steps, targets, ends, exits: exits.collect(), nodes: graph.nodes.len() }
    }

    pub fn stretches(&self) -> impl Iterator<Item = Stretch<'_>> {
        self.ends.iter().scan([0, 0], |starts, &(ends, cycle)| {
            let [step, target] = std::mem::replace(starts, ends);
            Some(Stretch { steps: &self.steps[step..ends[0]], targets: &self.targets[target..ends[1]], cycle })
        })
    }

    /// The nodes that have no rank, in order. The graph may have grown since the schedule was made.
    pub fn exits(&self, graph: &Graph) -> impl Iterator<Item = NodeId> {
        self.exits.iter().copied().chain(self.nodes as NodeId..graph.nodes.len() as NodeId)
    }
}
