//! The edges of a graph in the order that a sweep takes them.
//!
//! A fight whose states come round again is swept once for each round. The graph has its edges in the order that they were
//! found, and most of such a sweep would be spent waiting for memory.

use super::components::Component;
use super::graph::{EdgeLists, Graph, NodeId};

pub struct Schedule {
    /// For each component from the last: its node if it is a single one, and where the edges of that end.
    steps: Vec<(Option<NodeId>, u32)>,
    targets: Vec<NodeId>,
    chances: Vec<f64>,
}

impl Schedule {
    pub fn new(graph: &Graph, components: &[Component]) -> Self {
        let (mut targets, mut chances) =
            (Vec::with_capacity(graph.targets.len()), Vec::with_capacity(graph.targets.len()));
        let step = |component: &Component| {
            let &Component::Single(node) = component else { return (None, targets.len() as u32) };
            for (target, chance) in graph.edges(node) {
                targets.push(target);
                chances.push(chance);
            }
            (Some(node), targets.len() as u32)
        };
        Self { steps: components.iter().rev().map(step).collect(), targets, chances }
    }

    /// For each component from the last: its node and the edges of that. A cycle has `None`.
    #[inline]
    pub fn steps(&self) -> impl Iterator<Item = Option<(NodeId, EdgeLists<'_>)>> {
        self.steps.iter().scan(0, |start, &(node, end)| {
            let edges = std::mem::replace(start, end as usize)..end as usize;
            Some(node.map(|node| (node, (&self.targets[edges.clone()], &self.chances[edges]))))
        })
    }
}
