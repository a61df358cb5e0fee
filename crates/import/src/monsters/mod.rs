//! Turns the stat blocks of fifth-edition monsters into a library for the `d20` rules.
//!
//! A *block* is a monster's figures, and its *features* in the book's own words. A feature is a trait, an action or a
//! reaction, and its *limit* says how often it can be used. In `Fire Breath (Recharge 5-6). The dragon exhales…`, the
//! name and the note in brackets are its *title*.
//!
//! Each format in `read` gives blocks, and from there on the source makes no difference. `convert` writes a unit for each.
//! Two rules hold throughout:
//!
//! - A sentence with dice, a DC or a bonus to hit is used, or is quoted in the unit's `left_out`.
//! - A limit that is not understood never makes a power stronger.

mod block;
mod circumstance;
mod convert;
mod limit;
mod options;
mod prose;
mod read;
mod title;

use crate::exchange::{Fault, Library};
pub(crate) use convert::table;
pub(crate) use read::{documents, fields};

/// `None` if the text has no stat block. `spells` are the names of those that are built in.
pub fn library(text: &str, spells: &[String]) -> Result<Option<Library>, Fault> {
    let found = read::blocks(text)?;
    let faults = Vec::from_iter(found.iter().filter_map(|block| Some(block.as_ref().err()?.fault.clone())));
    // A few odd monsters must not keep a whole bestiary from loading.
    if let Some(first) = faults.first().filter(|_| 2 * faults.len() >= found.len()) {
        return Err(first.clone());
    }
    let names = Vec::from_iter(found.iter().flatten().map(|block| block.name.clone()));
    let units = Vec::from_iter(found.into_iter().map(|block| match block {
        Ok(block) => convert::unit(options::sorted_out(block), spells, &names),
        Err(broken) => convert::unreadable(&broken),
    }));
    Ok((!units.is_empty()).then(|| Library { toml: convert::library(&units), faults }))
}

pub fn none_found() -> Fault {
    Fault::new(0, "this file has no monsters")
        .help("a stat block has a name, and then lines such as `Armor Class 15` and `Hit Points 7`")
}
