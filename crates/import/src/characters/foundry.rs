//! A character of Foundry VTT's fifth-edition system. Foundry stores no totals, so this works them out as its sheet does.
//!
//! An *effect* changes a value of the actor, and an *enchantment* one of its own item.

use serde_json::Value;

use super::sheet::{ABILITIES, CONSTITUTION, Choice, Class, DEXTERITY, Gear, Kind, Sheet, Spell, Weapon, number};
use crate::monsters::fields::{items, pairs, written};

/// The ways in which an effect changes a value.
const ADD: i32 = 2;
const UPGRADE: i32 = 4;
const OVERRIDE: i32 = 5;

/// `None` if it is no character of Foundry's.
pub fn sheet(data: &Value) -> Option<Sheet> {
    let actor = Actor { data, changes: changes_in_force(data) };
    let abilities = system(data).get("abilities").filter(|_| data["type"] == "character")?;
    let score = |key: &str| actor.changed(&format!("abilities.{key}.value"), number(&abilities[key]["value"]));
    let mut sheet = Sheet {
        name: written(&data["name"]),
        is_revised: actor.of_type("class").any(|class| system(class)["source"]["rules"] == "2024"),
        classes: actor.classes(),
        species: actor.of_type("race").next().map_or_else(|| written(&system(data)["details"]["race"]), name),
        scores: ABILITIES.map(|key| score(key).unwrap_or(0)),
        save_proficiency: ABILITIES.map(|key| number(&abilities[key]["proficient"]) >= Some(1)),
        resistances: items(&system(data)["traits"]["dr"]["value"]).iter().map(written).collect(),
        choices: actor.of_type("feat").map(choice).collect(),
        gear: items(&data["items"]).iter().filter_map(gear).collect(),
        spells: actor.spells(),
        ..Sheet::default()
    };
    (sheet.health, sheet.armour_class) = (actor.health(&sheet), actor.armour_class(&sheet));
    Some(sheet)
}

/// Before version 10 it was called `data`.
fn system(owner: &Value) -> &Value {
    owner.get("system").unwrap_or(&owner["data"])
}

fn name(item: &Value) -> String {
    let renamings = enchantments(item).filter(|change| change["key"] == "name");
    renamings.fold(written(&item["name"]), |name, change| {
        let pattern = change["value"].as_str().unwrap_or("{}");
        if number(&change["mode"]) == Some(ADD) { name + pattern } else { pattern.replacen("{}", &name, 1) }
    })
}

fn effects(owner: &Value) -> impl Iterator<Item = &Value> {
    items(&owner["effects"]).iter().filter(|effect| effect["disabled"] != true)
}

/// One that gives no rarity is a spell in progress, such as True Strike.
fn enchantments(item: &Value) -> impl Iterator<Item = &Value> {
    let applied = effects(item).filter(|effect| effect["type"] == "enchantment" && effect["origin"].is_string());
    let is_for_good = |changes: &&[Value]| changes.iter().any(|change| change["key"] == "system.rarity");
    applied.map(|effect| items(&effect["changes"])).filter(is_for_good).flatten()
}

fn changes_in_force(actor: &Value) -> Vec<&Value> {
    let is_in_use = |item: &&Value| system(item)["equipped"] != false && is_usable(item);
    let is_passed_on = |effect: &&Value| effect["transfer"] == true && effect["type"] != "enchantment";
    let of_items =
        Vec::from_iter(items(&actor["items"]).iter().filter(is_in_use).flat_map(effects).filter(is_passed_on));
    // Older versions keep a copy of an item's effect on the actor. One that has a duration is a spell in progress.
    let is_own = |effect: &&Value| {
        let lasts = ["seconds", "rounds"].iter().any(|unit| effect["duration"][unit].is_number());
        !lasts && !of_items.iter().any(|other| other["changes"] == effect["changes"])
    };
    effects(actor).filter(is_own).chain(of_items.iter().copied()).flat_map(|effect| items(&effect["changes"])).collect()
}

fn is_usable(item: &Value) -> bool {
    let needs_attuning = system(item)["attunement"] == "required" || system(item)["attunement"] == 1;
    !needs_attuning || system(item)["attuned"] == true
}

fn has_property(item: &Value, key: &str) -> bool {
    let properties = &system(item)["properties"];
    properties[key] == true || items(properties).iter().any(|it| it == key)
}

/// What sort of weapon or equipment it is, such as `martialM` or `heavy`.
fn sort(item: &Value) -> String {
    let own = system(item);
    let places = [&own["type"]["value"], &own["weaponType"], &own["armor"]["type"], &own["consumableType"]];
    places.into_iter().find_map(Value::as_str).unwrap_or_default().into()
}

