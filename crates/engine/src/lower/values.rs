//! Values while lowering, and how those from different paths meet.

use smallvec::SmallVec;
use warodds_lang::diagnostic::Result;
use warodds_lang::types::Type;

use super::Lowering;
use super::rows::{Columns, Store, row_type};
use crate::program::bounds::Bounds;
use crate::program::code::Block;
use crate::program::draft::ArrayKind;
use crate::program::op::{ArrayId, Op, Reg};

pub type Words = SmallVec<[Reg; 4]>;
/// Some rows of a store. A bag is the list of how many copies it has of each kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    pub items: Store,
    pub start: Reg,
    pub len: Reg,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Words(Words),
    List(List),
}

impl From<Reg> for Value {
    fn from(word: Reg) -> Self {
        Self::Words([word].into_iter().collect())
    }
}

impl Value {
    pub fn of(words: impl IntoIterator<Item = Reg>) -> Self {
        Self::Words(words.into_iter().collect())
    }

    pub fn words(&self) -> &[Reg] {
        if let Self::Words(words) = self { words } else { &[] }
    }

    pub fn word(&self) -> Reg {
        self.words()[0]
    }

    pub fn pair(&self) -> [Reg; 2] {
        [self.words()[0], self.words()[1]]
    }

    pub fn list(&self) -> &List {
        if let Self::List(list) = self { list } else { unreachable!("the checker saw a list") }
    }

    pub fn optional(present: Reg, inner: &Value) -> Self {
        Self::of([present].into_iter().chain(inner.words().iter().copied()))
    }

    /// Whether an optional value is there, and what it is if so.
    pub fn split(&self) -> (Reg, Value) {
        (self.word(), Self::of(self.words()[1..].iter().copied()))
    }
}

/// What a name stands for.
#[derive(Clone)]
pub enum Binding {
    Fixed(Value),
    /// The words of a value, or of each entry of a table in turn.
    Registers(Words),
    /// A list or a bag, or a table of them.
    Stored(Store),
}

/// Where the arms of a choice, or the `return`s of a function, leave their value.
#[derive(Default)]
pub struct Join {
    arrivals: Vec<Value>,
    /// The registers that each arrival is copied to. For a list, these are its length and its start.
    slots: Words,
    items: Option<Store>,
}

impl Join {
    /// For a value that comes by one path, and so needs no copy.
    pub fn of(value: Value) -> Self {
        Self { arrivals: vec![value], ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.arrivals.is_empty()
    }
}

impl Lowering<'_> {
    /// Some value of the type, for a place where it is never looked at.
    pub(super) fn placeholder(&mut self, ty: &Type) -> Value {
        let zero = self.builder.constant(0);
        match ty {
            Type::List(_) => Value::List(self.list_in(&Store::Words(Columns::new()), zero)),
            Type::Bag(item) => {
                let kinds = self.kinds(item);
                Value::List(self.list_in(&Store::Words(Columns::new()), kinds))
            }
            _ => Value::of(self.word_bounds(ty).into_iter().map(|bounds| self.builder.constant(bounds.clamp(0)))),
        }
    }

    pub(super) fn snapshot(&mut self, value: Value) -> Value {
        match value {
            Value::Words(words) => Value::of(words.into_iter().map(|word| self.builder.snapshot(word))),
            list => list,
        }
    }

    pub(super) fn known_words(&self, value: &Value) -> Option<Vec<i64>> {
        let Value::Words(words) = value else { return None };
        words.iter().map(|&word| self.builder.known(word)).collect()
    }

    pub(super) fn scratch(&mut self, bounds: &[Bounds], capacity: i64) -> Vec<ArrayId> {
        let array = |&bounds: &Bounds| {
            let array = self.builder.blank_array(ArrayKind::Scratch, capacity as usize, bounds);
            self.builder.op(Op::Discard { array });
            array
        };
        bounds.iter().map(array).collect()
    }

    pub(super) fn store_row(&mut self, arrays: &[ArrayId], row: Reg, words: &[Reg]) {
        for (&array, &word) in arrays.iter().zip(words) {
            self.builder.store(array, row, word);
        }
    }

    pub(super) fn arrive(&mut self, join: &mut Join, value: Value, ty: &Type) -> Result<()> {
        let words = match &value {
            Value::List(list) => {
                let items = &*join.items.get_or_insert_with(|| self.new_items(ty, 1));
                self.grow(items, self.builder.bounds(list.len).high);
                self.discard(items);
                self.copy_list(list, row_type(ty), items)?;
                &[list.len, list.start]
            }
            Value::Words(words) => &words[..],
        };
        if join.arrivals.is_empty() {
            join.slots = words.iter().map(|&word| self.builder.register(self.builder.bounds(word))).collect();
        }
        for (&slot, &word) in join.slots.iter().zip(words) {
            self.builder.registers[slot.index()] = self.builder.bounds(slot).hull(self.builder.bounds(word));
            self.builder.assign(slot, word);
        }
        join.arrivals.push(value);
        Ok(())
    }

    /// What is the same on every path is used as it is, and its copies are later dropped.
    pub(super) fn joined(&mut self, join: Join, ty: &Type) -> Value {
        match &join.arrivals[..] {
            [] => self.placeholder(ty),
            [first, rest @ ..] if rest.iter().all(|other| other == first) => first.clone(),
            all if let Some(items) = self.data_with(all) => {
                Value::List(List { items, len: join.slots[0], start: join.slots[1] })
            }
            _ if let Some(items) = &join.items => Value::List(self.list_in(items, join.slots[0])),
            [first, rest @ ..] => Value::of(first.words().iter().enumerate().map(|(index, &word)| {
                if rest.iter().all(|other| other.words()[index] == word) { word } else { join.slots[index] }
            })),
        }
    }

    /// The stretch of the scenario's data that all of these lists lie in. That never changes, so they need no copies.
    ///
    /// A probe still makes them, since it follows which items a change takes out only through a list's own start.
    fn data_with(&self, values: &[Value]) -> Option<Store> {
        let is_empty = |value: &&Value| matches!(value, Value::List(list) if self.builder.known(list.len) == Some(0));
        let mut others = values.iter().filter(|value| !is_empty(value));
        let Value::List(List { items: items @ Store::Data(_), .. }) = others.next()? else { return None };
        (!self.is_probing() && others.all(|other| other.list().items == *items)).then(|| items.clone())
    }

    /// Lowers only the arms that can be taken.
    pub(super) fn either(
        &mut self,
        condition: Reg,
        ty: &Type,
        yes: impl FnOnce(&mut Self) -> Result<Value>,
        no: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        match self.builder.known(condition) {
            Some(0) => return no(self),
            Some(_) => return yes(self),
            None => {}
        }
        let since = self.checkpoint();
        let ((yes_block, yes), (no_block, no)) = (self.capture(Block::new(), yes)?, self.capture(Block::new(), no)?);
        if yes == no && self.is_needless(since, &yes_block, &yes) && since.has_no_effect(&no_block) {
            return Ok(self.without_code(since, yes));
        }
        if let (Value::Words(yes), Value::Words(no), [], []) = (&yes, &no, &yes_block[..], &no_block[..]) {
            return Ok(Value::of(yes.iter().zip(no).map(|(&yes, &no)| self.builder.select(condition, yes, no))));
        }
        let mut join = Join::default();
        let (yes_block, ()) = self.capture(yes_block, |this| this.arrive(&mut join, yes, ty))?;
        let (no_block, ()) = self.capture(no_block, |this| this.arrive(&mut join, no, ty))?;
        self.builder.branch(condition, yes_block, no_block);
        Ok(self.joined(join, ty))
    }
}
