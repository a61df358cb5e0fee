//! Works each value out as late as it can be: just before its first use, and inside a branch if only that needs it.
//!
//! Lowering reads all the words of a record at once, and most paths need only a few. Read early, the rest would
//! also crowd the processor's registers. Nothing moves into a loop.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::copies::count_writes;
use super::effects::{Effects, Place};
use crate::program::code::{Block, Scope, Statement};
use crate::program::draft::Draft;
use crate::program::op::{FunctionId, Op, Reg};

/// The number of a statement in its function, counting those inside it after it.
type Position = usize;

/// The operations that are put off, by their first use and their own position, each with its last use.
type Waiting = BTreeMap<(Position, Position), (Op, Position)>;

pub fn sink(draft: &mut Draft) {
    let (writes, effects) = (count_writes(draft), Effects::of(draft));
    let mut uses = vec![None; draft.registers.len()];
    for body in &mut draft.functions {
        let mut survey =
            Survey { writes: &writes, effects: &effects, lines: vec![], changes: <_>::default(), calls: vec![] };
        survey.block(body);
        survey.choose(&mut uses);
        *body = rebuild(std::mem::take(body), 0, Waiting::new(), &survey.lines);
    }
}

struct Line {
    op: Option<Op>,
    condition: Option<Reg>,
    /// Just past its second-to-last block, itself, and the block that it stands in.
    middle: Position,
    end: Position,
    end_of_block: Position,
    /// The first and the last use of its result, if it is put off.
    uses: Option<[Position; 2]>,
}

struct Survey<'a> {
    writes: &'a [u32],
    effects: &'a Effects,
    lines: Vec<Line>,
    /// Where each place is written, but for the registers that are set only once.
    changes: FxHashMap<Place, Vec<Position>>,
    calls: Vec<(Position, FunctionId)>,
}

impl Survey<'_> {
    fn block(&mut self, block: &Block) {
        let first = self.lines.len();
        for statement in block {
            let at = self.lines.len();
            let mut line = Line { op: None, condition: None, middle: 0, end: 0, end_of_block: 0, uses: None };
            match *statement {
                Statement::Op(op) => {
                    line.op = Some(op);
                    for place in Place::written_by(op).filter(|&place| can_change(place, self.writes)) {
                        self.changes.entry(place).or_default().push(at);
                    }
                }
                Statement::If(condition, ..) => line.condition = Some(condition),
                Statement::Call(function) => self.calls.push((at, function)),
                Statement::Scope(..) | Statement::Break(_) => {}
            }
            self.lines.push(line);
            for inner in statement.blocks() {
                self.lines[at].middle = self.lines.len();
                self.block(inner);
            }
            self.lines[at].end = self.lines.len();
        }
        let (mut at, end) = (first, self.lines.len());
        while at < end {
            self.lines[at].end_of_block = end;
            at = self.lines[at].end;
        }
    }

    /// Goes backwards, since what an operation reads is used wherever that comes to stand.
    fn choose(&mut self, uses: &mut [Option<[Position; 2]>]) {
        for at in (0..self.lines.len()).rev() {
            let Line { op, condition, end_of_block, .. } = self.lines[at];
            let to = op.and_then(Op::output).filter(|to| self.writes[to.index()] == 1);
            let can_wait = |&[first, last]: &[Position; 2]| {
                last < end_of_block && op.is_some_and(|op| op.is_pure() && self.is_same_until(op, at, first))
            };
            self.lines[at].uses = to.and_then(|to| uses[to.index()]).filter(can_wait);
            let [first, last] = self.lines[at].uses.unwrap_or([at; 2]);
            let mut note = |reg: Reg| {
                let [earliest, latest] = uses[reg.index()].unwrap_or([first, last]);
                uses[reg.index()] = Some([earliest.min(first), latest.max(last)]);
            };
            op.inspect(|op| op.for_each_input(&mut note));
            condition.map(note);
        }
    }

    /// Whether nothing that `op` reads can change between two positions.
    fn is_same_until(&self, op: Op, from: Position, until: Position) -> bool {
        /// To look at more would take quadratic time.
        const MOST_CALLS_PASSED: usize = 16;
        let [start, end] = [from, until].map(|end| self.calls.partition_point(|&(at, _)| at < end));
        let stays = |place: Place| {
            if !can_change(place, self.writes) {
                return true;
            }
            let changes = self.changes.get(&place).map_or(&[][..], Vec::as_slice);
            changes.get(changes.partition_point(|&at| at < from)).is_none_or(|&next| next >= until)
                && end - start <= MOST_CALLS_PASSED
                && !self.calls[start..end].iter().any(|&(_, function)| self.effects.can_change(function, place))
        };
        let mut is_same = !matches!(op, Op::Query { .. } | Op::Lead(_)) || stays(Place::Active);
        op.for_each_input(|reg| is_same &= stays(Place::Register(reg)));
        op.for_each_array_read(|array| is_same &= stays(Place::Array(array)));
        is_same
    }
}

fn can_change(place: Place, writes: &[u32]) -> bool {
    !matches!(place, Place::Register(reg) if writes[reg.index()] <= 1)
}

/// `block` starts at position `at`, and has all the uses of what is `waiting`.
fn rebuild(block: Block, mut at: Position, mut waiting: Waiting, lines: &[Line]) -> Block {
    let mut rebuilt = Block::with_capacity(block.len());
    for mut statement in block {
        let Line { op, middle, end, uses, .. } = lines[at];
        let start = std::mem::replace(&mut at, end);
        if let Some((op, [first, last])) = op.zip(uses) {
            waiting.insert((first, start), (op, last));
            continue;
        }
        let arms = match statement {
            Statement::If(..) => [start + 1..middle, middle..end],
            Statement::Scope(_, Scope::Plain, _) => [start + 1..end, end..end],
            _ => [end..end, end..end],
        };
        let (mut due, mut inside) = (Vec::new(), [Waiting::new(), Waiting::new()]);
        while let Some(next) = waiting.first_entry().filter(|next| next.key().0 < end) {
            let ((first, own), (op, last)) = next.remove_entry();
            match arms.iter().position(|arm| arm.contains(&first) && arm.contains(&last)) {
                Some(arm) => _ = inside[arm].insert((first, own), (op, last)),
                None => due.push((own, op)),
            }
        }
        due.sort_unstable_by_key(|&(own, _)| own);
        rebuilt.extend(due.into_iter().map(|(_, op)| Statement::Op(op)));
        for ((inner, first), waiting) in statement.blocks_mut().zip([start + 1, middle]).zip(inside) {
            *inner = rebuild(std::mem::take(inner), first, waiting, lines);
        }
        rebuilt.push(statement);
    }
    rebuilt
}
