//! The totals that a point has come to so far. A search that gives it more runs goes on from those.

use std::sync::{Mutex, PoisonError};

use warodds_engine::sample::Totals;

/// Fewer runs cost less to fight again than to keep for every candidate.
const FEWEST_KEPT: u64 = 200;

/// Each is of the first runs of a seed. They are just what fighting those again would give, so no result depends on them.
#[derive(Default)]
pub(crate) struct Checkpoints(Mutex<Vec<(u64, Totals)>>);

impl Checkpoints {
    pub fn keep(&self, seed: u64, totals: &Totals) {
        if totals.runs >= FEWEST_KEPT {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).push((seed, totals.clone()));
        }
    }

    /// Takes `totals` as far towards `end` runs as has been fought before.
    pub fn advance(&self, seed: u64, totals: &mut Totals, end: u64) {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let ahead = kept.iter().filter(|(own, kept)| *own == seed && (totals.runs + 1..=end).contains(&kept.runs));
        if let Some((_, furthest)) = ahead.max_by_key(|(_, kept)| kept.runs) {
            *totals = furthest.clone();
        }
    }
}
