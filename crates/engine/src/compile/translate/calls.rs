//! Calls between compiled functions.
//!
//! The engine's *counts* are the random stream, the fuel and the active units. In short code each function keeps them in
//! variables, and they go from one function to another through memory. Most functions only work something out, so each
//! call passes on just what its function uses.

use super::{Translator, engine_cell, status};
use crate::compile::backend::{Backend, Binary};
use crate::program::Program;
use crate::program::code::{self, Block, Statement};
use crate::program::op::{FunctionId, Op};

/// Longer code seldom uses a count, and has better uses for the processor's registers.
const MOST_WITH_VARIABLES: usize = 4000;

#[derive(Clone, Copy)]
pub struct Count<Variable> {
    cell: usize,
    variable: Option<Variable>,
}

impl<Variable> Count<Variable> {
    pub fn new(cell: usize, program: &Program, backend: &mut impl Backend<Variable = Variable>) -> Self {
        Self { cell, variable: (program.listing.len() <= MOST_WITH_VARIABLES).then(|| backend.variable()) }
    }
}

/// What a function does with the engine's counts, itself or through those that it calls.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    draws: bool,
    sets_active: bool,
}

impl Uses {
    pub const ALL: Self = Self { draws: true, sets_active: true };

    /// For each function.
    pub fn of(functions: &[Block]) -> Vec<Self> {
        fn find(function: usize, functions: &[Block], known: &mut [Option<Uses>]) -> Uses {
            if let Some(uses) = known[function] {
                return uses;
            }
            let mut uses = Uses::default();
            code::for_each_statement(&functions[function], &mut |statement| {
                let more = match *statement {
                    Statement::Call(callee) => find(callee.index(), functions, known),
                    Statement::Op(Op::Draw { .. } | Op::Sort(_)) => Uses { draws: true, sets_active: false },
                    Statement::Op(Op::SetActive { .. }) => Uses { draws: false, sets_active: true },
                    Statement::Op(Op::Choose(_)) => Uses::ALL,
                    _ => return,
                };
                uses = Uses { draws: uses.draws | more.draws, sets_active: uses.sets_active | more.sets_active };
            });
            *known[function].insert(uses)
        }
        let mut known = vec![None; functions.len()];
        let own = (1..functions.len()).map(|function| find(function, functions, &mut known));
        [Self::ALL].into_iter().chain(own).collect()
    }
}

impl<B: Backend> Translator<'_, '_, B> {
    /// The variables that code with these uses can change, each with its cell.
    fn counts(&self, uses: Uses) -> impl Iterator<Item = (B::Variable, usize)> + use<B> {
        let counts = [Some(self.fuel), uses.draws.then_some(self.stream), self.active.filter(|_| uses.sets_active)];
        counts.into_iter().flatten().filter_map(|count| Some((count.variable?, count.cell)))
    }

    pub(super) fn count(&mut self, count: Count<B::Variable>) -> B::Value {
        match count.variable {
            Some(variable) => self.backend.get(variable),
            None => self.backend.load(engine_cell(count.cell)),
        }
    }

    pub(super) fn set_count(&mut self, count: Count<B::Variable>, value: B::Value) {
        match count.variable {
            Some(variable) => self.backend.set(variable, value),
            None => self.backend.store(engine_cell(count.cell), value),
        }
    }

    pub(super) fn save_counts(&mut self, uses: Uses) {
        for (variable, cell) in self.counts(uses) {
            let value = self.backend.get(variable);
            self.backend.store(engine_cell(cell), value);
        }
    }

    pub(super) fn restore_counts(&mut self, uses: Uses) {
        for (variable, cell) in self.counts(uses) {
            let value = self.backend.load(engine_cell(cell));
            self.backend.set(variable, value);
        }
    }

    /// Any function may ask which units are active.
    pub(super) fn enter_function(&mut self) {
        self.restore_counts(Uses { sets_active: true, ..self.uses });
    }

    pub(super) fn call_function(&mut self, function: FunctionId) {
        let uses = self.translation.uses[function.index()];
        self.save_counts(Uses { sets_active: self.uses.sets_active, ..uses });
        let status = self.backend.call(function);
        let stopped = self.binary_with(Binary::Unequal, status, status::FINISHED);
        self.backend.open(false);
        self.backend.leave_if(stopped, false, 0);
        self.backend.mark_cold();
        self.backend.exit(status);
        self.backend.close();
        self.restore_counts(uses);
    }
}
