//! Holds this back end to Cranelift, on random functions with far more live values than there are registers.
#![allow(unsafe_code)]

use crate::compile::backend::{Address, Backend, Binary, Helper, Overflowing, Region, Unary};
use crate::compile::cranelift::{self, Code, Optimisation};
use crate::program::op::FunctionId;
use crate::program::real::Real;
use crate::random::Stream;

const FUNCTIONS: usize = 4;
const WORDS: usize = 64;
const GOES_ON: i64 = -1;
const NUMBERS: [i64; 12] = [0, 1, -1, 7, 63, 64, 127, 128, -129, 1 << 31, (1 << 32) + 5, i64::MIN];

struct Writer<'a, B: Backend> {
    to: &'a mut B,
    stream: Stream,
    function: usize,
    variables: Vec<B::Variable>,
}

/// One seed in eight has a frame of several pages.
fn write(seed: u64, function: usize, to: &mut impl Backend) {
    let count = if seed % 8 == 7 { 1200 } else { 2 + seed % 40 };
    let variables = Vec::from_iter((0..count).map(|_| to.variable()));
    let mut writer = Writer { to, stream: Stream::new(seed, function as u64), function, variables };
    writer.block(0, 30);
    let mut sum = writer.to.constant(0);
    for &variable in &writer.variables {
        let (value, factor) = (writer.to.get(variable), writer.to.constant(31));
        let scaled = writer.to.binary(Binary::Multiply, sum, factor);
        sum = writer.to.binary(Binary::Add, scaled, value);
    }
    writer.to.store(Address { region: Region::Engine, start: function, index: None }, sum);
    let status = writer.to.constant(GOES_ON);
    writer.to.exit(status);
}

