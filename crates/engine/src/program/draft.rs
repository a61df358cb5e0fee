//! A fight as lowering leaves it and the optimiser works on it, before its arrays and tables have places.

use std::sync::Arc;

use super::bounds::Bounds;
use super::code::{Block, Label};
use super::family::{Entries, Varying};
use super::notes::Notes;
use super::op::{ArrayId, Draw, NONE_KEY, Reg};
use super::{Frame, KeyedTally};
use crate::map::Board;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArrayKind {
    /// An entry for each unit.
    Units,
    Rows,
    /// Holds a list. It is written before it is read.
    Scratch,
}

#[derive(Clone, Debug)]
pub struct DraftArray {
    pub kind: ArrayKind,
    /// Copies of a draft share it, since that of a crowd is large.
    pub initial: Arc<Vec<i64>>,
    pub varying: Vec<Varying>,
    /// What its type allows.
    pub bounds: Bounds,
    /// For stats with rolls among them, the lowest and the highest value of each entry.
    pub limits: Option<[Table; 2]>,
}

/// A stat that is rolled once before the fight.
#[derive(Clone, Debug)]
pub struct DraftRoll {
    pub dice: usize,
    pub modifier: i64,
    pub arrays: Vec<ArrayId>,
    pub row: usize,
    /// By member, whether it makes this roll. There is none if all do.
    pub members: Option<Arc<[bool]>>,
}

#[derive(Clone, Debug)]
pub struct Table {
    /// In a family, these are the first member's.
    pub values: Arc<Vec<i64>>,
    pub varying: Vec<Varying>,
    pub bounds: Bounds,
    /// The bounds of each block of values, if there are several.
    blocks: Option<Arc<[Bounds]>>,
}

/// The sizes, in statements, at which code is put in functions. No result depends on them but the count of steps.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// Up to this size, a program has every call filled in.
    pub filled_in: usize,
    /// A call of this size is always filled in.
    pub small_call: usize,
    /// Up to this size, a program has a copy of a turn for each kind of unit.
    pub turns: usize,
    /// Compiled code is cut into functions of about this size, if it is several times as large.
    pub function: usize,
    /// Rules with this many functions are searched for idle variables first.
    pub many_functions: usize,
    /// If those would be larger than this with every call filled in, their calls are counted to see which should be.
    pub counted: u64,
    /// A call is then filled in if each statement of the copy saves this share of a fight's work.
    pub least_saving: f64,
    /// Whether a function is filled in only if it is small whatever its arguments. That saves trying each call.
    pub is_rough: bool,
}

impl Default for Sizes {
    fn default() -> Self {
        Self {
            filled_in: 20_000,
            small_call: 40,
            turns: 28_000,
            function: 1500,
            many_functions: 50,
            counted: 60_000,
            least_saving: 1e-5,
            is_rough: false,
        }
    }
}

impl Sizes {
    /// Many runs repay a longer program.
    pub fn for_runs(runs: u64) -> Self {
        const MANY: u64 = 100_000;
        let usual = Self::default();
        if runs < MANY { usual } else { Self { least_saving: usual.least_saving / 4.0, ..usual } }
    }

    /// For the shortest code, and so the quickest lowering.
    pub fn all_shared(self) -> Self {
        Self { filled_in: 0, turns: 0, is_rough: true, ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Draft {
    /// The first is the fight itself.
    pub(crate) functions: Vec<Block>,
    /// How many statements of that come before its measures.
    pub(crate) battle_len: usize,
    pub(crate) labels: usize,
    /// The bounds of each register. One whose bounds are a single value is a constant, and is never written.
    pub(crate) registers: Vec<Bounds>,
    pub(crate) arrays: Vec<DraftArray>,
    pub(crate) tables: Vec<Table>,
    pub(crate) rolls: Vec<DraftRoll>,
    pub(crate) frame: Arc<Frame>,
    pub(crate) sizes: Sizes,
    /// How many fights it is for: 1, unless they are a family.
    pub(crate) members: usize,
    /// Even a family of one keeps its compiled code.
    pub(crate) is_family: bool,
    /// Whether more members may come, so that nothing can be worked out beforehand for each.
    pub(crate) is_adjustable: bool,
    pub(crate) notes: Option<Arc<Notes>>,
}

impl Draft {
    pub fn keyed_tallies(&self) -> &[KeyedTally] {
        &self.frame.keyed_tallies
    }

    pub fn board(&self) -> Option<Arc<Board>> {
        self.frame.board.clone()
    }

    pub fn option_name(&self, decision: usize, key: i64) -> String {
        let mut name = String::new();
        match key {
            NONE_KEY => name.push_str("none"),
            _ => self.frame.option_names[decision].write([key, 0], &mut name),
        }
        name
    }

    pub(crate) fn register(&mut self, bounds: Bounds) -> Reg {
        self.registers.push(bounds);
        Reg(self.registers.len() as u32 - 1)
    }

    pub(crate) fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels as u32 - 1)
    }
}

impl Table {
    const BLOCK: usize = 64;

