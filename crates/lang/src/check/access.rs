//! Names, fields and indexes, and what they read.

use super::conversions::unwrapped;
use super::effects::{Deed, Restriction};
use super::scope::Meaning;
use super::{Body, Local, Named, builtin, word};
use crate::datum::Datum;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::rules::names::Symbol;
use crate::rules::*;
use crate::syntax::{self, Name};
use crate::types::{EnumId, RecordId, Type};

fn read(variable: Variable, ty: Type, room: &Room, span: Span) -> Expr {
    Expr { kind: ExprKind::Read(Place { variable, steps: Vec::new(), ty: ty.clone(), room: room.clone() }), ty, span }
}

fn before_the_fight(span: Span) -> Diagnostic {
    span.error("a default reads only the constants, stats and params above it").help("a `var` can read more")
}

impl Body<'_> {
    /// Locals hide a scenario's names, which hide those of the rules.
    pub(super) fn name(&mut self, name: &str, hint: Option<&Type>, span: Span) -> Result<Expr> {
        if let Some(id) = self.locals.iter().rposition(|local| local.name == name) {
            let is_event = self.handled.as_ref().is_some_and(|handled| handled.local == id);
            return Ok(self.event_as_left(false, span).filter(|_| is_event).unwrap_or_else(|| self.local(id, span)));
        }
        let (name, hint) = (&Name { text: name.into(), span }, hint.map(Type::present));
        if let Some(id) = self.owner
            && self.is_own_field(name)?
        {
            return self.field_of(Expr { kind: ExprKind::Local(0), ty: Type::Record(id), span }, name, span);
        }
        if let Some((ty, variant)) = self.called_for(name, hint)? {
            return Ok(word(variant, ty, span));
        }
        if let Some(named) = self.in_cast(&name.text) {
            return cast_member(named, &name.text, hint, span);
        }
        Ok(match (self.meaning(name, hint)?, self.cast.and(Some(name.text.as_str()))) {
            (
                Some(Meaning::Value(Symbol::Side(_) | Symbol::Units | Symbol::Sides | Symbol::Round | Symbol::Over)),
                _,
            ) if self.restriction == Some(Restriction::Default) => {
                return Err(before_the_fight(span));
            }
            (Some(Meaning::Value(symbol)), _) => self.value(symbol, span),
            (_, Some("rounds")) => builtin(Builtin::Round, [], Type::Int, span),
            (_, Some("winner")) => builtin(Builtin::Winner, [], Type::SIDE.optional(), span),
            (Some(Meaning::AllOf(ty)), _) => {
                let values = match ty {
                    Type::Enum(id) => (0..self.rules.variants(id).len()).map(Datum::Variant).collect(),
                    _ => [false, true].map(Datum::Bool).into_iter().collect(),
                };
                self.constant(ty.list(), values, span)
            }
            (Some(Meaning::Variant(id, variant)), _) => word(variant, Type::Enum(id), span),
            (None, _) => return Err(self.unknown_name(&name.text, hint, span)),
        })
    }

    pub(super) fn local(&self, id: usize, span: Span) -> Expr {
        let Local { ty, mutable, room, .. } = &self.locals[id];
        if *mutable {
            read(Variable::Local(id), ty.clone(), room, span)
        } else {
            Expr { kind: ExprKind::Local(id), ty: ty.clone(), span }
        }
    }

    fn value(&mut self, symbol: Symbol, span: Span) -> Expr {
        let ty = self.type_of(symbol);
        match symbol {
            Symbol::Side(side) => word(side, ty, span),
            Symbol::Constant(id) => Expr { kind: ExprKind::Constant(id), ty, span },
            Symbol::Trait(number) => self.constant(ty, self.plain_trait(number).1, span),
            Symbol::Global(id) => {
                self.note(Deed::Read(Lasting::Global(id)), span);
                read(Variable::Global(id), ty, &self.rules.globals[id].room, span)
            }
            Symbol::Param(field) => {
                self.note(Deed::Read(Lasting::Field(RecordId::PARAMS, field)), span);
                let params = word(0, Type::Record(RecordId::PARAMS), span);
                Expr { kind: ExprKind::Stat(Box::new(params), RecordId::PARAMS, field), ty, span }
            }
            Symbol::Units => builtin(Builtin::Units, [], ty, span),
            Symbol::Sides => builtin(Builtin::Sides, [], ty, span),
            Symbol::Round => builtin(Builtin::Round, [], ty, span),
            Symbol::Over => builtin(Builtin::Over, [], ty, span),
        }
    }

    pub(super) fn in_cast(&self, name: &str) -> Option<&Named> {
        self.cast?.get(name)
    }

    pub(super) fn unknown_name(&self, name: &str, hint: Option<&Type>, span: Span) -> Diagnostic {
        if let Some(&Type::Enum(id)) = hint
            && let Err(error) = self.variant_of(id, &Name { text: name.into(), span })
        {
            return error;
        }
        let locals = self.locals.iter().map(|local| &local.name);
        let cast = self.cast.into_iter().flat_map(|cast| cast.keys());
        let names = &self.rules.names;
        let declared =
            names.values.known(&names.modules, self.module).chain(names.variants.known(&names.modules, self.module));
        let of_formulas = ["winner", "rounds"].into_iter().filter(|_| self.cast.is_some());
        let own = self.owner.into_iter().flat_map(|owner| &self.rules.record(owner).fields).map(|field| &field.name);
        let known = locals.chain(cast).chain(own).map(String::as_str).chain(declared).chain(of_formulas);
        let mut error =
            span.error(format!("nothing is called `{name}`")).suggest(name, known.filter(|known| !known.is_empty()));
        // In a handler, it is easy to leave the owner of a field out.
        for Local { name: owner, ty, .. } in
            self.locals.iter().filter(|local| ["bearer", "event"].contains(&&*local.name))
        {
            if matches!(*ty, Type::Record(id) if self.rules.record(id).fields.iter().any(|field| field.name == name)) {
                error = error.help(format!("did you mean `{owner}.{name}`?"));
            }
        }
        self.or_out_of_sight(error, names.values.origins(name).chain(names.variants.origins(name)))
    }

    pub(super) fn variant_of(&self, id: EnumId, name: &Name) -> Result<usize> {
        let Some((_, variant)) = self.variant_named(id, name)? else {
            let error = name.span.error(format!("{} has no value `{}`", self.quoted(&Type::Enum(id)), name.text));
            let error = error.suggest(&name.text, self.rules.variants(id).iter().map(String::as_str));
            return Err(self.or_out_of_sight(error, self.rules.names.variants.origins(&name.text)));
        };
        Ok(variant)
    }

    /// `Element.fire`.
    pub(super) fn qualified_variant(&self, owner: &syntax::Expr, name: &Name) -> Result<Option<(Type, usize)>> {
        let syntax::ExprKind::Name(text) = &owner.kind else { return Ok(None) };
        if self.in_cast(text).is_some() || self.locals.iter().any(|local| local.name == *text) {
            return Ok(None);
        }
        let Some(id) = self.enum_before_dot(&Name { text: text.clone(), span: owner.span }, name)? else {
            return Ok(None);
        };
        Ok(Some((Type::Enum(id), self.variant_of(id, name)?)))
    }

    pub(super) fn field(&mut self, owner: &syntax::Expr, name: &Name, span: Span) -> Result<Expr> {
        if let Some((ty, variant)) = self.qualified_variant(owner, name)? {
            return Ok(word(variant, ty, span));
        }
        if let Some(field) = self.field_of_event(owner, name, span)? {
            return Ok(field);
        }
        let is_of_side = name.text == "roster"
            || self.field_named(RecordId::UNIT, name)?.is_none() && self.field_named(RecordId::SIDE, name)?.is_some();
        let owner = self.expression(owner, Some(if is_of_side { &Type::SIDE } else { &Type::UNIT }))?;
        self.field_of(unwrapped(self.still_held(owner)?), name, span)
    }

    pub(super) fn field_of(&mut self, owner: Expr, name: &Name, span: Span) -> Result<Expr> {
        let fields = if let Type::Record(id) = owner.ty { &self.rules.record(id).fields[..] } else { &[] };
        if let Type::Record(id) = owner.ty
            && let Some((_, index)) = self.field_named(id, name)?
        {
            let is_default = self.restriction == Some(Restriction::Default);
            let index = match (id, index) {
                (RecordId::UNIT, unit_field::HEALTH) if is_default => unit_field::START_HEALTH,
                _ => index,
            };
            let ty = fields[index].ty.clone();
            self.note(Deed::Read(Lasting::Field(id, index)), span);
            if self.rules.record(id).traits == Some(index) {
                return self.traits_of(id, owner, ty, span);
            }
            let index =
                fields[index].twin.filter(|_| self.restriction != Some(Restriction::Requirement)).unwrap_or(index);
            self.note(Deed::Read(Lasting::Field(id, index)), span);
            return match fields[index].kind {
                FieldKind::Stat(_) => Ok(Expr { kind: ExprKind::Stat(Box::new(owner), id, index), ty, span }),
                _ if is_default => Err(before_the_fight(span)),
                _ if self.restriction == Some(Restriction::Requirement) => Err(span
                    .error("a requirement reads only stats")
                    .help("the health that a scenario gives is `start_health`")),
                FieldKind::Tally if self.may_read_tallies() => {
                    self.found.tallies.push(index);
                    Ok(read(Variable::Field(Box::new(owner), id, index), ty, &fields[index].room, span))
                }
                FieldKind::Var(_) | FieldKind::Standing => {
                    Ok(read(Variable::Field(Box::new(owner), id, index), ty, &fields[index].room, span))
                }
                FieldKind::Tally => Err(span
                    .error(format!("`{}` is a tally, which can only be added to with `+=`", name.text))
                    .help("reports and measures read it; what the rules must read is a `var`")),
            };
        }
        if let Some(index) = self.start_of(&owner.ty, name)? {
            self.note(Deed::Read(Lasting::Field(RecordId::UNIT, index)), span);
            self.found.starts.push(span);
            return Ok(Expr {
                kind: ExprKind::Stat(Box::new(owner), RecordId::UNIT, index),
                ty: fields[index].ty.clone(),
                span,
            });
        }
        let derived = derived_fields(&owner.ty);
        if derived.iter().all(|(known, ..)| *known != name.text)
            && let Some(number) = self.trait_named(name)?
        {
            return self.trait_of_bearer(number, owner, span);
        }
        let Some((_, steps, ty)) = derived.iter().find(|(known, ..)| *known == name.text) else {
            let known = fields
                .iter()
                .map(|field| field.name.as_str())
                .filter(|name| !name.is_empty())
                .chain(derived.iter().map(|(known, ..)| *known));
            let error = name.span.error(format!("{} has no `{}`", self.quoted(&owner.ty), name.text));
            return Err(match owner.ty {
                Type::SIDE | Type::Group
                    if self.rules.record(RecordId::UNIT).field(&name.text).is_some() || name.text == "alive" =>
                {
                    error.help("ask its units, as in `any(…)`, `count(…)` or `sum(u in … of u.health)`")
                }
                Type::UNIT if name.text == "traits" => error.help(super::fields::NO_TRAITS),
                ref ty if self.rules.is_trait(ty) => error
                    .help("any trait has a `name`, and what `trait { … }` declares. The other stats are of a unit's copy, as in `u.Poisoned.amount`"),
                _ => {
                    let namesakes = fields.iter().filter(|field| field.name == name.text);
                    self.or_out_of_sight(error.suggest(&name.text, known), namesakes.map(|field| field.origin))
                }
            });
        };
        if self.restriction == Some(Restriction::Default) && owner.ty != Type::Dice {
            return Err(before_the_fight(span));
        }
        Ok(steps.iter().fold(owner, |value, &step| {
            builtin(step, [value], if step == Builtin::SideOf { Type::SIDE } else { ty.clone() }, span)
        }))
    }

    /// The stat that `start_armour` is the start of.
    fn start_of(&self, owner: &Type, name: &Name) -> Result<Option<usize>> {
        let Some(stat) = name.text.strip_prefix("start_").filter(|_| *owner == Type::UNIT) else { return Ok(None) };
        let found = self.field_named(RecordId::UNIT, &Name { text: stat.into(), span: name.span })?;
        let fields = &self.rules.record(RecordId::UNIT).fields;
        Ok(found.map(|(_, index)| index).filter(|&index| matches!(fields[index].kind, FieldKind::Stat(_))))
    }

    pub(super) fn index(&mut self, owner: &syntax::Expr, index: &syntax::Expr, span: Span) -> Result<Expr> {
        if let Some(member) = self.numbered_unit(owner, index, span)? {
            return Ok(member);
        }
        let mut owner = unwrapped(self.expression_or_table(owner, None)?);
        let (key, ty) = match &owner.ty {
            Type::List(item) => (Type::Int, (**item).clone()),
            Type::Table(key, entry) => (Type::Enum(*key), (**entry).clone()),
            Type::Bag(item) => {
                let item = self.typed(index, &item.clone())?;
                return Ok(builtin(Builtin::Copies, [owner, item], Type::Int, span));
            }
            other => {
                return Err(owner
                    .span
                    .error(format!("only a list, a bag or a table has entries, not {}", self.quoted(other))));
            }
        };
        let index = self.typed(index, &key)?;
        if let ExprKind::Read(place) = &mut owner.kind
            && place.holds_entries(&owner.ty)
        {
            place.enter(&owner.ty, index);
            return Ok(Expr { kind: owner.kind, ty, span });
        }
        Ok(Expr { kind: ExprKind::Index(Box::new(owner), Box::new(index)), ty, span })
    }

    /// `Guard[2]` in a formula.
    fn numbered_unit(&self, owner: &syntax::Expr, index: &syntax::Expr, span: Span) -> Result<Option<Expr>> {
        let name = match &owner.kind {
            syntax::ExprKind::Name(name) if self.locals.iter().all(|local| local.name != *name) => name.as_str(),
            syntax::ExprKind::Literal(Datum::Text(name)) => name,
            _ => return Ok(None),
        };
        let Some(Named { units, .. }) =
            self.in_cast(name).filter(|named| named.side.is_none() || !named.units.is_empty())
        else {
            return Ok(None);
        };
        match self.evaluate(index, Some(&Type::Int))?.1 {
            Datum::Int(number) if (1..=units.len() as i64).contains(&number) => {
                Ok(Some(word(units[number as usize - 1], Type::UNIT, span)))
            }
            _ => Err(index.span.error(format!("there are {} units called `{name}`, numbered from 1", units.len()))),
        }
    }
}

