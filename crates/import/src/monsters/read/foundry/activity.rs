//! One thing that an item of Foundry does, with its figures worked out and put in a book's words.
//!
//! Since version 4 of the system, an item has a table of activities. Before that, it had the keys of one or two itself.

use serde_json::Value;

use super::actor::{Actor, system};
use crate::monsters::prose::ability_name;
use crate::monsters::read::fields::{as_whole, items, pairs, words};
use crate::pattern::pattern;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Attack,
    Save,
    Other,
}

pub struct Activity<'a> {
    pub id: &'a str,
    pub kind: Kind,
    /// In an old item, this is the item's own.
    pub data: &'a Value,
    item: &'a Value,
    is_weapon: bool,
    actor: &'a Actor<'a>,
}

impl<'a> Activity<'a> {
    pub fn all_of(actor: &'a Actor<'a>, item: &'a Value) -> Vec<Self> {
        let (is_weapon, item) = (item["type"] == "weapon", system(item));
        let new = |id, kind, data| Self { id, kind, data, item, is_weapon, actor };
        if item.get("activities").is_some() {
            let kind = |data: &Value| match data["type"].as_str() {
                Some("attack") => Kind::Attack,
                Some("save") => Kind::Save,
                _ => Kind::Other,
            };
            return pairs(&item["activities"]).map(|(id, data)| new(id.as_str(), kind(data), data)).collect();
        }
        let kinds = [(Kind::Attack, is_old_attack(item)), (Kind::Save, !words(&item["save"]["ability"]).is_empty())];
        kinds.into_iter().filter(|&(_, has)| has).map(|(kind, _)| new("", kind, item)).collect()
    }

    fn has_property(&self, property: &str) -> bool {
        let properties = &self.item["properties"];
        properties[property] == true || items(properties).iter().any(|other| other == property)
    }

    fn is_natural(&self) -> bool {
        self.item["type"]["value"] == "natural"
    }

    fn is_ranged(&self) -> bool {
        let range = &self.item["range"];
        match (words(&self.data["attack"]["type"]["value"]).as_str(), words(&self.item["type"]["value"]).as_str()) {
            _ if is_old_attack(self.data) => words(&self.data["actionType"]).starts_with('r'),
            ("", "natural") => as_whole(&range["value"]).is_some() && range["reach"].is_null(),
            ("", "simpler" | "martialr") | ("ranged", _) => true,
            _ => false,
        }
    }

    fn is_spell(&self) -> bool {
        self.data["attack"]["type"]["classification"] == "spell" || words(&self.data["actionType"]).ends_with("sak")
    }

    /// What `@mod` stands for.
    pub fn modifier(&self) -> i32 {
        let named = match self.kind {
            Kind::Save if self.data["save"]["dc"].is_object() => &self.data["save"]["dc"]["calculation"],
            _ => self.data["attack"].get("ability").unwrap_or(&self.data["ability"]),
        };
        let (named, actor) = (words(named), self.actor);
        let is_nimble = self.has_property("fin") || self.is_natural() && !is_old_attack(self.data);
        match named.as_str() {
            "none" => 0,
            "spellcasting" => actor.modifier(&actor.casting_ability()),
            "" if self.is_spell() => actor.modifier(&actor.casting_ability()),
            "" if is_nimble => actor.modifier("str").max(actor.modifier("dex")),
            "" => actor.modifier(if self.is_ranged() { "dex" } else { "str" }),
            _ => actor.modifier(&named),
        }
    }

    fn magical_bonus(&self) -> i32 {
        as_whole(&self.item["magicalBonus"]).filter(|_| self.has_property("mgc")).unwrap_or(0)
    }

    /// What the actor adds to all its attacks of this kind.
    fn general_bonuses(&self) -> &Value {
        let kind = format!("{}{}ak", if self.is_ranged() { 'r' } else { 'm' }, if self.is_spell() { 's' } else { 'w' });
        &self.actor.data["bonuses"][kind]
    }

    /// Whether it has a critical hit of its own.
    pub fn has_own_critical(&self) -> bool {
        let at = |path: &str| words(self.data.pointer(path).unwrap_or(&Value::Null));
        ["/attack/critical/threshold", "/critical/threshold"].iter().any(|path| !matches!(&*at(path), "" | "20"))
            || ["/damage/critical/bonus", "/critical/damage"].iter().any(|path| !at(path).is_empty())
    }

