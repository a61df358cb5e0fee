//! The graph of a fight whose choices are open: every state that any play can come to.

use std::ops::Range;

use crate::program::Program;
use crate::program::listing::Instruction;
use crate::program::op::{Choice, Op};
use crate::solve::budget::{Abort, cost};
use crate::solve::flow::Expander;
use crate::solve::graph::{Graph, Kind, NodeId, sink, span};
use crate::solve::machine::{Machine, Path};

/// What is known of a node that has been expanded.
pub enum Spot {
    Ending(f64),
    Chance,
    Choice { side: u32, decision: u32, ways: Range<u32> },
}

/// An option, and where it leads.
pub struct Way {
    pub key: i64,
    pub edges: Range<u32>,
}

pub struct Game {
    pub graph: Graph,
    pub hero: usize,
    /// Nodes are expanded in order, so those past the end of this are still to come.
    pub spots: Vec<Spot>,
    ways: Vec<Way>,
    /// The sides that have a choice somewhere.
    pub choosers: Vec<usize>,
}

/// The hero's score for a winning side, or for the number of sides, which is a draw.
pub fn payoff(program: &Program, hero: usize, outcome: i64) -> f64 {
    match outcome as usize {
        winner if winner == hero => 1.0,
        winner if winner < program.frame.roster.sides.len() => 0.0,
        _ => 0.5,
    }
}

impl Game {
    pub fn new(machine: &mut Machine, hero: usize) -> Self {
        let mut graph = Graph::new(machine.state.mark(), machine.program.listing.len() - 1);
        machine.node_here(&mut graph, 0, None);
        let spots = (0..sink::COUNT).map(|_| Spot::Ending(0.5)).collect();
        Self { graph, hero, spots, ways: Vec::new(), choosers: Vec::new() }
    }

    pub fn is_complete(&self) -> bool {
        self.spots.len() == self.graph.nodes.len()
    }

    /// Besides those of the graph, with room for the scores.
    pub fn bytes(&self) -> u64 {
        (self.spots.len() * (size_of::<Spot>() + 8) + self.ways.len() * size_of::<Way>()) as u64
    }

    /// Empty for a node that is no choice.
    #[inline]
    pub fn ways(&self, node: NodeId) -> &[Way] {
        if let Spot::Choice { ways, .. } = &self.spots[node as usize] { &self.ways[span(ways)] } else { &[] }
    }

    /// Those of one option, or of a node that is no choice.
    pub fn edges_of(&self, node: NodeId, option: u16) -> &Range<u32> {
        self.ways(node).get(usize::from(option)).map_or(&self.graph.node(node).edges, |way| &way.edges)
    }

    /// Expands the nodes that have been met so far.
    pub fn add_layer(&mut self, machine: &mut Machine) -> Result<(), Abort> {
        let program = machine.program;
        for node in self.spots.len() as NodeId..self.graph.nodes.len() as NodeId {
            let at = self.graph.node(node).at as usize;
            let spot = if self.graph.node(node).kind == Kind::Terminal {
                machine.load(&self.graph, node);
                Spot::Ending(payoff(program, self.hero, machine.state.cell(program.cell(program.frame.results, 0))))
            } else if let Instruction::Op(Op::Choose(choice)) = program.listing[at] {
                self.expand_choice(machine, node, choice)?
            } else {
                machine.expand(&mut self.graph, node)?;
                Spot::Chance
            };
            self.spots.push(spot);
            machine.budget.spend(0, &self.graph, self.bytes() + machine.summaries.bytes)?;
        }
        Ok(())
    }

    fn expand_choice(&mut self, machine: &mut Machine, node: NodeId, choice: Choice) -> Result<Spot, Abort> {
        let Self { graph, ways, .. } = self;
        machine.load(graph, node);
        machine.fallen.clear();
        let (at, first_way, first_edge) = (graph.node(node).at as usize, ways.len() as u32, graph.targets.len() as u32);
        let [side, count] = [choice.side, choice.count].map(|reg| machine.state.get(reg) as usize);
        machine.split(at, count, |machine, place| {
            let (path, key) =
                (Path::starting(graph), machine.state.cell(machine.program.cell(choice.keys, place as i64)));
            machine.state.registers[choice.to.index()] = place as i64;
            machine.follow(graph, at + 1, path)?;
            ways.push(Way { key, edges: path.first_edge..graph.targets.len() as u32 });
            Ok(())
        })?;
        graph.nodes[node as usize].edges = first_edge..graph.targets.len() as u32;
        machine.budget.states += 1;
        machine.budget.work += cost::NODE;
        if !self.choosers.contains(&side) {
            self.choosers.push(side);
        }
        Ok(Spot::Choice { side: side as u32, decision: choice.decision, ways: first_way..ways.len() as u32 })
    }
}
