//! Lowers a unit's turn once for each kind of unit, so that its stats are constants there.
//!
//! A turn is the body of an outermost loop over units in a round. A kind is a run of units with the same stats. If there
//! are too many kinds, or their turns are too long, each side has one turn for all its units.

use std::collections::BTreeSet;
use std::ops::Range;

use warodds_lang::diagnostic::Result;

use super::context::Context;
use super::variations::{Holder, Variations, is_same};
use super::{Lowering, Setup};
use crate::program::bounds::Bounds;
use crate::program::code::{self, Block};
use crate::program::op::{Operator, Reg};

const MOST_COPIES: usize = 16;

pub type Turn<'t, 'a> = &'t mut dyn FnMut(&mut Lowering<'a>, Reg) -> Result<()>;

/// The runs of units with the same stats, in each member of a family. None has units of two sides.
pub fn kinds(setup: &Setup, variations: Variations) -> Vec<Range<usize>> {
    let runs = setup.sides.iter().flat_map(|side| side.units.chunk_by(|unit, next| is_same(&unit.stats, &next.stats)));
    let mut ends = BTreeSet::from([0]);
    ends.extend(runs.scan(0, |end, run| {
        *end += run.len();
        Some(*end)
    }));
    for (holder, _) in variations.changes.iter().flatten().filter(|_| variations.family.is_some()) {
        if let Holder::Units(units) = holder {
            ends.extend([units.start, units.end]);
        }
    }
    ends.iter().zip(ends.iter().skip(1)).map(|(&start, &end)| start..end).collect()
}

/// The parts of `runs` that lie within `units`.
pub fn runs_within(runs: &[Range<usize>], units: Bounds) -> Vec<Bounds> {
    let parts = runs.iter().map(|run| Bounds::new(units.low.max(run.start as i64), units.high.min(run.end as i64 - 1)));
    parts.filter(|part| part.low <= part.high).collect()
}

impl<'a> Lowering<'a> {
    /// Lowers the body of a loop over units.
    pub(super) fn turn(&mut self, unit: Reg, turn: Turn<'_, 'a>) -> Result<()> {
        if !self.context.in_rounds || self.context.in_turn {
            return turn(self, unit);
        }
        self.within(Context { in_turn: true, ..self.context }, |this| this.turns_by_kind(unit, turn))
    }

    fn turns_by_kind(&mut self, unit: Reg, turn: Turn<'_, 'a>) -> Result<()> {
        let units = self.builder.bounds(unit);
        let mut ways =
            [&self.data.unit_kinds[..], &self.builder.frame.roster.sides].map(|runs| runs_within(runs, units)).to_vec();
        ways.dedup();
        for runs in ways.iter().filter(|runs| (2..=MOST_COPIES).contains(&runs.len())) {
            if self.turns_apart(unit, runs, turn)? {
                return Ok(());
            }
        }
        turn(self, unit)
    }

    /// Emits a copy for each run, if they fit and are long enough to repay the branches. Says whether it did.
    fn turns_apart(&mut self, unit: Reg, runs: &[Bounds], turn: Turn<'_, 'a>) -> Result<bool> {
        let (emitted, mut copies) = (self.builder.emitted, Vec::new());
        for &run in runs {
            if self.builder.emitted >= self.sizes.turns {
                break;
            }
            let copy = self.capture(Block::new(), |this| {
                let unit = this.builder.clamp(unit, run);
                let share = this.context.share / runs.len() as f64;
                this.within(Context { share, ..this.context }, |this| turn(this, unit))
            });
            copies.push(copy?.0);
        }
        if self.builder.emitted >= self.sizes.turns
            || copies.iter().all(|copy| code::size(copy) <= self.sizes.small_call)
        {
            self.builder.emitted = emitted;
            return Ok(false);
        }
        self.dispatch(unit, runs, copies).map(|()| true)
    }

    /// A search tree. Each branch halves the units, so the commonest kinds take the fewest.
    fn dispatch(&mut self, unit: Reg, runs: &[Bounds], mut copies: Vec<Block>) -> Result<()> {
        let middle = runs[0].low + runs[runs.len() - 1].high + 1;
        let Some(split) = (1..runs.len()).min_by_key(|&run| (2 * runs[run].low).abs_diff(middle)) else {
            self.builder.block.extend(copies.into_iter().flatten());
            return Ok(());
        };
        let (is_early, later) =
            (self.builder.binary_with(Operator::Less, unit, runs[split].low), copies.split_off(split));
        let (early, ()) = self.capture(Block::new(), |this| this.dispatch(unit, &runs[..split], copies))?;
        let (late, ()) = self.capture(Block::new(), |this| this.dispatch(unit, &runs[split..], later))?;
        self.builder.branch(is_early, early, late);
        Ok(())
    }
}
