//! The units of the libraries that a unit is rated against.

use warodds_lang::order::Order;
use warodds_lang::types::RecordId;

use crate::common::command;
use crate::common::error::{Error, Result};
use crate::scenario::Scenario;
use crate::scenario::selection::{self, Selection};

/// A scenario's own libraries serve alone if they have this many, unless they are the homebrew that is being rated.
const FEWEST_OF_OWN: usize = 3;

pub(super) struct Known {
    pub name: String,
    /// Its value as the library writes it.
    pub written: String,
    pub value: f64,
}

/// In the order of their values. None is or builds on the library's own `unit`, whose value must have no say.
pub(super) fn units(
    scenario: &Scenario,
    unit: &str,
    column: &str,
    (among, is_homebrew): (Option<&str>, bool),
) -> Result<Vec<Known>> {
    let (libraries, mut sources) = (&*scenario.catalog.libraries, scenario.sources.clone());
    let (filter, span) = (among.unwrap_or("*"), sources.add_input("among", among.unwrap_or("*")));
    let selection = Selection::parse(filter, span).map_err(|fault| sources.error(fault))?;
    let of_libraries = |with_built_in: bool| {
        let items = selection.among(libraries, &sources, RecordId::UNIT, with_built_in)?;
        let known = items.into_iter().filter_map(|item| {
            let (written, value) = selection::number_in((libraries, &sources), item, column, unit)?;
            Some(Known { name: item.name.clone(), written, value })
        });
        Ok(Vec::from_iter(known))
    };
    let own = of_libraries(false).ok().filter(|own| among.is_none() && !is_homebrew && own.len() >= FEWEST_OF_OWN);
    let mut known = match own.map_or_else(|| of_libraries(true), Ok) {
        Err(fault) if among.is_some() => return Err(sources.error(fault)),
        known => known.unwrap_or_default(),
    };
    known.order_by(|a, b| a.value.total_cmp(&b.value));
    if known.first().zip(known.last()).is_none_or(|(least, most)| least.value == most.value) {
        let error =
            Error::input(format!("to rate a unit by `{column}`, a library needs others with two values of that"));
        return Err(error.hint(command::PICK_KNOWN_UNITS.to_owned()));
    }
    Ok(known)
}
