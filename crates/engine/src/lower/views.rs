//! Keeps what each player has seen, where there are secrets.
//!
//! A side's *view* is a hash of all that it has seen so far, in order: each change to a variable that is not hidden from it,
//! each choice, each round, and the open luck in local names. Two moments are alike to a player just if its views are equal.
//! The views are plain state, so the solver's graph becomes the tree of histories with no more work.

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::Result;
use warodds_lang::rules::sight::Sight;
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::decisions::Choosing;
use super::rows::row_type;
use super::values::{Binding, Value};
use crate::program::Secrecy;
use crate::program::bounds::Bounds;
use crate::program::code::{Block, Statement};
use crate::program::draft::ArrayKind;
use crate::program::op::{ArrayId, Op, Operator, Reg};

pub struct Views {
    pub sight: Sight,
    /// Two for each side that plays best: its view, and what it will see when the present `together` ends.
    hashes: ArrayId,
}

/// What is seen starts with one of these, or with the number of an array.
mod tag {
    pub const CHOICE: i64 = -1;
    pub const VALUE: i64 = -2;
    pub const ROUND: i64 = -3;
}

#[derive(Clone, Copy)]
enum Audience {
    Everybody,
    Side(Reg),
    AllBut(Reg),
}

/// How the writes to an array are seen.
#[derive(Clone, Copy)]
enum Watch {
    /// Its old values are in this array: itself, or a copy if it may be discarded.
    Open(ArrayId),
    /// It has so many entries for each unit or side, which only that side sees.
    Secret(RecordId, i64),
}

/// The arrays that are seen, and for each register of a global, an array with its old value.
type Watches = (FxHashMap<ArrayId, Watch>, FxHashMap<Reg, ArrayId>);

