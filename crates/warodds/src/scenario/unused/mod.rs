//! Finds the values that a user gives, and that cannot affect the fight.
//!
//! An *input* is a setting, or a key or a list's item in the scenario's own file. What a library gives is none. `inputs`
//! reads the stats again without each, and `changes` asks the engine what that could do to the fight. This file words the answers.

pub(crate) mod changes;
mod inputs;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use warodds_engine::influence::Influence;
use warodds_lang::diagnostic::Span;

use super::Scenario;
use crate::common::text::{clipped, visible};
use crate::scenario::players::Players;
use inputs::{Input, Role};

/// A crowd of units that are written out is checked only up to this many inputs, and this many lines are given.
const MOST_INPUTS: usize = 400;
const MOST_LINES: usize = 10;

/// An input that does nothing.
struct Unused {
    /// What has it, where it is in the file.
    owner: Option<(String, Span)>,
    label: String,
    reason: String,
    doc: String,
    /// Whether that is sure to hold of other sides too.
    is_general: bool,
}

/// Gathers the inputs that do nothing in any of several fights, such as the points of a study.
pub(crate) struct Search<'a> {
    best: Players<'a>,
    /// The stats that a budget reads, which is use enough.
    prices: &'a [String],
    /// Any settings and texts that it lacks are a study's own.
    base: &'a Scenario,
    unused: IndexMap<String, Unused>,
    used: FxHashSet<String>,
}

impl<'a> Search<'a> {
    pub fn new(base: &'a Scenario, best: Players<'a>, prices: &'a [String]) -> Self {
        Self { best, prices, base, unused: IndexMap::new(), used: FxHashSet::default() }
    }

    /// Whether all that it has met so far has a use.
    pub fn is_clear(&self) -> bool {
        self.unused.is_empty()
    }

    pub fn look_at(&mut self, scenario: &Scenario) {
        let mut inputs = inputs::all(scenario, &self.base.settings, MOST_INPUTS);
        inputs.retain(|input| self.base.sources.has(input.span.file));
        inputs.retain(|input| !self.used.contains(&input.key()) && !self.prices.contains(&input.stat));
        let changes: Vec<_> = inputs.iter().map(|input| input.without(scenario)).collect();
        let mut parents = FxHashSet::default();
        for (input, finding) in inputs.iter().zip(changes::findings(scenario, changes, self.best)) {
            let reason = match &finding {
                changes::Finding::Same => input.replaced_by.as_ref().map(|later| format!("`{later}` replaces it")),
                changes::Finding::Absent => input.why_absent(),
                changes::Finding::Of(influence) if input.is_excused(influence) => {
                    self.unused.shift_remove(&input.key());
                    self.used.insert(input.key());
                    None
                }
                changes::Finding::Of(influence) => Some(scenario.why(influence)),
            };
            // The parts of an input that does nothing need no warnings of their own.
            if let Some(reason) = reason {
                parents.insert(input.span);
                if !input.within.iter().any(|parent| parents.contains(parent)) {
                    self.unused.entry(input.key()).or_insert(Unused::new(input, reason, &finding));
                }
            }
        }
    }

    /// Unless it has seen every fight, it keeps to what holds of any.
    pub fn warnings(self, scenario: &Scenario, has_seen_all: bool) -> Vec<String> {
        let mut lines: IndexMap<_, Vec<&Unused>> = IndexMap::new();
        for unused in self.unused.values().filter(|unused| has_seen_all || unused.is_general) {
            let subject = unused.owner.as_ref().map_or(&unused.label, |(name, _)| name);
            lines.entry((subject, &unused.reason)).or_default().push(unused);
        }
        let mut warnings: Vec<String> = lines.values().take(MOST_LINES).map(|alike| line(scenario, alike)).collect();
        if lines.len() > MOST_LINES {
            warnings.push(format!("and {} more values cannot affect this fight", lines.len() - MOST_LINES));
        }
        warnings
    }
}

impl Unused {
    fn new(input: &Input, reason: String, finding: &changes::Finding) -> Self {
        use {Influence::*, changes::Finding::Of};
        let is_explained = matches!(finding, Of(Unread | Shown | ReadOfOthers)) && input.within.is_empty();
        Self {
            owner: input.owner.clone().map(|owner| (owner, input.span)),
            label: input.label.clone(),
            reason,
            doc: if is_explained { input.doc.clone() } else { String::new() },
            is_general: finding.holds_for_any_sides(),
        }
    }
}

impl Input<'_> {
    /// A value may be there only to describe its owner in full, as the type of an attack that nobody resists does.
    fn is_excused(&self, influence: &Influence) -> bool {
        match (influence, self.role) {
            (Influence::Possible, _) => true,
            (Influence::Unread, _) => false,
            (_, Role::Required) | (Influence::Shown, Role::Describes) => true,
            (Influence::Indifferent, Role::Describes) => !self.within.is_empty(),
            _ => false,
        }
    }
}

/// One warning for the inputs of one owner that have one reason.
fn line(scenario: &Scenario, alike: &[&Unused]) -> String {
    let Unused { owner, reason, doc, .. } = alike[0];
    let labels = Vec::from_iter(alike.iter().map(|unused| unused.label.as_str())).join(", ");
    let subject = match owner {
        Some((name, span)) => format!("{}: {labels} of {name}", scenario.sources.file_and_line(*span)),
        None => labels,
    };
    let doc = if alike.len() == 1 && !doc.is_empty() { format!(". The rules say: {doc}") } else { String::new() };
    visible(&format!("{subject} cannot affect this fight: {reason}{doc}")).into_owned()
}

impl Scenario {
    /// Warnings of the inputs that do nothing, where the sides called `best` play so.
    pub(crate) fn unused_inputs(&self, best: Players) -> Vec<String> {
        let mut search = Search::new(self, best, &[]);
        search.look_at(self);
        search.warnings(self, true)
    }

    pub(crate) fn why(&self, influence: &Influence) -> String {
        match influence {
            Influence::Possible => unreachable!("that needs no reason"),
            Influence::Shown => "it changes only the words of a replay or a table".into(),
            Influence::Unread => "no rule or formula here reads it".into(),
            Influence::ReadOfOthers => "the rules read it only of other units".into(),
            Influence::Indifferent => "the rules come to the same with it and without it".into(),
            Influence::RuledOut(conditions) => {
                let needs = conditions.iter().map(|&(span, holds)| {
                    let words = Vec::from_iter(self.sources.text(span.file)[span.bytes()].split_whitespace()).join(" ");
                    let not = if holds { " is false" } else { "" };
                    format!("`{}`{not} ({})", clipped(&words, 100), self.sources.file_and_line(span))
                });
                format!("it counts only where {}, and that is never so", Vec::from_iter(needs).join(" or "))
            }
        }
    }
}
