//! What decides whether fights can share a program, and how much it would slow them.
//!
//! Fights have the same *shape* if they differ only in stats and small counts. A *feature* is a stat that is in use, such as a
//! breath that recharges or a spell by its name, whatever its size. A shared program has code for the features of all its fights.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use warodds_lang::datum::Datum;
use warodds_lang::rules::Rules;
use warodds_lang::types::{RecordId, Type};

use super::{Entry, Scenario};

/// Each is a hash of the way to the stat. They are sorted.
pub(crate) type Features = Vec<u64>;

pub(crate) struct Shape {
    /// A hash. The engine still checks that fights with the same one are alike.
    pub key: u64,
    pub units: usize,
    /// Those of the params, then of each entry, and then of each small count, which has one for each unit.
    pub features: Vec<Features>,
}

/// Fights with a larger count than this share a program only if they have the same.
const MOST_PADDED: usize = 32;

fn hash(value: impl Hash) -> u64 {
    warodds_engine::mix(FxBuildHasher.hash_one(value))
}

impl Scenario {
    /// `None` if it can share with no other.
    pub(crate) fn shape(&self) -> Option<Shape> {
        if self.measures_records() {
            return None;
        }
        let is_small = |entry: &Entry| (1..=MOST_PADDED).contains(&entry.count);
        let sides = Vec::from_iter(self.sides.iter().map(|side| {
            let counts = Vec::from_iter(side.entries.iter().map(|entry| if is_small(entry) { 1 } else { entry.count }));
            (counts, self.catalog.within_reach(&side.entries, side.stats.as_ref(), &self.params))
        }));
        let summons = Vec::from_iter(self.catalog.summons.iter().map(|summon| &summon.key));
        let map = self.rules.map.map(|map| {
            [map.drawing, map.drawings, map.legend, map.grid, map.cut_corners].map(|param| &self.params.parts()[param])
        });
        let is_tile = |id: RecordId| self.rules.map.is_some_and(|map| map.tile == id);
        let tiles = Vec::from_iter(self.catalog.records.iter().filter(|((id, _), _)| is_tile(*id)));
        let holders = self.entries().map(|entry| (RecordId::UNIT, &entry.stats));
        let features = [(RecordId::PARAMS, &self.params)].into_iter().chain(holders).map(|(id, stats)| {
            let mut features = Features::new();
            add_features(&self.rules, (&Type::Record(id), stats), 0, &mut features);
            features.sort_unstable();
            features.dedup();
            features
        });
        let counts = self.entries().filter(|entry| is_small(entry)).map(|entry| Vec::from_iter(1..entry.count as u64));
        Some(Shape {
            key: hash((Arc::as_ptr(&self.rules), sides, summons, map, tiles)),
            units: self.entries().map(|entry| entry.count).sum(),
            features: features.chain(counts).collect(),
        })
    }
}

fn add_features(rules: &Rules, (ty, datum): (&Type, &Datum), way: u64, features: &mut Features) {
    match (ty.present(), datum) {
        (&Type::Record(id), Datum::Parts(parts)) => {
            let id = rules.record_of(id, datum);
            features.push(hash((way, id)));
            for (place, (field, part)) in rules.record(id).fields.iter().zip(&**parts).enumerate() {
                add_features(rules, (&field.ty, part), hash((way, id, place)), features);
            }
        }
        (Type::List(item) | Type::Table(_, item), _) => {
            datum.parts().iter().for_each(|part| add_features(rules, (item, part), way, features));
        }
        (Type::Bag(item), _) => datum.copies().for_each(|(part, _)| add_features(rules, (item, part), way, features)),
        (_, Datum::Named(_) | Datum::Variant(_)) => features.push(hash((way, datum))),
        (_, Datum::None | Datum::Text(_) | Datum::Bool(false) | Datum::Int(0)) => {}
        (_, Datum::Dice(dice)) if dice.mean() == 0.0 => {}
        _ => features.push(way),
    }
}
