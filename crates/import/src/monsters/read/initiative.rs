//! The JSON of Improved Initiative: one creature, a list of them, or a backup of its library.

use serde_json::Value;

use super::fields::{add_feature, items, listed, pairs, senses, whole, words, written};
use super::page::other_acs;
use crate::monsters::block::{Block, Feature, Section, rating};
use crate::monsters::prose::ability;

const SECTIONS: [(&str, Section); 6] = [
    ("Traits", Section::Traits),
    ("Actions", Section::Actions),
    ("BonusActions", Section::BonusActions),
    ("Reactions", Section::Reactions),
    ("LegendaryActions", Section::Legendary),
    ("MythicActions", Section::Other),
];

pub fn is_monster(monster: &Value) -> bool {
    monster.pointer("/HP/Value").is_some() && monster.get("Abilities").is_some()
}

/// A backup has each creature under a key such as `Creatures.a1b2`, as an object or as a text of JSON.
pub fn monsters_of_backup(backup: &Value) -> Option<Vec<Value>> {
    let creatures = pairs(backup).filter(|(key, _)| key.contains("Creatures."));
    let read = creatures.filter_map(|(_, creature)| match creature {
        Value::String(text) => serde_json::from_str(text).ok(),
        _ => Some(creature.clone()),
    });
    Some(Vec::from_iter(read)).filter(|monsters| !monsters.is_empty())
}

pub fn block(monster: &Value) -> Result<Block, String> {
    // A clause such as "bludgeoning, piercing, and slashing from nonmagical attacks" may be cut at its commas.
    let list = |key: &str| {
        let list = words(&monster[key]);
        list.replace("bludgeoning; piercing; and", "bludgeoning, piercing, and")
            .replace("piercing; and", "piercing, and")
    };
    let mut block = Block {
        kind: words(&monster["Type"]),
        ac: whole(&monster["AC"], "Value")?,
        other_acs: other_acs(&words(&monster["AC"]["Notes"])),
        health: whole(&monster["HP"], "Value")?,
        speed: words(&monster["Speed"]),
        senses: senses(&monster["Senses"]),
        initiative_advantage: monster["InitiativeAdvantage"] == true,
        resistances: list("DamageResistances"),
        immunities: format!("{}; {}", list("DamageImmunities"), list("ConditionImmunities")),
        vulnerabilities: list("DamageVulnerabilities"),
        challenge: rating(&words(&monster["Challenge"])),
        ..Block::default()
    };
    for (name, _) in pairs(&monster["Abilities"]) {
        if let Some(place) = ability(&name.to_lowercase()) {
            block.scores[place] = whole(&monster["Abilities"], name)?;
        }
    }
    for save in items(&monster["Saves"]) {
        if let Some(place) = ability(&words(&save["Name"])) {
            block.saves[place] = whole(save, "Modifier")?;
        }
    }
    // The modifier is what it has beyond its Dexterity.
    block.initiative = whole(monster, "InitiativeModifier")?.map(|more| more + block.modifier(1).unwrap_or(0));
    for (key, section) in SECTIONS {
        for item in listed(monster, key)? {
            let mut feature = Feature::new(section, &written(&item["Name"]), &written(&item["Content"]));
            feature.add_note(&words(&item["Usage"]));
            add_feature(&mut block, feature);
        }
    }
    Ok(block)
}
