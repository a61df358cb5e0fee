//! What code does with traits: asks who has one, compares two, gives one and takes one away.

use super::conversions::unwrapped;
use super::effects::{Deed, Restriction};
use super::expressions::choice;
use super::fields::NO_TRAITS;
use super::scope::Meaning;
use super::traits::fixed_for_a_record;
use super::{Body, builtin, word};
use crate::datum::Datum;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::rules::names::Symbol;
use crate::rules::*;
use crate::syntax::{self, ExprKind as Written, Name};
use crate::types::{RecordId, Type};

impl Body<'_> {
    pub(super) fn trait_named(&self, name: &Name) -> Result<Option<usize>> {
        let traits = self.rules.names.values.get(&name.text).filter(|(_, symbol)| matches!(symbol, Symbol::Trait(_)));
        let found = self.rules.names.modules.resolve(self.module, (&name.text, name.span), traits)?;
        Ok(found.and_then(|(_, symbol)| if let Symbol::Trait(number) = symbol { Some(number) } else { None }))
    }

    /// A trait by its name, so that it has the stats which the scenario gives that name.
    pub(super) fn plain_trait(&self, number: usize) -> (Type, Datum) {
        (self.type_of(Symbol::Trait(number)), Datum::Named(self.rules.traits[number].name.as_str().into()))
    }

    /// Which trait a value is, if the text says.
    fn known_trait(&self, value: &Expr) -> Option<usize> {
        match &value.kind {
            ExprKind::Builtin(Builtin::Wrap, inner) => self.known_trait(&inner[0]),
            ExprKind::Constant(id) => {
                let own = id.checked_sub(self.first_constant).map(|own| &self.found.constants[own]);
                self.rules.trait_of(&own.unwrap_or_else(|| &self.rules.constants[*id]).1)
            }
            _ => None,
        }
    }

    /// The number of a trait, or -1 for `none`. Traits are equal if these are, whatever their stats.
    pub(super) fn number_of_trait(&self, mut value: Expr) -> Expr {
        if let ExprKind::Builtin(builtin, _) = &mut value.kind
            && let Builtin::AsTrait(number) = *builtin
        {
            *builtin = Builtin::WhichTrait(number);
        }
        let (span, any) = (value.span, self.rules.any_trait.expect("this is a trait"));
        if let Some(number) = self.known_trait(&value) {
            return word(number, Type::Int, span);
        }
        let number =
            |value| Expr { kind: ExprKind::Stat(Box::new(value), any, trait_field::NUMBER), ty: Type::Int, span };
        if value.ty == Type::Record(any) {
            return number(value);
        }
        let held = Expr { kind: ExprKind::Local(self.locals.len()), ty: value.ty.clone(), span };
        let present = number(builtin(Builtin::Unwrap, [held.clone()], Type::Record(any), span));
        let missing = Expr { kind: ExprKind::Word(-1), ty: Type::Int, span };
        let either = choice(builtin(Builtin::IsPresent, [held], Type::Bool, span), present, missing, span);
        Expr { kind: ExprKind::Let(self.locals.len(), Box::new(value), Box::new(either)), ty: Type::Int, span }
    }

    /// `member in traits`.
    pub(super) fn among_traits(&self, member: Expr, traits: Expr, span: Span) -> Expr {
        let item = Expr { kind: ExprKind::Local(self.locals.len()), ty: member.ty.clone(), span };
        let query = Query::of_all(self.locals.len(), member.ty.clone(), traits);
        let query = Query { value: Some(self.number_of_trait(item)), ..query };
        let numbers = Expr { kind: ExprKind::Query(Reduction::List, Box::new(query)), ty: Type::Int.list(), span };
        builtin(Builtin::Contains, [self.number_of_trait(member), numbers], Type::Bool, span)
    }

    /// `Flying in u.traits` asks about one trait, and so needs no list of them all.
    pub(super) fn has_trait(
        &mut self,
        member: &syntax::Expr,
        traits: &syntax::Expr,
        span: Span,
    ) -> Result<Option<Expr>> {
        let (Written::Name(text), Written::Field(owner, list)) = (&member.kind, &traits.kind) else { return Ok(None) };
        let name = Name { text: text.clone(), span: member.span };
        let is_plain = list.text == "traits" && self.locals.iter().all(|local| local.name != *text);
        let Ok(Some(Meaning::Value(Symbol::Trait(number)))) = self.meaning(&name, None) else { return Ok(None) };
        if !is_plain {
            return Ok(None);
        }
        let bearer = self.plain(owner, Some(&Type::Record(self.rules.traits[number].bearer)))?;
        let copy = self.copy_of(Builtin::CopyOf(number), number, bearer, span)?;
        self.truth(copy).map(Some)
    }

    /// `u.Poisoned`: its copy or `none`, or the list of them if the trait stacks apart.
    pub(super) fn trait_of_bearer(&mut self, number: usize, bearer: Expr, span: Span) -> Result<Expr> {
        let is_list = matches!(self.rules.traits[number].stacking, Stacking::Apart(_));
        self.copy_of(if is_list { Builtin::CopiesOf(number) } else { Builtin::CopyOf(number) }, number, bearer, span)
    }

    fn copy_of(&mut self, asked: Builtin, number: usize, bearer: Expr, span: Span) -> Result<Expr> {
        self.require_bearer(number, &bearer)?;
        self.note_asking_about(number, span)?;
        let copy = Type::Record(self.rules.traits[number].copies);
        Ok(builtin(asked, [bearer], if asked == Builtin::CopyOf(number) { copy.optional() } else { copy.list() }, span))
    }

    /// `u.traits`.
    pub(super) fn traits_of(&mut self, record: RecordId, bearer: Expr, ty: Type, span: Span) -> Result<Expr> {
        for number in (0..self.rules.traits.len()).filter(|&number| self.rules.traits[number].bearer == record) {
            self.note_asking_about(number, span)?;
        }
        Ok(builtin(Builtin::Traits(record), [bearer], ty, span))
    }

    fn note_asking_about(&mut self, number: usize, span: Span) -> Result<()> {
        if matches!(self.restriction, Some(Restriction::Default | Restriction::Requirement)) {
            return Err(span.error("who has a trait is known only in a fight"));
        }
        if let Some(innate) = self.rules.traits[number].innate {
            self.note(Deed::Call(innate.condition), span);
        }
        Ok(())
    }

    fn require_bearer(&self, number: usize, bearer: &Expr) -> Result<()> {
        let Trait { name, bearer: wanted, .. } = &self.rules.traits[number];
        if bearer.ty == Type::Record(*wanted) {
            return Ok(());
        }
        let (wanted, found) = (self.quoted(&Type::Record(*wanted)), self.quoted(&bearer.ty));
        Err(bearer.span.error(format!("`{name}` is a trait of {wanted}, and this is {found}")))
    }

    /// A copy that was put aside may have been lost since. A handler's own keeps its values until the handler ends.
    pub(super) fn still_held(&self, copy: Expr) -> Result<Expr> {
        let RecordKind::TraitCopies(number) = self.rules.kind_of(copy.ty.present()) else { return Ok(copy) };
        let is_own = matches!(copy.kind, ExprKind::Local(0)) && self.owner == Some(self.rules.traits[number].copies);
        if is_own || matches!(copy.kind, ExprKind::Builtin(Builtin::CopyOf(_), _)) {
            return Ok(copy);
        }
        let (ty, span) = (copy.ty.clone().optional(), copy.span);
        Ok(builtin(Builtin::StillHeld(number), [self.convert(copy, &ty)?], ty, span))
    }

    /// Whether `from` is a bearer's copy and `to` is `trait`, which it can stand for.
    pub(super) fn is_copy_of(&self, from: &Type, to: &Type) -> bool {
        matches!(self.rules.kind_of(from), RecordKind::TraitCopies(_)) && self.rules.is_trait(to)
    }

    pub(super) fn copy_as_trait(&self, copy: Expr, ty: &Type) -> Result<Expr> {
        let (RecordKind::TraitCopies(number), span) = (self.rules.kind_of(&copy.ty), copy.span) else {
            return Ok(copy);
        };
        Ok(builtin(Builtin::AsTrait(number), [unwrapped(self.still_held(copy)?)], ty.clone(), span))
    }

    /// A unit or a side.
    fn changing_bearer(&mut self, syntax: &syntax::Expr, span: Span) -> Result<Expr> {
        self.note_effect(Effect::Change, span);
        self.note(Deed::Raise, span);
        let bearer = self.plain(syntax, Some(&Type::UNIT))?;
        match bearer.ty {
            Type::UNIT | Type::SIDE => Ok(bearer),
            Type::Record(id) if self.rules.record(id).traits.is_some() => Err(fixed_for_a_record(bearer.span)),
            _ => Err(self.mismatch(bearer.span, &bearer.ty, &Type::UNIT)),
        }
    }

    fn any_trait(&mut self, syntax: &syntax::Expr) -> Result<Expr> {
        let ty =
            self.rules.trait_type().ok_or_else(|| syntax.span.error("these rules declare no trait").help(NO_TRAITS))?;
        self.typed(syntax, &ty)
    }

    pub(super) fn call_give(&mut self, arguments: &[syntax::Expr], span: Span) -> Result<Option<Expr>> {
        let [bearer, given, options @ ..] = arguments else { return Ok(None) };
        let bearer = self.changing_bearer(bearer, span)?;
        let (value, written) = match &given.kind {
            Written::Record(name, stats) if let Some(number) = self.trait_named(name)? => {
                let (ty, datum) = self.plain_trait(number);
                (self.constant(ty, datum, given.span), &stats[..])
            }
            _ => (self.any_trait(given)?, &[][..]),
        };
        let (known, source) = (self.known_trait(&value), builtin(Builtin::Absent, [], Type::UNIT.optional(), span));
        known.map_or(Ok(()), |number| self.require_bearer(number, &bearer))?;
        let mut gift = Gift { bearer, value, known, stats: Vec::new(), duration: None, source };
        for (name, value) in written {
            self.add_given_stat(&mut gift, name, value)?;
        }
        for option in options {
            let Written::Labelled(label, value) = &option.kind else { return Ok(None) };
            match label.text.as_str() {
                "source" => gift.source = self.typed(value, &Type::UNIT.optional())?,
                "duration" if known.is_some() => self.add_given_stat(&mut gift, label, value)?,
                "duration" => {
                    gift.duration = Some(self.typed(value, &Type::Int.optional())?);
                }
                _ => {
                    return Err(no_such_option(
                        label,
                        "a trait's stats go with it, as in `give(u, Poisoned(amount = 2))`",
                    ));
                }
            }
        }
        Ok(Some(Expr { kind: ExprKind::Give(Box::new(gift)), ty: Type::Bool, span }))
    }

    fn add_given_stat(&mut self, gift: &mut Gift, name: &Name, syntax: &syntax::Expr) -> Result<()> {
        let Trait { name: owner, stats, copies, .. } = &self.rules.traits[gift.known.expect("it is named")];
        let fields = &self.rules.record(*stats).fields;
        let shared = self.rules.shared_trait_fields();
        let Some((_, field)) = self.field_named(*stats, name)?.filter(|(_, field)| *field >= shared) else {
            let error = name.span.error(format!("`{owner}` has no stat `{}` to give", name.text));
            return Err(match name.text.as_str() {
                "duration" => error.help("say what it counts in the trait, as in `lasts 1 of TurnEnd as actor`"),
                "source" => error.help("that goes after the trait, as in `give(u, Poisoned, source = foe)`"),
                _ => error.suggest(&name.text, fields[shared..].iter().map(|field| field.name.as_str())),
            });
        };
        if gift.stats.iter().any(|(earlier, _)| *earlier == field) {
            return Err(name.span.error(format!("`{}` is given twice", name.text)));
        }
        if let (FieldKind::Stat(stat), Ok((_, datum))) =
            (&fields[field].kind, self.evaluate(syntax, Some(&fields[field].ty)))
            && let Some(range) = stat.breach(&datum)
        {
            return Err(syntax.span.error(format!("`{}` must be {range}", name.text)));
        }
        self.found.changing.push((*copies, field));
        gift.stats.push((field, self.typed(syntax, &fields[field].ty)?));
        Ok(())
    }

    pub(super) fn call_lose(&mut self, arguments: &[syntax::Expr], span: Span) -> Result<Option<Expr>> {
        let (bearer, lost, options) = match arguments {
            [] => return self.lose_own_copy(span).map(Some),
            [copy] => {
                let copy = self.plain(copy, None)?;
                let RecordKind::TraitCopies(number) = self.rules.kind_of(&copy.ty) else { return Ok(None) };
                self.require_changeable(number, span)?;
                return Ok(Some(self.lose_copy(number, copy, span)));
            }
            [bearer, lost, options @ ..] => (self.changing_bearer(bearer, span)?, self.any_trait(lost)?, options),
        };
        self.known_trait(&lost).map_or(Ok(()), |number| self.require_bearer(number, &bearer))?;
        let record = if bearer.ty == Type::UNIT { RecordId::UNIT } else { RecordId::SIDE };
        let mut values = vec![bearer, self.number_of_trait(lost)];
        match options {
            [] => {}
            [syntax::Expr { kind: Written::Labelled(label, source), .. }] => {
                if label.text != "source" {
                    return Err(no_such_option(label, "`source = u` takes away only what that unit gave"));
                }
                values.push(self.typed(source, &Type::UNIT)?);
            }
            _ => return Ok(None),
        }
        Ok(Some(builtin(Builtin::Lose(record), values, Type::Nothing, span)))
    }

    fn lose_own_copy(&mut self, span: Span) -> Result<Expr> {
        let Some(RecordKind::TraitCopies(number)) = self.owner.map(|owner| self.rules.record(owner).kind) else {
            return Err(span.error("only a trait's handler can say `lose()`").help("write `lose(u, Poisoned)`"));
        };
        self.require_changeable(number, span)?;
        Ok(self.lose_copy(number, self.local(0, span), span))
    }

    pub(super) fn require_changeable(&self, number: usize, span: Span) -> Result<()> {
        if self.rules.traits[number].bearer > RecordId::PARAMS { Err(fixed_for_a_record(span)) } else { Ok(()) }
    }

    pub(super) fn lose_copy(&mut self, number: usize, copy: Expr, span: Span) -> Expr {
        self.note_effect(Effect::Change, span);
        self.note(Deed::Raise, span);
        builtin(Builtin::LoseCopy(number), [copy], Type::Nothing, span)
    }
}

fn no_such_option(label: &Name, help: &str) -> Diagnostic {
    label.span.error(format!("this call takes no `{} =`", label.text)).help(help)
}
