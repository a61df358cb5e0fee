//! Finds the exact odds of a fight, by merging equal states and pushing probability through them.

mod elimination;
mod flow;
mod graph;
mod machine;
mod order;
mod orderings;
mod plan;
mod rounds;
mod state;
mod summary;

use warodds_lang::diagnostic::Diagnostic;

use crate::program::Program;
use crate::program::draft::ArrayKind;
use crate::program::op::ArrayId;
use crate::sample::Figures;
use graph::Graph;
use machine::Machine;
use plan::Plan;
use rounds::Rounds;

/// Less probability than this is not followed, and goes into the error bound.
const NEGLIGIBLE: f64 = 1e-21;

/// Work is counted, never timed, so that limits fall in the same place on every machine. A unit is about 1 ns.
mod cost {
    pub const INSTRUCTION: u64 = 7;
    pub const EDGE: u64 = 70;
    pub const NODE: u64 = 300;
    pub const SUMMARY: u64 = 5000;
    pub const PASS: u64 = 2;
    pub const LINK: u64 = 20;
}

/// The ways of keeping the number of states down. No result depends on them, which tests check.
#[derive(Clone, Copy, Debug)]
pub struct Reductions {
    /// Leaves out of a state what will not be read again.
    pub clear_dead: bool,
    /// Rolls a random stat when it is first read.
    pub roll_late: bool,
    /// Drops the fields of dead units, and starts again with any field that turns out to be read.
    pub forget_dead_units: bool,
    pub summarise_calls: bool,
    /// Keeps the round out of the state.
    pub rounds_apart: bool,
    /// A graph of at least this many states is freed, if none has come back.
    pub free_from: usize,
}

impl Default for Reductions {
    fn default() -> Self {
        Self {
            clear_dead: true,
            roll_late: true,
            forget_dead_units: true,
            summarise_calls: true,
            rounds_apart: true,
            free_from: 4096,
        }
    }
}

/// The limits on a solution, and how much of them it has used.
pub struct Budget<'a> {
    memory: usize,
    most_work: u64,
    /// Hears of the states expanded so far, and says whether to go on.
    progress: &'a dyn Fn(u64) -> bool,
    next_check: u64,
    pub work: u64,
    pub states: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Abort {
    TooLarge,
    Interrupted,
    /// The rules go wrong in some fight.
    Failed(Diagnostic),
    /// A dead unit's entry in this array was read. [`solve`] starts again, and never gives this.
    Remember(ArrayId),
}

/// The values of one figure, over the fights that finish. Nothing is divided by the chance of finishing.
#[derive(Clone, Debug, Default)]
pub struct Weights {
    /// The lowest values, rising. A tally has none.
    pub histogram: Vec<(i64, f64)>,
    pub sum: f64,
    /// The greatest size that it was seen to take.
    pub largest: f64,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub figures: Figures,
    pub finished: f64,
    pub endless: f64,
    /// Fights that go on for ever unless a die explodes further than is followed.
    pub unproved: f64,
    /// The probability that was not followed. Any figure could have it.
    pub lost: f64,
    /// The allowance for rounding, relative to each figure.
    pub rounding: f64,
    pub weights: Vec<Weights>,
    pub survives: Vec<f64>,
    pub states: u64,
}

/// `program` is prepared for solving.
pub fn solve(program: &Program, reductions: Reductions, budget: &mut Budget) -> Result<Solution, Abort> {
    let plan = Plan::new(program, reductions)?;
    let kept = [program.frame.health, program.frame.out];
    let of_units = (0..program.arrays.len() as u32).map(ArrayId).filter(|&array| {
        let is_field = program.arrays[array.index()].kind == ArrayKind::Units && !program.cells(array).is_empty();
        reductions.forget_dead_units && is_field && !kept.contains(&array) && !program.frame.tallies.contains(&array)
    });
    let mut forgettable: Vec<ArrayId> = of_units.collect();
    loop {
        match attempt(program, &plan, reductions, &forgettable, budget) {
            Err(Abort::Remember(read)) => forgettable.retain(|&array| array != read),
            result => return result,
        }
    }
}

fn attempt(
    program: &Program,
    plan: &Plan,
    reductions: Reductions,
    forgettable: &[ArrayId],
    budget: &mut Budget,
) -> Result<Solution, Abort> {
    let mut machine = Machine::new(program, plan, reductions, forgettable, budget);
    let mut rounds = Rounds::new(&mut machine, false);
    let (mut solution, has_tail) = (rounds.solve()?, rounds.has_tail);
    drop(rounds);
    let has_tallies = program.frame.tallies.iter().any(|&array| !program.cells(array).is_empty());
    if solution.finished > 0.0 && solution.endless + solution.unproved > 0.0 && (has_tallies || has_tail) {
        // What was counted on the way includes the fights that never finish.
        let reductions = Reductions { rounds_apart: !program.limits_rounds(), ..reductions };
        let sums = Rounds::new(&mut Machine::new(program, plan, reductions, forgettable, budget), true)
            .sums_over_finished()?;
        let recounted = (solution.figures.tally(0, 0)..sums.len()).chain(has_tail.then_some(Figures::ROUNDS));
        recounted.for_each(|figure| solution.weights[figure].sum = sums[figure]);
    }
    Ok(solution)
}

impl<'a> Budget<'a> {
    pub fn new(memory: u64, most_work: u64, progress: &'a dyn Fn(u64) -> bool) -> Self {
        Self { memory: memory.try_into().unwrap_or(usize::MAX), most_work, progress, next_check: 0, work: 0, states: 0 }
    }

    /// `bytes` is the memory in use besides the graph.
    #[inline]
    fn spend(&mut self, work: u64, graph: &Graph, bytes: usize) -> Result<(), Abort> {
        self.work += work;
        if self.work < self.next_check { Ok(()) } else { self.check(graph, bytes) }
    }

    #[cold]
    fn check(&mut self, graph: &Graph, bytes: usize) -> Result<(), Abort> {
        const WORK_BETWEEN_CHECKS: u64 = 200_000;
        self.next_check = self.work + WORK_BETWEEN_CHECKS;
        if self.work > self.most_work || graph.bytes() + bytes > self.memory || graph.is_full() {
            return Err(Abort::TooLarge);
        }
        if (self.progress)(self.states) { Ok(()) } else { Err(Abort::Interrupted) }
    }

    /// Refuses at once to go so many ways from one state, if they could not all be followed.
    fn afford(&self, ways: u64) -> Result<(), Abort> {
        const BYTES_FOR_EACH: u64 = 100;
        let fits = ways.saturating_mul(cost::EDGE + cost::NODE) <= self.most_work
            && ways.saturating_mul(BYTES_FOR_EACH) <= self.memory as u64;
        if fits { Ok(()) } else { Err(Abort::TooLarge) }
    }
}

/// A sum that keeps what rounding drops (Neumaier's method), so that its error does not grow with its length.
#[derive(Clone, Copy, Debug, Default)]
struct Sum {
    rough: f64,
    dropped: f64,
}

impl Sum {
    #[inline]
    fn add(&mut self, term: f64) {
        let rough = self.rough + term;
        self.dropped +=
            if self.rough.abs() >= term.abs() { self.rough - rough + term } else { term - rough + self.rough };
        self.rough = rough;
    }

    fn total(self) -> f64 {
        self.rough + self.dropped
    }
}

impl FromIterator<f64> for Sum {
    fn from_iter<I: IntoIterator<Item = f64>>(terms: I) -> Self {
        let mut sum = Self::default();
        terms.into_iter().for_each(|term| sum.add(term));
        sum
    }
}
