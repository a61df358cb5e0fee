//! Takes out of a function what it can do without, and makes one instruction of two where the processor can.

use super::blocks::{Condition, Function, Instruction, Operand, Relation, Variable};
use super::liveness::Liveness;
use super::{conditions, jumps};
use crate::compile::backend::Binary;

pub fn simplified(mut function: Function) -> Function {
    jumps::drop_unreached(&mut function);
    let reads = drop_unread(&mut function);
    conditions::split(&mut function, &reads);
    function.blocks.iter_mut().for_each(|block| merge_pairs(&mut block.instructions, &reads));
    jumps::shorten(&mut function);
    drop_overwritten(&mut function);
    let reads = drop_unread(&mut function);
    function.blocks.iter_mut().for_each(|block| merge_pairs(&mut block.instructions, &reads));
    function
}

/// Gives the number of places that still read each variable.
fn drop_unread(function: &mut Function) -> Vec<u32> {
    let mut reads = vec![0; function.variables];
    function.instructions().for_each(|(it, _)| it.for_each_input(|variable| reads[variable as usize] += 1));
    for &block in function.order.iter().rev() {
        drop_unread_in(&mut function.blocks[block].instructions, &mut reads);
    }
    reads
}

/// Drops each write that no read can follow, of the variables that have several. Most are first values that are never needed.
fn drop_overwritten(function: &mut Function) {
    let (mut liveness, mut writes) = (Liveness::of(function), vec![0; function.variables]);
    function.instructions().filter_map(|(it, _)| it.output()).for_each(|to| writes[to as usize] += 1);
    let mut is_unread = vec![false; liveness.points() / 2];
    for variable in (0..function.variables as Variable).filter(|&it| writes[it as usize] > 1) {
        liveness.life_of(variable).unread_writes.into_iter().for_each(|point| is_unread[point as usize / 2] = true);
    }
    let mut is_unread = is_unread.into_iter();
    for &block in &function.order {
        function.blocks[block].instructions.retain(|it| !(is_unread.next() == Some(true) && it.is_pure()));
    }
}

/// It goes backwards, so that what only a dropped instruction read is dropped too.
fn drop_unread_in(instructions: &mut Vec<Instruction>, reads: &mut [u32]) {
    let mut first_kept = instructions.len();
    for place in (0..instructions.len()).rev() {
        let instruction = instructions[place];
        if instruction.is_pure() && instruction.output().is_some_and(|to| reads[to as usize] == 0) {
            instruction.for_each_input(|variable| reads[variable as usize] -= 1);
        } else {
            first_kept -= 1;
            instructions[first_kept] = instruction;
        }
    }
    instructions.drain(..first_kept);
}

fn merge_pairs(instructions: &mut Vec<Instruction>, reads: &[u32]) {
    let mut kept = 0;
    for place in 0..instructions.len() {
        let mut next = instructions[place];
        while let Some(&last) = instructions[..kept].last()
            && last.output().is_some_and(|to| reads[to as usize] == 1)
            && absorb(&mut next, last)
        {
            kept -= 1;
        }
        instructions[kept] = next;
        kept += 1;
    }
    instructions.truncate(kept);
}

/// Has `next` do the work of `last` too, if it can. Nothing else reads what `last` sets.
fn absorb(next: &mut Instruction, last: Instruction) -> bool {
    if let Instruction::Copy { to, from } = *next
        && last.output().map(Operand::Variable) == Some(from)
    {
        *next = last;
        next.output_mut().into_iter().for_each(|output| *output = to);
        return true;
    }
    let tested = match last {
        Instruction::Copy { to, from: from @ Operand::Word(_) } => return read_from_memory(next, to, from),
        Instruction::Flag { condition, .. } => condition,
        Instruction::Binary { operator: Binary::And, left, right, .. } => {
            Condition { is_of_common_bits: true, ..Condition::new(Relation::Unequal, left, right) }
        }
        _ => return false,
    };
    let is_test_of_it = |it: &&mut Condition| {
        last.output().map(Operand::Variable) == Some(it.left)
            && it.right == Operand::Constant(0)
            && !it.is_of_common_bits
    };
    let Some(condition) = next.condition_mut().filter(is_test_of_it) else { return false };
    *condition = match condition.relation {
        Relation::Unequal => tested,
        Relation::Equal => tested.opposite(),
        _ => return false,
    };
    true
}

/// A division needs both scratch registers, and has none for an index.
fn read_from_memory(instruction: &mut Instruction, variable: Variable, word: Operand) -> bool {
    let operands = match instruction {
        Instruction::Binary { operator: Binary::DivideUnsigned, .. } => return false,
        Instruction::Binary { left, right, .. } => [left, right],
        other => match other.condition_mut() {
            Some(condition) => [&mut condition.left, &mut condition.right],
            None => return false,
        },
    };
    operands.into_iter().find(|operand| **operand == Operand::Variable(variable)).map(|it| *it = word).is_some()
}
