//! What the language knows of a map. The rest is written in the rules themselves, in [`MAP_MODULE`].

use serde::{Deserialize, Serialize};

use super::{FieldKind, Rules};
use crate::datum::Datum;
use crate::types::{RecordId, Type};

/// The text of the module `map`.
pub const MAP_MODULE: &str = include_str!("../map.rules");
pub const LONGEST_SIDE: usize = 200;

/// Where the fields that the module declares stand.
pub mod cell_field {
    pub const LETTER: usize = 3;
    pub const TILE: usize = 4;
}

pub mod tile_field {
    pub const NAME: usize = 0;
    pub const LETTER: usize = 1;
    pub const COST: usize = 2;
    pub const SOLID: usize = 3;
    pub const OPAQUE: usize = 4;
    pub const COVER: usize = 5;
    pub const COLOUR: usize = 6;
}

pub mod space_field {
    pub const AT: usize = 0;
    pub const SIZE: usize = 1;
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Map {
    pub cell: RecordId,
    pub tile: RecordId,
    pub space: RecordId,
    pub named_drawing: RecordId,
    /// Among the params.
    pub drawing: usize,
    pub drawings: usize,
    pub legend: usize,
    pub grid: usize,
    pub cut_corners: usize,
    /// Among a unit's fields.
    pub at: usize,
    pub size: usize,
}

/// In the order of the module's enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grid {
    Squares,
    /// Every second diagonal step costs double.
    Alternating,
    /// There are no diagonal steps.
    Orthogonal,
    /// Even rows are shifted right, or even columns down.
    HexRows,
    HexColumns,
}

impl Grid {
    pub const ALL: [Self; 5] = [Self::Squares, Self::Alternating, Self::Orthogonal, Self::HexRows, Self::HexColumns];

    pub fn is_hex(self) -> bool {
        matches!(self, Self::HexRows | Self::HexColumns)
    }
}

/// What the module asks of the engines. Cells come row by row, but for those of a path or a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum MapFunction {
    Cells,
    /// Every tile of the fight. A list of costs has one for each, in this order, and 0 for one that cannot be entered.
    Tiles,
    /// Takes a letter.
    Drawn,
    /// Takes two corners.
    Box,
    /// Takes a space and a distance.
    Area,
    /// Takes a space, a distance, the space to point at and an angle in degrees. 360 is all round.
    Cone,
    /// Takes a cell to start beside, two spaces whose centres give the direction, and a distance.
    Line,
    /// Takes two spaces, and gives -1 if they are out of each other's sight.
    Cover,
    /// Takes a space, a movement, the costs, the spaces that cannot be entered, and those that cannot be stopped on.
    Reach,
    /// Takes the first four of those, and then the goals.
    Path,
}

/// A map's text, as a tile of the legend for each cell.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub columns: usize,
    pub rows: usize,
    /// Row by row, each letter and the place of its tile in the legend.
    pub cells: Vec<(char, usize)>,
}

/// What is wrong with a drawing, and at which of its bytes.
#[derive(Debug)]
pub struct Flaw {
    pub message: String,
    pub help: String,
    pub bytes: std::ops::Range<usize>,
}

impl Drawing {
    /// Spaces and empty lines do not count, so that hexes can be drawn as they lie. A digit that the legend lacks is the
    /// tile `floor`, and marks the zone of a side.
    pub fn read(text: &str, letters: &[&str], floor: Option<usize>) -> Result<Self, Flaw> {
        let (mut drawing, mut start) = (Self::default(), 0);
        if let Some(bad) = letters.iter().find(|it| !it.is_empty() && it.chars().filter(|&c| counts(c)).count() != 1) {
            let message = format!("the legend has `{}` as the `letter` of a tile", bad.escape_debug());
            return Err(Flaw { message, help: "a letter is one character, and not a space".into(), bytes: 0..0 });
        }
        for line in text.split_inclusive(['\n', '\r']) {
            let row = Vec::from_iter(line.char_indices().filter(|&(_, letter)| counts(letter)));
            if let Some(&(first, _)) = row.first() {
                let bytes = start + first..start + line.trim_end().len();
                drawing.add_row(row.len()).map_err(|(message, help)| Flaw { message, help, bytes })?;
            }
            for (at, letter) in row {
                let tile = letters.iter().rposition(|known| known.contains(letter));
                let unknown = || Flaw {
                    message: format!("the legend has no tile for `{}`", letter.escape_debug()),
                    help: format!(
                        "a map is drawn right here with {}, and `legend.add` gives more letters",
                        letters.join(" ")
                    ),
                    bytes: start + at..start + at + letter.len_utf8(),
                };
                drawing
                    .cells
                    .push((letter, tile.or(floor.filter(|_| matches!(letter, '1'..='9'))).ok_or_else(unknown)?));
            }
            start += line.len();
        }
        Ok(drawing)
    }

    fn add_row(&mut self, cells: usize) -> Result<(), (String, String)> {
        self.rows += 1;
        if self.rows > LONGEST_SIDE || cells > LONGEST_SIDE {
            return Err((
                format!("a map has at most {LONGEST_SIDE} rows and columns"),
                "draw only where the fight is".into(),
            ));
        }
        if self.rows > 1 && cells != self.columns {
            let message = format!("row {} of the map is {cells} long, and the first is {}", self.rows, self.columns);
            return Err((message, "every row has as many letters, and spaces do not count".into()));
        }
        self.columns = cells;
        Ok(())
    }

