//! How much work a fight gets when the options name no method. A unit of work is about a nanosecond of one thread.

use warodds_engine::{Forecast, Program, Purpose};

use super::sampled::{Size, WIDEST_MARGIN};
use super::statistics::runs_for;
use crate::run::best::Best;
use crate::run::plan::{Plan, Request};
use crate::scenario::fight::{Fight, Matchup};

/// The work that a whole job may take, unless even the widest margin needs more.
pub(crate) const ALLOWED: u64 = 1_000_000_000;
/// The cost that is assumed for a fight that is too long to probe.
const LONG_RUN: u64 = 2_000_000;

#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// The margin to sample to, if the work allows.
    margin: f64,
    /// How many fights share the work.
    pub points: usize,
    /// The work that an exact attempt may take, even where sampling would take less.
    least_attempt: u64,
}

/// What to try, and what to do if that fails.
pub(super) struct Course {
    /// The most work for solving, unless that is hopeless.
    pub attempt: Option<u64>,
    pub sample: Size,
}

impl Effort {
    pub const SINGLE: Self = Self { margin: 0.001, points: 1, least_attempt: 0 };

    /// Exact points make smooth curves, so a study spends its whole share on solving.
    pub fn in_study(points: usize) -> Self {
        let points = points.max(1);
        Self { margin: WIDEST_MARGIN, points, least_attempt: ALLOWED / points as u64 }
    }

    /// `program` is the fight's, prepared for sampling.
    pub(super) fn course(self, fight: &Matchup, program: &Program) -> Course {
        const FOR_EACH_MOVE: u64 = 4000;
        let Some(mut forecast) = Forecast::new(program) else {
            // Fights that are long or endless cost the sampler seconds in its first hundred runs.
            let attempt = self.least_attempt.max(ALLOWED / 2 + FOR_EACH_MOVE * fight.scenario.moves.rounds as u64);
            let sample = Size::Affordable { margin: self.margin, runs: self.affordable(LONG_RUN), expected: u64::MAX };
            return Course { attempt: Some(attempt), sample };
        };
        self.course_by(&mut forecast)
    }

    /// How to sample with a `program` that other points share, and any forecast that this took. `None` if the fight might be solved.
    pub(super) fn in_family(self, program: &Program, request: Request) -> Option<(Size, Option<Forecast<'_>>)> {
        match request {
            Request::Runs(runs) => Some((Size::Runs(runs), None)),
            Request::Within(margin) => Some((Size::Within(margin), None)),
            Request::Exact => None,
            Request::Auto => {
                let may_be_solved = Forecast::planning(program) <= self.least_attempt;
                let mut forecast = if may_be_solved { Forecast::new(program) } else { Forecast::at_a_glance(program) }?;
                let Course { attempt, sample } = self.course_by(&mut forecast);
                attempt.is_none().then_some((sample, Some(forecast)))
            }
        }
    }

    /// The runs that a point's share of the work buys, at this cost for each.
    fn affordable(self, run: u64) -> u64 {
        ALLOWED / self.points as u64 / run.max(1)
    }

    fn course_by(self, forecast: &mut Forecast) -> Course {
        /// However short the fights, each has to be started and counted.
        const LEAST_FOR_EACH_RUN: u64 = 60;
        let affordable = self.affordable(forecast.run());
        let runs = affordable.min(runs_for(0.5, self.margin)).max(runs_for(forecast.likeliest(), WIDEST_MARGIN));
        // A study has its share for solving already, and most attempts past that fail.
        let quarters = if self.least_attempt == 0 { 3 } else { 1 };
        let sampling = (forecast.sampling(runs) / 4 * quarters).max(LEAST_FOR_EACH_RUN * runs);
        let mut attempt = sampling.min(ALLOWED).max(self.least_attempt);
        if self.least_attempt > 0 && forecast.makes_solving_unlikely(attempt, 0) {
            attempt = self.least_attempt;
        }
        let attempt = (!forecast.rules_out_solving(attempt)).then_some(attempt);
        // A few probes miss the upsets that call for more runs.
        Course { attempt, sample: Size::Affordable { margin: self.margin, runs: affordable, expected: 2 * runs } }
    }
}

/// Whether so many runs of a family's member are over sooner with the `program` that it shares than with its own.
/// A forecast that is `at_hand` spares the first look.
pub(crate) fn is_worth_sharing(program: &Program, at_hand: Option<&Forecast>, runs: u64, plan: &Plan) -> bool {
    /// This many seldom repay compiling, and a forecast would cost a good part of them.
    const FEW: u64 = 2000;
    let share = plan.member.as_ref().map_or(1.0, |member| member.share);
    let is_cheap = |forecast: Option<&Forecast>, runs| forecast.is_some_and(|it| !it.repays_specialising(runs, share));
    // One fight may be several times as short as most.
    let is_plainly_cheap = |forecast: Option<&Forecast>| is_cheap(forecast, runs.saturating_mul(4));
    runs <= FEW
        || is_plainly_cheap(at_hand)
        || at_hand.is_none() && is_plainly_cheap(Forecast::at_a_glance(program).as_ref())
        || is_cheap(Forecast::new(program).as_ref(), runs)
}

/// The runs that a player gets if it is one of so many `points`. `program` is prepared for sampling.
pub(crate) fn affordable_runs(program: &Program, best: &Best, points: usize) -> u64 {
    /// About ten seconds of one thread.
    const SEARCHING: f64 = 1e10;
    const FOR_EACH_CHOICE: f64 = 200.0;
    const FEWEST: u64 = 100;
    /// With a wider margin than this, a single answer says little. It gets several times the work to come nearer to that.
    const TELLING_MARGIN: f64 = 0.03;
    const MOST_SHARES: u64 = 5;
    // Where two sides search, their mistakes blur the answer more than luck does.
    let shares = if best.play.best.len() > 1 { 2 } else { MOST_SHARES };
    let (choices, think) = (best.player.choices_in_fight(), f64::from(best.play.think.unwrap_or(0)));
    let run = Forecast::new(program).map_or(LONG_RUN, |forecast| forecast.run());
    // A playout is half of a fight.
    let playout = (run as f64 + choices * FOR_EACH_CHOICE) / 2.0;
    let runs = (SEARCHING / points as f64 / (choices * think * playout)) as u64;
    let telling = if points == 1 { runs.saturating_mul(shares).min(runs_for(0.5, TELLING_MARGIN)) } else { 0 };
    runs.max(telling).clamp(FEWEST, runs_for(0.5, WIDEST_MARGIN))
}

/// Whether a patient user might see the fight solved.
pub(crate) fn may_be_solved(fight: &Fight) -> bool {
    const PATIENCE: u64 = 60 * ALLOWED;
    let program = fight.draft.program(Purpose::Sample);
    Forecast::new(&program).is_none_or(|mut forecast| !forecast.makes_solving_unlikely(PATIENCE, ALLOWED / 5))
}

/// The fights that so many times the usual work buys.
pub(crate) fn fights_in(shares: f64, program: &Program) -> u64 {
    (shares * ALLOWED as f64) as u64 / Forecast::new(program).map_or(LONG_RUN, |forecast| forecast.run()).max(1)
}

/// The same, within the widest margin and the usual one.
pub(crate) fn runs_in(shares: f64, program: &Program) -> u64 {
    fights_in(shares, program).clamp(runs_for(0.5, WIDEST_MARGIN), runs_for(0.5, Effort::SINGLE.margin))
}
