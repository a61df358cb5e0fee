//! The ways into lowering. Each lowers the rules again and again, until a pass has had room for all that it met.

use warodds_lang::diagnostic::Result;
use warodds_lang::rules;

use super::builder::Builder;
use super::capacities::Capacities;
use super::data::Data;
use super::effort::Effort;
use super::idle::Idle;
use super::{Change, Lowering, Marks, Probe, Setup};
use crate::program::Frame;
use crate::program::draft::{Draft, Sizes};
use crate::program::notes::Notes;
use crate::program::op::ArrayId;
use crate::program::roster::Roster;

pub fn lower(setup: &Setup) -> Result<Draft> {
    lower_in_sizes(setup, Sizes::default())
}

/// The same fight, for a [`Tracer`](crate::replay::Tracer) or a [`Profiler`](crate::replay::Profiler).
pub fn lower_with_notes(setup: &Setup) -> Result<Draft> {
    lower_code(setup, &setup.rules.battle, Sizes::default(), true)
}

/// Other code of the rules, which finds all as it is when the battle starts.
pub fn lower_in_place_of_battle(setup: &Setup, code: &rules::Block) -> Result<Draft> {
    lower_code(setup, code, Sizes { many_functions: usize::MAX, ..Sizes::default() }, false)
}

pub(crate) fn lower_in_sizes(setup: &Setup, sizes: Sizes) -> Result<Draft> {
    lower_code(setup, &setup.rules.battle, sizes, false)
}

/// The fight as it is and after each of `changes`, all in one.
pub(crate) fn lower_probe(setup: &Setup, changes: &[Change]) -> Result<Probe> {
    let (sizes, idle) = (Sizes::default().all_shared(), &Idle::default());
    let job = Job { setup, battle: &setup.rules.battle, sizes, idle, changes, has_notes: false };
    job.lower_with_room(&mut Capacities::default())?.into_probe()
}

fn lower_code(setup: &Setup, battle: &rules::Block, sizes: Sizes, has_notes: bool) -> Result<Draft> {
    let (mut capacities, mut idle) = (Capacities::default(), Idle::default());
    if setup.rules.functions.iter().filter(|function| !function.is_handler).count() >= sizes.many_functions {
        let rough = Job { setup, battle, sizes: sizes.all_shared(), idle: &idle, changes: &[], has_notes: false };
        // An error is left for the real lowering to find.
        if let Ok(lowering) = rough.lower_with_room(&mut capacities) {
            let lasting = lowering.lasting(capacities.traits.version);
            idle = lowering.into_draft().map(|draft| lasting.idle_in(draft)).unwrap_or_default();
        }
        capacities.forget_lists();
    }
    Job { setup, battle, sizes, idle: &idle, changes: &[], has_notes }.lower_with_room(&mut capacities)?.into_draft()
}

struct Job<'a, 'j> {
    setup: &'a Setup<'a>,
    battle: &'j rules::Block,
    sizes: Sizes,
    idle: &'j Idle,
    /// With any, it is for a probe.
    changes: &'j [Change],
    has_notes: bool,
}

impl<'a> Job<'a, '_> {
    /// Lowers again and again, until every list has room.
    fn lower_with_room(&self, capacities: &mut Capacities) -> Result<Lowering<'a>> {
        let mut effort = Effort::default();
        loop {
            let mut builder = Builder::new(empty_frame(self.setup));
            let data = Data::new(self.setup, self.changes, capacities.dice(), &mut builder)?;
            builder.notes = self.has_notes.then(|| Notes { notations: data.notations.clone(), ..Notes::default() });
            let traits_in_play = capacities.traits.version;
            let mut lowering = Lowering {
                sizes: self.sizes,
                marks: (!self.changes.is_empty()).then(Marks::default),
                capacities: std::mem::take(capacities),
                // The limit on the work of lowering holds over all passes.
                effort,
                ..Lowering::new(self.setup, builder, data)
            };
            lowering.fight(self.battle, self.idle)?;
            (*capacities, effort) = (std::mem::take(&mut lowering.capacities), lowering.effort);
            capacities.traits.find_offers(self.setup, self.changes);
            if capacities.were_enough() && capacities.traits.version == traits_in_play {
                return Ok(lowering);
            }
        }
    }
}

fn empty_frame(setup: &Setup) -> Frame {
    let sides = setup.sides.iter().scan(0, |end, side| Some(std::mem::replace(end, *end + side.units.len())..*end));
    Frame {
        roster: Roster::new(sides.collect()),
        dice: Vec::new(),
        sites: Vec::new(),
        phrases: Vec::new(),
        option_names: Vec::new(),
        board: None,
        health: ArrayId(0),
        out: ArrayId(0),
        results: ArrayId(0),
        tallies: Vec::new(),
        tally_ends: Vec::new(),
        keyed_tallies: Vec::new(),
        measure_scales: Vec::new(),
        conditions: Vec::new(),
    }
}
