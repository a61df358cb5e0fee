//! How well a side does, in a figure that still tells strong from weak where one side always wins.

use serde::{Deserialize, Serialize};

use crate::odds::figures::{Mean, Odds};
use crate::scenario::Scenario;

/// The names of the two measures that it takes. No file can have them, since they start with a space.
const MEASURES: [&str; 2] = [" own health left", " foes' health left"];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Prowess {
    /// A win counts as 1, and a draw or a fight with no end as a half.
    pub score: Mean,
    /// The shares of their first health that its units and its foes end with.
    pub health_left: Mean,
    pub foes_health_left: Mean,
}

impl Prowess {
    /// The scenario with the measures that [`Prowess::of`] reads. Settings may still change its units.
    pub fn measured(scenario: &Scenario, side: usize) -> Scenario {
        let mut scenario = scenario.clone();
        for (name, test) in MEASURES.into_iter().zip(["==", "!="]) {
            let units = format!("it in units.roster where it.side.index {test} {} and not it.summoned", side + 1);
            let left = format!("sum({units} of min(it.health, it.start_health))");
            let formula = format!("real({left}) / max(1, sum({units} of it.start_health))");
            let span = scenario.sources.add("the health that is left", formula);
            scenario.measures.push((name.into(), Some(span)));
        }
        scenario
    }

    pub fn of(odds: &Odds, side: usize) -> Self {
        let (wins, others) = (odds.wins[side], [odds.draw, odds.unfinished]);
        let [mean, low, high] = [wins.p, wins.low, wins.high].map(|wins| wins + (others[0].p + others[1].p) / 2.0);
        // Where no fight finishes, neither side has got anywhere.
        let [health_left, foes_health_left] = MEASURES.map(|name| {
            odds.measures[name].as_ref().map_or(Mean { mean: 1.0, low: 1.0, high: 1.0 }, |left| left.estimate())
        });
        Self { score: Mean { mean, low, high: high.min(1.0) }, health_left, foes_health_left }
    }

    /// From -1 to 1, and 0 in an even fight. Half of it comes of the score, and half of the lead in health.
    pub fn overall(&self) -> f64 {
        self.score.mean - 0.5 + (self.health_left.mean - self.foes_health_left.mean) / 2.0
    }

    /// That of `overall`. Its parts rise and fall together, so their margins add up.
    pub fn margin(&self) -> f64 {
        self.score.margin() + (self.health_left.margin() + self.foes_health_left.margin()) / 2.0
    }
}
