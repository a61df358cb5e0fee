//! Proves that one run of a fight never ends, since it has come to a standstill: whatever is rolled, nobody's health
//! changes again and nobody leaves. Two squads that are out of each other's range are in one from the start.
//!
//! A [`Watcher`] follows the run. At the start of a round it tries every outcome of every roll from there on, until it has
//! met each state before. A fight that can go on changing shows that within a few rolls, so a failed try costs little.

use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Plan;
use super::reductions::Reductions;
use super::state::{Mark, State};
use crate::execute::{self, Memory};
use crate::fuel::SLICE;
use crate::program::bounds::Bounds;
use crate::program::draft::Draft;
use crate::program::listing::Instruction;
use crate::program::op::{Draw, Op, Reg, SortKey};
use crate::program::{Program, Purpose, Watch};
use crate::random::Stream;
use crate::sorting;

/// The most instructions that one proof may take, and the most states whose verdicts a watcher keeps.
const MOST_WORK: u64 = 5_000_000;
const MOST_VERDICTS: usize = 100_000;

impl Program {
    pub(crate) fn watcher(&self) -> Option<Watcher<'_>> {
        let Watch { draft, member, prepared } = &**self.watch.as_ref()?;
        let program = prepared.get_or_init(|| {
            // A measure that reads the round would make every round a new state.
            let mut draft = Draft::clone(draft);
            draft.functions[0].truncate(draft.battle_len);
            draft.program(Purpose::Follow).bind(*member)
        });
        let (plan, state) = (Plan::new(program, Reductions::default()).ok()?, State::new(program));
        Some(Watcher { program, plan, start: state.mark(), state, verdicts: FxHashMap::default() })
    }

    /// How many rounds run number `run` of `seed` has before a standstill, if it comes to one early on.
    pub fn standstill(&self, seed: u64, run: u64) -> Option<i64> {
        self.watcher()?.standstill(seed, run)
    }
}

pub struct Watcher<'a> {
    program: &'a Program,
    plan: Plan,
    state: State,
    start: Mark,
    /// By the fingerprint of a state at the start of a round, whether it is a standstill.
    verdicts: FxHashMap<u128, bool>,
}

/// What [`Watcher::advance`] comes to.
enum Stop {
    /// The start of a round, or a pass of a loop.
    Gate(usize),
    Draw(usize, Reg, Draw),
    /// A sort that rolls its keys.
    Lots(usize),
    /// The fight is over, or has gone wrong.
    End,
}

/// One state from which the values of a roll are still to be tried.
struct Fork {
    at: usize,
    mark: Mark,
    registers: Vec<i64>,
    to: Reg,
    values: std::ops::RangeInclusive<i64>,
}

