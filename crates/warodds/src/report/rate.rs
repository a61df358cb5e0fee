//! The words of a unit's rating.

use warodds_lang::order::Order;

use super::numbers::{Digits, significant};
use super::wording::partial;
use crate::common::text::counted;
use crate::study::base::vary::{assignments, to_text};
use crate::study::rate::result::{Beyond, Performance, Rating};

const MOST_LISTED: usize = 8;

impl Performance {
    pub(super) const TITLES: [&str; 3] = ["score", "health left", "foes' health left"];

    fn cells(&self) -> [String; 3] {
        [self.score, self.health_left, self.foes_health_left].map(|share| Digits::ROUGH.percent(share.mean))
    }
}

impl Rating {
    pub(super) const KEY: [&str; 2] = [
        "The figures are those of the unit's side. A score counts a win as 100% and a draw as 50%.",
        "The range is a 95% interval for the typical unit that does as well, by a curve through all the known ones. It holds for this fight, and may not for another.",
    ];

    pub(super) fn method(&self) -> String {
        let runs =
            self.runs.map_or("exact".into(), |runs| format!("{} each, seed {}", counted(runs, "run"), self.seed));
        format!("{}{}, {runs}", partial(self.partial), counted(self.nearest.len(), "known unit"))
    }

    pub(super) fn value(&self) -> String {
        significant(self.rating.mean, if self.rating.mean.abs() < 10.0 { 2 } else { 3 })
    }

    /// What stands before its value in a sentence, and what after.
    pub(super) fn verdict(&self) -> [String; 2] {
        let digits = if self.rating.mean.abs() < 10.0 { 2 } else { 3 };
        let [low, high] = [self.rating.low, self.rating.high].map(|end| significant(end, digits));
        let (verb, rest) = match self.beyond {
            Some(Beyond::Stronger) => ("does better than", ", the strongest that is known.".into()),
            Some(Beyond::Weaker) => ("does worse than", ", the weakest that is known.".into()),
            None if low == high => ("does as well as", ".".into()),
            None => ("does as well as", format!(" ({low} to {high}).")),
        };
        [format!("{} {verb} {} ", self.unit, self.about.label(&self.by)), rest]
    }

    pub(super) fn setting(&self) -> Option<String> {
        let settings = assignments(&self.set).join(", ");
        (!self.set.is_empty())
            .then(|| format!("It is rated with {settings}, the most even of the fights that were tried."))
    }

    /// The nearest known units and the unit itself, strongest first. Each row says whether it is the unit's own.
    pub(super) fn neighbours(&self) -> Vec<(bool, Vec<String>)> {
        let mut known = Vec::from_iter(self.nearest.iter().take(MOST_LISTED));
        known.order_by(|a, b| b.showing.prowess.total_cmp(&a.showing.prowess));
        let row = |name: &str, value: &str, showing: &Performance| {
            [&[name.into(), value.into()][..], &showing.cells()].concat()
        };
        let mut rows = Vec::from_iter(known.iter().map(|it| (false, row(&it.name, &it.written, &it.showing))));
        let place = known.partition_point(|it| it.showing.prowess > self.showing.prowess);
        rows.insert(place, (true, row(&self.unit, "?", &self.showing)));
        rows
    }

    /// The titles, and a row for each fight that was tried.
    pub(super) fn tried(&self) -> (Vec<String>, Vec<Vec<String>>) {
        let has_verdict = self.trials.iter().any(|trial| trial.verdict.is_some());
        let titles =
            self.set.keys().map(String::as_str).chain(has_verdict.then_some("verdict")).chain(Performance::TITLES);
        let rows = self.trials.iter().map(|trial| {
            let verdict = has_verdict.then(|| trial.verdict.clone().unwrap_or_default());
            trial.set.values().map(to_text).chain(verdict).chain(trial.showing.cells()).collect()
        });
        (titles.map(String::from).collect(), rows.collect())
    }
}
