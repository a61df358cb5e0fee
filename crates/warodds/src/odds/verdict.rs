//! A fight in a word.

use indexmap::IndexMap;
use warodds_lang::rules::guidance::{Sign, Verdict};

use super::figures::{FightVerdict, Mean, VerdictSign};

/// The furthest that a fight can be on the way to the next word.
pub(crate) const NEARLY_NEXT: f64 = 0.999;

impl FightVerdict {
    /// `figures` has the value of each sign, and whether that is a chance. `None` if none has a value.
    pub(super) fn new(verdict: &Verdict, figures: impl Iterator<Item = Option<(Mean, bool)>>) -> Option<Self> {
        let known = Vec::from_iter(verdict.signs.iter().zip(figures).filter_map(|(sign, found)| Some((sign, found?))));
        let level_by = |end: fn(Mean) -> f64| level(known.iter().map(move |&(sign, (value, _))| (sign, end(value))));
        let level = Mean { mean: level_by(|it| it.mean), low: level_by(|it| it.low), high: level_by(|it| it.high) };
        let signs = IndexMap::from_iter(known.iter().map(|&(sign, (value, is_chance))| {
            let word = verdict.words[reached(sign, value.mean)].clone();
            (sign.name.clone(), VerdictSign { value, is_chance, word })
        }));
        let word = verdict.words[level.mean as usize].clone();
        (!signs.is_empty()).then(|| Self { word, words: verdict.words.clone(), level, signs })
    }

    pub(crate) fn word_at(&self, level: f64) -> &str {
        &self.words[(level as usize).min(self.words.len() - 1)]
    }
}

/// The place of the last word whose threshold a value reaches. A value that is short only by rounding does.
fn reached(sign: &Sign, value: f64) -> usize {
    let passed = sign.thresholds.iter().rfind(|&&(_, least)| value >= least - 1e-11 * least.abs());
    passed.map_or(0, |&(place, _)| place)
}

/// It rises with every sign, so that a search can tell how near it is to a word.
fn level<'a>(values: impl Iterator<Item = (&'a Sign, f64)> + Clone) -> f64 {
    let place = values.clone().map(|(sign, value)| reached(sign, value)).max().unwrap_or(0);
    let progress = values.filter_map(|(sign, value)| {
        let (behind, ahead) = sign.thresholds.split_at(sign.thresholds.partition_point(|&(word, _)| word <= place));
        let start = behind.last().map_or(0.0, |&(_, least)| least);
        let past_last = behind.last().filter(|last| last.0 == place).map(|_| 2.0 * start);
        let end = ahead.first().map(|&(_, least)| least).or(past_last)?;
        (end > start).then(|| (value - start) / (end - start))
    });
    place as f64 + progress.fold(0.0, f64::max).min(NEARLY_NEXT)
}
