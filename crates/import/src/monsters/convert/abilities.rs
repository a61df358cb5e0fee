//! What becomes a trait of the `d20` rules: a charge, a gaze, a burst, a drain. Each is known by its words, under any name.

use serde_json::{Value, json};

use super::action;
use super::effect::{Damage, save};
use super::table::{Table, add, put};
use crate::monsters::block::{Block, Feature, Section};
use crate::monsters::prose::{conditions, damage_types, figure, lowered, number, sentences};
use crate::pattern::pattern;

pub fn named(name: &str) -> Table {
    Table::from_iter([("like".into(), json!(name))])
}

fn with(name: &str, stats: Value) -> Option<Table> {
    let mut keys = named(name);
    stats.as_object()?.iter().for_each(|(key, value)| put(&mut keys, key, value.clone()));
    Some(keys)
}

/// One with no stats is listed by its name alone.
pub fn listed(keys: Table) -> Value {
    if keys.len() == 1 { keys["like"].clone() } else { keys.into() }
}

/// The damage that follows some words.
fn damage_after(words: &regex_lite::Regex, text: &str) -> Option<Damage> {
    Some(Damage::at_start(&text[words.find(text)?.end()..])?.0)
}

/// The action of a block that a text calls `name`.
fn action_called<'b>(block: &'b Block, name: &str) -> Option<&'b Feature> {
    block.section(Section::Actions).find(|action| action.key().trim_end_matches('s') == name.trim_end_matches('s'))
}

fn keys_of(feature: &Feature) -> Option<Table> {
    Some(action::read(feature, false)?.keys())
}

/// The trait that a trait or a reaction of the block amounts to.
pub fn of(feature: &Feature, block: &Block) -> Option<Table> {
    let text = feature.text.as_str();
    let says = |words: &regex_lite::Regex| words.is_match(text);
    let touch = damage_after(pattern!(r"hits it with a melee attack[^.]*?(?:ft\.)?[^.]*? takes "), text);
    match feature.key().as_str() {
        _ if let Some(Damage { dice, kind }) = touch => {
            with("Heated Body", json!({ "damage": dice.to_string(), "type": kind }))
        }
        _ if let Some(feet) = figure(pattern!(r"moves at least (\d{1,3}) <feet>[^,]* straight toward"), text) => {
            charge(text, feet, block)
        }
        _ if says(pattern!(r"^(?:when the [\w -]+ dies, it|the [\w -]+) explodes")) => burst(feature),
        _ if says(pattern!(r"starts its turn within")) && says(pattern!(r"turn to stone")) => {
            let (dc, range) = (save(text)?.1, figure(pattern!(r"within (\d{1,3})"), text));
            with("Petrifying Gaze", json!({ "dc": dc, "range": range, "instant": text.contains("by 5 or more") }))
        }
        _ if says(pattern!(r"one of its heads dies")) => {
            with("Heads", json!({ "heads": number(&pattern!(r"has (\w+) heads").captures(text)?[1]) }))
        }
        _ if says(pattern!(r"subjected to \w+ damage, it [^.]*regains")) => {
            with("Absorption", json!({ "type": damage_types(text).first() }))
        }
        _ if let Some(most) = figure(pattern!(r"takes (\d{1,3}) damage or less that would reduce it to 0"), text) => {
            with("Relentless", json!({ "most": most }))
        }
        _ if says(pattern!(r"splits into two new")) => {
            with("Split", json!({ "into": block.name, "splits": if block.kind.contains("medium") { 1 } else { 2 } }))
        }
        _ if let Some(level) =
            figure(pattern!(r"affected (?:or detected )?by spells of (\d)\w\w level or lower"), text) =>
        {
            with("Spell Immunity", json!({ "level": level }))
        }
        "surprise attack" => {
            with("Surprise Attack", json!({ "damage": damage_after(pattern!("an extra "), text)?.dice.to_string() }))
        }
        "assassinate" => with("Surprise Attack", json!({ "assassinates": true })),
        "nimble escape" | "cunning action" => {
            with("Nimble Escape", json!({ "stealth": block.modifier(1)? + 2 * block.proficiency() }))
        }
        "invisibility" => with("Unseen", json!({ "for_ever": true })),
        "swarm" | "blood frenzy" | "reactive" | "aggressive" | "flyby" => Some(named(&feature.name)),
        _ => resolute(text),
    }
}

