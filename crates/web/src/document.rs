//! Changes a TOML text as a form asks, and keeps its comments, its order and its layout.

use serde::Serialize;
use serde_json::{Map, Value as Json};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};
use tsify::Tsify;
use warodds::workbench::{Edit, Step};

/// A text, and what it holds.
#[derive(Serialize, Tsify)]
pub struct Parsed {
    pub text: String,
    #[tsify(type = "Table")]
    pub document: Json,
    /// Their order, which JavaScript would lose for some names.
    pub sides: Vec<String>,
}

pub fn edit(text: &str, edits: &[Edit]) -> Result<Parsed, String> {
    let mut document: DocumentMut =
        text.parse().map_err(|error: toml_edit::TomlError| format!("this is not valid TOML: {}", error.message()))?;
    for edit in edits {
        let (Edit::Rename { path, .. } | Edit::Swap { path, .. } | Edit::Set { path, .. }) = edit;
        let applied = path.split_last().and_then(|(last, outer)| {
            let holder = outer
                .iter()
                .enumerate()
                .try_fold(document.as_item_mut(), |item, (depth, step)| child(item, step, &path[depth + 1], depth))?;
            match (edit, last) {
                (Edit::Rename { name, .. }, Step::Key(key)) => rename(holder.as_table_like_mut()?, key, name),
                (Edit::Swap { swap: places, .. }, _) => {
                    swap(child(holder, last, &Step::Index(0), outer.len())?, (*places).into())
                }
                (Edit::Set { value, .. }, _) => set(holder, last, value.as_ref().unwrap_or(&Json::Null)),
                _ => None,
            }
        });
        applied.ok_or_else(|| match edit {
            Edit::Rename { name, .. } => format!("there is already one called {name}"),
            _ => "the text has no place for this change".into(),
        })?;
    }
    let text = if edits.is_empty() { text.to_owned() } else { document.to_string() };
    let sides = document.get(&spelling(document.as_table(), "sides")).and_then(Item::as_table_like);
    let sides = sides.into_iter().flat_map(|table| table.iter().map(|(key, _)| key.to_owned())).collect();
    Ok(Parsed { text, document: to_json(document.as_item()), sides })
}

/// Keys are matched as a scenario's are: whatever their case, and with spaces for underscores.
fn spelling(table: &dyn TableLike, key: &str) -> String {
    let folded = |key: &str| key.to_lowercase().replace([' ', '-'], "_");
    let found =
        table.iter().map(|(other, _)| other).find(|other| !table.contains_key(key) && folded(other) == folded(key));
    found.unwrap_or(key).to_owned()
}

/// Makes it if it is missing, to suit the `next` step.
fn child<'a>(item: &'a mut Item, step: &Step, next: &Step, depth: usize) -> Option<&'a mut Item> {
    let key = match step {
        Step::Index(index) => return as_list(item).get_mut(*index),
        Step::Key(key) => key,
    };
    let table = item.as_table_like_mut()?;
    let key = spelling(table, key);
    Some(table.entry(&key).or_insert(match next {
        Step::Index(_) => Array::new().into(),
        Step::Key(_) if depth == 0 => Table::new().into(),
        Step::Key(_) => InlineTable::new().into(),
    }))
}

/// A single value stands for a list of one.
fn as_list(item: &mut Item) -> &mut Item {
    if !item.is_array() && !item.is_array_of_tables() {
        *item = match std::mem::take(item) {
            Item::Table(table) => Item::ArrayOfTables([table].into_iter().collect()),
            other => Array::from_iter(other.into_value().ok().map(|value| value.decorated("", ""))).into(),
        };
    }
    item
}

fn set(holder: &mut Item, step: &Step, value: &Json) -> Option<()> {
    match step {
        Step::Key(key) => set_key(holder.as_table_like_mut()?, key, value),
        Step::Index(index) => set_index(as_list(holder), *index, value)?,
    }
    Some(())
}

fn set_key(table: &mut dyn TableLike, key: &str, value: &Json) {
    let key = spelling(table, key);
    match (table.get_mut(&key), to_value(value)) {
        (Some(old), Some(_)) => return merge(old, value),
        (None, Some(new)) => table.insert(&key, new.into()),
        (_, None) => table.remove(&key),
    };
    // An inline table's last value holds the space before its brace.
    let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for key in keys {
        let decor = table.get_mut(&key).and_then(Item::as_value_mut).map(Value::decor_mut);
        if let Some(decor) = decor.filter(|decor| {
            decor.suffix().and_then(|suffix| suffix.as_str()).is_some_and(|suffix| suffix.trim().is_empty())
        }) {
            decor.clear();
        }
    }
}

