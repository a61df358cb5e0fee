//! Searches at each choice of a real fight.
//!
//! The playouts are shared among the options by sequential halving (Karnin, Koren and Somekh, 2013). Playout k of every option
//! has the same luck, which is none of the real fight's, so most of it cancels out of their differences.

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::Diagnostic;

use super::arena::{Arena, Failed, MARGIN_SHARE, Reward, Runner, Stop};
use super::cues;
use super::habits::{self, Habits};
use super::practice::{Practised, practise};
use super::tree::{Taken, Tree};
use crate::choices::{Ban, Choice};
use crate::fuel::Tank;
use crate::position::Position;
use crate::program::{Program, cell};
use crate::random::{Stream, mix};
use crate::solve::Abort;

/// Sets the luck of playouts apart from that of every real fight.
const IMAGINED: u64 = 0x706c_6179_6f75_7473;
/// A fight may have no end. After this many searches in one, its choices follow the habits alone.
const MOST_SEARCHES: u64 = 2000;
/// An option must beat the habit by about this many standard errors.
const SURE: f64 = 1.4;

pub struct Search {
    arena: Arena,
    pub habits: Habits,
    pub choices_in_fight: f64,
    think: u32,
    /// What a playout gets.
    fuel: i64,
    /// For each pause, the cells but the round that tell its states apart, each with its factor in a hash.
    cells: Vec<Vec<(usize, u64)>>,
}

impl Search {
    pub fn new(program: Program, think: u32, ban: Option<Ban>, go_on: &dyn Fn() -> bool) -> Result<Self, Abort> {
        let arena = Arena::new(program, ban);
        // Where the rules go wrong, the interpreter does it all again for the words of the message.
        let practised = practise(&arena, true, think, go_on).or_else(|_| practise(&arena, false, think, go_on));
        let Practised { habits, fuel, choices_in_fight } =
            practised.map_err(|failed| Abort::Failed(*failed.0))?.ok_or(Abort::Interrupted)?;
        let cells = arena.pauses().iter().map(|pause| {
            let cells = cues::cells_of_state(&arena.program, pause).into_iter().filter(|&cell| cell != cell::ROUNDS);
            cells.map(|cell| (cell, mix(IMAGINED ^ cell as u64) | 1)).collect()
        });
        let cells = cells.collect();
        Ok(Self { arena, habits, choices_in_fight, think, fuel, cells })
    }

    fn likings(&self, place: usize, position: &Position) -> habits::Likings {
        let pause = &self.arena.pauses()[place];
        let habit = self.habits.at(place, position.side(pause));
        habits::likings(habit, position.memory(), position.keys(pause), self.arena.banned(pause, position))
    }

    /// A hash of the state at a pause, and of `start`.
    fn hash(&self, start: u64, place: usize, position: &Position, has_round: bool) -> u64 {
        // A sum of products has no chain of steps to wait for. Each cell has a random odd factor.
        let (memory, round) = (position.memory(), if has_round { position.memory()[cell::ROUNDS] } else { 0 });
        let terms = self.cells[place].iter().map(|&(cell, factor)| (memory[cell] as u64).wrapping_mul(factor));
        let state = mix(terms.fold(mix(start ^ place as u64), u64::wrapping_add)) ^ round as u64;
        let keys = position.keys(&self.arena.pauses()[place]);
        keys.iter().fold(mix(state) ^ keys.len() as u64, |hash, &key| mix(hash ^ mix(key as u64)))
    }
}

/// How the options of one choice did, playout by playout.
struct Trials {
    rewards: Vec<Vec<f64>>,
    scores: Vec<Vec<f64>>,
}

impl Trials {
    fn mean(&self, option: usize) -> f64 {
        self.rewards[option].iter().sum::<f64>() / self.rewards[option].len() as f64
    }

    /// An option that was dropped early has had only the first of the luck. So it is measured against one that has had it all.
    fn score(&self, option: usize, taken: usize) -> f64 {
        let mean = |scores: &[f64]| scores.iter().sum::<f64>() / scores.len().max(1) as f64;
        let (own, all) = (&self.scores[option], &self.scores[taken]);
        (mean(all) + (mean(own) - mean(&all[..own.len()]))).clamp(0.0, 1.0)
    }

    /// Whether one option did better than another on the same luck, by more than chance would often give.
    fn beats(&self, option: usize, other: usize) -> bool {
        let gains = self.rewards[option].iter().zip(&self.rewards[other]).map(|(own, other)| own - other);
        let (total, squares) = gains.fold((0.0, 0.0), |(total, squares), gain| (total + gain, squares + gain * gain));
        total > SURE * f64::sqrt(squares)
    }
}

pub struct Thinker<'a> {
    search: &'a Search,
    runner: Runner<'a>,
    real: Position<'a>,
    imagined: Position<'a>,
    tree: Tree,
    /// The options that a playout took in the tree, each with its side.
    way: Vec<(Taken, usize)>,
}

impl<'a> Thinker<'a> {
    pub fn new(search: &'a Search, is_native: bool) -> Self {
        let (runner, [real, imagined]) =
            (Runner::new(&search.arena, is_native), [(); 2].map(|()| Position::new(&search.arena.program)));
        Self { search, runner, real, imagined, tree: Tree::default(), way: Vec::new() }
    }

    pub fn play(
        &mut self,
        run: [u64; 2],
        fuel: i64,
        go_on: &dyn Fn() -> bool,
        tell: &mut dyn FnMut(Choice),
    ) -> Result<bool, Diagnostic> {
        let played = self.try_to_play(run, fuel, go_on, tell);
        played
            .or_else(|_| Self::new(self.search, false).try_to_play(run, fuel, go_on, &mut |_| ()))
            .map_err(|failed| *failed.0)
    }

