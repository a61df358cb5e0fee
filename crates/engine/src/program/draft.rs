//! A fight as lowering leaves it: operations in structured control flow, with no calls, heap or recursion.

use std::sync::Arc;

use super::Frame;
use super::bounds::Bounds;
use super::op::{ArrayId, Draw, Op, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub enum Statement {
    Op(Op),
    If(Reg, Block, Block),
    Scope(Label, Scope, Block),
    /// Leaves the scope with this label.
    Break(Label),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Plain,
    /// Repeats until it is left.
    Loop,
    /// An inlined function, which the solver may summarise.
    Call,
    /// Only a replay runs it, and nothing in it can affect the fight.
    Log,
}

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
    pub initial: Vec<i64>,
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
}

#[derive(Clone, Debug)]
pub struct Table {
    pub values: Arc<Vec<i64>>,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
pub struct Draft {
    pub(crate) body: Block,
    pub(crate) labels: usize,
    /// The bounds of each register. One whose bounds are a single value is a constant, and is never written.
    pub(crate) registers: Vec<Bounds>,
    pub(crate) arrays: Vec<DraftArray>,
    pub(crate) tables: Vec<Table>,
    pub(crate) rolls: Vec<DraftRoll>,
    pub(crate) frame: Arc<Frame>,
}

impl Table {
    pub fn new(mut values: Vec<i64>) -> Self {
        values.resize(values.len().max(1), 0);
        Self { bounds: Bounds::of(values.iter().copied()).unwrap_or(Bounds::ANY), values: Arc::new(values) }
    }

    pub fn bounds_at(&self, index: Bounds) -> Bounds {
        const MOST_SCANNED: i64 = 512;
        let index = index.clamped_to(Bounds::indexes(self.values.len()));
        let part = (index.high - index.low < MOST_SCANNED)
            .then(|| Bounds::of(self.values[index.as_indexes()].iter().copied()));
        part.flatten().unwrap_or(self.bounds)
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

pub fn for_each_op(block: &Block, visit: &mut impl FnMut(&Op)) {
    for statement in block {
        match statement {
            Statement::Op(op) => visit(op),
            Statement::If(_, yes, no) => [yes, no].into_iter().for_each(|arm| for_each_op(arm, visit)),
            Statement::Scope(_, _, body) => for_each_op(body, visit),
            Statement::Break(_) => {}
        }
    }
}
