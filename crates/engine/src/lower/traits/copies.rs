//! Finds the copies of a trait that a bearer has, and reads them.

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::Builtin;
use warodds_lang::types::{RecordId, Type};

use super::Copies;
use crate::lower::Lowering;
use crate::lower::values::Value;
use crate::program::bounds::Bounds;
use crate::program::op::{Op, Operator, Reg};

/// A copy that is there.
pub struct Held {
    pub copy: Reg,
    /// With all that having the trait tells of which bearer it is.
    pub bearer: Value,
    pub is_innate: bool,
}

pub type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Lowering<'a>, Held) -> Result<()>;

impl<'a> Lowering<'a> {
    /// `None` for a built-in that has nothing to do with traits.
    pub(in crate::lower) fn trait_function(
        &mut self,
        builtin: Builtin,
        values: &[Value],
        ty: &Type,
        span: Span,
    ) -> Result<Option<Value>> {
        Ok(Some(match builtin {
            Builtin::CopyOf(number) => self.first_copy(number, &values[0], ty, span)?,
            Builtin::CopiesOf(number) => self.list_of_copies(&[number], &values[0], ty, span)?,
            Builtin::Traits(record) => {
                self.capacities.traits.note_list_read();
                let all = Vec::from_iter(
                    (0..self.rules.traits.len()).filter(|&number| self.rules.traits[number].bearer == record),
                );
                self.list_of_copies(&all, &values[0], ty, span)?
            }
            Builtin::StillHeld(number) => self.still_held(number, values[0].pair()),
            Builtin::BearerOf(number) => self.bearer_of(number, values[0].word()).into(),
            Builtin::AsTrait(number) => {
                self.capacities.traits.note_offer(number);
                self.as_trait(number, values[0].word())
            }
            Builtin::WhichTrait(number) => self.which_trait(number, values[0].word()),
            Builtin::Lose(record) => self.lose(record, values, span).map(|()| Value::of([]))?,
            Builtin::LoseCopy(number) => self.lose_copy(number, values[0].word(), span).map(|()| Value::of([]))?,
            _ => return Ok(None),
        }))
    }

    /// Goes through the copies that a bearer has, in the order of their places.
    pub(super) fn each_held(&mut self, number: usize, bearer: &Value, span: Span, visit: Visit<'_, 'a>) -> Result<()> {
        // This is settled first, so that losing another copy does not bring the innate one into the same event.
        let has_innate = self.has_innate(number, bearer, span)?;
        let Some(copies) = self.state.traits[number] else { return Ok(()) };
        self.each_place(copies, bearer.word(), &mut |this, copy, place| {
            let is_there = this.is_there(copies, copy);
            this.when(is_there, |this| {
                let row = this.builder.clamp(bearer.word(), copies.holders.expect("somebody has a place"));
                let bearer = Value::of([row].into_iter().chain(bearer.words()[1..].iter().copied()));
                let copy = this.copy_at(copies, row, place);
                visit(this, Held { copy, bearer, is_innate: false })
            })
        })?;
        if !copies.has_innate() {
            return Ok(());
        }
        self.when(has_innate, |this| {
            let place = this.builder.constant(copies.places);
            let copy = this.copy_at(copies, bearer.word(), place);
            visit(this, Held { copy, bearer: bearer.clone(), is_innate: true })
        })
    }

    /// Gives each copy that is not innate, whether or not it is there, and its place.
    pub(super) fn each_place(
        &mut self,
        copies: Copies,
        bearer: Reg,
        visit: &mut dyn FnMut(&mut Self, Reg, Reg) -> Result<()>,
    ) -> Result<()> {
        if !copies.holders.is_some_and(|holders| holders.overlaps(self.builder.bounds(bearer))) {
            return Ok(());
        }
        let mut places = self.builder.constant(copies.places);
        if copies.places > 2 {
            // With its length hidden, the loop is not written out with a handler in each pass.
            places = self.builder.effect(Bounds::new(0, copies.places), |to| Op::Copy { to, from: places });
        }
        self.count_up(places, &mut |this, place, _| {
            let copy = this.copy_at(copies, bearer, place);
            visit(this, copy, place)
        })
    }

