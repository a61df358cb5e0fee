//! Warns of code that is allowed, and that people have written by mistake.

use super::Body;
use crate::diagnostic::Diagnostic;
use crate::rules::{Block, Builtin, Expr, ExprKind, statements_in};
use crate::syntax::{self, StatementKind};
use crate::types::Type;

impl Body<'_> {
    fn warn(&mut self, warning: Diagnostic) {
        self.found.warnings.push(warning);
    }

    /// The limit of `rounds` ends the fight, so code that was meant to score it there never runs.
    pub(super) fn warn_of_code_after_limit(&mut self, block: &[syntax::Statement]) {
        let is_limited =
            |statement: &syntax::Statement| matches!(statement.kind, StatementKind::Rounds(Some(_), _, None));
        let later = block.iter().skip_while(|statement| !is_limited(statement)).skip(1);
        let mut deeds = later.filter(|statement| !matches!(statement.kind, StatementKind::Log(..)));
        if let Some(statement) = deeds.next() {
            let warning =
                statement.span.error("this is not reached if the `rounds` above come to their limit, which is a draw");
            self.warn(warning.help("say what happens at the limit with `rounds … { … } else { … }`"));
        }
    }

    /// A player might be meant to know a roll before choosing.
    pub(super) fn warn_of_unseen_roll(&mut self, together: &Block) {
        fn first_roll(expr: &Expr) -> Option<&Expr> {
            match expr.kind {
                ExprKind::Choose { .. } => None,
                _ if expr.is_roll() => Some(expr),
                _ => expr.parts().into_iter().find_map(first_roll),
            }
        }
        if let Some(roll) = statements_in(together).into_iter().flat_map(|it| it.expressions()).find_map(first_roll) {
            let warning = roll.span.error("no player sees this roll until `together` ends, not even its own side");
            self.warn(warning.help("roll before the block what players should know, and the rest after it"));
        }
    }

    pub(super) fn warn_of_whole_chance(&mut self, share: &Expr) {
        if share.ty == Type::Int && !matches!(share.kind, ExprKind::Word(_) | ExprKind::If(..)) {
            let warning = share.span.error("this chance is an `int`, so it is never or always: 75 is not 75%");
            self.warn(warning.help("divide it by 100, or make it a `number` and give it as \"75%\""));
        }
    }

    /// A die that is the same for every item can tie too, and then the earlier item wins.
    pub(super) fn warn_of_unfair_ties(&mut self, keys: &[(Expr, bool)]) {
        let Some((key, _)) = keys.last() else { return };
        let die = match &key.kind {
            ExprKind::Builtin(Builtin::Roll, arguments) => &arguments[0],
            _ => key,
        };
        let is_fixed = match &die.kind {
            ExprKind::Builtin(Builtin::Range, ends) => ends.iter().all(|end| matches!(end.kind, ExprKind::Word(_))),
            ExprKind::Constant(_) => die.ty == Type::Dice,
            kind => matches!(kind, ExprKind::Builtin(Builtin::Chance, _)),
        };
        if is_fixed {
            let warning = key.span.error("this roll can tie too, which favours whichever comes first");
            self.warn(warning.help("for a fair tie-break, make `random` the last key"));
        }
    }
}
