//! Keeps chance and change out of the code that only looks.

use super::Body;
use crate::diagnostic::{Result, Span};
use crate::rules::{Effect, Lasting, Rules};
use crate::types::RecordId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restriction {
    Log,
    Formula,
    FirstValue,
    Requirement,
    Default,
    /// A trait's `where`.
    Innate,
    /// A handler of a question.
    Answer,
    /// It forbids nothing, and lets tallies be read.
    Expectation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Deed {
    Effect(Effect),
    Call(usize),
    Read(Lasting),
    /// Makes a record, or gives one of its stats, in a fight.
    Make(RecordId),
    Give(RecordId, usize),
    /// Tells the records of a type apart, as `==` does, or counts them in a bag.
    Identify(RecordId),
    Bag(RecordId),
    /// Stands for a record by its row alone.
    Number(RecordId),
    /// Does what can run a handler.
    Raise,
    /// Raises or asks the event with this number.
    Event(usize),
    CopyUnit,
}

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub deed: Deed,
    pub span: Span,
    pub restriction: Option<Restriction>,
}

impl Body<'_> {
    pub(super) fn note(&mut self, deed: Deed, span: Span) {
        self.found.uses.push(Use { deed, span, restriction: self.restriction });
    }

    pub(super) fn note_effect(&mut self, effect: Effect, span: Span) {
        self.note(Deed::Effect(effect), span);
    }
}

fn effect(rules: &Rules, deed: Deed) -> Option<Effect> {
    match deed {
        Deed::Effect(effect) => Some(effect),
        Deed::Call(callee) => rules.functions[callee].effect,
        _ => None,
    }
}

fn raises(rules: &Rules, deed: Deed) -> bool {
    deed == Deed::Raise || matches!(deed, Deed::Call(callee) if rules.functions[callee].raises)
}

/// Gives each function the effect of all that it calls. `uses` has an entry for each function.
pub fn propagate(rules: &mut Rules, uses: &[Vec<Use>], callees_first: &[usize]) {
    for &function in callees_first {
        rules.functions[function].effect = uses[function].iter().filter_map(|used| effect(rules, used.deed)).max();
        rules.functions[function].raises = uses[function].iter().any(|used| raises(rules, used.deed));
    }
}

pub fn check_restrictions<'a>(rules: &Rules, uses: impl IntoIterator<Item = &'a Use>) -> Result<()> {
    for used in uses {
        let Some(restriction) = used.restriction else { continue };
        let (subject, may_ask) = match restriction {
            Restriction::Expectation => continue,
            Restriction::FirstValue => ("a variable's first value", false),
            Restriction::Requirement => ("a requirement", false),
            Restriction::Default => ("a default", false),
            Restriction::Innate => ("a trait's `where`", false),
            Restriction::Log => ("a message", true),
            Restriction::Formula => ("a formula", true),
            Restriction::Answer => ("the handler of a question", true),
        };
        let deed = match effect(rules, used.deed) {
            Some(Effect::Change) => "change the fight",
            Some(Effect::Chance) if restriction != Restriction::FirstValue => "roll dice or make a choice",
            _ if !may_ask && raises(rules, used.deed) => "ask a question",
            _ => continue,
        };
        let error = used.span.error(format!("{subject} cannot {deed}"));
        return Err(match restriction {
            Restriction::Log => error.help("do it first, and keep the result with `let`"),
            Restriction::Answer => error.help("a question may be asked any number of times: do this on an `event`"),
            _ => error,
        });
    }
    Ok(())
}
