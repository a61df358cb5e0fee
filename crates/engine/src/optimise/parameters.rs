//! Gives each function copies of its own of the registers that it only reads.
//!
//! The other passes know nothing of a register that functions share, so they could not reuse what follows from an argument.

use rustc_hash::FxHashMap;

use super::effects::{Effects, Place};
use crate::program::code::{self, Statement};
use crate::program::draft::Draft;
use crate::program::op::{FunctionId, Op, Reg};

pub fn copy_in(draft: &mut Draft) {
    let effects = Effects::of(draft);
    for function in 1..draft.functions.len() {
        let mut body = std::mem::take(&mut draft.functions[function]);
        let (mut copies, mut opening) = (FxHashMap::default(), Vec::new());
        let mut replace = |reg: &mut Reg| {
            let (from, bounds) = (*reg, draft.registers[reg.index()]);
            if bounds.single().is_none() && !effects.can_change(FunctionId(function as u32), Place::Register(from)) {
                *reg = *copies.entry(from).or_insert_with(|| {
                    let to = draft.register(bounds);
                    opening.push(Statement::Op(Op::Copy { to, from }));
                    to
                });
            }
        };
        code::for_each_statement_mut(&mut body, &mut |statement| match statement {
            Statement::Op(op) => op.for_each_input_mut(&mut replace),
            Statement::If(condition, ..) => replace(condition),
            _ => {}
        });
        opening.append(&mut body);
        draft.functions[function] = opening;
    }
}
