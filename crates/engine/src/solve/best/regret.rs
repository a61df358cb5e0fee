//! Solves a game with secrets by counterfactual regret minimisation, in its predictive form (Farina, Kroer and Sandholm, 2021).
//!
//! In each situation a side takes each step in proportion to how much it regrets not having always taken it. The sides take
//! turns to play so, and the mean of their play nears an equilibrium. The best reply to each mean then says how near.

use super::game::Game;
use super::histories::{SequenceForm, Situation};
use super::mixing::Lot;
use super::scores::Scores;
use crate::choices::Ban;
use crate::solve::budget::{Abort, Budget};

/// The two sides together can gain at most this much of a score. While that is cheap, it goes on towards the next.
const LARGEST_GAP: f64 = 1e-3;
const FINEST_GAP: f64 = 1e-8;
const CHEAP_WORK: u64 = 100_000_000;
/// The mean keeps a trace of each early mistake. Chances below one of these are dropped, if that does no harm.
const TRACES: [f64; 3] = [1e-2, 1e-3, 1e-5];

/// For each step, how likely its side is to play up to it and take it, if the other side and chance allow.
type Reach = Vec<f64>;

struct Solver<'a> {
    form: &'a SequenceForm,
    is_allowed: Vec<bool>,
}

pub fn solve(game: &Game, form: &SequenceForm, ban: Option<Ban>, budget: &mut Budget) -> Result<Scores, Abort> {
    let solver = Solver { form, is_allowed: game.steps.iter().map(|step| !step.is_banned(ban)).collect() };
    let mut reach = solver.reach(&vec![0.0; game.steps.len()]);
    match form.situations.iter().position(|own| own.iter().all(|it| it.steps.len() == 1)) {
        // Against a side with nothing to choose, the best reply is all that there is to find.
        Some(idle) => reach = solver.reach(&solver.best_reply(1 - idle, &reach).0),
        None => solver.minimise_regret(&mut reach, game, budget)?,
    }
    let gap = solver.gap(&reach);
    let cleaned = TRACES.into_iter().map(|trace| solver.reach(&solver.chances(&reach, trace)));
    let reach = cleaned.into_iter().find(|it| solver.gap(it) <= (2.0 * gap).min(LARGEST_GAP).max(gap)).unwrap_or(reach);

    let mut lots = Vec::from_iter(solver.chances(&reach, 0.0).into_iter().map(|weight| Lot { weight, score: 0.5 }));
    let mut visits = vec![0.0; lots.len()];
    form.visits.iter().for_each(|&([first, other], chance)| visits[first as usize] += chance * reach[other as usize]);
    for (side, sign) in [(0, 0.5), (1, -0.5)] {
        let gains = solver.best_reply(side, &reach).1;
        for Situation { steps, .. } in form.situations[side].iter().filter(|it| visits[it.steps.start] > 0.0) {
            steps.clone().for_each(|step| lots[step].score += sign * gains[step] / visits[steps.start]);
        }
    }
    let payoff: f64 = form.stakes.iter().map(|&([a, b], stake)| stake * reach[a as usize] * reach[b as usize]).sum();
    Ok(Scores { at_start: 0.5 + 0.5 * payoff, gap: solver.gap(&reach), lots, ..Scores::default() })
}

