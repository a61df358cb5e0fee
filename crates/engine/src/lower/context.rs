//! What surrounds the code that is being lowered, and the ways to lower code inside something else.

use warodds_lang::diagnostic::Result;

use super::Lowering;
use super::builder::Builder;
use super::values::Value;
use crate::program::code::{Block, Label, Scope, Statement};
use crate::program::op::{Op, Reg, STEP};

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
    /// The share of its function's calls that go to this copy of it. See `inlining`.
    pub share: f64,
    /// How many loops it is inside.
    pub loops: usize,
    /// The longest loop of known length that is written out.
    pub most_unrolled: i64,
}

/// The first register and the first label of some code, and how much had been emitted before it.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    pub register: Reg,
    label: Label,
    pub emitted: usize,
}

impl Checkpoint {
    /// Whether it sets only its own registers, and comes to its end. A loop with no bound counts whole steps.
    pub fn has_no_effect(self, code: &Block) -> bool {
        code.iter().all(|statement| match statement {
            Statement::Op(Op::Step { parts }) => i64::from(*parts) < STEP,
            Statement::Op(op) => op.is_pure() && op.output().is_some_and(|to| to >= self.register),
            Statement::If(_, yes, no) => self.has_no_effect(yes) && self.has_no_effect(no),
            Statement::Scope(_, _, body) => self.has_no_effect(body),
            Statement::Break(label) => label.0 >= self.label.0,
            Statement::Call(_) => false,
        })
    }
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
        self.builder.depth += 1;
        let value = lower(self);
        self.builder.depth -= 1;
        Ok((std::mem::replace(&mut self.builder.block, outer), value?))
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        let Builder { registers, labels, emitted, .. } = &self.builder;
        Checkpoint { register: Reg(registers.len() as u32), label: Label(*labels as u32), emitted: *emitted }
    }

    /// Whether the code emitted `since` then can go, since it changes nothing and `result` does not come from it.
    pub(super) fn is_needless(&self, since: Checkpoint, code: &Block, result: &Value) -> bool {
        let is_older = |&word: &Reg| word < since.register || self.builder.known(word).is_some();
        matches!(result, Value::Words(words) if words.iter().all(is_older)) && since.has_no_effect(code)
    }

    /// Gives those words of a value that are constants as the builder's own, which need no code.
    pub(super) fn without_code(&mut self, since: Checkpoint, value: Value) -> Value {
        self.builder.emitted = since.emitted;
        let word = |&word: &Reg| self.builder.known(word).map_or(word, |known| self.builder.constant(known));
        Value::of(value.words().iter().map(word))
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
