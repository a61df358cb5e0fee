//! Follows a fight, and says whose work each change of a health or a tally is, and with what.
//!
//! Rules need not say that, since their code shows it. Take this function, which some `play(u, card)` calls:
//!
//! ```text
//! fn hit(u: unit, foe: unit, damage: int) { foe.health -= damage }
//! ```
//!
//! The ledger goes outwards through the [scenes](Scene) that the change is in. The first foe of its victim that one has
//! in hand is the *doer*, here `u`. The first named record or trait that the doer has in hand is the *means*, here `card`.

use std::sync::Arc;

use warodds_lang::diagnostic::Diagnostic;

use super::stack::{Stack, Watch, walk};
use super::{Interpreter, Status};
use crate::fuel::{self, Tank};
use crate::optimise::pack;
use crate::program::draft::{ArrayKind, Draft};
use crate::program::listing::Instruction;
use crate::program::notes::{HeldTrait, Notes, Scene, SceneKind};
use crate::program::op::Op;
use crate::program::{Program, Purpose, cell};
use crate::random::Stream;

/// One thing that is done in a fight.
#[derive(Clone, Debug)]
pub struct Deed<'a> {
    pub kind: DeedKind,
    pub amount: i64,
    pub round: i64,
    /// Only damage can have none, as when it comes of poison.
    pub doer: Option<usize>,
    /// The name of a record or a trait.
    pub means: Option<&'a Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeedKind {
    /// This unit loses health.
    Damage(usize),
    Healing,
    /// By its place among the tallies of the rules. Those past the last are the engine's own.
    Tally(usize),
    /// The means is used once.
    Use,
    /// A handler takes up a record: as a reaction, or because a use of it lasts.
    Response,
}

pub struct Ledger {
    notes: Arc<Notes>,
    program: Program,
    side_of: Vec<usize>,
}

impl Ledger {
    /// `draft` has scenes.
    pub fn new(draft: Draft) -> Self {
        let notes = draft.notes.clone().expect("it was lowered with scenes");
        let sides = draft.frame.roster.sides.iter().enumerate();
        let side_of = sides.flat_map(|(side, units)| units.clone().map(move |_| side)).collect();
        Self { notes, program: pack(draft, Purpose::Trace), side_of }
    }

    /// Fights run number `run` of `seed`, with these `answers` to its choices. It is cut off if `go_on` says no.
    pub fn fight<'a>(
        &'a self,
        ([seed, run], answers): ([u64; 2], Vec<u32>),
        (max_steps, go_on): (u64, &dyn Fn() -> bool),
        enter: &mut dyn FnMut(Deed<'a>),
    ) -> Result<Fought, Diagnostic> {
        let (mut interpreter, mut stream) = (Interpreter::new(&self.program), Stream::new(seed, run));
        let tank = Tank::new(fuel::for_steps(max_steps), go_on);
        interpreter.answers = answers;
        interpreter.start(&mut stream, &tank, &mut |_| ());
        let mut clerk = Clerk { ledger: self, enter, open: Vec::new(), round: 0, work: 0 };
        match walk(&mut interpreter, &mut stream, &tank, &mut clerk).0 {
            Status::Failed(site) => Err(self.program.frame.failure(site, &interpreter.line)),
            status => Ok(Fought { rounds: clerk.round, work: clerk.work, is_cut_off: status == Status::CutOff }),
        }
    }

    fn scene(&self, number: usize) -> &Scene {
        &self.notes.scenes.as_ref().expect("it was lowered with scenes")[number]
    }
}

pub struct Fought {
    pub rounds: i64,
    /// The instructions that it ran.
    pub work: u64,
    pub is_cut_off: bool,
}

/// A scene that the fight is in.
struct Open<'a> {
    scene: &'a Scene,
    /// Whether it is a handler's call whose use has yet to be entered.
    is_unused: bool,
}

struct Clerk<'a, 'e> {
    ledger: &'a Ledger,
    enter: &'e mut dyn FnMut(Deed<'a>),
    /// From the outermost in.
    open: Vec<Open<'a>>,
    round: i64,
    work: u64,
}

/// The fight as it is at one instruction.
#[derive(Clone, Copy)]
struct Moment<'m> {
    program: &'m Program,
    registers: &'m [i64],
    memory: &'m [i64],
}

impl Moment<'_> {
    fn units(self, scene: &Scene) -> impl Iterator<Item = usize> {
        scene.units.iter().filter_map(move |unit| unit.row(self.registers))
    }

    fn record(self, scene: &Scene) -> Option<&Arc<str>> {
        scene.records.iter().find_map(|record| record.title(self.registers))
    }

    /// Whoever gave it, and then its bearer.
    fn holders(self, held: &HeldTrait) -> impl Iterator<Item = usize> {
        let source = held.source.and_then(|(copy, arrays)| {
            let row = self.registers[copy.index()] as usize;
            let [is_given, unit] = arrays.map(|array| self.memory[self.program.cells(array)].get(row).copied());
            unit.filter(|_| is_given == Some(1))
        });
        source.into_iter().chain(held.bearer.map(|bearer| self.registers[bearer.index()])).map(|unit| unit as usize)
    }

    fn name(self, held: &HeldTrait) -> &Arc<str> {
        held.copy.as_ref().and_then(|copy| copy.title(self.registers)).unwrap_or(&held.declared_name)
    }
}

