//! What a player sees of the rules' choices and local names, where there are secrets.
//!
//! Variables say for themselves whether they are secret. For the rest, it goes by where a value comes from and goes to:
//!
//! ```text
//! let prize = roll(d6)                     # Everybody sees this.
//! let face = roll(d6)                      # Nobody sees this, since it goes into a secret.
//! u.die = face
//! u.spot = choose spot in 1..3 for u else 1    # Nor does the other side see this choice.
//! ```
//!
//! The `tracer` goes through the code with every call filled in, and notes in a `flow` which value each other one follows from.

mod flow;
mod tracer;

use rustc_hash::FxHashSet;

use super::{Expr, Rules};
use crate::diagnostic::{Result, Span};
use crate::types::RecordId;

#[derive(Debug, Default)]
pub struct Sight {
    /// By their addresses, since an expression has no number.
    shown: FxHashSet<usize>,
    /// Each with its decision.
    hidden_choices: Vec<(Span, usize)>,
}

fn address(expr: &Expr) -> usize {
    std::ptr::from_ref(expr).addr()
}

impl Sight {
    /// Whether everybody must be shown the value of an expression: it is open luck, which no variable may come to show.
    pub fn shows(&self, expr: &Expr) -> bool {
        self.shown.contains(&address(expr))
    }

    /// Whether only its own side sees the choice at a place.
    pub fn hides_choice(&self, span: Span) -> bool {
        self.hidden_choices.iter().any(|&(hidden, _)| hidden == span)
    }
}

impl Rules {
    /// The names of the secrets of units and sides.
    pub fn own_secrets(&self) -> impl Iterator<Item = &str> {
        let fields = [RecordId::UNIT, RecordId::SIDE].into_iter().flat_map(|record| &self.record(record).fields);
        fields.filter(|field| field.is_secret).map(|field| field.name.as_str())
    }

    /// The name of the decision of each choice that other sides do not see. A name may come more than once.
    pub fn hidden_decisions(&self) -> Vec<&str> {
        let sight = self.has_secrets().then(|| self.sight().ok()).flatten().unwrap_or_default();
        sight.hidden_choices.iter().map(|&(_, decision)| self.decisions[decision].name.as_str()).collect()
    }

    /// The names of the secrets that nobody sees.
    pub fn global_secrets(&self) -> impl Iterator<Item = &str> {
        self.globals.iter().filter(|global| global.is_secret).map(|global| global.name.as_str())
    }

    pub fn has_secrets(&self) -> bool {
        self.own_secrets().chain(self.global_secrets()).next().is_some()
    }

    /// It holds for as long as these rules stay where they are.
    ///
    /// # Errors
    /// If they are too large to go through.
    pub fn sight(&self) -> Result<Sight> {
        tracer::trace(self).map(flow::Flow::sight)
    }
}
