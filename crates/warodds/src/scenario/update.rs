//! Changes the values that a path leads to.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Diagnostic, Result, Span};
use warodds_lang::types::{RecordId, Type};

use super::alter::{Key, alter};
use super::catalog::Mention;
use super::document::position;
use super::edit::{Edit, Made};
use super::parts::{Change, Walk};
use super::path::{PlacedStep, Step, quoted};
use super::reader::Reader;
use super::{Entry, Scenario, library, values};
use crate::common::text::{counted, listed};

/// What a path calls the templates, as if they were one more side.
const SUMMONS: &str = "summons";

/// The units that a path starts with.
struct Selection {
    side: Option<usize>,
    name: Option<String>,
    /// Which one of those with the name, counted from 1.
    number: Option<(usize, Span)>,
}

impl Scenario {
    /// Applies `change` to everything that `path` leads to. `span` is blamed for a value out of range.
    pub(crate) fn update(&mut self, path: &[PlacedStep], span: Span, change: Change) -> Result<()> {
        self.update_with(path, span, change, None)
    }

    /// As `update`, after which the formulas of the units are worked out again.
    pub(super) fn edit(&mut self, path: &[PlacedStep], edit: &Edit) -> Result<()> {
        let libraries = self.catalog.libraries.clone();
        let (mut gaps, mut absent, mut is_found) = (Vec::new(), None, false);
        let change = &mut |ty: &Type, old: &Datum| {
            let reader = Reader::new(&libraries);
            let new = edit.apply(&reader, ty, old);
            gaps.extend(reader.gaps.take());
            match reader.absent.take().into_iter().next() {
                Some(first) => _ = absent.get_or_insert(first.error),
                None => is_found = true,
            }
            new
        };
        self.update_with(path, edit.span(), change, Some(edit))?;
        let entries = self.sides.iter_mut().flat_map(|side| &mut side.entries);
        for entry in entries.chain(self.catalog.summons.iter_mut().map(|summon| &mut summon.entry)) {
            if entry.edits.last().is_some_and(|made| made.edit.span() == edit.span()) {
                entry.add_gaps(gaps.iter().cloned());
            }
        }
        // It is enough that one of several units has what is to be removed.
        absent.filter(|_| !is_found).map_or(Ok(()), Err)
    }

    fn update_with(&mut self, path: &[PlacedStep], span: Span, change: Change, edit: Option<&Edit>) -> Result<()> {
        let (catalog, mut is_reached) = (&self.catalog.clone(), false);
        let change = &mut |ty: &Type, old: &Datum| {
            is_reached = true;
            change(ty, old)
        };
        let mut walk = Walk { catalog, span, change, absent: None, flag: edit.and_then(Edit::flag) };
        if let Some(side) = self.side_at(path) {
            self.update_side(&mut walk, side, path)?;
        } else if let Some((selection, rest)) = self.select(path)? {
            self.update_units(&mut walk, (&selection, path[0].1), rest, edit)?;
        } else {
            self.update_others(&mut walk, path, edit)?;
        }
        let absent = walk.absent;
        absent.filter(|_| !is_reached).map_or(Ok(()), Err)
    }

    /// Named records, or else a param.
    fn update_others(&mut self, walk: &mut Walk, path: &[PlacedStep], edit: Option<&Edit>) -> Result<()> {
        let made =
            |path: &[PlacedStep]| edit.map(|edit| Made { member: None, path: path.to_vec(), edit: edit.clone() });
        if let Some((named, rest)) = self.select_records(path)? {
            for (key, record) in self.catalog.records.iter_mut().filter(|(key, _)| named.contains(key)) {
                *record = walk.updated(&Type::Record(key.0), record, rest)?;
                self.edits.entry(Some(key.clone())).or_default().extend(made(rest));
            }
            return Ok(());
        }
        let path = if matches!(path, [(Step::Name(first), _), _, ..] if first == "params") { &path[1..] } else { path };
        let explain = |error: Diagnostic| {
            if error.span == path[0].1 && path.len() > 1 { self.unknown_unit(&path[0]) } else { error }
        };
        self.params = walk.updated(&Type::Record(RecordId::PARAMS), &self.params, path).map_err(explain)?;
        self.edits.entry(None).or_default().extend(made(path));
        Ok(())
    }

