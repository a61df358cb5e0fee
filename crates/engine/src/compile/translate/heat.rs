//! Which code seldom runs, and how often each bool is true, going by a few interpreted fights.
//!
//! A back end moves such *cold* code out of the way, so that the usual path runs straight on with few jumps. The listing
//! and the translation come of the same walk, so they meet the branches in the same order.

use crate::program::Program;
use crate::program::code::Scope;
use crate::program::listing::Instruction;
use crate::program::op::Reg;
use crate::replay::Interpreter;

/// Code is cold if it runs this many times less often than what it branches off from.
const RARITY: u64 = 16;

#[derive(Default)]
pub struct Heat {
    /// For each branch that is still to come, last first: how often it went on, and how often it left.
    branches: Vec<[u64; 2]>,
    /// By register, how often it was set to 0, and how often to anything else.
    values: Vec<[u64; 2]>,
    /// How often the present place was reached, and the hot code that leads to it.
    here: u64,
    usual: u64,
    /// For each open scope, how often it was left, and what was usual outside it.
    open: Vec<[u64; 2]>,
}

impl Heat {
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "a browser lays the code out itself"))]
    pub fn of(program: &Program) -> Self {
        let mut counts = vec![[0; 2]; program.listing.len()];
        Interpreter::rehearse(program, |interpreter| std::mem::swap(&mut interpreter.outcomes, &mut counts));
        let mut heat = Self { values: vec![[0; 2]; program.registers.len()], ..Self::default() };
        for (instruction, counts) in program.listing.iter().zip(counts).rev() {
            match instruction {
                Instruction::Branch { .. } => heat.branches.push(counts),
                Instruction::Op(op) if let Some(to) = op.output() => {
                    heat.values[to.index()].iter_mut().zip(counts).for_each(|(all, more)| *all += more)
                }
                _ => {}
            }
        }
        heat
    }

    /// Of the values that a register was set to, the share that were not 0. `None` if it never was.
    pub fn share_true(&self, reg: Reg) -> Option<f32> {
        let &[zeros, others] = self.values.get(reg.index()).filter(|&&counts| counts != [0; 2])?;
        Some(others as f32 / (zeros + others) as f32)
    }

    pub fn here(&self) -> u64 {
        self.here
    }

    /// At the start of a function or a loop, only this tells how often it was reached.
    pub fn at_next_branch(&self) -> u64 {
        self.branches.last().map_or(0, |[went_on, left]| went_on + left)
    }

    pub fn is_cold(&self) -> bool {
        self.here * RARITY < self.usual
    }

    pub fn enter_function(&mut self) {
        (self.here, self.usual) = (0, 0);
    }

    pub fn open(&mut self) {
        self.open.push([0, self.usual]);
    }

    pub fn close(&mut self, scope: Scope) {
        let [left, usual] = self.open.pop().expect("a scope is open");
        self.here = left + if scope == Scope::Loop { 0 } else { self.here };
        self.usual = usual;
    }

    pub fn leave(&mut self, depth: usize) {
        let scope = self.open.len() - 1 - depth;
        self.open[scope][0] += std::mem::take(&mut self.here);
    }

    pub fn leave_if(&mut self, depth: usize) {
        let [went_on, left] = self.branches.pop().unwrap_or_default();
        self.here = went_on + left;
        if !self.is_cold() {
            self.usual = self.here;
        }
        self.here = left;
        self.leave(depth);
        self.here = went_on;
    }
}
