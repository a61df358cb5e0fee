//! Makes up the units, params and moves of a case, from the types that its rules declare.

use std::sync::Arc;

use warodds_lang::datum::{Adjustment, Datum};
use warodds_lang::dice::Dice;
use warodds_lang::number::Fraction;
use warodds_lang::rules::{Field, FieldKind, Rules, Stacking, Stat, unit_field};
use warodds_lang::types::{RecordId, Type};

use super::{Case, Random, Style};
use crate::influence::Change;

/// With two sides of this many, the active units no longer fit one word.
const CROWD: usize = 33;

/// The skeleton and the forms use these too.
const TEMPLATES: [&str; 2] = ["Imp", "Wisp"];
const RECORDS: [&str; 2] = ["Jab", "Slam"];

struct Maker<'a> {
    rules: &'a Rules,
    random: &'a mut Random,
    /// The fields that keep their default in every row, so that lowering finds them constant.
    untouched: Vec<(RecordId, usize)>,
    rolls_left: usize,
    /// The records whose stats are being made up. Inside its own type, a record is always named.
    inside: Vec<RecordId>,
}

pub fn fill(case: &mut Case, random: &mut Random, style: Style) {
    let mut untouched = Vec::new();
    for (id, record) in case.rules.records.iter().enumerate() {
        untouched.extend((0..record.fields.len()).filter(|_| random.one_in(3)).map(|field| (RecordId(id), field)));
    }
    let rolls_left = if style == Style::Wild { usize::MAX } else { random.below(3) };
    let fewest = if style != Style::Short && random.one_in(8) { CROWD } else { 1 };
    let mut maker = Maker { rules: &case.rules, random, untouched, rolls_left, inside: Vec::new() };
    let has_reserves = maker.random.one_in(2);
    for _ in 0..maker.random.pick(&[2, 2, 2, 3]) {
        let units = fewest + maker.random.below(if style == Style::Short { 2 } else { 3 });
        let mut side: Vec<Datum> = Vec::new();
        while side.len() < units {
            let (rolls_left, row) = (maker.rolls_left, maker.row(RecordId::UNIT));
            // Namesakes share a turn. More rolls would be more than the oracle can follow.
            let namesakes = if maker.rolls_left == rolls_left && maker.random.one_in(3) { units / 2 + 1 } else { 1 };
            side.extend(std::iter::repeat_n(row, namesakes.min(units - side.len())));
        }
        let reserves: [Option<Vec<Datum>>; 2] = TEMPLATES.map(|_| {
            let count = if has_reserves { maker.random.below(3) } else { 0 };
            (!maker.random.one_in(30)).then(|| (0..count).map(|_| maker.row(RecordId::UNIT)).collect())
        });
        // The forms count on a unit in each of the first two sides.
        if case.sides.len() == 2 && reserves.iter().flatten().any(|kept| !kept.is_empty()) && side.len() % 2 == 1 {
            side.clear();
        }
        case.sides.push(side);
        case.side_stats.push(maker.row(RecordId::SIDE));
        case.reserves.push(reserves.into());
    }
    (case.catalog.templates, case.catalog.answers) = (TEMPLATES.map(Arc::from).into(), RECORDS.map(Arc::from).into());
    for id in (0..case.rules.records.len()).map(RecordId).filter(|&id| is_in_scenarios(&case.rules, id)) {
        for name in RECORDS {
            case.catalog.records.insert((id, name.into()), maker.row(id));
        }
    }
    for (number, declared) in case.rules.traits.iter().enumerate() {
        case.catalog
            .records
            .insert((case.rules.any_trait.unwrap(), declared.name.as_str().into()), maker.trait_stats(number));
    }
    case.catalog.numbers = vec![1, 2];
    case.params = maker.row(RecordId::PARAMS);
    let starts = case.setup().starts();
    for decision in &case.rules.decisions {
        let options: Vec<usize> = match decision.ty {
            Type::UNIT => starts.iter().enumerate().filter(|(_, starts)| **starts).map(|(unit, _)| unit).collect(),
            Type::Enum(id) => (0..case.rules.variants(id).len()).collect(),
            _ => vec![0, 1],
        };
        let other = if decision.may_pass && random.one_in(2) { crate::PASS } else { -1 };
        let answers = (0..random.below(4))
            .map(|_| options.get(random.below(options.len() + 1)).map_or(other, |&answer| answer as i32));
        case.moves.push(answers.collect());
    }
}

/// Some changes to a case, each of one part of one holder's stats.
pub fn changes(case: &Case, random: &mut Random) -> Vec<Change> {
    let (holders, rules) = (case.holders(), &case.rules);
    let mut maker = Maker { rules, random, untouched: Vec::new(), rolls_left: 0, inside: Vec::new() };
    let change = |_| {
        let (holder, id, stats) = &holders[maker.random.below(holders.len())];
        let changed = maker.changed(&Type::Record(*id), stats);
        (changed != *stats).then(|| vec![(holder.clone(), changed)])
    };
    (0..12).filter_map(change).collect()
}

fn is_in_scenarios(rules: &Rules, record: RecordId) -> bool {
    let mut stats = rules.record(RecordId::UNIT).fields.iter().filter(|field| matches!(field.kind, FieldKind::Stat(_)));
    Some(record) != rules.any_trait && stats.any(|stat| *stat.ty.innermost() == Type::Record(record))
}

