//! The answer to "who wins, and how often?". Its JSON is these types, field for field.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::run::result::Play;

/// How a result was worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// `low` and `high` bound the error.
    Exact,
    /// `low` and `high` are a 95% interval.
    Sampled,
}

/// The odds of a fight. Measures, units and rounds describe the fights that finish, and are `None` if none does.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Odds {
    /// How it was worked out.
    pub method: Method,
    /// The fights sampled.
    pub runs: Option<u64>,
    /// The seed that they were sampled with.
    pub seed: Option<u64>,
    /// Who played best, if anybody did.
    pub play: Option<Play>,
    /// The fight in a word, if the rules have words for it. Of the studies, `sweep` and `tune` give it too.
    pub verdict: Option<FightVerdict>,
    /// Each side's chance to win.
    pub wins: IndexMap<String, Probability>,
    /// The chance that the fight ends with no winner.
    pub draw: Probability,
    /// The chance that it does not end. With the wins and the draw, this sums to 1.
    pub unfinished: Probability,
    /// The part of `unfinished` that was only stopped at the most steps allowed, and not proved endless.
    pub cut_off: Probability,
    /// The scenario's measures. One with a condition covers the fights that meet it, and is `None` if none does.
    pub measures: IndexMap<String, Option<Measure>>,
    /// The condition of each measure that has one.
    pub conditions: IndexMap<String, Condition>,
    /// The tables that the rules declare, if they have rows here. The points of a study have none.
    pub tables: Vec<Table>,
    /// Every unit that starts the fight, in the scenario's order.
    pub units: Vec<UnitOdds>,
    /// What each side can summon.
    pub summons: Vec<SummonOdds>,
    /// How long the fight lasts.
    pub rounds: Option<Distribution>,
    /// The odds under each alternative to what the rules assume. Only [`Scenario::odds`](crate::Scenario::odds) with no method has any.
    pub assumptions: Vec<Alternative>,
    /// Whether sampling was interrupted.
    pub partial: bool,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) about: std::sync::Arc<crate::run::about::About>,
    #[serde(skip)]
    pub(crate) histograms: Vec<Histogram>,
    /// The runs that the usual margin called for, if they were too much work.
    #[serde(skip)]
    pub(crate) runs_wanted: Option<u64>,
}

/// What the rules call a fight, going by its figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FightVerdict {
    /// Such as `hard`.
    pub word: String,
    /// All the words, from the mildest.
    pub words: Vec<String>,
    /// The place of the word among those, from 0, plus how far the fight is on the way to the next.
    pub level: Mean,
    /// The figures that it goes by, but for any that no fight counts for.
    pub signs: IndexMap<String, VerdictSign>,
}

/// A figure that a [`FightVerdict`] goes by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct VerdictSign {
    /// Its chance or its mean.
    pub value: Mean,
    /// Whether that is a chance.
    pub is_chance: bool,
    /// The word that it would give alone.
    pub word: String,
}

/// The odds if one of the rules' assumptions is otherwise.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Alternative {
    /// The rules' words for it, which follow "if".
    pub label: String,
    /// The param, and the value that it has here.
    pub set: IndexMap<String, serde_json::Value>,
    /// They have no units, summons or tables.
    pub odds: Odds,
}

/// A figure that the text of some odds ends with a histogram of.
#[derive(Clone, Debug)]
pub(crate) enum Histogram {
    Measure(String),
    Rounds,
    /// Of the unit with this id.
    Health(String),
}

/// A probability and its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Probability {
    /// The estimate.
    pub p: f64,
    /// The lower end of its interval.
    pub low: f64,
    /// The upper end of its interval.
    pub high: f64,
}

/// A mean and its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Mean {
    /// The estimate.
    pub mean: f64,
    /// The lower end of its interval.
    pub low: f64,
    /// The upper end of its interval.
    pub high: f64,
}

/// How a number is spread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Distribution {
    /// The mean of all values, those left out of the histogram too.
    pub mean: f64,
    /// The lower end of the mean's interval.
    pub low: f64,
    /// The upper end of the mean's interval.
    pub high: f64,
    /// The lowest 4,096 values at most, rising, each with its probability.
    #[serde(serialize_with = "whole_where_possible")]
    pub histogram: Vec<(f64, f64)>,
    /// The probability of the values that the histogram leaves out.
    pub omitted: f64,
}

