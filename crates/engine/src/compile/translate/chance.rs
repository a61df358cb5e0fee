//! Draws, word for word as [`Stream`](crate::random::Stream) makes them.

use super::Translator;
use crate::compile::backend::{Backend, Binary};
use crate::program::bounds::Bounds;
use crate::program::op::Draw;
use crate::random::{INCREMENT, SCRAMBLE};

/// Where dice are one of this few, all are rolled with the one word. So no roll waits to hear which is wanted.
const MOST_ROLLED_AHEAD: i64 = 3;

impl<B: Backend> Translator<'_, '_, B> {
    pub(super) fn roll_stats(&mut self) {
        for roll in &self.program.rolls {
            let (word, dice) = (self.random_word(), self.constant(roll.dice as i64));
            let faces = self.dice(dice, Some(roll.dice), word);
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
                let (number, Bounds { low, high }) = (self.get(dice), self.bounds(dice));
                if high - low >= MOST_ROLLED_AHEAD {
                    return self.dice(number, None, word);
                }
                let mut faces = self.dice(number, Some(low as usize), word);
                for other in low + 1..=high {
                    let (is_it, others) =
                        (self.binary_with(Binary::Equal, number, other), self.dice(number, Some(other as usize), word));
                    faces = self.backend.select(is_it, others, faces);
                }
                faces
            }
        }
    }

    /// One known uniform die needs no table.
    fn dice(&mut self, dice: B::Value, known: Option<usize>, word: B::Value) -> B::Value {
        let program = self.program;
        let [first, columns] = [0, 1].map(|half| match known {
            Some(dice) => self.constant(program.data[program.dice_start + 2 * dice + half]),
            None => {
                let pair = self.binary(Binary::Add, dice, dice);
                self.datum(program.dice_start + half, pair)
            }
        });
        let column = self.binary(Binary::MultiplyHigh, word, columns);
        if let Some(faces) = known.map(|dice| &program.frame.dice[dice]).filter(|faces| faces.is_uniform()) {
            return self.binary_with(Binary::Add, column, faces.lowest());
        }
        let (rest, entry) =
            (self.binary(Binary::Multiply, word, columns), self.binary_with(Binary::Multiply, column, 3));
        let entry = self.binary(Binary::Add, entry, first);
        let [threshold, below, above] = [0, 1, 2].map(|place| self.datum(program.dice_start + place, entry));
        let is_below = self.binary(Binary::LessUnsigned, rest, threshold);
        self.backend.select(is_below, below, above)
    }
}
