//! The parts of a value in a formula: a record's stats, the items of lists and tables, and the copies in a bag.

use super::{Figure, Figures};
use crate::check::constants::typed;
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::dice::Dice;
use crate::syntax::{Expr, ExprKind, Name, Operator};
use crate::types::{RecordId, Type};

const LONGEST_RANGE: i64 = 1000;

impl Figures<'_> {
    pub(super) fn field(&self, (ty, whole): Figure, name: &Name) -> Result<Figure> {
        match (&ty, &whole, name.text.as_str()) {
            (Type::Record(id), ..) if *id > RecordId::PARAMS => {
                let (stats, record) = (self.stats(*id, &whole)?, self.body.rules.record(*id));
                let known = record.fields.iter().map(|field| field.name.as_str());
                let unknown = || name.span.error(format!("`{}` has no `{}`", record.name, name.text));
                let (_, field) =
                    self.body.field_named(*id, name)?.ok_or_else(|| unknown().suggest(&name.text, known))?;
                self.stat_of(*id, field, name, || Ok(stats.parts().get(field).cloned().unwrap_or(Datum::None)))
            }
            (_, Datum::Dice(dice), "min") => Ok(typed(Datum::Int(dice.lowest()))),
            (_, Datum::Dice(dice), "max") => Ok(typed(Datum::Int(dice.highest()))),
            (_, Datum::Dice(dice), "dice") => Ok(typed(Datum::Dice(Dice { modifier: 0, ..dice.clone() }))),
            (Type::Table(key, entry), ..) => {
                Ok(((**entry).clone(), whole.parts()[self.body.variant_of(*key, name)?].clone()))
            }
            (Type::Bag(item), ..) if !item.can_be_named() => {
                self.item((ty, whole), &Expr { kind: ExprKind::Name(name.text.clone()), span: name.span }, name.span)
            }
            _ => {
                let text = ExprKind::Literal(Datum::Text(name.text.as_str().into()));
                self.item((ty, whole), &Expr { kind: text, span: name.span }, name.span)
            }
        }
    }

    /// An item past the end of a list is `none`. `span` is that of the list.
    pub(super) fn item(&self, (ty, whole): Figure, index: &Expr, span: Span) -> Result<Figure> {
        let (item, place) = match ty {
            Type::Table(key, entry) => (entry, self.of_type(index, &Type::Enum(key))?),
            Type::List(item) => (item, self.of_type(index, &Type::Int)?),
            Type::Bag(item) => {
                let (wanted, mut total) = (self.value(index, Some(&item))?.1, 0);
                for (held, copies) in whole.copies() {
                    total += if self.is_meant(&item, held, &wanted)? { copies } else { 0 };
                }
                return Ok(typed(Datum::Int(total)));
            }
            _ => return Err(span.error(format!("expected a list or a table, found {}", self.body.quoted(&ty)))),
        };
        let found = match place {
            Datum::Variant(variant) => whole.parts().get(variant),
            Datum::Int(number) => usize::try_from(number - 1).ok().and_then(|place| whole.parts().get(place)),
            _ => None,
        };
        match found {
            Some(Datum::Dice(_)) if *item == Type::Int => Err(index.span.error("this item is rolled for each fight")),
            Some(found) => Ok((*item, found.clone())),
            None => Ok((item.optional(), Datum::None)),
        }
    }

    pub(super) fn is_among(&self, item: &Expr, whole: &Expr) -> Result<bool> {
        let (ty, items) = self.items_of(whole)?;
        let wanted = self.maybe(item, Some(&ty))?.1;
        for held in &items {
            if self.is_meant(&ty, held, &wanted)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The items of a range, a list or a bag, and their type. A bag has each as often as it has copies.
    pub(super) fn items_of(&self, source: &Expr) -> Result<(Type, Vec<Datum>)> {
        if let ExprKind::Binary(Operator::Range, low, high) = &source.kind {
            return match (self.of_type(low, &Type::Int)?, self.of_type(high, &Type::Int)?) {
                (Datum::Int(low), Datum::Int(high)) if high - low < LONGEST_RANGE => {
                    Ok((Type::Int, (low..=high).map(Datum::Int).collect()))
                }
                _ => Err(source.span.error("a range in a formula has at most 1,000 numbers")),
            };
        }
        match self.value(source, None)? {
            (Type::List(item), list) => Ok((*item, list.parts().to_vec())),
            (Type::Bag(item), bag) => {
                let copies = bag.copies().flat_map(|(item, copies)| std::iter::repeat_n(item, copies as usize));
                let items = copies.map(|item| self.around.step().map(|()| item.clone()));
                Ok((*item, items.collect::<Result<_>>()?))
            }
            (ty, _) => Err(source.span.error(format!("expected a list or a bag, found {}", self.body.quoted(&ty)))),
        }
    }

    /// Text means the record of that name, in any letter case.
    fn is_meant(&self, ty: &Type, held: &Datum, wanted: &Datum) -> Result<bool> {
        let (Type::Record(id), Datum::Text(wanted)) = (ty, wanted) else { return Ok(held == wanted) };
        let (stats, name) = (self.stats(*id, held)?, self.body.rules.record(*id).name_field());
        let name = name.and_then(|name| stats.parts().get(name));
        Ok(matches!(name, Some(Datum::Text(name)) if name.eq_ignore_ascii_case(wanted)))
    }

    fn stats(&self, id: RecordId, record: &Datum) -> Result<Datum> {
        if let Datum::Named(name) = record { self.around.record(id, name) } else { Ok(record.clone()) }
    }
}
