//! Some scenarios side by side, and how each differs from the first.
//!
//! All are solved if all can be. Otherwise they share one [`sample`], whose [`question`] fights each run in every scenario.
//! The [`moments`] of those pairs give the intervals of the [`result`].

mod moments;
mod question;
pub(crate) mod result;
mod sample;

use indexmap::IndexSet;

use crate::common::command;
use crate::common::error::{Error, Result};
use crate::common::text::{listed, visible};
use crate::odds;
use crate::odds::figures::{Mean, Odds, Probability};
use crate::odds::rare::FEW_EVENTS;
use crate::run::about;
use crate::run::parcel::Companion;
use crate::run::plan::Plan;
use crate::run::worker::{Known, known};
use crate::scenario::Scenario;
use crate::scenario::fight::Fight;
use crate::study::base::target::Target;
use moments::Moments;
use question::{SameLuck, Shared};
use result::{Compared, Comparison, Difference, Trend};

pub(super) const QUESTIONS: &[Known] = &[known::<SameLuck>()];

const MOST_SCENARIOS: usize = 26;

pub(crate) fn compare(scenarios: &[Scenario], plan: &Plan) -> Result<Comparison> {
    match scenarios.len() {
        ..2 => return Err(Error::input(command::COMPARE_WITH_SOMETHING)),
        2..=MOST_SCENARIOS => {}
        _ => return Err(Error::input(format!("at most {MOST_SCENARIOS} scenarios can be compared at once"))),
    }
    let titles = titles(scenarios);
    let fights = scenarios
        .iter()
        .zip(&titles)
        .map(|(scenario, title)| plan.fight(scenario).map_err(|error| error.hint(format!("this is in {title}"))));
    let fights = fights.collect::<Result<Vec<_>>>()?;
    let figures = |fight: &Fight| [Target::all(fight.scenario, &fight.yes_no), vec![Target::unfinished()]].concat();
    let targets: Vec<Vec<Target>> = fights.iter().map(figures).collect();
    let shared = shared(&targets);
    let (mut all_odds, moments) = match solved(&fights, plan)? {
        Some(all_odds) => (all_odds, Vec::new()),
        None => {
            let others = scenarios[1..].iter().cloned().map(Companion).collect();
            let question =
                SameLuck { others, targets: targets.clone(), shared: shared.clone(), ready: Default::default() };
            sample::sample(&fights, question, plan)?
        }
    };
    for (odds, scenario) in all_odds.iter_mut().zip(scenarios) {
        odds.warnings.extend(scenario.unused_inputs(plan.best_in(scenario)));
    }
    let differences = shared
        .iter()
        .enumerate()
        .filter_map(|(number, &shared)| difference(shared, &targets, &all_odds, moments.get(number)));
    let Odds { method, runs, seed, partial, .. } = all_odds[0];
    Ok(Comparison {
        method,
        runs,
        seed,
        differences: differences.collect(),
        partial,
        warnings: warnings(scenarios, &titles, &targets, &all_odds),
        command: command_line(scenarios, seed, plan),
        scenarios: titles.into_iter().zip(all_odds).map(|(title, odds)| Compared { title, odds }).collect(),
    })
}

fn shared(targets: &[Vec<Target>]) -> Vec<Shared> {
    let mut shared = Vec::new();
    for (scenario, own) in targets.iter().enumerate().skip(1) {
        for (base, target) in targets[0].iter().enumerate() {
            shared.extend(own.iter().position(|own| own.matches(target)).map(|figure| Shared {
                scenario,
                figure,
                base,
            }));
        }
    }
    shared
}

/// `None` unless all are.
fn solved(fights: &[Fight], plan: &Plan) -> Result<Option<Vec<Odds>>> {
    let mut all = Vec::new();
    for fight in fights {
        let Some(odds) = odds::solve_unless_sampled(fight, plan)? else { return Ok(None) };
        all.push(odds);
    }
    Ok(Some(all))
}

fn difference(
    shared: Shared,
    targets: &[Vec<Target>],
    all_odds: &[Odds],
    moments: Option<&Moments>,
) -> Option<Difference> {
    let (figure, base) = (&targets[shared.scenario][shared.figure], &targets[0][shared.base]);
    let (new, old) = (figure.of(&all_odds[shared.scenario])?, base.of(&all_odds[0])?);
    let Mean { mean, low, high } = match moments.zip(all_odds[0].runs) {
        Some((moments, runs)) => moments.difference(new.mean, old.mean, runs),
        None => Mean { mean: new.mean - old.mean, low: new.low - old.high, high: new.high - old.low },
    };
    let verdict = match moments {
        _ if low > 0.0 => Trend::Higher,
        _ if high < 0.0 => Trend::Lower,
        Some(moments) if !moments.are_all_equal() => Trend::Noise,
        _ => Trend::Same,
    };
    let reach = if figure.is_chance { 1.0 } else { f64::INFINITY };
    let delta =
        Probability { p: if verdict == Trend::Same { 0.0 } else { mean }, low: low.max(-reach), high: high.min(reach) };
    Some(Difference {
        scenario: shared.scenario,
        name: figure.name.clone(),
        delta,
        verdict,
        base: base.clone(),
        figure: figure.clone(),
    })
}