    /// `rest` is the path after the units, whose own place is the span.
    fn update_units(
        &mut self,
        walk: &mut Walk,
        (selection, span): (&Selection, Span),
        rest: &[PlacedStep],
        edit: Option<&Edit>,
    ) -> Result<()> {
        let [(field, field_span), ..] = rest else {
            return Err(span
                .error("this names a unit, and not one of its values")
                .help("add a field, as in `.health`"));
        };
        let key = Key::at(&walk.catalog.libraries, rest);
        let is_selected = |side: usize, entry: &Entry| {
            selection.side.is_none_or(|selected| selected == side)
                && selection.name.as_ref().is_none_or(|name| entry.name() == name)
        };
        let (mut entries, summons) = (Vec::<&mut Entry>::new(), self.sides.len());
        for (number, side) in self.sides.iter_mut().enumerate() {
            entries.extend(side.entries.iter_mut().filter(|entry| is_selected(number, entry)));
        }
        // A count or a number is of those that start, if there are any.
        if entries.is_empty() || key != Some(Key::Count) && selection.number.is_none() {
            entries.extend(
                self.catalog
                    .summons
                    .iter_mut()
                    .map(|summon| &mut summon.entry)
                    .filter(|entry| is_selected(summons, entry)),
            );
        }
        if entries.is_empty() && selection.side.is_some_and(|side| side < summons) {
            return Err(span
                .error("this side starts with nobody")
                .help("change its summons, as in `summons.*.health`"));
        }
        let Some((number, number_span)) = selection.number else {
            for entry in entries {
                alter(walk, entry, (None, rest), edit)?;
            }
            return Ok(());
        };
        if key.is_some() {
            let (name, count) =
                (if let Step::Name(name) = field { name } else { "" }, counted(entries.len(), "such line"));
            let error = field_span.error(format!("`{name}` belongs to a whole entry, so its index counts entries"));
            let entry = entries.get_mut(number - 1).ok_or_else(|| error.help(format!("the scenario has {count}")))?;
            return alter(walk, entry, (None, rest), edit);
        }
        let members: Vec<_> = entries
            .iter()
            .enumerate()
            .flat_map(|(place, entry)| (0..entry.count).map(move |member| (place, member)))
            .collect();
        let &(place, member) = members
            .get(number - 1)
            .ok_or_else(|| number_span.error(format!("there are only {} of these", members.len())))?;
        alter(walk, entries[place], (Some(member), rest), edit)
    }

