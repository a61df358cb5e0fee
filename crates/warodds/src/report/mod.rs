//! Finished results made ready to read. Nothing here runs an engine.
//!
//! Each form has a module: [`terminal`], [`html`], [`json`], [`csv`], and the course's [`war`] lines. The first two have
//! a file for each result, and share their [`selection`] of figures, the rules' [`tables`], their [`wording`], what they say of
//! [`unfinished`] fights, a [`verdict`], [`assumptions`] and [`conditions`], and the look of their [`names`], [`numbers`], [`bins`] and [`board`].
//! They share the words of a [`plan`], and those for [`compare`], [`credit`], [`expect`], [`matrix`], [`rate`], [`rosters`] and [`tune`].
//! The workbench leads with the odds at a [`glance`].

mod assumptions;
mod bins;
pub(crate) mod board;
mod compare;
mod conditions;
mod credit;
pub(crate) mod csv;
mod expect;
pub(crate) mod glance;
pub(crate) mod html;
pub(crate) mod json;
mod matrix;
mod names;
mod numbers;
mod plan;
mod profile;
mod rate;
mod rosters;
mod selection;
mod tables;
mod tallies;
pub(crate) mod terminal;
mod tune;
mod unfinished;
mod verdict;
pub(crate) mod war;
mod wording;
