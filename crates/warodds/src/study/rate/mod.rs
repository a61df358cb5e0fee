//! What a unit is worth, in the terms of a library's column such as a cost.
//!
//! The [`known`] units take its place in turn, each a point of the [`question`]. A [`curve`] through how well they do says
//! which value does as well as the unit, and that is the [`result`].

mod curve;
mod known;
mod question;
pub(crate) mod result;

use warodds_lang::datum::Datum;
use warodds_lang::order::Order;

use crate::common::command;
use crate::common::error::{Error, Result};
use crate::run::about::About;
use crate::run::plan::Plan;
use crate::run::worker::{Known, known};
use crate::scenario::document::position;
use crate::scenario::{Entry, Scenario, path, values};
use crate::study::base::bouts::Bouts;
use crate::study::base::prowess::Prowess;
use crate::study::base::vary::{Grid, Settings, assignments};
use crate::study::base::{Study, unless_all_failed};
use curve::Curve;
use question::{Audition, Auditions, Showing};
use result::{Beyond, KnownUnit, Performance, Rating, RatingTrial};

pub(super) const QUESTIONS: &[Known] = &[known::<Auditions>()];

/// With no method named, those of a known unit, of a trial, and of the unit in the trial that rates it.
const RUNS: u64 = 500;
const TRIAL_RUNS: u64 = 300;
const OWN_RUNS: u64 = 4000;
/// In a large library, so many units of all values find the neighbourhood, and then so many more of that.
const SCOUTS: usize = 24;
const NEIGHBOURS: usize = 72;
const MOST_TRIALS: u128 = 100;

/// What a caller asks, as it was written.
#[derive(Clone, Copy)]
pub(crate) struct Asked<'a> {
    /// What the caller called the file that has the unit.
    pub source: &'a str,
    pub unit: &'a str,
    pub by: Option<&'a str>,
    /// A filter on the known units.
    pub among: Option<&'a str>,
    /// Whether the scenario is only a trial for the unit's own file.
    pub is_homebrew: bool,
    /// The unit is rated in the most even of these fights.
    pub varied: &'a [&'a str],
}

impl Asked<'_> {
    pub fn inputs(&self) -> Vec<(&'static str, &str)> {
        let named = [("by", self.by), ("among", self.among)].into_iter().filter_map(|(name, text)| Some((name, text?)));
        named.chain(self.varied.iter().map(|&text| ("vary", text))).collect()
    }
}

pub(crate) fn rate(scenario: &Scenario, asked: Asked, plan: &Plan) -> Result<Rating> {
    let column = asked.by.or(scenario.rules.rating.as_ref().map(|rating| rating.column.as_str()));
    let column = column.ok_or_else(|| Error::input(command::NAME_THE_COLUMN))?.trim();
    let (place, entry) = place_of(scenario, asked.unit)?;
    let known = known::units(scenario, entry.name(), column, (asked.among, asked.is_homebrew))?;
    let (judged, study) = (&scenario.judged(), Study::new(plan));
    let auditions = |usual| Auditions { place, runs: Bouts::by(plan, usual).runs };
    let own = |set: &Settings| {
        let settings = forgetting(scenario, place[0], entry, column).into_iter().chain(assignments(set));
        Audition { stand_in: None, settings: settings.collect() }
    };

    let (mut failures, trials) = (Vec::new(), trials(scenario, asked.varied, &study)?);
    let showings = study.ask(judged, &auditions(TRIAL_RUNS), &Vec::from_iter(trials.iter().map(own)));
    let trials = Vec::from_iter(trials.into_iter().zip(showings).filter_map(|(set, showing)| {
        let Showing { prowess, verdict, .. } = noting(showing, &assignments(&set).join(", "), &mut failures)?;
        Some(RatingTrial { set, verdict, showing: prowess.into() })
    }));
    let most_even = trials.iter().min_by(|a, b| a.showing.prowess.abs().total_cmp(&b.showing.prowess.abs()));
    let set = most_even.map(|trial| trial.set.clone()).unwrap_or_default();
    let showing = study.ask(judged, &auditions(OWN_RUNS), &[own(&set)]).remove(0).ok_or_else(Error::interrupted)??;
    let prowess = showing.prowess;

    let (question, mut nearest, mut cut_off) =
        (auditions(RUNS), Vec::<KnownUnit>::new(), usize::from(showing.any_cut_off));
    let mut try_out = |units: Vec<&known::Known>, nearest: &mut Vec<KnownUnit>| {
        let audition =
            |unit: &&known::Known| Audition { stand_in: Some(unit.name.clone()), settings: assignments(&set) };
        let showings = study.ask(judged, &question, &Vec::from_iter(units.iter().map(audition)));
        if nearest.is_empty() {
            unless_all_failed(&showings)?;
        }
        for (known::Known { name, written, value }, showing) in units.into_iter().zip(showings) {
            let Some(showing) = noting(showing, name, &mut failures) else { continue };
            cut_off += usize::from(showing.any_cut_off);
            let (name, written) = (name.clone(), written.clone());
            nearest.push(KnownUnit { name, value: *value, showing: showing.prowess.into(), written });
        }
        Ok::<_, Error>(Curve::through(&Vec::from_iter(nearest.iter().map(|unit| [unit.value, unit.showing.prowess]))))
    };
    let scouts = if known.len() > SCOUTS + NEIGHBOURS { SCOUTS } else { known.len() };
    let scouts = Vec::from_iter((0..scouts).map(|scout| scout * (known.len() - 1) / (scouts - 1)));
    let first = try_out(scouts.iter().map(|&place| &known[place]).collect(), &mut nearest)?;
    let neighbours = neighbours(&known, first.rating(prowess.overall(), 0.0).mean, &scouts);
    let curve = try_out(neighbours, &mut nearest)?;
    if !curve.rises() {
        let error =
            Error::input(format!("in this fight, units with more `{column}` do no better than those with less"));
        return Err(error.hint("try a fight that the unit can turn, or another column".to_owned()));
    }

    let distance = |unit: &KnownUnit| (unit.showing.prowess - prowess.overall()).abs();
    nearest.order_by(|a, b| distance(a).total_cmp(&distance(b)));
    let points = Vec::from_iter(curve.points());
    let beyond = match prowess.overall() {
        own if own + prowess.margin() < points[0][1] => Some(Beyond::Weaker),
        own if own - prowess.margin() > points[points.len() - 1][1] => Some(Beyond::Stronger),
        _ => None,
    };
    let about =
        About::new(scenario, "rate", &asked.inputs(), Some(plan.seed), plan).of_unit(asked.source, entry.name());
    Ok(Rating {
        unit: entry.name().into(),
        by: column.into(),
        rating: curve.rating(prowess.overall(), prowess.margin()),
        beyond,
        set,
        showing: prowess.into(),
        nearest,
        trials,
        runs: question.runs,
        seed: plan.seed,
        partial: study.is_partial(),
        warnings: study.warnings(scenario.plain_warnings(), showing.play.as_ref(), &failures, cut_off),
        curve: points,
        about: about.with(showing.play.clone()).into(),
        play: showing.play,
    })
}

