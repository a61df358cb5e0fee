//! What a unit is worth. Its JSON is these types, field for field.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::odds::figures::Mean;
use crate::run::about::About;
use crate::run::result::Play;
use crate::study::base::vary::Settings;

/// The value of a library's column whose units do as well as one unit does, in its place.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Rating {
    /// The unit's name.
    pub unit: String,
    /// The column.
    pub by: String,
    /// Its interval is for luck, and for how unlike the known units of one value are.
    pub rating: Mean,
    /// Whether it does better or worse than the known units of any value. The rating is then only a bound.
    pub beyond: Option<Beyond>,
    /// The values of the fight that it was rated in, if several were tried.
    pub set: Settings,
    /// How it does there.
    #[serde(flatten)]
    pub showing: Performance,
    /// The known units that took its place, nearest first.
    pub nearest: Vec<KnownUnit>,
    /// How it does in each of the fights that were tried.
    pub trials: Vec<RatingTrial>,
    /// The fights of each known unit, unless those were solved.
    pub runs: Option<u64>,
    /// The seed that all its fights share.
    pub seed: u64,
    /// Who played best, if anybody did.
    pub play: Option<Play>,
    /// Whether it was interrupted, and so rests on fewer units.
    pub partial: bool,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    /// The value and the prowess at each point of the curve that was fitted.
    #[serde(skip)]
    pub(crate) curve: Vec<[f64; 2]>,
    #[serde(skip)]
    pub(crate) about: Arc<About>,
}

/// Which end of the known units a unit lies past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Beyond {
    /// It does worse than the weakest value.
    Weaker,
    /// It does better than the strongest.
    Stronger,
}

/// How the side of a unit does.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Performance {
    /// A win counts as 1, and a draw as a half.
    pub score: Mean,
    /// The share of its health that the side ends with.
    pub health_left: Mean,
    /// The same of its foes.
    pub foes_health_left: Mean,
    /// Those in one figure from -1 to 1, which the rating goes by.
    pub prowess: f64,
}

/// A unit of the library.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct KnownUnit {
    /// Its name.
    pub name: String,
    /// Its value in the column.
    pub value: f64,
    /// How it does in the rated unit's place.
    #[serde(flatten)]
    pub showing: Performance,
    /// Its value as the library writes it, such as `1/4`.
    #[serde(skip)]
    pub(crate) written: String,
}

/// One of the fights that a unit was tried in.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RatingTrial {
    /// Its values.
    pub set: Settings,
    /// The word of the rules' verdict, if they give one.
    pub verdict: Option<String>,
    /// How the unit does.
    #[serde(flatten)]
    pub showing: Performance,
}
