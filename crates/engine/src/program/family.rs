//! What differs among the members of a family: fights of one shape, which share a program.
//!
//! Take a dragon with a health of 100, 120 or 140. The three fights have the same code, and the entry for that health
//! is [`Varying`]. Lowering and the optimiser know only that it lies from 100 to 140. To [bind](Program::bind) the program
//! to a member is to write that member's values into its data and its first memory.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::bounds::Bounds;
use super::{Program, Roll, Watch};

/// An entry of a table or an array that is not the same for all members.
#[derive(Clone, Debug)]
pub struct Varying {
    pub row: usize,
    pub bounds: Bounds,
    /// By member.
    pub values: Arc<[i64]>,
}

/// The entries of a table or an array as it starts.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    /// Those of the first member.
    pub values: Vec<i64>,
    /// In the order of their rows.
    pub varying: Vec<Varying>,
}

/// What the programs of a family's members have in common.
#[derive(Clone, Debug)]
pub struct Family {
    pub members: usize,
    /// Their rows are places in the program's data, and in its memory.
    pub data: Vec<Varying>,
    pub memory: Vec<Varying>,
    /// Those of any member.
    pub rolls: Vec<Roll>,
    /// Without and with refills of fuel. It is safe for any member whose entries are within their bounds.
    #[cfg(feature = "native")]
    pub code: Arc<[std::sync::OnceLock<Option<Arc<crate::compile::Compiled>>>; 2]>,
}

impl From<Vec<i64>> for Entries {
    fn from(values: Vec<i64>) -> Self {
        Self { values, varying: Vec::new() }
    }
}

impl Entries {
    /// From the whole of each member's.
    pub fn of_members(mut all: Vec<Vec<i64>>) -> Self {
        if all.iter().all(|own| *own == all[0]) {
            return all.swap_remove(0).into();
        }
        let mut entries = Self::default();
        (0..all[0].len()).for_each(|row| entries.push(&Vec::from_iter(all.iter().map(|own| own[row]))));
        entries
    }

    /// Adds a row, with one value for all members or one for each.
    pub fn push(&mut self, values: &[i64]) {
        self.varying.extend(Varying::new(self.values.len(), values));
        self.values.push(values[0]);
    }
}

impl Varying {
    /// `None` if the values are all the same.
    pub fn new(row: usize, values: &[i64]) -> Option<Self> {
        let bounds = Bounds::of(values.iter().copied()).filter(|bounds| bounds.single().is_none())?;
        Some(Self { row, bounds, values: values.into() })
    }

    /// Those of `all` that are in some rows.
    pub fn within(all: &[Self], rows: RangeInclusive<usize>) -> &[Self] {
        let from = &all[all.partition_point(|it| it.row < *rows.start())..];
        &from[..from.partition_point(|it| it.row <= *rows.end())]
    }

    pub fn at(all: &[Self], row: usize) -> Option<&Self> {
        Self::within(all, row..=row).first()
    }

    /// The entries of some tables or arrays that have a place, as rows of the data or the memory that they lie in.
    pub fn placed<'a>(all: impl Iterator<Item = (&'a Vec<Self>, &'a Range<usize>)>) -> Vec<Self> {
        let moved = |entry: &Self, start: usize| Self { row: start + entry.row, ..entry.clone() };
        let used = all.filter(|(_, place)| !place.is_empty());
        used.flat_map(|(varying, place)| varying.iter().map(move |entry| moved(entry, place.start))).collect()
    }
}

impl Family {
    #[cfg(feature = "native")]
    pub fn has_same_rolls(&self) -> bool {
        self.rolls.iter().all(|roll| roll.members.is_none())
    }
}

impl Program {
    /// Whether it is that of a family, or of one of its members.
    pub fn is_shared(&self) -> bool {
        self.family.is_some()
    }

    /// The program of one member of its family, which shares all compiled code with the others.
    #[must_use]
    pub fn bind(&self, member: usize) -> Self {
        let mut bound = self.clone();
        let Some(family) = &self.family else { return bound };
        for (words, varying) in [(&mut bound.data, &family.data), (&mut bound.memory, &family.memory)] {
            varying.iter().for_each(|entry| words[entry.row] = entry.values[member]);
        }
        bound.rolls = family.rolls.iter().filter(|roll| roll.is_made_by(member)).cloned().collect();
        let watch = |watch: &Arc<Watch>| Watch { draft: watch.draft.clone(), member, prepared: Default::default() };
        bound.watch = self.watch.as_ref().map(watch).map(Arc::new);
        bound
    }
}