    /// The place among `cells` of one that is named by [`cell_name`].
    pub fn find(&self, name: &str) -> Option<usize> {
        let [column, row] = cell_place(name)?;
        ((1..=self.columns).contains(&column) && (1..=self.rows).contains(&row))
            .then(|| (row - 1) * self.columns + column - 1)
    }
}

/// Many an emoji is typed with a mark after it, which asks for it in colour.
fn counts(letter: char) -> bool {
    !letter.is_whitespace() && letter != '\u{fe0f}'
}

/// What a scenario, a move and a replay call a cell. In a scenario's data, a cell is this text.
pub fn cell_name(column: usize, row: usize) -> String {
    format!("[{column}, {row}]")
}

/// The column and the row in `[3, 4]`, `3,4` or `(3 4)`.
pub fn cell_place(name: &str) -> Option<[usize; 2]> {
    let parts = name.trim_matches(['[', ']', '(', ')', ' ']).split([',', ';', ' ']).filter(|part| !part.is_empty());
    Vec::from_iter(parts.map(|part| part.parse().ok())).into_iter().collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl Map {
    pub fn grid_of(&self, params: &Datum) -> Grid {
        let Datum::Variant(grid) = params.parts()[self.grid] else { return Grid::Squares };
        Grid::ALL.get(grid).copied().unwrap_or(Grid::Squares)
    }

    /// Each name, with its drawing. `written_out` gives the stats of a record that the params only name.
    pub fn named_drawings<'d>(
        &self,
        params: &'d Datum,
        written_out: impl Fn(RecordId, &'d Datum) -> &'d Datum,
    ) -> Vec<(&'d str, String)> {
        let all = params.parts()[self.drawings].parts().iter().map(|it| written_out(self.named_drawing, it).parts());
        let rows = |rows: &'d Datum| Vec::from_iter(rows.parts().iter().map(text)).join("\n");
        all.filter_map(|stats| Some((text(stats.first()?), rows(stats.get(1)?)))).collect()
    }

    pub fn drawing_of<'d>(
        &self,
        params: &'d Datum,
        written_out: impl Fn(RecordId, &'d Datum) -> &'d Datum + Copy,
    ) -> Result<Drawing, Flaw> {
        let legend = params.parts()[self.legend].parts().iter().map(|tile| written_out(self.tile, tile));
        let floor = legend.clone().position(|tile| tile.parts().get(tile_field::SOLID) != Some(&Datum::Bool(true)));
        let letters = Vec::from_iter(legend.map(|tile| tile.parts().get(tile_field::LETTER).map_or("", text)));
        let (given, named) = (text(&params.parts()[self.drawing]), self.named_drawings(params, written_out));
        if let Some((name, drawing)) = named.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(given.trim())) {
            let in_it = |flaw: Flaw| format!("in the map `{name}`, {}", flaw.message);
            let flaw = |flaw: Flaw| Flaw { help: flaw.help.clone(), bytes: 0..given.len(), message: in_it(flaw) };
            return Drawing::read(drawing, &letters, floor).map_err(flaw);
        }
        let is_a_name = !named.is_empty() && given.trim().chars().all(|letter| letter.is_alphabetic() || letter == ' ');
        Drawing::read(given, &letters, floor).map_err(|flaw| match is_a_name {
            true => Flaw {
                message: format!("there is no map called `{}`", given.trim()),
                help: format!("draw one, or name one of: {}", Vec::from_iter(named.iter().map(|it| it.0)).join(", ")),
                bytes: 0..given.trim_end().len(),
            },
            false => flaw,
        })
    }
}

fn text(datum: &Datum) -> &str {
    if let Datum::Text(text) = datum { text } else { "" }
}

impl Rules {
    pub fn is_cell(&self, ty: &Type) -> bool {
        self.map.is_some_and(|map| *ty == Type::Record(map.cell))
    }

    /// The stats of each cell. Any that other files have added keep their defaults.
    pub fn cells_of(&self, drawing: &Drawing, params: &Datum) -> Vec<Datum> {
        let Some(map) = self.map else { return Vec::new() };
        let added = self.record(map.cell).fields[cell_field::TILE + 1..].iter();
        let defaults = Vec::from_iter(added.map_while(|field| match &field.kind {
            FieldKind::Stat(stat) => Some(stat.default.clone().unwrap_or(Datum::None)),
            _ => None,
        }));
        let cell = |(place, &(letter, tile)): (usize, &(char, usize))| {
            let (column, row) = (place % drawing.columns + 1, place / drawing.columns + 1);
            let own = [
                Datum::Text(cell_name(column, row).into()),
                Datum::Int(column as i64),
                Datum::Int(row as i64),
                Datum::Text(letter.to_string().into()),
                params.parts()[map.legend].parts()[tile].clone(),
            ];
            own.into_iter().chain(defaults.iter().cloned()).collect()
        };
        drawing.cells.iter().enumerate().map(cell).collect()
    }
}

impl MapFunction {
    /// Whether its answer depends on the tiles as they are now.
    pub fn reads_tiles(self) -> bool {
        matches!(self, Self::Cone | Self::Line | Self::Cover | Self::Reach | Self::Path)
    }
}