fn derived_fields(owner: &Type) -> Vec<(&'static str, &'static [Builtin], Type)> {
    use Builtin::*;
    match *owner {
        Type::UNIT => vec![
            ("alive", &[Alive], Type::Bool),
            ("active", &[Active], Type::Bool),
            ("summoned", &[Summoned], Type::Bool),
            ("index", &[Position], Type::Int),
            ("side", &[SideOf], Type::SIDE),
            ("allies", &[SideOf, ToGroup], Type::Group),
            ("foes", &[SideOf, Foes], Type::Group),
        ],
        Type::SIDE => vec![
            ("index", &[Position], Type::Int),
            ("foes", &[Foes], Type::Group),
            ("roster", &[ToGroup, Roster], Type::Group),
        ],
        Type::Group => vec![("roster", &[Roster], Type::Group)],
        Type::Dice => vec![
            ("dice", &[DiceOnly], Type::Dice),
            ("modifier", &[Modifier], Type::Int),
            ("min", &[Lowest], Type::Int),
            ("max", &[Highest], Type::Int),
        ],
        _ => Vec::new(),
    }
}

/// A side and a unit may share a name. What the place calls for decides.
pub(super) fn cast_member(named: &Named, name: &str, hint: Option<&Type>, span: Span) -> Result<Expr> {
    match (named.side, &named.units[..]) {
        (Some(side), units) if units.is_empty() || matches!(hint, Some(&Type::SIDE | Type::Group)) => {
            Ok(word(side, Type::SIDE, span))
        }
        (_, &[unit]) => Ok(word(unit, Type::UNIT, span)),
        (_, []) => Err(span.error(format!("`{name}` has a count of 0, so there is no such unit"))),
        (_, units) => {
            let written =
                if name.chars().all(unicode_ident::is_xid_continue) { name.to_owned() } else { format!("'{name}'") };
            let help = format!(
                "pick one, as in `{written}[1]`, or ask about all, as in `count(u in units where u.name == '{name}')`"
            );
            Err(span.error(format!("{} units are called `{name}`", units.len())).help(help))
        }
    }
}
