//! Works out expressions, from left to right.

use warodds_lang::rules::{Expr, ExprKind, Owner};
use warodds_lang::types::Type;

use super::places::entry;
use super::queries::counted;
use super::statements::Flow;
use super::value::Value;
use super::{Fight, Node, Run, failure};

impl Fight<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Run<Value> {
        self.step()?;
        (self.watch)(Node::Expression(expr));
        Ok(match &expr.kind {
            ExprKind::Word(word) => Value::of_word(*word, &expr.ty),
            ExprKind::Constant(id) => self.world.constants[*id].clone(),
            ExprKind::Local(local) => self.locals[*local].clone(),
            ExprKind::Let(local, value, body) => {
                let value = self.value(value)?;
                self.bind(*local, value);
                self.value(body)?
            }
            ExprKind::Read(place) => {
                let found = self.locate(place)?;
                self.get(&found).expect("it has just been found")
            }
            ExprKind::Stat(owner, record, field) => {
                let owner = self.value(owner)?;
                self.world.stat(&owner, *record, *field)
            }
            ExprKind::Make(base, _, stats) => {
                let mut made = self.value(base)?;
                for (field, value) in stats {
                    made = made.with_stat(*field, self.value(value)?);
                }
                made
            }
            ExprKind::Change(change, place, ty, arguments) => {
                let arguments = self.values(arguments)?;
                self.change(*change, (place, ty), &arguments, expr.span)?
            }
            ExprKind::Index(owner, index) => {
                let (owner, key) = (self.value(owner)?, self.value(index)?);
                owner.items()[entry(&owner, &key, index.span)?].clone()
            }
            ExprKind::List(items) => Value::Items(self.values(items)?),
            ExprKind::Builtin(builtin, arguments) => {
                let arguments = self.values(arguments)?;
                self.builtin(*builtin, &arguments, &expr.ty, expr.span)?
            }
            ExprKind::If(condition, yes, no) => {
                let taken = if self.value(condition)?.holds() { yes } else { no };
                self.value(taken)?
            }
            ExprKind::OrElse(optional, fallback) => match self.value(optional)? {
                Value::None => self.value(fallback)?,
                value => value,
            },
            ExprKind::Call(function, arguments) => self.call(*function, arguments)?,
            ExprKind::Raise(number, event) => self.raise(*number, event)?,
            ExprKind::Give(gift) => Value::Bool(self.give(gift, expr.span)?),
            ExprKind::Query(reduction, query) => self.reduce(*reduction, query, expr)?,
            ExprKind::Choose { decision, options, default, owner } => match self.scripted(*decision) {
                Some(answer) => {
                    let options = self.value(options)?;
                    let chosen = self.option(&options, answer, expr.ty.present());
                    chosen.ok_or_else(|| failure(expr.span, "not one of the options"))?
                }
                None if self.passes(*decision) && *default.ty.present() != default.ty => Value::None,
                None => {
                    let default = self.value(default)?;
                    match owner.as_ref().filter(|_| !self.setup.best.is_empty()) {
                        Some(owner) => self.owned_choice((*decision, owner), options, default)?,
                        None => default,
                    }
                }
            },
        })
    }

    fn values(&mut self, exprs: &[Expr]) -> Run<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn call(&mut self, function: usize, arguments: &[Expr]) -> Run<Value> {
        let arguments = self.values(arguments)?;
        self.call_with(function, arguments)
    }

    pub(super) fn call_with(&mut self, function: usize, arguments: Vec<Value>) -> Run<Value> {
        let callers = std::mem::replace(&mut self.locals, arguments);
        let flow = self.block(&self.rules.functions[function].body);
        self.locals = callers;
        Ok(if let Flow::Return(value) = flow? { value } else { Value::Unset })
    }

    fn owned_choice(&mut self, (decision, owner): (usize, &Owner), options: &Expr, default: Value) -> Run<Value> {
        let who = self.value(&owner.who)?.row();
        let side = if owner.who.ty == Type::UNIT { self.world.side_of[who] } else { who };
        let taken =
            if self.setup.best.contains(&side) { self.best_choice((side, owner), options, default)? } else { default };
        self.note_choice(decision, [who, side], &taken);
        Ok(taken)
    }

    fn best_choice(&mut self, (side, owner): (usize, &Owner), options: &Expr, default: Value) -> Run<Value> {
        let options = match self.value(options)? {
            Value::Group(group) => {
                self.world.units().filter(|&unit| self.world.is_in(group, unit)).map(Value::Row).collect()
            }
            Value::Range(low, high) => counted(low, high)?.into_iter().map(Value::Int).collect(),
            list => list.items().to_vec(),
        };
        let mut distinct = vec![default];
        for option in options.into_iter().chain(owner.may_pass.then_some(Value::None)) {
            if !distinct.contains(&option) {
                distinct.push(option);
            }
        }
        self.chance.chosen_by(side, distinct)
    }

    fn this_move(&self, decision: usize) -> Option<i32> {
        self.setup.moves.get(decision)?.get(usize::try_from(self.world.round - 1).ok()?).copied()
    }

    fn scripted(&self, decision: usize) -> Option<usize> {
        self.this_move(decision)?.try_into().ok()
    }

    fn passes(&self, decision: usize) -> bool {
        self.this_move(decision) == Some(crate::PASS)
    }

    fn option(&self, options: &Value, answer: usize, ty: &Type) -> Option<Value> {
        match *ty {
            _ if self.rules.is_nameless(ty) => {
                options.items().get(self.setup.catalog.numbers[answer] as usize - 1).cloned()
            }
            Type::Record(id) if ty.can_be_named() => {
                let (field, name) =
                    (self.rules.record(id).name_field()?, Value::Text(self.setup.catalog.answers[answer].clone()));
                options.items().iter().find(|option| self.world.stat(option, id, field) == name).cloned()
            }
            Type::Int => {
                Some(Value::Int(self.setup.catalog.numbers[answer])).filter(|answer| self.contains(options, answer))
            }
            _ => Some(Value::of_word(answer as i64, ty)).filter(|answer| self.contains(options, answer)),
        }
    }
}
