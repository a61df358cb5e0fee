//! Traits and events.
//!
//! Only the traits that are *in play* take any room or code: those that the scenario lists, that the lowered code gives,
//! or whose `where` can hold. `usage` finds them over the passes of lowering.
//!
//! Each bearer has the same number of *places* for [`Copies`] of a trait, and a copy is known by its row: with two
//! places, unit 3 has rows 6 and 7. A trait that is never given or lost has constant tables for those, so that asking
//! whether a known unit has it folds away. `copies` asks that, `gifts` gives and takes copies, `carrying` passes one
//! on as a value, and `events` calls their handlers.

mod carrying;
mod copies;
mod events;
mod gifts;
pub(super) mod usage;

use std::rc::Rc;

use warodds_lang::diagnostic::{Diagnostic, Result};
use warodds_lang::rules::{RecordKind, Stacking, Trait, trait_field};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::sheet::Word;
use crate::program::bounds::Bounds;
use crate::program::draft::ArrayKind;
use crate::program::family::Entries;
use crate::program::op::{ArrayId, TableId};

/// Where the copies of one trait lie.
#[derive(Clone, Copy)]
pub struct Copies {
    /// For those that are listed or given.
    places: i64,
    /// One more if it has a `where` that can hold. That *innate* copy has the last place.
    width: i64,
    /// The bearers that can have a copy other than the innate one.
    holders: Option<Bounds>,
    /// By copy, as the fight starts: whether it is listed, whether it is that or innate, and the row of its stats.
    is_listed: TableId,
    starts: TableId,
    first_stats: TableId,
    /// By a row of its stats, the row of the same as a `trait`.
    as_trait: TableId,
    /// There is none if it is never given or lost.
    changing: Option<Changing>,
}

/// By copy.
#[derive(Clone, Copy)]
struct Changing {
    is_there: ArrayId,
    stats: ArrayId,
    /// How many of its handlers are running. A copy that is lost keeps its values until none is.
    running: ArrayId,
}

impl Copies {
    pub fn arrays(&self) -> impl Iterator<Item = ArrayId> + use<> {
        self.changing.into_iter().flat_map(|Changing { is_there, stats, running }| [is_there, stats, running])
    }

    fn has_innate(&self) -> bool {
        self.width > self.places
    }
}

/// A copy that a scenario lists: its bearer's row, and the row of its stats.
type Listed = (usize, i64);

