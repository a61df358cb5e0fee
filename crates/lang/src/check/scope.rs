//! What a top-level name or a field means in the file that is being checked.

use super::Body;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::order::Order;
use crate::rules::Reduction;
use crate::rules::names::{Declared, ModuleId, Namesakes, Origin, Symbol};
use crate::syntax::Name;
use crate::types::{EnumId, RecordId, Type};

/// How each built-in function is called, for an editor and for the message when it is called otherwise.
pub const USAGE: [(&str, &str); 24] = [
    ("roll", "`roll(2d6)`, `roll(1..6)`, `roll(count, d6)` or `roll(count, d6, highest = 3)`"),
    ("draw", "`draw(bag)` or `draw(bag, count)`"),
    ("take", "`take(bag)`, `take(list)` or `take(list, number)`"),
    ("insert", "`insert(list, number, item)`"),
    ("summon", "`summon(template, side)`, `summon(template, after = unit)` or `summon(template, before = unit)`"),
    ("give", "`give(unit, Poisoned)` or `give(unit, Poisoned(amount = 2), source = foe, duration = 3)`"),
    ("lose", "`lose(unit, Poisoned)`, `lose(unit, Poisoned, source = foe)`, or `lose()` in a trait"),
    ("clamp", "`clamp(x, least, most)`"),
    ("roll_doubled", "`roll_doubled(2d6 + 3)`"),
    ("pool", "`pool(count, d6)`"),
    ("chance", "`chance(35%)` or `chance(2, 6)`"),
    ("successes", "`successes(tries, 35%)`"),
    ("next", "`next(group, unit)`"),
    ("floor", "`floor(x)`"),
    ("ceil", "`ceil(x)`"),
    ("round", "`round(x)`"),
    ("abs", "`abs(x)`"),
    ("pow", "`pow(x, 2)`"),
    ("sqrt", "`sqrt(x)`"),
    ("ln", "`ln(x)`"),
    ("exp", "`exp(x)`"),
    ("real", "`real(x)`"),
    ("min", "`min(a, b)` or `min(u in group by u.health)`"),
    ("max", "`max(a, b)` or `max(u in group by u.health)`"),
];

fn is_built_in_function(name: &str) -> bool {
    USAGE.iter().any(|(known, _)| *known == name) || Reduction::named(name).is_some()
}

/// What a name on its own can stand for. Of several in one file, the first here wins.
#[derive(Clone)]
pub(super) enum Meaning {
    Value(Symbol),
    /// `bool` or an enum, as the list of its values.
    AllOf(Type),
    Variant(EnumId, usize),
}

/// What a name before `(` can stand for. Of several in one file, the first here wins.
#[derive(Clone, Copy)]
pub(super) enum Callee {
    Record,
    Function(usize),
    BuiltIn,
}

