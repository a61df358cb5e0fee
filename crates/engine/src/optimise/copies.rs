//! Reads a value from where it was made, not from a copy of it.
//!
//! Lowering sets every register before reading it. So one that is set in only one place is set on the way to each
//! of its reads, and a copy between two such registers can go.

use crate::program::draft::{Block, Draft, Statement, for_each_op};
use crate::program::op::{Op, Reg};

pub fn count_writes(draft: &Draft) -> Vec<u32> {
    let mut writes = vec![0; draft.registers.len()];
    for_each_op(&draft.body, &mut |op| op.output().into_iter().for_each(|to| writes[to.index()] += 1));
    writes
}

pub fn propagate(draft: &mut Draft) {
    let writes = count_writes(draft);
    let mut origins: Vec<Reg> = (0..writes.len() as u32).map(Reg).collect();
    rename(&mut draft.body, &writes, &mut origins);
}

fn rename(block: &mut Block, writes: &[u32], origins: &mut [Reg]) {
    for statement in block {
        match statement {
            Statement::Op(op) => {
                op.for_each_input_mut(|reg| *reg = origins[reg.index()]);
                if let Op::Copy { to, from } = *op
                    && writes[to.index()] == 1
                    && writes[from.index()] <= 1
                {
                    origins[to.index()] = from;
                }
            }
            Statement::If(condition, yes, no) => {
                *condition = origins[condition.index()];
                [yes, no].into_iter().for_each(|arm| rename(arm, writes, origins));
            }
            Statement::Scope(_, _, body) => rename(body, writes, origins),
            Statement::Break(_) => {}
        }
    }
}
