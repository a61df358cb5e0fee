//! Watches a player through many fights, and counts what becomes of each option.
//!
//! Sums are integers, so that the order in which threads add to them changes nothing.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use warodds_engine::Purpose;
use warodds_engine::play::{Ban, Choice};
use warodds_engine::sample::{Figures, Sampler, Totals};

use crate::common::error::{Error, Result};
use crate::run::best::Best;
use crate::run::fights;
use crate::run::plan::{Plan, Progress};
use crate::run::tasks::Tasks;
use crate::scenario::fight::Fight;

/// Losses are counted in these parts of a score.
pub(super) const PARTS: f64 = 1e12;
/// A fight with no end would otherwise outweigh all the rest.
const MOST_CHOICES: usize = 10_000;

#[derive(Default)]
pub(super) struct Watched {
    /// The score of the first side that plays best, by run. It is its payoff, if it plays for a measure.
    pub scores: BTreeMap<u64, f64>,
    pub cut_off: u64,
    /// By side and decision: how often it was met, and how often the default was as good as any.
    pub decisions: BTreeMap<[usize; 2], [u64; 2]>,
    pub options: BTreeMap<Ban, Uses>,
    /// By the default, and the key of what was taken in its place.
    pub mistakes: BTreeMap<(Ban, i64), Losses>,
    /// By side and situation, where a side may mix.
    pub mixes: BTreeMap<(usize, u64), Visits>,
}

pub(super) struct Visits {
    pub times: u64,
    /// The earliest run, and the place among that run's choices.
    pub first: (u64, usize),
    pub decision: usize,
    /// By key, the sum of an option's chances.
    pub chances: BTreeMap<i64, u128>,
}

#[derive(Default)]
pub(super) struct Uses {
    pub offered: u64,
    pub best: u64,
    pub worse: u64,
    /// How often it is only a part of the best mix.
    pub mixed: u64,
    pub taken: u64,
}

#[derive(Default)]
pub(super) struct Losses {
    pub times: u64,
    pub total: u128,
    /// The largest, and its run and its place among that run's choices. Of equals, it is the earliest.
    pub worst: (u64, std::cmp::Reverse<(u64, usize)>),
}

pub(super) fn watch(fight: &Fight, best: &Best, runs: u64, plan: &Plan) -> Result<Watched> {
    let (program, watched) = (fight.draft.program(Purpose::Sample), Mutex::new(Watched::default()));
    let (sampler, mut totals) =
        (Sampler::new(&program, fight.max_steps).with(Some(&best.player)), Totals::new(Figures::of(&program)));
    let (lock, is_solved) = (|| watched.lock().unwrap_or_else(PoisonError::into_inner), best.play.think.is_none());
    let mut is_cancelled = false;
    let waves = sampler.in_waves(&mut totals, 0..runs, |totals, wave| {
        let tasks = Tasks::new(wave, Progress { unit: "runs", done: totals.runs, total: Some(runs) }, plan);
        let fought = fights::each(&sampler, &tasks, plan, totals, |fighter, run| {
            let mut place = 0;
            let ending = fighter.fight_telling(plan.seed, run, &mut |choice| {
                if choice.keys.len() == 1 {
                    return;
                }
                if place < MOST_CHOICES && !choice.scores.is_empty() {
                    lock().note(choice, (run, place), is_solved);
                }
                if place < MOST_CHOICES && !choice.chances.is_empty() {
                    lock().note_mix(choice, (run, place));
                }
                place += 1;
            })?;
            let payoff = ending.map_or(0.0, |ending| ending.payoff(fight.best[0]));
            lock().scores.insert(run, if fight.aim.is_some() { payoff } else { 0.5 + payoff / 2.0 });
            Ok(())
        });
        is_cancelled |= tasks.is_cancelled();
        fought
    });
    waves.map_err(|failure| fight.scenario.failed_run(*failure, plan.seed))?;
    if is_cancelled {
        return Err(Error::interrupted());
    }
    Ok(Watched {
        cut_off: totals.cut_off + totals.endless,
        ..watched.into_inner().unwrap_or_else(PoisonError::into_inner)
    })
}

impl Watched {
    fn note_mix(&mut self, Choice { decision, side, keys, chances, situation, .. }: Choice, place: (u64, usize)) {
        let new = || Visits { times: 0, first: place, decision, chances: BTreeMap::new() };
        let visits = self.mixes.entry((side, situation)).or_insert_with(new);
        (visits.times, visits.first) = (visits.times + 1, visits.first.min(place));
        for (&key, chance) in keys.iter().zip(chances) {
            *visits.chances.entry(key).or_default() += (chance * PARTS).round() as u128;
        }
    }

    fn note(&mut self, choice: Choice, place: (u64, usize), is_solved: bool) {
        let Choice { decision, side, keys, scores, chances, taken, .. } = choice;
        // A search's scores are only estimates, so what it takes stands for the best.
        let is_best = |option: usize| match is_solved {
            _ if chances.get(option).is_some_and(|&chance| chance > 0.0) => true,
            true => scores[option] >= scores[taken] - 1e-12,
            false => option == taken || scores[option] == scores[taken],
        };
        let is_mixed = chances.get(taken).is_some_and(|&chance| chance < 1.0);
        let is_real = is_mixed || !(0..keys.len()).all(is_best);
        let met = self.decisions.entry([side, decision]).or_default();
        *met = [met[0] + 1, met[1] + u64::from(is_best(0))];
        // Options that share a name, as a spell from two slots does, count as one.
        for (_, &key) in keys.iter().enumerate().filter(|&(first, key)| !keys[..first].contains(key)) {
            let is_best = (0..keys.len()).any(|option| keys[option] == key && is_best(option));
            let uses = self.options.entry(Ban { side, decision, key }).or_default();
            uses.offered += 1;
            uses.best += u64::from(is_real && is_best);
            uses.worse += u64::from(!is_best);
            uses.mixed += u64::from(is_mixed);
            uses.taken += u64::from(keys[taken] == key);
        }
        if !is_best(0) {
            let loss = ((scores[taken] - scores[0]) * PARTS).round() as u64;
            let losses = self.mistakes.entry((Ban { side, decision, key: keys[0] }, keys[taken])).or_default();
            let worst = (loss, std::cmp::Reverse(place));
            losses.worst = if losses.times == 0 { worst } else { worst.max(losses.worst) };
            losses.times += 1;
            losses.total += u128::from(loss);
        }
    }
}
