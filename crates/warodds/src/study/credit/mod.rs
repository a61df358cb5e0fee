//! Who and what does a side's work.
//!
//! The [`question`] follows some runs, and keeps books of what each unit does. Then the fight is tried without each unit
//! and each of its [`parts`], since what deals the least may matter the most. The [`result`] has both.

mod parts;
mod question;
pub(crate) mod result;

use std::ops::Range;

use warodds_engine::sample::Counts;
use warodds_lang::order::Order;

use crate::common::command;
use crate::common::error::{Error, Result};
use crate::common::text::counted;
use crate::odds::figures::{Mean, Probability};
use crate::odds::statistics;
use crate::run::about::About;
use crate::run::plan::{Plan, Progress, Request};
use crate::run::survey::Survey;
use crate::run::worker::{Known, known};
use crate::scenario::Scenario;
use crate::study::base::effects::question::Effect;
use crate::study::base::target::Target;
use crate::study::base::{Study, effects};
use parts::Parts;
use question::{Audit, Books, Doer, Heading, figure};
use result::{Absence, Credit, LAST_ROUND, PartCredit, RoundCredit, UnitCredit, Work};

pub(super) const QUESTIONS: &[Known] = &[known::<Audit>()];

/// The first runs tell how many more can be followed, in so many instructions: a few seconds.
const PILOT: u64 = 16;
const WORK: u64 = 300_000_000;
const FEWEST_FOLLOWED: u64 = 200;
/// A number of runs that is asked for is followed in full up to this, whatever it costs.
const MOST_ALWAYS_FOLLOWED: u64 = 2000;
const MOST_ABSENCES: u128 = 20_000;

pub(crate) fn credit(scenario: &Scenario, name: &str, plan: &Plan) -> Result<Credit> {
    let ((side, target), mut study) = (Target::side_alone(scenario, name)?, Study::new(plan));
    let names = question::names(&plan.fight(scenario)?.matchup, side);
    let books = follow(scenario, side, &study)?;
    let reader = Reader { books: &books, tallies: scenario.tallies().collect() };
    let (rules, own) = (&scenario.rules, &scenario.sides[side]);
    let starters: usize = own.entries.iter().map(|entry| entry.count).sum();
    let mut units = Vec::from_iter(names.iter().enumerate().map(|(place, (name, is_summon))| {
        let entries = || own.entries.iter().filter(|entry| entry.name() == name && entry.count > 0 && !is_summon);
        let parts = entries().next().map(|entry| parts::of_unit(rules, own, entry)).unwrap_or_default();
        let set = Vec::from_iter((!is_summon && starters > 1).then(|| parts::one_fewer(own, name)));
        let count = entries().map(|entry| entry.count).sum();
        UnitCredit {
            count,
            absence: Absence { set, ..Absence::default() },
            ..reader.unit(Doer::Named(place), name, parts)
        }
    }));
    units.retain(|unit| unit.count > 0 || unit.work.is_some());
    let mut rest = reader.unit(Doer::Nobody, &own.name, parts::of_side(rules, own));

    let mut absences = Vec::new();
    for unit in units.iter_mut().chain([&mut rest]) {
        absences.extend([&mut unit.absence].into_iter().chain(unit.parts.iter_mut().map(|part| &mut part.absence)));
    }
    absences.retain(|absence| !absence.set.is_empty());
    let settings = Vec::from_iter(absences.iter().map(|absence| absence.set.clone()));
    study.refuse_if_too_large(settings.len() as u128, MOST_ABSENCES, "units and parts", command::COUNT_ALIKE)?;
    let (method, (base, effects)) = effects::of(scenario, &settings, &target, &mut study)?;
    let (wins, mut failures, mut cut_off) = (chance(&base), Vec::new(), usize::from(base.any_cut_off));
    for (absence, effect) in absences.into_iter().zip(effects) {
        match effect {
            Some(Ok(effect)) => {
                let Mean { mean, low, high } = effect.size;
                absence.worth = Some(Probability { p: 0.0 - mean, low: 0.0 - high, high: 0.0 - low });
                absence.without = Some(chance(&effect));
                cut_off += usize::from(effect.any_cut_off);
            }
            Some(Err(error)) => failures.push(format!("with {}: {}", absence.set.join(", "), error.summary())),
            None => {}
        }
    }
    // A side of nobody cannot win, and needs no fight to show it.
    for unit in units.iter_mut().filter(|unit| unit.count == 1 && starters == 1) {
        (unit.absence.without, unit.absence.worth) = (Some(Probability { p: 0.0, low: 0.0, high: 0.0 }), Some(wins));
    }

    let mut warnings = scenario.warnings_for(plan.best_in(scenario));
    warnings.extend((books.cut_off > 0).then(|| {
        format!(
            "{} did not end, and count as far as they went: {}",
            counted(books.cut_off, "fight"),
            command::RAISE_STEPS
        )
    }));
    Ok(Credit {
        name: target.name,
        method,
        runs: base.runs,
        followed: books.runs,
        seed: plan.seed,
        wins,
        units,
        rest,
        rounds: reader.rounds().map(|round| reader.round(round)).collect(),
        partial: study.is_partial(),
        warnings: study.warnings(warnings, base.play.as_ref(), &failures, cut_off),
        about: About::new(scenario, "credit", &[("for", name)], Some(plan.seed), plan).with(base.play.clone()).into(),
        play: base.play,
    })
}

