//! What a trace or a profile needs to know of the rules behind a program.
//!
//! Taking notes emits nothing, so a fight that is lowered with them has the same operations as one without, and a seed
//! gives the same fight. They name the registers of the draft, and so values can be read only where that is not optimised.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::Span;

use super::op::{Reg, SiteId};
use super::phrases::Phrase;

/// The number of a [`Call`], in a program with notes.
pub type CallId = Option<u32>;

#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub calls: Vec<Call>,
    /// The names in scope where a fight can fail.
    pub sites: FxHashMap<SiteId, Vec<Named>>,
    /// By the register that each sets.
    pub draws: FxHashMap<Reg, Roll>,
    /// Those of the dice, by their numbers.
    pub notations: Arc<[Arc<str>]>,
}

/// A call of a function or a handler, an event, or the giving or losing of a trait.
#[derive(Clone, Debug)]
pub struct Call {
    pub title: String,
    /// Only a call has one.
    pub function: Option<usize>,
    /// Where it is made, unless many calls share it.
    pub span: Option<Span>,
    pub arguments: Vec<Named>,
    /// What a function gives. For a handler, the fields that it can change, with `cancelled` last.
    pub results: Vec<Named>,
}

#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub phrase: Phrase,
    /// The flag of an optional value.
    pub is_there: Option<Reg>,
    pub words: [Reg; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Roll {
    pub span: Span,
    /// What is added to the draw: the modifier of dice, or the first end of a range. A pick has none.
    pub offset: Option<Reg>,
}

impl Named {
    pub fn value(&self, registers: &[i64]) -> String {
        let mut text = String::new();
        match self.is_there {
            Some(flag) if registers[flag.index()] == 0 => text.push_str("none"),
            _ => self.phrase.write(self.words.map(|word| registers[word.index()]), &mut text),
        }
        text
    }
}
