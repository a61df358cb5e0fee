//! Lines of sight, cover, and the shapes of areas.

use warodds_lang::rules::map::Grid;

use super::grid::{Point, minus};
use super::{Board, NOWHERE, Space};

/// The cover of a line that cannot be seen along.
const BLOCKED: i64 = i64::MAX;

impl Board {
    /// The least cover over the lines between any cell of one and any of the other, or `None` if all are blocked.
    #[inline]
    pub(super) fn cover(&self, tiles: &[i64], a: Space, b: Space) -> Option<i64> {
        let cover = match a.size.max(b.size) {
            1 => self.cover_between(tiles, [a.at, b.at]),
            _ => self.cover_between_large(tiles, a, b),
        };
        (cover != BLOCKED).then_some(cover)
    }

    #[inline(never)]
    fn cover_between_large(&self, tiles: &[i64], a: Space, b: Space) -> i64 {
        let mut lines = self.cells_of(a).flat_map(|from| self.cells_of(b).map(move |to| [from, to]));
        let better = |least: i64, ends| Some(least.min(self.cover_between(tiles, ends))).filter(|&least| least > 0);
        lines.try_fold(BLOCKED, better).unwrap_or(0)
    }

    /// A line through a corner or along an edge is tried a hair to each side. Those are the same two lines from either
    /// end, so sight is symmetric.
    #[inline]
    fn cover_between(&self, tiles: &[i64], ends: [u32; 2]) -> i64 {
        let on_line = |nudge: bool| match self.grid.is_hex() {
            true => self.cover_on_hexes(tiles, ends, nudge),
            false => self.cover_on_squares(tiles, ends, nudge),
        };
        let first = on_line(false);
        if first == 0 { 0 } else { first.min(on_line(true)) }
    }

    #[inline]
    fn cover_of(&self, tiles: &[i64], cell: u32) -> i64 {
        let tile = self.tile(tiles, cell);
        if tile.is_opaque { BLOCKED } else { tile.cover }
    }

    /// After x steps across and y down, the line next leaves by a side if (2x + 1) down < (2y + 1) across. `lead` is the
    /// difference of those two, and `nudge` settles a tie.
    #[inline]
    fn cover_on_squares(&self, tiles: &[i64], [from, to]: [u32; 2], nudge: bool) -> i64 {
        let [dx, dy] = [0, 1].map(|axis| self.places[to as usize][axis] - self.places[from as usize][axis]);
        let (across, down) = ((dx.signum(), 2 * dy.abs()), (dy.signum() * self.columns as i32, -2 * dx.abs()));
        let (mut cell, mut lead, mut cover) = (from, dy.abs() - dx.abs() - i32::from(nudge), 0);
        for _ in 1..dx.abs() + dy.abs() {
            let (step, gain) = if lead < 0 { across } else { down };
            (cell, lead) = (cell.wrapping_add_signed(step), lead + gain);
            cover = cover.max(self.cover_of(tiles, cell));
        }
        cover
    }

    /// The line leaves a cell by the edge whose first corner is on one side of it, and whose second is on the other. A
    /// corner's side is the sign of a cross product, and `nudge` settles those that are 0.
    #[inline(never)]
    fn cover_on_hexes(&self, tiles: &[i64], [from, to]: [u32; 2], nudge: bool) -> i64 {
        let [dx, dy] = minus(self.point(to), self.point(from));
        let sides = self.corners_of_a_hex().map(|[x, y]| dx * y - dy * x);
        let (mut cell, mut of_centre, mut cover) = (from, i64::from(nudge), 0);
        while cell != to {
            let crosses = |&edge: &usize| of_centre + sides[edge] <= 0 && of_centre + sides[(edge + 1) % 6] > 0;
            let edge = (0..6).find(crosses).expect("the line is in this cell");
            (cell, of_centre) = (self.steps[cell as usize][edge], of_centre + sides[edge] + sides[(edge + 1) % 6]);
            if cell == NOWHERE {
                return BLOCKED;
            }
            cover = cover.max(if cell == to { 0 } else { self.cover_of(tiles, cell) });
        }
        cover
    }

    /// With an angle of 360 degrees or more it is a burst, which has its own centre too.
    pub(super) fn cone(
        &self,
        tiles: &[i64],
        [from, toward]: [Space; 2],
        length: i32,
        degrees: i64,
    ) -> impl Iterator<Item = u32> {
        let (apex, least) = (self.centre(from), libm::cos(degrees.max(0) as f64 * std::f64::consts::PI / 360.0));
        let axis = minus(self.centre(toward), apex);
        let is_in_angle = move |cell: u32| {
            let ray = minus(self.point(cell), apex);
            let lengths = (self.dot(ray, ray) as f64 * self.dot(axis, axis) as f64).sqrt();
            // The margin keeps in a centre that lies just on the edge.
            lengths > 0.0
                && self.distance(cell.into(), from) > 0
                && self.dot(ray, axis) as f64 >= (least - 1e-12) * lengths
        };
        let in_shape = self.around(from, length, 1).filter(move |&cell| degrees >= 360 || is_in_angle(cell));
        in_shape.filter(move |&cell| !self.tile(tiles, cell).is_solid && self.cover(tiles, from, cell.into()).is_some())
    }

    /// One cell for each step, and the nearest to the true line: of two, the higher and then the one to the left. If taking
    /// the other of each two gets farther, it does that.
    pub(super) fn line(&self, tiles: &[i64], start: u32, ends: [Space; 2], length: i32) -> Vec<u32> {
        let [first, second] = [1, -1].map(|lean| self.leaning_line(tiles, start, ends, length, lean));
        if second.len() > first.len() { second } else { first }
    }

    fn leaning_line(&self, tiles: &[i64], start: u32, [from, toward]: [Space; 2], length: i32, lean: i64) -> Vec<u32> {
        let axis = minus(self.centre(toward), self.centre(from));
        let [across, down] = axis.map(i64::abs);
        // Six times the steps that the axis takes.
        let steps = match self.grid {
            Grid::HexRows => (2 * down).max(3 * across + down),
            Grid::HexColumns => (2 * across).max(3 * down + across),
            _ => 3 * across.max(down),
        };
        let is_open = |cell: u32| cell != NOWHERE && !self.tile(tiles, cell).is_solid;
        let (mut cell, mut cells) = (start, Vec::new());
        for step in (1..).take_while(|_| steps > 0) {
            let so_far = minus(self.point(cell), self.point(start));
            let miss = |&(_, &[dx, dy]): &(usize, &Point)| {
                let off = [0, 1].map(|it| steps * (so_far[it] + [dx, dy][it]) - 6 * step * axis[it]);
                (self.dot(off, off), lean * dy, lean * dx)
            };
            let (way, _) = self.directions().iter().enumerate().min_by_key(miss).expect("a cell has neighbours");
            let neighbours = self.steps[cell as usize];
            let has_gap =
                self.grid.is_hex() || way < 4 || is_open(neighbours[way - 4]) || is_open(neighbours[(way + 1) % 4]);
            cell = neighbours[way];
            if !is_open(cell) || !has_gap || self.distance(start.into(), cell.into()) > length {
                break;
            }
            cells.push(cell);
        }
        cells
    }
}
