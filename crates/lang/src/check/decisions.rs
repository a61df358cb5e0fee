//! Checks `choose`, and finds the decision that it belongs to.

use super::{Body, sound};
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::rules::names::Origin;
use crate::rules::{Decision, Effect, Expr, ExprKind, Owner};
use crate::syntax::{self, Choice};
use crate::types::Type;

impl Body<'_> {
    pub(super) fn choose(&mut self, choice: &Choice, span: Span) -> Result<Expr> {
        self.note_effect(Effect::Chance, span);
        let (options, ty) = self.source(&choice.options)?;
        if !matches!(ty, Type::Bool | Type::Int | Type::Enum(_) | Type::Record(_)) {
            let message = "a choice is among units, sides, records, `bool`, ints or the values of an enum";
            return Err(options.span.error(message));
        }
        let owner = choice.owner.as_ref().map(|owner| self.owner(owner, choice.may_pass)).transpose()?;
        let decision = self.decision(choice, &ty)?;
        let is_optional = choice.may_pass || matches!(choice.default.kind, syntax::ExprKind::Literal(Datum::None));
        let wanted = if is_optional { sound(ty.clone().optional(), span)? } else { ty.clone() };
        let default = self.expression(&choice.default, Some(&wanted))?;
        // A default that may be missing, such as `random(foes)`, makes the choice optional too.
        let default =
            if !is_optional && *default.ty.present() == ty { default } else { self.convert(default, &wanted)? };
        Ok(Expr {
            ty: default.ty.clone(),
            kind: ExprKind::Choose {
                decision,
                options: options.into(),
                default: default.into(),
                owner: owner.map(Box::new),
            },
            span,
        })
    }

    fn owner(&mut self, syntax: &syntax::Expr, may_pass: bool) -> Result<Owner> {
        let (who, span) = (self.plain(syntax, Some(&Type::SIDE))?, syntax.span);
        if !matches!(who.ty, Type::UNIT | Type::SIDE) {
            return Err(span.error(format!("a choice is `for` a unit or a side, not {}", self.quoted(&who.ty))));
        }
        let mut names: Vec<String> = Vec::new();
        for local in self.locals.iter().filter(|local| !local.name.is_empty()) {
            names.retain(|name| *name != local.name);
            names.extend((!matches!(local.ty, Type::Table(..))).then(|| local.name.clone()));
        }
        let locals = names.into_iter().map(|name| self.name(&name, None, span).map(|value| (name, value)));
        Ok(Owner { who, may_pass, locals: locals.collect::<Result<_>>()? })
    }

    /// Choices of one name and type are one decision, whichever files make them. But one with no owner stays apart from
    /// another file's that has, so that the moves of a house rule never answer a decision that its base has gained.
    fn decision(&mut self, choice: &Choice, ty: &Type) -> Result<usize> {
        let (name, may_pass, has_owner) = (&choice.name, choice.may_pass, choice.owner.is_some());
        let known = self.rules.decisions.iter().chain(&self.found.decisions).enumerate();
        let namesakes: Vec<_> = known.filter(|(_, known)| known.name == name.text).collect();
        let is_own = |known: &Decision| known.origin.module == self.module;
        let is_same = |known: &Decision| known.ty == *ty && (known.has_owner == has_owner || is_own(known));
        if let Some(&(decision, _)) = namesakes.iter().find(|(_, known)| is_same(known)) {
            return Ok(decision);
        }
        if let Some((_, known)) = namesakes.iter().find(|(_, known)| is_own(known)) {
            return Err(name.span.error(format!(
                "elsewhere `{}` is a choice of {}",
                name.text,
                self.quoted(&known.ty)
            )));
        }
        let origin = Origin { module: self.module, span: name.span };
        self.found.decisions.push(Decision { name: name.text.clone(), ty: ty.clone(), may_pass, has_owner, origin });
        Ok(self.rules.decisions.len() + self.found.decisions.len() - 1)
    }
}
