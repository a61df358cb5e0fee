//! Random streams. Run K of a seed has its own, so no result depends on how runs are shared out.

use std::sync::Arc;

use warodds_lang::dice::Distribution;

/// The constants of wyrand, by Wang Yi: a Weyl sequence, folded through one wide multiplication.
pub const INCREMENT: u64 = 0x2d35_8dcc_aa6c_78a5;
pub const SCRAMBLE: u64 = 0x8bb8_4b93_962e_acc9;

#[derive(Clone, Copy, Debug)]
pub struct Stream(pub u64);

/// The shift and the factor of each step of [`mix`].
pub const MIXING: [(u32, u64); 3] = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];

/// The finaliser of SplitMix64, a bijection.
#[inline]
pub fn mix(word: u64) -> u64 {
    MIXING.into_iter().fold(word, |word, (shift, factor)| (word ^ word >> shift).wrapping_mul(factor))
}

#[inline]
fn wide_product(a: u64, b: u64) -> (u64, u64) {
    let product = u128::from(a) * u128::from(b);
    ((product >> 64) as u64, product as u64)
}

impl Stream {
    #[inline]
    pub fn new(seed: u64, run: u64) -> Self {
        Self(mix(mix(seed ^ SCRAMBLE).wrapping_add(run.wrapping_mul(0x9e37_79b9_7f4a_7c15))))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(INCREMENT);
        let (high, low) = wide_product(self.0, self.0 ^ SCRAMBLE);
        high ^ low
    }

    /// The bias is below `count / 2^64`.
    #[inline]
    pub fn below(&mut self, count: i64) -> i64 {
        wide_product(self.word(), count.max(1) as u64).0 as i64
    }

    /// The place of one of some chances, which add up to 1. It is never that of a 0.
    pub fn pick(&mut self, chances: impl Iterator<Item = f64>) -> usize {
        let (mut left, mut picked) = ((self.word() >> 11) as f64 / (1u64 << 53) as f64, 0);
        for (place, chance) in chances.enumerate().filter(|&(_, chance)| chance > 0.0) {
            (left, picked) = (left - chance, place);
            if left < 0.0 {
                break;
            }
        }
        picked
    }

    /// `tables` is what [`lay_out_dice`] made.
    #[inline]
    pub fn dice(&mut self, tables: &[i64], dice: usize) -> i64 {
        let (column, rest) = wide_product(self.word(), tables[2 * dice + 1] as u64);
        let entry = &tables[tables[2 * dice] as usize + 3 * column as usize..][..3];
        std::hint::select_unpredictable(rest < entry[0] as u64, entry[1], entry[2])
    }
}

/// Walker's alias tables, so that any dice cost one random word.
///
/// First comes a pair for each dice: where its columns start, and how many there are. A column is three words: a
/// threshold, the value below it, and the value from it on.
pub fn lay_out_dice(dice: &[Arc<Distribution>]) -> Vec<i64> {
    let mut tables = vec![0; 2 * dice.len()];
    for (number, faces) in dice.iter().enumerate() {
        let (start, columns) = (tables.len(), faces.probabilities().len());
        (tables[2 * number], tables[2 * number + 1]) = (start as i64, columns as i64);
        tables.extend((faces.lowest()..=faces.highest()).flat_map(|value| [-1, value, value]));
        if faces.is_uniform() {
            continue;
        }
        let mut heights: Vec<f64> = faces.probabilities().iter().map(|p| p * columns as f64).collect();
        let (mut short, mut tall): (Vec<usize>, Vec<usize>) = (0..columns).partition(|&column| heights[column] < 1.0);
        while let (Some(filled), Some(&giver)) = (short.pop(), tall.last()) {
            tables[start + 3 * filled] = (heights[filled] * 2f64.powi(64)) as u64 as i64;
            tables[start + 3 * filled + 2] = faces.lowest() + giver as i64;
            heights[giver] -= 1.0 - heights[filled];
            if heights[giver] < 1.0 {
                short.extend(tall.pop());
            }
        }
    }
    tables
}
