//! What reports say of a fight's verdict.

use super::assumptions::roughly;
use super::names::shortened;
use super::numbers::{extent, significant};
use crate::odds::figures::{FightVerdict, Odds, VerdictSign};

const LONGEST_WORD: usize = 40;

impl FightVerdict {
    pub(super) fn short_word(&self) -> String {
        shortened(&self.word, LONGEST_WORD)
    }

    /// As in `hard to deadly`.
    fn span(&self, (low, high): (f64, f64)) -> Option<String> {
        let [low, high] = [low, high].map(|level| shortened(self.word_at(level), LONGEST_WORD));
        (low != high).then(|| format!("{low} to {high}"))
    }

    /// The words that it may be, if sampling cannot tell.
    pub(super) fn doubt(&self) -> Option<String> {
        self.span((self.level.low, self.level.high))
    }

    /// The signs that reach its word. The mildest word has none.
    pub(super) fn reasons(&self) -> Option<String> {
        let shown = |VerdictSign { value, is_chance, .. }: &VerdictSign| match is_chance {
            true => roughly(value.mean),
            false => significant(value.mean, 2),
        };
        let decisive = self.signs.iter().filter(|(_, sign)| sign.word == self.word && self.level.mean >= 1.0);
        let reasons = decisive.map(|(name, sign)| format!("{}: {}", shortened(name, LONGEST_WORD), shown(sign)));
        reasons.reduce(|all, next| format!("{all}, {next}"))
    }
}

impl Odds {
    /// That of its verdict, for a cell.
    pub(super) fn word(&self) -> String {
        self.verdict.as_ref().map_or("–".into(), FightVerdict::short_word)
    }

    /// The word of its verdict, and the rest of the sentence and any that follow.
    pub(super) fn verdict_in_words(&self) -> Option<[String; 2]> {
        let verdict = self.verdict.as_ref()?;
        let reasons = verdict.reasons().map_or(".".into(), |reasons| format!(" ({reasons})."));
        Some([
            verdict.short_word(),
            self.doubt_of_verdict().map_or(reasons.clone(), |doubt| format!("{reasons} {doubt}")),
        ])
    }

    /// A sentence on the other words that its verdict may be, if there are any.
    pub(super) fn doubt_of_verdict(&self) -> Option<String> {
        let verdict = self.verdict.as_ref()?;
        let others = self.assumptions.iter().filter_map(|other| other.odds.verdict.as_ref());
        match verdict.span(extent(others.chain([verdict]).map(|it| it.level.mean))) {
            Some(span) => Some(format!("On other assumptions it is {span}.")),
            None => verdict.doubt().map(|doubt| format!("With more runs it may be {doubt}.")),
        }
    }
}
