//! Decides which calls to fill in, where a program would be too large with all of them.
//!
//! The rough lowering, which shares every call, is run for a few fights with a fixed seed. A call that those make often
//! is filled in, and the others go to a shared copy. So the code that takes the time is fitted to its arguments, and
//! the rest is lowered and compiled only once.

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::Span;

use crate::optimise::pack;
use crate::program::Purpose;
use crate::program::draft::Draft;
use crate::program::notes::CallId;
use crate::replay::Interpreter;

/// What it costs to make a call, in instructions. Filled in, it also loses about a quarter of its own.
const CALL_COST: f64 = 25.0;

/// Where a call is made, and the function. An event calls many from one place.
pub type CallSite = (Span, usize);

/// The places where a rough lowering makes calls. Their numbers are the notes of its code.
#[derive(Default)]
pub struct CallSites(FxHashMap<CallSite, u32>);

pub struct CallCounts {
    /// Over all the fights that were counted.
    by_site: FxHashMap<CallSite, f64>,
    work: f64,
    least_saving: f64,
    functions: Vec<Callee>,
}

#[derive(Clone, Copy, Default)]
struct Callee {
    /// Of its shared copy, without those that it calls.
    size: usize,
    sites: usize,
    calls: f64,
    /// Those from the places where they are too few to fill in.
    shared_calls: f64,
}

impl CallSites {
    pub fn note(&mut self, site: CallSite) -> CallId {
        let next = self.0.len() as u32;
        Some(*self.0.entry(site).or_insert(next))
    }
}

impl CallCounts {
    /// `sizes` are those of the rules' functions in `rough`.
    pub fn new(rough: Draft, CallSites(sites): CallSites, sizes: &[usize], least_saving: f64) -> Self {
        let (program, mut calls) = (pack(rough, Purpose::Trace), vec![0; sites.len()]);
        let work = Interpreter::rehearse(&program, |interpreter| std::mem::swap(&mut interpreter.calls, &mut calls));
        let by_site = sites.into_iter().map(|(site, number)| (site, calls[number as usize] as f64)).collect();
        let functions = sizes.iter().map(|&size| Callee { size, ..Callee::default() }).collect();
        let mut counts = Self { by_site, work: work as f64, least_saving, functions };
        for (&(_, function), &calls) in &counts.by_site {
            let is_shared = !counts.repays(function, calls);
            let callee = &mut counts.functions[function];
            callee.sites += 1;
            callee.calls += calls;
            callee.shared_calls += if is_shared { calls } else { 0.0 };
        }
        counts
    }

    fn repays(&self, function: usize, calls: f64) -> bool {
        let size = self.functions[function].size as f64;
        calls * (CALL_COST + size / 4.0) > self.least_saving * self.work * size
    }

    /// If a call is to be filled in, the share of its function's calls that the new copy gets.
    /// `share` is the same for the copy that makes the call.
    pub fn share_if_filled_in(&self, site: CallSite, share: f64, small_call: usize) -> Option<f64> {
        let (calls, callee) = (self.by_site.get(&site)? * share, self.functions[site.1]);
        let is_only_copy = callee.sites == 1 && share == 1.0 && calls > 0.0;
        (callee.size <= small_call || is_only_copy || self.repays(site.1, calls))
            .then_some(calls / callee.calls.max(1.0))
    }

    /// The share of a function's calls that go to its shared copy. It has some even if every place seems to repay a
    /// copy of its own, since those places are in copies that split their calls.
    pub fn share_if_shared(&self, function: usize) -> f64 {
        let Callee { calls, shared_calls, .. } = self.functions[function];
        (shared_calls / calls.max(1.0)).max(0.1)
    }
}
