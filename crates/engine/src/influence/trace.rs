//! Follows one change down every path of a probe.
//!
//! Three things keep the bounds tight enough to tell one unit from another. Code that names a unit is traced for each unit
//! in turn, a loop is traced pass by pass while its test is known, and a function is traced anew for each set of arguments.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Influence;
use super::clues::{Clues, Decided};
use super::facts::{Facts, Store};
use super::state::{Mint, State, Value};
use super::taint::Taint;
use crate::lower::Probe;
use crate::program::bounds::Bounds;
use crate::program::code::{Block, Label, Scope, Statement};
use crate::program::op::{Ask, FunctionId, Op, Reg};

/// The most sides, kinds of unit and changed units that are traced apart.
const MOST_APART: usize = 16;
const MOST_PASSES_APART: usize = 64;
/// A function that the change cannot reach is traced only for its result, and only up to this size.
const LARGEST_HELPER: u64 = 2000;
/// The most operations that are traced for one change, which takes a fraction of a second.
const MOST_WORK: u64 = 4_000_000;
/// All the changes together get that a few times over, and this much more for each.
const WORK_FOR_EACH: u64 = 100_000;

/// The change may affect the fight, so there is no more to find out.
pub struct Matters;

pub type Traced<T> = Result<T, Matters>;

/// A stretch of code that may run with the change and not without it, or the other way round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Doubt {
    /// The nesting of the branch or the scope at whose end the two fights are together again.
    depth: usize,
    first_id: u64,
}

/// The call that is being traced.
#[derive(Default)]
pub struct Frame {
    pub function: usize,
    pub doubt: Option<Doubt>,
    is_called_in_doubt: bool,
    pub is_in_log: bool,
    /// The last condition that was worked out, if it has only one value.
    pub decided: Option<Decided>,
    depth: usize,
    scopes: Vec<OpenScope>,
    /// The ids of the values that this path has checked, so that it cannot fail the same check again.
    checked: Vec<u64>,
}

struct OpenScope {
    label: Label,
    depth: usize,
    /// The paths that have left it, merged.
    left: Option<State>,
    /// For a loop, whether its own test has let a path out in this pass. A `break` in its body does not count.
    may_end_here: bool,
}

/// The bounds of some values, and whether each is tainted.
type Summary = Vec<(Bounds, bool)>;

/// A function and its arguments, and whether it is called in doubt and in a log.
type Call = (FunctionId, Summary, [bool; 2]);

pub struct Tracer<'a> {
    pub probe: &'a Probe,
    pub facts: &'a Facts,
    pub change: usize,
    pub taint: Taint,
    pub clues: Clues,
    /// Whether to look for clues, which is slower.
    pub explains: bool,
    pub frame: Frame,
    pub shared: Vec<Option<Value>>,
    pub mint: Mint,
    pub work: u64,
    /// The count of work at which to give up: on this change, and on all.
    deadlines: [u64; 2],
    /// The runs of units that are traced apart.
    runs: Vec<Bounds>,
    /// The results of calls, or `None` for one that never returns. Those that no taint reaches serve every change.
    results: FxHashMap<Call, Option<Summary>>,
    untainted_results: FxHashMap<Call, Option<Summary>>,
}

impl<'a> Tracer<'a> {
    pub fn new(probe: &'a Probe, facts: &'a Facts, changes: usize) -> Self {
        Self {
            probe,
            facts,
            change: 0,
            taint: Taint::default(),
            clues: Clues::default(),
            explains: false,
            frame: Frame::default(),
            shared: vec![None; probe.draft.registers.len()],
            mint: Mint::default(),
            work: 0,
            deadlines: [0, 4 * MOST_WORK + changes as u64 * WORK_FOR_EACH],
            runs: Vec::new(),
            results: FxHashMap::default(),
            untainted_results: FxHashMap::default(),
        }
    }

