//! The units of a side, as a file gives them.

use std::collections::BTreeMap;
use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{self, Span};
use warodds_lang::number::Fraction;
use warodds_lang::rules::{Rules, unit_field};

use super::document::Node;
use super::edit::Made;
use super::gifts::Origin;
use super::path::Step;
use super::reader::{Gap, Layers};
use super::values;
use crate::common::text::{folded, visible};

pub(crate) const MOST_UNITS: usize = 10_000;
const LONGEST_NAME: usize = 200;

/// One or more units that a file gives together.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub count: usize,
    pub stats: Datum,
    /// The members that have been changed on their own.
    pub exceptions: BTreeMap<usize, Datum>,
    /// What its library says is not modelled.
    pub(super) left_out: Vec<String>,
    /// The same, of every record that it has had.
    pub(super) gaps: Vec<Gap>,
    pub span: Span,
    /// Its `cost`, and any other price that is no stat. One that is not a number is an error only where it is needed.
    pub prices: BTreeMap<String, diagnostic::Result<Fraction>>,
    /// The unit that a setting has made it like.
    pub new_model: Option<String>,
    pub(super) written: Arc<Node>,
    /// Whether that is in a library, and not in the scenario's own file.
    pub(super) is_from_library: bool,
    pub(super) edits: Vec<Made>,
    pub(super) formulas: Option<Formulas>,
    /// How the stats that its parts have a say in came about, step by step.
    pub origins: Arc<Vec<Origin>>,
}

/// What it takes to read an entry again, if some of its stats follow from others.
#[derive(Clone, Debug)]
pub(super) struct Formulas {
    pub layers: Arc<Layers>,
    pub left_out: Option<Node>,
    /// If not, it has no formula and no part so far.
    pub are_in_use: bool,
}

impl Entry {
    pub fn name(&self) -> &str {
        name_of(&self.stats)
    }

    /// What it can do that the rules do not model.
    pub fn left_out(&self) -> Vec<String> {
        fn holds(datum: &Datum, name: &str) -> bool {
            matches!(datum, Datum::Named(own) | Datum::Text(own) if **own == *name)
                || datum.parts().iter().any(|part| holds(part, name))
        }
        let held = self.gaps.iter().filter(|gap| self.variants().iter().any(|stats| holds(stats, &gap.record)));
        self.left_out.iter().chain(held.map(|gap| &gap.text)).cloned().collect()
    }

    pub(super) fn add_gaps(&mut self, gaps: impl IntoIterator<Item = Gap>) {
        for gap in gaps {
            if !self.gaps.contains(&gap) {
                self.gaps.push(gap);
            }
        }
    }

    /// A unit that is written out in full changes little with its `like`.
    pub fn model_warning(&self) -> Option<String> {
        self.new_model.as_ref().and(self.written.get("health"))?;
        let keys = self.written.pairs().ok()?.iter().map(|pair| pair.key.as_str());
        let own = Vec::from_iter(keys.filter(|key| !["name", "like", "count"].contains(&folded(key).as_str())));
        Some(visible(&format!("{} keeps its own {}, whatever it is like", self.name(), own.join(", "))).into_owned())
    }

    /// The stats of its members, each different one at least once.
    pub fn variants(&self) -> Vec<&Datum> {
        self.exceptions.values().chain([&self.stats]).collect()
    }

    pub fn member(&self, member: usize) -> &Datum {
        self.exceptions.get(&member).unwrap_or(&self.stats)
    }

    /// The stats and prices that settings have changed.
    pub fn edited_keys(&self) -> impl Iterator<Item = &str> {
        self.edits
            .iter()
            .filter_map(|made| if let Step::Name(key) = &made.path.first()?.0 { Some(key.as_str()) } else { None })
    }

    /// What one member comes to under `key`, which is a price or a stat.
    pub fn price(&self, rules: &Rules, key: &str, member: usize) -> diagnostic::Result<Fraction> {
        if let Some(price) = self.prices.get(&folded(key)) {
            return price.clone();
        }
        let stat = values::stat_of_unit(rules, key).map(|stat| &self.member(member).parts()[stat.index]);
        let lacks = |what: &str| self.span.error(format!("`{}` has no {what}`{key}`", self.name()));
        let price = match stat.ok_or_else(|| lacks(""))? {
            Datum::Real(real) => warodds_lang::number::parse(&format!("{:.6}", real.get())).ok(),
            exact => exact.as_fraction(),
        };
        price.ok_or_else(|| lacks("fixed number for "))
    }
}

pub(crate) fn name_of(stats: &Datum) -> &str {
    if let Some(Datum::Text(name)) = stats.parts().get(unit_field::NAME) { name } else { "" }
}

pub(super) fn check_name(name: &str, span: Span) -> diagnostic::Result<()> {
    let fits = !name.trim().is_empty() && name.chars().count() <= LONGEST_NAME;
    if fits { Ok(()) } else { Err(span.error(format!("a name has from 1 to {LONGEST_NAME} characters"))) }
}

pub(super) fn check_count(count: &Datum, span: Span) -> diagnostic::Result<usize> {
    match *count {
        Datum::Int(count) if (0..=MOST_UNITS as i64).contains(&count) => Ok(count as usize),
        _ => Err(span.error("`count` must be a whole number from 0 to 10,000")),
    }
}

pub(super) fn check_price(price: Fraction, span: Span) -> diagnostic::Result<Fraction> {
    if price < 0.into() { Err(span.error("a price must be at least 0")) } else { Ok(price) }
}
