//! All that lasts a fight, and how it is made from the scenario.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use warodds_lang::datum::{Adjustment, Datum};
use warodds_lang::rules::map::Drawing;
use warodds_lang::rules::{Field, FieldKind, Lasting, RecordKind, unit_field};
use warodds_lang::types::{RecordId, Type};

use super::value::{Among, Group, Value};
use super::{Fight, Run, failure};

#[derive(Default)]
pub struct World {
    /// By record, row and field.
    pub rows: Vec<Vec<Vec<Value>>>,
    /// The rows of the records that are the same wherever they stand.
    pub known: FxHashMap<(RecordId, Datum), usize>,
    /// The records whose stats are being brought in. Inside its own type, a name means its first row.
    pub inside: Vec<RecordId>,
    pub first_rows: FxHashMap<(RecordId, Arc<str>), usize>,
    /// By record, row and field.
    pub derived: FxHashMap<(RecordId, usize, usize), Adjustment>,
    /// For each unit and record, the rows that it holds.
    pub held: Vec<Vec<Range<usize>>>,
    /// The units that have entered, in order, and the times that each has been summoned.
    pub order: Vec<usize>,
    pub entries: Vec<i64>,
    /// By field, unit and key.
    pub keyed_tallies: FxHashMap<(usize, usize, String), i64>,
    /// For each row of the type `trait`, its row among the stats of its own trait.
    pub stats_of_traits: FxHashMap<usize, usize>,
    /// By trait and copy: whether it is there, and the row of the `trait` that it last was.
    pub is_held: Vec<Vec<bool>>,
    pub copied_from: Vec<Vec<usize>>,
    pub handlers_running: usize,
    pub drawing: Drawing,
    pub globals: Vec<Value>,
    pub constants: Vec<Value>,
    /// By unit.
    pub side_of: Vec<usize>,
    pub round: i64,
    pub winner: Option<usize>,
}

impl World {
    pub fn field(&self, record: RecordId, row: usize, field: usize) -> &Value {
        &self.rows[record.0][row][field]
    }

    pub fn stat(&self, owner: &Value, record: RecordId, field: usize) -> Value {
        match owner {
            Value::Made(_, stats) if stats.contains_key(&field) => stats[&field].clone(),
            _ => self.field(record, owner.row(), field).clone(),
        }
    }

    pub fn units(&self) -> Range<usize> {
        0..self.side_of.len()
    }

    pub fn health(&self, unit: usize) -> i64 {
        self.field(RecordId::UNIT, unit, unit_field::HEALTH).int()
    }

    pub fn is_out(&self, unit: usize) -> bool {
        self.field(RecordId::UNIT, unit, unit_field::OUT).holds()
    }

    pub fn is_active(&self, unit: usize) -> bool {
        self.health(unit) > 0 && !self.is_out(unit)
    }

    pub fn is_in(&self, group: Group, unit: usize) -> bool {
        let belongs = match group.among {
            Among::Side(side) => self.side_of[unit] == side,
            Among::FoesOf(side) => self.side_of[unit] != side,
            Among::Everybody => true,
        };
        belongs && self.order.contains(&unit) && (self.is_active(unit) || !group.only_active)
    }

    /// The units that stand after this one now, or all of them.
    pub fn after(&self, unit: Option<usize>) -> &[usize] {
        &self.order[self.order.iter().position(|&other| Some(other) == unit).map_or(0, |place| place + 1)..]
    }

    pub fn sides_standing(&self) -> Vec<usize> {
        let mut sides: Vec<_> =
            self.units().filter(|&unit| self.is_active(unit)).map(|unit| self.side_of[unit]).collect();
        sides.dedup();
        sides
    }

    pub fn is_over(&self) -> bool {
        self.sides_standing().len() <= 1
    }
}

