//! Finds the bounds of every register and array, and folds what they decide.
//!
//! The search is optimistic: code is taken to be unreachable, and a variable to keep its first value, until shown
//! otherwise. So a mechanic that only its own code could set off costs nothing. Each cell of a short array has bounds of its own,
//! so a mechanic that only heroes have costs the monsters nothing.

use std::ops::RangeInclusive;

use crate::program::Purpose;
use crate::program::bounds::Bounds;
use crate::program::code::{Block, Scope, Statement};
use crate::program::draft::{ArrayKind, Draft, DraftArray};
use crate::program::op::{ArrayId, Ask, Op, Reg};

/// Bounds that still grow after this many passes jump to the limit of their type.
const PATIENCE: u8 = 3;
const MOST_PASSES: usize = 100;
const MOST_CELLS_APART: usize = 64;

pub fn narrow(draft: &mut Draft, purpose: Purpose) {
    let mut search = Search::new(draft, purpose);
    let settled = search.settle();
    let Search { registers, arrays, .. } = search;
    let arrays = if settled { arrays } else { Vec::new() };
    if settled {
        let narrowed = |declared: Bounds, found: Estimate| found.bounds.unwrap_or(Bounds::exactly(declared.clamp(0)));
        for (bounds, found) in draft.registers.iter_mut().zip(registers) {
            *bounds = narrowed(*bounds, found);
        }
        for (array, found) in draft.arrays.iter_mut().zip(&arrays) {
            array.bounds = narrowed(array.bounds, Estimate { bounds: hull(found), ..Estimate::default() });
            if array.kind == ArrayKind::Scratch && array.initial.iter().any(|&cell| cell != array.bounds.clamp(0)) {
                array.initial = vec![array.bounds.clamp(0); array.initial.len()].into();
            }
        }
    }
    let functions = std::mem::take(&mut draft.functions);
    draft.functions = functions.into_iter().map(|body| Folder { draft, purpose, arrays: &arrays }.fold(body)).collect();
}

/// The bounds of every register, and of every cell of a short array. A long array has one entry for all its cells.
pub struct Ranges {
    pub registers: Vec<Bounds>,
    arrays: Vec<Vec<Bounds>>,
}

impl Ranges {
    /// `open` has more that some cells may hold from the start: an array, a row, and its bounds.
    pub fn of(draft: &Draft, open: impl Iterator<Item = (ArrayId, usize, Bounds)>) -> Self {
        let mut search = Search::new(draft, Purpose::Replay);
        for (array, row, bounds) in open {
            search.start_with(array, row, bounds);
        }
        let settled = search.settle();
        let found = |declared: Bounds, found: &Estimate| found.bounds.filter(|_| settled).unwrap_or(declared);
        let cells =
            |(array, cells): (&DraftArray, &Vec<_>)| cells.iter().map(|cell| found(array.bounds, cell)).collect();
        Self {
            registers: draft.registers.iter().zip(&search.registers).map(|(&bounds, own)| found(bounds, own)).collect(),
            arrays: draft.arrays.iter().zip(&search.arrays).map(cells).collect(),
        }
    }

    pub fn of_cells(&self, array: ArrayId, index: Bounds) -> Bounds {
        let cells = &self.arrays[array.index()];
        cells[reached(index, cells.len())].iter().copied().reduce(Bounds::hull).unwrap_or(Bounds::ANY)
    }
}

#[derive(Clone, Copy, Default)]
struct Estimate {
    bounds: Option<Bounds>,
    growths: u8,
    last_pass: usize,
}

impl Estimate {
    /// Whether the estimate grew.
    fn include(&mut self, more: Bounds, declared: Bounds, pass: usize, widens: bool) -> bool {
        let more = more.clamped_to(declared);
        let old = self.bounds.unwrap_or(more);
        let mut new = old.hull(more);
        if self.bounds == Some(new) {
            return false;
        }
        self.growths += u8::from(std::mem::replace(&mut self.last_pass, pass) != pass);
        if widens && self.growths > PATIENCE {
            new.low = if new.low == old.low {
                new.low
            } else if new.low >= 0 {
                declared.clamp(0)
            } else {
                declared.low
            };
            new.high = if new.high == old.high { new.high } else { declared.high };
        }
        self.bounds = Some(new);
        true
    }
}

/// The estimates that an index can reach, of an array that has `count`.
fn reached(index: Bounds, count: usize) -> RangeInclusive<usize> {
    index.clamped_to(Bounds::indexes(count)).as_indexes()
}

