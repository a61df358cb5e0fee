//! What a fight would cost each engine, going by a few interpreted fights.
//!
//! Their seed is fixed, so a forecast depends on nothing but the program. All costs are in the solver's units of work.

use rustc_hash::FxHashMap;

use crate::program::Program;
use crate::random::mix;
use crate::replay::{Event, Interpreter};
use crate::sample::COMPILE_COST;

const FEWEST_PROBES: u64 = 4;
const MOST_PROBES: u64 = 32;
/// Past the fewest, probes stop once they have run this many instructions.
const PROBING: u64 = 100_000;
/// A member of a family is compiled already, so probes would be much of its cost.
const PROBING_IN_FAMILY: u64 = 2000;
const PROBE_STEPS: u64 = 20_000;
/// What an instruction costs when it is interpreted, and to compile, and at least to make ready for the solver.
const INTERPRETING: u64 = 2;
const COMPILING: u64 = COMPILE_COST * INTERPRETING;
const PLANNING: u64 = 2000;
const LOWERING: u64 = 2 * COMPILING;
/// With all the features of its family, a member's own program takes about this share of the time of a shared fight.
const LEFT_BY_SPECIALISING: f64 = 0.75;
/// The least that the solver spends on a state that starts a round, for each health that changes in a round and
/// for each option besides a default.
const FOR_EACH_CHANGE: u64 = 1000;
/// The share of an attempt's work that may go on showing it to be hopeless.
const CENSUS_SHARE: u64 = 16;

pub struct Forecast<'a> {
    program: &'a Program,
    interpreter: Interpreter<'a>,
    probes: u64,
    /// How many probes ended with each winner.
    winners: FxHashMap<Option<usize>, u64>,
    /// For each set of wounds that a round has started with, by its fingerprint, how many probes came to it.
    wounds: FxHashMap<u64, Sightings>,
    rounds: u64,
    changes: u64,
    /// Whether the sides that play best choose at random, and not by their defaults.
    strays: bool,
}

#[derive(Default)]
struct Sightings {
    probes: u64,
    last_probe: u64,
}

impl<'a> Forecast<'a> {
    /// `None` if a probe is long or endless. `program` is prepared for sampling.
    pub fn new(program: &'a Program) -> Option<Self> {
        Self::with(program, false, FEWEST_PROBES)
    }

    /// The same from as little as one probe. That tells the cost of a run, and says little of how many states there are.
    pub fn at_a_glance(program: &'a Program) -> Option<Self> {
        Self::with(program, false, 1)
    }

    /// The same for solving the best play, which comes to every state that any choices lead to.
    pub fn of_any_play(program: &'a Program) -> Option<Self> {
        Self::with(program, true, FEWEST_PROBES)
    }

    fn with(program: &'a Program, strays: bool, fewest: u64) -> Option<Self> {
        let mut forecast = Self {
            program,
            interpreter: Interpreter::new(program),
            probes: 0,
            winners: FxHashMap::default(),
            wounds: FxHashMap::default(),
            rounds: 0,
            changes: 0,
            strays,
        };
        if !(0..fewest).all(|_| forecast.probe()) {
            return None;
        }
        let probing = if program.family.is_some() { PROBING_IN_FAMILY } else { PROBING };
        while forecast.probes < MOST_PROBES && forecast.interpreter.work < probing && forecast.probe() {}
        Some(forecast)
    }

    /// The cost of one compiled fight. Such code runs five instructions in two units.
    pub fn run(&self) -> u64 {
        self.instructions() * 2 / 5 + 4 * self.program.frame.roster.units() as u64
    }

    /// The cost of so many fights, whether they are interpreted or compiled.
    pub fn sampling(&self, runs: u64) -> u64 {
        let compiling = if self.program.family.is_some() { 0 } else { COMPILING * self.program.listing.len() as u64 };
        let compiled = runs.saturating_mul(self.run()).saturating_add(compiling);
        compiled.min(runs.saturating_mul(self.instructions() * INTERPRETING + self.run()))
    }

    /// Whether so many fights of a family's member would be over sooner with a program of its own. The time of
    /// those goes with the `share` of the family's features that it has.
    pub fn repays_specialising(&self, runs: u64, share: f64) -> bool {
        let saved = runs as f64 * self.run() as f64 * (1.0 - LEFT_BY_SPECIALISING * share);
        saved > ((LOWERING + COMPILING) * self.program.listing.len() as u64) as f64
    }

