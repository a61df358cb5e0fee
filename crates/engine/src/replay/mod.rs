//! A plain interpreter that reports what happens. It is the reference for the other two engines.
//!
//! With a `stack` of the rules' calls beside it, it gives a `trace`, a `profile` or a `ledger` of who did what.

mod ledger;
mod profile;
mod stack;
mod trace;

pub use ledger::{Deed, DeedKind, Fought, Ledger};
pub use profile::{Part, Profiler};
pub use trace::{Fault, Step, Tracer};

use warodds_lang::diagnostic::Diagnostic;

use crate::execute::{ask_map, draw, execute};
use crate::fuel::{self, Tank};
use crate::position::Position;
use crate::program::code::Scope;
use crate::program::listing::Instruction;
use crate::program::op::{Choice, Op, Reg, STEP, SiteId};
use crate::program::phrases::{Phrase, Sign};
use crate::program::{Ending, Program, cell};
use crate::random::Stream;
use crate::sorting::sort;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// A unit's health as the fight starts.
    Start {
        unit: usize,
        health: i64,
    },
    Round(i64),
    Health {
        unit: usize,
        health: i64,
    },
    /// A line of the log, and the unit that it marks.
    Log {
        text: &'a str,
        unit: Option<usize>,
    },
    /// A unit stands on this cell of the map, or on none.
    Place {
        unit: usize,
        cell: Option<usize>,
    },
    Size {
        unit: usize,
        size: i64,
    },
    Tile {
        cell: usize,
        tile: usize,
    },
    /// A cell that the next line of the log is about.
    Marked(usize),
    /// The next of the answers is taken. `seen` has a line for the choice's owner, one for its side's secrets with a tab
    /// before each unit's name, one for the open variables, and one for each unit.
    Choice {
        seen: &'a str,
        options: u64,
    },
    /// A `together` starts, with the last two parts of `seen`, or it ends.
    Together(Option<&'a str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Finished,
    CutOff,
    Failed(SiteId),
    /// Only in a program for searching: at the choice that sets this register.
    Paused(Reg),
}

/// A log line has its own allowance, so that it cannot change how a fight ends.
const LINE_FUEL: i64 = 100_000 * STEP;
/// All lines draw on one store, which each adds to. So slow lines in a long fight cannot take the product of both limits.
const LOG_FUEL: i64 = 2 * LINE_FUEL;
const LINE_REFILL: i64 = 200 * STEP;

