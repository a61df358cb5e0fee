//! Emits operations, and folds those whose result is already known.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::Span;

use super::tabulation::{Tabulated, Tabulation};
use crate::program::bounds::Bounds;
use crate::program::code::{Block, Label, Statement};
use crate::program::draft::{ArrayKind, DraftArray, Table};
use crate::program::family::{Entries, Varying};
use crate::program::notes::{Named, Notes, Roll};
use crate::program::op::*;
use crate::program::real::Real;
use crate::program::{Frame, Site};

const INT_LIMIT: &str = "an int stays within ±9.2 × 10^18";
const EXACT_LIMIT: &str = "whole numbers, and both halves of a fraction, stay within ±9.2 × 10^18. A `real` holds far \
    more, as in `var power: real = 1` or `pow(real(1.07), 200)`";
const RATIO_LIMIT: &str = "a fraction whose denominator varies stays within ±9 million: round it, or measure `real(…)`";
const REAL_LIMIT: &str = "a real stays within ±1.7 × 10^308";
const POWER_LIMIT: &str =
    "a negative number has only whole powers, 0 has no negative one, and a real stays within ±1.7 × 10^308";

#[derive(Clone)]
pub struct Builder {
    pub block: Block,
    pub registers: Vec<Bounds>,
    /// Whether the rules can assign to each register.
    assignable: Vec<bool>,
    constants: FxHashMap<i64, Reg>,
    tabulation: Tabulation,
    pub arrays: Vec<DraftArray>,
    /// By length and value, the rows of arrays that are all alike. A crowd has hundreds of such arrays, and most never change.
    level_rows: FxHashMap<(usize, i64), Arc<Vec<i64>>>,
    pub tables: Vec<Table>,
    pub frame: Frame,
    pub labels: usize,
    /// How many blocks enclose the present one.
    pub depth: usize,
    /// Statements emitted and memory reserved so far, for the limits on size.
    pub emitted: usize,
    pub cells: usize,
    pub notes: Option<Notes>,
    /// For those: the names that the function being lowered has declared, and the expression being lowered.
    pub in_scope: Vec<Named>,
    pub span: Span,
    /// While this is set, the data is that of one member of a family, and each entry that varies is noted as it is read.
    pub member: Option<usize>,
    pub varying_read: RefCell<Vec<Arc<[i64]>>>,
}

impl Builder {
    pub fn new(frame: Frame) -> Self {
        Self {
            block: Vec::new(),
            registers: Vec::new(),
            assignable: Vec::new(),
            constants: FxHashMap::default(),
            tabulation: Tabulation::default(),
            arrays: Vec::new(),
            level_rows: FxHashMap::default(),
            tables: Vec::new(),
            frame,
            labels: 0,
            depth: 0,
            emitted: 0,
            cells: 0,
            notes: None,
            in_scope: Vec::new(),
            span: Span::default(),
            member: None,
            varying_read: RefCell::default(),
        }
    }

    pub fn bounds(&self, reg: Reg) -> Bounds {
        self.registers[reg.index()]
    }

    pub fn known(&self, reg: Reg) -> Option<i64> {
        self.bounds(reg).single()
    }

    /// A register that holds only values within `bounds`. It must be set on every path before it is read.
    pub fn register(&mut self, bounds: Bounds) -> Reg {
        self.registers.push(bounds);
        self.assignable.push(false);
        Reg(self.registers.len() as u32 - 1)
    }

    pub fn constant(&mut self, value: i64) -> Reg {
        if let Some(&reg) = self.constants.get(&value) {
            return reg;
        }
        let reg = self.register(Bounds::exactly(value));
        self.constants.insert(value, reg);
        reg
    }

    pub fn variable(&mut self, bounds: Bounds, initial: Reg) -> Reg {
        let reg = self.register(bounds);
        self.assignable[reg.index()] = true;
        self.assign(reg, initial);
        reg
    }

    pub fn variable_from(&mut self, bounds: Bounds, initial: i64) -> Reg {
        let initial = self.constant(initial);
        self.variable(bounds, initial)
    }

    pub fn is_assignable(&self, reg: Reg) -> bool {
        self.assignable[reg.index()]
    }

    pub fn assign(&mut self, to: Reg, from: Reg) {
        self.op(Op::Copy { to, from });
    }

