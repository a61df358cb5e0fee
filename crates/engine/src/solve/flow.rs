//! Pushes probability through the graph, expanding the states that it comes to.

use fixedbitset::FixedBitSet;

use super::budget::{Abort, Budget, cost};
use super::components::{Component, Ranking, UNRANKED};
use super::graph::{EdgeLists, Graph, Kind, NodeId, sink};
use super::schedule::{Schedule, Stretch};
use super::sum::Sum;
use super::tallies::{ENDLESS_STAY, STAYS_FOR_EACH_MEAN};

/// Less probability than this is not followed, and goes into the error bound.
pub const NEGLIGIBLE: f64 = 1e-21;
/// The first pass of `settle` expands at least this many states, and each later pass four times more.
const FIRST_PASS: usize = 512;
/// The work that a graph explains, at any size and for each node or edge. A long loop with no chance in it costs more.
const FREE_WORK: u64 = 50_000_000;
const WORK_FOR_EACH_PART: u64 = 2000;

/// What finds the edges of the nodes that probability comes to.
pub trait Expander<'b> {
    fn expand(&mut self, graph: &mut Graph, node: NodeId) -> Result<(), Abort>;
    fn budget(&mut self) -> &mut Budget<'b>;
    /// Counts work, and holds the graph and all else that it keeps to the budget.
    fn spend(&mut self, work: u64, graph: &Graph) -> Result<(), Abort>;
}

pub struct Flow {
    pub ranking: Ranking,
    /// The probability that waits at each node, and all that has gone through it.
    waiting: Vec<f64>,
    visits: Vec<f64>,
    sinks: [Sum; sink::COUNT],
    /// Where probability waits: by rank, at nodes with no rank, and at gates.
    due: FixedBitSet,
    unranked: Vec<NodeId>,
    gates: Vec<NodeId>,
    /// How many nodes the last sweep found probability at.
    busy: usize,
    /// How many sweeps of every node there have been since the ranking changed. After a few, they get a schedule.
    steady_sweeps: u32,
    schedule: Option<Schedule>,
    /// The most edges that a fight goes along inside all the cycles that have been emptied, since this was last taken.
    pub stays: f64,
}

impl Flow {
    pub fn new(through_gates: bool) -> Self {
        let ranking = Ranking::new(through_gates);
        Self {
            ranking,
            waiting: Vec::new(),
            visits: Vec::new(),
            sinks: Default::default(),
            due: FixedBitSet::new(),
            unranked: Vec::new(),
            gates: Vec::new(),
            busy: 0,
            steady_sweeps: 0,
            schedule: None,
            stays: 0.0,
        }
    }

    fn grow(&mut self, graph: &Graph) {
        self.ranking.grow(graph);
        self.waiting.resize(graph.nodes.len(), 0.0);
        self.visits.resize(graph.nodes.len(), 0.0);
    }

    /// Ranks all that has been expanded, the latest first, as `settle` does with what it expands itself.
    pub fn rank_known(&mut self, graph: &Graph, budget: &mut Budget) -> Result<(), Abort> {
        self.grow(graph);
        let is_ranked = |&node: &NodeId| graph.is_expanded(node) && self.ranking.passes(graph.node(node).kind);
        let nodes = Vec::from_iter((0..graph.nodes.len() as NodeId).rev().filter(is_ranked));
        self.ranking.components.reserve(nodes.len());
        self.ranking.extend(graph, &nodes, budget)?;
        self.due.grow(self.ranking.components.len());
        Ok(())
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
        match self.ranking.ranks[node as usize] {
            UNRANKED => match graph.node(node).kind {
                Kind::Sink => self.sinks[node as usize].add(std::mem::take(&mut self.waiting[node as usize])),
                kind if self.ranking.passes(kind) => self.unranked.push(node),
                _ => self.gates.push(node),
            },
            rank => self.due.insert(rank as usize),
        }
    }

