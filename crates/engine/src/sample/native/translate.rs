//! Turns a program's instructions into Cranelift's.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, AliasRegionData, Block, BlockArg, Function, InstBuilder, MemFlagsData, Signature, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::{CUT_OFF, FINISHED, helpers};
use crate::program::bounds::Bounds;
use crate::program::op::{ArrayId, Draw, Op, Operator, Reg, SiteId};
use crate::program::{Instruction, Program, cell};
use crate::random::{INCREMENT, SCRAMBLE};

/// Arrays are told apart for alias analysis, up to this many.
const REGIONS: u32 = 200;

pub struct Translator<'a> {
    pub program: &'a Program,
    pub builder: FunctionBuilder<'a>,
    registers: Vec<Variable>,
    stream: Variable,
    fuel: Variable,
    rounds: Variable,
    /// The set of active units, while it fits one word.
    pub active: Option<Variable>,
    pub memory: Value,
    data: Value,
    program_address: Value,
    /// Takes the status, saves the counts and returns.
    exit: Block,
}

pub fn translate(program: &Program, function: &mut Function, config: TargetFrontendConfig) {
    let mut context = FunctionBuilderContext::new();
    let mut translator = Translator::new(program, FunctionBuilder::new(function, &mut context));
    translator.body();
    translator.builder.seal_all_blocks();
    translator.builder.finalize(config);
}