fn hull(estimates: &[Estimate]) -> Option<Bounds> {
    estimates.iter().filter_map(|estimate| estimate.bounds).reduce(Bounds::hull)
}

struct Search<'a> {
    draft: &'a Draft,
    purpose: Purpose,
    registers: Vec<Estimate>,
    /// For each array, one for each cell or one for all.
    arrays: Vec<Vec<Estimate>>,
    /// Whether each scope is left by a `Break` that can be reached.
    broken: Vec<bool>,
    /// For each function, the last pass that went through it, and whether that reached its end.
    visited: Vec<(usize, bool)>,
    pass: usize,
    changed: bool,
}

impl<'a> Search<'a> {
    fn new(draft: &'a Draft, purpose: Purpose) -> Self {
        let estimate = |bounds| Estimate { bounds, ..Estimate::default() };
        let registers = draft.registers.iter().map(|bounds| estimate(bounds.single().map(Bounds::exactly))).collect();
        let initial = |array: &DraftArray| match array.initial.len() {
            _ if array.kind == ArrayKind::Scratch => vec![estimate(None)],
            ..=MOST_CELLS_APART => array.initial.iter().map(|&value| estimate(Some(Bounds::exactly(value)))).collect(),
            _ => vec![estimate(Bounds::of(array.initial.iter().copied()))],
        };
        let arrays = draft.arrays.iter().map(initial).collect();
        let (broken, visited) = (vec![false; draft.labels], vec![(0, false); draft.functions.len()]);
        let mut search = Self { draft, purpose, registers, arrays, broken, visited, pass: 0, changed: false };
        for (array, declared) in (0..).map(ArrayId).zip(&draft.arrays) {
            declared.varying.iter().for_each(|entry| search.start_with(array, entry.row, entry.bounds));
        }
        for roll in &draft.rolls {
            let highest = Bounds::exactly(draft.frame.dice[roll.dice].highest() + roll.modifier);
            for &array in &roll.arrays {
                search.start_with(array, roll.row, highest);
            }
        }
        search
    }

    fn start_with(&mut self, array: ArrayId, row: usize, bounds: Bounds) {
        let cells = &mut self.arrays[array.index()];
        let cell = row.min(cells.len() - 1);
        cells[cell].include(bounds, Bounds::ANY, 0, false);
    }

    /// Whether the estimates stop growing.
    fn settle(&mut self) -> bool {
        (1..=MOST_PASSES).any(|pass| {
            (self.pass, self.changed) = (pass, false);
            self.visit(&self.draft.functions[0]);
            !self.changed
        })
    }

    fn bounds(&self, reg: Reg) -> Bounds {
        self.registers[reg.index()].bounds.unwrap_or(Bounds::exactly(self.draft.registers[reg.index()].clamp(0)))
    }

    /// Whether the end of the block can be reached.
    fn visit(&mut self, block: &Block) -> bool {
        block.iter().all(|statement| match statement {
            Statement::Op(op) => self.visit_op(*op),
            Statement::If(condition, yes, no) => {
                let condition = self.bounds(*condition);
                (condition.high != 0 && self.visit(yes)) | (condition.low == 0 && self.visit(no))
            }
            Statement::Scope(_, Scope::Log, body) => self.purpose != Purpose::Replay || self.visit(body) | true,
            Statement::Scope(label, scope, body) => {
                self.visit(body) && *scope != Scope::Loop || self.broken[label.0 as usize]
            }
            Statement::Break(label) => {
                self.broken[label.0 as usize] = true;
                false
            }
            Statement::Call(function) => {
                if self.visited[function.index()].0 != self.pass {
                    self.visited[function.index()] = (self.pass, self.visit(&self.draft.functions[function.index()]));
                }
                self.visited[function.index()].1
            }
        })
    }

