//! Checks the tables of a report and the measures of each item, and writes the outline of each.

use super::effects::{Deed, Restriction};
use super::{Body, builtin};
use crate::diagnostic::{Result, Span};
use crate::rules::tables::{MeasureOfEach, OUTLINE, Table};
use crate::rules::{Block, Builtin, Expr, ExprKind, Formula, Piece, Statement};
use crate::syntax::{self, Cell};
use crate::types::Type;

impl Body<'_> {
    pub(super) fn table(&mut self, syntax: &syntax::Table) -> Result<Table> {
        self.restriction = Some(Restriction::Formula);
        let rows = self.query(&syntax.rows)?;
        if rows.source.ty != Type::Range || rows.value.is_some() || rows.weight.is_some() || !rows.keys.is_empty() {
            let error = syntax.rows.source.span.error("a table's rows are a range, with at most a `where`");
            return Err(error.help("for example `for wave in 1..3`"));
        }
        let row = Expr { kind: ExprKind::Local(rows.item), ty: Type::Int, span: syntax.rows.item.span };
        let (mut columns, mut lines) = (Vec::<(String, _)>::new(), Block::new());
        for (number, syntax::Column { name, cell, filter }) in syntax.columns.iter().enumerate() {
            if columns.iter().any(|(earlier, _)| *earlier == name.text) {
                return Err(name.span.error(format!("this table already has a column `{}`", name.text)));
            }
            let mut line =
                vec![Piece::Text(format!("{OUTLINE}{number} ")), Piece::Value(row.clone()), Piece::Text(" ".into())];
            let formula = match cell {
                Cell::Label(pieces) => {
                    line.extend(self.message(None, pieces)?.1);
                    None
                }
                Cell::Measure(value, given) => Some(self.cell(value, given.as_ref())?),
            };
            let line = Statement::Log(None, line);
            lines.push(match filter {
                Some(filter) => Statement::If(self.condition(filter)?, vec![line], Block::new()),
                None => line,
            });
            columns.push((name.text.clone(), formula));
        }
        let (name, row_name) = (syntax.name.text.clone(), syntax.rows.item.text.clone());
        Ok(Table {
            name,
            span: syntax.name.span,
            row_name,
            columns,
            outline: vec![Statement::For(Box::new(rows), lines)],
        })
    }

    pub(super) fn measure_of_each(&mut self, syntax: &syntax::MeasureOfEach) -> Result<MeasureOfEach> {
        self.restriction = Some(Restriction::Formula);
        let (items, span) = (self.query(&syntax.items)?, syntax.items.source.span);
        if items.value.is_some() || items.weight.is_some() {
            return Err(span.error("these items take no `of` and no `weighted`"));
        }
        match items.item_ty {
            Type::Int | Type::Enum(_) => {}
            Type::Record(id) => self.note(Deed::Number(id), span),
            _ => return Err(span.error("a measure can be of each unit, side, record, int or value of an enum")),
        }
        if !syntax.name.iter().any(|piece| matches!(piece, Piece::Value(_))) {
            let help = format!("put `{{{}}}` in it", syntax.items.item.text);
            return Err(syntax.span.error("this name would be the same for every item").help(help));
        }
        let word = builtin(Builtin::WordOf, [self.local(items.item, span)], Type::Int, span);
        let mut line = vec![Piece::Text(format!("{OUTLINE}0 ")), Piece::Value(word), Piece::Text(" ".into())];
        line.extend(self.message(None, &syntax.name)?.1);
        let (formula, item) = (self.cell(&syntax.formula, syntax.given.as_ref())?, items.item_ty.clone());
        let outline = vec![Statement::For(Box::new(items), vec![Statement::Log(None, line)])];
        Ok(MeasureOfEach { span, formula, item, outline })
    }

    pub(super) fn cell(&mut self, value: &syntax::Expr, given: Option<&(syntax::Expr, Span)>) -> Result<Formula> {
        let checked = self.measure(value, given, value.span)?;
        let tallies = std::mem::take(&mut self.found.tallies);
        Ok(Formula { value: checked.0, given: checked.1, constants: Vec::new(), tallies })
    }
}
