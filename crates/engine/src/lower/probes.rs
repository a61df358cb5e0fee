//! Lowers a fight to be read and never run: a [`Probe`], from which [`influence`](crate::influence) finds what a change can reach.
//!
//! A probe differs from a draft in three ways. Its data has [open words](super::alternatives). Every call is shared, so it is
//! no larger than the rules. And no condition is folded away, so that the one which rules a value out can be named.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::{Builtin, Expr, ExprKind};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::loops::Pass;
use super::rows::Store;
use super::values::{Binding, List, Value};
use super::variations::OpenWord;
use crate::program::bounds::Bounds;
use crate::program::code::Scope;
use crate::program::draft::Draft;
use crate::program::op::{ArrayId, Op, Operator, Reg};

pub struct Probe {
    pub draft: Draft,
    pub marks: Marks,
}

/// What the operations of a probe do not say themselves.
#[derive(Default)]
pub struct Marks {
    /// The registers that hold the rules' conditions. One that is made of others by `and`, `or` or `not` has no span.
    pub conditions: FxHashMap<Reg, Option<Span>>,
    /// The registers that hold a unit which the rules give a name.
    pub units: FxHashSet<Reg>,
    /// The runs of units with the same stats.
    pub kinds: Vec<Range<usize>>,
    /// What lasts the whole fight, beside the fields of records.
    pub globals: FxHashSet<Reg>,
    pub global_lists: FxHashSet<ArrayId>,
    /// The arrays of the units' stats and variables.
    pub unit_fields: FxHashSet<ArrayId>,
    /// For each function of the draft.
    pub interfaces: Vec<Interface>,
    /// The columns of data that have open words, row by row.
    pub open: FxHashMap<ArrayId, Vec<OpenWord>>,
    /// The stats that any code reads, whether or not it runs.
    pub stats_read: FxHashSet<(RecordId, usize)>,
    /// The changes that the open words do not show in full.
    pub untraced: Vec<usize>,
}

#[derive(Default)]
pub struct Interface {
    pub parameters: Vec<Reg>,
    pub results: Vec<Reg>,
}

impl<'a> Lowering<'a> {
    /// What is worked out before the fight folds as it does in a draft.
    pub(super) fn is_probing(&self) -> bool {
        self.marks.is_some() && !self.context.is_folding
    }

    /// Puts a condition in a register of its own, whose value lowering does not know.
    pub(super) fn marked_condition(&mut self, expr: &Expr, value: Value) -> Value {
        if !self.is_probing() || expr.ty != Type::Bool || matches!(expr.kind, ExprKind::Word(_)) {
            return value;
        }
        let to = self.builder.effect(Bounds::BOOL, |to| Op::Copy { to, from: value.word() });
        let is_compound = matches!(expr.kind, ExprKind::If(..) | ExprKind::Builtin(Builtin::Not, _));
        self.marks_mut().conditions.insert(to, (!is_compound).then_some(expr.span));
        to.into()
    }

    /// Puts a unit in a register of its own, so that what follows can be read for each unit in turn.
    pub(super) fn marked_unit(&mut self, mut value: Value, ty: &Type) -> Value {
        if let (true, &Type::UNIT, Value::Words(words)) = (self.is_probing(), ty.present(), &mut value) {
            let unit = words.last_mut().expect("a unit is a word");
            *unit = self.builder.copy(*unit);
            self.marks_mut().units.insert(*unit);
        }
        value
    }

    fn marks_mut(&mut self) -> &mut Marks {
        self.marks.as_mut().expect("this is a probe")
    }

    pub(super) fn may_be_shortened(&self, source: &Value, item: &Type) -> bool {
        matches!(source, Value::List(List { items: Store::Data(_), .. })) && self.data.omissions.contains_key(item)
    }

    /// Goes through all the items that a list has before any change, and skips one that a change takes out.
    /// So that change alters a single pass, and not the whole loop.
    pub(super) fn each_unless_omitted(&mut self, list: &List, item: &Type, pass: Pass<'_, 'a, Value>) -> Result<()> {
        let omissions = self.data.omissions[item];
        let (start, whole) =
            (self.builder.lookup(omissions.starts, list.start), self.builder.lookup(omissions.lens, list.start));
        let is_shortened = self.builder.is_positive(whole);
        let list = List { start, len: self.builder.select(is_shortened, whole, list.len), ..list.clone() };
        self.count_up(list.len, &mut |this, place, exits| {
            let row = this.builder.binary(Operator::Add, list.start, place);
            let is_there = this.builder.load(omissions.is_there, row);
            this.builder.break_unless(is_there, exits.next);
            let value = this.list_item(&list, place, item);
            pass(this, value, exits)
        })
    }

    /// Lowers all that the rules' tables show, for any row, as if it were a line of the log.
    pub(super) fn show_tables(&mut self) -> Result<()> {
        for table in &self.rules.tables {
            let label = self.builder.label();
            self.scope(label, Scope::Log, |this| {
                this.call.locals.clear();
                this.block(&table.outline)?;
                for formula in table.columns.iter().filter_map(|(_, formula)| formula.as_ref()) {
                    for expr in formula.given.iter().map(|(given, _)| given).chain([&formula.value]) {
                        let row = this.builder.register(Bounds::ANY);
                        this.bind(0, Binding::Fixed(row.into()));
                        let value = this.expression(expr)?;
                        this.print(&value, &expr.ty)?;
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    pub(super) fn into_probe(mut self) -> Result<Probe> {
        let mut marks = self.marks.take().expect("this is a probe");
        marks.globals.extend([self.battle.round, self.battle.scripted_round, self.battle.outcome]);
        for global in &self.state.globals {
            match global {
                Binding::Registers(words) => marks.globals.extend(words),
                Binding::Stored(store) => marks.global_lists.extend(store.arrays()),
                Binding::Fixed(_) => {}
            }
        }
        let stats = self.data.stats[RecordId::UNIT.0].iter().map(|columns| Store::Words(columns.clone()));
        let fields = stats.chain(self.state.fields[RecordId::UNIT.0].iter().cloned());
        marks.unit_fields = fields.flat_map(|store| store.arrays()).collect();
        marks.interfaces = self.calls.interfaces();
        marks.kinds = self.data.unit_kinds.clone();
        marks.open = std::mem::take(&mut self.data.open);
        marks.untraced = std::mem::take(&mut self.data.untraced);
        Ok(Probe { draft: self.into_draft()?, marks })
    }
}
