//! The end of a fight: each figure adds 1 to its counter. A value outside its window wraps round, and the caller mends that.

use super::{MOST_INLINED, Translator, engine_cell, status};
use crate::compile::backend::{Address, Backend, Binary, Region};
use crate::program::cell;
use crate::program::windows::Windows;

impl<B: Backend> Translator<'_, '_, B> {
    /// Gives the status.
    pub(super) fn finish_fight(&mut self, windows: &Windows) -> B::Value {
        let fuel = self.count(self.fuel);
        self.backend.store(engine_cell(cell::FUEL), fuel);
        if windows.list.len() > MOST_INLINED {
            return self.constant(status::UNCOUNTED);
        }
        let mut all_bits = self.constant(0);
        for (number, window) in windows.list.iter().enumerate() {
            let value = self.backend.load(self.cell(window.cell));
            let place = self.binary_with(Binary::Add, value, window.lowest.wrapping_neg());
            all_bits = self.binary(Binary::Or, all_bits, place);
            let index = Some(self.binary_with(Binary::And, place, windows.width as i64 - 1));
            let counter = Address { region: Region::Counters, start: number * windows.stride(), index };
            let count = self.backend.load(counter);
            let count = self.binary_with(Binary::Add, count, 1);
            self.backend.store(counter, count);
        }
        let fit = self.binary_with(Binary::LessUnsigned, all_bits, windows.width as i64);
        let [finished, outlying] = [status::FINISHED, status::OUTLYING].map(|status| self.constant(status));
        self.backend.select(fit, finished, outlying)
    }
}
