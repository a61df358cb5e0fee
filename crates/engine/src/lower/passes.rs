//! The ways into lowering. Each lowers the rules again and again, until a pass has had room for all that it met.

use std::cell::RefCell;
use std::rc::Rc;

use warodds_lang::diagnostic::Result;
use warodds_lang::dice::Dice;
use warodds_lang::rules;

use super::builder::Builder;
use super::capacities::Capacities;
use super::data::Data;
use super::effort::Effort;
use super::idle::Idle;
use super::inlining::CallCounts;
use super::variations::Variations;
use super::{Change, Lowering, Marks, Probe, Setup};
use crate::program::Frame;
use crate::program::code;
use crate::program::draft::{Draft, Sizes};
use crate::program::notes::Notes;
use crate::program::op::ArrayId;
use crate::program::roster::Roster;

pub fn lower(setup: &Setup) -> Result<Draft> {
    lower_in_sizes(setup, Sizes::default())
}

/// The same fight, for a [`Tracer`](crate::replay::Tracer) or a [`Profiler`](crate::replay::Profiler).
pub fn lower_with_notes(setup: &Setup) -> Result<Draft> {
    lower_code(setup, &setup.rules.battle, Variations::default(), Sizes::default(), Some(Notes::default()))
        .map(|(draft, _)| draft)
}

/// The same fight with no log, for a [`Ledger`](crate::replay::Ledger).
pub fn lower_with_scenes(setup: &Setup) -> Result<Draft> {
    let notes = Notes { scenes: Some(Vec::new()), ..Notes::default() };
    lower_code(setup, &setup.rules.battle, Variations::default(), Sizes::default(), Some(notes)).map(|(draft, _)| draft)
}

/// Other code of the rules, which finds all as it is when the battle starts.
pub fn lower_in_place_of_battle(setup: &Setup, code: &rules::Block) -> Result<Draft> {
    let sizes = Sizes { many_functions: usize::MAX, ..Sizes::default() };
    lower_code(setup, code, Variations::default(), sizes, None).map(|(draft, _)| draft)
}

pub(crate) fn lower_in_sizes(setup: &Setup, sizes: Sizes) -> Result<Draft> {
    lower_members(setup, Variations::default(), sizes).map(|(draft, _)| draft)
}

/// Also gives the room that it had.
pub(super) fn lower_members(setup: &Setup, variations: Variations, sizes: Sizes) -> Result<(Draft, Capacities)> {
    lower_code(setup, &setup.rules.battle, variations, sizes, None)
}

/// The tables and the arrays as the battle starts. `None` if there is an error, or `capacities` are not enough.
pub(super) fn set_up(setup: &Setup, variations: Variations, capacities: &Capacities) -> Option<(Builder, Data)> {
    let mut builder = Builder::new(empty_frame(setup, variations));
    let data = Data::new(setup, variations, capacities.dice(), &mut builder).ok()?;
    let mut lowering = Lowering { capacities: capacities.clone(), ..Lowering::new(setup, builder, data) };
    lowering.set_up().ok()?;
    let has_room = lowering.capacities.were_enough() && lowering.capacities.version() == capacities.version();
    has_room.then_some((lowering.builder, lowering.data))
}

/// The fight as it is and after each of `changes`, all in one.
pub(crate) fn lower_probe(setup: &Setup, changes: &[Change]) -> Result<Probe> {
    let (sizes, idle) = (Sizes::default().all_shared(), &Idle::default());
    let variations = Variations { changes, family: None };
    let job = Job {
        setup,
        battle: &setup.rules.battle,
        sizes,
        idle,
        counts: None,
        variations,
        notes: None,
        laid_out: &RefCell::default(),
    };
    job.lower_with_room(&mut Capacities::default())?.into_probe()
}

fn lower_code(
    setup: &Setup,
    battle: &rules::Block,
    variations: Variations,
    sizes: Sizes,
    notes: Option<Notes>,
) -> Result<(Draft, Capacities)> {
    let job = Job {
        setup,
        battle,
        sizes,
        idle: &Idle::default(),
        counts: None,
        variations,
        notes: notes.as_ref(),
        laid_out: &RefCell::default(),
    };
    if setup.rules.functions.iter().filter(|function| !function.is_handler).count() < sizes.many_functions {
        let mut capacities = Capacities::default();
        return Ok((job.lower_with_room(&mut capacities)?.into_draft()?, capacities));
    }
    let mut capacities = Capacities::with_no_stats_given();
    // An error is left for the real lowering to find.
    let (idle, counts) = job.study_roughly(&mut capacities).unwrap_or_default();
    capacities.forget_lists();
    // In a duel, the copy of a turn for each side knows who acts and on whom.
    let is_duel = setup.sides.iter().map(|side| side.units.len()).eq([1, 1]);
    let turns = if counts.is_some() && !is_duel { 0 } else { sizes.turns };
    let job = Job { idle: &idle, counts, sizes: Sizes { turns, ..sizes }, ..job };
    Ok((job.lower_with_room(&mut capacities)?.into_draft()?, capacities))
}

