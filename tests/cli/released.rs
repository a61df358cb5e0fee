//! What each release did, and every later version must. `tests/cases/released/README.md` describes the files.

use std::collections::BTreeSet;
use std::fs;
use std::process::Output;

use serde_json::{Map, Value};
use tempfile::TempDir;

use crate::*;

const GAMES: [&str; 7] = ["d20", "gamebook", "gauntlet", "middle-earth", "risk", "salvo", "wesnoth"];

#[test]
fn scenarios_of_the_built_in_rules_keep_their_answers() {
    check_answers(&Cases::copied(), "built-in");
}

#[test]
fn saved_copies_of_the_built_in_rules_keep_their_answers() {
    let cases = Cases::copied();
    for file in fs::read_dir(cases.folder("built-in")).unwrap() {
        let path = file.unwrap().path();
        let mut text = fs::read_to_string(&path).unwrap();
        for game in GAMES {
            text = text.replace(&format!("\"{game}\""), &format!("\"../copies/{game}.rules\""));
        }
        if text.contains("like = ") {
            text.insert_str(0, "library = \"../copies/d20.toml\"\n");
        }
        fs::write(path, text).unwrap();
    }
    check_answers(&cases, "built-in");
}

#[test]
fn rules_and_libraries_of_users_keep_their_answers() {
    check_answers(&Cases::copied(), "own");
}

#[test]
fn files_of_f88e4d9_keep_their_answers() {
    check_answers(&Cases::copied(), "f88e4d9");
}

/// These are too large to solve, and a seed may give other fights in another version.
#[test]
fn examples_of_f88e4d9_open_with_the_built_in_rules_and_with_saved_copies() {
    let cases = Cases::copied();
    let folder = cases.folder("f88e4d9");
    for example in ["white-dragon", "sunken-temple", "autobattler", "axis-allies", "deckbuilder", "wargame"] {
        let text = fs::read_to_string(folder.join(format!("{example}.toml"))).unwrap();
        let game = text.lines().find_map(|line| line.strip_prefix("rules = ")).unwrap().trim_matches('"');
        let library = match game {
            "d20" => "library = ['copies/classes.toml', 'copies/spells.toml', 'd20/monsters']\n".to_owned(),
            "salvo" => String::new(),
            _ => format!("library = 'copies/{game}.toml'\n"),
        };
        let copied = text.replace(&format!("rules = \"{game}\""), &format!("{library}rules = 'copies/{game}.rules'"));
        fs::write(folder.join("copied.toml"), copied).unwrap();
        for file in [example, "copied"] {
            let run = cases.run(current(), "f88e4d9", &format!("odds {file}.toml --runs 3"));
            assert!(run.status.success(), "{example}, {file}: {}", String::from_utf8_lossy(&run.stderr));
        }
    }
}

#[test]
fn no_command_flag_key_column_or_exit_code_is_lost() {
    let cases = Cases::copied();
    let facts = |program: &Path, call: &str| interface(&cases, program, call);
    for (call, recorded) in
        recording("own/interface.txt", |release, call| Vec::from_iter(facts(release, call)).join(" "))
    {
        let found = facts(current(), &call);
        let lost: Vec<_> = recorded.split(' ').filter(|fact| !found.contains(*fact)).collect();
        assert!(lost.is_empty(), "`{call}` has lost {lost:?}. It gives {found:?}");
    }
}

fn current() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_warodds"))
}

fn original(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(path)
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// A copy of the cases, in which calls can write files.
struct Cases(TempDir);

impl Cases {
    fn copied() -> Self {
        let root = tempfile::tempdir().unwrap();
        for folder in ["released", "war"] {
            copy_folder(&original(folder), &root.path().join(folder));
        }
        Self(root)
    }

    fn folder(&self, name: &str) -> PathBuf {
        self.0.path().join("released").join(name)
    }

    /// Single quotes in `call` keep an argument together.
    fn run(&self, program: &Path, folder: &str, call: &str) -> Output {
        let mut command = Command::new(program);
        for (place, part) in call.split('\'').enumerate() {
            let is_quoted = place % 2 == 1;
            command.args(if is_quoted { vec![part] } else { part.split_whitespace().collect() });
        }
        command.current_dir(self.folder(folder)).output().unwrap()
    }
}

/// Each call of a file, with the line that the release gave for it. `record` makes that line for a new call.
fn recording(file: &str, record: impl Fn(&Path, &str) -> String) -> Vec<(String, String)> {
    // Two tests read one file, and only one may record in it.
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    let path = original("released").join(file);
    let text = fs::read_to_string(&path).unwrap();
    let (mut calls, mut renewed) = (Vec::new(), String::new());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        renewed += &format!("{line}\n");
        let Some(call) = line.strip_prefix("$ ") else { continue };
        let recorded = match lines.next_if(|next| !next.starts_with(['$', '#'])) {
            Some(recorded) => recorded.to_owned(),
            None => {
                let release = std::env::var_os("WARODDS_RELEASE");
                record(Path::new(&release.expect("a new call needs WARODDS_RELEASE")), call)
            }
        };
        renewed += &format!("{recorded}\n");
        calls.push((call.to_owned(), recorded));
    }
    if !renewed.lines().eq(text.lines()) {
        fs::write(path, renewed).unwrap();
    }
    assert!(!calls.is_empty(), "{file} has no calls");
    calls
}

