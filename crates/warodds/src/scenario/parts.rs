//! Changes the part of one value that a path leads to.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::types::{RecordId, Type};

use super::catalog::Catalog;
use super::document::{Node, position};
use super::path::{PlacedStep, Step, quoted};
use super::reader::{Reader, check_copies};
use super::values::{self, StatField};
use super::writing;

/// What is done to each value that a path leads to. It gets the value's type, and gives the new value.
pub(crate) type Change<'a> = &'a mut dyn FnMut(&Type, &Datum) -> Result<Datum>;

/// The copies of an item of a bag, or with more steps the item itself. One that is not there has none.
fn updated_bag(
    catalog: &Catalog,
    item: &Type,
    bag: &Datum,
    path: &[PlacedStep],
    span: Span,
    change: Change,
) -> Result<Datum> {
    let (mut items, ((step, step_span), rest)) =
        (Vec::from_iter(bag.copies().map(|(item, copies)| (item.clone(), copies))), (&path[0], &path[1..]));
    let rules = &catalog.libraries.rules;
    let places = match step {
        Step::Every => 0..items.len(),
        Step::Index(_) => return Err(step_span.error("a bag has no order: name an item, as in `deck.Strike`")),
        Step::Name(name) => {
            let names: Vec<String> = items.iter().map(|(datum, _)| writing::item_name(rules, item, datum)).collect();
            let place = position(&names, name).unwrap_or(items.len());
            if place == items.len() {
                items.push((Reader::new(&catalog.libraries).read(item, &Node::scalar(name, *step_span), None)?, 0));
            }
            place..place + 1
        }
    };
    for (datum, copies) in &mut items[places] {
        match rest {
            [] => *copies = check_copies(&change(&Type::Int, &Datum::Int(*copies))?, span)?,
            _ => *datum = updated(catalog, item, datum, rest, span, change)?,
        }
    }
    Ok(Datum::bag(items))
}

pub(super) fn updated(
    catalog: &Catalog,
    ty: &Type,
    datum: &Datum,
    path: &[PlacedStep],
    span: Span,
    change: Change,
) -> Result<Datum> {
    let Some(((step, step_span), rest)) = path.split_first() else { return change(ty, datum) };
    match (ty.present(), datum) {
        (Type::Bag(item), _) => return updated_bag(catalog, item, datum, path, span, change),
        // The change is for this holder alone, which gets a copy.
        (Type::Record(id), Datum::Named(name)) if let Some(record) = catalog.records.get(&(*id, name.clone())) => {
            return updated(catalog, ty, record, path, span, change)
                .map(|new| if new == *record { datum.clone() } else { new });
        }
        (_, Datum::Named(name)) => {
            return Err(step_span
                .error(format!("this only names `{name}`"))
                .help(format!("start the path with `{}`", quoted(name))));
        }
        _ => {}
    }
    let (rules, mut parts) = (&*catalog.libraries.rules, datum.parts().to_vec());
    let (places, inner, stat): (Vec<usize>, &Type, Option<StatField>) = match (ty.present(), step) {
        _ if *datum == Datum::None => return Err(step_span.error("there is nothing here to look into")),
        (Type::Record(id), Step::Name(name)) => {
            let stats: Vec<_> = values::stats(rules, *id).collect();
            let keys: Vec<&str> = stats
                .iter()
                .map(|stat| stat.key)
                .chain(["count", "like", "cost"].into_iter().filter(|_| *id == RecordId::UNIT))
                .collect();
            let stat = position(&keys, name).and_then(|place| stats.get(place)).ok_or_else(|| {
                let message = if *id == RecordId::PARAMS {
                    format!("these rules have no param `{name}`")
                } else {
                    format!("`{}` has no `{name}`", rules.record(*id).name)
                };
                step_span.error(message).suggest(name, keys.iter().copied())
            })?;
            (vec![stat.index], &stat.field.ty, Some(*stat))
        }
        (Type::List(inner) | Type::Table(_, inner), Step::Every) => ((0..parts.len()).collect(), inner, None),
        (Type::List(item), Step::Index(number)) if *number <= parts.len() => (vec![number - 1], item, None),
        (Type::List(_), _) => {
            return Err(step_span
                .error(format!("this is a list of {}: pick an item with `[1]`, or all with `[*]`", parts.len())));
        }
        (Type::Table(key, entry), Step::Name(name)) => {
            (vec![values::variant(rules, *key, name, *step_span)?], entry, None)
        }
        _ => return Err(step_span.error(format!("`{}` has no such part", rules.type_name(ty)))),
    };
    for place in places {
        parts[place] = updated(catalog, inner, &parts[place], rest, span, change)?;
        stat.map_or(Ok(()), |stat| stat.check(&parts[place], span))?;
    }
    Ok(parts.into_iter().collect())
}
