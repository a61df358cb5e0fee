//! A result as the page needs it: the command's own forms to download, and the parts that it shows.

use serde::Serialize;

use super::edits::Toml;
use crate::common::text::visible;
use crate::front::reports::{Report, odds_page};
use crate::odds::figures::{Measure, Odds};
use crate::odds::rare::FEW_EVENTS;
use crate::replay::board::Falls;
use crate::replay::examples::Stage;
use crate::replay::falls;
use crate::replay::story::Replay;
use crate::report::glance::Glance;
use crate::report::html::{self, Page, printable};
use crate::roll::result::Rolls;
use crate::study::advise::result::Advice;
use crate::study::balance::result::Balance;
use crate::study::base::vary::{Settings, assignments, to_text};
use crate::study::compare::result::Comparison;
use crate::study::credit::result::Credit;
use crate::study::expect::result::TestRun;
use crate::study::matrix::result::Matrix;
use crate::study::plan::result::GamePlan;
use crate::study::rate::result::Rating;
use crate::study::sweep::result::Sweep;
use crate::study::teams::result::Teams;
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
    /// What to know before trusting it. That some figures rest on few fights is said apart, beside their intervals.
    warnings: Vec<String>,
    has_rare_figures: bool,
    /// Of odds: the likeliest outcome in HTML, the fights that were sampled, and the measures that are a yes or a no.
    headline: String,
    glance: Glance,
    runs: Option<u64>,
    events: Vec<String>,
    /// Of a replay.
    run: Option<u64>,
    /// Of a study, with the best first.
    suggestions: Vec<Suggestion>,
    /// Of a balance: the library's file with its changes, or why it cannot be written.
    library: Option<String>,
    unwritten: Option<String>,
}

/// The parts of `html`. All users' text in them is escaped.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Parts {
    style: String,
    /// What the first section holds. The details are whole sections.
    answer: String,
    details: String,
}

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Suggestion {
    /// Each path with its value, and the same as `--set` takes them.
    values: Vec<(String, Toml)>,
    settings: Vec<String>,
    /// Of a search: whether it meets the goals, the units in words if it filled a side, and its odds.
    reached: bool,
    lineup: Option<String>,
    glance: Glance,
}

fn suggestion(set: &Settings) -> Suggestion {
    Suggestion { values: Vec::from_iter(set.clone()), settings: assignments(set), ..Suggestion::default() }
}

fn suggestions<'a>(all: impl Iterator<Item = &'a Settings>) -> Vec<Suggestion> {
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
        let [answer, details] = [&page.answer, &page.details].map(printable);
        let (rare, others): (Vec<_>, Vec<_>) = page.warnings.iter().partition(|warning| warning.contains(FEW_EVENTS));
        Self {
            json: result.to_json(),
            html: page.whole(),
            csv,
            parts: Parts { style: page.style(), answer, details },
            warnings: others.into_iter().map(|warning| visible(warning).into()).collect(),
            has_rare_figures: !rare.is_empty(),
            ..Self::default()
        }
    }

    /// Example fights take a while to find, so the page has them only `with_fights`.
    pub fn of_odds(odds: &Odds, with_fights: bool) -> Self {
        let page = if with_fights { odds_page(odds) } else { html::odds::page(odds, &[], quick_falls(odds).as_ref()) };
        let events = odds.measures.iter().filter(|(_, measure)| matches!(measure, Some(Measure::Chance(_))));
        Self {
            headline: printable(&html::odds::headline(odds)),
            glance: odds.glance(),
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
        let offered = offered.take(MOST_SUGGESTED).map(|(_, best)| {
            let mut turned = best.set.clone();
            turned.retain(|path, value| !tuning.unturned.contains(&format!("{path}={}", to_text(value))));
            Suggestion {
                reached: best.reached,
                glance: best.odds.glance(),
                lineup: best.lineup.clone(),
                ..suggestion(&turned)
            }
        });
        Self {
            is_partial: tuning.partial,
            suggestions: offered.collect(),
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

impl From<Credit> for Forms {
    fn from(credit: Credit) -> Self {
        Self { is_partial: credit.partial, ..Self::new(&credit, &html::credit::page(&credit), Some(credit.to_csv())) }
    }
}

impl From<Rating> for Forms {
    fn from(rating: Rating) -> Self {
        Self { is_partial: rating.partial, ..Self::new(&rating, &html::rate::page(&rating), Some(rating.to_csv())) }
    }
}

impl From<Teams> for Forms {
    fn from(teams: Teams) -> Self {
        Self { is_partial: teams.partial, ..Self::new(&teams, &html::teams::page(&teams), Some(teams.to_csv())) }
    }
}

impl From<Balance> for Forms {
    fn from(balance: Balance) -> Self {
        let written = (!balance.changes.is_empty()).then(|| balance.library());
        Self {
            library: written.clone().and_then(|text| Some(text.ok()?.into())),
            unwritten: written.and_then(|text| Some(text.err()?.message().into())),
            ..Self::new(&balance, &html::balance::page(&balance), Some(balance.to_csv()))
        }
    }
}

impl From<GamePlan> for Forms {
    fn from(plan: GamePlan) -> Self {
        Self::new(&plan, &html::plan::page(&plan), None)
    }
}

impl From<TestRun> for Forms {
    fn from(run: TestRun) -> Self {
        Self::new(&run, &html::expect::page(&run), None)
    }
}
