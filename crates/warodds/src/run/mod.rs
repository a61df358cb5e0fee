//! Does a job's numbered tasks, on threads or on a cluster.
//!
//! A [`plan`] says how, and a result keeps what was asked in an [`about`]. [`tasks`] is the one run loop. Its tasks are
//! the runs of one fight in [`fights`], or the points of a [`question`] in a [`survey`]. A survey can go to a
//! [`cluster`], where a [`worker`] reads the scenario from a [`parcel`] and answers the same question.
//! The points of a [`family`] share one program, and [`grouping`] says which those are.
//! [`solving`] holds the solver to its budget, and [`best`] finds the player for a side that plays best, of which each [`result`] tells.

pub(crate) mod about;
pub(crate) mod best;
pub(crate) mod checkpoints;
pub(crate) mod cluster;
pub(crate) mod family;
pub(crate) mod fights;
mod grouping;
pub(crate) mod parcel;
pub(crate) mod plan;
pub(crate) mod question;
pub(crate) mod result;
pub(crate) mod solving;
pub(crate) mod survey;
pub(crate) mod tasks;
pub(crate) mod worker;
