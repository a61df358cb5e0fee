//! The named records and the templates that a scenario uses, each read from its library when it is first named.
//!
//! Units keep only the names. So a setting can change a weapon for all who have it, and names can form a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Diagnostic, Errors, Result, Span};
use warodds_lang::rules::{Formula, Rules};
use warodds_lang::types::{RecordId, Type};

use super::entry::Entry;
use super::library::{Libraries, Template};
use super::reader::Reader;
use super::{unit, values};

const MOST_NAMES: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Catalog {
    pub libraries: Arc<Libraries>,
    pub records: BTreeMap<(RecordId, Arc<str>), Datum>,
    pub summons: Vec<Summon>,
}

#[derive(Clone, Debug)]
pub(crate) struct Summon {
    /// What stats call it, even if a setting renames the unit.
    pub key: Arc<str>,
    /// Its count is the most that a side can have at once.
    pub entry: Entry,
}

/// A name, and the record that it is of. A template is of `unit`.
pub(crate) type Mention = (RecordId, Arc<str>);

fn add_mentions(rules: &Rules, ty: &Type, datum: &Datum, found: &mut Vec<Mention>) {
    match (ty.present(), datum) {
        (Type::Record(id), Datum::Named(name)) => found.push((*id, name.clone())),
        (_, Datum::Named(name)) => found.push((RecordId::UNIT, name.clone())),
        (Type::Record(id), Datum::Parts(parts)) => {
            for stat in values::stats(rules, rules.record_of(*id, datum))
                .filter(|stat| stat.field.ty.innermost().can_be_named())
            {
                add_mentions(rules, &stat.field.ty, parts.get(stat.index).unwrap_or(&Datum::None), found);
            }
        }
        (Type::Bag(item), _) => {
            for (part, _) in datum.copies() {
                add_mentions(rules, item, part, found);
            }
        }
        (Type::List(item) | Type::Table(_, item), _) => {
            for part in datum.parts() {
                add_mentions(rules, item, part, found);
            }
        }
        _ => {}
    }
}

fn mentions<'d>(rules: &Rules, record: RecordId, rows: impl IntoIterator<Item = &'d Datum>) -> Vec<Mention> {
    let mut found = Vec::new();
    for row in rows {
        add_mentions(rules, &Type::Record(record), row, &mut found);
    }
    found
}

impl Catalog {
    pub fn new(libraries: Libraries) -> Self {
        Self { libraries: Arc::new(libraries), records: BTreeMap::new(), summons: Vec::new() }
    }

    /// What every side can come upon: the names in the params and the rules, the summons that are listed, and every unit
    /// if the rules copy those.
    fn common_mentions(&self, params: &Datum) -> Vec<Mention> {
        let rules = &self.libraries.rules;
        let mut found = mentions(rules, RecordId::PARAMS, [params]);
        for (ty, constant) in &rules.constants {
            add_mentions(rules, ty, constant, &mut found);
        }
        found.extend(self.libraries.listed_templates().map(|name| (RecordId::UNIT, name.into())));
        let copied = self.libraries.names_of_sides_units().filter(|_| rules.copies_units);
        found.extend(copied.map(|name| (RecordId::UNIT, name.into())));
        found
    }

    /// `span` is blamed for a name that the rules give, and that nothing has.
    pub fn add_common(&mut self, params: &Datum, span: Span) -> Result<()> {
        self.add(self.common_mentions(params), span)
    }

    /// Reads the records that some measures name.
    pub fn add_for_measure(&mut self, measure: &Formula) -> Result<()> {
        let (mut found, span) = (Vec::new(), measure.value.span);
        for (ty, constant) in &measure.constants {
            add_mentions(&self.libraries.rules, ty, constant, &mut found);
        }
        for (id, name) in &found {
            let described = match *id {
                RecordId::UNIT => self.libraries.template_key(self.libraries.template(name, span)?),
                _ => self.libraries.known_as(self.libraries.find(*id, name, span, None)?),
            };
            if described != **name {
                return Err(span.error(format!("`{name}` is spelt `{described}` where it is described")));
            }
        }
        self.add(found, span)
    }

    pub fn add_for(&mut self, record: RecordId, rows: &[&Datum], span: Span) -> Result<()> {
        self.add(mentions(&self.libraries.rules, record, rows.iter().copied()), span)
    }

