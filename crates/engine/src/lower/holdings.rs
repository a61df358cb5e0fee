//! Follows what each local variable holds, for as long as that is known.
//!
//! A variable has the bounds of its whole type, so nothing that reads it folds. But after `var a = attack` and
//! `a.hit += 2`, the rest of `a` is still that attack. And an event that no handler changes is still what was raised.

use rustc_hash::FxHashMap;
use warodds_lang::rules::{self, Step, Variable};

use super::Lowering;
use super::values::{Binding, Value};
use crate::program::op::Reg;

/// For each variable: a register that is never assigned to and has its value, and how deep it was declared.
#[derive(Default)]
pub struct Holdings(FxHashMap<Reg, (Reg, usize)>);

impl Lowering<'_> {
    /// `variable` is new, and has just been given `value`.
    pub(super) fn hold(&mut self, variable: Reg, value: Reg) {
        if !self.builder.is_assignable(value) && self.builder.bounds(variable).covers(self.builder.bounds(value)) {
            self.holdings.0.insert(variable, (value, self.builder.depth));
        }
    }

    pub(super) fn held_by(&self, variable: Reg) -> Reg {
        self.holdings.0.get(&variable).map_or(variable, |&(value, _)| value)
    }

    /// What some variables and other registers are now, safe from later assignments.
    pub(super) fn present_value(&mut self, words: &[Reg]) -> Value {
        let held = Value::of(words.iter().map(|&word| self.held_by(word)));
        self.snapshot(held)
    }

    pub(super) fn forget(&mut self, variable: Reg) {
        self.holdings.0.remove(&variable);
    }

    /// An assignment inside a branch may or may not have happened by the time of a later read.
    pub(super) fn set_variable(&mut self, variable: Reg, value: Reg) {
        if self.held_by(variable) == value {
            return;
        }
        self.builder.assign(variable, value);
        if self.holdings.0.remove(&variable).is_some_and(|(_, depth)| depth == self.builder.depth) {
            self.hold(variable, value);
        }
    }

    /// Before a loop, whose reads can come after any of its assignments.
    pub(super) fn forget_those_set_in(&mut self, body: &rules::Block) {
        use rules::Statement::*;
        for statement in body {
            match statement {
                Assign { place, .. } => self.forget_place(place),
                If(_, yes, no) => [yes, no].into_iter().for_each(|block| self.forget_those_set_in(block)),
                While(_, body) | For(_, body) | Together(body, _) => self.forget_those_set_in(body),
                Rounds { body, at_limit, .. } => {
                    [body].into_iter().chain(at_limit).for_each(|block| self.forget_those_set_in(block));
                }
                _ => {}
            }
        }
    }

    fn forget_place(&mut self, place: &rules::Place) {
        let Variable::Local(local) = place.variable else { return };
        // One that is declared inside the loop has no binding yet, or finds that of a name which is out of scope.
        let Some(Binding::Registers(words)) = self.call.locals.get(local).cloned() else { return };
        let part = match place.steps.first() {
            Some(&Step::Stat(record, field)) => self.words_of_stat(record, field).unwrap_or_default(),
            _ => 0..words.len(),
        };
        words.iter().skip(part.start).take(part.len()).for_each(|&word| self.forget(word));
    }
}
