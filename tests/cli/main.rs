//! The command, run as a user runs it.

mod odds;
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
