//! Turns laid-out data into tables and arrays, and reads it.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Diagnostic, Result};
use warodds_lang::dice::Dice;
use warodds_lang::order::Order;
use warodds_lang::rules::map::Drawing;
use warodds_lang::rules::{Rules, unit_field};
use warodds_lang::types::{RecordId, Type};

use super::builder::Builder;
use super::effort::too_much_data;
use super::layout::{Derivation, Encoded, Layout, MOST_CELLS, width};
use super::rows::{Column, Columns, Store};
use super::sheet::{Sheet, Word};
use super::values::{List, Value, Words};
use super::variations::{self, Change, Holder, OpenWord, Shortened, Variations, unshareable};
use super::{Lowering, Setup, turns};
use crate::program::bounds::Bounds;
use crate::program::draft::{ArrayKind, DraftRoll, Table};
use crate::program::family::{Entries, Varying};
use crate::program::op::{ArrayId, Operator, Reg, TableId};

/// All that a scenario and its rules hold constant.
#[derive(Clone, Default)]
pub struct Data {
    /// How many fights it is for: 1, unless they are a family.
    pub members: usize,
    /// The records with rows that only some of those reach.
    pub partly_reached: FxHashSet<RecordId>,
    /// The runs of units with the same stats.
    pub unit_kinds: Vec<Range<usize>>,
    /// Whether such units can differ in which of their records are one and the same.
    pub depends_on_order: bool,
    pub rows: Vec<usize>,
    /// For each record with a requirement, a `var` or traits, the unit that holds each row. Later rows are no unit's.
    pub owners: Vec<Vec<usize>>,
    /// By record and field.
    pub stats: Vec<Vec<Columns>>,
    /// By their one value and their rows.
    constant_tables: FxHashMap<(i64, usize), TableId>,
    pools: FxHashMap<Type, (usize, Columns)>,
    /// By the type of their items: the copies of each kind in each bag.
    bags: FxHashMap<Type, TableId>,
    /// For the records that a bag has in the order of their names: the kind of each row, and the row of each kind.
    kind_tables: FxHashMap<RecordId, [TableId; 2]>,
    /// By record and field, the rows that leave it to its formula.
    pub derived: FxHashMap<(RecordId, usize), FxHashMap<usize, Derivation>>,
    pub blank_rows: FxHashSet<(RecordId, usize)>,
    /// For each row of the type `trait`, its row among the stats of its own trait.
    pub stats_of_traits: Vec<i64>,
    pub drawing: Drawing,
    pub constants: Vec<(Type, Encoded)>,
    pub rolls: Vec<DraftRoll>,
    pub texts: Arc<[Arc<str>]>,
    pub notations: Arc<[Arc<str>]>,
    pub dice: Vec<Dice>,
    /// Only a probe has these: the columns with open words, and the changes that those do not show in full.
    pub open: FxHashMap<ArrayId, Vec<OpenWord>>,
    pub untraced: Vec<usize>,
    /// By the type of their items.
    pub omissions: FxHashMap<Type, Omissions>,
}

/// How to go through the lists of one pool that changes take items out of.
#[derive(Clone, Copy)]
pub struct Omissions {
    /// By the start of a list: its start and its length before any change. The length is 0 for other lists.
    pub starts: TableId,
    pub lens: TableId,
    /// By row: 1, or 0 after the change that takes its item out.
    pub is_there: ArrayId,
}

