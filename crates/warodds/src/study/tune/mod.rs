//! The values that come nearest to some goals.
//!
//! A [`search`] asks the [`question`] at the points that a [`budget`] allows: at all of a small grid, in [`heats`] for
//! [`lines`] of candidates, and otherwise in a [`race`] among those that the [`breeder`] picks. Each [`goal`] goes into a point's
//! [`rank`], and the best points are the [`result`]. To [`fill`] a side, it first finds some [`lineups`] to choose from.

mod breeder;
mod budget;
mod fill;
pub(crate) mod goal;
mod heats;
mod lines;
mod lineups;
mod question;
mod race;
mod rank;
pub(crate) mod result;
mod search;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use indexmap::{IndexMap, IndexSet};
use warodds_lang::order::Order;

use crate::common::command;
use crate::common::error::{Error, Result};
use crate::common::text::grouped;
use crate::odds::figures::Method;
use crate::run::about::About;
use crate::run::plan::{Monitor, Plan, Request};
use crate::run::result::Play;
use crate::run::worker::{Known, known};
use crate::scenario::Scenario;
use crate::study::base::knobs::{self, Knob};
use crate::study::base::point::FullOdds;
use crate::study::base::target::Target;
use crate::study::base::vary::Grid;
use crate::study::base::{Study, futility, unless_all_failed};
use breeder::Place;
use budget::Budgets;
use fill::{Filling, Proposals, Tryouts};
use goal::Goal;
use question::GoalValues;
use rank::Rank;
use result::{Best, Tuning};
use search::Search;

pub(super) const QUESTIONS: &[Known] = &[known::<GoalValues>(), known::<Tryouts>()];

/// A space of at most this many points is searched in full.
const LARGEST_SMALL: usize = 512;
/// A choice among more points than this goes in heats, up to the most.
const FEWEST_IN_HEATS: usize = 24;
const MOST_IN_HEATS: usize = 10_000;
/// The most points that are each held against the budgets.
const MOST_LISTED: u128 = 100_000;
const MOST_ON_TOP: usize = 1000;

/// What a caller asks of a search, as it was written.
pub(crate) struct Asked<'a> {
    pub varied: Vec<&'a str>,
    pub goals: Vec<&'a str>,
    pub budgets: Vec<&'a str>,
    /// A side and the units to fill it from, and a stat with a value for each group of those.
    pub fill: Option<&'a str>,
    pub each: Option<&'a str>,
    pub top: usize,
}

/// What a search goes through.
struct Space {
    /// The caller's, with a verdict if the fight has one.
    scenario: Scenario,
    grid: Grid,
    targets: Vec<Target>,
    /// Those that the grid is made of, if any.
    knobs: Vec<Knob>,
    proposals: Option<Proposals>,
}

impl Space {
    fn of_values(scenario: &Scenario, asked: &Asked, plan: &Plan) -> Result<Self> {
        let scenario = scenario.judged();
        let knobs = if asked.varied.is_empty() { useful_knobs(&scenario, plan)? } else { Vec::new() };
        let varied = asked.varied.iter().map(|&text| text.to_owned()).chain(knobs.iter().map(Knob::varied));
        let grid = Grid::new(&scenario, &Vec::from_iter(varied))?;
        let targets = [Target::all(&scenario, &yes_no(&scenario, &grid, plan)?), vec![Target::unfinished()]].concat();
        Ok(Self { scenario, grid, targets, knobs, proposals: None })
    }

    fn of_lineups(scenario: &Scenario, (asked, fill): (&Asked, &str), study: &Study) -> Result<Self> {
        /// Some themes miss the goals at any strength, so there are this many more than are wanted.
        const SPARE_THEMES: usize = 4;
        const MOST_LINEUPS: usize = 20;
        if asked.top > MOST_LINEUPS {
            return Err(Error::input(format!("a side is filled in at most {MOST_LINEUPS} ways")));
        }
        let (plan, filling) = (&study.plan, Filling::new(scenario, fill, asked.each, study.plan.seed)?);
        let example = filling.example(scenario, plan)?.judged();
        let scenario = Scenario { is_judged: example.is_judged, ..scenario.clone() };
        let targets = [Target::all(&example, &plan.fight(&example)?.yes_no), vec![Target::unfinished()]].concat();
        let (goals, path) = (asked.goals(&targets, &scenario, plan)?, filling.path.clone());
        let proposals = filling.propose((&scenario, study), (&goals, &asked.budgets), asked.top + SPARE_THEMES)?;
        let values = Vec::from_iter(proposals.lineups.keys().map(String::as_str)).join(",");
        let grid = Grid::new(&scenario, &[format!("{path}={values}")])?;
        Ok(Self { scenario, grid, targets, knobs: Vec::new(), proposals: Some(proposals) })
    }
}