fn set_index(list: &mut Item, index: usize, value: &Json) -> Option<()> {
    match (list.get_mut(index).is_some(), to_value(value), list) {
        (true, Some(_), list) => merge(list.get_mut(index)?, value),
        (true, None, Item::ArrayOfTables(tables)) if tables.len() > 1 => _ = tables.remove(index),
        // With no table it would leave the text, and as `[]` it would move ahead of the other lists of tables.
        (true, None, Item::ArrayOfTables(_)) => return None,
        (true, None, list) => remove(list.as_array_mut()?, index),
        (false, new, Item::ArrayOfTables(tables)) => tables.push(Item::from(new?).into_table().ok()?),
        (false, new, list) => push(list.as_array_mut()?, new?),
    }
    Some(())
}

fn prefix(value: &Value) -> &str {
    value.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or("")
}

/// A comment after an item's comma is kept with the next item, or with the end of the list. So the item's own goes, and
/// that of the one before it stays.
fn remove(array: &mut Array, index: usize) {
    let old = array.remove(index);
    let before = prefix(&old).split('\n').next().unwrap_or("");
    let joined = |after: &str| match after.split_once('\n') {
        Some((_, rest)) => format!("{}\n{rest}", before.trim_end()),
        None => prefix(&old).to_owned(),
    };
    match array.get_mut(index) {
        Some(next) => {
            let new = joined(prefix(next));
            next.decor_mut().set_prefix(new);
        }
        None if prefix(&old).contains('\n') => {
            array.set_trailing(joined(array.trailing().as_str().filter(|end| end.contains('\n')).unwrap_or("\n")))
        }
        None => {}
    }
}

/// In a list with several lines, it gets a line of its own.
fn push(array: &mut Array, new: Value) {
    let Some(indent) = array.iter().filter_map(|item| Some(prefix(item).rsplit_once('\n')?.1.to_owned())).last() else {
        return array.push(new);
    };
    let trailing = array.trailing().as_str().unwrap_or("").to_owned();
    let (comment, end) = trailing.rsplit_once('\n').unwrap_or(("", ""));
    array.push_formatted(new.decorated(format!("{comment}\n{indent}"), ""));
    array.set_trailing(format!("\n{end}"));
    array.set_trailing_comma(true);
}

/// Each takes its comments along.
fn swap(list: &mut Item, places: [usize; 2]) -> Option<()> {
    if let Item::ArrayOfTables(tables) = list {
        let pair = [tables.get(places[0])?.clone(), tables.get(places[1])?.clone()];
        for (place, mut other) in places.into_iter().zip(pair.into_iter().rev()) {
            let old = tables.get_mut(place)?;
            put_at(&mut other, old.position());
            *old = other;
        }
        return Some(());
    }
    // The gap before an item starts with the end of the line before it, and goes on with the item's own lines.
    let array = list.as_array_mut()?;
    let gaps = array.iter().map(prefix).chain([array.trailing().as_str().unwrap_or("")]);
    let halves = gaps.map(|gap| gap.split_at(gap.find('\n').unwrap_or(gap.len())));
    let (mut ends, mut lines): (Vec<String>, Vec<String>) = halves.map(|(end, own)| (end.into(), own.into())).unzip();
    let pair = [array.get(places[0])?.clone(), array.get(places[1])?.clone()];
    if lines.iter().all(|own| !own.is_empty()) {
        lines.swap(places[0], places[1]);
        ends.swap(places[0] + 1, places[1] + 1);
    }
    for (place, other) in places.into_iter().zip(pair.into_iter().rev()) {
        array.replace(place, other);
    }
    for (place, item) in array.iter_mut().enumerate() {
        item.decor_mut().set_prefix(ends[place].clone() + &lines[place]);
    }
    array.set_trailing(ends.pop()? + &lines.pop()?);
    Some(())
}

/// Tables are written by their positions, so those within one must move with it.
fn put_at(table: &mut Table, position: Option<isize>) {
    table.set_position(position);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => put_at(inner, position),
            Item::ArrayOfTables(inner) => inner.iter_mut().for_each(|inner| put_at(inner, position)),
            _ => {}
        }
    }
}

/// Makes `old` hold `new`, and touches only what differs.
fn merge(old: &mut Item, new: &Json) {
    match (to_json(old), new) {
        (same, _) if same == *new => {}
        (Json::Object(had), Json::Object(pairs)) => {
            // A key that takes the place of another keeps its comments, and a deck keeps its order.
            for (gone, new) in had.keys().zip(pairs.keys()).filter(|(gone, _)| !pairs.contains_key(*gone)) {
                old.as_table_like_mut().and_then(|table| rename(table, gone, new));
            }
            let left = Vec::from_iter(
                old.as_table_like().into_iter().flat_map(|table| table.iter().map(|(key, _)| key.to_owned())),
            );
            let gone = left.iter().filter(|key| !pairs.contains_key(*key)).map(|key| (key, &Json::Null));
            for (key, value) in gone.chain(pairs) {
                set(old, &Step::Key(key.clone()), value);
            }
        }
        (Json::Array(had), Json::Array(items)) => {
            let first_change = had.iter().zip(items).take_while(|(old, new)| old == new).count();
            for _ in items.len()..had.len() {
                set_index(old, first_change, &Json::Null).unwrap_or_else(|| *old = Array::new().into());
            }
            for (index, item) in items.iter().enumerate() {
                set_index(old, index, item);
            }
        }
        _ => {
            let Some(mut value) = to_value(new) else { return };
            *value.decor_mut() = old.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            *old = value.into();
        }
    }
}

