//! Loops over counts, ranges, lists, bags and groups.

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::types::Type;

use super::Lowering;
use super::context::Context;
use super::values::Value;
use crate::program::bounds::Bounds;
use crate::program::code::{Label, Scope};
use crate::program::op::{Ask, Op, Operator, Reg, STEP};

/// A loop of at most this many known passes is written out, so that each pass folds on its own.
pub const MOST_UNROLLED: i64 = 8;
/// Loops are written out only while the program is smaller than this.
const UNROLLING_BUDGET: usize = 30_000;
/// Loops over data count no steps while together they make at most this many passes.
const MOST_UNCOUNTED: i64 = 1024;
/// A loop that may make more passes than this is not over data, and counts whole steps.
const LONGEST_DATA: i64 = 100_000;

#[derive(Clone, Copy)]
pub struct Exits {
    pub done: Label,
    pub next: Label,
}

pub type Pass<'p, 'a, T> = &'p mut dyn FnMut(&mut Lowering<'a>, T, Exits) -> Result<()>;

impl<'a> Lowering<'a> {
    /// A loop of at most `passes` passes. `head` leaves it by the label, or gives what `pass` works on.
    pub(super) fn repeat<T>(
        &mut self,
        passes: i64,
        head: impl FnOnce(&mut Self, Label) -> Result<T>,
        pass: Pass<'_, 'a, T>,
        tail: impl FnOnce(&mut Self),
    ) -> Result<()> {
        let exits = Exits { done: self.builder.label(), next: self.builder.label() };
        let (inside, counted) = self.inside_loop(passes);
        let body = |this: &mut Self| {
            let item = head(this, exits.done)?;
            if counted {
                this.builder.op(Op::Step { parts: if passes > LONGEST_DATA { STEP as u32 } else { 1 } });
            }
            this.scope(exits.next, Scope::Plain, |this| pass(this, item, exits))?;
            tail(this);
            Ok(())
        };
        self.within(inside, |this| this.scope(exits.done, Scope::Loop, body))
    }

    /// The context inside a loop of so many passes, and whether that loop counts steps.
    pub(super) fn inside_loop(&self, passes: i64) -> (Context, bool) {
        let counted = self.context.repeats.saturating_mul(passes) > MOST_UNCOUNTED;
        let repeats = if counted { 1 } else { self.context.repeats * passes.max(1) };
        (Context { repeats, loops: self.context.loops + 1, ..self.context }, counted)
    }

    /// Passes from 0 to one below `count`.
    pub(super) fn count_up(&mut self, count: Reg, pass: Pass<'_, 'a, Reg>) -> Result<()> {
        let most = self.builder.bounds(count).high;
        let unrolls = self.builder.known(count).is_some()
            && most <= self.context.most_unrolled
            && self.builder.emitted < UNROLLING_BUDGET
            && !self.is_probing();
        if unrolls || most <= 1 {
            let done = self.builder.label();
            return self.scope(done, Scope::Plain, |this| {
                for place in 0..most {
                    let (place, next) = (this.builder.constant(place), this.builder.label());
                    let more = this.builder.binary(Operator::Less, place, count);
                    this.builder.break_unless(more, done);
                    this.scope(next, Scope::Plain, |this| pass(this, place, Exits { done, next }))?;
                }
                Ok(())
            });
        }
        let (count, counter) = (self.builder.snapshot(count), self.builder.variable_from(Bounds::new(0, most), 0));
        let head = |this: &mut Self, done| {
            let more = this.builder.binary(Operator::Less, counter, count);
            this.builder.break_unless(more, done);
            Ok(this.builder.binary_with(Operator::Min, counter, most - 1))
        };
        self.repeat(most, head, pass, |this| this.builder.increment(counter))
    }

