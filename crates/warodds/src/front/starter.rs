//! A first scenario for some rules.

use std::fmt::Write;
use std::path::Path;

use indexmap::IndexSet;
use warodds_lang::datum::Datum;
use warodds_lang::rules::{RecordKind, Rules, map};
use warodds_lang::types::{RecordId, Type};

use super::host::Disk;
use crate::common::error::{Error, Result};
use crate::common::text::{toml_key, toml_string, visible};
use crate::scenario::library::Libraries;
use crate::scenario::values::{self, StatField};
use crate::scenario::{Scenario, side_stats, writing};
use crate::sources::loader::Loader;
use crate::sources::rulebook::Rulebook;
use crate::sources::shipped;

/// A scenario for `rules` that runs as it is, with every stat and param explained in comments.
///
/// # Errors
/// If the rules cannot be read or are wrong.
pub fn starter(rules: impl AsRef<Path>) -> Result<String> {
    starter_for(rules, None)
}

/// The editions that some rules have built-in libraries for. The usual one comes first.
///
/// # Errors
/// As for [`starter`].
pub fn editions(rules: impl AsRef<Path>) -> Result<Vec<String>> {
    let mut loader = Loader::new(Disk);
    let rulebook = Rulebook::load(&mut loader, rules.as_ref(), Path::new(""), None)?;
    let libraries = Libraries::new(&mut loader, &rulebook);
    let all = IndexSet::<_>::from_iter(libraries.usual_variant().into_iter().chain(libraries.variants()));
    Ok(all.into_iter().map(Into::into).collect())
}

/// As [`starter`], for one of their [`editions`].
///
/// # Errors
/// Also if they have no such edition.
pub fn starter_for(rules: impl AsRef<Path>, edition: Option<&str>) -> Result<String> {
    let (mut loader, name) = (Loader::new(Disk), rules.as_ref());
    let opened = loader.open(name, Path::new(""), shipped::RULES, None)?;
    let shipped = opened.shipped;
    let rulebook = Rulebook::read(&mut loader, &opened)?;
    let (rules, libraries) = (&*rulebook.rules, Libraries::new(&mut loader, &rulebook));
    let variant = libraries.variant_param().zip(edition.or(libraries.usual_variant()));
    if let Some(edition) = edition.filter(|&edition| libraries.variants().all(|known| known != edition)) {
        return Err(
            Error::input(format!("these rules have no edition `{edition}`")).suggest(edition, libraries.variants())
        );
    }
    let name = toml_string(&shipped.map_or(name.to_string_lossy(), Into::into));
    let mut text = if rules.doc.is_empty() { String::new() } else { format!("# {}\n", visible(&rules.doc)) };
    _ = writeln!(text, "format = 1\ntitle = \"My fight\"\nrules = {name}\n\n[params]");
    // An example's sides are known to suit the rules, which may ask more of a side than made-up values give.
    let example = shipped::EXAMPLES.iter().find(|example| example.text.contains(&format!("rules = {name}")));
    let example = example.map(|example| example.text);
    if let Some((param, value)) = variant {
        _ = writeln!(text, "{} = {value}  # {}", param.key, param.field.doc);
    }
    for stat in values::stats(rules, RecordId::PARAMS).filter(|it| variant.is_none_or(|(own, _)| own.index != it.index))
    {
        match rules.map.filter(|map| map.drawing == stat.index && needs_a_drawing(rules, *map)) {
            Some(map) => {
                _ = writeln!(text, "# {}\n{} = '''{}'''", stat.field.doc, stat.key, first_map(rules, map, example))
            }
            None => {
                _ = writeln!(text, "{}{}", if stat.stat.default.is_some() { "# " } else { "" }, explained(rules, stat))
            }
        }
    }
    text.push_str("\n# What a unit can have, with defaults:\n#   count = 1  # How many there are.\n");
    for stat in values::stats(rules, RecordId::UNIT).filter(|stat| stat.stat.default.is_some()) {
        _ = writeln!(text, "#   {}", explained(rules, stat));
    }
    write_traits(&mut text, rules);
    for id in given_records(rules).into_iter().filter(|&id| rules.record(id).kind == RecordKind::Plain) {
        let name = &rules.record(id).name;
        _ = writeln!(
            text,
            "#\n# What each {name} can have. One described below a line [[{name}]] is given by its name:"
        );
        for stat in values::stats(rules, id) {
            _ = writeln!(text, "#   {}", explained(rules, stat));
        }
    }
    write_side_stats(&mut text, rules, example)?;
    match example.and_then(|text| text.find("\n[[sides").or(text.find("\n[sides")).map(|start| &text[start..])) {
        Some(sides) => text.push_str(sides),
        None => write_sides(&mut text, rules),
    }
    // Rules that name records or templates need those described first.
    let names_any =
        rules.constants.iter().any(|(_, constant)| constant.has_name() && rules.trait_of(constant).is_none());
    if names_any && shipped.is_none() { Ok(text) } else { Scenario::from_toml(&text, "").map(|_| text) }
}

/// The records that a stat or a param can hold. Others are only made in a fight.
fn given_records(rules: &Rules) -> Vec<RecordId> {
    let mut found = vec![RecordId::UNIT, RecordId::SIDE, RecordId::PARAMS];
    found.extend(rules.traits.iter().map(|own| own.stats));
    let roots = found.len();
    let mut next = 0;
    while let Some(&id) = found.get(next) {
        for stat in values::stats(rules, id) {
            if let Type::Record(held) = *stat.field.ty.innermost()
                && held > RecordId::PARAMS
                && !found.contains(&held)
            {
                found.push(held);
            }
        }
        next += 1;
    }
    found.split_off(roots)
}

