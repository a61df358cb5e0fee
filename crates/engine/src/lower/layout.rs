//! Lays a scenario's data out in columns of integers.
//!
//! A value is a few words. A number is a numerator and a denominator; dice are a distribution's number and a
//! modifier; an optional value starts with a flag. A record is its row. A list is a start and a length, and a table
//! a start, in the pool of their items' type. A bag is its number among those of its type.
//! A cell of the map comes as its name, and is its row. A text is its rank in byte order, so texts compare as words.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use warodds_lang::datum::{Adjustment, Datum};
use warodds_lang::dice::Dice;
use warodds_lang::rules::map::Drawing;
use warodds_lang::rules::{FieldKind, Rules, trait_field};
use warodds_lang::types::{RecordId, Type};

use super::Catalog;
use super::sheet::{Sheet, Word};
use super::variations::{self, Change, Holder, Membership, OpenWord, Other, Shortened, Variations};
use crate::program::real;

/// The most words of data and state in one fight.
pub const MOST_CELLS: usize = 20_000_000;

pub type Encoded = SmallVec<[Word; 3]>;

pub type Bag = Vec<(usize, i64)>;

pub fn width(ty: &Type) -> usize {
    match ty {
        Type::Nothing => 0,
        Type::Number | Type::Dice | Type::Range | Type::List(_) => 2,
        Type::Optional(inner) => 1 + width(inner),
        _ => 1,
    }
}

/// What is done to the result of a stat's formula, or `None` where the stat is given. There is one for all the members
/// of a family, or one for each.
pub type Derivation = SmallVec<[Option<Adjustment>; 1]>;

#[derive(Clone)]
pub struct Layout<'a> {
    pub rules: &'a Rules,
    catalog: &'a Catalog,
    changes: &'a [Change],
    pub family: Option<&'a Membership>,
    /// For each word that varies, what each member has.
    pub varying: Vec<Vec<Word>>,
    /// The records with rows that only some members reach.
    pub partly_reached: FxHashSet<RecordId>,
    /// Whether the members differ in a way that one layout cannot hold.
    pub is_unshareable: bool,
    /// Whether a name shares its variables with the first row of that name, so that the order of the rows matters.
    pub depends_on_order: bool,
    /// By record, the unit that holds each of its first rows. Only those that need to know it have any.
    pub owners: Vec<Vec<usize>>,
    /// How many words are rolled.
    pub rolls: usize,
    pub open_words: Vec<OpenWord>,
    pub shortened: Vec<Shortened>,
    /// The changes that the open words do not show in full.
    pub untraced: Vec<usize>,
    /// The records whose stats are being laid out, and the first row of each named one.
    inside: Vec<RecordId>,
    first_rows: FxHashMap<(RecordId, Arc<str>), usize>,
    /// By record and field, the rows that leave it to its formula.
    pub derived: FxHashMap<(RecordId, usize), FxHashMap<usize, Derivation>>,
    pub texts: Vec<Arc<str>>,
    pub dice: Vec<Dice>,
    dice_numbers: FxHashMap<Arc<str>, usize>,
    /// For each record, its number of rows and a sheet for each field.
    pub records: Vec<(usize, Vec<Sheet>)>,
    pub pools: Vec<(Type, Sheet)>,
    /// For each type of item, its bags: each kind in one, and its copies.
    pub bags: Vec<(Type, Vec<Bag>)>,
    /// For each row of the type `trait`, its row among the stats of its own trait.
    pub stats_of_traits: Vec<i64>,
    pub drawing: Drawing,
    /// The first cell that was named, and that the map does not have.
    pub stray: Option<Arc<str>>,
    /// The rows with a stat that is left blank.
    pub blank_rows: FxHashSet<(RecordId, usize)>,
    /// Equal data is stored once, unless part of it is rolled or changes.
    shared: FxHashMap<(Type, Datum), Encoded>,
    /// By record and field, the value of the last row, if another row can have the same words.
    repeatable: Vec<Vec<Option<Datum>>>,
    pub unshared: usize,
    pub cells: usize,
}

