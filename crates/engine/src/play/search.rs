//! Searches at each choice of a real fight.
//!
//! The playouts are shared among the options by sequential halving (Karnin, Koren and Somekh, 2013). Playout k of every option
//! has the same luck, which is none of the real fight's, so most of it cancels out of their differences.

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::Diagnostic;

use super::arena::{Failed, MARGIN_SHARE, Reward, Stop};
use super::habits;
use super::plans::{Intent, Plans};
use super::playouts::{IMAGINED, Playouts, Search};
use crate::choices::Choice;
use crate::fuel::Tank;
use crate::position::Position;
use crate::random::Stream;

/// A fight may have no end. After this many searches in one, its choices follow the habits alone.
const MOST_SEARCHES: u64 = 2000;
/// An option must beat the habit by about this many standard errors.
const SURE: f64 = 1.4;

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
        mean(all) + (mean(own) - mean(&all[..own.len()]))
    }

    /// Whether one option did better than another on the same luck, by more than chance would often give.
    fn beats(&self, option: usize, other: usize) -> bool {
        let gains = self.rewards[option].iter().zip(&self.rewards[other]).map(|(own, other)| own - other);
        let (total, squares) = gains.fold((0.0, 0.0), |(total, squares), gain| (total + gain, squares + gain * gain));
        total > SURE * f64::sqrt(squares)
    }
}

pub struct Thinker<'a> {
    playouts: Playouts<'a>,
    real: Position<'a>,
}

impl<'a> Thinker<'a> {
    pub fn new(search: &'a Search, is_native: bool) -> Self {
        Self { playouts: Playouts::new(search, is_native), real: Position::new(&search.arena.program) }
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
            .or_else(|_| Self::new(self.playouts.search, false).try_to_play(run, fuel, go_on, &mut |_| ()))
            .map_err(|failed| *failed.0)
    }

    fn try_to_play(
        &mut self,
        [seed, run]: [u64; 2],
        fuel: i64,
        go_on: &dyn Fn() -> bool,
        tell: &mut dyn FnMut(Choice),
    ) -> Result<bool, Failed> {
        let (search, tank) = (self.playouts.search, Tank::new(fuel, go_on));
        let (mut luck, has_limit) = (Stream::new(seed ^ IMAGINED, run), search.arena.program.limits_rounds());
        self.real.start(Stream::new(seed, run), tank.take_slice());
        // For each state so far, how often it has been searched and what was taken.
        let (mut met, mut searches) = (FxHashMap::<u64, (u32, usize)>::default(), 0);
        // The same for the starts of `together`, and what the sides mean to do in the present one.
        let (mut planned, mut intent) = (FxHashMap::<u64, std::rc::Rc<Plans>>::default(), None);
        while let Ok(stop @ (Stop::Choice(place) | Stop::Together(place))) =
            self.playouts.runner.run(&mut self.real, &tank)
        {
            let (pause, state) = (&search.arena.pauses()[place], search.hash(0, place, &self.real, has_limit));
            if let Stop::Together(_) = stop {
                if !planned.contains_key(&state) && searches < MOST_SEARCHES {
                    let Some(plans) = Plans::find(&mut self.playouts, &self.real, luck.word(), go_on)? else {
                        return Ok(false);
                    };
                    planned.insert(state, plans.into());
                    searches += 1;
                }
                intent = planned.get(&state).map(|plans| Intent::new(plans.clone(), state, &mut luck));
                continue;
            }
            let (side, keys, decision) = (self.real.side(pause), self.real.keys(pause), pause.choice.decision as usize);
            let plain = Choice { decision, side, keys, scores: &[], chances: &[], situation: 0, taken: 0 };
            let taken = match met.get(&state).copied() {
                _ if let Some(intent) = intent.as_mut().filter(|_| self.real.is_together()) => {
                    let taken = intent.follow(self.real.hashes(pause), plain, tell);
                    self.real.answer(
                        pause,
                        taken.ok_or_else(|| Failed(search.arena.program.frame.leak(pause.choice).into()))?,
                    );
                    continue;
                }
                _ if keys.len() == 1 => 0,
                _ if self.real.is_together() => {
                    luck.pick(habits::chances(&search.likings(place, &self.real)).into_iter().map(f64::from))
                }
                Some((3, taken)) => taken,
                _ if searches == MOST_SEARCHES => habits::favourite(&search.likings(place, &self.real)),
                before => {
                    let Some((taken, scores)) = self.think(place, luck.word(), before.is_none(), go_on)? else {
                        return Ok(false);
                    };
                    met.insert(state, (before.map_or(1, |(times, _)| times + 1), taken));
                    searches += 1;
                    let keys = self.real.keys(pause);
                    tell(Choice { decision, side, keys, scores: &scores, chances: &[], situation: 0, taken });
                    self.real.answer(pause, taken);
                    continue;
                }
            };
            tell(Choice { taken, ..plain });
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
        let search = self.playouts.search;
        let likings = search.likings(place, &self.real);
        let (habit, count) = (habits::favourite(&likings), likings.len());
        let mut left: Vec<usize> = (0..count).filter(|&option| likings[option].is_finite()).collect();
        let mut trials = Trials { rewards: vec![Vec::new(); count], scores: vec![Vec::new(); count] };
        let mut playouts = search.think as usize;
        self.playouts.tree.clear();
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
        let side = self.real.side(&search.arena.pauses()[place]);
        Ok(Some((taken, (0..count).map(|option| search.arena.as_told(trials.score(option, taken), side)).collect())))
    }

    /// Plays one option of the real fight's choice to an end, and gives what that is worth to the side that chooses.
    fn play_out(&mut self, place: usize, option: usize, luck: Stream) -> Result<Reward, Failed> {
        let Playouts { search, runner, position, .. } = &mut self.playouts;
        let (pause, whim) = (&search.arena.pauses()[place], Stream::new(luck.0, IMAGINED));
        position.branch_from(&self.real, luck, search.fuel);
        position.answer(pause, option);
        let stop = runner.run(position, &Tank::empty())?;
        self.playouts.finish(stop, option as u64, whim, self.real.side(pause))
    }
}
