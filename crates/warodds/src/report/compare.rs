//! The words and the rows of a comparison.

use warodds_lang::order::Order;

use super::numbers::{Digits, NEGLIGIBLE};
use super::wording::partial;
use crate::common::text::counted;
use crate::odds::figures::Mean;
use crate::run::result::Play;
use crate::study::base::target::Target;
use crate::study::compare::result::{Comparison, Difference, Trend};

/// What a scenario is called in a table.
pub(super) fn letter(scenario: usize) -> char {
    char::from(b'A' + scenario as u8)
}

/// A figure of the first scenario, and how each of the others differs in it.
pub(super) struct Row<'a> {
    pub figure: &'a Target,
    pub differences: Vec<Option<&'a Difference>>,
}

impl Comparison {
    pub(super) fn method(&self) -> String {
        let how = self
            .runs
            .zip(self.seed)
            .map(|(runs, seed)| format!("sampled: {} each, seed {seed}", counted(runs, "paired run")));
        partial(self.partial).to_owned() + how.as_deref().unwrap_or("exact")
    }

    /// The settings that all share, and who plays best.
    pub(super) fn circumstances(&self) -> Vec<String> {
        let all_odds = || self.scenarios.iter().map(|scenario| &scenario.odds);
        let first = &self.scenarios[0].odds.about.settings;
        let common = first.iter().filter(|setting| all_odds().all(|odds| odds.about.settings.contains(setting)));
        let settings =
            common.cloned().reduce(|all, next| format!("{all}, {next}")).map(|all| format!("All with {all}"));
        let plays = Vec::from_iter(all_odds().map(|odds| odds.play.as_ref()));
        let lines: Vec<String> = if plays.iter().all(|play| play.map(|it| &it.best) == plays[0].map(|it| &it.best)) {
            Play::of_all(plays.into_iter().flatten()).iter().map(Play::sentence).collect()
        } else {
            let own = plays.into_iter().enumerate().filter_map(|(number, play)| Some((letter(number), play?)));
            own.map(|(letter, play)| format!("In {letter}: {}", play.sentence())).collect()
        };
        settings.into_iter().chain(lines).collect()
    }

    /// The outcomes first. Draws and unfinished fights have a row only if they happen.
    pub(super) fn rows(&self) -> Vec<Row<'_>> {
        let mut rows: Vec<Row> = Vec::new();
        for difference in &self.differences {
            let place = rows.iter().position(|row| row.figure.matches(&difference.base)).unwrap_or(rows.len());
            if place == rows.len() {
                rows.push(Row { figure: &difference.base, differences: vec![None; self.scenarios.len() - 1] });
            }
            rows[place].differences[difference.scenario - 1] = Some(difference);
        }
        let happens = |target: &Target| {
            self.scenarios.iter().any(|it| target.of(&it.odds).is_some_and(|chance| chance.mean > NEGLIGIBLE))
        };
        rows.retain(|row| row.figure.is_side() || !row.figure.is_outcome() || happens(row.figure));
        rows.order_by_key(|row| !row.figure.is_outcome());
        rows
    }

    /// A figure of one scenario, and its margin.
    pub(super) fn value(&self, scenario: usize, figure: &Target) -> [String; 2] {
        let value = figure.of(&self.scenarios[scenario].odds);
        value.map_or_else(Default::default, |value| Digits::for_runs(self.runs).figure(value, figure.is_chance))
    }

    /// A difference with its sign, and its margin. Those of a chance are in percentage points.
    pub(super) fn change(&self, difference: &Difference) -> [String; 2] {
        if difference.verdict == Trend::Same {
            return ["0".into(), String::new()];
        }
        let Mean { mean, .. } = difference.delta.estimate();
        let scale = if difference.figure.is_chance { 100.0 } else { 1.0 };
        let margin = difference.delta.estimate().margin() * scale;
        let finest = if self.runs.is_some() { margin / 3.0 } else { (mean.abs() * scale / 20.0).min(0.001) };
        let places = (-finest.log10()).ceil().clamp(0.0, 9.0) as usize;
        super::numbers::signed(mean * scale, self.runs.map(|_| margin), places)
    }

    /// A sentence for each scenario but the first, on the first side that they share.
    pub(super) fn verdicts(&self) -> Vec<String> {
        let sentence = |scenario: usize| {
            let difference = self.differences.iter().find(|it| it.scenario == scenario && it.figure.is_side())?;
            let ([size, margin], name, letter) = (self.change(difference), &difference.name, letter(scenario));
            let size = format!("{} {margin}", size.trim_start_matches(['+', '-']));
            let others = self.other_trends(scenario);
            Some(match difference.verdict {
                Trend::Higher => format!("{letter} is better than A for {name}, by {} points.", size.trim()),
                Trend::Lower => format!("{letter} is worse than A for {name}, by {} points.", size.trim()),
                Trend::Noise if others.is_empty() => {
                    format!("{letter} and A cannot be told apart for {name}: the difference may be only luck.")
                }
                Trend::Same if others.is_empty() => format!("{letter} is no better or worse than A for {name}."),
                Trend::Noise => format!("{letter} and A cannot be told apart for {name}, but {letter} has {others}."),
                Trend::Same => format!("The wins of {name} are the same in A and {letter}, but {letter} has {others}."),
            })
        };
        (1..self.scenarios.len()).filter_map(sentence).collect()
    }

    /// The figures beside the wins in which a scenario surely differs from the first, as in `Rounds higher by 1.2`.
    fn other_trends(&self, scenario: usize) -> String {
        const MOST_NAMED: usize = 3;
        let is_clear = |it: &&Difference| it.scenario == scenario && matches!(it.verdict, Trend::Higher | Trend::Lower);
        let words = |it: &Difference| {
            let [size, _] = self.change(it);
            let unit = if it.figure.is_chance { " points" } else { "" };
            format!("“{}” {} by {}{unit}", it.name, it.verdict.word(), size.trim_start_matches(['+', '-']))
        };
        let mut trends: Vec<String> = self.differences.iter().filter(is_clear).map(words).collect();
        if trends.len() > MOST_NAMED {
            let more = trends.split_off(MOST_NAMED).len();
            trends.push(counted(more, "more difference"));
        }
        match trends.split_last() {
            Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
            _ => trends.concat(),
        }
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let has = |verdict| {
            self.rows().iter().flat_map(|row| row.differences.iter().flatten()).any(|it| it.verdict == verdict)
        };
        let all_odds = || self.scenarios.iter().map(|scenario| &scenario.odds);
        let notes = [
            (true, "The difference in a chance is in percentage points."),
            (self.runs.is_some(), "± is a 95% interval. Each run is fought in every scenario, with the same luck."),
            (has(Trend::Noise), "Noise may be only luck: its interval includes 0. More runs would narrow it."),
            (has(Trend::Same) && self.runs.is_some(), "What is the same was so in every run."),
            (all_odds().any(|odds| odds.any_unfinished()), "Measures and rounds cover only the fights that finish."),
        ];
        let conditions = self.scenarios[0].odds.conditions.iter();
        let conditions = conditions
            .map(|(name, condition)| format!("{name} covers each scenario's own fights with {}.", condition.given));
        notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.into()).chain(conditions).collect()
    }
}

impl Trend {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Higher => "higher",
            Self::Lower => "lower",
            Self::Noise => "noise",
            Self::Same => "same",
        }
    }
}
