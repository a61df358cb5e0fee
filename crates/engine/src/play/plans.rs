//! Searches at the start of a `together`, before any side has chosen, so that none can see what another does.
//!
//! A *plan* is all of one side's choices in the block. Playouts value each pair of plans on the same luck, and that `table`
//! is solved for a mix of each side's plans. Each side then draws its own plan, and keeps to it.

use std::rc::Rc;

use smallvec::SmallVec;

use super::arena::{Failed, Stop};
use super::habits;
use super::playouts::{IMAGINED, Playouts};
use super::table::Table;
use crate::choices::Choice;
use crate::fuel::Tank;
use crate::position::Position;
use crate::program::op::hash;
use crate::random::Stream;

/// A side with more plans keeps those that its habits like best. It keeps more, if there are playouts for them.
const FEWEST_KEPT: usize = 8;
/// Between two of these, the plans that do clearly badly are dropped.
const STAGES: usize = 3;

/// The hash of the question and of the option, at each of a side's choices.
type Plan = Vec<[i64; 2]>;

/// Those of the sides that have a choice in one block.
pub struct Plans(Vec<OfSide>);

struct OfSide {
    side: usize,
    plans: Vec<Plan>,
    mix: Vec<f64>,
    /// Of each plan against the other side's mix, as a [`Choice`] has them.
    scores: Vec<f64>,
}

/// Where a side's plan so far leads.
enum Lead {
    End,
    /// Each option's step, and how much the habits like it.
    Choice(Vec<([i64; 2], f32)>),
}

impl Plans {
    /// `real` is at the start of the block. `None` if `go_on` stopped it.
    pub fn find(
        playouts: &mut Playouts,
        real: &Position,
        luck: u64,
        go_on: &dyn Fn() -> bool,
    ) -> Result<Option<Self>, Failed> {
        let (search, mut sides) = (playouts.search, Vec::new());
        let budget = search.think as usize * (1 + usize::from(search.has_rivals));
        let most = if search.has_rivals { budget.isqrt() } else { budget / 4 }.max(FEWEST_KEPT);
        for side in 0..search.habits.sides {
            let plans = list(playouts, real, (side, most), luck)?;
            sides.extend((!plans[0].is_empty()).then_some(OfSide { side, plans, mix: vec![1.0], scores: Vec::new() }));
        }
        let sizes = [0, 1].map(|place| sides.get(place).map_or(1, |own| own.plans.len()));
        if sizes == [1, 1] {
            return Ok(Some(Self(sides)));
        }
        let mut table = Table::new(sizes);
        playouts.tree.clear();
        for stage in 0..STAGES {
            if stage > 0 {
                table.drop_the_worst();
            }
            let cells = table.open_cells();
            for _ in 0..(budget / STAGES / cells.len()).max(usize::from(stage == 0)) {
                let pass = table.start_pass();
                for &cell in &cells {
                    let plans = Vec::from_iter(sides.iter().zip(cell).map(|(own, plan)| (own.side, &own.plans[plan])));
                    let stop = follow(playouts, real, &plans, Stream::new(luck, pass))?;
                    table.add(cell, playouts.finish(stop, 0, Stream::new(luck ^ IMAGINED, pass), sides[0].side)?);
                }
                if pass.is_multiple_of(16) && !go_on() {
                    return Ok(None);
                }
            }
        }
        let mixes = table.mixes();
        for ((own, scores), mix) in sides.iter_mut().zip(table.scores(&mixes)).zip(mixes) {
            (own.mix, own.scores) = (mix, scores.into_iter().map(|it| search.arena.as_told(it, own.side)).collect());
        }
        Ok(Some(Self(sides)))
    }
}

/// Up to `most` of a side's plans, those that its habits like best first. One that has no choice has one, which is empty.
fn list(
    playouts: &mut Playouts,
    real: &Position,
    (side, most): (usize, usize),
    luck: u64,
) -> Result<Vec<Plan>, Failed> {
    let (mut plans, mut open) = (Vec::new(), vec![(Plan::new(), 1.0f32)]);
    while !open.is_empty() && plans.len() < most {
        let likeliest = habits::favourite(&Vec::from_iter(open.iter().map(|&(_, chance)| chance)));
        let (plan, chance) = open.remove(likeliest);
        match lead_of(playouts, real, (side, &plan), luck)? {
            Lead::End => plans.push(plan),
            Lead::Choice(steps) => {
                open.extend(steps.into_iter().map(|(step, own)| ([&plan[..], &[step]].concat(), chance * own)))
            }
        }
    }
    Ok(plans)
}