impl Data {
    /// `made_dice` are those that the code makes of others.
    pub fn new(setup: &Setup, variations: Variations, made_dice: &[Dice], builder: &mut Builder) -> Result<Self> {
        let (rules, changes) = (setup.rules, variations.changes);
        let constants = rules.constants.iter().chain(setup.measures.iter().flat_map(|measure| &measure.constants));
        let units = setup.sides.iter().flat_map(|side| &side.units).map(|unit| &unit.stats);
        let drawing = setup.drawing().map_err(|flaw| rules.battle_span.error(flaw.message).help(flaw.help))?;
        let cells = rules.cells_of(&drawing, &setup.params);
        let rows = (setup.sides.iter().map(|side| (RecordId::SIDE, &side.stats)))
            .chain([(RecordId::PARAMS, &setup.params)])
            .chain(rules.map.iter().flat_map(|map| cells.iter().map(|cell| (map.cell, cell))));
        let all = units.clone().chain(rows.clone().map(|(_, row)| row)).chain(constants.clone().map(|(_, it)| it));
        let all = all.chain(setup.catalog.records.values()).chain(changes.iter().flatten().map(|(_, stats)| stats));
        let mut layout = Layout::new(rules, setup.catalog, variations, all);
        layout.drawing = drawing;
        let within_limit = |layout: &Layout| if layout.cells > MOST_CELLS { Err(too_much_data(rules)) } else { Ok(()) };
        let check = |layout: &Layout, row: (RecordId, usize)| match &layout.stray {
            Some(cell) => Err(off_the_map(setup, &layout.drawing, row, cell)),
            None => within_limit(layout),
        };
        let others_of =
            |unit| variations::others(changes, |it| matches!(it, Holder::Units(all) if all.contains(&unit)));
        if let Some(unit) = layout.add_units(&Vec::from_iter(units.zip((0..).map(others_of)))) {
            check(&layout, (RecordId::UNIT, unit))?;
        }
        let mut data = Self {
            members: variations.family.map_or(1, |family| family.size),
            unit_kinds: turns::kinds(setup, variations),
            owners: std::mem::take(&mut layout.owners),
            ..Self::default()
        };
        for (record, row) in rows {
            let others = variations::others(changes, |holder| match holder {
                Holder::Side(side) => record == RecordId::SIDE && *side == layout.records[record.0].0,
                Holder::Params => record == RecordId::PARAMS,
                Holder::Units(_) | Holder::Record(..) => false,
            });
            let row = layout.add_row(record, row.parts(), &others);
            check(&layout, (record, row))?;
        }
        for (ty, datum) in constants {
            data.constants.push((ty.clone(), layout.encode(ty, datum)));
            within_limit(&layout)?;
        }
        for dice in made_dice {
            layout.dice_number(dice);
        }
        builder.frame.dice = layout.dice.iter().map(|dice| dice.faces.clone()).collect();
        data.notations = layout.dice.iter().map(|dice| dice.notation.clone()).collect();
        for (id, (rows, sheets)) in std::mem::take(&mut layout.records).into_iter().enumerate() {
            let kind = if RecordId(id) == RecordId::UNIT { ArrayKind::Units } else { ArrayKind::Rows };
            let fields = sheets.into_iter().zip(&rules.records[id].fields);
            let stats =
                fields.map(|(sheet, field)| data.columns(sheet, &field.ty, kind, &mut layout, builder)).collect();
            data.stats.push(stats);
            data.rows.push(rows);
        }
        for (ty, sheet) in std::mem::take(&mut layout.pools) {
            let rows = sheet.rows();
            let columns = data.columns(sheet, &ty, ArrayKind::Rows, &mut layout, builder);
            data.add_omissions(&ty, rows, &layout.shortened, builder);
            data.pools.insert(ty, (rows, columns));
        }
        (data.dice, data.untraced, data.drawing) = (layout.dice, layout.untraced, layout.drawing);
        data.untraced.extend(data.changes_to_the_map(setup, changes));
        (data.partly_reached, data.depends_on_order) = (layout.partly_reached, layout.depends_on_order);
        let is_unshareable = layout.is_unshareable || layout.depends_on_order;
        if data.members > 1 && (is_unshareable || !data.untraced.is_empty() || data.shows_rows(rules, builder)) {
            return Err(unshareable());
        }
        data.texts = if layout.texts.is_empty() { ["".into()].into() } else { layout.texts.into() };
        data.order_kinds(rules, builder);
        for (item, bags) in layout.bags {
            let kinds = data.kinds(rules, &item);
            builder.cells = builder.cells.saturating_add(bags.len().saturating_mul(kinds));
            if builder.cells > MOST_CELLS {
                return Err(too_much_data(rules));
            }
            let mut table = vec![0; bags.len() * kinds];
            let kinds_of_rows = data.kind_tables_of(&item).map(|tables| tables[0]);
            for (number, bag) in bags.into_iter().enumerate() {
                for (row, copies) in bag {
                    let kind = kinds_of_rows.map_or(row, |table| builder.tables[table.index()].values[row] as usize);
                    table[number * kinds + kind] = Datum::MOST_COPIES.min(table[number * kinds + kind] + copies);
                }
            }
            data.bags.insert(item, builder.table(table));
        }
        (data.blank_rows, data.derived) = (layout.blank_rows, layout.derived);
        data.stats_of_traits = layout.stats_of_traits;
        data.spare_vacancies_their_rolls(builder)?;
        data.add_health(&setup.starts(), builder);
        Ok(data)
    }

