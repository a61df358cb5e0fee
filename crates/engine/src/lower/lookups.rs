//! Constant tables that follow from the scenario and are no stats of it. Most are made only when first needed.

use std::sync::Arc;

use warodds_lang::dice::Distribution;

use super::Setup;
use super::builder::Builder;
use crate::program::op::TableId;

pub struct Lookups {
    /// By unit.
    pub side_of: TableId,
    /// Each unit's place among all, from 1. It is needed only where there are vacancies.
    pub positions: Option<TableId>,
    /// By dice, their lowest face and their highest.
    pub ends_of_dice: [TableId; 2],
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
        let ends = [Distribution::lowest, Distribution::highest];
        let roster = &builder.frame.roster;
        let count_on = |so_far: &mut i64, &is_filled: &bool| {
            *so_far += i64::from(is_filled);
            Some(*so_far)
        };
        let positions = roster.vacancies.as_ref().map(|_| roster.by_member(|it| it.iter().scan(0, count_on).collect()));
        Self {
            positions: positions.map(|entries| builder.table_of(entries)),
            ends_of_dice: ends.map(|end| builder.table(builder.frame.dice.iter().map(|faces| end(faces)).collect())),
            side_of: builder.table(side_of),
            moves: vec![None; setup.rules.decisions.len()],
            unit_names: None,
            doubled_dice: None,
        }
    }
}
