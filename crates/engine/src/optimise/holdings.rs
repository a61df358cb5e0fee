//! What each register and array holds at one place in the code, as numbered values, with a way back to an earlier place.

use rustc_hash::FxHashMap;

use super::copies::count_writes_with;
use crate::program::bounds::Bounds;
use crate::program::code::{self, Block, Statement};
use crate::program::draft::Draft;
use crate::program::op::{ArrayId, Op, Reg};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value(pub u32);

#[derive(Clone, Copy)]
pub enum Meaning {
    Unknown,
    Constant(i64),
    /// These are of bools.
    Not(Value),
    Both([Value; 2]),
}

#[derive(Clone, Copy)]
pub enum Slot {
    Register(Reg),
    Array(ArrayId),
    Active,
    /// It changes with each call, which may change any array.
    Calls,
}

/// The place of a slot.
#[derive(Clone, Copy)]
pub struct Changed(usize);

struct Known {
    meaning: Meaning,
    /// The first register to hold it, unless that has moved on.
    home: Option<Reg>,
    /// What a branch on the way here has shown it to be.
    truth: Option<bool>,
}

enum Undo {
    Held(usize, Value),
    Truth(Value),
}

pub struct Holdings {
    /// By register, then by array, and then the other two slots.
    held: Vec<Value>,
    /// Whether other functions use each register. Nothing is then known of it.
    shared: Vec<bool>,
    /// In how many places each register is set.
    writes: Vec<u32>,
    values: Vec<Known>,
    constants: FxHashMap<i64, Value>,
    /// For a state of an array and the units, one value that stands for both.
    pairs: FxHashMap<[Value; 2], Value>,
    undo: Vec<Undo>,
}

#[inline]
fn memory_changed_by(op: Op) -> Option<Slot> {
    op.array_written().map(Slot::Array).or(matches!(op, Op::SetActive { .. }).then_some(Slot::Active))
}

impl Holdings {
    pub fn new(draft: &Draft) -> Self {
        let shared = code::shared_registers(&draft.functions, draft.registers.len());
        let writes = count_writes_with(draft, &shared);
        let slots = shared.len() + draft.arrays.len() + 2;
        let values = (0..slots).map(|_| Known { meaning: Meaning::Unknown, home: None, truth: None }).collect();
        let held = (0..slots as u32).map(Value).collect();
        let (constants, pairs, undo) = Default::default();
        Self { held, shared, writes, values, constants, pairs, undo }
    }

    fn place(&self, slot: Slot) -> usize {
        match slot {
            Slot::Register(reg) => reg.index(),
            Slot::Array(array) => self.shared.len() + array.index(),
            Slot::Active => self.held.len() - 2,
            Slot::Calls => self.held.len() - 1,
        }
    }

    pub fn fresh(&mut self, meaning: Meaning) -> Value {
        self.values.push(Known { meaning, home: None, truth: None });
        Value(self.values.len() as u32 - 1)
    }

    pub fn constant(&mut self, number: i64) -> Value {
        if let Some(&value) = self.constants.get(&number) {
            return value;
        }
        let value = self.fresh(Meaning::Constant(number));
        self.constants.insert(number, value);
        value
    }

    pub fn meaning(&self, value: Value) -> Meaning {
        self.values[value.0 as usize].meaning
    }

    pub fn value_of(&mut self, reg: Reg, draft: &Draft) -> Value {
        match draft.registers[reg.index()].single() {
            Some(number) => self.constant(number),
            None if self.shared[reg.index()] => self.fresh(Meaning::Unknown),
            None => {
                self.settle(reg);
                self.held[reg.index()]
            }
        }
    }

    /// Makes a register the home of what it holds, if that has none.
    fn settle(&mut self, reg: Reg) {
        let value = self.held[reg.index()];
        let known = &mut self.values[value.0 as usize];
        if !matches!(known.meaning, Meaning::Constant(_))
            && known.home.is_none_or(|home| self.held[home.index()] != value)
        {
            known.home = Some(reg);
        }
    }

    /// A register that holds the value now.
    pub fn home(&mut self, value: Value, draft: &mut Draft) -> Option<Reg> {
        let known = &mut self.values[value.0 as usize];
        match known.meaning {
            Meaning::Constant(number) => {
                Some(*known.home.get_or_insert_with(|| draft.register(Bounds::exactly(number))))
            }
            _ => known.home.filter(|home| self.held[home.index()] == value),
        }
    }