    /// Reads all that these lead to. On an error it has none of them.
    fn add(&mut self, mut wanted: Vec<Mention>, span: Span) -> Result<()> {
        let (libraries, summons) = (self.libraries.clone(), self.summons.len());
        let (mut tried, mut errors) = (BTreeSet::new(), Errors::default());
        wanted.reverse();
        while let Some(mention) = wanted.pop() {
            if self.rows(&mention).is_empty() && tried.insert(mention.clone()) {
                errors.note(self.read(&libraries, &mention, span));
                wanted.extend(mentions(&libraries.rules, mention.0, self.rows(&mention)));
            }
        }
        if !errors.is_empty() {
            self.records.retain(|mention, _| !tried.contains(mention));
            self.summons.truncate(summons);
        }
        errors.finish()
    }

    fn read(&mut self, libraries: &Libraries, (id, name): &Mention, span: Span) -> Result<()> {
        if self.records.len() + self.summons.len() == MOST_NAMES + libraries.rules.traits.len() {
            return Err(span.error("a fight may use at most 1,000 named records and templates"));
        }
        // A scenario's names have been looked up already, so only those of the rules can be wrong.
        let in_rules = |error: Diagnostic| match error.span == span {
            true => error.help(format!("the rules name `{name}`, so a library or the scenario must describe it")),
            false => error,
        };
        let check_spelling = |found: &str| match found == &**name {
            true => Ok(()),
            false => {
                Err(span.error(format!("the rules name `{name}`, which is spelt `{found}` where it is described")))
            }
        };
        if *id != RecordId::UNIT {
            let record = Reader::new(libraries).whole_record(*id, &Datum::Named(name.clone()), span);
            if !libraries.rules.record(*id).is_part {
                check_spelling(&libraries.known_as(libraries.find(*id, name, span, None).map_err(in_rules)?))?;
            }
            self.records.insert((*id, name.clone()), record.map_err(in_rules)?);
            return Ok(());
        }
        let template = libraries.template(name, span).map_err(in_rules)?;
        check_spelling(&libraries.template_key(template))?;
        let (mut entry, has_count) = match template {
            Template::OfScenario { node, is_listed, .. } => {
                (unit::of_scenario(libraries, node)?, is_listed && node.get("count").is_some())
            }
            Template::OfLibrary(item) => (unit::of_library(libraries, item)?, false),
        };
        if !has_count {
            entry.count = libraries.rules.most_summons.unwrap_or(0);
        }
        self.summons.push(Summon { key: name.clone(), entry });
        Ok(())
    }

    /// The named records that a setting can change for all who have them. A part has given what it gives already.
    pub fn shared_records(&self) -> impl Iterator<Item = (&Mention, &Datum)> {
        self.records.iter().filter(|((id, _), _)| !self.libraries.rules.record(*id).is_part)
    }

    /// What a name stands for. There is nothing if it has not been read.
    fn rows(&self, mention: &Mention) -> Vec<&Datum> {
        let summon = self.summons.iter().find(|summon| mention.0 == RecordId::UNIT && summon.key == mention.1);
        summon.map_or_else(|| self.records.get(mention).into_iter().collect(), |summon| summon.entry.variants())
    }

    /// For each of `summons`, whether anything that a side has leads to it.
    pub fn within_reach(&self, entries: &[Entry], side: Option<&Datum>, params: &Datum) -> Vec<bool> {
        if self.summons.is_empty() {
            return Vec::new();
        }
        let stats = entries.iter().filter(|entry| entry.count > 0).flat_map(Entry::variants);
        let rules = &self.libraries.rules;
        self.reached(
            [
                self.common_mentions(params),
                mentions(rules, RecordId::UNIT, stats),
                mentions(rules, RecordId::SIDE, side),
            ]
            .concat(),
        )
    }

    /// For each of `summons`, whether these stats lead to it.
    pub fn reached_by(&self, record: RecordId, stats: &Datum) -> Vec<bool> {
        self.reached(mentions(&self.libraries.rules, record, [stats]))
    }

    fn reached(&self, mut wanted: Vec<Mention>) -> Vec<bool> {
        let mut reached = BTreeSet::new();
        while let Some(mention) = wanted.pop() {
            if reached.insert(mention.clone()) {
                wanted.extend(mentions(&self.libraries.rules, mention.0, self.rows(&mention)));
            }
        }
        self.summons.iter().map(|summon| reached.contains(&(RecordId::UNIT, summon.key.clone()))).collect()
    }
}
