//! The one state that the solver works in, with its fingerprint and a way back.
//!
//! A fingerprint is Σ value × key modulo 2^128, with a fixed pseudo-random odd key for each cell, register and
//! place in the code. It is updated with each write. Two states of small numbers share one with a probability near
//! 2^-127, and any two with one below 2^-64.

use super::packing;
use crate::execute::Memory;
use crate::program::op::{self, ArrayId, Choice, Reg};
use crate::program::{Program, Secrecy, cell};
use crate::random::Stream;

/// A rolled stat that has not been read yet.
pub const UNROLLED: i64 = i64::MIN;
/// A field of a dead unit.
pub const FORGOTTEN: i64 = i64::MIN + 1;

/// The solver has no random stream, and keeps this in its place. It is 0 outside a `together`. Inside, it is a hash of the
/// state that the block started in and of the choices since, so that each state there comes of just one history.
pub const VEIL: usize = cell::STREAM;

/// A state as it is kept, packed: the values of the live registers, then a cell and a value for each difference from a base.
pub type Saved<'a> = &'a [u8];

pub struct Cells {
    values: Vec<i64>,
    keys: Vec<u128>,
    fingerprint: u128,
    /// Each write, and what it replaced.
    undo: Vec<(u32, i64)>,
    /// Which cells one `save` has met, as the number of that save.
    met: Vec<u64>,
    saves: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Mark {
    writes: usize,
    fingerprint: u128,
}

pub struct State {
    pub registers: Vec<i64>,
    pub cells: Cells,
    register_keys: Vec<u128>,
    place_keys: Vec<u128>,
}

#[inline]
pub fn term(value: i128, key: u128) -> u128 {
    (value as u128).wrapping_mul(key)
}

impl Memory for Cells {
    fn cells(&self) -> &[i64] {
        &self.values
    }

    #[inline]
    fn write(&mut self, cell: usize, value: i64) {
        let old = std::mem::replace(&mut self.values[cell], value);
        if old != value {
            self.undo.push((cell as u32, old));
            self.fingerprint =
                self.fingerprint.wrapping_add(term(i128::from(value) - i128::from(old), self.keys[cell]));
        }
    }
}

impl State {
    pub fn new(program: &Program) -> Self {
        let mut stream = Stream::new(0, 0);
        let mut keys = |count: usize| {
            (0..count).map(|_| u128::from(stream.word()) << 64 | u128::from(stream.word()) | 1).collect()
        };
        let mut values = program.memory.clone();
        for cell in program.rolls.iter().filter(|roll| roll.is_read).flat_map(|roll| roll.cells) {
            values[cell] = UNROLLED;
        }
        Self {
            registers: program.initial_registers(),
            cells: Cells {
                keys: keys(values.len()),
                met: vec![0; values.len()],
                values,
                fingerprint: 0,
                undo: Vec::new(),
                saves: 0,
            },
            register_keys: keys(program.registers.len()),
            place_keys: keys(program.listing.len()),
        }
    }

    #[inline]
    pub fn get(&self, reg: Reg) -> i64 {
        self.registers[reg.index()]
    }

    #[inline]
    pub fn cell(&self, cell: usize) -> i64 {
        self.cells.values[cell]
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { writes: self.cells.undo.len(), fingerprint: self.cells.fingerprint }
    }

    #[inline]
    pub fn rewind(&mut self, mark: Mark) {
        let cells = &mut self.cells;
        for &(cell, old) in cells.undo[mark.writes..].iter().rev() {
            cells.values[cell as usize] = old;
        }
        cells.undo.truncate(mark.writes);
        cells.fingerprint = mark.fingerprint;
    }

    #[inline]
    pub fn fingerprint(&self, at: usize, live: &[Reg]) -> u128 {
        let start = self.cells.fingerprint.wrapping_add(self.place_keys[at]);
        live.iter()
            .fold(start, |sum, reg| sum.wrapping_add(term(self.get(*reg).into(), self.register_keys[reg.index()])))
    }

