//! Holds [`influence`] against the oracle: a change that is said to do nothing must leave the odds as they are.

use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::types::RecordId;

use super::case::Case;
use super::generate::{self, Style};
use super::odds::Odds;
use super::oracle::{self, Path};
use crate::influence::{self, Change, Holder, Influence};
use crate::lower;

/// The oracle runs again for each change, so only small cases are tried.
const MOST_STEPS: u64 = 30_000;

/// Gives how many changes were proved to do nothing.
pub fn check(seed: u64) -> u64 {
    let mut case = generate::case(seed, Style::Short);
    let Some((before, keys)) = odds(&case) else { return 0 };
    let changes = generate::changes(&case);
    let mut proved = 0;
    for (change, influence) in changes.iter().zip(influence::of_changes(&case.setup(), &changes)) {
        if influence == Influence::Possible {
            continue;
        }
        let undo = apply(&mut case, change);
        // With other keys, the same tallies stand in other places.
        if let Some((after, _)) = odds(&case).filter(|(_, other)| *other == keys) {
            // The words of an error may show the value.
            let chance = |odds: &Odds, end| odds.ends.get(end).copied().unwrap_or(0.0);
            let mut ends = before.ends.keys().chain(after.ends.keys()).filter(|end| end.is_ok());
            let is_same = ends.all(|end| (chance(&before, end) - chance(&after, end)).abs() < 1e-9);
            assert!(is_same, "{influence:?}, but the odds were others with {undo:?}");
            proved += 1;
        }
        apply(&mut case, &undo);
    }
    proved
}

/// A probe leaves out what the stats must satisfy, so a scenario that lowering refuses has none. Also gives the keys of its tallies.
fn odds(case: &Case) -> Option<(Odds, Vec<Vec<Arc<str>>>)> {
    let setup = case.setup();
    let paths = oracle::paths_within(&setup, MOST_STEPS, &mut |_| ())?;
    let requirements = || case.rules.records.iter().flat_map(|record| &record.requirements);
    let is_unmet =
        |path: &Path| matches!(&path.end, Err(failure) if requirements().any(|(it, _)| it.span == failure.span));
    let draft = lower(&setup).ok().filter(|_| !paths.iter().any(is_unmet))?;
    Some((Odds::new(&paths, &draft.frame), draft.keyed_tallies().iter().map(|tally| tally.keys.clone()).collect()))
}

/// Gives the change that undoes it.
pub fn apply(case: &mut Case, change: &Change) -> Change {
    let swap =
        |(holder, stats): &(Holder, Datum)| (holder.clone(), std::mem::replace(case.stats_mut(holder), stats.clone()));
    change.iter().map(swap).collect()
}

impl Case {
    /// A holder of units is just one.
    fn stats_mut(&mut self, holder: &Holder) -> &mut Datum {
        self.reserves.resize(self.sides.len(), Vec::new());
        let reserves = self.reserves.iter_mut().map(|kept| kept.iter_mut().flatten().flatten());
        let mut units = self.sides.iter_mut().zip(reserves).flat_map(|(side, kept)| side.iter_mut().chain(kept));
        match holder {
            Holder::Units(numbers) => units.nth(numbers.start).unwrap(),
            &Holder::Side(side) => &mut self.side_stats[side],
            Holder::Params => &mut self.params,
            Holder::Record(id, name) => self.catalog.records.get_mut(&(*id, name.clone())).unwrap(),
        }
    }

    pub fn holders(&self) -> Vec<(Holder, RecordId, Datum)> {
        let units = self.setup().sides.into_iter().flat_map(|side| side.units).enumerate();
        let units = units.map(|(number, unit)| (Holder::Units(number..number + 1), RecordId::UNIT, unit.stats));
        let records = self.catalog.records.iter();
        let records = records.map(|((id, name), stats)| (Holder::Record(*id, name.clone()), *id, stats.clone()));
        units.chain(records).chain([(Holder::Params, RecordId::PARAMS, self.params.clone())]).collect()
    }
}