impl Lowering<'_> {
    pub(super) fn create_traits(&mut self) -> Result<()> {
        let mut members = self.for_each_member(|this| this.listed_traits().map(Rc::new))?;
        if members.iter().all(|listed| *listed == members[0]) {
            members.truncate(1);
        }
        for number in 0..self.rules.traits.len() {
            let copies =
                self.create_copies(number, &Vec::from_iter(members.iter().map(|listed| &listed[number][..])))?;
            self.state.traits.push(copies);
        }
        Ok(())
    }

    /// For each trait, in the order of the bearers.
    fn listed_traits(&self) -> Result<Vec<Vec<Listed>>> {
        let mut listed = vec![Vec::new(); self.rules.traits.len()];
        let Some(any) = self.rules.any_trait else { return Ok(listed) };
        let pool = self.data.pool(&Type::Record(any)).1;
        for (id, record) in (0..).map(RecordId).zip(&self.rules.records) {
            let Some(list) = record.traits.map(|field| &self.data.stats[id.0][field]) else { continue };
            for bearer in 0..self.data.rows[id.0] {
                let [start, len] = [list[0], list[1]].map(|column| self.first_word(column, bearer) as usize);
                for row in (start..start + len).map(|item| self.first_word(pool[0], item) as usize) {
                    let number = self.first_word(self.data.stats[any.0][trait_field::NUMBER][0], row) as usize;
                    let Trait { name, bearer: wanted, .. } = &self.rules.traits[number];
                    if *wanted != id {
                        let wanted = &self.rules.record(*wanted).name;
                        return Err(self.misfit(id, bearer, format!("`{name}` is a trait of `{wanted}`")));
                    }
                    listed[number].push((bearer, self.data.stats_of_traits[row]));
                }
            }
        }
        Ok(listed)
    }

    fn misfit(&self, id: RecordId, row: usize, message: String) -> Diagnostic {
        self.blame_row(id, row, &message, self.rules.battle_span)
    }

    /// `members` has what all the members of a family list, or what each does.
    fn create_copies(&mut self, number: usize, members: &[&[Listed]]) -> Result<Option<Copies>> {
        let (declared, used) = (&self.rules.traits[number], self.capacities.traits.of(number));
        let mut places = 0;
        for listed in members {
            places = places.max(self.places_for(declared, listed, used.given.is_some())?);
        }
        let innate = declared.innate.filter(|_| used.is_innate).map(|innate| self.stats_of_constant(innate.stats));
        let (bearers, width) = (self.data.rows[declared.bearer.0], places + usize::from(innate.is_some()));
        if width == 0 {
            return Ok(None);
        }
        let mut tables = [0, 1, 2].map(|_| Vec::new());
        for listed in if members.iter().all(|listed| *listed == members[0]) { &members[..1] } else { members } {
            let [mut is_listed, mut starts, mut first_stats] = [0, 1, 2].map(|_| vec![0; bearers * width]);
            for own in listed.chunk_by(|first, second| first.0 == second.0) {
                for (copy, &(_, stats)) in (own[0].0 * width..).zip(own) {
                    (is_listed[copy], starts[copy], first_stats[copy]) = (1, 1, stats);
                }
            }
            for (copy, stats) in (places..bearers * width).step_by(width).filter_map(|copy| Some((copy, innate?))) {
                (starts[copy], first_stats[copy]) = (1, stats);
            }
            tables.iter_mut().zip([is_listed, starts, first_stats]).for_each(|(all, own)| all.push(own));
        }
        let [is_listed, starts, first_stats] = tables.map(Entries::of_members);
        self.data.rows[declared.copies.0] = bearers * width;
        let kind = self.kind_of_arrays(declared.copies);
        let changing = (used.given.is_some() || used.is_lost).then(|| Changing {
            is_there: self.builder.array_of(kind, is_listed.clone(), Bounds::BOOL),
            stats: self.builder.array_of(kind, first_stats.clone(), Bounds::indexes(self.data.rows[declared.stats.0])),
            running: self.builder.array(
                kind,
                vec![0; bearers * width],
                Bounds::new(0, 2 * self.rules.event_depth as i64 + 2),
            ),
        });
        if declared.bearer == RecordId::UNIT {
            self.data.owners[declared.copies.0] = (0..bearers * width).map(|copy| copy / width).collect();
        }
        let holders =
            members.iter().copied().flatten().map(|&(bearer, _)| Bounds::exactly(bearer as i64)).chain(used.given);
        self.builder.cells += 3 * bearers * width;
        Ok(Some(Copies {
            places: places as i64,
            width: width as i64,
            holders: holders.reduce(Bounds::hull),
            is_listed: self.builder.table_of(is_listed),
            starts: self.builder.table_of(starts),
            first_stats: self.builder.table_of(first_stats),
            as_trait: self.table_as_trait(number),
            changing,
        }))
    }

    fn places_for(&self, declared: &Trait, listed: &[Listed], is_given: bool) -> Result<usize> {
        let allowed = if let Stacking::Apart(most) = declared.stacking { most as usize } else { 1 };
        let most = listed.chunk_by(|first, second| first.0 == second.0).max_by_key(|own| own.len()).unwrap_or_default();
        if most.len() > allowed {
            let (name, copies) = (&declared.name, most.len());
            let error = self.misfit(
                declared.bearer,
                most[0].0,
                format!("it lists `{name}` {copies} times, and can have {allowed}"),
            );
            return Err(error.help(format!("to alter the one that it has, write `traits.change.\"{name}\" = {{ … }}`")));
        }
        Ok(if is_given { allowed } else { most.len() })
    }

    fn stats_of_constant(&self, constant: usize) -> i64 {
        match self.data.constants[constant].1[0] {
            Word::Fixed(row) => self.data.stats_of_traits[row as usize],
            _ => unreachable!("a constant trait has a fixed row"),
        }
    }

    fn table_as_trait(&mut self, number: usize) -> TableId {
        let any = self.rules.any_trait.expect("there is a trait");
        let numbers = self.data.stats[any.0][trait_field::NUMBER].first().copied();
        let is_it = |&row: &usize| numbers.is_some_and(|numbers| self.first_word(numbers, row) == number as i64);
        let mut rows = vec![0; self.data.rows[self.rules.traits[number].stats.0]];
        for row in (0..self.data.rows[any.0]).filter(is_it) {
            rows[self.data.stats_of_traits[row] as usize] = row as i64;
        }
        self.builder.table(rows)
    }

    /// The solver can forget a dead unit's entry in an array that has one for each unit.
    pub(super) fn kind_of_arrays(&self, record: RecordId) -> ArrayKind {
        let bearer = self.trait_with_copies(record).map_or(record, |number| self.rules.traits[number].bearer);
        let is_by_unit = bearer == RecordId::UNIT && self.data.rows[record.0] == self.data.rows[RecordId::UNIT.0];
        if is_by_unit { ArrayKind::Units } else { ArrayKind::Rows }
    }

    pub(super) fn trait_with_copies(&self, record: RecordId) -> Option<usize> {
        if let RecordKind::TraitCopies(number) = self.rules.record(record).kind { Some(number) } else { None }
    }
}