/// The mean damage and healing of each of a side's units, which take no fights without them to find.
pub(crate) fn shares(scenario: &Scenario, name: &str, plan: &Plan) -> Result<Vec<(String, f64, f64)>> {
    let (side, _) = Target::side_alone(scenario, name)?;
    let names = question::names(&plan.fight(scenario)?.matchup, side);
    let books = follow(scenario, side, &Study::new(plan))?;
    let reader = Reader { books: &books, tallies: scenario.tallies().collect() };
    let units =
        names.iter().enumerate().map(|(place, (name, _))| reader.unit(Doer::Named(place), name, Parts::default()));
    Ok(units.map(|unit| (unit.name, unit.work.damage.mean, unit.work.healing.mean)).collect())
}

fn chance(effect: &Effect) -> Probability {
    let Mean { mean, low, high } = effect.figure;
    effect.runs.map_or(Probability { p: mean, low, high }, |runs| Probability::sampled(mean, runs))
}

/// Follows as many of the study's runs as can be afforded.
fn follow(scenario: &Scenario, side: usize, study: &Study) -> Result<Books> {
    let (plan, mut books) = (&study.plan, Books::default());
    let audit = Audit { side, ready: Default::default() };
    let add = |books: &mut Books, runs: Range<u64>, total| {
        let slots = plan.cluster.as_ref().map_or(plan.threads, |cluster| cluster.slots()).max(1) as u64;
        let size = (runs.end - runs.start).div_ceil(8 * slots).max(1);
        let parts = Vec::from_iter(runs.clone().step_by(size as usize).map(|start| start..runs.end.min(start + size)));
        let survey = Survey::new(scenario, &audit, &parts, Progress { unit: "runs", done: runs.start, total }, plan);
        for answer in plan.cluster.as_deref().map_or_else(|| survey.side_by_side(), |cluster| survey.on(cluster)) {
            books.merge(answer.ok_or_else(Error::interrupted)??);
        }
        Ok::<(), Error>(())
    };
    let pilot = PILOT.min(study.runs());
    add(&mut books, 0..pilot, None)?;
    let fewest = if let Request::Runs(_) = plan.request { MOST_ALWAYS_FOLLOWED } else { FEWEST_FOLLOWED };
    // A search for the best play costs far more than the fight that comes of it.
    let affordable = if plan.best_in(scenario).is_empty() { WORK * pilot / books.work.max(1) } else { 0 };
    let runs = if books.cut_off > 0 { affordable.max(pilot) } else { affordable.max(fewest) }.min(study.runs());
    add(&mut books, pilot..runs, Some(runs))?;
    Ok(books)
}

/// Turns the books into figures.
struct Reader<'a> {
    books: &'a Books,
    tallies: Vec<&'a str>,
}

impl Reader<'_> {
    fn mean(&self, doer: Doer, heading: Heading<String>, figure: usize) -> Mean {
        let (runs, nothing) = (self.books.runs, Counts::default());
        let counts = self.books.accounts.get(&(doer, heading)).map_or(&nothing, |figures| &figures[figure]);
        statistics::mean(counts.mean(runs), counts.spread(runs), runs)
    }

    fn work(&self, doer: Doer, heading: &Heading<String>) -> Work {
        let mean = |figure| self.mean(doer, heading.clone(), figure);
        let tallies = self.tallies.iter().zip(figure::TALLIES..).map(|(&name, figure)| (name.into(), mean(figure)));
        Work { damage: mean(figure::DAMAGE), healing: mean(figure::HEALING), tallies: tallies.collect() }
    }

    /// A handler's use of a record counts only if it has no other, since a lasting spell is cast once and works often.
    fn uses(&self, doer: Doer, heading: &Heading<String>) -> Mean {
        let [uses, responses] =
            [figure::USES, figure::RESPONSES].map(|figure| self.mean(doer, heading.clone(), figure));
        if uses.mean > 0.0 { uses } else { responses }
    }

    /// Those that some fight comes to. Round 0 is among them only if anything is done in it.
    fn rounds(&self) -> impl Iterator<Item = usize> {
        let first = usize::from(!self.work(Doer::Side, &Heading::Round(0)).is_some());
        (first..=LAST_ROUND).filter(|&round| self.books.reached[round] > 0)
    }

    fn round(&self, round: usize) -> RoundCredit {
        let reached = self.books.reached[round] as f64 / self.books.runs as f64;
        RoundCredit { round, reached, work: self.work(Doer::Side, &Heading::Round(round)) }
    }

    /// It has the parts that the unit lists and that may matter, and any other means that it does some work with.
    fn unit(&self, doer: Doer, name: &str, mut listed: Parts) -> UnitCredit {
        for (_, heading) in self.books.accounts.keys().filter(|(own, _)| *own == doer) {
            if let Heading::Means(name) = heading {
                listed.entry(name.clone()).or_default();
            }
        }
        let mut parts = Vec::from_iter(listed.into_iter().filter_map(|(name, part)| {
            let heading = Heading::Means(name.clone());
            let (work, uses) = (self.work(doer, &heading), self.uses(doer, &heading));
            let is_shown = part.matters_unused || work.is_some() || uses.mean > 0.0 && !part.settings.is_empty();
            is_shown.then(|| PartCredit {
                name,
                uses,
                work,
                absence: Absence { set: part.settings, ..Absence::default() },
            })
        }));
        let size = |part: &PartCredit| part.work.damage.mean + part.work.healing.mean;
        parts.order_by(|a, b| size(b).total_cmp(&size(a)).then(b.uses.mean.total_cmp(&a.uses.mean)));
        UnitCredit {
            name: name.into(),
            count: 0,
            work: self.work(doer, &Heading::Total),
            absence: Absence::default(),
            rounds: self.rounds().map(|round| self.work(doer, &Heading::Round(round))).collect(),
            parts,
        }
    }
}
