//! What a scenario can be asked.

use super::options::Options;
use crate::common::error::Result;
use crate::odds::{
    self,
    figures::{Histogram, Odds},
};
use crate::replay::story::Replay;
use crate::replay::{search, standstill, tell};
use crate::run::plan::Plan;
use crate::scenario::Scenario;
use crate::study::advise::{self, result::Advice};
use crate::study::assumptions;
use crate::study::compare::{self, result::Comparison};
use crate::study::credit::{self, result::Credit};
use crate::study::plan::{self, result::GamePlan};
use crate::study::profile::{self, result::Profile};
use crate::study::sweep::{self, result::Sweep};
use crate::study::tune::{self, result::Tuning};

/// Sets `scenarios` side by side, with how each differs from the first. Sampled ones fight the same runs, so that luck
/// cancels out of their differences.
///
/// ```
/// # use warodds::{Options, Scenario, Trend};
/// let first = Scenario::load("risk")?;
/// let mut second = first.clone();
/// second.set("Red.health+=1")?;
/// assert_eq!(warodds::compare(&[first, second], &Options::new())?.differences[0].verdict, Trend::Higher);
/// # Ok::<(), warodds::Error>(())
/// ```
///
/// # Errors
/// If there are fewer than 2 or more than 26, or as for [`Scenario::odds`].
pub fn compare(scenarios: &[Scenario], options: &Options) -> Result<Comparison> {
    compare::compare(scenarios, &options.plan(scenarios)?)
}

fn texts(texts: &[impl AsRef<str>]) -> Vec<&str> {
    texts.iter().map(AsRef::as_ref).collect()
}

impl Scenario {
    /// Works out who wins, and how often.
    ///
    /// # Errors
    /// If the scenario is wrong, if its rules fail in some fight, or if it is too large to solve as asked.
    pub fn odds(&self, options: &Options) -> Result<Odds> {
        let plan = Plan { has_tables: true, ..options.plan([self])? };
        let mut odds = odds::odds(self, &plan, options.listener.as_deref())?;
        odds.warnings.extend(standstill::warning(self, &odds, &plan));
        assumptions::add_to(&mut odds, self, &plan);
        Ok(odds)
    }

    /// As [`odds`](Self::odds), whose text then ends with a histogram for each of `names`: a numeric measure, `rounds`,
    /// or a unit's health, as in `Timmy.health`.
    ///
    /// # Errors
    /// As for `odds`, or before any of that work if a name is none of these.
    pub fn odds_with_histograms(&self, names: &[impl AsRef<str>], options: &Options) -> Result<Odds> {
        let mut histograms = Vec::new();
        if !names.is_empty() {
            let fight = self.fight(None)?;
            histograms = names.iter().map(|name| Histogram::find(name.as_ref(), &fight)).collect::<Result<_>>()?;
        }
        Ok(Odds { histograms, ..self.odds(options)? })
    }

    /// Replays the very fight that sampling with the same seed counts as run number `run`, from 1.
    ///
    /// A fight in which the rules go wrong is replayed up to that point, and has the error in it.
    ///
    /// # Errors
    /// If the scenario is wrong.
    pub fn replay(&self, run: u64, options: &Options) -> Result<Replay> {
        let plan = options.plan([self])?;
        tell::replay(self, run, &plan).map(|replay| self.with_unused_inputs(replay, &plan))
    }

    /// Replays the first run, from number `first` on, that ends with `formula` true.
    ///
    /// ```
    /// # use warodds::{Options, Scenario};
    /// let upset = Scenario::load("dragon-rescue")?.replay_where("winner == pirates", 1, &Options::new())?;
    /// assert_eq!(upset.winner.as_deref(), Some("pirates"));
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the scenario or the formula is wrong, or if no such run is among the next ten million.
    pub fn replay_where(&self, formula: &str, first: u64, options: &Options) -> Result<Replay> {
        let plan = options.plan([self])?;
        search::replay_where(self, formula, first, &plan).map(|replay| self.with_unused_inputs(replay, &plan))
    }

    fn with_unused_inputs(&self, replay: Replay, plan: &Plan) -> Replay {
        Replay { warnings: [self.unused_inputs(plan.best_in(self)), replay.warnings].concat(), ..replay }
    }

    /// Works the odds out at each combination of `varied`, such as `["Pirate.count=5..15"]`.
    ///
    /// ```
    /// # use warodds::{Options, Scenario};
    /// let sweep = Scenario::load("risk")?.sweep(&["Red.health=1..3", "Blue.health=1..3"], &Options::new().exact())?;
    /// let one_on_one = sweep.points[0].odds.as_ref().unwrap();
    /// assert!((one_on_one.wins["attacker"].p - 15.0 / 36.0).abs() < 1e-12);
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a path or its values are wrong, if the grid is too large, or if no point of it is valid.
    pub fn sweep(&self, varied: &[impl AsRef<str>], options: &Options) -> Result<Sweep> {
        sweep::sweep(&self.ready_to_vary(varied)?, varied, &options.plan([self])?)
    }

