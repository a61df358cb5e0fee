//! Gives a side other units, or puts a library's unit in the place of one.

use warodds_lang::diagnostic::{self, Span, collect_all};
use warodds_lang::types::RecordId;

use super::alter::read_anew;
use super::document::{Node, Pair, Value, position};
use super::edit::{Edit, Operator};
use super::path::{PlacedStep, Step};
use super::{Entry, Scenario, Source, unit, values};
use crate::common::error::Result;

fn pair(key: &str, text: &str, span: Span) -> Pair {
    Pair { key: key.into(), key_span: span, node: Node::scalar(text, span) }
}

impl Scenario {
    /// The side that a path names, if it goes no further. A param of that name comes first.
    pub(crate) fn whole_side_at(&self, path: &[PlacedStep]) -> Option<usize> {
        let ([(Step::Name(name), _)], Source::Scenario { .. }) = (path, &self.source) else { return None };
        let is_param = values::stat_of(&self.rules, RecordId::PARAMS, name).is_some();
        position(&Vec::from_iter(self.sides.iter().map(|side| side.name.as_str())), name).filter(|_| !is_param)
    }

    /// As in `monsters=[{ like = "Ghoul", count = 2 }, "Wight"]`, where a bare name is that of a library's unit.
    pub(super) fn recast_side(&mut self, side: usize, edit: &Edit) -> diagnostic::Result<()> {
        let entry = |node: &Node| {
            let like = |name| Node { value: Value::Table(vec![pair("like", name, node.span)]), span: node.span };
            unit::of_scenario(&self.catalog.libraries, &node.text().map_or_else(|_| node.clone(), like))
        };
        let (new, old) = (collect_all(edit.written.items().iter().map(entry))?, &mut self.sides[side].entries);
        match edit.operator {
            Operator::Replace => *old = new,
            Operator::Add => old.extend(new),
            Operator::Subtract => return Err(edit.span().error("to take a unit out, set its `count` to 0")),
        }
        Ok(())
    }

    /// The same fight with a library's unit in place of an entry. That has the entry's count, and the stats that belong
    /// to its place: its cell of a map, and those that the rules' `rating` keeps.
    pub(crate) fn with_stand_in(&self, [side, place]: [usize; 2], name: &str) -> Result<Self> {
        let (rules, old) = (&self.rules, &self.sides[side].entries[place]);
        let cell = rules.map.map(|map| rules.record(RecordId::UNIT).fields[map.at].key.as_str());
        let kept = Vec::from_iter(rules.rating.iter().flat_map(|it| &it.kept).map(String::as_str).chain(cell));
        let mut pairs = old.written.pairs().unwrap_or_default().to_vec();
        pairs.retain(|pair| position(&kept, &pair.key).is_some());
        pairs.push(pair("like", name, old.span));
        // Scripted moves know a unit by its name.
        pairs.extend((self.moves.rounds > 0).then(|| pair("name", old.name(), old.span)));
        let mut edits = old.edits.clone();
        edits.retain(|made| matches!(&made.path[0].0, Step::Name(key) if position(&kept, key).is_some()));
        let written = Node { value: Value::Table(pairs), span: old.span };
        let new = read_anew(&self.catalog, &Entry { gaps: Vec::new(), ..old.clone() }, Some(&written), &edits);
        let mut changed = self.clone();
        changed.sides[side].entries[place] = self.check(new)?;
        self.check(changed.look_up_names(old.span)).map(|()| changed)
    }
}
