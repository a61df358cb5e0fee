//! Small changes that make the units of a library even.
//!
//! Each unit has some [`dials`]. A [`search`] turns them, going by matches in an [`arena`]. The [`result`] is checked on runs that
//! had no part in that.

mod arena;
mod dials;
pub(crate) mod result;
mod search;

use crate::common::command;
use crate::common::error::{Error, Result};
use crate::common::text::folded;
use crate::run::about::About;
use crate::run::parcel;
use crate::run::plan::Plan;
use crate::scenario::lineup::Army;
use crate::scenario::wanted::{Wanted, split_name};
use crate::scenario::{Scenario, armies, path, rewriting};
use crate::study::base::Study;
use crate::study::base::bouts::Bouts;
use crate::study::base::vary::to_json;
use arena::{Arena, Table, mean_of};
use dials::{Build, Dial};
use result::{Adjustment, Balance, BalanceGoal, BalancedMatch, BalancedUnit};
use search::{Search, unchanged};

const MOST_UNITS: u128 = 200;
/// The part of the band that each attempt aims for. An attempt whose answer fails its check is followed by the next.
const AIMS: [f64; 3] = [0.7, 0.6, 0.5];

pub(crate) fn balance(all: &Scenario, varied: &[&str], written_goal: &str, plan: &Plan) -> Result<Balance> {
    let (study, warnings, goal) =
        (Study::new(plan), [armies::unbought(all)?, all.plain_warnings()].concat(), goal(written_goal)?);
    let named = Vec::from_iter(armies::bought(all).map(|(army, entry)| (army, entry.name())));
    study.refuse_if_too_large(named.len() as u128, MOST_UNITS, "units to balance", command::FEWER_TO_BALANCE)?;
    let (mut dials, (armies, names)): (_, (Vec<Army>, Vec<&str>)) =
        (dials::of(all, &named, varied)?, named.iter().copied().unzip());
    let runs = runs_for(goal, armies.len());
    let arena = |attempt: usize, runs: u64| {
        Arena::new(
            all,
            &armies,
            Bouts::by(plan, runs),
            Plan { seed: plan.seed.wrapping_add(attempt as u64), ..plan.clone() },
        )
    };
    let (mut arena_now, mut builds) = (arena(0, runs), Vec::from_iter(dials.iter().map(|own| unchanged(own))));
    let before = arena_now.table(&dials, &builds)??;
    search::find_slopes(&mut arena_now, &mut dials)?;
    let mut table = before.clone();
    for (attempt, aim) in AIMS.into_iter().enumerate() {
        let goal_now = if arena_now.question.runs.is_some() { narrowed(goal, aim) } else { goal };
        let mut search = Search { arena: &mut arena_now, dials: &dials, goal: goal_now, builds, table };
        if !is_met(goal, &search.table) {
            if attempt == 0 {
                search.level()?;
            }
            search.mend()?;
            search.retreat()?;
        }
        let seems_met = is_met(goal, &search.table);
        builds = search.builds;
        arena_now = arena(attempt + 1, 4 * runs);
        table = arena_now.table(&dials, &builds)??;
        if is_met(goal, &table) || !seems_met {
            break;
        }
    }
    let (mut matches, mut drawn) = (Vec::new(), 0);
    for (a, b) in (0..names.len()).flat_map(|a| (a + 1..names.len()).map(move |b| (a, b))) {
        let [first, second] = [a, b].map(|unit| (unit, builds[unit].clone()));
        let score = arena_now.score(&first, &second)?;
        drawn += usize::from(arena_now.is_mostly_drawn(&first, &second)?);
        matches.push(BalancedMatch { first: names[a].into(), second: names[b].into(), before: before[a][b], score });
    }
    let unit = |unit: usize| BalancedUnit {
        name: names[unit].into(),
        before: mean_of(&before[unit]),
        score: mean_of(&table[unit]),
    };
    let inputs = Vec::from_iter(varied.iter().map(|&text| ("vary", text)).chain([("goal", written_goal)]));
    let of_draws = (drawn > 0).then(|| {
        let all = matches.len();
        format!("in {drawn} of the {all} matches, most fights are draws: those count as even, but nobody wins them")
    });
    let warnings = Vec::from_iter(of_draws.into_iter().chain(warnings));
    Ok(Balance {
        seed: plan.seed,
        goal,
        reached: is_met(goal, &table),
        changes: changes(&names, &dials, &builds),
        units: (0..names.len()).map(unit).collect(),
        matches,
        runs: arena_now.question.runs,
        cycle: cycle(goal, &table).into_iter().flatten().map(|unit| names[unit].into()).collect(),
        warnings: study.warnings(warnings, arena_now.play.as_ref(), &[], arena_now.cut_off),
        library: library(all, &named, &dials, &builds),
        about: About::of_library(all, "balance", &inputs, plan).with(arena_now.play).into(),
    })
}

