//! The YAML of Fantasy Statblocks, a plugin for Obsidian.

use serde_json::Value;

use super::fields::{add_feature, as_whole, items, listed, pairs, senses, speed, whole, words, written};
use super::page::other_acs;
use crate::monsters::block::{Block, Feature, Section, average_health, legendary_count, rating};
use crate::monsters::prose::ability;

const SECTIONS: [(&str, Section); 8] = [
    ("traits", Section::Traits),
    ("actions", Section::Actions),
    ("bonus_actions", Section::BonusActions),
    ("reactions", Section::Reactions),
    ("legendary_actions", Section::Legendary),
    ("mythic_actions", Section::Other),
    ("lair_actions", Section::Lair),
    ("regional_effects", Section::Other),
];

pub fn is_monster(monster: &Value) -> bool {
    monster["stats"].as_array().is_some_and(|scores| scores.len() == 6) && monster.get("ac").is_some()
}

pub fn block(monster: &Value) -> Result<Block, String> {
    let model = ["monster", "creature", "extends"].iter().find_map(|key| monster.get(key));
    let mut block = Block {
        like: model.map(written),
        kind: format!("{} {}", words(&monster["size"]), words(&monster["type"])),
        ac: whole(monster, "ac")?,
        other_acs: other_acs(&format!("{} ({}", words(&monster["ac"]), words(&monster["ac_class"]))),
        health: whole(monster, "hp")?.or(average_health(&words(&monster["hit_dice"]))),
        speed: speed(&monster["speed"]),
        senses: senses(&monster["senses"]),
        initiative: as_whole(&monster["modifier"]),
        resistances: words(&monster["damage_resistances"]),
        immunities: format!("{}; {}", words(&monster["damage_immunities"]), words(&monster["condition_immunities"])),
        vulnerabilities: words(&monster["damage_vulnerabilities"]),
        challenge: rating(&words(&monster["cr"])),
        legendary: legendary_count(&words(&monster["legendary_description"])),
        ..Block::default()
    };
    for (score, given) in block.scores.iter_mut().zip(items(&monster["stats"])) {
        *score = as_whole(given);
    }
    for (name, bonus) in items(&monster["saves"]).iter().flat_map(pairs) {
        if let Some(place) = ability(&name.to_lowercase()) {
            block.saves[place] = as_whole(bonus);
        }
    }
    for (key, section) in SECTIONS {
        for item in listed(monster, key)? {
            add_feature(&mut block, feature(section, item));
        }
    }
    // A layout may have lists of its own, and `actions+` adds to those of the monster that it is like.
    let is_read =
        |key: &str| ["spells", "hp", "hit_dice"].contains(&key) || SECTIONS.iter().any(|(known, _)| *known == key);
    for (key, value) in pairs(monster).filter(|(key, _)| !is_read(key)) {
        for item in items(value).iter().filter(|item| item.get("desc").is_some() || key.ends_with(['+', '-'])) {
            add_feature(&mut block, feature(Section::Other, item));
        }
        block.strays.push(written(value));
    }
    if let Some(spells) = monster["spells"].as_array().filter(|spells| !spells.is_empty()) {
        block.features.push(Feature::new(Section::Traits, "Spellcasting", &spell_lists(spells)));
    }
    Ok(block)
}

/// A feature is a name with its `desc`, or a list of those two.
fn feature(section: Section, item: &Value) -> Feature {
    let (title, text) = if item.is_array() { (&item[0], &item[1]) } else { (&item["name"], &item["desc"]) };
    Feature::new(section, &written(title), &written(if item.is_string() { item } else { text }))
}

/// Each line is a text, or a label with its spells.
fn spell_lists(lines: &[Value]) -> String {
    let line = |line: &Value| match line.as_object() {
        Some(_) => String::from_iter(pairs(line).map(|(label, spells)| format!("{label}: {}", written(spells)))),
        None => written(line),
    };
    crate::markup::plain(&Vec::from_iter(lines.iter().map(line)).join(" "))
}