fn bonus(item: &Value) -> i32 {
    let enchanted = enchantments(item).filter(|change| written(&change["key"]).ends_with("magicalBonus"));
    let own = [&system(item)["magicalBonus"], &system(item)["armor"]["magicalBonus"]];
    enchanted.map(|change| &change["value"]).chain(own).filter_map(number).max().unwrap_or(0)
}

fn gear(item: &Value) -> Option<Gear> {
    let (own, sort) = (system(item), sort(item));
    let kind = match (item["type"].as_str()?, sort.as_str()) {
        ("weapon", _) => Kind::Weapon,
        ("equipment", "light" | "medium" | "heavy") => Kind::Armour,
        ("equipment", "shield") => Kind::Shield,
        ("consumable", "potion") => Kind::Potion,
        ("equipment" | "consumable", _) => Kind::Other,
        _ => return None,
    };
    let is_rare = !written(&own["rarity"]).is_empty() && sort != "ammo" && sort != "food";
    let damage = &own["damage"]["base"];
    let old_dice = written(&own["damage"]["parts"][0][0]);
    let old_die = |part: usize| old_dice.split(['d', ' ', '+']).nth(part)?.parse().ok().filter(|figure| *figure < 99);
    Some(Gear {
        name: name(item),
        kind,
        base: written(own["type"].get("baseItem").unwrap_or(&own["baseItem"])),
        bonus: bonus(item),
        is_magical: is_rare || has_property(item, "mgc") || enchantments(item).next().is_some(),
        is_equipped: own["equipped"] == true,
        is_usable: is_usable(item),
        quantity: number(&own["quantity"]).unwrap_or(1),
        weapon: Weapon {
            dice: number(&damage["number"])
                .zip(number(&damage["denomination"]))
                .or(old_die(0).zip(old_die(1)))
                .unwrap_or((0, 0)),
            damage_type: written(damage["types"].get(0).unwrap_or(&own["damage"]["parts"][0][1])),
            is_ranged: sort.ends_with('R'),
            is_finesse: has_property(item, "fin"),
            is_light: has_property(item, "lgt"),
            is_two_handed: has_property(item, "two"),
        },
    })
}

fn choice(feature: &Value) -> (Choice, String) {
    let (whole, sort) = (name(feature), &system(feature)["type"]);
    let (heading, rest) = whole.split_once(": ").unwrap_or(("", &whole));
    let is = |subtype: &str, word: &str| sort["subtype"] == subtype || heading.contains(word);
    let kind = match () {
        () if is("fightingStyle", "Fighting Style") && rest != "Fighting Style" => Choice::Style,
        () if is("eldritchInvocation", "Invocation") || sort["subtype"] == "pact" => Choice::Invocation,
        () if is("metamagic", "Metamagic") => Choice::Metamagic,
        () if is("maneuver", "Maneuver") => Choice::Maneuver,
        () if sort["value"] == "feat" => return (Choice::Feat, whole),
        () => Choice::Other,
    };
    (kind, rest.into())
}

struct Actor<'a> {
    data: &'a Value,
    changes: Vec<&'a Value>,
}

impl<'a> Actor<'a> {
    fn of_type(&self, kind: &'a str) -> impl Iterator<Item = &'a Value> + Clone {
        items(&self.data["items"]).iter().filter(move |item| item["type"] == kind)
    }

    fn changes_to(&self, path: &str) -> impl Iterator<Item = &'a Value> {
        let is_it = move |change: &&Value| written(&change["key"]).split_once('.').is_some_and(|it| it.1 == path);
        Vec::from_iter(self.changes.iter().copied().filter(is_it)).into_iter()
    }

    /// `None` if an effect on it is a formula.
    fn changed(&self, path: &str, base: Option<i32>) -> Option<i32> {
        let mut value = base?;
        for mode in [ADD, UPGRADE, OVERRIDE] {
            for change in self.changes_to(path).filter(|change| number(&change["mode"]) == Some(mode)) {
                let figure = number(&change["value"])?;
                value = if mode == ADD {
                    value + figure
                } else if mode == UPGRADE {
                    value.max(figure)
                } else {
                    figure
                };
            }
        }
        Some(value)
    }

