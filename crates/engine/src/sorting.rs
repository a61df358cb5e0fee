//! The sort operation, for every engine.

use std::cmp::Ordering;

use crate::execute::Memory;
use crate::program::Program;
use crate::program::op::{Sort, SortKey};
use crate::random::Stream;

/// A key as a fraction, and the item that it belongs to.
pub type Keyed = ([i64; 2], i64);

/// The items of a sort in their present order, with the two words of each one's key.
#[inline(always)]
pub fn keyed_items(sort: Sort, len: i64, program: &Program, memory: &[i64]) -> impl Iterator<Item = Keyed> {
    let [first, second] = sort.key.arrays();
    let first = &memory[program.cells(first)];
    let second = &memory[program.cells(second)][..first.len()];
    memory[program.cells(sort.order)][..len as usize]
        .iter()
        .map(|&item| ([first[item as usize], second[item as usize]], item))
}

pub fn sort(sort: Sort, len: i64, program: &Program, memory: &mut (impl Memory + ?Sized), stream: &mut Stream) {
    let is_sorted = match len {
        ..=1 => matches!(sort.key, SortKey::Exact(..)),
        2..=8 => sort_few::<8>(sort, len, program, memory, stream),
        9..=24 => sort_few::<24>(sort, len, program, memory, stream),
        _ => false,
    };
    if !is_sorted {
        sort_any(sort, len, program, memory, stream);
    }
}

#[inline(never)]
fn sort_any(sort: Sort, len: i64, program: &Program, memory: &mut (impl Memory + ?Sized), stream: &mut Stream) {
    let mut items: smallvec::SmallVec<[Keyed; 24]> = keyed_items(sort, len, program, memory.cells()).collect();
    if let SortKey::Rolled(..) = sort.key {
        for (key, _) in &mut items {
            *key = [program.roll(key[0] as usize, stream).saturating_add(key[1]), 1];
        }
    }
    match sort.descending {
        true => items.sort_by(|&(left, _), &(right, _)| compare_fractions(right, left)),
        false => items.sort_by(|&(left, _), &(right, _)| compare_fractions(left, right)),
    }
    for (cell, &(_, item)) in program.cells(sort.order).zip(&items) {
        memory.write(cell, item);
    }
}

/// Each item finds its place by counting those ahead of it: n² steps, but eight at a time and with no branch to mispredict.
///
/// Says whether it could. If a key is large or a fraction, it has changed nothing.
#[inline(never)]
fn sort_few<const MOST: usize>(
    sort: Sort,
    len: i64,
    program: &Program,
    memory: &mut (impl Memory + ?Sized),
    stream: &mut Stream,
) -> bool {
    /// A key this small fits 16 bits, above 5 for its place.
    const SMALL: i64 = 1 << 10;
    let (mut keys, mut items, mut rolled, mut misfits) = ([i16::MAX; MOST], [0u8; MOST], *stream, 0);
    // Flipping every bit reverses the order of whole numbers.
    let (flip, is_rolled) = (-i64::from(sort.descending), matches!(sort.key, SortKey::Rolled(..)));
    for (place, ([top, bottom], item)) in (0..MOST).zip(keyed_items(sort, len, program, memory.cells())) {
        let (key, fraction) = if is_rolled {
            (program.roll(top as usize, &mut rolled).saturating_add(bottom), 0)
        } else {
            (top, bottom ^ 1)
        };
        misfits |= key.wrapping_add(SMALL) & -(2 * SMALL) | fraction | item >> 8;
        (keys[place], items[place]) = (((key ^ flip) as i16) << 5 | place as i16, item as u8);
    }
    if misfits != 0 {
        return false;
    }
    let start = program.cells(sort.order).start;
    for (&key, &item) in keys[..len as usize].iter().zip(&items) {
        let ahead: u16 = keys.iter().map(|&other| u16::from(other < key)).sum();
        memory.write(start + usize::from(ahead), item.into());
    }
    *stream = rolled;
    true
}

pub fn compare_fractions([a, b]: [i64; 2], [c, d]: [i64; 2]) -> Ordering {
    (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b)))
}
