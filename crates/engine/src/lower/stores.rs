//! Makes stores, and reads and writes their rows.
//!
//! Rows past the end of a list are blank, so that equal lists are one state to the solver.

use std::rc::Rc;
use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::Room;
use warodds_lang::types::Type;

use super::Lowering;
use super::capacities::Holder;
use super::layout::MOST_CELLS;
use super::rows::{Lists, Store, row_type};
use super::values::{List, Value};
use crate::program::bounds::Bounds;
use crate::program::draft::ArrayKind;
use crate::program::op::{Op, Operator, Reg};

pub const COPIES: Bounds = Bounds::new(0, Datum::MOST_COPIES);

impl Lowering<'_> {
    /// `holder` is known to hold a list of `longest`, if `ty` is a list.
    pub(super) fn new_store(
        &mut self,
        (ty, stated): (&Type, &Room),
        (holder, longest): (Holder, i64),
        kind: ArrayKind,
        rows: i64,
    ) -> Store {
        let array = |this: &mut Self, bounds: Bounds, rows: i64| {
            // One too many is enough for the limit on cells to refuse it.
            let rows = (rows as usize).min(MOST_CELLS.saturating_sub(this.builder.cells) + 1);
            this.builder.blank_array(kind, rows, bounds)
        };
        let lists = match ty {
            Type::List(item) => {
                let room = stated.outer().unwrap_or_else(|| longest.max(self.capacities.of(&holder)));
                let (lens, inner) = (array(self, Bounds::new(0, room), rows), Holder::Inner((**item).clone()));
                let items = self.new_store((item, &stated.inner()), (inner, 0), kind, rows.saturating_mul(room));
                Lists { lens: Some(lens), room, holder: stated.outer().is_none().then_some(holder), items }
            }
            Type::Bag(item) => {
                let room = self.count_of_kinds(item);
                Lists {
                    lens: None,
                    room,
                    holder: None,
                    items: Store::of_arrays(&[array(self, COPIES, rows.saturating_mul(room))]),
                }
            }
            _ => {
                let arrays: Vec<_> = self.word_bounds(ty).into_iter().map(|bounds| array(self, bounds, rows)).collect();
                return Store::of_arrays(&arrays);
            }
        };
        Store::Lists(Rc::new(lists))
    }

    /// Rows for a list or a bag of type `ty` that is made in passing. They are to be discarded before they are written.
    pub(super) fn new_items(&mut self, ty: &Type, rows: i64) -> Store {
        match ty {
            Type::List(item) => {
                self.new_store((item, &Room::default()), (Holder::Inner((**item).clone()), 0), ArrayKind::Scratch, rows)
            }
            _ => Store::of_arrays(&[self.builder.blank_array(ArrayKind::Scratch, rows as usize, COPIES)]),
        }
    }

    pub(super) fn fresh_items(&mut self, ty: &Type, rows: i64) -> Store {
        let items = self.new_items(ty, rows);
        self.discard(&items);
        items
    }

    pub(super) fn discard(&mut self, store: &Store) {
        for array in store.arrays() {
            self.builder.op(Op::Discard { array });
        }
    }

    /// Gives a store at least this many rows.
    pub(super) fn grow(&mut self, store: &Store, rows: i64) {
        let mut own = store.arrays();
        if let Store::Lists(lists) = store {
            own.truncate(usize::from(lists.lens.is_some()));
            self.grow(&lists.items, rows.saturating_mul(lists.room));
        }
        for array in own {
            let initial = &mut self.builder.arrays[array.index()].initial;
            let more =
                (rows as usize).saturating_sub(initial.len()).min(MOST_CELLS.saturating_sub(self.builder.cells) + 1);
            self.builder.cells += more;
            let (rows, blank) = (initial.len() + more, initial[0]);
            Arc::make_mut(initial).resize(rows, blank);
        }
    }

    pub(super) fn list_in(&mut self, items: &Store, len: Reg) -> List {
        List { items: items.clone(), start: self.builder.constant(0), len }
    }

    /// A list that it gives is no copy, and lasts only until the row is changed.
    pub(super) fn read_row(&mut self, store: &Store, row: Reg, ty: &Type) -> Value {
        match store {
            Store::Data(columns) => self.read_data(columns, row, ty),
            // A list with no rows has no columns, and is never reached.
            Store::Words(columns) if columns.is_empty() => self.placeholder(ty),
            Store::Words(columns) => Value::Words(self.read_columns(columns, row)),
            Store::Lists(lists) => Value::List(self.list_at(lists, row)),
        }
    }

    pub(super) fn list_at(&mut self, lists: &Lists, row: Reg) -> List {
        let len = match lists.lens {
            Some(lens) => self.builder.load(lens, row),
            None => self.builder.constant(lists.room),
        };
        List { items: lists.items.clone(), start: self.first_row(lists, row), len }
    }

    fn first_row(&mut self, lists: &Lists, row: Reg) -> Reg {
        let row = self.builder.clamp(row, Bounds::indexes(MOST_CELLS));
        self.builder.binary_with(Operator::Multiply, row, lists.room)
    }

    pub(super) fn list_item(&mut self, list: &List, place: Reg, item: &Type) -> Value {
        let row = self.builder.binary(Operator::Add, list.start, place);
        self.read_row(&list.items, row, item)
    }

    /// Writes to a row that is blank, or discarded. A list past its stated capacity fails at `span`.
    pub(super) fn write_row(&mut self, store: &Store, row: Reg, value: &Value, ty: &Type, span: Span) -> Result<()> {
        let Store::Lists(lists) = store else {
            self.store_row(&store.arrays(), row, value.words());
            return Ok(());
        };
        let (list, start) = (value.list(), self.first_row(lists, row));
        if let Some(lens) = lists.lens {
            self.make_room(lists, list.len, span)?;
            self.builder.store(lens, row, list.len);
        }
        self.copy_rows(list, row_type(ty), (&lists.items, start), span)
    }

    pub(super) fn make_room(&mut self, lists: &Lists, len: Reg, span: Span) -> Result<()> {
        let longest = self.builder.bounds(len).high;
        match &lists.holder {
            Some(holder) if longest > lists.room => self.capacities.grow(holder.clone(), longest),
            Some(_) => {}
            None => {
                let room = self.builder.constant(lists.room);
                let is_full = self.builder.binary(Operator::Less, room, len);
                self.when(is_full, |this| {
                    this.print_text(&format!("this list has room for only {}", lists.room));
                    this.fail(span, "");
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    pub(super) fn clear_row(&mut self, store: &Store, row: Reg, ty: &Type) -> Result<()> {
        let Store::Lists(lists) = store else {
            for array in store.arrays() {
                let blank = self.builder.constant(self.builder.arrays[array.index()].bounds.clamp(0));
                self.builder.store(array, row, blank);
            }
            return Ok(());
        };
        let (list, zero) = (self.list_at(lists, row), self.builder.constant(0));
        self.count_up(list.len, &mut |this, place, _| {
            let row = this.builder.binary(Operator::Add, list.start, place);
            this.clear_row(&lists.items, row, row_type(ty))
        })?;
        if let Some(lens) = lists.lens {
            self.builder.store(lens, row, zero);
        }
        Ok(())
    }

    /// Copies a list to the rows of a store from `start` on.
    pub(super) fn copy_rows(&mut self, list: &List, item: &Type, (to, start): (&Store, Reg), span: Span) -> Result<()> {
        self.count_up(list.len, &mut |this, place, _| {
            let (value, row) = (this.list_item(list, place, item), this.builder.binary(Operator::Add, start, place));
            this.write_row(to, row, &value, item, span)
        })
    }

    pub(super) fn copy_list(&mut self, list: &List, item: &Type, to: &Store) -> Result<()> {
        let start = self.builder.constant(0);
        self.copy_rows(list, item, (to, start), self.rules.battle_span)
    }

    /// A value as it is now, safe from later changes to where it lies.
    pub(super) fn copied(&mut self, value: Value, ty: &Type) -> Result<Value> {
        let Value::List(list) = value else { return Ok(value) };
        let len = self.builder.copy(list.len);
        let items = self.fresh_items(ty, self.builder.bounds(len).high);
        self.copy_list(&List { len, ..list }, row_type(ty), &items)?;
        Ok(Value::List(self.list_in(&items, len)))
    }
}
