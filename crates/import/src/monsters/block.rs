//! A stat block, whatever it was read from. Its texts are in lower case, but for names and what may be quoted.

use super::prose::{lowered, titled};
use super::title;
use crate::exchange::Fault;
use crate::pattern::pattern;

#[derive(Default)]
pub struct Block {
    pub name: String,
    /// The monster that it is a copy of, if that is in another file. It then has only what differs.
    pub like: Option<String>,
    /// As in `medium undead`.
    pub kind: String,
    pub ac: Option<i32>,
    /// Armour classes that hold only in some state, each with that state.
    pub other_acs: Vec<(i32, String)>,
    pub health: Option<i32>,
    pub speed: String,
    /// As in `blindsight 30 ft.`
    pub senses: String,
    pub initiative: Option<i32>,
    pub initiative_advantage: bool,
    /// Its bonus to Stealth, if that is listed.
    pub stealth: Option<i32>,
    pub scores: [Option<i32>; 6],
    pub saves: [Option<i32>; 6],
    /// Lists whose clauses end in semicolons. That of immunities has the conditions too.
    pub resistances: String,
    pub immunities: String,
    pub vulnerabilities: String,
    pub challenge: Option<f64>,
    pub experience: Option<i32>,
    /// How many legendary actions it has in a round.
    pub legendary: Option<i32>,
    pub features: Vec<Feature>,
    /// Whether any of those has the wording of 2024. It is settled as the block is converted.
    pub is_revised: bool,
    /// Text that belongs to no feature, as it was written.
    pub strays: Vec<String>,
    /// What its reader had to leave out.
    pub left_out: Vec<String>,
}

/// A stat block that cannot be read.
pub struct Broken {
    pub name: String,
    pub fault: Fault,
}

pub type Found = Result<Block, Broken>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Traits,
    Actions,
    BonusActions,
    Reactions,
    Legendary,
    Lair,
    /// Mythic actions, variants and the like, which are only quoted.
    Other,
}

/// A trait, an action or a reaction.
#[derive(Clone)]
pub struct Feature {
    pub section: Section,
    pub name: String,
    /// What stands beside the name, such as `recharge 5-6`. Several notes have semicolons between them.
    pub note: String,
    pub text: String,
    /// The text in its own letter case.
    pub written: String,
    /// The action of which it is one option.
    pub option_of: Option<String>,
}

impl Block {
    pub fn modifier(&self, ability: usize) -> Option<i32> {
        self.scores[ability].map(|score| score.div_euclid(2) - 5)
    }

    /// It follows from the challenge rating.
    pub fn proficiency(&self) -> i32 {
        (self.challenge.unwrap_or(0.0).clamp(1.0, 30.0) as i32 + 7) / 4
    }

    pub fn section(&self, section: Section) -> impl Iterator<Item = &Feature> {
        self.features.iter().filter(move |feature| feature.section == section)
    }

    /// What it lacks to fight at all.
    pub fn lacking(&self) -> Option<&'static str> {
        match (&self.like, self.ac, self.health) {
            (_, _, Some(..=0)) | (None, Some(_), None) => Some("hit points"),
            (None, None, _) => Some("armour class"),
            _ => None,
        }
    }
}

impl Feature {
    /// Both texts are plain. Notes may stand in the title, or at the start of the text.
    pub fn new(section: Section, title: &str, text: &str) -> Self {
        let notes_start = pattern!(r"(?i)[(\[]|\b<limit>").find(title).map_or(title.len(), |found| found.start());
        let name = title[..notes_start].trim_matches([' ', '.', ':', '!', ',', '-']);
        let (in_title, rest) = title::notes(&title[notes_start..]);
        let (in_text, text) = title::notes(text);
        let notes = in_title.into_iter().chain(in_text).chain(Some(rest).filter(|rest| !rest.is_empty()));
        let is_mixed = name.contains(char::is_lowercase) && name.contains(char::is_uppercase);
        Self {
            section,
            name: if is_mixed { name.into() } else { titled(&name.to_lowercase()) },
            note: lowered(&Vec::from_iter(notes).join("; ")),
            text: lowered(text),
            written: text.into(),
            option_of: None,
        }
    }

    pub fn add_note(&mut self, note: &str) {
        if !note.is_empty() {
            self.note = if self.note.is_empty() { lowered(note) } else { format!("{}; {}", self.note, lowered(note)) };
        }
    }

    pub fn key(&self) -> String {
        lowered(&self.name)
    }

    pub fn is_multiattack(&self) -> bool {
        self.key().replace(['-', ' '], "").starts_with("multiattack")
    }

    pub fn has_attack_roll(&self) -> bool {
        pattern!(r"\b<attack>[:.,]? ?[-+]? ?\d|^(?:[a-z ]{1,24}: )?[-+]\d{1,2} to hit").is_match(&self.text)
    }
}

/// A challenge rating, as in `1/4` or `0.25`.
pub fn rating(text: &str) -> Option<f64> {
    let found = pattern!(r"^(\d+(?:\.\d+)?)(?: ?/ ?([248]))?").captures(text.trim())?;
    let below = found.get(2).map_or(Ok(1.0), |below| below.as_str().parse());
    Some(found[1].parse::<f64>().ok()? / below.ok()?)
}

/// The hit points that a book prints for some dice, such as `12d10 + 48`.
pub fn average_health(dice: &str) -> Option<i32> {
    Some(warodds_lang::dice::Dice::parse(&dice.replace(' ', "")).ok()?.mean().floor().max(1.0) as i32)
}

/// The number of legendary actions, from what is said above them.
pub fn legendary_count(text: &str) -> Option<i32> {
    let found = pattern!(r"(?:can take|uses:?|has) (<number>)\b|^\(?(<number>) ?(?:/|per|each)").captures(text)?;
    super::prose::number(found.get(1).or(found.get(2))?.as_str()).map(u32::cast_signed)
}
