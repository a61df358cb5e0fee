//! What a change may have reached, of all that lasts from one call to the next.

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Store;
use crate::program::bounds::Bounds;
use crate::program::op::ArrayId;

/// The cells that the change may alter at some point of the fight. A global is its cell 0.
#[derive(Default)]
pub struct Taint {
    cells: FxHashMap<Store, Vec<Bounds>>,
    pub has_spread: bool,
}

impl Taint {
    pub fn add(&mut self, store: Store, cells: Bounds) {
        let known = self.cells.entry(store).or_default();
        if !known.iter().any(|known| known.covers(cells)) {
            known.push(cells);
            self.has_spread = true;
        }
    }

    pub fn reaches(&self, store: Store, cells: Bounds) -> bool {
        self.cells.get(&store).is_some_and(|known| known.iter().any(|known| known.overlaps(cells)))
    }

    pub fn is_within(&self, arrays: &FxHashSet<ArrayId>) -> bool {
        self.cells.keys().all(|store| matches!(store, Store::Array(array) if arrays.contains(array)))
    }

    pub fn is_in_any(&self, stores: &FxHashSet<Store>) -> bool {
        self.cells.keys().any(|store| stores.contains(store))
    }
}