impl Watcher<'_> {
    pub fn standstill(&mut self, seed: u64, run: u64) -> Option<i64> {
        let (program, mut stream) = (self.program, Stream::new(seed, run));
        self.state.rewind(self.start);
        for roll in &program.rolls {
            let value = program.roll(roll.dice, &mut stream) + roll.modifier;
            for cell in roll.cells.into_iter().filter(|_| roll.is_read) {
                self.state.cells.write(cell, value);
            }
        }
        let (mut at, mut work, mut rounds, mut next_try, mut has_changed) = (0, 0, 0, 0, false);
        while work < SLICE as u64 {
            at = match self.advance(at, &mut work, &mut has_changed) {
                Stop::End => break,
                Stop::Draw(at, to, draw) => {
                    self.state.registers[to.index()] = execute::draw(draw, program, &self.state.registers, &mut stream);
                    at + 1
                }
                Stop::Lots(at) => {
                    let Instruction::Op(Op::Sort(how)) = program.listing[at] else { break };
                    sorting::sort(how, self.state.get(how.len), program, &mut self.state.cells, &mut stream);
                    at + 1
                }
                Stop::Gate(at) => {
                    if let Instruction::Op(Op::NextRound { to, limit }) = program.listing[at] {
                        if !std::mem::take(&mut has_changed) && rounds >= next_try && limit == i64::MAX {
                            if self.is_standstill(at) {
                                return Some(rounds);
                            }
                            next_try = 2 * rounds + 1;
                        }
                        self.state.registers[to.index()] = (rounds >= limit).into();
                        rounds += i64::from(rounds < limit);
                    }
                    at + 1
                }
            };
        }
        None
    }

    /// Leaves the state as it finds it.
    fn is_standstill(&mut self, at: usize) -> bool {
        let fingerprint = self.state.fingerprint(at, &self.plan.live[at]);
        if let Some(&verdict) = self.verdicts.get(&fingerprint) {
            return verdict;
        }
        let (mark, registers) = (self.state.mark(), self.state.registers.clone());
        let verdict = self.explore(at).is_some();
        self.state.rewind(mark);
        self.state.registers = registers;
        if self.verdicts.len() < MOST_VERDICTS {
            self.verdicts.insert(fingerprint, verdict);
        }
        verdict
    }

    /// Goes depth first through all that can follow. `None` if any of it is a change, or is too much to go through.
    fn explore(&mut self, start: usize) -> Option<()> {
        let (mut seen, mut forks) = (FxHashSet::default(), Vec::<Fork>::new());
        let (mut next, mut work, mut has_changed) = (Some(start), 0, false);
        while let Some(from) = next.take().or_else(|| self.next_way(&mut forks)) {
            let stop = self.advance(from, &mut work, &mut has_changed);
            let (Stop::Gate(at) | Stop::Draw(at, ..)) = stop else { return None };
            if has_changed || work > MOST_WORK {
                return None;
            }
            let live = &self.plan.live[at];
            match (stop, self.program.listing[at]) {
                _ if !seen.insert(self.state.fingerprint(at, live)) => {}
                (Stop::Draw(_, to, draw), _) => {
                    let values = self.program.frame.draw_bounds(draw, |reg| Bounds::exactly(self.state.get(reg)));
                    let registers = live.iter().map(|&reg| self.state.get(reg)).collect();
                    forks.push(Fork { at, mark: self.state.mark(), registers, to, values: values.low..=values.high });
                }
                (_, Instruction::Op(Op::NextRound { limit, .. })) if limit != i64::MAX => return None,
                (_, Instruction::Op(Op::NextRound { to, .. })) => {
                    self.state.registers[to.index()] = 0;
                    next = Some(at + 1);
                }
                _ => next = Some(at + 1),
            }
        }
        Some(())
    }

    /// Goes back to the latest roll that has a value left to try. The highest comes first, since that most often does harm.
    fn next_way(&mut self, forks: &mut Vec<Fork>) -> Option<usize> {
        loop {
            let fork = forks.last_mut()?;
            let Some(value) = fork.values.next_back() else {
                forks.pop();
                continue;
            };
            self.state.rewind(fork.mark);
            self.state.restore(&self.plan.live[fork.at], &fork.registers);
            self.state.registers[fork.to.index()] = value;
            return Some(fork.at + 1);
        }
    }

    /// Runs the code that needs no chance, and notes whether it changes how any unit stands.
    fn advance(&mut self, mut at: usize, work: &mut u64, has_changed: &mut bool) -> Stop {
        let (program, state, mut line) = (self.program, &mut self.state, String::new());
        loop {
            *work += 1;
            for &array in &self.plan.dying[at] {
                state.clear(program, array);
            }
            match program.listing[at] {
                Instruction::Jump(target) => at = target as usize,
                Instruction::Branch { condition, when, target } if (state.get(condition) != 0) == when => {
                    at = target as usize
                }
                Instruction::Branch { .. } | Instruction::Enter { .. } => at += 1,
                Instruction::Call(_) | Instruction::Halt | Instruction::Op(Op::Choose(_)) => return Stop::End,
                Instruction::Op(Op::NextRound { .. } | Op::Step { .. }) => return Stop::Gate(at),
                Instruction::Op(Op::Draw { to, draw }) => return Stop::Draw(at, to, draw),
                Instruction::Op(Op::Sort(how)) if matches!(how.key, SortKey::Rolled(..)) => return Stop::Lots(at),
                Instruction::Op(Op::Sort(how)) => {
                    sorting::sort(how, state.get(how.len), program, &mut state.cells, &mut Stream(0));
                    at += 1;
                }
                Instruction::Op(ref op) => {
                    if let Op::Store { array, index, value } = *op
                        && [program.frame.health, program.frame.out].contains(&array)
                    {
                        *has_changed |= state.cell(program.cell(array, state.get(index))) != state.get(value);
                    }
                    if execute::execute(op, program, &mut state.registers, &mut state.cells, &mut line).is_err() {
                        return Stop::End;
                    }
                    at += 1;
                }
            }
        }
    }
}
