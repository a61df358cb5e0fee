//! Changes a list without writing it out again: `spells = { add = "Fireball", remove = "Sleep" }`.
//!
//! An amendment is made to what the list would be without it. So the other items still follow their library and their formulas.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::Result;
use warodds_lang::types::{RecordId, Type};

use super::document::{Node, Pair, Value, position};
use super::reader::{Absent, Reader, check_copies};
use super::values::{record_keys, stats, variant};
use super::writing::item_name;
use crate::common::text::folded;

pub(crate) const ADD: &str = "add";
pub(crate) const ADD_FIRST: &str = "add_first";
pub(crate) const REMOVE: &str = "remove";
pub(crate) const CHANGE: &str = "change";
const KEYS: [&str; 4] = [REMOVE, CHANGE, ADD_FIRST, ADD];

/// Lists, bags, and tables of bools, which are sets.
pub(super) fn has_items(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Bag(_)) || matches!(ty, Type::Table(_, entry) if **entry == Type::Bool)
}

/// The places of the items that a name means: all of that name, or with an index as in `Claw[2]`, one of them.
fn places(names: &[String], key: &str) -> Vec<usize> {
    let called = |name: &str| Vec::from_iter((0..names.len()).filter(|&place| folded(&names[place]) == folded(name)));
    match (called(key), numbered(key)) {
        (found, Some((name, number))) if found.is_empty() => {
            called(name).into_iter().skip(number - 1).take(1).collect()
        }
        (found, _) => found,
    }
}

fn numbered(key: &str) -> Option<(&str, usize)> {
    let (name, number) = key.strip_suffix(']')?.rsplit_once('[')?;
    Some((name, number.parse().ok().filter(|&number| number > 0)?))
}

/// Whether what `change` has for a record is another record, and not new stats for that one.
pub(crate) fn is_replacement(given: &Node) -> bool {
    given.text().is_ok() || given.get("like").is_some()
}

/// What an amendment calls the item at `place`, and no other.
pub(crate) fn key_of(names: &[String], place: usize) -> String {
    let namesakes = places(names, &names[place]);
    match namesakes.iter().position(|&other| other == place) {
        Some(number) if namesakes.len() > 1 || names[place].is_empty() => format!("{}[{}]", names[place], number + 1),
        _ => names[place].clone(),
    }
}