impl<B: Backend> Writer<'_, B> {
    fn below(&mut self, count: usize) -> usize {
        self.stream.below(count as i64) as usize
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }

    fn variable(&mut self) -> B::Variable {
        let place = self.below(self.variables.len());
        self.variables[place]
    }

    fn with(&mut self, operator: Binary, left: B::Value, right: i64) -> B::Value {
        let right = self.to.constant(right);
        self.to.binary(operator, left, right)
    }

    fn address(&mut self, region: Region) -> Address<B::Value> {
        let index = (self.below(2) == 0).then(|| self.value(3));
        let index = index.map(|index| self.with(Binary::And, index, WORDS as i64 / 2 - 1));
        Address { region, start: self.below(WORDS / 2), index }
    }

    fn value(&mut self, depth: usize) -> B::Value {
        use Binary::*;
        const ORDINARY: [Binary; 19] = [
            Add,
            Subtract,
            Multiply,
            MultiplyHigh,
            And,
            AndNot,
            Or,
            Xor,
            ShiftLeft,
            ShiftRight,
            ShiftRightSigned,
            Min,
            MinUnsigned,
            Max,
            Equal,
            Unequal,
            Less,
            AtMost,
            LessUnsigned,
        ];
        let kind = self.below(if depth >= 3 { 3 } else { 16 });
        if kind < 4 {
            return self.leaf(kind);
        }
        let [left, right] = [0, 1].map(|_| self.value(depth + 1));
        match kind {
            4 => {
                let operator = self.pick(&[Unary::CountOnes, Unary::LeadingZeros, Unary::TrailingZeros]);
                self.to.unary(operator, left)
            }
            5 => {
                let divisor = self.with(Max, right, 1);
                self.to.binary(DivideUnsigned, left, divisor)
            }
            6 | 7 => {
                let condition = self.value(depth + 1);
                self.to.select(condition, left, right)
            }
            8 => {
                let [high, low] = self.to.wide_product(left, right);
                self.to.binary(Xor, high, low)
            }
            9 if self.below(4) == 0 => {
                let [left, right] = [left, right].map(|value| self.with(And, value, 0xffff));
                let helper = self.pick(&[Helper::Gcd, Helper::Ratio, Helper::Real(Real::OfFraction)]);
                self.to.call_helper(helper, left, right)
            }
            _ => {
                let operator = self.pick(&ORDINARY);
                self.to.binary(operator, left, right)
            }
        }
    }

    fn leaf(&mut self, kind: usize) -> B::Value {
        match kind {
            0 => {
                let number = self.pick(&NUMBERS);
                self.to.constant(number)
            }
            1 | 2 => {
                let variable = self.variable();
                self.to.get(variable)
            }
            _ => {
                let region = self.pick(&[Region::Engine, Region::Data]);
                let address = self.address(region);
                self.to.load(address)
            }
        }
    }

    /// Bools within bools, with hints that are mostly wrong. Now and then a variable changes while one is worked out.
    fn condition(&mut self, depth: usize) -> B::Value {
        let kind = if depth >= 3 { 0 } else { self.below(7) };
        let [left, right] = [0, 1].map(|_| if kind == 0 { self.value(2) } else { self.condition(depth + 1) });
        let (fixed, flag) = (self.pick(&[0, 1]), self.to.variable());
        let fixed = self.to.constant(fixed);
        if self.below(8) == 0 {
            let variable = self.variable();
            self.to.set(variable, fixed);
        }
        let value = match kind {
            0 => self.to.binary(Binary::Less, left, right),
            1 | 2 => self.to.binary(Binary::And, left, right),
            3 => self.to.binary(Binary::Or, left, right),
            4 => self.to.select(left, right, fixed),
            5 => self.to.select(left, fixed, right),
            _ => self.with(Binary::Equal, left, 0),
        };
        let share = self.pick(&[0.0, 0.5, 1.0]);
        self.to.expect_bool(flag, share);
        self.to.set(flag, value);
        self.to.get(flag)
    }

    fn block(&mut self, depth: usize, length: usize) {
        for _ in 0..length {
            self.statement(depth);
            self.to.forget_values();
        }
    }

    fn statement(&mut self, depth: usize) {
        let (value, variable) = (self.value(0), self.variable());
        match self.below(if depth >= 3 { 10 } else { 13 }) {
            0..=4 => self.to.set(variable, value),
            // The old value of a variable is still used after it has been set.
            5 => {
                let (old, other) = (self.to.get(variable), self.variable());
                self.to.set(variable, value);
                self.to.set(other, old);
            }
            6 | 7 => {
                let region = if self.function == 0 && self.below(3) == 0 { Region::Counters } else { Region::Engine };
                let address = self.address(region);
                self.to.store(address, value);
            }
            8 => self.checked(value, variable),
            9 if self.function + 1 < FUNCTIONS => {
                let callee = self.function + 1 + self.below(FUNCTIONS - self.function - 1);
                let status = self.to.call(FunctionId(callee as u32));
                let sum = self.to.binary(Binary::Add, status, value);
                self.to.set(variable, sum);
            }
            10 => self.repeat(depth),
            11 | 12 => {
                let (when, times) = (self.below(2) == 0, self.below(100) as u64);
                self.to.open(false);
                let value = if self.below(2) == 0 { value } else { self.condition(0) };
                self.to.leave_if(value, when, 0);
                self.to.expect(times);
                if times < 25 {
                    self.to.mark_cold();
                }
                self.block(depth + 1, 4);
                self.to.close();
            }
            _ => {}
        }
    }

    /// The operands are cut down, so that few overflow.
    fn checked(&mut self, left: B::Value, variable: B::Variable) {
        let (right, bits) = (self.value(2), self.pick(&[1, 31, 33, 40, 40, 40]));
        let [left, right] = [left, right].map(|value| self.with(Binary::ShiftRightSigned, value, bits));
        let operator = self.pick(&[Overflowing::Add, Overflowing::Subtract, Overflowing::Multiply]);
        let ([result, overflowed], status) = (self.to.overflowing(operator, left, right), self.below(5) as i64);
        self.to.exit_if(overflowed, status);
        self.to.set(variable, result);
        let is_rare = self.with(Binary::Equal, result, 7);
        self.to.exit_if(is_rare, 1 << 40);
    }

    fn repeat(&mut self, depth: usize) {
        let (left, passes) = (self.to.variable(), self.to.constant(2));
        self.to.set(left, passes);
        self.to.open(true);
        let count = self.to.get(left);
        let fewer = self.with(Binary::Add, count, -1);
        self.to.set(left, fewer);
        self.to.leave_if(count, false, 0);
        self.block(depth + 1, 4);
        self.to.close();
    }
}

/// Its status, and the memory and the counters that it leaves.
fn run(code: &Code, seed: u64) -> (i64, Vec<i64>, Vec<i64>) {
    let mut stream = Stream::new(seed, u64::MAX);
    let mut words = || Vec::from_iter((0..WORDS).map(|_| stream.word() as i64 >> stream.below(64)));
    let (mut memory, data, mut counters) = (words(), words(), words());
    // SAFETY: both back ends make functions of this signature. Every index is masked, and no helper here takes the host.
    let status = unsafe {
        let fight: unsafe extern "C" fn(*mut i64, *const i64, usize, *mut i64) -> i64 =
            std::mem::transmute(code.address);
        fight(memory.as_mut_ptr(), data.as_ptr(), 0, counters.as_mut_ptr())
    };
    (status, memory, counters)
}

#[test]
fn random_functions_come_to_what_they_do_under_cranelift() {
    const SEEDS: u64 = 200;
    if !super::is_available() {
        return;
    }
    let mut finished = 0;
    for seed in 0..SEEDS {
        let own = Code::of_bytes(&super::machine_code(FUNCTIONS, |number, to| write(seed, number, to))).unwrap();
        let reference =
            cranelift::compile(Optimisation::None, FUNCTIONS, |number, to| write(seed, number, to)).unwrap();
        let expected = run(&reference, seed);
        assert_eq!(run(&own, seed), expected, "seed {seed}");
        finished += u64::from(expected.0 == GOES_ON);
    }
    assert!((SEEDS / 2..SEEDS).contains(&finished), "{finished} got to their end, and the rest left early");
}