pub struct Interpreter<'a> {
    program: &'a Program,
    /// They are made for the first fight. A sampler may want only the memory, for compiled code.
    registers: Vec<i64>,
    pub(crate) memory: Vec<i64>,
    pub(crate) line: String,
    in_log: bool,
    log_fuel: i64,
    /// The places of the options to take at a fight's choices, in turn. After the last come the defaults.
    pub answers: Vec<u32>,
    answered: usize,
    /// A fight is cut off after this round.
    pub last_round: i64,
    /// The instructions run so far, over all fights.
    pub work: u64,
    /// By its note, how often each call has been made. Only those that have a place here are counted.
    pub(crate) calls: Vec<u64>,
    /// By instruction, how often a branch has gone on and how often it has jumped, or how often an operation has given 0
    /// and how often anything else. Nothing is counted while this is empty.
    pub(crate) outcomes: Vec<[u64; 2]>,
}

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            registers: Vec::new(),
            memory: program.memory.clone(),
            line: String::new(),
            in_log: false,
            log_fuel: LOG_FUEL,
            answers: Vec::new(),
            answered: 0,
            last_round: i64::MAX,
            work: 0,
            calls: Vec::new(),
            outcomes: Vec::new(),
        }
    }

    /// Fights a few runs of a fixed seed to see where the time goes, and gives how many instructions they ran.
    /// `exchange` is called before and after each, to hand the interpreter some counts and take them back.
    pub(crate) fn rehearse(program: &Program, mut exchange: impl FnMut(&mut Interpreter)) -> u64 {
        const MOST_FIGHTS: usize = 64;
        const MOST_WORK: u64 = 1_000_000;
        const MOST_STEPS: u64 = 20_000;
        let mut work = 0;
        for fight in 0..MOST_FIGHTS {
            // Steps of a large prime spread the first few fights over a family.
            let member = program.family.as_ref().map(|family| program.bind(fight * 7919 % family.members));
            let mut interpreter = Interpreter::new(member.as_ref().unwrap_or(program));
            exchange(&mut interpreter);
            // A fight that fails or is cut off still shows where the time goes.
            drop(interpreter.fight(0, fight as u64, MOST_STEPS, &mut |_| ()));
            exchange(&mut interpreter);
            work += interpreter.work;
            if work > MOST_WORK {
                break;
            }
        }
        work
    }

    /// Fights run number `run` of `seed`. The result is `None` if it is cut off.
    pub fn fight(
        &mut self,
        seed: u64,
        run: u64,
        max_steps: u64,
        observe: &mut impl FnMut(Event),
    ) -> Result<Option<Ending<'_>>, Diagnostic> {
        self.fight_while(&|| true, seed, run, max_steps, observe)
    }

    /// As `fight`. A long one asks `go_on` now and then, and is cut off if that says no.
    pub fn fight_while(
        &mut self,
        go_on: &dyn Fn() -> bool,
        seed: u64,
        run: u64,
        max_steps: u64,
        observe: &mut impl FnMut(Event),
    ) -> Result<Option<Ending<'_>>, Diagnostic> {
        match self.run(Stream::new(seed, run), &Tank::new(fuel::for_steps(max_steps), go_on), observe) {
            Status::Finished => Ok(Some(self.ending())),
            Status::CutOff => Ok(None),
            Status::Failed(site) => Err(self.program.frame.failure(site, &self.line)),
            Status::Paused(_) => unreachable!("a program that pauses is resumed, and not run"),
        }
    }

    /// The state where the last fight stopped.
    pub fn ending(&self) -> Ending<'_> {
        Ending { program: self.program, memory: &self.memory }
    }

    pub(crate) fn run(&mut self, mut stream: Stream, tank: &Tank, observe: &mut impl FnMut(Event)) -> Status {
        self.start(&mut stream, tank, observe);
        self.run_until(0, usize::MAX, &mut stream, tank, observe)
    }

    fn start(&mut self, stream: &mut Stream, tank: &Tank, observe: &mut impl FnMut(Event)) {
        self.make_registers();
        self.memory.copy_from_slice(&self.program.memory);
        self.program.roll_stats(&mut self.memory, stream);
        self.memory[cell::FUEL] = tank.take_slice();
        self.line.clear();
        (self.log_fuel, self.answered) = (LOG_FUEL, 0);
        let health = &self.memory[self.program.cells(self.program.frame.health)];
        for (unit, &health) in health.iter().enumerate() {
            observe(Event::Start { unit, health });
        }
    }

    fn make_registers(&mut self) {
        if self.registers.is_empty() {
            self.registers = self.program.initial_registers();
        }
    }

    /// Runs a fight on from where it is, as compiled code would.
    pub(crate) fn resume(&mut self, position: &mut Position, tank: &Tank) -> Status {
        let (program, memory) = position.parts();
        self.make_registers();
        self.memory.copy_from_slice(memory);
        for (reg, &cell) in &*program.register_cells {
            self.registers[reg.index()] = memory[cell];
        }
        self.line.clear();
        let mut stream = Stream(memory[cell::STREAM] as u64);
        let status = self.run_until(0, usize::MAX, &mut stream, tank, &mut |_| ());
        memory.copy_from_slice(&self.memory);
        for (reg, &cell) in &*program.register_cells {
            memory[cell] = self.registers[reg.index()];
        }
        memory[cell::STREAM] = stream.0 as i64;
        status
    }

    fn run_until(
        &mut self,
        mut at: usize,
        end: usize,
        stream: &mut Stream,
        tank: &Tank,
        observe: &mut impl FnMut(Event),
    ) -> Status {
        let program = self.program;
        while at != end {
            let instruction = &program.listing[at];
            at += 1;
            self.work += 1;
            match *instruction {
                Instruction::Op(ref op) => match self.step(op, stream, tank, observe) {
                    Ok(()) if self.outcomes.is_empty() => {}
                    Ok(()) => self.count_result(at - 1, *op),
                    Err(status) => return status,
                },
                Instruction::Jump(target) => at = target as usize,
                Instruction::Branch { condition, when, target } => {
                    let is_taken = (self.get(condition) != 0) == when;
                    if let Some(counts) = self.outcomes.get_mut(at - 1) {
                        counts[usize::from(is_taken)] += 1;
                    }
                    if is_taken {
                        at = target as usize;
                    }
                }
                Instruction::Enter { scope: Scope::Log, end } => {
                    self.log(at, end as usize, observe);
                    at = end as usize;
                }
                Instruction::Enter { scope: Scope::Call(Some(call)), .. } if (call as usize) < self.calls.len() => {
                    self.calls[call as usize] += 1
                }
                Instruction::Call(start) => match self.run_until(start as usize, usize::MAX, stream, tank, observe) {
                    Status::Finished => {}
                    status => return status,
                },
                Instruction::Enter { .. } => {}
                Instruction::Halt => break,
            }
        }
        Status::Finished
    }

    fn count_result(&mut self, at: usize, op: Op) {
        if let Some(to) = op.output() {
            self.outcomes[at][usize::from(self.registers[to.index()] != 0)] += 1;
        }
    }

    fn log(&mut self, start: usize, end: usize, observe: &mut impl FnMut(Event)) {
        // A line of a function that another line calls spends that line's allowance.
        let (fuel, is_nested) = (self.memory[cell::FUEL], std::mem::replace(&mut self.in_log, true));
        let allowance = if is_nested { fuel } else { LINE_FUEL.min(self.log_fuel + LINE_REFILL) };
        self.memory[cell::FUEL] = allowance;
        let problem = match self.run_until(start, end, &mut Stream(0), &Tank::empty(), observe) {
            Status::Finished | Status::Paused(_) => None,
            Status::CutOff => Some("it takes too many steps".into()),
            Status::Failed(site) => Some(self.program.frame.failure(site, "").message),
        };
        if let Some(problem) = problem {
            observe(Event::Log { text: &format!("{}… (this line failed: {problem})", self.line), unit: None });
            self.line.clear();
        }
        let left = self.memory[cell::FUEL].max(0);
        self.log_fuel += if is_nested { 0 } else { LINE_REFILL - (allowance - left) };
        self.memory[cell::FUEL] = if is_nested { left } else { fuel };
        self.in_log = is_nested;
    }

    fn get(&self, reg: Reg) -> i64 {
        self.registers[reg.index()]
    }

    #[inline(always)]
    fn step(
        &mut self,
        op: &Op,
        stream: &mut Stream,
        tank: &Tank,
        observe: &mut impl FnMut(Event),
    ) -> Result<(), Status> {
        let program = self.program;
        match *op {
            Op::Draw { to, draw: how } => self.registers[to.index()] = draw(how, program, &self.registers, stream),
            Op::Choose(choice) if program.pauses.is_some() => return Err(Status::Paused(choice.to)),
            Op::Choose(choice) if choice.is_marker() => {
                observe(Event::Together((choice.decision == Choice::OPENS).then_some(&self.line)));
                self.line.clear();
            }
            Op::Choose(choice) => {
                let answer = self.answers.get(self.answered).copied().unwrap_or(0);
                self.registers[choice.to.index()] = i64::from(answer).min(self.get(choice.count) - 1);
                self.answered += 1;
                observe(Event::Choice { seen: &self.line, options: self.get(choice.count) as u64 });
                self.line.clear();
            }
            Op::Lead(lead) => {
                self.registers[lead.to.index()] = lead.search(self.get(lead.group), program, &self.memory);
                self.work += program.frame.roster.units() as u64 / 8;
            }
            Op::Sort(how) => sort(how, self.get(how.len), program, &mut self.memory[..], stream),
            Op::Tally { array, unit, amount, site } => {
                let cell = program.cell(array, self.get(unit));
                self.memory[cell] = self.memory[cell].checked_add(self.get(amount)).ok_or(Status::Failed(site))?;
            }
            Op::Step { parts } => {
                self.memory[cell::FUEL] -= i64::from(parts);
                if self.memory[cell::FUEL] < 0 {
                    self.memory[cell::FUEL] = tank.refill(self.memory[cell::FUEL]);
                }
                if self.memory[cell::FUEL] < 0 {
                    return Err(Status::CutOff);
                }
            }
            Op::NextRound { .. } if self.memory[cell::ROUNDS] == self.last_round => return Err(Status::CutOff),
            Op::NextRound { to, limit } => {
                let reached = self.memory[cell::ROUNDS] >= limit;
                self.registers[to.index()] = reached.into();
                if !reached {
                    self.memory[cell::ROUNDS] += 1;
                    observe(Event::Round(self.memory[cell::ROUNDS]));
                }
            }
            Op::Map(call) => {
                let (number, work) = ask_map(call, program, &mut self.memory[..]);
                self.registers[call.to.index()] = number;
                self.work += work;
            }
            Op::Print { phrase, words } if let Phrase::Sign(sign) = program.frame.phrases[phrase.index()] => {
                let [first, second] = [self.get(words[0]) as usize, self.get(words[1]) as usize];
                observe(match sign {
                    Sign::Place => Event::Place { unit: first, cell: self.get(words[1]).try_into().ok() },
                    Sign::Size => Event::Size { unit: first, size: second as i64 },
                    Sign::Tile => Event::Tile { cell: first, tile: second },
                    Sign::Marked => Event::Marked(first),
                });
            }
            Op::Emit { unit } => {
                observe(Event::Log { text: &self.line, unit: self.get(unit).try_into().ok() });
                self.line.clear();
            }
            Op::Store { array, index, value } => {
                let (unit, value) = (self.get(index) as usize, self.get(value));
                let changed = std::mem::replace(&mut self.memory[program.cell(array, unit as i64)], value) != value;
                if changed && array == program.frame.health {
                    observe(Event::Health { unit, health: value });
                }
            }
            _ => execute(op, program, &mut self.registers, &mut self.memory[..], &mut self.line)
                .map_err(Status::Failed)?,
        }
        Ok(())
    }
}
