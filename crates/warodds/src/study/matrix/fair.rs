//! The size at which each army would score evenly against the field, and so the price that would buy that many.

use super::question::Duels;
use super::scores::{Scores, TIE};
use crate::scenario::Scenario;
use crate::scenario::armies::LARGEST_ARMY;
use crate::scenario::lineup::Army;
use crate::study::base::Study;

/// A larger field is stood in for by this many of its armies, spread evenly through the ranking.
const LARGEST_FIELD: usize = 24;
/// An army that still loses at this many times its size has no fair price.
const MOST_GROWTH: usize = 32;

/// The search for one army's even size. Each end is a size and its score.
struct Bracket {
    army: Army,
    field: Vec<Army>,
    losing: (usize, f64),
    winning: Option<(usize, f64)>,
    has_failed: bool,
}

impl Bracket {
    fn note(&mut self, size: usize, score: Option<f64>) {
        match score {
            Some(score) if score < 0.5 - TIE => self.losing = (size, score),
            Some(score) => self.winning = Some((size, score)),
            None => self.has_failed = true,
        }
    }

    /// On the straight line between the two ends.
    fn even_size(&self) -> Option<f64> {
        let ((few, low), (many, high)) = (self.losing, self.winning.filter(|_| !self.has_failed)?);
        Some(few as f64 + (many - few) as f64 * ((0.5 - low) / (high - low)).min(1.0))
    }

    /// `None` once the ends are neighbours, or within 5%.
    fn next_size(&self) -> Option<usize> {
        let (few, most) = (self.losing.0, LARGEST_ARMY.min(MOST_GROWTH * self.army.count));
        let Some((many, score)) = self.winning else {
            return (few < most && !self.has_failed).then(|| most.min(2 * few));
        };
        let (gap, guess) = (many - few, self.even_size()?.round() as usize);
        let edge = gap.div_ceil(4);
        (gap > (few / 20).max(1) && score > 0.5 + TIE).then(|| guess.clamp(few + edge, many - edge))
    }
}

/// For each of `armies`, which is not a whole number in general. `order` has them as they rank.
pub(super) fn even_sizes(
    all: &Scenario,
    study: &Study,
    armies: &[Army],
    scores: &Scores,
    order: &[usize],
    duels: &Duels,
) -> Vec<Option<f64>> {
    let mut brackets = Vec::new();
    for (number, &army) in armies.iter().enumerate() {
        let met: Vec<usize> = order.iter().copied().filter(|&other| scores.between(number, other).is_some()).collect();
        let size = met.len().min(LARGEST_FIELD);
        let field = (0..size).map(|slice| met[(2 * slice + 1) * met.len() / (2 * size)]);
        let mut bracket = Bracket {
            army,
            field: field.clone().map(|other| armies[other]).collect(),
            losing: (0, 0.0),
            winning: None,
            has_failed: false,
        };
        bracket.note(army.count, scores.against(number, field));
        brackets.push(bracket);
    }
    loop {
        let open: Vec<_> = brackets.iter_mut().filter_map(|bracket| Some((bracket.next_size()?, bracket))).collect();
        if open.is_empty() {
            return brackets.iter().map(Bracket::even_size).collect();
        }
        let mut pairs = Vec::new();
        for &(count, ref bracket) in &open {
            let army = Army { count, ..bracket.army };
            pairs.extend(bracket.field.iter().flat_map(|&other| [[army, other], [other, army]]));
        }
        let answers = study.ask(all, duels, &pairs).into_iter();
        let mut first_scores = answers.map(|answer| Some(answer?.ok()?.0.score()));
        for (count, bracket) in open {
            let seats: Vec<Option<f64>> = first_scores.by_ref().take(2 * bracket.field.len()).collect();
            let total: Option<f64> = seats.chunks(2).map(|pair| Some(pair[0]? + 1.0 - pair[1]?)).sum();
            bracket.note(count, total.map(|total| total / seats.len() as f64));
        }
    }
}
