//! Constant tables that follow from the scenario and are no stats of it. Most are made only when first needed.

use std::ops::Range;
use std::sync::Arc;

use super::builder::Builder;
use super::{Setup, turns};
use crate::program::op::TableId;

pub struct Lookups {
    /// By unit.
    pub side_of: TableId,
    /// The runs of units with the same stats.
    pub kinds: Vec<Range<usize>>,
    /// For each decision, its scripted moves by round.
    pub moves: Vec<Option<TableId>>,
    pub unit_names: Option<Arc<[Arc<str>]>>,
    /// The tables of `roll_doubled`.
    pub doubled_dice: Option<[Option<TableId>; 2]>,
}

impl Lookups {
    pub fn new(setup: &Setup, builder: &mut Builder) -> Self {
        let sides = builder.frame.roster.sides.iter().enumerate();
        let side_of = sides.flat_map(|(side, units)| units.clone().map(move |_| side as i64)).collect();
        Self {
            side_of: builder.table(side_of),
            kinds: turns::kinds(setup),
            moves: vec![None; setup.rules.decisions.len()],
            unit_names: None,
            doubled_dice: None,
        }
    }
}
