//! The type, range and default of a stat. A default is a constant, or a formula on the stats above it.

use super::checker::Checker;
use super::effects::{Deed, Restriction, Use};
use super::expressions::choice;
use super::{Body, builtin};
use crate::datum::{Adjustment, Datum};
use crate::diagnostic::Result;
use crate::rules::*;
use crate::syntax::{self, Declaration, Name};
use crate::types::{RecordId, Type};

impl Body<'_> {
    /// The stat of a record that `may_be_made` in a fight can be a unit or a side.
    pub(super) fn typed_default(&self, declaration: &Declaration, may_be_made: bool) -> Result<(Type, Stat)> {
        let declared = declaration.ty.as_ref().map(|ty| self.resolve_type(ty)).transpose()?;
        let (ty, default) = match (&declaration.value, declared) {
            (_, Some(ty)) if is_switch(declaration, &ty) => (ty, Some(Datum::None)),
            (Some(value), declared) => self.evaluate(value, declared.as_ref()).map(|(ty, datum)| (ty, Some(datum)))?,
            (None, Some(ty)) => (ty.clone(), matches!(ty, Type::Optional(_)).then_some(Datum::None)),
            (None, None) => {
                return Err(declaration.name.span.error("this needs a type or a value, as in `: int` or `= 0`"));
            }
        };
        let is_allowed = may_be_made && matches!(*ty.present(), Type::UNIT | Type::SIDE | Type::Group);
        if !is_allowed && matches!(*ty.innermost(), Type::UNIT | Type::SIDE | Type::Group | Type::Range) {
            let place = declaration.ty.as_ref().map_or(declaration.name.span, |ty| ty.span);
            let error =
                place.error(format!("{} exists only in a fight, so this must be a `var`", self.quoted(ty.innermost())));
            return Err(if *ty.innermost() == Type::UNIT {
                error.help("a unit to summon is a `template`")
            } else {
                error
            });
        }
        self.stat(declaration, &ty, default).map(|stat| (ty, stat))
    }

    fn stat(&self, declaration: &Declaration, ty: &Type, default: Option<Datum>) -> Result<Stat> {
        let end =
            |end: &Option<syntax::Expr>| end.as_ref().map(|end| self.evaluate(end, Some(&Type::Number))).transpose();
        let [least, most] = [end(&declaration.least)?, end(&declaration.most)?].map(|end| end?.1.as_fraction());
        if least.is_some() && !(ty.innermost().is_numeric() || *ty.innermost() == Type::Dice) {
            let place = declaration.ty.as_ref().map_or(declaration.name.span, |ty| ty.span);
            return Err(place.error("only numbers and dice can be kept to a range"));
        }
        let stat = Stat { default, least, most, is_switch: is_switch(declaration, ty) };
        match stat.default.as_ref().and_then(|default| stat.breach(default)) {
            Some(range) => Err(declaration.name.span.error(format!("its own default is not {range}"))),
            None => Ok(stat),
        }
    }

    /// `None` if it reads no stat and no param.
    fn formula(&mut self, record: RecordId, declaration: &Declaration, syntax: &syntax::Expr) -> Result<Option<Expr>> {
        let name = if record == RecordId::PARAMS { "" } else { "self" };
        self.declare(&Name { text: name.into(), span: syntax.span }, Type::Record(record), false)?;
        (self.owner, self.restriction) = ((record != RecordId::PARAMS).then_some(record), Some(Restriction::Default));
        let formula = match &declaration.ty {
            Some(ty) => self.typed(syntax, &self.resolve_type(ty)?)?,
            None => self.expression(syntax, None)?,
        };
        if !self.found.uses.iter().any(|used| matches!(used.deed, Deed::Read(_))) {
            return Ok(None);
        }
        match formula.ty {
            Type::Int | Type::Number | Type::Real | Type::Bool | Type::Dice | Type::Text | Type::Enum(_) => {
                Ok(Some(formula))
            }
            _ => Err(syntax.span.error(format!("a default of type {} must be a constant", self.quoted(&formula.ty)))),
        }
    }

    /// That a stat is in its range, as a condition on local 0.
    fn within_range(&mut self, (record, field): (RecordId, usize), stat: &Stat, formula: &Expr) -> Result<Expr> {
        let (ty, span) = (&formula.ty, formula.span);
        let owner = Box::new(Expr { kind: ExprKind::Local(0), ty: Type::Record(record), span });
        let value = Expr { kind: ExprKind::Stat(owner, record, field), ty: ty.clone(), span };
        let mut holds = self.constant(Type::Bool, Datum::Bool(true), span);
        let ends =
            [(stat.least, Comparison::AtLeast, Builtin::Lowest), (stat.most, Comparison::AtMost, Builtin::Highest)];
        for (end, comparison, extreme) in ends {
            let Some(end) = end else { continue };
            let value =
                if *ty == Type::Dice { builtin(extreme, [value.clone()], Type::Int, span) } else { value.clone() };
            let value = self.number_or_real(value)?;
            let end = self.constant(Type::Number, Datum::Number(end), span);
            let sides = [value.clone(), self.convert(end, &value.ty)?];
            let no = self.constant(Type::Bool, Datum::Bool(false), span);
            holds = choice(holds, builtin(Builtin::Compare(comparison), sides, Type::Bool, span), no, span);
        }
        Ok(holds)
    }
}