impl<'a> Translator<'a> {
    fn new(program: &'a Program, mut builder: FunctionBuilder<'a>) -> Self {
        let (entry, exit) = (builder.create_block(), builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.append_block_param(exit, I64);
        builder.switch_to_block(entry);
        let [memory, data, seed, program_address] = [0, 1, 2, 3].map(|place| builder.block_params(entry)[place]);
        let registers = program.registers.iter().map(|_| builder.declare_var(I64)).collect();
        let [stream, fuel, rounds, active] = [(); 4].map(|()| builder.declare_var(I64));
        builder.def_var(stream, seed);
        let given = builder.ins().load(I64, MemFlagsData::trusted(), memory, 8 * cell::FUEL as i32);
        for (variable, value) in [(rounds, 0), (active, program.memory[cell::ACTIVE])] {
            let value = builder.ins().iconst(I64, value);
            builder.def_var(variable, value);
        }
        builder.def_var(fuel, given);
        let active = (program.frame.roster.words() == 1).then_some(active);
        Self { program, builder, registers, stream, fuel, rounds, active, memory, data, program_address, exit }
    }

    fn body(&mut self) {
        let code = &self.program.code;
        let mut blocks: Vec<Option<Block>> = vec![None; code.len() + 1];
        for (at, instruction) in code.iter().enumerate() {
            let starts: &[usize] = match *instruction {
                Instruction::Jump(target) | Instruction::Branch { target, .. } => &[target as usize, at + 1],
                Instruction::Op(Op::Fail { .. }) => &[at + 1],
                _ => &[],
            };
            starts
                .iter()
                .for_each(|&start| blocks[start] = blocks[start].or_else(|| Some(self.builder.create_block())));
        }
        let block = |at: usize| blocks[at].expect("every target has a block");
        let mut open = true;
        for (at, instruction) in code.iter().enumerate() {
            if let Some(next) = blocks[at] {
                if open {
                    self.builder.ins().jump(next, &[]);
                }
                self.builder.switch_to_block(next);
            }
            open = false;
            match *instruction {
                Instruction::Jump(target) => drop(self.builder.ins().jump(block(target as usize), &[])),
                Instruction::Branch { condition, when, target } => {
                    let (condition, taken, other) = (self.get(condition), block(target as usize), block(at + 1));
                    let (yes, no) = if when { (taken, other) } else { (other, taken) };
                    self.builder.ins().brif(condition, yes, &[], no, &[]);
                }
                Instruction::Op(Op::Fail { site }) => self.fail(site.0.into()),
                Instruction::Halt => self.finish(),
                Instruction::Op(op) => {
                    self.op(op, at);
                    open = true;
                }
                Instruction::Enter { .. } => open = true,
            }
        }
        self.builder.switch_to_block(self.exit);
        self.builder.set_cold_block(self.exit);
        let status = self.builder.block_params(self.exit)[0];
        self.builder.ins().return_(&[status]);
    }

    fn finish(&mut self) {
        for (variable, cell) in [(self.rounds, cell::ROUNDS), (self.fuel, cell::FUEL)] {
            let value = self.builder.use_var(variable);
            self.builder.ins().store(MemFlagsData::trusted(), value, self.memory, 8 * cell as i32);
        }
        let status = self.constant(FINISHED);
        self.builder.ins().return_(&[status]);
    }

    fn fail(&mut self, status: i64) {
        self.builder.current_block().into_iter().for_each(|block| self.builder.set_cold_block(block));
        let status = self.constant(status);
        self.builder.ins().jump(self.exit, &[BlockArg::Value(status)]);
    }

    fn fail_if(&mut self, condition: Value, status: i64) {
        let (failed, fine) = (self.builder.create_block(), self.builder.create_block());
        self.builder.ins().brif(condition, failed, &[], fine, &[]);
        [failed, fine].into_iter().for_each(|block| self.builder.seal_block(block));
        self.builder.switch_to_block(failed);
        self.fail(status);
        self.builder.switch_to_block(fine);
    }

    pub fn bounds(&self, reg: Reg) -> Bounds {
        self.program.registers[reg.index()]
    }

    pub fn constant(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    pub fn get(&mut self, reg: Reg) -> Value {
        match self.bounds(reg).single() {
            Some(value) => self.constant(value),
            None => self.builder.use_var(self.registers[reg.index()]),
        }
    }

    pub fn compare(&mut self, condition: IntCC, left: Value, right: Value) -> Value {
        let flag = self.builder.ins().icmp(condition, left, right);
        self.builder.ins().uextend(I64, flag)
    }

    pub fn address(&mut self, base: Value, index: Value) -> Value {
        let offset = self.builder.ins().ishl_imm_u(index, 3);
        self.builder.ins().iadd(base, offset)
    }

    /// A cell of an array: its flags, address and offset.
    fn element(&mut self, array: ArrayId, index: Reg) -> (MemFlagsData, Value, i32) {
        let region = AliasRegionData { user_id: array.0 % REGIONS, description: "array".into() };
        let flags = MemFlagsData::trusted().with_alias_region(Some(self.builder.func.dfg.alias_regions.insert(region)));
        let start = self.program.cells(array).start;
        match self.bounds(index).single() {
            Some(index) => (flags, self.memory, 8 * (start + index as usize) as i32),
            None => {
                let index = self.get(index);
                (flags, self.address(self.memory, index), 8 * start as i32)
            }
        }
    }

    /// The word of the data at `start + index`.
    pub fn datum(&mut self, start: usize, index: Value) -> Value {
        let address = self.address(self.data, index);
        self.builder.ins().load(I64, MemFlagsData::trusted().with_readonly().with_can_move(), address, 8 * start as i32)
    }

    fn call(&mut self, function: *const (), arguments: &[Value]) -> Value {
        let mut signature = Signature::new(self.builder.func.signature.call_conv);
        (signature.params, signature.returns) = (vec![AbiParam::new(I64); arguments.len()], vec![AbiParam::new(I64)]);
        let (signature, function) = (self.builder.import_signature(signature), self.constant(function as i64));
        let call = self.builder.ins().call_indirect(signature, function, arguments);
        self.builder.inst_results(call)[0]
    }

    pub fn call_out(&mut self, at: usize, first: Value, second: Value) -> Value {
        let at = self.constant(at as i64);
        self.call(helpers::run_op as *const (), &[self.program_address, self.memory, at, first, second])
    }

    fn op(&mut self, op: Op, at: usize) {
        if let Some((value, to)) = self.result(op, at).zip(op.output()) {
            self.builder.def_var(self.registers[to.index()], value);
        }
    }

    fn result(&mut self, op: Op, at: usize) -> Option<Value> {
        match op {
            Op::Copy { from, .. } => return Some(self.get(from)),
            Op::Binary { operator, left, right, site, .. } => return Some(self.binary(operator, left, right, site)),
            Op::Select { condition, yes, no, .. } => {
                let [condition, yes, no] = [condition, yes, no].map(|reg| self.get(reg));
                return Some(self.builder.ins().select(condition, yes, no));
            }
            Op::Lookup { table, index, .. } => {
                let index = self.get(index);
                return Some(self.datum(self.program.tables[table.index()].start, index));
            }
            Op::Load { array, index, .. } => {
                let (flags, address, offset) = self.element(array, index);
                return Some(self.builder.ins().load(I64, flags, address, offset));
            }
            Op::Query { ask, group, argument, .. } => return Some(self.query(ask, group, argument, at)),
            Op::Draw { draw, .. } => return Some(self.draw(draw)),
            Op::NextRound { limit, .. } => {
                let (rounds, most) = (self.builder.use_var(self.rounds), self.constant(limit));
                let reached = if limit == i64::MAX {
                    self.constant(0)
                } else {
                    self.compare(IntCC::SignedGreaterThanOrEqual, rounds, most)
                };
                let next = self.builder.ins().iadd_imm_s(rounds, 1);
                let next = self.builder.ins().isub(next, reached);
                self.builder.def_var(self.rounds, next);
                return Some(reached);
            }
            Op::Store { array, index, value } => {
                let ((flags, address, offset), value) = (self.element(array, index), self.get(value));
                self.builder.ins().store(flags, value, address, offset);
            }
            Op::Tally { array, unit, amount, site } => {
                let ((flags, address, offset), amount) = (self.element(array, unit), self.get(amount));
                let old = self.builder.ins().load(I64, flags, address, offset);
                let (new, overflowed) = self.builder.ins().sadd_overflow(old, amount);
                self.fail_if(overflowed, site.0.into());
                self.builder.ins().store(flags, new, address, offset);
            }
            Op::SetActive { unit, active } => self.set_active(unit, active),
            Op::Sort(sort) => {
                let (len, stream) = (self.get(sort.len), self.builder.use_var(self.stream));
                let stream = self.call_out(at, len, stream);
                self.builder.def_var(self.stream, stream);
            }
            Op::Step { parts } => {
                let fuel = self.builder.use_var(self.fuel);
                let fuel = self.builder.ins().iadd_imm_s(fuel, -i64::from(parts));
                self.builder.def_var(self.fuel, fuel);
                let spent = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, 0);
                self.fail_if(spent, CUT_OFF);
            }
            Op::Discard { .. } | Op::Print { .. } | Op::Emit { .. } | Op::Fail { .. } => {}
        }
        None
    }

    fn at_least_one(&mut self, reg: Reg) -> Value {
        let (value, one) = (self.get(reg), self.constant(1));
        if self.bounds(reg).low >= 1 { value } else { self.builder.ins().smax(value, one) }
    }

    fn binary(&mut self, operator: Operator, left: Reg, right: Reg, site: Option<SiteId>) -> Value {
        let (a, b) = (self.get(left), self.get(right));
        let bools = [left, right].iter().all(|&reg| Bounds::BOOL.covers(self.bounds(reg)));
        if let Some(site) = site {
            let (value, overflowed) = match operator {
                Operator::Add => self.builder.ins().sadd_overflow(a, b),
                Operator::Subtract => self.builder.ins().ssub_overflow(a, b),
                Operator::Multiply => self.builder.ins().smul_overflow(a, b),
                _ => {
                    let parts = self.call(helpers::ratio as *const (), &[a, b]);
                    (parts, self.builder.ins().icmp_imm_s(IntCC::Equal, parts, i64::MIN))
                }
            };
            self.fail_if(overflowed, site.0.into());
            return value;
        }
        match operator {
            Operator::Add => self.builder.ins().iadd(a, b),
            Operator::Subtract => self.builder.ins().isub(a, b),
            Operator::Multiply => self.builder.ins().imul(a, b),
            Operator::FloorDivide => self.floor_divide(left, right),
            Operator::Modulo => {
                let (quotient, divisor) = (self.floor_divide(left, right), self.at_least_one(right));
                let whole = self.builder.ins().imul(quotient, divisor);
                self.builder.ins().isub(a, whole)
            }
            Operator::Gcd => self.call(helpers::gcd as *const (), &[a, b]),
            Operator::Ratio => self.call(helpers::ratio as *const (), &[a, b]),
            Operator::Min if bools => self.builder.ins().band(a, b),
            Operator::Max if bools => self.builder.ins().bor(a, b),
            Operator::Min => self.builder.ins().smin(a, b),
            Operator::Max => self.builder.ins().smax(a, b),
            Operator::Equal => self.compare(IntCC::Equal, a, b),
            Operator::Unequal => self.compare(IntCC::NotEqual, a, b),
            Operator::Less => self.compare(IntCC::SignedLessThan, a, b),
            Operator::AtMost => self.compare(IntCC::SignedLessThanOrEqual, a, b),
        }
    }

    /// For a negative `a`, floor(a / b) is !(!a / b), so one unsigned division serves both signs and cannot trap.
    fn floor_divide(&mut self, left: Reg, right: Reg) -> Value {
        let (value, divisor) = (self.get(left), self.at_least_one(right));
        let sign = if self.bounds(left).low >= 0 { self.constant(0) } else { self.builder.ins().sshr_imm_u(value, 63) };
        let size = self.builder.ins().bxor(value, sign);
        let quotient = self.builder.ins().udiv(size, divisor);
        self.builder.ins().bxor(quotient, sign)
    }

    /// As [`crate::random::Stream::word`].
    fn random_word(&mut self) -> Value {
        let (stream, increment, scramble) =
            (self.builder.use_var(self.stream), self.constant(INCREMENT as i64), self.constant(SCRAMBLE as i64));
        let stream = self.builder.ins().iadd(stream, increment);
        self.builder.def_var(self.stream, stream);
        let scrambled = self.builder.ins().bxor(stream, scramble);
        let (high, low) = (self.builder.ins().umulhi(stream, scrambled), self.builder.ins().imul(stream, scrambled));
        self.builder.ins().bxor(high, low)
    }

    fn draw(&mut self, draw: Draw) -> Value {
        let word = self.random_word();
        match draw {
            Draw::Below(count) => {
                let count = self.at_least_one(count);
                self.builder.ins().umulhi(word, count)
            }
            Draw::Chance(top, bottom) => {
                let (top, bottom) = (self.get(top), self.at_least_one(bottom));
                let drawn = self.builder.ins().umulhi(word, bottom);
                self.compare(IntCC::SignedLessThan, drawn, top)
            }
            Draw::Dice(dice) => self.dice(dice, word),
        }
    }

    /// As [`crate::random::Stream::dice`], with no table for one known uniform die.
    fn dice(&mut self, dice: Reg, word: Value) -> Value {
        let (program, known) = (self.program, self.bounds(dice).single().map(|dice| dice as usize));
        let [first, columns] = [0, 1].map(|half| match known {
            Some(dice) => self.constant(program.data[program.dice_start + 2 * dice + half]),
            None => {
                let dice = self.get(dice);
                let pair = self.builder.ins().iadd(dice, dice);
                self.datum(program.dice_start + half, pair)
            }
        });
        let column = self.builder.ins().umulhi(word, columns);
        if let Some(faces) = known.map(|dice| &program.frame.dice[dice]).filter(|faces| faces.is_uniform()) {
            return self.builder.ins().iadd_imm_s(column, faces.lowest());
        }
        let (rest, entry) = (self.builder.ins().imul(word, columns), self.builder.ins().imul_imm_s(column, 3));
        let entry = self.builder.ins().iadd(entry, first);
        let [threshold, below, above] = [0, 1, 2].map(|place| self.datum(program.dice_start + place, entry));
        let is_below = self.builder.ins().icmp(IntCC::UnsignedLessThan, rest, threshold);
        self.builder.ins().select(is_below, below, above)
    }
}