    /// A member must use the random words that it does alone. Whose a record is cannot always be told.
    fn spare_vacancies_their_rolls(&mut self, builder: &Builder) -> Result<()> {
        let Some(vacancies) = &builder.frame.roster.vacancies else { return Ok(()) };
        for roll in &mut self.rolls {
            if builder.arrays[roll.arrays[0].index()].kind != ArrayKind::Units {
                return Err(unshareable());
            }
            let makes = |(member, filled): (usize, &[bool])| {
                filled[roll.row] && roll.members.as_ref().is_none_or(|it| it[member])
            };
            let members: Arc<[bool]> = vacancies.members().enumerate().map(makes).collect();
            roll.members = members.contains(&false).then_some(members);
        }
        Ok(())
    }

    /// Whether the rules could notice rows that are there for other members of a family.
    ///
    /// They can list the tiles. And where names do not tell records apart, their rows settle which are equal and their order in a bag.
    fn shows_rows(&self, rules: &Rules, builder: &Builder) -> bool {
        let has_distinct_names =
            |id: RecordId| match rules.record(id).name_field().map(|name| &self.stats[id.0][name][..]) {
                Some(&[Column::Table(names)]) => {
                    let names = &builder.tables[names.index()];
                    names.varying.is_empty() && FxHashSet::from_iter(names.values.iter()).len() == names.values.len()
                }
                _ => false,
            };
        self.partly_reached.iter().any(|&id| {
            let record = rules.record(id);
            rules.map.is_some_and(|map| map.tile == id)
                || (record.is_compared || record.is_in_bags) && !record.has_variables() && !has_distinct_names(id)
        })
    }

    /// The map's geometry is settled as the code is lowered, where open words cannot reach.
    fn changes_to_the_map(&self, setup: &Setup, changes: &[Change]) -> Vec<usize> {
        let Some(map) = setup.rules.map else { return Vec::new() };
        let touches = |(holder, stats): &(Holder, Datum)| match holder {
            Holder::Params => [map.drawing, map.drawings, map.legend, map.grid, map.cut_corners]
                .iter()
                .any(|&param| stats.parts()[param] != setup.params.parts()[param]),
            Holder::Record(id, _) => *id == map.tile || *id == map.named_drawing,
            Holder::Units(_) | Holder::Side(_) => false,
        };
        let columns = self.stats[map.tile.0].iter().flatten();
        let open =
            columns.filter_map(|column| if let Column::Array(array) = column { self.open.get(array) } else { None });
        let of_tiles = open.flatten().flat_map(|word| word.others.iter().map(|&(change, _)| change));
        (0..changes.len()).filter(|&change| changes[change].iter().any(touches)).chain(of_tiles).collect()
    }

    /// A column is a constant table, unless something in it is rolled or open.
    fn columns(
        &mut self,
        mut sheet: Sheet,
        ty: &Type,
        kind: ArrayKind,
        layout: &mut Layout,
        builder: &mut Builder,
    ) -> Columns {
        if *ty.present() == Type::Number {
            sheet.share_denominator(&mut layout.varying);
        }
        let columns = sheet.columns.into_iter().map(|mut column| match column.constant() {
            Some(value) => {
                let table = self.constant_tables.entry((value, column.rows()));
                Column::Table(*table.or_insert_with(|| builder.table(vec![value; column.rows()])))
            }
            None => self.column(std::mem::take(column.words()), kind, layout, builder),
        });
        columns.collect()
    }