impl Maker<'_> {
    fn row(&mut self, record: RecordId) -> Datum {
        let fields = self.rules.record(record).fields.iter().enumerate();
        self.inside.push(record);
        let stats = fields.map(|(index, field)| match &field.kind {
            FieldKind::Stat(Stat { default: Some(Datum::Derived(_)), .. }) if !self.random.one_in(3) => {
                let times = if field.ty.is_numeric() { self.random.pick(&[2, 2, 3]) } else { 2 };
                let plus =
                    if field.ty.is_numeric() || field.ty == Type::Dice { self.random.pick(&[0, 0, 1]) } else { 0 };
                Datum::Derived(Adjustment { times: Fraction::new(times, 2), plus: plus.into() })
            }
            _ if (record, index) == (RecordId::UNIT, unit_field::START_HEALTH) => self.int(2),
            FieldKind::Stat(stat) if field.key.is_empty() => stat.default.clone().unwrap(),
            _ if self.rules.record(record).traits == Some(index) && !self.untouched.contains(&(record, index)) => {
                self.traits_of(record)
            }
            FieldKind::Stat(stat) => match &stat.default {
                Some(default) if self.untouched.contains(&(record, index)) => default.clone(),
                _ => self.datum(&field.ty),
            },
            _ => Datum::None,
        });
        let row = stats.collect();
        self.inside.pop();
        row
    }

    fn trait_stats(&mut self, number: usize) -> Datum {
        self.inside.push(self.rules.any_trait.unwrap());
        let stats = self.row(self.rules.traits[number].stats);
        self.inside.pop();
        stats
    }

    fn trait_value(&mut self, number: usize) -> Datum {
        if self.inside.contains(&self.rules.any_trait.unwrap()) || self.random.one_in(2) {
            return Datum::Named(self.rules.traits[number].name.as_str().into());
        }
        self.trait_stats(number)
    }

    fn traits_of(&mut self, bearer: RecordId) -> Datum {
        let mut listed = Vec::new();
        for (number, declared) in self.rules.traits.iter().enumerate().filter(|(_, declared)| declared.bearer == bearer)
        {
            let most = if let Stacking::Apart(_) = declared.stacking { 2 } else { 1 };
            listed.extend((0..self.random.below(most + 2).saturating_sub(1)).map(|_| self.trait_value(number)));
        }
        listed.into_iter().collect()
    }

    fn changed(&mut self, ty: &Type, datum: &Datum) -> Datum {
        let mut parts = datum.parts().to_vec();
        let place = self.random.below(parts.len().max(1));
        match ty.present() {
            _ if parts.is_empty() => return self.datum(ty),
            Type::Record(id) => {
                let fields = self.rules.record(self.rules.record_of(*id, datum)).fields.iter().enumerate();
                let is_free = |&(place, field): &(usize, &Field)| {
                    matches!(field.kind, FieldKind::Stat(_))
                        && !field.key.is_empty()
                        && (*id, place) != (RecordId::UNIT, unit_field::START_HEALTH)
                };
                let (place, field) = self.random.pick(&Vec::from_iter(fields.filter(is_free)));
                self.inside.push(*id);
                parts[place] = self.changed(&field.ty, &parts[place]);
                self.inside.pop();
            }
            Type::List(_) if self.random.one_in(2) => drop(parts.remove(place)),
            Type::List(item) | Type::Table(_, item) => parts[place] = self.changed(item, &parts[place]),
            _ => return self.datum(ty),
        }
        parts.into_iter().collect()
    }

    fn int(&mut self, least: i64) -> Datum {
        if self.rolls_left > 0 && self.random.one_in(5) {
            self.rolls_left -= 1;
            return Datum::Dice(Dice { modifier: least, ..Dice::parse("d2").unwrap() });
        }
        Datum::Int(least + self.random.below(4) as i64)
    }

    fn datum(&mut self, ty: &Type) -> Datum {
        match ty {
            Type::Int => self.int(0),
            Type::Real => Datum::Real(Fraction::new(self.random.below(4) as i64, self.random.pick(&[2, 3, 4])).into()),
            Type::Number => Datum::Number(Fraction::new(self.random.below(4) as i64, self.random.pick(&[2, 3, 4]))),
            Type::Bool => Datum::Bool(self.random.one_in(2)),
            Type::Text => Datum::Text(self.random.pick(&["Ash", "Kit", "ash", "Émile"]).into()),
            Type::Dice => {
                let notations = ["2", "d2", "d2-1", "2d2kl1+1", "max(1, d2-1)", "d3/2", "{d2,d3-1}kh1"];
                Datum::Dice(Dice::parse(self.random.pick(&notations)).unwrap())
            }
            Type::Enum(id) => Datum::Variant(self.random.below(self.rules.variants(*id).len())),
            Type::Template => Datum::Named(self.random.pick(&TEMPLATES).into()),
            // The first three are of units, and another cannot be given to one.
            _ if self.rules.is_trait(ty) => {
                let kinds = if self.random.one_in(20) { self.rules.traits.len() } else { 3 };
                let number = self.random.below(kinds);
                self.trait_value(number)
            }
            Type::Record(id) if self.inside.contains(id) || self.random.one_in(2) => {
                Datum::Named(self.random.pick(&RECORDS).into())
            }
            Type::Record(id) => self.row(*id),
            Type::List(item) => (0..self.random.below(4)).map(|_| self.datum(item)).collect(),
            Type::Bag(item) => {
                Datum::bag((0..self.random.below(3)).map(|_| (self.datum(item), self.random.below(3) as i64)))
            }
            Type::Table(key, entry) => self.rules.variants(*key).iter().map(|_| self.datum(entry)).collect(),
            Type::Optional(_) if self.random.one_in(2) => Datum::None,
            Type::Optional(inner) => self.datum(inner),
            Type::Nothing | Type::Range | Type::Group => panic!("a scenario cannot give {ty:?}"),
        }
    }
}
