//! The JSON of 5e-database, in each of its shapes, and of Open5e. Of a feature, only its name, limits and text are read.

use serde_json::Value;

use super::fields::{add_feature, items, listed, senses, speed, whole, words, written};
use super::page::other_acs;
use crate::monsters::block::{Block, Feature, Section, legendary_count, rating};
use crate::monsters::prose::{ABILITIES, ABILITY_NAMES};
use crate::pattern::pattern;

const SECTIONS: [(&str, Section); 8] = [
    ("special_abilities", Section::Traits),
    ("traits", Section::Traits),
    ("actions", Section::Actions),
    ("bonus_actions", Section::BonusActions),
    ("reactions", Section::Reactions),
    ("legendary_actions", Section::Legendary),
    ("mythic_actions", Section::Other),
    ("lair_actions", Section::Lair),
];

/// A game's own data may have hit points too.
pub fn is_monster(monster: &Value) -> bool {
    let keys = ["armor_class", "hit_points", "challenge_rating", "special_abilities", "hit_dice"];
    keys.iter().filter(|key| monster.get(key).is_some()).count() >= 2
}

pub fn block(monster: &Value) -> Result<Block, String> {
    // Open5e's second version gathers the defences.
    let defences = monster.get("resistances_and_immunities").unwrap_or(monster);
    let list = |key: &str| words(defences.get(format!("{key}_display")).unwrap_or(&defences[key]));
    let challenge = ["challenge_rating", "cr", "challenge_rating_decimal"].map(|key| rating(&words(&monster[key])));
    let mut block = Block {
        kind: format!("{} {}", words(&monster["size"]), words(&monster["type"])),
        health: whole(monster, "hit_points")?,
        speed: speed(&monster["speed"]),
        senses: senses(&monster["senses"]),
        initiative: whole(monster, "initiative_bonus")?,
        resistances: list("damage_resistances"),
        immunities: format!("{}; {}", list("damage_immunities"), list("condition_immunities")),
        vulnerabilities: list("damage_vulnerabilities"),
        challenge: challenge.into_iter().flatten().next(),
        experience: whole(monster, "xp")?,
        legendary: legendary_count(&words(&monster["legendary_desc"])),
        ..Block::default()
    };
    add_armour(monster, &mut block)?;
    for (place, score) in ABILITY_NAMES.into_iter().enumerate() {
        block.scores[place] = whole(monster.get("ability_scores").unwrap_or(monster), score)?;
        block.saves[place] = whole(monster, &format!("{score}_save"))?.or(whole(&monster["saving_throws"], score)?);
        for trained in items(&monster["proficiencies"]) {
            let skill = words(trained.get("proficiency").unwrap_or(trained));
            if skill.starts_with("saving") && skill.trim_end_matches('.').ends_with(ABILITIES[place]) {
                block.saves[place] = whole(trained, "value")?;
            }
        }
    }
    for (key, section) in SECTIONS {
        for item in listed(monster, key)? {
            add_feature(&mut block, feature(section, item)?);
        }
    }
    Ok(block)
}

fn add_armour(monster: &Value, block: &mut Block) -> Result<(), String> {
    let classes = items(&monster["armor_class"]);
    let mut usual = None;
    if classes.is_empty() {
        usual = whole(monster, "armor_class")?;
        block.other_acs = other_acs(&format!("({}", words(&monster["armor_desc"])));
    }
    for class in classes {
        let value = whole(class, "value")?.ok_or("has an `armor_class` with no `value`")?;
        let state = words(class.get("spell").unwrap_or(&class["condition"]));
        if state.is_empty() || classes.len() == 1 {
            // A shield is listed as a second, higher class.
            usual = usual.max(Some(value));
        } else {
            block.other_acs.push((value, state));
        }
    }
    block.ac = usual;
    Ok(())
}

/// A limit as a book prints it.
fn limit(usage: &Value) -> Result<String, String> {
    let kind = words(&usage["type"]).replace('_', " ");
    let number = whole(usage, "min_value")?.or(whole(usage, "times")?).or(whole(usage, "param")?);
    Ok(match number {
        _ if kind.contains("rest") => "recharges after a short or long rest".into(),
        _ if kind.contains("recharge") => format!("recharge {}", number.unwrap_or(6)),
        Some(times) if kind.contains("day") => format!("{times}/day"),
        _ => kind,
    })
}

fn feature(section: Section, item: &Value) -> Result<Feature, String> {
    let section = match words(&item["action_type"]).as_str() {
        "bonusaction" => Section::BonusActions,
        "reaction" => Section::Reactions,
        "legendaryaction" => Section::Legendary,
        "lairaction" => Section::Lair,
        "mythicaction" => Section::Other,
        _ => section,
    };
    let (title, mut text) = (written(&item["name"]), written(item.get("desc").unwrap_or(&item["description"])));
    let usage = limit(item.get("usage").unwrap_or(&item["usage_limits"]))?;
    // The spells, or their limits, may be only here.
    if usage.is_empty() && !title.contains('(') && !pattern!(r"(?i)(?:will|day|each|slots?)\)?:").is_match(&text) {
        for spell in items(&item["spellcasting"]["spells"]) {
            text += &format!(" {}: {}", limit(&spell["usage"])?, words(spell));
        }
    }
    let mut feature = Feature::new(section, &title, &text);
    if !pattern!(r"recharge|/ ?day").is_match(&feature.note) {
        feature.add_note(&usage);
    }
    if let Some(cost) = whole(item, "legendary_action_cost")?.filter(|&cost| cost > 1) {
        feature.add_note(&format!("costs {cost} actions"));
    }
    Ok(feature)
}
