//! Takes a branch on `a and b` apart into one on each, where the processor can foresee one of the two.
//!
//! The optimiser works such conditions out with no branch, which suits a roll of the dice. That takes four instructions
//! for each part, though, and most parts nearly always come out the same, as `charmed` does. A branch on one of those takes two,
//! and mostly spares the rest.

use super::blocks::{Block, BlockId, Condition, Function, Instruction, Operand, Variable};
use crate::compile::backend::Binary;

/// A part is foreseen if it goes its rarer way at most this often.
const SELDOM: f32 = 1.0 / 12.0;

/// The claim that a variable is true, or that it is false.
#[derive(Clone, Copy)]
struct Claim {
    variable: Variable,
    holds: bool,
}

/// A branch that leads to `pass` if its claim is right.
#[derive(Clone, Copy)]
struct Test {
    claim: Claim,
    pass: BlockId,
    fail: BlockId,
}

/// `reads` says in how many places each variable is read.
pub fn split(function: &mut Function, reads: &[u32]) {
    let mut waiting = std::mem::take(&mut function.order);
    waiting.reverse();
    while let Some(block) = waiting.pop() {
        while let Some(second) = split_once(function, block, reads) {
            waiting.push(second);
        }
        function.order.push(block);
    }
}

/// Gives the new block, which has the second part.
fn split_once(function: &mut Function, number: BlockId, reads: &[u32]) -> Option<BlockId> {
    let (new, block) = (function.blocks.len(), &mut function.blocks[number]);
    let (mut test, mut end) = (Test::at_end_of(block).filter(|_| !block.is_cold)?, block.instructions.len() - 1);
    let sets_only = |claim: Claim, end: usize| {
        let last = block.instructions[..end].last()?;
        (last.output() == Some(claim.variable) && reads[claim.variable as usize] == 1).then_some(*last)
    };
    while let Some(same) = sets_only(test.claim, end).and_then(|last| same_as(last, test.claim.holds)) {
        (test.claim, end) = (same, end - 1);
    }
    let (holds, parts) = both_parts(sets_only(test.claim, end)?)?;
    let (pass, fail) = if holds == test.claim.holds { (test.pass, test.fail) } else { (test.fail, test.pass) };

    // Only bools have shares, and the bits of other numbers are no `and`.
    let share = |part: Claim| {
        function.shares_true.get(&part.variable).map(|&share| (if part.holds { share } else { 1.0 - share }, part))
    };
    let [first, second] = [share(parts[0])?, share(parts[1])?];
    if [first, second].iter().all(|(share, _)| (SELDOM..=1.0 - SELDOM).contains(share)) {
        return None;
    }
    let [(passing, first), (_, second)] = if second.0 < first.0 { [second, first] } else { [first, second] };

    block.instructions.truncate(end - 1);
    let [mut later, sooner] = [second, first].map(|part| take_work_for(part.variable, &mut block.instructions, reads));
    block.instructions.extend(sooner);
    block.instructions.push(Test { claim: first, pass: new, fail }.branch());
    later.push(Test { claim: second, pass, fail }.branch());
    let weight = block.weight * passing.max(SELDOM);
    function.blocks.push(Block { instructions: later, weight, is_cold: passing < SELDOM });
    Some(new)
}

/// For a copy or a negation, the claim about its input that comes to the same as its result being `holds`.
fn same_as(instruction: Instruction, holds: bool) -> Option<Claim> {
    match instruction {
        Instruction::Copy { from: Operand::Variable(variable), .. } => Some(Claim { variable, holds }),
        Instruction::Flag { condition, .. } => Claim::of(condition).map(|it| if holds { it } else { it.opposite() }),
        _ => None,
    }
}

/// A value that the result has exactly when both claims are right.
fn both_parts(instruction: Instruction) -> Option<(bool, [Claim; 2])> {
    use Operand::{Constant, Variable};
    let claim = |variable, holds| Claim { variable, holds };
    match instruction {
        Instruction::Binary {
            operator: operator @ (Binary::And | Binary::Or),
            left: Variable(a),
            right: Variable(b),
            ..
        } => {
            let holds = matches!(operator, Binary::And);
            Some((holds, [claim(a, holds), claim(b, holds)]))
        }
        Instruction::Select { condition, yes: Variable(other), no: Constant(fixed), .. } => {
            Some((fixed == 0, [Claim::of(condition)?, claim(other, fixed == 0)]))
        }
        Instruction::Select { condition, yes: Constant(fixed), no: Variable(other), .. } => {
            Some((fixed == 0, [Claim::of(condition)?.opposite(), claim(other, fixed == 0)]))
        }
        _ => None,
    }
}

/// Takes out the last instructions that serve only to work out `result`, as far as they can wait until after the others.
fn take_work_for(result: Variable, instructions: &mut Vec<Instruction>, reads: &[u32]) -> Vec<Instruction> {
    /// To look further back would take quadratic time.
    const FURTHEST: usize = 32;
    let (mut wanted, mut set_later, mut taken) = (vec![result], Vec::new(), Vec::new());
    for place in (0..instructions.len()).rev().take(FURTHEST) {
        let instruction = instructions[place];
        let Some(to) = instruction.output().filter(|_| instruction.is_pure()) else { break };
        let mut can_wait = wanted.contains(&to) && reads[to as usize] == 1 && !set_later.contains(&to);
        instruction.for_each_input(|input| can_wait &= !set_later.contains(&input));
        if can_wait {
            wanted.retain(|&other| other != to);
            instruction.for_each_input(|input| wanted.push(input));
            taken.push(instructions.remove(place));
        } else {
            set_later.push(to);
        }
    }
    taken.reverse();
    taken
}

impl Claim {
    /// If the condition compares a variable with 0.
    fn of(condition: Condition) -> Option<Self> {
        let (Operand::Variable(variable), not_zero) = (condition.left, Condition::not_zero(condition.left)) else {
            return None;
        };
        (condition == not_zero || condition == not_zero.opposite())
            .then_some(Self { variable, holds: condition == not_zero })
    }

    fn opposite(self) -> Self {
        Self { holds: !self.holds, ..self }
    }
}

impl Test {
    fn at_end_of(block: &Block) -> Option<Self> {
        let &Instruction::Branch { condition, yes, no } = block.instructions.last()? else { return None };
        Some(Self { claim: Claim::of(condition)?, pass: yes, fail: no })
    }

    fn branch(self) -> Instruction {
        let (yes, no) = if self.claim.holds { (self.pass, self.fail) } else { (self.fail, self.pass) };
        Instruction::Branch { condition: Condition::not_zero(Operand::Variable(self.claim.variable)), yes, no }
    }
}
