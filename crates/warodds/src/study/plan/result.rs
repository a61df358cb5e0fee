//! What the best play is. Its JSON is these types, field for field.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::odds::figures::Mean;
use crate::replay::story::Choice;
use crate::run::about::About;
use crate::run::result::Play;

/// What the best play gains, and where. A score is 1 for a win, and a half for a draw or a fight with no end.
/// Where the play is for a measure, it is that measure's mean, and a gain or a cost is in its units.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct GamePlan {
    /// Who played best, and how.
    pub play: Play,
    /// The fights that were watched, to count how often things happen.
    pub runs: u64,
    /// Their seed.
    pub seed: u64,
    /// Each side that played best.
    pub sides: Vec<SideScore>,
    /// Each decision that came up, for each of those sides.
    pub decisions: Vec<Decision>,
    /// Where a side cannot see all: what it does in the situations that it meets most.
    pub mixes: Vec<Mix>,
    /// The ways in which the default goes wrong, the costliest over a fight first.
    pub mistakes: Vec<Mistake>,
    /// Whether it was interrupted, and so lacks the costs of some bans.
    pub partial: bool,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) about: Arc<About>,
}

/// What one side scores.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SideScore {
    /// Its name.
    pub side: String,
    /// When every side keeps to its defaults.
    pub default: Mean,
    /// With the best play.
    pub best: Mean,
    /// How much better that is for the side.
    pub gain: Mean,
}

/// One of the rules' decisions, as one side meets it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Decision {
    /// The side.
    pub side: String,
    /// What the rules call it.
    pub name: String,
    /// How many times in a fight it has more than one option.
    pub per_fight: f64,
    /// The share of those in which the default is as good as any.
    pub default_is_best: f64,
    /// Every option that was on offer, the most taken first.
    pub options: Vec<OptionUse>,
}

/// What becomes of one option.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct OptionUse {
    /// What it is.
    pub name: String,
    /// The share of the decisions in which it is on offer.
    pub offered: f64,
    /// The share of its offers in which it is best, alone or with others. Where all options are equal, none counts as best.
    pub best: f64,
    /// The share of its offers in which it is taken.
    pub taken: f64,
    /// Whether no other is ever better, and it is sometimes best.
    pub is_always_best: bool,
    /// Whether it is sometimes worse than another, and never best.
    pub is_never_best: bool,
    /// The score that the side loses if it may take this only when it has no other. It is `None` if it was not worked out.
    pub ban_costs: Option<Mean>,
}

/// How often a side takes each option, in states that it cannot tell apart.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Mix {
    /// The side.
    pub side: String,
    /// The unit or the side that owns the decision.
    pub owner: String,
    /// What the rules call it.
    pub decision: String,
    /// How many times in a fight it comes to this.
    pub per_fight: f64,
    /// The round in which it was first seen.
    pub round: u64,
    /// The side's own secrets.
    pub secrets: Vec<String>,
    /// The choices that it has seen and still goes by, each as its owner and the option taken.
    pub after: Vec<[String; 2]>,
    /// How the fight stands, as the side sees it.
    pub situation: Vec<String>,
    /// By name, the chance of each option that is ever taken there, the likeliest first.
    pub chances: IndexMap<String, f64>,
}

/// One option that the default takes where another is better.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Mistake {
    /// The side.
    pub side: String,
    /// What the rules call the decision.
    pub decision: String,
    /// What the default takes.
    pub default: String,
    /// What the best play takes.
    pub better: String,
    /// How many times in a fight.
    pub per_fight: f64,
    /// The score that it loses each time, on average.
    pub loss: f64,
    /// The run in which it loses most.
    pub run: u64,
    /// That choice, with how the fight stood.
    pub worst: Choice,
}
