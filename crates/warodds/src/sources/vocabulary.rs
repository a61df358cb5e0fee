//! The names that the built-in libraries have, for the importers.

use toml::{Table, Value};
use warodds_import::Vocabulary;

use super::shipped::LIBRARIES;

pub(crate) fn of_characters() -> Box<Vocabulary> {
    let mut known = Box::<Vocabulary>::default();
    let files = LIBRARIES.iter().filter(|file| file.name.starts_with("d20/") && !file.name.ends_with("/monsters"));
    for (key, items) in files.filter_map(|file| file.text.parse::<Table>().ok()).flatten() {
        let names = match key.to_lowercase().as_str() {
            "classes" => &mut known.classes,
            "subclass" | "subclasses" => &mut known.subclasses,
            "species" => &mut known.species,
            "feat" | "feats" => &mut known.feats,
            "item" | "items" => &mut known.items,
            "spells" => &mut known.spells,
            _ => continue,
        };
        let items = items.as_array().into_iter().flatten();
        let name = |item: &Value| item.get("name").and_then(Value::as_str).map(str::to_owned);
        names.extend(items.clone().filter_map(name));
        known
            .qualifiers
            .extend(items.filter(|item| item.get("qualifies").is_some_and(Value::is_bool)).filter_map(name));
    }
    known
}