impl Solver<'_> {
    /// What a side gains at the endings that follow each of its steps with no other, against the other's `reach`.
    fn gains(&self, side: usize, reach: &Reach, gains: &mut [f64]) {
        gains.fill(0.0);
        let sign = [1.0, -1.0][side];
        for &(steps, stake) in &self.form.stakes {
            gains[steps[side] as usize] += sign * stake * reach[steps[1 - side] as usize];
        }
    }

    /// Makes the weights of a situation's steps add up to 1. With no weight, all that are allowed are alike.
    #[inline]
    fn normalise(&self, situation: &Situation, weights: &mut [f64]) {
        let (weights, is_allowed) = (&mut weights[situation.steps.clone()], &self.is_allowed[situation.steps.clone()]);
        if weights.iter().all(|&weight| weight == 0.0) {
            weights.iter_mut().zip(is_allowed).for_each(|(weight, &is_allowed)| *weight = is_allowed.into());
        }
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
    }

    fn spread(&self, side: usize, chances: &[f64], reach: &mut Reach) {
        for Situation { after, steps } in &self.form.situations[side] {
            steps.clone().for_each(|step| reach[step] = reach[*after] * chances[step]);
        }
    }

    fn reach(&self, weights: &[f64]) -> Reach {
        let (mut chances, mut reach) = (weights.to_vec(), vec![1.0; weights.len()]);
        self.form.situations.iter().flatten().for_each(|situation| self.normalise(situation, &mut chances));
        (0..2).for_each(|side| self.spread(side, &chances, &mut reach));
        reach
    }

    /// The chance of each step in its situation, or 0 if that is below `trace`.
    fn chances(&self, reach: &Reach, trace: f64) -> Vec<f64> {
        let mut chances = reach.clone();
        self.form.situations.iter().flatten().for_each(|situation| self.normalise(situation, &mut chances));
        chances.into_iter().map(|chance| if chance < trace { 0.0 } else { chance }).collect()
    }

    /// Gives 1 for each step that the reply takes, and what each step gains with the reply after it.
    fn best_reply(&self, side: usize, reach: &Reach) -> (Vec<f64>, Vec<f64>) {
        let [mut taken, mut gains] = [(); 2].map(|()| vec![0.0; reach.len()]);
        self.gains(side, reach, &mut gains);
        for Situation { after, steps } in self.form.situations[side].iter().rev() {
            let better = |best: usize, step: usize| {
                if gains[step] > gains[best] + 1e-13 * gains[best].abs() { step } else { best }
            };
            let best = steps.clone().filter(|&step| self.is_allowed[step]).reduce(better).expect("a ban leaves a step");
            taken[best] = 1.0;
            gains[*after] += gains[best];
        }
        (taken, gains)
    }

    /// What the two sides together could gain by other play, as a score.
    fn gap(&self, reach: &Reach) -> f64 {
        ((0..2).map(|side| self.best_reply(side, reach).1[side]).sum::<f64>() / 2.0).max(0.0)
    }

    /// `reach` is that of the first play, and becomes that of the mean.
    fn minimise_regret(&self, reach: &mut Reach, game: &Game, budget: &mut Budget) -> Result<(), Abort> {
        let (mut chances, mut now) = (self.chances(reach, 0.0), reach.clone());
        let [mut regrets, mut sums, mut gains, mut hopes] = [(); 4].map(|()| vec![0.0; reach.len()]);
        let (cost, mut next_check) = (4 * self.form.stakes.len() as u64 + 16 * reach.len() as u64, 10);
        for pass in 1u64.. {
            for side in 0..2 {
                self.gains(side, &now, &mut gains);
                // The next gains are taken to be like these. `hopes` has what they would come to under the next play.
                hopes.copy_from_slice(&gains);
                for situation in self.form.situations[side].iter().rev() {
                    let mean = |chances: &[f64], of: &[f64]| {
                        situation.steps.clone().map(|it| chances[it] * of[it]).sum::<f64>()
                    };
                    let [gain, hope] = [&gains, &hopes].map(|of| mean(&chances, of));
                    for step in situation.steps.clone().filter(|&step| self.is_allowed[step]) {
                        regrets[step] = (regrets[step] + gains[step] - gain).max(0.0);
                        chances[step] = (regrets[step] + hopes[step] - hope).max(0.0);
                    }
                    self.normalise(situation, &mut chances);
                    gains[situation.after] += gain;
                    hopes[situation.after] += mean(&chances, &hopes);
                }
                self.spread(side, &chances, &mut now);
            }
            sums.iter_mut().zip(&now).for_each(|(sum, now)| *sum += (pass * pass) as f64 * now);
            budget.spend(cost, &game.graph, 0)?;
            if pass == next_check {
                *reach = self.reach(&sums);
                if self.gap(reach) <= if pass * cost < CHEAP_WORK { FINEST_GAP } else { LARGEST_GAP } {
                    break;
                }
                next_check += (pass / 8).max(10);
            }
        }
        Ok(())
    }
}
