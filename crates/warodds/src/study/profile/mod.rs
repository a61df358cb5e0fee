//! Finds where a fight's work goes, by interpreting some runs and counting.

pub(crate) mod result;

use warodds_engine::replay::{Part, Profiler};
use warodds_engine::sample::Failure;
use warodds_lang::order::Order;

use crate::common::error::{Error, Result};
use crate::run::about::About;
use crate::run::plan::{Plan, Request};
use crate::scenario::Scenario;
use result::{Profile, ProfilePart, ProfileTrait};

/// Unless a number of runs is asked for, it stops at whichever of these comes first.
const USUAL_RUNS: u64 = 1000;
const USUAL_WORK: u64 = 30_000_000;

pub(crate) fn profile(scenario: &Scenario, plan: &Plan) -> Result<Profile> {
    let (rules, fight) = (&scenario.rules, scenario.fight(plan.max_steps)?);
    let mut profiler = Profiler::new(&fight.with_notes()?, rules);
    let (most_runs, most_work) =
        if let Request::Runs(runs) = plan.request { (runs, u64::MAX) } else { (USUAL_RUNS, USUAL_WORK) };
    let mut runs = 0;
    while runs < most_runs && profiler.parts[0].whole_work < most_work {
        if !plan.report("runs", runs, None) {
            return Err(Error::interrupted());
        }
        let failed = |diagnostic| fight.failed_run(Failure { run: runs, diagnostic }, plan.seed, &[]);
        profiler.fight(plan.seed, runs, fight.max_steps).map_err(failed)?;
        runs += 1;
    }
    let mean = |total: u64| total as f64 / runs as f64;
    let part = |(number, part): (usize, &Part)| ProfilePart {
        name: part.title.clone(),
        place: part
            .function
            .map(|function| rules.functions[function].span)
            .or((number == 0).then_some(rules.battle_span))
            .map(|span| scenario.sources.file_and_line(span)),
        calls: mean(part.calls),
        own_work: mean(part.own_work),
        work: mean(part.whole_work),
        size: part.size,
    };
    let mut parts = Vec::from_iter(
        profiler.parts.iter().enumerate().filter(|(_, part)| part.size > 0 || part.whole_work > 0).map(part),
    );
    parts.order_by(|a, b| b.own_work.total_cmp(&a.own_work).then(b.size.cmp(&a.size)));
    let has_code =
        |number| profiler.parts.iter().any(|part| part.owner == Some(number) && part.size as u64 + part.whole_work > 0);
    let traits = rules.traits.iter().enumerate().filter(|&(number, _)| has_code(number));
    let mut traits = Vec::from_iter(
        traits
            .map(|(number, own)| ProfileTrait { name: own.name.clone(), work: mean(profiler.work_of_traits[number]) }),
    );
    traits.order_by(|a, b| b.work.total_cmp(&a.work));
    let mut warnings = scenario.plain_warnings();
    warnings.extend(
        (!scenario.best.is_empty()).then(|| "this is the work of the defaults, and not of the best play".into()),
    );
    Ok(Profile {
        runs,
        seed: plan.seed,
        work: mean(profiler.parts[0].whole_work),
        size: profiler.parts.iter().map(|part| part.size).sum(),
        memory: profiler.cells() * size_of::<i64>(),
        parts,
        traits,
        warnings,
        about: About::new(scenario, "profile", &[], Some(plan.seed), plan).into(),
    })
}
