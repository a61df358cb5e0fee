//! What happened on the map. Its JSON is these types, field for field.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use warodds_engine::map::Board;
use warodds_lang::rules::map::Grid;

/// A column and a row, counted from 1 at the top left.
pub type Place = [usize; 2];

/// A round, and how many lines of the log have been written.
pub(crate) type Moment = (u64, usize);

/// The map of a fight.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Map {
    /// `squares`, `alternating`, `orthogonal`, `hex_rows` or `hex_columns`.
    pub grid: String,
    /// How wide it is.
    pub columns: usize,
    /// How high it is.
    pub rows: usize,
    /// The letters of each row.
    pub drawing: Vec<String>,
    /// Every tile that the fight has.
    pub tiles: Vec<Tile>,
    /// By row and then by column, the place among `tiles` of each cell's as the fight starts.
    pub cells: Vec<Vec<usize>>,
    /// Each time that a cell got another tile.
    pub changes: Vec<TileChange>,
}

/// A kind of ground.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Tile {
    /// Its name.
    pub name: String,
    /// What stands for it in a drawing. It may be empty.
    pub letter: String,
    /// Such as `stone` or `grass`.
    pub colour: String,
    /// The movement that it takes to enter, unless the rules say otherwise.
    pub cost: i64,
    /// Whether nobody can enter it.
    pub solid: bool,
    /// Whether nobody can see through it.
    pub opaque: bool,
    /// The cover that it gives.
    pub cover: i64,
}

/// A cell gets another tile.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct TileChange {
    /// It is 0 before the first.
    pub round: u64,
    /// How many lines of the log come before it.
    pub line: usize,
    /// The cell.
    pub at: Place,
    /// A place in [`Map::tiles`].
    pub tile: usize,
}

/// A unit is put on a cell, or changes its size.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Move {
    /// It is 0 before the first.
    pub round: u64,
    /// How many lines of the log come before it.
    pub line: usize,
    /// It is `None` if the unit leaves the map.
    pub at: Option<Place>,
    /// How large it is from then on.
    pub size: usize,
}

/// Where units fell, in some fights.
pub(crate) struct Falls {
    pub map: Map,
    pub runs: u64,
    /// Each side's name, and how often one of its units fell on each cell.
    pub sides: Vec<(String, BTreeMap<Place, u64>)>,
}

impl Tile {
    /// What a board shows for it: its letter, or else the first of its name.
    pub(crate) fn sign(&self) -> String {
        self.letter.chars().chain(self.name.chars()).next().unwrap_or('?').into()
    }
}

impl Map {
    pub(crate) fn of(board: &Board) -> Self {
        let grid = match board.grid {
            Grid::Squares => "squares",
            Grid::Alternating => "alternating",
            Grid::Orthogonal => "orthogonal",
            Grid::HexRows => "hex_rows",
            Grid::HexColumns => "hex_columns",
        };
        let tile = |tile: &warodds_engine::map::Tile| Tile {
            name: tile.name.clone(),
            letter: tile.letter.clone(),
            colour: tile.colour.clone(),
            cost: tile.cost,
            solid: tile.is_solid,
            opaque: tile.is_opaque,
            cover: tile.cover,
        };
        Self {
            grid: grid.into(),
            columns: board.columns,
            rows: board.rows,
            drawing: board.letters.chunks(board.columns.max(1)).map(String::from_iter).collect(),
            tiles: board.tiles.iter().map(tile).collect(),
            cells: board
                .first_tiles
                .chunks(board.columns.max(1))
                .map(|row| row.iter().map(|&tile| tile as usize).collect())
                .collect(),
            changes: Vec::new(),
        }
    }

    /// Of a cell as the engines number it.
    pub(crate) fn place(&self, cell: usize) -> Place {
        [cell % self.columns + 1, cell / self.columns + 1]
    }

    /// The places of the tiles that some cell has at some time.
    pub(crate) fn tiles_in_use(&self) -> Vec<usize> {
        let is_used = |tile: &usize| {
            self.cells.iter().any(|row| row.contains(tile)) || self.changes.iter().any(|it| it.tile == *tile)
        };
        (0..self.tiles.len()).filter(is_used).collect()
    }

    pub(crate) fn is_hex(&self) -> bool {
        self.grid.starts_with("hex")
    }

    /// The centre of a cell, in widths of one, from that of the first.
    pub(crate) fn centre(&self, [column, row]: Place) -> [f64; 2] {
        const HEX_STEP: f64 = 0.866_025_403_784_438_6;
        let [x, y] = [column - 1, row - 1].map(|place| place as f64);
        match self.grid.as_str() {
            "hex_rows" => [x + y % 2.0 / 2.0, y * HEX_STEP],
            "hex_columns" => [x * HEX_STEP, y + x % 2.0 / 2.0],
            _ => [x, y],
        }
    }

    /// Whether something of `size` that stands `at` fills `cell`.
    pub(crate) fn fills(&self, (at, size): (Place, usize), cell: Place) -> bool {
        if !self.is_hex() {
            return (0..2).all(|it| (at[it]..at[it] + size).contains(&cell[it]));
        }
        let ([ax, ay], [bx, by]) = (self.centre(at), self.centre(cell));
        let [along, across] = if self.grid == "hex_rows" { [ax - bx, ay - by] } else { [ay - by, ax - bx] };
        let lines = across.abs() / 0.866;
        lines.max(along.abs() + lines / 2.0) < size as f64 - 0.9
    }
}
