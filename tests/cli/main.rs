//! The command, run as a user runs it.

mod embedding;
mod odds;
mod released;
mod war;

use std::path::{Path, PathBuf};

use assert_cmd::Command;

fn warodds() -> Command {
    Command::new(env!("CARGO_BIN_EXE_warodds"))
}

fn output(arguments: &[&str]) -> String {
    String::from_utf8(warodds().args(arguments).assert().success().get_output().stdout.clone()).unwrap()
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> = entries.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    assert!(!found.is_empty(), "{folder} has no .{extension} files");
    found
}

#[test]
fn the_transcripts_in_the_docs_are_what_the_commands_print() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}

#[test]
fn no_output_replaces_a_file_that_was_read() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = [
        ("s.toml", "rules = 'a.rules'\nlibrary = 'u.csv'\n[sides]\na = [{ like = 'X' }]\nb = [{ like = 'Y' }]".into()),
        ("a.rules", "extends \"b.rules\"".into()),
        ("b.rules", output(&["rules", "risk"])),
        ("u.csv", "name,health\nX,1\nY,2".into()),
        ("w.in", std::fs::read_to_string(&files("tests/cases/war", "in")[0]).unwrap()),
    ];
    inputs.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    for call in [
        "odds s.toml --html ./s.toml",
        "odds s.toml --csv u.csv",
        "roll d6 --csv new --html ./new",
        "replay s.toml --html b.rules",
        "sweep s.toml --vary X.health=1,2 --csv u.csv",
        "sweep s.toml --vary X.health=1,2 --csv new --html ./new",
        "matrix u.csv --rules a.rules --html a.rules",
        "war w.in w.in",
    ] {
        let refusal = warodds().current_dir(&folder).args(call.split(' ')).assert().code(2);
        assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("would be overwritten"), "{call}");
    }
    inputs
        .iter()
        .for_each(|(name, text)| assert_eq!(&std::fs::read_to_string(folder.path().join(name)).unwrap(), text));
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    for page in ["missing/page.html", ".", "new/"] {
        let call = ["odds", "dragon-rescue", "--runs=1", "--html", page];
        let refusal = warodds().current_dir(&folder).args(call).assert().code(1).stdout("");
        assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("cannot write to"), "{page}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_war_prints_no_control_character_of_a_name() {
    let (folder, war) =
        (tempfile::tempdir().unwrap(), std::fs::read_to_string(&files("tests/cases/war", "in")[0]).unwrap());
    let name = war.lines().nth(1).unwrap().split(' ').next().unwrap();
    let path = |file: &str| folder.path().join(file).display().to_string();
    std::fs::write(path("w.in"), war.replace(name, "A\u{1b}[2J\u{9b}\"\u{202e}")).unwrap();
    let (result, scenario) = (output(&["war", &path("w.in")]), output(&["import", "war", &path("w.in")]));
    assert!(!(result + &scenario).contains(['\u{1b}', '\u{9b}', '\u{202e}']));
    std::fs::write(path("s.toml"), scenario).unwrap();
    assert!(output(&["odds", &path("s.toml"), "--json"]).contains(r#"A\u001b[2J\u009b\"\u202e"#));
}

#[test]
fn neither_show_nor_a_wrong_argument_prints_a_control_character() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = "rules = 'deckbuilder'\ncards = [{ name = \"c\\u009bd\" }]\n[sides]\n\
                    a = { name = 'x', health = 3, deck = { \"c\\u009bd\" = 2 } }\nb = { name = 'y', health = 3 }";
    std::fs::write(folder.path().join("s.toml"), scenario).unwrap();
    for call in ["show s.toml", "odds s.toml --runs a\u{9b}b", "odds s.toml --a\u{9b}b", "a\u{9b}b", "roll d6 -\u{9b}"]
    {
        let run = warodds().current_dir(&folder).args(call.split(' ')).output().unwrap();
        let printed = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
        assert!(!printed.contains('\u{9b}') && printed.contains("9b"), "{call}: {printed}");
    }
}

#[test]
fn an_error_names_the_flag_that_has_it() {
    for (call, flag) in
        [("compare risk --with Red.helth=1", "--with"), ("compare risk risk --set Red.helth=1", "--set")]
    {
        let refusal = warodds().args(call.split(' ')).assert().code(2);
        assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains(&format!("--> {flag}:")), "{call}");
    }
}

#[test]
fn test_exits_1_for_a_failure_and_2_for_a_file_with_an_error() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.toml"), output(&["examples", "risk"]) + "[expect]\nattacker = '70%..75%'")
        .unwrap();
    for (call, code) in [
        ("test .", 0),
        ("test a.toml --runs 10", 0),
        ("test . --set Red.health=1", 1),
        ("test . b.toml", 2),
        ("test . --csv a.toml", 2),
    ] {
        warodds().current_dir(&folder).args(call.split(' ')).assert().code(code);
    }
}
