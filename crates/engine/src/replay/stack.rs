//! Runs a program with [notes](crate::program::notes), and keeps track of the calls that it is in.

use std::ops::Range;

use super::{Event, Interpreter, Status};
use crate::fuel::Tank;
use crate::program::code::Scope;
use crate::program::listing::Instruction;
use crate::random::Stream;

#[derive(Default)]
pub struct Stack {
    /// Each call's note, its instructions, and how many shared functions it is inside.
    calls: Vec<(usize, Range<usize>, usize)>,
    /// Where each of those functions goes back to.
    returns: Vec<usize>,
}

impl Stack {
    pub fn depth(&self) -> usize {
        self.calls.len()
    }

    /// From the outermost in.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.calls.iter().map(|(call, ..)| *call)
    }

    /// The innermost call, if the fight has left it by going to `at`, and whether that is its proper end.
    fn pop_if_left(&mut self, at: usize) -> Option<(usize, bool)> {
        let shared = self.returns.len();
        let (call, code, _) = self.calls.pop_if(|(_, code, inside)| *inside == shared && !code.contains(&at))?;
        Some((call, at == code.end))
    }
}

pub trait Watch {
    fn event(&mut self, _event: Event) {}

    /// The call is on the stack.
    fn enter(&mut self, call: usize, stack: &Stack, registers: &[i64]);

    /// The call is off the stack. One that ends the fight is never left.
    fn leave(&mut self, _call: usize, _stack: &Stack, _registers: &[i64]) {}

    /// Sees each instruction first. If it runs that itself, it says whether the fight goes on.
    fn instead(
        &mut self,
        instruction: &Instruction,
        stack: &Stack,
        interpreter: &mut Interpreter,
        stream: &mut Stream,
    ) -> Option<bool>;
}

/// Runs a fight that has been started. Also gives the calls that it stopped in.
pub fn walk(interpreter: &mut Interpreter, stream: &mut Stream, tank: &Tank, watch: &mut dyn Watch) -> (Status, Stack) {
    let (program, mut stack, mut at) = (interpreter.program, Stack::default(), 0);
    loop {
        while let Some((call, has_returned)) = stack.pop_if_left(at) {
            if has_returned {
                watch.leave(call, &stack, &interpreter.registers);
            }
        }
        let instruction = &program.listing[at];
        at += 1;
        match (watch.instead(instruction, &stack, interpreter, stream), *instruction) {
            (Some(true), _) => {}
            (Some(false), _) => return (Status::CutOff, stack),
            (_, Instruction::Op(op)) => {
                if let Err(status) = interpreter.step(&op, stream, tank, &mut |event| watch.event(event)) {
                    return (status, stack);
                }
            }
            (_, Instruction::Jump(target)) => at = target as usize,
            (_, Instruction::Branch { condition, when, target }) if (interpreter.get(condition) != 0) == when => {
                at = target as usize
            }
            (_, Instruction::Enter { scope: Scope::Log, end }) => {
                interpreter.log(at, end as usize, &mut |event| watch.event(event));
                at = end as usize;
            }
            (_, Instruction::Enter { scope: Scope::Call(Some(call)), end }) => {
                stack.calls.push((call as usize, at..end as usize, stack.returns.len()));
                watch.enter(call as usize, &stack, &interpreter.registers);
            }
            (_, Instruction::Call(start)) => stack.returns.push(std::mem::replace(&mut at, start as usize)),
            (_, Instruction::Branch { .. } | Instruction::Enter { .. }) => {}
            (_, Instruction::Halt) => match stack.returns.pop() {
                Some(back) => at = back,
                None => return (Status::Finished, stack),
            },
        }
    }
}
