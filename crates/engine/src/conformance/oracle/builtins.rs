//! The built-in functions, operators and fields.

use warodds_lang::diagnostic::Span;
use warodds_lang::dice::{Dice, doubled_inside};
use warodds_lang::rules::{Arithmetic, Builtin, End};
use warodds_lang::types::Type;

use super::arithmetic::{abs, add, calculate, compare, number, square_root, whole};
use super::queries::counted;
use super::value::{Among, Group, Value};
use super::{Fight, Run, failure, reals};

impl Fight<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Value], ty: &Type, span: Span) -> Run<Value> {
        let [first, second] = [0, 1].map(|place| arguments.get(place).unwrap_or(&Value::Unset));
        if let Value::Real(real) = first
            && let Some(result) = reals::function(builtin, real.0, second, span)
        {
            return result;
        }
        Ok(match builtin {
            Builtin::Arithmetic(operator) => self.operate(operator, [first, second], ty, span)?,
            Builtin::Compare(comparison) => Value::Bool(compare(comparison, first, second)),
            Builtin::Not => Value::Bool(!first.holds()),
            Builtin::Abs => abs(first, span)?,
            Builtin::Floor => Value::Int(first.number().floor().to_integer()),
            Builtin::Ceil => Value::Int(first.number().ceil().to_integer()),
            Builtin::Nearest => Value::Int(first.number().round().to_integer()),
            Builtin::Power => power(first, second.int(), span)?,
            Builtin::Root => square_root(first.number(), span)?,
            Builtin::Ln | Builtin::Exp => panic!("{first:?} is no real"),
            Builtin::Range => Value::Range(first.int(), second.int()),
            Builtin::Contains => Value::Bool(self.contains(second, first)),

            Builtin::Copies => Value::Int(first.items().iter().filter(|&item| item == second).count() as i64),
            Builtin::Union => self.bag([first.items(), second.items()].concat(), ty),
            Builtin::Without => {
                let mut items = first.items().to_vec();
                for item in second.items() {
                    _ = items.iter().position(|other| other == item).map(|place| items.remove(place));
                }
                Value::Bag(items)
            }
            Builtin::RollFace => self.face(first, span)?,
            Builtin::RollFaces => {
                let faces = counted(1, first.int())?.iter().map(|_| self.face(second, span)).collect::<Run<_>>()?;
                self.bag(faces, ty)
            }

            Builtin::ToBag => self.bag(first.items().to_vec(), ty),
            Builtin::ToNumber => number(first.int().into())?,
            Builtin::ToReal => reals::of_exact(first),
            Builtin::ToDice => Value::Dice(Dice::flat(first.int())),
            Builtin::ToGroup => Value::active(Among::Side(first.row())),
            Builtin::Absent => Value::None,
            Builtin::Unwrap if *first == Value::None => return Err(failure(span, "at this point")),
            Builtin::Wrap | Builtin::Unwrap => first.clone(),
            Builtin::IsPresent => Value::Bool(*first != Value::None),

            Builtin::Roll => Value::Int(match *first {
                Value::Range(low, high) if low > high => return Err(failure(span, "rolls a range")),
                Value::Range(low, high) => self.chance.one_of(counted(low, high)?)?,
                _ => self.chance.roll(first.dice(), span)?,
            }),
            Builtin::RollMany => {
                let mut sum = 0;
                for _ in counted(1, first.int())? {
                    sum = add(sum, self.chance.roll(second.dice(), span)?, span)?;
                }
                Value::Int(sum)
            }
            Builtin::RollDoubled => {
                let dice = first.dice();
                let parts = match doubled_inside(&dice.notation) {
                    Some(faces) => vec![faces.expect("the generator's dice are small")],
                    None => vec![dice.faces.clone(); 2],
                };
                let mut sum = dice.modifier;
                for faces in parts {
                    sum = add(sum, self.chance.roll(&Dice { faces, modifier: 0, ..dice.clone() }, span)?, span)?;
                }
                Value::Int(sum)
            }
            Builtin::Pool => Value::Items(self.pool(first, second, span)?),
            Builtin::RollKeep(end) => {
                let mut rolls = self.pool(first, second, span)?;
                if end == End::Lowest {
                    rolls.reverse();
                }
                let mut kept = rolls.iter().take(arguments[2].int().max(0) as usize);
                Value::Int(kept.try_fold(0, |sum, roll| add(sum, roll.int(), span))?)
            }
            Builtin::RollCount(comparison) => {
                let rolls = self.pool(first, second, span)?;
                Value::Int(rolls.iter().filter(|roll| compare(comparison, roll, &arguments[2])).count() as i64)
            }
            Builtin::Times => {
                Value::Dice(second.dice().times(first.int()).map_err(|_| failure(span, "too many dice"))?)
            }
            Builtin::Chance => Value::Bool(self.chance.succeeds(reals::share(first)?)?),
            Builtin::Successes => {
                let mut successes = 0;
                for _ in counted(1, first.int())? {
                    successes += i64::from(self.chance.succeeds(reals::share(second)?)?);
                }
                Value::Int(successes)
            }

            Builtin::DiceOnly => Value::Dice(Dice { modifier: 0, ..first.dice().clone() }),
            Builtin::Modifier => Value::Int(first.dice().modifier),
            Builtin::Lowest => Value::Int(add(first.dice().faces.lowest(), first.dice().modifier, span)?),
            Builtin::Highest => Value::Int(add(first.dice().faces.highest(), first.dice().modifier, span)?),

            Builtin::Alive => Value::Bool(self.world.health(first.row()) > 0),
            Builtin::Active => Value::Bool(self.world.is_active(first.row())),
            Builtin::TemplateOf => {
                let unit = self.setup.sides.iter().flat_map(|side| &side.units).nth(first.row()).unwrap();
                unit.template
                    .map_or(Value::None, |template| Value::Template(self.setup.catalog.templates[template].clone()))
            }
            Builtin::Summoned => Value::Bool(!self.setup.starts()[first.row()]),
            Builtin::Summon(entrance) => self.summon(first, entrance, second.row(), span)?,
            Builtin::Position => Value::Int(first.row() as i64 + 1),
            Builtin::SideOf => Value::Row(self.world.side_of[first.row()]),
            Builtin::Foes => Value::active(Among::FoesOf(first.row())),
            Builtin::Roster => Value::Group(Group { only_active: false, ..first.group() }),
            Builtin::Next => {
                let mut round = self.world.after(Some(second.row())).iter().chain(&self.world.order).copied();
                let next = round.find(|&unit| self.world.is_in(first.group(), unit));
                next.map_or(Value::None, Value::Row)
            }
            Builtin::Units => Value::active(Among::Everybody),
            Builtin::Sides => Value::Items((0..self.setup.sides.len()).map(Value::Row).collect()),
            Builtin::Round => Value::Int(self.world.round),
            Builtin::Over => Value::Bool(self.world.is_over()),
            Builtin::KeyedTally(field) => Value::Int(self.keyed_tally(field, first.row(), second)),
            Builtin::WordOf => panic!("only an outline has this"),
            Builtin::CopyOf(_)
            | Builtin::CopiesOf(_)
            | Builtin::StillHeld(_)
            | Builtin::BearerOf(_)
            | Builtin::AsTrait(_)
            | Builtin::WhichTrait(_)
            | Builtin::Traits(_)
            | Builtin::Lose(_)
            | Builtin::LoseCopy(_) => self.trait_function(builtin, arguments)?,
            Builtin::Map(function) => self.map_function(function, arguments)?,
            Builtin::Winner => self.world.winner.map_or(Value::None, Value::Row),
        })
    }

    /// `ty` is that of the result.
    pub(super) fn operate(
        &self,
        operator: Arithmetic,
        [left, right]: [&Value; 2],
        ty: &Type,
        span: Span,
    ) -> Run<Value> {
        let (&Value::Variant(variant), &Type::Enum(id)) = (left, ty) else {
            return calculate(operator, left, right, span);
        };
        let steps = i128::from(right.int()) * if operator == Arithmetic::Add { 1 } else { -1 };
        Ok(Value::Variant((variant as i128 + steps).clamp(0, self.rules.variants(id).len() as i128 - 1) as usize))
    }

    fn face(&mut self, die: &Value, span: Span) -> Run<Value> {
        if die.items().is_empty() { Err(failure(span, "no faces")) } else { self.chance.one_of(die.items().to_vec()) }
    }

    /// Highest first.
    fn pool(&mut self, count: &Value, dice: &Value, span: Span) -> Run<Vec<Value>> {
        let mut rolls = Vec::new();
        for _ in counted(1, count.int())? {
            rolls.push(Value::Int(self.chance.roll(dice.dice(), span)?));
        }
        rolls.sort_by(|left, right| right.order(left));
        Ok(rolls)
    }

    pub(super) fn contains(&self, collection: &Value, member: &Value) -> bool {
        match *collection {
            Value::Group(group) => self.world.is_in(group, member.row()),
            Value::Range(low, high) => (low..=high).contains(&member.int()),
            _ => collection.items().contains(member),
        }
    }
}

fn power(base: &Value, times: i64, span: Span) -> Run<Value> {
    if times < 0 {
        return Err(failure(span, "power is negative"));
    }
    let mut product = whole(1, base);
    for _ in counted(1, times)? {
        product = calculate(Arithmetic::Multiply, &product, base, span)?;
    }
    Ok(product)
}
