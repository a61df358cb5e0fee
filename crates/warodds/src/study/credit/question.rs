//! The books of one side, over a range of runs.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use warodds_engine::replay::{Deed, DeedKind, Ledger};
use warodds_engine::sample::{Counts, Failure};

use super::result::LAST_ROUND;
use crate::common::error::{Error, Result};
use crate::run::best::Best;
use crate::run::plan::Plan;
use crate::run::question::{Once, Question};
use crate::scenario::Scenario;
use crate::scenario::fight::Matchup;

/// Where each figure stands in an account. The tallies of the rules come after these.
pub(super) mod figure {
    pub const DAMAGE: usize = 0;
    pub const HEALING: usize = 1;
    pub const USES: usize = 2;
    pub const RESPONSES: usize = 3;
    pub const TALLIES: usize = 4;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Doer {
    /// All the side's units of one name, by its place among their [`names`].
    Named(usize),
    Nobody,
    /// The sum of all those.
    Side,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Heading<Name> {
    Total,
    Round(usize),
    Means(Name),
}

/// What some runs add up to. These are integers, so they merge exactly and in any order.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Books {
    pub runs: u64,
    pub cut_off: u64,
    /// The instructions that they took.
    pub work: u64,
    /// By round, the fights that came to it.
    pub reached: [u64; LAST_ROUND + 1],
    /// For each figure, the moments of its total in one fight.
    #[serde(with = "as_pairs")]
    pub accounts: BTreeMap<(Doer, Heading<String>), Vec<Counts>>,
}

/// A key of JSON can only be text.
mod as_pairs {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<K: Serialize, V: Serialize, S: Serializer>(
        map: &BTreeMap<K, V>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_seq(map)
    }

    pub fn deserialize<'de, K: Deserialize<'de> + Ord, V: Deserialize<'de>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<BTreeMap<K, V>, D::Error> {
        Vec::<(K, V)>::deserialize(from).map(BTreeMap::from_iter)
    }
}

impl Books {
    pub fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        self.cut_off += other.cut_off;
        self.work += other.work;
        self.reached.iter_mut().zip(other.reached).for_each(|(own, more)| *own += more);
        for (account, figures) in other.accounts {
            let own = self.accounts.entry(account).or_insert_with(|| vec![Counts::default(); figures.len()]);
            own.iter_mut().zip(figures).for_each(|(own, more)| own.merge(more));
        }
    }

    fn add(&mut self, (doer, heading): (Doer, Heading<&Arc<str>>), amounts: &[i64]) {
        let heading = match heading {
            Heading::Total => Heading::Total,
            Heading::Round(round) => Heading::Round(round),
            Heading::Means(name) => Heading::Means(name.to_string()),
        };
        let figures = self.accounts.entry((doer, heading)).or_insert_with(|| vec![Counts::default(); amounts.len()]);
        figures.iter_mut().zip(amounts).for_each(|(counts, &amount)| counts.add_to_moments(amount, 1));
    }
}

/// Those of a side's units, each with whether they are summons.
pub(super) fn names(fight: &Matchup, side: usize) -> IndexSet<(String, bool)> {
    let own = fight.units.iter().filter(|unit| unit.side == side);
    own.map(|unit| (unit.name.clone(), unit.template.is_some())).collect()
}

#[derive(Serialize, Deserialize)]
pub(super) struct Audit {
    pub side: usize,
    #[serde(skip)]
    pub ready: Once<Ready>,
}

pub(super) struct Ready {
    ledger: Ledger,
    best: Option<Best>,
    max_steps: u64,
    /// For each unit of the fight, unless it is a foe.
    doers: Vec<Option<Doer>>,
    figures: usize,
}

impl Ready {
    fn new(scenario: &Scenario, side: usize, plan: &Plan) -> Result<Self> {
        let scenario = &scenario.without_measures();
        let fight = scenario.fight_with_scenes(plan.max_steps, plan.best_in(scenario))?;
        let names = names(&fight, side);
        let doers = fight.units.iter().map(|unit| {
            let place = names.get_index_of(&(unit.name.clone(), unit.template.is_some()));
            place.filter(|_| unit.side == side).map(Doer::Named)
        });
        Ok(Self {
            doers: doers.collect(),
            max_steps: fight.max_steps,
            figures: figure::TALLIES + scenario.tallies().count(),
            best: Best::find(scenario, plan)?,
            ledger: Ledger::new(fight.draft),
        })
    }

    /// Whose a deed is and which figure it adds to, if it is the side's. Damage counts only if it is done to a foe.
    fn place_of(&self, deed: &Deed) -> Option<(Doer, usize)> {
        let figure = match deed.kind {
            DeedKind::Damage(victim) => Some(figure::DAMAGE).filter(|_| self.doers[victim].is_none()),
            DeedKind::Healing => Some(figure::HEALING),
            DeedKind::Use => Some(figure::USES),
            DeedKind::Response => Some(figure::RESPONSES),
            DeedKind::Tally(tally) => Some(figure::TALLIES + tally).filter(|&figure| figure < self.figures),
        };
        deed.doer.map_or(Some(Doer::Nobody), |unit| self.doers[unit]).zip(figure)
    }
}

impl Question for Audit {
    const NAME: &str = "credit";
    const STOPS_AT_ERROR: bool = true;
    type Point = Range<u64>;
    type Answer = Books;

    fn answer(&self, scenario: &Scenario, runs: &Range<u64>, plan: &Plan) -> Result<Books> {
        let ready = self.ready.get_or_make(|| Ready::new(scenario, self.side, plan))?;
        let (mut books, mut mind) = (Books::default(), ready.best.as_ref().map(|best| best.player.mind()));
        let go_on = || plan.report("runs", 0, None);
        for run in runs.clone() {
            let failed = |diagnostic| scenario.failed_run(Failure { run, diagnostic }, plan.seed);
            let (mut answers, mut amounts) = (Vec::new(), FxHashMap::<_, Vec<i64>>::default());
            if let Some(mind) = &mut mind {
                let tell = &mut |choice: warodds_engine::play::Choice| answers.push(choice.taken as u32);
                mind.play([plan.seed, run], ready.max_steps, &go_on, tell).map_err(failed)?;
            }
            let fought = ready.ledger.fight(([plan.seed, run], answers), (ready.max_steps, &go_on), &mut |deed| {
                let Some((doer, figure)) = ready.place_of(&deed) else { return };
                let round = Heading::Round((deed.round as usize).min(LAST_ROUND));
                let own = [Heading::Total, round.clone()].into_iter().chain(deed.means.map(Heading::Means));
                for account in own.map(|heading| (doer, heading)).chain([(Doer::Side, round)]) {
                    let amount = &mut amounts.entry(account).or_insert_with(|| vec![0; ready.figures])[figure];
                    *amount = amount.saturating_add(deed.amount);
                }
            });
            let fought = fought.map_err(failed)?;
            if !go_on() {
                return Err(Error::interrupted());
            }
            amounts.into_iter().for_each(|(account, amounts)| books.add(account, &amounts));
            books.reached.iter_mut().take(fought.rounds as usize + 1).for_each(|fights| *fights += 1);
            books.runs += 1;
            books.cut_off += u64::from(fought.is_cut_off);
            books.work += fought.work;
        }
        Ok(books)
    }

    fn weight(runs: &Range<u64>) -> u64 {
        runs.end - runs.start
    }
}