    /// The first class comes first.
    fn class_items(&self) -> Vec<&'a Value> {
        let is_first = |class: &&Value| class["_id"] == system(self.data)["details"]["originalClass"];
        let all = self.of_type("class").filter(|class| number(&system(class)["levels"]) > Some(0));
        all.clone().filter(is_first).chain(all.filter(|class| !is_first(class))).collect()
    }

    fn classes(&self) -> Vec<Class> {
        let class = |item: &Value| {
            let own = system(item);
            let id =
                own["identifier"].as_str().filter(|id| !id.is_empty()).map_or(name(item).to_lowercase(), Into::into);
            let subclass = self.of_type("subclass").find(|it| system(it)["classIdentifier"] == id.as_str());
            Class {
                name: name(item),
                level: number(&own["levels"]).unwrap_or(0),
                hit_die: number(own["hd"].get("denomination").unwrap_or(&own["hitDice"])).unwrap_or(8),
                subclass: subclass.map_or_else(|| written(&own["subclass"]), name),
            }
        };
        self.class_items().into_iter().map(class).collect()
    }

    fn health(&self, sheet: &Sheet) -> i32 {
        let stored = &system(self.data)["attributes"]["hp"];
        let bonus = |key: &str| {
            let own = number(&stored["bonuses"][key]).unwrap_or(0);
            self.changed(&format!("attributes.hp.bonuses.{key}"), Some(own)).unwrap_or(own)
        };
        let mut total = bonus("overall") + sheet.level() * bonus("level");
        for (place, (item, class)) in self.class_items().into_iter().zip(&sheet.classes).enumerate() {
            let steps = &system(item)["advancement"];
            let mut steps = pairs(steps).map(|(_, step)| step).chain(steps.as_array().into_iter().flatten());
            let rolls = steps.find(|step| step["type"] == "HitPoints").map_or(&Value::Null, |step| &step["value"]);
            for level in 1..=class.level.min(20) {
                let roll = &rolls[level.to_string()];
                let is_whole = roll == "max" || roll.is_null() && (place, level) == (0, 1);
                let roll = if is_whole { class.hit_die } else { number(roll).unwrap_or(class.average_roll()) };
                total += (roll + sheet.modifier(CONSTITUTION)).max(1);
            }
        }
        number(&stored["max"]).filter(|set| *set > 0).unwrap_or(total)
    }

    fn armour_class(&self, sheet: &Sheet) -> Option<i32> {
        let (stored, dexterity) = (&system(self.data)["attributes"]["ac"], sheet.modifier(DEXTERITY));
        let worn = |sorts: &[&str]| {
            self.of_type("equipment").find(|it| system(it)["equipped"] == true && sorts.contains(&sort(it).as_str()))
        };
        let value = |item: &Value| Some(number(&system(item)["armor"]["value"])? + bonus(item));
        let way = self.changes_to("attributes.ac.calc").last().map_or(&stored["calc"], |change| &change["value"]);
        let base = match (way.as_str().unwrap_or("default"), worn(&["light", "medium", "heavy"])) {
            ("flat", _) => return number(&stored["flat"]),
            ("natural", _) => number(&stored["flat"])?,
            ("default", None) => 10 + dexterity,
            ("default", Some(armour)) if sort(armour) == "heavy" => value(armour)?,
            ("default", Some(armour)) => {
                value(armour)? + dexterity.min(number(&system(armour)["armor"]["dex"]).unwrap_or(99))
            }
            ("mage" | "draconic", _) => 13 + dexterity,
            ("unarmoredBarb", _) => 10 + dexterity + sheet.modifier(CONSTITUTION),
            ("unarmoredMonk", _) => 10 + dexterity + sheet.modifier(4),
            ("unarmoredBard", _) => 10 + dexterity + sheet.modifier(5),
            _ => return None,
        };
        Some(base + worn(&["shield"]).and_then(value).unwrap_or(0) + self.changed("attributes.ac.bonus", Some(0))?)
    }

    /// Those that an item casts are left to the item, and the free uses that a class or a species gives to that.
    fn spells(&self) -> Vec<Spell> {
        let own = self.of_type("spell").filter(|spell| spell["flags"]["dnd5e"]["cachedFor"].is_null());
        let way = |spell: &Value| written(system(spell).get("method").unwrap_or(&system(spell)["preparation"]["mode"]));
        let is_marked = |spell: &Value| {
            number(&system(spell)["prepared"]) > Some(0) || system(spell)["preparation"]["prepared"] == true
        };
        // A class that knows its spells marks none of them.
        let marks_any = own.clone().any(|spell| is_marked(spell) && system(spell)["level"] != 0);
        let spell = |spell: &Value| {
            let origin = written(&spell["flags"]["dnd5e"]["advancementOrigin"]);
            let mut givers = ["class", "subclass", "race"].into_iter().flat_map(|kind| self.of_type(kind));
            let is_built_in = givers.any(|giver| giver["_id"].as_str().is_some_and(|id| origin.starts_with(id)));
            let needs_no_slot = matches!(way(spell).as_str(), "innate" | "atwill" | "ritual");
            let is_always = matches!(way(spell).as_str(), "always" | "pact") || !marks_any;
            Spell {
                name: name(spell),
                is_prepared: system(spell)["level"] == 0 || !needs_no_slot && (is_always || is_marked(spell)),
                free_uses: number(&system(spell)["uses"]["max"]).filter(|uses| *uses > 0 && !is_built_in),
            }
        };
        own.map(spell).collect()
    }
}
