//! The tables of the tallies that go by a key, such as damage by card.

use indexmap::IndexMap;

use super::names::shortened;
use crate::odds::figures::{Mean, Odds, TalliesByKey};

const MOST_ROWS: usize = 15;

/// One tally. Each row has the number of its side, and then a unit's name, a key, its mean and its share of that unit's.
pub(super) struct KeyedTable {
    pub titles: [String; 4],
    pub rows: Vec<(usize, [String; 4])>,
    /// How many smaller rows it leaves out.
    pub more: usize,
}

impl Odds {
    /// Each has the largest rows, by unit. Namesakes on one side are added up.
    pub(super) fn keyed_tables(&self) -> Vec<KeyedTable> {
        type Totals = IndexMap<String, Option<Mean>>;
        let units = self.units.iter().map(|unit| (&unit.side, &unit.name, &unit.tallies, &unit.tallies_by_key));
        let summons =
            self.summons.iter().map(|summon| (&summon.side, &summon.name, &summon.tallies, &summon.tallies_by_key));
        let all: Vec<(&String, &String, &Totals, &TalliesByKey)> = units.chain(summons).collect();
        let mut tables = Vec::new();
        for tally in self.units[0].tallies.keys() {
            let (mut means, mut totals) = (IndexMap::<_, f64>::new(), IndexMap::<_, f64>::new());
            for &(side, name, own, by_key) in &all {
                *totals.entry((side, name)).or_default() += own[tally].map_or(0.0, |total| total.mean);
                for (key, mean) in by_key.get(tally).into_iter().flatten() {
                    *means.entry((side, name, key)).or_default() += mean.mean;
                }
            }
            means.sort_by(|_, a, _, b| b.abs().total_cmp(&a.abs()));
            let more = means.len().saturating_sub(MOST_ROWS);
            means.truncate(MOST_ROWS);
            means.sort_by_key(|&(side, name, _), _| totals.get_index_of(&(side, name)));
            let rows = means.iter().map(|(&(side, name, key), mean)| {
                let total = totals[&(side, name)];
                let share = if total == 0.0 { String::new() } else { format!("{:.0}%", 100.0 * mean / total) };
                (
                    self.wins.get_index_of(side).unwrap_or(0),
                    [shortened(name, 24), shortened(key, 32), format!("{mean:.2}"), share],
                )
            });
            let titles = [tally.replace('_', " "), "by".into(), "mean".into(), "share".into()];
            tables.push(KeyedTable { titles, rows: rows.collect(), more });
        }
        tables.retain(|table| !table.rows.is_empty());
        tables
    }
}
