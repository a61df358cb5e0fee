//! Finds the variables that never change in one scenario, so that lowering can fold them.
//!
//! Large rules have many mechanics that a scenario leaves idle. The optimiser would remove their code, but by then it
//! has used up the room for filling in calls and writing out loops. So a quick lowering, with every call shared, goes
//! first, and the bounds that the optimiser finds in that are given to the real one.

use super::Lowering;
use super::values::Binding;
use crate::program::bounds::Bounds;
use crate::program::draft::Draft;
use crate::program::op::{ArrayId, Reg};

/// Where the variables that last the whole fight lie. Lowerings of one version have them in the same order.
pub struct Lasting {
    arrays: Vec<ArrayId>,
    registers: Vec<Reg>,
    /// The [version](super::capacities::Capacities::version) of what was known to be in play.
    version: usize,
}

/// The value of each of those, if it has only one.
#[derive(Default)]
pub struct Idle {
    arrays: Vec<Option<i64>>,
    registers: Vec<Option<i64>>,
    version: usize,
}

impl Lasting {
    /// The bounds of `draft` have been found.
    pub fn idle_in(&self, draft: &Draft) -> Idle {
        Idle {
            arrays: self.arrays.iter().map(|array| draft.arrays[array.index()].bounds.single()).collect(),
            registers: self.registers.iter().map(|reg| draft.registers[reg.index()].single()).collect(),
            version: self.version,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn lasting(&self, version: usize) -> Lasting {
        let mut arrays: Vec<_> = self.state.fields.iter().flatten().flat_map(|store| store.arrays()).collect();
        // A health that is rolled has bounds of its own.
        arrays.retain(|&array| array != self.builder.frame.health);
        arrays.extend(self.state.traits.iter().flatten().flat_map(|copies| copies.arrays()));
        let mut registers = Vec::new();
        for global in &self.state.globals {
            if let Binding::Registers(words) = global {
                registers.extend_from_slice(words);
            }
        }
        Lasting { arrays, registers, version }
    }

    pub(super) fn fix_idle(&mut self, idle: &Idle, version: usize) {
        let Lasting { arrays, registers, .. } = self.lasting(version);
        if version != idle.version {
            return;
        }
        for (array, value) in arrays.into_iter().zip(&idle.arrays) {
            if let Some(value) = *value {
                self.builder.arrays[array.index()].bounds = Bounds::exactly(value);
            }
        }
        for (reg, value) in registers.into_iter().zip(&idle.registers) {
            if let Some(value) = *value {
                self.builder.registers[reg.index()] = Bounds::exactly(value);
            }
        }
    }
}