    pub(super) fn copy_at(&mut self, copies: Copies, bearer: Reg, place: Reg) -> Reg {
        let first = self.builder.binary_with(Operator::Multiply, bearer, copies.width);
        self.builder.binary(Operator::Add, first, place)
    }

    pub(super) fn bearer_of(&mut self, number: usize, copy: Reg) -> Reg {
        match self.state.traits[number].map_or(1, |copies| copies.width) {
            1 => copy,
            width => self.builder.binary_with(Operator::FloorDivide, copy, width),
        }
    }

    /// It is never so of an innate copy.
    pub(super) fn is_there(&mut self, copies: Copies, copy: Reg) -> Reg {
        match copies.changing {
            Some(changing) => self.builder.load(changing.is_there, copy),
            None => self.builder.lookup(copies.is_listed, copy),
        }
    }

    /// Whether a trait's `where` could hold for any bearer at all.
    pub(super) fn may_be_innate(&mut self, number: usize, span: Span) -> Result<bool> {
        let declared = &self.rules.traits[number];
        let Some(innate) = declared.innate.filter(|_| !self.state.never_innate.contains(&number)) else {
            return Ok(false);
        };
        if self.capacities.traits.of(number).is_innate {
            return Ok(true);
        }
        let bounds = self.word_bounds(&Type::Record(declared.bearer));
        let anybody = Value::of(bounds.into_iter().map(|bounds| self.builder.register(bounds)));
        let holds = self.fold(|this| {
            let holds = this.call_with(innate.condition, vec![anybody], span)?;
            Ok(this.builder.known(holds.word()))
        })?;
        self.state.never_innate.extend((holds == Some(0) && self.builder.member.is_none()).then_some(number));
        Ok(holds != Some(0))
    }

    /// Notes each trait whose `where` could hold, and says whether any is new. The pass must then start again, and that
    /// costs far less now than at its end.
    pub(in crate::lower) fn finds_innate_traits(&mut self) -> Result<bool> {
        let before = self.capacities.traits.version;
        for number in 0..self.rules.traits.len() {
            if self.may_be_innate(number, self.rules.battle_span)? {
                self.capacities.traits.note(number, |used| used.is_innate = true);
            }
        }
        Ok(self.capacities.traits.version != before)
    }

    /// Its `where` is worked out only if the bearer has no other copy.
    fn has_innate(&mut self, number: usize, bearer: &Value, span: Span) -> Result<Reg> {
        let no = self.builder.constant(0);
        let (Some(innate), true) = (self.rules.traits[number].innate, self.may_be_innate(number, span)?) else {
            return Ok(no);
        };
        let has_other = self.has_placed_copy(number, bearer.word())?;
        let condition = |this: &mut Self| this.call_with(innate.condition, vec![bearer.clone()], span);
        let holds = self.either(has_other, &Type::Bool, |_| Ok(no.into()), condition)?.word();
        if self.builder.known(holds) != Some(0) {
            self.capacities.traits.note(number, |used| used.is_innate = true);
        }
        Ok(holds)
    }

    fn has_placed_copy(&mut self, number: usize, bearer: Reg) -> Result<Reg> {
        let mut has_one = self.builder.constant(0);
        let Some(copies) = self.state.traits[number] else { return Ok(has_one) };
        if copies.holders.is_some_and(|holders| holders.overlaps(self.builder.bounds(bearer))) {
            for place in 0..copies.places {
                let place = self.builder.constant(place);
                let copy = self.copy_at(copies, bearer, place);
                let is_there = self.is_there(copies, copy);
                has_one = self.builder.binary(Operator::Max, has_one, is_there);
            }
        }
        Ok(has_one)
    }

