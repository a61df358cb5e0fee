//! What a side may spend, and so which points of a grid it can afford.

use std::cell::RefCell;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use warodds_lang::number;

use super::breeder::Place;
use crate::common::error::{Error, Result};
use crate::scenario::document::position;
use crate::scenario::set::unquoted;
use crate::scenario::wanted::Band;
use crate::scenario::{Scenario, values};
use crate::study::base::vary::Grid;

struct Budget {
    /// As in `attacker.cost`.
    name: String,
    side: usize,
    key: String,
    amount: f64,
}

impl Budget {
    fn new(text: &str, scenario: &Scenario) -> Result<Self> {
        let parts = text.rsplit_once('=').and_then(|(path, amount)| {
            let (side, key) = path.trim().trim_end_matches('<').rsplit_once('.')?;
            Some((unquoted(side.trim()), key.trim(), number::parse(amount).ok().filter(|amount| *amount >= 0.into())?))
        });
        let (side, key, amount) = parts.ok_or_else(|| {
            let example = format!("{}.cost=100", scenario.sides[0].name);
            Error::input(format!("a budget is a side, a price and an amount, as in {example}, and not `{text}`"))
        })?;
        let sides: Vec<&str> = scenario.sides.iter().map(|side| side.name.as_str()).collect();
        let side = position(&sides, side)
            .ok_or_else(|| Error::input(format!("no side is called `{side}`")).suggest(side, sides.iter().copied()))?;
        Ok(Self { name: format!("{}.{key}", sides[side]), side, key: key.into(), amount: number::to_float(amount) })
    }

    fn allows(&self, spent: f64) -> bool {
        Band { low: f64::NEG_INFINITY, high: self.amount, is_strict: false }.holds(spent)
    }

    fn spent(&self, scenario: &Scenario) -> Result<f64> {
        let mut total = 0.0;
        for entry in &scenario.sides[self.side].entries {
            for member in 0..entry.count {
                let price = entry.price(&scenario.rules, &self.key, member).map_err(|error| {
                    let help =
                        format!("every unit of a side with a budget needs one, even if it is `{} = 0`", self.key);
                    if error.span == entry.span { error.help(help) } else { error }
                });
                total += number::to_float(scenario.check(price)?);
            }
        }
        Ok(total)
    }
}

/// Whether a scenario keeps within all of some budgets, as a caller writes them.
pub(super) fn are_kept(texts: &[&str], scenario: &Scenario) -> Result<bool> {
    texts.iter().try_fold(true, |so_far, text| {
        let budget = Budget::new(text, scenario)?;
        Ok(so_far && budget.allows(budget.spent(scenario)?))
    })
}

pub(super) struct Budgets<'a> {
    all: Vec<Budget>,
    base: &'a Scenario,
    grid: &'a Grid,
    /// The axes that can change what is spent.
    pub axes: Vec<usize>,
    /// By the places on those.
    known: RefCell<FxHashMap<Place, bool>>,
}

impl<'a> Budgets<'a> {
    pub fn keys(&self) -> Vec<String> {
        self.all.iter().map(|budget| budget.key.clone()).collect()
    }

    pub fn new(texts: &[impl AsRef<str>], base: &'a Scenario, grid: &'a Grid) -> Result<Self> {
        let all = texts.iter().map(|text| Budget::new(text.as_ref(), base)).collect::<Result<Vec<_>>>()?;
        let matters = |&axis: &usize| {
            let axis = &grid.axes[axis];
            // A stat can follow from any other.
            let is_price = |budget: &Budget| {
                axis.ends_with(&budget.key) || values::stat_of_unit(&base.rules, &budget.key).is_some()
            };
            axis.is_count() || axis.is_choice || all.iter().any(is_price)
        };
        for budget in
            all.iter().filter(|budget| !grid.axes.iter().any(|axis| axis.is_choice || axis.ends_with(&budget.key)))
        {
            budget.spent(base)?;
        }
        let axes = (0..grid.axes.len()).filter(matters).collect();
        Ok(Self { all, base, grid, axes, known: RefCell::default() })
    }

    pub fn any(&self) -> bool {
        !self.all.is_empty()
    }

    /// By each budget's name.
    pub fn spent(&self, scenario: &Scenario) -> Result<IndexMap<String, f64>> {
        self.all.iter().map(|budget| Ok((budget.name.clone(), budget.spent(scenario)?))).collect()
    }

    /// An army of nobody is no purchase. A point that is invalid passes, so that trying it shows why.
    pub fn allow(&self, place: &Place) -> bool {
        if !self.any() {
            return true;
        }
        let key = self.axes.iter().map(|&axis| place[axis]).collect();
        *self.known.borrow_mut().entry(key).or_insert_with(|| {
            let all = self.grid.assignments(place);
            let settings: Vec<_> = self.axes.iter().map(|&axis| all[axis].clone()).collect();
            let Ok(changed) = self.base.with(&settings) else { return true };
            self.all.iter().all(|budget| {
                changed.sides[budget.side].entries.iter().any(|entry| entry.count > 0)
                    && budget.spent(&changed).ok().is_none_or(|spent| budget.allows(spent))
            })
        })
    }
}
