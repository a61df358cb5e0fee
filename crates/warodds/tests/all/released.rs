//! A program written against the whole interface of the first release, with the upgrade steps of CHANGELOG.md.
//!
//! A binding with a type pins a signature or a field. Lines may be added here, but none changed.

use std::fmt::{Debug, Display};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indexmap::IndexMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use warodds::{
    Advice, Best, Change, Checked, Distribution, EXAMPLES, Error, ErrorKind, Goal, LIBRARIES, Line, LineKind, Match,
    Matrix, Mean, Measure, Method, Odds, Options, Outcome, Point, Probability, Progress, RULES, Replay, Report, Result,
    Scenario, Settings, Shipped, Standing, Sweep, Tournament, Trial, Tuning, UnitOdds, UnitStory, War, check,
    import_monsters, starter,
};

use crate::assert_near;

/// Fails to build unless a value has these fields, of these types.
macro_rules! fields {
    ($value:expr => $owner:ty { $($field:ident: $ty:ty),* $(,)? }) => {{
        let value: &$owner = &$value;
        $(let _: $ty = value.$field.clone();)*
    }};
}

/// Fails to build unless some types have some traits.
macro_rules! traits {
    ($($ty:ty),* => $($bounds:tt)*) => {
        const _: () = {
            const fn has<T: Send + Sync + Unpin + 'static + $($bounds)*>() {}
            $(has::<$ty>();)*
        };
    };
}

traits!(Options => Clone + Default);
traits!(Scenario, Tournament, War, Checked => Clone + Debug);
traits!(Error => Clone + Display + std::error::Error);
traits!(Progress, Shipped => Copy + Debug + Eq);
traits!(Outcome, LineKind => Copy + Debug + Eq + Serialize);
traits!(Method, ErrorKind => Copy + Debug + Eq + Serialize + DeserializeOwned);
traits!(Probability, Mean => Copy + Debug + PartialEq + Serialize + DeserializeOwned);
traits!(Distribution, Measure, UnitOdds => Clone + Debug + PartialEq + Serialize + DeserializeOwned);
traits!(Match => Clone + Debug + Serialize + DeserializeOwned);
traits!(UnitStory, Line, Point, Best, Goal, Trial, Change, Standing => Clone + Debug + Serialize);
traits!(Odds, Replay, Sweep, Tuning, Advice, Matrix => Clone + Debug + Serialize + Report);

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases");

fn certain() -> Result<Scenario> {
    Scenario::load(format!("{CASES}/released/own/certain.toml"))
}

