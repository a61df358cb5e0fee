//! What a trace, a profile or a ledger needs to know of the rules behind a program.
//!
//! Taking notes emits nothing, so a fight that is lowered with them has the same operations as one without, and a seed
//! gives the same fight. They name the registers of the draft, and so values can be read only where that is not optimised.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::Span;
use warodds_lang::types::Type;

use super::op::{ArrayId, Reg, SiteId};
use super::phrases::Phrase;

/// The number of a [`Call`] or of a [`Scene`], in a program with notes.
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
    /// Notes for a ledger have these in place of calls.
    pub scenes: Option<Vec<Scene>>,
}

/// Who and what the rules have in hand, in some code that may change the fight.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The function's parameters first, and then its locals.
    pub units: Vec<Named>,
    /// Those that have a name, such as cards and spells.
    pub records: Vec<Named>,
    /// Only a handler of a unit's or a side's trait has this.
    pub held: Option<HeldTrait>,
    pub is_in_handler: bool,
    pub kind: SceneKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneKind {
    /// The whole body of a function or a handler.
    Call,
    Statement,
    /// A summon gets its health, which is no healing.
    Entrance,
}

#[derive(Clone, Debug)]
pub struct HeldTrait {
    pub declared_name: Arc<str>,
    /// It has the name that a scenario lists it by.
    pub copy: Option<Named>,
    /// Unless that is a side.
    pub bearer: Option<Reg>,
    /// The copy's row, and the arrays that say whether a unit gave it, and which.
    pub source: Option<(Reg, [ArrayId; 2])>,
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
    pub ty: Type,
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
    /// The row of a unit or a record, unless it is `none`.
    pub fn row(&self, registers: &[i64]) -> Option<usize> {
        self.is_there.is_none_or(|flag| registers[flag.index()] != 0).then(|| registers[self.words[0].index()] as usize)
    }

    /// What a record is called, if anything.
    pub fn title(&self, registers: &[i64]) -> Option<&Arc<str>> {
        let Phrase::Name(names) = &self.phrase else { return None };
        names.get(self.row(registers)?).filter(|name| !name.is_empty())
    }

    pub fn value(&self, registers: &[i64]) -> String {
        let mut text = String::new();
        match self.is_there {
            Some(flag) if registers[flag.index()] == 0 => text.push_str("none"),
            _ => self.phrase.write(self.words.map(|word| registers[word.index()]), &mut text),
        }
        text
    }
}
