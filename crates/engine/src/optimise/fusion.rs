//! Works out beforehand what follows from one register with few values, and leaves a single lookup in its place.
//!
//! Rules ask much of a record's constant stats, as in `a.hit or a.save or a.damage.max > 0`. That is a dozen operations,
//! which all follow from the row of `a`. Here they become one table, with an entry for each row.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::copies::count_writes;
use crate::program::bounds::Bounds;
use crate::program::code::{self, Statement};
use crate::program::draft::{Draft, Table};
use crate::program::family::{Entries, Varying};
use crate::program::op::{Op, Reg, TableId};

/// The values that a base can have, and so the rows of a table.
const ROWS: Bounds = Bounds::new(0, 255);

/// An operation whose inputs are constants, its `base`, or results of other such operations on that base.
#[derive(Clone, Copy)]
struct Step {
    op: Op,
    base: Reg,
    /// Whether a lookup would replace more than one operation, and not only arithmetic.
    repays: bool,
    has_lookup: bool,
}

/// One row of a table: the same for all the members of a family, or with a value for each.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Entry {
    Same(i64),
    Each(Arc<[i64]>),
}

type Column = Rc<[Entry]>;

pub fn fuse(draft: &mut Draft) {
    let (steps, mut functions) = (find_steps(draft), std::mem::take(&mut draft.functions));
    let is_wanted = wanted(&functions, &steps);
    let mut fusion = Fusion { draft, steps, columns: FxHashMap::default(), tables: FxHashMap::default() };
    for body in &mut functions {
        code::for_each_statement_mut(body, &mut |statement| {
            if let Statement::Op(op) = statement
                && let Some(to) = op.output().filter(|to| is_wanted[to.index()])
                && let Some(Step { base, repays: true, .. }) = fusion.steps[to.index()]
            {
                *op = fusion.lookup(to, base);
            }
        });
    }
    draft.functions = functions;
}

/// By the register that each sets.
fn find_steps(draft: &Draft) -> Vec<Option<Step>> {
    let (writes, mut steps) = (count_writes(draft), vec![None::<Step>; draft.registers.len()]);
    let mut visit = |op: Op| {
        let to = op.output().filter(|to| writes[to.index()] == 1)?;
        let is_known = |table: TableId| !draft.is_adjustable || draft.tables[table.index()].varying.is_empty();
        let is_lookup = matches!(op, Op::Lookup { table, .. } if is_known(table));
        let mut fits = is_lookup || matches!(op, Op::Binary { site: None, .. } | Op::Select { .. });
        let (mut base, mut is_chain, mut has_lookup) = (None, false, is_lookup);
        op.for_each_input(|input| match (steps[input.index()], draft.registers[input.index()]) {
            (_, bounds) if bounds.single().is_some() => {}
            (Some(step), _) => {
                fits &= *base.get_or_insert(step.base) == step.base;
                (is_chain, has_lookup) = (true, has_lookup || step.has_lookup);
            }
            (None, bounds) => {
                fits &= writes[input.index()] == 1 && ROWS.covers(bounds) && *base.get_or_insert(input) == input;
            }
        });
        steps[to.index()] = Some(Step { op, base: base.filter(|_| fits)?, repays: is_chain && has_lookup, has_lookup });
        Some(())
    };
    draft.functions.iter().for_each(|body| code::for_each_op(body, &mut |op| _ = visit(op)));
    steps
}

/// By register, whether anything will still read it. Tables are made only for those.
fn wanted(functions: &[code::Block], steps: &[Option<Step>]) -> Vec<bool> {
    let mut is_wanted = vec![false; steps.len()];
    let is_fused = |op: Op| op.output().and_then(|to| steps[to.index()]).is_some_and(|step| step.repays);
    for body in functions {
        code::for_each_statement(body, &mut |statement| match *statement {
            Statement::Op(op) if !is_fused(op) => op.for_each_input(|input| is_wanted[input.index()] = true),
            Statement::If(condition, ..) => is_wanted[condition.index()] = true,
            _ => {}
        });
    }
    is_wanted
}

struct Fusion<'a> {
    draft: &'a mut Draft,
    steps: Vec<Option<Step>>,
    /// The result of a step for each value of its base, from the lowest.
    columns: FxHashMap<Reg, Column>,
    /// By their first row and their entries, so that equal ones are one table.
    tables: FxHashMap<(i64, Column), TableId>,
}

impl Fusion<'_> {
    fn lookup(&mut self, to: Reg, base: Reg) -> Op {
        let (column, first) = (self.column(to, base), self.draft.registers[base.index()].low);
        if let Entry::Same(value) = column[0]
            && column.iter().all(|entry| *entry == column[0])
        {
            return Op::Copy { to, from: self.draft.register(Bounds::exactly(value)) };
        }
        let table = *self.tables.entry((first, column.clone())).or_insert_with(|| {
            let mut entries = Entries::default();
            std::iter::repeat_n(&column[0], first as usize).chain(&*column).for_each(|it| entries.push(it.values()));
            self.draft.tables.push(Table::new(entries));
            TableId(self.draft.tables.len() as u32 - 1)
        });
        Op::Lookup { to, table, index: base }
    }

    fn column(&mut self, reg: Reg, base: Reg) -> Column {
        let ([bounds, rows], step) = ([reg, base].map(|it| self.draft.registers[it.index()]), self.steps[reg.index()]);
        let Some(Step { op, .. }) = step.filter(|_| bounds.single().is_none()) else {
            return (rows.low..=rows.high).map(|row| Entry::Same(bounds.single().unwrap_or(row))).collect();
        };
        if let Some(column) = self.columns.get(&reg) {
            return column.clone();
        }
        let mut inputs = Vec::new();
        op.for_each_input(|input| inputs.push(self.column(input, base)));
        let column = Column::from_iter((0..inputs[0].len()).map(|row| self.entry(op, &inputs, row, bounds)));
        self.columns.insert(reg, column.clone());
        column
    }

    /// A row that no fight reaches can give anything, so results are held to their `bounds`.
    fn entry(&self, op: Op, inputs: &[Column], row: usize, bounds: Bounds) -> Entry {
        let input = |place: usize, member: usize| of_member(inputs[place][row].values(), member);
        let in_table = |table: TableId, member: usize| {
            let Table { values, varying, .. } = &self.draft.tables[table.index()];
            let row = Bounds::indexes(values.len()).clamp(input(0, member)) as usize;
            Varying::at(varying, row).map_or(&values[row..=row], |entry| &entry.values)
        };
        let result = |member: usize| {
            bounds.clamp(match op {
                Op::Binary { operator, .. } => operator.apply(input(0, member), input(1, member)).unwrap_or(0),
                Op::Lookup { table, .. } => of_member(in_table(table, member), member),
                _ => input(if input(0, member) == 0 { 2 } else { 1 }, member),
            })
        };
        let read = if let Op::Lookup { table, .. } = op { in_table(table, 0).len() } else { 1 };
        let (first, members) = (result(0), inputs.iter().map(|it| it[row].values().len()).fold(read, usize::max));
        match (1..members).all(|member| result(member) == first) {
            true => Entry::Same(first),
            false => Entry::Each((0..members).map(result).collect()),
        }
    }
}

/// `values` has one for all members, or one for each.
fn of_member(values: &[i64], member: usize) -> i64 {
    values[member.min(values.len() - 1)]
}

impl Entry {
    fn values(&self) -> &[i64] {
        match self {
            Self::Same(value) => std::slice::from_ref(value),
            Self::Each(values) => values,
        }
    }
}
