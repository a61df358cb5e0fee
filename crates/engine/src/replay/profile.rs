//! Counts where a fight's work goes, by the functions and handlers of the rules.
//!
//! Work is the instructions that are run in the program for sampling. That is optimised, so what costs nothing is not counted.

use warodds_lang::diagnostic::Diagnostic;
use warodds_lang::rules::Rules;

use super::stack::{Stack, Watch, walk};
use super::{Interpreter, Status};
use crate::execute::ask_map;
use crate::fuel::{self, Tank};
use crate::program::code::{Scope, Statement};
use crate::program::draft::Draft;
use crate::program::listing::Instruction;
use crate::program::op::Op;
use crate::program::{Program, Purpose};
use crate::random::Stream;

/// The totals of one function, handler or event.
#[derive(Clone, Debug, Default)]
pub struct Part {
    pub title: String,
    /// Its place among the rules' functions.
    pub function: Option<usize>,
    /// The trait that it is a handler of.
    pub owner: Option<usize>,
    pub calls: u64,
    /// Without what it calls, and with that.
    pub own_work: u64,
    pub whole_work: u64,
    /// The operations of the program that are its own, over all the places where it is filled in.
    pub size: usize,
}

pub struct Profiler {
    program: Program,
    /// The first is the battle.
    pub parts: Vec<Part>,
    /// Each operation counts for the innermost handler of a trait that it is in.
    pub work_of_traits: Vec<u64>,
    part_of_call: Vec<usize>,
}

/// A part that is running.
struct Running {
    part: usize,
    /// The work that was done before it, unless it was running already.
    before: Option<u64>,
    owner: Option<usize>,
}

impl Profiler {
    /// `draft` has notes.
    pub fn new(draft: &Draft, rules: &Rules) -> Self {
        let (mut parts, mut part_of_call) = (vec![Part { title: "battle".into(), ..Part::default() }], Vec::new());
        for call in &draft.notes.as_ref().expect("it was lowered with notes").calls {
            let known =
                parts.iter().skip(1).position(|part| part.function == call.function && part.title == call.title);
            part_of_call.push(known.map_or(parts.len(), |known| known + 1));
            let owner = call.function.and_then(|function| rules.functions[function].owner);
            parts.extend(known.is_none().then(|| Part {
                title: call.title.clone(),
                function: call.function,
                owner,
                ..Part::default()
            }));
        }
        let program = draft.program(Purpose::Sample);
        let mut profiler = Self { program, parts, work_of_traits: vec![0; rules.traits.len()], part_of_call };
        profiler.add_sizes();
        profiler
    }

    /// Long code is cut into functions, which belong to the part that calls them.
    fn add_sizes(&mut self) {
        let (functions, mut is_seen) = (&self.program.functions, vec![false; self.program.functions.len()]);
        let mut blocks = vec![(&functions[0], 0)];
        while let Some((block, part)) = blocks.pop() {
            for statement in block {
                let inner = match *statement {
                    Statement::Scope(_, Scope::Call(Some(call)), _) => self.part_of_call[call as usize],
                    Statement::Call(callee) if !std::mem::replace(&mut is_seen[callee.index()], true) => {
                        blocks.push((&functions[callee.index()], part));
                        part
                    }
                    _ => part,
                };
                self.parts[part].size += usize::from(!matches!(statement, Statement::Scope(..)));
                blocks.extend(statement.blocks().map(|block| (block, inner)));
            }
        }
    }

    /// The words of a fight's memory.
    pub fn cells(&self) -> usize {
        self.program.memory.len()
    }

    /// Adds run number `run` of `seed` to the totals. One that is cut off counts as far as it went.
    pub fn fight(&mut self, seed: u64, run: u64, max_steps: u64) -> Result<(), Diagnostic> {
        let Self { program, parts, work_of_traits, part_of_call } = self;
        let (mut interpreter, mut stream) = (Interpreter::new(program), Stream::new(seed, run));
        let tank = Tank::new(fuel::for_steps(max_steps), &|| true);
        interpreter.start(&mut stream, &tank, &mut |_| ());
        let mut counter = Counter { parts, work_of_traits, part_of_call, running: Vec::new(), work: 0 };
        counter.start(0);
        let (status, _) = walk(&mut interpreter, &mut stream, &tank, &mut counter);
        counter.unwind_to(0);
        match status {
            Status::Failed(site) => Err(program.frame.failure(site, &interpreter.line)),
            _ => Ok(()),
        }
    }
}

struct Counter<'c> {
    parts: &'c mut [Part],
    part_of_call: &'c [usize],
    work_of_traits: &'c mut [u64],
    /// From the outermost in.
    running: Vec<Running>,
    work: u64,
}

impl Counter<'_> {
    fn start(&mut self, part: usize) {
        let is_outermost = self.running.iter().all(|other| other.part != part);
        let owner = self.parts[part].owner.or_else(|| self.running.last()?.owner);
        self.running.push(Running { part, before: is_outermost.then_some(self.work), owner });
        self.parts[part].calls += 1;
    }

    fn unwind_to(&mut self, depth: usize) {
        for Running { part, before, .. } in self.running.drain(depth.min(self.running.len())..) {
            self.parts[part].whole_work += before.map_or(0, |before| self.work - before);
        }
    }
}

impl Watch for Counter<'_> {
    fn enter(&mut self, call: usize, _: &Stack, _: &[i64]) {
        self.start(self.part_of_call[call]);
    }

    fn instead(
        &mut self,
        instruction: &Instruction,
        stack: &Stack,
        interpreter: &mut Interpreter,
        _: &mut Stream,
    ) -> Option<bool> {
        self.unwind_to(stack.depth() + 1);
        if matches!(instruction, Instruction::Op(_) | Instruction::Branch { .. }) {
            let Running { part, owner, .. } = self.running[stack.depth()];
            // A question to the map changes nothing that is still wanted, so it can be asked twice.
            let work = match *instruction {
                Instruction::Op(Op::Map(call)) => ask_map(call, interpreter.program, &mut interpreter.memory[..]).1,
                _ => 1,
            };
            self.parts[part].own_work += work;
            self.work += work;
            if let Some(owner) = owner {
                self.work_of_traits[owner] += work;
            }
        }
        None
    }
}
