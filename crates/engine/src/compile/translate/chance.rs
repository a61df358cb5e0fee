//! Draws, word for word as [`Stream`](crate::random::Stream) makes them.

use super::Translator;
use crate::compile::backend::{Backend, Binary};
use crate::program::bounds::Bounds;
use crate::program::op::Draw;
use crate::random::{INCREMENT, SCRAMBLE};

/// Where dice are one of this few, all are rolled with the one word. So no roll waits to hear which is wanted.
const MOST_ROLLED_AHEAD: i64 = 3;

/// Where a word lands in the alias table of some dice. One uniform die needs only the column.
#[derive(Clone, Copy)]
struct Landing<Value> {
    column: Value,
    /// What decides between the column's two faces, and where its three words start.
    rest: Value,
    entry: Value,
}

impl<B: Backend> Translator<'_, '_, B> {
    pub(super) fn roll_stats(&mut self) {
        for roll in &self.program.rolls {
            let (word, dice) = (self.random_word(), self.constant(roll.dice as i64));
            let faces = self.one_of_few(dice, Bounds::exactly(roll.dice as i64), word);
            let value = self.binary_with(Binary::Add, faces, roll.modifier);
            for &cell in &roll.cells[..1 + usize::from(roll.cells[0] != roll.cells[1])] {
                self.backend.store(self.cell(cell), value);
            }
            self.backend.forget_values();
        }
    }

    fn random_word(&mut self) -> B::Value {
        let stream = self.count(self.stream);
        let stream = self.binary_with(Binary::Add, stream, INCREMENT as i64);
        self.set_count(self.stream, stream);
        let scrambled = self.binary_with(Binary::Xor, stream, SCRAMBLE as i64);
        let [high, low] = self.backend.wide_product(stream, scrambled);
        self.binary(Binary::Xor, high, low)
    }

    pub(super) fn draw(&mut self, draw: Draw) -> B::Value {
        let word = self.random_word();
        match draw {
            Draw::Below(count) => {
                let count = self.at_least_one(count);
                self.binary(Binary::MultiplyHigh, word, count)
            }
            Draw::Chance(top, bottom) => {
                let (top, bottom) = (self.get(top), self.at_least_one(bottom));
                let drawn = self.binary(Binary::MultiplyHigh, word, bottom);
                self.binary(Binary::Less, drawn, top)
            }
            Draw::Dice(dice) => {
                let (number, all) = (self.get(dice), self.bounds(dice));
                match all.high - all.low < MOST_ROLLED_AHEAD {
                    true => self.one_of_few(number, all, word),
                    false => self.one_of_many(number, word),
                }
            }
        }
    }

    /// Rolls each of some dice with the one word, and picks that with this `number`.
    fn one_of_few(&mut self, number: B::Value, all: Bounds, word: B::Value) -> B::Value {
        let (program, mut faces) = (self.program, None);
        // Dice whose tables are equally long land in the same column.
        let mut landings = Vec::<(i64, Landing<B::Value>)>::new();
        for dice in all.as_indexes() {
            let [first, columns] = [0, 1].map(|half| program.data[program.dice_start + 2 * dice + half]);
            let landing = landings.iter().find(|(length, _)| *length == columns).map(|&(_, landing)| landing);
            let landing = landing.unwrap_or_else(|| {
                let columns = self.constant(columns);
                self.landing(word, columns)
            });
            landings.push((columns, landing));
            let own = match &program.frame.dice[dice] {
                uniform if uniform.is_uniform() => self.binary_with(Binary::Add, landing.column, uniform.lowest()),
                _ => self.face(program.dice_start + first as usize, landing),
            };
            faces = Some(faces.map_or(own, |others| {
                let is_it = self.binary_with(Binary::Equal, number, dice as i64);
                self.backend.select(is_it, own, others)
            }));
        }
        faces.expect("bounds are never empty")
    }

    fn one_of_many(&mut self, number: B::Value, word: B::Value) -> B::Value {
        let (start, pair) = (self.program.dice_start, self.binary(Binary::Add, number, number));
        let [first, columns] = [0, 1].map(|half| self.datum(start + half, pair));
        let landing = self.landing(word, columns);
        let entry = self.binary(Binary::Add, landing.entry, first);
        self.face(start, Landing { entry, ..landing })
    }

    fn landing(&mut self, word: B::Value, columns: B::Value) -> Landing<B::Value> {
        let [column, rest] = [Binary::MultiplyHigh, Binary::Multiply].map(|half| self.binary(half, word, columns));
        Landing { column, rest, entry: self.binary_with(Binary::Multiply, column, 3) }
    }

    /// `table` is a place in the data.
    fn face(&mut self, table: usize, Landing { rest, entry, .. }: Landing<B::Value>) -> B::Value {
        let [below, above, threshold] = [1, 2, 0].map(|place| self.datum(table + place, entry));
        let is_below = self.binary(Binary::LessUnsigned, rest, threshold);
        self.backend.select(is_below, below, above)
    }
}