impl Checker<'_> {
    pub fn default_or_formula(
        &mut self,
        record: RecordId,
        declaration: &Declaration,
    ) -> Result<(Type, Stat, Option<Expr>)> {
        let may_be_made = record > RecordId::PARAMS;
        let (error, syntax) =
            match (self.with_body(|body| body.typed_default(declaration, may_be_made)), &declaration.value) {
                (Err(error), Some(syntax)) => (error, syntax),
                (constant, _) => return constant.map(|(ty, stat)| (ty, stat, None)),
            };
        let formula = match self.with_body(|body| body.formula(record, declaration, syntax)) {
            // A list or a record is a constant or nothing, so the first error says more.
            Err(_) if matches!(syntax.kind, syntax::ExprKind::List(_) | syntax::ExprKind::Record(..)) => None,
            formula => formula?,
        };
        let formula = formula.ok_or(error)?;
        let stat = self.body().stat(declaration, &formula.ty, Some(Datum::Derived(Adjustment::NONE)))?;
        Ok((formula.ty.clone(), stat, Some(formula)))
    }

    /// Replaces any earlier formula, since `health` can be declared again.
    pub fn set_formula(&mut self, (record, field): (RecordId, usize), formula: Option<Expr>) -> Result<()> {
        self.rules.formulas.retain(|&(owner, stat, _)| (owner, stat) != (record, field));
        let Some(formula) = formula else { return Ok(()) };
        let is_early = |used: &&Use| {
            used.deed == Deed::Read(Lasting::Field(record, field)) && used.restriction == Some(Restriction::Default)
        };
        if let Some(used) = self.uses.iter().find(is_early) {
            return Err(used
                .span
                .error("this reads `health` before that is worked out")
                .help("declare `health` above it"));
        }
        let Field { kind: FieldKind::Stat(stat), name, .. } = self.rules.record(record).fields[field].clone() else {
            unreachable!("only a stat has a default")
        };
        if let Some(range) = stat.range() {
            let holds = self.with_body(|body| body.within_range((record, field), &stat, &formula))?;
            let name = if (record, field) == (RecordId::UNIT, unit_field::START_HEALTH) { "health" } else { &name };
            self.rules.records[record.0].requirements.push((holds, format!("its `{name}` must work out as {range}")));
        }
        self.rules.formulas.push((record, field, formula));
        Ok(())
    }
}

/// As in `blast: int? = false`.
fn is_switch(declaration: &Declaration, ty: &Type) -> bool {
    let is_off = |value: &syntax::Expr| matches!(value.kind, syntax::ExprKind::Literal(Datum::Bool(false)));
    *ty == Type::Int.optional() && declaration.value.as_ref().is_some_and(is_off)
}
