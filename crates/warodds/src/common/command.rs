//! All that the library knows of the command: how its flags are spelt, and the messages that name them.

use super::text::shell_word;

/// An input of a job by its name, such as `seed`, and its value unless it is a switch.
pub(crate) type Input = (&'static str, Option<String>);

pub(crate) fn flag(name: &str) -> String {
    format!("--{name}")
}

/// The inputs as flags, quoted for a shell.
pub(crate) fn flags(inputs: &[Input]) -> String {
    let mut words = Vec::new();
    for (name, value) in inputs {
        words.push(flag(name));
        words.extend(value.as_deref().map(shell_word));
    }
    words.join(" ")
}

pub(crate) fn line(verb: &str, files: &[&str], inputs: &[Input]) -> String {
    let start = format!("warodds {verb} {}", files.iter().map(|file| shell_word(file)).collect::<Vec<_>>().join(" "));
    if inputs.is_empty() { start } else { format!("{start} {}", flags(inputs)) }
}

pub(crate) fn roll(expressions: &[&str]) -> String {
    let guard = if expressions.iter().any(|dice| dice.starts_with('-')) { " --" } else { "" };
    format!("warodds roll{guard} {}", expressions.iter().map(|dice| shell_word(dice)).collect::<Vec<_>>().join(" "))
}

pub(crate) const NAME_THE_RULES: &str = "this library does not name its rules: give them with --rules";
pub(crate) const STATS_NOT_CHECKED: &str = "its stats were not checked: name its rules with --rules";
pub(crate) const SAMPLE_FOR_A_RUN: &str = "with `--runs`, the error names a run to replay";
pub(crate) const SAMPLE_OR_ALLOW_MEMORY: &str =
    "sample it with `--within 0.1%` or `--runs N`, or allow more with `--memory`";
pub(crate) const SEARCH_OR_ALLOW_MEMORY: &str =
    "search for the best play with `--think 1000`, or allow more with `--memory`";
pub(crate) const THINK_NEEDS_BEST: &str = "--think is for a side that plays best: name one with --best";
pub(crate) const THINK_IS_NOT_EXACT: &str = "a search is never exact: give --think or --exact, and not both";
pub(crate) const AIM_NEEDS_BEST: &str =
    "--maximise and --minimise are for a side that plays best: name one with --best";
pub(crate) const SHRINK_SECRETS: &str = "a game with secrets is never searched, since a search would see them. Each of its \
    histories is a state, so give it fewer rounds, cards or options, and a limit on any loop, or allow more with `--memory`";
pub(crate) const PLAN_NEEDS_BEST: &str = "`plan` needs a side that plays best, as in --best heroes";
pub(crate) const SOLVE_TO_TELL: &str = "as a measure, `odds --exact` tells whether it can happen at all";
pub(crate) const RAISE_STEPS: &str = "raise --max-steps if it is only long";
pub(crate) const RAISE_STEPS_OR_SOLVE: &str =
    "raise --max-steps if they are only long, or try --exact to prove them endless";
pub(crate) const RAISE_OR_LOWER_STEPS: &str = "raise --max-steps if they are only long, or lower it to save time";
pub(crate) const SAMPLE_FURTHER: &str = "--within 0.1%";
pub(crate) const CHECK_LISTS_ALL: &str = "`warodds check` lists every error";
pub(crate) const ADD_MOVES: &str =
    "add moves, or predict the war with `warodds import war --no-moves` and `warodds odds`";
pub(crate) const VARY_SOMETHING: &str = "this study needs something to vary, as in --vary Hero.health=20..40";
pub(crate) const FEWER_UNITS: &str =
    "a matrix takes up to 500 units: pick some with --units, by name or as in --units \"cost<=100\"";
pub(crate) const COMPARE_WITH_SOMETHING: &str =
    "`compare` needs a second scenario, or a change to the first, as in --with Hero.health=40";
pub(crate) const FIGHTS_ARE_SAMPLED: &str = "exact odds have no single fights: give --runs or --within";
pub(crate) const ONLY_KNOBS: &str = "These are the knobs that the rules mark. --all tries every value.";
pub(crate) const VARY_UNITS: &str = "vary a stat of every unit or of one, as in --vary \"*.health=-50%..+50%\"";
pub(crate) const FEWER_TO_BALANCE: &str = "pick some with --units, by name or as in --units \"cost<=100\"";
pub(crate) const COUNT_ALIKE: &str = "give units that are alike one name and a `count`";
pub(crate) const NAME_THE_COLUMN: &str = "say which column of the library to rate it by, as in --by cost";
pub(crate) const PICK_KNOWN_UNITS: &str =
    "--among picks the units to rate it against, as in --among \"library=units.csv\"";
pub(crate) const HOW_TO_FILL: &str = "name a side and a filter, as in --fill \"monsters=* where creature=undead\"";
pub(crate) const HOW_TO_GROUP: &str = "name a stat of a unit and up to 20 values, as in --each wave=1..3";
pub(crate) const GIVE_A_GOAL: &str = "`tune` needs a goal, as in --goal heroes=75%";

pub(crate) fn how_to_replay(seed: u64, run: u64) -> String {
    format!("this happens in run {run} of seed {seed}: `warodds replay` with `--seed {seed} --run {run}` shows how")
}

pub(crate) fn how_to_start(rules: &str) -> String {
    format!("`warodds new {rules}` prints a scenario for it")
}

pub(crate) fn how_to_map(stat: &str) -> String {
    format!(
        "say which column has it: `library = [{{ file = \"…\", columns = {{ {stat} = \"HEADER\" }} }}]` in a scenario, or \
         `--column {stat}=HEADER` for `matrix` and `check`"
    )
}
