//! A fight that can pause, at its start or at a choice. All of it is in one stretch of memory, so a copy is a fight too.

use crate::program::op::{Choice, Reg};
use crate::program::pauses::Pause;
use crate::program::{Ending, Program, cell};
use crate::random::Stream;

pub struct Position<'a> {
    program: &'a Program,
    memory: Vec<i64>,
    /// Inside a `together`, the memory as that started. It is empty elsewhere.
    opening: Vec<i64>,
}

impl<'a> Position<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, memory: program.memory.clone(), opening: Vec::new() }
    }

    pub fn start(&mut self, mut stream: Stream, fuel: i64) {
        self.memory.copy_from_slice(&self.program.memory);
        self.opening.clear();
        self.program.roll_stats(&mut self.memory, &mut stream);
        (self.memory[cell::STREAM], self.memory[cell::FUEL]) = (stream.0 as i64, fuel);
    }

    /// Becomes `other`, but for the luck that is to come.
    pub fn branch_from(&mut self, other: &Position, stream: Stream, fuel: i64) {
        assert!(std::ptr::eq(self.program, other.program));
        self.memory.copy_from_slice(&other.memory);
        self.opening.clone_from(&other.opening);
        (self.memory[cell::STREAM], self.memory[cell::FUEL]) = (stream.0 as i64, fuel);
    }

    #[inline]
    pub fn memory(&self) -> &[i64] {
        &self.memory
    }

    /// The memory as a player sees it.
    #[inline]
    pub fn seen(&self) -> &[i64] {
        if self.is_together() { &self.opening } else { &self.memory }
    }

    #[inline]
    pub fn is_together(&self) -> bool {
        !self.opening.is_empty()
    }

    pub fn pass_marker(&mut self, marker: Choice) {
        self.opening.clear();
        if marker.decision == Choice::OPENS {
            self.opening.extend_from_slice(&self.memory);
        }
    }

    /// Those of a choice's question and options, in a fight that hides anything.
    pub fn hashes(&self, pause: &Pause) -> (i64, &[i64]) {
        Choice::hashes(&self.memory[self.program.cells(pause.choice.keys)], self.get(pause.choice.count) as usize)
    }

    /// For an engine that runs it on.
    #[inline]
    pub fn parts(&mut self) -> (&'a Program, &mut [i64]) {
        (self.program, &mut self.memory)
    }

    #[inline]
    fn get(&self, reg: Reg) -> i64 {
        self.program.registers[reg.index()].single().unwrap_or_else(|| self.memory[self.program.register_cells[&reg]])
    }

    #[inline]
    pub fn side(&self, pause: &Pause) -> usize {
        self.get(pause.choice.side) as usize
    }

    #[inline]
    pub fn keys(&self, pause: &Pause) -> &[i64] {
        &self.memory[self.program.cells(pause.choice.keys)][..self.get(pause.choice.count) as usize]
    }

    #[inline]
    pub fn answer(&mut self, pause: &Pause, place: usize) {
        let to = pause.choice.to;
        self.memory[self.program.register_cells[&to]] = self.program.registers[to.index()].clamp(place as i64);
    }

    pub fn ending(&self) -> Ending<'_> {
        Ending { program: self.program, memory: &self.memory }
    }
}
