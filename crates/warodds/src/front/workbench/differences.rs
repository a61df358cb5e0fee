//! What differs between two scenarios, in words. It goes by what the values come to, and not by how they are written.

use warodds_lang::datum::Datum;
use warodds_lang::types::{RecordId, Type};

use crate::common::error::Result;
use crate::common::text::{clipped, folded};
use crate::scenario::document::{Node, Value};
use crate::scenario::reader::Reader;
use crate::scenario::writing::{item_name, to_plain};
use crate::scenario::{Entry, Scenario, Side, values};

const LONGEST_VALUE: usize = 60;

/// Each is a few words, such as `Red health: 3 to 4`.
///
/// # Errors
/// If either cannot be read.
pub fn differences(old: &str, new: &str) -> Result<Vec<String>> {
    let (old, new) = (Scenario::load(old)?, Scenario::load(new)?);
    let mut list = List { scenarios: [&old, &new], found: Vec::new() };
    list.record("", [RecordId::PARAMS; 2], [&old.params, &new.params], |_| true);
    let sides = paired(&old.sides, &new.sides, |side| side.name.clone(), |_, _| true);
    for [old, new] in sides {
        match old.zip(new) {
            Some(pair) => list.side(pair),
            None => list.came_or_went([old, new].map(|side| Some(format!("the side {}", side?.name)))),
        }
    }
    for ((id, name), record) in &new.catalog.records {
        let old_id = list.old_record(*id);
        if let Some((old_id, before)) = old_id.and_then(|id| Some((id, old.catalog.records.get(&(id, name.clone()))?)))
        {
            list.record(name, [old_id, *id], [before, record], |_| true);
        }
    }
    let measures = [&old, &new].map(Scenario::measure_texts);
    for [old, new] in paired(&measures[0], &measures[1], |(name, _)| name.clone(), |old, new| old.1 == new.1) {
        match old.zip(new) {
            Some((old, new)) if old.0 != new.0 => list.renamed(&old.0, &new.0),
            Some((old, new)) => list.changed(&new.0, [old.1.clone(), new.1.clone()]),
            None => list.came_or_went([old, new].map(|measure| Some(format!("the measure {}", measure?.0)))),
        }
    }
    let best =
        |scenario: &Scenario| Vec::from_iter(scenario.sides.iter().map(|side| scenario.best.contains(&side.name)));
    if best(&old) != best(&new) && old.best != new.best {
        let sides = |it: &Scenario| if it.best.is_empty() { "nobody".into() } else { it.best.join(" and ") };
        list.changed("Best play", [&old, &new].map(sides));
    }
    let aims = [&old, &new].map(|scenario| match scenario.players().aim {
        Some((aim, side)) => {
            format!("the {} {}, for {side}", if aim.is_lowest { "least" } else { "most" }, aim.measure)
        }
        None => "a win".into(),
    });
    if aims[0] != aims[1] {
        list.changed("Playing for", aims);
    }
    Ok(list.found)
}

/// Items go together by their names, and those that are left over where `is_alike` holds.
fn paired<'a, T>(
    old: &'a [T],
    new: &'a [T],
    name: impl Fn(&T) -> String,
    is_alike: impl Fn(&T, &T) -> bool,
) -> Vec<[Option<&'a T>; 2]> {
    let mut left = Vec::from_iter(old.iter().map(|item| (name(item), item)));
    let mut pairs = Vec::new();
    for item in new {
        let own = name(item);
        pairs.push([left.iter().position(|(other, _)| *other == own).map(|place| left.remove(place).1), Some(item)]);
    }
    for [old, new] in pairs.iter_mut().filter(|[old, _]| old.is_none()) {
        let place = left.iter().position(|(_, other)| new.is_some_and(|new| is_alike(other, new)));
        *old = place.map(|place| left.remove(place).1);
    }
    left.into_iter().map(|(_, gone)| [Some(gone), None]).chain(pairs).collect()
}

fn is_same(one: Option<&Node>, other: Option<&Node>) -> bool {
    match [one, other].map(|node| node.map(|node| &node.value)) {
        [Some(Value::List(one)), Some(Value::List(other))] => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_same(Some(one), Some(other)))
        }
        [Some(Value::Table(one)), Some(Value::Table(other))] => {
            let mut pairs = one.iter().zip(other);
            one.len() == other.len()
                && pairs.all(|(one, other)| one.key == other.key && is_same(Some(&one.node), Some(&other.node)))
        }
        _ => one.map(|node| node.text().ok()) == other.map(|node| node.text().ok()),
    }
}

