//! The library, tested through its public interface. One program holds all the tests, so that it links once.

mod amendments;
mod assumptions;
mod autobattler;
mod best_cycles;
mod best_play;
mod characters;
mod collections;
mod comparing;
mod conditions;
mod creatures;
mod credit;
mod d20;
mod d20_builds;
mod d20_classes;
mod d20_day;
mod d20_encounters;
mod d20_features;
mod d20_ground;
mod d20_maps;
mod d20_monsters;
mod d20_monsters_2024;
mod d20_spells;
mod d20_spells_2024;
mod d20_traits;
mod debugging;
mod deckbuilder;
mod defaults;
mod effort;
mod errors;
mod estimates;
mod exact;
mod expectations;
mod formulas;
mod games;
mod guidance;
mod histograms;
mod intervals;
mod labels;
mod language;
mod layers;
mod libraries;
mod limits;
mod lineups;
mod maps;
mod modules;
mod monster_sources;
mod monsters;
mod named_records;
mod names;
mod own_json;
mod own_options;
mod parts;
mod picks;
mod presentation;
mod pricing;
mod rating;
mod reals;
mod released;
mod reports;
mod roll;
mod rosters;
mod running;
mod scenarios;
mod secrets;
mod sheets;
mod shortlists;
mod standstills;
mod studies;
mod summons;
mod tables;
mod tallies;
mod together;
mod traits;
mod unused;
mod variables;
mod wahapedia;
mod wargame;
mod workbooks;

use warodds::{Odds, Options, Result, Scenario};

/// Loads the first of some files, which are written to a new folder.
fn load(files: &[(&str, &[u8])]) -> Result<Scenario> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    Scenario::load(folder.path().join(files[0].0))
}

/// A scenario of some rules. `rest` is all of it but the `rules` line.
fn custom(rules: &str, rest: &str) -> Result<Scenario> {
    load(&[("fight.toml", format!("rules = 'game.rules'\n{rest}").as_bytes()), ("game.rules", rules.as_bytes())])
}

fn exact(scenario: &Scenario) -> Odds {
    scenario.odds(&Options::new().exact()).unwrap_or_else(|error| panic!("{error}"))
}

fn solved(toml: &str) -> Odds {
    exact(&Scenario::from_toml(toml, "").unwrap_or_else(|error| panic!("{error}")))
}

fn measure(odds: &Odds, name: &str) -> f64 {
    odds.measures[name].as_ref().unwrap().value()
}

/// The exact mean of `x` after `battle`, which may come with declarations before a line `---`.
fn mean_of_x(code: &str) -> f64 {
    let (declarations, battle) = code.split_once("\n---\n").unwrap_or(("", code));
    let rules = format!("{declarations}\nvar x = 0\nbattle {{\n{battle}\n}}");
    let scenario = custom(&rules, &format!("{PAIR}[measures]\nx = 'x'")).unwrap_or_else(|error| panic!("{error}"));
    measure(&exact(&scenario), "x")
}

/// What is said of some rules, when they are read or fought.
fn refusal(rules: &str, rest: &str) -> String {
    custom(rules, rest).and_then(|scenario| scenario.odds(&Options::new().exact())).unwrap_err().to_string()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-12 * expected.abs().max(1.0), "{found} is not {expected}");
}

const PAIR: &str = "[sides]\nus = [{ name = 'A', health = 10 }]\nthem = [{ name = 'B', health = 10 }]\n";