fn goal(text: &str) -> Result<BalanceGoal> {
    let wrong =
        || Error::input(format!("the goal is as in `matchups=45%..55%` or `scores=48%..52%`, and not `{text}`"));
    let (name, band) = split_name(text).ok_or_else(wrong)?;
    let is_of_matchups = match folded(name).as_str() {
        "matchups" | "matchup" | "matches" => true,
        "scores" | "score" => false,
        _ => return Err(wrong()),
    };
    match Wanted::parse(band).map_err(Error::input)? {
        Wanted::Within(band) if band.low < 0.5 && 0.5 < band.high => {
            Ok(BalanceGoal { is_of_matchups, low: band.low.max(0.0), high: band.high.min(1.0) })
        }
        _ => Err(wrong().hint("one unit's gain is another's loss, so the band has 50% inside it".to_owned())),
    }
}

fn narrowed(goal: BalanceGoal, part: f64) -> BalanceGoal {
    let [low, high] =
        [goal.low, goal.high].map(|end| if end == 0.0 || end == 1.0 { end } else { 0.5 + part * (end - 0.5) });
    BalanceGoal { low, high, ..goal }
}

/// So many that the standard error of a score, 0.5 / √(2 runs), is a sixth of the way from 50% to the band's end.
fn runs_for(goal: BalanceGoal, units: usize) -> u64 {
    let (room, opponents) =
        ((0.5 - goal.low).min(goal.high - 0.5), if goal.is_of_matchups { 1.0 } else { (units - 1) as f64 });
    // All matches have the same luck, so a mean over them gains less than it would from as many more runs.
    ((4.5 / (room * room) / opponents.sqrt()) as u64).clamp(400, 50_000)
}

fn is_met(goal: BalanceGoal, table: &Table) -> bool {
    let is_within = |score: f64| goal.excess(score) == 0.0;
    table.iter().all(|row| {
        if goal.is_of_matchups { row.iter().all(|&score| is_within(score)) } else { is_within(mean_of(row)) }
    })
}

/// The three units that most clearly beat each other in a circle. To make one of them stronger mends one match and spoils another.
fn cycle(goal: BalanceGoal, table: &Table) -> Option<[usize; 3]> {
    let beaten = |a: usize| {
        (0..table.len()).filter(move |&b| goal.is_of_matchups && table[a][b] > 0.5 && goal.excess(table[a][b]) > 0.0)
    };
    let circles = (0..table.len()).flat_map(|a| beaten(a).flat_map(move |b| beaten(b).map(move |c| [a, b, c])));
    let weakest = |&[a, b, c]: &[usize; 3]| table[a][b].min(table[b][c]).min(table[c][a]);
    circles
        .filter(|&[a, b, c]| a < b.min(c) && beaten(c).any(|other| other == a))
        .max_by(|a, b| weakest(a).total_cmp(&weakest(b)))
}

fn changes(names: &[&str], dials: &[Vec<Dial>], builds: &[Build]) -> Vec<Adjustment> {
    let all = names
        .iter()
        .zip(dials)
        .zip(builds)
        .flat_map(|((name, dials), build)| dials.iter().zip(build).map(move |it| (name, it)));
    let change = |(name, (dial, &place)): (&&str, (&Dial, &usize))| {
        (place != dial.own).then(|| Adjustment {
            unit: (*name).into(),
            stat: dial.stat.clone(),
            from: to_json(&dial.values[dial.own]),
            to: to_json(&dial.values[place]),
            share: dial.shares[place],
            is_at_limit: place == 0 || place + 1 == dial.values.len(),
        })
    };
    all.filter_map(change).collect()
}

/// The new text is read again, and must give the very units that were checked.
fn library(all: &Scenario, named: &[(Army, &str)], dials: &[Vec<Dial>], builds: &[Build]) -> Result<String> {
    let (mut values, mut kept, mut wanted) = (Vec::new(), Vec::new(), all.clone());
    for ((&(army, name), dials), build) in named.iter().zip(dials).zip(builds) {
        for (dial, &place) in dials.iter().zip(build) {
            let value = rewriting::NewValue { entry: army.unit, stat: &dial.stat, text: &dial.values[place] };
            if place == dial.own {
                kept.push(value);
            } else {
                wanted = wanted.with(&[format!("{}.{}={}", path::quoted(name), value.stat, value.text)])?;
                values.push(value);
            }
        }
    }
    loop {
        let text = rewriting::library_with(all, &values)?;
        let read = parcel::with_own_text(all, &text)?;
        let Some(entry) = read.entries().zip(wanted.entries()).position(|(new, old)| new.stats != old.stats) else {
            return Ok(text);
        };
        // A unit that is like a changed one needs its old values written out.
        let before = values.len();
        values.extend(kept.extract_if(.., |value| value.entry == entry));
        if values.len() == before {
            let name = all.entries().nth(entry).map_or("", |entry| entry.name());
            let error =
                Error::input(format!("the library cannot be written, since `{name}` would not be as it was checked"));
            return Err(error.hint(
                "it may be like a unit that is changed, or have a stat that is set: give it its own values".to_owned(),
            ));
        }
    }
}
