//! Proves that a change to a scenario cannot affect its fight, and says why.
//!
//! Take a goblin with `sneak = true` and no `extra_damage`, and the change that makes `sneak` false. One program, a
//! probe, stands for the fight both with and without that change. `trace` runs the probe with bounds in place of values. A
//! value is *tainted* if the change may alter it, and code is *in doubt* if a tainted branch decides whether it runs. The
//! change may matter as soon as taint or doubt reaches a health, a tally, a round, a choice, an error or a result. Here it never does,
//! since `sneak` counts only where `u.extra_damage.max > 0`. This is a taint analysis, by abstract interpretation.
//!
//! `facts` has what is known of the code beforehand, `state` the values on one path, `taint` the cells that are reached, and `clues` what explains an answer.
//! Wherever the bounds are too coarse or the work too long, the answer is that the change may matter.

mod clues;
mod facts;
mod operations;
mod state;
mod taint;
mod trace;

use rustc_hash::FxHashSet;
use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::Span;
use warodds_lang::rules::{Rules, unit_field};
use warodds_lang::types::{RecordId, Type};

pub use crate::lower::{Change, Holder};
use crate::lower::{Setup, lower_probe};
use facts::Facts;
use trace::Tracer;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Influence {
    /// It may affect the fight.
    Possible,
    /// It can change only the log, or a table's cells.
    Shown,
    /// No code reads the value.
    Unread,
    /// The stat is read only of other units.
    ReadOfOthers,
    /// It would count but for these conditions of the rules. Each always comes to the bool that is with it.
    RuledOut(Vec<(Span, bool)>),
    /// The stat is read, and all comes out the same.
    Indifferent,
}

/// Tracing a change takes longer than some hundred fights. Of more than this many, only the unread ones are found.
pub const MOST_TRACED: usize = 500;

/// What each of `changes` can do to the fight, if it is the only one that is made.
pub fn of_changes(setup: &Setup, changes: &[Change]) -> Vec<Influence> {
    let mut influences = vec![Influence::Possible; changes.len()];
    // Every report shows health.
    let is_traced = |change: &Change| {
        let health = |stats: &'_ Datum| stats.parts()[unit_field::START_HEALTH].clone();
        stats(setup, change).all(|(id, old, new)| id != RecordId::UNIT || health(old) == health(new))
    };
    let (places, traced): (Vec<usize>, Vec<Change>) =
        changes.iter().cloned().enumerate().filter(|(_, change)| is_traced(change)).unzip();
    // An error is left for the real lowering to find.
    let Some(Ok(probe)) = (!traced.is_empty()).then(|| lower_probe(setup, &traced)) else { return influences };
    let facts = Facts::of(&probe);
    let mut tracer = Tracer::new(&probe, &facts, traced.len());
    for (number, (place, change)) in places.into_iter().zip(&traced).enumerate() {
        if probe.marks.untraced.contains(&number) {
            continue;
        }
        let reading = Reading { rules: setup.rules, stats_read: &probe.marks.stats_read };
        influences[place] = match stats(setup, change).any(|(id, old, new)| reading.tells_apart(id, old, new)) {
            true if changes.len() > MOST_TRACED => Influence::Possible,
            true => tracer.influence(number, units_of(change)),
            false => Influence::Unread,
        };
    }
    influences
}

/// For each holder that a change alters: its type, and its stats before and after.
fn stats<'a>(setup: &'a Setup, change: &'a Change) -> impl Iterator<Item = (RecordId, &'a Datum, &'a Datum)> {
    change.iter().map(|(holder, new)| match holder {
        Holder::Units(units) => {
            let mut all = setup.sides.iter().flat_map(|side| &side.units);
            (RecordId::UNIT, &all.nth(units.start).expect("the fight has that unit").stats, new)
        }
        &Holder::Side(side) => (RecordId::SIDE, &setup.sides[side].stats, new),
        Holder::Params => (RecordId::PARAMS, &setup.params, new),
        Holder::Record(id, name) => (*id, &setup.catalog.records[&(*id, name.clone())], new),
    })
}

/// The stats that any code reads.
struct Reading<'a> {
    rules: &'a Rules,
    stats_read: &'a FxHashSet<(RecordId, usize)>,
}

impl Reading<'_> {
    /// Whether two records differ in a stat that is read.
    fn tells_apart(&self, id: RecordId, old: &Datum, new: &Datum) -> bool {
        let (id, other) = (self.rules.record_of(id, old), self.rules.record_of(id, new));
        if id != other {
            return true;
        }
        let record = self.rules.record(id);
        old.parts().iter().zip(new.parts()).enumerate().any(|(field, (old, new))| {
            let is_read = self.stats_read.contains(&(id, field)) || record.name_field() == Some(field);
            is_read && self.differ(&record.fields[field].ty, old, new)
        })
    }

    fn differ(&self, ty: &Type, old: &Datum, new: &Datum) -> bool {
        match (ty.present(), old, new) {
            _ if old == new => false,
            (_, Datum::Parts(old), Datum::Parts(new)) if old.len() != new.len() => true,
            (Type::List(item), Datum::Parts(old), Datum::Parts(new)) => {
                old.iter().zip(new.iter()).any(|(old, new)| self.differ(item, old, new))
            }
            (&Type::Record(id), Datum::Parts(_), Datum::Parts(_)) if !self.rules.record(id).is_compared => {
                self.tells_apart(id, old, new)
            }
            _ => true,
        }
    }
}

/// From the first unit that it changes to the last.
fn units_of(change: &Change) -> std::ops::Range<usize> {
    let runs =
        change.iter().filter_map(|(holder, _)| if let Holder::Units(units) = holder { Some(units) } else { None });
    runs.cloned().reduce(|all, next| all.start.min(next.start)..all.end.max(next.end)).unwrap_or(0..0)
}
