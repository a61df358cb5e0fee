//! The score of each army against each that it met, and what follows from those alone.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::result::Match;

/// Exact scores that differ by less than this are equal.
pub(super) const TIE: f64 = 1e-9;

/// A sampled unit may fall this far behind one that it dominates, if its margin allows.
const MOST_FORGIVEN: f64 = 0.005;

#[derive(Clone, Copy, Default)]
struct Cell {
    sum: f64,
    /// The sum of the 95% margins.
    margins: f64,
    /// The sides of the table that it has been fought from.
    seats: u8,
}

pub(super) struct Scores {
    cells: Vec<Vec<Cell>>,
    /// For each army, the list that it is in.
    pub lists: Vec<usize>,
    has_two_lists: bool,
}

impl Match {
    /// That of the first side.
    pub(super) fn score(&self) -> f64 {
        (1.0 + self.first_wins.p - self.second_wins.p) / 2.0
    }
}

impl Scores {
    pub fn new(lists: Vec<usize>) -> Self {
        Self { cells: vec![vec![Cell::default(); lists.len()]; lists.len()], has_two_lists: lists.contains(&1), lists }
    }

    /// The armies that `army` is to meet.
    pub fn field(&self, army: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.lists.len()).filter(move |&other| {
            if self.has_two_lists { self.lists[other] != self.lists[army] } else { other != army }
        })
    }

    pub fn add(&mut self, [first, second]: [usize; 2], played: &Match) {
        let margin = (played.first_wins.estimate().margin() + played.second_wins.estimate().margin()) / 2.0;
        for (army, other, score) in [(first, second, played.score()), (second, first, 1.0 - played.score())] {
            let Cell { sum, margins, seats } = self.cells[army][other];
            self.cells[army][other] = Cell { sum: sum + score, margins: margins + margin, seats: seats + 1 };
        }
    }

    pub fn between(&self, army: usize, other: usize) -> Option<f64> {
        let Cell { sum, seats, .. } = self.cells[army][other];
        (seats > 0).then(|| sum / f64::from(seats))
    }

    pub fn against(&self, army: usize, others: impl Iterator<Item = usize>) -> Option<f64> {
        let scores: Vec<f64> = others.filter_map(|other| self.between(army, other)).collect();
        (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64)
    }

    /// Whether every pair has a score.
    pub fn is_whole(&self) -> bool {
        (0..self.lists.len()).all(|army| self.field(army).all(|other| self.between(army, other).is_some()))
    }

    /// The picks that an opponent has, each with the army's score and its margin. A mirror match is even.
    fn row(&self, army: usize) -> impl Iterator<Item = (f64, f64)> + Clone {
        let picks =
            (0..self.lists.len()).filter(move |&other| !self.has_two_lists || self.lists[other] != self.lists[army]);
        picks.map(move |other| {
            let Cell { margins, seats, .. } = self.cells[army][other];
            (self.between(army, other).unwrap_or(0.5), margins / f64::from(seats.max(1)))
        })
    }

    /// Whether `better` does as well as `army` against every pick, and clearly better against one.
    pub fn dominates(&self, better: usize, army: usize) -> bool {
        let mut leads = self.row(better).zip(self.row(army)).map(|(a, b)| (a.0 - b.0, libm::hypot(a.1, b.1) + TIE));
        self.lists[better] == self.lists[army]
            && self.between(better, army).is_none_or(|score| score >= 0.5 - TIE)
            && leads.clone().all(|(lead, margin)| lead >= -margin.min(MOST_FORGIVEN))
            && leads.any(|(lead, margin)| lead > margin)
    }

    /// The mix of `armies` whose worst score against any one pick is highest: max v, with Σ xᵢ Sᵢⱼ ≥ v for each j, Σ xᵢ = 1.
    pub fn equilibrium(&self, armies: &[usize]) -> Option<Vec<f64>> {
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let shares: Vec<_> = armies.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
        let worst = problem.add_var(1.0, (0.0, 1.0));
        let rows: Vec<Vec<f64>> = armies.iter().map(|&army| self.row(army).map(|(score, _)| score).collect()).collect();
        for pick in 0..rows.first()?.len() {
            let terms = shares.iter().zip(&rows).map(|(&share, row)| (share, row[pick])).chain([(worst, -1.0)]);
            problem.add_constraint(terms.filter(|&(_, factor)| factor.abs() > TIE), ComparisonOp::Ge, 0.0);
        }
        problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
        let solution = problem.solve().ok()?.into_solution().ok()?;
        Some(shares.iter().map(|&share| if solution[share] > TIE { solution[share].min(1.0) } else { 0.0 }).collect())
    }
}