    pub(super) fn range_len(&mut self, [low, high]: [Reg; 2], span: Span) -> Reg {
        if self.builder.known(low) == Some(1) && self.builder.bounds(high).low > i64::MIN {
            return self.builder.binary_with(Operator::Max, high, 0);
        }
        let (gap, one) = (self.builder.checked(Operator::Subtract, high, low, span), self.builder.constant(1));
        let len = self.builder.checked(Operator::Add, gap, one, span);
        self.builder.binary_with(Operator::Max, len, 0)
    }

    /// How many items a source has now.
    pub(super) fn len(&mut self, source: &Value, ty: &Type) -> Result<Reg> {
        Ok(match ty {
            Type::Group => self.count_members(source.word())?,
            Type::Range => self.range_len(source.pair(), self.rules.battle_span),
            Type::Bag(item) => self.bag_len(source.list(), item)?,
            _ => source.list().len,
        })
    }

    /// The item of a source at `place`, which is below its length.
    pub(super) fn item_at(&mut self, source: &Value, ty: &Type, item: &Type, place: Reg) -> Result<Value> {
        Ok(match ty {
            Type::Group => self.member(Ask::Nth, source.word(), Some(place))?.into(),
            Type::Range => self.builder.checked(Operator::Add, source.word(), place, self.rules.battle_span).into(),
            Type::Bag(_) => self.kind_at(source.list(), item, place).map(|kind| self.of_kind(kind, item))?,
            _ => self.list_item(source.list(), place, item),
        })
    }

    /// Goes through a source in its own order. A group is read as it goes, so a unit that falls is skipped.
    pub(super) fn each(&mut self, source: &Value, ty: &Type, item: &Type, pass: Pass<'_, 'a, Value>) -> Result<()> {
        let source = &self.snapshot(source.clone());
        if let Type::Bag(_) = ty {
            return self.each_copy(source.list(), item, pass);
        }
        if self.may_be_shortened(source, item) {
            return self.each_unless_omitted(source.list(), item, pass);
        }
        if *ty != Type::Group {
            let len = self.len(source, ty)?;
            return self.count_up(len, &mut |this, place, exits| {
                let value = this.item_at(source, ty, item, place)?;
                pass(this, value, exits)
            });
        }
        if let Some(order) = self.order {
            return self.walk(order, source.word(), None, pass);
        }
        let passes = self.builder.frame.roster.largest(self.builder.bounds(source.word()));
        self.each_member(source.word(), passes as i64, pass)
    }

    /// A group of at most one unit, such as the foes in a duel, needs no loop.
    fn only_member(&mut self, group: Reg, pass: Pass<'_, 'a, Value>) -> Result<()> {
        let exits = Exits { done: self.builder.label(), next: self.builder.label() };
        self.scope(exits.done, Scope::Plain, |this| {
            let is_there = this.builder.query(Ask::Any, group, None);
            this.builder.break_unless(is_there, exits.done);
            let unit = this.builder.member(Ask::First, group, None);
            this.scope(exits.next, Scope::Plain, |this| pass(this, unit.into(), exits))
        })
    }

    /// Goes through a group of at most `passes` units, in the order of the roster.
    pub(super) fn each_member(&mut self, group: Reg, passes: i64, pass: Pass<'_, 'a, Value>) -> Result<()> {
        if self.builder.frame.roster.largest(self.builder.bounds(group)) == 0 {
            return Ok(());
        }
        if passes == 1 && !self.is_probing() {
            return self.only_member(group, pass);
        }
        let answers = self.builder.frame.roster.bounds(Ask::After, self.builder.bounds(group));
        let cursor = self.builder.variable_from(answers, -1);
        let head = |this: &mut Self, done| {
            let answer = this.builder.query(Ask::After, group, Some(cursor));
            let none = this.builder.binary_with(Operator::Less, answer, 0);
            this.builder.break_if(none, done);
            let unit =
                Value::from(this.builder.clamp(answer, this.builder.frame.roster.extent(this.builder.bounds(group))));

            this.builder.assign(cursor, unit.word());
            Ok(unit)
        };
        self.repeat(passes, head, pass, |_| ())
    }
}