    /// Searches `varied` for the values that come nearest to `goals`, such as `["heroes=75%"]`,
    /// `["party=60%..80%", "TPK<3%"]` or `["rounds=min", "party>90%"]`. A word of the rules' verdict is a goal
    /// too, such as `["hard"]`. If nothing is `varied`, the rules' knobs are.
    ///
    /// ```
    /// # use warodds::{Options, Scenario};
    /// let mut risk = Scenario::load("risk")?;
    /// risk.set("Blue.health=5")?;
    /// let tuning = risk.tune(&["Red.health=1..10"], &["attacker=50%"], &Options::new())?;
    /// assert_eq!(tuning.best.set["Red.health"], 5);
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a path, its values or a goal is wrong, or if no point that is tried is valid.
    pub fn tune(&self, varied: &[impl AsRef<str>], goals: &[impl AsRef<str>], options: &Options) -> Result<Tuning> {
        self.shortlist(varied, goals, &[""; 0], 1, options)
    }

    /// As [`tune`](Self::tune), for the `top` best points that keep within `budgets`, such as `["attacker.cost=29"]`.
    ///
    /// ```
    /// # use warodds::{Options, Scenario};
    /// let varied = ["Ogre.like=* where creature=undead and challenge<=2", "Ogre.count=1..4"];
    /// let (goals, budgets) = (["party>70%"], ["monsters.cost=1000"]);
    /// let found = Scenario::load("party")?.shortlist(&varied, &goals, &budgets, 3, &Options::new().runs(20))?;
    /// assert!(found.top.iter().all(|fight| fight.spent["monsters.cost"] <= 1000.0));
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `tune`, or if a budget is wrong or buys nothing.
    pub fn shortlist(
        &self,
        varied: &[impl AsRef<str>],
        goals: &[impl AsRef<str>],
        budgets: &[impl AsRef<str>],
        top: usize,
        options: &Options,
    ) -> Result<Tuning> {
        let asked = tune::Asked {
            varied: texts(varied),
            goals: texts(goals),
            budgets: texts(budgets),
            fill: None,
            each: None,
            top,
        };
        tune::tune(&self.ready_to_vary(varied)?, &asked, &options.plan([self])?)
    }

    /// Proposes `top` unlike lineups for a side that meet `goals` within `budgets`. `fill` is the side and a filter on
    /// the libraries' units, as in `monsters=* where creature=undead`. With `each`, such as `wave=1..3`, a lineup has a
    /// group of units for each value of that stat.
    ///
    /// ```
    /// # use warodds::{Options, Scenario};
    /// let (fill, none) = ("monsters=* where creature=undead and challenge<=1", [""; 0]);
    /// let found = Scenario::load("party")?.propose((fill, None), &["hard"], &none, 1, &Options::new().runs(30))?;
    /// assert!(found.best.lineup.is_some());
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`shortlist`](Self::shortlist), or if the side, the filter or the stat is wrong.
    pub fn propose(
        &self,
        (fill, each): (&str, Option<&str>),
        goals: &[impl AsRef<str>],
        budgets: &[impl AsRef<str>],
        top: usize,
        options: &Options,
    ) -> Result<Tuning> {
        let (goals, budgets) = (texts(goals), texts(budgets));
        let asked = tune::Asked { varied: Vec::new(), goals, budgets, fill: Some(fill), each, top };
        tune::tune(self, &asked, &options.plan([self])?)
    }

    /// Finds what each unit of a `side` does, with what and when, and how the side fares without each unit and each of
    /// its spells, cards and traits.
    ///
    /// ```
    /// # use warodds::{Options, Scenario};
    /// let credit = Scenario::load("dragon-rescue")?.credit("heroes", &Options::new().runs(500))?;
    /// assert!(credit.units.iter().all(|hero| hero.work.damage.mean > 0.0));
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`odds`](Self::odds), or if there is no such side.
    pub fn credit(&self, side: &str, options: &Options) -> Result<Credit> {
        credit::credit(self, side, &options.plan([self])?)
    }

    /// Ranks every change of one `step` (by default 1), up and down, by what it does for the side or measure `name`.
    /// If the rules mark some knobs, it turns only those.
    ///
    /// ```
    /// # use warodds::{Options, Scenario};
    /// let advice = Scenario::load("risk")?.advise("attacker", None, &Options::new())?;
    /// assert!(advice.changes[0].delta.p > 0.0);
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the scenario, the name or the step is wrong, or there are too many changes.
    pub fn advise(&self, name: &str, step: Option<&str>, options: &Options) -> Result<Advice> {
        advise::advise(self, name, step, false, &options.plan([self])?)
    }

    /// As [`advise`](Self::advise), for every value and not only the rules' knobs.
    ///
    /// # Errors
    /// As for `advise`.
    pub fn advise_on_all(&self, name: &str, step: Option<&str>, options: &Options) -> Result<Advice> {
        advise::advise(self, name, step, true, &options.plan([self])?)
    }

    /// Explains the play of the sides that `options` has play [best](Options::best).
    ///
    /// ```
    /// # use warodds::{Options, Scenario};
    /// let plan = Scenario::load("risk")?.plan(&Options::new().best("attacker"))?;
    /// assert!(plan.sides[0].gain.high >= 0.0);
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`odds`](Self::odds), or if no side plays best.
    pub fn plan(&self, options: &Options) -> Result<GamePlan> {
        plan::plan(self, &options.plan([self])?)
    }

    /// Counts where the work of a fight goes, by the functions and traits of its rules. Every decision takes its default.
    ///
    /// ```
    /// # use warodds::{Options, Scenario};
    /// let profile = Scenario::load("autobattler")?.profile(&Options::new().runs(10))?;
    /// assert!(profile.parts.iter().any(|part| part.name == "strike" && part.work > part.own_work));
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the scenario is wrong, or its rules fail in some fight.
    pub fn profile(&self, options: &Options) -> Result<Profile> {
        profile::profile(self, &options.plan([self])?)
    }
}
