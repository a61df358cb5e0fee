//! Writes a program's functions for any back end.
//!
//! This file has the frame of a function and its control flow. `operations` has memory and the engine's counts,
//! `arithmetic`, `calls`, `chance` and `groups` the rest, and `counting` what a fight does when it finishes.

mod arithmetic;
mod calls;
mod chance;
mod counting;
mod groups;
mod heat;
mod operations;

use rustc_hash::FxHashMap;

use super::backend::{Address, Backend, Binary, Helper, Region};
use super::safety::Safety;
use crate::program::bounds::Bounds;
use crate::program::code::{self, Scope};
use crate::program::op::{ArrayId, FunctionId, Op, Reg, SiteId};
use crate::program::walk::{Visitor, walk};
use crate::program::windows::Windows;
use crate::program::{Program, cell};
use calls::{Count, Uses};
use heat::Heat;

/// The code rolls the stats itself if they are at most this many, and counts the figures if they are.
const MOST_INLINED: usize = 160;

/// The statuses that a function gives. Any other is the number of a site.
mod status {
    pub const FINISHED: i64 = -1;
    pub const OUTLYING: i64 = -2;
    pub const UNCOUNTED: i64 = -3;
    pub const CUT_OFF: i64 = -4;
    /// Less the number of the register that waits for the answer.
    pub const PAUSED: i64 = -5;
}

/// How a compiled fight ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Finished, with every figure counted.
    Finished,
    /// Finished, but some figure fell outside its window.
    Outlying,
    /// Finished, with nothing counted.
    Uncounted,
    CutOff,
    Failed(SiteId),
    /// At the choice that sets this register.
    Paused(Reg),
}

impl Exit {
    #[inline(always)]
    pub(super) fn of(status: i64) -> Self {
        match status {
            status::FINISHED => Self::Finished,
            status::OUTLYING => Self::Outlying,
            status::UNCOUNTED => Self::Uncounted,
            status::CUT_OFF => Self::CutOff,
            ..=status::PAUSED => Self::Paused(Reg((status::PAUSED - status) as u32)),
            site => Self::Failed(SiteId(site as u32)),
        }
    }
}

/// Whether the code rolls the stats. If not, they must be in its memory already.
pub fn rolls_stats(program: &Program) -> bool {
    program.rolls.len() <= MOST_INLINED && program.family.as_ref().is_none_or(|family| family.has_same_rolls())
}

/// What the functions of one program share while they are written.
pub struct Translation<'a> {
    program: &'a Program,
    windows: &'a Windows,
    safety: Safety,
    /// Whether the code asks for more fuel when it runs dry. That call in every loop makes it slower.
    refills: bool,
    /// The tallies that could overflow. Any other would take 2^51 additions, and weeks in one fight.
    steep_tallies: Vec<ArrayId>,
    /// By function.
    uses: Vec<Uses>,
    heat: Heat,
    /// The operations that [`Helper::Op`] runs.
    pub called_out: Vec<Op>,
}

impl<'a> Translation<'a> {
    pub fn new(program: &'a Program, windows: &'a Windows, refills: bool) -> Self {
        const GENTLE: Bounds = Bounds::new(-(1 << 12), 1 << 12);
        let mut steep_tallies = Vec::new();
        for body in &*program.functions {
            code::for_each_op(body, &mut |op| match op {
                Op::Tally { array, amount, .. } if !GENTLE.covers(program.registers[amount.index()]) => {
                    steep_tallies.push(array)
                }
                _ => {}
            });
        }
        let uses = Uses::of(&program.functions);
        let (safety, heat) = (Safety::of(program), Heat::default());
        Self { program, windows, uses, heat, safety, refills, steep_tallies, called_out: Vec::new() }
    }

    /// Has the back end told which code is cold. The functions must then be written in their order.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn find_cold_code(&mut self) {
        self.heat = Heat::of(self.program);
    }

    pub fn write(&mut self, function: usize, backend: &mut impl Backend) {
        let (program, windows) = (self.program, self.windows);
        self.heat.enter_function();
        let mut translator = Translator::new(self, backend, function);
        translator.enter_function();
        translator.declare_registers(function);
        translator.find_walks(function);
        // A fight that can pause is started and counted by its caller.
        let is_whole_fight = function == 0 && program.pauses.is_none();
        if is_whole_fight {
            translator.start_fight();
        }
        walk(&program.functions[function], &mut translator);
        let status = if is_whole_fight {
            translator.finish_fight(windows)
        } else {
            translator.save_counts(translator.uses);
            translator.constant(status::FINISHED)
        };
        backend.exit(status);
    }
}

/// Writes one function.
struct Translator<'t, 'a, B: Backend> {
    program: &'a Program,
    translation: &'t mut Translation<'a>,
    backend: &'t mut B,
    registers: FxHashMap<Reg, B::Variable>,
    uses: Uses,
    stream: Count<B::Variable>,
    fuel: Count<B::Variable>,
    /// The set of active units, while it fits one word.
    active: Option<Count<B::Variable>>,
    /// For a register that only the next member of a group is ever put in, the members that were left.
    members_left: FxHashMap<Reg, B::Variable>,
}