fn lead_of(playouts: &mut Playouts, real: &Position, (side, plan): (usize, &Plan), luck: u64) -> Result<Lead, Failed> {
    let (Playouts { search, runner, position, .. }, mut steps) = (playouts, plan.iter());
    position.branch_from(real, Stream::new(luck, 0), search.fuel);
    while let Some(place) = runner.run_in_block(position)? {
        let pause = &search.arena.pauses()[place];
        let (question, options) = position.hashes(pause);
        let Some(step) = (position.side(pause) == side).then(|| steps.next()) else {
            position.answer(pause, 0);
            continue;
        };
        let Some(&[_, option]) = step else {
            let likings = search.likings(place, position);
            let all =
                options.iter().zip(habits::chances(&likings)).zip(likings).filter(|(_, liking)| liking.is_finite());
            return Ok(Lead::Choice(all.map(|((&option, chance), _)| ([question, option], chance)).collect()));
        };
        position.answer(pause, options.iter().position(|&own| own == option).unwrap_or(0));
    }
    Ok(Lead::End)
}

/// Plays the block by some plans, each with its side, and gives the first stop past it.
fn follow(playouts: &mut Playouts, real: &Position, plans: &[(usize, &Plan)], luck: Stream) -> Result<Stop, Failed> {
    let Playouts { search, runner, position, .. } = playouts;
    let mut steps = SmallVec::<[_; 2]>::from_iter(plans.iter().map(|&(side, plan)| (side, plan.iter())));
    position.branch_from(real, luck, search.fuel);
    loop {
        let place = match runner.run(position, &Tank::empty())? {
            Stop::Choice(place) if position.is_together() => place,
            stop => return Ok(stop),
        };
        let pause = &search.arena.pauses()[place];
        let (question, options) = position.hashes(pause);
        let own = steps.iter_mut().find(|(side, _)| *side == position.side(pause));
        let step = own.and_then(|(_, steps)| steps.next());
        let option = options.iter().position(|&option| step == Some(&[question, option]));
        position.answer(pause, option.ok_or_else(|| Failed(search.arena.program.frame.leak(pause.choice).into()))?);
    }
}

/// What the sides mean to do in one block of a real fight.
pub struct Intent {
    plans: Rc<Plans>,
    /// A hash of the state as it started.
    state: u64,
    /// For each side that has plans: the one that it has drawn, and how many steps of that it has taken.
    drawn: Vec<[usize; 2]>,
}

impl Intent {
    pub fn new(plans: Rc<Plans>, state: u64, luck: &mut Stream) -> Self {
        Self { drawn: plans.0.iter().map(|own| [luck.pick(own.mix.iter().copied()), 0]).collect(), plans, state }
    }

    /// Makes a choice, and tells of it. `None` if that is not what its side was going to be asked.
    pub fn follow(
        &mut self,
        (question, options): (i64, &[i64]),
        choice: Choice,
        tell: &mut dyn FnMut(Choice),
    ) -> Option<usize> {
        let (own, [drawn, done]) = self.plans.0.iter().zip(&mut self.drawn).find(|(own, _)| own.side == choice.side)?;
        let (past, rest) = own.plans[*drawn].split_at_checked(*done)?;
        let taken = options.iter().position(|&option| rest.first() == Some(&[question, option]))?;
        let going_on = |option: i64| {
            let plans = own.plans.iter().enumerate();
            plans.filter(move |(_, plan)| plan.starts_with(past) && plan.get(past.len()) == Some(&[question, option]))
        };
        let weights =
            Vec::from_iter(options.iter().map(|&it| going_on(it).map(|(plan, _)| own.mix[plan]).sum::<f64>()));
        let chances = Vec::from_iter(weights.iter().map(|weight| weight / weights.iter().sum::<f64>()));
        let best =
            |option: &i64| going_on(*option).filter_map(|(plan, _)| own.scores.get(plan).copied()).reduce(f64::max);
        let scores = options.iter().map(best).collect::<Option<Vec<_>>>().unwrap_or_default();
        let situation = past.iter().fold(hash(self.state as i64, question), |it, &[_, option]| hash(it, option)) as u64;
        tell(Choice { scores: &scores, chances: &chances, situation, taken, ..choice });
        *done += 1;
        Some(taken)
    }
}
