//! A result as the page needs it: the command's own forms to download, and the parts that it shows.

use serde::Serialize;

use super::edits::Toml;
use crate::front::reports::{Report, odds_page};
use crate::odds::figures::{Measure, Odds};
use crate::replay::board::Falls;
use crate::replay::examples::Stage;
use crate::replay::falls;
use crate::replay::story::Replay;
use crate::report::html::{self, Page, printable};
use crate::roll::result::Rolls;
use crate::study::advise::result::Advice;
use crate::study::base::vary::{Settings, assignments};
use crate::study::compare::result::Comparison;
use crate::study::matrix::result::Matrix;
use crate::study::sweep::result::Sweep;
use crate::study::tune::result::Tuning;

/// The most sets of values that are offered.
const MOST_SUGGESTED: usize = 12;

/// What is not of this kind of result is empty.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Forms {
    json: String,
    html: String,
    csv: Option<String>,
    parts: Parts,
    /// Whether it was stopped early.
    is_partial: bool,
    /// Of odds: the likeliest outcome in HTML, the fights that were sampled, and the measures that are a yes or a no.
    headline: String,
    runs: Option<u64>,
    events: Vec<String>,
    /// Of a replay.
    run: Option<u64>,
    /// Of a study, with the best first.
    suggestions: Vec<Suggestion>,
}

/// The parts of `html`. All users' text in them is escaped.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Parts {
    style: String,
    /// What the first section holds. The other two are whole sections.
    answer: String,
    warnings: String,
    details: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Suggestion {
    /// Each path with its value, and the same as `--set` takes them.
    values: Vec<(String, Toml)>,
    settings: Vec<String>,
}

fn suggestions<'a>(all: impl Iterator<Item = &'a Settings>) -> Vec<Suggestion> {
    let suggestion = |set: &Settings| Suggestion { values: Vec::from_iter(set.clone()), settings: assignments(set) };
    all.take(MOST_SUGGESTED).map(suggestion).collect()
}

/// A heat map that takes about as long as the odds did. Best play would have to be worked out again, so it has none.
fn quick_falls(odds: &Odds) -> Option<Falls> {
    let has_map = odds.about.scenario.as_ref().is_some_and(|scenario| scenario.has_map());
    let stage = (has_map && odds.play.is_none()).then(|| Stage::of(odds, 1))??;
    falls::count(&stage, 3000 * odds.runs.unwrap_or(5000).min(20_000))
}

impl Forms {
    fn new(result: &impl Report, page: &Page, csv: Option<String>) -> Self {
        let [answer, warnings, details] = [&page.answer, &page.warnings, &page.details].map(printable);
        let parts = Parts { style: page.style(), answer, warnings, details };
        Self { json: result.to_json(), html: page.whole(), csv, parts, ..Self::default() }
    }

    /// Example fights take a while to find, so the page has them only `with_fights`.
    pub fn of_odds(odds: &Odds, with_fights: bool) -> Self {
        let page = if with_fights { odds_page(odds) } else { html::odds::page(odds, &[], quick_falls(odds).as_ref()) };
        let events = odds.measures.iter().filter(|(_, measure)| matches!(measure, Some(Measure::Chance(_))));
        Self {
            headline: printable(&html::odds::headline(odds)),
            runs: odds.runs,
            events: events.map(|(name, _)| name.clone()).collect(),
            ..Self::new(odds, &page, Some(odds.to_csv()))
        }
    }
}

impl From<Replay> for Forms {
    fn from(replay: Replay) -> Self {
        Self { run: Some(replay.run), ..Self::new(&replay, &html::replay::page(&replay), None) }
    }
}

impl From<Comparison> for Forms {
    fn from(comparison: Comparison) -> Self {
        Self::new(&comparison, &html::compare::page(&comparison), Some(comparison.to_csv()))
    }
}

impl From<Rolls> for Forms {
    fn from(rolls: Rolls) -> Self {
        Self::new(&rolls, &html::roll::page(&rolls), Some(rolls.to_csv()))
    }
}

impl From<Matrix> for Forms {
    fn from(matrix: Matrix) -> Self {
        Self { is_partial: matrix.partial, ..Self::new(&matrix, &html::matrix::page(&matrix), Some(matrix.to_csv())) }
    }
}

impl From<Sweep> for Forms {
    fn from(sweep: Sweep) -> Self {
        let points = sweep.points.iter().filter(|point| point.error.is_none() && sweep.points.len() <= MOST_SUGGESTED);
        Self {
            is_partial: sweep.partial,
            suggestions: suggestions(points.map(|point| &point.set)),
            ..Self::new(&sweep, &html::sweep::page(&sweep), Some(sweep.to_csv()))
        }
    }
}

impl From<Tuning> for Forms {
    fn from(tuning: Tuning) -> Self {
        let offered = tuning.top.iter().enumerate().filter(|&(place, best)| best.reached || place == 0);
        Self {
            is_partial: tuning.partial,
            suggestions: suggestions(offered.map(|(_, best)| &best.set)),
            ..Self::new(&tuning, &html::tune::page(&tuning), Some(tuning.to_csv()))
        }
    }
}

impl From<Advice> for Forms {
    fn from(advice: Advice) -> Self {
        Self {
            is_partial: advice.partial,
            suggestions: suggestions(advice.changes.iter().map(|change| &change.set)),
            ..Self::new(&advice, &html::advise::page(&advice), None)
        }
    }
}
