//! A monster of 5etools may be a copy of another, with some keys of its own and some changes to the other's lists.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::tags::rendered;
use crate::monsters::block::{Block, Feature, Section};
use crate::monsters::read::fields::{items, pairs, words, written};
use crate::pattern::pattern;

/// Copies of copies are followed this far.
const LONGEST_CHAIN: usize = 8;
/// A few lines can copy a large monster any number of times. This many bytes are copied in all.
const MOST_COPIED: usize = 32 << 20;
const LISTS: [&str; 8] = ["trait", "action", "bonus", "reaction", "legendary", "mythic", "variant", "spellcasting"];

/// Writes out each copy whose model is in the same file.
pub fn fill_in_copies(monsters: &mut [Value]) {
    let key = |monster: &Value| (words(&monster["name"]), words(&monster["source"]));
    let places = FxHashMap::from_iter(monsters.iter().map(key).zip(0..));
    let mut room = MOST_COPIED;
    for _ in 0..LONGEST_CHAIN {
        for place in 0..monsters.len() {
            let model: Option<&usize> = monsters[place].get("_copy").and_then(|copy| places.get(&key(copy)));
            let is_whole = |model: &&Value| model.is_object() && model.get("_copy").is_none();
            let Some(model) = model.map(|&model| &monsters[model]).filter(is_whole) else { continue };
            let Some(left) = room.checked_sub(model.to_string().len()) else { return };
            room = left;
            monsters[place] = filled_in(&monsters[place], model.clone());
        }
    }
}

/// What cannot be applied stays under `_unapplied`.
fn filled_in(copy: &Value, mut monster: Value) -> Value {
    for (key, value) in pairs(copy).filter(|(key, _)| *key != "_copy") {
        monster[key] = value.clone();
    }
    let mut unapplied = items(&monster["_unapplied"]).to_vec();
    for (key, change) in changes(copy) {
        let lists = if key == "*" { &LISTS[..] } else { &[key.as_str()] };
        if !lists.iter().all(|&list| apply(change, &mut monster[list]).is_some()) {
            unapplied.push(change.clone());
        }
    }
    unapplied.extend(templates(copy).cloned());
    monster["_unapplied"] = unapplied.into();
    monster
}

/// Each with the key of the list that it is for.
fn changes(copy: &Value) -> impl Iterator<Item = (&String, &Value)> {
    pairs(&copy["_copy"]["_mod"])
        .flat_map(|(key, changes)| one_or_more(changes).iter().map(move |change| (key, change)))
}

/// These are described in another file.
fn templates(copy: &Value) -> impl Iterator<Item = &Value> {
    items(&copy["_copy"]["_templates"]).iter().chain(items(&copy["_copy"]["_trait"]))
}

fn one_or_more(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// `None` if the change is of a kind that is not made here.
fn apply(change: &Value, list: &mut Value) -> Option<()> {
    let (mut all, new) = (items(list).to_vec(), one_or_more(&change["items"]).iter().cloned());
    let is_called = |item: &Value, name: &Value| item == name || item["name"] == *name;
    match change.as_str().or(change["mode"].as_str())? {
        "remove" => all.clear(),
        "appendArr" | "appendIfNotExistsArr" | "insertArr" => all.extend(new),
        "prependArr" => _ = all.splice(..0, new),
        "removeArr" => {
            let gone = one_or_more(change.get("names").unwrap_or(&change["items"]));
            all.retain(|item| !gone.iter().any(|name| is_called(item, name)));
        }
        "replaceArr" | "replaceOrAppendArr" => {
            let old = &change["replace"];
            let by_index = old["index"].as_u64().map(|place| place as usize).filter(|&place| place < all.len());
            let place = by_index.or(all.iter().position(|item| is_called(item, old)))?;
            _ = all.splice(place..=place, new);
        }
        _ => return None,
    }
    *list = all.into();
    Some(())
}

/// Nearly always, a change of text puts the copy's name for the model's.
fn changes_only_words(change: &Value) -> bool {
    let text = words(&change["with"]);
    change["mode"] == "replaceTxt" && !pattern!(r"(?:^|[^$])\d|\b(?:<number>|<type>)\b").is_match(&text)
}

/// Makes a copy `like` its model if that is in another file, and notes the changes that are not made.
pub fn add_model(monster: &Value, block: &mut Block) {
    block.like = monster.pointer("/_copy/name").map(written);
    let own = changes(monster).map(|(_, change)| change).chain(templates(monster));
    for change in own.chain(items(&monster["_unapplied"])).filter(|change| !changes_only_words(change)) {
        let what = written(change.get("mode").unwrap_or(change));
        let text = rendered(change.get("items").unwrap_or(&change["with"]));
        block.features.push(Feature {
            name: format!("a change to the monster that it copies ({what})"),
            ..Feature::new(Section::Other, "", &text)
        });
    }
}