fn joined(owner: &str, part: &str) -> String {
    format!("{owner} {}", part.replace('_', " ")).trim().into()
}

/// Each pair in it has the old and then the new. The two scenarios may have different rules.
struct List<'a> {
    scenarios: [&'a Scenario; 2],
    found: Vec<String>,
}

impl List<'_> {
    fn changed(&mut self, label: &str, [old, new]: [String; 2]) {
        if old != new {
            self.found.push(format!("{label}: {} to {}", clipped(&old, LONGEST_VALUE), clipped(&new, LONGEST_VALUE)));
        }
    }

    fn renamed(&mut self, old: &str, new: &str) {
        self.found.extend((old != new).then(|| format!("{old} renamed {new}")));
    }

    fn came_or_went(&mut self, [old, new]: [Option<String>; 2]) {
        self.found.extend(old.map(|name| format!("{name} removed")).or(new.map(|name| format!("{name} added"))));
    }

    fn old_record(&self, new: RecordId) -> Option<RecordId> {
        let name = &self.scenarios[1].rules.record(new).name;
        self.scenarios[0].rules.records.iter().position(|record| record.name == *name).map(RecordId)
    }

    fn side(&mut self, (old, new): (&Side, &Side)) {
        self.renamed(&old.name, &new.name);
        if let (Some(before), Some(now)) = (&old.stats, &new.stats) {
            self.record(&new.name, [RecordId::SIDE; 2], [before, now], |_| true);
        }
        let is_alike = |old: &Entry, new: &Entry| {
            let key = if new.written().get("like").is_some() { "like" } else { "health" };
            is_same(old.written().get(key), new.written().get(key))
        };
        let pairs = paired(&old.entries, &new.entries, |entry| entry.name().into(), is_alike);
        let kept = Vec::from_iter(pairs.iter().filter_map(|&[old, new]| new.and(old).map(std::ptr::from_ref)));
        self.found.extend((!kept.is_sorted()).then(|| format!("{} in another order", new.name)));
        for [old, new] in pairs {
            match old.zip(new) {
                Some((old, new)) => self.entry([old, new]),
                None => self.came_or_went([old, new].map(|entry| Some(entry?.name().into()))),
            }
        }
    }

    /// Where its own keys differ, only those are named, since the other stats just follow from them.
    fn entry(&mut self, entries @ [old, new]: [&Entry; 2]) {
        let rules = &*self.scenarios[1].rules;
        let own = |key: &str| entries.map(|entry| entry.written().get(&folded(key)));
        let differs = |key: &str| !is_same(own(key)[0], own(key)[1]);
        self.renamed(old.name(), new.name());
        self.changed(&joined(new.name(), "count"), entries.map(|entry| entry.count.to_string()));
        for key in ["like", "cost"].into_iter().filter(|key| values::stat_of_unit(rules, key).is_none()) {
            let texts = own(key).map(|node| node.and_then(|node| node.text().ok()).unwrap_or("none").to_owned());
            self.changed(&joined(new.name(), key), texts);
        }
        let mut stats = values::stats(rules, RecordId::UNIT);
        let has_own = differs("like") || stats.any(|stat| stat.key != "name" && differs(stat.key));
        self.record(new.name(), [RecordId::UNIT; 2], [&old.stats, &new.stats], |key| !has_own || differs(key));
    }

    /// The first dice of a record speak for themselves, as in `Cold Breath: 10d8 to 6d8`.
    fn record(&mut self, owner: &str, ids: [RecordId; 2], records: [&Datum; 2], is_named: impl Fn(&str) -> bool) {
        let [old_rules, rules] = self.scenarios.map(|scenario| &*scenario.rules);
        let ids = [old_rules.record_of(ids[0], records[0]), rules.record_of(ids[1], records[1])];
        let dice =
            values::stats(rules, ids[1]).find(|stat| stat.field.ty == Type::Dice).filter(|_| ids[1] > RecordId::PARAMS);
        for stat in values::stats(rules, ids[1]).filter(|stat| stat.key != "name" && is_named(stat.key)) {
            let Some(old) = values::stats(old_rules, ids[0]).find(|old| old.key == stat.key) else { continue };
            let label =
                if dice.is_some_and(|dice| dice.index == stat.index) { owner.into() } else { joined(owner, stat.key) };
            let values = [&records[0].parts()[old.index], &records[1].parts()[stat.index]];
            self.value((owner, &label), [&old.field.ty, &stat.field.ty], values);
        }
    }

    fn value(&mut self, (owner, label): (&str, &str), types: [&Type; 2], values: [&Datum; 2]) {
        let rules = self.scenarios.map(|scenario| &*scenario.rules);
        let plain = [0, 1].map(|it| to_plain(rules[it], types[it], values[it]));
        if plain[0] == plain[1] {
            return;
        }
        match types.map(Type::present) {
            [&Type::Record(old), &Type::Record(new)] if values.iter().any(|value| !value.parts().is_empty()) => {
                match [self.written_out(0, old, values[0]), self.written_out(1, new, values[1])] {
                    [Some(before), Some(now)] => self.record(label, [old, new], [&before, &now], |_| true),
                    _ => self.changed(label, plain),
                }
            }
            [Type::List(old), Type::List(new)] if matches!(new.present(), Type::Record(_)) => {
                self.items((owner, label), [old, new], values)
            }
            [Type::Bag(old), Type::Bag(new)] => {
                let copies = [(0, old), (1, new)].map(|(it, item)| {
                    Vec::from_iter(values[it].copies().map(|(part, copies)| (item_name(rules[it], item, part), copies)))
                });
                for pair in paired(&copies[0], &copies[1], |(name, _)| name.clone(), |_, _| false) {
                    let name = pair[1].or(pair[0]).map_or("", |(name, _)| name);
                    self.changed(&format!("{label}, {name}"), pair.map(|item| item.map_or(0, |it| it.1).to_string()));
                }
            }
            [Type::Table(_, old), Type::Table(key, new)] if values[0].parts().len() == values[1].parts().len() => {
                for (place, key) in rules[1].variant_keys(*key).iter().enumerate() {
                    let entries = values.map(|table| table.parts().get(place).unwrap_or(&Datum::None));
                    self.value((owner, &joined(label, key)), [old, new], entries);
                }
            }
            _ => self.changed(label, plain),
        }
    }

    fn items(&mut self, (owner, label): (&str, &str), types: [&Type; 2], lists: [&Datum; 2]) {
        let named = [0, 1].map(|it| {
            let name = |part| item_name(&self.scenarios[it].rules, types[it], part);
            Vec::from_iter(lists[it].parts().iter().map(|part| (name(part), part)))
        });
        // A record that is written out, and has a new name, is still in its place.
        let place = |it: usize, item: &Datum| lists[it].parts().iter().position(|other| std::ptr::eq(other, item));
        let is_alike = |(_, old): &(String, &Datum), (_, new): &(String, &Datum)| {
            !old.parts().is_empty() && !new.parts().is_empty() && place(0, old) == place(1, new)
        };
        let known = self.found.len();
        for pair in paired(&named[0], &named[1], |(name, _)| name.clone(), is_alike) {
            let whose = |name: &str| if name.is_empty() { label.to_owned() } else { format!("{owner}'s {name}") };
            match pair[0].zip(pair[1]) {
                Some(((old_name, old), (name, new))) => {
                    self.found.extend((old_name != name).then(|| format!("{} renamed {name}", whose(old_name))));
                    self.value((owner, &whose(name)), types, [old, new]);
                }
                None => self.came_or_went(pair.map(|item| Some(whose(&item?.0)))),
            }
        }
        if self.found.len() == known && named[0].iter().map(|it| &it.0).ne(named[1].iter().map(|it| &it.0)) {
            self.found.push(format!("{label} in another order"));
        }
    }

    fn written_out(&self, which: usize, id: RecordId, record: &Datum) -> Option<Datum> {
        let libraries = &self.scenarios[which].catalog.libraries;
        match record {
            Datum::Named(_) => Reader::new(libraries).whole_record(id, record, Default::default()).ok(),
            _ => Some(record.clone()).filter(|record| !record.parts().is_empty()),
        }
    }
}
