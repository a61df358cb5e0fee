//! Solves a fight round by round, and gathers its figures.
//!
//! The graph is a cache. While no state comes back, it is thrown away as the fight moves on. Once one does, it is
//! kept, and each further round only moves probability through it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::budget::{Abort, cost};
use super::components::Ranking;
use super::flow::{Expander, Flow, NEGLIGIBLE};
use super::graph::{Graph, Kind, NodeId, START, sink};
use super::machine::Machine;
use super::solution::{Solution, Weights};
use super::sum::Sum;
use crate::execute::Memory;
use crate::program::listing::Instruction;
use crate::program::op::Op;
use crate::program::{Ending, Figures, HISTOGRAM_SIZE};

type Frontier = Vec<(NodeId, f64)>;

/// If this starts a round: the register that says whether the limit on rounds is reached, and that limit.
fn limit_of(instruction: &Instruction) -> Option<(usize, i64)> {
    if let Instruction::Op(Op::NextRound { to, limit }) = *instruction { Some((to.index(), limit)) } else { None }
}

pub struct Rounds<'m, 'a, 'b> {
    machine: &'m mut Machine<'a, 'b>,
    graph: Graph,
    flow: Flow,
    figures: Figures,
    sinks: [Sum; sink::COUNT],
    sums: Vec<Sum>,
    histograms: Vec<BTreeMap<i64, Sum>>,
    largest: Vec<f64>,
    survives: Vec<Sum>,
    /// A state of a graph that was thrown away. Meeting it again shows a cycle longer than a graph's life.
    remembered: Option<u128>,
    times_freed: u64,
    recurs: bool,
    /// Whether the last rounds were solved all at once, and not one by one.
    pub has_tail: bool,
    /// What `longest_fight` was when the sinks were last gathered.
    edges_so_far: f64,
}

impl<'m, 'a, 'b> Rounds<'m, 'a, 'b> {
    /// A `known` graph has the start, and can grow from there.
    pub fn new(machine: &'m mut Machine<'a, 'b>, known: Option<Graph>, through_gates: bool) -> Result<Self, Abort> {
        let graph = known.unwrap_or_else(|| {
            let mut graph = Graph::new(machine.state.mark(), machine.program.listing.len() - 1);
            machine.node_here(&mut graph, 0, None);
            graph
        });
        let (mut flow, figures) = (Flow::new(through_gates), Figures::of(machine.program));
        flow.rank_known(&graph, machine.budget)?;
        flow.pour(&graph, START, 1.0);
        Ok(Self {
            machine,
            graph,
            flow,
            figures,
            sinks: Default::default(),
            sums: vec![Sum::default(); figures.count()],
            histograms: vec![BTreeMap::new(); figures.tally(0, 0)],
            largest: vec![0.0; figures.count()],
            survives: vec![Sum::default(); figures.units],
            remembered: None,
            times_freed: 0,
            recurs: false,
            has_tail: false,
            edges_so_far: 0.0,
        })
    }

    pub fn solve(&mut self) -> Result<Solution, Abort> {
        let (is_limited, mut round) = (self.machine.program.limits_rounds(), 0);
        let least_limit =
            self.machine.program.listing.iter().filter_map(limit_of).map(|(_, limit)| limit).min().unwrap_or(0);
        loop {
            self.flow.settle(self.machine, &mut self.graph, None)?;
            let mut going = self.flow.take_gates();
            let finished = self.gather_sinks();
            self.add(Figures::ROUNDS, round, finished);

            let is_stopped = |&mut (gate, _): &mut _| round >= least_limit && round >= self.limit(gate).1;
            let stopped = Frontier::from_iter(going.extract_if(.., is_stopped));
            if !stopped.is_empty() {
                for (gate, chance) in stopped {
                    self.stop_at_limit(gate, chance);
                }
                for (gate, chance) in going {
                    self.flow.pour(&self.graph, gate, chance);
                }
                continue;
            }
            if going.is_empty() {
                break;
            }
            let repeats = going.iter().any(|&(gate, _)| self.graph.is_expanded(gate));
            if repeats && !is_limited && round >= HISTOGRAM_SIZE as i64 {
                self.solve_tail(going, round)?;
                break;
            }
            self.recurs |= repeats;
            let going = self.free_if_worthwhile(going);
            for &(gate, _) in &going {
                if !self.graph.is_expanded(gate) {
                    self.machine.expand(&mut self.graph, gate)?;
                }
            }
            self.machine.budget.work += self.flow.pass(&self.graph, &going);
            round += 1;
        }
        self.gather_graph();
        Ok(self.solution(round))
    }