impl<'a> Layout<'a> {
    /// `data` is all that will be encoded.
    pub fn new<'d>(
        rules: &'a Rules,
        catalog: &'a Catalog,
        Variations { changes, family }: Variations<'a>,
        data: impl Iterator<Item = &'d Datum>,
    ) -> Self {
        fn gather<'d>(datum: &'d Datum, texts: &mut BTreeSet<&'d Arc<str>>) {
            match datum {
                Datum::Text(text) => drop(texts.insert(text)),
                _ => {
                    for part in datum.parts() {
                        gather(part, texts);
                    }
                }
            }
        }
        let (mut texts, mut previous) = (BTreeSet::new(), None);
        // The units of one entry share their data.
        for datum in data.filter(|datum| {
            datum.parts().is_empty() || previous.replace(datum.parts().as_ptr()) != Some(datum.parts().as_ptr())
        }) {
            gather(datum, &mut texts);
        }
        let records = rules.records.iter().map(|record| (0, record.fields.iter().map(|_| Sheet::default()).collect()));
        let mut layout = Self {
            rules,
            catalog,
            changes,
            family,
            varying: Vec::new(),
            partly_reached: FxHashSet::default(),
            is_unshareable: false,
            depends_on_order: false,
            owners: vec![Vec::new(); rules.records.len()],
            rolls: 0,
            open_words: Vec::new(),
            shortened: Vec::new(),
            untraced: Vec::new(),
            inside: Vec::new(),
            first_rows: FxHashMap::default(),
            derived: FxHashMap::default(),
            texts: texts.into_iter().cloned().collect(),
            dice: Vec::new(),
            dice_numbers: FxHashMap::default(),
            records: records.collect(),
            pools: Vec::new(),
            bags: Vec::new(),
            stats_of_traits: Vec::new(),
            drawing: Drawing::default(),
            stray: None,
            blank_rows: FxHashSet::default(),
            shared: FxHashMap::default(),
            repeatable: rules.records.iter().map(|record| vec![None; record.fields.len()]).collect(),
            unshared: 0,
            cells: 0,
        };
        layout.dice_number(&Dice::flat(0));
        layout
    }

    pub fn dice_number(&mut self, dice: &Dice) -> usize {
        *self.dice_numbers.entry(dice.notation.clone()).or_insert_with(|| {
            self.cells += 3 * dice.faces.probabilities().len();
            self.dice.push(dice.clone());
            self.dice.len() - 1
        })
    }

    pub fn add_row(&mut self, record: RecordId, values: &[Datum], others: &[Other]) -> usize {
        let row = self.records[record.0].0;
        self.records[record.0].0 += 1;
        self.inside.push(record);
        for (index, value) in values.iter().enumerate().take(self.rules.record(record).fields.len()) {
            self.set_field((record, row), index, value, others);
        }
        if let (true, Some(&Datum::Int(number))) =
            (Some(record) == self.rules.any_trait, values.get(trait_field::NUMBER))
        {
            let stats = self.add_row(self.rules.traits[number as usize].stats, values, others);
            self.stats_of_traits.resize(self.stats_of_traits.len().max(row + 1), 0);
            self.stats_of_traits[row] = stats as i64;
        }
        self.inside.pop();
        self.unshared += usize::from(self.rules.record(record).has_variables());
        self.blank_rows.extend(values.contains(&Datum::Blank).then_some((record, row)));
        row
    }

    /// `others` has the whole of the row.
    ///
    /// The rows of a crowd mostly have the same words as the row before, and to look those up again would take long.
    #[inline]
    pub fn set_field(&mut self, (record, row): (RecordId, usize), index: usize, value: &Datum, others: &[Other]) {
        let is_repeated =
            self.repeatable[record.0][index].as_ref().is_some_and(|last| variations::is_same(last, value));
        let ty = &self.rules.record(record).fields[index].ty;
        let is_plain = others.is_empty() && (*value == Datum::None || !self.is_inside(ty));
        let sheet = &mut self.records[record.0].1[index];
        if is_repeated && is_plain && sheet.rows() == row {
            self.cells += sheet.repeat_last_row(1);
            return;
        }
        let unshared = self.unshared;
        self.encode_field((record, row), index, value, others);
        let is_last = self.records[record.0].1[index].rows() == row + 1;
        let can_repeat = is_plain && is_last && self.unshared == unshared && !matches!(value, Datum::Derived(_));
        self.repeatable[record.0][index] = can_repeat.then(|| value.clone());
    }

    /// Whether values of this type hold records of a type whose stats are being laid out.
    fn is_inside(&self, ty: &Type) -> bool {
        matches!(ty.innermost(), Type::Record(id) if self.inside.contains(id))
    }

    fn encode_field(&mut self, (record, row): (RecordId, usize), index: usize, value: &Datum, others: &[Other]) {
        let (field, others_here) = (&self.rules.record(record).fields[index], variations::parts_at(others, index));
        if let Some(derivation) = self.derivation(value, &others_here) {
            self.derived.entry((record, index)).or_default().insert(row, derivation);
        }
        if let FieldKind::Stat(_) = field.kind {
            let words = match others {
                [] => self.encode(&field.ty, value),
                // Who has which trait is settled as the code is lowered, where open words cannot reach.
                _ if self.rules.record(record).traits == Some(index) && self.family.is_none() => {
                    let differing = others_here.into_iter().filter(|(_, other)| *other != value);
                    self.untraced.extend(differing.map(|(change, _)| change));
                    self.encode(&field.ty, value)
                }
                _ => self.encode_among(&field.ty, value, &others_here),
            };
            self.records[record.0].1[index].set(row, &words);
        }
    }

    /// Inside a record of its own type, a name always means the same row. So records can name each other in a circle.
    fn encode_named(&mut self, id: RecordId, name: &Arc<str>) -> Encoded {
        let (key, ty, is_inside) = ((id, name.clone()), Type::Record(id), self.inside.contains(&id));
        self.depends_on_order |= is_inside && self.rules.record(id).has_variables();
        if let Some(&row) = self.first_rows.get(&key).filter(|_| is_inside) {
            return smallvec![Word::Fixed(row as i64)];
        }
        let (datum, unshared) = (&self.catalog.records[&key], self.unshared);
        let others = variations::others(self.changes, |holder| *holder == Holder::Record(id, name.clone()));
        if !others.is_empty() {
            return smallvec![Word::Fixed(self.changed_row(key, &others) as i64)];
        }
        let row = match self.shared.get(&(ty.clone(), datum.clone())).map(|words| words[0]) {
            Some(Word::Fixed(row)) => row as usize,
            _ => self.records[id.0].0,
        };
        self.first_rows.entry(key).or_insert(row);
        let words = self.encode(&ty, datum);
        self.unshared = if is_inside { unshared } else { self.unshared };
        words
    }

    /// A named record that changes alter has a row of its own, which all its holders share if it has no `var`.
    fn changed_row(&mut self, key: (RecordId, Arc<str>), others: &[Other]) -> usize {
        let (id, datum) = (key.0, &self.catalog.records[&key]);
        let record = self.rules.record(id);
        if let Some(&row) = self.first_rows.get(&key).filter(|_| !record.has_variables()) {
            return row;
        }
        // With no name to tell it from others, a change could make it equal to one.
        if record.is_compared && record.name_field().is_none() {
            self.untraced.extend(others.iter().map(|(change, _)| change));
        }
        self.partly_reached.extend((record.is_compared || record.is_in_bags).then_some(id));
        self.first_rows.entry(key).or_insert(self.records[id.0].0);
        self.add_row(id, datum.parts(), others)
    }

    pub fn encode(&mut self, ty: &Type, datum: &Datum) -> Encoded {
        self.cells += width(ty);
        let fixed = |value: i64| smallvec![Word::Fixed(value)];
        match (ty, datum) {
            (Type::Optional(inner), _) => {
                let mut words = self.encode(inner, datum);
                words.insert(0, Word::Fixed((*datum != Datum::None).into()));
                words
            }
            // Names can stand for more than fits, and the caller then refuses it all.
            _ if self.cells > MOST_CELLS => smallvec![Word::Fixed(0); width(ty)],
            (&Type::Record(id), Datum::Named(name)) => self.encode_named(id, name),
            (_, Datum::Named(name)) => {
                fixed(self.catalog.templates.iter().take_while(|other| *other != name).count() as i64)
            }
            // A unit with a health of 1 is active.
            (Type::Int, Datum::Derived(_)) => fixed(1),
            (Type::Number, Datum::None | Datum::Blank | Datum::Derived(_)) => smallvec![Word::Fixed(0), Word::Fixed(1)],
            (_, Datum::None | Datum::Blank | Datum::Derived(_)) => smallvec![Word::Fixed(0); width(ty)],
            (_, Datum::Int(value)) => fixed(*value),
            (_, Datum::Bool(value)) => fixed((*value).into()),
            (_, Datum::Variant(variant)) => fixed(*variant as i64),
            (Type::Record(_), Datum::Text(cell)) => fixed(self.drawing.find(cell).unwrap_or_else(|| {
                self.stray.get_or_insert_with(|| cell.clone());
                0
            }) as i64),
            (_, Datum::Text(text)) => fixed(self.texts.partition_point(|other| other < text) as i64),
            (_, Datum::Real(value)) => fixed(real::word(value.get())),
            (_, Datum::Number(value)) => smallvec![Word::Fixed(*value.numer()), Word::Fixed(*value.denom())],
            (Type::Dice, Datum::Dice(dice)) => {
                smallvec![Word::Fixed(self.dice_number(dice) as i64), Word::Fixed(dice.modifier)]
            }
            (_, Datum::Dice(dice)) => {
                self.unshared += 1;
                self.rolls += 1;
                smallvec![Word::Rolled { dice: self.dice_number(dice) as u32, modifier: dice.modifier }]
            }
            (_, Datum::Parts(parts)) => {
                // A list of names means other rows inside a record of their type.
                let may_share = match *ty {
                    Type::Record(id) if self.rules.record(id).has_variables() => false,
                    _ => ty.can_be_named() || !self.is_inside(ty),
                };
                let (key, unshared) = (may_share.then(|| (ty.clone(), datum.clone())), self.unshared);
                if let Some(words) = key.as_ref().and_then(|key| self.shared.get(key)) {
                    self.cells += parts.len() / 8;
                    return words.clone();
                }
                let words = if let Type::Bag(item) = ty {
                    self.encode_bag(item, datum)
                } else {
                    self.encode_parts(ty, parts, &[])
                };
                if let Some(key) = key.filter(|_| self.unshared == unshared) {
                    self.shared.insert(key, words.clone());
                }
                words
            }
        }
    }

    fn encode_bag(&mut self, item: &Type, bag: &Datum) -> Encoded {
        let kind = |this: &mut Self, datum| match this.encode(item, datum)[0] {
            Word::Fixed(kind) => kind as usize,
            _ => unreachable!("a bag holds no ints"),
        };
        let bag = bag.copies().map(|(datum, copies)| (kind(self, datum), copies)).collect();
        let place = self.bags.iter().position(|(ty, _)| ty == item).unwrap_or_else(|| {
            self.bags.push((item.clone(), Vec::new()));
            self.bags.len() - 1
        });
        self.bags[place].1.push(bag);
        smallvec![Word::Fixed(self.bags[place].1.len() as i64 - 1)]
    }

    pub fn encode_parts(&mut self, ty: &Type, parts: &[Datum], others: &[Other]) -> Encoded {
        let item = match ty {
            Type::Record(id) => return smallvec![Word::Fixed(self.add_row(*id, parts, others) as i64)],
            Type::List(item) | Type::Table(_, item) => &**item,
            _ => unreachable!("only records, lists and tables have parts"),
        };
        let items = self.encode_items(item, parts, others);
        let start = self.add_to_pool(item, &items);
        [start, parts.len()].map(|word| Word::Fixed(word as i64))[..width(ty)].into()
    }

    pub fn encode_items(&mut self, item: &Type, parts: &[Datum], others: &[Other]) -> Vec<Encoded> {
        let encoded = parts.iter().enumerate().map(|(place, part)| match others {
            [] => self.encode(item, part),
            _ => self.encode_among(item, part, &variations::parts_at(others, place)),
        });
        encoded.collect()
    }

    /// Gives the row of the first.
    pub fn add_to_pool(&mut self, item: &Type, items: &[Encoded]) -> usize {
        let pool = self.pools.iter().position(|(ty, _)| ty == item).unwrap_or_else(|| {
            self.pools.push((item.clone(), Sheet::default()));
            self.pools.len() - 1
        });
        let sheet = &mut self.pools[pool].1;
        let start = if items.is_empty() { 0 } else { sheet.rows() };
        sheet.longest = sheet.longest.max(items.len());
        for words in items {
            sheet.set(sheet.rows(), words);
        }
        start
    }
}