fn has_every_form(report: &dyn Report) {
    let [json, ansi, text, html]: [String; 4] =
        [report.to_json(), report.to_ansi(), report.to_text(), report.to_html()];
    let _: &[String] = report.warnings();
    assert!(json.starts_with(r#"{"format":1,"#) && html.contains("<html"));
    assert!(!text.is_empty() && ansi.len() >= text.len());
}

#[test]
fn odds() -> Result<()> {
    let mut scenario: Scenario = Scenario::from_toml(Shipped::find(EXAMPLES, "risk")?.text, Path::new(""))?;
    let (): () = scenario.set("Red.health=1")?;
    scenario.set("Blue.health=1")?;
    let (_, warnings): (&str, Vec<String>) = (scenario.title(), scenario.warnings());
    assert!(warnings.is_empty());
    assert_eq!(certain()?.files().collect::<Vec<&Path>>().len(), 2);

    let odds: Odds = scenario.odds(&Options::new().exact().memory(1_u64 << 24))?;
    assert_near(odds.wins["attacker"].p, 15.0 / 36.0);
    has_every_form(&odds);
    fields!(odds => Odds {
        method: Method, runs: Option<u64>, seed: Option<u64>, wins: IndexMap<String, Probability>, draw: Probability,
        unfinished: Probability, cut_off: Probability, measures: IndexMap<String, Option<Measure>>,
        units: Vec<UnitOdds>, rounds: Option<Distribution>, partial: bool, warnings: Vec<String>,
    });
    fields!(odds.draw => Probability { p: f64, low: f64, high: f64 });
    fields!(odds.rounds.clone().unwrap() => Distribution {
        mean: f64, low: f64, high: f64, histogram: Vec<(f64, f64)>, omitted: f64,
    });
    fields!(odds.units[0] => UnitOdds {
        id: String, name: String, side: String, survives: Option<Probability>, health: Option<Distribution>,
        tallies: IndexMap<String, Option<Mean>>,
    });

    let options = Options::default().runs(10_u64).seed(7_u64).threads(1_usize).max_steps(100_u64);
    let sampled = certain()?.odds(&options)?;
    assert_eq!((odds.method, sampled.method, sampled.seed), (Method::Exact, Method::Sampled, Some(7)));
    let (lives, left) = (sampled.measures["lives"].clone().unwrap(), sampled.measures["left"].clone().unwrap());
    assert!(matches!(lives, Measure::Chance(Probability { p: 1.0, .. })));
    assert!(matches!(left, Measure::Amount(Distribution { mean: 2.0, .. })) && left.value() == 2.0_f64);
    Ok(())
}

#[test]
fn a_monitor_hears_of_progress_and_can_stop_a_job() -> Result<()> {
    let heard = Arc::new(AtomicBool::new(false));
    let hears = heard.clone();
    let options = Options::new().within(0.0001_f64).monitor(move |progress: Progress| {
        fields!(progress => Progress { unit: &'static str, done: u64, total: Option<u64> });
        hears.store(true, Ordering::Relaxed);
        false
    });
    match Scenario::load("risk")?.odds(&options) {
        Ok(odds) => assert!(odds.partial),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Interrupted),
    }
    assert!(heard.load(Ordering::Relaxed));
    Ok(())
}

#[test]
fn replays_and_wars() -> Result<()> {
    let replay: Replay = certain()?.replay(1_u64, &Options::new())?;
    assert_eq!(certain()?.replay_where("lives", 3_u64, &Options::new())?.run, 3);
    has_every_form(&replay);
    fields!(replay => Replay {
        seed: u64, run: u64, outcome: Outcome, winner: Option<String>, rounds: u64, measures: IndexMap<String, Value>,
        units: Vec<UnitStory>, log: Vec<Line>, omitted_lines: u64, warnings: Vec<String>, error: Option<Error>,
    });
    fields!(replay.units[0] => UnitStory {
        id: String, name: String, side: String, health: i64, survives: bool, tallies: IndexMap<String, i64>,
        history: Vec<(u64, i64)>,
    });
    fields!(replay.log[0] => Line { round: u64, kind: LineKind, unit: Option<usize>, text: String });
    let _ = ([Outcome::Draw, Outcome::CutOff, Outcome::Failed], [LineKind::Mark, LineKind::Fall, LineKind::Rise]);
    assert_eq!((replay.outcome, replay.log[0].kind), (Outcome::Win, LineKind::Log));

    let path = Path::new(CASES).join("war/ready-elves.in");
    let mut war: War = War::parse(std::fs::read_to_string(&path).unwrap(), "elves")?;
    assert_eq!(War::load(&path)?.to_toml(true).lines().count(), war.to_toml(true).lines().count());
    let (): () = war.set("revive_living=false")?;
    let mut result = Vec::new();
    let written: io::Result<()> = War::write_result(&war.fight(false, &Options::new())?, &mut result);
    assert!(written.is_ok() && result == std::fs::read(path.with_extension("out")).unwrap());
    Ok(())
}

#[test]
fn studies() -> Result<()> {
    let (scenario, options) = (certain()?, Options::new().exact());
    let sweep: Sweep = scenario.sweep(&["A.health=1..3"], &options)?;
    has_every_form(&sweep);
    fields!(sweep => Sweep { seed: u64, points: Vec<Point>, partial: bool, warnings: Vec<String> });
    fields!(sweep.points[0] => Point { set: Settings, odds: Option<Odds>, error: Option<String> });
    let set: &IndexMap<String, Value> = &sweep.points[2].set;
    assert!(set["A.health"] == 3 && sweep.to_csv().starts_with("A.health,kind"));

    let tuning: Tuning = scenario.tune(&["A.health=1..5".to_owned()], &["left=4"], &options)?;
    has_every_form(&tuning);
    fields!(tuning => Tuning {
        seed: u64, best: Best, reached: bool, goals: Vec<Goal>, space: f64, tried: Vec<Trial>, total_runs: u64,
        partial: bool, warnings: Vec<String>,
    });
    fields!(tuning.best => Best { set: Settings, odds: Odds });
    fields!(tuning.goals[0] => Goal { name: String, target: f64, tolerance: f64, value: Option<Mean> });
    fields!(tuning.tried[0] => Trial { set: Settings, values: Vec<f64>, runs: Option<u64> });
    assert!(tuning.reached && tuning.best.set["A.health"] == 4);

    let advice: Advice = scenario.advise("left", Some("1"), &options)?;
    has_every_form(&advice);
    fields!(advice => Advice {
        name: String, method: Method, runs: Option<u64>, seed: Option<u64>, base: Mean, changes: Vec<Change>,
        partial: bool, warnings: Vec<String>,
    });
    fields!(advice.base => Mean { mean: f64, low: f64, high: f64 });
    fields!(advice.changes[0] => Change { set: Settings, from: Value, delta: Probability });
    assert_near(advice.changes[0].delta.p, 1.0);

    let own = Path::new(CASES).join("released/own");
    let mut tournament = Tournament::load(own.join("certain.csv"), Some(&own.join("certain.rules")), Some("cost=2"))?;
    let (): () = tournament.set("divisor=1")?;
    assert_eq!(tournament.files().collect::<Vec<&Path>>().len(), 2);
    let matrix: Matrix = tournament.matrix(&options)?;
    has_every_form(&matrix);
    fields!(matrix => Matrix {
        seed: u64, ranking: Vec<Standing>, matches: Vec<Match>, partial: bool, warnings: Vec<String>,
    });
    fields!(matrix.ranking[0] => Standing {
        name: String, count: usize, score: f64, against: Vec<Option<f64>>, beats_all: bool, loses_to_all: bool,
    });
    fields!(matrix.matches[0] => Match {
        first: String, second: String, method: Method, runs: Option<u64>, first_wins: Probability,
        second_wins: Probability, draw: Probability, unfinished: Probability,
    });
    assert!(matrix.to_csv().starts_with("first,second"));
    Ok(())
}

#[test]
fn authoring() -> Result<()> {
    let shipped: [&'static [Shipped]; 3] = [RULES, EXAMPLES, LIBRARIES];
    let risk: Shipped = Shipped::find(shipped[0], "risk")?;
    fields!(risk => Shipped { name: &'static str, text: &'static str });
    let summary: &'static str = risk.summary();
    assert!(summary.contains("Risk"));

    let text: String = starter("risk")?;
    assert!(Scenario::from_toml(&text, "").is_ok());
    let own = Path::new(CASES).join("released/own");
    let checked: Checked = check(own.join("certain.csv"), Some(&own.join("certain.rules")))?;
    fields!(checked => Checked { summary: String, warnings: Vec<String> });
    let library: String = import_monsters(own.join("monsters.json"))?;
    assert!(library.contains("Bog Hound"));
    Ok(())
}

#[test]
fn errors() -> Result<()> {
    let loaded: std::result::Result<Scenario, Error> = Scenario::from_toml("rules = 'risk'\nsids = 1", "");
    let error = loaded.unwrap_err();
    let (message, _, styled): (&str, &[String], String) = (error.message(), error.hints(), error.to_ansi());
    let place: Option<(&str, usize, usize)> = error.place();
    assert!(matches!(place, Some((_, 2, 1))) && styled.contains(message) && error.kind() == ErrorKind::Input);

    let too_large = Scenario::load("party")?.odds(&Options::new().exact().memory(1 << 20)).unwrap_err();
    let not_found = certain()?.replay_where("A.health > 2", 1, &Options::new()).unwrap_err();
    assert_eq!((too_large.kind(), not_found.kind()), (ErrorKind::TooLarge, ErrorKind::NotFound));
    Ok(())
}
