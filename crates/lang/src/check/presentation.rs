//! Makes sure that `labels`, `form`, `phrase` and `stages` name only what the rules have.

use crate::diagnostic::Result;
use crate::operators::Piece;
use crate::presentation::{Form, IMPORTS, Name, Phrase, Stages};
use crate::rules::{Field, FieldKind, Record, Rules};
use crate::syntax::Item;
use crate::types::{RecordId, Type};

/// What a scenario can give for any unit, whatever the rules.
const OF_EVERY_UNIT: [&str; 2] = ["count", "cost"];

/// Adds the item to the rules, if it is one of these four.
pub(super) fn add(rules: &mut Rules, item: &Item) -> Result<()> {
    match item {
        Item::Labels(labels) => {
            let stats = rules.records.iter().flat_map(stats).map(|(key, _)| key);
            let known = stats.chain(rules.records.iter().map(|record| record.name.as_str())).chain(OF_EVERY_UNIT);
            if let Some((Name { text, span }, _)) =
                labels.iter().find(|(name, _)| known.clone().all(|key| key != name.text))
            {
                return Err(span.error(format!("`{text}` is no stat, param or record")).suggest(text, known));
            }
            rules.presentation.labels.extend(labels.iter().cloned());
        }
        Item::Form(form) => {
            check_form(rules, form)?;
            let forms = &mut rules.presentation.forms;
            match forms.iter_mut().find(|earlier| earlier.noun == form.noun) {
                Some(earlier) => earlier.clone_from(form),
                None => forms.push(Form::clone(form)),
            }
        }
        Item::Phrase(phrase) => {
            check_phrase(rules, phrase)?;
            rules.presentation.phrases.push(phrase.clone());
        }
        Item::Stages(stages) => {
            check_stages(rules, stages)?;
            rules.presentation.stages = Some(stages.clone());
        }
        _ => {}
    }
    Ok(())
}

/// By the names that they are declared with, so that a house rule's stat of the same name breaks no form of its game.
fn stats(record: &Record) -> impl Iterator<Item = (&str, &Field)> + Clone {
    let stats = record.fields.iter().filter(|field| matches!(field.kind, FieldKind::Stat(_)));
    stats.flat_map(|field| {
        [(field.name.as_str(), field), (field.name.strip_prefix("start_").unwrap_or(&field.name), field)]
    })
}

/// The types of the stats of that name in any of some records. `what` is for the error, if there is none.
fn types_of<'a>(records: &[&'a Record], Name { text, span }: &Name, what: &str) -> Result<Vec<&'a Type>> {
    let all = records.iter().flat_map(|record| stats(record));
    let found = Vec::from_iter(all.clone().filter(|(key, _)| key == text).map(|(_, field)| field.ty.present()));
    if found.is_empty() {
        return Err(span.error(format!("`{text}` is no {what}")).suggest(text, all.map(|(key, _)| key)));
    }
    Ok(found)
}

fn of_unit<'a>(rules: &'a Rules, name: &Name) -> Result<Vec<&'a Type>> {
    types_of(&[rules.record(RecordId::UNIT)], name, "stat of a unit")
}

/// The types of `key` in the records that a unit's `stat` holds.
fn of_items<'a>(rules: &'a Rules, stat: &Name, key: &Name) -> Result<Vec<&'a Type>> {
    let records = of_unit(rules, stat)?.into_iter().filter_map(|ty| match ty.item().unwrap_or(ty) {
        Type::Record(id) => Some(rules.record(*id)),
        _ => None,
    });
    types_of(&Vec::from_iter(records), key, &format!("stat of what `{}` holds", stat.text))
}

fn require(types: &[&Type], name: &Name, what: &str, is_it: impl Fn(&Type) -> bool) -> Result<()> {
    match types.iter().any(|ty| is_it(ty)) {
        true => Ok(()),
        false => Err(name.span.error(format!("`{}` must be {what}", name.text))),
    }
}

fn check_form(rules: &Rules, form: &Form) -> Result<()> {
    let grouped = form.groups.iter().flat_map(|(_, names)| names);
    for name in form.figures.iter().chain(&form.filters).chain(&form.shown).chain(grouped) {
        if !OF_EVERY_UNIT.contains(&name.text.as_str()) {
            of_unit(rules, name)?;
        }
    }
    if let Some(level) = &form.level {
        require(&of_unit(rules, level)?, level, "a whole number", |ty| *ty == Type::Int)?;
    }
    if let Some(levels) = &form.levels {
        let is_bag = |ty: &Type| matches!(ty, Type::Bag(item) if matches!(**item, Type::Record(_)));
        require(&of_unit(rules, levels)?, levels, "a bag of records", is_bag)?;
    }
    for narrowing in &form.narrowings {
        of_items(rules, &narrowing.stat, &narrowing.key)?;
        of_items(rules, &narrowing.other, &narrowing.key)?;
    }
    for menu in &form.menus {
        of_unit(rules, &menu.stat)?;
        if let Some((key, _)) = &menu.only {
            require(&of_items(rules, &menu.stat, key)?, key, "a yes or a no", |ty| *ty == Type::Bool)?;
        }
        menu.sections.iter().try_for_each(|key| of_items(rules, &menu.stat, key).map(drop))?;
    }
    match &form.import {
        Some(Name { text, span }) if !IMPORTS.contains(&text.as_str()) => {
            Err(span.error(format!("a form imports \"{}\"", IMPORTS.join("\" or \""))))
        }
        _ => Ok(()),
    }
}

fn check_phrase(rules: &Rules, Phrase { record: Name { text, span }, clauses }: &Phrase) -> Result<()> {
    let records = Vec::from_iter(rules.records.iter().filter(|record| record.name == *text));
    if records.is_empty() {
        let known = rules.records.iter().map(|record| record.name.as_str());
        return Err(span.error(format!("there is no record `{text}`")).suggest(text, known));
    }
    for piece in clauses.iter().flatten() {
        if let Piece::Value(name) = piece {
            types_of(&records, name, &format!("stat of `{text}`"))?;
        }
    }
    Ok(())
}

fn check_stages(rules: &Rules, Stages { stat, pauses }: &Stages) -> Result<()> {
    require(&of_unit(rules, stat)?, stat, "a whole number", |ty| *ty == Type::Int)?;
    let Some([listed, usual]) = pauses else { return Ok(()) };
    let of_params = |name| types_of(&[rules.record(RecordId::PARAMS)], name, "param");
    let usual_types = of_params(usual)?;
    require(&usual_types, usual, "of an enum", |ty| matches!(ty, Type::Enum(_)))?;
    let is_list = |ty: &Type| ty.item().is_some_and(|item| usual_types.contains(&item));
    require(&of_params(listed)?, listed, &format!("a list of what `{}` is", usual.text), is_list)
}