    pub fn assign_all(&mut self, to: &[Reg], from: &[Reg]) {
        for (&to, &from) in to.iter().zip(from) {
            self.assign(to, from);
        }
    }

    /// The present value of `reg`, safe from later assignments.
    pub fn snapshot(&mut self, from: Reg) -> Reg {
        if self.is_assignable(from) { self.copy(from) } else { from }
    }

    pub fn copy(&mut self, from: Reg) -> Reg {
        self.pure(self.bounds(from), |to| Op::Copy { to, from })
    }

    pub fn push(&mut self, statement: Statement) {
        self.emitted += 1;
        self.block.push(statement);
    }

    pub fn op(&mut self, op: Op) {
        self.push(Statement::Op(op));
    }

    /// Emits an operation that must run even if its result is known.
    pub fn effect(&mut self, bounds: Bounds, op: impl FnOnce(Reg) -> Op) -> Reg {
        let to = self.register(bounds);
        self.op(op(to));
        to
    }

    fn pure(&mut self, bounds: Bounds, op: impl FnOnce(Reg) -> Op) -> Reg {
        match bounds.single() {
            Some(value) => self.constant(value),
            None => self.effect(bounds, op),
        }
    }

    /// As `pure`, with the exact bounds if its values are known.
    fn tabulated(&mut self, values: Option<Tabulated>, bounds: Bounds, op: impl FnOnce(Reg) -> Op) -> Reg {
        let Some(values) = values else { return self.pure(bounds, op) };
        let to = self.pure(values.bounds(), op);
        if self.known(to).is_none() {
            self.tabulation.insert(to, values);
        }
        to
    }

    pub fn site(&mut self, span: Span, message: &'static str, help: Option<&'static str>) -> SiteId {
        self.frame.sites.push(Site { span, message, help });
        let site = SiteId(self.frame.sites.len() as u32 - 1);
        if let Some(notes) = &mut self.notes {
            notes.sites.insert(site, self.in_scope.clone());
        }
        site
    }

    pub fn overflow_site(&mut self, span: Span) -> SiteId {
        self.site(span, "this number is too large to hold", Some(EXACT_LIMIT))
    }

    /// An operation that cannot overflow, by its operator or by what its operands count.
    pub fn binary(&mut self, operator: Operator, left: Reg, right: Reg) -> Reg {
        self.checked(operator, left, right, Span::default())
    }

    /// As `binary`, with a constant on the right.
    pub fn binary_with(&mut self, operator: Operator, left: Reg, right: i64) -> Reg {
        let right = self.constant(right);
        self.binary(operator, left, right)
    }

    pub fn checked(&mut self, operator: Operator, left: Reg, right: Reg, span: Span) -> Reg {
        let (a, b) = (self.bounds(left), self.bounds(right));
        if let Some(same) = operator.identity((left, a), (right, b)) {
            return same;
        }
        match operator.bounds(a, b) {
            (bounds, false) => {
                let values = self.tabulation.apply([left, right], &self.registers, |[a, b]| operator.apply(a, b));
                self.tabulated(values, bounds, |to| Op::Binary { to, operator, left, right, site: None })
            }
            (bounds, true) => {
                let site = Some(match operator {
                    Operator::Ratio => self.site(span, "this measure is too large to hold", Some(RATIO_LIMIT)),
                    Operator::Real(Real::Floor | Real::Nearest) => {
                        self.site(span, "this real is too large to hold as an int", Some(INT_LIMIT))
                    }
                    Operator::Real(Real::Power) => {
                        self.site(span, "this power has no value, or is too large to hold", Some(POWER_LIMIT))
                    }
                    Operator::Real(_) => self.site(span, "this real is too large to hold", Some(REAL_LIMIT)),
                    _ => self.overflow_site(span),
                });
                self.effect(bounds, |to| Op::Binary { to, operator, left, right, site })
            }
        }
    }

    /// Adds 1 to a counter. Its loop keeps it within the bounds that it was made with.
    pub fn increment(&mut self, counter: Reg) {
        let right = self.constant(1);
        self.op(Op::Binary { to: counter, operator: Operator::Add, left: counter, right, site: None });
    }

    pub fn not(&mut self, condition: Reg) -> Reg {
        self.binary_with(Operator::Equal, condition, 0)
    }

