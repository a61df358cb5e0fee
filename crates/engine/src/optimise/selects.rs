//! Turns short branches into selects. A branch on a die is mispredicted often, and that is most of a fight's cost.

use super::copies::count_writes;
use crate::program::code::{Block, Label, Scope, Statement, leaves};
use crate::program::draft::Draft;
use crate::program::op::{Ask, Op, Operator, Reg};

/// The most operations that are run whether or not their arm is taken.
const MOST_SPECULATED: usize = 10;

pub fn convert(draft: &mut Draft) {
    let mut writes = count_writes(draft);
    for body in &mut draft.functions {
        *body = convert_block(std::mem::take(body), &mut writes);
    }
}

fn convert_block(block: Block, writes: &mut [u32]) -> Block {
    let mut converted = Block::new();
    for statement in block {
        match statement {
            Statement::If(condition, yes, no) => {
                let (yes, no) = (convert_block(yes, writes), convert_block(no, writes));
                match Arm::of(&yes, writes).zip(Arm::of(&no, writes)).and_then(|(yes, no)| merge(condition, yes, no)) {
                    Some(ops) => {
                        // A variable that both arms set is now set once, which lets an outer branch go too.
                        for op in &ops {
                            if let Op::Select { to, yes, no, .. } = *op
                                && writes[to.index()] == 2
                                && yes != to
                                && no != to
                            {
                                writes[to.index()] = 1;
                            }
                        }
                        converted.extend(ops.into_iter().map(Statement::Op));
                    }
                    None => converted.push(Statement::If(condition, yes, no)),
                }
            }
            Statement::Scope(label, Scope::Plain | Scope::Call(None), body) => {
                let body = convert_block(without_exits(body, label, 0), writes);
                if leaves(&body, label) {
                    converted.push(Statement::Scope(label, Scope::Plain, body));
                } else {
                    converted.extend(body);
                }
            }
            Statement::Scope(label, scope, body) => {
                converted.push(Statement::Scope(label, scope, convert_block(body, writes)))
            }
            other => converted.push(other),
        }
    }
    converted
}

/// Rewrites early exits at the end of a scope as `else` arms: `if c { a; break } b` is `if c { a } else { b }`.
fn without_exits(mut block: Block, label: Label, depth: usize) -> Block {
    const DEEPEST: usize = 6;
    let exits = |arm: &Block| matches!(arm.last(), Some(Statement::Break(target)) if *target == label);
    if exits(&block) {
        block.pop();
    }
    let early =
        block.iter().position(|statement| matches!(statement, Statement::If(_, yes, no) if exits(yes) || exits(no)));
    let Some(place) = early.filter(|_| depth < DEEPEST) else { return block };
    let rest = block.split_off(place + 1);
    if let Some(Statement::If(_, yes, no)) = block.last_mut() {
        if !exits(yes) {
            yes.extend(rest);
        } else if !exits(no) {
            no.extend(rest);
        }
        for arm in [yes, no] {
            *arm = without_exits(std::mem::take(arm), label, depth + 1);
        }
    }
    block
}

/// An arm that only computes values, and then sets variables.
struct Arm {
    work: Vec<Op>,
    sets: Vec<Op>,
}

impl Arm {
    fn of(block: &Block, writes: &[u32]) -> Option<Self> {
        let mut arm = Self { work: Vec::new(), sets: Vec::new() };
        for statement in block {
            let &Statement::Op(op) = statement else { return None };
            let slow = matches!(
                op,
                Op::Binary {
                    operator: Operator::FloorDivide
                        | Operator::Modulo
                        | Operator::Gcd
                        | Operator::Root
                        | Operator::Real(_),
                    ..
                } | Op::Query { ask: Ask::Nth(_), .. }
                    | Op::Lead(_)
            );
            let to = op.output().filter(|_| op.is_pure() && !slow)?;
            match op {
                _ if writes[to.index()] == 1 && arm.sets.is_empty() => arm.work.push(op),
                Op::Copy { .. } => arm.sets.push(op),
                _ => return None,
            }
        }
        Some(arm)
    }
}

fn merge(condition: Reg, yes: Arm, no: Arm) -> Option<Vec<Op>> {
    let source = |arm: &Arm, variable| {
        arm.sets.iter().find_map(|set| matches!(*set, Op::Copy { to, .. } if to == variable).then_some(*set))
    };
    let from =
        |arm: &Arm, variable| if let Some(Op::Copy { from, .. }) = source(arm, variable) { from } else { variable };
    let mut variables: Vec<Reg> = yes.sets.iter().chain(&no.sets).filter_map(|set| set.output()).collect();
    variables.sort_unstable();
    variables.dedup();
    // The selects run one after another, so none may read what another sets, and no arm may set a variable twice.
    let tangled = variables.contains(&condition)
        || [&yes, &no].iter().any(|arm| {
            let reads_a_variable =
                arm.sets.iter().any(|set| matches!(set, Op::Copy { from, .. } if variables.contains(from)));
            reads_a_variable
                || variables.iter().filter(|&&variable| source(arm, variable).is_some()).count() != arm.sets.len()
        });
    if tangled || yes.work.len() + no.work.len() + variables.len() > MOST_SPECULATED {
        return None;
    }
    let selects = variables.iter().map(|&to| Op::Select { to, condition, yes: from(&yes, to), no: from(&no, to) });
    Some(yes.work.iter().chain(&no.work).copied().chain(selects).collect())
}
