//! The total of some of a group of unlike dice, as in `{d6, d8, d10}kh2`.

use super::distribution::{Distribution, Effort};
use super::pool::Selection;
use crate::order::Order;

/// The work doubles with each.
const MOST_MEMBERS: usize = 12;

/// The sum of the scores of the members that count.
///
/// It goes through the values from the end that is kept. `ways[set][sum]` is the chance that just the members in `set`
/// show the values so far, and that the kept ones among them score `sum`.
pub(super) fn total(
    members: &[Distribution],
    selection: Option<Selection>,
    score: impl Fn(i64) -> i64,
    effort: &mut Effort,
) -> Result<Distribution, String> {
    if members.len() > MOST_MEMBERS {
        return Err(format!("a group has at most {MOST_MEMBERS} members"));
    }
    let (from_highest, kept) = match selection {
        None => (true, members.len()),
        Some(Selection { keeps: true, highest, dice }) => (highest, dice),
        Some(Selection { keeps: false, highest, dice }) => (!highest, members.len() - dice),
    };
    let outcomes =
        members.iter().zip(0..).flat_map(|(member, place)| member.outcomes().map(move |(value, p)| (value, p, place)));
    let mut outcomes: Vec<(i64, f64, usize)> = outcomes.collect();
    outcomes.order_by_key(|&(value, ..)| if from_highest { -value } else { value });
    let scores = outcomes.iter().map(|&(value, ..)| score(value));
    let (least, greatest) = (scores.clone().min().unwrap_or(0), scores.max().unwrap_or(0));
    // Sums are counted from the least that the kept members can score.
    let width = Distribution::width(least * kept as i64, greatest * kept as i64)?;
    let sets = 1usize << members.len();
    effort.spend(&[outcomes.len().max(20), sets / 2, width])?;

    let mut ways = vec![vec![0.0; width]; sets];
    ways[0][0] = 1.0;
    for (value, p, member) in outcomes {
        for set in (0..sets).filter(|set| set & 1 << member == 0) {
            let gain = if (set.count_ones() as usize) < kept { (score(value) - least) as usize } else { 0 };
            let (without, with) = ways.split_at_mut(set | 1 << member);
            for (to, from) in with[0][gain..].iter_mut().zip(&without[set]) {
                *to += p * from;
            }
        }
    }
    let sums = (least * kept as i64..).zip(ways[sets - 1].iter().copied());
    Distribution::of(sums.filter(|&(_, p)| p > 0.0), members.iter().map(|member| member.lost).sum())
}
