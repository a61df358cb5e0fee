//! The words of a matrix.

use std::ops::Range;

use super::names::ShortNames;
use super::numbers::{Digits, significant};
use super::wording::{mixed_method, partial};
use crate::study::matrix::result::{Matrix, Standing};

impl Matrix {
    pub(super) fn method(&self) -> String {
        partial(self.partial).to_owned()
            + &mixed_method(self.matches.iter().map(|played| played.runs), "pairing", self.seed)
    }

    pub(super) fn short_names(&self, most: usize) -> ShortNames<'_> {
        ShortNames::new(self.ranking.iter().map(|unit| unit.name.as_str()), most)
    }

    pub(super) fn has_two_lists(&self) -> bool {
        self.ranking.iter().any(|unit| unit.list == 1)
    }

    /// The ranks, from 0, of the first list and of those that it meets.
    pub(super) fn rows_and_columns(&self) -> [Range<usize>; 2] {
        let first = self.ranking.partition_point(|unit| unit.list == 0);
        [0..first, if self.has_two_lists() { first..self.ranking.len() } else { 0..first }]
    }

    /// Among many, only those at the ends of a list are worth a line.
    pub(super) fn notes(&self) -> Vec<String> {
        let others = if self.has_two_lists() { "unit of the other list" } else { "other unit" };
        let mut notes = Vec::new();
        for (verb, is_so) in
            [("beat", (|unit| unit.beats_all) as fn(&Standing) -> bool), ("lose", |unit| unit.loses_to_all)]
        {
            let units = self.ranking.iter().filter(|unit| unit.list == 0 && is_so(unit));
            let (names, to) =
                (Vec::from_iter(units.map(|unit| unit.name.as_str())), if verb == "lose" { " to" } else { "" });
            match names[..] {
                [] => {}
                [name] => notes.push(format!("{name} {verb}s{to} every {others}.")),
                _ => notes.push(format!("{} units {verb}{to} every {others}.", names.len())),
            }
        }
        notes
    }

    /// The titles of the columns that [`Standing::worth`] fills.
    pub(super) fn worth_titles(&self) -> &'static [&'static str] {
        if self.budget.is_some() { &["share", "cost", "fair", "spent"] } else { &["share"] }
    }

    /// What the columns mean.
    pub(super) fn key(&self) -> Vec<String> {
        let mut key = vec!["Share is how often to pick a unit, in the mix that no opponent can exploit.".to_owned()];
        if self.matches.iter().any(|played| played.runs.is_some()) {
            key.push(
                "Where units are nearly even, luck can move their shares a long way. More runs would be surer.".into(),
            );
        }
        if self.ranking.iter().any(|unit| unit.dominated) {
            key.push("A dominated unit does no better than the one named, against any opponent.".into());
        }
        key.extend(self.budget.map(|budget| {
            format!(
                "Fair is the cost at which {} points of a unit would score 50% against the others as they are.",
                significant(budget, 9)
            )
        }));
        key
    }
}

impl Standing {
    pub(super) fn shown_score(&self) -> String {
        Digits::ROUGH.percent(self.score)
    }

    /// Its share, and with a budget its cost, its fair cost and what it spends.
    pub(super) fn worth(&self, matrix: &Matrix) -> Vec<String> {
        let share = self.share.filter(|&share| share > 0.0).map(|share| Digits::ROUGH.percent(share));
        let prices = [(self.cost, 9), (self.fair_cost, 3), (self.spent, 9)]
            .map(|(price, digits)| Some(significant(price?, digits)));
        let cells = [share].into_iter().chain(prices).map(|cell| cell.unwrap_or("–".into()));
        cells.take(matrix.worth_titles().len()).collect()
    }
}
