//! Finds which declarations of enums and records add to an earlier one, and which make a new type.

use crate::diagnostic::Result;
use crate::rules::names::{ModuleId, Modules, Namespace, Origin};
use crate::syntax::{Item, Marker, Members, Role, TypeDeclaration, TypeKind};

/// One of the declarations that make up a type.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub module: ModuleId,
    pub syntax: &'a TypeDeclaration,
}

/// The parts of each type, in order. The first two types are `unit` and `side`, which may have none.
pub struct Parts<'a> {
    pub of_type: Vec<Vec<Part<'a>>>,
    /// For each item, the type that it is a part of.
    pub type_of_item: Vec<Option<usize>>,
}

pub const UNIT: usize = 0;
pub const SIDE: usize = 1;

fn is_enum(syntax: &TypeDeclaration) -> bool {
    matches!(syntax.members, Members::Variants(_))
}

/// The names in the types of a record's stats.
fn held_types(syntax: &TypeDeclaration) -> Vec<&str> {
    let Members::Fields(fields, _) = &syntax.members else { return Vec::new() };
    let mut names = Vec::new();
    for mut ty in fields.iter().filter(|field| field.role == Role::Stat).filter_map(|field| field.ty.as_ref()) {
        while let TypeKind::List(inner, _)
        | TypeKind::Bag(inner)
        | TypeKind::Table(_, inner)
        | TypeKind::Optional(inner) = &ty.kind
        {
            ty = inner;
        }
        if let TypeKind::Named(name) = &ty.kind {
            names.push(name.as_str());
        }
    }
    names
}

impl<'a> Parts<'a> {
    pub fn find(modules: &Modules, items: &[(ModuleId, &'a Item)]) -> Result<Self> {
        let mut parts = Self { of_type: vec![Vec::new(); 2], type_of_item: Vec::new() };
        let mut names = Namespace::default();
        for &(module, item) in items {
            let Item::Type(syntax) = item else {
                parts.type_of_item.push(None);
                continue;
            };
            let part = Part { module, syntax };
            let ty = match parts.added_to(part, &names, modules)? {
                Some(earlier) => earlier,
                None => {
                    names.declare(&syntax.name.text, Origin { module, span: syntax.name.span }, parts.of_type.len())?;
                    parts.of_type.push(Vec::new());
                    parts.of_type.len() - 1
                }
            };
            parts.of_type[ty].push(part);
            parts.type_of_item.push(Some(ty));
        }
        Ok(parts)
    }

    /// A record, after the later ones that the additions to it hold, since all its parts are declared at once.
    pub fn with_needs(&self, record: usize) -> Vec<usize> {
        let mut order = vec![record];
        let mut next = 0;
        while let Some(&ty) = order.get(next) {
            let parts = self.of_type[ty].iter().skip(usize::from(ty == record));
            for name in parts.flat_map(|part| held_types(part.syntax)) {
                let is_it = |&other: &usize| {
                    self.of_type[other]
                        .first()
                        .is_some_and(|part| part.syntax.name.text == name && !is_enum(part.syntax))
                };
                let needed: Vec<usize> =
                    (record + 1..self.of_type.len()).filter(is_it).filter(|other| !order.contains(other)).collect();
                order.extend(needed);
            }
            next += 1;
        }
        order[1..].sort_unstable();
        order.rotate_left(1);
        order
    }

    fn added_to(&self, part: Part, names: &Namespace<usize>, modules: &Modules) -> Result<Option<usize>> {
        let TypeDeclaration { name, marker, .. } = part.syntax;
        match name.text.as_str() {
            "unit" | "side" if is_enum(part.syntax) => {
                return Err(name.span.error(format!("`{}` is already declared", name.text)));
            }
            "unit" => return Ok(Some(UNIT)),
            "side" => return Ok(Some(SIDE)),
            _ if matches!(marker, Marker::Sealed | Marker::Part) => return Ok(None),
            _ => {}
        }
        let nearest = modules.resolve(part.module, (&name.text, name.span), names.get(&name.text))?;
        let alike = nearest.map(|(_, ty)| ty).filter(|&ty| is_enum(self.of_type[ty][0].syntax) == is_enum(part.syntax));
        if *marker == Marker::Extend && alike.is_none() {
            let kind = if is_enum(part.syntax) { "enum" } else { "record" };
            let error = name.span.error(format!("no {kind} `{}` is declared above this", name.text));
            return Err(error.suggest(&name.text, names.known(modules, part.module)));
        }
        Ok(alike.filter(|&ty| {
            let first = self.of_type[ty][0];
            *marker == Marker::Extend || first.module != part.module && first.syntax.marker == Marker::None
        }))
    }
}
