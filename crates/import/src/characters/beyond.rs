//! A character of D&D Beyond. Its figures are base values and a list of *modifiers*, which this adds up as its sheet does.

use serde_json::Value;

use super::sheet::{CONSTITUTION, Choice, Class, DEXTERITY, Gear, Kind, Sheet, Spell, Weapon, number};
use crate::monsters::fields::{items, pairs, words, written};

const ABILITIES: [&str; 6] = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];
/// The classes of 2024 have ids above this, and those of 2014 have 1 to 12.
const FIRST_REVISED_CLASS: i64 = 2_190_000;
/// The `armorTypeId` of each.
const MEDIUM: i32 = 2;
const HEAVY: i32 = 3;
const SHIELD: i32 = 4;

/// `None` if it is no character of D&D Beyond's.
pub fn sheet(file: &Value) -> Option<Sheet> {
    let data = [file, &file["data"], &file["character"]].into_iter().find(|it| it.get("baseHitPoints").is_some())?;
    let character = Character { data, modifiers: modifiers_in_force(data) };
    let mut classes = Vec::from_iter(items(&data["classes"]));
    classes.sort_by_key(|class| class["isStartingClass"] != true);
    let is_proficient =
        |ability| character.all("proficiency", &format!("{ability}-saving-throws")).any(|it| is_own(it, &classes));
    let mut sheet = Sheet {
        name: written(&data["name"]),
        is_revised: classes.iter().any(|class| class["definition"]["id"].as_i64() > Some(FIRST_REVISED_CLASS)),
        classes: classes.iter().map(|it| class(it)).collect(),
        species: written(&data["race"]["fullName"]),
        scores: std::array::from_fn(|ability| character.score(ability)),
        save_proficiency: ABILITIES.map(is_proficient),
        resistances: character
            .modifiers
            .iter()
            .filter(|it| {
                it["type"] == "resistance" && words(&it["restriction"]).is_empty() && !is_of_class(it, &classes)
            })
            .map(|it| words(&it["subType"]))
            .collect(),
        choices: character.choices(),
        gear: items(&data["inventory"]).iter().map(gear).collect(),
        spells: character.spells(),
        ..Sheet::default()
    };
    (sheet.health, sheet.armour_class) = (character.health(&sheet), Some(character.armour_class(&sheet)));
    Some(sheet)
}

fn class(class: &Value) -> Class {
    Class {
        name: written(&class["definition"]["name"]),
        level: number(&class["level"]).unwrap_or(0),
        hit_die: number(&class["definition"]["hitDice"]).unwrap_or(8),
        subclass: written(&class["subclassDefinition"]["name"]),
    }
}

fn features(class: &Value) -> impl Iterator<Item = &Value> {
    items(&class["classFeatures"]).iter().map(|feature| &feature["definition"])
}

/// The class that has the feature which a modifier or an option comes from.
fn giver<'a>(component: &Value, classes: &[&'a Value]) -> Option<(&'a Value, &'a Value)> {
    let is_it = |feature: &&Value| feature["id"] == component["componentId"];
    classes.iter().find_map(|&class| Some((class, features(class).find(is_it)?)))
}

fn is_of_class(modifier: &Value, classes: &[&Value]) -> bool {
    giver(modifier, classes).is_some()
}

/// A later class does not give all that a first one does.
fn is_own(modifier: &Value, classes: &[&Value]) -> bool {
    modifier["availableToMulticlass"] != false
        || giver(modifier, classes).is_none_or(|(class, _)| class["isStartingClass"] == true)
}

fn is_usable(item: &Value) -> bool {
    item["definition"]["canAttune"] != true || item["isAttuned"] == true
}

fn modifiers_in_force(data: &Value) -> Vec<&Value> {
    let classes = Vec::from_iter(items(&data["classes"]));
    let is_worn = |modifier: &Value| {
        let mut own = items(&data["inventory"]).iter().filter(|it| it["definition"]["id"] == modifier["componentId"]);
        own.any(|item| item["equipped"] == true && (modifier["requiresAttunement"] != true || is_usable(item)))
    };
    let is_reached = |modifier: &Value| {
        giver(modifier, &classes).is_none_or(|(class, it)| number(&it["requiredLevel"]) <= number(&class["level"]))
    };
    let all = pairs(&data["modifiers"]).flat_map(|(group, list)| items(list).iter().map(move |it| (group, it)));
    all.filter(|(group, it)| if *group == "item" { is_worn(it) } else { is_reached(it) }).map(|(_, it)| it).collect()
}

