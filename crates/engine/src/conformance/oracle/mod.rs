//! The slow and obvious way to exact odds: run the checked rules as they are written, once for every way that chance
//! can fall. It takes nothing from lowering but the [`Setup`] that both start from.
//!
//! `chance` steps through the paths. For each, one [`Fight`] makes a `world` of `value`s from the `data`, and walks the rules, with a
//! file for each part of the language: `statements`, `expressions`, `places`, `builtins`, `arithmetic`, `queries`,
//! `summons`, `traits`, `tallies`, `maps`, `messages` and the players' `views`.

mod arithmetic;
mod builtins;
mod chance;
mod data;
mod expressions;
pub mod geometry;
mod maps;
mod messages;
mod places;
mod queries;
mod reals;
mod statements;
mod summons;
mod tallies;
mod traits;
mod value;
mod views;
mod world;

use warodds_lang::diagnostic::Span;
use warodds_lang::number::Fraction;
use warodds_lang::rules::{Expr, Rules, Statement};

use crate::Setup;
use chance::{Chance, Turn};
use value::Value;
pub use views::Asked;
use views::Views;
use world::World;

/// The statements and expressions that may be run, over all paths.
const MOST_STEPS: u64 = 1_000_000;

/// One way that a fight can go.
pub struct Path {
    pub chance: f64,
    pub turns: Vec<Turn>,
    /// It is empty unless something is hidden.
    pub asked: Vec<Asked>,
    pub steps: u64,
    pub end: Result<Outcome, Failure>,
    pub log: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measured {
    Exact(Fraction),
    Real(f64),
}

pub struct Outcome {
    pub winner: Option<usize>,
    pub rounds: i64,
    pub measures: Vec<Measured>,
    pub health: Vec<i64>,
    pub survives: Vec<bool>,
    /// By tally, and then by unit.
    pub tallies: Vec<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Failure {
    pub span: Span,
    /// What the error must say, among other words.
    pub words: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Line {
    Said {
        text: String,
        marked: Option<usize>,
    },
    /// A cell that the next line is about.
    Marked(usize),
    Failed,
}

/// What the oracle is about to run.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Statement(&'a Statement),
    Expression(&'a Expr),
}

/// Every path of a fight. `None` if they are too many or too long, or if one comes to a limit that the language leaves
/// to the engines.
pub fn paths(setup: &Setup, watch: &mut dyn FnMut(Node)) -> Option<Vec<Path>> {
    paths_within(setup, MOST_STEPS, watch)
}

pub fn paths_within(setup: &Setup, mut steps_left: u64, watch: &mut dyn FnMut(Node)) -> Option<Vec<Path>> {
    let (mut paths, mut chance) = (Vec::new(), Chance::default());
    loop {
        let steps_before = steps_left;
        let mut fight = Fight {
            setup,
            rules: setup.rules,
            world: World::default(),
            locals: Vec::new(),
            log: Vec::new(),
            views: Views::default(),
            chance: &mut chance,
            steps_left: &mut steps_left,
            watch,
        };
        let end = match fight.run() {
            Ok(outcome) => Ok(outcome),
            Err(Stop::Failed(failure)) => Err(failure),
            Err(Stop::GaveUp) => return None,
            Err(Stop::Ended(_)) => unreachable!("only the battle can end the fight"),
        };
        paths.push(Path {
            log: fight.log,
            asked: fight.views.asked,
            turns: chance.turns(),
            chance: chance.of_this_path(),
            steps: steps_before - steps_left,
            end,
        });
        if !chance.start_next_path() {
            return Some(paths);
        }
    }
}

/// What leaves every call at once.
enum Stop {
    /// By `win`, `draw` or the limit on rounds.
    Ended(Option<usize>),
    Failed(Failure),
    GaveUp,
}

type Run<T> = Result<T, Stop>;

fn failure(span: Span, words: impl Into<String>) -> Stop {
    Stop::Failed(Failure { span, words: words.into() })
}

struct Fight<'a> {
    setup: &'a Setup<'a>,
    rules: &'a Rules,
    world: World,
    /// Those of the function that is running.
    locals: Vec<Value>,
    log: Vec<Line>,
    views: Views,
    chance: &'a mut Chance,
    steps_left: &'a mut u64,
    watch: &'a mut dyn FnMut(Node),
}

impl Fight<'_> {
    fn run(&mut self) -> Run<Outcome> {
        self.create_world()?;
        self.world.winner = match self.block(&self.rules.battle) {
            Ok(_) => match self.world.sides_standing()[..] {
                [side] => Some(side),
                _ => None,
            },
            Err(Stop::Ended(winner)) => winner,
            Err(stop) => return Err(stop),
        };
        let whole = |value: i64| Measured::Exact(value.into());
        let (mut measures, mut conditions) = (Vec::new(), Vec::new());
        for measure in self.setup.measures {
            if let Some((given, _)) = &measure.given {
                let is_met = matches!(self.value(given)?, Value::Bool(true));
                conditions.push(whole(is_met.into()));
                if !is_met {
                    measures.push(whole(0));
                    continue;
                }
            }
            measures.push(match self.value(&measure.value)? {
                Value::Bool(holds) => whole(holds.into()),
                Value::Int(value) => whole(value),
                Value::Real(real) if real.0.abs() > 1e100 => return Err(failure(measure.value.span, "too large")),
                Value::Real(real) => Measured::Real(real.0),
                value => Measured::Exact(value.number()),
            });
        }
        measures.append(&mut conditions);
        let world = &self.world;
        Ok(Outcome {
            winner: world.winner,
            rounds: world.round,
            measures,
            health: world.units().map(|unit| world.health(unit)).collect(),
            survives: world.units().map(|unit| world.health(unit) > 0 || world.is_out(unit)).collect(),
            tallies: self.all_tallies(),
        })
    }

    fn step(&mut self) -> Run<()> {
        *self.steps_left = self.steps_left.checked_sub(1).ok_or(Stop::GaveUp)?;
        Ok(())
    }

    fn bind(&mut self, local: usize, value: Value) {
        self.locals.resize(self.locals.len().max(local + 1), Value::Unset);
        self.locals[local] = value;
    }
}
