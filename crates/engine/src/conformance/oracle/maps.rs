//! The functions that the module `map` calls, answered by the [`geometry`](super::geometry).

use warodds_lang::rules::map::{Map, MapFunction, cell_field, space_field, tile_field};
use warodds_lang::types::RecordId;

use super::geometry::{Cell, Ground, Land};
use super::value::Value;
use super::{Fight, Run, Stop};

/// The geometry is slow, so each question counts as this many steps.
const STEPS_OF_A_QUESTION: u64 = 300;

impl Fight<'_> {
    pub(super) fn map_function(&mut self, function: MapFunction, arguments: &[Value]) -> Run<Value> {
        let (map, columns) = (self.rules.map.unwrap(), self.world.drawing.columns as i64);
        let rows = |record: RecordId| 0..self.world.rows[record.0].len();
        let cell = |value: &Value| -> Cell { [value.row() as i64 / columns, value.row() as i64 % columns] };
        let stat = |space: &Value, field: usize| self.world.stat(space, map.space, field);
        let space = |value: &Value| (cell(&stat(value, space_field::AT)), stat(value, space_field::SIZE).int().max(1));
        let spaces = |list: &Value| Vec::from_iter(list.items().iter().map(space));
        let moves = matches!(function, MapFunction::Reach | MapFunction::Path);
        let land = || self.land(map, if moves { arguments[2].items() } else { &[] });
        let cells = match (function, arguments) {
            (MapFunction::Cells, _) => return Ok(Value::Items(rows(map.cell).map(Value::Row).collect())),
            (MapFunction::Tiles, _) => return Ok(Value::Items(rows(map.tile).map(Value::Row).collect())),
            (MapFunction::Drawn, [letter]) => {
                let has_it = |&row: &usize| self.world.field(map.cell, row, cell_field::LETTER) == letter;
                return Ok(Value::Items(rows(map.cell).filter(has_it).map(Value::Row).collect()));
            }
            (MapFunction::Cover, [a, b]) => return Ok(Value::Int(land().cover(space(a), space(b)).unwrap_or(-1))),
            (MapFunction::Box, [a, b]) => {
                let is_between =
                    |it: &Cell| (0..2).all(|axis| (it[axis] - cell(a)[axis]) * (it[axis] - cell(b)[axis]) <= 0);
                land().cells.into_keys().filter(is_between).collect()
            }
            (MapFunction::Area, [centre, radius]) => land().area(space(centre), radius.int()),
            (MapFunction::Cone, [from, radius, toward, degrees]) => {
                land().cone(space(from), radius.int(), space(toward), degrees.int())
            }
            (MapFunction::Line, [start, from, toward, most]) => {
                land().line(cell(start), space(from), space(toward), most.int())
            }
            (MapFunction::Reach, [mover, movement, _, blockers, bystanders]) => {
                land().reach(space(mover), movement.int(), &spaces(blockers), &spaces(bystanders))
            }
            (MapFunction::Path, [mover, movement, _, blockers, goals]) => land().path(
                space(mover),
                movement.int(),
                &spaces(blockers),
                &Vec::from_iter(goals.items().iter().map(cell)),
            ),
            _ => panic!("{function:?} does not take {arguments:?}"),
        };
        *self.steps_left = self.steps_left.checked_sub(STEPS_OF_A_QUESTION).ok_or(Stop::GaveUp)?;
        Ok(Value::Items(cells.into_iter().map(|[row, column]| Value::Row((row * columns + column) as usize)).collect()))
    }

    /// The map as it is now. `costs` are by tile.
    fn land(&self, map: Map, costs: &[Value]) -> Land {
        let field = self.rules.record(map.cell).fields[cell_field::TILE].twin.unwrap_or(cell_field::TILE);
        let columns = self.world.drawing.columns;
        let cell = |row: usize| {
            let tile = self.world.field(map.cell, row, field).row();
            let stat = |field: usize| self.world.field(map.tile, tile, field);
            let ground = Ground {
                is_solid: stat(tile_field::SOLID).holds(),
                is_opaque: stat(tile_field::OPAQUE).holds(),
                cover: stat(tile_field::COVER).int(),
                cost: costs.get(tile).map_or(0, Value::int),
            };
            ([row / columns, row % columns].map(|place| place as i64), ground)
        };
        Land {
            grid: map.grid_of(&self.setup.params),
            cuts_corners: self.world.field(RecordId::PARAMS, 0, map.cut_corners).holds(),
            cells: (0..self.world.rows[map.cell.0].len()).map(cell).collect(),
        }
    }
}
