//! How well the units of each value do, and so which value does as well as some other unit.
//!
//! The units of one value stand for their median, since a library has some that are far too weak or strong for theirs. The
//! curve through those is the nearest that never falls, by pooling adjacent violators (isotonic regression).

use warodds_lang::order::Order;

use crate::odds::figures::Mean;
use crate::odds::statistics::Z;

/// Some neighbouring values that count as one.
struct Block {
    value: f64,
    prowess: f64,
    /// That of each of its units.
    members: Vec<f64>,
}

pub(super) struct Curve {
    blocks: Vec<Block>,
    /// It is -1 where the lower value is the stronger, as with a rank.
    sign: f64,
}

fn median(sorted: &[f64]) -> f64 {
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

impl Curve {
    /// From the value and the prowess of each of some units.
    pub fn through(units: &[[f64; 2]]) -> Self {
        let means = [0, 1].map(|axis| units.iter().map(|unit| unit[axis]).sum::<f64>() / units.len() as f64);
        let covariance: f64 = units.iter().map(|unit| (unit[0] - means[0]) * (unit[1] - means[1])).sum();
        let sign = if covariance < 0.0 { -1.0 } else { 1.0 };
        let mut units = Vec::from_iter(units.iter().map(|&[value, prowess]| [sign * value, prowess]));
        units.order_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        let mut blocks = Vec::<Block>::new();
        for alike in units.chunk_by(|a, b| a[0] == b[0]) {
            let members = Vec::from_iter(alike.iter().map(|unit| unit[1]));
            let mut block = Block { value: alike[0][0], prowess: median(&members), members };
            while let Some(lower) = blocks.pop_if(|lower| lower.prowess >= block.prowess) {
                let share = lower.members.len() as f64 / (lower.members.len() + block.members.len()) as f64;
                block.value += share * (lower.value - block.value);
                block.prowess += share * (lower.prowess - block.prowess);
                block.members.extend(lower.members);
            }
            blocks.push(block);
        }
        Self { blocks, sign }
    }

    /// Whether the fight tells any two values apart.
    pub fn rises(&self) -> bool {
        self.blocks.len() > 1
    }

    /// Each value and its prowess, in order.
    pub fn points(&self) -> impl Iterator<Item = [f64; 2]> {
        self.blocks.iter().map(|block| [self.sign * block.value, block.prowess])
    }

    /// The blocks on either side of a prowess, or the nearest twice.
    fn around(&self, prowess: f64) -> [&Block; 2] {
        let above = self.blocks.partition_point(|block| block.prowess < prowess);
        [above.saturating_sub(1), above.min(self.blocks.len() - 1)].map(|place| &self.blocks[place])
    }

    /// It stops at the ends of the curve.
    fn value_at(&self, prowess: f64) -> f64 {
        let [low, high] = self.around(prowess);
        let share =
            if low.prowess < high.prowess { (prowess - low.prowess) / (high.prowess - low.prowess) } else { 0.0 };
        self.sign * (low.value + share * (high.value - low.value))
    }

    /// The value that does so well, give or take the `margin` of that and how unlike the known units near it are.
    pub fn rating(&self, prowess: f64, margin: f64) -> Mean {
        let near = self.around(prowess);
        let squares = near.iter().flat_map(|block| block.members.iter().map(|own| (own - block.prowess).powi(2)));
        let count = squares.clone().count() as f64;
        let doubt = libm::hypot(margin, Z * libm::sqrt(squares.sum::<f64>() / (count - 1.0).max(1.0) / count));
        let ends = [prowess - doubt, prowess + doubt].map(|end| self.value_at(end));
        Mean { mean: self.value_at(prowess), low: ends[0].min(ends[1]), high: ends[0].max(ends[1]) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_out_of_order_are_pooled() {
        // The values 2 and 3 pool to 2.5, at a prowess of 0.3.
        let curve = Curve::through(&[[1.0, 0.1], [2.0, 0.4], [3.0, 0.2], [4.0, 0.7]]);
        for (prowess, value) in [(0.0, 1.0), (0.2, 1.75), (0.3, 2.5), (0.5, 3.25), (0.9, 4.0)] {
            assert!((curve.rating(prowess, 0.0).mean - value).abs() < 1e-12, "{prowess}");
        }
    }

    #[test]
    fn a_rank_falls_with_strength_and_an_outlier_moves_nothing() {
        let curve = Curve::through(&[[1.0, 0.8], [1.0, 0.8], [1.0, 0.1], [2.0, 0.4], [3.0, 0.0]]);
        assert!((curve.rating(0.6, 0.0).mean - 1.5).abs() < 1e-12);
    }
}
