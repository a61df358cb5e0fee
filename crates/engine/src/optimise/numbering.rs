//! Gives equal values one number, and works nothing out twice: a sum, a load, a query, or a branch whose way is known.
//!
//! Rules ask `u.active` or `over` again and again, as they should. A [`Holdings`] knows what each register and array holds at
//! the place in hand, and an operation whose result some register still holds becomes a copy of that.

use rustc_hash::FxHashMap;

use super::holdings::{Changed, Holdings, Meaning, Slot, Value};
use crate::program::Purpose;
use crate::program::bounds::Bounds;
use crate::program::code::{Block, Scope, Statement};
use crate::program::draft::Draft;
use crate::program::op::{Op, Operator, Reg};

pub fn reuse_values(draft: &mut Draft, purpose: Purpose) {
    let holdings = Holdings::new(draft);
    let functions = std::mem::take(&mut draft.functions);
    let (broken, made) = (vec![false; draft.labels], FxHashMap::default());
    let mut numbering = Numbering { draft, purpose, holdings, made, broken, on_ways_out: Vec::new() };
    let mut rewritten = Vec::new();
    for body in functions {
        let mark = numbering.holdings.mark();
        rewritten.push(numbering.block(body).0);
        numbering.holdings.rewind(mark);
    }
    draft.functions = rewritten;
}

struct Numbering<'a> {
    draft: &'a mut Draft,
    purpose: Purpose,
    holdings: Holdings,
    /// The result of each operation, by the values that it reads. Those stand in it in place of registers.
    made: FxHashMap<(Op, [Value; 2]), Value>,
    /// Whether a `Break` leaves each scope.
    broken: Vec<bool>,
    /// What has changed in the arms that do not go on. That matters only where a scope that they may leave ends.
    on_ways_out: Vec<Changed>,
}