    /// Sends probability out of expanded gates, once all has settled. Gives the work done.
    pub fn pass(&mut self, graph: &Graph, gates: &[(NodeId, f64)]) -> u64 {
        self.grow(graph);
        let (schedule, mut work) = (self.schedule.take(), 0);
        let busy_schedule = schedule.as_ref().filter(|_| self.is_mostly_busy(graph));
        for &(gate, chance) in gates {
            let edges = graph.edge_lists(graph.node(gate).edges);
            match busy_schedule {
                Some(_) => self.send_unnoted(gate, edges, chance),
                None => self.send(graph, gate, edges, chance),
            }
            work += cost::PASS * (4 + edges.0.len() as u64);
        }
        if let Some(schedule) = busy_schedule {
            self.due.insert_range(..self.ranking.components.len());
            self.note_all(graph, schedule.exits(graph));
        }
        self.schedule = schedule;
        work
    }

    fn is_mostly_busy(&self, graph: &Graph) -> bool {
        self.busy > graph.nodes.len() / 8 + 64
    }

    #[inline(always)]
    fn send(&mut self, graph: &Graph, node: NodeId, (targets, shares): EdgeLists, chance: f64) {
        self.visits[node as usize] += chance;
        targets.iter().zip(shares).for_each(|(&target, share)| self.add(graph, target, chance * share));
    }

    /// The same, with no note of where probability now waits.
    #[inline(always)]
    fn send_unnoted(&mut self, node: NodeId, (targets, shares): EdgeLists, chance: f64) {
        self.visits[node as usize] += chance;
        let waiting = &mut self.waiting[..];
        targets.iter().zip(shares).for_each(|(&target, share)| waiting[target as usize] += chance * share);
    }

    /// Takes what waits at a node, unless it is too little to follow.
    #[inline]
    fn take(&mut self, node: NodeId) -> Option<f64> {
        let chance = std::mem::take(&mut self.waiting[node as usize]);
        if chance < NEGLIGIBLE && chance > 0.0 {
            self.sinks[sink::LOST as usize].add(chance);
        }
        (chance >= NEGLIGIBLE).then_some(chance)
    }

    pub fn take_gates(&mut self) -> Vec<(NodeId, f64)> {
        self.gates.sort_unstable();
        std::mem::take(&mut self.gates).into_iter().filter_map(|gate| Some((gate, self.take(gate)?))).collect()
    }

