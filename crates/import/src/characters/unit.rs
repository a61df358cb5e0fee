//! Writes a sheet as a unit: the names of its parts, and the figures that those might not give.

use serde_json::{Value, json};

use super::names::{among, is_compound, readings, starting};
use super::sheet::{ABILITIES, Choice, DEXTERITY, Gear, Kind, Sheet};
use crate::exchange::Vocabulary;
use crate::monsters::table::Table;

/// The maneuvers that the built-in Battle Master knows.
const MANEUVERS: [&str; 3] = ["Precision Attack", "Trip Attack", "Riposte"];
/// A lineage, with the word in a sheet's features or resistances that tells of it.
const LINEAGES: [(&str, &str, &str); 17] = [
    ("Dragonborn", "acid", "Black"),
    ("Dragonborn", "lightning", "Blue"),
    ("Dragonborn", "poison", "Green"),
    ("Dragonborn", "cold", "Silver"),
    ("Dragonborn", "fire", "Red"),
    ("Elf", "High", "High"),
    ("Elf", "Wood", "Wood"),
    ("Elf", "Drow", "Drow"),
    ("Goliath", "Cloud", "Cloud"),
    ("Goliath", "Fire", "Fire"),
    ("Goliath", "Frost", "Frost"),
    ("Goliath", "Hill", "Hill"),
    ("Goliath", "Stone", "Stone"),
    ("Goliath", "Storm", "Storm"),
    ("Tiefling", "Abyssal", "Abyssal"),
    ("Tiefling", "Chthonic", "Chthonic"),
    ("Tiefling", "Infernal Legacy", ""),
];
const DAMAGE_TYPES: [&str; 13] = [
    "acid",
    "bludgeoning",
    "cold",
    "fire",
    "force",
    "lightning",
    "necrotic",
    "piercing",
    "poison",
    "psychic",
    "radiant",
    "slashing",
    "thunder",
];

struct Writer<'a> {
    sheet: &'a Sheet,
    known: &'a Vocabulary,
    unit: Table,
    left_out: Vec<String>,
}

pub fn unit(sheet: &Sheet, known: &Vocabulary) -> Table {
    let mut writer = Writer { sheet, known, unit: Table::new(), left_out: Vec::new() };
    writer.set("name", sheet.name.as_str());
    writer.classes();
    writer.species();
    writer.figures();
    writer.feats();
    writer.items();
    writer.spells();
    let Writer { mut unit, mut left_out, .. } = writer;
    left_out.dedup();
    if !left_out.is_empty() {
        unit.insert("left_out".into(), left_out.into());
    }
    unit
}

/// A built-in part by its name. One that may not be built in is a table, which is a note if it is not.
fn part(known: &[String], name: &str) -> Value {
    let readings = readings(name);
    let compound = || readings.iter().find(|reading| is_compound(known, reading)).map_or(name, String::as_str);
    readings.iter().find_map(|reading| among(known, reading)).map_or_else(|| json!({ "name": compound() }), Value::from)
}

fn is_known(known: &[String], name: &str) -> bool {
    readings(name).iter().any(|reading| is_compound(known, reading))
}

