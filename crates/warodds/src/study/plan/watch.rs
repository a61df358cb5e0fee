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
    /// The score of the first side that plays best, by run.
    pub scores: BTreeMap<u64, f64>,
    pub cut_off: u64,
    /// By side and decision: how often it was met, and how often the default was as good as any.
    pub decisions: BTreeMap<[usize; 2], [u64; 2]>,
    pub options: BTreeMap<Ban, Uses>,
    /// By the default, and the key of what was taken in its place.
    pub mistakes: BTreeMap<(Ban, i64), Losses>,
}

#[derive(Default)]
pub(super) struct Uses {
    pub offered: u64,
    pub best: u64,
    pub worse: u64,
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
                if place < MOST_CHOICES && !choice.scores.is_empty() {
                    lock().note(choice, (run, place), is_solved);
                }
                place += 1;
            })?;
            let winner = ending.and_then(|ending| ending.winner());
            lock().scores.insert(run, winner.map_or(0.5, |winner| f64::from(winner == fight.best[0])));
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
    fn note(&mut self, Choice { decision, side, keys, scores, taken }: Choice, place: (u64, usize), is_solved: bool) {
        // A search's scores are only estimates, so what it takes stands for the best.
        let is_best = |option: usize| match is_solved {
            true => scores[option] >= scores[taken] - 1e-12,
            false => option == taken || scores[option] == scores[taken],
        };
        let is_real = !(0..keys.len()).all(is_best);
        let met = self.decisions.entry([side, decision]).or_default();
        *met = [met[0] + 1, met[1] + u64::from(is_best(0))];
        // Options that share a name, as a spell from two slots does, count as one.
        for (_, &key) in keys.iter().enumerate().filter(|&(first, key)| !keys[..first].contains(key)) {
            let is_best = (0..keys.len()).any(|option| keys[option] == key && is_best(option));
            let uses = self.options.entry(Ban { side, decision, key }).or_default();
            uses.offered += 1;
            uses.best += u64::from(is_real && is_best);
            uses.worse += u64::from(!is_best);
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
