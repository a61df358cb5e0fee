//! Samples every scenario with the same runs.

use std::ops::Range;

use warodds_engine::sample::{Figures, Sampler, Stop, Totals};

use super::moments::Moments;
use super::question::{Ready, Runs, SameLuck};
use crate::common::error::{Error, Result};
use crate::odds::effort::{affordable_runs, runs_in};
use crate::odds::figures::Odds;
use crate::odds::{sampled, statistics};
use crate::run::plan::{Plan, Progress, Request};
use crate::run::survey::Survey;
use crate::scenario::fight::Fight;

const FIRST_WAVE: u64 = 100;
const BATCHES_IN_WAVE: u64 = 256;

/// The odds of each fight, and the moments of each shared figure.
pub(super) fn sample(fights: &[Fight], mut question: SameLuck, plan: &Plan) -> Result<(Vec<Odds>, Vec<Moments>)> {
    let (first, mut plan) = (fights[0].scenario, plan.clone());
    let mut ready = question.ready(first, &plan)?;
    let thinks: Vec<Option<u32>> = ready.iter().map(|ready| ready.best.as_ref()?.play.think).collect();
    // If one must be searched, so are all.
    plan.think = thinks.iter().copied().max().flatten();
    if thinks.iter().any(|&think| think != plan.think) {
        question.ready = Default::default();
        ready = question.ready(first, &plan)?;
    }
    let runs = runs(&ready, &plan);
    let mut totals: Vec<Totals> = ready.iter().map(|ready| Totals::new(Figures::of(&ready.program))).collect();
    let (mut moments, mut stop) = (vec![Moments::default(); question.shared.len()], Stop::Done);
    while totals[0].runs < runs && stop == Stop::Done {
        let (done, growth) = (totals[0].runs, if totals.iter().all(|totals| totals.cut_off == 0) { 32 } else { 2 });
        let end = runs.min(done.saturating_mul(growth).max(FIRST_WAVE));
        let parts = parts(done..end, plan.cluster.as_ref().map_or(plan.threads, |cluster| cluster.slots()));
        let survey = Survey::new(first, &question, &parts, Progress { unit: "runs", done, total: Some(runs) }, &plan);
        let answers = plan.cluster.as_deref().map_or_else(|| survey.side_by_side(), |cluster| survey.on(cluster));
        for answer in answers.into_iter().map_while(|answer| answer) {
            let (more, batches) = answer?;
            for (totals, more) in totals.iter_mut().zip(more) {
                totals.merge(more);
            }
            for (figure, more) in batches.into_iter().flat_map(|batch| batch.into_iter().enumerate()) {
                moments[figure].merge(more);
            }
        }
        let is_wasteful = |(ready, totals): (&Ready, &Totals)| {
            Sampler::new(&ready.program, ready.max_steps).has_wasted_enough(totals.cut_off)
        };
        if totals[0].runs < end || survey.is_cancelled() && end < runs {
            stop = Stop::Interrupted;
        } else if end < runs && ready.iter().zip(&totals).any(is_wasteful) {
            stop = Stop::TooManyCutOff;
        }
    }
    if totals[0].runs == 0 {
        return Err(Error::interrupted());
    }
    let odds = fights.iter().zip(ready.iter()).zip(&totals).map(|((fight, ready), totals)| {
        sampled::report(fight, &ready.program, totals, stop, ready.best.as_ref(), &plan)
    });
    Ok((odds.collect(), moments))
}

fn runs(ready: &[Ready], plan: &Plan) -> u64 {
    let affordable = |ready: &Ready| match &ready.best {
        Some(best) => affordable_runs(&ready.program, best, 2),
        None => runs_in(1.0, &ready.program),
    };
    match plan.request {
        Request::Runs(runs) => runs,
        Request::Within(margin) => statistics::runs_for(0.5, margin),
        Request::Auto | Request::Exact => ready.iter().map(affordable).min().unwrap_or(FIRST_WAVE),
    }
}

/// Cuts a wave into whole batches for so many threads or workers.
fn parts(wave: Range<u64>, slots: usize) -> Vec<Runs> {
    /// A part prepares its machine code anew, which fewer runs than this may not repay.
    const RUNS_WORTH_A_PART: u64 = 10_000;
    let (runs, slots) = (wave.end - wave.start, slots.max(1) as u64);
    let (in_batch, parts) = (runs.div_ceil(BATCHES_IN_WAVE), slots * (runs / slots / RUNS_WORTH_A_PART).clamp(1, 32));
    let size = in_batch * runs.div_ceil(in_batch).div_ceil(parts);
    let part = |start: u64| Runs { numbers: start..wave.end.min(start + size), in_batch };
    wave.clone().step_by(size as usize).map(part).collect()
}
