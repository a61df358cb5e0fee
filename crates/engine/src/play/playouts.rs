//! What a search knows before any real fight, and how it plays an imagined one to its end.

use smallvec::SmallVec;

use super::arena::{Arena, Failed, MARGIN_SHARE, Reward, Runner, Stop};
use super::cues;
use super::habits::{self, Habits};
use super::practice::{Practised, practise};
use super::tree::{Taken, Tree};
use crate::choices::Ban;
use crate::fuel::Tank;
use crate::position::Position;
use crate::program::op::hash;
use crate::program::{Program, cell};
use crate::random::{Stream, mix};
use crate::solve::Abort;

/// Sets the luck of playouts apart from that of every real fight.
pub const IMAGINED: u64 = 0x706c_6179_6f75_7473;

pub struct Search {
    pub arena: Arena,
    pub habits: Habits,
    pub choices_in_fight: f64,
    pub think: u32,
    /// Whether two sides have choices.
    pub has_rivals: bool,
    /// What a playout gets.
    pub fuel: i64,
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
        let has_rivals = (0..habits.sides).filter(|&side| habits.has_choices(side)).count() > 1;
        Ok(Self { arena, habits, choices_in_fight, think, has_rivals, fuel, cells })
    }

    pub fn likings(&self, place: usize, position: &Position) -> habits::Likings {
        let pause = &self.arena.pauses()[place];
        let habit = self.habits.at(place, position.side(pause));
        habits::likings(habit, position.seen(), position.keys(pause), self.arena.banned(pause, position))
    }

    /// A hash of the state at a pause, and of `start`.
    pub fn hash(&self, start: u64, place: usize, position: &Position, has_round: bool) -> u64 {
        // A sum of products has no chain of steps to wait for. Each cell has a random odd factor.
        let (memory, round) = (position.memory(), if has_round { position.memory()[cell::ROUNDS] } else { 0 });
        let terms = self.cells[place].iter().map(|&(cell, factor)| (memory[cell] as u64).wrapping_mul(factor));
        let state = mix(terms.fold(mix(start ^ place as u64), u64::wrapping_add)) ^ round as u64;
        let pause = &self.arena.pauses()[place];
        let keys = if pause.choice.is_marker() { &[] } else { position.keys(pause) };
        keys.iter().fold(mix(state) ^ keys.len() as u64, |hash, &key| mix(hash ^ mix(key as u64)))
    }
}

pub struct Playouts<'a> {
    pub search: &'a Search,
    pub runner: Runner<'a>,
    pub position: Position<'a>,
    pub tree: Tree,
    /// The options that a playout took in the tree, each with its side.
    way: Vec<(Taken, usize)>,
}

impl<'a> Playouts<'a> {
    pub fn new(search: &'a Search, is_native: bool) -> Self {
        let (runner, position) = (Runner::new(&search.arena, is_native), Position::new(&search.arena.program));
        Self { search, runner, position, tree: Tree::default(), way: Vec::new() }
    }

    /// Plays on from `stop` to an end, and gives what that is worth to a side. `way` is a hash of how it came there.
    pub fn finish(&mut self, mut stop: Stop, way: u64, mut whim: Stream, side: usize) -> Result<Reward, Failed> {
        let (search, position) = (self.search, &mut self.position);
        let (arena, mut way_here) = (&search.arena, Some(way));
        // Inside a `together` that the tree has, for each side: a hash of the state at its start, and of its own choices since.
        let mut known = SmallVec::<[u64; 2]>::new();
        let is_finished = loop {
            match stop {
                Stop::Finished | Stop::CutOff => break matches!(stop, Stop::Finished),
                Stop::Together(place) => {
                    let start = way_here.map(|way| search.hash(way, place, position, true));
                    known = start
                        .iter()
                        .flat_map(|&start| (0..search.habits.sides as u64).map(move |it| start ^ it))
                        .collect();
                }
                Stop::Choice(place) => {
                    let pause = &arena.pauses()[place];
                    let (chooser, likings) = (position.side(pause), || search.likings(place, position));
                    let option = match (position.is_together(), way_here) {
                        _ if position.keys(pause).len() == 1 => 0,
                        (true, _) if let Some(known) = known.get_mut(chooser) => {
                            // The default comes first, and may hang on what this side has not seen.
                            let (question, options) = position.hashes(pause);
                            let mut order = SmallVec::<[usize; 8]>::from_iter(0..options.len());
                            order.sort_unstable_by_key(|&option| options[option]);
                            let node =
                                order.iter().fold(hash(*known as i64, question), |it, &one| hash(it, options[one]));
                            let in_order =
                                || Some(likings()).iter().flat_map(|all| order.iter().map(|&it| all[it])).collect();
                            let taken = self.tree.pick_blind(node as u64, in_order, &mut whim);
                            let option = order[taken.place];
                            (*known, way_here) =
                                (hash(node, options[option]) as u64, way_here.filter(|_| !taken.is_new));
                            self.way.push((taken, chooser));
                            option
                        }
                        (true, _) if search.has_rivals => {
                            whim.pick(habits::chances(&likings()).into_iter().map(f64::from))
                        }
                        (false, Some(way)) => {
                            let node = search.hash(way, place, position, true);
                            let taken = self.tree.pick(node, likings);
                            let option = taken.place;
                            way_here = (!taken.is_new).then(|| node.wrapping_add(option as u64));
                            self.way.push((taken, chooser));
                            option
                        }
                        _ => habits::favourite(&likings()),
                    };
                    position.answer(pause, option);
                }
            }
            stop = self.runner.run(position, &Tank::empty())?;
        };
        for (taken, side) in self.way.drain(..) {
            self.tree.reward(&taken, arena.reward(position, is_finished, side).blended(MARGIN_SHARE));
        }
        Ok(arena.reward(position, is_finished, side))
    }
}
