//! Tallies: declares them, adds to them, and reads them by key.

use super::effects::Restriction;
use super::{Body, builtin};
use crate::diagnostic::{Result, Span};
use crate::rules::*;
use crate::syntax::{self, Declaration};
use crate::types::{RecordId, Type};

impl Body<'_> {
    /// The type after `by`, if there is one.
    pub(super) fn tally_key(&self, owner: RecordId, declaration: &Declaration) -> Result<Option<Type>> {
        if owner != RecordId::UNIT || declaration.ty.is_some() || declaration.value.is_some() {
            return Err(declaration.name.span.error("a tally belongs to `unit`, and has no type and no value"));
        }
        let Some(syntax) = &declaration.key else { return Ok(None) };
        let key = self.resolve_type(syntax)?;
        match (&key, self.rules.kind_of(&key)) {
            (Type::Enum(_), _) => Ok(Some(key)),
            (&Type::Record(id), RecordKind::Plain | RecordKind::AnyTrait | RecordKind::Cell)
                if self.rules.record(id).name_field().is_some() =>
            {
                Ok(Some(key))
            }
            _ => Err(syntax
                .span
                .error("a tally goes by an enum, `unit`, `side`, `trait`, or a record that has a `name`")),
        }
    }

    /// The unit, the field and the key of `u.damage` or `u.damage[card]`, if that is a tally.
    fn tally_in<'s>(&mut self, syntax: &'s syntax::Expr) -> Result<Option<(Expr, usize, Option<&'s syntax::Expr>)>> {
        let (whole, key) = match &syntax.kind {
            syntax::ExprKind::Index(whole, key) => (&**whole, Some(&**key)),
            _ => (syntax, None),
        };
        let syntax::ExprKind::Field(owner, name) = &whole.kind else { return Ok(None) };
        let field = self.field_named(RecordId::UNIT, name)?.map(|(_, field)| field);
        let is_tally =
            |field: &usize| matches!(self.rules.record(RecordId::UNIT).fields[*field].kind, FieldKind::Tally);
        let Some(field) = field.filter(is_tally) else { return Ok(None) };
        let unit = self.plain(owner, Some(&Type::UNIT))?;
        Ok((unit.ty == Type::UNIT).then_some((unit, field, key)))
    }

    fn key_type(&self, field: usize, key: &syntax::Expr) -> Result<Type> {
        let Field { name, tally_key, .. } = &self.rules.record(RecordId::UNIT).fields[field];
        let help = format!("declare one, as in `tally {name} by Card`");
        tally_key.clone().ok_or_else(|| key.span.error(format!("`{name}` has no key")).help(help))
    }

    /// `target += amount`, if the target is a tally. A key that is `none` adds only to the total.
    pub(super) fn add_to_tally(
        &mut self,
        target: &syntax::Expr,
        amount: &syntax::Expr,
        span: Span,
    ) -> Result<Option<Statement>> {
        let Some((unit, field, key)) = self.tally_in(target)? else { return Ok(None) };
        self.note_effect(Effect::Change, span);
        let key = key.map(|key| self.key_or_own_trait(key, &self.key_type(field, key)?.optional())).transpose()?;
        Ok(Some(Statement::Tally { unit, field, key, amount: self.typed(amount, &Type::Int)? }))
    }

    /// A copy of a trait, such as `self`, stands for that trait.
    fn key_or_own_trait(&mut self, syntax: &syntax::Expr, ty: &Type) -> Result<Expr> {
        let key = self.expression(syntax, Some(ty))?;
        match self.rules.kind_of(&key.ty) {
            RecordKind::TraitCopies(number) if self.rules.is_trait(ty.present()) => {
                self.convert(builtin(Builtin::WhichTrait(number), [key], ty.present().clone(), syntax.span), ty)
            }
            _ => self.convert(key, ty),
        }
    }

    pub(super) fn may_read_tallies(&self) -> bool {
        self.cast.is_some() || self.restriction == Some(Restriction::Expectation)
    }

    /// `u.damage[card]` in a measure.
    pub(super) fn keyed_tally(&mut self, syntax: &syntax::Expr) -> Result<Option<Expr>> {
        if !self.may_read_tallies() {
            return Ok(None);
        }
        let Some((unit, field, Some(key))) = self.tally_in(syntax)? else { return Ok(None) };
        let key = self.typed(key, &self.key_type(field, key)?)?;
        self.found.tallies.push(field);
        Ok(Some(builtin(Builtin::KeyedTally(field), [unit, key], Type::Int, syntax.span)))
    }
}
