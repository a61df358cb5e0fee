//! The geometry of a map, which every engine calls.
//!
//! A *cell* is a number, row by row from 0. A [`Space`] is a cell and a size. A *tile* is a row of the rules' `Tile`,
//! and `tiles` has one for each cell: the map's own, or those in a fight's memory if they can change. Nothing here
//! knows of units. Those in the way come as spaces, so there is no record of who stands where to keep up to date.
//!
//! `grid` has coordinates and distances, `sight` lines and shapes, and `paths` movement. `request` is how a program asks, and `memo` spares it a search that it has made before.

mod grid;
mod memo;
mod paths;
mod request;
mod sight;

use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) use request::with_answer;
use warodds_lang::rules::map::{Drawing, Grid};

/// What is past the edge.
const NOWHERE: u32 = u32::MAX;

static BOARDS_MADE: AtomicU64 = AtomicU64::new(0);

/// A map, as a fight starts.
#[derive(Debug)]
pub struct Board {
    /// No other board has it.
    number: u64,
    pub columns: usize,
    pub rows: usize,
    pub grid: Grid,
    cuts_corners: bool,
    /// For each cell, its letter in the drawing, and its tile.
    pub letters: Vec<char>,
    pub first_tiles: Vec<i64>,
    pub tiles: Vec<Tile>,
    /// For each cell, its neighbours across each edge in turn, and then on squares those across each corner.
    steps: Vec<[u32; 8]>,
    /// For each cell, its column and its row, from 0.
    places: Vec<[i32; 2]>,
}

#[derive(Clone, Debug)]
pub struct Tile {
    pub name: String,
    pub letter: String,
    pub colour: String,
    pub cost: i64,
    pub is_solid: bool,
    pub is_opaque: bool,
    pub cover: i64,
}

/// On squares, `size` by `size` cells down and right from `at`. On hexes, `at` and `size - 1` rings round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Space {
    at: u32,
    size: i32,
}

impl Board {
    pub(crate) fn new(
        drawing: &Drawing,
        (grid, cuts_corners): (Grid, bool),
        tiles: Vec<Tile>,
        first_tiles: Vec<i64>,
    ) -> Self {
        let Drawing { columns, rows, .. } = *drawing;
        let places =
            (0..columns * rows).map(|cell| [cell % columns, cell / columns].map(|place| place as i32)).collect();
        let letters = drawing.cells.iter().map(|&(letter, _)| letter).collect();
        let mut board = Self {
            number: BOARDS_MADE.fetch_add(1, Ordering::Relaxed),
            columns,
            rows,
            grid,
            cuts_corners,
            letters,
            first_tiles,
            tiles,
            steps: Vec::new(),
            places,
        };
        board.steps = (0..board.len() as u32).map(|cell| board.steps_from(cell)).collect();
        board
    }

    pub(crate) fn len(&self) -> usize {
        self.columns * self.rows
    }

    #[inline]
    fn tile(&self, tiles: &[i64], cell: u32) -> &Tile {
        &self.tiles[tiles[cell as usize] as usize]
    }
}

impl From<u32> for Space {
    fn from(at: u32) -> Self {
        Self { at, size: 1 }
    }
}
