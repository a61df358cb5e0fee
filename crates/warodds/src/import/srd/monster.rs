//! The parts of 5e-database's JSON that the importer reads.

use std::num::NonZeroU32;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Monster {
    pub name: String,
    pub hit_points: NonZeroU32,
    pub armor_class: Vec<ArmourClass>,
    pub xp: Option<u32>,
    strength: u8,
    dexterity: u8,
    constitution: u8,
    intelligence: u8,
    wisdom: u8,
    charisma: u8,
    #[serde(default)]
    proficiencies: Vec<Proficiency>,
    #[serde(default)]
    pub damage_vulnerabilities: Vec<String>,
    #[serde(default)]
    pub damage_resistances: Vec<String>,
    #[serde(default)]
    pub damage_immunities: Vec<String>,
    #[serde(default)]
    pub condition_immunities: Vec<Reference>,
    #[serde(default)]
    pub special_abilities: Vec<Ability>,
    #[serde(default)]
    pub actions: Vec<Ability>,
    #[serde(default)]
    pub legendary_actions: Vec<Ability>,
    #[serde(default)]
    pub reactions: Vec<Ability>,
}

#[derive(Clone, Deserialize)]
pub struct Reference {
    pub index: String,
}

#[derive(Deserialize)]
pub struct ArmourClass {
    #[serde(rename = "type")]
    pub kind: String,
    pub value: i32,
    spell: Option<Reference>,
    condition: Option<Reference>,
}

#[derive(Deserialize)]
struct Proficiency {
    value: i32,
    proficiency: Reference,
}

/// An action, a reaction or a trait.
#[derive(Clone, Deserialize)]
pub struct Ability {
    pub name: String,
    #[serde(default)]
    pub desc: String,
    pub attack_bonus: Option<i32>,
    pub dc: Option<Save>,
    #[serde(default)]
    pub damage: Vec<Damage>,
    pub usage: Option<Usage>,
    /// What a multiattack is made of, or its alternatives.
    #[serde(default)]
    pub actions: Vec<Step>,
    pub action_options: Option<Choice<Step>>,
    /// The breaths to choose from.
    pub options: Option<Choice<Ability>>,
}

#[derive(Clone, Deserialize)]
pub struct Save {
    pub dc_type: Reference,
    pub dc_value: i32,
    pub success_type: String,
}

#[derive(Clone, Deserialize)]
pub struct Damage {
    pub damage_type: Option<Reference>,
    pub damage_dice: Option<String>,
    pub dc: Option<Save>,
    pub from: Option<Options<Damage>>,
}

#[derive(Clone, Deserialize)]
pub struct Usage {
    #[serde(rename = "type")]
    pub kind: String,
    pub times: Option<u32>,
    pub min_value: Option<u8>,
}

#[derive(Clone, Deserialize)]
pub struct Step {
    pub action_name: Option<String>,
    #[serde(default)]
    pub count: serde_json::Value,
    #[serde(default)]
    pub items: Vec<Step>,
}

#[derive(Clone, Deserialize)]
pub struct Choice<T> {
    pub from: Options<T>,
}

#[derive(Clone, Deserialize)]
pub struct Options<T> {
    pub options: Vec<T>,
}

impl ArmourClass {
    pub fn cause(&self) -> String {
        self.spell.as_ref().or(self.condition.as_ref()).map_or(&self.kind, |cause| &cause.index).replace('-', " ")
    }
}

impl Monster {
    /// Each ability, its saving throw and its plain modifier.
    pub fn saves(&self) -> [(&'static str, i32, i32); 6] {
        let scores = [self.strength, self.dexterity, self.constitution, self.intelligence, self.wisdom, self.charisma];
        std::array::from_fn(|place| {
            let (ability, modifier) =
                (["str", "dex", "con", "int", "wis", "cha"][place], i32::from(scores[place] / 2) - 5);
            let trained = self
                .proficiencies
                .iter()
                .find(|trained| trained.proficiency.index == format!("saving-throw-{ability}"));
            (ability, trained.map_or(modifier, |trained| trained.value), modifier)
        })
    }
}
