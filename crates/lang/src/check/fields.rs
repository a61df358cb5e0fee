//! The parts of a declaration: its type, its first value and what it requires.

use super::effects::Restriction;
use super::{Body, builtin, sound};
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::rules::{Builtin, Expr, ExprKind, RecordKind, Room};
use crate::syntax::{self, Declaration, Name, TypeKind, TypeName};
use crate::types::{RecordId, Type};

pub(super) const NO_TRAITS: &str = "if the traits are in other files, declare `trait {}` in this one";

impl Body<'_> {
    pub(super) fn resolve_type(&self, syntax: &TypeName) -> Result<Type> {
        let ty = match &syntax.kind {
            TypeKind::Named(name) => match self.type_named(&Name { text: name.clone(), span: syntax.span })? {
                Some((_, ty)) => ty,
                None => {
                    let error = syntax.span.error(format!("no type `{name}` is declared above this"));
                    return Err(match name.as_str() {
                        "trait" => error.help(NO_TRAITS),
                        _ => error.suggest(name, self.rules.names.types.known(&self.rules.names.modules, self.module)),
                    });
                }
            },
            TypeKind::List(item, _) => self.resolve_type(item)?.list(),
            TypeKind::Bag(item) => self.resolve_type(item)?.bag(),
            TypeKind::Optional(inner) => self.resolve_type(inner)?.optional(),
            TypeKind::Table(key, entry) => match self.resolve_type(key)? {
                Type::Enum(id) => Type::Table(id, Box::new(self.resolve_type(entry)?)),
                _ => return Err(key.span.error("a table is keyed by an enum")),
            },
        };
        sound(ty, syntax.span)
    }

    /// The capacities that a type states.
    pub(super) fn room(&self, mut syntax: Option<&TypeName>) -> Result<Room> {
        let mut room = Room::default();
        while let Some(TypeName { kind, .. }) = syntax {
            syntax = match kind {
                TypeKind::List(item, capacity) => {
                    room.0.push(capacity.as_deref().map(|capacity| self.capacity(capacity)).transpose()?);
                    Some(item)
                }
                TypeKind::Table(_, entry) => Some(entry),
                _ => None,
            };
        }
        Ok(room)
    }

    pub(super) fn capacity(&self, syntax: &syntax::Expr) -> Result<i64> {
        match self.evaluate(syntax, Some(&Type::Int))?.1 {
            Datum::Int(capacity @ 1..=1000) => Ok(capacity),
            _ => Err(syntax.span.error("a capacity is from 1 to 1,000")),
        }
    }

    /// The type and first value of a variable that lasts the whole fight.
    pub(super) fn first_value(&mut self, declaration: &Declaration, owner: Option<RecordId>) -> Result<(Type, Expr)> {
        let name = &declaration.name;
        let (Some(value), None) = (&declaration.value, &declaration.least) else {
            return Err(name.span.error("a `var` has a first value and no range, as in `var stunned = 0`"));
        };
        if let Some(id) = owner {
            self.declare(&Name { text: "self".into(), span: name.span }, Type::Record(id), false)?;
        }
        let bearer = self.declare_bearer(owner, name.span)?;
        (self.owner, self.restriction) = (owner, Some(Restriction::FirstValue));
        let value = self.variable(declaration.ty.as_ref(), value)?;
        let (ty, span) = (value.ty.clone(), value.span);
        Ok(match bearer {
            Some(bearer) => (ty.clone(), Expr { kind: ExprKind::Let(1, Box::new(bearer), Box::new(value)), ty, span }),
            None => (ty, value),
        })
    }

    /// In a trait, local 1 is `bearer`. Gives what that stands for.
    fn declare_bearer(&mut self, owner: Option<RecordId>, span: Span) -> Result<Option<Expr>> {
        let Some(RecordKind::TraitCopies(number)) = owner.map(|id| self.rules.record(id).kind) else { return Ok(None) };
        let ty = Type::Record(self.rules.traits[number].bearer);
        self.declare(&Name { text: "bearer".into(), span }, ty.clone(), false)?;
        Ok(Some(builtin(Builtin::BearerOf(number), [self.local(0, span)], ty, span)))
    }

    pub(super) fn requirement(&mut self, condition: &syntax::Expr, owner: RecordId) -> Result<Expr> {
        self.declare(&Name { text: "self".into(), span: condition.span }, Type::Record(owner), false)?;
        (self.owner, self.restriction) = (Some(owner), Some(Restriction::Requirement));
        self.condition(condition)
    }
}