    /// `units` covers those whose stats the change alters.
    pub fn influence(&mut self, change: usize, units: Range<usize>) -> Influence {
        (self.change, self.taint) = (change, Taint::default());
        self.deadlines[0] = self.deadlines[1].min(self.work + MOST_WORK);
        for (&array, words) in &self.probe.marks.open {
            for (row, word) in (0..).zip(words) {
                if word.others.iter().any(|&(other, _)| other == change) {
                    self.taint.add(Store::Array(array), Bounds::exactly(row));
                }
            }
        }
        self.runs = self.runs_for(units);
        self.settle().unwrap_or(Influence::Possible)
    }

    /// Cuts the roster wherever that may tell a changed value from another.
    fn runs_for(&self, changed: Range<usize>) -> Vec<Bounds> {
        let (roster, marks) = (&self.probe.draft.frame.roster, &self.probe.marks);
        let mut cuts = vec![0, changed.start, changed.end];
        cuts.extend(roster.sides.iter().take(MOST_APART).map(|side| side.end).chain([roster.units()]));
        // The lists and records of different units lie between each other, so each needs its own bounds.
        if !self.taint.is_within(&marks.unit_fields) {
            cuts.extend(changed.take(MOST_APART));
            cuts.extend(marks.kinds.iter().map(|kind| kind.end).filter(|_| marks.kinds.len() <= MOST_APART));
        }
        cuts.sort_unstable();
        cuts.dedup();
        cuts.windows(2).map(|run| Bounds::new(run[0] as i64, run[1] as i64 - 1)).collect()
    }

    /// Traces the fight until the taint spreads no further, and then once more for the reason.
    fn settle(&mut self) -> Traced<Influence> {
        self.explains = false;
        while self.taint.has_spread {
            self.fight()?;
        }
        self.explains = true;
        self.fight()?;
        Ok(std::mem::take(&mut self.clues).influence())
    }

    fn fight(&mut self) -> Traced<()> {
        (self.taint.has_spread, self.clues, self.frame) = (false, Clues::default(), Frame::default());
        self.results.clear();
        let start = State(vec![None; self.facts.functions[0].slots]);
        // Of a fight that never gets to its end, nothing is claimed.
        self.block(&self.probe.draft.functions[0], start)?.map(drop).ok_or(Matters)
    }

    pub(super) fn is_in_doubt(&self) -> bool {
        self.frame.doubt.is_some() || self.frame.is_called_in_doubt
    }

    /// Gives the state at its end, if any path gets there.
    fn block(&mut self, block: &[Statement], state: State) -> Traced<Option<State>> {
        let checked = self.frame.checked.len();
        let end = self.statements(block, state);
        self.frame.checked.truncate(checked);
        end
    }

    fn statements(&mut self, block: &[Statement], mut state: State) -> Traced<Option<State>> {
        for (place, statement) in block.iter().enumerate() {
            self.work += 1;
            if self.work > self.deadlines[0] {
                return Err(Matters);
            }
            let next = match statement {
                Statement::Op(op) => {
                    let goes_on = self.op(*op, &mut state)?;
                    if let Some((unit, cases)) = self.cases(*op, &state) {
                        return self.block_for_each(&block[place + 1..], (unit, &cases), &state);
                    }
                    goes_on.then_some(state)
                }
                Statement::If(condition, yes, no) => self.branch(*condition, [yes, no], state)?,
                Statement::Scope(label, scope, body) => self.scope(*label, *scope, body, state)?,
                Statement::Break(label) => self.leave(*label, state),
                Statement::Call(function) => self.call(*function, &state)?.then_some(state),
            };
            let Some(next) = next else { return Ok(None) };
            state = next;
        }
        Ok(Some(state))
    }

