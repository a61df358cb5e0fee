//! The rules language: text in, checked rules out, with a span in every error.
//!
//! [`parse`] reads one file. [`check`] joins files, each after those that it builds on, into [`rules::Rules`].
//! [`check_test`] does the same with one of their tests for a battle. [`check_formula`] checks a measure against those rules, and [`work_out`] gives the value of a formula in a stat.

mod check;
pub mod datum;
pub mod diagnostic;
pub mod dice;
mod lexer;
pub mod number;
mod operators;
pub mod order;
mod parser;
pub mod presentation;
mod renaming;
pub mod rules;
mod syntax;
pub mod types;

pub use check::{Cast, END_OF_TEST, Figure, Named, Surroundings, USAGE, check, check_formula, check_test, work_out};
pub use parser::{FORMAT, parse};
pub use renaming::renamed;
pub use syntax::{FixedRoll, Import, Module, Name, Test, TestPart};

/// A list with no room to spare. One that has grown has room for four items at least, and the trees of large rules have
/// thousands of lists with one large item.
fn fitted<T>(mut list: Vec<T>) -> Vec<T> {
    list.shrink_to_fit();
    list
}
