//! Lowers a [family](crate::program::family): several fights that differ in stats and counts, as one draft.
//!
//! The first member is laid out with the others as [changes](super::alternatives) to it, so the data holds all that any
//! member has. A member never reaches the rows that are there for others, and so fights the same runs as it would
//! alone. Where the rules could notice those rows, there is no family.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use warodds_lang::datum::Datum;

use super::variations::{Change, Holder, Membership, Variations, is_same};
use super::{Catalog, Setup, Side, padding, passes};
use crate::program::draft::{Draft, Sizes};
use crate::program::vacancies::Vacancies;

/// `None` if the fights cannot share a program, or one of them has an error. Lowered alone, that one says which.
/// `runs` is about how many they will fight in all.
pub fn lower_family(members: &[Setup], runs: u64) -> Option<Draft> {
    lower_family_in_sizes(members, Sizes::for_runs(runs))
}

pub(crate) fn lower_family_in_sizes(members: &[Setup], sizes: Sizes) -> Option<Draft> {
    let counts =
        |setup: &Setup| Vec::from_iter(setup.sides.iter().map(|side| (side.units.len(), side.reserves.clone())));
    let lower = |setup: &Setup, variations: Variations| passes::lower_members(setup, variations, sizes);
    let lowered = if members.iter().all(|member| counts(member) == counts(&members[0])) {
        with_family(members, None, lower)
    } else {
        let (members, vacancies) = padding::padded(members)?;
        with_family(&members, Some(vacancies.into()), lower)
    };
    Some(Draft { is_family: true, ..lowered?.ok()?.0 })
}

/// Gives `work` the first member, and the others as changes to it. `None` if they differ in more than stats.
pub(super) fn with_family<T>(
    members: &[Setup],
    vacancies: Option<Arc<Vacancies>>,
    work: impl FnOnce(&Setup, Variations) -> T,
) -> Option<T> {
    let first = members.first().filter(|first| members.iter().all(|other| have_same_shape(first, other)))?;
    let catalog = catalog_of_all(members);
    let (changes, of_change) = changes_among(members, &catalog);
    let membership = Membership { size: members.len(), of_change, vacancies };
    let setup = Setup { catalog: &catalog, params: first.params.clone(), sides: first.sides.clone(), ..*first };
    Some(work(&setup, Variations { changes: &changes, family: Some(&membership) }))
}

/// Whether they differ in nothing but stats and names.
fn have_same_shape(first: &Setup, other: &Setup) -> bool {
    let is_alike = |own: &Side, other: &Side| {
        own.reserves == other.reserves
            && own.units.iter().map(|unit| unit.template).eq(other.units.iter().map(|unit| unit.template))
    };
    let [own_names, other_names] =
        [first.catalog, other.catalog].map(|catalog| (&catalog.templates, &catalog.answers, &catalog.numbers));
    std::ptr::eq(first.rules, other.rules)
        && first.sides.len() == other.sides.len()
        && first.sides.iter().zip(&other.sides).all(|(own, other)| is_alike(own, other))
        && (own_names, first.moves, first.measures) == (other_names, other.moves, other.measures)
        && other.best.is_empty()
}

/// Each name stands for what it does to the first member that has it.
fn catalog_of_all<'a>(members: &[Setup<'a>]) -> Cow<'a, Catalog> {
    let mut all = Cow::Borrowed(members[0].catalog);
    for (name, record) in members.iter().flat_map(|member| &member.catalog.records) {
        if !all.records.contains_key(name) {
            all.to_mut().records.insert(name.clone(), record.clone());
        }
    }
    all
}

/// One change for each holder and each other set of stats that it has, and the members that have each.
fn changes_among(members: &[Setup], catalog: &Catalog) -> (Vec<Change>, Vec<Vec<usize>>) {
    let (mut changes, mut of_change) = (Vec::<Change>::new(), Vec::<Vec<usize>>::new());
    let (first, mut of_holder) = (&members[0], FxHashMap::<Holder, Vec<usize>>::default());
    let stats_of_units = |member: &'_ Setup| -> Vec<Datum> {
        member.sides.iter().flat_map(|side| &side.units).map(|unit| unit.stats.clone()).collect()
    };
    let first_units = stats_of_units(first);
    for (number, member) in members.iter().enumerate().skip(1) {
        let mut note = |holder: Holder, stats: &Datum| {
            let known = of_holder.entry(holder.clone()).or_default();
            match known.iter().find(|&&change| is_same(&changes[change][0].1, stats)) {
                Some(&change) => of_change[change].push(number),
                None => {
                    known.push(changes.len());
                    changes.push(vec![(holder, stats.clone())]);
                    of_change.push(vec![number]);
                }
            }
        };
        let units = stats_of_units(member);
        for run in runs_of(&units).filter(|run| run.clone().any(|unit| !is_same(&units[unit], &first_units[unit]))) {
            note(Holder::Units(run.clone()), &units[run.start]);
        }
        for (side, (own, other)) in first.sides.iter().zip(&member.sides).enumerate() {
            if !is_same(&own.stats, &other.stats) {
                note(Holder::Side(side), &other.stats);
            }
        }
        if !is_same(&first.params, &member.params) {
            note(Holder::Params, &member.params);
        }
        for (key, record) in member.catalog.records.iter().filter(|(key, it)| !is_same(&catalog.records[key], it)) {
            note(Holder::Record(key.0, key.1.clone()), record);
        }
    }
    (changes, of_change)
}

fn runs_of(units: &[Datum]) -> impl Iterator<Item = Range<usize>> {
    units.chunk_by(is_same).scan(0, |end, run| Some(std::mem::replace(end, *end + run.len())..*end))
}
