//! What the lowered code does with each trait.
//!
//! A handler is lowered only if its trait is in play, and it may then give another. So each pass of lowering notes what
//! it meets, and lowering starts again until a pass meets nothing new.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use warodds_lang::datum::Datum;
use warodds_lang::types::{RecordId, Type};

use crate::lower::{Change, Holder, Setup};
use crate::program::bounds::Bounds;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Use {
    /// The bearers that it can be given to.
    pub given: Option<Bounds>,
    /// This matters only if it is never given, since its copies can change anyway if it is.
    pub is_lost: bool,
    /// Whether its `where` can hold.
    pub is_innate: bool,
}

#[derive(Clone, Default)]
pub struct Usage {
    uses: Vec<Use>,
    /// The traits that a `give` of some value can turn out to be of. They are looked for only if there is such a `give`.
    offered: BTreeSet<usize>,
    has_open_gift: bool,
    /// Each constant that was lowered, and whether its value can reach such a `give`, and not only its stats.
    constants: BTreeSet<(usize, bool)>,
    /// Whether the code reads a bearer's traits as values, so that any of them can be passed on.
    reads_lists: bool,
    /// It goes up with each discovery.
    pub version: usize,
}

impl Usage {
    pub fn of(&self, number: usize) -> Use {
        self.uses.get(number).copied().unwrap_or_default()
    }

    pub fn note(&mut self, number: usize, change: impl FnOnce(&mut Use)) {
        self.uses.resize(self.uses.len().max(number + 1), Use::default());
        let before = self.uses[number];
        change(&mut self.uses[number]);
        self.version += usize::from(self.uses[number] != before);
    }

    pub fn note_constant(&mut self, constant: usize, is_offered: bool) {
        self.constants.insert((constant, is_offered));
    }

    /// A copy of this trait becomes a `trait`, which may reach a `give`.
    pub fn note_offer(&mut self, number: usize) {
        self.version += usize::from(self.offered.insert(number));
    }

    pub fn note_list_read(&mut self) {
        self.reads_lists = true;
    }

    pub fn for_open_gift(&mut self) -> Vec<usize> {
        self.has_open_gift = true;
        self.offered.iter().copied().collect()
    }

    /// Ends a pass, and looks for traits in all the data that it could have read.
    pub fn find_offers(&mut self, setup: &Setup, changes: &[Change]) {
        if !self.has_open_gift {
            return;
        }
        let mut search =
            Search { setup, reads_lists: self.reads_lists, seen: FxHashSet::default(), found: BTreeSet::new() };
        for side in &setup.sides {
            search.record(RecordId::SIDE, &side.stats);
            for units in side.units.chunk_by(|unit, next| std::ptr::eq(unit.stats.parts(), next.stats.parts())) {
                search.record(RecordId::UNIT, &units[0].stats);
            }
        }
        search.record(RecordId::PARAMS, &setup.params);
        for (holder, stats) in changes.iter().flatten() {
            search.record(holder_type(holder), stats);
        }
        for &(constant, is_offered) in &self.constants {
            // A measure's constants come after these, and it gives nothing.
            if let Some((ty, datum)) = setup.rules.constants.get(constant) {
                search.value(ty, datum, is_offered);
            }
        }
        for (number, used) in self.uses.iter().enumerate().filter(|(_, used)| used.given.is_some() || used.is_innate) {
            search.found.extend(self.reads_lists.then_some(number));
            if let Some(innate) = setup.rules.traits[number].innate.filter(|_| used.is_innate) {
                let (ty, datum) = &setup.rules.constants[innate.stats];
                search.value(ty, datum, false);
            }
        }
        let before = self.offered.len();
        self.offered.append(&mut search.found);
        self.version += self.offered.len() - before;
    }
}

fn holder_type(holder: &Holder) -> RecordId {
    match holder {
        Holder::Units(_) => RecordId::UNIT,
        Holder::Side(_) => RecordId::SIDE,
        Holder::Params => RecordId::PARAMS,
        Holder::Record(id, _) => *id,
    }
}

struct Search<'a> {
    setup: &'a Setup<'a>,
    reads_lists: bool,
    seen: FxHashSet<(RecordId, Arc<str>)>,
    found: BTreeSet<usize>,
}

impl Search<'_> {
    fn record(&mut self, id: RecordId, datum: &Datum) {
        let record = self.setup.rules.record(self.setup.rules.record_of(id, datum));
        for (index, (field, part)) in record.fields.iter().zip(datum.parts()).enumerate() {
            self.value(&field.ty, part, self.reads_lists || record.traits != Some(index));
        }
    }

    /// A trait that is not itself `is_offered` may still have stats that are.
    fn value(&mut self, ty: &Type, datum: &Datum, is_offered: bool) {
        let rules = self.setup.rules;
        match (ty.present(), datum) {
            (&Type::Record(id), Datum::Named(_) | Datum::Parts(_)) => {
                let (stats, is_new) = match datum {
                    Datum::Named(name) => {
                        (&self.setup.catalog.records[&(id, name.clone())], self.seen.insert((id, name.clone())))
                    }
                    _ => (datum, true),
                };
                if is_offered && Some(id) == rules.any_trait {
                    self.found.extend(rules.trait_of(stats));
                }
                if is_new {
                    self.record(id, stats);
                }
            }
            (Type::Bag(item), _) => datum.copies().for_each(|(part, _)| self.value(item, part, is_offered)),
            (Type::List(item) | Type::Table(_, item), _) => {
                datum.parts().iter().for_each(|part| self.value(item, part, is_offered));
            }
            _ => {}
        }
    }
}
