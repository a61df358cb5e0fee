//! One unit or record of a library, and what the rules know of it.

use std::sync::Arc;

use warodds_lang::diagnostic::Diagnostic;
use warodds_lang::rules::{Rules, Trait};
use warodds_lang::types::{RecordId, Type};

use super::additions;
use super::blocks::{Block, OF_PARTS, blocks};
use super::written::{Header, Written};
use crate::common::text::folded;
use crate::scenario::document::{Node, Pair, Value, position};
use crate::scenario::values;

/// Keys that a library may keep for its own use, where the rules have no such stat.
pub(super) const PRICE: &str = "cost";
const NOTES: &str = "notes";
/// An importer gives this key, with the reason, to a unit that it cannot read.
pub(super) const UNREADABLE: &str = "unreadable";
/// A built-in unit with this key gives way to a later namesake, unless the unit that is like it has one of the stats named.
pub(super) const ONLY_WITH: &str = "only_with";

/// Where an item is from. Of several with one name, the first here is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Scenario,
    Named,
    /// In a matrix, a scenario's other libraries.
    Aside,
    BuiltIn,
}

/// A unit or a record.
#[derive(Clone, Debug)]
pub(crate) struct LibraryItem {
    pub of: RecordId,
    /// Empty if it has none.
    pub name: String,
    /// What the rules know of it.
    pub known: Node,
    /// All that the library says.
    pub whole: Node,
    /// If it is a part.
    pub gives: Vec<Block>,
    /// If it is a row, every filled cell by its column's title.
    pub cells: Node,
    /// That of its sheet, if it is a row.
    pub header: Option<Arc<Header>>,
    /// Why it cannot be used.
    pub(super) fault: Option<Diagnostic>,
    pub(super) rank: Rank,
}

impl LibraryItem {
    /// Whether the scenario's own file describes it.
    pub fn is_the_scenarios(&self) -> bool {
        self.rank == Rank::Scenario
    }

    pub(super) fn of_trait(of: RecordId, Trait { name, span, .. }: &Trait) -> Self {
        let table = |pairs| Node { value: Value::Table(pairs), span: *span };
        let known = table(vec![Pair { key: "name".into(), key_span: *span, node: Node::scalar(name, *span) }]);
        let (whole, cells) = (known.clone(), table(Vec::new()));
        Self {
            of,
            name: name.clone(),
            known,
            whole,
            cells,
            gives: Vec::new(),
            header: None,
            fault: None,
            rank: Rank::BuiltIn,
        }
    }

    /// For an item of a built-in library.
    pub(super) fn for_rules(mut self, rules: &Rules) -> Self {
        additions::rename_hidden_keys(rules, &Type::Record(self.of), &mut self.known);
        for block in &mut self.gives {
            additions::rename_hidden_keys(rules, &Type::UNIT, &mut block.keys);
            additions::drop_unknown_keys(rules, &Type::UNIT, &mut block.keys);
        }
        let lost = additions::drop_unknown_keys(rules, &Type::Record(self.of), &mut self.known);
        if self.of == RecordId::UNIT
            && !lost.is_empty()
            && let Value::Table(pairs) = &mut self.known.value
        {
            let span = self.known.span;
            let earlier =
                pairs.extract_if(.., |pair| pair.key == "left_out").flat_map(|pair| pair.node.items().to_vec());
            let notes = lost.iter().map(|key| Node::scalar(format!("its `{key}`, which these rules lack"), span));
            let node = Node { value: Value::List(earlier.chain(notes).collect()), span };
            pairs.push(Pair { key: "left_out".into(), key_span: span, node });
        }
        self
    }

    pub(super) fn new(
        Written { of, whole, cells, fault, header }: Written,
        rules: &Rules,
        prices: &[&str],
        rank: Rank,
    ) -> Self {
        let keys = match of {
            RecordId::UNIT => values::unit_keys(rules),
            _ if Some(of) == rules.any_trait => {
                rules.traits.iter().flat_map(|own| values::record_keys(rules, own.stats)).collect()
            }
            _ => values::record_keys(rules, of),
        };
        let is_part = rules.record(of).is_part;
        let gives = if is_part { blocks(&whole) } else { Ok(Vec::new()) };
        let is_own_key = |key: &str| {
            is_part && position(&OF_PARTS, key).is_some()
                || (position(prices, key).is_some() || [NOTES, "left_out"].contains(&&*folded(key)) || key == ONLY_WITH)
                    && (rank == Rank::BuiltIn && of == RecordId::UNIT && key != "left_out"
                        || position(&keys, key).is_none())
        };
        let lacking = || whole.span.error(format!("this {} lacks `name`", rules.record(of).name));
        let name = whole.pairs().and_then(|_| whole.get("name").ok_or_else(lacking)?.text()).map(str::to_owned);
        let reason = whole.get(UNREADABLE).filter(|_| position(&keys, UNREADABLE).is_none());
        let unreadable = reason.map(|reason| reason.span.error(reason.text().unwrap_or("this unit cannot be read")));
        let pairs = whole.pairs().unwrap_or_default().iter().filter(|pair| !is_own_key(&pair.key));
        let known = Node { value: Value::Table(pairs.cloned().collect()), span: whole.span };
        let cells = Node { value: Value::Table(cells), span: whole.span };
        Self {
            of,
            fault: fault.or(name.clone().err()).or(unreadable).or(gives.as_ref().err().cloned()),
            gives: gives.unwrap_or_default(),
            name: name.unwrap_or_default(),
            known,
            whole,
            cells,
            header,
            rank,
        }
    }
}