    fn visit_op(&mut self, op: Op) -> bool {
        let draft = self.draft;
        let result = match op {
            Op::Copy { from, .. } | Op::Store { value: from, .. } => self.bounds(from),
            Op::Binary { operator, left, right, .. } => operator.bounds(self.bounds(left), self.bounds(right)).0,
            Op::Select { condition, yes, no, .. } => match self.bounds(condition).single() {
                Some(known) => self.bounds(if known == 0 { no } else { yes }),
                None => self.bounds(yes).hull(self.bounds(no)),
            },
            Op::Lookup { table, index, .. } => draft.tables[table.index()].bounds_at(self.bounds(index)),
            Op::Load { array, index, .. } => {
                let cells = &self.arrays[array.index()];
                let found = hull(&cells[reached(self.bounds(index), cells.len())]);
                found.unwrap_or(Bounds::exactly(draft.arrays[array.index()].bounds.clamp(0)))
            }
            Op::Query { ask, group, .. } => draft.frame.roster.bounds(ask, self.bounds(group)),
            Op::Lead(lead) => draft.frame.roster.bounds(Ask::First(lead.otherwise), self.bounds(lead.group)),
            Op::Draw { draw, .. } => draft.frame.draw_bounds(draw, |reg| self.bounds(reg)),
            // A fight pauses at a register, so even a choice of one option sets no constant.
            Op::Choose(choice) => Bounds::new(0, self.bounds(choice.count).high.max(2) - 1),
            Op::NextRound { .. } => Bounds::BOOL,
            Op::Map(call) => {
                // The map reads the request from memory, so no store to it may be taken for a constant.
                for array in [call.request, call.answer] {
                    let all = draft.arrays[array.index()].bounds;
                    self.changed |= self.arrays[array.index()][0].include(all, all, self.pass, false);
                }
                draft.registers[call.to.index()]
            }
            Op::Tally { amount, .. } => Bounds::new(if self.bounds(amount).low < 0 { i64::MIN } else { 0 }, i64::MAX),
            Op::Fail { .. } => return false,
            _ => return true,
        };
        if let Some(to) = op.output() {
            // Every cycle of growth passes through a copy, a counter or an array.
            let widens = matches!(op, Op::Copy { .. }) || matches!(op, Op::Binary { left, .. } if left == to);
            self.changed |= self.registers[to.index()].include(result, draft.registers[to.index()], self.pass, widens);
        } else if let Op::Store { array, index, .. } | Op::Tally { array, unit: index, .. } = op {
            let reached = reached(self.bounds(index), self.arrays[array.index()].len());
            for cell in &mut self.arrays[array.index()][reached] {
                self.changed |= cell.include(result, draft.arrays[array.index()].bounds, self.pass, true);
            }
        }
        true
    }
}

struct Folder<'a> {
    draft: &'a Draft,
    purpose: Purpose,
    /// There are none if the search did not settle.
    arrays: &'a [Vec<Estimate>],
}

impl Folder<'_> {
    fn bounds(&self, reg: Reg) -> Bounds {
        self.draft.registers[reg.index()]
    }

    fn fold(&self, block: Block) -> Block {
        let mut folded = Block::new();
        for statement in block {
            match statement {
                Statement::Op(op) => folded.extend(self.fold_op(op).map(Statement::Op)),
                Statement::If(condition, yes, no) => match self.bounds(condition).single() {
                    Some(known) => folded.extend(self.fold(if known == 0 { no } else { yes })),
                    None => folded.push(Statement::If(condition, self.fold(yes), self.fold(no))),
                },
                Statement::Scope(_, Scope::Log, _) if self.purpose != Purpose::Replay => {}
                Statement::Scope(label, scope, body) => folded.push(Statement::Scope(label, scope, self.fold(body))),
                Statement::Break(_) | Statement::Call(_) => folded.push(statement),
            }
            if matches!(folded.last(), Some(Statement::Break(_) | Statement::Op(Op::Fail { .. }))) {
                break;
            }
        }
        folded
    }

    fn fold_op(&self, mut op: Op) -> Option<Op> {
        match &mut op {
            &mut Op::Binary { to, operator, left, right, ref mut site } => {
                let (a, b) = (self.bounds(left), self.bounds(right));
                *site = site.filter(|_| operator.bounds(a, b).1);
                if let Some(from) = operator.identity((left, a), (right, b)) {
                    op = Op::Copy { to, from };
                }
            }
            &mut Op::Select { to, condition, yes, no } => {
                if let Some(known) = self.bounds(condition).single() {
                    op = Op::Copy { to, from: if known == 0 { no } else { yes } };
                }
            }
            Op::Store { array, index, .. } => {
                let cells = self
                    .arrays
                    .get(array.index())
                    .map_or(&[][..], |cells| &cells[reached(self.bounds(*index), cells.len())]);
                let bounds = hull(cells).unwrap_or(self.draft.arrays[array.index()].bounds);
                return bounds.single().is_none().then_some(op);
            }
            Op::Tally { amount, .. } if self.bounds(*amount).single() == Some(0) => return None,
            _ => {}
        }
        let constant = op.output().is_some_and(|to| self.bounds(to).single().is_some());
        (!(constant && op.is_pure())).then_some(op)
    }
}