    fn column(&mut self, column: Vec<Word>, kind: ArrayKind, layout: &Layout, builder: &mut Builder) -> Column {
        let fixed = column.iter().map(|word| if let Word::Fixed(value) = *word { Some(value) } else { None });
        if let Some(values) = fixed.collect() {
            return Column::Table(builder.table(values));
        }
        if column.iter().any(|word| matches!(word, Word::Open(_))) {
            let words = column.into_iter().map(|word| layout.open_word(word)).collect();
            return Column::Array(self.open_array(words, kind, builder));
        }
        let (mut lowest, mut highest) = (Entries::default(), Entries::default());
        for word in &column {
            let bounds = layout.of_members(word).iter().map(|&word| layout.open_word(word).own);
            let (lows, highs): (Vec<i64>, Vec<i64>) = bounds.map(|bounds| (bounds.low, bounds.high)).unzip();
            lowest.push(&lows);
            highest.push(&highs);
        }
        if column.iter().flat_map(|word| layout.of_members(word)).all(|word| matches!(word, Word::Fixed(_))) {
            return Column::Table(builder.table_of(lowest));
        }
        let limits = [lowest.clone(), highest].map(Table::new);
        let array = builder.array_of(kind, lowest, limits[0].bounds.hull(limits[1].bounds));
        builder.arrays[array.index()].limits = Some(limits);
        for (row, word) in column.iter().enumerate() {
            self.add_rolls(layout.of_members(word), array, row);
        }
        Column::Array(array)
    }

    /// Adds each different roll among the words that the members have in one row.
    fn add_rolls(&mut self, words: &[Word], array: ArrayId, row: usize) {
        for (member, word) in words.iter().enumerate() {
            if let (&Word::Rolled { dice, modifier }, false) = (word, words[..member].contains(word)) {
                let members: Arc<[bool]> = words.iter().map(|other| other == word).collect();
                let members = members.contains(&false).then_some(members);
                self.rolls.push(DraftRoll { dice: dice as usize, modifier, arrays: vec![array], row, members });
            }
        }
    }

    fn open_array(&mut self, words: Vec<OpenWord>, kind: ArrayKind, builder: &mut Builder) -> ArrayId {
        let bounds = words.iter().map(OpenWord::bounds).reduce(Bounds::hull).unwrap_or(Bounds::ANY);
        let array = builder.array(kind, words.iter().map(|word| word.own.low).collect(), bounds);
        self.open.insert(array, words);
        array
    }

    fn add_omissions(&mut self, item: &Type, rows: usize, shortened: &[Shortened], builder: &mut Builder) {
        let lists: Vec<&Shortened> = shortened.iter().filter(|list| list.item == *item).collect();
        if lists.is_empty() {
            return;
        }
        let (mut starts, mut lens) = (Vec::from_iter(0..rows as i64), vec![0; rows]);
        let mut is_there = vec![OpenWord { own: Bounds::exactly(1), others: Vec::new() }; rows];
        for Shortened { rows, omitted, .. } in lists {
            starts[rows.start + 1] = rows.start as i64;
            lens[rows.start..rows.start + 2].fill(rows.len() as i64);
            for &(change, row) in omitted {
                is_there[row].others.push((change, Bounds::exactly(0)));
            }
        }
        let is_there = self.open_array(is_there, ArrayKind::Rows, builder);
        let omissions = Omissions { starts: builder.table(starts), lens: builder.table(lens), is_there };
        self.omissions.insert(item.clone(), omissions);
    }

