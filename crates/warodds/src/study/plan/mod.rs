//! Explains the best play: what it gains, which options are real, and where the default goes wrong.
//!
//! [`watch`] counts what the player does in many fights, and [`mixes`] puts that in a player's terms. A ban is then solved again, or played again on the same luck, for
//! its cost in the [`result`]. All of this is on the caller's own threads.

mod mixes;
pub(crate) mod result;
mod watch;

use std::collections::BTreeMap;

use warodds_engine::Purpose;
use warodds_engine::play::Ban;
use warodds_lang::order::Order;

use crate::common::command;
use crate::common::error::{Error, ErrorKind, Result};
use crate::common::text::counted;
use crate::odds::effort::affordable_runs;
use crate::odds::figures::{Mean, Odds};
use crate::odds::statistics;
use crate::replay::tell;
use crate::run::about::About;
use crate::run::best::Best;
use crate::run::plan::{Plan, Request};
use crate::run::solving;
use crate::scenario::Scenario;
use crate::scenario::fight::Fight;
use crate::scenario::players::Aim;
use result::{Decision, GamePlan, Mistake, OptionUse, SideScore};
use watch::{PARTS, Watched, watch};

/// The fights that are watched where the play is solved, unless the options give a number.
const USUAL_RUNS: u64 = 20_000;
const MOST_RUNS: u64 = 10_000_000;
const MOST_MISTAKES: usize = 8;
/// The bans that are worked out, of the options most taken: where the play is solved, and where it is searched.
const MOST_BANS: [usize; 2] = [60, 12];
/// The allowance for rounding in a solved score.
const ROUNDING: f64 = 1e-12;

pub(crate) fn plan(scenario: &Scenario, plan: &Plan) -> Result<GamePlan> {
    if plan.best_in(scenario).is_empty() {
        return Err(Error::input(command::PLAN_NEEDS_BEST));
    }
    let plain = Scenario { measures: Vec::new(), ..scenario.clone() };
    let (fight, best) = (plan.fight(&plain)?, Best::with_ban(&plain, None, plan)?);
    let runs = match plan.request {
        Request::Runs(runs) => runs,
        Request::Within(margin) => statistics::runs_for(0.5, margin),
        _ if best.play.think.is_some() => affordable_runs(&fight.draft.program(Purpose::Sample), &best, 4),
        _ => USUAL_RUNS,
    };
    if runs > MOST_RUNS {
        return Err(Error::input("`plan` watches at most 10 million fights"));
    }
    let plan = &Plan { think: best.play.think, ..plan.clone() };
    let analysis = Analysis { watched: watch(&fight, &best, runs, plan)?, fight: &fight, best: &best, plan };
    let (sides, mistakes) = (analysis.sides()?, analysis.mistakes()?);
    let mixes = mixes::of(&analysis.watched, (&fight, &best), plan)?;
    let (bans, partial) = analysis.bans()?;
    let mut warnings: Vec<String> =
        scenario.warnings_for(plan.best_in(scenario)).into_iter().chain(best.play.warnings()).collect();
    if analysis.watched.cut_off > 0 {
        warnings.push(format!("{} of those watched did not end", counted(analysis.watched.cut_off, "fight")));
    }
    warnings.extend(partial.then(|| "interrupted: the costs of some bans are left out".into()));
    Ok(GamePlan {
        play: best.play.clone(),
        runs: analysis.runs(),
        seed: plan.seed,
        sides,
        decisions: analysis.decisions(&bans),
        mixes,
        mistakes,
        partial,
        warnings,
        about: About::new(scenario, "plan", &[], Some(plan.seed), plan).with(Some(best.play.clone())).into(),
    })
}

struct Analysis<'a> {
    fight: &'a Fight<'a>,
    best: &'a Best,
    watched: Watched,
    plan: &'a Plan,
}

/// `doubt` is what a side could gain by other play.
fn exact(score: f64, doubt: f64) -> Mean {
    Mean { mean: score, low: score - ROUNDING - doubt, high: score + ROUNDING + doubt }
}