fn charge(text: &str, feet: i32, block: &Block) -> Option<Table> {
    let attack =
        pattern!(r"hits it with (?:an?|its) (\w+)").captures(text).and_then(|found| action_called(block, &found[1]));
    let next = pattern!(r"make one (?:attack with its (\w+)|(\w+) attack)").captures(text);
    let next = next.and_then(|found| keys_of(action_called(block, found.get(1).or(found.get(2))?.as_str())?));
    let damage = damage_after(pattern!("an extra "), text).map(|extra| extra.dice.to_string());
    let dc = save(text).filter(|_| text.contains("prone")).map(|(_, dc, _)| dc);
    with(
        "Charge",
        json!({ "feet": feet, "attack": attack.map(|it| &it.name), "damage": damage, "dc": dc, "follow_up": next }),
    )
}

fn burst(feature: &Feature) -> Option<Table> {
    let from_targets = &feature.text[pattern!(r"each creature").find(&feature.text)?.start()..];
    let mut keys = Table::new();
    put(&mut keys, "name", feature.name.as_str());
    with("Death Burst", json!({ "blast": action::forced_save(keys, from_targets)?.keys() }))
}

/// Only a trait that is all about saves against conditions.
fn resolute(text: &str) -> Option<Table> {
    let [sentence] = sentences(text)[..] else { return None };
    let against = pattern!(
        r"^the [\w -]+ has advantage on (?:[\w ()]+ checks and on )?(?:\w+ and \w+ )?saving throws (?:made )?against (?:being|effects that would knock it) "
    );
    let against = conditions(&sentence[against.find(sentence)?.end()..]);
    with("Resolute", json!({ "against": against })).filter(|keys| keys.len() > 1)
}

/// A monster that can turn invisible at will has done so before the fight.
pub fn of_action(feature: &Feature) -> Option<Table> {
    pattern!(r"turns? invisible until (?:it|she|he) attacks").is_match(&feature.text).then(|| named("Unseen"))
}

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
    let found = [
        dwindled.and_then(|dice| with("Dwindles", json!({ "damage": dice }))),
        drain.and_then(|sentence| with("Life Drain", json!({ "dc": save(sentence).map(|it| it.1), "feeds": feeds }))),
        strength.and_then(|found| with("Strength Drain", json!({ "amount": found[1].replace(' ', "") }))),
    ];
    found.into_iter().flatten().map(listed).collect()
}

/// Whether a sentence of an action says only what one of these traits does.
pub fn cover(sentence: &str) -> bool {
    let is_of_drain = pattern!(
        r"dies if this (?:effect )?reduces its (?:hit point maximum|strength)|^instead of dealing damage, [\w ]+ can grapple"
    );
    !of_hit(sentence).is_empty() || is_of_drain.is_match(sentence)
}

/// One who can grapple in place of a hit, and has a bite for the grappled, does the one and then the other.
pub fn add_those_of_attacks(block: &Block, unit: &mut Table) {
    let grabs = |feature: &Feature| {
        figure(pattern!(r"instead of dealing damage, [\w ]+ can grapple [^.]*escape dc (\d{1,2})"), &feature.text)
    };
    let Some(escape) = block.section(Section::Actions).find_map(grabs) else { return };
    let is_bite =
        |action: &Value| action.get("hit").is_some() && lowered(&action["needs"].to_string()).contains("grappled");
    let bite = ["actions", "attacks"].into_iter().find_map(|list| {
        let actions = unit.get_mut(list)?.as_array_mut()?;
        Some(actions.remove(actions.iter().position(is_bite)?))
    });
    if let Some(Value::Object(mut bite)) = bite {
        bite.shift_remove("count");
        unit.retain(|_, value| value.as_array().is_none_or(|items| !items.is_empty()));
        add(unit, "traits", with("Feeder", json!({ "bite": bite, "escape": escape })));
    }
}
