//! The entries of 5etools as plain text. A tag such as `{@hit 5}` stands for the words that a book prints.

use serde_json::Value;

use crate::markup::plain;
use crate::monsters::prose::ability_name;
use crate::pattern::pattern;

const DEEPEST_TAG: usize = 8;

pub fn rendered(entry: &Value) -> String {
    match entry {
        Value::String(text) => plain(&without_tags(text)),
        Value::Number(number) => number.to_string(),
        Value::Array(entries) => Vec::from_iter(entries.iter().map(rendered).filter(|text| !text.is_empty())).join(" "),
        Value::Object(_) => {
            let name = rendered(&entry["name"]);
            let title = if name.is_empty() { name } else { format!("{}.", name.trim_end_matches(['.', ':'])) };
            let parts = ["entry", "entries", "items", "rows", "row"].map(|key| rendered(&entry[key]));
            plain(&format!("{title} {}", parts.join(" ")))
        }
        _ => String::new(),
    }
}

/// The innermost tags go first.
fn without_tags(text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..DEEPEST_TAG {
        if !text.contains("{@") {
            break;
        }
        let tag = pattern!(r"\{@(\w+) ?([^{}]*)\}");
        text = tag.replace_all(&text, |found: &regex_lite::Captures| words_for(&found[1], &found[2])).into_owned();
    }
    text
}

fn words_for(tag: &str, arguments: &str) -> String {
    let parts = Vec::from_iter(arguments.split('|').map(str::trim));
    let (first, part) = (parts[0], |place: usize| parts.get(place).copied().filter(|part| !part.is_empty()));
    match tag {
        "atk" | "atkr" => {
            let reach = match (first.contains('m'), first.contains('r')) {
                (true, true) => "Melee or Ranged",
                (false, true) => "Ranged",
                _ => "Melee",
            };
            let kind = if first.contains('s') { "Spell Attack" } else { "Weapon Attack" };
            format!("{reach} {}:", if tag == "atkr" { "Attack Roll" } else { kind })
        }
        "hit" | "d20" if !first.starts_with(['+', '-']) => format!("+{first}"),
        "h" => "Hit: ".into(),
        "m" => "Miss: ".into(),
        "hom" => "Hit or Miss: ".into(),
        "dc" => format!("DC {first}"),
        "recharge" => format!("(Recharge {}-6)", part(0).unwrap_or("6")),
        "actSave" => format!("{} Saving Throw:", ability_name(first)),
        "actSaveFail" if first == "1" => "First Failure:".into(),
        "actSaveFail" if first == "2" => "Second Failure:".into(),
        "actSaveFail" => "Failure:".into(),
        "actSaveFailBy" => format!("Failure by {first} or More:"),
        "actSaveSuccess" => "Success:".into(),
        "actSaveSuccessOrFail" => "Failure or Success:".into(),
        "actTrigger" => "Trigger:".into(),
        "actResponse" => "Response:".into(),
        "chance" => part(1).map_or(format!("{first} percent"), String::from),
        "damage" | "dice" | "filter" | "book" | "adventure" | "link" | "quickref" | "skillCheck" => first.into(),
        // A link has a name, a source and perhaps other words to show.
        _ => part(2).unwrap_or(first).into(),
    }
}
