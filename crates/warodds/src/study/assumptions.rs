//! The odds again under each alternative to what the rules assume, on the same luck.

use warodds_engine::influence::Influence;
use warodds_lang::rules::Assumption;
use warodds_lang::types::RecordId;

use super::base::Study;
use super::base::point::FullOdds;
use super::base::vary::{Settings, to_json};
use crate::odds::figures::{Alternative, Odds};
use crate::run::plan::{Plan, Request};
use crate::scenario::unused::changes::{Finding, Variant, findings};
use crate::scenario::{Scenario, writing};

/// Together the alternatives get half as many runs as the answer itself, within these bounds for each.
const RUNS: std::ops::RangeInclusive<u64> = 1000..=20_000;

/// An alternative, with the scenario as it has it.
struct Candidate<'a> {
    label: &'a str,
    key: &'a str,
    value: String,
    scenario: Scenario,
}

/// A search for best play costs too much to repeat, so odds that rest on one get none.
pub(crate) fn add_to(odds: &mut Odds, scenario: &Scenario, plan: &Plan) {
    if plan.request != Request::Auto || odds.partial || odds.play.as_ref().is_some_and(|play| play.think.is_some()) {
        return;
    }
    let scenario = &Scenario { is_judged: odds.verdict.is_some(), ..scenario.clone() };
    let candidates = that_matter(scenario, plan);
    if candidates.is_empty() {
        return;
    }
    let share = |runs: u64| (runs / 2 / candidates.len() as u64).clamp(*RUNS.start(), *RUNS.end());
    let request = odds.runs.map_or(Request::Auto, |runs| Request::Runs(share(runs)));
    let study = Study::new(&Plan { request, has_tables: false, ..plan.clone() });
    let points = Vec::from_iter(candidates.iter().map(|it| vec![format!("{}={}", it.key, it.value)]));
    let answers = study.ask(scenario, &FullOdds { points: points.len() }, &points);
    for (Candidate { label, key, value, scenario }, answer) in candidates.into_iter().zip(answers) {
        match answer {
            Some(Ok(other)) => {
                let (units, summons, warnings) = Default::default();
                let other = Odds { units, summons, warnings, ..other.of(&scenario, &study.plan) };
                let set = Settings::from_iter([(key.into(), to_json(&value))]);
                odds.assumptions.push(Alternative { label: label.into(), set, odds: other });
            }
            Some(Err(error)) => odds.warnings.push(format!("there are no odds for if {label}: {}", error.summary())),
            None => odds.warnings.push(format!("interrupted before the odds for if {label}")),
        }
    }
}

/// Those of params that the scenario leaves open, unless they are proved to make no difference to this fight.
fn that_matter<'a>(scenario: &'a Scenario, plan: &Plan) -> Vec<Candidate<'a>> {
    let (rules, mut all) = (&*scenario.rules, Vec::new());
    for Assumption { param, alternatives } in
        rules.assumptions.iter().filter(|it| scenario.where_param_is_given(it.param).is_none())
    {
        let field = &rules.record(RecordId::PARAMS).fields[*param];
        for (label, value) in alternatives.iter().filter(|(_, value)| *value != scenario.params.parts()[*param]) {
            let value = writing::to_plain(rules, &field.ty, value);
            let changed = scenario.with(&[format!("{}={value}", field.key)]).ok();
            all.extend(changed.map(|scenario| Candidate { label, key: &field.key, value, scenario }));
        }
    }
    if all.is_empty() {
        return all;
    }
    let variants = all.iter().map(|it| Variant::of(scenario, std::slice::from_ref(&it.scenario))).collect();
    let found = findings(scenario, variants, plan.best_in(scenario));
    all.into_iter()
        .zip(found)
        .filter(|(_, finding)| *finding == Finding::Of(Influence::Possible))
        .map(|it| it.0)
        .collect()
}
