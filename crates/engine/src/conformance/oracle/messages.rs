//! The text of log lines and of failed requirements.

use warodds_lang::number;
use warodds_lang::rules::{Expr, Piece};
use warodds_lang::types::Type;

use super::value::Value;
use super::{Fight, Line, Run, Stop};

impl Fight<'_> {
    /// A line cannot change the fight, not even by failing.
    pub(super) fn log(&mut self, subject: Option<&Expr>, pieces: &[Piece<Expr>]) -> Run<()> {
        let line = match self.line(subject, pieces) {
            Err(Stop::Failed(_)) => Line::Failed,
            line => line?,
        };
        self.log.push(line);
        Ok(())
    }

    fn line(&mut self, subject: Option<&Expr>, pieces: &[Piece<Expr>]) -> Run<Line> {
        let mut marked = None;
        if let Some(subject) = subject {
            match self.value(subject)? {
                unit if subject.ty == Type::UNIT => marked = Some(unit.row()),
                Value::Items(cells) => self.log.extend(cells.iter().map(|cell| Line::Marked(cell.row()))),
                cell => self.log.push(Line::Marked(cell.row())),
            }
        }
        Ok(Line::Said { text: self.message(pieces)?, marked })
    }

    pub(super) fn message(&mut self, pieces: &[Piece<Expr>]) -> Run<String> {
        let mut message = String::new();
        for piece in pieces {
            match piece {
                Piece::Text(text) => message += text,
                Piece::Value(expr) => {
                    let value = self.value(expr)?;
                    message += &self.show(&value, expr.ty.innermost());
                }
            }
        }
        Ok(message)
    }

    pub(super) fn show(&self, value: &Value, ty: &Type) -> String {
        let sides = &self.setup.sides;
        match (value, ty) {
            (Value::None, _) => "none".into(),
            (Value::Int(value), _) => value.to_string(),
            (Value::Number(value), _) => number::show(*value),
            (Value::Real(value), _) => number::show_real(value.0),
            (Value::Bool(value), _) => value.to_string(),
            (Value::Text(text) | Value::Template(text), _) => text.to_string(),
            (Value::Dice(dice), _) => dice.to_string(),
            (Value::Items(items) | Value::Bag(items), _) => {
                let shown = items.iter().map(|item| match item {
                    Value::Items(_) | Value::Bag(_) => format!("[{}]", self.show(item, ty)),
                    _ => self.show(item, ty),
                });
                shown.collect::<Vec<_>>().join(", ")
            }
            (&Value::Variant(variant), &Type::Enum(id)) => self.rules.variants(id)[variant].clone(),
            (&Value::Row(side), &Type::SIDE) => sides[side].name.to_string(),
            (&Value::Row(unit), &Type::UNIT) => {
                sides.iter().flat_map(|side| &side.units).nth(unit).unwrap().id.to_string()
            }
            (_, &Type::Record(id)) => {
                self.show(&self.world.stat(value, id, self.rules.record(id).name_field().unwrap()), ty)
            }
            _ => panic!("{value:?} cannot be printed"),
        }
    }
}
