//! Exact odds.

use warodds_engine::sample::Figures;
use warodds_engine::solve::{self, Reductions, Solution};
use warodds_engine::{Program, Purpose};

use super::figures::{Distribution, Mean, Odds, Probability};
use super::findings::{Findings, assemble};
use crate::common::error::Result;
use crate::common::text::{listed, visible};
use crate::run::plan::Plan;
use crate::run::result::Play;
use crate::run::solving;
use crate::scenario::fight::Fight;

/// With `most_work`, this is an attempt, and the caller will sample if it fails.
pub(crate) fn solve(fight: &Fight, most_work: Option<u64>, plan: &Plan) -> Result<Odds> {
    let program = fight.draft.program(Purpose::Solve);
    let (solution, play) = solving::within_budget(fight, most_work, plan, |budget| {
        if fight.best.is_empty() {
            return Ok((solve::solve(&program, Reductions::default(), budget)?, None));
        }
        let (solution, strategy) = solve::solve_best(&program, &fight.best, Reductions::default(), budget)?;
        Ok((solution, Some(Play::solved(fight, &strategy))))
    })?;
    let mut odds = assemble(fight, &program, &Solved { solution: &solution, program: &program }, None, play, plan);
    odds.warnings.extend(too_rare(&odds, &solution));
    if solution.unproved > 0.0 {
        odds.warnings.push(
            "some fights end only if a die explodes further than is followed (1 in 10^20); they count as cut off"
                .into(),
        );
    }
    Ok(odds)
}

/// Names the measures whose condition is so rare that the fights which were not followed could change them.
fn too_rare(odds: &Odds, solution: &Solution) -> Option<String> {
    let is_rare = |met: Probability| met.p > 0.0 && met.p * solution.finished * 1e-6 < solution.lost;
    let rare = odds.conditions.iter().filter(|(_, condition)| condition.chance.is_some_and(is_rare));
    let names: Vec<_> = rare.map(|(name, _)| name).collect();
    let warning =
        format!("the condition of {} is too rare to follow exactly: see the bounds in the JSON", listed(&names, 5));
    (!names.is_empty()).then(|| visible(&warning).into_owned())
}

struct Solved<'a> {
    solution: &'a Solution,
    program: &'a Program,
}

impl Solved<'_> {
    fn chance(&self, weight: f64, out_of: f64) -> Probability {
        let p = (weight / out_of).min(1.0);
        let [down, up] = [p, 1.0 - p].map(|exposed| p * self.solution.rounding + exposed * self.solution.lost / out_of);
        // An outcome that never comes stays so, though a side might gain a little by other play.
        let [down, up] = [down, up].map(|margin| margin + if weight > 0.0 { self.solution.doubt[0] } else { 0.0 });
        Probability { p, low: (p - down).max(0.0), high: (p + up).min(1.0) }
    }

    fn weight_of(&self, figure: usize, value: i64) -> f64 {
        let histogram = &self.solution.weights[figure].histogram;
        histogram.iter().find(|&&(other, _)| other == value).map_or(0.0, |&(_, weight)| weight)
    }

    /// The chance of the fights that count for a figure.
    fn counted(&self, figure: usize) -> f64 {
        self.program.frame.condition_of(figure).map_or(self.solution.finished, |condition| self.weight_of(condition, 1))
    }
}

impl Findings for Solved<'_> {
    fn outcome(&self, outcome: usize) -> Probability {
        self.chance(self.weight_of(Figures::OUTCOME, outcome as i64), 1.0)
    }

    fn unfinished(&self) -> Probability {
        self.chance(self.solution.endless + self.solution.unproved, 1.0)
    }

    fn cut_off(&self) -> Probability {
        self.chance(self.solution.unproved, 1.0)
    }

    fn any_finish(&self) -> bool {
        self.solution.finished > 0.0
    }

    fn runs(&self, _: usize) -> Option<u64> {
        None
    }

    fn holds(&self, figure: usize) -> Probability {
        self.chance(self.weight_of(figure, 1), self.counted(figure))
    }

    fn survives(&self, unit: usize) -> Probability {
        self.chance(self.solution.survives[unit], self.solution.finished)
    }

    fn standings(&self, unit: usize) -> [Probability; 3] {
        let (finished, survives) = (self.solution.finished, self.solution.survives[unit]);
        let fallen = self.weight_of(Figures::of(self.program).health(unit), 0);
        // These are differences, so each has the rounding of the whole, and nothing may show as a trace of that.
        let noise = 2.0 * self.solution.rounding.max(f64::EPSILON);
        [finished - fallen, survives + fallen - finished, finished - survives].map(|weight| {
            let Probability { p, low, high } = self.chance(weight.max(0.0), finished);
            Probability {
                p: if p > noise { p } else { 0.0 },
                low: (low - noise).max(0.0),
                high: (high + noise).min(1.0),
            }
        })
    }

    fn mean(&self, figure: usize) -> Mean {
        let (weights, counted) = (&self.solution.weights[figure], self.counted(figure));
        let Solution { rounding, lost, .. } = *self.solution;
        let mean = match weights.histogram[..] {
            [(value, weight)] if weight >= counted * (1.0 - rounding) => {
                self.program.frame.scale_of(figure).amount(value)
            }
            _ => weights.sum / counted,
        };
        // The fights that were not followed are taken to reach twice the largest value seen.
        let largest = weights.largest.max(100.0 * mean.abs());
        let size =
            if weights.histogram.first().is_some_and(|&(lowest, _)| lowest < 0) { weights.largest } else { mean.abs() };
        let [doubt, doubt_in_aim] = self.solution.doubt;
        let unsure = (2.0 * doubt * weights.largest).max(doubt_in_aim);
        let margin = size * rounding + 2.0 * largest * lost / counted + unsure;
        Mean { mean, low: mean - margin, high: mean + margin }
    }

    fn distribution(&self, figure: usize) -> Distribution {
        let (Mean { mean, low, high }, counted) = (self.mean(figure), self.counted(figure));
        let (weights, scale) = (self.solution.weights[figure].histogram.iter(), self.program.frame.scale_of(figure));
        let histogram: Vec<_> =
            weights.map(|&(value, weight)| (scale.amount(value), (weight / counted).min(1.0))).collect();
        let rest = 1.0 - histogram.iter().map(|(_, p)| p).sum::<f64>();
        Distribution { mean, low, high, omitted: if rest > self.solution.rounding { rest } else { 0.0 }, histogram }
    }
}
