//! Who and what does a side's work. Its JSON is these types, field for field.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::odds::figures::{Mean, Method, Probability};
use crate::run::about::About;
use crate::run::result::Play;

/// Later rounds are counted with this one.
pub(crate) const LAST_ROUND: usize = 20;

/// What each unit of a side does, with what and when, and how the side fares without it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Credit {
    /// The side.
    #[serde(rename = "for")]
    pub name: String,
    /// How its chances were worked out.
    pub method: Method,
    /// The most fights that were sampled for one of those.
    pub runs: Option<u64>,
    /// The fights that were followed to see who does what. They are the first runs of the seed.
    pub followed: u64,
    /// The seed that all its fights share.
    pub seed: u64,
    /// Who played best, if anybody did.
    pub play: Option<Play>,
    /// Its chance to win as it stands.
    pub wins: Probability,
    /// In the side's order, with its summons last. Namesakes are added up.
    pub units: Vec<UnitCredit>,
    /// The damage to its foes that is no unit's doing, and the side's own traits.
    pub rest: UnitCredit,
    /// The whole side's work in each round.
    pub rounds: Vec<RoundCredit>,
    /// Whether it was interrupted, and so lacks some figures.
    pub partial: bool,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) about: Arc<About>,
}

/// Means for one fight.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Work {
    /// The health that foes lose.
    pub damage: Mean,
    /// The health that allies gain, or the unit itself.
    pub healing: Mean,
    /// What is added to each tally of the rules.
    pub tallies: IndexMap<String, Mean>,
}

impl Work {
    /// Damage, healing, and then the tallies.
    pub(crate) fn figures(&self) -> impl Iterator<Item = (&str, Mean)> {
        let tallies = self.tallies.iter().map(|(name, &mean)| (name.as_str(), mean));
        [("damage", self.damage), ("healing", self.healing)].into_iter().chain(tallies)
    }

    pub(crate) fn is_some(&self) -> bool {
        self.figures().any(|(_, figure)| figure.mean != 0.0)
    }
}

/// How a side fares without something.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Absence {
    /// Its chance to win, if that could be fought.
    pub without: Option<Probability>,
    /// What it loses of its chance, on the same luck.
    pub worth: Option<Probability>,
    /// The settings that take the thing away.
    pub set: Vec<String>,
}

/// The part of a side's units of one name.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct UnitCredit {
    /// Their name.
    pub name: String,
    /// How many start the fight. That is 0 for summons.
    pub count: usize,
    /// What all of them do.
    #[serde(flatten)]
    pub work: Work,
    /// With one of them fewer.
    #[serde(flatten)]
    pub absence: Absence,
    /// One for each of the side's [`rounds`](Credit::rounds).
    pub rounds: Vec<Work>,
    /// Their spells, attacks, cards and traits, with the most damage and healing first.
    pub parts: Vec<PartCredit>,
}

/// The part of one named record or trait of a unit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PartCredit {
    /// Its name.
    pub name: String,
    /// How often it is used in a fight. A trait that only changes a figure counts no uses.
    pub uses: Mean,
    /// What is done with it.
    #[serde(flatten)]
    pub work: Work,
    /// With all its copies gone.
    #[serde(flatten)]
    pub absence: Absence,
}

/// One round.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RoundCredit {
    /// It is 0 for what comes before the first. Round 20 has all later ones too.
    pub round: usize,
    /// The share of fights that come to it.
    pub reached: f64,
    /// Over all fights, so the rounds add up to the whole.
    #[serde(flatten)]
    pub work: Work,
}
