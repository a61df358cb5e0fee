//! A monster's traits and reactions.

use super::action;
use super::omissions::Omissions;
use super::table::{Table, put};
use crate::monsters::block::{Block, Feature, Section};
use crate::monsters::circumstance::limits_trait;
use crate::monsters::limit::Limit;
use crate::monsters::prose::{damage_types, figure};
use crate::pattern::pattern;

/// Traits that change nothing in a fight with no map, or that the listed damage already includes. Any trait that is
/// neither here nor modelled is reported.
const HARMLESS: &str = "amphibious|limited amphibiousness|water breathing|hold breath|spider climb|web walker|web sense|\
    ice walk|earth glide|tunneler|standing leap|running leap|amorphous|siege monster|beast of burden|\
    devil's sight|echolocation|blind senses|ethereal sight|sense magic|iron scent|treasure sense|\
    divine awareness|wakeful|illumination|variable illumination|mimicry|telepathic bond|\
    limited telepathy|shark telepathy|probing telepathy|speak with beasts and plants|labyrinthine recall|\
    faultless tracker|inscrutable|shielded mind|immutable form|rejuvenation|hellish rejuvenation|\
    elemental demise|brute|heated weapons|eldritch restoration|demonic restoration|\
    diabolical restoration|hellish restoration|elemental restoration|jumper";

pub fn has_magic_weapons(block: &Block) -> bool {
    block.section(Section::Traits).any(is_magic_weapons)
}

fn is_magic_weapons(feature: &Feature) -> bool {
    pattern!(r"attacks are magical").is_match(&feature.text)
}

pub fn add(block: &Block, unit: &mut Table, left_out: &mut Omissions) {
    let mut auras = Vec::new();
    for feature in block.section(Section::Traits).filter(|feature| !feature.key().contains("spellcasting")) {
        let limit = Limit::of(feature);
        if let Some((aura, unread)) = action::aura(feature).filter(|_| !limit.is_limited()) {
            left_out.rest(feature, &unread, &[&aura]);
            auras.push(aura);
        } else if let Some((keys, unread)) = keys_of_trait(feature, &limit) {
            // Such damage is in each attack already, and the rules know the DC of Undead Fortitude.
            if !feature.text.contains("included in the attack") && !keys.contains_key("undead_fortitude") {
                left_out.rest(feature, &unread, &[&keys]);
            }
            unit.extend(keys);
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
            None => left_out.feature(feature, "reaction"),
        }
    }
    for feature in block.section(Section::Other) {
        left_out.whole(&feature.name, &feature.written);
    }
}

/// What a trait gives its unit, and the pieces of its text that say more. `None` if it is not modelled.
fn keys_of_trait(feature: &Feature, limit: &Limit) -> Option<(Table, Vec<String>)> {
    let (name, text) = (feature.key(), feature.text.as_str());
    let (mut keys, mut unread) = (Table::new(), Vec::new());
    let extra = pattern!(r"extra (?:\d+ ?\()?(\d{1,2}d\d{1,2})\)? damage").captures(text);
    let regained = figure(pattern!(r"regains (\d{1,4}) hit points at the start of (?:each of )?its turn"), text);
    let is_harmless = name.starts_with("keen ") || HARMLESS.split('|').any(|harmless| harmless == name);
    match (name.as_str(), extra, regained) {
        ("legendary resistance" | "legendary resistances", ..) if !limit.is_barred => {
            put(&mut keys, "legendary_resistance", limit.uses?);
        }
        _ if is_harmless || is_magic_weapons(feature) => {}
        _ if limit.is_limited() || limits_trait(text) && name != "undead fortitude" => return None,
        ("pack tactics" | "magic resistance" | "reckless" | "undead fortitude", ..) => {
            put(&mut keys, &name.replace(' ', "_"), true);
        }
        ("sneak attack" | "martial advantage", Some(extra), _) => {
            put(&mut keys, "extra_damage", &extra[1]);
            put(&mut keys, if name == "sneak attack" { "sneak" } else { "extra_needs_ally" }, true);
        }
        ("regeneration", _, Some(regained)) => {
            put(&mut keys, "regeneration", regained);
            put(&mut keys, "regeneration_stopped_by", damage_types(text));
            unread.push("dies only if".into());
        }
        _ => return None,
    }
    Some((keys, unread))
}
