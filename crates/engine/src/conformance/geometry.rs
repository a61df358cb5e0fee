//! Holds paths, sight and shapes to the oracle's geometry, on random maps that are larger than a generated fight's.

use warodds_lang::rules::map::{Drawing, Grid, MapFunction};

use super::oracle::geometry::{Cell, Ground, Land, Space};
use crate::map::{Board, Tile, with_answer};
use crate::random::Stream;

const MAPS: u64 = 150;
const QUESTIONS: usize = 6;

/// Floor, mud, a fence, a wall, a window, fog and a pit.
const GROUNDS: [(bool, bool, i64, i64); 7] = [
    (false, false, 0, 1),
    (false, false, 0, 3),
    (false, false, 1, 2),
    (true, true, 0, 0),
    (true, false, 2, 0),
    (false, true, 0, 1),
    (false, false, 0, 0),
];

struct Trial {
    stream: Stream,
    land: Land,
    board: Board,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut stream = Stream::new(seed, 0);
        let (columns, rows, rarity) = (1 + stream.below(12), 1 + stream.below(12), 2 + stream.below(5));
        let kinds = Vec::from_iter((0..columns * rows).map(|_| stream.below(7) * i64::from(stream.below(rarity) == 0)));
        let grounds = GROUNDS.map(|(is_solid, is_opaque, cover, cost)| Ground { is_solid, is_opaque, cover, cost });
        let cells = (0..).zip(&kinds).map(|(cell, &kind)| ([cell / columns, cell % columns], grounds[kind as usize]));
        let land =
            Land { grid: Grid::ALL[seed as usize % 5], cuts_corners: seed.is_multiple_of(2), cells: cells.collect() };
        let tiles = grounds.map(|Ground { is_solid, is_opaque, cover, cost }| Tile {
            name: String::new(),
            letter: String::new(),
            colour: String::new(),
            cost,
            is_solid,
            is_opaque,
            cover,
        });
        let drawing = Drawing { columns: columns as usize, rows: rows as usize, cells: Vec::new() };
        Self { stream, board: Board::new(&drawing, (land.grid, land.cuts_corners), tiles.into(), kinds), land }
    }

    fn space(&mut self) -> Space {
        let at = [self.board.rows, self.board.columns].map(|lines| self.stream.below(lines as i64));
        (at, [1, 1, 1, 1, 2, 2, 3][self.stream.below(7) as usize])
    }

    fn number(&self, [row, column]: Cell) -> i64 {
        row * self.board.columns as i64 + column
    }

    fn words(&self, spaces: &[Space]) -> Vec<i64> {
        spaces.iter().flat_map(|&(at, size)| [self.number(at), size]).collect()
    }

    fn ask(&self, function: MapFunction, parts: &[&[i64]]) -> (i64, Vec<Cell>) {
        let cell =
            |&cell: &u32| [cell as usize / self.board.columns, cell as usize % self.board.columns].map(|it| it as i64);
        let mut words = parts.concat();
        with_answer(
            (&self.board, function),
            &mut words[..],
            |words| (words, None),
            |_, answer| (answer.number, answer.cells.iter().map(cell).collect()),
        )
    }
}

/// Gives how many of the answers were not empty or trivial.
fn search(mut check: impl FnMut(&mut Trial) -> bool) -> usize {
    (0..MAPS).map(Trial::new).map(|mut trial| (0..QUESTIONS).filter(|_| check(&mut trial)).count()).sum()
}

#[test]
fn sight_and_cover_are_as_the_oracle_says_from_either_end() {
    let blocked = search(|trial| {
        let (a, b) = (trial.space(), trial.space());
        let expected = trial.land.cover(a, b).unwrap_or(-1);
        for pair in [[a, b], [b, a]] {
            assert_eq!(trial.ask(MapFunction::Cover, &[&trial.words(&pair)]).0, expected, "{pair:?} {:?}", trial.land);
        }
        expected != 0
    });
    assert!(blocked > 100, "{blocked}");
}

#[test]
fn areas_cones_and_lines_are_as_the_oracle_says() {
    let telling = search(|trial| {
        let (from, toward, radius) = (trial.space(), trial.space(), trial.stream.below(6) - 1);
        let degrees = [0, 53, 60, 90, 120, 180, 359, 360][trial.stream.below(8) as usize];
        let (land, [start, aim]) = (&trial.land, [from, toward].map(|space| trial.words(&[space])));
        let asked = format!("{from:?} {toward:?} {radius} {degrees} {land:?}");
        assert_eq!(trial.ask(MapFunction::Area, &[&start, &[radius]]).1, land.area(from, radius), "{asked}");
        let cone = trial.ask(MapFunction::Cone, &[&start, &[radius], &aim, &[degrees]]).1;
        assert_eq!(cone, land.cone(from, radius, toward, degrees), "{asked}");
        let line = trial.ask(MapFunction::Line, &[&start[..1], &start, &aim, &[2 * radius]]).1;
        assert_eq!(line, land.line(from.0, from, toward, 2 * radius), "{asked}");
        let is_plain =
            land.cells.values().all(|ground| ground.is_opaque || !ground.is_solid) && land.cells[&toward.0].cost > 0;
        if is_plain && land.cover((from.0, 1), (toward.0, 1)).is_some() && from.0 != toward.0 {
            let beam = trial.ask(MapFunction::Line, &[&start[..1], &[start[0], 1, aim[0], 1, 99]]).1;
            assert!(beam.contains(&toward.0), "a line misses what is in plain sight: {asked}");
        }
        cone.len() > 1 && line.len() > 1
    });
    assert!(telling > 100, "{telling}");
}

#[test]
fn reach_and_paths_are_as_the_oracle_says() {
    let telling = search(|trial| {
        let (mover, movement) = (trial.space(), [0, 1, 3, 6, 1000][trial.stream.below(5) as usize]);
        let (blockers, bystanders) = ([(trial.space().0, 1), trial.space()], [trial.space()]);
        let goals = [trial.space().0, trial.space().0];
        let (land, costs) = (&trial.land, GROUNDS.map(|ground| ground.3));
        let moving = [&trial.words(&[mover])[..], &[movement, 7], &costs, &[2], &trial.words(&blockers)].concat();
        let asked = format!("{mover:?} {movement} {blockers:?} {bystanders:?} {goals:?} {land:?}");
        let reach = trial.ask(MapFunction::Reach, &[&moving, &[1], &trial.words(&bystanders)]).1;
        assert_eq!(reach, land.reach(mover, movement, &blockers, &bystanders), "{asked}");
        let path = trial.ask(MapFunction::Path, &[&moving, &[2], &goals.map(|goal| trial.number(goal))]).1;
        assert_eq!(path, land.path(mover, movement, &blockers, &goals), "{asked}");
        path.len() > 1
    });
    assert!(telling > 100, "{telling}");
}
