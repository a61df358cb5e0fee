//! A sentence that is read from its start, a clause at a time.

use regex_lite::{Captures, Regex};

use crate::monsters::convert::damage::Damage;

/// In bytes. No longer sentence is read, so that a text cannot make the reading slow.
pub const LONGEST: usize = 1000;

#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a str);

impl<'a> Words<'a> {
    /// Moves past a pattern, which must start with `^`.
    pub fn take(&mut self, clause: &Regex) -> Option<Captures<'a>> {
        let found = clause.captures(self.0).filter(|found| !found[0].is_empty())?;
        self.0 = &self.0[found[0].len()..];
        Some(found)
    }

    pub fn skip(&mut self, clause: &Regex) -> bool {
        self.take(clause).is_some()
    }

    /// Moves past a pattern and the damage after it, if both are there.
    pub fn damage_after(&mut self, lead: &Regex) -> Option<Vec<Damage>> {
        let (parts, rest) = Damage::sum_at_start(&self.0[lead.find(self.0)?.end()..])?;
        self.0 = rest;
        Some(parts)
    }

    /// Moves past what only joins clauses, and says whether anything is left.
    pub fn goes_on(&mut self) -> bool {
        self.skip(crate::pattern::pattern!(r"^(?:[ ,;.]|- |(?:and|also|in addition)\b)+"));
        !self.0.is_empty()
    }
}

/// The number in one of a pattern's groups.
pub fn figure_in(found: &Captures, group: usize) -> Option<i32> {
    crate::monsters::prose::number(found.get(group)?.as_str()).and_then(|number| number.try_into().ok())
}
