//! Lowers rolls of dice and ranges.

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::dice::{self, Dice, MOST_TIMES};
use warodds_lang::rules::End;
use warodds_lang::types::Type;

use super::Lowering;
use super::rows::Store;
use super::values::{List, Value};
use crate::program::bounds::Bounds;
use crate::program::op::{Draw, Operator, Reg, TableId};

impl Lowering<'_> {
    pub(super) fn roll(&mut self, [dice, modifier]: [Reg; 2], span: Span) -> Reg {
        let faces = self.builder.draw_plus(Draw::Dice(dice), Some(modifier));
        self.builder.checked(Operator::Add, faces, modifier, span)
    }

    /// Plain dice are drawn twice. Those with a floor or a ceiling are drawn once, from a doubled twin.
    pub(super) fn roll_doubled(&mut self, [dice, modifier]: [Reg; 2], span: Span) -> Reg {
        let tables = self.lookups.doubled_dice.unwrap_or_else(|| self.lay_out_doubled_dice());
        self.lookups.doubled_dice = Some(tables);
        let [first, second] = tables.map(|table| table.map_or(dice, |table| self.builder.lookup(table, dice)));
        let zero = self.builder.constant(0);
        let has_twin = self.builder.binary(Operator::AtMost, zero, first);
        self.builder.require(has_twin, span, "these dice have too many values to be doubled", None);
        let first = self.builder.binary(Operator::Max, first, zero);
        let with_first = self.roll([first, modifier], span);
        self.roll([second, with_first], span)
    }

    /// For each of the dice, the two that are drawn for it. There are no tables if all are plain.
    fn lay_out_doubled_dice(&mut self) -> [Option<TableId>; 2] {
        let (mut draws, mut any_twin) = ([Vec::new(), Vec::new()], false);
        for (number, notation) in (0..).zip(self.data.notations.iter()) {
            let pair = match dice::doubled_inside(notation) {
                None => [number; 2],
                Some(Err(_)) => [-1, 0],
                Some(Ok(twin)) => {
                    self.builder.frame.dice.push(twin);
                    [self.builder.frame.dice.len() as i64 - 1, 0]
                }
            };
            any_twin |= pair != [number; 2];
            draws[0].push(pair[0]);
            draws[1].push(pair[1]);
        }
        draws.map(|draws| any_twin.then(|| self.builder.table(draws)))
    }

    pub(super) fn roll_range(&mut self, [low, high]: [Reg; 2], span: Span) -> Reg {
        let rising = self.builder.binary(Operator::AtMost, low, high);
        self.builder.require(rising, span, "this rolls a range whose first end is above its second", None);
        let count = self.range_len([low, high], span);
        let offset = self.builder.draw_plus(Draw::Below(count), Some(low));
        self.builder.checked(Operator::Add, low, offset, span)
    }

    pub(super) fn add_up(&mut self, count: Reg, mut term: impl FnMut(&mut Self) -> Reg, span: Span) -> Result<Reg> {
        let sum = self.builder.variable_from(Bounds::ANY, 0);
        self.count_up(count, &mut |this, _, _| {
            let term = term(this);
            let total = this.builder.checked(Operator::Add, sum, term, span);
            this.builder.assign(sum, total);
            Ok(())
        })?;
        Ok(sum)
    }

    /// Of `count` rolls, the `kept` that are nearest one end, in order from there.
    ///
    /// Each die goes into its place as it is rolled, so the solver sees a set of dice and not a sequence.
    pub(super) fn pool(&mut self, [count, kept]: [Reg; 2], dice: [Reg; 2], end: End, span: Span) -> Result<List> {
        let len = self.builder.binary(Operator::Min, count, kept);
        let len = self.bounded_len(len, span);
        let len = self.builder.snapshot(len);
        let faces = self.builder.frame.draw_bounds(Draw::Dice(dice[0]), |reg| self.builder.bounds(reg));
        let bounds = Operator::Add.bounds(faces, self.builder.bounds(dice[1])).0;
        let array = self.scratch(&[bounds], self.builder.bounds(len).high)[0];
        let picks = if end == End::Highest { [Operator::Max, Operator::Min] } else { [Operator::Min, Operator::Max] };
        let keeps_all = count == kept;
        self.count_up(if keeps_all { len } else { count }, &mut |this, rolled, _| {
            let die = this.roll(dice, span);
            let carried = this.builder.variable(bounds, die);
            let filled = if keeps_all { rolled } else { this.builder.binary(Operator::Min, rolled, len) };
            this.count_up(filled, &mut |this, place, _| {
                let held = this.builder.load(array, place);
                let [nearer, farther] = picks.map(|pick| this.builder.binary(pick, held, carried));
                this.builder.store(array, place, nearer);
                this.builder.assign(carried, farther);
                Ok(())
            })?;
            let has_room =
                if keeps_all { this.builder.constant(1) } else { this.builder.binary(Operator::Less, rolled, len) };
            this.when(has_room, |this| {
                this.builder.store(array, rolled, carried);
                Ok(())
            })
        })?;
        Ok(self.list_in(&Store::of_arrays(&[array]), len))
    }

    pub(super) fn roll_and_keep(&mut self, counts: [Reg; 2], dice: [Reg; 2], end: End, span: Span) -> Result<Reg> {
        let (kept, sum) = (self.pool(counts, dice, end, span)?, self.builder.variable_from(Bounds::ANY, 0));
        self.count_up(kept.len, &mut |this, place, _| {
            let die = this.list_item(&kept, place, &Type::Int).word();
            let total = this.builder.checked(Operator::Add, sum, die, span);
            this.builder.assign(sum, total);
            Ok(())
        })?;
        Ok(sum)
    }

    /// `count` of some constant dice. Each count that it can be has a distribution of its own.
    pub(super) fn times(&mut self, count: Reg, [number, modifier]: [Reg; 2], span: Span) -> Value {
        let one = Dice { modifier: 0, ..self.data.dice[self.builder.bounds(number).low as usize].clone() };
        let count = self.builder.clamp(count, Bounds::new(0, MOST_TIMES + 1));
        let mut numbers = vec![-1; MOST_TIMES as usize + 2];
        for count in self.builder.bounds(count).as_indexes() {
            let Ok(many) = one.times(count as i64) else { break };
            numbers[count] = self.data.dice_number(&many).unwrap_or_else(|| {
                self.capacities.add_dice(many);
                0
            });
        }
        let (numbers, zero) = (self.builder.table(numbers), self.builder.constant(0));
        let number = self.builder.lookup(numbers, count);
        let fits = self.builder.binary(Operator::AtMost, zero, number);
        self.builder.require(fits, span, "these are too many dice to keep", Some("`roll(n * d6)` has no such limit"));
        let number = self.builder.binary(Operator::Max, number, zero);
        Value::of([number, self.builder.checked(Operator::Multiply, modifier, count, span)])
    }
}