    fn add_health(&mut self, starts: &[bool], builder: &mut Builder) {
        let start = self.stats[RecordId::UNIT.0][unit_field::START_HEALTH][0];
        let Entries { values, mut varying } = match start {
            Column::Table(table) => builder.tables[table.index()].entries(),
            Column::Array(array) => {
                let array = &builder.arrays[array.index()];
                Entries { values: array.initial.to_vec(), varying: array.varying.clone() }
            }
        };
        let values =
            Vec::from_iter(values.into_iter().zip(starts).map(|(health, &starts)| if starts { health } else { 0 }));
        varying.retain(|entry| starts[entry.row]);
        builder.frame.out = builder.array(ArrayKind::Units, vec![0; values.len()], Bounds::BOOL);
        builder.frame.health =
            builder.array_of(ArrayKind::Units, Entries { values, varying }, Bounds::new(0, i64::MAX));
        for roll in self.rolls.iter_mut().filter(|roll| Column::Array(roll.arrays[0]) == start && starts[roll.row]) {
            roll.arrays.push(builder.frame.health);
        }
    }

    /// Rows are numbered as they are first met, which one side's deck should not change for the other.
    fn order_kinds(&mut self, rules: &Rules, builder: &mut Builder) {
        for (id, record) in rules.records.iter().enumerate().skip(RecordId::PARAMS.0 + 1) {
            let Some(&[Column::Table(names)]) = record.name_field().map(|name| &self.stats[id][name][..]) else {
                continue;
            };
            let mut rows: Vec<i64> = (0..self.rows[id] as i64).collect();
            rows.order_by_key(|&row| builder.tables[names.index()].values[row as usize]);
            let mut kinds = vec![0; rows.len()];
            for (kind, &row) in (0..).zip(&rows) {
                kinds[row as usize] = kind;
            }
            self.kind_tables.insert(RecordId(id), [kinds, rows].map(|values| builder.table(values)));
        }
    }

    pub fn kind_tables_of(&self, item: &Type) -> Option<[TableId; 2]> {
        if let Type::Record(id) = item { self.kind_tables.get(id).copied() } else { None }
    }

    /// How many different items a bag of these can hold.
    pub fn kinds(&self, rules: &Rules, item: &Type) -> usize {
        match *item {
            Type::Enum(id) => rules.variants(id).len(),
            Type::Record(id) => self.rows[id.0],
            _ => unreachable!("a bag holds nothing else"),
        }
    }

    pub fn dice_number(&self, dice: &Dice) -> Option<i64> {
        self.notations.iter().position(|notation| *notation == dice.notation).map(|number| number as i64)
    }

    pub fn pool(&self, item: &Type) -> (usize, Columns) {
        self.pools.get(item).cloned().unwrap_or_default()
    }
}

fn off_the_map(setup: &Setup, drawing: &Drawing, (record, row): (RecordId, usize), cell: &str) -> Diagnostic {
    let unit = setup.sides.iter().flat_map(|side| &side.units).nth(row).filter(|_| record == RecordId::UNIT);
    let (span, owner) = match (unit, record) {
        (Some(unit), _) => (unit.span, &*unit.id),
        (_, RecordId::SIDE) => (setup.sides[row].units[0].span, &*format!("side_stats.{}", setup.sides[row].name)),
        _ => (setup.rules.battle_span, "params"),
    };
    span.error(format!("`{owner}`: {cell} is off the map")).help(match drawing.cells.len() {
        0 => "this fight has none: draw one as the param `map`".into(),
        _ => {
            format!("a place is [column, row], from [1, 1] at the top left to [{}, {}]", drawing.columns, drawing.rows)
        }
    })
}

