//! The back end's instructions as WebAssembly's. Each value goes to a local, which the browser's compiler then does away with.

use wasm_encoder::{BlockType, Function, InstructionSink, MemArg, MemArgTarget, ValType};

use super::products;
use crate::compile::backend::{Address, Backend, Binary, Helper, Overflowing, Region, Unary};
use crate::program::op::FunctionId;

/// The numbers of the parameters, which are the first locals.
const MEMORY: u32 = 0;
const DATA: u32 = 1;
const HOST: u32 = 2;
const COUNTERS: u32 = 3;
const PARAMETERS: u32 = 4;

/// The imported function comes before the program's.
const HELP: u32 = 0;
pub const FIRST_FUNCTION: u32 = 1;

/// What `help` is asked for. Any other number is that of an operation.
pub mod helper {
    pub const GCD: i32 = -1;
    pub const ROOT: i32 = -2;
    pub const RATIO: i32 = -3;
    pub const REFILL: i32 = -4;
    /// The operators on reals go down from here.
    pub const REAL: i32 = -5;
}

#[derive(Clone, Copy)]
pub enum Value {
    Constant(i64),
    Word(u32),
    /// A comparison's 32-bit result, which a branch takes as it is.
    Flag(u32),
}

#[derive(Default)]
pub struct Emitter {
    code: Vec<u8>,
    locals: Vec<ValType>,
    words: Spares,
    flags: Spares,
    /// Whether each open scope is a loop, which is a block with a loop inside.
    open: Vec<bool>,
}

/// Locals for values. They are used again, since compiling takes time with their number.
#[derive(Default)]
struct Spares {
    locals: Vec<u32>,
    taken: usize,
}

impl Spares {
    fn take(&mut self, ty: ValType, all: &mut Vec<ValType>) -> u32 {
        if self.taken == self.locals.len() {
            self.locals.push(PARAMETERS + all.len() as u32);
            all.push(ty);
        }
        self.taken += 1;
        self.locals[self.taken - 1]
    }
}

impl Emitter {
    pub fn finish(mut self) -> Function {
        self.ins().end();
        let mut function = Function::new_with_locals_types(self.locals);
        function.raw(self.code);
        function
    }

    fn ins(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }

    fn push(&mut self, value: Value) {
        match value {
            Value::Constant(value) => _ = self.ins().i64_const(value),
            Value::Word(local) => _ = self.ins().local_get(local),
            Value::Flag(local) => _ = self.ins().local_get(local).i64_extend_i32_u(),
        }
    }

    /// Pushes 32 bits that are not 0 if the condition is `when`.
    fn push_condition(&mut self, condition: Value, when: bool) {
        if let Value::Flag(local) = condition {
            self.ins().local_get(local);
        } else {
            self.push(condition);
            self.ins().i64_const(0).i64_ne();
        }
        if !when {
            self.ins().i32_eqz();
        }
    }

    fn pop_word(&mut self) -> Value {
        let local = self.words.take(ValType::I64, &mut self.locals);
        self.ins().local_set(local);
        Value::Word(local)
    }

    fn pop_flag(&mut self) -> Value {
        let local = self.flags.take(ValType::I32, &mut self.locals);
        self.ins().local_set(local);
        Value::Flag(local)
    }

    /// Pushes the base of an access, and gives the rest.
    fn locate(&mut self, Address { region, start, index }: Address<Value>) -> MemArg {
        self.ins().local_get(match region {
            Region::Array(_) | Region::Engine => MEMORY,
            Region::Data => DATA,
            Region::Counters => COUNTERS,
        });
        if let Some(index) = index {
            self.push(index);
            self.ins().i32_wrap_i64().i32_const(3).i32_shl().i32_add();
        }
        MemArg { offset: 8 * start as u64, align: 3, target: MemArgTarget::Memory(0), ordering: None }
    }

    /// The label of a scope's end.
    fn label(&self, depth: usize) -> u32 {
        self.open.iter().rev().take(depth + 1).map(|&is_loop| 1 + u32::from(is_loop)).sum::<u32>() - 1
    }

    fn compare(&mut self, operator: Binary) -> Value {
        match operator {
            Binary::Equal => _ = self.ins().i64_eq(),
            Binary::Unequal => _ = self.ins().i64_ne(),
            Binary::Less => _ = self.ins().i64_lt_s(),
            Binary::AtMost => _ = self.ins().i64_le_s(),
            Binary::LessUnsigned => _ = self.ins().i64_lt_u(),
            _ => unreachable!("no other operator compares"),
        }
        self.pop_flag()
    }
}

impl Backend for Emitter {
    type Value = Value;
    type Variable = u32;

    fn variable(&mut self) -> u32 {
        self.locals.push(ValType::I64);
        PARAMETERS + self.locals.len() as u32 - 1
    }

    fn get(&mut self, variable: u32) -> Value {
        self.ins().local_get(variable);
        self.pop_word()
    }

    fn set(&mut self, variable: u32, value: Value) {
        self.push(value);
        self.ins().local_set(variable);
    }

    fn forget_values(&mut self) {
        (self.words.taken, self.flags.taken) = (0, 0);
    }

    fn constant(&mut self, value: i64) -> Value {
        Value::Constant(value)
    }

