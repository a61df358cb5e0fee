//! Takes down what the translation writes, as blocks.

use super::blocks::{Base, Block, BlockId, Condition, Function, Instruction, Operand, Relation, Variable, Word};
use super::convention;
use crate::compile::backend::{Address, Backend, Binary, Helper, Overflowing, Region, Unary};
use crate::program::op::FunctionId;

/// A place among the recorder's operands.
#[derive(Clone, Copy)]
pub struct Value(usize);

/// The condition that the last instruction has overflowed.
const OVERFLOWED: Value = Value(usize::MAX);

pub struct Recorder {
    function: Function,
    current: BlockId,
    operands: Vec<Operand>,
    /// The values that are read straight from a variable, which saves a copy for as long as that keeps its value.
    borrowed: Vec<Value>,
    open: Vec<OpenScope>,
    /// How often the present place was reached in a few fights.
    times: u64,
}

struct OpenScope {
    /// For a loop.
    start: Option<BlockId>,
    /// Made when the scope is first left.
    end: Option<BlockId>,
    was_cold: bool,
}

impl Recorder {
    pub fn new() -> Self {
        let (function, operands, borrowed, open) = Default::default();
        let mut recorder = Self { function, current: 0, operands, borrowed, open, times: 0 };
        recorder.start_next_block();
        recorder
    }

    pub fn finish(self) -> Function {
        self.function
    }

    fn block(&mut self) -> &mut Block {
        &mut self.function.blocks[self.current]
    }

    fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default());
        self.function.blocks.len() - 1
    }

    fn start_block(&mut self, block: BlockId, is_cold: bool) {
        self.function.order.push(block);
        self.current = block;
        self.block().is_cold = is_cold;
        self.expect(self.times);
    }

    fn start_next_block(&mut self) {
        let (is_cold, next) = (self.function.blocks.get(self.current).is_some_and(|it| it.is_cold), self.new_block());
        self.start_block(next, is_cold);
    }

    fn end_block(&mut self, last: Instruction) {
        // A variable may be set on only some of the ways on from here.
        self.copy_borrowed(|_| true);
        self.push(last);
    }

    fn end_of(&mut self, depth: usize) -> BlockId {
        let scope = self.open.len() - 1 - depth;
        let end = self.open[scope].end.unwrap_or_else(|| self.new_block());
        *self.open[scope].end.insert(end)
    }

    fn push(&mut self, instruction: Instruction) {
        self.block().instructions.push(instruction);
    }

    fn value(&mut self, operand: Operand) -> Value {
        self.operands.push(operand);
        Value(self.operands.len() - 1)
    }

    fn operand(&self, value: Value) -> Operand {
        self.operands[value.0]
    }

    /// Adds an instruction that sets a new variable.
    fn result(&mut self, instruction: impl FnOnce(Variable) -> Instruction) -> Value {
        let to = self.variable();
        self.push(instruction(to));
        self.value(Operand::Variable(to))
    }

    fn in_variable(&mut self, from: Operand) -> Variable {
        if let Operand::Variable(variable) = from {
            return variable;
        }
        let to = self.variable();
        self.push(Instruction::Copy { to, from });
        to
    }

    /// Gives some of the borrowed values variables of their own. Most of those copies are never read, and are dropped later.
    fn copy_borrowed(&mut self, is_due: impl Fn(Operand) -> bool) {
        let mut borrowed = std::mem::take(&mut self.borrowed);
        for value in borrowed.extract_if(.., |value| is_due(self.operands[value.0])).collect::<Vec<_>>() {
            let (to, from) = (self.variable(), self.operand(value));
            self.push(Instruction::Copy { to, from });
            self.operands[value.0] = Operand::Variable(to);
        }
        self.borrowed = borrowed;
    }

    fn word(&mut self, Address { region, start, index }: Address<Value>) -> Word {
        let offset = i32::try_from(8 * start).expect("the limit on a fight's values keeps it under 2 GB");
        let mut index = index.map(|index| self.operand(index));
        if let Region::Counters = region {
            let (to, left) = (self.variable(), index.unwrap_or(Operand::Constant(0)));
            let right = Operand::Word(convention::COUNTERS);
            self.push(Instruction::Binary { to, operator: Binary::Add, left, right, status: None });
            (index, self.function.counts) = (Some(Operand::Variable(to)), true);
        }
        let base = if let Region::Data = region { Base::Data } else { Base::Memory };
        match index {
            Some(Operand::Constant(index @ 0..0x1000)) if let Some(offset) = offset.checked_add(8 * index as i32) => {
                Word { base, offset, index: None }
            }
            _ => Word { base, offset, index: index.map(|index| self.in_variable(index)) },
        }
    }
}

impl Backend for Recorder {
    type Value = Value;
    type Variable = Variable;

    fn variable(&mut self) -> Variable {
        self.function.variables += 1;
        self.function.variables as Variable - 1
    }

    fn get(&mut self, variable: Variable) -> Value {
        let value = self.value(Operand::Variable(variable));
        self.borrowed.push(value);
        value
    }

