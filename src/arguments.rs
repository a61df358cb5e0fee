//! The command line.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};
use warodds::Options;

use crate::amounts::{bytes, count, points};

/// Combat odds for any turn-based game: who wins, how a fight unfolds, and what to change.
#[derive(Parser)]
#[command(
    name = "warodds",
    bin_name = "warodds",
    version,
    max_term_width = 110,
    after_help = "Try: warodds odds dragon-rescue"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Who wins, and how often
    Odds {
        #[command(flatten)]
        fight: Fight,
        /// Also print the histogram of a numeric measure, of rounds, or of a unit's health: Timmy.health
        #[arg(long = "histogram", value_name = "NAME")]
        histograms: Vec<String>,
        /// Also write CSV with a row for each fight to this file [default runs: 10,000]
        #[arg(long, value_name = "FILE", conflicts_with_all = ["exact", "histograms"])]
        fights: Option<PathBuf>,
        #[command(flatten)]
        forms: TableForms,
        #[command(flatten)]
        method: Method,
    },
    /// The exact odds of some dice, with no file
    Roll {
        /// Dice or a comparison, in quotes: "4d6dl1" "2d20kh1+5 >= 15" "2d6 > d12"
        #[arg(required = true)]
        dice: Vec<String>,
        #[command(flatten)]
        forms: TableForms,
    },
    /// One fight, round by round
    Replay {
        #[command(flatten)]
        fight: Fight,
        /// Show the fight that the sampler counts as run K, from 1
        #[arg(long, value_name = "K", default_value = "1", value_parser = count)]
        run: u64,
        /// Show the first run, from --run on, that ends with this formula or measure true
        #[arg(long = "where", value_name = "FORMULA")]
        wanted: Option<String>,
        /// Also show the rules' calls, events and rolls
        #[arg(long)]
        trace: bool,
        /// Solve the best play, even if that is slow
        #[arg(long, requires = "best", help_heading = "Best play")]
        exact: bool,
        #[command(flatten)]
        forms: Forms,
        #[command(flatten)]
        running: Running,
    },
    /// Fight a scripted war in Middle-earth, and write the result in the course's format
    War {
        /// The war file
        input: PathBuf,
        /// Where to write the result, in place of standard output
        output: Option<PathBuf>,
        #[command(flatten)]
        settings: Settings,
        #[command(flatten)]
        forms: Forms,
    },
    /// Scenarios side by side on the same luck, and which differences are real
    Compare {
        /// Files or built-in examples. Each is compared with the first
        #[arg(required = true, value_name = "SCENARIO")]
        scenarios: Vec<PathBuf>,
        /// Change the others and not the first, or a copy if there is only one: Ogre.count=3, rules=house.rules
        #[arg(long, value_name = "PATH=VALUE")]
        with: Vec<String>,
        #[command(flatten)]
        settings: Settings,
        #[command(flatten)]
        forms: TableForms,
        #[command(flatten)]
        method: Method,
    },
    /// Hold scenarios against their [expect] and rules against their tests, and exit 1 if any fails
    #[command(mut_arg("seed", |seed| seed.help("Fix the random streams [default: 1]")))]
    Test {
        /// Scenarios, rules, or folders of them
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        settings: Settings,
        #[command(flatten)]
        forms: TableForms,
        #[command(flatten)]
        method: Method,
    },
    /// The odds over one or more varied values
    Sweep {
        #[command(flatten)]
        fight: Fight,
        #[command(flatten)]
        varied: Varied,
        #[command(flatten)]
        forms: TableForms,
        #[command(flatten)]
        method: Method,
    },
    /// Find the values, the monsters or the army that meets some goals
    #[command(mut_arg("paths", |paths| paths.required(false).help("A path and its values, as for sweep [default: the knobs that the rules mark]")))]
    Tune {
        #[command(flatten)]
        fight: Fight,
        #[command(flatten)]
        varied: Varied,
        /// A verdict, a side's chance or a measure to aim for: hard, heroes=75%, party=60%..80%, "TPK<3%", rounds=min
        #[arg(long = "goal", value_name = "NAME=VALUE", required = true)]
        goals: Vec<String>,
        /// Keep what a side's units come to within this: attacker.cost=29
        #[arg(long = "budget", value_name = "SIDE.cost=N")]
        budgets: Vec<String>,
        /// Propose mixed lineups for a side, from the units that pass a filter: "monsters=* where creature=undead"
        #[arg(long, value_name = "SIDE=FILTER", conflicts_with = "paths")]
        fill: Option<String>,
        /// Fill it with a group of units for each value of a stat, as for a day of encounters: wave=1..3
        #[arg(long, value_name = "STAT=VALUES", requires = "fill")]
        each: Option<String>,
        /// List this many of the best [default: 1, or 3 with --fill]
        #[arg(long, value_name = "N")]
        top: Option<usize>,
        #[command(flatten)]
        forms: TableForms,
        #[command(flatten)]
        method: Method,
    },
    /// Rank every one-step change by its effect
    Advise {
        #[command(flatten)]
        fight: Fight,
        /// The side or the measure to improve
        #[arg(long = "for", value_name = "NAME")]
        name: String,
        /// The size of a step, such as 2 or 5% [default: 1, or a knob's own]
        #[arg(long)]
        step: Option<String>,
        /// Try every value, and not only the knobs that the rules mark
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        forms: Forms,
        #[command(flatten)]
        method: Method,
    },
    /// Who and what does a side's work, and the odds without each
    Credit {
        #[command(flatten)]
        fight: Fight,
        /// The side
        #[arg(long = "for", value_name = "SIDE")]
        side: String,
        #[command(flatten)]
        forms: TableForms,
        #[command(flatten)]
        method: Method,
    },
    /// What a unit is worth: the rating or the cost of the known units that do as well
    #[command(mut_arg("paths", |paths| paths.required(false).help("Try it with each of these values, and rate it in the most even fight: \"party.*.level=1..5\"")))]
    Rate {
        /// A scenario. For d20, also a library, a file of stat blocks, or d20 itself
        source: PathBuf,
        /// The unit's name, unless the file has only one
        unit: Option<String>,
        /// The library's column to rate it by, such as cost [default: the one that the rules name]
        #[arg(long, value_name = "COLUMN")]
        by: Option<String>,
        /// Rate it against only the units that pass this filter: creature=undead
        #[arg(long, value_name = "FILTER")]
        among: Option<String>,
        #[command(flatten)]
        varied: Varied,
        #[command(flatten)]
        settings: Settings,
        #[command(flatten)]
        forms: TableForms,
        #[command(flatten)]
        method: Method,
    },
    /// What the best play gains, which options are real, and where the default goes wrong
    Plan {
        #[command(flatten)]
        fight: Fight,
        #[command(flatten)]
        forms: Forms,
        #[command(flatten)]
        method: Method,
    },
    /// Where a fight's work goes, by function and trait of the rules
    Profile {
        #[command(flatten)]
        fight: Fight,
        /// Count this many fights [default: up to 1,000]
        #[arg(long, value_name = "N", value_parser = count)]
        runs: Option<u64>,
        /// Fix the random streams [default: the scenario's, or else 1]
        #[arg(long, value_name = "S")]
        seed: Option<u64>,
        #[command(flatten)]
        forms: Forms,
    },
    /// Every unit of a library against every other, and what each is worth
    Matrix {
        #[command(flatten)]
        roster: Roster,
        /// Match them against these, and not against each other
        #[arg(long, value_name = "LIST")]
        against: Option<String>,
        /// Fight random teams of this many units, and find what each unit and each pair adds to one
        #[arg(long, value_name = "N", conflicts_with = "against")]
        teams: Option<usize>,
        #[command(flatten)]
        forms: TableForms,
        #[command(flatten)]
        method: Method,
    },
    /// Find small changes that make the units of a library even
    Balance {
        #[command(flatten)]
        roster: Roster,
        /// A stat of every unit or of one, and how far it may change: "*.health=-50%..+50%", Knight.attack=3..6
        #[arg(long = "vary", value_name = "PATH=VALUES", required = true)]
        varied: Vec<String>,
        /// The band for every match, or for each unit's score against the field: scores=48%..52%
        #[arg(long, value_name = "NAME=BAND", default_value = "matchups=45%..55%")]
        goal: String,
        /// Also write the library with its changes to this file
        #[arg(long, value_name = "FILE")]
        write: Option<PathBuf>,
        #[command(flatten)]
        forms: TableForms,
        #[command(flatten)]
        method: Method,
    },
    /// Turn another program's file into TOML, on standard output
    #[command(subcommand)]
    Import(Import),
    /// Check rules, scenarios, libraries or war files
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The rules to hold a library against
        #[arg(long)]
        rules: Option<PathBuf>,
        #[command(flatten)]
        columns: Columns,
    },
    /// Print units in full, as they will fight
    Show {
        /// A scenario, or built-in rules to take a unit from: show d20 Paladin level=7
        source: PathBuf,
        /// The names of a scenario's units [default: all]. Or a built-in unit, and stats to give it
        #[arg(value_name = "UNIT")]
        units: Vec<String>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Print a scenario to start from, with every stat and param explained
    New {
        /// Built-in rules, or a rules file
        rules: PathBuf,
        /// For rules that have several, such as 2014 or 2024 for d20. At a terminal, it is asked for
        #[arg(long)]
        edition: Option<String>,
    },
    /// List the built-in rules, or print one
    Rules { name: Option<String> },
    /// List the built-in scenarios, or print one
    Examples { name: Option<String> },
    /// List the built-in libraries of units, print one, or search it
    Libraries {
        name: Option<String>,
        /// List the units with this in their names
        #[arg(long = "name", value_name = "TEXT", requires = "name")]
        named: Option<String>,
        /// List the creatures of this type, such as undead
        #[arg(long = "type", value_name = "TYPE", requires = "name")]
        creature: Option<String>,
        /// List the units of this challenge rating, or in a range such as 1/2..3
        #[arg(long, requires = "name")]
        rating: Option<String>,
    },
    /// Print the JSON Schema of a game's scenarios, for an editor, or of a result
    Schema {
        /// Built-in rules, a rules file, or a scenario, whose libraries' names are then offered too
        #[arg(required_unless_present = "result")]
        rules: Option<PathBuf>,
        /// That of what a command prints with --json
        #[arg(long, conflicts_with = "rules", value_parser = PossibleValuesParser::new(warodds::result_names()))]
        result: Option<String>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum Import {
    /// Stat blocks in text, Markdown, JSON or YAML, as a library for the d20 rules
    Monsters {
        /// The file, or - for standard input
        file: PathBuf,
    },
    /// Characters from Foundry or D&D Beyond, as a library for the d20 rules
    Characters {
        /// The files, or - for standard input
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// A war file, as a scenario
    War {
        file: PathBuf,
        /// Leave the moves out, so that they are picked at random
        #[arg(long)]
        no_moves: bool,
        #[command(flatten)]
        settings: Settings,
    },
}

#[derive(Args)]
pub struct Fight {
    /// A scenario file, - for standard input, or a built-in example such as dragon-rescue
    pub scenario: PathBuf,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Roster {
    /// A library in TOML or CSV, or a built-in one
    pub library: PathBuf,
    /// Built-in rules, or a rules file [default: those that the library names]
    #[arg(long)]
    pub rules: Option<PathBuf>,
    /// Use this scenario's rules, params, records, columns and best play
    #[arg(long, value_name = "FILE", conflicts_with = "rules")]
    pub scenario: Option<PathBuf>,
    /// Take only these: names or a filter, as in Ogre,Troll or "creature=undead and challenge<=3"
    #[arg(long, value_name = "LIST")]
    pub units: Option<String>,
    /// Field armies of equal cost in place of single units. A matrix then finds each unit's fair cost
    #[arg(long, value_name = "COLUMN=AMOUNT")]
    pub budget: Option<String>,
    #[command(flatten)]
    pub columns: Columns,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Settings {
    /// Change a param or a field: kill_heal=5, Pirate[2].health=30, pirates.*.health=+10%
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub values: Vec<String>,
}

#[derive(Args)]
pub struct Columns {
    /// Say which column of a sheet has a stat: "strength=Sp. Atk"
    #[arg(long = "column", value_name = "STAT=HEADER")]
    pub titles: Vec<String>,
}

#[derive(Args)]
pub struct Varied {
    /// A path and its values: Pirate.count=5..15, Ogre.health=10..90:10, "Ogre.like=* where creature=undead"
    #[arg(long = "vary", value_name = "PATH=VALUES", required = true)]
    pub paths: Vec<String>,
}

#[derive(Args)]
pub struct Forms {
    /// Print JSON in place of text
    #[arg(long)]
    pub json: bool,
    /// Also write a page with charts to this file
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Args)]
pub struct TableForms {
    #[command(flatten)]
    pub forms: Forms,
    /// Also write tidy CSV to this file
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct Method {
    /// Solve exactly
    #[arg(long, group = "method")]
    exact: bool,
    /// Sample this many fights, such as 5000, 100k or 2M
    #[arg(long, group = "method", value_name = "N", value_parser = count)]
    runs: Option<u64>,
    /// Sample until every outcome and yes/no measure is known to within these percentage points
    #[arg(long, group = "method", value_name = "POINTS%", value_parser = points)]
    within: Option<f64>,
    #[command(flatten)]
    running: Running,
}

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct Running {
    /// Fix the random streams [default: the scenario's, or else drawn and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Threads to use; results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Cut a fight off after this many passes of the rules' loops [default: 10M, more for long scripts and crowds]
    #[arg(long, value_name = "N", value_parser = count)]
    max_steps: Option<u64>,
    /// The memory that an exact solution may use [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
    /// Have this side make its decisions as well as it can. With two sides, both may [default: the scenario's]
    #[arg(long, value_name = "SIDE", help_heading = "Best play")]
    best: Vec<String>,
    /// The first of those plays for the highest mean of this measure, and a second against it
    #[arg(long, value_name = "MEASURE", alias = "maximize", help_heading = "Best play")]
    maximise: Option<String>,
    /// The same, for the lowest mean
    #[arg(long, value_name = "MEASURE", alias = "minimize", conflicts_with = "maximise", help_heading = "Best play")]
    minimise: Option<String>,
    /// Search with this many playouts for each decision [default: solve if that is quick, or else 200]
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Best play")]
    think: Option<u64>,
}

pub fn with<B, T>(builder: B, value: Option<T>, set: fn(B, T) -> B) -> B {
    value.into_iter().fold(builder, set)
}

impl Method {
    pub fn options(&self) -> Options {
        let options = if self.exact { self.running.options().exact() } else { self.running.options() };
        with(with(options, self.runs, Options::runs), self.within, Options::within)
    }
}

impl Running {
    pub fn has_best(&self) -> bool {
        !self.best.is_empty()
    }

    pub fn options(&self) -> Options {
        let options = self.best.iter().fold(Options::new(), Options::best);
        let options =
            with(with(options, self.maximise.clone(), Options::maximise), self.minimise.clone(), Options::minimise);
        let options = with(with(options, self.seed, Options::seed), self.threads, Options::threads);
        let options = with(with(options, self.max_steps, Options::max_steps), self.memory, Options::memory);
        with(options, self.think, Options::think)
    }
}