    fn try_to_play(
        &mut self,
        [seed, run]: [u64; 2],
        fuel: i64,
        go_on: &dyn Fn() -> bool,
        tell: &mut dyn FnMut(Choice),
    ) -> Result<bool, Failed> {
        let (search, tank) = (self.search, Tank::new(fuel, go_on));
        let (mut luck, has_limit) = (Stream::new(seed ^ IMAGINED, run), search.arena.program.limits_rounds());
        self.real.start(Stream::new(seed, run), tank.take_slice());
        // For each state so far, how often it has been searched and what was taken.
        let (mut met, mut searches) = (FxHashMap::<u64, (u32, usize)>::default(), 0);
        while let Ok(Stop::Choice(place)) = self.runner.run(&mut self.real, &tank) {
            let (pause, state) = (&search.arena.pauses()[place], search.hash(0, place, &self.real, has_limit));
            let (taken, scores) = match met.get(&state).copied() {
                Some((3, taken)) => (taken, Vec::new()),
                _ if searches == MOST_SEARCHES => (habits::favourite(&search.likings(place, &self.real)), Vec::new()),
                before => {
                    let Some((taken, scores)) = self.think(place, luck.word(), before.is_none(), go_on)? else {
                        return Ok(false);
                    };
                    met.insert(state, (before.map_or(1, |(times, _)| times + 1), taken));
                    searches += 1;
                    (taken, scores)
                }
            };
            let (side, keys) = (self.real.side(pause), self.real.keys(pause));
            tell(Choice { decision: pause.choice.decision as usize, side, keys, scores: &scores, taken });
            self.real.answer(pause, taken);
        }
        Ok(!tank.was_stopped())
    }

    /// Gives the option to take and the score of each, or `None` if it is stopped.
    fn think(
        &mut self,
        place: usize,
        luck: u64,
        is_new: bool,
        go_on: &dyn Fn() -> bool,
    ) -> Result<Option<(usize, Vec<f64>)>, Failed> {
        let likings = self.search.likings(place, &self.real);
        let (habit, count) = (habits::favourite(&likings), likings.len());
        let mut left: Vec<usize> = (0..count).filter(|&option| likings[option].is_finite()).collect();
        let mut trials = Trials { rewards: vec![Vec::new(); count], scores: vec![Vec::new(); count] };
        let mut playouts = self.search.think as usize;
        self.tree.clear();
        for rounds_left in (1..=left.len().next_power_of_two().ilog2().max(1) as usize).rev() {
            let (each, done) = ((playouts / rounds_left / left.len()).max(1), trials.rewards[habit].len());
            playouts = playouts.saturating_sub(each * left.len());
            for number in done..done + each {
                for &option in &left {
                    let reward = self.play_out(place, option, Stream::new(luck, number as u64))?;
                    trials.rewards[option].push(reward.blended(MARGIN_SHARE));
                    trials.scores[option].push(reward.score);
                }
                if number % 64 == 0 && !go_on() {
                    return Ok(None);
                }
            }
            // The habit stays to the end, since a rival has to beat it. So does the default, which wins a tie.
            left.sort_by(|&a, &b| (b == habit).cmp(&(a == habit)).then(trials.mean(b).total_cmp(&trials.mean(a))));
            let half = left.len().div_ceil(2).max(2);
            left = (0..)
                .zip(left)
                .filter(|&(rank, option)| rank < half || option == 0)
                .map(|(_, option)| option)
                .collect();
        }
        let mut taken = left.get(1).copied().filter(|&rival| trials.beats(rival, habit)).unwrap_or(habit);
        // A default that scored just the same is kept, unless it has already led back here, or all is lost but the margin.
        if is_new && trials.scores[0].iter().any(|&score| score > 0.0) && trials.scores[taken] == trials.scores[0] {
            taken = 0;
        }
        Ok(Some((taken, (0..count).map(|option| trials.score(option, taken)).collect())))
    }

    /// Plays one option of the real fight's choice to an end, and gives what that is worth to the side that chooses.
    fn play_out(&mut self, place: usize, option: usize, luck: Stream) -> Result<Reward, Failed> {
        let (search, position) = (self.search, &mut self.imagined);
        let (arena, first) = (&search.arena, &search.arena.pauses()[place]);
        position.branch_from(&self.real, luck, search.fuel);
        position.answer(first, option);
        let mut way_here = Some(option as u64);
        let is_finished = loop {
            let place = match self.runner.run(position, &Tank::empty())? {
                Stop::Choice(place) => place,
                stop => break matches!(stop, Stop::Finished),
            };
            let pause = &arena.pauses()[place];
            let taken = match way_here {
                None => habits::favourite(&search.likings(place, position)),
                Some(way) => {
                    let node = search.hash(way, place, position, true);
                    let taken = self.tree.pick(node, || search.likings(place, position));
                    let option = taken.place;
                    way_here = (!taken.is_new).then(|| node.wrapping_add(option as u64));
                    self.way.push((taken, position.side(pause)));
                    option
                }
            };
            position.answer(pause, taken);
        };
        for (taken, side) in self.way.drain(..) {
            self.tree.reward(&taken, arena.reward(position, is_finished, side).blended(MARGIN_SHARE));
        }
        Ok(arena.reward(position, is_finished, self.real.side(first)))
    }
}
