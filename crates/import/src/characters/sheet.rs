//! A character, whichever tool it comes from.

pub const ABILITIES: [&str; 6] = ["str", "dex", "con", "int", "wis", "cha"];
pub const DEXTERITY: usize = 1;
pub const CONSTITUTION: usize = 2;

#[derive(Default)]
pub struct Sheet {
    pub name: String,
    /// Whether it follows the rules of 2024.
    pub is_revised: bool,
    /// Its first class comes first.
    pub classes: Vec<Class>,
    pub species: String,
    /// In the order of [`ABILITIES`]. One that the file lacks is 0.
    pub scores: [i32; 6],
    pub save_proficiency: [bool; 6],
    pub health: i32,
    /// `None` if the file has it as a formula of its own.
    pub armour_class: Option<i32>,
    pub resistances: Vec<String>,
    pub choices: Vec<(Choice, String)>,
    pub gear: Vec<Gear>,
    pub spells: Vec<Spell>,
}

pub struct Class {
    pub name: String,
    pub level: i32,
    /// The faces of its hit die.
    pub hit_die: i32,
    pub subclass: String,
}

/// What a player has picked from a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Feat,
    Style,
    Invocation,
    Metamagic,
    Maneuver,
    /// Any other feature, which may tell of a lineage or the like.
    Other,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    Weapon,
    Armour,
    Shield,
    Potion,
    #[default]
    Other,
}

#[derive(Default)]
pub struct Gear {
    pub name: String,
    pub kind: Kind,
    /// The plain weapon or armour that it is, in any spelling.
    pub base: String,
    pub bonus: i32,
    pub is_magical: bool,
    pub is_equipped: bool,
    /// Whether it is attuned, if it needs that.
    pub is_usable: bool,
    pub quantity: i32,
    pub weapon: Weapon,
}

#[derive(Default)]
pub struct Weapon {
    /// How many dice, and their faces.
    pub dice: (i32, i32),
    pub damage_type: String,
    pub is_ranged: bool,
    pub is_finesse: bool,
    pub is_light: bool,
    pub is_two_handed: bool,
}

pub struct Spell {
    pub name: String,
    /// Whether it is cast as a caster's own are: from a slot, or as a cantrip.
    pub is_prepared: bool,
    /// How often it can be cast without a slot.
    pub free_uses: Option<i32>,
}

impl Sheet {
    pub fn level(&self) -> i32 {
        self.classes.iter().map(|class| class.level).sum()
    }

    pub fn modifier(&self, ability: usize) -> i32 {
        self.scores[ability].div_euclid(2) - 5
    }

    /// The health that its hit dice give, if the first is whole and the rest are average.
    pub fn average_hit_dice(&self) -> i32 {
        let all: i32 = self.classes.iter().map(|class| class.level * class.average_roll()).sum();
        all + self.classes.first().map_or(0, |first| first.hit_die - first.average_roll())
    }

    pub fn chosen(&self, kind: Choice) -> impl Iterator<Item = &str> {
        self.choices.iter().filter(move |(own, _)| *own == kind).map(|(_, name)| name.as_str())
    }

    pub fn check(&self) -> Result<(), String> {
        let lacking = (0..6).find(|&ability| !(1..=30).contains(&self.scores[ability]));
        let fault = match lacking {
            _ if self.name.is_empty() => return Err("this character lacks a name".into()),
            _ if self.classes.is_empty() => "has no class".into(),
            _ if !(1..=20).contains(&self.level()) => format!("has {} levels, and may have 1 to 20", self.level()),
            Some(ability) => format!("has no score from 1 to 30 for `{}`", ABILITIES[ability]),
            None if self.health < 1 => "has no hit points".into(),
            None => return Ok(()),
        };
        Err(format!("`{}` {fault}", self.name))
    }
}

impl Class {
    pub fn average_roll(&self) -> i32 {
        self.hit_die / 2 + 1
    }
}

/// A figure of a sheet. It is kept small, so that no sum of them overflows.
pub fn number(value: &serde_json::Value) -> Option<i32> {
    let text = value.as_str().map(|text| text.replace(' ', ""));
    let figure = value.as_f64().or_else(|| text?.trim_start_matches('d').parse().ok())?;
    Some(figure.clamp(-9999.0, 9999.0) as i32)
}
