//! Some odds at a glance: the verdict, the few chances that matter, and what the rules' assumptions do to those.

use indexmap::IndexMap;
use serde::Serialize;

use super::assumptions::{Chance, roughly};
use super::numbers::significant;
use crate::odds::figures::Odds;

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub(crate) struct Glance {
    verdict: Option<GlanceVerdict>,
    chances: Vec<GlanceChance>,
    /// The mean length of a fight.
    rounds: Option<String>,
    assumptions: Vec<GlanceAssumption>,
    /// Who plays best, and what the players see.
    play: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct GlanceVerdict {
    word: String,
    /// All the words, from the mildest.
    words: Vec<String>,
    /// The figures that it comes of.
    reasons: Option<String>,
    /// A sentence on what else it may be.
    doubt: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct GlanceChance {
    name: String,
    is_win: bool,
    p: f64,
    shown: String,
    /// Over the assumptions, as in `5% to 40%`.
    range: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct GlanceAssumption {
    label: String,
    word: Option<String>,
    /// One for each of the chances.
    cells: Vec<String>,
    #[cfg_attr(feature = "typescript", tsify(type = "Table"))]
    set: IndexMap<String, serde_json::Value>,
}

impl Odds {
    pub(crate) fn glance(&self) -> Glance {
        let chances = self.headline_chances();
        let chance = |&chance: &Chance| {
            let (p, is_win) = (chance.of(self)?.p, matches!(chance, Chance::Win(_)));
            Some(GlanceChance {
                name: chance.name().into(),
                is_win,
                p,
                shown: roughly(p),
                range: self.range_of(chance),
            })
        };
        let assumptions = self.assumptions.iter().map(|other| GlanceAssumption {
            label: other.label.clone(),
            word: other.odds.verdict.as_ref().map(|verdict| verdict.short_word()),
            cells: chances.iter().map(|&chance| other.cell(chance)).collect(),
            set: other.set.clone(),
        });
        Glance {
            verdict: self.verdict.as_ref().map(|verdict| GlanceVerdict {
                word: verdict.word.clone(),
                words: verdict.words.clone(),
                reasons: verdict.reasons(),
                doubt: self.doubt_of_verdict(),
            }),
            chances: chances.iter().filter_map(chance).collect(),
            rounds: self.rounds.as_ref().map(|rounds| significant(rounds.mean, 2)),
            assumptions: assumptions.collect(),
            play: self.play.as_ref().map(|play| play.sentence()),
        }
    }
}