    pub fn is_positive(&mut self, value: Reg) -> Reg {
        let zero = self.constant(0);
        self.binary(Operator::Less, zero, value)
    }

    pub fn clamp(&mut self, value: Reg, limits: Bounds) -> Reg {
        let raised = self.binary_with(Operator::Max, value, limits.low);
        self.binary_with(Operator::Min, raised, limits.high)
    }

    pub fn select(&mut self, condition: Reg, yes: Reg, no: Reg) -> Reg {
        let both_bools = [yes, no].iter().all(|&arm| Bounds::BOOL.covers(self.bounds(arm)));
        match (self.known(condition), self.known(yes), self.known(no)) {
            (Some(0), ..) => no,
            (Some(_), ..) => yes,
            _ if yes == no => yes,
            (_, _, Some(0)) if both_bools => self.binary(Operator::Min, condition, yes),
            (_, Some(1), _) if both_bools => self.binary(Operator::Max, condition, no),
            _ => {
                let pick = |[condition, yes, no]: [i64; 3]| Some(if condition == 0 { no } else { yes });
                let values = self.tabulation.apply([condition, yes, no], &self.registers, pick);
                self.tabulated(values, self.bounds(yes).hull(self.bounds(no)), |to| Op::Select {
                    to,
                    condition,
                    yes,
                    no,
                })
            }
        }
    }

    pub fn table(&mut self, values: Vec<i64>) -> TableId {
        self.table_of(values.into())
    }

    pub fn table_of(&mut self, entries: Entries) -> TableId {
        self.tables.push(Table::new(entries));
        TableId(self.tables.len() as u32 - 1)
    }

    pub fn array(&mut self, kind: ArrayKind, initial: Vec<i64>, bounds: Bounds) -> ArrayId {
        self.array_of(kind, initial.into(), bounds)
    }

    pub fn array_of(&mut self, kind: ArrayKind, entries: Entries, bounds: Bounds) -> ArrayId {
        let Entries { values: mut initial, varying } = entries;
        initial.resize(initial.len().max(1), bounds.clamp(0));
        self.add_array(DraftArray { kind, initial: initial.into(), varying, bounds, limits: None })
    }

    /// Each row starts as near to 0 as its bounds allow.
    pub fn blank_array(&mut self, kind: ArrayKind, rows: usize, bounds: Bounds) -> ArrayId {
        let initial = self.level(rows.max(1), bounds.clamp(0));
        self.add_array(DraftArray { kind, initial, varying: Vec::new(), bounds, limits: None })
    }

    fn add_array(&mut self, array: DraftArray) -> ArrayId {
        self.cells += array.initial.len();
        self.arrays.push(array);
        ArrayId(self.arrays.len() as u32 - 1)
    }

    fn level(&mut self, rows: usize, value: i64) -> Arc<Vec<i64>> {
        self.level_rows.entry((rows, value)).or_insert_with(|| vec![value; rows].into()).clone()
    }

    /// Gives some rows of an array the same first value for all members.
    pub fn start_all_with(&mut self, array: ArrayId, rows: Range<usize>, value: i64) {
        let DraftArray { initial, varying, .. } = &mut self.arrays[array.index()];
        varying.retain(|entry| !rows.contains(&entry.row));
        if rows.len() == initial.len() {
            self.arrays[array.index()].initial = self.level(rows.len(), value);
        } else if initial[rows.clone()].iter().any(|&own| own != value) {
            Arc::make_mut(initial)[rows].fill(value);
        }
    }

    /// Gives a row of an array its first value: one for all members, or one for each.
    pub fn start_with(&mut self, array: ArrayId, row: usize, values: &[i64]) {
        let DraftArray { initial, varying, .. } = &mut self.arrays[array.index()];
        if values.len() > 1 || !varying.is_empty() {
            let [start, end] = [row, row + 1].map(|row| varying.partition_point(|entry| entry.row < row));
            varying.splice(start..end, Varying::new(row, values));
        }
        if initial[row] != values[0] {
            Arc::make_mut(initial)[row] = values[0];
        }
    }

    /// What the member in hand has in a row, if that varies.
    pub fn own_entry(&self, varying: &[Varying], row: usize) -> Option<i64> {
        let (member, entry) = (self.member?, Varying::at(varying, row)?);
        self.varying_read.borrow_mut().push(entry.values.clone());
        Some(entry.values[member])
    }

