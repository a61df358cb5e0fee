//! What follows when a file declares a name that one beneath it has too.
//!
//! A scenario's key goes to the nearest declaration, so a hidden one gets another key. And what hides something but is
//! never used was likely meant to replace it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::checker::Definition;
use super::effects::{Deed, Use};
use crate::diagnostic::{Diagnostic, Result};
use crate::rules::names::{Declared, Modules, Namesakes, Origin};
use crate::rules::{Field, FieldKind, Lasting, Rules, Trait};
use crate::types::RecordId;

pub fn assign_keys(rules: &mut Rules) -> Result<()> {
    let modules = &rules.names.modules;
    for record in &mut rules.records {
        // Scenarios give stats and reports show tallies, so the two do not clash.
        let is_tally = |field: &Field| matches!(field.kind, FieldKind::Tally);
        for has_kind in [is_stat, is_tally] {
            let fields = record.fields.iter_mut().filter(|field| has_kind(field) && !field.key.is_empty());
            set_apart(modules, fields.map(|field| (field.origin, &mut field.key)).collect())?;
        }
    }
    for declared in &mut rules.enums {
        set_apart(modules, declared.origins.iter().copied().zip(&mut declared.keys).collect())?;
    }
    set_apart(modules, rules.decisions.iter_mut().map(|decision| (decision.origin, &mut decision.name)).collect())
}

fn is_stat(field: &Field) -> bool {
    matches!(field.kind, FieldKind::Stat(_))
}

/// Puts `base_` before each key that a nearer one hides, until it is like no other. Keys match in any letter case.
pub fn set_apart(modules: &Modules, mut keys: Vec<Declared<&mut String>>) -> Result<()> {
    let mut namesakes: FxHashMap<String, Namesakes<usize>> = FxHashMap::default();
    for (place, (origin, key)) in keys.iter().enumerate() {
        namesakes.entry(key.to_lowercase()).or_default().push((*origin, place));
    }
    for nearest in namesakes.values_mut() {
        modules.keep_nearest(nearest);
    }
    for (place, (origin, key)) in keys.iter_mut().enumerate().rev() {
        let nearest = &namesakes[&key.to_lowercase()];
        if nearest.iter().any(|&(_, other)| other == place) {
            modules.refuse_rivals(nearest, key, origin.span)?;
            continue;
        }
        while namesakes.contains_key(&key.to_lowercase()) {
            key.insert_str(0, "base_");
        }
        namesakes.insert(key.to_lowercase(), Namesakes::new());
    }
    Ok(())
}

pub fn warnings<'a>(rules: &Rules, definitions: &[Definition], uses: impl Iterator<Item = &'a Use>) -> Vec<Diagnostic> {
    let (deeds, modules): (FxHashSet<Deed>, _) = (uses.map(|used| used.deed).collect(), &rules.names.modules);
    let mut warnings = Vec::new();
    for (id, Definition { module, syntax, base }) in definitions.iter().enumerate() {
        let own = Origin { module: *module, span: syntax.name.span };
        if let Some(replaced) = base.filter(|&base| !deeds.contains(&Deed::Call(base))).map(|base| &definitions[base])
            && *module != replaced.module
            && !modules.is_nearer(*module, replaced.module)
        {
            let warning =
                own.span.error(format!("this drops the `{}` of {}", syntax.name.text, modules.name(replaced.module)));
            warnings.push(warning.help("call `base(…)` to keep both, or `use` that file if this is meant"));
        }
        // With no open function to replace, it may well be for measures.
        let is_hidden = |(origin, other): &Declared<usize>| {
            rules.functions[*other].open && modules.is_nearer(*module, origin.module)
        };
        let Some((hidden, _)) = rules.names.functions.get(&syntax.name.text).find(is_hidden) else { continue };
        if !syntax.replaces && !deeds.contains(&Deed::Call(id)) && is_named(rules, id) {
            warnings
                .push(unused(modules, &syntax.name.text, own, hidden).help("write `replace fn` to replace that one"));
        }
    }
    for declared in &rules.enums {
        for (hidden, key) in declared.keys.iter().enumerate().filter(|&(place, key)| *key != declared.variants[place]) {
            let name = &declared.variants[hidden];
            let Some(nearest) = declared.keys.iter().position(|other| other.eq_ignore_ascii_case(name)) else {
                continue;
            };
            let theirs = modules.name(declared.origins[hidden].module);
            let warning = declared.origins[nearest]
                .span
                .error(format!("this `{name}` is a new value, and {theirs} keeps its own"));
            warnings
                .push(warning.help(format!("leave it out to mean that one, which a scenario now gives as `{key}`")));
        }
    }
    for hidden in &rules.traits {
        let is_it = |other: &&Trait| hidden.name.strip_prefix("base_").is_some_and(|name| other.name == name);
        if let Some(nearest) = rules.traits.iter().find(is_it) {
            let warning = nearest
                .span
                .error(format!("this `{}` is a new trait, with none of the old one's handlers", nearest.name));
            warnings.push(
                warning.help(format!("give it another name, or call the old one `{}` in a scenario", hidden.name)),
            );
        }
    }
    for (id, record) in rules.records.iter().enumerate() {
        for hidden in
            record.fields.iter().filter(|field| is_stat(field) && !field.key.is_empty() && field.key != field.name)
        {
            let is_it = |field: &Field| is_stat(field) && field.key == hidden.name;
            let Some(nearest) = record.fields.iter().position(is_it) else { continue };
            if !deeds.contains(&Deed::Read(Lasting::Field(RecordId(id), nearest))) {
                let warning = unused(modules, &hidden.name, record.fields[nearest].origin, hidden.origin);
                warnings.push(warning.help(format!("a scenario now gives that one as `{}`", hidden.key)));
            }
        }
    }
    warnings
}

/// A function that was replaced has no name any more.
fn is_named(rules: &Rules, function: usize) -> bool {
    rules.names.functions.get(&rules.functions[function].name).any(|(_, named)| named == function)
}

fn unused(modules: &Modules, name: &str, own: Origin, hidden: Origin) -> Diagnostic {
    own.span.error(format!("no rule uses this `{name}`, and {} keeps its own", modules.name(hidden.module)))
}
