//! What a code generator must be able to do. Every value is a 64-bit integer, and a condition is true unless it is 0.

use crate::program::op::{ArrayId, FunctionId};
use crate::program::real::Real;

#[derive(Clone, Copy)]
pub enum Unary {
    CountOnes,
    LeadingZeros,
    TrailingZeros,
}

/// Arithmetic wraps, a shift takes its count modulo 64, and a comparison gives 0 or 1.
#[derive(Clone, Copy)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// The high half of the unsigned product.
    MultiplyHigh,
    DivideUnsigned,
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
}

#[derive(Clone, Copy)]
pub enum Overflowing {
    Add,
    Subtract,
    Multiply,
}

/// Words in different regions never overlap, so each word must always be reached through the same one.
#[derive(Clone, Copy)]
pub enum Region {
    /// An array in the fight's memory.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "only Cranelift tells arrays apart"))]
    Array(ArrayId),
    /// The rest of that memory.
    Engine,
    /// The program's data, which never changes.
    Data,
    Counters,
}

/// The word `start + index`, counted from the start of the memory, the data or the counters.
#[derive(Clone, Copy)]
pub struct Address<Value> {
    pub region: Region,
    pub start: usize,
    pub index: Option<Value>,
}

/// What is too long to write inline. Each takes two values and gives one.
#[derive(Clone, Copy)]
pub enum Helper {
    Gcd,
    Root,
    /// Gives `i64::MIN`, which is never a ratio, on overflow.
    Ratio,
    /// Gives `i64::MIN` if it fails.
    Real(Real),
    /// Gives the fuel that a fight has after its tank refills it.
    Refill,
    /// A query of a group and its argument, the search for its leader, or a sort of a length that takes the random stream and gives it back. The
    /// number is its place among the operations that were called out.
    Op(usize),
}

/// Builds one function, which gives a status. Scopes nest, and are named by their depth from the innermost.
pub trait Backend {
    type Value: Copy;
    type Variable: Copy;

    /// It is 0 until it is set.
    fn variable(&mut self) -> Self::Variable;
    fn get(&mut self, variable: Self::Variable) -> Self::Value;
    fn set(&mut self, variable: Self::Variable, value: Self::Value);

    /// No value made so far will be used again.
    fn forget_values(&mut self) {}
    fn constant(&mut self, value: i64) -> Self::Value;
    fn unary(&mut self, operator: Unary, value: Self::Value) -> Self::Value;
    fn binary(&mut self, operator: Binary, left: Self::Value, right: Self::Value) -> Self::Value;
    /// The result, and a condition that says whether it overflowed. That must go straight to `exit_if`.
    fn overflowing(&mut self, operator: Overflowing, left: Self::Value, right: Self::Value) -> [Self::Value; 2];
    /// The high and the low half of the unsigned product.
    fn wide_product(&mut self, left: Self::Value, right: Self::Value) -> [Self::Value; 2];
    fn select(&mut self, condition: Self::Value, yes: Self::Value, no: Self::Value) -> Self::Value;

    fn load(&mut self, address: Address<Self::Value>) -> Self::Value;
    fn store(&mut self, address: Address<Self::Value>, value: Self::Value);

    /// The end of a loop goes back to its start.
    fn open(&mut self, is_loop: bool);
    fn close(&mut self);
    fn leave(&mut self, depth: usize);
    fn leave_if(&mut self, condition: Self::Value, when: bool, depth: usize);
    /// A hint that the code around here seldom runs.
    fn mark_cold(&mut self);
    /// A hint that the code around here ran so many times in a few fights.
    fn expect(&mut self, _times: u64) {}
    /// A promise that a variable is only ever 0 or 1, with a hint of how often it is 1.
    fn expect_bool(&mut self, _variable: Self::Variable, _share_true: f32) {}

    /// Gives the function's status.
    fn call(&mut self, function: FunctionId) -> Self::Value;
    fn call_helper(&mut self, helper: Helper, first: Self::Value, second: Self::Value) -> Self::Value;
    /// Ends the function.
    fn exit(&mut self, status: Self::Value);
    /// Ends the function on a condition that seldom holds.
    fn exit_if(&mut self, condition: Self::Value, status: i64);
}
