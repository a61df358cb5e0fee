//! Calls of the rules' own functions and of the built-in ones.

use super::effects::Deed;
use super::scope::{Callee, USAGE};
use super::{Body, builtin};
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::fitted;
use crate::rules::*;
use crate::syntax::{self, Name};
use crate::types::Type;

impl Body<'_> {
    pub(super) fn call(&mut self, name: &Name, arguments: &[syntax::Expr], span: Span) -> Result<Expr> {
        let id = match (self.base.filter(|_| name.text == "base"), self.callee(name)?) {
            (Some(id), _) | (_, Some(Callee::Function(id))) => id,
            _ => return self.call_builtin(name, arguments, span),
        };
        let function = &self.rules.functions[id];
        if arguments.len() != function.parameters.len() {
            let (wanted, given) = (function.parameters.len(), arguments.len());
            let values = if wanted == 1 { "value" } else { "values" };
            let error = span.error(format!("`{}` takes {wanted} {values}, not {given}", name.text));
            return Err(error.help(format!("it is `{}`", self.rules.signature(function))));
        }
        self.note(Deed::Call(id), span);
        let arguments = arguments.iter().zip(&function.parameters).map(|(argument, (_, ty))| self.typed(argument, ty));
        let arguments = arguments.collect::<Result<_>>().map(fitted).map_err(|error| {
            match USAGE.iter().any(|(known, _)| *known == name.text) {
                true => error
                    .help(format!("your own `{0}` hides the built-in `{0}` here: rename it to have both", name.text)),
                false => error,
            }
        });
        Ok(Expr { kind: ExprKind::Call(id, arguments?), ty: function.returns.clone(), span })
    }

    fn summon(&mut self, template: &syntax::Expr, place: &syntax::Expr, span: Span) -> Result<Expr> {
        if self.rules.most_summons.is_none() {
            let error = span.error("these rules do not say how many summons there can be");
            return Err(error.help("add a line such as `summons up to 5`, for those of one name on a side at once"));
        }
        self.note_effect(Effect::Change, span);
        let ty = Type::Template.optional();
        // An optional hint binds both arms of an `if`, and those may be units.
        let is_none = matches!(template.kind, syntax::ExprKind::Literal(Datum::None));
        let mut template = self.expression(template, Some(if is_none { &ty } else { ty.present() }))?;
        if *template.ty.present() == Type::UNIT {
            self.note(Deed::CopyUnit, span);
            template = builtin(Builtin::TemplateOf, [self.convert(template, &Type::UNIT)?], ty.clone(), span);
        }
        let template = self.convert(template, &ty)?;
        let (entrance, place) = match &place.kind {
            syntax::ExprKind::Labelled(label, unit) if label.text == "after" => {
                (Entrance::After, self.typed(unit, &Type::UNIT)?)
            }
            syntax::ExprKind::Labelled(label, unit) if label.text == "before" => {
                (Entrance::Before, self.typed(unit, &Type::UNIT)?)
            }
            _ => (Entrance::Last, self.typed(place, &Type::SIDE)?),
        };
        Ok(builtin(Builtin::Summon(entrance), [template, place], Type::UNIT.optional(), span))
    }

    fn call_builtin(&mut self, name: &Name, arguments: &[syntax::Expr], span: Span) -> Result<Expr> {
        if matches!(name.text.as_str(), "roll" | "roll_doubled" | "pool" | "chance" | "successes") {
            self.note_effect(Effect::Chance, span);
        }
        if matches!(name.text.as_str(), "draw" | "take" | "insert")
            && let Some(change) = self.call_that_changes(&name.text, arguments, span)?
        {
            return Ok(change);
        }
        if let Some(call) = self.call_map(name, arguments, span)? {
            return Ok(call);
        }
        let of_traits = match name.text.as_str() {
            "give" => self.call_give(arguments, span)?,
            "lose" => self.call_lose(arguments, span)?,
            _ => None,
        };
        if let Some(call) = of_traits {
            return Ok(call);
        }
        let mut plain = |which, parameters: &[Type], ty| {
            let arguments = arguments.iter().zip(parameters).map(|(argument, ty)| self.typed(argument, ty));
            Ok(builtin(which, fitted(arguments.collect::<Result<_>>()?), ty, span))
        };
        match (name.text.as_str(), arguments) {
            ("roll", [count, die]) => {
                let (count, die) = (self.typed(count, &Type::Int)?, self.plain(die, Some(&Type::Dice))?);
                self.roll_many(count, die, span)
            }
            ("roll_doubled", [_]) => plain(Builtin::RollDoubled, &[Type::Dice], Type::Int),
            ("pool", [_, _]) => plain(Builtin::Pool, &[Type::Int, Type::Dice], Type::Int.list()),
            ("chance", [share]) => Ok(builtin(Builtin::Chance, [self.share(share)?], Type::Bool, span)),
            ("successes", [tries, share]) => {
                let arguments = [self.typed(tries, &Type::Int)?, self.share(share)?];
                Ok(builtin(Builtin::Successes, arguments, Type::Int, span))
            }
            ("next", [_, _]) => plain(Builtin::Next, &[Type::Group, Type::UNIT], Type::UNIT.optional()),
            ("ln", [_]) => plain(Builtin::Ln, &[Type::Real], Type::Real),
            ("exp", [_]) => plain(Builtin::Exp, &[Type::Real], Type::Real),
            ("real", [value]) => self.typed(value, &Type::Real),
            (name @ ("floor" | "ceil" | "round" | "sqrt"), [value]) => {
                let value = self.plain(value, Some(&Type::Number)).and_then(|value| self.number_or_real(value))?;
                let (which, ty) = match name {
                    "floor" => (Builtin::Floor, Type::Int),
                    "ceil" => (Builtin::Ceil, Type::Int),
                    "round" => (Builtin::Nearest, Type::Int),
                    _ => (Builtin::Root, value.ty.clone()),
                };
                Ok(builtin(which, [value], ty, span))
            }
            ("pow", [base, exponent]) => self.power(base, exponent, span),
            ("summon", [template, place]) => self.summon(template, place, span),
            ("roll", [what]) => self.roll(what, span),
            ("roll", [count, dice, option]) => self.roll_with_option([count, dice, option], span),
            ("clamp", [value, least, most]) => {
                let [value, least, most] = [self.numeric(value)?, self.numeric(least)?, self.numeric(most)?];
                self.arithmetic(Arithmetic::Min, self.arithmetic(Arithmetic::Max, value, least, span)?, most, span)
            }
            ("chance", [hits, faces]) => {
                let (hits, faces) = (self.numeric(hits)?, self.numeric(faces)?);
                Ok(builtin(
                    Builtin::Chance,
                    [self.arithmetic(Arithmetic::Divide, hits, faces, span)?],
                    Type::Bool,
                    span,
                ))
            }
            ("abs", [value]) => self.numeric(value).map(|value| builtin(Builtin::Abs, [value.clone()], value.ty, span)),
            ("min" | "max", [first, rest @ ..]) if (1..20).contains(&rest.len()) => {
                let operator = if name.text == "min" { Arithmetic::Min } else { Arithmetic::Max };
                rest.iter().try_fold(self.numeric(first)?, |best, next| {
                    let next = self.numeric(next)?;
                    self.arithmetic(operator, best, next, span)
                })
            }
            (other, _) => match (Reduction::named(other), arguments, USAGE.iter().find(|(known, _)| *known == other)) {
                (Some(reduction), [source], _) => self.reduce_whole(reduction, name, source, span),
                (_, _, Some((_, usage))) => Err(span.error(format!("`{other}` is called as {usage}"))),
                (Some(_), ..) => {
                    Err(span.error(format!("`{other}` is called as `{other}(group)` or `{other}(u in group where …)`")))
                }
                (None, ..) => {
                    let own = self.rules.names.functions.known(&self.rules.names.modules, self.module);
                    let known =
                        own.chain(USAGE.map(|(known, _)| known)).chain(Reduction::NAMES.map(|(known, _)| known));
                    let error = name.span.error(format!("there is no function `{other}`")).suggest(other, known);
                    if other == "log" {
                        return Err(error.help("the natural logarithm is `ln(x)`"));
                    }
                    if other == "base" {
                        return Err(error.help("only a `replace fn` has a `base`"));
                    }
                    Err(self.or_out_of_sight(error, self.rules.names.functions.origins(other)))
                }
            },
        }
    }
}
