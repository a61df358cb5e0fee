//! A map's geometry, straight from the manual: true shapes in the plane, and ways that are improved until none can be.

use std::collections::BTreeMap;

use warodds_lang::rules::map::Grid;

/// A row and then a column, from 0, so that cells sort row by row. It may be off the map.
pub type Cell = [i64; 2];
/// A cell and a size.
pub type Space = (Cell, i64);

const HAIR: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub struct Ground {
    pub is_solid: bool,
    pub is_opaque: bool,
    pub cover: i64,
    /// For whoever moves. It is 0 if they cannot enter.
    pub cost: i64,
}

#[derive(Debug)]
pub struct Land {
    pub grid: Grid,
    pub cuts_corners: bool,
    pub cells: BTreeMap<Cell, Ground>,
}

fn near([row, column]: Cell, steps: i64) -> impl Iterator<Item = Cell> {
    (row - steps..=row + steps).flat_map(move |row| (column - steps..=column + steps).map(move |column| [row, column]))
}

fn length([ax, ay]: [f64; 2], [bx, by]: [f64; 2]) -> f64 {
    (ax - bx).hypot(ay - by)
}

impl Land {
    /// Neighbours across an edge are 1 apart.
    fn point(&self, [row, column]: Cell) -> [f64; 2] {
        let shift = |line: i64| line.rem_euclid(2) as f64 / 2.0;
        match self.grid {
            Grid::HexRows => [column as f64 + shift(row), row as f64 * 0.75_f64.sqrt()],
            Grid::HexColumns => [column as f64 * 0.75_f64.sqrt(), row as f64 + shift(column)],
            _ => [column as f64, row as f64],
        }
    }

    fn centre(&self, space: Space) -> [f64; 2] {
        let cells = self.filled(space);
        [0, 1].map(|axis| cells.iter().map(|&cell| self.point(cell)[axis]).sum::<f64>() / cells.len() as f64)
    }

    fn across_edges(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        near(cell, 1).filter(move |&other| (length(self.point(cell), self.point(other)) - 1.0).abs() < HAIR)
    }

