//! The public face of the layers, and their one edge with the system.
//!
//! [`host`] has the disk, the entropy and the number of cores. [`load`] reads scenarios through it, and [`options`] are
//! completed by it. [`questions`], [`testing`], [`tournament`], [`appraisal`], [`war`], [`check`], [`show`] and [`starter`] hand those to the
//! layers beneath, and [`reports`] joins each result to its forms. [`cluster`] is for the Python package, and [`workbench`] for
//! the browser, whose files lie on a [`desk`].

pub(crate) mod appraisal;
pub(crate) mod characters;
pub(crate) mod check;
pub mod cluster;
mod desk;
pub(crate) mod fights;
mod host;
pub(crate) mod listing;
pub(crate) mod load;
pub(crate) mod monsters;
pub(crate) mod options;
pub(crate) mod questions;
pub(crate) mod reports;
pub(crate) mod schema;
pub(crate) mod show;
pub(crate) mod starter;
pub(crate) mod testing;
pub(crate) mod tournament;
pub(crate) mod war;
pub mod workbench;