impl Numbering<'_> {
    fn bounds(&self, reg: Reg) -> Bounds {
        self.draft.registers[reg.index()]
    }

    /// The block rewritten, and whether its end can be reached.
    fn block(&mut self, block: Block) -> (Block, bool) {
        let mut rewritten = Block::with_capacity(block.len());
        let goes_on = block.into_iter().all(|statement| self.statement(statement, &mut rewritten));
        (rewritten, goes_on)
    }

    fn statement(&mut self, statement: Statement, rewritten: &mut Block) -> bool {
        match statement {
            Statement::Op(op) => {
                rewritten.extend(self.op(op).map(Statement::Op));
                !matches!(op, Op::Fail { .. })
            }
            Statement::If(condition, yes, no) => self.branch(condition, [yes, no], rewritten),
            Statement::Scope(label, scope, body) => {
                if scope == Scope::Loop {
                    self.holdings.forget_all_changed_by(&body);
                }
                let (mark, earlier) = (self.holdings.mark(), self.on_ways_out.len());
                let (body, goes_on) = self.block(body);
                let is_left = self.broken[label.0 as usize] || scope == Scope::Log;
                // What the solver takes out of a call is part of its summary, so that is kept to the call's own results.
                if is_left || matches!(scope, Scope::Call(_)) && self.purpose == Purpose::Solve {
                    self.holdings.rewind_noting(mark, &mut self.on_ways_out);
                    self.holdings.forget_each(self.on_ways_out.drain(earlier..));
                }
                rewritten.push(Statement::Scope(label, scope, body));
                is_left || goes_on && scope != Scope::Loop
            }
            Statement::Break(label) => {
                self.broken[label.0 as usize] = true;
                rewritten.push(statement);
                false
            }
            Statement::Call(_) => {
                self.holdings.forget(Slot::Calls);
                rewritten.push(statement);
                true
            }
        }
    }

    fn branch(&mut self, condition: Reg, mut arms: [Block; 2], rewritten: &mut Block) -> bool {
        let mut condition = self.source_of(condition);
        let mut value = self.holdings.value_of(condition, self.draft);
        if let Some(holds) = self.holdings.truth(value) {
            let arm = std::mem::take(&mut arms[usize::from(!holds)]);
            return arm.into_iter().all(|statement| self.statement(statement, rewritten));
        }
        if let Meaning::Not(opposite) = self.holdings.meaning(value)
            && let Some(home) = self.holdings.home(opposite, self.draft)
        {
            (condition, value) = (home, opposite);
            arms.reverse();
        }
        let (mark, [yes, no], mut changed) = (self.holdings.mark(), arms, Vec::new());
        let [(yes, yes_goes_on), (no, no_goes_on)] = [(yes, true), (no, false)].map(|(arm, holds)| {
            self.holdings.assume(value, holds);
            let (arm, goes_on) = self.block(arm);
            self.holdings.rewind_noting(mark, if goes_on { &mut changed } else { &mut self.on_ways_out });
            (arm, goes_on)
        });
        self.holdings.forget_each(changed);
        if yes_goes_on != no_goes_on {
            self.holdings.assume(value, yes_goes_on);
        }
        rewritten.push(Statement::If(condition, yes, no));
        yes_goes_on || no_goes_on
    }

    /// The first register to hold what `reg` does, unless its bounds are wider.
    fn source_of(&mut self, reg: Reg) -> Reg {
        let value = self.holdings.value_of(reg, self.draft);
        self.holdings.home(value, self.draft).filter(|&home| self.bounds(reg).covers(self.bounds(home))).unwrap_or(reg)
    }

    /// `None` if it would change nothing.
    fn op(&mut self, mut op: Op) -> Option<Op> {
        op.for_each_input_mut(|reg| *reg = self.source_of(*reg));
        let op = self.as_logic(op).unwrap_or(op);
        let Some(to) = op.output() else {
            self.holdings.forget_changed_by(op);
            if let Op::Store { array, index, value } = op {
                let key = self.key(Op::Load { to: value, array, index });
                self.made.insert(key, self.holdings.value_of(value, self.draft));
            }
            return Some(op);
        };
        if !op.is_pure() && !matches!(op, Op::Binary { .. }) {
            self.holdings.forget_changed_by(op);
            return Some(op);
        }
        let value = self.result_of(op);
        if value == self.holdings.value_of(to, self.draft) && op.is_pure() {
            return None;
        }
        let home = self.holdings.home(value, self.draft).filter(|_| !matches!(op, Op::Copy { .. }));
        self.holdings.set(to, value);
        Some(home.map_or(op, |from| Op::Copy { to, from }))
    }

    /// A select among bools as `not`, `and` or `or`.
    fn as_logic(&self, op: Op) -> Option<Op> {
        let Op::Select { to, condition, yes, no } = op else { return None };
        let (operator, right) = match [yes, no].map(|arm| self.bounds(arm).single()) {
            _ if ![condition, yes, no].iter().all(|&reg| Bounds::BOOL.covers(self.bounds(reg))) => return None,
            [Some(0), Some(1)] => (Operator::Equal, yes),
            [_, Some(0)] => (Operator::Min, yes),
            [Some(1), _] => (Operator::Max, no),
            _ => return None,
        };
        Some(Op::Binary { to, operator, left: condition, right, site: None })
    }

    fn key(&mut self, mut op: Op) -> (Op, [Value; 2]) {
        let mut memory = [Value::default(); 2];
        if matches!(op, Op::Load { .. } | Op::Query { .. } | Op::Lead(_)) {
            let mut array = None;
            op.for_each_array_read(|read| array = Some(read));
            let asks = !matches!(op, Op::Load { .. });
            memory = self.holdings.state_of(array, asks);
        }
        op.for_each_input_mut(|reg| *reg = Reg(self.holdings.value_of(*reg, self.draft).0));
        if let Op::Binary { site, .. } = &mut op {
            *site = None;
        }
        if let Some(to) = op.output_mut() {
            *to = Reg(0);
        }
        (op, memory)
    }

    fn result_of(&mut self, op: Op) -> Value {
        if let Some(same) = self.operand_that_it_gives(op) {
            return self.holdings.value_of(same, self.draft);
        }
        let is_bool = |reg: Reg| Bounds::BOOL.covers(self.bounds(reg));
        let meaning = match op {
            Op::Binary { operator, left, right, .. } => {
                match (operator, operator.bounds(self.bounds(left), self.bounds(right))) {
                    (_, (bounds, false)) if let Some(constant) = bounds.single() => {
                        return self.holdings.constant(constant);
                    }
                    (Operator::Equal, _) if is_bool(left) && self.bounds(right).single() == Some(0) => {
                        Meaning::Not(self.holdings.value_of(left, self.draft))
                    }
                    (Operator::Min, _) if is_bool(left) && is_bool(right) => {
                        Meaning::Both([left, right].map(|reg| self.holdings.value_of(reg, self.draft)))
                    }
                    _ => Meaning::Unknown,
                }
            }
            Op::Lookup { table, index, .. }
                if let Some(row) = self.bounds(index).single()
                    && let Some(known) = self.draft.tables[table.index()].known(row as usize) =>
            {
                return self.holdings.constant(known);
            }
            _ => Meaning::Unknown,
        };
        if let Meaning::Not(opposite) = meaning
            && let Meaning::Not(same) = self.holdings.meaning(opposite)
        {
            return same;
        }
        let key = self.key(op);
        *self.made.entry(key).or_insert_with(|| self.holdings.fresh(meaning))
    }

    fn operand_that_it_gives(&self, op: Op) -> Option<Reg> {
        match op {
            Op::Copy { from, .. } => Some(from),
            Op::Binary { operator: Operator::Less, left, right, .. }
                if self.bounds(left).single() == Some(0) && Bounds::BOOL.covers(self.bounds(right)) =>
            {
                Some(right)
            }
            Op::Binary { operator: Operator::Equal, left, right, .. }
                if self.bounds(right).single() == Some(1) && Bounds::BOOL.covers(self.bounds(left)) =>
            {
                Some(left)
            }
            Op::Binary { operator: Operator::Min | Operator::Max, left, right, .. } if left == right => Some(left),
            Op::Binary { operator, left, right, .. } => {
                operator.identity((left, self.bounds(left)), (right, self.bounds(right)))
            }
            Op::Select { condition, yes, no, .. } => match [condition, yes, no].map(|reg| self.bounds(reg).single()) {
                [Some(known), ..] => Some(if known == 0 { no } else { yes }),
                _ => (yes == no).then_some(yes),
            },
            _ => None,
        }
    }
}