    /// It walks there, and goes diagonally while that helps.
    fn steps(&self, mut from: Cell, to: Cell) -> i64 {
        let mut halves = 0;
        while from != to {
            let diagonal = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]).signum());
            let gap = |&cell: &Cell| length(self.point(cell), self.point(to));
            let straight = self.across_edges(from).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap();
            (from, halves) = match self.grid {
                Grid::Squares => (diagonal, halves + 2),
                Grid::Alternating if diagonal != straight => (diagonal, halves + 3),
                _ => (straight, halves + 2),
            };
        }
        halves / 2
    }

    fn filled(&self, (at, size): Space) -> Vec<Cell> {
        let is_in = |cell: &Cell| match self.grid.is_hex() {
            true => self.steps(at, *cell) < size,
            false => cell[0] >= at[0] && cell[1] >= at[1],
        };
        near(at, size - 1).filter(is_in).collect()
    }

    pub fn distance(&self, a: Space, b: Space) -> i64 {
        let (from, to) = (self.filled(a), self.filled(b));
        from.iter().flat_map(|&from| to.iter().map(move |&to| self.steps(from, to))).min().unwrap()
    }

    pub fn area(&self, space: Space, radius: i64) -> Vec<Cell> {
        self.cells.keys().copied().filter(|&cell| self.distance(space, (cell, 1)) <= radius).collect()
    }

    /// A cell has the points that are nearer to its centre than to a neighbour's. Each neighbour cuts the line shorter.
    fn is_crossed(&self, cell: Cell, [start, end]: [[f64; 2]; 2]) -> bool {
        let (mut first, mut last) = (0.0_f64, 1.0_f64);
        for other in self.across_edges(cell) {
            let depth = |at| length(at, self.point(other)).powi(2) - length(at, self.point(cell)).powi(2);
            match (depth(start), depth(end)) {
                (..=0.0, ..=0.0) => return false,
                (before @ ..=0.0, after) => first = first.max(before / (before - after)),
                (before, after @ ..=0.0) => last = last.min(before / (before - after)),
                _ => {}
            }
        }
        first < last
    }

    fn cover_on_line(&self, from: Cell, to: Cell, aside: f64) -> Option<i64> {
        let (start, end) = (self.point(from), self.point(to));
        let line = [start, end].map(|[x, y]| [x + aside * (end[1] - start[1]), y - aside * (end[0] - start[0])]);
        let between = near(from, self.steps(from, to) + 1).filter(|&cell| cell != from && cell != to);
        let mut crossed = between.filter(|&cell| self.is_crossed(cell, line));
        crossed.try_fold(0, |most, cell| Some(self.cells.get(&cell).filter(|it| !it.is_opaque)?.cover.max(most)))
    }

    pub fn cover(&self, a: Space, b: Space) -> Option<i64> {
        let (from, to) = (self.area(a, 0), self.area(b, 0));
        let pairs = from.iter().flat_map(|&from| to.iter().map(move |&to| (from, to)));
        pairs.flat_map(|(from, to)| [HAIR, -HAIR].map(|aside| self.cover_on_line(from, to, aside))).flatten().min()
    }

    pub fn cone(&self, from: Space, radius: i64, toward: Space, degrees: i64) -> Vec<Cell> {
        let (apex, aim) = (self.centre(from), self.centre(toward));
        let bearing = |[x, y]: [f64; 2]| (y - apex[1]).atan2(x - apex[0]).to_degrees();
        let is_in_angle = |cell: Cell| {
            let turn = (bearing(self.point(cell)) - bearing(aim)).abs();
            let is_apart = length(apex, aim) > HAIR && self.distance(from, (cell, 1)) > 0;
            is_apart && turn.min(360.0 - turn) <= degrees.max(0) as f64 / 2.0 + HAIR
        };
        let is_caught = |&cell: &Cell| self.is_open(cell) && self.cover(from, (cell, 1)).is_some();
        self.area(from, radius)
            .into_iter()
            .filter(|&cell| degrees >= 360 || is_in_angle(cell))
            .filter(is_caught)
            .collect()
    }

    fn is_open(&self, cell: Cell) -> bool {
        self.cells.get(&cell).is_some_and(|ground| !ground.is_solid)
    }

    pub fn line(&self, start: Cell, from: Space, toward: Space, most: i64) -> Vec<Cell> {
        [-HAIR, HAIR]
            .map(|hair| self.line_beside(start, [from, toward], most, hair))
            .into_iter()
            .max_by_key(Vec::len)
            .unwrap()
    }

    fn line_beside(&self, start: Cell, [from, toward]: [Space; 2], most: i64, hair: f64) -> Vec<Cell> {
        let (origin, tail, head) = (self.point(start), self.centre(from), self.centre(toward));
        let axis = [head[0] - tail[0], head[1] - tail[1]];
        let steps = match self.grid.is_hex() {
            true => self.steps(from.0, toward.0) as f64,
            false => axis[0].abs().max(axis[1].abs()),
        };
        let mut cells = vec![start];
        for step in (1..).take_while(|_| steps > HAIR) {
            let (last, share) = (cells[cells.len() - 1], f64::from(step) / steps);
            let ideal = [origin[0] + share * axis[0] - hair / 1000.0, origin[1] + share * axis[1] - hair];
            let miss = |&cell: &Cell| length(self.point(cell), ideal);
            let next = near(last, 2).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap();
            let has_gap = self.grid.is_hex() || self.is_open([last[0], next[1]]) || self.is_open([next[0], last[1]]);
            if !self.is_open(next) || !has_gap || self.steps(start, next) > most {
                break;
            }
            cells.push(next);
        }
        cells.split_off(1)
    }

    /// In half steps, if something of `size` can take that step.
    fn cost_of_step(&self, from: Cell, to: Cell, size: i64, blockers: &[Space]) -> Option<i64> {
        let is_clear = |at: Cell| self.filled((at, size)).into_iter().all(|cell| self.is_open(cell));
        let corners = [[from[0], to[1]], [to[0], from[1]]].into_iter().filter(|&corner| is_clear(corner)).count();
        let can_go_round = from[0] != to[0] && from[1] != to[1] && corners >= 2 - usize::from(self.cuts_corners);
        let halves = match self.grid {
            _ if self.across_edges(from).any(|cell| cell == to) => 2,
            Grid::Squares if can_go_round => 2,
            Grid::Alternating if can_go_round => 3,
            _ => return None,
        };
        let costs =
            self.filled((to, size)).into_iter().map(|cell| Some(self.cells.get(&cell)?.cost).filter(|&it| it > 0));
        let dearest = costs.collect::<Option<Vec<_>>>()?.into_iter().max()?;
        blockers.iter().all(|&blocker| self.distance(blocker, (to, size)) > 0).then_some(halves * dearest)
    }

    /// Every step that can be taken, with its cost.
    fn all_steps(&self, size: i64, blockers: &[Space]) -> Vec<(Cell, Cell, i64)> {
        let pairs = self.cells.keys().flat_map(|&from| near(from, 1).map(move |to| (from, to)));
        pairs.filter_map(|(from, to)| Some((from, to, self.cost_of_step(from, to, size, blockers)?))).collect()
    }

    pub fn reach(&self, (at, size): Space, movement: i64, blockers: &[Space], bystanders: &[Space]) -> Vec<Cell> {
        let is_free = |cell: Cell| bystanders.iter().all(|&other| self.distance(other, (cell, size)) > 0);
        let costs = cheapest(&[at], &self.all_steps(size, blockers)).into_iter();
        costs.filter(|&(cell, halves)| cell == at || halves / 2 <= movement && is_free(cell)).map(|it| it.0).collect()
    }

    pub fn path(&self, (at, size): Space, movement: i64, blockers: &[Space], goals: &[Cell]) -> Vec<Cell> {
        let steps = self.all_steps(size, blockers);
        let left = cheapest(goals, &Vec::from_iter(steps.iter().map(|&(from, to, cost)| (to, from, cost))));
        let crow = |cell: Cell| {
            goals.iter().map(|&goal| (length(self.point(cell), self.point(goal)) / HAIR).round() as i64).min()
        };
        let (mut cells, mut cell) = (Vec::new(), at);
        while left.get(&cell).is_some_and(|&cost| cost > 0) {
            let best =
                steps.iter().filter(|(from, to, cost)| *from == cell && left.get(to) == Some(&(left[&cell] - cost)));
            cell = best.map(|&(_, to, _)| (crow(to), to)).min().unwrap().1;
            cells.extend(((left[&at] - left[&cell]) / 2 <= movement).then_some(cell));
        }
        cells
    }
}

/// The least cost from any of `starts` to each cell that can be come to.
fn cheapest(starts: &[Cell], steps: &[(Cell, Cell, i64)]) -> BTreeMap<Cell, i64> {
    let mut costs = BTreeMap::from_iter(starts.iter().map(|&start| (start, 0)));
    loop {
        let before = costs.clone();
        for (from, to, cost) in steps {
            if let Some(cost) = costs.get(from).map(|so_far| so_far + cost) {
                costs.entry(*to).and_modify(|known| *known = cost.min(*known)).or_insert(cost);
            }
        }
        if costs == before {
            return costs;
        }
    }
}
