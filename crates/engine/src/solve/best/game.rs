//! The graph of a fight whose choices are open: every state that any play can come to.

use std::collections::VecDeque;
use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::execute::Memory;
use crate::program::listing::Instruction;
use crate::program::op::{Choice, Op};
use crate::program::{Ending, Program, Secrecy};
use crate::solve::budget::{Abort, cost};
use crate::solve::flow::Expander;
use crate::solve::graph::{Edges, Graph, Kind, NodeId, sink, span};
use crate::solve::machine::{Machine, Path};
use crate::solve::state::VEIL;

/// What is known of a node.
#[derive(Clone)]
pub enum Spot {
    /// It has not been expanded.
    Unknown,
    /// The hero's [payoff](Ending::payoff).
    Ending(f64),
    Chance,
    Choice {
        side: u32,
        decision: u32,
        ways: Range<u32>,
    },
    /// A `together` starts, and has these edges. The node has none until what follows is known.
    Opening(Edges),
    /// It is then a matrix game, by its number. Its ways are the cells, row by row, which lead past the block.
    Together {
        matrix: u32,
        ways: Range<u32>,
    },
}

/// An option, and where it leads.
pub struct Way {
    pub key: i64,
    pub edges: Edges,
}

/// An option as its side knows it. One step has a way in each of the states that the side cannot tell apart.
pub struct Step {
    pub side: u32,
    pub decision: u32,
    pub key: i64,
    /// Whether its choice has an option with another key.
    pub has_rival: bool,
}

/// What a way has in a fight that hides anything.
#[derive(Clone, Copy, Default)]
pub struct Guise {
    pub question: i64,
    pub option: i64,
    /// There is none if the side sees all there.
    pub step: Option<u32>,
}

pub struct Game {
    pub graph: Graph,
    pub hero: usize,
    pub spots: Vec<Spot>,
    /// The nodes that are still to be expanded.
    frontier: Vec<NodeId>,
    pub ways: Vec<Way>,
    /// The sides that have a choice somewhere.
    pub choosers: Vec<usize>,
    /// The greatest size of a payoff, which has the score 0 or 1.
    pub stake: f64,
    /// By way. It is empty if nothing is hidden.
    pub guises: Vec<Guise>,
    pub steps: Vec<Step>,
    /// The nodes that are inside a `together`.
    pub veiled: FixedBitSet,
}

impl Game {
    /// It has only its sinks.
    pub fn empty(graph: Graph, hero: usize, stake: f64) -> Self {
        let (spots, veiled) = (vec![Spot::Ending(0.0); sink::COUNT], FixedBitSet::new());
        Self {
            graph,
            hero,
            spots,
            frontier: vec![],
            ways: vec![],
            choosers: vec![],
            stake,
            guises: vec![],
            steps: vec![],
            veiled,
        }
    }

    pub fn new(machine: &mut Machine, hero: usize) -> Self {
        let mut graph = Graph::new(machine.state.mark(), machine.program.listing.len() - 1);
        let frontier = vec![machine.node_here(&mut graph, 0, None)];
        let stake = if machine.program.frame.aim.is_some() { f64::MIN_POSITIVE } else { 1.0 };
        Self { frontier, ..Self::empty(graph, hero, stake) }
    }

    pub fn is_complete(&self) -> bool {
        self.frontier.is_empty()
    }

    pub fn is_known(&self, node: NodeId) -> bool {
        !matches!(self.spots[node as usize], Spot::Unknown)
    }

    pub fn score_of(&self, payoff: f64) -> f64 {
        0.5 + 0.5 * payoff / self.stake
    }

    /// Besides those of the graph, with room for the scores.
    pub fn bytes(&self) -> u64 {
        let hidden = self.guises.len() * size_of::<Guise>() + self.steps.len() * (size_of::<Step>() + 64);
        (self.spots.len() * (size_of::<Spot>() + 8) + self.ways.len() * size_of::<Way>() + hidden) as u64
    }

    /// Empty for a node that is no choice.
    #[inline]
    pub fn way_numbers(&self, node: NodeId) -> Range<usize> {
        match &self.spots[node as usize] {
            Spot::Choice { ways, .. } | Spot::Together { ways, .. } => span(ways),
            _ => 0..0,
        }
    }

    #[inline]
    pub fn ways(&self, node: NodeId) -> &[Way] {
        &self.ways[self.way_numbers(node)]
    }

    /// Those of one option, or of a node that is no choice.
    pub fn edges_of(&self, node: NodeId, option: u16) -> Edges {
        self.ways(node).get(usize::from(option)).map_or(self.graph.node(node).edges, |way| way.edges)
    }

    /// Gives each option of a choice a new step, in the order of its ways.
    pub fn add_steps(&mut self, node: NodeId) {
        let Spot::Choice { side, decision, ref ways } = self.spots[node as usize] else { return };
        let ways = &self.ways[span(ways)];
        let has_rival = ways.iter().any(|way| way.key != ways[0].key);
        self.steps.extend(ways.iter().map(|way| Step { side, decision, key: way.key, has_rival }));
    }

