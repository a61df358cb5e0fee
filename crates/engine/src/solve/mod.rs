//! Finds the exact odds of a fight, by merging equal states and pushing probability through them.
//!
//! A *state* is all that the rest of a fight depends on. The *graph* has a node for each, and an edge for each way that
//! chance leads on from it. Take a hero with 3 health who is hit for a d2: that state has two edges, to those with 2 and 1.
//!
//! | To | See |
//! |---|---|
//! | Find from the code what a state must hold | `plan` |
//! | Run the code from one state to those that follow | `machine`, which works in one `state`, and runs most code as `plain` |
//! | Do so in fewer steps | `summary`, which solves a call once and keeps it in a `memo`, and `junctions` |
//! | Keep what has been found | `graph`, whose states are kept small by `packing`, and its edges by shared `lists` |
//! | Move probability through it | `flow`, in the order of its `components` or a `schedule`, and through a cycle by `elimination` |
//! | Do that round by round, and add up the figures | `rounds`, which gives a `solution` within a `budget` |
//!
//! Where a side plays `best`, its strategy is found first. With that fixed, the fight is one of chance alone.
//! For the sampler, `standstill` proves that a single run never ends.

mod best;
mod budget;
mod components;
mod elimination;
mod flow;
mod graph;
mod junctions;
mod lists;
mod machine;
mod memo;
mod packing;
mod plain;
mod plan;
mod reductions;
mod rolled_sorts;
mod rounds;
mod schedule;
mod solution;
mod standstill;
mod state;
mod sum;
mod summary;
mod tallies;

pub use best::{Strategy, Walker};
pub use budget::{Abort, Budget};
pub use reductions::Reductions;
pub use solution::{Solution, Weights};
pub(crate) use standstill::Watcher;

use crate::program::draft::ArrayKind;
use crate::program::op::ArrayId;
use crate::program::{Figures, Program};
use graph::Graph;
use machine::{Chooser, Machine};
use plan::Plan;
use rounds::Rounds;

/// `program` is prepared for solving.
pub fn solve(program: &Program, reductions: Reductions, budget: &mut Budget) -> Result<Solution, Abort> {
    solve_with(program, Chooser::DEFAULTS, None, reductions, budget)
}

/// As [`solve`], where these sides play best. Also gives their strategy.
pub fn solve_best(
    program: &Program,
    sides: &[usize],
    reductions: Reductions,
    budget: &mut Budget,
) -> Result<(Solution, Strategy), Abort> {
    let ((strategy, graph), memory) = (Strategy::with_graph(program, sides[0], reductions, budget)?, budget.memory);
    budget.memory = memory.saturating_sub(strategy.bytes());
    let chooser =
        Chooser::Fixed { take: &|state| strategy.mix_at(state), sees_round: !strategy.reductions.rounds_apart };
    let solved = solve_with(
        program,
        chooser,
        graph,
        Reductions { tallies_apart: reductions.tallies_apart, ..strategy.reductions },
        budget,
    );
    budget.memory = memory;
    let mut solution = solved?;
    // Options that are all but equal count as equal, which may cost a trace of the score.
    let (score, gap) = (strategy.unit_score(), strategy.gap());
    let shortfall = (score - strategy.unit_score_of(program, &solution)).abs() - gap;
    solution.rounding += 2.0 * shortfall.max(0.0) / score.clamp(1e-3, 1.0);
    solution.lost += 2.0 * strategy.doubt();
    solution.doubt = [gap, strategy.could_gain()];
    Ok((solution, strategy))
}

/// It grows the fight's graph as it goes, unless that is `known`.
fn solve_with(
    program: &Program,
    chooser: Chooser,
    mut known: Option<Graph>,
    reductions: Reductions,
    budget: &mut Budget,
) -> Result<Solution, Abort> {
    let plan = Plan::new(program, reductions)?;
    let kept = [program.frame.health, program.frame.out];
    let of_units = (0..program.arrays.len() as u32).map(ArrayId).filter(|&array| {
        let is_field = program.arrays[array.index()].kind == ArrayKind::Units && !program.cells(array).is_empty();
        reductions.forget_dead_units && is_field && !kept.contains(&array) && !program.frame.tallies.contains(&array)
    });
    let mut forgettable: Vec<ArrayId> = of_units.collect();
    loop {
        match attempt(program, &plan, (chooser, known.take()), reductions, &forgettable, budget) {
            Err(Abort::Remember(read)) => forgettable.retain(|&array| array != read),
            Ok(None) => {
                return solve_with(program, chooser, None, Reductions { tallies_apart: false, ..reductions }, budget);
            }
            Ok(Some(solution)) => return Ok(solution),
            Err(abort) => return Err(abort),
        }
    }
}

/// `None` if a tally could have overflowed.
fn attempt(
    program: &Program,
    plan: &Plan,
    (chooser, known): (Chooser, Option<Graph>),
    reductions: Reductions,
    forgettable: &[ArrayId],
    budget: &mut Budget,
) -> Result<Option<Solution>, Abort> {
    let mut machine = Machine::new(program, plan, reductions, forgettable, budget);
    machine.chooser = chooser;
    let mut rounds = Rounds::new(&mut machine, known, false)?;
    let (solved, has_tail, longest_fight) = (rounds.solve(), rounds.has_tail, rounds.longest_fight());
    drop(rounds);
    // An overflow on the way to an error would have stopped the fight before it.
    if matches!(solved, Ok(_) | Err(Abort::Failed(_))) && machine.tally_watch.may_overflow(longest_fight) {
        return Ok(None);
    }
    let mut solution = solved?;
    if solution.finished > 0.0 && solution.endless + solution.unproved > 0.0 && (program.has_tallies() || has_tail) {
        // What was counted on the way includes the fights that never finish.
        let reductions = Reductions { rounds_apart: !program.limits_rounds(), ..reductions };
        let mut machine = Machine::new(program, plan, reductions, forgettable, budget);
        machine.chooser = chooser;
        let sums = Rounds::new(&mut machine, None, true)?.sums_over_finished()?;
        let recounted = (solution.figures.tally(0, 0)..sums.len()).chain(has_tail.then_some(Figures::ROUNDS));
        for figure in recounted {
            solution.weights[figure].sum = sums[figure];
        }
    }
    Ok(Some(solution))
}
