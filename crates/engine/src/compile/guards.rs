//! Finds the clamps on a loop's counter that the loop's own test makes needless.
//!
//! A loop over a list starts with `if not (counter < count) { break }`, and its index is `min(counter, most - 1)`. If the
//! test is made without signs, and `count` is surely from 0 to `most`, then the index is the counter whatever that holds.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::Program;
use crate::program::code::{self, Scope, Statement};
use crate::program::op::{Op, Operator, Reg};

#[derive(Default)]
pub struct Guards {
    /// The results of those tests.
    tests: FxHashSet<Reg>,
    /// For the result of each such clamp, the count.
    counts: FxHashMap<Reg, Reg>,
}

impl Guards {
    /// A register that `is_set_once` has just one operation that sets it, and so can stand for that.
    pub fn of(program: &Program, is_set_once: impl Fn(Reg) -> bool) -> Self {
        let mut guards = Self::default();
        for body in &*program.functions {
            code::for_each_statement(body, &mut |statement| {
                if let Statement::Scope(_, Scope::Loop, body) = statement {
                    guards.look_at_loop(body, program, &is_set_once);
                }
            });
        }
        guards
    }

    pub fn is_test(&self, result: Reg) -> bool {
        self.tests.contains(&result)
    }

    /// If `result` is that of a needless clamp, the register whose bounds that relies on.
    pub fn count_for(&self, result: Reg) -> Option<Reg> {
        self.counts.get(&result).copied()
    }

    fn look_at_loop(&mut self, body: &[Statement], program: &Program, is_set_once: impl Fn(Reg) -> bool) {
        let [Statement::Op(test), Statement::If(condition, yes, no), rest @ ..] = body else { return };
        let Op::Binary { to: test, operator: Operator::Less, left: counter, right: count, .. } = *test else { return };
        let bounds = |reg: Reg| program.registers[reg.index()];
        // A call could change a register that has a cell, and a constant is never read from where it was set.
        let is_own = |reg: Reg| !program.register_cells.contains_key(&reg) && bounds(reg).single().is_none();
        let is_guard = *condition == test && yes.is_empty() && matches!(no[..], [Statement::Break(_)]);
        let has_no_signs = bounds(counter).low >= 0 && bounds(count).low >= 0;
        if !(is_guard && has_no_signs && is_own(counter) && is_own(test) && is_set_once(test)) {
            return;
        }
        for statement in rest {
            let (mut clamps, mut sets_counter) = (Vec::new(), false);
            code::for_each_op(std::slice::from_ref(statement), &mut |op| {
                sets_counter |= op.output() == Some(counter);
                if let Op::Binary { to, operator: Operator::Min, left, right, .. } = op
                    && left == counter
                    && bounds(right).single().is_some_and(|last| last >= (bounds(count).high - 1).max(0))
                    && is_set_once(to)
                {
                    clamps.push(to);
                }
            });
            if sets_counter {
                return;
            }
            self.tests.insert(test);
            self.counts.extend(clamps.into_iter().map(|clamp| (clamp, count)));
        }
    }
}
