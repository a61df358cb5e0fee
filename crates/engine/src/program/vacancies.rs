//! Which units each member of a [family](super::family) has, where the members differ in a count.
//!
//! Take fights against two, three and five orcs. Their program has five, and the fight against two has three *vacancies*.
//! A vacancy is never active and is on no roster, so the rules cannot come to it.

use std::sync::Arc;

use super::{Program, cell};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Vacancies {
    /// By member and then by row, whether it has that unit.
    filled: Vec<Vec<bool>>,
    /// By member, the first one that has the same units.
    pub alike: Arc<[i64]>,
    /// By row, whether every member has it.
    common: Vec<bool>,
}

impl Vacancies {
    pub fn new(filled: Vec<Vec<bool>>) -> Self {
        let first_alike = |own: &Vec<bool>| filled.iter().take_while(|other| *other != own).count() as i64;
        let common = (0..filled[0].len()).map(|row| filled.iter().all(|own| own[row])).collect();
        Self { alike: filled.iter().map(first_alike).collect(), common, filled }
    }

    /// By member.
    pub fn members(&self) -> impl Iterator<Item = &[bool]> {
        self.filled.iter().map(Vec::as_slice)
    }

    /// With no `member`, whether all of them have it.
    pub fn is_filled(&self, member: Option<usize>, row: usize) -> bool {
        member.map_or(&self.common, |member| &self.filled[member])[row]
    }
}

/// The words of a bit set.
pub fn words_of(bits: &[bool]) -> Vec<i64> {
    bits.chunks(64).map(|bits| bits.iter().rfold(0, |word, &bit| word << 1 | i64::from(bit))).collect()
}

impl Program {
    /// The rows of this member's own units, in order. Its figures go by those.
    pub fn rows(&self) -> Vec<usize> {
        let roster = &self.frame.roster;
        roster.present(roster.whole_roster(), &self.memory[cell::ACTIVE..]).all().collect()
    }
}
