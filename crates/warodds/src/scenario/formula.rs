//! What the names in a stat's formula stand for.

use std::cell::RefCell;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Diagnostic, Result, Span};
use warodds_lang::types::{RecordId, Type};
use warodds_lang::{Figure, Surroundings};

use super::document::{Node, Value};
use super::gifts::Scope;
use super::reader::Reader;

/// In a formula for a whole table, this stands for each of its keys in turn.
const EACH: &str = "each";
/// For all the formulas of one unit.
const MOST_STEPS: usize = 2_000_000;

impl<'a> Reader<'a> {
    pub(super) fn within<T>(&self, scope: Scope<'a>, work: impl FnOnce() -> T) -> T {
        let outer = self.scope.replace(scope);
        let result = work();
        self.scope.replace(outer);
        result
    }

    pub(super) fn formula(&self, ty: &Type, text: &str, span: Span) -> Result<Datum> {
        let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        match ty {
            Type::Table(key, entry) if words.any(|word| word == EACH) && !self.has_unit_stat(EACH) => {
                let scope = |variant| Scope {
                    each: Some((Type::Enum(*key), Datum::Variant(variant))),
                    ..self.scope.borrow().clone()
                };
                let entry = |variant| Ok(self.within(scope(variant), || self.figure(Some(entry), text, span))?.1);
                (0..self.rules.variants(*key).len()).map(entry).collect()
            }
            _ => Ok(self.figure(Some(ty), text, span)?.1),
        }
    }

    pub(super) fn holds(&self, condition: &Node) -> Result<bool> {
        let text = condition.text()?.trim_start_matches('=');
        Ok(self.figure(Some(&Type::Bool), text, condition.span)?.1 == Datum::Bool(true))
    }

    fn has_unit_stat(&self, key: &str) -> bool {
        self.rules.record(RecordId::UNIT).field(key).is_some()
    }

    fn figure(&self, ty: Option<&Type>, text: &str, span: Span) -> Result<Figure> {
        let around = Around { reader: self, span, fault_elsewhere: RefCell::new(None) };
        let figure = warodds_lang::work_out(self.rules, (text, Span::new(span.file, 0..text.len())), ty, &around);
        figure
            .map_err(|error| around.fault_elsewhere.take().unwrap_or(Diagnostic { span, others: Vec::new(), ..error }))
    }

    /// A `let` is a formula, or else a list or a table, which is read as whatever is wanted where it is used.
    fn let_value(&self, node: &Node, wanted: Option<&Type>) -> Result<Figure> {
        self.deeper(node.span, || match (&node.value, wanted) {
            (Value::Scalar(text), _) => self.figure(None, text.trim_start_matches('='), node.span),
            (_, Some(ty)) => Ok((ty.clone(), self.read(ty, node, None)?)),
            (_, None) => Err(node.span.error("a `let` that is a list or a table can only be a whole value")),
        })
    }
}

struct Around<'r, 'a> {
    reader: &'r Reader<'a>,
    /// That of the formula.
    span: Span,
    /// An error that has a place of its own.
    fault_elsewhere: RefCell<Option<Diagnostic>>,
}

impl Around<'_, '_> {
    fn elsewhere<T>(&self, result: Result<T>) -> Result<T> {
        result.inspect_err(|error| *self.fault_elsewhere.borrow_mut() = Some(error.clone()))
    }
}

impl Surroundings for Around<'_, '_> {
    fn stat(&self, field: usize) -> Result<Datum> {
        self.reader.has_formulas.set(true);
        let beneath = self.reader.scope.borrow().beneath.clone();
        match beneath.filter(|&(own, _)| own == field) {
            Some((_, value)) => {
                self.reader.has_read_beneath.set(true);
                Ok(value)
            }
            None => self.elsewhere(self.reader.unit_stat(field, self.span)),
        }
    }

    fn local(&self, name: &str, wanted: Option<&Type>) -> Option<Result<Figure>> {
        if name == EACH {
            return self.reader.scope.borrow().each.clone().map(Ok);
        }
        let part = self.reader.scope.borrow().part?;
        Some(match name {
            "self" => Ok((Type::Record(part.of), part.stats.clone())),
            "place" => Ok((Type::Int, Datum::Int(part.place as i64))),
            "copies" => Ok((Type::Int, Datum::Int(part.copies))),
            _ => self.elsewhere(self.reader.let_value(&part.lets.iter().find(|it| it.key == name)?.node, wanted)),
        })
    }

    fn record(&self, id: RecordId, name: &str) -> Result<Datum> {
        self.elsewhere(self.reader.whole_record(id, &Datum::Named(name.into()), self.span))
    }

    fn step(&self) -> Result<()> {
        self.reader.steps.set(self.reader.steps.get() + 1);
        let is_allowed = self.reader.steps.get() <= MOST_STEPS;
        if is_allowed { Ok(()) } else { Err(self.span.error("these formulas take more than 2,000,000 steps")) }
    }

    fn is_built_in(&self) -> bool {
        self.reader.libraries.is_built_in(self.span)
    }
}
