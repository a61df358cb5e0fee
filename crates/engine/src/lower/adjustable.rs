//! A fight that is compiled once, and then given other numbers.
//!
//! It is lowered as a [family](super::family) of three: the fight, and the same with its numbers far lower and far higher.
//! The code of a family goes by nothing but the bounds of what varies. So a fourth member that leaves all those bounds as
//! they are can use the same code. To find that out, and its own words, takes only the first steps of lowering.

use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::rules::{Field, FieldKind, Formula, Rules, unit_field};
use warodds_lang::types::{RecordId, Type};

use super::capacities::Capacities;
use super::family::with_family;
use super::{Catalog, Setup, Side, Unit, passes};
use crate::program::draft::{Draft, Sizes};
use crate::program::family::{Family, Varying};
use crate::program::{Program, Purpose, Watch};

/// Which numbers can be changed. The rules may refuse the extremes of some, so fewer are then tried.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// Those of records such as attacks too.
    Records,
    Stats,
    Health,
}

/// A fight whose health, and most other whole numbers, can be changed without compiling it again.
pub struct Adjustable {
    /// The params and the sides of the three members.
    members: [(Datum, Vec<Side>); 3],
    catalog: Catalog,
    measures: Vec<Formula>,
    moves: Vec<Vec<i32>>,
    capacities: Capacities,
    draft: Draft,
    program: Program,
}

impl Adjustable {
    /// `None` if its numbers cannot be left open, or it has an error.
    pub fn new(setup: &Setup) -> Option<Self> {
        [Reach::Records, Reach::Stats, Reach::Health].into_iter().find_map(|reach| {
            let members = [0, -1, 1].map(|way| Stretch { rules: setup.rules, reach, way }.fight(setup));
            let setups = members.clone().map(|(params, sides)| Setup { params, sides, ..*setup });
            let lowered = with_family(&setups, None, |setup, all| passes::lower_members(setup, all, Sizes::default()));
            let (draft, capacities) = lowered?.ok()?;
            let draft = Draft { is_family: true, is_adjustable: true, ..draft };
            let (catalog, measures, moves) = (setup.catalog.clone(), setup.measures.into(), setup.moves.into());
            Some(Self { members, catalog, measures, moves, capacities, program: draft.program(Purpose::Sample), draft })
        })
    }

    /// For sampling the fight that it was made from.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// For sampling a fight under the very same rules, if that differs only in numbers that were left open, and not by too much.
    pub fn adjusted_to(&self, setup: &Setup) -> Option<Program> {
        const NEWCOMER: usize = 3;
        let Self { catalog, measures, moves, draft, .. } = self;
        let old =
            self.members.clone().map(|(params, sides)| Setup { params, sides, catalog, measures, moves, ..*setup });
        let new = Setup { params: setup.params.clone(), sides: setup.sides.clone(), ..*setup };
        let members = Vec::from_iter(old.into_iter().chain([new]));
        let (builder, data) = with_family(&members, None, |setup, all| passes::set_up(setup, all, &self.capacities))??;
        if data.rolls.iter().any(|roll| roll.members.is_some()) {
            return None;
        }
        let tables = matched(draft.tables.iter().map(|it| &it.varying), builder.tables.iter().map(|it| &it.varying))?;
        let arrays = matched(draft.arrays.iter().map(|it| &it.varying), builder.arrays.iter().map(|it| &it.varying))?;
        let family = Family {
            members: members.len(),
            data: Varying::placed(tables.iter().zip(&*self.program.tables)),
            memory: Varying::placed(arrays.iter().zip(self.program.arrays.iter().map(|array| &array.cells))),
            ..Family::clone(self.program.family.as_ref()?)
        };
        let watch = self.program.watch.as_ref().and_then(|_| {
            let mut draft = Draft { members: members.len(), ..draft.clone() };
            draft.tables.iter_mut().zip(tables).for_each(|(table, varying)| table.varying = varying);
            draft.arrays.iter_mut().zip(arrays).for_each(|(array, varying)| array.varying = varying);
            Watch::of(&draft)
        });
        Some(Program { family: Some(Arc::new(family)), watch, ..self.program.clone() }.bind(NEWCOMER))
    }
}