    /// The register that an operation has put a unit in, and the runs of units that it may be, if there are several.
    fn cases(&self, op: Op, state: &State) -> Option<(Reg, Vec<Bounds>)> {
        let unit = op.output()?;
        let is_next_member = matches!(op, Op::Query { ask: Ask::After, .. });
        if !is_next_member && !self.facts.holds_unit[unit.index()] {
            return None;
        }
        let Value { bounds, is_tainted, .. } = self.peek(unit, state);
        if is_tainted || bounds.single().is_some() {
            return None;
        }
        let mut cases =
            Vec::from_iter(self.runs.iter().filter(|run| run.overlaps(bounds)).map(|run| run.clamped_to(bounds)));
        if let Op::Query { group, .. } = op {
            let members = self.probe.draft.frame.roster.extent(self.peek(group, state).bounds);
            cases.retain(|run| run.overlaps(members));
            cases.push(Bounds::exactly(-1));
        }
        (cases.len() > 1).then_some((unit, cases))
    }

    fn block_for_each(
        &mut self,
        rest: &[Statement],
        (unit, cases): (Reg, &[Bounds]),
        state: &State,
    ) -> Traced<Option<State>> {
        self.any_of(cases, |this, &case| {
            let (mut state, value) = (state.clone(), this.mint.value(case, false));
            this.set(unit, value, &mut state);
            this.block(rest, state)
        })
    }

    /// Traces paths of which the fight takes one, and merges their ends. Doubt that arises on one is not on the others.
    fn any_of<T>(
        &mut self,
        paths: impl IntoIterator<Item = T>,
        mut trace: impl FnMut(&mut Self, T) -> Traced<Option<State>>,
    ) -> Traced<Option<State>> {
        let (before, mut after, mut end) = (self.frame.doubt, None::<Doubt>, None);
        for path in paths {
            self.frame.doubt = before;
            let state = trace(self, path)?;
            self.work += state.as_ref().map_or(0, |state| state.0.len() as u64 / 16);
            end = self.mint.merged(end, state);
            after = after.into_iter().chain(self.frame.doubt).reduce(|one, other| Doubt {
                depth: one.depth.min(other.depth),
                first_id: one.first_id.min(other.first_id),
            });
        }
        self.frame.doubt = after;
        Ok(end)
    }

    fn branch(&mut self, condition: Reg, [yes, no]: [&Block; 2], state: State) -> Traced<Option<State>> {
        let Value { bounds, is_tainted, id } = self.peek(condition, &state);
        if matches!(no[..], [Statement::Op(Op::Fail { .. })]) && id != u64::MAX {
            if self.frame.checked.contains(&id) {
                return self.block(yes, state);
            }
            self.frame.checked.push(id);
        }
        if let Some(known) = bounds.single() {
            let [taken, skipped] = if known == 0 { [no, yes] } else { [yes, no] };
            if let Some(decided) = self.frame.decided.filter(|_| self.probe.marks.conditions.contains_key(&condition)) {
                self.note_skipped(skipped, decided, &state);
            }
            return self.block(taken, state);
        }
        self.nested(|this| {
            if is_tainted && this.frame.doubt.is_none() {
                this.frame.doubt = Some(Doubt { depth: this.frame.depth, first_id: this.mint.next_id });
                this.frame.decided = None;
            }
            this.any_of([(yes, state.clone()), (no, state)], |this, (arm, state)| this.block(arm, state))
        })
    }

    /// Traces one level further in, and ends the doubt that reaches no further than that.
    fn nested(&mut self, trace: impl FnOnce(&mut Self) -> Traced<Option<State>>) -> Traced<Option<State>> {
        self.frame.depth += 1;
        let mut end = trace(self)?;
        if let Some(doubt) = self.frame.doubt.take_if(|doubt| doubt.depth == self.frame.depth) {
            self.clues.in_doubt = self.clues.in_doubt.or(self.frame.decided);
            end.iter_mut().for_each(|state| state.taint_from(doubt.first_id));
        }
        self.frame.depth -= 1;
        Ok(end)
    }

