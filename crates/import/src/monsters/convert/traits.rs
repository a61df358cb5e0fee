//! A monster's traits and reactions.

use super::omissions::Omissions;
use super::revised::casting;
use super::table::{self, Table, listed, named, put};
use super::{abilities, action, bearing, habits};
use crate::monsters::block::{Block, Feature, Section};
use crate::monsters::circumstance::limits_trait;
use crate::monsters::limit::Limit;
use crate::monsters::prose::{damage_types, figure};
use crate::pattern::pattern;

pub fn has_magic_weapons(block: &Block) -> bool {
    block.section(Section::Traits).any(is_magic_weapons)
}

fn is_magic_weapons(feature: &Feature) -> bool {
    pattern!(r"attacks are magical").is_match(&feature.text)
}

pub fn add(block: &Block, unit: &mut Table, left_out: &mut Omissions) {
    let (mut auras, mut traits) = (Vec::new(), Vec::new());
    for feature in block.section(Section::Traits).filter(|feature| !feature.key().contains("spellcasting")) {
        let limit = Limit::of(feature);
        let ability = abilities::of(feature, block);
        if let Some((aura, unread)) = action::aura(feature).filter(|_| !limit.is_limited()) {
            let unread =
                Vec::from_iter(unread.into_iter().filter(|it| ability.is_none() || !it.contains("hits it with")));
            left_out.rest(feature, &unread, &Vec::from_iter(ability.iter().chain([&aura])));
            auras.push(aura);
            traits.extend(ability);
        } else if let Some(ability) = ability {
            let trample = action::trample(feature);
            left_out.rest(feature, &[], &Vec::from_iter(trample.iter().chain([&ability])));
            trample.into_iter().for_each(|keys| table::add(unit, "bonus_actions", keys));
            traits.push(ability);
            let corrodes = pattern!(r"\. any nonmagical weapon made of [\w ]+ that hits the [\w -]+ corrodes");
            traits.extend(corrodes.is_match(&feature.text).then(|| named("Corrosive Body")));
        } else if is_told_elsewhere(feature) {
        } else if let Some(keys) = keys_of_trait(feature, &limit) {
            // Such damage is in each attack already, and the rules know the DC of Undead Fortitude.
            if !feature.text.contains("included in the attack") && !keys.contains_key("undead_fortitude") {
                left_out.rest(feature, &[], &[&keys]);
            }
            unit.extend(keys);
            traits.extend(feature.text.contains("dies only if").then(|| named("Undying")));
        } else {
            left_out.feature(feature, "trait");
        }
    }
    put(unit, "auras", auras);
    for feature in block.section(Section::Reactions) {
        let parry = pattern!(r"adds \+?(\d{1,2}) to (?:its|his|her|their) ac against (?:one melee|that) attack");
        match figure(parry, &feature.text).filter(|_| !Limit::of(feature).is_limited()) {
            Some(bonus) => {
                put(unit, "parry", bonus);
                left_out.rest(feature, &[], &[]);
            }
            None if casting::read(feature, block).is_some() => {}
            None if let Some(ability) = abilities::of(feature, block) => traits.push(ability),
            None => left_out.feature(feature, "reaction"),
        }
    }
    traits.extend(block.section(Section::Actions).filter_map(abilities::of_action));
    traits.into_iter().for_each(|keys| table::add(unit, "traits", listed(keys)));
    for feature in block.section(Section::Other) {
        left_out.whole(&feature.name, &feature.written);
    }
}

/// Another trait or an attack has it, or it has no bearing on a fight.
fn is_told_elsewhere(feature: &Feature) -> bool {
    let text = feature.text.as_str();
    habits::stickiness(feature).is_some()
        || habits::is_grappler(feature)
        || pattern!(r"^for each head [\w ]+ beyond one, it gets an extra reaction|^while underwater").is_match(text)
        || bearing::has_none(feature) && !pattern!(r"<dice>[^.]* damage").is_match(text)
        || bearing::is_beside_the_fight(text)
}

/// What a trait gives its unit. `None` if it is not modelled.
fn keys_of_trait(feature: &Feature, limit: &Limit) -> Option<Table> {
    let (name, text) = (feature.key(), feature.text.as_str());
    let mut keys = Table::new();
    let extra = pattern!(r"extra (?:\d+ ?\()?(\d{1,2}d\d{1,2})\)? damage").captures(text);
    let regained = figure(pattern!(r"regains (\d{1,4}) hit points at the start of (?:each of )?its turn"), text);
    match (name.as_str(), extra, regained) {
        ("legendary resistance" | "legendary resistances", ..) if !limit.is_barred => {
            put(&mut keys, "legendary_resistance", limit.uses?);
        }
        _ if bearing::has_none(feature) || is_magic_weapons(feature) => {}
        _ if limit.is_limited() || limits_trait(text) && name != "undead fortitude" && name != "evasion" => {
            return None;
        }
        ("pack tactics" | "magic resistance" | "reckless" | "undead fortitude" | "evasion", ..) => {
            put(&mut keys, &name.replace(' ', "_"), true);
        }
        ("sneak attack" | "martial advantage", Some(extra), _) => {
            put(&mut keys, "extra_damage", &extra[1]);
            put(&mut keys, if name == "sneak attack" { "sneak" } else { "extra_needs_ally" }, true);
        }
        ("regeneration", _, Some(regained)) => {
            put(&mut keys, "regeneration", regained);
            put(&mut keys, "regeneration_stopped_by", damage_types(text));
        }
        _ => return None,
    }
    Some(keys)
}