impl Reader<'_> {
    pub(crate) fn is_amendment(&self, ty: &Type, node: &Node) -> bool {
        let keys: &[&str] = match ty.present() {
            Type::Record(id) if *id != RecordId::UNIT && !self.rules.is_cell(ty.present()) => &[CHANGE],
            _ if has_items(ty) => &KEYS,
            _ => return false,
        };
        let is_step = |pair: &Pair| position(keys, &pair.key).is_some() && !self.has_own_key(ty, pair);
        node.pairs().is_ok_and(|pairs| !pairs.is_empty() && pairs.iter().all(is_step))
    }

    /// A game may have a stat, a value or a card that is called `add`, and that comes first.
    fn has_own_key(&self, ty: &Type, pair: &Pair) -> bool {
        match ty.present() {
            Type::List(item) => self.has_own_key(item, pair),
            Type::Record(id) => position(&record_keys(self.rules, *id), &pair.key).is_some(),
            Type::Table(key, _) => position(self.rules.variant_keys(*key), &pair.key).is_some(),
            Type::Bag(_) => pair.node.text().is_ok_and(|copies| copies.parse::<i64>().is_ok()),
            _ => false,
        }
    }

    /// Items are removed first, so that one can be replaced.
    pub(super) fn amended(&self, ty: &Type, node: &Node, old: &Datum) -> Result<Datum> {
        let mut value = old.clone();
        for (key, step) in KEYS.into_iter().zip(node.keyed(&KEYS, "a change to a list")?) {
            if let Some(step) = step {
                value = self.after_step(ty, key, step, &value)?;
            }
        }
        Ok(value)
    }

    /// `key` is one of [`KEYS`].
    pub(super) fn after_step(&self, ty: &Type, key: &str, step: &Node, old: &Datum) -> Result<Datum> {
        let mut parts = old.parts().to_vec();
        match (ty, key) {
            _ if let Type::Record(id) = *ty.present() => return self.changed_record(id, old, step),
            (Type::List(item), REMOVE) => self.remove(item, step, &mut parts)?,
            (Type::List(item), CHANGE) => self.change(item, step, parts.iter_mut().collect())?,
            (Type::List(item), ADD) => parts.extend(self.list(item, step)?),
            (Type::List(item), _) => drop(parts.splice(..0, self.list(item, step)?)),
            (Type::Bag(item), _) => return self.bag_after_step(item, key, step, old),
            (&Type::Table(id, _), _) if key != CHANGE => {
                parts.resize(self.rules.variants(id).len(), Datum::Bool(false));
                for name in step.items().iter() {
                    parts[variant(self.rules, id, name.text()?, name.span)?] = Datum::Bool(key != REMOVE);
                }
            }
            _ => return Err(step.span.error("only a list can be changed so: use `add` and `remove`")),
        }
        Ok(parts.into_iter().collect())
    }

    fn bag_after_step(&self, item: &Type, key: &str, step: &Node, old: &Datum) -> Result<Datum> {
        let mut items: Vec<(Datum, i64)> = old.copies().map(|(item, copies)| (item.clone(), copies)).collect();
        if key == CHANGE {
            self.change(item, step, items.iter_mut().map(|(item, _)| item).collect())?;
            return Ok(Datum::bag(items));
        }
        for (named, copies) in self.bag(item, step)?.copies() {
            let names = self.names(item, items.iter().filter(|(_, held)| *held > 0).map(|(item, _)| item));
            let name = item_name(self.rules, item, named);
            let is_it = |own: &Datum| own == named || key == REMOVE && item_name(self.rules, item, own) == name;
            match items.iter_mut().find(|(own, held)| is_it(own) && (*held > 0 || key != REMOVE)) {
                Some((_, held)) if key == REMOVE => *held = (*held - copies).max(0),
                Some((_, held)) => *held = check_copies(&Datum::Int(*held + copies), step.span)?,
                None if key == REMOVE => self.absent.borrow_mut().push(Absent::new(&name, step.span, &names)),
                None => items.push((named.clone(), copies)),
            }
        }
        Ok(Datum::bag(items))
    }

    fn names<'d>(&self, item: &Type, items: impl IntoIterator<Item = &'d Datum>) -> Vec<String> {
        items.into_iter().map(|datum| item_name(self.rules, item, datum)).collect()
    }

    /// Each mention takes out the first such item. A record goes by its name, and a plain value by itself or its index.
    fn remove(&self, item: &Type, step: &Node, items: &mut Vec<Datum>) -> Result<()> {
        for node in step.items().iter() {
            let (name, names) = match (item.present(), node.text()) {
                (Type::Record(_), name) => {
                    (name.map_err(|error| error.help("give the name of the item"))?.into(), self.names(item, &*items))
                }
                (_, Ok(index)) if matches!(numbered(index), Some(("", _))) => {
                    (index.into(), vec![String::new(); items.len()])
                }
                _ => (item_name(self.rules, item, &self.read(item, node, None)?), self.names(item, &*items)),
            };
            match places(&names, &name).first() {
                Some(&place) => drop(items.remove(place)),
                None => self.absent.borrow_mut().push(Absent::new(&name, node.span, &names)),
            }
        }
        Ok(())
    }

    /// `step` has, for each name, new stats for all the items of that name, or what takes their place. Plain values have no names.
    fn change(&self, item: &Type, step: &Node, mut items: Vec<&mut Datum>) -> Result<()> {
        let (id, how) = match *item.present() {
            Type::Record(id) => (Some(id), "name the item, as in `change = { Sword = { damage = 5 } }`"),
            _ => (None, "give the index of the item, as in `change = { \"[1]\" = 5 }`"),
        };
        let mut names = self.names(item, items.iter().map(|item| &**item));
        names.iter_mut().filter(|_| id.is_none()).for_each(String::clear);
        for Pair { key, key_span, node } in step.pairs().map_err(|error| error.help(how))? {
            let found = places(&names, key);
            if found.is_empty() {
                let Absent { name, error } = Absent::new(key, *key_span, &names);
                let error = if id.is_some() && node.pairs().is_ok() { error } else { error.help(how) };
                self.absent.borrow_mut().push(Absent { name, error });
            }
            for place in found {
                *items[place] = match id.filter(|_| !is_replacement(node)) {
                    Some(id) => self.changed_record(id, items[place], node)?,
                    None => self.read(item, node, Some(items[place]))?,
                };
            }
        }
        Ok(())
    }

    fn changed_record(&self, id: RecordId, old: &Datum, given: &Node) -> Result<Datum> {
        let mut parts = match old {
            Datum::Named(_) | Datum::Parts(_) => self.whole_record(id, old, given.span)?.parts().to_vec(),
            _ => return Err(given.span.error("there is nothing here to change").help("write it out, or name one")),
        };
        let id = self.rules.record_of(id, &parts.iter().cloned().collect());
        let keys: Vec<&str> = stats(self.rules, id).map(|stat| stat.key).collect();
        let nodes = given.keyed(&keys, &format!("this {}", self.rules.record(id).name))?;
        for (stat, node) in stats(self.rules, id).zip(nodes).filter_map(|(stat, node)| Some((stat, node?))) {
            parts[stat.index] = self.read(&stat.field.ty, node, Some(&parts[stat.index]))?;
            stat.check(&parts[stat.index], node.span)?;
        }
        Ok(parts.into_iter().collect())
    }
}

impl Node {
    /// Whether a name stands anywhere in it, even under an `if` that does not hold.
    pub(super) fn mentions(&self, name: &str) -> bool {
        let name = numbered(name).map_or(name, |(name, _)| name);
        match &self.value {
            _ if name.is_empty() => true,
            Value::Scalar(text) => folded(text) == folded(name),
            Value::Cell { text, .. } => folded(text).contains(&folded(name)),
            Value::List(items) => items.iter().any(|item| item.mentions(name)),
            Value::Table(pairs) => pairs.iter().any(|pair| pair.node.mentions(name)),
        }
    }
}