fn write_traits(text: &mut String, rules: &Rules) {
    if let Some(first) = rules.traits.first() {
        let name = toml_string(&first.name);
        _ = writeln!(text, "#\n# The traits. List one as {name}, or with stats as {{ like = {name}, … }}:");
    }
    for own in &rules.traits {
        let bearer = if own.bearer == RecordId::UNIT {
            String::new()
        } else {
            format!(" (of {})", rules.record(own.bearer).name)
        };
        _ = writeln!(text, "#   {}", visible(format!("{}{bearer}  {}", own.name, own.doc).trim_end()));
        for stat in values::stats(rules, own.stats).skip(1) {
            _ = writeln!(text, "#       {}", explained(rules, stat));
        }
    }
}

fn roles(rules: &Rules) -> Vec<String> {
    if rules.roles.is_empty() { vec!["us".into(), "them".into()] } else { rules.roles.clone() }
}

/// Rules that have maps of their own either start with one, or can do without.
fn needs_a_drawing(rules: &Rules, map: map::Map) -> bool {
    let default =
        |param: usize| values::stats(rules, RecordId::PARAMS).find(|it| it.index == param)?.stat.default.clone();
    default(map.drawing) == Some(Datum::Text("".into()))
        && default(map.drawings).is_some_and(|it| it.parts().is_empty())
}

/// The example's, or else open ground.
fn first_map(rules: &Rules, map: map::Map, example: Option<&str>) -> String {
    if let Some(drawing) = example.and_then(|text| text.split("\"\"\"").nth(1)) {
        return drawing.into();
    }
    let legend = values::stats(rules, RecordId::PARAMS).find(|stat| stat.index == map.legend);
    let floor =
        legend.and_then(|legend| legend.stat.default.as_ref()?.parts().first()?.parts().get(map::tile_field::LETTER));
    let floor = if let Some(Datum::Text(letter)) = floor { &**letter } else { "." };
    format!("\n{}", format!("{}\n", [floor; 10].join(" ")).repeat(6))
}

fn write_side_stats(text: &mut String, rules: &Rules, example: Option<&str>) -> Result<()> {
    let stats = values::stats(rules, RecordId::SIDE).skip(1);
    let names = match example {
        _ if stats.clone().next().is_none() => Vec::new(),
        Some(example) => Scenario::from_toml(example, "")?.sides.into_iter().map(|side| side.name).collect(),
        None => roles(rules),
    };
    for name in names {
        _ = writeln!(text, "\n[{}.{}]", side_stats::KEY, toml_key(&name));
        for stat in stats.clone() {
            _ = writeln!(text, "{}{}", if stat.stat.default.is_some() { "# " } else { "" }, explained(rules, stat));
        }
    }
    Ok(())
}

fn write_sides(text: &mut String, rules: &Rules) {
    for (number, role) in (1..).zip(roles(rules)) {
        _ = writeln!(text, "\n[[sides.{}]]\nname = \"Unit{number}\"", toml_key(&role));
        for stat in values::stats(rules, RecordId::UNIT).skip(1).filter(|stat| stat.stat.default.is_none()) {
            _ = writeln!(text, "{}", explained(rules, stat));
        }
    }
    text.push_str("\n[measures]\n\"Unit1 survives\" = \"Unit1.alive\"\n");
}

fn explained(rules: &Rules, stat: StatField) -> String {
    let choices = if let Type::Enum(id) = stat.field.ty.innermost() {
        format!("One of: {}.", rules.variant_keys(*id).join(", "))
    } else if let Some(Datum::Derived(_)) = stat.stat.default {
        "By default it is worked out from other stats.".into()
    } else {
        String::new()
    };
    let doc = visible(&format!("{} {choices}", stat.field.doc)).trim().to_owned();
    let value = writing::to_toml(
        rules,
        &stat.field.ty,
        &stat.stat.default.clone().unwrap_or_else(|| made_up(rules, &stat.field.ty, stat)),
    );
    format!("{} = {value}{}{doc}", toml_key(stat.key), if doc.is_empty() { "" } else { "  # " })
}

fn made_up(rules: &Rules, ty: &Type, stat: StatField) -> Datum {
    let fitted = |usual: warodds_lang::number::Fraction| {
        usual.max(stat.stat.least.unwrap_or(usual)).min(stat.stat.most.unwrap_or(i64::MAX.into()))
    };
    match ty {
        Type::Int | Type::Dice => {
            Datum::Int(fitted(if stat.key == "health" { 20 } else { 3 }.into()).ceil().to_integer())
        }
        Type::Number => Datum::Number(fitted((1, 2).into())),
        Type::Real => Datum::Real(fitted((1, 2).into()).into()),
        Type::Bool => Datum::Bool(false),
        Type::Enum(_) => Datum::Variant(0),
        Type::Template => Datum::Named("Unit1".into()),
        Type::List(_) | Type::Bag(_) => Datum::Parts([].into()),
        Type::Table(key, entry) => {
            std::iter::repeat_n(made_up(rules, entry, stat), rules.variant_keys(*key).len()).collect()
        }
        _ if rules.is_cell(ty) => Datum::Text(map::cell_name(1, 1).into()),
        _ if rules.is_trait(ty) => rules.traits.first().map_or(Datum::None, |it| Datum::Named(it.name.as_str().into())),
        Type::Record(id) => values::stats(rules, *id)
            .map(|stat| stat.stat.default.clone().unwrap_or_else(|| made_up(rules, &stat.field.ty, stat)))
            .collect(),
        _ => Datum::Text("…".into()),
    }
}
