//! Actions with neither an attack roll nor a save: healing, moving, casting, calling for help and the like.

use serde_json::{Value, json};
use warodds_lang::dice::Dice;

use super::damage::Damage;
use super::effect::save;
use super::table::{Table, listed, make_feature, put, put_all, with};
use crate::monsters::block::{Block, Feature, Section};
use crate::monsters::prose::{figure, number};
use crate::pattern::pattern;

/// The keys of such an action, and about what it is worth in damage. The rules weigh it as they do a spell.
pub fn read(feature: &Feature, block: &Block) -> Option<(Table, f64)> {
    let text = feature.text.as_str();
    let spell = pattern!(r"^the [\w -]+ casts a (cantrip|spell)\b").captures(text);
    let (own, worth) = match spell.filter(|_| feature.section == Section::Legendary) {
        Some(found) if &found[1] == "cantrip" => (json!({ "casts": 0 }), 12.0),
        Some(_) => (json!({ "casts": 9 }), 30.0),
        None => {
            (healing(text).or_else(|| moving(text)).or_else(|| boon(text, block)).or_else(|| other(text, block))?, 0.0)
        }
    };
    let mut keys = Table::new();
    put(&mut keys, "name", feature.name.as_str());
    make_feature(&mut keys);
    put_all(&mut keys, own.as_object()?);
    Some((keys, worth))
}

fn dice(text: &str) -> Option<String> {
    Some(Dice::parse(&text.replace(' ', "")).ok()?.to_string())
}

fn healing(text: &str) -> Option<Value> {
    let heal = dice(&pattern!(r"magically regains \d+ ?\((<dice>)\) hit points").captures(text)?[1])?;
    if !text.contains("touches another") {
        return Some(json!({ "on": "caster", "when": "hurt", "heal": heal }));
    }
    let cures = [("poison", "poisoned"), ("blindness", "blinded")].into_iter().filter(|(word, _)| text.contains(word));
    let cures = with("Cures", json!({ "conditions": Vec::from_iter(cures.map(|(_, condition)| condition)) }));
    Some(json!({ "on": "others", "range": 5, "heal": heal, "traits": Vec::from_iter(cures.filter(|it| it.len() > 1)) }))
}

fn moving(text: &str) -> Option<Value> {
    let leap = figure(pattern!(r"(?:teleports|whirlwind of \w+, moves)[^.]*? up to (\d{1,3}) <feet>"), text);
    let run = pattern!(r"^the [\w -]+ moves up to (half )?its speed(?: without provoking[\w ]*)?\.?$").captures(text);
    let stats = match (leap, run) {
        (Some(feet), _) => json!({ "feet": feet, "blinks": true }),
        (_, Some(run)) => {
            json!({ "speeds": if run.get(1).is_some() { "1/2" } else { "1" }, "blinks": text.contains("without") })
        }
        _ => return None,
    };
    let cast = text.contains("before or after teleporting").then_some("bonus_action");
    Some(json!({ "on": "caster", "cast": cast, "traits": [listed(with("Move", stats)?)] }))
}

fn boon(text: &str, block: &Block) -> Option<Value> {
    if let Some(bonus) = figure(pattern!(r"gains a \+(\d) bonus to (?:its )?ac"), text) {
        let mut effect = Table::new();
        put(&mut effect, "to_ac", bonus);
        put(&mut effect, "pace", text.contains("attack as a bonus action").then_some(1));
        put(&mut effect, "save_advantage", text.contains("advantage on dexterity").then(|| vec!["dex"]));
        let on = if text.contains("another creature") { "allies" } else { "caster" };
        return text.contains("next turn").then(|| json!({ "on": on, "lasts": 2, "effect": effect }));
    }
    if let Some(found) = pattern!(r"attack roll or a saving throw\. the creature can add a (d\d{1,2})").captures(text) {
        let (die, range) = (dice(&found[1])?, figure(pattern!(r"within (\d{1,3})"), text));
        let effect = json!({ "to_attacks": die, "to_saves": die });
        return Some(json!({ "on": "allies", "range": range, "area": 10, "lasts": 10, "effect": effect }));
    }
    if pattern!(r"magical darkness (?:extends out|fills an? \d+-foot emanation)").is_match(text) {
        return Some(json!({ "on": "caster", "concentration": true, "lasts": 100, "effect": { "obscures": true } }));
    }
    let enlarged =
        |action: &Feature| dice(&pattern!(r"\(2(d\d+)[^()]*\) \w+ damage while enlarged").captures(&action.text)?[1]);
    let die =
        block.section(Section::Actions).find_map(enlarged).filter(|_| text.contains("doubles its damage dice"))?;
    Some(json!({ "on": "caster", "lasts": 10, "effect": { "to_damage": die, "save_advantage": ["str"] } }))
}

fn other(text: &str, block: &Block) -> Option<Value> {
    if let Some(found) =
        pattern!(r"magically calls (<dice>) swarms of bats[^.]*\..* arrive in (<dice>) rounds").captures(text)
    {
        let count = Dice::parse(&found[1].replace(' ', "")).ok()?.mean().clamp(1.0, 8.0) as i32;
        return Some(json!({ "summons": "Swarm of Bats", "count": count, "delay": dice(&found[2]) }));
    }
    if let Some(found) =
        pattern!(r"animates (?:one or|up to) (<number>) \w+ it can see.* (?:same statistics as|stat block, except)")
            .captures(text)
    {
        return Some(json!({ "summons": block.name, "count": number(&found[1]) }));
    }
    if let Some(feet) = figure(pattern!(r"creatures within (\d{1,3}) <feet>[^.]* can't regain hit points until"), text)
    {
        let effect = json!({ "withers": true, "worth": -5 });
        return Some(json!({ "automatic": true, "shape": "around", "size": feet, "effect": effect }));
    }
    if text.contains("corrodes a nonmagical ferrous metal object") {
        let (ability, dc, _) = save(text)?;
        return Some(json!({ "range": 5, "save": ability, "dc": dc, "traits": ["Corrodes"] }));
    }
    let drained = pattern!(r"^one creature charmed by the [\w -]+ takes ").find(text)?;
    let Damage { dice, kind } = Damage::at_start(&text[drained.end()..])?.0;
    let traits = text.contains("regains hit points equal").then_some(["Siphons"]);
    Some(json!({ "automatic": true, "needs": ["charmed"], "damage": dice.to_string(), "type": kind, "traits": traits }))
}
