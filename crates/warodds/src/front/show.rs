//! Units written out as they will fight.

use std::fmt::Write;
use std::path::Path;

use indexmap::IndexSet;
use warodds_lang::datum::Datum;
use warodds_lang::diagnostic;
use warodds_lang::rules::Rules;
use warodds_lang::types::{RecordId, Type};

use super::host::Disk;
use crate::common::error::{Error, Result};
use crate::common::text::{folded, toml_key, toml_string, visible};
use crate::scenario::document::{Node, Value};
use crate::scenario::gifts::Origin;
use crate::scenario::library::Libraries;
use crate::scenario::writing::to_toml;
use crate::scenario::{Entry, Scenario, read, unit, values};
use crate::sources::loader::Loader;
use crate::sources::rulebook::Rulebook;

const LONGEST_LINE: usize = 120;

impl Scenario {
    /// The units with these names, or all of them, as a library in TOML. Each has every stat that is not at its default,
    /// with all that it takes from a library, from formulas and from settings.
    ///
    /// # Errors
    /// If no unit has one of the names.
    pub fn show(&self, names: &[impl AsRef<str>]) -> Result<String> {
        let entries = || self.entries().chain(self.summons().filter(|_| !names.is_empty()));
        let is_called = |entry: &Entry, name: &str| folded(entry.name()) == folded(name);
        if let Some(name) = names.iter().map(AsRef::as_ref).find(|name| !entries().any(|entry| is_called(entry, name)))
        {
            return Err(Error::input(format!("no unit is called `{name}`")).suggest(name, entries().map(Entry::name)));
        }
        let shown =
            entries().filter(|entry| names.is_empty() || names.iter().any(|name| is_called(entry, name.as_ref())));
        Ok(shown.map(|entry| written(&self.rules, entry)).collect::<Vec<_>>().join("\n"))
    }
}

/// As [`Scenario::show`], for a unit that is built in with `rules`. `stats` are keys to go beside its `like`, as in
/// `level=7`.
///
/// # Errors
/// If there is no such unit, or a stat is wrong.
pub fn show_unit(rules: impl AsRef<Path>, name: &str, stats: &[impl AsRef<str>]) -> Result<String> {
    let mut text = format!("like = {}\n", toml_string(name));
    for stat in stats.iter().map(AsRef::as_ref) {
        let (key, value) = stat.split_once('=').ok_or_else(|| {
            Error::input(format!("`{stat}` is not a stat and its value")).hint("write one such as level=7".to_owned())
        })?;
        let value =
            if value.trim_start().starts_with(['[', '{']) { value.to_owned() } else { toml_string(value.trim()) };
        _ = writeln!(text, "{} = {value}", toml_key(key.trim()));
    }
    let mut loader = Loader::new(Disk);
    let rulebook = Rulebook::load(&mut loader, rules.as_ref(), Path::new(""), None)?;
    let (libraries, span) = (Libraries::new(&mut loader, &rulebook), loader.sources.add("the unit", text));
    let entry = Node::document(loader.sources.text(span.file), span).and_then(|node| lone_unit(libraries, &node));
    Ok(written(&rulebook.rules, &loader.check(entry)?))
}

/// Among its keys may be the param that picks a variant of the game.
fn lone_unit(mut libraries: Libraries, given: &Node) -> diagnostic::Result<Entry> {
    let param = libraries.variant_param().map(|param| param.key.to_owned());
    let (params, keys): (Vec<_>, _) = given.pairs()?.iter().cloned().partition(|it| Some(folded(&it.key)) == param);
    let table = |pairs| Node { value: Value::Table(pairs), span: given.span };
    if !params.is_empty() {
        read::settle_params(&mut libraries, Some(&table(params)), given.span)?;
    }
    unit::of_scenario(&libraries, &table(keys))
}

fn written(rules: &Rules, entry: &Entry) -> String {
    let mut text = String::new();
    let members = entry.exceptions.iter().map(|(member, stats)| (Some(member + 1), stats));
    for (member, stats) in [(None, &entry.stats)].into_iter().chain(members) {
        if let Some(member) = member {
            _ = writeln!(text, "\n# Number {member} of them differs.");
        }
        text += "[[units]]\n";
        for stat in values::stats(rules, RecordId::UNIT) {
            let value = &stats.parts()[stat.index];
            if stat.stat.default.as_ref() != Some(value) {
                let origins =
                    Vec::from_iter(entry.origins.iter().filter(|it| it.field == stat.index && member.is_none()));
                text += &noted(line(rules, stat.key, &stat.field.ty, value), &origins);
            }
        }
        for (key, price) in &entry.prices {
            if let (Ok(price), None) = (price, values::stat_of_unit(rules, key)) {
                text += &line(rules, key, &Type::Number, &Datum::Number(*price));
            }
        }
        let left_out = entry.left_out();
        if !left_out.is_empty() {
            let texts = left_out.iter().map(|text| Datum::Text(text.as_str().into()));
            text += &line(rules, "left_out", &Type::Text.list(), &texts.collect());
        }
    }
    text
}

/// Adds where a value comes from, as a comment. A whole number has what each source made of it.
fn noted(line: String, origins: &[&Origin]) -> String {
    let start = origins.iter().rposition(|origin| origin.from.is_none()).unwrap_or(0);
    let step = |origin: &&Origin| match (&origin.from, &origin.to) {
        (Some(Datum::Int(from)), Datum::Int(to)) if !std::ptr::eq(*origin, origins[start]) => {
            format!("{} {:+}", origin.source, to - from)
        }
        (_, Datum::Int(to)) if origins.len() > start + 1 => format!("{} {to}", origin.source),
        _ => origin.source.clone(),
    };
    let steps = Vec::from_iter(IndexSet::<String>::from_iter(origins[start..].iter().map(step))).join("; ");
    match visible(&steps) {
        _ if origins.is_empty() => line,
        note if line.len() + note.len() + 4 > LONGEST_LINE => format!("# {note}\n{line}"),
        note => format!("{}  # {note}\n", line.trim_end()),
    }
}

/// A list that is too long for a line has one for each item.
fn line(rules: &Rules, key: &str, ty: &Type, value: &Datum) -> String {
    let (key, whole) = (toml_key(key), to_toml(rules, ty, value));
    match ty {
        Type::List(item) if key.len() + whole.len() > LONGEST_LINE => {
            let items: String =
                value.parts().iter().map(|part| format!("    {},\n", to_toml(rules, item, part))).collect();
            format!("{key} = [\n{items}]\n")
        }
        _ => format!("{key} = {whole}\n"),
    }
}
