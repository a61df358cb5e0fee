//! The edges of a graph in the order that a sweep takes them.
//!
//! A fight whose states come round again is swept once for each round. The graph has its edges in the order that they were
//! found, and most of such a sweep would be spent waiting for memory.

use super::components::Component;
use super::graph::{EdgeLists, Edges, Graph, NodeId};

pub struct Schedule {
    /// For each component from the last: its node if it is a single one, and the edges of that.
    steps: Vec<Option<(NodeId, Edges)>>,
    targets: Vec<NodeId>,
}

impl Schedule {
    pub fn new(graph: &Graph, components: &[Component]) -> Self {
        let mut targets = Vec::with_capacity(graph.edge_count());
        let step = |component: &Component| {
            let &Component::Single(node) = component else { return None };
            targets.extend(graph.targets(node));
            Some((node, graph.node(node).edges))
        };
        Self { steps: components.iter().rev().map(step).collect(), targets }
    }

    /// For each component from the last: its node and the edges of that. A cycle has `None`.
    #[inline]
    pub fn steps<'s>(&'s self, graph: &'s Graph) -> impl Iterator<Item = Option<(NodeId, EdgeLists<'s>)>> {
        let mut left = &self.targets[..];
        self.steps.iter().map(move |&step| {
            let (node, edges) = step?;
            Some((node, (left.split_off(..edges.len())?, graph.edge_lists(edges).1)))
        })
    }
}