fn sampled(values: impl Iterator<Item = f64> + Clone) -> Mean {
    let count = values.clone().count();
    let mean = values.clone().sum::<f64>() / count as f64;
    // One more fight, as far from the mean as can be, keeps a run of equal results from looking certain.
    statistics::mean(mean, 1.0 + values.map(|value| (value - mean).powi(2)).sum::<f64>(), count as u64)
}

impl Analysis<'_> {
    fn runs(&self) -> u64 {
        self.watched.scores.len() as u64
    }

    fn side_name(&self, side: usize) -> String {
        self.fight.scenario.sides[side].name.clone()
    }

    fn is_hero(&self, side: usize) -> bool {
        side == self.fight.best[0]
    }

    /// The odds when every side keeps to its defaults, with only the measure that is played for.
    fn usual_odds(&self) -> Result<Odds> {
        let (scenario, aim) = (self.fight.scenario, self.fight.aim.as_ref());
        let measure = aim.and_then(|aim| scenario.aims().find(|(name, _)| *name == aim.measure));
        let measures = Vec::from_iter(measure.map(|(name, span)| (name.to_owned(), span)));
        let usual = Plan { request: Request::Auto, best: Vec::new(), think: None, ..self.plan.clone() };
        let odds = crate::odds::odds(&Scenario { measures, best: Vec::new(), ..scenario.clone() }, &usual, None)?;
        if odds.partial { Err(Error::interrupted()) } else { Ok(odds) }
    }

    /// A side's score in some odds, and its margin. A measure counts as 0 in a fight that has no value for it.
    fn score_in(&self, odds: &Odds, side: usize) -> [f64; 2] {
        let Some(Aim { measure, .. }) = &self.fight.aim else {
            let (wins, halves) = (odds.wins[side], (odds.draw.p + odds.unfinished.p) / 2.0);
            return [wins.p + halves, wins.estimate().margin().max(odds.draw.estimate().margin())];
        };
        let Some(mean) = odds.measures[measure].as_ref().map(|it| it.estimate()) else { return [0.0; 2] };
        let met = odds.conditions.get(measure).and_then(|condition| condition.chance).map(|it| it.estimate());
        let (share, doubt) = met.map_or((1.0, 0.0), |met| (met.mean, met.margin()));
        [mean.mean * share * (1.0 - odds.unfinished.p), libm::hypot(mean.margin() * share, mean.mean * doubt)]
    }

    fn sides(&self) -> Result<Vec<SideScore>> {
        let (odds, scores) = (self.usual_odds()?, self.watched.scores.values().copied());
        let score =
            self.best.player.strategy().map_or_else(|| sampled(scores), |it| exact(it.score(), it.could_gain()));
        let [least, most] = if self.fight.aim.is_some() { [f64::MIN, f64::MAX] } else { [0.0, 1.0] };
        let around =
            |mean: f64, margin: f64| Mean { mean, low: (mean - margin).max(least), high: (mean + margin).min(most) };
        let sides = self.fight.best.iter().map(|&side| {
            let [default, margin] = self.score_in(&odds, side);
            let best = match self.fight.aim {
                Some(_) => self.fight.sign_for(self.fight.best[0]) * score.mean,
                None if self.is_hero(side) => score.mean,
                None => 1.0 - score.mean,
            };
            let (gain, doubt) = (self.fight.sign_for(side) * (best - default), libm::hypot(margin, score.margin()));
            SideScore {
                side: self.side_name(side),
                default: around(default, margin),
                best: around(best, score.margin()),
                gain: Mean { mean: gain, low: gain - doubt, high: gain + doubt },
            }
        });
        Ok(sides.collect())
    }

    /// What each ban costs, and whether that was interrupted.
    fn bans(&self) -> Result<(BTreeMap<Ban, Mean>, bool)> {
        let is_searched = self.best.play.think.is_some();
        // A search is too slow to try what it never takes.
        let mut options: Vec<_> =
            self.watched.options.iter().filter(|(_, uses)| uses.taken > 0 || !is_searched).collect();
        options.order_by_key(|(_, uses)| std::cmp::Reverse(uses.taken));
        let mut costs = BTreeMap::new();
        for (&ban, _) in options.into_iter().take(MOST_BANS[usize::from(is_searched)]) {
            match self.cost_of(ban) {
                Ok(cost) => _ = costs.insert(ban, cost),
                Err(error) if error.kind() == ErrorKind::Interrupted => return Ok((costs, true)),
                Err(error) => return Err(error),
            }
        }
        Ok((costs, false))
    }

    fn cost_of(&self, ban: Ban) -> Result<Mean> {
        let sign = if self.is_hero(ban.side) { 1.0 } else { -1.0 };
        if let Some(strategy) = self.best.player.strategy() {
            let [without, doubt] =
                solving::within_budget(self.fight, None, self.plan, |budget| strategy.score_without(ban, budget))?;
            let (cost, doubt) = (sign * (strategy.score() - without), doubt + strategy.could_gain());
            return Ok(exact(if cost > ROUNDING + doubt { cost } else { 0.0 }, doubt));
        }
        let without =
            watch(self.fight, &Best::with_ban(self.fight.scenario, Some(ban), self.plan)?, self.runs(), self.plan)?;
        let pairs = self.watched.scores.values().zip(without.scores.values());
        Ok(sampled(pairs.map(|(with, without)| sign * (with - without))))
    }

    fn decisions(&self, bans: &BTreeMap<Ban, Mean>) -> Vec<Decision> {
        let decisions = self.watched.decisions.iter().map(|(&[side, decision], &[met, right])| {
            let mut options: Vec<_> =
                self.watched.options.iter().filter(|(ban, _)| [ban.side, ban.decision] == [side, decision]).collect();
            options.order_by_key(|(_, uses)| std::cmp::Reverse(uses.taken));
            let options = options.into_iter().map(|(ban, uses)| OptionUse {
                name: self.fight.draft.option_name(decision, ban.key),
                offered: uses.offered as f64 / met as f64,
                best: uses.best as f64 / uses.offered as f64,
                taken: uses.taken as f64 / uses.offered as f64,
                is_always_best: uses.worse + uses.mixed == 0 && uses.best > 0,
                is_never_best: uses.best == 0 && uses.worse > 0,
                ban_costs: bans.get(ban).copied(),
            });
            Decision {
                side: self.side_name(side),
                name: self.fight.scenario.rules.decisions[decision].name.clone(),
                per_fight: met as f64 / self.runs() as f64,
                default_is_best: right as f64 / met as f64,
                options: options.collect(),
            }
        });
        decisions.collect()
    }

    fn mistakes(&self) -> Result<Vec<Mistake>> {
        let mut costliest: Vec<_> = self.watched.mistakes.iter().filter(|(_, losses)| losses.total > 0).collect();
        costliest.order_by_key(|(_, losses)| std::cmp::Reverse(losses.total));
        let mut mistakes = Vec::new();
        for (&(Ban { side, decision, key }, better), losses) in costliest.into_iter().take(MOST_MISTAKES) {
            let (run, place) = losses.worst.1.0;
            let mut replay = tell::replay_by(self.fight.scenario, Some(self.best), run + 1, self.plan)?;
            mistakes.push(Mistake {
                side: self.side_name(side),
                decision: self.fight.scenario.rules.decisions[decision].name.clone(),
                default: self.fight.draft.option_name(decision, key),
                better: self.fight.draft.option_name(decision, better),
                per_fight: losses.times as f64 / self.runs() as f64,
                loss: losses.total as f64 / PARTS / losses.times as f64,
                run: run + 1,
                worst: replay.choices.swap_remove(place),
            });
        }
        Ok(mistakes)
    }
}
