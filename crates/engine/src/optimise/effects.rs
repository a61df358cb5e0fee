//! What each function can change, itself or through those that it calls.

use fixedbitset::FixedBitSet;

use crate::program::code::{self, Statement};
use crate::program::draft::Draft;
use crate::program::op::{ArrayId, FunctionId, Op, Reg};

/// Something that an operation reads or writes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Register(Reg),
    Array(ArrayId),
    /// The set of active units.
    Active,
}

impl Place {
    pub fn written_by(op: Op) -> impl Iterator<Item = Self> {
        let active = matches!(op, Op::SetActive { .. }).then_some(Self::Active);
        [op.output().map(Self::Register), op.array_written().map(Self::Array), active].into_iter().flatten()
    }
}

pub struct Effects {
    registers: usize,
    /// By function, a bit for the active units, each register and each array.
    written: Vec<Option<FixedBitSet>>,
}

impl Effects {
    pub fn of(draft: &Draft) -> Self {
        let mut effects = Self { registers: draft.registers.len(), written: vec![None; draft.functions.len()] };
        // Nothing calls the fight itself.
        (1..draft.functions.len()).for_each(|function| effects.find(function, draft));
        effects
    }

    pub fn can_change(&self, function: FunctionId, place: Place) -> bool {
        self.written[function.index()].as_ref().is_none_or(|written| written.contains(self.bit(place)))
    }

    fn bit(&self, place: Place) -> usize {
        match place {
            Place::Active => 0,
            Place::Register(reg) => 1 + reg.index(),
            Place::Array(array) => 1 + self.registers + array.index(),
        }
    }

    fn find(&mut self, function: usize, draft: &Draft) {
        if self.written[function].is_some() {
            return;
        }
        let mut written = FixedBitSet::with_capacity(1 + self.registers + draft.arrays.len());
        code::for_each_statement(&draft.functions[function], &mut |statement| match *statement {
            Statement::Op(op) => written.extend(Place::written_by(op).map(|place| self.bit(place))),
            Statement::Call(callee) => {
                self.find(callee.index(), draft);
                self.written[callee.index()].iter().for_each(|theirs| written.union_with(theirs));
            }
            _ => {}
        });
        self.written[function] = Some(written);
    }
}