    pub fn bonus_to_hit(&self) -> i32 {
        let attack = &self.data["attack"];
        let bonus = attack.get("bonus").unwrap_or(&self.data["attackBonus"]);
        let bonus = self.actor.number(bonus, self.modifier()).unwrap_or(0);
        if attack["flat"] == true {
            return bonus;
        }
        let is_untrained = self.item["proficient"] == 0 || self.item["proficient"] == false;
        let general = self.actor.number(&self.general_bonuses()["attack"], self.modifier()).unwrap_or(0);
        bonus + general + self.modifier() + self.magical_bonus() + if is_untrained { 0 } else { self.actor.proficiency }
    }

    pub fn dc(&self) -> Option<i32> {
        let save = &self.data["save"];
        let (way, flat) = match save["dc"].is_object() {
            true => (&save["dc"]["calculation"], &save["dc"]["formula"]),
            false => (&save["scaling"], &save["dc"]),
        };
        match words(way).as_str() {
            "" | "flat" => self.actor.number(flat, self.modifier()),
            "spell" | "spellcasting" => Some(self.actor.dc(&self.actor.casting_ability())),
            ability => Some(self.actor.dc(ability)),
        }
    }

    pub fn save_ability(&self) -> String {
        ability_name(&words(&self.data["save"]["ability"]))
    }

    /// Each part as its average with its dice, as in `7 (1d6+4)`, and its type.
    pub fn damage(&self) -> Vec<(String, String)> {
        let mut formulas = Vec::new();
        let has_base = self.kind == Kind::Attack && self.data["damage"]["includeBase"] != false;
        if let Some((mut formula, kind)) = formula_of(&self.item["damage"]["base"]).filter(|_| has_base) {
            let is_rolled = self.actor.dice(&formula, 0).is_some_and(|dice| !dice.is_flat());
            if self.is_weapon && is_rolled && !formula.contains("@mod") && !(self.is_spell() && self.is_natural()) {
                formula += "+@mod";
            }
            formulas.push((formula, kind));
        }
        // In an old item that attacks, the parts are the hit's, and the save has a formula of its own.
        if self.kind == Kind::Save && is_old_attack(self.data) {
            let own = self.data["formula"].as_str().filter(|formula| !formula.is_empty());
            formulas.extend(own.map(|formula| (formula.into(), String::new())));
        } else {
            let parts = items(&self.data["damage"]["parts"]).iter().chain(self.data.get("healing"));
            formulas.extend(parts.filter_map(formula_of));
        }
        if let Some((first, _)) = formulas.first_mut().filter(|_| self.kind == Kind::Attack) {
            *first += &format!("{:+}", self.magical_bonus());
            let general = words(&self.general_bonuses()["damage"]);
            if !general.is_empty() {
                *first += &format!("{}{general}", if general.starts_with(['+', '-']) { "" } else { "+" });
            }
        }
        let in_words = |(formula, kind): (String, _)| (average_and_dice(self.actor, &formula, self.modifier()), kind);
        formulas.into_iter().flat_map(split_at_labels).map(in_words).collect()
    }

    /// Without the last word "damage".
    pub fn damage_in_words(&self) -> String {
        Vec::from_iter(self.damage().into_iter().map(|(dice, kind)| format!("{dice} {kind}"))).join(" damage plus ")
    }

    pub fn attack_in_words(&self) -> String {
        let range = &self.item["range"];
        let own = as_whole(&self.data["range"]["value"]).filter(|_| self.data["range"]["override"] == true);
        let (near, far) = (own.or(as_whole(&range["value"])), as_whole(&range["long"]).filter(|&feet| feet > 0));
        let shot = format!("range {}{} ft.", near.unwrap_or(30), far.map(|far| format!("/{far}")).unwrap_or_default());
        let is_thrown = self.has_property("thr") || far.is_some();
        let usual_reach = if self.has_property("rch") { 10 } else { 5 };
        let reach = as_whole(&range["reach"]).or(near.filter(|_| !is_thrown)).unwrap_or(usual_reach);
        let (kind, distance) = match (self.is_ranged(), is_thrown) {
            (true, _) => ("Ranged", shot),
            (false, true) => ("Melee or Ranged", format!("reach {reach} ft. or {shot}")),
            (false, false) => ("Melee", format!("reach {reach} ft.")),
        };
        let means = if self.is_spell() || self.magical_bonus() > 0 { "Spell" } else { "Weapon" };
        format!("{kind} {means} Attack: {:+} to hit, {distance}, one target", self.bonus_to_hit())
    }