    /// Gives the ways of a choice the steps that those of `model` have, from `first` on.
    ///
    /// # Errors
    /// If its side could tell the two apart by what it is asked.
    pub fn match_steps(&mut self, program: &Program, [node, model]: [NodeId; 2], first: u32) -> Result<(), Abort> {
        let [own, known] = [node, model].map(|node| self.way_numbers(node));
        for way in own.clone() {
            let Guise { question, option, .. } = self.guises[way];
            let place = self.guises[known.clone()].iter().position(|it| (it.question, it.option) == (question, option));
            let place = place.filter(|_| own.len() == known.len()).ok_or_else(|| self.leak(program, node))?;
            self.guises[way].step = Some(first + place as u32);
        }
        Ok(())
    }

    pub fn leak(&self, program: &Program, node: NodeId) -> Abort {
        let Instruction::Op(Op::Choose(choice)) = program.listing[self.graph.node(node).at as usize] else {
            unreachable!("only a choice can leak")
        };
        Abort::Leak(program.frame.leak(choice))
    }

    /// Expands the frontier and what it leads to, for so many `steps` along each way.
    ///
    /// It follows one round from one gate at a time. Those states lead to much the same others, which are then in the
    /// processor's cache, and they lie together for all later passes.
    pub fn grow(&mut self, machine: &mut Machine, steps: usize) -> Result<(), Abort> {
        let mut roots = VecDeque::from_iter(self.frontier.drain(..).map(|node| (node, steps)));
        while let Some((root, steps)) = roots.pop_front() {
            let mut layer = root..root + 1;
            for left in (1..=steps).rev() {
                let first_new = self.graph.nodes.len() as NodeId;
                for node in layer {
                    match self.graph.node(node).kind {
                        Kind::Gate if node != root => roots.push_back((node, left)),
                        _ => self.expand(machine, node)?,
                    }
                }
                layer = first_new..self.graph.nodes.len() as NodeId;
                if layer.is_empty() {
                    break;
                }
            }
            self.frontier.extend(layer);
        }
        Ok(())
    }

    fn expand(&mut self, machine: &mut Machine, node: NodeId) -> Result<(), Abort> {
        let (program, at) = (machine.program, self.graph.node(node).at as usize);
        if program.frame.secrecy == Secrecy::Together {
            machine.load(&self.graph, node);
            self.veiled.grow(self.graph.nodes.len());
            self.veiled.set(node as usize, machine.state.cell(VEIL) != 0);
        }
        let spot = if self.graph.node(node).kind == Kind::Terminal {
            machine.load(&self.graph, node);
            let payoff = Ending { program, memory: machine.state.cells.cells() }.payoff(self.hero);
            self.stake = self.stake.max(payoff.abs());
            Spot::Ending(payoff)
        } else if let Instruction::Op(Op::Choose(choice)) = program.listing[at] {
            self.expand_choice(machine, node, choice)?
        } else {
            machine.expand(&mut self.graph, node)?;
            Spot::Chance
        };
        // These grow in the same large steps as the graph.
        if self.spots.capacity() < self.graph.nodes.capacity() {
            let room = self.graph.nodes.capacity() - self.spots.len();
            self.spots.reserve_exact(room);
            self.ways.reserve(room);
        }
        self.spots.resize(self.graph.nodes.len(), Spot::Unknown);
        self.spots[node as usize] = spot;
        machine.budget.spend(0, &self.graph, self.bytes() + machine.summaries.bytes)
    }

    fn expand_choice(&mut self, machine: &mut Machine, node: NodeId, choice: Choice) -> Result<Spot, Abort> {
        let Self { graph, ways, guises, .. } = self;
        machine.load(graph, node);
        machine.fallen.clear();
        let (at, first_way, open) = (graph.node(node).at as usize, ways.len() as u32, graph.open_edges());
        let ([side, count], program) =
            ([choice.side, choice.count].map(|reg| machine.state.get(reg) as usize), machine.program);
        if program.frame.secrecy != Secrecy::Open && !choice.is_marker() {
            let (question, options) = machine.state.hashes(program, choice);
            guises.extend(options.iter().map(|&option| Guise { question, option, step: None }));
        }
        machine.split(at, count, |machine, place| {
            let path = Path { is_option: program.frame.secrecy == Secrecy::Open, ..Path::starting(graph) };
            let key = machine.state.cell(program.cell(choice.keys, place as i64));
            machine.choose(at, choice, place);
            machine.follow(graph, at + 1, path)?;
            ways.extend((!choice.is_marker()).then_some(Way { key, edges: graph.close(path.edges) }));
            Ok(())
        })?;
        let edges = graph.close_and_share(open);
        ways[first_way as usize..].iter_mut().for_each(|way| way.edges = edges.part(way.edges));
        machine.budget.states += 1;
        machine.budget.work += cost::NODE;
        if choice.decision == Choice::OPENS && program.frame.secrecy == Secrecy::Together {
            return Ok(Spot::Opening(edges));
        }
        graph.nodes[node as usize].edges = edges;
        if choice.is_marker() {
            return Ok(Spot::Chance);
        }
        if count > 1 && !self.choosers.contains(&side) {
            self.choosers.push(side);
        }
        Ok(Spot::Choice { side: side as u32, decision: choice.decision, ways: first_way..ways.len() as u32 })
    }
}
