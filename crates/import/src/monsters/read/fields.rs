//! Values in JSON, read as loosely as tools write them.

use serde_json::Value;

use crate::markup::flattened;
use crate::monsters::block::{Block, Feature, Section, legendary_count};
use crate::monsters::prose::{figure, lowered};
use crate::pattern::pattern;

/// A text, a number, or the name of what is referred to.
pub fn written(value: &Value) -> String {
    match value {
        Value::String(text) => flattened(text),
        Value::Number(number) => number.to_string(),
        Value::Object(_) => written(value.get("name").unwrap_or(&value["index"])),
        Value::Array(items) => Vec::from_iter(items.iter().map(written)).join("; "),
        _ => String::new(),
    }
}

/// The same in lower case.
pub fn words(value: &Value) -> String {
    lowered(&written(value))
}

/// A whole number, be it written `7`, `7.0`, `"7"` or `"7 (2d6)"`. `None` if there is nothing.
pub fn whole(owner: &Value, key: &str) -> Result<Option<i32>, String> {
    match as_whole(&owner[key]) {
        None if !words(&owner[key]).is_empty() => {
            Err(format!("has `{}` for `{key}`, which is not a whole number", words(&owner[key])))
        }
        number => Ok(number),
    }
}

/// As `whole`, where anything else is nothing.
pub fn as_whole(value: &Value) -> Option<i32> {
    figure(pattern!(r"^([-+]?\d{1,3}(?:,\d{3}){1,2}|[-+]?\d{1,8})(?:\.0*)?(?:$| ?\()"), &words(value))
}

/// One object stands for a list of one.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Object(_) => std::slice::from_ref(value),
        _ => &[],
    }
}

pub fn pairs(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The items of a list of features.
pub fn listed<'a>(monster: &'a Value, key: &str) -> Result<&'a [Value], String> {
    if items(&monster[key]).is_empty() && !monster[key].is_array() && !words(&monster[key]).is_empty() {
        return Err(format!("has a text for `{key}`, and not a list"));
    }
    Ok(items(&monster[key]))
}

/// One with no name is only a text, such as that above the legendary actions.
pub fn add_feature(block: &mut Block, feature: Feature) {
    if !feature.name.is_empty() && feature.key() != "legendary actions" {
        return block.features.push(feature);
    }
    if feature.section == Section::Legendary {
        block.legendary = block.legendary.or(legendary_count(&feature.text));
    }
    block.strays.push(feature.written);
}

/// Senses as a book prints them, from a text, a list of those, or the feet of each.
pub fn senses(senses: &Value) -> String {
    match senses.get("ranges").unwrap_or(senses) {
        Value::Object(each) => each.iter().map(|(sense, feet)| format!("{sense} {}, ", words(feet))).collect(),
        Value::Array(each) => each.iter().map(|sense| words(sense) + ", ").collect(),
        text => words(text),
    }
}

/// A speed as a book prints it, from a text or from the feet of each way to move.
pub fn speed(speed: &Value) -> String {
    let Some(ways) = speed.as_object() else { return words(speed) };
    let feet = |way: &str| {
        let feet = ways.get(way).map(|feet| feet.get("number").unwrap_or(feet));
        feet.and_then(|feet| figure(pattern!(r"^(\d{1,4})"), &words(feet))).unwrap_or(0)
    };
    format!("{} ft., fly {} ft.", feet("walk"), feet("fly"))
}

/// As in `large undead`, where a tool gives the size as `L`, `["L"]` or `lg`.
pub fn with_size(size: &Value, kind: &Value) -> String {
    let letter = words(size.get(0).unwrap_or(size)).chars().next();
    let sizes = ["tiny", "small", "medium", "large", "huge", "gargantuan"];
    let size = sizes.into_iter().find(|size| letter.is_some_and(|letter| size.starts_with(letter)));
    format!("{} {}", size.unwrap_or_default(), words(kind))
}