    fn unary(&mut self, operator: Unary, value: Value) -> Value {
        self.push(value);
        match operator {
            Unary::CountOnes => _ = self.ins().i64_popcnt(),
            Unary::LeadingZeros => _ = self.ins().i64_clz(),
            Unary::TrailingZeros => _ = self.ins().i64_ctz(),
        }
        self.pop_word()
    }

    fn binary(&mut self, operator: Binary, left: Value, right: Value) -> Value {
        if let Binary::MultiplyHigh = operator {
            return products::high(self, left, right, matches!(right, Value::Constant(0..=0xffff_ffff)));
        }
        self.push(left);
        self.push(right);
        match operator {
            Binary::Add => _ = self.ins().i64_add(),
            Binary::Subtract => _ = self.ins().i64_sub(),
            Binary::Multiply => _ = self.ins().i64_mul(),
            Binary::DivideUnsigned => _ = self.ins().i64_div_u(),
            Binary::And => _ = self.ins().i64_and(),
            Binary::AndNot => _ = self.ins().i64_const(-1).i64_xor().i64_and(),
            Binary::Or => _ = self.ins().i64_or(),
            Binary::Xor => _ = self.ins().i64_xor(),
            Binary::ShiftLeft => _ = self.ins().i64_shl(),
            Binary::ShiftRight => _ = self.ins().i64_shr_u(),
            Binary::ShiftRightSigned => _ = self.ins().i64_shr_s(),
            Binary::Min | Binary::Max => {
                let [lesser, greater] = if let Binary::Min = operator { [left, right] } else { [right, left] };
                self.push(lesser);
                self.push(greater);
                self.ins().i64_lt_s().select();
            }
            Binary::MinUnsigned => {
                self.push(left);
                self.push(right);
                self.ins().i64_lt_u().select();
            }
            _ => return self.compare(operator),
        }
        self.pop_word()
    }

    fn overflowing(&mut self, operator: Overflowing, left: Value, right: Value) -> [Value; 2] {
        let (result, parts) = match operator {
            Overflowing::Multiply => {
                let product = self.binary(Binary::Multiply, left, right);
                return [product, products::overflowed(self, left, right, product)];
            }
            Overflowing::Add => {
                let sum = self.binary(Binary::Add, left, right);
                (sum, [sum, left, right])
            }
            Overflowing::Subtract => {
                let difference = self.binary(Binary::Subtract, left, right);
                (difference, [left, difference, right])
            }
        };
        // A sum has overflowed if its sign is that of neither term.
        let [first, second] = [1, 2].map(|term| self.binary(Binary::Xor, parts[0], parts[term]));
        let both = self.binary(Binary::And, first, second);
        [result, self.binary(Binary::Less, both, Value::Constant(0))]
    }

    fn wide_product(&mut self, left: Value, right: Value) -> [Value; 2] {
        [products::high(self, left, right, false), self.binary(Binary::Multiply, left, right)]
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.push(yes);
        self.push(no);
        self.push_condition(condition, true);
        self.ins().select();
        self.pop_word()
    }

    fn load(&mut self, address: Address<Value>) -> Value {
        let access = self.locate(address);
        self.ins().i64_load(access);
        self.pop_word()
    }

    fn store(&mut self, address: Address<Value>, value: Value) {
        let access = self.locate(address);
        self.push(value);
        self.ins().i64_store(access);
    }

    fn open(&mut self, is_loop: bool) {
        self.ins().block(BlockType::Empty);
        if is_loop {
            self.ins().loop_(BlockType::Empty);
        }
        self.open.push(is_loop);
    }

    fn close(&mut self) {
        if self.open.pop().expect("a scope is open") {
            self.ins().br(0).end();
        }
        self.ins().end();
    }

    fn leave(&mut self, depth: usize) {
        let label = self.label(depth);
        self.ins().br(label);
    }

    fn leave_if(&mut self, condition: Value, when: bool, depth: usize) {
        let label = self.label(depth);
        self.push_condition(condition, when);
        self.ins().br_if(label);
    }

    fn mark_cold(&mut self) {}

    fn call(&mut self, function: FunctionId) -> Value {
        // Only the fight itself counts, so the callee gets no counters.
        self.ins().local_get(MEMORY).local_get(DATA).local_get(HOST).i32_const(0).call(FIRST_FUNCTION + function.0);
        self.pop_word()
    }

    fn call_helper(&mut self, helper: Helper, first: Value, second: Value) -> Value {
        self.ins().local_get(HOST).local_get(MEMORY).i32_const(match helper {
            Helper::Gcd => helper::GCD,
            Helper::Root => helper::ROOT,
            Helper::Ratio => helper::RATIO,
            Helper::Real(operator) => helper::REAL - operator as i32,
            Helper::Refill => helper::REFILL,
            Helper::Op(number) => number as i32,
        });
        self.push(first);
        self.push(second);
        self.ins().call(HELP);
        self.pop_word()
    }

    fn exit(&mut self, status: Value) {
        self.push(status);
        self.ins().return_();
    }

    fn exit_if(&mut self, condition: Value, status: i64) {
        self.push_condition(condition, true);
        self.ins().if_(BlockType::Empty);
        self.exit(Value::Constant(status));
        self.ins().end();
    }
}