impl Body<'_> {
    fn resolve<T>(&self, name: &Name, declared: impl IntoIterator<Item = Declared<T>>) -> Result<Option<Declared<T>>> {
        self.rules.names.modules.resolve(self.module, (&name.text, name.span), declared)
    }

    /// Says where a name is that is out of sight, in place of any other help.
    pub(super) fn or_out_of_sight(&self, error: Diagnostic, declared: impl IntoIterator<Item = Origin>) -> Diagnostic {
        Diagnostic { help: self.rules.names.modules.out_of_sight(self.module, declared).or(error.help), ..error }
    }

    fn is_nearer(&self, near: Origin, far: Origin) -> bool {
        self.rules.names.modules.is_nearer(near.module, far.module)
    }

    pub(super) fn type_named(&self, name: &Name) -> Result<Option<Declared<Type>>> {
        self.resolve(name, self.rules.names.types.get(&name.text))
    }

    pub(super) fn callee(&self, name: &Name) -> Result<Option<Callee>> {
        let names = &self.rules.names;
        let records = names.types.get(&name.text).filter(|(_, ty)| matches!(ty, Type::Record(_)));
        let callees = records
            .map(|(origin, _)| (origin, Callee::Record))
            .chain(names.functions.get(&name.text).map(|(origin, id)| (origin, Callee::Function(id))))
            .chain(is_built_in_function(&name.text).then_some((Origin::default(), Callee::BuiltIn)));
        Ok(self.resolve(name, callees)?.map(|(_, callee)| callee))
    }

    pub(super) fn field_named(&self, record: RecordId, name: &Name) -> Result<Option<Declared<usize>>> {
        self.resolve(name, self.rules.record(record).fields_named(&name.text))
    }

    /// Whether a name is a field of the record whose first value or requirement this is.
    pub(super) fn is_own_field(&self, name: &Name) -> Result<bool> {
        let Some(owner) = self.owner else { return Ok(false) };
        let Some((field, _)) = self.field_named(owner, name)? else { return Ok(false) };
        Ok(!self.meanings(&name.text).iter().any(|&(other, _)| {
            // The language's fields are on every record, so a file that has such a name means the field.
            field.module != ModuleId::LANGUAGE && self.is_nearer(other, field) && self.sees_plainly(other)
        }))
    }

    /// Whether a name on its own stands for anything here.
    pub(super) fn has_value(&self, name: &str, span: Span) -> bool {
        self.locals.iter().any(|local| local.name == name)
            || self.in_cast(name).is_some()
            || self.is_own_field(&Name { text: name.into(), span }).unwrap_or(true)
            || self.meanings(name).iter().any(|(_, meaning)| !meaning.is_variant())
    }

    /// Whether it is declared in this file or beneath it, and not in one that extends it.
    fn sees_plainly(&self, origin: Origin) -> bool {
        origin.module <= self.module
    }

    /// A nearer value hides an enum's name before `.`, unless that is followed by one of the enum's values.
    pub(super) fn enum_before_dot(&self, name: &Name, member: &Name) -> Result<Option<EnumId>> {
        let Some((origin, Type::Enum(id))) = self.type_named(name)? else { return Ok(None) };
        let is_hidden = self.meanings(&name.text).iter().any(|&(other, _)| self.is_nearer(other, origin));
        Ok((!is_hidden || self.variant_named(id, member)?.is_some()).then_some(id))
    }

    pub(super) fn variant_named(&self, id: EnumId, name: &Name) -> Result<Option<Declared<usize>>> {
        let variants = self.rules.names.variants.get(&name.text).filter(|(_, (owner, _))| *owner == id);
        self.resolve(name, variants.map(|(origin, (_, variant))| (origin, variant)))
    }

    /// The value of the enum that the place calls for, unless a nearer constant, param or variable would do as well.
    pub(super) fn called_for(&self, name: &Name, hint: Option<&Type>) -> Result<Option<(Type, usize)>> {
        let Some(ty @ &Type::Enum(id)) = hint else { return Ok(None) };
        let Some((origin, variant)) = self.variant_named(id, name)? else { return Ok(None) };
        let is_hidden = self.meanings(&name.text).iter().any(|(other, meaning)| {
            matches!(meaning, Meaning::Value(symbol) if self.type_of(*symbol).present() == ty)
                && self.is_nearer(*other, origin)
        });
        Ok((!is_hidden).then(|| (ty.clone(), variant)))
    }

    pub(super) fn type_of(&self, symbol: Symbol) -> Type {
        match symbol {
            Symbol::Param(field) => self.rules.record(RecordId::PARAMS).fields[field].ty.clone(),
            Symbol::Constant(id) => self.rules.constants[id].0.clone(),
            Symbol::Global(id) => self.rules.globals[id].ty.clone(),
            Symbol::Trait(_) => self.rules.trait_type().expect("the rules have a trait"),
            Symbol::Side(_) => Type::SIDE,
            Symbol::Units => Type::Group,
            Symbol::Sides => Type::SIDE.list(),
            Symbol::Round => Type::Int,
            Symbol::Over => Type::Bool,
        }
    }

    /// All that a name could stand for in this file, hidden or not.
    pub(super) fn meanings(&self, name: &str) -> Namesakes<Meaning> {
        let names = &self.rules.names;
        let values = names.values.get(name).map(|(origin, symbol)| (origin, Meaning::Value(symbol)));
        let types = names.types.get(name).filter(|(_, ty)| matches!(ty, Type::Bool | Type::Enum(_)));
        let variants = names.variants.get(name).map(|(origin, (id, variant))| (origin, Meaning::Variant(id, variant)));
        let all = values.chain(types.map(|(origin, ty)| (origin, Meaning::AllOf(ty)))).chain(variants);
        names.modules.in_sight(self.module, all)
    }

    /// What a name stands for. `hint` is a type that the place calls for, and that has no such value.
    pub(super) fn meaning(&self, name: &Name, hint: Option<&Type>) -> Result<Option<Meaning>> {
        let mut meanings = self.meanings(&name.text);
        // An enum's value hides nothing where it cannot be meant, and never `round`, `over` or the like.
        let beats_variants = |(origin, meaning): &Declared<Meaning>| {
            !meaning.is_variant() && (hint.is_some() || origin.module == ModuleId::LANGUAGE)
        };
        if meanings.iter().any(beats_variants) {
            meanings.retain(|(_, meaning)| !meaning.is_variant());
        }
        self.rules.names.modules.keep_nearest(&mut meanings);
        self.one_of(meanings, &name.text, name.span)
    }

    /// As `meaning`, where only a constant will do. So an enum's value comes before a param or a variable beside it.
    pub(super) fn constant_meaning(&self, name: &Name, wanted: Option<&Type>) -> Result<Option<Meaning>> {
        let mut meanings = self.meanings(&name.text);
        if let Some(ty @ &Type::Enum(id)) = wanted
            && let Some((origin, variant)) = self.variant_named(id, name)?
        {
            meanings.retain(|(other, meaning)| {
                matches!(meaning, Meaning::Value(Symbol::Constant(id)) if self.rules.constants[*id].0.innermost() == ty)
                    && !self.is_nearer(origin, *other)
            });
            if meanings.is_empty() {
                return Ok(Some(Meaning::Variant(id, variant)));
            }
        } else if wanted.is_some() && meanings.iter().any(|(_, meaning)| meaning.is_constant()) {
            meanings.retain(|(_, meaning)| !meaning.is_variant());
        }
        self.rules.names.modules.keep_nearest(&mut meanings);
        let mut meanings = meanings.into_vec();
        meanings.order_by_key(|(_, meaning)| (!meaning.is_constant(), !meaning.is_variant()));
        self.one_of(meanings.into(), &name.text, name.span)
    }

    /// The first of the nearest meanings, unless another has as good a claim.
    fn one_of(&self, nearest: Namesakes<Meaning>, name: &str, span: Span) -> Result<Option<Meaning>> {
        if let [(_, Meaning::Variant(id, _)), (_, Meaning::Variant(other, _)), ..] = nearest[..]
            && id != other
        {
            let error = span.error(format!("more than one enum has a `{name}`"));
            return Err(error.help(format!("say which, as in `{}.{name}`", self.rules.enums[id.0].name)));
        }
        self.rules.names.modules.refuse_rivals(&nearest, name, span)?;
        Ok(nearest.into_iter().next().map(|(_, meaning)| meaning))
    }
}

impl Meaning {
    pub fn is_variant(&self) -> bool {
        matches!(self, Self::Variant(..))
    }

    fn is_constant(&self) -> bool {
        matches!(self, Self::Value(Symbol::Constant(_) | Symbol::Trait(_)))
    }
}
