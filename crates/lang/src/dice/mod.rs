//! Dice as values. A dice expression is one distribution and a flat modifier.
//!
//! `notation` reads the text through a `cursor`, into a `value`. It hands each `term`, such as `4d6kh3`, on to be read, and
//! `pool` works out that term's `distribution`. A `group` does that for unlike dice. `labels` keeps the words in brackets.

mod cursor;
mod distribution;
mod group;
mod labels;
mod notation;
mod pool;
mod term;
mod value;

pub use distribution::Distribution;
pub use labels::Term;
pub use notation::doubled_inside;
pub use value::{Dice, MOST_TIMES, show};
