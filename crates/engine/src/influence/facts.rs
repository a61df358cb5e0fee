//! What is known of a probe's code before any change is traced through it.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use crate::lower::Probe;
use crate::optimise::Ranges;
use crate::program::code::{self, Block, Statement};
use crate::program::op::{ArrayId, Reg};

/// Where a trace keeps the value of a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// It is set just before the code that reads it, so one value serves every path.
    Shared,
    /// Paths can disagree about it, so each has it in this slot of its state.
    Slot { function: usize, slot: usize },
    /// It lasts the whole fight, and always has all its bounds.
    Global,
}

/// What keeps its value from one call to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Store {
    Array(ArrayId),
    Global(Reg),
}

#[derive(Default)]
pub struct Function {
    pub slots: usize,
    /// These two count the functions that it calls too.
    pub reads: FxHashSet<Store>,
    pub size: u64,
}

pub struct Facts {
    /// These two are by register.
    pub homes: Vec<Home>,
    pub holds_unit: FixedBitSet,
    pub functions: Vec<Function>,
    /// They hold under every change.
    pub ranges: Ranges,
}

impl Facts {
    pub fn of(probe: &Probe) -> Self {
        let Probe { draft, marks } = probe;
        let open = marks
            .open
            .iter()
            .flat_map(|(&array, words)| words.iter().enumerate().map(move |(row, word)| (array, row, word.bounds())));
        let mut facts = Self {
            homes: vec![Home::Shared; draft.registers.len()],
            holds_unit: marks.units.iter().map(|reg| reg.index()).collect(),
            functions: draft.functions.iter().map(|_| Function::default()).collect(),
            ranges: Ranges::of(draft, open),
        };
        for global in &marks.globals {
            facts.homes[global.index()] = Home::Global;
        }
        let parameters = marks.interfaces.iter().flat_map(|interface| interface.parameters.iter().copied()).collect();
        // A function is numbered after those that it calls, but for the fight itself.
        for function in (1..draft.functions.len()).chain([0]) {
            let body = &draft.functions[function];
            facts.give_slots(function, body, &marks.interfaces[function].results, &parameters);
            (facts.functions[function].reads, facts.functions[function].size) = facts.reads_and_size(body);
        }
        facts
    }

    /// What some code may read, and how long it is with its calls filled in.
    pub fn reads_and_size(&self, block: &Block) -> (FxHashSet<Store>, u64) {
        let (mut reads, mut size, mut callees) = (FxHashSet::default(), 0u64, FxHashSet::default());
        code::for_each_statement(block, &mut |statement| {
            size = size.saturating_add(1);
            match *statement {
                Statement::Op(op) => op.for_each_array_read(|array| _ = reads.insert(Store::Array(array))),
                Statement::Call(callee) => {
                    size = size.saturating_add(self.functions[callee.index()].size);
                    callees.insert(callee.index());
                }
                _ => {}
            }
        });
        code::for_each_register(block, &mut |reg| {
            reads.extend((self.homes[reg.index()] == Home::Global).then_some(Store::Global(reg)));
        });
        reads.extend(callees.into_iter().flat_map(|callee| &self.functions[callee].reads));
        (reads, size)
    }

    fn give_slots(&mut self, function: usize, body: &Block, results: &[Reg], parameters: &FxHashSet<Reg>) {
        let mut search = Escapes::new(self.homes.len());
        search.visit(body);
        for reg in search.escaping.into_iter().chain(results.iter().copied()) {
            if search.written[reg.index()] && !parameters.contains(&reg) && self.homes[reg.index()] == Home::Shared {
                self.homes[reg.index()] = Home::Slot { function, slot: self.functions[function].slots };
                self.functions[function].slots += 1;
            }
        }
    }
}

/// Finds the registers that are set twice, or read outside the block that sets them.
struct Escapes {
    written: FixedBitSet,
    in_sight: FixedBitSet,
    /// Some are here several times.
    escaping: Vec<Reg>,
}

impl Escapes {
    fn new(registers: usize) -> Self {
        let none = FixedBitSet::with_capacity(registers);
        Self { written: none.clone(), in_sight: none, escaping: Vec::new() }
    }

    fn visit(&mut self, block: &Block) {
        let mut own = Vec::new();
        for statement in block {
            match *statement {
                Statement::Op(op) => {
                    op.for_each_input(|reg| self.read(reg));
                    own.extend(op.output().inspect(|&to| self.write(to)));
                }
                Statement::If(condition, ..) => self.read(condition),
                _ => {}
            }
            for inner in statement.blocks() {
                self.visit(inner);
            }
        }
        for reg in own {
            self.in_sight.remove(reg.index());
        }
    }

    fn read(&mut self, reg: Reg) {
        if !self.in_sight[reg.index()] {
            self.escaping.push(reg);
        }
    }

    fn write(&mut self, reg: Reg) {
        if self.written.put(reg.index()) {
            self.escaping.push(reg);
        }
        self.in_sight.insert(reg.index());
    }
}