/// For each table or array of a draft, what varies in its counterpart. Those in which something varies are made in the
/// same order, and `None` says that they are not the same rows within the same bounds.
fn matched<'a>(
    old: impl Iterator<Item = &'a Vec<Varying>>,
    new: impl Iterator<Item = &'a Vec<Varying>>,
) -> Option<Vec<Vec<Varying>>> {
    let is_alike = |(old, new): (&Varying, &Varying)| {
        (old.row, old.bounds) == (new.row, new.bounds) && new.values.starts_with(&old.values)
    };
    let mut new = new.filter(|varying| !varying.is_empty());
    let all = old.map(|old| match old.is_empty() {
        true => Some(Vec::new()),
        false => new.next().filter(|new| new.len() == old.len() && old.iter().zip(*new).all(is_alike)).cloned(),
    });
    all.collect::<Option<_>>().filter(|_| new.next().is_none())
}

/// Moves the numbers of a fight down or up, as `way` is -1 or 1.
struct Stretch<'a> {
    rules: &'a Rules,
    reach: Reach,
    way: i64,
}

impl Stretch<'_> {
    fn fight(&self, setup: &Setup) -> (Datum, Vec<Side>) {
        let side = |side: &Side| {
            let alike = side.units.chunk_by(|unit, next| std::ptr::eq(unit.stats.parts(), next.stats.parts()));
            let units = alike.flat_map(|alike| {
                let stats = self.record(RecordId::UNIT, &alike[0].stats);
                alike.iter().map(move |unit| Unit { stats: stats.clone(), ..unit.clone() })
            });
            Side { stats: self.record(RecordId::SIDE, &side.stats), units: units.collect(), ..side.clone() }
        };
        (self.record(RecordId::PARAMS, &setup.params), setup.sides.iter().map(side).collect())
    }

    fn record(&self, id: RecordId, stats: &Datum) -> Datum {
        let fields = self.rules.record(id).fields.iter().zip(stats.parts()).enumerate();
        Datum::from_iter(fields.map(|(index, (field, value))| match value {
            _ if self.reach == Reach::Health && (id, index) != (RecordId::UNIT, unit_field::START_HEALTH) => {
                value.clone()
            }
            &Datum::Int(number) => Datum::Int(self.number(field, number)),
            _ if self.reach == Reach::Records => self.records_in(&field.ty, value),
            _ => value.clone(),
        }))
    }

    /// A record that is compared or counted by its stats would become another one.
    fn records_in(&self, ty: &Type, value: &Datum) -> Datum {
        match (ty.present(), value) {
            (Type::List(item), Datum::Parts(items)) => items.iter().map(|it| self.records_in(item, it)).collect(),
            (&Type::Record(id), Datum::Parts(_)) if !self.rules.is_trait(ty.present()) => {
                let record = self.rules.record(id);
                if record.is_compared || record.is_in_bags { value.clone() } else { self.record(id, value) }
            }
            _ => value.clone(),
        }
    }

    /// A default often turns a mechanic off, and a number with an upper limit is often a level or a setting. Those stay.
    fn number(&self, field: &Field, number: i64) -> i64 {
        const LEAST_STEP: i64 = 20;
        let FieldKind::Stat(stat) = &field.kind else { return number };
        if stat.most.is_some() || stat.default == Some(Datum::Int(number)) || *field.ty.present() != Type::Int {
            return number;
        }
        let step = number.saturating_abs().saturating_mul(3).max(LEAST_STEP);
        let least = stat.least.map_or(number.min(0).saturating_sub(LEAST_STEP), |least| least.ceil().to_integer());
        number.saturating_add(self.way * step).max(least)
    }
}