impl Writer<'_> {
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.unit.insert(key.into(), value.into());
    }

    /// With its edition in brackets, a class takes all of the unit's names from that edition, whatever the fight's is.
    fn classes(&mut self) {
        let (classes, known) = (&self.sheet.classes, self.known);
        let names = Vec::from_iter(classes.iter().map(|class| among(&known.classes, &class.name)));
        let edition = if self.sheet.is_revised { 2024 } else { 2014 };
        self.set("like", format!("{} ({edition})", names[0].unwrap_or("Adventurer")));
        if let [Some(_)] = names[..] {
            self.set("level", self.sheet.level());
        } else if names.iter().all(Option::is_some) {
            self.set(
                "levels",
                Table::from_iter(
                    names.iter().flatten().zip(classes).map(|(name, it)| (name.to_string(), it.level.into())),
                ),
            );
        } else {
            let levels = names.iter().zip(classes).map(|(name, class)| match name {
                Some(name) => json!({ "like": name, "count": class.level }),
                None => json!({ "like": "Any class", "name": class.name, "hit_die": format!("d{}", class.hit_die.clamp(2, 20)), "count": class.level }),
            });
            self.set("levels", Vec::from_iter(levels));
        }
        let mut subclasses = Vec::new();
        for (name, class) in names.iter().zip(classes) {
            match name {
                None => self.left_out.push(format!("the features and spell slots of its class, {}", class.name)),
                Some(_) if class.subclass.is_empty() => {}
                Some(_) if is_known(&known.subclasses, &class.subclass) => {
                    subclasses.push(part(&known.subclasses, &class.subclass))
                }
                Some(name) => subclasses.push(json!({ "name": class.subclass, "class": name })),
            }
        }
        if !subclasses.is_empty() {
            self.set("subclass", subclasses);
        }
    }

    fn species(&mut self) {
        let (name, known) = (&self.sheet.species, &self.known.species);
        let is_told = |word: &str| {
            self.sheet.resistances.iter().any(|it| it == word)
                || self.sheet.chosen(Choice::Other).any(|it| it.contains(word))
        };
        let lineage = LINEAGES.iter().find(|(species, word, _)| species == name && is_told(word));
        let name = lineage.map_or(name.clone(), |(species, _, lineage)| format!("{species}, {lineage}"));
        let words = Vec::from_iter(name.split(", ").filter(|word| !word.is_empty()));
        let turned = Vec::from_iter(words.iter().rev().copied()).join(" ");
        // A drow is no `Drow Elf`.
        let plain = words.iter().rev().find_map(|word| among(known, word));
        let species = if is_known(known, &turned) && words.last() != Some(&"Drow") { None } else { plain };
        if !words.is_empty() {
            self.set("species", species.map_or_else(|| part(known, &turned), Value::from));
        }
    }

    fn figures(&mut self) {
        let sheet = self.sheet;
        self.set(
            "scores",
            Table::from_iter(ABILITIES.iter().zip(sheet.scores).map(|(key, it)| (key.to_string(), it.into()))),
        );
        self.set("health", sheet.health);
        if let Some(armour_class) = sheet.armour_class {
            self.set("ac", armour_class);
        }
        let proficient = ABILITIES.iter().zip(sheet.save_proficiency).filter(|(_, is_so)| *is_so).map(|(key, _)| *key);
        let resisted = DAMAGE_TYPES.into_iter().filter(|kind| sheet.resistances.iter().any(|it| it == kind));
        for (key, list) in [("save_proficiency.add", Vec::from_iter(proficient)), ("resist.add", resisted.collect())] {
            if !list.is_empty() {
                self.set(key, list);
            }
        }
    }

    fn feats(&mut self) {
        let (sheet, known) = (self.sheet, &self.known.feats);
        let flagged = |name: &str, flag: &str| {
            if is_known(known, name) { part(known, name) } else { json!({ "name": name, flag: true }) }
        };
        let feats = sheet.chosen(Choice::Feat).filter(|name| !name.contains("Ability Score"));
        // What Magic Initiate has in brackets is the class of its spells.
        let feats =
            feats.map(|name| part(known, if name.starts_with("Magic Initiate") { "Magic Initiate" } else { name }));
        let invocations = sheet.chosen(Choice::Invocation).map(|name| flagged(name, "is_invocation"));
        let prey = sheet.chosen(Choice::Other).filter(|name| *name == "Horde Breaker").map(Value::from);
        let feats = Vec::from_iter(feats.chain(invocations).chain(prey));
        if !feats.is_empty() {
            self.set("feats", feats);
        }
        self.set("fighting_style", Vec::from_iter(sheet.chosen(Choice::Style).map(|name| flagged(name, "is_style"))));
        let has = |name: &str| sheet.chosen(Choice::Metamagic).any(|own| own.starts_with(name));
        if sheet.chosen(Choice::Metamagic).next().is_some() {
            self.set("metamagic", has("Quickened"));
            self.set("twins_spells", has("Twinned") && !sheet.is_revised);
        }
        let is_modelled = |name: &&str| {
            name.starts_with("Quickened") || name.starts_with("Twinned") && has("Quickened") && !sheet.is_revised
        };
        self.left_out.extend(sheet.chosen(Choice::Metamagic).filter(|name| !is_modelled(name)).map(Into::into));
        self.left_out.extend(sheet.chosen(Choice::Maneuver).filter(|name| !MANEUVERS.contains(name)).map(Into::into));
    }

    fn items(&mut self) {
        let usable = || self.sheet.gear.iter().filter(|gear| gear.is_usable && gear.quantity > 0);
        let worn = |kind| usable().filter(move |gear| gear.kind == kind && gear.is_equipped);
        let (has_shield, mut weapons) =
            (worn(Kind::Shield).count() > 0, Vec::from_iter(usable().filter(|it| it.kind == Kind::Weapon)));
        weapons.sort_by_key(|it| (!it.is_equipped, has_shield && it.weapon.is_two_handed, -self.damage(it)));
        let mut items = Vec::new();
        for weapon in &weapons {
            let hands = if weapon.weapon.is_light { weapon.quantity.min(2) } else { 1 };
            items.extend(std::iter::repeat_n(self.arm(weapon), hands as usize).flatten());
        }
        // A class would fill in its usual weapon and armour.
        items.extend(items.is_empty().then(|| "Unarmed Strike".into()));
        items.extend(worn(Kind::Armour).next().is_none().then(|| "Unarmored".into()));
        items.extend(worn(Kind::Armour).chain(worn(Kind::Shield)).filter_map(|gear| self.arm(gear)));
        for gear in usable().filter(|gear| matches!(gear.kind, Kind::Potion | Kind::Other)) {
            let found = part(&self.known.items, &gear.name);
            match gear.kind {
                _ if self.spell_of_scroll(gear).is_some() => {}
                Kind::Potion if found.is_string() && gear.quantity > 1 => {
                    items.push(json!({ "like": found, "uses": gear.quantity }))
                }
                Kind::Potion if found.is_string() => items.push(found),
                _ if gear.is_magical => items.push(found),
                _ => {}
            }
        }
        // A name such as `+1` is built in, and is no item by itself. As a table, it is then a note.
        let is_qualifier = |item: &Value| self.known.qualifiers.iter().any(|name| item == name);
        let items = items.into_iter().map(|item| if is_qualifier(&item) { json!({ "name": item }) } else { item });
        self.set("items", Vec::from_iter(items));
    }

    fn spell_of_scroll(&self, gear: &Gear) -> Option<&str> {
        among(&self.known.spells, gear.name.strip_prefix("Spell Scroll")?)
    }

    /// Twice the mean of a hit.
    fn damage(&self, gear: &Gear) -> i32 {
        let (strength, dexterity) = (self.sheet.modifier(0), self.sheet.modifier(DEXTERITY));
        let modifier = match () {
            () if gear.weapon.is_finesse => strength.max(dexterity),
            () if gear.weapon.is_ranged => dexterity,
            () => strength,
        };
        gear.weapon.dice.0.min(99) * (gear.weapon.dice.1 + 1) + 2 * (modifier + gear.bonus)
    }

    /// A weapon, an armour or a shield. One whose name is not built in is the plain one with its bonus.
    fn arm(&mut self, gear: &Gear) -> Option<Value> {
        let known = &self.known.items;
        if is_known(known, &gear.name) && (gear.bonus == 0 || !is_plain(known, gear)) {
            return Some(part(known, &gear.name));
        }
        let base = if gear.kind == Kind::Shield { Some("Shield") } else { starting(known, &gear.base) };
        let (count, faces) = gear.weapon.dice;
        let mut item = match base {
            Some(base) => json!({ "like": base, "name": gear.name }),
            None if gear.kind == Kind::Weapon && (1..99).contains(&count) && (1..=100).contains(&faces) => {
                let kind = DAMAGE_TYPES.into_iter().find(|kind| *kind == gear.weapon.damage_type).unwrap_or("untyped");
                json!({ "like": "Any weapon", "name": gear.name, "damage": format!("{count}d{faces}"), "type": kind, "ranged": gear.weapon.is_ranged, "finesse": gear.weapon.is_finesse })
            }
            None => return Some(json!({ "name": gear.name })).filter(|_| gear.is_equipped),
        };
        if gear.is_magical || gear.bonus != 0 {
            (item["bonus"], item["magical"]) = (gear.bonus.into(), true.into());
            self.left_out
                .extend((!is_plain(known, gear)).then(|| format!("what {} does besides its bonus", gear.name)));
        }
        Some(item)
    }

    fn spells(&mut self) {
        let (mut spells, mut innate) = (Vec::new(), Vec::new());
        for spell in self.sheet.spells.iter().filter(|spell| spell.is_prepared || spell.free_uses.is_some()) {
            let Some(name) = among(&self.known.spells, &spell.name) else {
                self.left_out.push(spell.name.clone());
                continue;
            };
            if spell.is_prepared && !spells.contains(&name) {
                spells.push(name);
            }
            innate.extend(spell.free_uses.map(|uses| json!({ "like": name, "uses": uses })));
        }
        let scrolls = self.sheet.gear.iter().filter(|gear| gear.quantity > 0);
        innate.extend(scrolls.filter_map(|it| Some(json!({ "like": self.spell_of_scroll(it)?, "uses": it.quantity }))));
        // A wizard's class takes Mage Armor to have been cast, and a sheet does not.
        if self.sheet.classes.iter().any(|class| class.name == "Wizard") && self.sheet.armour_class.is_some() {
            self.set("slots_used", json!([]));
        }
        if spells.contains(&"Mage Armor") && self.sheet.armour_class < Some(13 + self.sheet.modifier(DEXTERITY)) {
            self.left_out.push("Mage Armor, which is not in the armour class of its sheet".into());
        }
        self.set("spells", spells);
        if !innate.is_empty() {
            self.set("innate.add", innate);
        }
    }
}

/// Whether its name is only that of the plain weapon or armour.
fn is_plain(known: &[String], gear: &Gear) -> bool {
    let base = if gear.kind == Kind::Shield { Some("Shield") } else { starting(known, &gear.base) };
    base.is_some() && among(known, gear.name.trim_end_matches(" Armor")) == base
}
