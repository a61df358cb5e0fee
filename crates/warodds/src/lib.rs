//! Combat odds for any turn-based game: who wins and how often, how a fight unfolds, and what to change.
//!
//! Start from a [`Scenario`], or for dice alone from [`roll()`]. Every result is a [`Report`].
//!
//! ```
//! use warodds::{Options, Report, Scenario};
//!
//! let scenario = Scenario::load("dragon-rescue")?;
//! let odds = scenario.odds(&Options::new().runs(100_000).seed(7))?;
//! assert!((odds.wins["heroes"].p - 0.901).abs() < 0.01);
//! assert!(odds.to_json().starts_with(r#"{"format":1,"method":"sampled""#));
//! # Ok::<(), warodds::Error>(())
//! ```
#![warn(missing_docs)]

mod common;
mod front;
mod import;
mod odds;
mod replay;
mod report;
mod roll;
mod run;
mod scenario;
mod sources;
mod study;

pub use common::error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use common::text::visible;
pub use front::appraisal::Appraisal;
pub use front::characters::{ImportedCharacters, read_characters};
pub use front::check::{Checked, check, check_with_columns};
#[doc(hidden)]
pub use front::cluster;
pub use front::fights::Fights;
pub use front::listing::list_units;
pub use front::monsters::{ImportedMonsters, import_monsters, read_monsters};
pub use front::options::Options;
pub use front::questions::compare;
pub use front::reports::Report;
pub use front::schema::results::{result_names, result_schema};
pub use front::schema::scenarios::scenario_schema;
pub use front::show::show_unit;
pub use front::starter::{editions, starter, starter_for};
pub use front::testing::test;
pub use front::tournament::Tournament;
pub use front::war::War;
#[doc(hidden)]
pub use front::workbench;
pub use odds::figures::{
    Alternative, Condition, Distribution, FightVerdict, Mean, Measure, Method, Odds, Probability, SummonOdds, Table,
    TableRow, TalliesByKey, UnitOdds, VerdictSign,
};
pub use replay::board::{Map, Move, Place, Tile, TileChange};
pub use replay::story::{Choice, ChoiceOption, Line, LineKind, Outcome, Replay, UnitStory};
pub use roll::result::{Roll, Rolls};
pub use roll::roll;
pub use run::plan::Progress;
pub use run::result::{Play, PlayMethod};
pub use scenario::Scenario;
pub use scenario::players::Aim;
pub use sources::shipped::{EXAMPLES, LIBRARIES, MODULES, RULES, Shipped};
pub use study::advise::result::{Advice, Change};
pub use study::balance::result::{Adjustment, Balance, BalanceGoal, BalancedMatch, BalancedUnit};
pub use study::base::vary::Settings;
pub use study::compare::result::{Compared, Comparison, Difference, Trend};
pub use study::credit::result::{Absence, Credit, PartCredit, RoundCredit, UnitCredit, Work};
pub use study::expect::result::{Expectation, RulesTest, TestRun, TestedFile, Verdict};
pub use study::matrix::result::{Match, Matrix, Standing};
pub use study::plan::result::{Decision, GamePlan, Mistake, Mix, OptionUse, SideScore};
pub use study::profile::result::{Profile, ProfilePart, ProfileTrait};
pub use study::rate::result::{Beyond, KnownUnit, Performance, Rating, RatingTrial};
pub use study::sweep::result::{Point, Sweep};
pub use study::teams::result::{TeamPair, TeamUnit, Teams};
pub use study::tune::goal::{Goal, GoalKind};
pub use study::tune::result::{Best, Trial, Tuning};