    pub fn new(entries: impl Into<Entries>) -> Self {
        let Entries { mut values, varying } = entries.into();
        values.resize(values.len().max(1), 0);
        let bounds_of = |values: &[i64]| Bounds::of(values.iter().copied()).unwrap_or(Bounds::ANY);
        let blocks = (values.len() > Self::BLOCK).then(|| values.chunks(Self::BLOCK).map(bounds_of).collect());
        let bounds = varying.iter().map(|entry| entry.bounds).fold(bounds_of(&values), Bounds::hull);
        Self { bounds, values: Arc::new(values), varying, blocks }
    }

    pub fn entries(&self) -> Entries {
        Entries { values: self.values.to_vec(), varying: self.varying.clone() }
    }

    /// `None` if it differs among the members of a family, or there is no such row.
    pub fn known(&self, row: usize) -> Option<i64> {
        self.values.get(row).copied().filter(|_| Varying::at(&self.varying, row).is_none())
    }

    /// They are tight over as many rows as a fight can have units.
    pub fn bounds_at(&self, index: Bounds) -> Bounds {
        const MOST_BLOCKS: usize = 256;
        let (first, last) = index.clamped_to(Bounds::indexes(self.values.len())).as_indexes().into_inner();
        let whole = first.div_ceil(Self::BLOCK)..(last + 1) / Self::BLOCK;
        if self.bounds.single().is_some() || last - first + 1 == self.values.len() || whole.len() > MOST_BLOCKS {
            return self.bounds;
        }
        let varying = Varying::within(&self.varying, first..=last).iter().map(|entry| entry.bounds);
        let Some(blocks) = self.blocks.as_ref().filter(|_| !whole.is_empty()) else {
            let own = Bounds::of(self.values[first..=last].iter().copied()).unwrap_or(self.bounds);
            return varying.fold(own, Bounds::hull);
        };
        let edges =
            self.values[first..whole.start * Self::BLOCK].iter().chain(&self.values[whole.end * Self::BLOCK..last + 1]);
        let parts = edges.copied().map(Bounds::exactly).chain(blocks[whole].iter().copied());
        parts.chain(varying).reduce(Bounds::hull).unwrap_or(self.bounds)
    }
}

impl Frame {
    pub(crate) fn draw_bounds(&self, draw: Draw, bounds: impl Fn(Reg) -> Bounds) -> Bounds {
        match draw {
            Draw::Below(count) => Bounds::new(0, bounds(count).high.max(1) - 1),
            Draw::Chance(top, bottom) => {
                Bounds::new((bounds(top).low >= bounds(bottom).high.max(1)).into(), (bounds(top).high > 0).into())
            }
            Draw::Dice(dice) => {
                let dice = self.dice[bounds(dice).clamped_to(Bounds::indexes(self.dice.len())).as_indexes()].iter();
                Bounds::of(dice.flat_map(|faces| [faces.lowest(), faces.highest()])).unwrap_or(Bounds::ANY)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounds_of_any_rows_are_their_least_and_greatest() {
        let values: Vec<i64> = (0..300).map(|row| crate::random::mix(row) as i64 % 10_000).collect();
        let table = Table::new(values.clone());
        for first in 0..values.len() {
            for last in first..values.len() {
                let rows = &values[first..=last];
                let expected = Bounds::new(*rows.iter().min().unwrap(), *rows.iter().max().unwrap());
                assert_eq!(table.bounds_at(Bounds::new(first as i64, last as i64)), expected);
            }
        }
    }
}
