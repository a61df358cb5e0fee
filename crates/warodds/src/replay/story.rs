//! What happened in one fight. Its JSON is these types, field for field.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::board::{Map, Moment, Move, Place};
use crate::common::error::Error;
use crate::run::about::About;
use crate::run::result::Play;

/// What happened in one fight.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Replay {
    /// With `run`, this picks the fight.
    pub seed: u64,
    /// Which of the sampler's runs this is, from 1.
    pub run: u64,
    /// Who played best, if anybody did.
    pub play: Option<Play>,
    /// How it ended.
    pub outcome: Outcome,
    /// Whether it was cut off since it had come to a standstill, and so could never end.
    pub endless: bool,
    /// The side that won, if one did.
    pub winner: Option<String>,
    /// The rounds fought.
    pub rounds: u64,
    /// The scenario's measures, if the fight finished, but for those whose condition it does not meet.
    pub measures: IndexMap<String, serde_json::Value>,
    /// Every unit, in the scenario's order. Each side's summons that entered come after its other units.
    pub units: Vec<UnitStory>,
    /// What the rules said happened, and who fell or rose.
    pub log: Vec<Line>,
    /// The map, if the fight has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<Map>,
    /// The first 10,000 choices of the sides that played best. Each has a line of the log too.
    pub choices: Vec<Choice>,
    /// How many lines past the first 32 MB the log leaves out.
    pub omitted_lines: u64,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    /// What went wrong, if the outcome is a failure.
    #[serde(skip)]
    pub error: Option<Error>,
    #[serde(skip)]
    pub(crate) about: Arc<About>,
}

/// How a fight ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// A side won.
    Win,
    /// It ended with no winner.
    Draw,
    /// It was stopped at the most steps allowed, or in a standstill.
    CutOff,
    /// The rules went wrong.
    Failed,
}

/// What became of one unit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct UnitStory {
    /// Its name, with a number if others share it.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its side.
    pub side: String,
    /// Whether it entered in mid-fight.
    pub summoned: bool,
    /// Its health at the end.
    pub health: i64,
    /// Whether it ended alive, or out of the fight but not dead.
    pub survives: bool,
    /// Its tallies.
    pub tallies: IndexMap<String, i64>,
    /// The same for each key that is not at 0, of the tallies that have one.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub tallies_by_key: IndexMap<String, IndexMap<String, i64>>,
    /// Its health before round 1, as round 0, and after each round that changed it.
    pub history: Vec<(u64, i64)>,
    /// Each place that it had on the map, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Move>,
    /// On a map, each health that it had, and from when.
    #[serde(skip)]
    pub(crate) wounds: Vec<(Moment, i64)>,
}

/// A decision that a side made as well as it could.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Choice {
    /// The round that it belongs to.
    pub round: u64,
    /// The side that made it.
    pub side: String,
    /// The unit or the side that owns it.
    pub owner: String,
    /// What the rules call it.
    pub decision: String,
    /// The default comes first.
    pub options: Vec<ChoiceOption>,
    /// The one that was taken, as a place in `options` from 0.
    pub taken: usize,
    /// How the fight stood, as the side could see it: a line for the variables in scope, if any is set, and one for each active unit.
    pub situation: Vec<String>,
    /// The secrets of its own side, which are not in that.
    pub secrets: Vec<String>,
    /// Whether its scores are means of a measure.
    #[serde(skip)]
    pub(crate) is_for_measure: bool,
    /// Whether its scores rest on a search's few playouts for each pair of plans.
    #[serde(skip)]
    pub(crate) is_rough: bool,
    /// A number for the `together` that it is in, if any.
    #[serde(skip)]
    pub(crate) block: Option<usize>,
}

/// One way that a choice could have gone.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ChoiceOption {
    /// What it is.
    pub name: String,
    /// What the side could expect after it, from 0 to 1, or the mean of the measure that it plays for. It is `None` if the
    /// options were not weighed.
    pub score: Option<f64>,
    /// How likely it was to be taken. It is `None` where the side sees all, and so has no need to mix.
    pub chance: Option<f64>,
}

/// A line of the log.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Line {
    /// The round that it belongs to. Round 0 is before the first.
    pub round: u64,
    /// What sort of line it is.
    pub kind: LineKind,
    /// The unit that it is about, as a place in `units` from 0.
    pub unit: Option<usize>,
    /// What happened.
    pub text: String,
    /// The cells of the map that it is about, such as a path or an area.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Place>,
}

/// What sort of thing a line of the log tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LineKind {
    /// The rules' `log`.
    Log,
    /// The rules' `mark`: a skill, or another moment worth pointing at.
    Mark,
    /// A unit's health reached 0.
    Fall,
    /// A unit's health rose from 0, or it was summoned.
    Rise,
    /// A side that plays best made a choice.
    Choice,
    /// In a [trace](crate::Options::trace): a call, an event, what one gives, or a roll. It is indented by its depth.
    Trace,
}

impl UnitStory {
    pub(crate) fn health_after(&self, round: u64) -> i64 {
        self.history[self.history.partition_point(|&(changed, _)| changed <= round).saturating_sub(1)].1
    }

    pub(crate) fn peak_health(&self) -> i64 {
        self.history.iter().map(|&(_, health)| health).max().unwrap_or(0).max(1)
    }
}