fn gear(item: &Value) -> Gear {
    let own = &item["definition"];
    let has_property = |name: &str| items(&own["properties"]).iter().any(|property| property["name"] == name);
    let kind = match own["filterType"].as_str().unwrap_or_default() {
        _ if own["damage"].is_object() => Kind::Weapon,
        "Armor" if number(&own["armorTypeId"]) == Some(SHIELD) => Kind::Shield,
        "Armor" => Kind::Armour,
        "Potion" => Kind::Potion,
        _ => Kind::Other,
    };
    let is_plus = |it: &&Value| it["type"] == "bonus" && (it["subType"] == "magic" || it["subType"] == "armor-class");
    let die = |key: &str| number(&own["damage"][key]).unwrap_or(0);
    Gear {
        name: written(&own["name"]),
        kind,
        base: written(if kind == Kind::Weapon { &own["type"] } else { &own["baseArmorName"] }),
        bonus: items(&own["grantedModifiers"]).iter().find(is_plus).and_then(|it| number(&it["value"])).unwrap_or(0),
        is_magical: own["magic"] == true,
        is_equipped: item["equipped"] == true,
        is_usable: is_usable(item),
        quantity: number(&item["quantity"]).unwrap_or(1),
        weapon: Weapon {
            dice: (die("diceCount"), die("diceValue")),
            damage_type: words(&own["damageType"]),
            is_ranged: own["attackType"] == 2,
            is_finesse: has_property("Finesse"),
            is_light: has_property("Light"),
            is_two_handed: has_property("Two-Handed"),
        },
    }
}

struct Character<'a> {
    data: &'a Value,
    modifiers: Vec<&'a Value>,
}

impl<'a> Character<'a> {
    fn all(&self, kind: &str, subject: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
        let all = self.modifiers.iter().copied();
        Vec::from_iter(all.filter(|it| it["type"] == kind && it["subType"] == subject)).into_iter()
    }

    fn bonus(&self, subject: &str) -> i32 {
        self.all("bonus", subject).filter_map(|modifier| number(&modifier["value"])).sum()
    }

    fn score(&self, ability: usize) -> i32 {
        let stored = |list: &str| {
            items(&self.data[list]).iter().find(|it| it["id"] == ability + 1).and_then(|it| number(&it["value"]))
        };
        let subject = format!("{}-score", ABILITIES[ability]);
        let raisings = self.all("bonus", "ability-score-maximum").filter(|it| it["statId"] == ability + 1);
        let (base, most) =
            (stored("stats").unwrap_or(0), 20 + raisings.filter_map(|it| number(&it["value"])).sum::<i32>());
        let raised = (base + self.bonus(&subject)).min(most.max(base)) + stored("bonusStats").unwrap_or(0);
        let set = self.all("set", &subject).filter_map(|modifier| number(&modifier["value"]));
        stored("overrideStats").unwrap_or(set.fold(raised, i32::max))
    }

    fn health(&self, sheet: &Sheet) -> i32 {
        let classes = Vec::from_iter(items(&self.data["classes"]));
        let levels =
            |it: &Value| giver(it, &classes).and_then(|(class, _)| number(&class["level"])).unwrap_or(sheet.level());
        let each_level =
            self.all("bonus", "hit-points-per-level").map(|it| number(&it["value"]).unwrap_or(0) * levels(it).min(20));
        let is_fixed = self.data["preferences"]["hitPointType"] == 1;
        let dice = if is_fixed { sheet.average_hit_dice() } else { number(&self.data["baseHitPoints"]).unwrap_or(0) };
        let more = number(&self.data["bonusHitPoints"]).unwrap_or(0) + each_level.sum::<i32>();
        number(&self.data["overrideHitPoints"]).unwrap_or(dice + more + sheet.level() * sheet.modifier(CONSTITUTION))
    }