    fn scope(&mut self, label: Label, scope: Scope, body: &Block, state: State) -> Traced<Option<State>> {
        // Nothing in a log can affect the fight, and that holds for its errors too.
        let before = (scope == Scope::Log).then(|| (state.clone(), self.frame.is_in_log, self.frame.decided));
        self.frame.is_in_log |= before.is_some();
        let end = self.nested(|this| {
            this.frame.scopes.push(OpenScope { label, depth: this.frame.depth, left: None, may_end_here: false });
            let end = if scope == Scope::Loop { this.repeat(body, state)? } else { this.block(body, state)? };
            let left = this.frame.scopes.pop().and_then(|scope| scope.left);
            Ok(this.mint.merged(end, left))
        })?;
        let Some((state, is_in_log, decided)) = before else { return Ok(end) };
        (self.frame.is_in_log, self.frame.decided) = (is_in_log, decided);
        Ok(Some(state))
    }

    fn leave(&mut self, label: Label, state: State) -> Option<State> {
        let is_innermost = self.frame.scopes.last()?.label == label;
        let scope = self.frame.scopes.iter_mut().rfind(|scope| scope.label == label)?;
        scope.left = self.mint.merged(scope.left.take(), Some(state));
        scope.may_end_here |= is_innermost;
        if let Some(doubt) = &mut self.frame.doubt {
            doubt.depth = doubt.depth.min(scope.depth);
        }
        None
    }

    /// A loop is left only by `Break`, so no path gets to its end.
    fn repeat(&mut self, body: &Block, mut top: State) -> Traced<Option<State>> {
        let mut varies = vec![false; top.0.len()];
        for pass in 0.. {
            let doubt = self.frame.doubt;
            self.frame.scopes.last_mut().expect("the loop is open").may_end_here = false;
            let Some(next) = self.block(body, top.clone())? else { break };
            let goes_on = self.frame.scopes.last().is_some_and(|scope| !scope.may_end_here);
            if goes_on && pass < MOST_PASSES_APART && !varies.contains(&true) {
                top = next;
            } else if self.mint.widen(&mut top, &next, &mut varies) && self.frame.doubt == doubt {
                break;
            }
        }
        Ok(None)
    }

    /// Says whether it returns.
    fn call(&mut self, id: FunctionId, state: &State) -> Traced<bool> {
        let (interface, function) = (&self.probe.marks.interfaces[id.index()], &self.facts.functions[id.index()]);
        let arguments = self.summary(&interface.parameters, state);
        let is_reached = self.is_in_doubt()
            || arguments.iter().any(|&(_, is_tainted)| is_tainted)
            || self.taint.is_in_any(&function.reads);
        let call = (id, arguments, [self.is_in_doubt(), self.frame.is_in_log && is_reached]);
        let known = if is_reached { &self.results } else { &self.untainted_results }.get(&call).cloned();
        let results = match known {
            Some(results) => results,
            None if !is_reached && (interface.results.is_empty() || function.size > LARGEST_HELPER) => {
                Some(vec![(Bounds::ANY, false); interface.results.len()])
            }
            None => {
                let results = self.enter(id)?;
                if is_reached { &mut self.results } else { &mut self.untainted_results }.insert(call, results.clone());
                results
            }
        };
        for (&result, &(bounds, is_tainted)) in interface.results.iter().zip(results.iter().flatten()) {
            self.shared[result.index()] = Some(self.mint.value(bounds, is_tainted));
        }
        Ok(results.is_some())
    }

    fn enter(&mut self, id: FunctionId) -> Traced<Option<Summary>> {
        let (function, is_in_log) = (id.index(), self.frame.is_in_log);
        let frame = Frame { function, is_called_in_doubt: self.is_in_doubt(), is_in_log, ..Frame::default() };
        let caller = std::mem::replace(&mut self.frame, frame);
        let end =
            self.block(&self.probe.draft.functions[function], State(vec![None; self.facts.functions[function].slots]))?;
        let results = end.map(|state| self.summary(&self.probe.marks.interfaces[function].results, &state));
        self.frame = caller;
        Ok(results)
    }

    fn summary(&self, registers: &[Reg], state: &State) -> Summary {
        registers.iter().map(|&reg| self.peek(reg, state)).map(|value| (value.bounds, value.is_tainted)).collect()
    }
}
