//! Studies: the odds of many fights that differ a little.
//!
//! Each has a folder, and uses [`base`] but no other study. In the folder, `mod.rs` chooses the points and gathers their
//! answers, `question.rs` answers one point, here or on a worker, and `result.rs` has what a caller gets.
//! [`plan`] and [`expect`] have no points to share out, and so no question. [`assumptions`] adds to plain odds, with the
//! question of a sweep, and [`fights`] gives their single runs.

pub(crate) mod advise;
pub(crate) mod assumptions;
pub(crate) mod balance;
pub(crate) mod base;
pub(crate) mod compare;
pub(crate) mod credit;
pub(crate) mod expect;
pub(crate) mod fights;
pub(crate) mod matrix;
pub(crate) mod plan;
pub(crate) mod profile;
pub(crate) mod rate;
pub(crate) mod sweep;
pub(crate) mod teams;
pub(crate) mod tune;

use crate::run::worker::Known;

/// What each study can ask of a cluster.
pub(crate) const QUESTIONS: &[&[Known]] = &[
    base::QUESTIONS,
    base::effects::QUESTIONS,
    compare::QUESTIONS,
    credit::QUESTIONS,
    fights::QUESTIONS,
    matrix::QUESTIONS,
    rate::QUESTIONS,
    sweep::QUESTIONS,
    tune::QUESTIONS,
];