    /// What writing `value` to `cell` would add to the fingerprint.
    #[inline]
    pub fn change_of_cell(&self, cell: usize, value: i64) -> u128 {
        term(i128::from(value) - i128::from(self.cell(cell)), self.cells.keys[cell])
    }

    #[inline]
    pub fn key_of_cell(&self, cell: usize) -> u128 {
        self.cells.keys[cell]
    }

    #[inline]
    pub fn key_of_register(&self, reg: Reg) -> u128 {
        self.register_keys[reg.index()]
    }

    /// Appends this state to `to`, as its difference from the state at `base`.
    pub fn save(&mut self, base: Mark, live: &[Reg], to: &mut Vec<u8>) {
        for &reg in live {
            packing::push(to, self.get(reg));
        }
        let cells = &mut self.cells;
        cells.saves += 1;
        for &(cell, original) in &cells.undo[base.writes..] {
            let cell = cell as usize;
            if std::mem::replace(&mut cells.met[cell], cells.saves) != cells.saves && cells.values[cell] != original {
                packing::push(to, cell as i64);
                packing::push(to, cells.values[cell]);
            }
        }
    }

    /// Makes the differences of a saved state to the present one.
    pub fn apply(&mut self, live: &[Reg], saved: Saved) {
        let mut words = packing::words(saved);
        for (reg, value) in live.iter().zip(&mut words) {
            self.registers[reg.index()] = value;
        }
        while let (Some(cell), Some(value)) = (words.next(), words.next()) {
            self.cells.write(cell as usize, value);
        }
    }

    #[inline]
    pub fn restore(&mut self, live: &[Reg], values: &[i64]) {
        for (reg, &value) in live.iter().zip(values) {
            self.registers[reg.index()] = value;
        }
    }

    /// Puts an array back as it was at the start.
    pub fn clear(&mut self, program: &Program, array: ArrayId) {
        for cell in program.cells(array) {
            self.cells.write(cell, program.memory[cell]);
        }
    }

    /// Starts a round, and sets `to` if the limit is reached. If rounds are kept apart, neither is known here.
    pub fn next_round(&mut self, to: Reg, limit: i64, rounds_apart: bool) {
        let is_reached = !rounds_apart && self.cell(cell::ROUNDS) >= limit;
        self.registers[to.index()] = is_reached.into();
        self.cells.write(cell::ROUNDS, self.cell(cell::ROUNDS) + i64::from(!rounds_apart && !is_reached));
    }

    /// Takes the option at a `place`. Where a `together` starts, `fingerprint` is the state's as a strategy knows it.
    #[inline]
    pub fn choose(&mut self, program: &Program, choice: Choice, place: usize, fingerprint: u128) {
        if program.frame.secrecy == Secrecy::Together {
            let veil = match (choice.decision, self.cell(VEIL)) {
                (Choice::OPENS, _) => op::hash(0, (fingerprint >> 64) as i64) | 1,
                (Choice::CLOSES, _) | (_, 0) => 0,
                (_, veil) => op::hash(veil, self.hashes(program, choice).1[place]) | 1,
            };
            self.cells.write(VEIL, veil);
        }
        self.registers[choice.to.index()] = place as i64;
    }

    /// Those of a choice's question and options, in a fight that hides anything.
    pub fn hashes(&self, program: &Program, choice: Choice) -> (i64, &[i64]) {
        Choice::hashes(&self.cells.values[program.cells(choice.keys)], self.get(choice.count) as usize)
    }

    /// How many writes it would take to go back to the base.
    pub fn writes(&self) -> usize {
        self.cells.undo.len()
    }

    /// Makes the present state the base of all others. Gives the differences that lead back to the old base.
    pub fn rebase(&mut self) -> Vec<u8> {
        let mut way_back = Vec::new();
        for (cell, old) in self.cells.undo.drain(..).rev() {
            packing::push(&mut way_back, cell.into());
            packing::push(&mut way_back, old);
        }
        way_back
    }
}
