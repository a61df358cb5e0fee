//! The JSON of 5etools, in which homebrew is shared too. Its texts have `tags`, and a monster may be among `copies`.

mod copies;
mod tags;

use serde_json::Value;

use super::fields::{add_feature, as_whole, items, listed, pairs, senses, speed, whole, with_size, words};
use crate::markup::plain;
use crate::monsters::block::{Block, Feature, Section, legendary_count, rating};
use crate::monsters::prose::{ABILITIES, lowered, titled};
pub use copies::fill_in_copies;
use tags::rendered;

const SECTIONS: [(&str, Section); 7] = [
    ("trait", Section::Traits),
    ("action", Section::Actions),
    ("bonus", Section::BonusActions),
    ("reaction", Section::Reactions),
    ("legendary", Section::Legendary),
    ("mythic", Section::Other),
    ("variant", Section::Other),
];

pub fn is_monster(monster: &Value) -> bool {
    let has = |pointer: &str| monster.pointer(pointer).is_some();
    has("/_copy/name") || has("/ac") && (has("/hp/average") || has("/hp/special") || has("/hp/formula"))
}

pub fn block(monster: &Value) -> Result<Block, String> {
    let (kind, header) = (&monster["type"], lowered(&rendered(&monster["legendaryHeader"])));
    let mut block = Block {
        kind: with_size(&monster["size"], kind.pointer("/type/choose/0").or(kind.get("type")).unwrap_or(kind)),
        health: whole(&monster["hp"], "average")?.or(as_whole(&monster["hp"]["special"])),
        speed: speed(&monster["speed"]),
        senses: senses(&monster["senses"]),
        resistances: defences(monster, "resist"),
        immunities: format!("{}; {}", defences(monster, "immune"), defences(monster, "conditionImmune")),
        vulnerabilities: defences(monster, "vulnerable"),
        challenge: rating(&words(monster["cr"].get("cr").unwrap_or(&monster["cr"]))),
        legendary: as_whole(&monster["legendaryActions"]).or(legendary_count(&header)),
        ..Block::default()
    };
    add_armour(&monster["ac"], &mut block);
    for (place, ability) in ABILITIES.into_iter().enumerate() {
        (block.scores[place], block.saves[place]) = (as_whole(&monster[ability]), as_whole(&monster["save"][ability]));
    }
    let (initiative, dexterity) = (&monster["initiative"], block.modifier(1).unwrap_or(0));
    let trained = as_whole(&initiative["proficiency"]).map(|times| times * block.proficiency() + dexterity);
    block.initiative = as_whole(initiative.get("initiative").unwrap_or(initiative)).or(trained);
    block.initiative_advantage = initiative["advantageMode"] == "adv";
    for (key, section) in SECTIONS {
        for item in listed(monster, key)? {
            let mut feature = Feature::new(section, &rendered(&item["name"]), &rendered(&item["entries"]));
            feature.add_note(&rendered(&monster[format!("{key}Note")]));
            add_feature(&mut block, feature);
        }
        block.strays.push(rendered(&monster[format!("{key}Header")]));
    }
    for casting in items(&monster["spellcasting"]) {
        block.features.push(spellcasting(casting));
        for list in ["recharge", "legendary", "charges", "ritual", "monthly", "yearly"] {
            let spells = pairs(&casting[list]).flat_map(|(_, spells)| items(spells)).chain(items(&casting[list]));
            let names = Vec::from_iter(spells.filter(|spell| spell.is_string()).map(rendered)).join(", ");
            if !names.is_empty() {
                block.left_out.push(format!("spells under `{list}` ({})", titled(&names)));
            }
        }
    }
    if monster.get("legendaryGroup").is_some() {
        block.left_out.push("any lair actions (they are in another file)".into());
    }
    copies::add_model(monster, &mut block);
    Ok(block)
}

fn add_armour(classes: &Value, block: &mut Block) {
    block.ac = as_whole(classes).filter(|_| !classes.is_array());
    let mut classes = Vec::from_iter(items(classes));
    classes.sort_by_key(|class| class.get("condition").is_some());
    for class in classes {
        let value = as_whole(class).or(as_whole(&class["ac"])).or(as_whole(&class["special"]));
        let state = lowered(&rendered(&class["condition"]));
        let state = ["with ", "while ", "in "].iter().find_map(|word| state.strip_prefix(word)).unwrap_or(&state);
        match (block.ac, value) {
            (Some(_), Some(value)) => block.other_acs.push((value, state.into())),
            _ => block.ac = block.ac.or(value),
        }
    }
}

/// Each item is a type, or some types with a note on when they hold.
fn defences(owner: &Value, key: &str) -> String {
    let clause = |item: &Value| match item.get(key) {
        Some(_) => {
            let types = defences(item, key).replace(';', ",");
            format!("{} {types} {}", rendered(&item["preNote"]), rendered(&item["note"]))
        }
        None => rendered(item.get("special").unwrap_or(item)),
    };
    lowered(&Vec::from_iter(items(&owner[key]).iter().map(clause)).join("; "))
}

/// The trait as a book prints it.
fn spellcasting(casting: &Value) -> Feature {
    let is_shown = |list: &str| !items(&casting["hidden"]).iter().any(|hidden| hidden == list);
    let mut text = rendered(&casting["headerEntries"]);
    let mut add = |label: &str, spells: &Value| {
        let names = Vec::from_iter(items(spells).iter().map(rendered));
        if !names.is_empty() {
            text += &format!(" {label}: {}", names.join(", "));
        }
    };
    if is_shown("will") {
        add("At will", &casting["will"]);
    }
    for (list, period) in [("daily", "day"), ("rest", "rest"), ("restLong", "long rest"), ("weekly", "week")] {
        for (times, spells) in pairs(&casting[list]).filter(|_| is_shown(list)) {
            add(&format!("{}/{period}", times.trim_end_matches('e')), spells);
        }
    }
    for (level, list) in pairs(&casting["spells"]) {
        let label = match (level.as_str(), as_whole(&list["slots"])) {
            ("0", _) => "Cantrips (at will)".into(),
            (_, slots) => format!("{level}th level ({} slots)", slots.unwrap_or(0)),
        };
        add(&label, &list["spells"]);
    }
    let text = plain(&format!("{text}. {}", rendered(&casting["footerEntries"])));
    let shown_in = SECTIONS.iter().find(|(key, _)| casting["displayAs"] == *key);
    Feature::new(shown_in.map_or(Section::Traits, |&(_, section)| section), &rendered(&casting["name"]), &text)
}
