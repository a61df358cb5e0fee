//! Brings a unit into the fight.

use warodds_lang::diagnostic::Span;
use warodds_lang::rules::{Entrance, Lasting, RecordKind, unit_field};
use warodds_lang::types::RecordId;

use super::value::Value;
use super::{Fight, Run, failure};

impl Fight<'_> {
    pub(super) fn summon(&mut self, template: &Value, entrance: Entrance, place: usize, span: Span) -> Run<Value> {
        let (Value::Template(name), world) = (template, &mut self.world) else { return Ok(Value::None) };
        let side = if entrance == Entrance::Last { place } else { world.side_of[place] };
        let template = self.setup.catalog.templates.iter().position(|other| other == name).unwrap();
        let reserves = self.setup.sides[side].reserves[template].clone().ok_or_else(|| failure(span, "[[summons]]"))?;
        let first = world.side_of.iter().position(|&other| other == side).unwrap();
        let mut reserves = reserves.map(|unit| first + unit);
        let fresh = reserves.clone().find(|unit| !world.order.contains(unit));
        let Some(unit) = fresh.or_else(|| reserves.find(|&unit| world.health(unit) == 0 && !world.is_out(unit))) else {
            return Ok(Value::None);
        };
        if entrance == Entrance::Last || unit != place {
            world.order.retain(|&other| other != unit);
            let beside = || world.order.iter().position(|&other| other == place).unwrap();
            let at = match entrance {
                Entrance::Last => world.order.partition_point(|&other| world.side_of[other] <= side),
                Entrance::Before => beside(),
                Entrance::After => beside() + 1,
            };
            world.order.insert(at, unit);
        }
        world.entries[unit] += 1;
        let fields = &mut world.rows[RecordId::UNIT.0][unit];
        fields[unit_field::HEALTH] = fields[unit_field::START_HEALTH].clone();
        self.list_traits(RecordId::UNIT, unit);
        let locals = std::mem::take(&mut self.locals);
        for &variable in &self.rules.first_values {
            let Lasting::Field(record, field) = variable else { continue };
            let rows = match self.rules.record(record).kind {
                RecordKind::TraitCopies(number) if self.rules.traits[number].bearer == RecordId::UNIT => {
                    self.starting_copies(number, unit)
                }
                _ => self.world.held[unit][record.0].clone().collect(),
            };
            self.start_field(record, field, rows)?;
        }
        self.locals = locals;
        Ok(Value::Row(unit))
    }
}
