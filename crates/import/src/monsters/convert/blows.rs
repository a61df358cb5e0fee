//! The traits of an action that its text tells of: drains, and blows that dwindle or slay.

use serde_json::{Value, json};

use super::damage::Damage;
use super::effect::save;
use super::table::{listed, with};
use crate::monsters::prose::{figure, sentences};
use crate::pattern::pattern;

/// The traits of an action, from what its text says of a hit or a failed save.
pub fn of_hit(text: &str) -> Vec<Value> {
    let dwindled = pattern!(
        r"(?:, |—)or (\d* ?\([^()]*\))[\w ]* if the [\w ]+ (?:has half of its hit points or fewer|is bloodied)"
    )
    .captures(text);
    let dwindled =
        dwindled.and_then(|found| Some(Damage::at_start(&format!("{} damage", &found[1]))?.0.dice.to_string()));
    let drain = sentences(text)
        .into_iter()
        .find(|it| pattern!(r"hit point maximum (?:is )?(?:reduced|decreases) by an amount").is_match(it));
    let strength = pattern!(r"strength score (?:is reduced|decreases) by (<dice>)").captures(text);
    let feeds = text.contains("regains hit points equal to that amount");
    let slaying = sentences(text).into_iter().find_map(|it| {
        let most = figure(
            pattern!(r"has (\d{1,3}) hit points or fewer, it must [^.]* constitution saving throw or die$"),
            it,
        )?;
        with("Slaying", json!({ "most_health": most, "dc": save(it)?.1 }))
    });
    let found = [
        slaying,
        dwindled.and_then(|dice| with("Dwindles", json!({ "damage": dice }))),
        drain.and_then(|sentence| with("Life Drain", json!({ "dc": save(sentence).map(|it| it.1), "feeds": feeds }))),
        strength.and_then(|found| with("Strength Drain", json!({ "amount": found[1].replace(' ', "") }))),
    ];
    found.into_iter().flatten().map(listed).collect()
}

/// Whether a sentence of an action says only what one of these traits does.
pub fn cover(sentence: &str) -> bool {
    let is_of_drain = pattern!(r"dies if this (?:effect |attack )?reduces its (?:hit point maximum|strength)");
    !of_hit(sentence).is_empty() || is_of_drain.is_match(sentence)
}