impl Fight<'_> {
    /// In the order of an enum, of units, or of the names of records. `ty` is the bag's.
    pub(super) fn bag(&self, mut items: Vec<Value>, ty: &Type) -> Value {
        let name = |item: &Value| match *ty.innermost() {
            Type::Record(id) if id > RecordId::PARAMS => {
                let name = self.world.rows[id.0][item.row()].get(self.rules.record(id).name_field()?)?;
                if let Value::Text(name) = name { Some(name.clone()) } else { None }
            }
            _ => None,
        };
        items.sort_by_key(|item| (name(item), if let Value::Variant(variant) = item { *variant } else { item.row() }));
        Value::Bag(items)
    }

    pub(super) fn create_world(&mut self) -> Run<()> {
        let (setup, rules) = (self.setup, self.rules);
        self.world.rows = vec![Vec::new(); rules.records.len()];
        self.world.drawing = setup.drawing().unwrap();
        for (number, side) in setup.sides.iter().enumerate() {
            for unit in &side.units {
                let before: Vec<usize> = self.world.rows.iter().map(Vec::len).collect();
                self.add_row(RecordId::UNIT, unit.stats.parts())?;
                self.world
                    .held
                    .push(before.into_iter().zip(&self.world.rows).map(|(start, rows)| start..rows.len()).collect());
                self.world.side_of.push(number);
            }
        }
        for side in &setup.sides {
            self.add_row(RecordId::SIDE, side.stats.parts())?;
        }
        self.add_row(RecordId::PARAMS, setup.params.parts())?;
        for cell in rules.cells_of(&self.world.drawing, &setup.params) {
            self.add_row(rules.map.unwrap().cell, cell.parts())?;
        }
        for (ty, datum) in rules.constants.iter().chain(setup.measures.iter().flat_map(|measure| &measure.constants)) {
            let constant = self.bring_in(datum, ty)?;
            self.world.constants.push(constant);
        }
        self.work_out_defaults()?;
        for (unit, starts) in setup.starts().into_iter().enumerate() {
            let fields = &mut self.world.rows[RecordId::UNIT.0][unit];
            fields[unit_field::HEALTH] =
                Value::Int(if starts { fields[unit_field::START_HEALTH].int().max(1) } else { 0 });
            fields[unit_field::OUT] = Value::Bool(false);
            self.world.order.extend(starts.then_some(unit));
            self.world.entries.push(0);
        }
        self.create_copies();
        self.give_first_values()?;
        self.check_requirements()
    }

    fn give_first_values(&mut self) -> Run<()> {
        let rules = self.rules;
        self.world.globals = vec![Value::Unset; rules.globals.len()];
        for &variable in &rules.first_values {
            match variable {
                Lasting::Global(id) => {
                    self.world.globals[id] = self.first_value(&rules.globals[id].initial, &rules.globals[id].room)?
                }
                Lasting::Field(RecordId::UNIT, field) => {
                    self.start_field(RecordId::UNIT, field, self.world.order.clone())?
                }
                Lasting::Field(record, field) if let RecordKind::TraitCopies(number) = rules.record(record).kind => {
                    let bearer = rules.traits[number].bearer;
                    let all = Vec::from_iter(0..self.world.rows[bearer.0].len());
                    for bearer in if bearer == RecordId::UNIT { self.world.order.clone() } else { all } {
                        self.start_field(record, field, self.starting_copies(number, bearer))?;
                    }
                }
                Lasting::Field(record, field) => self.start_field(record, field, 0..self.world.rows[record.0].len())?,
            }
        }
        Ok(())
    }

    pub(super) fn start_field(
        &mut self,
        record: RecordId,
        field: usize,
        rows: impl IntoIterator<Item = usize>,
    ) -> Run<()> {
        let Field { kind: FieldKind::Var(initial), room, .. } = &self.rules.record(record).fields[field] else {
            return Ok(());
        };
        for row in rows {
            self.bind(0, Value::Row(row));
            self.world.rows[record.0][row][field] = self.first_value(initial, room)?;
        }
        Ok(())
    }

    fn check_requirements(&mut self) -> Run<()> {
        for (id, record) in self.rules.records.iter().enumerate() {
            for (condition, message) in &record.requirements {
                for row in 0..self.world.rows[id].len() {
                    self.bind(0, Value::Row(row));
                    let is_blank = id != RecordId::UNIT.0 && self.world.rows[id][row].contains(&Value::Unset);
                    if !is_blank && !self.value(condition)?.holds() {
                        return Err(failure(condition.span, message));
                    }
                }
            }
        }
        Ok(())
    }
}
