//! Solves a game in which two players each pick one plan at once: one a row for a high score, and one a column for a low.
//!
//! A solver meets millions of these, mostly with a saddle point and a few rows. So this is a bare simplex method on one
//! dense table, and its answer is checked against the game itself.

/// Scores that differ by less than this share of their range count as equal.
const TOLERANCE: f64 = 1e-12;

/// Mixes that make sure of `low` for the rows, and of `high` for the columns. Those differ only by rounding, which
/// is greatest where plans are nearly tied.
#[derive(Clone, Debug)]
pub struct Equilibrium {
    pub mixes: [Vec<f64>; 2],
    pub low: f64,
    pub high: f64,
    pub work: u64,
}

/// `scores` has one row after another. Of equal plans it takes the first.
pub fn solve(scores: &[f64], columns: usize) -> Equilibrium {
    let rows = scores.len() / columns;
    let worst_of_rows = scores.chunks(columns).map(|row| lowest(row.iter().copied()));
    let worst_of_columns = (0..columns).map(|column| lowest(scores[column..].iter().step_by(columns).map(|it| -it)));
    let [(row, low), (column, high)] =
        [first_highest(worst_of_rows.collect()), first_highest(worst_of_columns.collect())];
    let pure = |count: usize, taken: usize| (0..count).map(|plan| f64::from(plan == taken)).collect();
    let saddle =
        Equilibrium { mixes: [pure(rows, row), pure(columns, column)], low, high: -high, work: scores.len() as u64 };
    if saddle.high - low <= 4.0 * f64::EPSILON * low.abs() {
        return saddle;
    }
    let (mixes, pivots) = simplex(scores, columns);
    let [of_rows, of_columns] = against(scores, &mixes);
    let (low, high) = (lowest(of_columns.into_iter()), -lowest(of_rows.into_iter().map(|it| -it)));
    let work = (pivots + 4) * scores.len() as u64;
    if high - low < saddle.high - saddle.low { Equilibrium { mixes, low, high, work } } else { saddle }
}

/// The score of each row against the mix of columns, and of each column against that of rows.
pub fn against(scores: &[f64], mixes: &[Vec<f64>; 2]) -> [Vec<f64>; 2] {
    let mut means = mixes.each_ref().map(|mix| vec![0.0; mix.len()]);
    for (row, cells) in scores.chunks(mixes[1].len()).enumerate() {
        for (column, score) in cells.iter().enumerate() {
            means[0][row] += mixes[1][column] * score;
            means[1][column] += mixes[0][row] * score;
        }
    }
    means
}

fn lowest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, f64::min)
}

fn first_highest(values: Vec<f64>) -> (usize, f64) {
    let highest = -lowest(values.iter().map(|it| -it));
    let place = values.iter().position(|&value| value >= highest - 2.0 * f64::EPSILON * highest.abs()).unwrap_or(0);
    (place, values[place])
}

/// With the scores moved to lie from 1 to 2, the columns' mix is in proportion to the y that has the greatest sum with
/// A y ≤ 1, and the rows' to its dual. Also gives the number of pivots.
fn simplex(scores: &[f64], columns: usize) -> ([Vec<f64>; 2], u64) {
    let (rows, width) = (scores.len() / columns, columns + 1);
    let (least, most) = (lowest(scores.iter().copied()), -lowest(scores.iter().map(|it| -it)));
    let mut table = Vec::with_capacity((rows + 1) * width);
    for row in scores.chunks(columns) {
        table.extend(row.iter().map(|score| 1.0 + (score - least) / (most - least)).chain([1.0]));
    }
    table.extend(std::iter::repeat_n(-1.0, columns).chain([0.0]));
    // The plan that each row and each column of the table stands for. Those of rows come after those of columns.
    let (mut basic, mut free) = (Vec::from_iter(columns..columns + rows), Vec::from_iter(0..columns));
    let (usual_pivots, mut pivots) = (4 * (rows + columns) as u64, 0);
    while pivots < 50 * usual_pivots {
        let gains = &table[rows * width..];
        let entering = (0..columns).filter(|&column| gains[column] < -TOLERANCE);
        // The steepest way is the quickest, but only that of the lowest number is sure to end (Bland's rule).
        let column = match pivots < usual_pivots {
            true => entering.min_by(|&a, &b| gains[a].total_cmp(&gains[b])),
            false => entering.min_by_key(|&column| free[column]),
        };
        let Some(column) = column else { break };
        let room = |row: usize| table[row * width + columns].max(0.0) / table[row * width + column];
        let leaving = (0..rows).filter(|row| table[row * width + column] > TOLERANCE);
        let Some(row) = leaving.min_by(|&a, &b| room(a).total_cmp(&room(b)).then(basic[a].cmp(&basic[b]))) else {
            break;
        };
        pivot(&mut table, width, [row, column]);
        std::mem::swap(&mut basic[row], &mut free[column]);
        pivots += 1;
    }
    let mut weights = vec![0.0; columns + rows];
    for (row, &plan) in basic.iter().enumerate().filter(|&(_, &plan)| plan < columns) {
        weights[plan] = table[row * width + columns];
    }
    for (column, &plan) in free.iter().enumerate().filter(|&(_, &plan)| plan >= columns) {
        weights[plan] = table[rows * width + column];
    }
    let mix = |weights: &[f64]| {
        let kept = weights.iter().map(|&weight| if weight > TOLERANCE / 100.0 { weight } else { 0.0 });
        let total: f64 = kept.clone().sum();
        kept.map(|weight| weight / total).collect()
    };
    ([mix(&weights[columns..]), mix(&weights[..columns])], pivots)
}

fn pivot(table: &mut [f64], width: usize, [row, column]: [usize; 2]) {
    let mut own = table[row * width..][..width].to_vec();
    let size = std::mem::replace(&mut own[column], 1.0);
    own.iter_mut().for_each(|entry| *entry /= size);
    for other in table.chunks_mut(width) {
        let factor = std::mem::take(&mut other[column]);
        other.iter_mut().zip(&own).for_each(|(entry, own)| *entry -= factor * own);
    }
    table[row * width..][..width].copy_from_slice(&own);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    #[test]
    fn neither_side_can_gain_even_with_ties_and_near_ties() {
        for seed in 0..3000 {
            let mut stream = Stream::new(seed, 0);
            let [rows, columns] = [(); 2].map(|()| 1 + stream.below(9) as usize);
            let (levels, blur) = (2 + stream.below(5), [0.0, 1e-9, 1e-14, 0.2][seed as usize % 4]);
            let mut score = |_| stream.below(levels) as f64 / 6.0 + blur * stream.below(1000) as f64 / 1000.0;
            let scores = Vec::from_iter((0..rows * columns).map(&mut score));
            let Equilibrium { mixes, .. } = solve(&scores, columns);
            let row = |row: usize| (0..columns).map(|it| mixes[1][it] * scores[row * columns + it]).sum::<f64>();
            let column = |column: usize| (0..rows).map(|it| mixes[0][it] * scores[it * columns + column]).sum::<f64>();
            let gap = (0..rows).map(row).fold(0.0, f64::max) - (0..columns).map(column).fold(9.0, f64::min);
            assert!(
                gap < 1e-6 && mixes.iter().all(|mix| (mix.iter().sum::<f64>() - 1.0).abs() < 1e-12),
                "{seed}: {gap}"
            );
        }
    }
}