    fn armour_class(&self, sheet: &Sheet) -> i32 {
        // Of the values that a player can set by hand, type 1 is the armour class, and 2 and 3 are added to it.
        let by_hand = |kind: i32| {
            items(&self.data["characterValues"])
                .iter()
                .find(|it| it["typeId"] == kind)
                .and_then(|it| number(&it["value"]))
        };
        let equipped = items(&self.data["inventory"]).iter().filter(|item| item["equipped"] == true);
        let armours = equipped.filter_map(|item| {
            number(&item["definition"]["armorTypeId"]).zip(number(&item["definition"]["armorClass"]))
        });
        let (shields, bodies): (Vec<_>, Vec<_>) = armours.partition(|&(kind, _)| kind == SHIELD);
        let dexterity = sheet.modifier(DEXTERITY);
        let most_in_medium = self.all("set", "ac-max-dex-armored-modifier").filter_map(|it| number(&it["value"])).max();
        let armoured = bodies.into_iter().map(|(kind, value)| match kind {
            HEAVY => value,
            MEDIUM => value + dexterity.min(most_in_medium.unwrap_or(2)),
            _ => value + dexterity,
        });
        let natural = self.all("set", "unarmored-armor-class").map(|it| {
            let ability = number(&it["statId"]).filter(|id| (1..=6).contains(id));
            number(&it["value"]).unwrap_or(0) + ability.map_or(0, |id| sheet.modifier(id as usize - 1))
        });
        let bare = 10 + dexterity + natural.max().unwrap_or(0).max(0) + self.bonus("unarmored-armor-class");
        let body = armoured.max().map_or(bare, |value| value + self.bonus("armored-armor-class"));
        let shield = shields.into_iter().map(|(_, value)| value).max().unwrap_or(0);
        by_hand(1)
            .unwrap_or(body + shield + self.bonus("armor-class") + by_hand(2).unwrap_or(0) + by_hand(3).unwrap_or(0))
    }

    fn choices(&self) -> Vec<(Choice, String)> {
        // The site keeps some things of its own as feats, and tags them so.
        let is_shown =
            |feat: &&Value| !items(&feat["categories"]).iter().any(|it| written(&it["tagName"]).starts_with("__"));
        let feats = items(&self.data["feats"]).iter().map(|feat| &feat["definition"]).filter(is_shown);
        let classes = Vec::from_iter(items(&self.data["classes"]));
        let options = pairs(&self.data["options"]).flat_map(|(_, options)| items(options)).map(|option| {
            let feature = giver(option, &classes).map(|(_, feature)| written(&feature["name"])).unwrap_or_default();
            let kinds = [
                ("Fighting Style", Choice::Style),
                ("Invocation", Choice::Invocation),
                ("Pact Boon", Choice::Invocation),
                ("Metamagic", Choice::Metamagic),
                ("Maneuver", Choice::Maneuver),
            ];
            let kind = kinds.into_iter().find(|(word, _)| feature.contains(word)).map_or(Choice::Other, |it| it.1);
            (kind, written(&option["definition"]["name"]))
        });
        feats.map(|feat| (Choice::Feat, written(&feat["name"]))).chain(options).collect()
    }

    /// Those that an item casts are left to the item, and the free uses that a class or a species gives to that.
    fn spells(&self) -> Vec<Spell> {
        let spell = |it: &Value, is_prepared, free_uses| Spell {
            name: written(&it["definition"]["name"]),
            is_prepared,
            free_uses,
        };
        let mut spells = Vec::new();
        for list in items(&self.data["classSpells"]) {
            let class = items(&self.data["classes"]).iter().find(|class| class["id"] == list["characterClassId"]);
            let prepares = class.is_some_and(|class| !class["definition"]["spellPrepareType"].is_null());
            let is_ready = |it: &Value| {
                !prepares || it["definition"]["level"] == 0 || it["prepared"] == true || it["alwaysPrepared"] == true
            };
            spells.extend(items(&list["spells"]).iter().map(|it| spell(it, is_ready(it), None)));
        }
        for group in ["class", "race", "feat", "background"] {
            for it in items(&self.data["spells"][group]) {
                let uses = number(&it["limitedUse"]["maxUses"]).filter(|uses| *uses > 0 && group == "feat");
                spells.push(spell(it, it["usesSpellSlot"] == true || it["definition"]["level"] == 0, uses));
            }
        }
        spells
    }
}
