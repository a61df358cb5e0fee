//! Declares enums, and records with their stats.

use rustc_hash::FxHashSet;

use super::checker::Checker;
use super::parts::Part;
use crate::datum::Datum;
use crate::diagnostic::{Errors, Result};
use crate::rules::names::{ModuleId, Origin};
use crate::rules::*;
use crate::syntax::{self, Declaration, Marker, Members, Name, Role};
use crate::types::{EnumId, RecordId, Type};

const MOST_VARIANTS: usize = 256;
const MOST_FIELDS: usize = 1000;
const DEEPEST_DATA: usize = 16;
/// Words that a scenario or the engine gives a meaning on every unit.
const UNIT_WORDS: [&str; 9] = ["count", "like", "left_out", "alive", "active", "index", "side", "foes", "allies"];
const SIDE_WORDS: [&str; 3] = ["index", "foes", "roster"];

fn is_empty(datum: &Datum, ty: &Type) -> bool {
    *datum == Datum::None || ty.item().is_some() && datum.parts().is_empty()
}

impl Checker<'_> {
    pub fn declare_enum(&mut self, parts: &[Part]) -> Result<()> {
        let (id, name) = (EnumId(self.rules.enums.len()), &parts[0].syntax.name);
        let (mut variants, mut origins) = (Vec::new(), Vec::new());
        // Scenarios write them in any letter case.
        let mut seen = FxHashSet::default();
        for part in parts {
            let Members::Variants(names) = &part.syntax.members else { continue };
            for Name { text, span } in names {
                if !seen.insert((part.module.0, text.to_lowercase())) {
                    return Err(span.error(format!("`{}` is already declared", text.to_lowercase())));
                }
                let origin = Origin { module: part.module, span: *span };
                self.rules.names.variants.add(text, origin, (id, variants.len()));
                variants.push(text.clone());
                origins.push(origin);
            }
        }
        if !(1..=MOST_VARIANTS).contains(&variants.len()) {
            return Err(name.span.error(format!("an enum has from 1 to {MOST_VARIANTS} values")));
        }
        self.rules.enums.push(Enum { name: name.text.clone(), keys: variants.clone(), variants, origins });
        self.rules.names.types.declare(&name.text, self.origin(name), Type::Enum(id))
    }

    pub fn declare_record(&mut self, parts: &[Part]) -> Result<RecordId> {
        let (id, name) = (RecordId(self.rules.records.len()), &parts[0].syntax.name);
        let origin = self.origin(name);
        let is_part = parts[0].syntax.marker == Marker::Part;
        let is_built_in = self.rules.names.modules.is_built_in(origin.module);
        self.rules.records.push(Record { name: name.text.clone(), is_part, is_built_in, ..Record::default() });
        self.rules.names.types.declare(&name.text, origin, Type::Record(id))?;
        for part in parts {
            self.module = part.module;
            self.add_stats(id, part.syntax)?;
        }
        self.add_list_of_traits(id)?;
        Ok(id)
    }

    pub fn add_stats(&mut self, record: RecordId, syntax: &syntax::TypeDeclaration) -> Result<()> {
        let Members::Fields(fields, _) = &syntax.members else { return Ok(()) };
        let is_addition = syntax.marker == Marker::Extend || self.rules.names.modules.is_house_rule(self.module);
        let mut errors = Errors::default();
        for field in fields.iter().filter(|field| field.role == Role::Stat) {
            errors.note(self.add_stat(record, field, is_addition));
        }
        errors.finish()
    }

    fn depth(&self, ty: &Type) -> usize {
        match ty {
            Type::List(inner) | Type::Bag(inner) | Type::Table(_, inner) | Type::Optional(inner) => {
                1 + self.depth(inner)
            }
            Type::Record(id) => 1 + self.depths.get(id).unwrap_or(&0),
            _ => 0,
        }
    }

    pub fn add_stat(&mut self, record: RecordId, declaration: &Declaration, is_addition: bool) -> Result<()> {
        let (ty, mut stat, formula) = self.default_or_formula(record, declaration)?;
        if record == RecordId::UNIT && declaration.name.text == "health" {
            stat.least = stat.least.max(Some(1.into()));
            if ty != Type::Int || stat.default.as_ref().is_some_and(|default| stat.breach(default).is_some()) {
                return Err(declaration.name.span.error("`health` is an int of at least 1"));
            }
            let field = &mut self.rules.records[record.0].fields[unit_field::START_HEALTH];
            (field.kind, field.doc) = (FieldKind::Stat(stat), declaration.doc.clone());
            return self.set_formula((record, unit_field::START_HEALTH), formula);
        }
        let is_own_type = record > RecordId::PARAMS && *ty.innermost() == Type::Record(record);
        if is_own_type && ty.item().is_none() && ty == *ty.present() {
            let error = declaration.name.span.error("a record cannot always contain another of its own type");
            return Err(error.help("make it optional with `?`, or a list"));
        }
        if is_own_type && stat.default.as_ref().is_some_and(|default| !is_empty(default, &ty)) {
            return Err(declaration.name.span.error("a stat of its record's own type starts empty, or as `none`"));
        }
        let depth = if is_own_type { 0 } else { self.depth(&ty) };
        if depth > DEEPEST_DATA {
            return Err(declaration.name.span.error(format!("records and lists may nest at most {DEEPEST_DATA} deep")));
        }
        self.depths.entry(record).and_modify(|deepest| *deepest = depth.max(*deepest)).or_insert(depth);
        let field = self.add_field(record, declaration, ty, FieldKind::Stat(stat))?;
        field.is_addition = is_addition;
        self.set_formula((record, self.rules.record(record).fields.len() - 1), formula)
    }

    pub fn add_field(
        &mut self,
        id: RecordId,
        declaration: &Declaration,
        ty: Type,
        kind: FieldKind,
    ) -> Result<&mut Field> {
        let (origin, room) = (self.origin(&declaration.name), self.body().room(declaration.ty.as_ref())?);
        self.with_body(|body| {
            body.note_bags(&ty, origin.span);
            Ok(())
        })?;
        let (record, Name { text, span }) = (&mut self.rules.records[id.0], &declaration.name);
        let reserved: &[&str] = match id {
            RecordId::UNIT => &UNIT_WORDS,
            RecordId::SIDE => &SIDE_WORDS,
            _ => &[],
        };
        if declaration.is_secret && ![RecordId::UNIT, RecordId::SIDE].contains(&id) {
            return Err(span.error("only a unit, a side or the whole fight can have a secret"));
        }
        // Scenarios write keys in any letter case.
        let lower = text.to_lowercase();
        let clashes = |field: &Field| {
            [origin.module, ModuleId::LANGUAGE].contains(&field.origin.module) && is_in_any_case(&field.name, &lower)
        };
        if reserved.contains(&lower.as_str()) || record.fields.iter().any(clashes) {
            return Err(span.error(format!("`{}` already has `{text}`", record.name)));
        }
        if record.fields.len() == MOST_FIELDS {
            return Err(span.error(format!("`{}` may have at most {MOST_FIELDS} fields", record.name)));
        }
        let (doc, is_secret) = (declaration.doc.clone(), declaration.is_secret);
        Ok(record.add(Field { doc, is_secret, room, origin, ..Field::new(text, ty, kind) }))
    }
}

/// Each new field is held to all the others, so this makes no copy of a plain name.
fn is_in_any_case(name: &str, lower: &str) -> bool {
    if name.is_ascii() { name.eq_ignore_ascii_case(lower) } else { name.to_lowercase() == lower }
}
