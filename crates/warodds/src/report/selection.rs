//! Which figures are worth a row. A measure that is always 0 is only named, and a side is never left out.

use warodds_lang::order::Order;

use super::names::shortened;
use super::numbers::NEGLIGIBLE;
use crate::odds::figures::{Mean, Measure, Odds, Probability};
use crate::study::base::target::Target;
use crate::study::sweep::result::Sweep;

fn is_always_zero(measure: &Measure) -> bool {
    match measure {
        Measure::Chance(chance) => chance.p == 0.0,
        Measure::Amount(amount) => amount.omitted == 0.0 && amount.histogram.iter().all(|&(value, _)| value == 0.0),
    }
}

/// Names the figures that have no row. A sample cannot show that something never happens.
pub(super) fn zero_note(names: impl Iterator<Item = impl AsRef<str>>, is_sampled: bool) -> Option<String> {
    let names: Vec<_> = names.map(|name| shortened(name.as_ref(), 56)).collect();
    let how_often = if is_sampled { "0 in every sampled fight" } else { "Always 0" };
    (!names.is_empty()).then(|| format!("{how_often}: {}.", names.join(", ")))
}

impl Odds {
    /// Draws and unfinished fights, if they happen.
    pub(super) fn other_outcomes(&self) -> impl Iterator<Item = (&'static str, Probability)> {
        [("draw", self.draw), ("unfinished", self.unfinished)].into_iter().filter(|(_, chance)| chance.p > NEGLIGIBLE)
    }

    /// A measure with a condition keeps its row, which says what that is.
    fn is_only_named(&self, name: &str, measure: &Measure) -> bool {
        is_always_zero(measure) && !self.conditions.contains_key(name)
    }

    /// The measures whose condition no fight meets, though some finish.
    pub(super) fn unmet_measures(&self) -> impl Iterator<Item = &String> {
        self.conditions.keys().filter(|name| self.rounds.is_some() && self.measures[*name].is_none())
    }

    pub(super) fn shown_measures(&self) -> impl Iterator<Item = (&String, &Measure)> {
        let known = self.measures.iter().filter_map(|(name, measure)| Some((name, measure.as_ref()?)));
        known.filter(|(name, measure)| !self.is_only_named(name, measure))
    }

    pub(super) fn zero_note(&self) -> Option<String> {
        let zeros =
            self.measures.iter().filter(|(name, found)| found.as_ref().is_some_and(|it| self.is_only_named(name, it)));
        zero_note(zeros.map(|(name, _)| name), self.runs.is_some())
    }

    /// The titles and rows of a table of the summons that ever enter. Each row comes with the number of its side.
    pub(super) fn summons_table(&self) -> (Vec<String>, Vec<(usize, Vec<String>)>) {
        let is_seen = |mean: Option<Mean>| mean.is_some_and(|mean| mean.mean != 0.0);
        let shown: Vec<_> = self.summons.iter().filter(|summon| is_seen(summon.summoned)).collect();
        let tallies = self.units[0].tallies.keys();
        let tallies: Vec<_> =
            tallies.filter(|&tally| shown.iter().any(|summon| is_seen(summon.tallies[tally]))).collect();
        let titles = ["side", "summoned", "survive"].map(String::from).into_iter();
        let rows = shown.iter().map(|summon| {
            let means = [summon.summoned, summon.survivors]
                .into_iter()
                .chain(tallies.iter().map(|&tally| summon.tallies[tally]));
            let names = [&summon.name, &summon.side].map(|name| shortened(name, 24));
            let cells = names.into_iter().chain(means.flatten().map(|mean| format!("{:.2}", mean.mean)));
            (self.wins.get_index_of(&summon.side).unwrap_or(0), cells.collect())
        });
        (titles.chain(tallies.iter().map(|tally| tally.replace('_', " "))).collect(), rows.collect())
    }

    pub(super) fn shown_tallies(&self) -> Vec<&String> {
        let is_counted =
            |tally: &&String| self.units.iter().any(|unit| unit.tallies[*tally].is_some_and(|mean| mean.mean != 0.0));
        self.units[0].tallies.keys().filter(is_counted).collect()
    }
}

impl Sweep {
    /// The outcomes first, so that their chances can be seen to sum to 1.
    pub(super) fn shown_targets(&self) -> Vec<&Target> {
        let is_shown = |target: &&Target| {
            let mut figures = self.points.iter().filter_map(|point| point.figure(target));
            if target.is_outcome() {
                target.is_side() || figures.any(|figure| figure.mean > NEGLIGIBLE)
            } else {
                figures.next().is_some() && !self.is_always_zero(target)
            }
        };
        let mut shown: Vec<_> = self.targets.iter().filter(is_shown).collect();
        shown.order_by_key(|target| !target.is_outcome());
        shown
    }

    fn is_always_zero(&self, target: &Target) -> bool {
        let all_odds = self.points.iter().filter_map(|point| point.odds.as_ref());
        let mut found = all_odds.filter_map(|odds| odds.measures.get(&target.name)?.as_ref()).peekable();
        target.is_measure() && found.peek().is_some() && found.all(is_always_zero)
    }

    pub(super) fn zero_note(&self) -> Option<String> {
        let zeros = self.targets.iter().filter(|target| self.is_always_zero(target));
        zero_note(zeros.map(|target| &target.name), self.runs().is_some())
    }
}
