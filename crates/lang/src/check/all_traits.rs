//! What holds for every trait: the stats that they share, when they are suppressed, and what a `trait` carries.

use super::checker::Checker;
use super::effects::{Deed, Restriction};
use super::expressions::choice;
use super::{Body, builtin, word};
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::rules::*;
use crate::syntax::{self, Declaration, Name, Role};
use crate::types::{RecordId, Type};

impl Checker<'_> {
    pub fn add_shared_stats(&mut self, syntax: &syntax::AllTraits, is_above_all: bool) -> Result<()> {
        let any = self.rules.any_trait.expect("this declares the type");
        for field in &syntax.fields {
            let span = field.name.span;
            if !is_above_all {
                return Err(span.error("the stats that all traits share are declared above the first trait"));
            }
            self.add_trait_field(any, field)?;
            let added = self.rules.records[any.0].fields.last_mut().filter(|_| field.role == Role::Stat);
            let Some(Field { key, ty, kind: FieldKind::Stat(stat), .. }) = added else {
                return Err(span.error("all traits can share a stat, but not a `var`"));
            };
            let is_plain = ty.is_numeric() || matches!(ty.present(), Type::Bool | Type::Text | Type::Enum(_));
            if !is_plain || matches!(stat.default, Some(Datum::Derived(_))) {
                return Err(span.error("a stat that all traits share is a constant number, bool, text or enum's value"));
            }
            // Only the rules say what kind of thing a trait is, so a scenario has no key for it.
            key.clear();
        }
        Ok(())
    }

    /// If `declaration` is of a stat that all traits share, this gives that the trait's own value, and says so.
    pub fn set_shared_stat(&mut self, stats: RecordId, declaration: &Declaration) -> Result<bool> {
        let (body, shared) = (self.body(), trait_field::BUILT_IN..self.rules.shared_trait_fields());
        let Some((_, field)) = body.field_named(stats, &declaration.name)?.filter(|(_, field)| shared.contains(field))
        else {
            return Ok(false);
        };
        let Name { text, span } = &declaration.name;
        let (Some(value), None, Role::Stat) = (&declaration.value, &declaration.ty, declaration.role) else {
            return Err(span.error(format!("all traits have `{text}`, so write just `{text} = …`")));
        };
        let datum = body.evaluate(value, Some(&self.rules.record(stats).fields[field].ty))?.1;
        let FieldKind::Stat(stat) = &mut self.rules.records[stats.0].fields[field].kind else { return Ok(false) };
        if let Some(range) = stat.breach(&datum) {
            return Err(value.span.error(format!("`{text}` must be {range}")));
        }
        stat.default = Some(datum);
        Ok(true)
    }

    /// Finds a place in the type `trait` for each stat of a trait that changes.
    pub fn place_carried_stats(&mut self) -> Result<()> {
        for number in 0..self.rules.traits.len() {
            let (fields, mut carried) =
                (self.rules.record(self.rules.traits[number].copies).fields.clone(), Vec::new());
            for (index, field) in fields.iter().enumerate().filter(|(_, field)| field.twin.is_some()) {
                if !is_flat(&self.rules, &field.ty) {
                    let error = format!("`{}` holds a list, a table or a trait, so it cannot change", field.name);
                    return Err(field.origin.span.error(error).help("keep what changes in a `var` of the trait"));
                }
                let places = &mut self.rules.carried;
                let is_free = |&place: &usize| places[place] == field.ty && carried.iter().all(|&(_, it)| it != place);
                let place = (0..places.len()).find(is_free).unwrap_or(places.len());
                places.extend((place == places.len()).then(|| field.ty.clone()));
                carried.push((index, place));
            }
            self.rules.traits[number].carried = carried;
        }
        Ok(())
    }
}

/// Whether a value of this type is a fixed number of words, none of which is a trait.
fn is_flat(rules: &Rules, ty: &Type) -> bool {
    match ty.present() {
        Type::List(_) | Type::Bag(_) | Type::Table(..) => false,
        trait_type if rules.is_trait(trait_type) => false,
        &Type::Record(id) => rules.record(id).fields.iter().all(|field| !field.is_made || is_flat(rules, &field.ty)),
        _ => true,
    }
}

impl Body<'_> {
    /// A `suppressed where`, as the body of a function.
    pub(super) fn suppression(&mut self, syntax: &syntax::Expr) -> Result<Block> {
        let any = self.rules.any_trait.expect("this declares the type");
        for (name, ty) in [("self", Type::Record(any)), ("bearer", Type::UNIT)] {
            self.declare(&Name { text: name.into(), span: syntax.span }, ty, false)?;
        }
        (self.owner, self.restriction) = (Some(any), Some(Restriction::Innate));
        Ok(vec![Statement::Return(Some(self.condition(syntax)?))])
    }

    /// The condition for a handler of a unit's trait to run, given its own `filter`.
    pub(super) fn unless_suppressed(&mut self, number: usize, mut filter: Option<Expr>, span: Span) -> Option<Expr> {
        let of_unit = self.rules.traits[number].bearer == RecordId::UNIT;
        for &function in self.rules.suppressions.iter().rev().filter(|_| of_unit) {
            self.note(Deed::Call(function), span);
            let which = builtin(Builtin::WhichTrait(number), [self.local(0, span)], self.rules.trait_type()?, span);
            let holds = Expr { kind: ExprKind::Call(function, vec![which, self.local(1, span)]), ty: Type::Bool, span };
            let otherwise = filter.unwrap_or_else(|| word(1, Type::Bool, span));
            filter = Some(choice(holds, word(0, Type::Bool, span), otherwise, span));
        }
        filter
    }
}
