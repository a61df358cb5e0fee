//! Removes what no result depends on. A loop with no bound counts steps, so it always stays, and so
//! does a function that is still called.

use crate::program::Purpose;
use crate::program::code::{self, Block, Statement};
use crate::program::draft::Draft;
use crate::program::op::{FunctionId, Op, Sort, SortKey};

/// Past this many passes the code is left as it is.
const MOST_PASSES: usize = 100;

pub fn remove(draft: &mut Draft, purpose: Purpose) {
    remove_uncalled(&mut draft.functions);
    let mut needs = Needs {
        purpose,
        registers: vec![false; draft.registers.len()],
        arrays: vec![false; draft.arrays.len()],
        scopes: vec![false; draft.labels],
        changed: false,
    };
    for array in [draft.frame.health, draft.frame.out, draft.frame.results] {
        needs.arrays[array.index()] = true;
    }
    let settled = (0..MOST_PASSES).any(|_| {
        needs.changed = false;
        for body in &draft.functions {
            needs.mark(body);
        }
        !needs.changed
    });
    if settled {
        for body in &mut draft.functions {
            needs.sweep(body);
        }
    }
}

/// Keeps the functions that the fight can come to, and numbers them in the order that they are first called.
fn remove_uncalled(functions: &mut Vec<Block>) {
    let (mut order, mut numbers, mut kept) = (vec![0], vec![None; functions.len()], Vec::new());
    while let Some(&function) = order.get(kept.len()) {
        let mut body = std::mem::take(&mut functions[function]);
        code::for_each_statement_mut(&mut body, &mut |statement| {
            if let Statement::Call(callee) = statement {
                *callee = *numbers[callee.index()].get_or_insert_with(|| {
                    order.push(callee.index());
                    FunctionId(order.len() as u32 - 1)
                });
            }
        });
        kept.push(body);
    }
    *functions = kept;
}

struct Needs {
    purpose: Purpose,
    registers: Vec<bool>,
    arrays: Vec<bool>,
    /// A scope is needed if anything in it is. Then so are the breaks out of it.
    scopes: Vec<bool>,
    changed: bool,
}

fn need(flag: &mut bool, changed: &mut bool) {
    *changed |= !std::mem::replace(flag, true);
}

impl Needs {
    fn needs(&self, op: Op) -> bool {
        let read = op.output().is_some_and(|to| self.registers[to.index()]);
        let keeps_stream = self.purpose != Purpose::Solve;
        match op {
            Op::Store { array, .. } | Op::Discard { array } => self.arrays[array.index()],
            Op::Sort(Sort { order, key, .. }) => {
                self.arrays[order.index()] || keeps_stream && matches!(key, SortKey::Rolled(..))
            }
            Op::Map(call) => read || self.arrays[call.answer.index()],
            Op::Draw { .. } => read || keeps_stream,
            _ => read || !op.is_pure(),
        }
    }

    /// Whether anything in the block is needed.
    fn mark(&mut self, block: &Block) -> bool {
        block.iter().rev().fold(false, |any, statement| self.mark_statement(statement) | any)
    }

    fn mark_statement(&mut self, statement: &Statement) -> bool {
        match statement {
            Statement::Op(op) if self.needs(*op) => {
                op.for_each_input(|reg| need(&mut self.registers[reg.index()], &mut self.changed));
                op.for_each_array_read(|array| need(&mut self.arrays[array.index()], &mut self.changed));
            }
            Statement::If(condition, yes, no) if self.mark(yes) | self.mark(no) => {
                need(&mut self.registers[condition.index()], &mut self.changed)
            }
            Statement::Scope(label, _, body) if self.mark(body) => {
                need(&mut self.scopes[label.0 as usize], &mut self.changed)
            }
            Statement::Break(label) if self.scopes[label.0 as usize] => {}
            Statement::Call(_) => {}
            _ => return false,
        }
        true
    }

    /// Whether anything in the block is left.
    fn sweep(&self, block: &mut Block) -> bool {
        block.retain_mut(|statement| match statement {
            Statement::Op(op) => self.needs(*op),
            Statement::If(_, yes, no) => self.sweep(yes) | self.sweep(no),
            Statement::Scope(_, _, body) => self.sweep(body),
            Statement::Break(label) => self.scopes[label.0 as usize],
            Statement::Call(_) => true,
        });
        !block.is_empty()
    }
}
