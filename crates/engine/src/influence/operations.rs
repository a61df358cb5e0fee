//! What each operation does to bounds and to taint.

use rustc_hash::FxHashSet;

use super::clues::Decided;
use super::facts::{Home, Store};
use super::state::{State, Value};
use super::trace::{Matters, Traced, Tracer};
use crate::program::bounds::Bounds;
use crate::program::code::{self, Block};
use crate::program::draft::ArrayKind;
use crate::program::op::{ArrayId, Ask, Op, Operator, Reg, STEP};

/// Only a loop that may never end counts these.
const WHOLE_STEP: u32 = STEP as u32;

impl Tracer<'_> {
    /// The value of a register. One that has none yet may be anything, and is new.
    #[inline(always)]
    pub(super) fn peek(&self, reg: Reg, state: &State) -> Value {
        let limits = self.facts.ranges.registers[reg.index()];
        if limits.single().is_some() {
            return Value { bounds: limits, is_tainted: false, id: u64::MAX };
        }
        let held = match self.facts.homes[reg.index()] {
            Home::Slot { function, slot } if function == self.frame.function => state.0[slot],
            Home::Global => None,
            _ => self.shared[reg.index()],
        };
        let value = held.unwrap_or_else(|| self.unknown(reg, limits));
        let bounds = value.bounds.clamped_to(limits);
        Value { bounds, is_tainted: value.is_tainted && bounds.single().is_none(), id: value.id }
    }

    #[cold]
    fn unknown(&self, reg: Reg, limits: Bounds) -> Value {
        Value { bounds: limits, is_tainted: self.taint.reaches(Store::Global(reg), Bounds::ANY), id: u64::MAX }
    }

    pub(super) fn get(&mut self, reg: Reg, state: &State) -> Value {
        self.numbered(self.peek(reg, state))
    }

    fn numbered(&mut self, value: Value) -> Value {
        if value.id == u64::MAX { self.mint.value(value.bounds, value.is_tainted) } else { value }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, reg: Reg, value: Value, state: &mut State) {
        match self.facts.homes[reg.index()] {
            Home::Slot { function, slot } if function == self.frame.function => state.0[slot] = Some(value),
            Home::Global if value.is_tainted || self.is_in_doubt() => self.taint.add(Store::Global(reg), Bounds::ANY),
            Home::Global => {}
            _ => self.shared[reg.index()] = Some(value),
        }
    }

    /// Says whether the path goes on.
    pub(super) fn op(&mut self, op: Op, state: &mut State) -> Traced<bool> {
        let (to, value) = match op {
            Op::Copy { to, from } => (to, self.get(from, state)),
            Op::Binary { to, operator, left, right, .. } => (to, self.binary(operator, [left, right], state)),
            _ => return self.other_op(op, state),
        };
        self.give(to, value, state);
        Ok(true)
    }

    fn binary(&mut self, operator: Operator, [left, right]: [Reg; 2], state: &State) -> Value {
        let (a, b) = (self.peek(left, state), self.peek(right, state));
        match operator.identity((a, a.bounds), (b, b.bounds)) {
            Some(same) => self.numbered(same),
            None => self.mint.value(operator.bounds(a.bounds, b.bounds).0, a.is_tainted || b.is_tainted),
        }
    }

    /// Sets the result of an operation.
    #[inline(always)]
    fn give(&mut self, to: Reg, value: Value, state: &mut State) {
        self.set(to, value, state);
        if self.explains
            && let Some(&Some(span)) = self.probe.marks.conditions.get(&to)
        {
            self.frame.decided = value.bounds.single().map(|truth| (span, truth != 0));
        }
    }

    fn other_op(&mut self, op: Op, state: &mut State) -> Traced<bool> {
        let mut is_tainted = false;
        op.for_each_input(|reg| is_tainted |= self.peek(reg, state).is_tainted);
        if !matches!(op, Op::Load { .. }) {
            op.for_each_array_read(|array| is_tainted |= self.taint.reaches(Store::Array(array), Bounds::ANY));
        }
        let differs = is_tainted || self.is_in_doubt();
        match op {
            // An error or a loop with no end is an effect too, unless it is only in the log.
            Op::Fail { .. } | Op::Step { parts: WHOLE_STEP } if differs && !self.frame.is_in_log => {
                return Err(Matters);
            }
            Op::Fail { .. } => return Ok(false),
            Op::Tally { amount, .. } if self.peek(amount, state).bounds == Bounds::exactly(0) => {}
            Op::Tally { .. } | Op::SetActive { .. } | Op::NextRound { .. } | Op::Choose(_) if differs => {
                return Err(Matters);
            }
            Op::Print { .. } | Op::Emit { .. } => self.clues.is_shown |= differs && self.frame.is_in_log,
            Op::Store { array, index, .. } => self.store(array, self.peek(index, state).bounds, is_tainted)?,
            Op::Map(call) => self.store(call.answer, Bounds::ANY, is_tainted)?,
            Op::Sort(sort) => self.store(sort.order, Bounds::ANY, is_tainted)?,
            _ => {}
        }
        if let Some(to) = op.output() {
            let value = self.result(op, is_tainted, state);
            self.give(to, value, state);
        }
        Ok(true)
    }

    fn store(&mut self, array: ArrayId, cells: Bounds, is_tainted: bool) -> Traced<()> {
        let (draft, marks) = (&self.probe.draft, &self.probe.marks);
        // The lists of a call are gone when it returns, so it does not matter to them whether the call was in doubt.
        let is_passing = draft.arrays[array.index()].kind == ArrayKind::Scratch && !marks.global_lists.contains(&array);
        if !(is_tainted || if is_passing { self.frame.doubt.is_some() } else { self.is_in_doubt() }) {
            return Ok(());
        }
        if [draft.frame.health, draft.frame.out, draft.frame.results].contains(&array) {
            return Err(Matters);
        }
        self.taint.add(Store::Array(array), cells);
        Ok(())
    }

    fn result(&mut self, op: Op, is_tainted: bool, state: &State) -> Value {
        let (draft, bounds) = (&self.probe.draft, |reg| self.peek(reg, state).bounds);
        let bounds = match op {
            Op::Select { condition, yes, no, .. } => match bounds(condition).single() {
                Some(known) => return self.get(if known == 0 { no } else { yes }, state),
                None => bounds(yes).hull(bounds(no)),
            },
            Op::Lookup { table, index, .. } => draft.tables[table.index()].bounds_at(bounds(index)),
            Op::Load { array, index, .. } => return self.load(array, bounds(index), is_tainted),
            Op::Query { ask, group, argument, .. } => self.answer(ask, bounds(group), bounds(argument)),
            Op::Lead(lead) => draft.frame.roster.bounds(Ask::First(lead.otherwise), bounds(lead.group)),
            Op::Draw { draw, .. } => draft.frame.draw_bounds(draw, bounds),
            _ => Bounds::ANY,
        };
        self.mint.value(bounds, is_tainted)
    }

    fn load(&mut self, array: ArrayId, index: Bounds, is_index_tainted: bool) -> Value {
        let is_changed = self.taint.reaches(Store::Array(array), index);
        if self.explains && self.taint.reaches(Store::Array(array), Bounds::ANY) {
            let is_of_units = self.probe.marks.unit_fields.contains(&array);
            self.clues.reads.entry(array).or_insert((false, is_of_units)).0 |= is_changed;
        }
        let Some(words) = self.probe.marks.open.get(&array) else {
            return self.mint.value(self.facts.ranges.of_cells(array, index), is_changed || is_index_tainted);
        };
        let words = &words[index.clamped_to(Bounds::indexes(words.len())).as_indexes()];
        self.work += words.len() as u64 / 8;
        let others = words.iter().flat_map(|word| &word.others).filter(|(change, _)| *change == self.change);
        let bounds = words.iter().map(|word| word.own).chain(others.map(|&(_, other)| other)).reduce(Bounds::hull);
        self.mint.value(bounds.unwrap_or(Bounds::ANY), is_changed || is_index_tainted)
    }

    fn answer(&self, ask: Ask, groups: Bounds, argument: Bounds) -> Bounds {
        let roster = &self.probe.draft.frame.roster;
        match (ask, groups.single(), argument.single()) {
            // A roster is the same all through the fight.
            (_, Some(group), Some(argument)) if roster.rosters().contains(group) => {
                Bounds::exactly(roster.present(group, &[]).answer(ask, argument))
            }
            (Ask::Has, ..) if !roster.extent(groups).overlaps(argument) => Bounds::exactly(0),
            _ => roster.bounds(ask, groups),
        }
    }

    /// Notes a condition that keeps the fight from `skipped`, if the change could have mattered there.
    pub(super) fn note_skipped(&mut self, skipped: &Block, decided: Decided, state: &State) {
        let (mut written, mut would_use, mut would_load) = (FxHashSet::default(), false, false);
        code::for_each_op(skipped, &mut |op| {
            op.for_each_input(|reg| would_use |= !written.contains(&reg) && self.peek(reg, state).is_tainted);
            if let Op::Load { array, index, .. } = op {
                let index = Some(self.peek(index, state).bounds).filter(|_| !written.contains(&index));
                would_load |= index.is_some_and(|index| self.taint.reaches(Store::Array(array), index));
            }
            written.extend(op.output());
        });
        let (reads, size) = self.facts.reads_and_size(skipped);
        for (applies, clue) in [(would_use, &mut self.clues.before_use), (would_load, &mut self.clues.before_load)] {
            if applies && clue.is_none_or(|(most, _)| size > most) {
                *clue = Some((size, decided));
            }
        }
        if self.taint.is_in_any(&reads) && self.clues.before_read.iter().all(|&(_, known)| known != decided) {
            self.clues.before_read.push((size, decided));
        }
    }
}
