//! Turns the words of a log line or an error back into text.

use std::sync::Arc;

use warodds_lang::number::{self, Fraction};

/// One piece of a line, and how its words are to be read.
#[derive(Clone, Debug)]
pub enum Phrase {
    Text(String),
    Int,
    Number,
    Real,
    /// The word picks one of these.
    Name(Arc<[Arc<str>]>),
    /// The first word picks a notation, and the second is the modifier.
    Dice(Arc<[Arc<str>]>),
    /// It has no text.
    Sign(Sign),
}

/// What a replay is told of the map.
#[derive(Clone, Copy, Debug)]
pub enum Sign {
    /// A unit, and its cell or -1.
    Place,
    /// A unit, and its size.
    Size,
    /// A cell, and its tile.
    Tile,
    /// A cell that the next line is about.
    Marked,
}

impl Phrase {
    pub fn write(&self, [first, second]: [i64; 2], line: &mut String) {
        match self {
            Self::Text(text) => line.push_str(text),
            Self::Sign(_) => {}
            Self::Int => line.push_str(&first.to_string()),
            Self::Number => line.push_str(&number::show(Fraction::new(first.max(-i64::MAX), second.max(1)))),
            Self::Real => line.push_str(&number::show_real(super::real::value(first))),
            Self::Name(names) => line.push_str(&names[first as usize]),
            Self::Dice(notations) => line.push_str(&warodds_lang::dice::show(&notations[first as usize], second)),
        }
    }
}