    /// `None` if the path does not start with units.
    fn select<'p>(&self, path: &'p [PlacedStep]) -> Result<Option<(Selection, &'p [PlacedStep])>> {
        let summons = (!self.catalog.summons.is_empty()).then_some(SUMMONS);
        let sides: Vec<&str> = self.sides.iter().map(|side| side.name.as_str()).chain(summons).collect();
        let unit_in = |side: Option<usize>, step: &Step| {
            let names: Vec<&str> = match side.map(|side| self.sides.get(side)) {
                Some(Some(side)) => side.entries.iter().map(Entry::name).collect(),
                Some(None) => self.summons().map(Entry::name).collect(),
                None => self.entries().chain(self.summons()).map(Entry::name).collect(),
            };
            match step {
                Step::Every => Some(None),
                Step::Name(name) => position(&names, name).map(|place| Some(names[place].to_owned())),
                Step::Index(_) => None,
            }
        };
        let side = if let Step::Name(name) = &path[0].0 { position(&sides, name) } else { None };
        let is_param =
            matches!(&path[0].0, Step::Name(name) if self.rules.record(RecordId::PARAMS).field(name).is_some());
        let in_side = side.filter(|_| path.len() > 2).and_then(|side| unit_in(Some(side), &path[1].0));
        let (side, name, rest) = match (in_side, unit_in(None, &path[0].0)) {
            (Some(name), _) => (side, name, &path[2..]),
            (None, Some(name)) if path.len() > 1 || !is_param => (None, name, &path[1..]),
            _ if side.is_some() && !is_param => {
                let help = format!("name a unit, or all of them as in `{}.*.health`", quoted(sides[side.unwrap_or(0)]));
                let keys = Vec::from_iter(values::stats(&self.rules, RecordId::SIDE).skip(1).map(|stat| stat.key));
                let has =
                    if keys.is_empty() { "no values of its own".into() } else { format!("only {}", listed(&keys, 8)) };
                return Err(path[0].1.error(format!("this is a side, which has {has}")).help(help));
            }
            _ => return Ok(None),
        };
        Ok(Some(match rest {
            [(Step::Index(number), span), rest @ ..] => {
                (Selection { side, name, number: Some((*number, *span)) }, rest)
            }
            [(Step::Every, _), rest @ ..] | rest => (Selection { side, name, number: None }, rest),
        }))
    }

    /// The named records that a path starts with: `Strike`, `cards.Strike` or `cards.*`. A param comes first.
    fn select_records<'p>(&self, path: &'p [PlacedStep]) -> Result<Option<(Vec<Mention>, &'p [PlacedStep])>> {
        let [(Step::Name(first), first_span), second, rest @ ..] = path else { return Ok(None) };
        let params: Vec<&str> = values::stats(&self.rules, RecordId::PARAMS).map(|stat| stat.key).collect();
        if position(&params, first).is_some() {
            return Ok(None);
        }
        let called = |of: Option<RecordId>, step: &Step| -> Vec<Mention> {
            let is_it = |name: &str| {
                *step == Step::Every || matches!(step, Step::Name(wanted) if position(&[name], wanted).is_some())
            };
            self.catalog
                .shared_records()
                .map(|(mention, _)| mention)
                .filter(|(id, name)| of.is_none_or(|of| of == *id) && is_it(name))
                .cloned()
                .collect()
        };
        let of_type = library::record_called(&self.rules, first).filter(|_| !rest.is_empty());
        match (of_type.map(|id| called(Some(id), &second.0)), called(None, &path[0].0)) {
            (Some(named), _) if !named.is_empty() => Ok(Some((named, rest))),
            (_, named) if named.len() == 1 => Ok(Some((named, &path[1..]))),
            (_, named) if named.len() > 1 => {
                let error = first_span.error(format!("records of more than one type are called `{first}`"));
                Err(error.help(format!("say which, as in `{}.{}`", self.rules.record(named[0].0).name, quoted(first))))
            }
            (Some(_), _) => Err(self.unknown_unit(second)),
            (None, _) => Ok(None),
        }
    }

    fn has_own_trait(&self, entry: &Entry, name: &str) -> bool {
        let (field, wanted) = (self.rules.record(RecordId::UNIT).traits, self.catalog.libraries.declared_trait(name));
        let listed = field.map_or(&[][..], |field| entry.stats.parts()[field].parts());
        wanted.is_some() && listed.iter().any(|own| self.rules.trait_of(own) == wanted)
    }

    fn unknown_unit(&self, (step, span): &PlacedStep) -> Diagnostic {
        let name = if let Step::Name(name) = step { name } else { "" };
        let params = values::stats(&self.rules, RecordId::PARAMS).map(|stat| stat.key);
        if let Some(unit) = self.entries().find(|entry| self.has_own_trait(entry, name)) {
            let (error, unit) = (span.error(format!("here `{name}` always has stats of its own")), quoted(unit.name()));
            return error.help(format!("start the path with its bearer, as in `{unit}.traits.{}`", quoted(name)));
        }
        let mut parts = self.catalog.records.keys().filter(|(id, _)| self.rules.record(*id).is_part);
        if let Some((_, part)) = parts.find(|(_, part)| position(&[part], name).is_some()) {
            let error = span.error(format!("`{part}` is a part, which is changed for one unit at a time"));
            return error.help("start the path with a unit that has it, and the stat that holds it");
        }
        if self.catalog.libraries.has_record(name) {
            let error = span.error(format!("nothing in this fight has `{name}`"));
            return error.help("give it to a unit first: settings apply in order");
        }
        let (units, sides) =
            (self.entries().chain(self.summons()).map(Entry::name), self.sides.iter().map(|side| side.name.as_str()));
        let known = units.chain(sides).chain(params).chain(self.catalog.records.keys().map(|(_, name)| &**name));
        span.error(format!("no unit, side or param is called `{name}`")).suggest(name, known)
    }
}
