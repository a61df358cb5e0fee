use serde_json::Value;

use crate::*;

#[test]
fn the_cases_have_their_known_answers_exactly_and_sampled() {
    for case in files("tests/cases/odds", "toml") {
        let answers: serde_json::Map<String, Value> =
            serde_json::from_slice(&std::fs::read(case.with_extension("json")).unwrap()).unwrap();
        for method in [&["--exact"][..], &["--runs", "50k", "--seed", "1", "--max-steps", "5000"]] {
            let report: Value =
                serde_json::from_str(&output(&[&["odds", case.to_str().unwrap(), "--json"], method].concat())).unwrap();
            for (pointer, answer) in answers.iter().filter_map(|(pointer, answer)| Some((pointer, answer.as_f64()?))) {
                let figure = report.pointer(pointer.rsplit_once('/').unwrap().0).unwrap();
                let width = figure["high"].as_f64().unwrap() - figure["low"].as_f64().unwrap();
                let (found, allowance) = (
                    report.pointer(pointer).unwrap().as_f64().unwrap(),
                    if method.len() == 1 { 0.0 } else { 1.25 * width },
                );
                assert!(
                    (found - answer).abs() <= allowance + 1e-12 * answer.abs().max(1.0),
                    "{case:?} {method:?} {pointer}: {found}"
                );
            }
        }
    }
}

#[test]
fn output_is_the_same_on_1_2_and_8_threads() {
    for (example, method) in [("dragon-rescue", "--runs=300k"), ("party", "--within=1%")] {
        let run = |threads| output(&["odds", example, method, "--seed", "4", "--json", "--threads", threads]);
        assert!(run("1") == run("2") && run("1") == run("8"));
    }
}

#[test]
fn cut_off_fights_are_counted_and_the_warning_names_the_flag() {
    let run = warodds()
        .args(["odds", "dragon-rescue", "--runs", "100", "--max-steps", "5", "--json"])
        .assert()
        .success()
        .get_output()
        .clone();
    let report: Value = serde_json::from_slice(&run.stdout).unwrap();
    assert!(report["cut_off"]["p"] == 1.0 && report["unfinished"]["p"] == 1.0 && report["rounds"].is_null());
    assert!(String::from_utf8(run.stderr).unwrap().contains("--max-steps"));
}

#[test]
fn a_pipe_gets_no_colour() {
    assert!(!output(&["odds", "risk"]).contains('\u{1b}'));
    assert!(
        warodds()
            .args(["odds", "risk"])
            .env_remove("NO_COLOR")
            .env("CLICOLOR_FORCE", "1")
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    );
}

#[test]
fn wrong_calls_exit_2_and_other_failures_1() {
    let calls: [(&[&str], i32); 7] = [
        (&["odds", "dragon"], 2),
        (&["odds", "risk", "--runs", "0"], 2),
        (&["odds", "risk", "--exact", "--runs", "5"], 2),
        (&["replay", "risk", "--run", "0"], 2),
        (&["check", "Cargo.toml"], 2),
        (&["odds", "party", "--exact"], 1),
        (&["odds", "risk", "--html", "no/such/folder.html"], 1),
    ];
    calls.into_iter().for_each(|(arguments, code)| drop(warodds().args(arguments).assert().code(code)));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    let command = || std::process::Command::new(env!("CARGO_BIN_EXE_warodds"));
    let full = command().args(["odds", "risk"]).stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert!(full.status.code() == Some(1) && String::from_utf8(full.stderr).unwrap().contains("cannot write"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = command().args(["rules", "d20"]).stdout(writer).output().unwrap();
    assert!(closed.status.success() && closed.stderr.is_empty());
}
