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

pub(super) const ADD: &str = "add";
pub(super) const REMOVE: &str = "remove";
pub(super) const CHANGE: &str = "change";
pub(super) const KEYS: [&str; 4] = [REMOVE, CHANGE, "add_first", ADD];

/// Lists, bags, and tables of bools, which are sets.
pub(super) fn has_items(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Bag(_)) || matches!(ty, Type::Table(_, entry) if **entry == Type::Bool)
}

impl Reader<'_> {
    pub(super) fn is_amendment(&self, ty: &Type, node: &Node) -> bool {
        let is_step = |pair: &Pair| position(&KEYS, &pair.key).is_some() && !self.has_own_key(ty, pair);
        has_items(ty) && node.pairs().is_ok_and(|pairs| !pairs.is_empty() && pairs.iter().all(is_step))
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
            _ => return Err(step.span.error("only a record can be changed: use `add` and `remove`")),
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

    /// Each mention takes out the first such item. A record goes by its name.
    fn remove(&self, item: &Type, step: &Node, items: &mut Vec<Datum>) -> Result<()> {
        for node in step.items().iter() {
            let name = match item.present() {
                Type::Record(_) => node.text().map_err(|error| error.help("give the name of the item"))?.to_owned(),
                _ => item_name(self.rules, item, &self.read(item, node, None)?),
            };
            let names = self.names(item, &*items);
            match position(&names, &name) {
                Some(place) => drop(items.remove(place)),
                None => self.absent.borrow_mut().push(Absent::new(&name, node.span, &names)),
            }
        }
        Ok(())
    }

    /// `step` has a table of stats for each name. All the items of that name get them.
    fn change(&self, item: &Type, step: &Node, mut items: Vec<&mut Datum>) -> Result<()> {
        let &Type::Record(id) = item.present() else {
            return Err(step.span.error("only a record can be changed: use `add` and `remove`"));
        };
        let how = "name the item, as in `change = { Sword = { damage = 5 } }`";
        let names = self.names(item, items.iter().map(|item| &**item));
        for Pair { key, key_span, node } in step.pairs().map_err(|error| error.help(how))? {
            if position(&names, key).is_none() {
                let Absent { name, error } = Absent::new(key, *key_span, &names);
                let error = if node.pairs().is_ok() { error } else { error.help(how) };
                self.absent.borrow_mut().push(Absent { name, error });
            }
            for (record, _) in items.iter_mut().zip(&names).filter(|(_, name)| folded(name) == folded(key)) {
                **record = self.changed_record(id, record, node)?;
            }
        }
        Ok(())
    }

    fn changed_record(&self, id: RecordId, old: &Datum, given: &Node) -> Result<Datum> {
        let mut parts = match old {
            Datum::Named(name) => {
                let item = self.libraries.find(id, name, given.span, None)?;
                self.written_record(id, &item.known, Some(item))?.parts().to_vec()
            }
            _ => old.parts().to_vec(),
        };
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
        match &self.value {
            Value::Scalar(text) => folded(text) == folded(name),
            Value::Cell { text, .. } => folded(text).contains(&folded(name)),
            Value::List(items) => items.iter().any(|item| item.mentions(name)),
            Value::Table(pairs) => pairs.iter().any(|pair| pair.node.mentions(name)),
        }
    }
}
