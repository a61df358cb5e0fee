//! What the totals of a sample say, and how sure that is.

use std::borrow::Cow;
use std::cell::OnceCell;

use warodds_engine::Program;
use warodds_engine::sample::{Counts, Figures, Scale, Swings, Totals};

use super::figures::{Distribution, Mean, Probability};
use super::findings::Findings;
use super::rare::{Events, FEW_EVENTS, HANDFUL};
use super::statistics;
use crate::common::text::{counted, listed, visible};
use crate::scenario::fight::Matchup;

pub(super) struct Sample<'a> {
    totals: &'a Totals,
    program: &'a Program,
    /// They take a pass through the program, and a look at a pilot does not need them.
    swings: OnceCell<Swings>,
}

impl<'a> Sample<'a> {
    pub fn new(totals: &'a Totals, program: &'a Program) -> Self {
        Self { totals, program, swings: OnceCell::new() }
    }

    /// A figure's values in the fights that count for it, and how many those are.
    pub fn counts(&self, figure: usize) -> (Cow<'a, Counts>, u64) {
        let (mut counts, finished) = (Cow::Borrowed(&self.totals.counts[figure]), self.totals.finished());
        let Some(condition) = self.program.frame.condition_of(figure) else { return (counts, finished) };
        let met = self.totals.counts[condition].times(1);
        counts.to_mut().remove_zeros(finished - met);
        (counts, met)
    }

    /// How far down and up an event that has not been seen is taken to move a figure.
    fn unseen_event(&self, figure: usize, (usual, events): (f64, Events), runs: u64) -> [f64; 2] {
        /// In more runs than this, what is never seen is most likely impossible, in a way that the bounds do not show.
        const SMALL_SAMPLE: u64 = 10_000;
        let scale = self.program.frame.scale_of(figure);
        let one = match scale {
            Scale::Real if events.count() == 0.0 && usual != 0.0 => usual.abs().min(1.0),
            Scale::Real => events.unit(),
            parts => parts.one(),
        };
        let most = if runs + self.totals.cut_off + self.totals.endless <= SMALL_SAMPLE { f64::INFINITY } else { one };
        self.swings
            .get_or_init(|| Swings::of(self.program))
            .around(figure, scale, usual, one)
            .map(|swing| swing.min(most))
    }

    /// Names the wins, measures and tallies that rest on a handful of fights, in a sample of many more.
    pub fn rarity_warning(&self, fight: &Matchup) -> Option<String> {
        let (Totals { figures, counts, runs, .. }, scenario) = (self.totals, fight.scenario);
        let is_rare = |events: f64| events > 0.0 && events.round() < HANDFUL && events * HANDFUL <= *runs as f64;
        let is_rare_figure = |figure: usize| {
            let (counts, fights) = self.counts(figure);
            is_rare(fights as f64) && fights < self.totals.finished()
                || is_rare(Events::of(&counts, fights.max(1), self.program.frame.scale_of(figure)).1.count())
        };
        let (mut rare, rows) = (Vec::new(), self.program.rows());
        for (number, side) in scenario.sides.iter().enumerate() {
            rare.extend(is_rare(counts[Figures::OUTCOME].times(number as i64) as f64).then(|| side.name.clone()));
        }
        for (number, (name, _)) in scenario.measures.iter().enumerate() {
            rare.extend(is_rare_figure(figures.measure(number)).then(|| name.clone()));
        }
        for (tally, name) in scenario.tallies().enumerate() {
            let units = fight.starters().filter(|&(unit, _)| is_rare_figure(figures.tally(tally, rows[unit])));
            rare.extend(units.map(|(_, label)| format!("{}.{name}", label.id)));
        }
        let verb = if rare.len() == 1 { "rests" } else { "rest" };
        let warning = format!(
            "{} {verb} on {FEW_EVENTS} in {}: more runs would be surer",
            listed(&rare, 5),
            counted(runs, "run")
        );
        (!rare.is_empty()).then(|| visible(&warning).into_owned())
    }
}

impl Findings for Sample<'_> {
    fn outcome(&self, outcome: usize) -> Probability {
        statistics::proportion(self.totals.counts[Figures::OUTCOME].times(outcome as i64), self.totals.runs)
    }

    fn unfinished(&self) -> Probability {
        statistics::proportion(self.totals.cut_off + self.totals.endless, self.totals.runs)
    }

    fn cut_off(&self) -> Probability {
        statistics::proportion(self.totals.cut_off, self.totals.runs)
    }

    fn any_finish(&self) -> bool {
        self.totals.finished() > 0
    }

    fn runs(&self, figure: usize) -> Option<u64> {
        Some(self.counts(figure).1)
    }

    fn holds(&self, figure: usize) -> Probability {
        let (counts, runs) = self.counts(figure);
        statistics::proportion(counts.times(1), runs)
    }

    fn survives(&self, unit: usize) -> Probability {
        let dead = self.totals.counts[self.totals.figures.health(unit)].times(0) - self.totals.spared[unit];
        statistics::proportion(self.totals.finished() - dead, self.totals.finished())
    }

    fn standings(&self, unit: usize) -> [Probability; 3] {
        let (finished, down) = (self.totals.finished(), self.totals.spared[unit]);
        let fallen = self.totals.counts[self.totals.figures.health(unit)].times(0);
        [finished - fallen, down, fallen - down].map(|times| statistics::proportion(times, finished))
    }

    fn mean(&self, figure: usize) -> Mean {
        let (counts, runs) = self.counts(figure);
        let mean = counts.mean(runs);
        let (usual, events) = Events::of(&counts, runs, self.program.frame.scale_of(figure));
        events.widen(
            statistics::mean(mean, counts.spread(runs), runs),
            self.unseen_event(figure, (usual, events), runs),
            runs,
        )
    }

    fn distribution(&self, figure: usize) -> Distribution {
        let ((counts, runs), Mean { mean, low, high }) = (self.counts(figure), self.mean(figure));
        let (histogram, share) = (&counts.histogram, |times: u64| times as f64 / runs as f64);
        let scale = self.program.frame.scale_of(figure);
        let omitted = share(runs - histogram.values().sum::<u64>());
        Distribution {
            mean,
            low,
            high,
            histogram: histogram.iter().map(|(&value, &times)| (scale.amount(value), share(times))).collect(),
            omitted,
        }
    }
}
