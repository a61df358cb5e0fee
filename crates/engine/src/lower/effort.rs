//! The limits on lowering, which refuse rules that are too large before they can seem to hang.

use warodds_lang::diagnostic::{Diagnostic, Result, Span};
use warodds_lang::rules::Rules;

use super::Lowering;
use super::layout::MOST_CELLS;

const MOST_STATEMENTS: usize = 300_000;
/// Calls that fold away emit nothing, so the work of lowering has a limit of its own.
const MOST_VISITS: usize = 10_000_000;
const DEEPEST: usize = 400;

#[derive(Clone, Copy, Default)]
pub struct Effort {
    /// The statements and expressions that were lowered, over all passes.
    visits: usize,
    /// How many of them enclose the present one, through calls too.
    depth: usize,
    /// The greatest depth so far in the function being emitted.
    deepest: usize,
}

impl Effort {
    /// Notes that the code goes so many levels further down from here.
    pub fn nest(&mut self, levels: usize, span: Span) -> Result<()> {
        self.deepest = self.deepest.max(self.depth + levels);
        if self.depth + levels > DEEPEST {
            return Err(
                span.error(format!("with their calls filled in, these rules nest more than {DEEPEST} levels deep"))
            );
        }
        Ok(())
    }
}

pub fn too_much_data(rules: &Rules) -> Diagnostic {
    rules
        .battle_span
        .error("this fight holds more than 20 million values")
        .help("use fewer units, or fewer fields and shorter lists")
}

impl Lowering<'_> {
    /// Goes one level down, within the limits on depth and size.
    pub(super) fn descend<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.effort.visits += 1;
        self.effort.nest(1, span)?;
        if self.effort.visits > MOST_VISITS || self.builder.emitted + self.calls.size > MOST_STATEMENTS {
            let error = span.error("these rules are too large: the limit is 300,000 operations");
            return Err(error.help("put what is written many times in a function or a loop"));
        }
        if self.builder.cells > MOST_CELLS {
            return Err(too_much_data(self.rules));
        }
        self.effort.depth += 1;
        let outer = std::mem::replace(&mut self.builder.span, span);
        let value = lower(self);
        self.builder.span = outer;
        self.effort.depth -= 1;
        value
    }

    /// Also gives how many levels deep `lower` went.
    pub(super) fn measuring_depth<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, usize)> {
        let outer = std::mem::replace(&mut self.effort.deepest, self.effort.depth);
        let value = lower(self)?;
        Ok((value, std::mem::replace(&mut self.effort.deepest, outer) - self.effort.depth))
    }
}