    fn bounds_in(&self, table: &Table, index: Reg) -> Bounds {
        let own = self.known(index).and_then(|row| self.own_entry(&table.varying, row as usize));
        own.map_or_else(|| table.bounds_at(self.bounds(index)), Bounds::exactly)
    }

    /// An index that is not proved to fit is clamped, so that no program can reach outside its own state.
    pub fn lookup(&mut self, table: TableId, index: Reg) -> Reg {
        if let Some(value) = self.bounds_in(&self.tables[table.index()], index).single() {
            return self.constant(value);
        }
        let index = self.clamp(index, Bounds::indexes(self.tables[table.index()].values.len()));
        if !self.is_assignable(index) {
            self.tabulation.start(index, self.bounds(index));
        }
        let entries = &self.tables[table.index()];
        let values = self.tabulation.apply([index], &self.registers, |[row]| entries.known(row as usize));
        self.tabulated(values, entries.bounds_at(self.bounds(index)), |to| Op::Lookup { to, table, index })
    }

    fn fitted(&mut self, array: ArrayId, index: Reg) -> Reg {
        self.clamp(index, Bounds::indexes(self.arrays[array.index()].initial.len()))
    }

    pub fn load(&mut self, array: ArrayId, index: Reg) -> Reg {
        let index = self.fitted(array, index);
        let DraftArray { bounds, limits, .. } = &self.arrays[array.index()];
        let limits = limits.as_ref().map(|limits| limits.each_ref().map(|limit| self.bounds_in(limit, index)));
        self.pure(limits.map_or(*bounds, |[lowest, highest]| lowest.hull(highest)), |to| Op::Load { to, array, index })
    }

    pub fn store(&mut self, array: ArrayId, index: Reg, value: Reg) {
        let (index, value) = (self.fitted(array, index), self.clamp(value, self.arrays[array.index()].bounds));
        self.op(Op::Store { array, index, value });
    }

    pub fn query(&mut self, ask: Ask, group: Reg, argument: Option<Reg>) -> Reg {
        let argument = argument.unwrap_or_else(|| self.constant(-1));
        self.pure(self.frame.roster.bounds(ask, self.bounds(group)), |to| Op::Query { to, ask, group, argument })
    }

    /// Asks for a member. If there is none, the answer is some unit that the group could hold.
    pub fn member(&mut self, ask: fn(u32) -> Ask, group: Reg, argument: Option<Reg>) -> Reg {
        let extent = self.frame.roster.extent(self.bounds(group));
        self.query(ask(if ask(0) == Ask::Last(0) { extent.low } else { extent.high } as u32), group, argument)
    }

    pub fn draw(&mut self, draw: Draw) -> Reg {
        self.draw_plus(draw, None)
    }

    /// `offset` is what the caller will add to it.
    pub fn draw_plus(&mut self, draw: Draw, offset: Option<Reg>) -> Reg {
        let to = self.effect(self.frame.draw_bounds(draw, |reg| self.bounds(reg)), |to| Op::Draw { to, draw });
        if let Some(notes) = &mut self.notes {
            notes.draws.insert(to, Roll { span: self.span, offset });
        }
        to
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels as u32 - 1)
    }

    pub fn branch(&mut self, condition: Reg, yes: Block, no: Block) {
        match self.known(condition) {
            Some(0) => self.block.extend(no),
            Some(_) => self.block.extend(yes),
            None if yes.is_empty() && no.is_empty() => {}
            None => self.push(Statement::If(condition, yes, no)),
        }
    }

    pub fn break_if(&mut self, condition: Reg, label: Label) {
        self.branch(condition, vec![Statement::Break(label)], Vec::new());
    }

    pub fn break_unless(&mut self, condition: Reg, label: Label) {
        self.branch(condition, Vec::new(), vec![Statement::Break(label)]);
    }

    pub fn require(&mut self, condition: Reg, span: Span, message: &'static str, help: Option<&'static str>) {
        if self.known(condition) != Some(1) {
            let site = self.site(span, message, help);
            self.branch(condition, Vec::new(), vec![Statement::Op(Op::Fail { site })]);
        }
    }

    /// Whether what is emitted next could never run.
    pub fn has_left(&self) -> bool {
        matches!(self.block.last(), Some(Statement::Break(_) | Statement::Op(Op::Fail { .. })))
    }
}