impl Lowering<'_> {
    /// What each word of a variable of this type can hold.
    pub(super) fn word_bounds(&self, ty: &Type) -> SmallVec<[Bounds; 3]> {
        let words: &[Bounds] = match ty {
            Type::Nothing | Type::List(_) | Type::Bag(_) => &[],
            Type::Int => &[Bounds::ANY],
            Type::Number => &[Bounds::ANY, Bounds::new(1, i64::MAX)],
            Type::Real => &[Bounds::REAL],
            Type::Bool => &[Bounds::BOOL],
            Type::Text => &[Bounds::indexes(self.data.texts.len())],
            Type::Dice => &[Bounds::indexes(self.data.notations.len()), Bounds::ANY],
            Type::Range => &[Bounds::ANY, Bounds::ANY],
            Type::Group => &[self.builder.frame.roster.groups()],
            Type::Template => &[Bounds::indexes(self.setup.catalog.templates.len())],
            Type::Enum(id) => &[Bounds::indexes(self.rules.variants(*id).len())],
            Type::Record(id) => {
                let made = self.made_stats(*id).map(|(_, field)| &field.ty).chain(self.carried_types(ty));
                let made = made.flat_map(|ty| self.word_bounds(ty));
                return [Bounds::indexes(self.data.rows[id.0])].into_iter().chain(made).collect();
            }
            Type::Table(_, entry) => &[Bounds::indexes(self.data.pool(entry).0)],
            Type::Optional(inner) => return [Bounds::BOOL].into_iter().chain(self.word_bounds(inner)).collect(),
        };
        words.into()
    }

    /// Row `row` of `columns`, as a value of type `ty`. Data with no rows has no columns, and is never reached.
    pub(super) fn read_data(&mut self, columns: &Columns, row: Reg, ty: &Type) -> Value {
        if columns.len() != width(ty) {
            return self.placeholder(ty);
        }
        let words = self.read_columns(columns, row);
        self.decode(&words, ty)
    }

    pub(super) fn read_columns(&mut self, columns: &Columns, row: Reg) -> Words {
        let words = columns.iter().map(|&column| match column {
            Column::Table(table) => self.builder.lookup(table, row),
            Column::Array(array) => self.builder.load(array, row),
        });
        words.collect()
    }

    fn decode(&mut self, words: &[Reg], ty: &Type) -> Value {
        match ty {
            Type::List(item) => {
                Value::List(List { items: Store::Data(self.data.pool(item).1), start: words[0], len: words[1] })
            }
            Type::Bag(item) => {
                let (table, len) = (self.data.bags.get(item).copied(), self.kinds(item));
                let start = self.builder.binary(Operator::Multiply, words[0], len);
                Value::List(List { items: Store::Words(table.map(Column::Table).into_iter().collect()), start, len })
            }
            Type::Optional(inner) => Value::optional(words[0], &self.decode(&words[1..], inner)),
            Type::Record(_) => self.of_row(words[0], ty),
            _ => Value::Words(words.into()),
        }
    }

    /// What a row of a column holds before the fight. In a family, that is for the member in hand, or else the first.
    pub(super) fn first_word(&self, column: Column, row: usize) -> i64 {
        let (values, varying) = self.first_words(column);
        self.builder.own_entry(varying, row).unwrap_or(values[row])
    }

    pub(super) fn first_words(&self, column: Column) -> (&[i64], &[Varying]) {
        match column {
            Column::Table(table) => {
                (&self.builder.tables[table.index()].values, &self.builder.tables[table.index()].varying)
            }
            Column::Array(array) => {
                (&self.builder.arrays[array.index()].initial, &self.builder.arrays[array.index()].varying)
            }
        }
    }

    pub(super) fn constant(&mut self, id: usize) -> Value {
        self.constant_for(id, true)
    }

    /// Unless it `is_offered`, it is a trait that goes straight to a `give` of that trait.
    pub(super) fn constant_for(&mut self, id: usize, is_offered: bool) -> Value {
        if self.rules.any_trait.is_some() {
            self.capacities.traits.note_constant(id, is_offered);
        }
        let (ty, words) = self.data.constants[id].clone();
        let fixed = |word| if let Word::Fixed(value) = word { value } else { unreachable!("constants are not rolled") };
        let words: Words = words.into_iter().map(|word| self.builder.constant(fixed(word))).collect();
        self.decode(&words, &ty)
    }

    pub(super) fn table_entry(&mut self, start: Reg, key: Reg, entry: &Type) -> Value {
        let row = self.builder.binary(Operator::Add, start, key);
        self.read_data(&self.data.pool(entry).1, row, entry)
    }
}
