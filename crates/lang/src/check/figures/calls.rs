//! The functions and the queries that a formula in a stat can use.

use super::{Figure, Figures};
use crate::check::constants::{fold, typed};
use crate::check::real_constants;
use crate::datum::Datum;
use crate::diagnostic::Result;
use crate::number::Fraction;
use crate::rules::{Arithmetic, Reduction};
use crate::syntax::{Expr, Name, Query};
use crate::types::Type;

impl Figures<'_> {
    pub(super) fn call(&self, name: &Name, arguments: &[Expr]) -> Result<Figure> {
        match (Reduction::named(&name.text), arguments) {
            (Some(reduction), [whole]) => {
                let (ty, items) = self.items_of(whole)?;
                return reduced(reduction, name, ty, items);
            }
            (Some(reduction @ (Reduction::Min | Reduction::Max)), [_, _, ..]) => {
                let values = arguments.iter().map(|argument| Ok(self.value(argument, None)?.1));
                let best = reduced(reduction, name, Type::Int, values.collect::<Result<_>>()?)?.1;
                return Ok(best.as_fraction().map_or(typed(best), exact));
            }
            _ => {}
        }
        let values = arguments.iter().map(|argument| Ok(self.value(argument, None)?.1)).collect::<Result<Vec<_>>>()?;
        let fractions: Option<Vec<Fraction>> = values.iter().map(Datum::as_fraction).collect();
        Ok(exact(match (name.text.as_str(), fractions.as_deref()) {
            ("floor", Some([value])) => value.floor(),
            ("ceil", Some([value])) => value.ceil(),
            ("round", Some([value])) => value.round(),
            ("abs", Some(&[value])) => value.max(-value),
            _ => {
                let error = name.span.error(format!("a stat's formula cannot call `{}` like this", name.text));
                let help = "it has `floor`, `ceil`, `round`, `abs`, `sqrt`, `ln` and `exp` of one number, `pow` of two, \
                    `min` and `max`, and queries such as `any` and `sum`";
                return real_constants::apply(name, &values).unwrap_or(Err(error.help(help))).map(typed);
            }
        }))
    }

    pub(super) fn query(&self, name: &Name, query: &Query) -> Result<Figure> {
        let reduction = Reduction::named(&name.text).filter(|_| query.keys.is_empty() && query.weight.is_none());
        let reduction = reduction.ok_or_else(|| name.span.error("a query in a formula has only `where` and `of`"))?;
        let (item_type, items) = self.items_of(&query.source)?;
        let (all, mut ty, mut found) = (items.len(), query.value.is_none().then(|| item_type.clone()), Vec::new());
        for item in items {
            self.items.borrow_mut().push((query.item.text.clone(), (item_type.clone(), item.clone())));
            let figure = self.chosen(query, (item_type.clone(), item));
            self.items.borrow_mut().pop();
            if let Some((own, value)) = figure? {
                ty = Some(ty.map_or(Ok(own.clone()), |ty| self.body.unify(&ty, &own, name.span))?);
                found.push((own, value));
            }
        }
        if reduction == Reduction::All {
            return Ok(typed(Datum::Bool(found.len() == all)));
        }
        let ty = ty.unwrap_or(Type::Int);
        let values = found.into_iter().filter_map(|(own, value)| self.body.widen(value, &own, &ty)).collect();
        reduced(reduction, name, ty, values)
    }

    /// What a query takes of an item, if that passes its `where`.
    fn chosen(&self, query: &Query, item: Figure) -> Result<Option<Figure>> {
        if !query.filter.as_ref().map_or(Ok(true), |filter| self.holds(filter))? {
            return Ok(None);
        }
        query.value.as_ref().map_or(Ok(item), |value| self.value(value, None)).map(Some)
    }
}

fn exact(value: Fraction) -> Figure {
    typed(if value.is_integer() { Datum::Int(value.to_integer()) } else { Datum::Number(value) })
}

/// Dice are compared by their mean. `values` are of the type `ty`.
fn reduced(reduction: Reduction, name: &Name, ty: Type, values: Vec<Datum>) -> Result<Figure> {
    let unfit = || name.span.error(format!("a stat's formula cannot call `{}` like this", name.text));
    let one = |found: Option<&Datum>| (ty.clone().optional(), found.cloned().unwrap_or(Datum::None));
    Ok(match reduction {
        Reduction::Count => typed(Datum::Int(values.len() as i64)),
        Reduction::Any => typed(Datum::Bool(!values.is_empty())),
        Reduction::First => one(values.first()),
        Reduction::Last => one(values.last()),
        Reduction::List => (ty.clone().list(), values.into_iter().collect()),
        Reduction::Sum => values
            .into_iter()
            .try_fold(typed(Datum::Int(0)), |(_, total), value| fold(Arithmetic::Add, total, value, name.span))?,
        Reduction::Min | Reduction::Max => {
            let size = |value: &Datum| if let Datum::Dice(dice) = value { Some(dice.mean()) } else { value.as_float() };
            let sign = if reduction == Reduction::Min { 1.0 } else { -1.0 };
            let sized = values.iter().map(|value| Ok((sign * size(value).ok_or_else(unfit)?, value)));
            let best = sized.collect::<Result<Vec<_>>>()?.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
            one(best.map(|(_, value)| value))
        }
        Reduction::All | Reduction::Random => return Err(unfit()),
    })
}
