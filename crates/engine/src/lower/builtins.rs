//! Lowers the built-in functions, operators and fields.

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::{Arithmetic, Builtin, Comparison, End, Expr, ExprKind, RecordKind};
use warodds_lang::types::Type;

use super::Lowering;
use super::rows::{Column, Store};
use super::values::{List, Value};
use crate::program::bounds::Bounds;
use crate::program::code::Statement;
use crate::program::op::{Ask, Draw, Operator, Reg};

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], ty: &Type, span: Span) -> Result<Value> {
        if let (Builtin::Floor | Builtin::Ceil, [quotient]) = (builtin, arguments)
            && let (ExprKind::Builtin(Builtin::Arithmetic(Arithmetic::Divide), operands), Type::Number) =
                (&quotient.kind, &quotient.ty)
        {
            let [top, bottom] = [self.glance(&operands[0], operands[1..].iter())?, self.expression(&operands[1])?];
            let quotient = self.quotient_to_round(top.pair(), bottom.pair(), quotient.span);
            return self.apply(builtin, arguments, &[Value::of(quotient)], ty, span);
        }
        // No built-in keeps a list that it is given.
        let values = (1..).zip(arguments).map(|(next, argument)| self.glance(argument, arguments[next..].iter()));
        let values = values.collect::<Result<Vec<_>>>()?;
        if let Builtin::Map(function) = builtin {
            return self.map_function(function, arguments, &values);
        }
        match self.trait_function(builtin, &values, ty, span)? {
            Some(value) => Ok(value),
            None => self.apply(builtin, arguments, &values, ty, span),
        }
    }

    /// Apart from `builtin`, so that its large frame is not on the stack while the arguments are lowered.
    #[inline(never)]
    fn apply(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        values: &[Value],
        ty: &Type,
        span: Span,
    ) -> Result<Value> {
        let (zero, one) = (self.builder.constant(0), self.builder.constant(1));
        let (health, out, sides) = (self.builder.frame.health, self.builder.frame.out, self.setup.sides.len() as i64);
        let (first, item) = (|| values[0].word(), ty.item().unwrap_or(ty));
        if arguments.first().is_some_and(|argument| argument.ty == Type::Real)
            && let Some(result) = self.real_function(builtin, values, span)
        {
            return Ok(result.into());
        }
        let word = match builtin {
            Builtin::Arithmetic(operator) => return Ok(self.arithmetic(operator, &values[0], &values[1], ty, span)),
            Builtin::Compare(comparison) => self.compare(comparison, &values[0], &values[1], &arguments[0].ty, span),
            Builtin::Not => self.builder.not(first()),
            Builtin::Abs => {
                return Ok(Value::of([self.abs(first(), span)].into_iter().chain(values[0].words().get(1).copied())));
            }
            Builtin::Floor => self.builder.binary(Operator::FloorDivide, first(), values[0].pair()[1]),
            Builtin::Ceil => self.ceil(values[0].pair(), span),
            Builtin::Nearest => self.nearest(values[0].pair(), span),
            Builtin::Power => return self.power(&values[0], values[1].word(), ty, span),
            Builtin::Root => return Ok(Value::of(self.root(values[0].pair(), span))),
            Builtin::Ln | Builtin::Exp => unreachable!("the checker saw a real"),
            Builtin::Range => return Ok(Value::of([first(), values[1].word()])),
            Builtin::Contains => self.contains(&values[0], &values[1], &arguments[1].ty, &arguments[0].ty, span)?,
            Builtin::Copies => {
                let kind = self.kind_of(&values[1], &arguments[1].ty);
                self.copies(values[0].list(), kind)
            }
            Builtin::Union | Builtin::Without => {
                let sign = if builtin == Builtin::Union { Operator::Add } else { Operator::Subtract };
                let union = self.copied(values[0].clone(), ty)?;
                return self.shift_all(union.list(), item, (sign, values[1].list()), span).map(|()| union);
            }
            Builtin::RollFace => return self.roll_face(values[0].list(), ty, span).map(|kind| self.of_kind(kind, ty)),
            Builtin::RollFaces => {
                return self.fill_bag((ty, span), first(), |this, _, _| this.roll_face(values[1].list(), item, span));
            }
            Builtin::ToBag => {
                let list = values[0].list();
                return self.fill_bag((ty, span), list.len, |this, place, _| {
                    let value = this.list_item(list, place, item);
                    Ok(this.kind_of(&value, item))
                });
            }
            Builtin::ToNumber => return Ok(Value::of([first(), one])),
            Builtin::ToReal => self.real_of(values[0].words()),
            Builtin::ToDice => return Ok(Value::of([zero, first()])),
            Builtin::ToGroup | Builtin::IsPresent | Builtin::WordOf => first(),
            Builtin::Absent => return Ok(self.placeholder(ty)),
            Builtin::Wrap => return Ok(Value::optional(one, &values[0])),
            Builtin::Unwrap => {
                let (present, inner) = values[0].split();
                let message = if *ty == Type::UNIT {
                    "there is no such unit at this point"
                } else if let RecordKind::TraitCopies(_) = self.rules.kind_of(ty) {
                    "the bearer does not have this trait at this point"
                } else {
                    "this has no value at this point"
                };
                self.builder.require(
                    present,
                    span,
                    message,
                    Some("test it first with `if`, or give another with `or`"),
                );
                return Ok(inner);
            }
            Builtin::Roll if arguments[0].ty == Type::Range => self.roll_range(values[0].pair(), span),
            Builtin::Roll => self.roll(values[0].pair(), span),
            Builtin::RollMany => self.add_up(first(), |this| this.roll(values[1].pair(), span), span)?,
            Builtin::RollDoubled => self.roll_doubled(values[0].pair(), span),
            Builtin::RollKeep(end) => self.roll_and_keep([first(), values[2].word()], values[1].pair(), end, span)?,
            Builtin::RollCount(comparison) => {
                let meets_mark = |this: &mut Self| {
                    let die = this.roll(values[1].pair(), span);
                    this.compare(comparison, &die.into(), &values[2], &Type::Int, span)
                };
                self.add_up(first(), meets_mark, span)?
            }
            Builtin::Times => return Ok(self.times(first(), values[1].pair(), span)),
            Builtin::Pool => return self.pool([first(); 2], values[1].pair(), End::Highest, span).map(Value::List),
            Builtin::Chance => {
                let [top, bottom] = self.probability(&values[0], &arguments[0].ty, span);
                self.builder.draw(Draw::Chance(top, bottom))
            }
            Builtin::Successes => {
                let [top, bottom] = self.probability(&values[1], &arguments[1].ty, span);
                self.add_up(first(), |this| this.builder.draw(Draw::Chance(top, bottom)), span)?
            }
            Builtin::DiceOnly => return Ok(Value::of([first(), zero])),
            Builtin::Modifier => values[0].pair()[1],
            Builtin::Lowest | Builtin::Highest => {
                let ends = self.lookups.ends_of_dice[usize::from(builtin == Builtin::Highest)];
                let end = self.builder.lookup(ends, first());
                self.builder.checked(Operator::Add, end, values[0].pair()[1], span)
            }
            Builtin::Alive => {
                let health = self.builder.load(health, first());
                self.builder.is_positive(health)
            }
            Builtin::Active => {
                let [health, out] = [health, out].map(|array| self.builder.load(array, first()));
                self.is_active(health, out)
            }
            Builtin::TemplateOf => return Ok(self.template_of(first())),
            Builtin::Summoned => self.is_summoned(first()),
            Builtin::Summon(entrance) => return self.summon(&values[0], (entrance, values[1].word()), span),
            Builtin::Position if let (Some(table), &Type::UNIT) = (self.lookups.positions, &arguments[0].ty) => {
                self.builder.lookup(table, first())
            }
            Builtin::Position => self.builder.binary(Operator::Add, first(), one),
            Builtin::SideOf => self.builder.lookup(self.lookups.side_of, first()),
            Builtin::Foes => self.builder.binary_with(Operator::Add, first(), sides),
            Builtin::Roster => {
                let offset = self.builder.frame.roster.first_roster();
                let table = self.builder.table((0..2 * offset).map(|group| offset + group % offset).collect());
                self.builder.lookup(table, first())
            }
            Builtin::Next => {
                let next = self.member(Ask::Next, first(), Some(values[1].word()))?;
                return Ok(Value::of([self.builder.query(Ask::Any, first(), None), next]));
            }
            Builtin::Units => self.builder.constant(self.builder.frame.roster.everybody()),
            Builtin::Sides => {
                let columns = [Column::Table(self.builder.table((0..sides).collect()))].into_iter().collect();
                return Ok(Value::List(List {
                    items: Store::Words(columns),
                    start: zero,
                    len: self.builder.constant(sides),
                }));
            }
            Builtin::Round => self.builder.snapshot(self.battle.round),
            Builtin::Over => self.over(),
            Builtin::KeyedTally(field) => self.read_keyed_tally(field, first(), &values[1]),
            Builtin::CopyOf(_)
            | Builtin::CopiesOf(_)
            | Builtin::StillHeld(_)
            | Builtin::BearerOf(_)
            | Builtin::AsTrait(_)
            | Builtin::WhichTrait(_)
            | Builtin::Traits(_)
            | Builtin::Lose(_)
            | Builtin::LoseCopy(_)
            | Builtin::Map(_) => unreachable!("these are of traits and maps"),
            Builtin::Winner => {
                let won = self.builder.binary_with(Operator::Less, self.battle.outcome, sides);
                return Ok(Value::of([won, self.builder.binary_with(Operator::Min, self.battle.outcome, sides - 1)]));
            }
        };
        Ok(word.into())
    }

    pub(super) fn contains(
        &mut self,
        member: &Value,
        among: &Value,
        collection: &Type,
        item: &Type,
        span: Span,
    ) -> Result<Reg> {
        Ok(match collection {
            Type::Group => self.builder.query(Ask::Has, among.word(), Some(member.word())),
            Type::Bag(_) => {
                let kind = self.kind_of(member, item);
                let copies = self.copies(among.list(), kind);
                self.builder.is_positive(copies)
            }
            Type::Range => {
                let [low, high] = among.pair();
                let [above, below] = [(low, member.word()), (member.word(), high)]
                    .map(|(a, b)| self.builder.binary(Operator::AtMost, a, b));
                self.builder.binary(Operator::Min, above, below)
            }
            _ => {
                let (found, one) = (self.builder.variable_from(Bounds::BOOL, 0), self.builder.constant(1));
                self.each(among, collection, item, &mut |this, value, exits| {
                    let same = this.compare(Comparison::Equal, member, &value, item, span);
                    this.when(same, |this| {
                        this.builder.assign(found, one);
                        this.builder.push(Statement::Break(exits.done));
                        Ok(())
                    })
                })?;
                found
            }
        })
    }
}