    /// It has no branch, so that a filter on it can be tried on each kind of unit.
    fn first_copy(&mut self, number: usize, bearer: &Value, ty: &Type, span: Span) -> Result<Value> {
        let mut is_found = self.has_innate(number, bearer, span)?;
        let Some(copies) = self.state.traits[number] else { return Ok(self.placeholder(ty)) };
        let mut found = self.builder.constant(copies.width - 1);
        let may_hold = copies.holders.is_some_and(|holders| holders.overlaps(self.builder.bounds(bearer.word())));
        for place in (0..copies.places).rev().filter(|_| may_hold) {
            let place = self.builder.constant(place);
            let copy = self.copy_at(copies, bearer.word(), place);
            let is_there = self.is_there(copies, copy);
            found = self.builder.select(is_there, place, found);
            is_found = self.builder.binary(Operator::Max, is_found, is_there);
        }
        Ok(Value::of([is_found, self.copy_at(copies, bearer.word(), found)]))
    }

    /// A list of the type `[trait]` has each copy as a `trait`.
    fn list_of_copies(&mut self, numbers: &[usize], bearer: &Value, ty: &Type, span: Span) -> Result<Value> {
        let item = ty.item().expect("it is a list");
        let room = numbers.iter().filter_map(|&number| self.state.traits[number]).map(|copies| copies.width).sum();
        let (items, len) = (self.fresh_items(ty, room), self.builder.variable_from(Bounds::new(0, room), 0));
        for &number in numbers {
            self.each_held(number, bearer, span, &mut |this, Held { copy, .. }| {
                let value = if this.rules.is_trait(item) { this.as_trait(number, copy) } else { copy.into() };
                this.write_row(&items, len, &value, item, span)?;
                this.builder.increment(len);
                Ok(())
            })?;
        }
        Ok(Value::List(self.list_in(&items, len)))
    }

    fn still_held(&mut self, number: usize, [is_given, copy]: [Reg; 2]) -> Value {
        let Some(copies) = self.state.traits[number].filter(|copies| copies.changing.is_some()) else {
            return Value::of([is_given, copy]);
        };
        let place = self.builder.binary_with(Operator::Modulo, copy, copies.width);
        let (is_innate, is_there) =
            (self.builder.binary_with(Operator::Equal, place, copies.places), self.is_there(copies, copy));
        let is_held = self.builder.binary(Operator::Max, is_innate, is_there);
        Value::of([self.builder.binary(Operator::Min, is_given, is_held), copy])
    }

    /// The row of a copy's stats.
    pub(super) fn stats_of(&mut self, number: usize, copy: Reg) -> Reg {
        match self.state.traits[number] {
            Some(Copies { changing: Some(changing), .. }) => self.builder.load(changing.stats, copy),
            Some(copies) => self.builder.lookup(copies.first_stats, copy),
            None => self.builder.constant(0),
        }
    }

    pub(in crate::lower) fn stat_of_copy(&mut self, number: usize, copy: Reg, field: usize) -> Value {
        let stats = self.stats_of(number, copy);
        self.stat(&stats.into(), self.rules.traits[number].stats, field)
    }

    /// Whether a row of a record gets first values as the fight starts, or as its unit enters.
    pub(in crate::lower) fn row_starts(&mut self, record: RecordId, row: Reg) -> Reg {
        match self.trait_with_copies(record).and_then(|number| self.state.traits[number]) {
            Some(copies) => self.builder.lookup(copies.starts, row),
            None => self.builder.constant(1),
        }
    }

    /// The unit that a row of a record is, or is a copy on.
    pub(in crate::lower) fn unit_of_row(&mut self, record: RecordId, row: Reg) -> Option<Reg> {
        match self.trait_with_copies(record) {
            Some(number) => (self.rules.traits[number].bearer == RecordId::UNIT).then(|| self.bearer_of(number, row)),
            None => (record == RecordId::UNIT).then_some(row),
        }
    }
}
