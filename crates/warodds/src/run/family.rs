//! Points of a study that share one compiled program.
//!
//! Which points do is settled before any is answered, and a family travels whole. So no answer depends on the threads or the workers.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use warodds_engine::sample::Sampler;
use warodds_engine::{Program, Purpose};

use super::checkpoints::Checkpoints;
use super::cluster::{decode, encode};
use super::grouping;
use super::plan::{Member, Plan, Request};
use super::question::Question;
use crate::scenario::Scenario;
use crate::scenario::fight::{self, Measured};

/// A program takes up to a few megabytes.
const MOST_KEPT: usize = 96;
const FEWEST_RUNS_COMPILED: u64 = 1000;
/// With more entries than this, it takes longer to compare the points of a study than to lower each.
const MOST_ENTRIES: usize = 200;

#[derive(Serialize, Deserialize)]
pub(super) struct Family {
    /// As they travel.
    points: Vec<String>,
    /// For each, the share of the family's features that it has.
    shares: Vec<f64>,
    /// About how many it will fight in all.
    runs: u64,
    /// That is one program, unless the points turn out not to fit one.
    #[serde(skip)]
    prepared: Mutex<Option<Arc<[Prepared]>>>,
}

struct Prepared {
    program: Arc<Program>,
    measured: Arc<Measured>,
    /// The points that the program is for, in order.
    points: Vec<usize>,
    /// For each of those, if the study may return to them.
    checkpoints: Vec<Arc<Checkpoints>>,
}

/// A point's family, and its place in that.
pub(super) type Seat = (Arc<Family>, usize);

/// The families of one study. A search comes back to its points, and finds their programs ready.
#[derive(Default)]
pub(crate) struct Families {
    seats: Mutex<FxHashMap<String, Option<Seat>>>,
    /// Those that have their programs, with the one that was last used at the back.
    kept: Mutex<VecDeque<Arc<Family>>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Families {
    /// Groups those of `points` that are new, each of which will get about so many `runs`.
    pub fn form<Q: Question>(
        &self,
        (scenario, question): (&Scenario, &Q),
        points: &[Q::Point],
        runs: u64,
        plan: &Plan,
    ) {
        // The solver and a player need a program of their own.
        if plan.request == Request::Exact || plan.has_tables || !plan.best_in(scenario).is_empty() {
            return;
        }
        if scenario.entries().count() > MOST_ENTRIES {
            return;
        }
        let mut seats = locked(&self.seats);
        let new = points.iter().map(|point| (encode(point), point));
        let new = Vec::from_iter(
            new.filter(|(key, _)| !seats.contains_key(key) && seats.insert(key.clone(), None).is_none()),
        );
        let shapes =
            new.iter().enumerate().take_while(|(place, _)| place % 1024 != 1023 || plan.report("points", 0, None));
        let families = grouping::families(shapes.map(|(_, (_, it))| question.fight_at(scenario, it)?.shape()), runs);
        for members in families.into_iter().filter(|members| members.len() > 1 || Q::RETURNS) {
            let points = Vec::from_iter(members.iter().map(|&(member, _)| new[member].0.clone()));
            let (shares, runs) =
                (members.iter().map(|&(_, share)| share).collect(), runs.saturating_mul(points.len() as u64));
            let family = Arc::new(Family { points, shares, runs, prepared: Mutex::default() });
            seats.extend(
                family.points.iter().enumerate().map(|(place, key)| (key.clone(), Some((family.clone(), place)))),
            );
        }
    }

    pub(super) fn seat_of(&self, point: &impl Serialize) -> Option<Seat> {
        locked(&self.seats).get(&encode(point))?.clone()
    }

    /// The one that a worker has from an earlier task, if it is the same.
    pub(super) fn adopt(&self, family: Arc<Family>) -> Arc<Family> {
        locked(&self.kept).iter().find(|kept| kept.points == family.points).cloned().unwrap_or(family)
    }

    /// Lowers and compiles the family if that has not been done.
    pub(super) fn member<Q: Question>(&self, (family, place): &Seat, asked: (&Scenario, &Q)) -> Option<Member> {
        let all = locked(&family.prepared).get_or_insert_with(|| family.prepare(asked).into()).clone();
        let mut kept = locked(&self.kept);
        kept.retain(|other| !Arc::ptr_eq(other, family));
        kept.push_back(family.clone());
        let oldest = if kept.len() > MOST_KEPT { kept.pop_front() } else { None };
        drop(kept);
        if let Some(oldest) = oldest {
            *locked(&oldest.prepared) = None;
        }
        let share = family.shares[*place];
        let (place, Prepared { program, measured, checkpoints, .. }) =
            all.iter().find_map(|prepared| Some((prepared.points.binary_search(place).ok()?, prepared)))?;
        let (program, measured, checkpoints) = (program.clone(), measured.clone(), checkpoints.get(place).cloned());
        Some(Member { program, measured, place, share, checkpoints })
    }
}

impl Family {
    fn prepare<Q: Question>(&self, (scenario, question): (&Scenario, &Q)) -> Vec<Prepared> {
        let members = self.points.iter().map(|point| question.fight_at(scenario, &decode(point).ok()?));
        let Some(members) = members.collect::<Option<Vec<_>>>() else { return Vec::new() };
        let mut points = Vec::from_iter(0..members.len());
        if let Some(prepared) = self.program_for::<Q>(&members, &points) {
            return vec![prepared];
        }
        // Neither a few points that the rules refuse, nor counts that cannot share, must cost the others their program.
        points.retain(|&point| members[point].meets_requirements());
        let sound = Some(&points).filter(|points| (2..members.len()).contains(&points.len()));
        if let Some(prepared) = sound.and_then(|points| self.program_for::<Q>(&members, points)) {
            return vec![prepared];
        }
        let mut by_counts = IndexMap::<Vec<usize>, Vec<usize>>::new();
        for &point in &points {
            by_counts.entry(members[point].entries().map(|entry| entry.count).collect()).or_default().push(point);
        }
        let parts = by_counts.values().filter(|part| (2..points.len()).contains(&part.len()));
        parts.filter_map(|part| self.program_for::<Q>(&members, part)).collect()
    }

    fn program_for<Q: Question>(&self, all: &[Scenario], points: &[usize]) -> Option<Prepared> {
        let members = Vec::from_iter(points.iter().map(|&point| &all[point]));
        let runs = self.runs / all.len() as u64 * points.len() as u64;
        let (draft, measured) = fight::lower_family(&members, runs)?;
        let program = draft.program(Purpose::Sample);
        // A few short samples may be over sooner if they are interpreted.
        if runs >= FEWEST_RUNS_COMPILED {
            Sampler::new(&program, 0).expecting(runs).compile();
        }
        Some(Prepared {
            program: program.into(),
            measured: measured.into(),
            points: points.into(),
            checkpoints: points.iter().filter(|_| Q::RETURNS).map(|_| Arc::default()).collect(),
        })
    }
}
