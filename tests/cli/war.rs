use std::fs;

use crate::*;

const REVIVALS: &str = "tests/cases/war/revivals.in";

fn matches_every_output(folder: &str) {
    for expected in files(folder, "out") {
        let stem = expected.file_stem().unwrap().to_str().unwrap();
        let (name, param) = stem.split_once('.').unwrap_or((stem, ""));
        let params = ["revive_living", "revival_resets_skill"]
            .into_iter()
            .filter(|&known| param == known || param == "both-params");
        let mut command = warodds();
        command
            .arg("war")
            .arg(expected.with_file_name(format!("{name}.in")))
            .args(params.map(|param| format!("--set={param}=true")));
        command.assert().success().stdout(fs::read(&expected).unwrap());
    }
}

#[test]
fn wars_match_their_outputs_byte_for_byte() {
    matches_every_output("tests/cases/war");
}

#[test]
#[ignore = "reads the course's test files, which are not part of this project"]
fn the_courses_wars_match_byte_for_byte() {
    matches_every_output("../shared/cases/war");
}

fn clean() -> String {
    fs::read_to_string(REVIVALS).unwrap().replace('\r', "")
}

/// Runs `war` over an old output file. Gives what that file then holds, the exit code and standard error.
fn fight(input: &[u8]) -> (String, i32, String) {
    let folder = tempfile::tempdir().unwrap();
    let [from, to] = ["war.in", "war.out"].map(|name| folder.path().join(name));
    fs::write(&from, input).and(fs::write(&to, "old")).unwrap();
    let run = warodds().arg("war").args([&from, &to]).output().unwrap();
    (fs::read_to_string(to).unwrap(), run.status.code().unwrap(), String::from_utf8(run.stderr).unwrap())
}

#[test]
fn untidy_files_give_the_same_result() {
    let (clean, expected) = (clean(), output(&["war", REVIVALS]));
    let rounds: usize = expected.lines().nth(1).unwrap().parse().unwrap();
    let forms: [Vec<u8>; 5] = [
        format!("\u{feff}{}", clean.replace('\n', " \r\n\r\n")).into(),
        clean.replace(' ', "\t").trim_end().into(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        clean.replace("SPECIAL", "Special").replace("NO-", "no-").replace("Hobbit", "HOBBIT").into(),
        clean.lines().take(11 + rounds).collect::<Vec<_>>().join("\n").into(),
    ];
    forms.iter().for_each(|form| assert_eq!(fight(form), (expected.clone(), 0, String::new())));
    // Oz is last of his community in byte order, and so is 王.
    assert_eq!(fight(clean.replace("Oz", "王").as_bytes()).0, expected.replace("Oz", "王"));
}

#[test]
fn bad_files_exit_2_with_the_line_and_leave_the_old_output() {
    let cases = [
        ("600", "many", 1, "not a whole number"),
        ("Jo Hobbit", "Jo Hobit", 2, "did you mean `Hobbit`?"),
        ("8 11 136", "8 11 0", 2, "at least 1"),
        ("8 11 136", "8 11 99999999999999999999", 2, "too large"),
        ("Ash Dwarfs", "Jo Dwarfs", 3, "name `Jo` twice"),
        ("Ash Dwarfs", "Ash hobbit", 3, "kind `hobbit` twice"),
        ("Jo Eli SPECIAL", "Eli Jo SPECIAL", 12, "must be from Community-1"),
        ("Jo Eli SPECIAL", "Joe Eli SPECIAL", 12, "did you mean `Jo`?"),
        ("Jo Eli SPECIAL", "Jo Eli SPECAIL", 12, "no flag"),
    ];
    let short = clean().lines().take(20).collect::<Vec<_>>().join("\n");
    let inputs = cases.map(|(from, to, line, cause)| (clean().replacen(from, to, 1), line, cause));
    for (input, line, cause) in
        inputs.into_iter().chain([(short, 20, "run out after 9 rounds"), (String::new(), 1, "empty")])
    {
        let (written, code, error) = fight(input.as_bytes());
        assert!(
            written == "old" && code == 2 && error.contains(cause) && error.contains(&format!("war.in:{line}:")),
            "{error}"
        );
    }
}

#[test]
fn an_imported_war_is_the_same_war_and_without_moves_a_prediction() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("war.toml");
    let odds = |import: &[&str]| {
        fs::write(&path, output(&[&["import", "war", REVIVALS], import].concat())).unwrap();
        serde_json::from_str::<serde_json::Value>(&output(&[
            "odds",
            path.to_str().unwrap(),
            "--json",
            if import.is_empty() { "--exact" } else { "--runs=200" },
        ]))
        .unwrap()
    };
    let (scripted, expected) = (odds(&[]), output(&["war", REVIVALS]));
    assert_eq!(scripted["wins"][expected.lines().next().unwrap()]["p"], 1.0);
    assert_eq!(scripted["rounds"]["histogram"][0][0].to_string(), expected.lines().nth(1).unwrap());
    assert!(odds(&["--no-moves"])["rounds"]["histogram"].as_array().unwrap().len() > 1);
}

#[test]
fn no_output_replaces_the_input_or_another_output() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(REVIVALS, folder.path().join("w.in")).unwrap();
    for outputs in [&["./w.in"][..], &["--html", "w.in"], &["out", "--html", "out"]] {
        warodds().current_dir(&folder).args(["war", "w.in"]).args(outputs).assert().code(2);
    }
    assert_eq!(fs::read(folder.path().join("w.in")).unwrap(), fs::read(REVIVALS).unwrap());
}