    /// The share of the probes that had the commonest outcome.
    pub fn likeliest(&self) -> f64 {
        self.winners.values().max().map_or(0.5, |&most| most as f64 / self.probes as f64)
    }

    /// Whether solving must take more than `work`. It probes on while that is cheap and could still show so.
    pub fn rules_out_solving(&mut self, work: u64) -> bool {
        self.solving_exceeds(work, FOR_EACH_CHANGE, work / CENSUS_SHARE)
    }

    /// Whether solving is likely to take more than `work`, going by probes that take at most `census`.
    ///
    /// A health that changes has several outcomes, and the solver goes through the rest of the round for each.
    pub fn makes_solving_unlikely(&mut self, work: u64, census: u64) -> bool {
        const OUTCOMES: u64 = 30;
        let round = self.interpreter.work * INTERPRETING / self.rounds.max(1);
        self.solving_exceeds(work, FOR_EACH_CHANGE.max(OUTCOMES * round), census)
    }

    fn solving_exceeds(&mut self, work: u64, for_each_change: u64, census: u64) -> bool {
        while self.solving(for_each_change) <= work {
            // Rules with no rounds show no wounds, however long they are probed.
            let has_seen_most = self.wounds.is_empty() || 4 * self.wounds_seen_by(1) < self.wounds.len() as u64;
            if has_seen_most || 2 * self.interpreter.work * INTERPRETING > census {
                return false;
            }
            if !(0..self.probes).all(|_| self.probe()) {
                return false;
            }
        }
        true
    }

    /// The sets of wounds number at least S + f1 (f1 - 1) / 2 (f2 + 1), where S were seen, f1 once and f2 twice (Chao 1987).
    fn solving(&self, for_each_change: u64) -> u64 {
        let (once, twice) = (self.wounds_seen_by(1), self.wounds_seen_by(2));
        let states = self.wounds.len() as u64 + once * once.saturating_sub(1) / (2 * twice + 2);
        let expanding = states.saturating_mul(for_each_change.saturating_mul(self.changes) / self.rounds.max(1));
        expanding.saturating_add(Self::planning(self.program))
    }

    /// The solver's work before its first state. It fills in every call, and finds which registers are live at each instruction.
    pub fn planning(program: &Program) -> u64 {
        program.size_filled_in.saturating_mul(PLANNING + program.registers.len() as u64 / 2)
    }

    fn wounds_seen_by(&self, probes: u64) -> u64 {
        self.wounds.values().filter(|seen| seen.probes == probes).count() as u64
    }

    fn instructions(&self) -> u64 {
        self.interpreter.work / self.probes
    }

    /// Says whether the fight was short.
    fn probe(&mut self) -> bool {
        const STRAY_CHOICES: u64 = 200;
        self.probes += 1;
        if self.strays {
            // Half of them are the default, so that most fights still come to an end.
            let answer = |choice| (mix(self.probes * STRAY_CHOICES + choice) % 8).saturating_sub(3) as u32;
            self.interpreter.answers = (0..STRAY_CHOICES).map(answer).collect();
        }
        // The solver rolls a stat only as it is read, so units that are unhurt look alike whatever they rolled.
        let (mut units, mut fingerprint) = (Vec::<Health>::new(), 0u64);
        let mut observe = |event: Event| match event {
            Event::Start { health, .. } => units.push(Health { start: health, print: 0, last_round: 0 }),
            Event::Health { unit, health } => {
                let state = &mut units[unit];
                let print = if health == state.start { 0 } else { mix(mix(unit as u64 + 1) ^ health as u64) };
                fingerprint ^= std::mem::replace(&mut state.print, print) ^ print;
                // A summary may stand for many blows to one unit.
                self.changes += u64::from(std::mem::replace(&mut state.last_round, self.rounds) != self.rounds);
            }
            Event::Choice { options, .. } if self.strays => self.changes += options - 1,
            Event::Round(_) => {
                self.rounds += 1;
                let seen = self.wounds.entry(fingerprint).or_default();
                seen.probes += u64::from(std::mem::replace(&mut seen.last_probe, self.probes) != self.probes);
            }
            _ => {}
        };
        match self.interpreter.fight(0, self.probes - 1, PROBE_STEPS, &mut observe) {
            Ok(Some(ending)) => *self.winners.entry(ending.winner()).or_default() += 1,
            Ok(None) => return false,
            Err(_) => {}
        }
        true
    }
}

struct Health {
    start: i64,
    /// Its part of the fingerprint.
    print: u64,
    last_round: u64,
}