fn engine_cell<Value>(cell: usize) -> Address<Value> {
    Address { region: Region::Engine, start: cell, index: None }
}

impl<'t, 'a, B: Backend> Translator<'t, 'a, B> {
    fn new(translation: &'t mut Translation<'a>, backend: &'t mut B, function: usize) -> Self {
        let program = translation.program;
        let [stream, fuel, active] =
            [cell::STREAM, cell::FUEL, cell::ACTIVE].map(|cell| Count::new(cell, program, backend));
        Self {
            program,
            uses: translation.uses[function],
            translation,
            backend,
            registers: FxHashMap::default(),
            stream,
            fuel,
            active: (program.frame.roster.words() == 1).then_some(active),
            members_left: FxHashMap::default(),
        }
    }

    /// A register that leads to an index must be within its bounds from the start.
    fn declare_registers(&mut self, function: usize) {
        let program = self.program;
        code::for_each_register(&program.functions[function], &mut |reg| {
            let bounds = self.bounds(reg);
            if bounds.single().is_some()
                || program.register_cells.contains_key(&reg)
                || self.registers.contains_key(&reg)
            {
                return;
            }
            let variable = self.backend.variable();
            self.registers.insert(reg, variable);
            if let Some(share) = self.translation.heat.share_true(reg).filter(|_| bounds == Bounds::BOOL) {
                self.backend.expect_bool(variable, share);
            }
            if bounds.clamp(0) != 0 && self.translation.safety.relies_on(reg) {
                let within = self.constant(bounds.clamp(0));
                self.set(reg, within);
            }
        });
    }

    fn start_fight(&mut self) {
        if let Some(active) = self.active.filter(|_| self.program.frame.roster.vacancies.is_none()) {
            let starters = self.constant(self.program.memory[cell::ACTIVE]);
            self.set_count(active, starters);
        }
        if rolls_stats(self.program) {
            self.roll_stats();
        }
    }

    fn bounds(&self, reg: Reg) -> Bounds {
        self.program.registers[reg.index()]
    }

    fn get(&mut self, reg: Reg) -> B::Value {
        match (self.bounds(reg).single(), self.program.register_cells.get(&reg)) {
            (Some(value), _) => self.constant(value),
            (None, Some(&cell)) => self.backend.load(engine_cell(cell)),
            (None, None) => self.backend.get(self.registers[&reg]),
        }
    }

    fn set(&mut self, reg: Reg, value: B::Value) {
        match (self.bounds(reg).single(), self.program.register_cells.get(&reg)) {
            (Some(_), _) => {}
            (None, Some(&cell)) => self.backend.store(engine_cell(cell), value),
            (None, None) => self.backend.set(self.registers[&reg], value),
        }
    }

    fn constant(&mut self, value: i64) -> B::Value {
        self.backend.constant(value)
    }

    fn binary(&mut self, operator: Binary, left: B::Value, right: B::Value) -> B::Value {
        self.backend.binary(operator, left, right)
    }

    fn binary_with(&mut self, operator: Binary, left: B::Value, right: i64) -> B::Value {
        let right = self.constant(right);
        self.binary(operator, left, right)
    }

    /// The word of the data at `start + index`.
    fn datum(&mut self, start: usize, index: B::Value) -> B::Value {
        self.backend.load(Address { region: Region::Data, start, index: Some(index) })
    }

    /// A cell of memory, by its number.
    fn cell(&self, cell: usize) -> Address<B::Value> {
        let region = self.program.array_with(cell).map_or(Region::Engine, Region::Array);
        Address { region, start: cell, index: None }
    }

    fn tell_heat(&mut self) {
        self.backend.expect(self.translation.heat.here());
        if self.translation.heat.is_cold() {
            self.backend.mark_cold();
        }
    }

    fn call_out(&mut self, op: Op, first: B::Value, second: B::Value) -> B::Value {
        self.translation.called_out.push(op);
        self.backend.call_helper(Helper::Op(self.translation.called_out.len() - 1), first, second)
    }
}

impl<B: Backend> Visitor for Translator<'_, '_, B> {
    fn open(&mut self, scope: Scope) {
        self.backend.open(scope == Scope::Loop);
        self.translation.heat.open();
        self.tell_heat();
    }

    fn close(&mut self, scope: Scope) {
        self.backend.close();
        self.translation.heat.close(scope);
        self.tell_heat();
    }

    fn leave(&mut self, depth: usize) {
        self.backend.leave(depth);
        self.translation.heat.leave(depth);
    }

    fn leave_if(&mut self, condition: Reg, when: bool, depth: usize) {
        let condition = self.get(condition);
        self.backend.expect(self.translation.heat.at_next_branch());
        self.backend.leave_if(condition, when, depth);
        self.translation.heat.leave_if(depth);
        self.tell_heat();
        self.backend.forget_values();
    }

    fn op(&mut self, op: Op) {
        self.operation(op);
        self.tell_heat();
        self.backend.forget_values();
    }

    fn call(&mut self, function: FunctionId) {
        self.call_function(function);
        self.tell_heat();
        self.backend.forget_values();
    }
}
