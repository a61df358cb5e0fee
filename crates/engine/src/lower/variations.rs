//! Changes to a scenario, and what a layout keeps of them.

use std::ops::Range;
use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Diagnostic, Span};
use warodds_lang::types::{RecordId, Type};

use crate::program::bounds::Bounds;
use crate::program::vacancies::Vacancies;

/// The stats that some holders would have after one change.
pub type Change = Vec<(Holder, Datum)>;

/// What has stats.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    /// These are counted over all sides.
    Units(Range<usize>),
    Side(usize),
    Params,
    Record(RecordId, Arc<str>),
}

/// What is laid out beside a scenario. A probe takes each change alone, and each member of a family has several.
#[derive(Clone, Copy, Default)]
pub struct Variations<'v> {
    pub changes: &'v [Change],
    pub family: Option<&'v Membership>,
}

pub struct Membership {
    pub size: usize,
    /// By change, the members that have it.
    pub of_change: Vec<Vec<usize>>,
    pub vacancies: Option<Arc<Vacancies>>,
}

impl Variations<'_> {
    pub fn is_probe(&self) -> bool {
        self.family.is_none() && !self.changes.is_empty()
    }
}

/// The number of a change, and what it makes of some value.
pub type Other<'d> = (usize, &'d Datum);

#[derive(Clone, Debug)]
pub struct OpenWord {
    pub own: Bounds,
    /// For each change that alters it.
    pub others: Vec<(usize, Bounds)>,
}

/// A list that some changes take one item out of.
#[derive(Clone)]
pub struct Shortened {
    pub item: Type,
    /// Where it lies in the pool of its items.
    pub rows: Range<usize>,
    /// The row that each of those changes takes out.
    pub omitted: Vec<(usize, usize)>,
}

/// What the changes make of the holders that `is_it` accepts.
pub fn others<'d>(changes: &'d [Change], is_it: impl Fn(&Holder) -> bool) -> Vec<Other<'d>> {
    let all = changes.iter().enumerate().flat_map(|(number, change)| change.iter().map(move |part| (number, part)));
    all.filter(|(_, (holder, _))| is_it(holder)).map(|(number, (_, stats))| (number, stats)).collect()
}

/// What each of `others` has as part number `place`.
pub fn parts_at<'d>(others: &[Other<'d>], place: usize) -> Vec<Other<'d>> {
    others.iter().filter_map(|&(change, other)| Some((change, other.parts().get(place)?))).collect()
}

/// Equal stats often share their parts, and comparing all of those would be slow.
pub fn is_same(own: &Datum, other: &Datum) -> bool {
    matches!((own, other), (Datum::Parts(own), Datum::Parts(other)) if Arc::ptr_eq(own, other)) || own == other
}

/// What stops the lowering of a family. Nobody sees it.
pub fn unshareable() -> Diagnostic {
    Span::default().error("these fights cannot share a program")
}
