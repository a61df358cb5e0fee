//! An actor of Foundry VTT's fifth-edition system, as it exports one.
//!
//! Foundry stores scores, and works out the figures that a book prints. An `actor` does those sums. Each `item` has some
//! `activity`, such as an attack or a save, and a description whose `enrichers` stand for the activity's figures.

mod activity;
mod actor;
mod enrichers;
mod item;

use serde_json::Value;

use super::fields::{add_feature, as_whole, items, pairs, senses, speed, whole, with_size, words, written};
use crate::monsters::block::{Block, Feature, Section, rating};
use crate::monsters::prose::{ABILITIES, PHYSICAL};
use crate::pattern::pattern;
use activity::Activity;
use actor::{Actor, system};

pub fn is_actor(monster: &Value) -> bool {
    system(monster).pointer("/attributes/hp").is_some() && system(monster).get("abilities").is_some()
}

pub fn block(monster: &Value) -> Result<Block, String> {
    let (data, traits) = (system(monster), &system(monster)["traits"]);
    let (attributes, kind) = (&data["attributes"], &data["details"]["type"]);
    let mut block = Block {
        kind: with_size(&data["traits"]["size"], kind.get("value").unwrap_or(kind)),
        health: whole(&attributes["hp"], "max")?,
        speed: speed(&attributes["movement"]),
        senses: senses(&attributes["senses"]),
        initiative_advantage: monster["flags"]["dnd5e"]["initiativeAdv"] == true,
        resistances: defences(&traits["dr"]),
        immunities: format!("{}; {}", defences(&traits["di"]), defences(&traits["ci"])),
        vulnerabilities: defences(&traits["dv"]),
        challenge: rating(&words(&data["details"]["cr"])),
        legendary: as_whole(&data["resources"]["legact"]["max"]).filter(|&count| count > 0),
        ..Block::default()
    };
    if attributes["movement"]["units"] == "m" {
        block.speed = block.speed.replace("ft.", "m");
    }
    for (place, ability) in ABILITIES.into_iter().enumerate() {
        block.scores[place] = whole(&data["abilities"][ability], "value")?;
    }
    let actor = Actor::new(monster, &block);
    block.ac = actor.armour_class();
    block.initiative = Some(actor.modifier("dex") + actor.number(&attributes["init"]["bonus"], 0).unwrap_or(0));
    block.saves = ABILITIES.map(|ability| Some(actor.save(ability)));
    for item in actor.items().filter(|item| matches!(item["type"].as_str(), Some("feat" | "weapon"))) {
        add_feature(&mut block, item::feature_of(&actor, item));
        if Activity::all_of(&actor, item).iter().any(Activity::has_own_critical) {
            block.left_out.push(format!("part of {} (its critical hits)", written(&item["name"])));
        }
    }
    for (kind, amount) in pairs(&traits["dm"]["amount"]).filter(|(_, amount)| !words(amount).is_empty()) {
        block.left_out.push(format!("{} to {kind} damage that it takes", words(amount)));
    }
    add_spells(&actor, &mut block);
    for effect in items(&monster["effects"]).iter().filter(|effect| effect["disabled"] != true) {
        block.left_out.push(format!("{} (active effect)", written(effect.get("label").unwrap_or(effect))));
    }
    Ok(block)
}

/// What can be bypassed is a clause of its own.
fn defences(list: &Value) -> String {
    let is_bypassed = !items(&list["bypasses"]).is_empty();
    let (physical, always): (Vec<_>, Vec<_>) = items(&list["value"])
        .iter()
        .map(words)
        .partition(|kind| kind == "physical" || is_bypassed && PHYSICAL.contains(&kind.as_str()));
    let physical = if physical.is_empty() { String::new() } else { physical.join(", ") + " from nonmagical attacks" };
    format!("{}; {physical}; {}", always.join("; "), words(&list["custom"]))
}

/// An actor's spells are items. If no trait lists them, this writes one.
fn add_spells(actor: &Actor, block: &mut Block) {
    let lists = pattern!(r"(?:will|day|each|slots?)\)?:|innately cast \w");
    let lists_spells = |feature: &Feature| feature.key().contains("spellcasting") && lists.is_match(&feature.text);
    let spells = Vec::from_iter(actor.items().filter(|item| item["type"] == "spell"));
    if spells.is_empty() || block.features.iter().any(lists_spells) {
        return;
    }
    let ability = actor.casting_ability();
    let mut text = format!("Its spellcasting ability is {ability} (spell save DC {}).", actor.dc(&ability));
    if let Some(level) = actor.caster_level() {
        text += &format!(" It is a {level}th-level spellcaster.");
    }
    for spell in spells {
        let data = system(spell);
        let level = as_whole(&data["level"]).unwrap_or(0);
        let slots = &actor.data["spells"][format!("spell{level}")];
        let slots = as_whole(&slots["override"]).or(as_whole(&slots["value"])).unwrap_or(0);
        let label = match (item::limit(actor, data), data["method"].as_str().or(data["preparation"]["mode"].as_str())) {
            (Some(limit), _) if limit.ends_with("/day") => limit,
            (Some(_), _) => "1/day".into(),
            (None, Some("atwill" | "innate")) => "At will".into(),
            _ if level == 0 => "Cantrips (at will)".into(),
            _ => format!("{level}th level ({slots} slots)"),
        };
        text += &format!(" {label}: {}", written(&spell["name"]));
    }
    block.features.retain(|feature| feature.key() != "spellcasting");
    block.features.push(Feature::new(Section::Traits, "Spellcasting", &text));
}
