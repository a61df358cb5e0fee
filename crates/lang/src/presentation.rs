//! How rules want their units shown to people: the words for their stats, and the layout of their forms. No fight reads this.
//!
//! The parser makes these, and the checker only makes sure that the stats which they name exist.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Span;
use crate::operators::Piece;

/// A word of the rules, and where they have it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Presentation {
    /// A stat, a record or `unit`, and what people call it. Of two for one name, the later counts.
    pub labels: Vec<(Name, String)>,
    pub forms: Vec<Form>,
    pub phrases: Vec<Phrase>,
    pub stages: Option<Stages>,
}

impl Presentation {
    pub fn label<'a>(&'a self, key: &'a str) -> &'a str {
        self.labels.iter().rfind(|(name, _)| name.text == key).map_or(key, |(_, label)| label)
    }
}

/// The layout for one sort of unit, such as a character or a monster.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Form {
    /// What such a unit is called.
    pub noun: String,
    /// The stat that only such a unit has. A form without one is for all other units.
    pub level: Option<Name>,
    /// The bag whose copies add up to that stat.
    pub levels: Option<Name>,
    /// What stands beside a unit's name.
    pub figures: Vec<Name>,
    /// What a library is searched by.
    pub filters: Vec<Name>,
    /// What its stat block has. With none, that is every stat that is not at its default.
    pub shown: Vec<Name>,
    /// Each title with its stats.
    pub groups: Vec<(String, Vec<Name>)>,
    pub narrowings: Vec<Narrowing>,
    pub menus: Vec<Menu>,
    /// Which of [`IMPORTS`] it can be read from.
    pub import: Option<Name>,
    /// The stats of a unit that is made from nothing, as a scenario writes them.
    pub blank: Option<Name>,
}

/// What `warodds import` can read units from.
pub const IMPORTS: [&str; 2] = ["characters", "monsters"];

/// `narrow subclass to levels by class`: the menu of `stat` has only the records whose `key` is that of one in `other`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Narrowing {
    pub stat: Name,
    pub other: Name,
    pub key: Name,
}

/// `menu feats where not is_style by level`: the menu of `stat` has only some records, and has those in sections.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Menu {
    pub stat: Name,
    /// A yes/no stat of the records, and what it must be.
    pub only: Option<(Name, bool)>,
    pub sections: Option<Name>,
}

/// A record in words. A clause is said if the first stat in it is not at its default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Phrase {
    pub record: Name,
    pub clauses: Vec<Vec<Piece<Name>>>,
}

/// `stages wave after rests or rest`: units are listed by `stat`. The first of the `pauses` is a param that lists
/// what comes before each later stage. The second is a param for the stages that this list does not reach.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stages {
    pub stat: Name,
    pub pauses: Option<[Name; 2]>,
}
