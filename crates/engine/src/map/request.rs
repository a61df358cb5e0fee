//! How a program asks the map a question.
//!
//! It puts the arguments in an array, one after another: a cell or an int is a word, a space is its cell and its size, and
//! a list is its length and then its items. The answer is a number, and with it come as many cells if it is a list.

use std::cell::RefCell;

use warodds_lang::rules::map::MapFunction;

use super::memo::Memo;
use super::paths::{Mover, Search};
use super::{Board, Space};

/// No distance on a map is greater, and no size.
const FARTHEST: i64 = 1000;
const LARGEST: i64 = 100;
const WORK_OF_A_CELL: u64 = 30;

pub struct Answer<'a> {
    pub number: i64,
    pub cells: &'a [u32],
    /// About as many operations as it took.
    pub work: u64,
}

#[derive(Default)]
struct Room {
    search: Search,
    memo: Memo,
    cells: Vec<u32>,
}

thread_local! {
    static ROOM: RefCell<Room> = RefCell::default();
}

/// Lends `take` the answer. `memory` is lent to it too, once `asked` has found the request and the tiles in that.
#[inline]
pub fn with_answer<M: ?Sized, T>(
    (board, function): (&Board, MapFunction),
    memory: &mut M,
    asked: impl FnOnce(&M) -> (&[i64], Option<&[i64]>),
    take: impl FnOnce(&mut M, Answer) -> T,
) -> T {
    if board.len() == 0 {
        return take(memory, Answer { number: 0, cells: &[], work: 0 });
    }
    if function == MapFunction::Cover {
        let (words, tiles) = asked(memory);
        let mut request = Request { board, words };
        let cover = board.cover(tiles.unwrap_or(&board.first_tiles), request.space(), request.space());
        return take(memory, Answer { number: cover.unwrap_or(-1), cells: &[], work: WORK_OF_A_CELL });
    }
    ROOM.with_borrow_mut(|room| {
        let (words, tiles) = asked(memory);
        let (request, now) = (Request { board, words }, tiles.unwrap_or(&board.first_tiles));
        room.cells.clear();
        let work = if matches!(function, MapFunction::Reach | MapFunction::Path) {
            let search = |cells: &mut _| search(function, request, now, &mut room.search, cells);
            room.memo.recall((board, function), (words, tiles), &mut room.cells, search)
        } else {
            shape(function, request, now, &mut room.cells);
            10 + WORK_OF_A_CELL * room.cells.len() as u64
        };
        take(memory, Answer { number: room.cells.len() as i64, cells: &room.cells, work })
    })
}

fn shape(function: MapFunction, mut request: Request, tiles: &[i64], cells: &mut Vec<u32>) {
    let board = request.board;
    match function {
        MapFunction::Box => {
            let [a, b] = [request.cell(), request.cell()].map(|cell| board.places[cell as usize]);
            cells.extend(board.rectangle([0, 1].map(|it| a[it].min(b[it])), [0, 1].map(|it| a[it].max(b[it]))));
        }
        MapFunction::Area => cells.extend(board.around(request.space(), request.distance(), 1)),
        MapFunction::Cone => {
            let (from, length, toward) = (request.space(), request.distance(), request.space());
            cells.extend(board.cone(tiles, [from, toward], length, request.word()));
        }
        MapFunction::Line => {
            cells.extend(board.line(tiles, request.cell(), [request.space(), request.space()], request.distance()))
        }
        _ => unreachable!("the others are tables, or are answered apart"),
    }
}

/// Gives its work.
fn search<'a>(
    function: MapFunction,
    mut request: Request<'a>,
    tiles: &'a [i64],
    search: &mut Search,
    cells: &mut Vec<u32>,
) -> u64 {
    let (board, mover, blockers) = (request.board, request.mover(tiles), request.spaces());
    let touched = match function {
        MapFunction::Reach => search.reach(&mover, [blockers, request.spaces()], cells),
        _ => search.path(&mover, blockers, request.list(1).iter().map(|&goal| cell_of(board, goal)), cells),
    };
    10 + WORK_OF_A_CELL * touched as u64
}

/// The words that are still to be read.
struct Request<'a> {
    board: &'a Board,
    words: &'a [i64],
}

fn cell_of(board: &Board, word: i64) -> u32 {
    word.clamp(0, board.len() as i64 - 1) as u32
}

fn space_of(board: &Board, at: i64, size: i64) -> Space {
    Space { at: cell_of(board, at), size: size.clamp(1, LARGEST) as i32 }
}

impl<'a> Request<'a> {
    fn word(&mut self) -> i64 {
        self.words.split_off_first().copied().unwrap_or(0)
    }

    fn cell(&mut self) -> u32 {
        cell_of(self.board, self.word())
    }

    fn distance(&mut self) -> i32 {
        self.word().clamp(-1, FARTHEST) as i32
    }

    fn space(&mut self) -> Space {
        space_of(self.board, self.word(), self.word())
    }

    /// The words of a list whose items have `width` each.
    fn list(&mut self, width: usize) -> &'a [i64] {
        let len = self.word() as usize;
        self.words.split_off(..len * width).unwrap_or_default()
    }

    fn spaces(&mut self) -> impl Iterator<Item = Space> + use<'a> {
        let board = self.board;
        self.list(2).chunks_exact(2).map(move |words| space_of(board, words[0], words[1]))
    }

    /// Half a step is spare, since the first of two diagonal steps that alternate is rounded down.
    fn mover(&mut self, tiles: &'a [i64]) -> Mover<'a> {
        let (space, movement) = (self.space(), self.word().clamp(0, i64::from(i32::MAX / 4)) as i32);
        Mover { board: self.board, tiles, space, budget: 2 * movement + 1, costs: self.list(1) }
    }
}
