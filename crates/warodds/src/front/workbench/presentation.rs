//! How some rules want their units shown, as `warodds_lang::presentation` has it.

use indexmap::IndexMap;
use serde::Serialize;
use warodds_lang::presentation::{self, Name};
use warodds_lang::rules::Piece;

use super::edits::Toml;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub(super) struct Presentation {
    labels: IndexMap<String, String>,
    forms: Vec<UnitForm>,
    /// For each record, its clauses. Each has text and the keys of stats in turn, starting with text.
    phrases: IndexMap<String, Vec<Vec<String>>>,
    stages: Option<Stages>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct UnitForm {
    noun: String,
    level: Option<String>,
    levels: Option<String>,
    figures: Vec<String>,
    filters: Vec<String>,
    shown: Vec<String>,
    groups: Vec<(String, Vec<String>)>,
    /// For a stat, the other stat and the key that its menu goes by.
    narrowings: IndexMap<String, (String, String)>,
    menus: IndexMap<String, RecordMenu>,
    imports: Option<String>,
    blank: Option<Toml>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Stages {
    stat: String,
    pauses: Option<(String, String)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct RecordMenu {
    only: Option<(String, bool)>,
    sections: Option<String>,
}

fn text(name: &Name) -> String {
    name.text.clone()
}

fn texts(names: &[Name]) -> Vec<String> {
    names.iter().map(text).collect()
}

pub(super) fn presentation(given: &presentation::Presentation) -> Presentation {
    let piece = |piece: &Piece<Name>| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Value(name) => text(name),
    };
    let phrases = given.phrases.iter().map(|phrase| {
        (text(&phrase.record), phrase.clauses.iter().map(|clause| clause.iter().map(piece).collect()).collect())
    });
    Presentation {
        labels: given.labels.iter().map(|(name, label)| (text(name), label.clone())).collect(),
        forms: given.forms.iter().map(form).collect(),
        phrases: phrases.collect(),
        stages: given.stages.as_ref().map(|stages| Stages {
            stat: text(&stages.stat),
            pauses: stages.pauses.as_ref().map(|[listed, usual]| (text(listed), text(usual))),
        }),
    }
}

fn form(form: &presentation::Form) -> UnitForm {
    let menu = |menu: &presentation::Menu| {
        let only = menu.only.as_ref().map(|(key, is_wanted)| (text(key), *is_wanted));
        (text(&menu.stat), RecordMenu { only, sections: menu.sections.as_ref().map(text) })
    };
    UnitForm {
        noun: form.noun.clone(),
        level: form.level.as_ref().map(text),
        levels: form.levels.as_ref().map(text),
        figures: texts(&form.figures),
        filters: texts(&form.filters),
        shown: texts(&form.shown),
        groups: form.groups.iter().map(|(title, names)| (title.clone(), texts(names))).collect(),
        narrowings: form.narrowings.iter().map(|it| (text(&it.stat), (text(&it.other), text(&it.key)))).collect(),
        menus: form.menus.iter().map(menu).collect(),
        imports: form.import.as_ref().map(text),
        blank: form.blank.as_ref().and_then(|blank| serde_json::to_value(blank.text.parse::<toml::Value>().ok()?).ok()),
    }
}