pub(crate) fn tune(scenario: &Scenario, asked: &Asked, plan: &Plan) -> Result<Tuning> {
    let study = Study::new(plan);
    let Space { ref scenario, grid, targets, knobs, proposals } = match asked.fill {
        Some(fill) => Space::of_lineups(scenario, (asked, fill), &study)?,
        None => Space::of_values(scenario, asked, plan)?,
    };
    let (mut goals, budgets) = (asked.goals(&targets, scenario, plan)?, Budgets::new(&asked.budgets, scenario, &grid)?);
    let unused = futility::check(scenario, &grid, &budgets.keys(), plan.best_in(scenario))?;
    let mut search = Search {
        base: scenario,
        study: &study,
        grid: &grid,
        goals: &goals,
        budgets: &budgets,
        first_side: &targets[0],
        top: asked.top,
        tried: IndexMap::new(),
        failures: Vec::new(),
        total_runs: proposals.as_ref().map_or(0, |proposals| proposals.runs),
        points: 0,
    };
    let listed = listed(&grid, &budgets, plan)?;
    let affordable = listed.as_ref().map(Vec::len).filter(|_| budgets.any());
    let (finalists, is_thorough) = find_finalists(&mut search, listed, asked.varied.is_empty())?;
    if search.failures.is_empty() && !study.is_partial() {
        return Err(Error::input("none of these values is within the budget"));
    }
    unless_all_failed(&search.failures)?;
    let mut places = IndexSet::<Place>::from_iter(search.best(&finalists, asked.top));
    places.extend(search.best(search.tried.keys(), asked.top));
    places.truncate(asked.top);
    let mut top = afresh(&search, &Vec::from_iter(places))?;
    for best in &mut top {
        best.lineup = proposals.as_ref().and_then(|proposals| proposals.lineups.get(best.set[0].as_str()?).cloned());
    }
    let is_partial = study.is_partial() || top.len() < asked.top.min(search.tried.values().flatten().count());

    let Search { tried, failures, total_runs, .. } = search;
    for goal in &mut goals {
        goal.value = goal.figure.of(&top[0].odds);
        if let Some(value) = goal.value.filter(|_| goal.is_objective()) {
            goal.target = value.mean;
        }
    }
    let failures = failures.into_iter().flatten().filter_map(Result::err);
    let failures: Vec<String> = failures
        .map(|error| format!("{} ({})", error.message(), error.hints().last().map_or("", |hint| hint)))
        .collect();
    let all_odds = || top.iter().map(|best| &best.odds);
    let warnings = [unused, futility::plain_warnings(all_odds().filter_map(|odds| odds.about.scenario.as_ref()))];
    let cut_off = all_odds().filter(|odds| odds.method == Method::Sampled && odds.cut_off.p > 0.0).count();
    let play = Play::of_all(all_odds().filter_map(|odds| odds.play.as_ref()));
    Ok(Tuning {
        seed: plan.seed,
        reached: top[0].reached,
        goals,
        space: grid.space(),
        affordable,
        tried: tried.into_values().flatten().collect(),
        total_runs: total_runs + all_odds().filter_map(|odds| odds.runs).sum::<u64>(),
        partial: is_partial,
        warnings: study.warnings(warnings.concat(), play.as_ref(), &failures, cut_off),
        about: asked.about(scenario, plan).with(play).into(),
        best: top[0].clone(),
        top,
        is_thorough: is_thorough && !is_partial && proposals.is_none(),
        targets,
        unturned: knobs.iter().map(|knob| format!("{}={}", knob.path, knob.values[knob.own])).collect(),
        axes: grid
            .axes
            .iter()
            .filter(|_| proposals.is_none())
            .map(|axis| (axis.path.clone(), axis.values.clone()))
            .collect(),
    })
}

impl Asked<'_> {
    fn goals(&self, targets: &[Target], scenario: &Scenario, plan: &Plan) -> Result<Vec<Goal>> {
        let goals = self
            .goals
            .iter()
            .map(|goal| Goal::new(goal, targets, scenario, plan.request))
            .collect::<Result<Vec<_>>>()?;
        if goals.is_empty() {
            return Err(Error::input(command::GIVE_A_GOAL));
        }
        if goals.iter().filter(|goal| goal.is_objective()).count() > 1 {
            let error = Error::input("only one goal can be `max` or `min`");
            return Err(error.hint("give the others bounds, as in `rounds<6`".to_owned()));
        }
        if !(1..=MOST_ON_TOP).contains(&self.top) {
            return Err(Error::input(format!("a search lists from 1 to {} of the best", grouped(MOST_ON_TOP))));
        }
        Ok(goals)
    }

    fn about(&self, scenario: &Scenario, plan: &Plan) -> About {
        let (top, mut inputs) = (self.top.to_string(), Vec::new());
        for (name, texts) in [("vary", &self.varied), ("goal", &self.goals), ("budget", &self.budgets)] {
            inputs.extend(texts.iter().map(|&text| (name, text)));
        }
        inputs
            .extend([("fill", self.fill), ("each", self.each)].into_iter().filter_map(|(name, it)| Some((name, it?))));
        inputs.extend((self.top > 1 || self.fill.is_some()).then_some(("top", top.as_str())));
        About::new(scenario, "tune", &inputs, Some(plan.seed), plan)
    }
}

