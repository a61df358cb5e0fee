//! Follows a strategy through one run. It keeps its state as the solver does, so that the fingerprints are the same.

use super::Strategy;
use crate::choices::Choice;
use crate::execute::{self, Memory};
use crate::fuel::Tank;
use crate::program::Program;
use crate::program::listing::Instruction;
use crate::program::op::{self, Op};
use crate::random::Stream;
use crate::solve::state::{Mark, State};
use crate::sorting;

/// A fight that has written more than this gives up its way back to the start.
const MOST_WRITES: usize = 1 << 20;

/// Sets the luck by which a side mixes apart from that of the fight.
const MIXING: u64 = 0x006d_6978_6564;

pub struct Walker<'a> {
    program: &'a Program,
    strategy: &'a Strategy,
    state: State,
    start: Option<Mark>,
    whim: Stream,
    weighed: Vec<f64>,
    chances: Vec<f64>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(program: &'a Program, strategy: &'a Strategy) -> Self {
        let state = State::new(program);
        Self { program, strategy, start: Some(state.mark()), state, whim: Stream(0), weighed: vec![], chances: vec![] }
    }

    /// Tells of each choice, until the fight ends, goes wrong or runs out of fuel.
    pub(crate) fn walk(&mut self, [seed, run]: [u64; 2], tank: &Tank, tell: &mut dyn FnMut(Choice)) {
        let (program, rounds_apart) = (self.program, self.strategy.reductions.rounds_apart);
        let mut stream = Stream::new(seed, run);
        self.whim = Stream::new(seed ^ MIXING, run);
        self.restart(&mut stream);
        let (mut at, mut fuel, mut line) = (0, tank.take_slice(), String::new());
        loop {
            let state = &mut self.state;
            for &array in &self.strategy.plan.dying[at] {
                state.clear(program, array);
            }
            at += 1;
            match program.listing[at - 1] {
                Instruction::Jump(target) => at = target as usize,
                Instruction::Branch { condition, when, target } if (state.get(condition) != 0) == when => {
                    at = target as usize
                }
                Instruction::Branch { .. } | Instruction::Enter { .. } => {}
                Instruction::Call(_) | Instruction::Halt => return,
                Instruction::Op(Op::Draw { to, draw }) => {
                    state.registers[to.index()] = execute::draw(draw, program, &state.registers, &mut stream);
                }
                Instruction::Op(Op::Sort(how)) => {
                    sorting::sort(how, state.get(how.len), program, &mut state.cells, &mut stream)
                }
                Instruction::Op(Op::NextRound { to, limit }) => state.next_round(to, limit, rounds_apart),
                Instruction::Op(Op::Choose(choice)) => self.choose(choice, at - 1, tell),
                Instruction::Op(Op::Step { parts }) => {
                    fuel -= i64::from(parts);
                    fuel = if fuel < 0 { tank.refill(fuel) } else { fuel };
                    if fuel < 0 {
                        return;
                    }
                    if state.writes() > MOST_WRITES {
                        state.rebase();
                        self.start = None;
                    }
                }
                Instruction::Op(ref op) => {
                    if execute::execute(op, program, &mut state.registers, &mut state.cells, &mut line).is_err() {
                        return;
                    }
                }
            }
        }
    }

    fn restart(&mut self, stream: &mut Stream) {
        match self.start {
            Some(start) => self.state.rewind(start),
            None => self.state = State::new(self.program),
        }
        self.start = Some(self.state.mark());
        // A register that the code only seems to read before setting is part of the fingerprint too.
        for reg in &self.strategy.plan.live[0] {
            self.state.registers[reg.index()] = self.program.registers[reg.index()].clamp(0);
        }
        for roll in &self.program.rolls {
            let value = self.program.roll(roll.dice, stream) + roll.modifier;
            for cell in roll.cells.into_iter().filter(|_| roll.is_read) {
                self.state.cells.write(cell, value);
            }
        }
    }

    fn choose(&mut self, choice: op::Choice, at: usize, tell: &mut dyn FnMut(Choice)) {
        let (state, Strategy { game, scores, plan, .. }) = (&self.state, self.strategy);
        let fingerprint = state.fingerprint(at, &plan.live[at]);
        if choice.is_marker() {
            return self.state.choose(self.program, choice, 0, fingerprint);
        }
        let [side, count] = [choice.side, choice.count].map(|reg| state.get(reg) as usize);
        let node = game.graph.find(fingerprint).filter(|&node| game.graph.is_expanded(node));
        debug_assert!(node.is_some() || !game.is_complete(), "a fight has left the graph");
        let own =
            |score: f64| self.strategy.as_told(if side == game.hero { score } else { 1.0 - score }.clamp(0.0, 1.0));
        let (mix, mut situation) = (node.map(|node| scores.mix_at(game, node)).unwrap_or_default(), 0);
        self.weighed.clear();
        self.chances.clear();
        if let Some((node, lots)) = node.and_then(|node| Some((node, scores.lots_at(game, node)?))) {
            self.weighed.extend(lots.map(|lot| own(lot.score)));
            self.chances.resize(count, 0.0);
            mix.iter().for_each(|&(place, chance)| self.chances[place] = chance);
            situation = game.guises[game.way_numbers(node)].iter().filter_map(|it| it.step).min().unwrap_or(0).into();
        } else if let Some(node) = node {
            let after =
                |edges| game.graph.edges_in(edges).map(|(to, chance)| chance * scores.of_nodes[to as usize]).sum();
            self.weighed.extend(game.ways(node).iter().map(|way| own(after(way.edges))));
        }
        let taken = match mix[..] {
            [] => 0,
            [(place, _)] => place,
            _ => self.whim.pick(self.chances.iter().copied()),
        };
        let (keys, decision) =
            (&state.cells.cells()[self.program.cells(choice.keys)][..count], choice.decision as usize);
        tell(Choice { decision, side, keys, scores: &self.weighed, chances: &self.chances, situation, taken });
        self.state.choose(self.program, choice, taken, fingerprint);
    }
}