    /// If the last instruction made the value, that sets the variable instead.
    fn set(&mut self, variable: Variable, value: Value) {
        let (from, is_own) = (self.operand(value), !self.borrowed.iter().any(|it| it.0 == value.0));
        let made_it = |last: &mut Instruction| is_own && last.output().map(Operand::Variable) == Some(from);
        let last = self.block().instructions.pop_if(made_it);
        self.copy_borrowed(|operand| operand == Operand::Variable(variable));
        let Some(mut last) = last else { return self.push(Instruction::Copy { to: variable, from }) };
        *last.output_mut().expect("it has made a value") = variable;
        self.push(last);
        self.operands[value.0] = Operand::Variable(variable);
        self.borrowed.push(value);
    }

    fn forget_values(&mut self) {
        self.borrowed.clear();
    }

    fn constant(&mut self, value: i64) -> Value {
        self.value(Operand::Constant(value))
    }

    fn unary(&mut self, operator: Unary, value: Value) -> Value {
        let value = self.operand(value);
        self.result(|to| Instruction::Unary { to, operator, value })
    }

    fn binary(&mut self, operator: Binary, left: Value, right: Value) -> Value {
        let (left, mut right) = (self.operand(left), self.operand(right));
        if let Binary::DivideUnsigned = operator {
            right = Operand::Variable(self.in_variable(right));
        }
        let relation = match operator {
            Binary::Equal => Relation::Equal,
            Binary::Unequal => Relation::Unequal,
            Binary::Less => Relation::Less,
            Binary::AtMost => Relation::AtMost,
            Binary::LessUnsigned => Relation::Below,
            _ => return self.result(|to| Instruction::Binary { to, operator, left, right, status: None }),
        };
        self.result(|to| Instruction::Flag { to, condition: Condition::new(relation, left, right) })
    }

    fn overflowing(&mut self, operator: Overflowing, left: Value, right: Value) -> [Value; 2] {
        let operator = match operator {
            Overflowing::Add => Binary::Add,
            Overflowing::Subtract => Binary::Subtract,
            Overflowing::Multiply => Binary::Multiply,
        };
        [self.binary(operator, left, right), OVERFLOWED]
    }

    fn wide_product(&mut self, left: Value, right: Value) -> [Value; 2] {
        [Binary::MultiplyHigh, Binary::Multiply].map(|operator| self.binary(operator, left, right))
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let [condition, yes, no] = [condition, yes, no].map(|value| self.operand(value));
        self.result(|to| Instruction::Select { to, condition: Condition::not_zero(condition), yes, no })
    }

    fn load(&mut self, address: Address<Value>) -> Value {
        let from = Operand::Word(self.word(address));
        self.result(|to| Instruction::Copy { to, from })
    }

    fn store(&mut self, address: Address<Value>, value: Value) {
        let (word, value) = (self.word(address), self.operand(value));
        self.push(Instruction::Store { word, value });
    }

    fn open(&mut self, is_loop: bool) {
        let (start, was_cold) = (is_loop.then(|| self.new_block()), self.block().is_cold);
        self.open.push(OpenScope { start, end: None, was_cold });
        if let Some(start) = start {
            self.end_block(Instruction::Jump(start));
            self.start_block(start, was_cold);
        }
    }

    fn close(&mut self) {
        let OpenScope { start, end, was_cold } = self.open.pop().expect("a scope is open");
        if let Some(next) = start.or(end) {
            self.end_block(Instruction::Jump(next));
            let end = end.unwrap_or_else(|| self.new_block());
            self.start_block(end, was_cold);
        }
    }

    fn leave(&mut self, depth: usize) {
        let end = self.end_of(depth);
        self.end_block(Instruction::Jump(end));
        self.start_next_block();
    }

    fn leave_if(&mut self, condition: Value, when: bool, depth: usize) {
        let (condition, end, next) =
            (Condition::not_zero(self.operand(condition)), self.end_of(depth), self.new_block());
        let (condition, is_cold) = (if when { condition } else { condition.opposite() }, self.block().is_cold);
        self.end_block(Instruction::Branch { condition, yes: end, no: next });
        self.start_block(next, is_cold);
    }

    fn mark_cold(&mut self) {
        self.block().is_cold = self.current != 0;
    }

    /// Where no fight was seen to come, a loop is guessed to run a few times.
    fn expect(&mut self, times: u64) {
        const PASSES: f32 = 4.0;
        const MOST_LOOPS: usize = 5;
        let loops = self.open.iter().filter(|scope| scope.start.is_some()).take(MOST_LOOPS).count();
        self.times = times;
        self.block().weight = times as f32 + PASSES.powi(loops as i32 - MOST_LOOPS as i32);
    }

    fn expect_bool(&mut self, variable: Variable, share_true: f32) {
        self.function.shares_true.insert(variable, share_true);
    }

    fn call(&mut self, function: FunctionId) -> Value {
        self.result(|to| Instruction::Call { to, function })
    }

    fn call_helper(&mut self, helper: Helper, first: Value, second: Value) -> Value {
        let [first, second] = [first, second].map(|value| self.operand(value));
        self.result(|to| Instruction::Help { to, helper, first, second })
    }

    fn exit(&mut self, status: Value) {
        self.push(Instruction::Exit(self.operand(status)));
        self.start_next_block();
    }

    fn exit_if(&mut self, condition: Value, status: i64) {
        if condition.0 != OVERFLOWED.0 {
            return self.push(Instruction::ExitIf { condition: Condition::not_zero(self.operand(condition)), status });
        }
        let Some(Instruction::Binary { status: on_overflow, .. }) = self.block().instructions.last_mut() else {
            unreachable!("an overflow is tested at once")
        };
        *on_overflow = Some(status);
    }
}
