//! The total of a pool of like dice, which may explode into more, and of which only some may count.

use std::ops::RangeInclusive;

use super::distribution::{Distribution, Effort};
use crate::order::Order;

/// Explosions are cut off once less probability than this is left.
const NEGLIGIBLE: f64 = 1e-20;

/// The faces of one die. The probabilities of its two parts add up to 1.
pub(super) struct Die {
    pub stops: Distribution,
    /// The faces that bring another die into the pool.
    pub explodes: Option<Distribution>,
}

/// To keep or to drop so many of the highest or the lowest dice.
#[derive(Clone, Copy)]
pub(super) struct Selection {
    pub keeps: bool,
    pub highest: bool,
    pub dice: usize,
}

impl Die {
    pub fn plain(faces: Distribution) -> Self {
        Self { stops: faces, explodes: None }
    }

    pub fn exploding(faces: &Distribution, exploding: &RangeInclusive<i64>) -> Result<Self, String> {
        if faces.outcomes().all(|(face, _)| exploding.contains(&face)) {
            return Err("it would explode for ever".into());
        }
        let part =
            |explodes| Distribution::of(faces.outcomes().filter(|(face, _)| exploding.contains(face) == explodes), 0.0);
        Ok(Self { stops: part(false)?, explodes: Some(part(true)?) })
    }

    /// The same die with other numbers on its faces.
    pub fn with_faces(&self, change: impl Fn(i64) -> i64) -> Result<Self, String> {
        let changed = |faces: &Distribution| faces.mapped(&change);
        Ok(Self { stops: changed(&self.stops)?, explodes: self.explodes.as_ref().map(changed).transpose()? })
    }

    fn chance_to_explode(&self) -> f64 {
        self.explodes.as_ref().map_or(0.0, |faces| faces.probabilities().iter().sum())
    }

    /// The sum of a die and all that it explodes into.
    pub fn compounded(&self, effort: &mut Effort) -> Result<Distribution, String> {
        let Some(explodes) = &self.explodes else { return Ok(self.stops.clone()) };
        let (mut chain, mut outcomes, mut left) = (self.stops.clone(), Vec::new(), self.chance_to_explode());
        outcomes.extend(chain.outcomes());
        while left > NEGLIGIBLE {
            // This bounds the memory too.
            effort.spend(&[chain.probabilities().len(), 100])?;
            chain = chain.joined(explodes, effort, |a, b| a + b)?;
            outcomes.extend(chain.outcomes());
            left *= self.chance_to_explode();
        }
        Distribution::of(outcomes, left)
    }

    /// The sum of the scores of the dice that count, when `count` are rolled.
    pub fn total(
        &self,
        count: usize,
        selection: Option<Selection>,
        score: impl Fn(i64) -> i64,
        effort: &mut Effort,
    ) -> Result<Distribution, String> {
        match selection {
            _ if count == 0 => Ok(Distribution::certain(0)),
            None => self.with_faces(score)?.compounded(effort)?.repeated(count, effort),
            // A pool of known size drops some dice by keeping the others, which needs fewer sums.
            Some(Selection { keeps: false, highest, dice }) if self.explodes.is_none() => {
                self.selected(count, Selection { keeps: true, highest: !highest, dice: count - dice }, score, effort)
            }
            Some(selection) => self.selected(count, selection, score, effort),
        }
    }

    /// How many explosions among `count` dice are followed, and a bound on the chance of more.
    ///
    /// The chance of m is C(count + m - 1, m) q^m (1 - q)^count. Past its peak, it falls faster than a geometric series.
    fn most_explosions(&self, count: usize, effort: &mut Effort) -> Result<(usize, f64), String> {
        let q = self.chance_to_explode();
        let (mut most, mut log_chance) = (0, count as f64 * libm::log1p(-q));
        loop {
            effort.spend(&[100])?;
            let ratio = q * (count + most) as f64 / (most + 1) as f64;
            let beyond = libm::exp(log_chance) * ratio / (1.0 - ratio);
            if ratio < 1.0 && beyond < NEGLIGIBLE {
                return Ok((most, beyond));
            }
            (most, log_chance) = (most + 1, log_chance + libm::log(ratio));
        }
    }

    /// Goes through the faces, from the end that the selection names.
    ///
    /// In the end, `count` dice have stopped and any number have exploded. `ways[n][m][s]` is the weight of n and m of
    /// those showing the faces so far, with a sum of s. Placing k more on a face multiplies it by C(count - n, k) p^k if
    /// the face stops, and by C(count + m + k - 1, k) p^k if it explodes.
    fn selected(
        &self,
        count: usize,
        Selection { keeps, highest, dice }: Selection,
        score: impl Fn(i64) -> i64,
        effort: &mut Effort,
    ) -> Result<Distribution, String> {
        let (most, beyond) = self.most_explosions(count, effort)?;
        let exploding = self.explodes.iter().flat_map(Distribution::outcomes).map(|(face, p)| (face, p, true));
        let mut faces: Vec<_> = self.stops.outcomes().map(|(face, p)| (face, p, false)).chain(exploding).collect();
        faces.order_by_key(|&(face, ..)| if highest { -face } else { face });
        let (least, greatest) =
            faces.iter().map(|&(face, ..)| score(face)).fold((i64::MAX, i64::MIN), |(l, g), s| (l.min(s), g.max(s)));
        if !keeps && least < 0 {
            return Err("dice with negative faces cannot both explode and be dropped".into());
        }
        // Sums are counted from the least that the kept dice can show.
        let (base, most_summed) = if keeps { (least, dice) } else { (0, count + most - dice) };
        let width = Distribution::width(base * most_summed as i64, greatest * most_summed as i64)?;
        effort.spend(&[faces.len(), count + 1, most + 1, count.max(most) / 2 + 1, width])?;
        effort.spend(&[count + 1, most + 1, width, 10])?;

        let summed_among = |placed: usize| if keeps { placed.min(dice) } else { placed.saturating_sub(dice) };
        let mut ways = vec![vec![0.0; width]; (count + 1) * (most + 1)];
        ways[0][0] = 1.0;
        for (face, p, explodes) in faces {
            for state in (0..ways.len()).rev() {
                let (stopped, exploded) = (state / (most + 1), state % (most + 1));
                let (stride, room) = if explodes { (1, most - exploded) } else { (most + 1, count - stopped) };
                let (before, after) = ways.split_at_mut(state + 1);
                let (placed, mut weight) = (stopped + exploded, 1.0);
                for more in 1..=room {
                    let choices = if explodes { count + exploded + more - 1 } else { count - stopped - more + 1 };
                    weight *= p * choices as f64 / more as f64;
                    let gain = (summed_among(placed + more) - summed_among(placed)) * (score(face) - base) as usize;
                    for (to, from) in after[more * stride - 1][gain..].iter_mut().zip(&before[state]) {
                        *to += weight * from;
                    }
                }
            }
        }
        let sums =
            ways[count * (most + 1)..].iter().flat_map(|row| (base * most_summed as i64..).zip(row.iter().copied()));
        Distribution::of(sums.filter(|&(_, p)| p > 0.0), self.stops.lost * count as f64 + beyond)
    }
}