    /// A bound on the edges that one fight has gone along.
    pub fn longest_fight(&self) -> f64 {
        // Since the sinks were gathered, a fight has been at each node once, or stayed there in a cycle.
        self.edges_so_far + self.graph.nodes.len() as f64 + self.flow.stays
    }

    fn limit(&self, gate: NodeId) -> (usize, i64) {
        limit_of(&self.machine.program.listing[self.graph.node(gate).at as usize]).expect("a gate starts a round")
    }

    fn stop_at_limit(&mut self, gate: NodeId, chance: f64) {
        let (after, reached) = (self.graph.node(gate).at as usize + 1, self.limit(gate).0);
        self.machine.load(&self.graph, gate);
        self.machine.state.registers[reached] = 1;
        let node = self.machine.node_here(&mut self.graph, after, None);
        self.flow.pour(&self.graph, node, chance);
    }

    /// Gives what has finished since the last time.
    fn gather_sinks(&mut self) -> f64 {
        (self.edges_so_far, self.flow.stays) = (self.longest_fight(), 0.0);
        let sinks = self.flow.take_sinks();
        for (sum, more) in self.sinks.iter_mut().zip(sinks) {
            sum.add(more);
        }
        sinks[sink::FINISHED as usize]
    }

    fn gate_visits(&self, weight: impl Fn(NodeId) -> f64) -> f64 {
        let gates = (0..self.graph.nodes.len() as NodeId).filter(|&node| self.graph.node(node).kind == Kind::Gate);
        gates.map(|gate| self.flow.visits(gate) * weight(gate)).collect::<Sum>().total()
    }

    /// Solves all the rounds that are left at once. Each visit to a gate is one more round.
    fn solve_tail(&mut self, frontier: Frontier, round: i64) -> Result<(), Abort> {
        self.gather_graph();
        (self.flow, self.has_tail) = (Flow::new(true), true);
        for (gate, chance) in frontier {
            self.flow.pour(&self.graph, gate, chance);
        }
        self.flow.settle(self.machine, &mut self.graph, None)?;
        let (finished, more) = (self.gather_sinks(), self.gate_visits(|_| 1.0));
        self.sums[Figures::ROUNDS].add(finished * round as f64 + more);
        self.largest[Figures::ROUNDS] = round as f64 + 100.0 * more / finished.max(NEGLIGIBLE);
        Ok(())
    }

    fn free_if_worthwhile(&mut self, frontier: Frontier) -> Frontier {
        let is_crowded = self.graph.bytes() > self.machine.budget.memory / 2;
        if !is_crowded && (self.recurs || self.graph.nodes.len() < self.machine.reductions.free_from) {
            return frontier;
        }
        self.gather_graph();
        self.machine.load(&self.graph, frontier[0].0);
        let way_back = self.machine.state.rebase();
        let fresh = Graph::new(self.machine.state.mark(), self.graph.end);
        let (old, machine) = (std::mem::replace(&mut self.graph, fresh), &mut *self.machine);
        self.flow = Flow::new(false);
        self.times_freed += 1;
        let remembered = self.remembered;
        let moved = frontier.into_iter().map(|(gate, chance)| {
            let at = old.node(gate).at as usize;
            machine.state.rewind(self.graph.base);
            machine.state.apply(&[], &way_back);
            machine.state.apply(&machine.plan.live[at], old.saved(gate));
            machine.budget.work += (way_back.len() + old.saved(gate).len()) as u64 * 2 + cost::EDGE;
            let fingerprint = Some(machine.state.fingerprint(at, &machine.plan.live[at]));
            self.recurs |= fingerprint == remembered;
            if self.times_freed.is_power_of_two() {
                self.remembered = fingerprint;
            }
            (machine.node_here(&mut self.graph, at, None), chance)
        });
        moved.collect()
    }

    fn add(&mut self, figure: usize, value: i64, chance: f64) {
        if chance > 0.0 {
            let amount = self.machine.program.frame.scale_of(figure).amount(value);
            self.sums[figure].add(amount * chance);
            self.largest[figure] = self.largest[figure].max(amount.abs());
            let histogram = &mut self.histograms[figure];
            histogram.entry(value).or_default().add(chance);
            if histogram.len() > HISTOGRAM_SIZE {
                histogram.pop_last();
            }
        }
    }

