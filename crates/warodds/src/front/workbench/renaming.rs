//! Gives something of a scenario a new name, wherever the scenario names it.

use serde::Deserialize;
use warodds_lang::datum::Datum;
use warodds_lang::rules::Rules;
use warodds_lang::types::{RecordId, Type};

use super::edits::{Edit, Step};
use super::writer::{Place, Writer};
use crate::common::error::{Error, Result};
use crate::common::text::folded;
use crate::front::host::Disk;
use crate::scenario::document::{Node, Pair, Value};
use crate::scenario::reader::Reader;
use crate::scenario::{Scenario, library, side_stats, values};
use crate::sources::loader::Loader;

/// A side, a unit, a measure or a named record, and its two names.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Renaming {
    /// The way to it, which also says what it is.
    path: Vec<Step>,
    from: String,
    to: String,
}

/// The edits that make a renaming. In a scenario with a fault, the stats that name it are not found.
///
/// # Errors
/// If the file is not TOML, or the path leads to nothing that has a name.
pub fn edits_for_renaming(path: &str, renaming: &Renaming) -> Result<Vec<Edit>> {
    let mut loader = Loader::new(Disk);
    let span = loader.open(path.as_ref(), "".as_ref(), &[], None)?.span;
    let document = loader.check(Node::document(loader.sources.text(span.file), span))?;
    let (root, scenario) = (Place { path: Vec::new(), own: Some(&document) }, Scenario::load(path).ok());
    let Renaming { path, from, to } = renaming;
    let units = || pairs(&root.key("sides")).iter().flat_map(|side| side.node.items().into_owned());
    let namesakes = units().filter(|unit| text(unit.get("name").or(unit.get("like"))) == from).count();
    let is_side = pairs(&root.key("sides")).iter().any(|side| side.key == *from);
    let (mut edits, key) = (Vec::new(), Edit::Rename { path: path.clone(), name: to.clone() });
    let name = Edit::set(&[&path[..], &["name".into()]].concat(), to.as_str());
    match &path[..] {
        [Step::Key(table), Step::Key(_)] if folded(table) == "measures" => {
            edits.extend(renaming.in_texts(&root.key("maximise")).chain(renaming.in_texts(&root.key("minimise"))));
            edits.extend(renaming.in_keys(&root, "expect").chain([key]));
        }
        [_, Step::Key(_)] => {
            edits.extend(renaming.in_measures(&root, false).filter(|_| namesakes == 0));
            edits.extend(renaming.in_keys(&root, side_stats::KEY));
            edits.extend(renaming.in_texts(&root.key("best")).chain(renaming.in_keys(&root, "expect")).chain([key]));
        }
        // While another has the name, what names it means that one.
        [_, _, Step::Index(_)] if namesakes > 1 => edits.push(name),
        [_, _, Step::Index(_)] => {
            edits.extend(renaming.in_measures(&root, false).filter(|_| !is_side).chain(renaming.in_moves(&root)));
            if let Some(scenario) = &scenario {
                edits.extend(renaming.in_stats(scenario, &root, RecordId::UNIT)?);
            }
            edits.push(name);
        }
        [Step::Key(list), Step::Index(_)] => {
            edits.extend(renaming.in_measures(&root, true).chain(renaming.in_moves(&root)));
            renaming.in_models(&root, &mut edits);
            if let Some((scenario, id)) =
                scenario.as_ref().and_then(|it| Some((it, library::record_called(&it.rules, list)?)))
            {
                edits.extend(renaming.in_stats(scenario, &root, id)?);
            }
            edits.push(name);
        }
        _ => return Err(Error::input("this has no name")),
    }
    Ok(edits)
}

fn pairs<'n>(place: &Place<'n>) -> &'n [Pair] {
    place.own.and_then(|own| own.pairs().ok()).unwrap_or_default()
}

fn text(node: Option<&Node>) -> &str {
    node.and_then(|node| node.text().ok()).unwrap_or_default()
}

impl Renaming {
    fn is_it(&self, name: &str) -> bool {
        folded(name) == folded(&self.from)
    }

    fn in_measures(&self, root: &Place, is_record: bool) -> impl Iterator<Item = Edit> {
        let measures = root.key("measures");
        pairs(&measures).iter().filter_map(move |Pair { key, node, .. }| {
            let old = node.text().ok()?;
            let new = warodds_lang::renamed(old, (&self.from, &self.to), is_record);
            (new != old).then(|| Edit::set(&measures.key(key).path, new))
        })
    }

    fn in_keys(&self, root: &Place, table: &str) -> impl Iterator<Item = Edit> {
        let table = root.key(table);
        let own = pairs(&table).iter().filter(|pair| self.is_it(&pair.key));
        own.map(move |pair| Edit::Rename { path: table.key(&pair.key).path, name: self.to.clone() })
    }

