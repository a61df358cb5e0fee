//! Summons. Each is a unit of the roster from the start, with no health and no place in the order until it enters.

use std::ops::Range;

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::order::Order as _;
use warodds_lang::rules::{Entrance, FieldKind, Lasting, unit_field};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::order::Order;
use super::rows::{Column, Store};
use super::values::{List, Value};
use crate::program::bounds::Bounds;
use crate::program::code::Statement;
use crate::program::notes::SceneKind;
use crate::program::op::{Op, Operator, Reg};

impl Lowering<'_> {
    /// `place` is a side or a unit, as `entrance` says.
    pub(super) fn summon(&mut self, template: &Value, (entrance, place): (Entrance, Reg), span: Span) -> Result<Value> {
        let ((is_given, template), ty) = (template.split(), Type::UNIT.optional());
        let (side, place) = match entrance {
            Entrance::Last => (place, place),
            _ => (self.builder.lookup(self.lookups.side_of, place), self.builder.snapshot(place)),
        };
        let summon = |this: &mut Self| {
            let reserves = this.reserves(side, &template, span)?;
            let Some(order) = this.order else { return Ok(this.placeholder(&ty)) };
            let [is_found, unit] = this.free_reserve(reserves)?;
            this.when(is_found, |this| {
                this.take_place(order, unit, (entrance, place))?;
                this.enter(order, unit, span)
            })?;
            Ok(Value::of([is_found, unit]))
        };
        self.either(is_given, &ty, summon, |this| Ok(this.placeholder(&ty)))
    }

    /// The first of the units that a side keeps for a template, and how many they are.
    fn reserves(&mut self, side: Reg, template: &Value, span: Span) -> Result<[Reg; 2]> {
        let (roster, mut kept) = (&self.builder.frame.roster, Vec::new());
        for (side, units) in self.setup.sides.iter().zip(&roster.sides) {
            let rows = |own: &Range<usize>| units.start + own.start..units.start + own.end;
            kept.extend(side.reserves.iter().map(|reserves| reserves.as_ref().map(rows)));
        }
        let firsts = Vec::from_iter(kept.iter().map(|rows| rows.as_ref().map_or(0, |rows| rows.start as i64)));
        let counts = roster.by_member(|filled| {
            let count = |rows: Range<usize>| rows.filter(|&row| filled[row]).count() as i64;
            kept.iter().map(|rows| rows.clone().map_or(-1, count)).collect()
        });
        let row = self.builder.binary_with(Operator::Multiply, side, self.setup.catalog.templates.len() as i64);
        let row = self.builder.binary(Operator::Add, row, template.word());
        let [first, count] = [firsts.into(), counts].map(|entries| {
            let table = self.builder.table_of(entries);
            self.builder.lookup(table, row)
        });
        let is_unexpected = self.builder.binary_with(Operator::Less, count, 0);
        self.when(is_unexpected, |this| {
            this.print_text("no unit of `");
            this.print(&side.into(), &Type::SIDE)?;
            this.print_text("` names `");
            this.print(template, &Type::Template)?;
            this.fail(span, "`, so list it under [[summons]] for that side to summon it");
            Ok(())
        })?;
        Ok([first, count])
    }

    /// Whether there is one, and the first that has not entered, or else the first that has fallen.
    fn free_reserve(&mut self, [first, count]: [Reg; 2]) -> Result<[Reg; 2]> {
        let (units, one) = (Bounds::indexes(self.builder.frame.roster.units()), self.builder.constant(1));
        let (is_found, found) = (self.builder.variable_from(Bounds::BOOL, 0), self.builder.variable_from(units, 0));
        self.count_up(count, &mut |this, place, exits| {
            let unit = this.builder.binary(Operator::Add, first, place);
            let unit = this.builder.clamp(unit, units);
            let [health, out] =
                [this.builder.frame.health, this.builder.frame.out].map(|array| this.builder.load(array, unit));
            let (is_alive, has_entered) = (this.builder.is_positive(health), this.has_entered(unit));
            let is_taken = this.builder.binary(Operator::Max, is_alive, out);
            let is_no_better = this.builder.binary(Operator::Min, is_found, has_entered);
            let is_passed = this.builder.binary(Operator::Max, is_taken, is_no_better);
            this.builder.break_if(is_passed, exits.next);
            this.builder.assign_all(&[is_found, found], &[one, unit]);
            this.builder.branch(has_entered, Vec::new(), vec![Statement::Break(exits.done)]);
            Ok(())
        })?;
        Ok([is_found, found])
    }

    fn take_place(&mut self, order: Order, unit: Reg, (entrance, place): (Entrance, Reg)) -> Result<()> {
        let moves = match entrance {
            Entrance::Last => self.builder.constant(1),
            _ => self.builder.binary(Operator::Unequal, unit, place),
        };
        self.when(moves, |this| {
            let has_entered = this.has_entered(unit);
            this.when(has_entered, |this| {
                this.unlink(order, unit);
                Ok(())
            })?;
            let before = match entrance {
                Entrance::After => place,
                Entrance::Before => this.builder.load(order.previous, place),
                Entrance::Last => {
                    let next_side = this.builder.frame.roster.units() as i64 + 1;
                    let node = this.builder.binary_with(Operator::Add, place, next_side);
                    this.builder.load(order.previous, node)
                }
            };
            this.link(order, unit, before);
            Ok(())
        })
    }

    fn enter(&mut self, order: Order, unit: Reg, span: Span) -> Result<()> {
        let (one, health) =
            (self.builder.constant(1), self.stat(&unit.into(), RecordId::UNIT, unit_field::START_HEALTH));
        self.builder.store(order.has_entered, unit, one);
        let start = self.builder.block.len();
        self.builder.store(self.builder.frame.health, unit, health.word());
        self.note_scene(start, SceneKind::Entrance);
        self.builder.op(Op::SetActive { unit, active: true });
        self.tally_entry(unit, span);
        self.restart_traits(unit)?;
        let locals = std::mem::take(&mut self.call.locals);
        for &variable in &self.rules.first_values {
            let Lasting::Field(record, field) = variable else { continue };
            let FieldKind::Var(initial) = &self.rules.record(record).fields[field].kind else { continue };
            if self.data.owners[record.0].is_empty() {
                continue;
            }
            let store = self.state.fields[record.0][field].clone();
            let rows = self.rows_of(unit, record);
            self.count_up(rows.len, &mut |this, place, _| {
                let row = if record == RecordId::UNIT { unit } else { this.list_item(&rows, place, &Type::Int).word() };
                let starts = this.row_starts(record, row);
                this.when(starts, |this| this.start_field(&store, (record, row), initial, true))
            })?;
        }
        self.call.locals = locals;
        self.show_places(Some(unit))
    }

    /// The rows of a record that a unit holds.
    fn rows_of(&mut self, unit: Reg, record: RecordId) -> List {
        let owners = &self.data.owners[record.0];
        let (mut rows, mut counts) =
            (Vec::from_iter(0..owners.len() as i64), vec![0; self.data.rows[RecordId::UNIT.0]]);
        rows.order_by_key(|&row| owners[row as usize]);
        owners.iter().for_each(|&owner| counts[owner] += 1);
        let firsts = counts.iter().scan(0, |end, count| Some(std::mem::replace(end, *end + count))).collect();
        let [rows, firsts, counts] = [rows, firsts, counts].map(|values| self.builder.table(values));
        let [start, len] = [firsts, counts].map(|table| self.builder.lookup(table, unit));
        List { items: Store::Words([Column::Table(rows)].into_iter().collect()), start, len }
    }

    pub(super) fn template_of(&mut self, unit: Reg) -> Value {
        let templates = || self.setup.sides.iter().flat_map(|side| &side.units).map(|unit| unit.template);
        let has_one = templates().map(|template| template.is_some().into()).collect();
        let numbers = templates().map(|template| template.unwrap_or(0) as i64).collect();
        Value::of([has_one, numbers].map(|values| {
            let table = self.builder.table(values);
            self.builder.lookup(table, unit)
        }))
    }

    pub(super) fn is_summoned(&mut self, unit: Reg) -> Reg {
        let table = self.builder.table(self.setup.starts().into_iter().map(|starts| (!starts).into()).collect());
        self.builder.lookup(table, unit)
    }
}
