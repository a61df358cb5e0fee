//! The sums that Foundry does for an actor.

use serde_json::Value;
use warodds_lang::dice::Dice;

use crate::monsters::block::Block;
use crate::monsters::prose::{ABILITIES, ability};
use crate::monsters::read::fields::{as_whole, items, words};
use crate::pattern::pattern;

pub struct Actor<'a> {
    pub whole: &'a Value,
    pub data: &'a Value,
    pub proficiency: i32,
    modifiers: [i32; 6],
}

/// The figures of an actor or an item. Old versions call them `data`.
pub fn system(owner: &Value) -> &Value {
    owner.get("system").unwrap_or(&owner["data"])
}

impl<'a> Actor<'a> {
    /// `block` has its scores and its challenge rating.
    pub fn new(whole: &'a Value, block: &Block) -> Self {
        let modifiers = std::array::from_fn(|place| block.modifier(place).unwrap_or(0));
        Self { whole, data: system(whole), proficiency: block.proficiency(), modifiers }
    }

    pub fn items(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        items(&self.whole["items"]).iter()
    }

    pub fn modifier(&self, name: &str) -> i32 {
        ability(name).map_or(0, |place| self.modifiers[place])
    }

    pub fn dc(&self, ability: &str) -> i32 {
        8 + self.proficiency + self.modifier(ability)
    }

    pub fn casting_ability(&self) -> String {
        let ability = words(&self.data["attributes"]["spellcasting"]);
        if ABILITIES.contains(&ability.as_str()) { ability } else { "int".into() }
    }

    pub fn caster_level(&self) -> Option<i32> {
        let level = as_whole(&self.data["attributes"]["spell"]["level"]);
        level.or(as_whole(&self.data["details"]["spellLevel"])).filter(|&level| level > 0)
    }

    /// `training` is 1 for proficiency, and 2 for expertise.
    fn trained(&self, ability: &str, training: &Value) -> i32 {
        self.modifier(ability) + as_whole(training).unwrap_or(0).clamp(0, 2) * self.proficiency
    }

    pub fn save(&self, ability: &str) -> i32 {
        let own = &self.data["abilities"][ability];
        self.trained(ability, &own["proficient"]) + self.number(&own["bonuses"]["save"], 0).unwrap_or(0)
    }

    /// The value of a name in a formula, such as `abilities.str.mod`.
    pub fn variable(&self, path: &str) -> Option<i32> {
        Some(match path.split('.').collect::<Vec<_>>()[..] {
            ["prof"] | ["attributes", "prof"] => self.proficiency,
            ["abilities", ability, "mod"] => self.modifier(ability),
            ["abilities", ability, "dc"] => self.dc(ability),
            ["abilities", ability, "attack"] => self.dc(ability) - 8,
            ["attributes", "spelldc"] | ["attributes", "spell", "dc"] => self.dc(&self.casting_ability()),
            ["attributes", "spell", "attack"] => self.dc(&self.casting_ability()) - 8,
            ["attributes", "spellmod"] | ["attributes", "spell", "mod"] => self.modifier(&self.casting_ability()),
            // A grapple's DC is written as the passive score of Athletics.
            ["skills", "ath", "passive"] => 10 + self.trained("str", &self.data["skills"]["ath"]["value"]),
            _ => as_whole(self.data.pointer(&format!("/{}", path.replace('.', "/")))?)?,
        })
    }

    /// A formula as dice, where `@mod` is `modifier`.
    pub fn dice(&self, formula: &str, modifier: i32) -> Option<Dice> {
        let filled = pattern!(r"@([\w.]+)").replace_all(formula, |found: &regex_lite::Captures| match &found[1] {
            "mod" => modifier.to_string(),
            path => self.variable(path).map_or("?".into(), |value| value.to_string()),
        });
        Dice::parse(&pattern!(r"\[[^\[\]]*\]").replace_all(&filled, "")).ok()
    }

    /// A number, or a formula with no dice.
    pub fn number(&self, formula: &Value, modifier: i32) -> Option<i32> {
        let dice = self.dice(&formula.as_str().map_or_else(|| formula.to_string(), String::from), modifier)?;
        i16::try_from(dice.modifier).ok().filter(|_| dice.is_flat()).map(i32::from)
    }

    /// The armour class that the first worn item of some kinds gives, and the most that Dexterity adds to it.
    fn worn(&self, kinds: &[&str]) -> Option<(i32, Option<i32>)> {
        let kind = |item: &Value| words(item.pointer("/type/value").unwrap_or(&item["armor"]["type"]));
        let mut equipment = self.items().filter(|item| item["type"] == "equipment").map(system);
        let item = equipment.find(|item| item["equipped"] == true && kinds.contains(&kind(item).as_str()))?;
        let armour = &item["armor"];
        let most_dexterity = if kind(item) == "heavy" { Some(0) } else { as_whole(&armour["dex"]) };
        Some((as_whole(&armour["value"])? + as_whole(&armour["magicalBonus"]).unwrap_or(0), most_dexterity))
    }

    pub fn armour_class(&self) -> Option<i32> {
        let (class, dexterity) = (&self.data["attributes"]["ac"], self.modifier("dex"));
        let base = match class["calc"].as_str() {
            None => return as_whole(&class["value"]).or(as_whole(&class["flat"])),
            Some("flat") => return as_whole(&class["flat"]),
            Some("natural") => as_whole(&class["flat"])?,
            Some("mage" | "draconic") => 13 + dexterity,
            Some("unarmoredMonk") => 10 + dexterity + self.modifier("wis"),
            Some("unarmoredBarb") => 10 + dexterity + self.modifier("con"),
            Some("custom") => self.number(&class["formula"], 0)?,
            Some(_) => match self.worn(&["light", "medium", "heavy", "natural"]) {
                Some((armour, Some(0))) => armour,
                Some((armour, most)) => armour + dexterity.min(most.unwrap_or(dexterity)),
                None => 10 + dexterity,
            },
        };
        Some(base + self.worn(&["shield"]).map_or(0, |(bonus, _)| bonus))
    }
}