    /// As in `60-foot cone`.
    pub fn area_in_words(&self) -> Option<String> {
        let target = self.data["target"].get("template").unwrap_or(&self.data["target"]);
        let (shape, feet) = (words(&target["type"]), as_whole(target.get("size").unwrap_or(&target["value"]))?);
        let shape = match shape.as_str() {
            "cone" | "line" | "cube" => shape.as_str(),
            "sphere" | "radius" | "cylinder" | "circle" => "radius",
            _ => return None,
        };
        Some(format!("{feet}-foot {shape}"))
    }

    pub fn save_in_words(&self, follows_hit: bool) -> String {
        let targets = match (self.area_in_words(), as_whole(&self.data["range"]["value"])) {
            _ if follows_hit => "The target".into(),
            (Some(area), _) => format!("Each creature in a {area}"),
            (None, Some(feet)) => format!("One creature within {feet} feet"),
            (None, None) => "One creature".into(),
        };
        let dc = self.dc().map_or("?".into(), |dc| dc.to_string());
        let save = format!("{targets} must make a DC {dc} {} saving throw", self.save_ability());
        match (self.damage_in_words().as_str(), self.data["damage"]["onSave"] == "none") {
            ("", _) => format!("{save}."),
            (damage, true) => format!("{save}, taking {damage} damage on a failed save."),
            (damage, false) => {
                format!("{save}, taking {damage} damage on a failed save, or half as much on a success.")
            }
        }
    }
}

/// Its type is then one of `mwak`, `rwak`, `msak` and `rsak`.
fn is_old_attack(item: &Value) -> bool {
    words(&item["actionType"]).ends_with("ak")
}

/// A part of damage is a formula with its type, or has its dice in several keys.
fn formula_of(part: &Value) -> Option<(String, String)> {
    if let Some(formula) = part[0].as_str() {
        return Some((formula.into(), words(&part[1])));
    }
    let (kind, bonus) = (words(&part["types"][0]), part["bonus"].as_str().unwrap_or_default().trim());
    let faces = as_whole(&part["denomination"]).filter(|&faces| faces > 0);
    let formula = match faces.map(|faces| format!("{}d{faces}", as_whole(&part["number"]).unwrap_or(1))) {
        _ if part["custom"]["enabled"] == true => part["custom"]["formula"].as_str()?.into(),
        Some(dice) if !bonus.is_empty() => format!("{dice}+{bonus}"),
        dice => dice.unwrap_or(bonus.into()),
    };
    Some((formula, kind)).filter(|(formula, _)| !formula.is_empty())
}

/// In `1d8+3+2d6[fire]`, the label gives its own dice their type, and the rest have that of the part.
fn split_at_labels((formula, kind): (String, String)) -> Vec<(String, String)> {
    let labelled = pattern!(r"(?i)(?:^|\+) *(\d*d\d+|\d+) *\[(<type>)\]");
    let rest = labelled.replace_all(&formula, "").trim_start_matches([' ', '+']).to_owned();
    let mut parts =
        Vec::from_iter(labelled.captures_iter(&formula).map(|found| (found[1].to_owned(), found[2].to_lowercase())));
    match parts.first_mut() {
        Some((first, _)) if formula.starts_with(first.as_str()) && !pattern!(r"d\d").is_match(&rest) => {
            *first += &format!("{}{rest}", if rest.is_empty() || rest.starts_with('-') { "" } else { "+" });
        }
        _ => parts.insert(0, (rest, kind)),
    }
    parts
}

/// A formula that cannot be worked out stays as it is, and so comes to be quoted.
pub fn average_and_dice(actor: &Actor, formula: &str, modifier: i32) -> String {
    match actor.dice(formula, modifier) {
        Some(dice) if dice.is_flat() => dice.to_string(),
        Some(dice) => format!("{} ({dice})", dice.mean().max(1.0).floor()),
        None => format!("[{formula}]"),
    }
}