impl From<Prowess> for Performance {
    fn from(prowess: Prowess) -> Self {
        let Prowess { score, health_left, foes_health_left } = prowess;
        Self { score, health_left, foes_health_left, prowess: prowess.overall() }
    }
}

/// The answer, unless it has none. An error goes to `failures`, under the point's `name`.
fn noting(answer: Option<Result<Showing>>, name: &str, failures: &mut Vec<String>) -> Option<Showing> {
    answer?.inspect_err(|error| failures.push(format!("with {name}: {}", error.summary()))).ok()
}

/// The side and the place there of the one entry with a name.
fn place_of<'s>(scenario: &'s Scenario, name: &str) -> Result<([usize; 2], &'s Entry)> {
    let sides = scenario.sides.iter().enumerate();
    let all = sides.flat_map(|(side, own)| own.entries.iter().enumerate().map(move |(place, it)| ([side, place], it)));
    let all = Vec::from_iter(all.filter(|(_, entry)| entry.count > 0));
    let names = Vec::from_iter(all.iter().map(|(_, entry)| entry.name()));
    let found = position(&names, name.trim()).ok_or_else(|| {
        Error::input(format!("no unit of this fight is called `{name}`")).suggest(name, names.clone())
    })?;
    if names.iter().filter(|&&other| other == names[found]).count() > 1 {
        let error = Error::input(format!("several entries are called `{}`", names[found]));
        return Err(error.hint("give the one to rate a name of its own".to_owned()));
    }
    Ok(all[found])
}

/// The setting that takes the unit's own value away, where the rules could read that and can do without it.
fn forgetting(scenario: &Scenario, side: usize, entry: &Entry, column: &str) -> Option<String> {
    let stat = values::stat_of_unit(&scenario.rules, column).filter(|stat| stat.stat.default == Some(Datum::None))?;
    let [side, unit] = [&scenario.sides[side].name, entry.name()].map(path::quoted);
    Some(format!("{side}.{unit}.{}=none", stat.key))
}

fn trials(scenario: &Scenario, varied: &[&str], study: &Study) -> Result<Vec<Settings>> {
    if varied.is_empty() {
        return Ok(Vec::new());
    }
    let grid = Grid::new(scenario, varied)?;
    study.refuse_if_too_large(grid.size(), MOST_TRIALS, "fights to try the unit in", "vary fewer values")?;
    Ok((0..grid.size() as usize).map(|point| grid.settings(&grid.point(point))).collect())
}

/// Those around a value that have not been `tried`.
fn neighbours<'k>(known: &'k [known::Known], value: f64, tried: &[usize]) -> Vec<&'k known::Known> {
    let middle = known.partition_point(|it| it.value < value).midpoint(known.partition_point(|it| it.value <= value));
    let mut places = Vec::from_iter((0..known.len()).filter(|place| !tried.contains(place)));
    places.order_by_key(|place| place.abs_diff(middle));
    places.into_iter().take(NEIGHBOURS).map(|place| &known[place]).collect()
}
