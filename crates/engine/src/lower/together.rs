//! Lowers `together`. It is a plain block unless a side plays best, and then has a marker at each end for the players.

use warodds_lang::diagnostic::Result;
use warodds_lang::rules::Block;

use super::Lowering;
use crate::program::bounds::Bounds;
use crate::program::op::{Choice, Op};

impl Lowering<'_> {
    /// One that runs inside another adds nothing.
    pub(super) fn together(&mut self, body: &Block) -> Result<()> {
        if self.setup.best.is_empty() {
            return self.block(body);
        }
        let (is_inside, yes) = (self.battle.is_together, self.builder.constant(1));
        let is_outermost = self.builder.not(is_inside);
        self.when(is_outermost, |this| this.describe_opening().map(|()| this.mark(Choice::OPENS)))?;
        self.builder.assign(is_inside, yes);
        self.block(body)?;
        if self.builder.has_left() {
            return Ok(());
        }
        self.when(is_outermost, |this| {
            this.mark(Choice::CLOSES);
            let no = this.builder.constant(0);
            this.builder.assign(is_inside, no);
            this.show_what_was_held_back();
            Ok(())
        })
    }

    fn mark(&mut self, decision: u32) {
        let (keys, [side, count]) = (self.scratch(&[Bounds::BOOL], 1)[0], [0, 1].map(|it| self.builder.constant(it)));
        self.builder.effect(Bounds::BOOL, |to| Op::Choose(Choice { to, decision, side, keys, count }));
    }
}