/// What a measure came to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Measure {
    /// How often a yes/no formula holds.
    Chance(Probability),
    /// How a numeric formula is spread.
    Amount(Distribution),
}

/// What a fight must meet to count for a measure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Condition {
    /// The formula after `given`.
    pub given: String,
    /// The chance that a fight that finishes meets it.
    pub chance: Option<Probability>,
    /// The sampled fights that met it.
    pub runs: Option<u64>,
}

/// A table that the rules add to the report, such as one with a row for each encounter of a day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Table {
    /// Its title.
    pub name: String,
    /// What its rows are numbers of.
    pub row_name: String,
    /// The columns that some row has, in order.
    pub columns: Vec<String>,
    /// Its rows.
    pub rows: Vec<TableRow>,
}

/// One row of a [`Table`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TableRow {
    /// Its number.
    pub number: i64,
    /// Its cells that are known before the fight, by column.
    pub labels: IndexMap<String, String>,
    /// Its other cells. One is `None` if no fight counts for it.
    pub measures: IndexMap<String, Option<Measure>>,
}

/// How one unit fares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct UnitOdds {
    /// Its name, with a number if others share it: `Pirate[2]`.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its side.
    pub side: String,
    /// The chance that it ends alive, or out of the fight but not dead.
    pub survives: Option<Probability>,
    /// The chances that it ends alive, out with no health, and dead, if the rules have words for those.
    pub standings: IndexMap<String, Option<Probability>>,
    /// Its final health.
    pub health: Option<Distribution>,
    /// The mean of each of the rules' tallies.
    pub tallies: IndexMap<String, Option<Mean>>,
    /// The same for each key, of the tallies that have one.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub tallies_by_key: TalliesByKey,
}

/// By tally and then by key. A key whose mean is 0 is left out.
pub type TalliesByKey = IndexMap<String, IndexMap<String, Mean>>;

/// How the units fare that one side summons from one template. Each figure is for them all together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SummonOdds {
    /// Their name.
    pub name: String,
    /// Their side.
    pub side: String,
    /// How many enter.
    pub summoned: Option<Mean>,
    /// How many end alive, or out of the fight but not dead.
    pub survivors: Option<Mean>,
    /// The total of each of the rules' tallies.
    pub tallies: IndexMap<String, Option<Mean>>,
    /// The same for each key, of the tallies that have one.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub tallies_by_key: TalliesByKey,
}

/// A number that JSON shows without a decimal point if it is whole.
pub(crate) struct Plain(pub f64);

impl Serialize for Plain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 == self.0 as i64 as f64 {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

fn whole_where_possible<S: Serializer>(histogram: &[(f64, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(histogram.iter().map(|&(value, p)| (Plain(value), p)))
}

impl Probability {
    pub(crate) fn estimate(self) -> Mean {
        Mean { mean: self.p, low: self.low, high: self.high }
    }
}

impl Mean {
    /// The larger distance from the estimate to an end of its interval.
    pub(crate) fn margin(self) -> f64 {
        (self.high - self.mean).max(self.mean - self.low)
    }
}

impl Distribution {
    pub(crate) fn estimate(&self) -> Mean {
        Mean { mean: self.mean, low: self.low, high: self.high }
    }

    /// The lowest value with at least `share` of the probability at or below it, if the histogram reaches that far.
    pub(crate) fn quantile(&self, share: f64) -> Option<f64> {
        let mut below = 0.0;
        self.histogram.iter().find_map(|&(value, p)| {
            below += p;
            (below >= share - 1e-12).then_some(value)
        })
    }
}

impl Measure {
    /// The probability of a yes/no measure, or the mean of a numeric one.
    pub fn value(&self) -> f64 {
        self.estimate().mean
    }

    pub(crate) fn estimate(&self) -> Mean {
        match self {
            Self::Chance(chance) => chance.estimate(),
            Self::Amount(amount) => amount.estimate(),
        }
    }
}
