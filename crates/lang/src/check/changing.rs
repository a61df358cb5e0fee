//! Finds the stats that the rules assign to, at a small part of the cost of checking all their code.
//!
//! Such a stat is a variable everywhere, so it must be known before any code is checked for good. Only the code that
//! seems to assign to one is looked at here. What that misses is found by the full check, which then runs again.

use rustc_hash::FxHashSet;

use super::checker::{Checker, Code, Items};
use crate::rules::{FieldKind, RecordKind};
use crate::syntax::{Block, Expr, ExprKind, Item, StatementKind};
use crate::types::RecordId;

impl Checker<'_> {
    /// Adds to `changing`, and leaves the rest unfit for use. An error is left for the full check to find.
    pub fn find_changing_stats(&mut self, items: &Items) {
        let stats = self.names_that_can_change();
        for &(module, item) in items {
            if let Item::Battle(_, block) | Item::Setup(block) = item
                && may_change(block, &stats)
            {
                self.module = module;
                drop(self.with_body(|body| body.block(block)));
            }
        }
        for (id, definition) in self.definitions.clone().into_iter().enumerate() {
            if may_change(&definition.syntax.body, &stats) {
                self.module = definition.module;
                drop(self.with_body(|body| body.function(id, definition.syntax, definition.base)));
            }
        }
        for (id, pending) in (self.definitions.len()..).zip(self.pending.clone()) {
            if matches!(pending.code, Code::Handler(handler, _) if may_change(&handler.body, &stats)) {
                self.module = pending.module;
                drop(self.with_body(|body| body.pending(id, pending)));
            }
        }
    }

    /// Those of the stats of units, traits and cells.
    fn names_that_can_change(&self) -> FxHashSet<String> {
        let records = self.rules.records.iter().enumerate().filter(|(id, record)| {
            RecordId(*id) == RecordId::UNIT || matches!(record.kind, RecordKind::TraitCopies(_) | RecordKind::Cell)
        });
        let fields = records.flat_map(|(_, record)| &record.fields);
        fields.filter(|field| matches!(field.kind, FieldKind::Stat(_))).map(|field| field.name.clone()).collect()
    }
}

fn may_change(block: &Block, stats: &FxHashSet<String>) -> bool {
    let inside = |block| may_change(block, stats);
    block.iter().any(|statement| match &statement.kind {
        StatementKind::Assign { target, value, .. } => is_part_of_stat(target, stats) || gives_stats(value),
        StatementKind::Let { value, .. } | StatementKind::Evaluate(value) | StatementKind::Return(Some(value)) => {
            gives_stats(value)
        }
        StatementKind::If(condition, yes, no) => gives_stats(condition) || inside(yes) || inside(no),
        StatementKind::While(_, body) | StatementKind::For(_, body) | StatementKind::Together(body) => inside(body),
        StatementKind::Rounds(_, body, otherwise) => inside(body) || otherwise.iter().any(inside),
        StatementKind::Match(_, arms) => arms.iter().any(|arm| inside(&arm.body)),
        _ => false,
    })
}

fn is_part_of_stat(target: &Expr, stats: &FxHashSet<String>) -> bool {
    match &target.kind {
        ExprKind::Name(name) => stats.contains(name),
        ExprKind::Field(_, name) => stats.contains(&name.text),
        ExprKind::Index(owner, _) => is_part_of_stat(owner, stats),
        _ => false,
    }
}

/// As in `give(u, Burning(amount = 2))`.
fn gives_stats(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Call(name, arguments) if name.text == "give" => {
            arguments.iter().any(|argument| matches!(argument.kind, ExprKind::Record(..)))
        }
        ExprKind::Not(inner) => gives_stats(inner),
        ExprKind::Binary(_, left, right) => gives_stats(left) || gives_stats(right),
        _ => false,
    }
}
