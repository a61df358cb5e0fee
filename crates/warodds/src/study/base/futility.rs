//! Finds what does nothing at any point of a study: a value to vary, which is an error, or one that the scenario gives.

use indexmap::IndexSet;
use warodds_engine::influence::Influence;

use super::vary::Grid;
use crate::common::error::{Error, Result};
use crate::common::text::{counted, visible};
use crate::scenario::Scenario;
use crate::scenario::armies::{self, Budget};
use crate::scenario::lineup::Army;
use crate::scenario::players::Players;
use crate::scenario::unused::Search;
use crate::scenario::unused::changes::{Finding, Variant, findings};

/// What seems to do nothing is looked at again at up to this many points, each of which takes some milliseconds.
const MOST_POINTS: usize = 32;
const MOST_VALUES: usize = 200;
const MOST_WARNINGS: usize = 20;

/// Gives the warnings. `prices` are the keys that a budget reads, and `best` the sides that play so.
pub(crate) fn check(base: &Scenario, grid: &Grid, prices: &[String], best: Players) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for (place, axis) in grid.axes.iter().enumerate() {
        if axis.values.len() == 1 || prices.iter().any(|price| axis.ends_with(price)) {
            continue;
        }
        let (points, is_all) = spread(grid, Some(place));
        let mut found = points.iter().map(|point| finding(base, grid, (point, place), best));
        let Some(Some((finding, reason))) = found.next() else { continue };
        if !found.all(|other| other.is_some()) {
            continue;
        }
        let message = format!("varying `{}` cannot affect this fight", axis.path.trim_end_matches(['+', '-']));
        // A formula of another unit might read it.
        let has_choice = grid.axes.iter().any(|other| other.is_choice);
        if is_all || finding.holds_for_any_sides() && !has_choice {
            return Err(Error::input(format!("{message}: {reason}")).hint(axis.doc(base)));
        }
        warnings.push(
            visible(&format!("{message} at {} that were checked: {reason}", counted(points.len(), "point"))).into(),
        );
    }
    let (mut search, (points, is_all)) = (Search::new(base, best, prices), spread(grid, None));
    for scenario in points.iter().filter_map(|point| base.with(&grid.assignments(point)).ok()) {
        search.look_at(&scenario);
        if search.is_clear() {
            break;
        }
    }
    Ok([warnings, search.warnings(base, is_all)].concat())
}

/// Warnings of the settings of a matrix that do nothing in any of its duels.
pub(crate) fn of_duels(all: &Scenario, duels: &[[Army; 2]], best: Players) -> Vec<String> {
    if all.settings.is_empty() {
        return Vec::new();
    }
    let prices = Vec::from_iter(Budget::of(all).map(|budget| budget.key.to_owned()));
    let is_edited = Vec::from_iter(all.entries().map(|entry| entry.edited_keys().next().is_some()));
    let (mut search, mut duels) = (Search::new(all, best, &prices), duels.to_vec());
    // A setting of a few units can matter only where they fight.
    if !all.has_general_settings() {
        duels.retain(|duel| duel.iter().any(|army| is_edited[army.unit]));
    }
    let mut tried = IndexSet::<usize>::from_iter(evenly(duels.len(), MOST_POINTS));
    tried.extend(duels.iter().position(|duel| duel.iter().any(|army| is_edited[army.unit])));
    for &duel in &tried {
        search.look_at(&armies::duel(all, duels[duel]));
    }
    search.warnings(all, tried.len() == duels.len())
}

/// The warnings of some points that need no search, such as what their units fight without.
pub(crate) fn plain_warnings<'s>(points: impl Iterator<Item = &'s Scenario>) -> Vec<String> {
    let mut warnings = Vec::from_iter(IndexSet::<String>::from_iter(points.flat_map(Scenario::plain_warnings)));
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.split_off(MOST_WARNINGS).len();
        warnings.push(format!("and {} of single points", counted(more, "more warning")));
    }
    warnings
}

/// Why the values of one axis are all the same to the fight, with the other axes as at `point`. `None` if they may not be.
fn finding(base: &Scenario, grid: &Grid, (point, axis): (&[usize], usize), best: Players) -> Option<(Finding, String)> {
    let at = |value: usize| {
        let mut point = point.to_vec();
        point[axis] = value;
        base.with(&grid.assignments(&point)).ok()
    };
    let (first, count) = (at(0)?, grid.axes[axis].values.len());
    let mut finding = Finding::Same;
    // Most axes show their effect between their ends already.
    for values in [vec![count - 1], evenly(count, MOST_VALUES)] {
        let others = values.into_iter().map(at).collect::<Option<Vec<_>>>()?;
        finding = findings(&first, vec![Variant::of(&first, &others)], best).remove(0);
        if finding == Finding::Of(Influence::Possible) {
            return None;
        }
    }
    let reason = match &finding {
        Finding::Same => "every value gives the same stats".into(),
        Finding::Absent => "it has none of those units".into(),
        Finding::Of(influence) => first.why(influence),
    };
    Some((finding, reason))
}

/// Up to `most` of the numbers below `count`, with both ends.
fn evenly(count: usize, most: usize) -> Vec<usize> {
    let taken = count.min(most);
    (0..taken).map(|place| place * (count - 1) / (taken - 1).max(1)).collect()
}

/// Some points, with one axis held at its first value, and whether they are all such points.
fn spread(grid: &Grid, held: Option<usize>) -> (Vec<Vec<usize>>, bool) {
    let mut free = Grid { axes: grid.axes.clone() };
    if let Some(held) = held {
        free.axes[held].values.truncate(1);
    }
    if free.size() <= MOST_POINTS as u128 {
        // The far corner is the likeliest to differ from the first point.
        let size = free.size() as usize;
        let order = IndexSet::<usize>::from_iter([0, size - 1].into_iter().chain(0..size));
        return (order.into_iter().map(|number| free.point(number)).collect(), true);
    }
    let along = |step: usize| {
        let places = free.axes.iter().enumerate().map(|(place, axis)| {
            // Each axis goes round at a pace of its own, so that the points do not lie on one line.
            let step = if step < MOST_POINTS - 1 { step * (2 * place + 1) % (MOST_POINTS - 1) } else { step };
            step * (axis.values.len() - 1) / (MOST_POINTS - 1)
        });
        places.collect()
    };
    ([0, MOST_POINTS - 1].into_iter().chain(1..MOST_POINTS - 1).map(along).collect(), false)
}
