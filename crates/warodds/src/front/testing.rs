//! Finds the scenarios to hold against their expectations, and the rules that have tests.

use std::path::{Path, PathBuf};

use super::host::{self, Disk};
use super::options::Options;
use crate::common::error::{Error, Result};
use crate::scenario::Scenario;
use crate::sources::files::LARGEST_DOCUMENT;
use crate::sources::loader::Loader;
use crate::sources::shipped::{self, Shipped};
use crate::study::expect::{self, Subject, result::TestRun};

const NO_EXPECT: &str = "this scenario has no `[expect]`";

/// Holds scenarios against their `[expect]`, each with `settings`, and runs the tests in rules files. A folder stands for
/// every such file below it.
///
/// Unless `options` has a seed, it is 1, so that the same files always get the same verdicts. A file that cannot be read or
/// fought has its error in the result, and the rest go on.
///
/// # Errors
/// If a folder cannot be read, or nothing has an `[expect]` or a test.
pub fn test(paths: &[impl AsRef<Path>], settings: &[String], options: &Options) -> Result<TestRun> {
    let (plan, mut files) = (options.with_usual_seed().plan([])?, Vec::<(PathBuf, bool)>::new());
    for path in paths.iter().map(AsRef::as_ref) {
        if host::is_folder(path) {
            let found = host::files_below(path, "toml")?.into_iter().filter(|file| may_be_a_scenario(file));
            let rules = host::files_below(path, "rules")?.into_iter().filter(|file| may_have_tests(file));
            files.extend(rules.chain(found).map(|file| (file, false)));
        } else {
            files.push((path.into(), true));
        }
    }
    let load = |path: &Path, is_named: bool| {
        let (mut loader, built_in) = (Loader::new(Disk), [shipped::RULES, shipped::MODULES].concat());
        // No built-in example has an `[expect]`, so a name that is both stands for the rules.
        let is_built_in =
            Shipped::named(&built_in, &path.to_string_lossy()).is_some() && !loader.has_file(Path::new(""), path);
        if is_built_in || loader.names_rules(path) {
            if is_named && !settings.is_empty() {
                return Err(Error::input("a test of the rules sets its own fight up, so it takes no settings"));
            }
            let opened = loader.open(path, Path::new(""), &built_in, None)?;
            return Ok(Subject::Rules(Box::new(loader), opened, is_named));
        }
        let mut scenario = Scenario::load(path)?;
        match scenario.expectations.is_empty() {
            true if is_named => return Err(expect::nothing_expected(NO_EXPECT)),
            true => {}
            false => settings.iter().try_for_each(|setting| scenario.set(setting))?,
        }
        Ok(Subject::Scenario(Box::new(scenario)))
    };
    let names: Vec<String> = paths.iter().map(|path| path.as_ref().display().to_string()).collect();
    let scenarios = files.iter().map(|(path, is_named)| (path.display().to_string(), load(path, *is_named)));
    expect::test(scenarios, &names.iter().map(String::as_str).collect::<Vec<_>>(), settings, &plan)
}

fn may_have_tests(path: &Path) -> bool {
    let starts_test = |line: &str| {
        line.trim_start().strip_prefix("test").is_some_and(|rest| rest.trim_start().starts_with(['"', '\'']))
    };
    host::read_text(path, LARGEST_DOCUMENT).is_ok_and(|text| text.split(['\n', '\r']).any(starts_test))
}

/// Libraries and other programs' files are passed over. One that cannot be read is not, so that its error shows.
fn may_be_a_scenario(path: &Path) -> bool {
    let Ok(text) = host::read_text(path, LARGEST_DOCUMENT) else { return true };
    let is_ours = |key: &str| ["sides", "expect"].iter().any(|ours| key.eq_ignore_ascii_case(ours));
    match text.parse::<toml::Table>() {
        Ok(table) => table.keys().any(|key| is_ours(key)),
        Err(_) => text.split(|c: char| !c.is_alphabetic()).any(is_ours),
    }
}

impl Scenario {
    /// As [`test()`], for this scenario alone.
    ///
    /// ```
    /// # use warodds::{Options, Scenario};
    /// let text = warodds::EXAMPLES[0].text.to_owned() + "[expect]\nheroes = '85%..95%'";
    /// assert!(Scenario::from_toml(&text, "")?.test(&Options::new())?.passed);
    /// # Ok::<(), warodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it has no `[expect]`.
    pub fn test(&self, options: &Options) -> Result<TestRun> {
        if self.expectations.is_empty() {
            return Err(expect::nothing_expected(NO_EXPECT));
        }
        let file = (self.name.clone(), Ok(Subject::Scenario(Box::new(self.clone()))));
        expect::test([file].into_iter(), &[&self.name], &self.settings, &options.with_usual_seed().plan([self])?)
    }
}
