//! The tables that rules add to a report, and the measures that they declare for each item of a list.
//!
//! Which rows and items there are depends on the scenario, so an *outline* finds that out.

use serde::{Deserialize, Serialize};

use super::{Block, Expr, ExprKind, Formula, Piece, Statement};
use crate::diagnostic::Span;
use crate::types::Type;

/// Starts each line of an outline, and tells it from one that a function logs.
pub(crate) const OUTLINE: &str = "\0";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub name: String,
    pub span: Span,
    pub row_name: String,
    /// A column of labels has no formula. In one that has, local 0 is the number of the row.
    pub columns: Vec<(String, Option<Formula>)>,
    /// To be run in place of the battle. It logs a line for each [`Cell`] that the table has.
    pub outline: Block,
}

pub struct Cell {
    pub row: i64,
    pub column: usize,
    pub label: String,
}

impl Cell {
    /// Tells one outline from the last, where several are run together.
    pub fn start_of_outline() -> Statement {
        Statement::Log(None, vec![Piece::Text(OUTLINE.into())])
    }

    pub fn is_start_of_outline(line: &str) -> bool {
        line == OUTLINE
    }

    pub fn from_outline(line: &str) -> Option<Self> {
        let mut parts = line.strip_prefix(OUTLINE)?.splitn(3, ' ');
        Some(Self {
            column: parts.next()?.parse().ok()?,
            row: parts.next()?.parse().ok()?,
            label: parts.next()?.into(),
        })
    }
}

impl Table {
    /// The measure in a cell, unless that is a label.
    pub fn formula(&self, cell: &Cell) -> Option<Formula> {
        Some(with_item(self.columns[cell.column].1.clone()?, cell.row, &Type::Int))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeasureOfEach {
    /// That of its items.
    pub span: Span,
    /// Local 0 is the item.
    pub formula: Formula,
    pub item: Type,
    /// It logs a [`Cell`] for each item, whose row is the item's word and whose label is the name of its measure.
    pub outline: Block,
}

impl MeasureOfEach {
    /// With no cell, it is for an item that this fight lacks, and no fight meets its condition.
    pub fn formula(&self, cell: Option<&Cell>) -> Formula {
        let Some(cell) = cell else {
            let nothing = |ty: Type| Expr { kind: ExprKind::Word(0), ty, span: self.span };
            let value = nothing(if self.formula.value.ty == Type::Bool { Type::Bool } else { Type::Int });
            return Formula { value, given: Some((nothing(Type::Bool), self.span)), ..self.formula.clone() };
        };
        with_item(self.formula.clone(), cell.row, &self.item)
    }
}

fn with_item(formula: Formula, word: i64, item: &Type) -> Formula {
    let bound = |expr: Expr| {
        let (ty, span) = (expr.ty.clone(), expr.span);
        let item = Expr { kind: ExprKind::Word(word), ty: item.clone(), span };
        Expr { kind: ExprKind::Let(0, Box::new(item), Box::new(expr)), ty, span }
    };
    let given = formula.given.map(|(given, span)| (bound(given), span));
    Formula { value: bound(formula.value), given, ..formula }
}
