//! Lists that lie end to end, of which equal ones are mostly kept once.
//!
//! An attack has the same chances from thousands of states, and adds the same to their tallies. With one copy of those, an
//! edge takes 4 bytes in place of 12, and a sweep finds its chances in the processor's cache.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// How many lists are remembered. With fewer items than this, there is too little to save.
const SLOTS: usize = 1 << 14;

#[derive(Default)]
pub struct Lists<T> {
    pub items: Vec<T>,
    /// By its hash, where a recent list starts. A list takes the slot of any other, so this never grows.
    recent: Vec<u32>,
}

impl<T: PartialEq> Lists<T> {
    /// Ends the last list, which begins at `start`. Gives where its items are now. `bits` stands for an item in a hash.
    #[inline]
    pub fn share(&mut self, start: usize, bits: impl Fn(&T) -> u64) -> usize {
        let (earlier, list) = self.items.split_at(start);
        if start < SLOTS || list.is_empty() {
            return start;
        }
        self.recent.resize(SLOTS, 0);
        let sum = list.iter().fold(0, |sum: u64, item| sum.rotate_left(7).wrapping_add(bits(item)));
        let slot = &mut self.recent[FxBuildHasher.hash_one(sum ^ sum >> 32) as usize % SLOTS];
        if earlier[*slot as usize..].starts_with(list) {
            self.items.truncate(start);
        } else {
            *slot = start as u32;
        }
        *slot as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    #[test]
    fn every_list_reads_back_and_repeats_take_little_room() {
        let (mut lists, mut stream, mut kept) = (Lists::<u64>::default(), Stream::new(1, 0), Vec::new());
        for _ in 0..50_000 {
            let list = Vec::from_iter((0..stream.word() % 6).map(|_| stream.word() % 3));
            let start = lists.items.len();
            lists.items.extend(&list);
            // With so poor a hash, many lists that differ meet in one slot.
            kept.push((lists.share(start, |&item| item.min(1)), list));
        }
        assert!(kept.iter().all(|(start, list)| lists.items[*start..].starts_with(list)));

        let before = lists.items.len();
        for _ in 0..1000 {
            let start = lists.items.len();
            lists.items.extend([7, 8, 9]);
            lists.share(start, |&item| item);
        }
        assert_eq!(lists.items.len(), before + 3);
    }
}