/// Those of the rules' knobs that can affect this fight.
fn useful_knobs(scenario: &Scenario, plan: &Plan) -> Result<Vec<Knob>> {
    let is_useful = |grid: Grid| futility::check(scenario, &grid, &[], plan.best_in(scenario)).is_ok();
    Ok(knobs::of(scenario)?
        .into_iter()
        .filter(|knob| Grid::new(scenario, &[knob.varied()]).is_ok_and(is_useful))
        .collect())
}

/// For each measure, whether it is a chance. A list of what can be bought may have no unit until a count is varied.
fn yes_no(scenario: &Scenario, grid: &Grid, plan: &Plan) -> Result<Vec<bool>> {
    plan.fight(scenario).map(|fight| fight.matchup.yes_no).or_else(|error| {
        let last: Place = grid.axes.iter().map(|axis| axis.values.len() - 1).collect();
        let changed =
            scenario.with(&grid.assignments(&last)).ok().filter(|changed| changed.measures == scenario.measures);
        changed.and_then(|changed| plan.fight(&changed).ok().map(|fight| fight.matchup.yes_no)).ok_or(error)
    })
}

/// Every point that is within the budgets, unless there are too many to go through.
fn listed(grid: &Grid, budgets: &Budgets, plan: &Plan) -> Result<Option<Vec<Place>>> {
    if grid.size() > MOST_LISTED {
        return Ok(None);
    }
    let mut places = Vec::new();
    for point in 0..grid.size() as usize {
        if budgets.any() && point % 256 == 0 && !plan.report("points", 0, None) {
            return Err(Error::interrupted());
        }
        places.extend(Some(grid.point(point)).filter(|place| budgets.allow(place)));
    }
    Ok(Some(places))
}

/// The points that had the study's own method, and whether every other was tried or ruled out.
fn find_finalists(search: &mut Search, listed: Option<Vec<Place>>, by_knobs: bool) -> Result<(Vec<Place>, bool)> {
    let has_choice = by_knobs || search.grid.axes.iter().any(|axis| axis.is_choice);
    let most_in_full = if has_choice { FEWEST_IN_HEATS.max(2 * search.top) } else { LARGEST_SMALL };
    let most_in_heats = if has_choice || search.budgets.any() { MOST_IN_HEATS } else { 0 };
    let listed = listed.filter(|places| places.len() <= most_in_full.max(most_in_heats));
    search.points = listed.as_ref().map_or((search.grid.size() / 25).clamp(300, 3000) as usize, Vec::len);
    search.study.refuse_if_too_large(search.points as u128, u128::MAX, "points to try", "")?;
    Ok(match listed {
        Some(places) if places.len() <= most_in_full => {
            search.try_all(&places, None);
            (places, true)
        }
        Some(places) => {
            // Few reach the final.
            search.points = most_in_full.min(64.max(2 * search.top));
            (search.heats(places), true)
        }
        None => (search.race(), false),
    })
}

/// The winners were picked partly for their luck, so their figures come from runs that had no part in that.
fn afresh(search: &Search, places: &[Place]) -> Result<Vec<Best>> {
    let plan = &search.study.plan;
    let mut fresh = Plan { seed: plan.seed.wrapping_add(1), ..plan.clone() };
    if search.study.is_partial() {
        // The caller has asked to stop, so this gets a second or so: a monitor hears about once a millisecond.
        let heard = AtomicU32::new(0);
        let monitor: Monitor = Arc::new(move |_| heard.fetch_add(1, Relaxed) < 1000);
        let request = Request::Runs(search.study.runs().min(10_000));
        fresh = Plan { request, monitor: Some(monitor), cluster: None, ..fresh };
    }
    let settings: Vec<_> = places.iter().map(|place| search.grid.assignments(place)).collect();
    let answers = search.study.with_plan(&fresh).ask(search.base, &FullOdds { points: places.len().max(4) }, &settings);
    let mut top = Vec::new();
    for ((place, settings), answer) in places.iter().zip(&settings).zip(answers) {
        let Some(answer) = answer else { break };
        let changed = search.base.with(settings)?;
        let odds = answer?.of(&changed, &fresh);
        let values: Vec<_> = search.goals.iter().map(|goal| goal.figure.of(&odds)).collect();
        let reached = search.goals.iter().zip(&values).all(|(goal, &value)| goal.is_reached_by(value));
        let rank = Rank::new(search.goals, &values, search.grid.distance(search.base, &changed));
        top.push((
            rank,
            Best {
                set: search.grid.settings(place),
                odds,
                reached,
                spent: search.budgets.spent(&changed)?,
                lineup: None,
            },
        ));
    }
    top.order_by_key(|(rank, best)| (!best.reached, *rank));
    if top.is_empty() { Err(Error::interrupted()) } else { Ok(top.into_iter().map(|(_, best)| best).collect()) }
}
