//! What a matrix found. Its JSON is these types, field for field.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::odds::figures::{Method, Probability};
use crate::run::about::About;
use crate::run::result::Play;

/// How the units of a library fare against each other.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Matrix {
    /// The seed of every sampled match.
    pub seed: u64,
    /// What each army may spend, if there is a limit.
    pub budget: Option<f64>,
    /// Best first. With two lists, all of the first come before the second.
    pub ranking: Vec<Standing>,
    /// Each pair twice, once from each side of the table.
    pub matches: Vec<Match>,
    /// Whether it was interrupted, and so lacks some matches.
    pub partial: bool,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) about: Arc<About>,
}

/// How one unit fares overall.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// 0, or 1 if it is among those that the others were set against.
    pub list: usize,
    /// How many of it make an army.
    pub count: usize,
    /// The mean of `against`.
    pub score: f64,
    /// Its score against each unit, in the ranking's order: a win is 1 and a draw a half, over both sides of the table.
    pub against: Vec<Option<f64>>,
    /// Whether it scores above a half against every unit that it meets.
    pub beats_all: bool,
    /// Whether it scores below a half against every unit that it meets.
    pub loses_to_all: bool,
    /// Whether another unit of its list does as well against every opponent, and better against one.
    pub dominated: bool,
    /// The lowest ranked of those.
    pub dominated_by: Option<String>,
    /// How often to pick it, in a mix of its list that no opponent can exploit. `None` if some pair has no score.
    pub share: Option<f64>,
    /// The price of one, if there is a budget.
    pub cost: Option<f64>,
    /// What its army comes to.
    pub spent: Option<f64>,
    /// The price at which its army would score a half against the others as they are. `None` if none was found.
    pub fair_cost: Option<f64>,
}

/// One unit against another.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Match {
    /// The unit on the first side.
    pub first: String,
    /// The unit on the second side.
    pub second: String,
    /// How it was worked out.
    pub method: Method,
    /// The fights sampled.
    pub runs: Option<u64>,
    /// Who played best, if anybody did. The sides are called `first` and `second`.
    pub play: Option<Play>,
    /// The first side's chance to win.
    pub first_wins: Probability,
    /// The second side's chance to win.
    pub second_wins: Probability,
    /// The chance of a draw.
    pub draw: Probability,
    /// The chance that the fight does not end.
    pub unfinished: Probability,
}
