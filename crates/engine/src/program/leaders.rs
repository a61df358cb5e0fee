//! Finds the unit that leads a group, such as its weakest.
//!
//! In a crowd, compiled code remembers the leader of each 64 units until one of those changes. A search of n units then
//! costs about 64 + n / 64 comparisons.

use super::code::{Block, for_each_op};
use super::op::{ArrayId, Lead, Op};
use super::{Program, cell};
use crate::program::bounds::Bounds;

/// What one word has bits for.
const MOST_CONTESTS: usize = 64;

/// Where the leaders lie in memory.
#[derive(Clone, Debug, Default)]
pub struct Leaders {
    /// Each array, whether its greatest entry leads, and the group.
    contests: Vec<(ArrayId, bool, i64)>,
    /// From here, each word of units has a cell with a bit for each contest whose leader is known. Then, for each contest,
    /// come the leaders of the words and their keys.
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub start: usize,
}

impl Leaders {
    pub fn add_to(memory: &mut Vec<i64>, functions: &[Block], registers: &[Bounds], words: usize) -> Self {
        let mut leaders = Self { contests: Vec::new(), start: memory.len() };
        for body in functions {
            for_each_op(body, &mut |op| {
                let Op::Lead(Lead { group, array, greatest, .. }) = op else { return };
                for group in registers[group.index()].low..=registers[group.index()].high {
                    let contest = (array, greatest, group);
                    if leaders.contests.len() < MOST_CONTESTS && !leaders.contests.contains(&contest) {
                        leaders.contests.push(contest);
                    }
                }
            });
        }
        if leaders.are_kept() {
            memory.resize(memory.len() + words * (1 + 2 * leaders.contests.len()), 0);
        }
        leaders
    }

    pub fn are_kept(&self) -> bool {
        !self.contests.is_empty()
    }

    #[cfg(feature = "native")]
    pub fn depend_on(&self, array: ArrayId) -> bool {
        self.contests.iter().any(|contest| contest.0 == array)
    }
}

impl Lead {
    /// The least key leads. Flipping every bit reverses the order of whole numbers.
    fn key(self, entry: i64) -> i64 {
        entry ^ -i64::from(self.greatest)
    }

    /// The first of these units that has the best of `entries`.
    fn among(self, units: impl Iterator<Item = usize>, entries: &[i64]) -> Option<usize> {
        units.min_by_key(|&unit| self.key(entries[unit]))
    }

    pub fn members<'a>(group: i64, program: &'a Program, memory: &'a [i64]) -> impl Iterator<Item = usize> {
        program.frame.roster.present(group, &memory[cell::ACTIVE..]).all()
    }

    pub fn search(self, group: i64, program: &Program, memory: &[i64]) -> i64 {
        let leader = self.among(Self::members(group, program, memory), &memory[program.cells(self.array)]);
        leader.map_or(self.otherwise.into(), |unit| unit as i64)
    }

    /// As `search`, for code that clears a word's cell whenever one of its units changes.
    #[cfg(feature = "native")]
    pub fn recall(self, group: i64, program: &Program, memory: &mut [i64]) -> i64 {
        let (roster, leaders) = (&program.frame.roster, &program.leaders);
        let Some(contest) = leaders.contests.iter().position(|&other| other == (self.array, self.greatest, group))
        else {
            return self.search(group, program, memory);
        };
        let (fight, kept) = memory.split_at_mut(leaders.start);
        let (entries, words) = (&fight[program.cells(self.array)], roster.words());
        let members = roster.present(group, &fight[cell::ACTIVE..]);
        let (known, leaders) = kept.split_at_mut(words);
        let (leaders, keys) = leaders[2 * contest * words..][..2 * words].split_at_mut(words);
        let span = members.words();
        for (word, known) in span.clone().zip(&mut known[span.clone()]) {
            if *known >> contest & 1 == 0 {
                let leader = self.among(super::members::units(word, members.bits(word)), entries);
                (leaders[word], keys[word]) =
                    leader.map_or((-1, i64::MAX), |unit| (unit as i64, self.key(entries[unit])));
                *known |= 1 << contest;
            }
        }
        // Of equal keys, the first leads. A word with no members has no leader, whatever the keys of the others.
        let mut best = (i64::from(self.otherwise), i64::MAX);
        for (&leader, &key) in leaders[span.clone()].iter().zip(&keys[span]).rev() {
            if key <= best.1 && leader >= 0 {
                best = (leader, key);
            }
        }
        best.0
    }
}
