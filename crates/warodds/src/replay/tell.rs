//! Fights one run, and writes down what happens in it.

use std::cell::Cell;

use indexmap::IndexMap;
use warodds_engine::Purpose;
use warodds_engine::replay::{Interpreter, Step, Tracer};
use warodds_engine::sample::Failure;

use super::choices::{self, Played};
use super::recording::{Recording, Track};
use super::story::{LineKind, Outcome, Replay, UnitStory};
use crate::common::command;
use crate::common::error::{Error, Result};
use crate::common::text::counted;
use crate::odds::figures::Plain;
use crate::run::about::About;
use crate::run::best::Best;
use crate::run::plan::{Plan, Request};
use crate::run::result::Play;
use crate::scenario::Scenario;
use crate::scenario::fight::Fight;

pub(crate) fn replay(scenario: &Scenario, run: u64, plan: &Plan) -> Result<Replay> {
    check_run(run)?;
    replay_by(scenario, Best::find(scenario, plan)?.as_ref(), run, plan)
}

pub(crate) fn replay_by(scenario: &Scenario, best: Option<&Best>, run: u64, plan: &Plan) -> Result<Replay> {
    // Only a solved play needs the method again.
    let request = if best.is_some() && plan.request == Request::Exact { Request::Exact } else { Request::Auto };
    let asked = Plan { request, think: best.and_then(|best| best.play.think), ..plan.clone() };
    let about = About::new(scenario, "replay", &[("run", &run.to_string())], Some(plan.seed), &asked);
    let about = about.with(best.map(|best| best.play.clone()));
    let was_stopped = Cell::new(false);
    let go_on = || {
        was_stopped.set(was_stopped.get() || !plan.report("runs", 0, Some(1)));
        !was_stopped.get()
    };
    let fight = scenario.fight_with(plan.max_steps, false, plan.best_in(scenario))?;
    let played = best.map(|best| choices::play(&fight, &best.player, [plan.seed, run - 1], &go_on));
    let replay = tell_while(&go_on, &fight, [plan.seed, run], played.unwrap_or_default(), true, about);
    if was_stopped.get() { Err(Error::interrupted()) } else { Ok(replay) }
}

pub(super) fn check_run(run: u64) -> Result<()> {
    if (1..1 << 62).contains(&run) { Ok(()) } else { Err(Error::input("runs are numbered from 1, and below 2^62")) }
}

pub(super) fn tell(fight: &Fight, seed: u64, run: u64, with_log: bool, about: About) -> Replay {
    tell_while(&|| true, fight, [seed, run], Played::default(), with_log, about)
}

fn tell_while(
    go_on: &dyn Fn() -> bool,
    fight: &Fight,
    [seed, run]: [u64; 2],
    played: Played,
    with_log: bool,
    about: About,
) -> Replay {
    let (scenario, program) =
        (fight.scenario, fight.draft.program(if with_log { Purpose::Replay } else { Purpose::Sample }));
    let mut recording = Recording::new(fight, program.frame.board.as_deref(), played.choices, with_log);
    let mut interpreter = Interpreter::new(&program);
    interpreter.answers = played.answers.clone();
    // One round of a standstill shows what goes on in all.
    let standstill = program.standstill(seed, run - 1);
    interpreter.last_round = standstill.map_or(i64::MAX, |rounds| rounds + 1);
    let noted = about.plan.has_trace.then(|| fight.with_notes().ok()).flatten();
    let finished = interpreter
        .fight_while(go_on, seed, run - 1, fight.max_steps, &mut |event| {
            if noted.is_none() {
                recording.record(event)
            }
        })
        .map(|ending| ending.is_some());
    if let Some(draft) = noted.filter(|_| go_on()) {
        let mut tracer = Tracer::new(&draft);
        (tracer.answers, tracer.last_round) = (played.answers.clone(), interpreter.last_round);
        // It ends as the plain run did.
        _ = tracer.fight((seed, run - 1, fight.max_steps), true, &mut |step| match step {
            Step::Event(event) => recording.record(event),
            Step::Line(depth, text) => {
                recording.add_line(LineKind::Trace, None, &format!("{}{text}", "  ".repeat(depth)))
            }
        });
    }
    let finished = played.failure.map_or(finished, Err);
    let (ending, mut warnings) = (interpreter.ending(), scenario.plain_warnings());
    warnings.extend(about.play.iter().flat_map(Play::warnings));
    let outcome = match finished {
        Ok(true) if ending.winner().is_some() => Outcome::Win,
        Ok(true) => Outcome::Draw,
        Ok(false) => Outcome::CutOff,
        Err(_) => Outcome::Failed,
    };
    if let Some(rounds) = standstill {
        warnings.push(format!("this fight never ends: from round {} on, no roll can change any health", rounds + 1));
    } else if outcome == Outcome::CutOff {
        warnings.push(format!(
            "this fight did not end within {}: {}",
            counted(fight.max_steps, "step"),
            command::RAISE_STEPS
        ));
    }
    if recording.has_overflowed() {
        warnings.push("health changed more than 25 million times, and the histories stop there".into());
    }
    let has_value = |&(measure, _): &(usize, _)| finished == Ok(true) && ending.counts_for(measure);
    let measures = scenario.measures.iter().enumerate().filter(has_value).map(|(measure, (name, _))| {
        let value = ending.value_of(measure);
        (name.clone(), if fight.yes_no[measure] { (value != 0.0).into() } else { serde_json::json!(Plain(value)) })
    });
    let has_entered =
        |unit: usize| fight.units[unit].template.is_none() || ending.tally(scenario.tallies().count(), unit) > 0;
    let shown: Vec<usize> = (0..fight.units.len()).filter(|&unit| has_entered(unit)).collect();
    for line in &mut recording.log {
        line.unit = line.unit.and_then(|unit| shown.binary_search(&unit).ok());
    }
    let units = fight.units.iter().zip(recording.tracks).enumerate().filter(|&(unit, _)| has_entered(unit));
    let units = units.map(|(unit, (label, Track { history, moves, wounds, .. }))| UnitStory {
        id: label.id.to_string(),
        name: label.name.clone(),
        side: scenario.sides[label.side].name.clone(),
        summoned: label.template.is_some(),
        health: ending.health(unit),
        survives: ending.health(unit) > 0 || ending.is_out(unit),
        tallies: (0..).zip(scenario.tallies()).map(|(tally, name)| (name.into(), ending.tally(tally, unit))).collect(),
        tallies_by_key: IndexMap::from_iter(fight.draft.keyed_tallies().iter().map(|tally| {
            let totals =
                (tally.first..).zip(&tally.keys).map(|(number, key)| (key.to_string(), ending.tally(number, unit)));
            (tally.name.clone(), totals.filter(|&(_, total)| total != 0).collect())
        })),
        history,
        moves,
        wounds,
    });
    Replay {
        seed,
        run,
        outcome,
        endless: standstill.is_some(),
        winner: ending.winner().filter(|_| outcome == Outcome::Win).map(|side| scenario.sides[side].name.clone()),
        rounds: recording.round,
        measures: measures.collect(),
        units: units.collect(),
        log: recording.log,
        map: recording.map,
        choices: recording.choices.into_iter().filter(|choice| choice.options.len() > 1).collect(),
        play: about.play.clone(),
        omitted_lines: recording.omitted,
        about: about.into(),
        warnings,
        error: finished
            .err()
            .map(|diagnostic| fight.failed_run(Failure { run: run - 1, diagnostic }, seed, &played.answers)),
    }
}