    /// In a value that is a name, or a list of them. One of several namesakes keeps its index.
    fn in_texts(&self, place: &Place) -> impl Iterator<Item = Edit> + use<> {
        let is_list = matches!(place.own, Some(Node { value: Value::List(_), .. }));
        let edits = place.items().iter().enumerate().filter_map(|(index, item)| {
            let old = item.text().ok()?;
            let name = old.rsplit_once('[').map(|(name, _)| name).filter(|_| !self.is_it(old)).unwrap_or(old);
            let path = if is_list { place.item(index).path } else { place.path.clone() };
            self.is_it(name).then(|| Edit::set(&path, format!("{}{}", self.to, &old[name.len()..])))
        });
        Vec::from_iter(edits).into_iter()
    }

    fn in_moves(&self, root: &Place) -> Vec<Edit> {
        let (moves, mut edits) = (root.key("moves"), Vec::new());
        for round in
            (0..moves.items().len()).map(|round| moves.item(round)).filter(|round| round.key("name").own.is_none())
        {
            edits.extend(pairs(&round).iter().flat_map(|answer| self.in_texts(&round.key(&answer.key))));
        }
        edits
    }

    /// The records that are `like` it. A unit's own `like` names a unit, and the record's own names a library's.
    fn in_models(&self, place: &Place, edits: &mut Vec<Edit>) {
        let is_unit = matches!(&place.path[..], [Step::Key(key), rest @ ..]
            if matches!((folded(key).as_str(), rest), ("sides", [_] | [_, Step::Index(_)]) | ("summons", [] | [Step::Index(_)])));
        let is_itself = matches!((&place.path[..], &self.path[..]), ([Step::Key(key), index], [Step::Key(own), own_index])
            if folded(key) == folded(own) && index == own_index);
        if !is_unit && !is_itself {
            edits.extend(self.in_texts(&place.key("like")));
        }
        match place.own.map(|own| &own.value) {
            Some(Value::List(items)) => (0..items.len()).for_each(|index| self.in_models(&place.item(index), edits)),
            _ => pairs(place).iter().for_each(|pair| self.in_models(&place.key(&pair.key), edits)),
        }
    }

    /// Wherever a value of its type names it, and that may be in what a library gives.
    fn in_stats(&self, scenario: &Scenario, root: &Place, id: RecordId) -> Result<Vec<Edit>> {
        let (mut writer, libraries) = (Writer::new(scenario)?, &scenario.catalog.libraries);
        let new = |holder, old: &Datum| self.in_datum(&scenario.rules, id, &Type::Record(holder), old);
        let params = (&scenario.params, &new(RecordId::PARAMS, &scenario.params));
        writer.stats(&root.key("params"), RecordId::PARAMS, params, true)?;
        let mut entries = Vec::new();
        for side in &scenario.sides {
            if let Some(stats) = &side.stats {
                let place = root.key(side_stats::KEY).key(&side.name);
                writer.stats(&place, RecordId::SIDE, (stats, &new(RecordId::SIDE, stats)), true)?;
            }
            let list = root.key("sides").key(&side.name);
            entries.extend(side.entries.iter().enumerate().map(|(index, entry)| (list.item(index), entry)));
        }
        // The summons that are listed come first.
        let summons = root.key("summons");
        entries.extend((0..summons.items().len()).map(|index| summons.item(index)).zip(scenario.summons()));
        for (place, entry) in entries {
            writer.stats(&place, RecordId::UNIT, (&entry.stats, &new(RecordId::UNIT, &entry.stats)), true)?;
        }
        let mut records = scenario.catalog.records.clone();
        for item in libraries.items.iter().filter(|item| item.is_the_scenarios()) {
            let record = Reader::new(libraries).written_record(item.of, &item.known, Some(item));
            records.extend(record.map(|record| ((item.of, item.name.as_str().into()), record)));
        }
        for (mention, record) in &records {
            writer.named_record(mention, record, &new(mention.0, record))?;
        }
        Ok(writer.edits)
    }

    fn in_datum(&self, rules: &Rules, id: RecordId, ty: &Type, datum: &Datum) -> Datum {
        match (ty.present(), datum) {
            (Type::Record(of), Datum::Named(name)) if *of == id && self.is_it(name) => {
                Datum::Named(self.to.as_str().into())
            }
            (Type::Template, Datum::Named(name)) if id == RecordId::UNIT && self.is_it(name) => {
                Datum::Named(self.to.as_str().into())
            }
            (Type::Record(of), Datum::Parts(parts)) => {
                let mut parts = parts.to_vec();
                for stat in values::stats(rules, rules.record_of(*of, datum)) {
                    parts[stat.index] = self.in_datum(rules, id, &stat.field.ty, &parts[stat.index]);
                }
                parts.into_iter().collect()
            }
            (Type::Bag(item), _) => {
                Datum::bag(datum.copies().map(|(part, copies)| (self.in_datum(rules, id, item, part), copies)))
            }
            (Type::List(item) | Type::Table(_, item), Datum::Parts(parts)) => {
                parts.iter().map(|part| self.in_datum(rules, id, item, part)).collect()
            }
            _ => datum.clone(),
        }
    }
}