struct Job<'a, 'j> {
    setup: &'a Setup<'a>,
    battle: &'j rules::Block,
    sizes: Sizes,
    idle: &'j Idle,
    counts: Option<Rc<CallCounts>>,
    variations: Variations<'j>,
    /// If it is to take any, the notes that it starts with.
    notes: Option<&'j Notes>,
    /// With how many dice the code had made.
    laid_out: &'j RefCell<Option<(usize, Builder, Data)>>,
}

impl<'a> Job<'a, '_> {
    /// Lowers with every call shared, to find the idle variables and, in a large program, how often each call is made.
    fn study_roughly(&self, capacities: &mut Capacities) -> Result<(Idle, Option<Rc<CallCounts>>)> {
        let rough = Job { sizes: self.sizes.all_shared(), counts: None, notes: None, ..*self };
        let mut lowering = rough.lower_with_room(capacities)?;
        let lasting = lowering.lasting(capacities.version());
        let (sites, sizes) = (std::mem::take(&mut lowering.calls.sites), lowering.sizes_of_functions());
        let mut draft = lowering.into_draft()?;
        draft.find_bounds();
        let (idle, is_large) = (lasting.idle_in(&draft), code::size_filled_in(&draft.functions) > self.sizes.counted);
        Ok((idle, is_large.then(|| CallCounts::new(draft, sites, &sizes, self.sizes.least_saving).into())))
    }

    /// The data is the same in every pass, until the code makes new dice.
    fn lay_out(&self, made_dice: &[Dice]) -> Result<(Builder, Data)> {
        let mut kept = self.laid_out.borrow_mut();
        if let Some((_, builder, data)) = kept.as_ref().filter(|(dice, ..)| *dice == made_dice.len()) {
            return Ok((builder.clone(), data.clone()));
        }
        let mut builder = Builder::new(empty_frame(self.setup, self.variations));
        let data = Data::new(self.setup, self.variations, made_dice, &mut builder)?;
        *kept = Some((made_dice.len(), builder.clone(), data.clone()));
        Ok((builder, data))
    }

    /// Lowers again and again, until every list has room.
    fn lower_with_room(&self, capacities: &mut Capacities) -> Result<Lowering<'a>> {
        let mut effort = Effort::default();
        loop {
            let (mut builder, data) = self.lay_out(capacities.dice())?;
            builder.notes = self.notes.map(|notes| Notes { notations: data.notations.clone(), ..notes.clone() });
            let (version, stats_given) = (capacities.version(), capacities.stats_given());
            let mut lowering = Lowering {
                sizes: self.sizes,
                marks: self.variations.is_probe().then(Marks::default),
                capacities: std::mem::take(capacities),
                // The limit on the work of lowering holds over all passes.
                effort,
                ..Lowering::new(self.setup, builder, data)
            };
            lowering.calls.counts = self.counts.clone();
            let outcome = lowering.fight(self.battle, self.idle);
            (*capacities, effort) = (std::mem::take(&mut lowering.capacities), lowering.effort);
            // An error can come of a value that was given to a stat with no words, and so was lost.
            if capacities.stats_given() == stats_given {
                outcome?;
            }
            capacities.traits.find_offers(self.setup, self.variations.changes);
            if capacities.were_enough() && capacities.version() == version {
                return Ok(lowering);
            }
        }
    }
}

fn empty_frame(setup: &Setup, variations: Variations) -> Frame {
    let sides = setup.sides.iter().scan(0, |end, side| Some(std::mem::replace(end, *end + side.units.len())..*end));
    Frame {
        roster: Roster::new(sides.collect(), variations.family.and_then(|family| family.vacancies.clone())),
        dice: Vec::new(),
        sites: Vec::new(),
        phrases: Vec::new(),
        option_names: Vec::new(),
        secrecy: setup.secrecy(),
        choice_spans: Default::default(),
        aim: setup.aim,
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