    /// Moves all probability on to gates and sinks. Gives up, and says so, once the graph has `most` nodes, or has
    /// cost far more work than its size explains.
    ///
    /// A pass expands a limited number of states, nearest first. Probability stops at the edge of those, and the
    /// next pass goes on from where enough of it arrived. So a loop with no bound on its states still ends.
    pub fn settle<'b>(
        &mut self,
        expander: &mut impl Expander<'b>,
        graph: &mut Graph,
        most: Option<usize>,
    ) -> Result<bool, Abort> {
        let work_before = expander.budget().work;
        let mut allowance = FIRST_PASS.max(64 * self.unranked.len());
        loop {
            let mut roots = std::mem::take(&mut self.unranked);
            roots.retain(|&root| self.take(root).map(|chance| self.waiting[root as usize] = chance).is_some());
            // Ranking the latest first keeps the ranks near the order in memory, which a sweep then reads straight through.
            let mut starts = self.explore(expander, graph, &roots, allowance)?;
            starts.reverse();
            starts.extend(&roots);
            self.grow(graph);
            let ranked = self.ranking.components.len();
            let complete = self.ranking.extend(graph, &starts, expander.budget())?;
            self.due.grow(self.ranking.components.len());
            if self.ranking.components.len() > ranked {
                (self.steady_sweeps, self.schedule) = (0, None);
            }
            for root in roots {
                self.note(graph, root);
            }
            let work = if self.is_mostly_busy(graph) { self.sweep_all(graph) } else { self.sweep(graph) };
            expander.spend(work, graph)?;
            if !complete {
                self.ranking.truncate(ranked);
            }
            let explained = FREE_WORK + WORK_FOR_EACH_PART * (graph.nodes.len() + graph.edge_count()) as u64;
            let is_costly = expander.budget().work - work_before > explained;
            if self.unranked.is_empty() || most.is_some_and(|most| graph.nodes.len() > most || is_costly) {
                return Ok(self.unranked.is_empty());
            }
            allowance = allowance.saturating_mul(4).min(most.unwrap_or(usize::MAX));
        }
    }

    /// Gives the nodes that it expanded.
    fn explore<'b>(
        &self,
        expander: &mut impl Expander<'b>,
        graph: &mut Graph,
        roots: &[NodeId],
        allowance: usize,
    ) -> Result<Vec<NodeId>, Abort> {
        // New nodes are numbered as they are found, so going through them in order is breadth first.
        let (first_new, mut expanded) = (graph.nodes.len() as NodeId, Vec::new());
        let (mut old, mut new) = (roots.iter().rev().copied().collect::<Vec<_>>(), first_new..);
        while expanded.len() < allowance {
            let Some(node) = old.pop().or_else(|| new.next()).filter(|&node| (node as usize) < graph.nodes.len())
            else {
                break;
            };
            if !graph.is_expanded(node) && self.ranking.passes(graph.node(node).kind) {
                expander.expand(graph, node)?;
                expanded.push(node);
                let left_earlier = |&&target: &&NodeId| target < first_new && !graph.is_expanded(target);
                old.extend(graph.targets(node).iter().filter(left_earlier));
            }
        }
        Ok(expanded)
    }

    /// Empties the ranked nodes where probability waits, highest rank first. Gives the work done.
    fn sweep(&mut self, graph: &Graph) -> u64 {
        let components = std::mem::take(&mut self.ranking.components);
        let (mut work, mut block) = (0, self.due.as_slice().len());
        self.busy = 0;
        while block > 0 {
            let Some(bit) = self.due.as_slice()[block - 1].checked_ilog2() else {
                block -= 1;
                continue;
            };
            let rank = (block - 1) * usize::BITS as usize + bit as usize;
            work += 2 * self
                .empty(graph, &components[rank], |this, node, edges, chance| this.send(graph, node, edges, chance));
            self.due.remove(rank);
        }
        self.ranking.components = components;
        work + self.due.as_slice().len() as u64
    }

    /// As `sweep`, for when most nodes are busy. It looks at each, and so need not keep track of which.
    fn sweep_all(&mut self, graph: &Graph) -> u64 {
        let schedule = self.take_schedule(graph);
        let (components, mut work) = (std::mem::take(&mut self.ranking.components), 0);
        self.busy = 0;
        self.due.clear();
        self.unranked.clear();
        self.gates.clear();
        if let Some(schedule) = &schedule {
            for stretch in schedule.stretches() {
                work += self.empty_stretch(graph, &stretch);
                work += stretch.cycle.map_or(0, |rank| self.empty(graph, &components[rank], Self::send_unnoted));
            }
            self.note_all(graph, schedule.exits(graph));
        } else {
            for component in components.iter().rev() {
                work += self.empty(graph, component, Self::send_unnoted);
            }
            self.note_all(graph, 0..graph.nodes.len() as NodeId);
        }
        (self.ranking.components, self.schedule) = (components, schedule);
        work + 2 * graph.nodes.len() as u64
    }

    fn note_all(&mut self, graph: &Graph, nodes: impl Iterator<Item = NodeId>) {
        for node in nodes {
            if self.waiting[node as usize] > 0.0 {
                self.note(graph, node);
            }
        }
    }

    fn take_schedule(&mut self, graph: &Graph) -> Option<Schedule> {
        const SWEEPS_BEFORE_SCHEDULE: u32 = 3;
        self.steady_sweeps += 1;
        let repays = self.steady_sweeps >= SWEEPS_BEFORE_SCHEDULE && graph.suits_schedule();
        self.schedule.take().or_else(|| repays.then(|| Schedule::new(graph, &self.ranking)))
    }

    /// Gives the work done.
    #[inline(never)]
    fn empty_stretch(&mut self, graph: &Graph, stretch: &Stretch) -> u64 {
        let (mut left, mut busy, mut edges) = (stretch.targets, 0, 0);
        for step in stretch.steps {
            let targets;
            (targets, left) = left.split_at(step.edges as usize);
            if let Some(chance) = self.take(step.node) {
                self.send_unnoted(step.node, (targets, graph.chances(step.chances, targets.len())), chance);
                (busy, edges) = (busy + 1, edges + targets.len());
            }
        }
        self.count_emptied(busy, edges)
    }

    /// Gives the work of sending probability on from so many nodes, which have so many edges in all.
    #[inline(always)]
    fn count_emptied(&mut self, nodes: usize, edges: usize) -> u64 {
        self.busy += nodes;
        cost::PASS * (2 * nodes + edges) as u64
    }

    #[inline(always)]
    fn empty(&mut self, graph: &Graph, component: &Component, send: impl Fn(&mut Self, NodeId, EdgeLists, f64)) -> u64 {
        match component {
            &Component::Single(node) => {
                let Some(chance) = self.take(node) else { return 0 };
                let edges = graph.edge_lists(graph.node(node).edges);
                send(self, node, edges, chance);
                self.count_emptied(1, edges.0.len())
            }
            Component::Open(_) => unreachable!("probability flows only once the choices are made"),
            Component::Trap(trap) => {
                for &node in &trap.0 {
                    self.sinks[trap.1 as usize].add(std::mem::take(&mut self.waiting[node as usize]));
                }
                self.stays = self.stays.max(ENDLESS_STAY);
                trap.0.len() as u64
            }
            Component::Cycle(cycle) => {
                let (members, elimination) = &**cycle;
                let mut visits: Vec<f64> = members.iter().map(|&node| self.waiting[node as usize]).collect();
                let entering: f64 = visits.iter().sum();
                elimination.visits(&mut visits);
                let mean_stay = visits.iter().sum::<f64>() / entering.max(f64::MIN_POSITIVE);
                self.stays += STAYS_FOR_EACH_MEAN * mean_stay;
                for (&node, visits) in members.iter().zip(visits) {
                    send(self, node, graph.edge_lists(graph.node(node).edges), visits);
                }
                // What they passed to each other is in their visits already.
                for &node in members {
                    self.waiting[node as usize] = 0.0;
                }
                cost::PASS * (3 * elimination.size + 8 * members.len()) as u64
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::graph::START;
    use crate::solve::state::Mark;

    /// For a graph that has all its edges.
    struct Finished<'b>(Budget<'b>);

    impl<'b> Expander<'b> for Finished<'b> {
        fn expand(&mut self, _: &mut Graph, node: NodeId) -> Result<(), Abort> {
            panic!("node {node} has no edges")
        }

        fn budget(&mut self) -> &mut Budget<'b> {
            &mut self.0
        }

        fn spend(&mut self, _: u64, _: &Graph) -> Result<(), Abort> {
            Ok(())
        }
    }

    /// A gate leads to one layer of states, and each of those to all of a second. The first state of that leads to itself
    /// half of the time. A quarter of all that leaves the second layer finishes, and the rest comes round to the gate.
    fn two_layers(width: NodeId) -> Graph {
        let (mut graph, second) = (Graph::new(Mark::default(), 0), START + 1 + width);
        let spread = |first: NodeId| Vec::from_iter((first..first + width).map(|node| (node, 1.0 / f64::from(width))));
        for node in START..second + width {
            let edges = match node {
                START => spread(START + 1),
                _ if node < second => spread(second),
                _ if node == second => vec![(node, 0.5), (sink::FINISHED, 0.125), (START, 0.375)],
                _ => vec![(sink::FINISHED, 0.25), (START, 0.75)],
            };
            graph.add_unlisted(0, if node == START { Kind::Gate } else { Kind::Inner }, |_| ());
            let open = graph.open_edges();
            edges.into_iter().for_each(|(target, chance)| graph.lead_to(target, chance));
            graph.finish(node, open);
        }
        graph
    }

    #[test]
    fn rounds_finish_geometrically_with_a_schedule_and_without() {
        for (width, is_scheduled) in [(100, false), (400, true)] {
            let (mut graph, mut flow) = (two_layers(width), Flow::new(false));
            let (mut expander, mut going) = (Finished(Budget::new(u64::MAX, u64::MAX, &|_| true)), 1.0);
            flow.rank_known(&graph, expander.budget()).unwrap();
            for round in 0..8 {
                flow.pass(&graph, &[(START, going)]);
                flow.settle(&mut expander, &mut graph, None).unwrap();
                let finished = flow.take_sinks()[sink::FINISHED as usize];
                assert!((finished / (0.25 * 0.75f64.powi(round)) - 1.0).abs() < 1e-12, "round {round}: {finished}");
                going = flow.take_gates()[0].1;
            }
            assert_eq!(flow.schedule.is_some(), is_scheduled);
        }
    }
}