impl<'a> Clerk<'a, '_> {
    fn outwards(&self) -> impl Iterator<Item = &'a Scene> {
        self.open.iter().rev().map(|open| open.scene)
    }

    /// A foe of the `victim` for damage, and an ally for healing. The search ends where a trait or a record is at work.
    fn doer(&self, now: Moment, victim: usize, is_healing: bool) -> Option<usize> {
        let side_of = &self.ledger.side_of;
        let fits = |unit: &usize| (side_of[*unit] == side_of[victim]) == is_healing;
        for scene in self.outwards() {
            let others = || now.units(scene).filter(|&unit| unit != victim);
            let holder = scene.held.as_ref().and_then(|held| now.holders(held).find(fits));
            if let Some(doer) = holder.or_else(|| others().find(fits)) {
                return Some(doer);
            }
            if scene.held.is_some() || now.record(scene).is_some() && (is_healing || others().next().is_some()) {
                break;
            }
        }
        is_healing.then_some(victim)
    }

    /// A trait comes before the records that it plays. The search ends where another unit's trait or record is at work.
    fn means(&self, now: Moment, doer: Option<usize>, victim: Option<usize>) -> Option<&'a Arc<str>> {
        let mut found = None;
        for scene in self.outwards() {
            if let Some(held) = &scene.held {
                let is_own = doer.is_none() || held.bearer.is_none() || now.holders(held).any(|it| Some(it) == doer);
                return if is_own { Some(now.name(held)) } else { found };
            }
            let Some(record) = now.record(scene) else { continue };
            let is_own = now.units(scene).next() == doer || now.units(scene).all(|unit| Some(unit) == victim);
            if !is_own && found.is_none() && now.units(scene).any(|unit| Some(unit) == doer) && victim.is_some() {
                // The doer is only the target here, and strikes back.
                return None;
            }
            found = found.or(is_own.then_some(record));
        }
        found
    }

    fn note(&mut self, kind: DeedKind, amount: i64, doer: Option<usize>, means: Option<&'a Arc<str>>) {
        (self.enter)(Deed { kind, amount, round: self.round, doer, means });
    }

    fn change_health(&mut self, now: Moment, unit: usize, gain: i64) {
        let doer = self.doer(now, unit, gain > 0);
        let kind = if gain > 0 { DeedKind::Healing } else { DeedKind::Damage(unit) };
        self.note(kind, gain.saturating_abs(), doer, self.means(now, doer, Some(unit)));
    }

    /// A trait is used when one of its handlers first changes something.
    fn use_trait(&mut self, now: Moment) {
        let handler =
            self.open.iter_mut().rev().find(|open| open.scene.kind == SceneKind::Call && open.scene.held.is_some());
        let Some(open) = handler.filter(|open| open.is_unused) else { return };
        open.is_unused = false;
        let scene = open.scene;
        if let Some(held) = &scene.held
            && let Some(user) = now.holders(held).next()
        {
            self.note(DeedKind::Use, 1, Some(user), Some(now.name(held)));
        }
    }
}

impl<'a> Watch for Clerk<'a, '_> {
    /// A record is used when a call first takes it, by the first unit that the call takes.
    fn enter(&mut self, number: usize, stack: &Stack, registers: &[i64]) {
        let (scene, now) =
            (self.ledger.scene(number), Moment { program: &self.ledger.program, registers, memory: &[] });
        self.open.truncate(stack.depth() - 1);
        if let Some((record, user)) =
            now.record(scene).zip(now.units(scene).next()).filter(|_| scene.kind == SceneKind::Call)
        {
            let has_it = |outer: &Scene| outer.kind == SceneKind::Call && now.record(outer) == Some(record);
            if scene.held.is_none() && !self.outwards().any(has_it) {
                let is_response = self.outwards().chain([scene]).any(|scene| scene.is_in_handler);
                self.note(if is_response { DeedKind::Response } else { DeedKind::Use }, 1, Some(user), Some(record));
            }
        }
        self.open.push(Open { scene, is_unused: true });
    }

    fn instead(
        &mut self,
        instruction: &Instruction,
        stack: &Stack,
        interpreter: &mut Interpreter,
        _: &mut Stream,
    ) -> Option<bool> {
        self.work += 1;
        self.round = interpreter.memory[cell::ROUNDS];
        let Instruction::Op(op @ (Op::Store { .. } | Op::Tally { .. })) = *instruction else { return None };
        let program = &self.ledger.program;
        let now = Moment { program, registers: &interpreter.registers, memory: &interpreter.memory };
        self.open.truncate(stack.depth());
        match op {
            Op::Store { array, index, value } => {
                let (row, new) = (interpreter.get(index), interpreter.get(value));
                let old = now.memory[program.cell(array, row)];
                if new != old && program.arrays[array.index()].kind != ArrayKind::Scratch {
                    self.use_trait(now);
                }
                let is_entrance = || self.outwards().next().is_some_and(|scene| scene.kind == SceneKind::Entrance);
                if new != old && array == program.frame.health && !is_entrance() {
                    self.change_health(now, row as usize, new - old);
                }
            }
            Op::Tally { array, unit, amount, .. } => {
                // A tally with keys has no unit for its index, and adds to its plain total as well.
                let plain = program.frame.keyed_tallies.first().map_or(usize::MAX, |keyed| keyed.first);
                let tally = program.frame.tallies.iter().take(plain).position(|&own| own == array)?;
                let (doer, amount) = (Some(interpreter.get(unit) as usize), interpreter.get(amount));
                self.note(DeedKind::Tally(tally), amount, doer, self.means(now, doer, None));
            }
            _ => {}
        }
        None
    }
}