impl Lowering<'_> {
    pub(super) fn create_views(&mut self) -> Result<()> {
        if self.builder.frame.secrecy != Secrecy::Secrets {
            return Ok(());
        }
        let hashes = self.builder.array(ArrayKind::Rows, vec![0; 2 * self.setup.best.len()], Bounds::new(0, i64::MAX));
        self.views = Some(Views { sight: self.rules.sight()?, hashes });
        for (array, row) in Vec::from_iter(self.data.rolls.iter().map(|roll| (roll.arrays[0], roll.row as i64))) {
            let row = self.builder.constant(row);
            let rolled = self.builder.load(array, row);
            self.show_value(&rolled.into(), &Type::Int)?;
        }
        Ok(())
    }

    pub(super) fn hash_of(&mut self, first: i64, words: &[Reg]) -> Reg {
        let first = self.builder.constant(first);
        words.iter().fold(first, |hash, &word| self.builder.binary(Operator::Hash, hash, word))
    }

    /// Whatever an optional value that is missing has in its other words counts for nothing.
    pub(super) fn hash_of_value(&mut self, value: &Value, ty: &Type) -> Reg {
        let (hash, nothing) = (self.hash_of(tag::VALUE, value.words()), self.builder.constant(0));
        if let Type::Optional(_) = ty { self.builder.select(value.word(), hash, nothing) } else { hash }
    }

    /// It is 0 if there are no secrets.
    pub(super) fn view_of(&mut self, side: Reg) -> Reg {
        let Some(hashes) = self.views.as_ref().map(|views| views.hashes) else { return self.builder.constant(0) };
        let slot = |side| self.setup.best.iter().position(|&best| best == side).unwrap_or(0) as i64;
        let slots = self.builder.table((0..self.setup.sides.len()).map(|side| 2 * slot(side)).collect());
        let index = self.builder.lookup(slots, side);
        self.builder.load(hashes, index)
    }

    /// `is_held_back` says whether it is seen only when the present `together` ends.
    fn show(&mut self, audience: Audience, word: Reg, is_held_back: Reg) -> Result<()> {
        let Some(hashes) = self.views.as_ref().map(|views| views.hashes) else { return Ok(()) };
        for (slot, &side) in (0..).zip(self.setup.best) {
            let sees = match audience {
                Audience::Everybody => self.builder.constant(1),
                Audience::Side(own) => self.builder.binary_with(Operator::Equal, own, side as i64),
                Audience::AllBut(own) => self.builder.binary_with(Operator::Unequal, own, side as i64),
            };
            self.when(sees, |this| {
                let index = this.builder.binary_with(Operator::Add, is_held_back, 2 * slot);
                this.add_to_hash(hashes, index, word);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn add_to_hash(&mut self, hashes: ArrayId, index: Reg, word: Reg) {
        let old = self.builder.load(hashes, index);
        let new = self.builder.binary(Operator::Hash, old, word);
        self.builder.store(hashes, index, new);
    }

    pub(super) fn show_what_was_held_back(&mut self) {
        let Some(hashes) = self.views.as_ref().map(|views| views.hashes) else { return };
        for slot in 0..self.setup.best.len() as i64 {
            let [view, held_back, nothing] = [2 * slot, 2 * slot + 1, 0].map(|word| self.builder.constant(word));
            let seen = self.builder.load(hashes, held_back);
            self.add_to_hash(hashes, view, seen);
            self.builder.store(hashes, held_back, nothing);
        }
    }

    pub(super) fn show_value(&mut self, value: &Value, ty: &Type) -> Result<()> {
        let Value::List(list) = value else {
            let word = self.hash_of_value(value, ty);
            return self.show(Audience::Everybody, word, self.battle.is_together);
        };
        self.show_value(&list.len.into(), &Type::Int)?;
        self.count_up(list.len, &mut |this, place, _| {
            let item = this.list_item(list, place, row_type(ty));
            this.show_value(&item, row_type(ty))
        })
    }

    /// `who` and `side` own it.
    pub(super) fn show_choice(&mut self, choosing: Choosing, taken: &Value, [who, side]: [Reg; 2]) -> Result<()> {
        let Some(is_hidden) = self.views.as_ref().map(|views| views.sight.hides_choice(choosing.span)) else {
            return Ok(());
        };
        let [decision, at_once] = [choosing.decision as i64, 0].map(|word| self.builder.constant(word));
        let taken = self.hash_of_value(taken, &choosing.default.ty);
        let word = self.hash_of(tag::CHOICE, &[decision, who, taken]);
        self.show(Audience::Side(side), word, at_once)?;
        // The others still see that it has been made.
        let word = if is_hidden { self.hash_of(tag::CHOICE, &[decision, who]) } else { word };
        self.show(Audience::AllBut(side), word, self.battle.is_together)
    }

    /// Adds to all the code so far, wherever it changes what somebody sees. No way to change a variable can then be missed.
    pub(super) fn show_changes(&mut self) -> Result<()> {
        if self.views.is_none() {
            return Ok(());
        }
        let (watches, block) = (self.watches(), std::mem::take(&mut self.builder.block));
        self.builder.block = self.watched(block, &watches)?;
        for function in 0..self.calls.functions.len() {
            let body = std::mem::take(&mut self.calls.functions[function]);
            self.calls.functions[function] = self.watched(body, &watches)?;
        }
        Ok(())
    }

    fn watches(&mut self) -> Watches {
        let all = (0..).map(ArrayId).zip(&self.builder.arrays);
        let lasting = all.filter(|(_, array)| array.kind != ArrayKind::Scratch).map(|(id, _)| (id, Watch::Open(id)));
        let (mut arrays, mut registers) = (FxHashMap::from_iter(lasting), FxHashMap::default());
        for unseen in self.state.tallies.readable().chain(self.views.as_ref().map(|views| views.hashes)) {
            arrays.remove(&unseen);
        }
        for record in [RecordId::UNIT, RecordId::SIDE] {
            let fields = self.rules.record(record).fields.iter().zip(&self.state.fields[record.0]);
            for array in fields.filter(|(field, _)| field.is_secret).flat_map(|(_, store)| store.arrays()) {
                let entries = self.builder.arrays[array.index()].initial.len() / self.data.rows[record.0];
                arrays.insert(array, Watch::Secret(record, entries as i64));
            }
        }
        for (_, binding) in self.rules.globals.iter().zip(&self.state.globals).filter(|(global, _)| !global.is_secret) {
            match binding {
                Binding::Registers(words) => registers.extend(
                    words.iter().map(|&word| (word, self.builder.array(ArrayKind::Rows, vec![0], Bounds::ANY))),
                ),
                Binding::Stored(store) => arrays.extend(store.arrays().into_iter().map(|array| {
                    let cells = self.builder.arrays[array.index()].initial.len();
                    (array, Watch::Open(self.builder.array(ArrayKind::Rows, vec![0; cells], Bounds::ANY)))
                })),
                Binding::Fixed(_) => {}
            }
        }
        (arrays, registers)
    }

    fn watched(&mut self, block: Block, watches: &Watches) -> Result<Block> {
        let (watched, ()) = self.capture(Block::new(), |this| {
            for mut statement in block {
                for inner in statement.blocks_mut() {
                    *inner = this.watched(std::mem::take(inner), watches)?;
                }
                match statement {
                    Statement::Op(Op::Store { array, index, value }) if let Some(&watch) = watches.0.get(&array) => {
                        this.show_write(array, watch, [index, value])?
                    }
                    Statement::Op(Op::Copy { to, from }) if let Some(&old) = watches.1.get(&to) => {
                        let first = this.builder.constant(0);
                        this.show_write(old, Watch::Open(old), [first, from])?;
                        this.builder.store(old, first, from);
                    }
                    Statement::Op(Op::NextRound { .. }) => {
                        let round = this.builder.constant(tag::ROUND);
                        this.show(Audience::Everybody, round, this.battle.is_together)?;
                    }
                    _ => {}
                }
                this.builder.block.push(statement);
            }
            Ok(())
        })?;
        Ok(watched)
    }

    /// A write that changes nothing is not seen.
    fn show_write(&mut self, array: ArrayId, watch: Watch, [index, value]: [Reg; 2]) -> Result<()> {
        let (old, audience) = match watch {
            Watch::Open(old) => (old, Audience::Everybody),
            Watch::Secret(record, entries) => {
                let row = self.builder.binary_with(Operator::FloorDivide, index, entries);
                let side = if record == RecordId::UNIT { self.builder.lookup(self.lookups.side_of, row) } else { row };
                (array, Audience::Side(side))
            }
        };
        let before = self.builder.load(old, index);
        let is_new = self.builder.binary(Operator::Unequal, before, value);
        self.when(is_new, |this| {
            if old != array {
                this.builder.store(old, index, value);
            }
            let word = this.hash_of(array.0.into(), &[index, value]);
            this.show(audience, word, this.battle.is_together)
        })
    }
}
