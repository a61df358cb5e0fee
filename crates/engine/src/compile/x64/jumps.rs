//! Shortens the ways between blocks.

use super::blocks::{Block, BlockId, Condition, Function, Instruction, Operand};

pub fn shorten(function: &mut Function) {
    skip_empty_blocks(function);
    for place in 0..function.order.len() {
        skip_known_branches(function, function.order[place]);
    }
    rotate_loops(function);
    drop_unreached(function);
}

pub fn drop_unreached(function: &mut Function) {
    let (mut is_reached, mut waiting) = (vec![false; function.blocks.len()], vec![0]);
    while let Some(block) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[block], true) {
            waiting.extend(function.blocks[block].successors());
        }
    }
    function.order.retain(|&block| is_reached[block]);
}

fn skip_empty_blocks(function: &mut Function) {
    // Nearly all jumps go forwards. So, going backwards, the end of a chain is known already.
    let mut onward = Vec::<BlockId>::from_iter(0..function.blocks.len());
    for &block in function.order.iter().rev() {
        if let [Instruction::Jump(next)] = function.blocks[block].instructions[..] {
            onward[block] = onward[next];
        }
    }
    for block in &mut function.blocks {
        match block.instructions.last_mut() {
            Some(Instruction::Jump(next)) => *next = onward[*next],
            Some(Instruction::Branch { yes, no, .. }) => (*yes, *no) = (onward[*yes], onward[*no]),
            _ => {}
        }
    }
}

/// A block may lead to one that only tests what it has just set, or has just tested. It can go on to where that leads.
fn skip_known_branches(function: &mut Function, block: BlockId) {
    let own = &function.blocks[block];
    let onward = |next: BlockId, known: Option<Condition>| {
        let [Instruction::Branch { condition, yes, no }] = function.blocks[next].instructions[..] else { return next };
        let is_same = |other: Condition| known == Some(other);
        let holds = if is_same(condition) || is_same(condition.opposite()) {
            Some(is_same(condition))
        } else {
            outcome(condition, own)
        };
        holds.map_or(next, |holds| if holds { yes } else { no })
    };
    let last = match own.instructions.last() {
        Some(&Instruction::Jump(next)) => Instruction::Jump(onward(next, None)),
        Some(&Instruction::Branch { condition, yes, no }) => Instruction::Branch {
            condition,
            yes: onward(yes, Some(condition)),
            no: onward(no, Some(condition.opposite())),
        },
        _ => return,
    };
    function.blocks[block].instructions.pop();
    function.blocks[block].instructions.push(last);
}

/// Whether a test for 0 holds at the end of a block, if the block sets its variable to a constant.
fn outcome(condition: Condition, block: &Block) -> Option<bool> {
    let Operand::Variable(variable) = condition.left else { return None };
    let last_write = block.instructions.iter().rfind(|instruction| instruction.output() == Some(variable))?;
    let Instruction::Copy { from: Operand::Constant(number), .. } = *last_write else { return None };
    let not_zero = Condition::not_zero(condition.left);
    (condition == not_zero || condition == not_zero.opposite()).then_some((condition == not_zero) == (number != 0))
}

/// A loop with a short test at its top gets a copy of that at its end. Each pass then takes one jump, and not two.
fn rotate_loops(function: &mut Function) {
    const LONGEST_TEST: usize = 6;
    let mut has_come = vec![false; function.blocks.len()];
    for &block in &function.order {
        if let Some(&Instruction::Jump(top)) = function.blocks[block].instructions.last()
            && let test @ [.., Instruction::Branch { .. }] = &function.blocks[top].instructions[..]
            && has_come[top]
            && test.len() <= LONGEST_TEST
        {
            let (test, instructions) = (test.to_vec(), &mut function.blocks[block].instructions);
            instructions.pop();
            instructions.extend(test);
        }
        has_come[block] = true;
    }
}