/// How many settings all the scenarios start with.
fn common_settings(scenarios: &[Scenario]) -> usize {
    let first = &scenarios[0].settings;
    (0..first.len())
        .take_while(|&place| scenarios.iter().all(|other| other.settings.get(place) == Some(&first[place])))
        .count()
}

/// Each has its settings beyond the common ones, and its file's name if another file has the same title.
fn titles(scenarios: &[Scenario]) -> Vec<String> {
    let title = |scenario: &Scenario| {
        let is_shared = scenarios.iter().any(|other| other.title() == scenario.title() && other.name != scenario.name);
        let name = if is_shared { &scenario.name } else { scenario.title() };
        let (mut own, in_force) =
            (scenario.settings[common_settings(scenarios)..].to_vec(), scenario.settings_in_force());
        own.retain(|setting| in_force.contains(setting));
        if own.is_empty() { name.to_owned() } else { format!("{name} with {}", own.join(", ")) }
    };
    scenarios.iter().map(title).collect()
}

/// One that is about some of the scenarios starts with their letters.
fn warnings(scenarios: &[Scenario], titles: &[String], targets: &[Vec<Target>], all_odds: &[Odds]) -> Vec<String> {
    let mut warnings = Vec::new();
    // A difference's own interval allows for rare events.
    let all = all_odds.iter().flat_map(|odds| &odds.warnings).filter(|warning| !warning.contains(FEW_EVENTS));
    for warning in IndexSet::<&String>::from_iter(all) {
        let whose = ('A'..='Z').zip(all_odds).filter(|(_, odds)| odds.warnings.contains(warning));
        let letters: Vec<String> = whose.map(|(letter, _)| letter.into()).collect();
        warnings.push(if letters.len() == all_odds.len() {
            warning.clone()
        } else {
            format!("in {}, {warning}", letters.join(" and "))
        });
    }
    let formula = |scenario: &'_ Scenario, name: &str| {
        let span = scenario.measures.iter().find(|(other, _)| other == name)?.1?;
        Some(scenario.sources.text(span.file)[span.bytes()].split_whitespace().collect::<String>())
    };
    for (number, own) in targets.iter().enumerate().skip(1) {
        let is_unshared =
            |target: &&Target| [own, &targets[0]].iter().any(|all| !all.iter().any(|other| other.matches(target)));
        let unshared =
            IndexSet::<&String>::from_iter(targets[0].iter().chain(own).filter(is_unshared).map(|target| &target.name));
        if !unshared.is_empty() {
            let names = listed(&Vec::from_iter(unshared), 8);
            warnings.push(format!(
                "{names} cannot be compared: only one of the first scenario and {} has each",
                titles[number]
            ));
        }
        for target in own.iter().filter(|target| target.is_measure()) {
            let formulas = formula(&scenarios[0], &target.name).zip(formula(&scenarios[number], &target.name));
            if formulas.is_some_and(|(first, own)| first != own) {
                warnings.push(format!("`{}` has another formula in {}", target.name, titles[number]));
            }
        }
    }
    warnings.iter().map(|warning| visible(warning).into()).collect()
}

/// A command can give settings to all, and further ones to all but the first.
fn command_line(scenarios: &[Scenario], seed: Option<u64>, plan: &Plan) -> String {
    let (common, own) = scenarios[1].settings.split_at(common_settings(scenarios));
    let mut names: Vec<&str> = scenarios.iter().map(|scenario| scenario.name.as_str()).collect();
    if names.len() == 2 && names[0] == names[1] && !own.is_empty() {
        names.pop();
    }
    let mut inputs: Vec<_> = common.iter().map(|setting| ("set", Some(setting.clone()))).collect();
    inputs.extend(own.iter().map(|setting| ("with", Some(setting.clone()))));
    inputs.extend(about::method_inputs(seed, plan));
    let is_expressible =
        scenarios[0].settings == common && scenarios[1..].iter().all(|other| other.settings == scenarios[1].settings);
    if is_expressible { command::line("compare", &names, &inputs) } else { String::new() }
}