fn check_answers(cases: &Cases, folder: &str) {
    let solve = |program: &Path, call: &str| -> Value {
        let run = cases.run(program, folder, &format!("odds {call} --exact --json"));
        assert!(run.status.success(), "`{call}` fails:\n{}", String::from_utf8_lossy(&run.stderr));
        serde_json::from_slice(&run.stdout).unwrap()
    };
    let record = |release: &Path, call: &str| figures(&solve(release, call)).to_string();
    for (call, recorded) in recording(&format!("{folder}/answers.txt"), record) {
        let report = solve(current(), &call);
        for (pointer, answer) in serde_json::from_str::<Map<String, Value>>(&recorded).unwrap() {
            let (found, answer) = (report.pointer(&pointer).and_then(Value::as_f64), answer.as_f64().unwrap());
            let is_near = found.is_some_and(|found| (found - answer).abs() <= 1e-10 * answer.abs().max(1.0));
            assert!(is_near, "`{call}`: {pointer} is {found:?}, and was {answer}");
        }
    }
}

/// Enough of a report to notice a change: its chances and means that are not 0, with only the first and last unit's.
fn figures(report: &Value) -> Value {
    let last = format!("/units/{}/health", report["units"].as_array().unwrap().len() - 1);
    let mut figures = Map::new();
    for (pointer, value) in leaves(report, "", |place| place.to_string()) {
        let is_wanted =
            !pointer.starts_with("/units/") || pointer.starts_with("/units/0/") || pointer.starts_with(&last);
        if is_wanted && (pointer.ends_with("/p") || pointer.ends_with("/mean")) && value != 0.0 {
            let rounded: f64 = format!("{:.11e}", value.as_f64().unwrap()).parse().unwrap();
            figures.insert(pointer, rounded.into());
        }
    }
    figures.into()
}

/// Every plain value and empty list in some JSON, by its path. `index` writes a place in a list.
fn leaves<'a>(value: &'a Value, path: &str, index: fn(usize) -> String) -> Vec<(String, &'a Value)> {
    let parts: Vec<(String, &Value)> = match value {
        Value::Object(pairs) => pairs.iter().map(|(key, part)| (key.clone(), part)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(place, item)| (index(place), item)).collect(),
        _ => Vec::new(),
    };
    if parts.is_empty() {
        return vec![(path.to_owned(), value)];
    }
    parts.into_iter().flat_map(|(key, part)| leaves(part, &format!("{path}/{key}"), index)).collect()
}

/// What a script could rely on in a call, as words.
fn interface(cases: &Cases, program: &Path, call: &str) -> BTreeSet<String> {
    let run = cases.run(program, "own", call);
    let printed = String::from_utf8(run.stdout).unwrap();
    let mut facts = BTreeSet::from([format!("exit={}", run.status.code().unwrap())]);
    if run.status.success() {
        facts.insert(if printed.is_empty() { "silent" } else { "prints" }.to_owned());
    }
    if call.ends_with("--help") {
        let words = printed.split(|letter: char| letter != '-' && !letter.is_alphabetic());
        facts.extend(words.filter(|word| word.starts_with("--")).map(str::to_owned));
    }
    if call.contains("--json") {
        let report: Value = serde_json::from_str(&printed).unwrap_or_default();
        facts.insert(format!("warnings:{}", kind(&report["warnings"])));
        for (path, value) in leaves(&report, "", |_| "*".to_owned()) {
            if !path.starts_with("/warnings") {
                facts.insert(format!("{path}:{}", kind(value)));
            }
        }
    }
    for name in call.split(' ').filter(|word| word.starts_with("out.")) {
        let path = cases.folder("own").join(name);
        let Ok(written) = fs::read_to_string(&path) else { continue };
        fs::remove_file(path).unwrap();
        facts.insert(format!("writes={name}"));
        if name.ends_with(".csv") {
            let columns = written.lines().next().unwrap().split(',');
            facts.extend(columns.enumerate().map(|(place, column)| format!("column{}={column}", place + 1)));
        }
    }
    facts
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::Number(_) => "number",
        Value::String(_) => "text",
        Value::Array(_) => "list",
        Value::Object(_) => "table",
    }
}
