//! Reads a value from where it was made, not from a copy of it.
//!
//! Lowering sets every register before reading it. So one that is set in only one place is set on the way to each
//! of its reads, and a copy between two such registers can go.

use crate::program::code::{self, Statement};
use crate::program::draft::Draft;
use crate::program::op::{Op, Reg};

/// In how many places each register is set. One that functions share can change with any call, and counts as several.
pub fn count_writes(draft: &Draft) -> Vec<u32> {
    count_writes_with(draft, &code::shared_registers(&draft.functions, draft.registers.len()))
}

/// The same, where it is known which registers are `shared`.
pub fn count_writes_with(draft: &Draft, shared: &[bool]) -> Vec<u32> {
    let mut writes = vec![0; draft.registers.len()];
    for body in &draft.functions {
        code::for_each_op(body, &mut |op| {
            if let Some(to) = op.output() {
                writes[to.index()] += if shared[to.index()] { SEVERAL } else { 1 };
            }
        });
    }
    writes
}

/// More than the two places that `selects` can merge into one.
const SEVERAL: u32 = 3;

pub fn propagate(draft: &mut Draft) {
    let writes = count_writes(draft);
    let mut origins: Vec<Reg> = (0..writes.len() as u32).map(Reg).collect();
    for body in &mut draft.functions {
        code::for_each_statement_mut(body, &mut |statement| match statement {
            Statement::Op(op) => {
                op.for_each_input_mut(|reg| *reg = origins[reg.index()]);
                if let Op::Copy { to, from } = *op
                    && writes[to.index()] == 1
                    && writes[from.index()] <= 1
                {
                    origins[to.index()] = from;
                }
            }
            Statement::If(condition, ..) => *condition = origins[condition.index()],
            _ => {}
        });
    }
}