    /// Adds up the endings and the tallies that probability has gone through.
    fn gather_graph(&mut self) {
        let (program, figures) = (self.machine.program, self.figures);
        for terminal in self.graph.terminals().filter(|&terminal| self.flow.visits(terminal) > 0.0).collect::<Vec<_>>()
        {
            self.machine.load(&self.graph, terminal);
            self.machine.budget.work += 10 * figures.units as u64;
            let chance = self.flow.visits(terminal);
            let cell_of = |figure: usize| program.cell(program.frame.results, (figure - Figures::OUTCOME) as i64);
            for figure in Figures::OUTCOME..figures.health(0) {
                let (state, condition) = (&self.machine.state, program.frame.condition_of(figure));
                // Taking the other fights out afterwards would lose the digits of a rare condition.
                if condition.is_none_or(|condition| state.cell(cell_of(condition)) != 0) {
                    self.add(figure, state.cell(cell_of(figure)), chance);
                }
            }
            for (array, tallies) in program.frame.tally_arrays() {
                for (unit, cell) in program.cells(array).enumerate().filter(|_| !self.machine.reductions.tallies_apart)
                {
                    self.sums[figures.tally(tallies.start, unit)].add(chance * self.machine.state.cell(cell) as f64);
                }
            }
            for (unit, cell) in program.cells(program.frame.health).enumerate() {
                let health = self.machine.state.cell(cell);
                match self.machine.unrolled(cell) {
                    Some(roll) => {
                        for (value, share) in program.frame.dice[roll.dice].outcomes() {
                            self.add(figures.health(unit), value + roll.modifier, chance * share)
                        }
                    }
                    None => self.add(figures.health(unit), health, chance),
                }
                if health != 0 || (Ending { program, memory: self.machine.state.cells.cells() }).is_out(unit) {
                    self.survives[unit].add(chance);
                }
            }
        }
        self.gather_rewards();
    }

    fn gather_rewards(&mut self) {
        if !self.graph.has_rewards() {
            return;
        }
        let program = self.machine.program;
        let mut figure_of_cell = FxHashMap::default();
        for (array, tallies) in program.frame.tally_arrays() {
            let figures = (0..).map(|unit| self.figures.tally(tallies.start, unit));
            figure_of_cell.extend(program.cells(array).map(|cell| cell as u32).zip(figures));
        }
        for node in 0..self.graph.nodes.len() as NodeId {
            for &(cell, amount) in self.graph.rewards(node) {
                self.sums[figure_of_cell[&cell]].add(self.flow.visits(node) * amount);
            }
        }
    }

    fn solution(&mut self, rounds: i64) -> Solution {
        let [finished, lost, endless, unproved] = self.sinks.map(Sum::total);
        let histograms = std::mem::take(&mut self.histograms).into_iter().chain(std::iter::repeat(BTreeMap::new()));
        let weights = self.sums.iter().zip(&self.largest).zip(histograms).map(|((sum, &largest), histogram)| Weights {
            histogram: histogram.into_iter().map(|(value, chance)| (value, chance.total())).collect(),
            sum: sum.total(),
            largest,
        });
        // Nothing is subtracted, so rounding errors are relative, and they add up over the rounds like a random walk.
        let drift = (1.0 - (finished + lost + endless + unproved)).abs();
        let rounding = 2.0 * drift + f64::EPSILON * (64.0 + 16.0 * (rounds as f64).sqrt());
        let survives = self.survives.iter().map(|sum| sum.total()).collect();
        Solution {
            figures: self.figures,
            finished,
            lost,
            endless,
            unproved,
            doubt: [0.0; 2],
            rounding,
            weights: weights.collect(),
            survives,
            states: self.machine.budget.states,
        }
    }

    /// The sums of the rounds and the tallies, with each counted only as far as its fight goes on to finish.
    ///
    /// This needs each state's chance to finish, and so the whole graph at once.
    pub fn sums_over_finished(mut self) -> Result<Vec<f64>, Abort> {
        self.flow.settle(self.machine, &mut self.graph, None)?;
        let (mut ranking, nodes) = (Ranking::new(true), sink::COUNT as NodeId..self.graph.nodes.len() as NodeId);
        ranking.grow(&self.graph);
        ranking.extend(&self.graph, &nodes.clone().collect::<Vec<_>>(), self.machine.budget)?;
        let finishing = ranking.finishing(&self.graph);
        let rounds = self.gate_visits(|gate| finishing[gate as usize]);
        self.machine.finishing = finishing;
        for node in nodes {
            if !self.graph.rewards(node).is_empty() {
                self.machine.expand(&mut self.graph, node)?;
            }
        }
        self.gather_graph();
        self.sums[Figures::ROUNDS].add(rounds);
        Ok(self.sums.iter().map(|sum| sum.total()).collect())
    }
}