/// `None` if another has the name.
fn rename(table: &mut dyn TableLike, key: &str, name: &str) -> Option<()> {
    (!table.contains_key(name)).then_some(())?;
    let keys: Vec<Key> = table.iter().filter_map(|(key, _)| table.key(key).cloned()).collect();
    for old in keys {
        let item = table.remove(old.get())?;
        let new = if old.get() == key { Key::new(name).with_leaf_decor(old.leaf_decor().clone()) } else { old };
        table.entry_format(&new).or_insert(item);
    }
    Some(())
}

fn to_value(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Value::from),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().filter_map(to_value).collect(),
        Json::Object(pairs) => pairs.iter().filter_map(|(key, value)| Some((key.as_str(), to_value(value)?))).collect(),
    })
}

fn to_json(item: &Item) -> Json {
    if let Some(table) = item.as_table_like() {
        return Map::from_iter(table.iter().map(|(key, item)| (key.to_owned(), to_json(item)))).into();
    }
    match item.as_value() {
        Some(Value::String(text)) => text.value().as_str().into(),
        Some(Value::Integer(number)) => (*number.value()).into(),
        Some(Value::Float(number)) => (*number.value()).into(),
        Some(Value::Boolean(flag)) => (*flag.value()).into(),
        Some(Value::Datetime(date)) => date.value().to_string().into(),
        _ => (0..).map_while(|index: usize| item.get(index)).map(to_json).collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn edited(text: &str, edits: Json) -> String {
        edit(text, &serde_json::from_value::<Vec<Edit>>(edits).unwrap()).unwrap().text
    }

    const LINES: &str =
        "[sides]\nus = [\n    { name = 'A', HP = 3 }, # first\n    # The boss.\n    { name = 'B' }, # second\n]\n";

    #[test]
    fn a_change_touches_nothing_else() {
        let set = |path: Json, value: Json| edited(LINES, json!([{ "path": path, "value": value }]));
        assert_eq!(set(json!(["Sides", "us", 0, "hp"]), json!(4)), LINES.replace("= 3", "= 4"));
        assert_eq!(set(json!(["sides", "us", 1, "count"]), json!(2)), LINES.replace("'B' }", "'B', count = 2 }"));
        assert_eq!(set(json!(["sides", "us", 0, "hp"]), Json::Null), LINES.replace(", HP = 3", ""));
        assert_eq!(
            set(json!(["sides", "us", 2]), json!({ "like": "C" })),
            LINES.replace("second\n", "second\n    { like = \"C\" },\n")
        );
        assert_eq!(
            set(json!(["sides", "us", 0]), Json::Null),
            LINES.replace("    { name = 'A', HP = 3 }, # first\n", "")
        );
        assert_eq!(
            set(json!(["sides", "us", 1]), Json::Null),
            LINES.replace("    # The boss.\n    { name = 'B' }, # second\n", "")
        );
        assert_eq!(
            set(json!(["params", "rests"]), json!(["short"])),
            format!("{LINES}\n[params]\nrests = [\"short\"]\n")
        );
    }

    #[test]
    fn items_that_change_places_take_their_comments_and_their_tables_along() {
        let swapped = |text| edited(text, json!([{ "path": ["sides", "us"], "swap": [0, 1] }]));
        assert_eq!(
            swapped(LINES),
            "[sides]\nus = [\n    # The boss.\n    { name = 'B' }, # second\n    { name = 'A', HP = 3 }, # first\n]\n"
        );
        assert_eq!(swapped("sides.us = [1, 2, 3]\n"), "sides.us = [2, 1, 3]\n");
        let [a, b] =
            ["# A.\n[[sides.us]]\nname = 'A'\n[[sides.us.attacks]]\nhit = 1\n", "[[sides.us]]\nname = 'B' # b\n"];
        assert_eq!(swapped(&[a, b].concat()), [b, a].concat());
    }

    #[test]
    fn lists_of_tables_keep_their_comments_and_their_order() {
        let text =
            "# Us.\n[[sides.us]]\nname = 'A' # tall\nattacks = [{ hit = 1 }] # sharp\n\n[[sides.them]]\nname = 'B'\n";
        let edits = json!([{ "path": ["sides", "us", 0, "attacks"], "value": [{ "hit": 2 }] }, { "path": ["sides", "us"], "name": "we" }]);
        assert_eq!(edited(text, edits), text.replace("hit = 1", "hit = 2").replace("sides.us", "sides.we"));
        let added = edited(text, json!([{ "path": ["sides", "us", 1], "value": { "name": "C" } }]));
        assert_eq!(added, text.replace("[[sides.them]]", "[[sides.us]]\nname = \"C\"\n\n[[sides.them]]"));
    }
}