    /// What a read of memory depends on: perhaps an array, and the active units if it `asks` of a group.
    pub fn state_of(&mut self, array: Option<ArrayId>, asks: bool) -> [Value; 2] {
        let [active, calls] = [Slot::Active, Slot::Calls].map(|slot| self.held[self.place(slot)]);
        let state = match array.map(|array| self.held[self.place(Slot::Array(array))]) {
            Some(array) if asks => {
                let both = self.fresh(Meaning::Unknown);
                *self.pairs.entry([array, active]).or_insert(both)
            }
            array => array.unwrap_or(active),
        };
        [state, calls]
    }

    fn hold(&mut self, place: usize, value: Value) {
        self.undo.push(Undo::Held(place, std::mem::replace(&mut self.held[place], value)));
    }

    pub fn set(&mut self, reg: Reg, value: Value) {
        if self.shared.get(reg.index()) == Some(&false) {
            self.hold(reg.index(), value);
            self.settle(reg);
        }
    }

    pub fn forget(&mut self, slot: Slot) {
        let value = self.fresh(Meaning::Unknown);
        self.hold(self.place(slot), value);
    }

    pub fn forget_changed_by(&mut self, op: Op) {
        op.output().map(Slot::Register).into_iter().chain(memory_changed_by(op)).for_each(|slot| self.forget(slot));
    }

    /// A register that is set only in `block`, and in one place there, is not read before that. So nothing is known of it yet.
    pub fn forget_all_changed_by(&mut self, block: &Block) {
        let mut changed = Vec::new();
        code::for_each_statement(block, &mut |statement| {
            let slots = match *statement {
                Statement::Op(op) => {
                    [op.output().filter(|to| self.writes[to.index()] > 1).map(Slot::Register), memory_changed_by(op)]
                }
                Statement::Call(_) => [Some(Slot::Calls), None],
                _ => return,
            };
            changed.extend(slots.into_iter().flatten().map(|slot| Changed(self.place(slot))));
        });
        self.forget_each(changed);
    }

    pub fn forget_each(&mut self, changed: impl IntoIterator<Item = Changed>) {
        // A slot that holds one of the values from here on has been forgotten already.
        let first_new = self.values.len() as u32;
        for Changed(place) in changed {
            if self.held[place].0 < first_new {
                let value = self.fresh(Meaning::Unknown);
                self.hold(place, value);
            }
        }
    }

    /// Whether a value is other than 0, if that is known here.
    pub fn truth(&self, value: Value) -> Option<bool> {
        let known = &self.values[value.0 as usize];
        known.truth.or_else(|| match known.meaning {
            Meaning::Constant(number) => Some(number != 0),
            Meaning::Not(opposite) => self.values[opposite.0 as usize].truth.map(|holds| !holds),
            _ => None,
        })
    }

    pub fn assume(&mut self, value: Value, holds: bool) {
        let mut waiting = vec![(value, holds)];
        while let Some((value, holds)) = waiting.pop() {
            let known = &mut self.values[value.0 as usize];
            if known.truth.is_none() {
                known.truth = Some(holds);
                self.undo.push(Undo::Truth(value));
                match known.meaning {
                    Meaning::Not(opposite) => waiting.push((opposite, !holds)),
                    Meaning::Both(both) if holds => waiting.extend(both.map(|part| (part, true))),
                    _ => {}
                }
            }
        }
    }

    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    /// Also adds to `changed` each slot that it puts back, unless that is a register that is set in only one place.
    pub fn rewind_noting(&mut self, mark: usize, changed: &mut Vec<Changed>) {
        changed.extend(self.undo[mark..].iter().filter_map(|undo| match *undo {
            Undo::Held(place, _) if self.writes.get(place).is_none_or(|&writes| writes > 1) => Some(Changed(place)),
            _ => None,
        }));
        self.rewind(mark);
    }

    pub fn rewind(&mut self, mark: usize) {
        for undo in self.undo.drain(mark..).rev() {
            match undo {
                Undo::Held(place, value) => self.held[place] = value,
                Undo::Truth(value) => self.values[value.0 as usize].truth = None,
            }
        }
    }
}
