//! Lowers questions to the map, and tells a replay what happens on it.

use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::Result;
use warodds_lang::order::Order;
use warodds_lang::rules::map::{Map, MapFunction, cell_field, space_field, tile_field};
use warodds_lang::rules::{Expr, unit_field};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::rows::{Column, Store};
use super::values::{List, Value};
use super::variations::unshareable;
use crate::map::{Board, Tile, with_answer};
use crate::program::bounds::Bounds;
use crate::program::code::Scope;
use crate::program::op::{ArrayId, MapCall, Op, Operator, Reg};
use crate::program::phrases::{Phrase, Sign};

/// On a larger map, a search counts steps, so that a fight which searches for ever is soon cut off.
const MOST_CELLS_UNCOUNTED: usize = 1024;

impl Lowering<'_> {
    /// The stats of the tiles have been worked out by now.
    pub(super) fn create_board(&mut self) -> Result<()> {
        let Some(map) = self.rules.map else { return Ok(()) };
        let column = |field: usize| self.tile_column(map, field);
        let [name, letter, cost, solid] =
            [tile_field::NAME, tile_field::LETTER, tile_field::COST, tile_field::SOLID].map(column);
        let [opaque, cover, colour] = [tile_field::OPAQUE, tile_field::COVER, tile_field::COLOUR].map(column);
        let Type::Enum(colours) = self.rules.record(map.tile).fields[tile_field::COLOUR].ty else {
            unreachable!("it is a `Colour`")
        };
        let tile = |row: usize| Tile {
            name: self.data.texts[name[row] as usize].to_string(),
            letter: self.data.texts[letter[row] as usize].to_string(),
            colour: self.rules.variants(colours)[colour[row] as usize].clone(),
            cost: cost[row],
            is_solid: solid[row] != 0,
            is_opaque: opaque[row] != 0,
            cover: cover[row],
        };
        self.refuse_rolled_tiles(map)?;
        let columns = [map.tile, map.cell].into_iter().flat_map(|record| &self.data.stats[record.0]).flatten();
        if columns.into_iter().any(|&column| !self.first_words(column).1.is_empty()) {
            return Err(unshareable());
        }
        let cells = 0..self.data.rows[map.cell.0];
        let first_tiles =
            cells.map(|cell| self.first_word(self.data.stats[map.cell.0][cell_field::TILE][0], cell)).collect();
        let moving = (map.grid_of(&self.setup.params), self.setup.params.parts()[map.cut_corners] == Datum::Bool(true));
        let board =
            Board::new(&self.data.drawing, moving, (0..self.data.rows[map.tile.0]).map(tile).collect(), first_tiles);
        self.builder.frame.board = Some(Arc::new(board));
        Ok(())
    }

    fn tile_column(&self, map: Map, field: usize) -> Vec<i64> {
        (0..self.data.rows[map.tile.0]).map(|row| self.first_word(self.data.stats[map.tile.0][field][0], row)).collect()
    }

    fn refuse_rolled_tiles(&self, map: Map) -> Result<()> {
        let is_rolled = |&field: &usize| matches!(self.data.stats[map.tile.0][field][..], [Column::Array(_)]);
        match [tile_field::SOLID, tile_field::OPAQUE, tile_field::COVER].into_iter().find(is_rolled) {
            Some(field) if self.marks.is_none() => {
                let stat = &self.rules.record(map.tile).fields[field];
                Err(stat
                    .span()
                    .error(format!("a tile's `{}` must be known before the fight, and cannot be rolled", stat.name)))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn map_function(
        &mut self,
        function: MapFunction,
        arguments: &[Expr],
        values: &[Value],
    ) -> Result<Value> {
        let map = self.rules.map.expect("the checker saw a map");
        match function {
            MapFunction::Cells => Ok(self.constant_list((0..self.data.rows[map.cell.0] as i64).collect())),
            MapFunction::Tiles => Ok(self.constant_list((0..self.data.rows[map.tile.0] as i64).collect())),
            MapFunction::Drawn => Ok(self.drawn(map, values[0].word())),
            _ => self.ask_map(map, function, arguments, values),
        }
    }

    fn constant_list(&mut self, items: Vec<i64>) -> Value {
        self.builder.cells += items.len();
        let len = self.builder.constant(items.len() as i64);
        let columns = (!items.is_empty()).then(|| Column::Table(self.builder.table(items)));
        Value::List(self.list_in(&Store::Words(columns.into_iter().collect()), len))
    }

    /// The cells are sorted by their letters, so that those of one letter are a stretch of them.
    fn drawn(&mut self, map: Map, letter: Reg) -> Value {
        let letter_of = |cell: i64| self.first_word(self.data.stats[map.cell.0][cell_field::LETTER][0], cell as usize);
        let (wanted, mut cells) = (self.builder.bounds(letter), Vec::from_iter(0..self.data.rows[map.cell.0] as i64));
        cells.retain(|&cell| wanted.contains(letter_of(cell)));
        cells.order_by_key(|&cell| letter_of(cell));
        let start_of = |text: i64| cells.partition_point(|&cell| letter_of(cell) < text) as i64;
        let texts = 0..self.data.texts.len() as i64;
        let (starts, lens) = texts.map(|text| (start_of(text), start_of(text + 1) - start_of(text))).unzip();
        let [start, len] = [starts, lens].map(|values| {
            let table = self.builder.table(values);
            self.builder.lookup(table, letter)
        });
        let all = self.constant_list(cells);
        Value::List(List { items: all.list().items.clone(), start, len })
    }

    /// The words of a cell, an int or a space.
    fn words_to_ask(&mut self, map: Map, value: &Value, ty: &Type) -> Vec<Reg> {
        match *ty == Type::Record(map.space) {
            true => [space_field::AT, space_field::SIZE].map(|field| self.stat(value, map.space, field).word()).into(),
            false => vec![value.word()],
        }
    }

    fn ask_map(&mut self, map: Map, function: MapFunction, arguments: &[Expr], values: &[Value]) -> Result<Value> {
        // The lists come last.
        let plain = arguments.iter().take_while(|argument| argument.ty.item().is_none()).count();
        let words = Vec::from_iter((0..plain).flat_map(|it| self.words_to_ask(map, &values[it], &arguments[it].ty)));
        let twin = self.rules.record(map.cell).fields[cell_field::TILE].twin.filter(|_| function.reads_tiles());
        let tiles = twin.and_then(|twin| self.state.fields.get(map.cell.0)?[twin].arrays().first().copied());
        let (board, known) =
            (self.builder.frame.board.clone().expect("there is a map"), self.known_words(&Value::of(words.clone())));
        if let Some(mut known) = known.filter(|_| plain == arguments.len() && tiles.is_none()) {
            let (number, cells) = with_answer(
                (&board, function),
                &mut known[..],
                |words| (words, None),
                |_, answer| (answer.number, answer.cells.iter().map(|&cell| cell.into()).collect()),
            );
            return Ok(if function == MapFunction::Cover {
                self.builder.constant(number).into()
            } else {
                self.constant_list(cells)
            });
        }
        let room = self.room_for_answer(&board, function, &words);
        let request = self.write_request(map, &words, &arguments[plain..], &values[plain..])?;
        let answer = self.scratch(&[Bounds::indexes(board.len())], room.max(1))[0];
        if board.len() > MOST_CELLS_UNCOUNTED && function == MapFunction::Path {
            self.builder.op(Op::Step { parts: (board.len() as u32 / 64) | 1 });
        }
        let covers = Bounds::new(-1, board.tiles.iter().map(|tile| tile.cover).max().unwrap_or(0));
        let bounds = if function == MapFunction::Cover { covers } else { Bounds::new(0, room) };
        let number = self
            .builder
            .effect(bounds, |to| Op::Map(MapCall { to, function, request, tiles: tiles.unwrap_or(request), answer }));
        Ok(match function {
            MapFunction::Cover => number.into(),
            _ => Value::List(self.list_in(&Store::of_arrays(&[answer]), number)),
        })
    }

    /// The most cells that an answer can have, by the bounds of its distance.
    fn room_for_answer(&self, board: &Board, function: MapFunction, words: &[Reg]) -> i64 {
        let most = |word: usize| self.builder.bounds(words[word]).high.clamp(0, board.len() as i64);
        let room = match function {
            MapFunction::Area | MapFunction::Cone => (2 * (most(1).max(1) + most(2)) - 1).pow(2),
            MapFunction::Reach => (2 * most(2) + 1).pow(2),
            MapFunction::Path => most(2),
            MapFunction::Line => most(5).min((board.columns + board.rows) as i64),
            MapFunction::Cover => 0,
            _ => i64::MAX,
        };
        room.min(board.len() as i64)
    }

    fn write_request(&mut self, map: Map, words: &[Reg], lists: &[Expr], values: &[Value]) -> Result<ArrayId> {
        let items = |list: &Expr| list.ty.item().expect("it is a list").clone();
        let width = |list: &Expr| if items(list) == Type::Record(map.space) { 2 } else { 1 };
        let rooms =
            lists.iter().zip(values).map(|(list, value)| 1 + width(list) * self.builder.bounds(value.list().len).high);
        let request = self.scratch(&[Bounds::ANY], words.len() as i64 + rooms.sum::<i64>())[0];
        let write = |this: &mut Self, start: Reg, words: &[Reg]| {
            for (place, &word) in (0..).zip(words) {
                let place = this.builder.binary_with(Operator::Add, start, place);
                this.builder.store(request, place, word);
            }
        };
        let (zero, mut end) = (self.builder.constant(0), self.builder.constant(words.len() as i64));
        write(self, zero, words);
        for (list, value) in lists.iter().zip(values) {
            write(self, end, &[value.list().len]);
            let first = self.builder.binary_with(Operator::Add, end, 1);
            let place_of = |this: &mut Self, item: Reg| {
                let before = this.builder.binary_with(Operator::Multiply, item, width(list));
                this.builder.binary(Operator::Add, first, before)
            };
            self.count_up(value.list().len, &mut |this, place, _| {
                let item = this.list_item(value.list(), place, &items(list));
                let (start, words) = (place_of(this, place), this.words_to_ask(map, &item, &items(list)));
                write(this, start, &words);
                Ok(())
            })?;
            end = place_of(self, value.list().len);
        }
        Ok(request)
    }

    /// Tells a replay of a field that was just set, if that is a unit's place or size, or the tile of a cell. A unit that is out has no place.
    pub(super) fn show_on_map(&mut self, record: RecordId, field: usize, row: Reg) -> Result<()> {
        let Some(map) = self.rules.map.filter(|_| self.marks.is_none()) else { return Ok(()) };
        let twin = |record: RecordId, stat: usize| self.rules.record(record).fields[stat].twin;
        let sign = match record {
            RecordId::UNIT if field == unit_field::OUT => {
                return self.show_on_map(record, twin(record, map.at).unwrap_or(map.at), row);
            }
            RecordId::UNIT if Some(field) == twin(record, map.at) => Sign::Place,
            RecordId::UNIT if Some(field) == twin(record, map.size) => Sign::Size,
            _ if record == map.cell && Some(field) == twin(record, cell_field::TILE) => Sign::Tile,
            _ => return Ok(()),
        };
        let label = self.builder.label();
        self.scope(label, Scope::Log, |this| {
            let (store, nowhere) = (this.state.fields[record.0][field].clone(), this.builder.constant(-1));
            let word = match *this.read_row(&store, row, &Type::Int).words() {
                [has_place, cell] => {
                    let (is_out, place) =
                        (this.builder.load(this.builder.frame.out, row), this.builder.select(has_place, cell, nowhere));
                    this.builder.select(is_out, nowhere, place)
                }
                ref words => words[0],
            };
            this.phrase(Phrase::Sign(sign), &[row, word]);
            Ok(())
        })
    }

    /// Where one unit stands as it enters, or without one where each does as the fight starts.
    pub(super) fn show_places(&mut self, unit: Option<Reg>) -> Result<()> {
        let Some(map) = self.rules.map.filter(|_| self.marks.is_none()) else { return Ok(()) };
        let at = self.rules.record(RecordId::UNIT).fields[map.at].twin.expect("the module moves units");
        let show = |this: &mut Self, unit: Reg| {
            let size = this.stat(&unit.into(), RecordId::UNIT, map.size).word();
            this.phrase(Phrase::Sign(Sign::Size), &[unit, size]);
            this.show_on_map(RecordId::UNIT, at, unit)
        };
        let (label, everybody) = (self.builder.label(), self.builder.constant(self.builder.frame.roster.everybody()));
        self.scope(label, Scope::Log, |this| match unit {
            Some(unit) => show(this, unit),
            None => {
                this.each(&everybody.into(), &Type::Group, &Type::UNIT, &mut |this, unit, _| show(this, unit.word()))
            }
        })
    }

    /// For the line of the log that comes next.
    pub(super) fn mark_cells(&mut self, cells: &Expr) -> Result<()> {
        let value = self.expression(cells)?;
        let Some(item) = cells.ty.item() else {
            self.phrase(Phrase::Sign(Sign::Marked), value.words());
            return Ok(());
        };
        self.each(&value, &cells.ty, item, &mut |this, cell, _| {
            this.phrase(Phrase::Sign(Sign::Marked), cell.words());
            Ok(())
        })
    }
}
