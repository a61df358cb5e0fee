//! The frame of a fight: sets it up, lowers the battle, and stores who won and the measures.

use std::sync::Arc;

use warodds_lang::diagnostic::Result;
use warodds_lang::rules;

use super::builder::Builder;
use super::effort::too_much_data;
use super::idle::Idle;
use super::{Lowering, Setup, layout};
use crate::program::bounds::Bounds;
use crate::program::code::{self, Block, Scope};
use crate::program::draft::{ArrayKind, Draft};
use crate::program::op::{Ask, Operator, Reg};

/// Shared functions can stand for so much code that one pass through it would seem to hang.
const MOST_FILLED_IN: u64 = 100_000_000;

/// The registers that every fight has, whatever its rules.
pub struct Battle {
    pub round: Reg,
    /// The round, but stopping just past the last scripted move, so that later states can recur.
    pub scripted_round: Reg,
    /// The side that won, or for a draw the number of sides.
    pub outcome: Reg,
    /// Whether the fight is inside a `together`. It is followed only if a side plays best.
    pub is_together: Reg,
    /// How many statements come before those of the measures.
    len: usize,
}

impl Battle {
    pub fn new(setup: &Setup, builder: &mut Builder) -> Self {
        let scripted = setup.moves.iter().map(Vec::len).max().unwrap_or(0) as i64;
        Self {
            round: builder.variable_from(Bounds::new(0, i64::MAX / 2), 0),
            scripted_round: builder.variable_from(Bounds::new(0, scripted + 1), 0),
            outcome: builder.register(Bounds::new(0, setup.sides.len() as i64)),
            is_together: match setup.rules.has_together && !setup.best.is_empty() {
                true => builder.variable_from(Bounds::BOOL, 0),
                false => builder.constant(0),
            },
            len: 0,
        }
    }
}

impl Lowering<'_> {
    /// Makes all that lasts the whole fight. Nothing later adds to what varies among the members of a family.
    pub(super) fn set_up(&mut self) -> Result<()> {
        self.lay_out_made_stats();
        self.create_order();
        self.name_options();
        self.work_out_defaults()?;
        self.builder.vacate(self.builder.frame.health);
        self.create_board()?;
        self.create_traits()?;
        self.create_state()?;
        if self.is_probing() { Ok(()) } else { self.check_requirements() }
    }

    pub(super) fn fight(&mut self, battle: &rules::Block, idle: &Idle) -> Result<()> {
        let version = self.capacities.version();
        self.create_views()?;
        self.set_up()?;
        self.fix_idle(idle, version);
        self.calls.may_share = true;
        self.call.locals.clear();
        if self.sizes.is_rough && !self.is_probing() && self.finds_innate_traits()? {
            return Ok(());
        }
        self.show_places(None)?;
        self.scope(self.context.battle_exit, Scope::Plain, |this| {
            this.scope(this.call.exit, Scope::Plain, |this| this.block(battle))?;
            let outcome = this.sole_side_standing();
            this.builder.assign(this.battle.outcome, outcome);
            Ok(())
        })?;
        self.show_changes()?;
        self.battle.len = self.builder.block.len();
        let mut results = vec![self.battle.outcome];
        results.extend(self.measures()?);
        self.builder.frame.results = self.builder.array(ArrayKind::Rows, vec![0; results.len()], Bounds::ANY);
        for (place, result) in results.into_iter().enumerate() {
            let place = self.builder.constant(place as i64);
            self.builder.store(self.builder.frame.results, place, result);
        }
        if self.is_probing() { self.show_tables() } else { Ok(()) }
    }

    pub(super) fn into_draft(self) -> Result<Draft> {
        if self.builder.cells > layout::MOST_CELLS {
            return Err(too_much_data(self.rules));
        }
        let Builder { block, labels, registers, arrays, tables, frame, notes, .. } = self.builder;
        let reactions = self.calls.reactions();
        let functions: Vec<Block> = [block].into_iter().chain(self.calls.functions).collect();
        if code::size_filled_in_but_for(&functions, &reactions) > MOST_FILLED_IN {
            let error = self.rules.battle_span.error("with their calls filled in, these rules are too large");
            return Err(
                error.help("the limit is 100 million operations: call a function in a loop, not many times over")
            );
        }
        let (rolls, frame) = (self.data.rolls, Arc::new(frame));
        Ok(Draft {
            functions,
            battle_len: self.battle.len,
            labels,
            registers,
            arrays,
            tables,
            rolls,
            frame,
            sizes: self.sizes,
            members: self.data.members,
            is_family: false,
            is_adjustable: false,
            notes: notes.map(Arc::new),
        })
    }

    /// The side of the first active unit, and whether no other side has one.
    pub(super) fn leading_side(&mut self) -> (Reg, Reg) {
        let everybody = self.builder.constant(self.builder.frame.roster.everybody());
        let first = self.builder.member(Ask::First, everybody, None);
        let side = self.builder.lookup(self.lookups.side_of, first);
        let foes = self.builder.binary_with(Operator::Add, side, self.setup.sides.len() as i64);
        let opposed = self.builder.query(Ask::Any, foes, None);
        (side, self.builder.not(opposed))
    }

    /// Whether at most one side has active units.
    pub(super) fn over(&mut self) -> Reg {
        if self.setup.sides.len() != 2 {
            return self.leading_side().1;
        }
        let [first, second] = self.two_sides_standing();
        let both = self.builder.binary(Operator::Min, first, second);
        self.builder.not(both)
    }

    pub(super) fn two_sides_standing(&mut self) -> [Reg; 2] {
        [0, 1].map(|side| {
            let side = self.builder.constant(side);
            self.builder.query(Ask::Any, side, None)
        })
    }

    fn sole_side_standing(&mut self) -> Reg {
        let (side, alone) = self.leading_side();
        let standing = self.builder.query(Ask::Any, side, None);
        let (won, draw) =
            (self.builder.binary(Operator::Min, alone, standing), self.builder.constant(self.setup.sides.len() as i64));
        self.builder.select(won, side, draw)
    }
}
