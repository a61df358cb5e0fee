//! What surrounds the code that is being lowered, and the ways to lower code inside something else.

use warodds_lang::diagnostic::Result;

use super::Lowering;
use crate::program::code::{Block, Label, Scope, Statement};
use crate::program::op::Reg;

/// Only [`Lowering::within`] changes it, and puts it back afterwards.
#[derive(Clone, Copy)]
pub struct Context {
    /// What the end of the fight leaves, in the function being emitted.
    pub battle_exit: Label,
    pub in_rounds: bool,
    /// Whether this is inside one unit's turn. See `turns`.
    pub in_turn: bool,
    /// Whether the code is only tried, to see if it comes to a constant.
    pub is_folding: bool,
    /// The most times that the code can run between two counted steps.
    pub repeats: i64,
    /// The longest loop of known length that is written out.
    pub most_unrolled: i64,
}

impl Lowering<'_> {
    pub(super) fn within<T>(&mut self, context: Context, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let value = lower(self);
        self.context = outer;
        value
    }

    /// Lowers onto the end of `block`, in place of the current one.
    pub(super) fn capture<T>(
        &mut self,
        block: Block,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Block, T)> {
        let outer = std::mem::replace(&mut self.builder.block, block);
        let value = lower(self)?;
        Ok((std::mem::replace(&mut self.builder.block, outer), value))
    }

    /// What `lower` gives, if it folds to something that needs no code.
    pub(super) fn fold<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<Option<T>>) -> Result<Option<T>> {
        let (emitted, folding) = (self.builder.emitted, Context { is_folding: true, ..self.context });
        let (block, value) = self.within(folding, |this| this.capture(Block::new(), lower))?;
        self.builder.emitted = emitted;
        Ok(value.filter(|_| block.is_empty()))
    }

    pub(super) fn scope<T>(
        &mut self,
        label: Label,
        scope: Scope,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (body, value) = self.capture(Block::new(), lower)?;
        if !body.is_empty() {
            self.builder.push(Statement::Scope(label, scope, body));
        }
        Ok(value)
    }

    pub(super) fn when(&mut self, condition: Reg, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.builder.known(condition) != Some(0) {
            let (body, ()) = self.capture(Block::new(), lower)?;
            self.builder.branch(condition, body, Block::new());
        }
        Ok(())
    }
}
