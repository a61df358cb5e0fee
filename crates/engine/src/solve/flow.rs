//! Pushes probability through the graph, expanding the states that it comes to.

use fixedbitset::FixedBitSet;

use super::graph::{Graph, Kind, NodeId, sink};
use super::machine::Machine;
use super::order::{Component, Order, UNRANKED};
use super::{Abort, NEGLIGIBLE, Sum, cost};

/// The first pass of `settle` expands at least this many states, and each later pass four times more.
const FIRST_PASS: usize = 512;

pub struct Flow {
    pub order: Order,
    /// The probability that waits at each node, and all that has gone through it.
    waiting: Vec<f64>,
    visits: Vec<f64>,
    sinks: [Sum; sink::COUNT],
    /// Where probability waits: by rank, at nodes with no rank, and at gates.
    due: FixedBitSet,
    unranked: Vec<NodeId>,
    gates: Vec<NodeId>,
}

impl Flow {
    pub fn new(through_gates: bool) -> Self {
        let order = Order::new(through_gates);
        Self {
            order,
            waiting: Vec::new(),
            visits: Vec::new(),
            sinks: Default::default(),
            due: FixedBitSet::new(),
            unranked: Vec::new(),
            gates: Vec::new(),
        }
    }

    fn grow(&mut self, graph: &Graph) {
        self.order.grow(graph);
        self.waiting.resize(graph.nodes.len(), 0.0);
        self.visits.resize(graph.nodes.len(), 0.0);
    }

    pub fn visits(&self, node: NodeId) -> f64 {
        self.visits.get(node as usize).copied().unwrap_or(0.0)
    }

    pub fn sinks(&self) -> [f64; sink::COUNT] {
        self.sinks.map(Sum::total)
    }

    pub fn take_sinks(&mut self) -> [f64; sink::COUNT] {
        std::mem::take(&mut self.sinks).map(Sum::total)
    }

    pub fn pour(&mut self, graph: &Graph, node: NodeId, chance: f64) {
        self.grow(graph);
        self.add(graph, node, chance);
    }

    #[inline(always)]
    fn add(&mut self, graph: &Graph, node: NodeId, chance: f64) {
        let waiting = &mut self.waiting[node as usize];
        let was_empty = *waiting == 0.0;
        *waiting += chance;
        if was_empty {
            self.note(graph, node);
        }
    }

    #[inline]
    fn note(&mut self, graph: &Graph, node: NodeId) {
        match self.order.ranks[node as usize] {
            UNRANKED => match graph.node(node).kind {
                Kind::Sink => self.sinks[node as usize].add(std::mem::take(&mut self.waiting[node as usize])),
                kind if self.order.passes(kind) => self.unranked.push(node),
                _ => self.gates.push(node),
            },
            rank => self.due.insert(rank as usize),
        }
    }

    /// Sends `chance` out of an expanded node.
    #[inline]
    pub fn pass(&mut self, graph: &Graph, node: NodeId, chance: f64) {
        if self.waiting.len() < graph.nodes.len() {
            self.grow(graph);
        }
        self.visits[node as usize] += chance;
        graph.edges(node).for_each(|(target, share)| self.add(graph, target, chance * share));
    }

    /// Takes what waits at a node, unless it is too little to follow.
    fn take(&mut self, node: NodeId) -> Option<f64> {
        let chance = std::mem::take(&mut self.waiting[node as usize]);
        if chance < NEGLIGIBLE {
            self.sinks[sink::LOST as usize].add(chance);
        }
        (chance >= NEGLIGIBLE).then_some(chance)
    }

    pub fn take_gates(&mut self) -> Vec<(NodeId, f64)> {
        std::mem::take(&mut self.gates).into_iter().filter_map(|gate| Some((gate, self.take(gate)?))).collect()
    }

    /// Moves all probability on to gates and sinks. Gives up, and says so, once the graph has `most` nodes.
    ///
    /// A pass expands a limited number of states, nearest first. Probability stops at the edge of those, and the
    /// next pass goes on from where enough of it arrived. So a loop with no bound on its states still ends.
    pub fn settle(&mut self, machine: &mut Machine, graph: &mut Graph, most: u64) -> Result<bool, Abort> {
        let mut allowance = FIRST_PASS.max(16 * self.unranked.len());
        loop {
            let mut roots = std::mem::take(&mut self.unranked);
            roots.retain(|&root| self.take(root).map(|chance| self.waiting[root as usize] = chance).is_some());
            self.explore(machine, graph, &roots, allowance)?;
            self.grow(graph);
            let ranked = self.order.components.len();
            let complete = self.order.extend(graph, &roots, machine.budget)?;
            self.due.grow(self.order.components.len());
            roots.into_iter().for_each(|root| self.note(graph, root));
            let work = self.sweep(graph);
            machine.budget.spend(work, graph, machine.summaries.bytes)?;
            if !complete {
                self.order.truncate(ranked);
            }
            if self.unranked.is_empty() || graph.nodes.len() as u64 > most {
                return Ok(self.unranked.is_empty());
            }
            allowance = allowance.saturating_mul(4).min(most as usize);
        }
    }

    fn explore(
        &self,
        machine: &mut Machine,
        graph: &mut Graph,
        roots: &[NodeId],
        allowance: usize,
    ) -> Result<(), Abort> {
        // New nodes are numbered as they are found, so going through them in order is breadth first.
        let (first_new, mut expanded) = (graph.nodes.len() as NodeId, 0);
        let (mut old, mut new) = (roots.iter().rev().copied().collect::<Vec<_>>(), first_new..);
        while expanded < allowance {
            let Some(node) = old.pop().or_else(|| new.next()).filter(|&node| (node as usize) < graph.nodes.len())
            else {
                break;
            };
            if !graph.is_expanded(node) && self.order.passes(graph.node(node).kind) {
                machine.expand(graph, node)?;
                expanded += 1;
                let left_earlier = |&&target: &&NodeId| target < first_new && !graph.is_expanded(target);
                old.extend(graph.targets(node).iter().filter(left_earlier));
            }
        }
        Ok(())
    }

    /// Empties every ranked node, highest rank first. Gives the work done.
    fn sweep(&mut self, graph: &Graph) -> u64 {
        let components = std::mem::take(&mut self.order.components);
        let (mut work, mut block) = (0, self.due.as_slice().len());
        while block > 0 {
            let Some(bit) = self.due.as_slice()[block - 1].checked_ilog2() else {
                block -= 1;
                continue;
            };
            let rank = (block - 1) * usize::BITS as usize + bit as usize;
            match &components[rank] {
                &Component::Single(node) => {
                    if let Some(chance) = self.take(node) {
                        self.pass(graph, node, chance);
                        work += cost::PASS * (2 + graph.targets(node).len() as u64);
                    }
                }
                Component::Trap(trap) => trap.0.iter().for_each(|&node| {
                    self.sinks[trap.1 as usize].add(std::mem::take(&mut self.waiting[node as usize]))
                }),
                Component::Cycle(cycle) => {
                    let (members, elimination) = &**cycle;
                    let mut visits: Vec<f64> = members.iter().map(|&node| self.waiting[node as usize]).collect();
                    elimination.visits(&mut visits);
                    members.iter().zip(visits).for_each(|(&node, visits)| self.pass(graph, node, visits));
                    // What they passed to each other is in their visits already.
                    members.iter().for_each(|&node| self.waiting[node as usize] = 0.0);
                    work += cost::PASS * (3 * elimination.size + 8 * members.len()) as u64;
                }
            }
            self.due.remove(rank);
        }
        self.order.components = components;
        work + self.due.as_slice().len() as u64
    }
}
