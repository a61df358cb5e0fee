//! The words of the studies that look at a whole roster: its balance, and its teams.

use warodds_lang::order::Order;

use super::numbers::{Digits, signed, significant};
use super::wording::partial;
use crate::common::text::{counted, grouped};
use crate::odds::figures::Mean;
use crate::study::balance::result::{Adjustment, Balance, BalancedMatch};
use crate::study::base::vary::to_text;
use crate::study::teams::result::{TeamPair, Teams};

/// Of the matches that are left uneven, and of the pairs at each end.
const MOST_LISTED: usize = 10;

fn each_match(runs: Option<u64>, seed: u64) -> String {
    runs.map_or("exact".into(), |runs| format!("{} each, seed {seed}", counted(runs, "run")))
}

/// In percentage points, with its margin.
pub(super) fn points(figure: Mean) -> [String; 2] {
    signed(100.0 * figure.mean, Some(100.0 * figure.margin()), 1)
}

impl Balance {
    pub(super) fn method(&self) -> String {
        let check = if self.runs.is_some() { "checked on fresh runs: " } else { "" };
        format!("{check}{}, {}", counted(2 * self.matches.len(), "pairing"), each_match(self.runs, self.seed))
    }

    pub(super) fn verdict(&self) -> String {
        let (what, scores): (_, Vec<_>) = match self.goal.is_of_matchups {
            true => ("matches", self.matches.iter().map(|it| [it.before, it.score.mean]).collect()),
            false => ("scores", self.units.iter().map(|it| [it.before, it.score]).collect()),
        };
        let [before, after] =
            [0, 1].map(|when| grouped(scores.iter().filter(|it| self.goal.excess(it[when]) == 0.0).count()));
        let [low, high] = [self.goal.low, self.goal.high].map(|end| significant(100.0 * end, 4));
        let (all, band) = (grouped(scores.len()), format!("{low}% to {high}%"));
        match (self.reached, self.changes.len()) {
            (true, 0) if scores.len() == 1 => format!("The match is within {band} already."),
            (true, changes) if scores.len() == 1 => {
                format!("With {}, the match is within {band}.", counted(changes, "change"))
            }
            (true, 0) => format!("All {all} {what} are within {band} already."),
            (true, changes) => {
                format!("With {}, all {all} {what} are within {band}, up from {before}.", counted(changes, "change"))
            }
            (false, 0) => format!(
                "No changes were found that bring all {what} within {band}, or any nearer. {after} of {all} are."
            ),
            (false, _) => format!(
                "No changes were found that bring all {what} within {band}. These bring {after} of {all}, against {before} before."
            ),
        }
    }

    /// Why the goal is missed, as far as can be told.
    pub(super) fn obstacles(&self) -> Vec<String> {
        let mut found = Vec::new();
        if let [a, b, c] = &self.cycle[..] {
            found.push(format!(
                "{a} beats {b}, {b} beats {c}, and {c} beats {a}. No gain in strength evens such a circle."
            ));
        }
        let at_limit = self.changes.iter().filter(|change| change.is_at_limit).count();
        if !self.reached && at_limit > 0 {
            found.push(format!("A wider range may help, since it ends at {}.", counted(at_limit, "changed value")));
        }
        if !self.reached && self.goal.is_of_matchups {
            found.push("A goal for `scores` asks less: only that each unit is even against the field.".into());
        }
        found
    }

    pub(super) fn changes_of(&self, unit: &str) -> String {
        let words = |Adjustment { stat, from, to, share, .. }: &Adjustment| {
            format!("{stat} {} → {} ({:+.0}%)", to_text(from), to_text(to), 100.0 * share)
        };
        Vec::from_iter(self.changes.iter().filter(|change| change.unit == unit).map(words)).join(", ")
    }

    /// The worst first, each as its winner against its loser, with the score before and after.
    pub(super) fn uneven_matches(&self) -> Vec<[String; 3]> {
        let mut uneven = Vec::from_iter(
            self.matches.iter().filter(|it| self.goal.is_of_matchups && self.goal.excess(it.score.mean) > 0.0),
        );
        uneven.order_by(|a, b| self.goal.excess(b.score.mean).total_cmp(&self.goal.excess(a.score.mean)));
        let row = |BalancedMatch { first, second, before, score }: &BalancedMatch| match score.mean > 0.5 {
            true => {
                [format!("{first} against {second}"), Digits::ROUGH.percent(*before), Digits::ROUGH.percent(score.mean)]
            }
            false => [
                format!("{second} against {first}"),
                Digits::ROUGH.percent(1.0 - before),
                Digits::ROUGH.percent(1.0 - score.mean),
            ],
        };
        uneven.into_iter().take(MOST_LISTED).map(row).collect()
    }
}

impl Teams {
    pub(super) const KEY: [&str; 3] = [
        "A score counts a win as 100% and a draw as 50%. Effects are in percentage points, and ± is a 95% interval.",
        "An effect is the score of teams with the unit, less that of teams with another in its place.",
        "Synergy is how much more effect one unit has beside the other. Only pairs that are clearly more than luck are listed.",
    ];

    pub(super) fn method(&self) -> String {
        let matches = format!("{} matches of random teams of {}", grouped(self.matches), self.size);
        format!("{}{matches}, {}", partial(self.partial), each_match(self.runs, self.seed))
    }

    /// The best and the worst, each under its title, if there are any.
    pub(super) fn clear_pairs(&self) -> Vec<(&'static str, Vec<&TeamPair>)> {
        let clear = || self.pairs.iter().filter(|pair| pair.is_clear);
        let best = clear().filter(|pair| pair.synergy.mean > 0.0).take(MOST_LISTED).collect();
        let worst = clear().rev().filter(|pair| pair.synergy.mean < 0.0).take(MOST_LISTED / 2).collect();
        [("Best together", best), ("Worst together", worst)]
            .into_iter()
            .filter(|(_, pairs): &(_, Vec<_>)| !pairs.is_empty())
            .collect()
    }
}
