//! Ties the module `map` to the language: finds what it declares, and gives it the functions that the engines provide.

use super::checker::Checker;
use super::effects::Deed;
use super::{Body, builtin};
use crate::diagnostic::{Result, Span};
use crate::rules::map::{Map, MapFunction, cell_field};
use crate::rules::names::ModuleId;
use crate::rules::*;
use crate::syntax::{self, Name};
use crate::types::{RecordId, Type};

const ONLY_THERE: &str = "`map of cell` belongs to the module `map`, as it is built in";

impl Checker<'_> {
    /// The module's types and stats are declared by now.
    pub fn declare_map(&mut self, span: Span) -> Result<()> {
        let (body, is_the_module) = (self.body(), self.rules.names.modules.is_built_in(self.module));
        let refusal = || span.error(ONLY_THERE).help("write `use \"map\"`");
        let name = |text: &str| Name { text: text.into(), span };
        let record = |text: &str| match body.type_named(&name(text))? {
            Some((_, Type::Record(id))) if is_the_module => Ok(id),
            _ => Err(refusal()),
        };
        let field = |id: RecordId, text: &str| Ok(body.field_named(id, &name(text))?.ok_or_else(refusal)?.1);
        let map = Map {
            cell: record("cell")?,
            tile: record("Tile")?,
            space: record("Space")?,
            named_drawing: record("Drawing")?,
            drawing: field(RecordId::PARAMS, "map")?,
            drawings: field(RecordId::PARAMS, "maps")?,
            legend: field(RecordId::PARAMS, "legend")?,
            grid: field(RecordId::PARAMS, "grid")?,
            cut_corners: field(RecordId::PARAMS, "cut_corners")?,
            at: field(RecordId::UNIT, "at")?,
            size: field(RecordId::UNIT, "size")?,
        };
        let has_no_default = |field: &&Field| matches!(field.kind, FieldKind::Stat(Stat { default: None, .. }));
        if let Some(added) = self.rules.record(map.cell).fields[cell_field::TILE + 1..].iter().find(has_no_default) {
            return Err(added.origin.span.error("a stat of a cell needs a default, since a map gives only its tile"));
        }
        self.rules.records[map.cell.0].kind = RecordKind::Cell;
        (self.rules.map, self.rules.names.map_module) = (Some(map), Some(self.module));
        Ok(())
    }

    /// The engines know a tile by its row alone, and all the cells with one letter share that.
    pub fn refuse_changing_tiles(&self) -> Result<()> {
        let fields = self.rules.map.iter().flat_map(|map| &self.rules.record(map.tile).fields);
        match fields.into_iter().find(|field| field.is_made || matches!(field.kind, FieldKind::Var(_))) {
            Some(field) => Err(field
                .origin
                .span
                .error(format!("a tile's `{}` cannot change in a fight", field.name))
                .help("give the cell another tile, or keep what changes in `extend record cell { var … }`")),
            None => Ok(()),
        }
    }
}

impl Body<'_> {
    /// `None` unless this is the module, and one of its `map_…` functions.
    pub(super) fn call_map(&mut self, name: &Name, arguments: &[syntax::Expr], span: Span) -> Result<Option<Expr>> {
        let Some(map) = self.rules.map.filter(|_| self.rules.names.map_module == Some(self.module)) else {
            return Ok(None);
        };
        let [cell, tile, space] = [map.cell, map.tile, map.space].map(Type::Record);
        let [cells, spaces, costs] = [&cell, &space, &Type::Int].map(|item| item.clone().list());
        let (function, parameters, returns) = match name.text.as_str() {
            "map_cells" => (MapFunction::Cells, vec![], cells),
            "map_tiles" => (MapFunction::Tiles, vec![], tile.list()),
            "map_drawn" => (MapFunction::Drawn, vec![Type::Text], cells),
            "map_box" => (MapFunction::Box, vec![cell.clone(), cell], cells),
            "map_area" => (MapFunction::Area, vec![space, Type::Int], cells),
            "map_cone" => (MapFunction::Cone, vec![space.clone(), Type::Int, space, Type::Int], cells),
            "map_line" => (MapFunction::Line, vec![cell, space.clone(), space, Type::Int], cells),
            "map_cover" => (MapFunction::Cover, vec![space.clone(), space], Type::Int),
            "map_reach" => (MapFunction::Reach, vec![space, Type::Int, costs, spaces.clone(), spaces], cells),
            "map_path" => (MapFunction::Path, vec![space, Type::Int, costs, spaces, cells.clone()], cells),
            _ => return Ok(None),
        };
        let twin = self.rules.record(map.cell).fields[cell_field::TILE].twin;
        if let Some(twin) = twin.filter(|_| function.reads_tiles()) {
            self.note(Deed::Read(Lasting::Field(map.cell, twin)), span);
        }
        let arguments = arguments.iter().zip(&parameters).map(|(argument, ty)| self.typed(argument, ty));
        Ok(Some(builtin(Builtin::Map(function), arguments.collect::<Result<Vec<_>>>()?, returns, span)))
    }

    /// Where a `Space` is wanted, a unit or a cell becomes one. Any other value is left as it is.
    pub(super) fn as_space(&mut self, value: Expr, wanted: &Type) -> Result<Expr> {
        let (Some(map), Some(module)) = (self.rules.map, self.rules.names.map_module) else { return Ok(value) };
        let (from, span) = (value.ty.present().clone(), value.span);
        let name = match from {
            _ if *wanted != Type::Record(map.space) => return Ok(value),
            Type::UNIT => "space_of_unit",
            Type::Record(id) if id == map.cell => "space_of_cell",
            _ => return Ok(value),
        };
        let function = function_of(self.rules, module, name).ok_or_else(|| span.error(ONLY_THERE))?;
        self.note(Deed::Call(function), span);
        Ok(Expr { kind: ExprKind::Call(function, vec![self.convert(value, &from)?]), ty: wanted.clone(), span })
    }
}

fn function_of(rules: &Rules, module: ModuleId, name: &str) -> Option<usize> {
    rules.names.functions.get(name).find(|(origin, _)| origin.module == module).map(|(_, function)| function)
}
