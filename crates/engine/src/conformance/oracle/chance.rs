//! Goes through every way that chance can fall. A fight is run again from its start for each, and told the way to take
//! at every fork, so the evaluator needs no means of going back.

use warodds_lang::diagnostic::Span;
use warodds_lang::dice::Dice;

use super::arithmetic::add;
use super::{Run, Stop};

/// A path as rare as this has too many others beside it.
const RAREST: f64 = 1e-6;

struct Fork {
    taken: usize,
    ways: usize,
    chance: f64,
    /// The side that picks the way, where chance does not.
    chooser: Option<usize>,
}

/// A fork of one path: the way that it took, the chance of that, and who chose.
pub type Turn = (usize, f64, Option<usize>);

/// The forks of the present path, which count up as the digits of a number do.
#[derive(Default)]
pub struct Chance {
    forks: Vec<Fork>,
    passed: usize,
}

impl Chance {
    pub fn of_this_path(&self) -> f64 {
        self.forks[..self.passed].iter().map(|fork| fork.chance).product()
    }

    /// False if there is none left.
    pub fn start_next_path(&mut self) -> bool {
        self.passed = 0;
        while let Some(fork) = self.forks.pop() {
            if fork.taken + 1 < fork.ways {
                self.forks.push(Fork { taken: fork.taken + 1, ..fork });
                return true;
            }
        }
        false
    }

    pub fn fork<T>(&mut self, ways: impl IntoIterator<Item = (T, f64)>) -> Run<T> {
        let mut ways: Vec<_> = ways.into_iter().filter(|&(_, chance)| chance > 0.0).collect();
        if ways.len() == 1 {
            return Ok(ways.remove(0).0);
        }
        if self.passed == self.forks.len() {
            self.forks.push(Fork { taken: 0, ways: ways.len(), chance: 0.0, chooser: None });
        }
        let fork = &mut self.forks[self.passed];
        let (value, chance) = ways.swap_remove(fork.taken);
        fork.chance = chance;
        self.passed += 1;
        if self.of_this_path() < RAREST { Err(Stop::GaveUp) } else { Ok(value) }
    }

    pub fn turns(&self) -> Vec<Turn> {
        self.forks[..self.passed].iter().map(|fork| (fork.taken, fork.chance, fork.chooser)).collect()
    }

    pub fn chosen_by<T>(&mut self, side: usize, options: Vec<T>) -> Run<T> {
        let passed = self.passed;
        let option = self.fork(options.into_iter().map(|option| (option, 1.0)))?;
        if self.passed > passed {
            self.forks[passed].chooser = Some(side);
        }
        Ok(option)
    }

    pub fn one_of<T>(&mut self, items: Vec<T>) -> Run<T> {
        let share = 1.0 / items.len() as f64;
        self.fork(items.into_iter().map(|item| (item, share)))
    }

    pub fn succeeds(&mut self, chance: f64) -> Run<bool> {
        let chance = chance.clamp(0.0, 1.0);
        self.fork([(true, chance), (false, 1.0 - chance)])
    }

    pub fn roll(&mut self, dice: &Dice, span: Span) -> Run<i64> {
        add(self.fork(dice.faces.outcomes())?, dice.modifier, span)
    }
}
