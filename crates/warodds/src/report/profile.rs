//! The words and the rows of a profile.

use crate::common::text::{counted, grouped};
use crate::study::profile::result::{Profile, ProfilePart};

pub(super) const PART_TITLES: [&str; 6] = ["Function, handler or event", "own", "with calls", "calls", "size", "where"];
pub(super) const NOTE: &str =
    "Shares are of a fight's operations. Size is a part's own operations, over all its copies.";

impl Profile {
    pub(super) fn method(&self) -> String {
        format!("{}, seed {}", counted(self.runs, "run"), self.seed)
    }

    pub(super) fn summary(&self) -> String {
        let (work, size, memory) =
            (counted(self.work.round(), "operation"), counted(self.size, "operation"), counted(self.memory, "byte"));
        format!("A fight takes {work}. The program has {size}, and {memory} of state.")
    }

    pub(super) fn share(&self, work: f64) -> f64 {
        work / self.work.max(f64::MIN_POSITIVE)
    }

    pub(super) fn percent(&self, work: f64) -> String {
        format!("{:.1}%", 100.0 * self.share(work))
    }

    /// Under [`PART_TITLES`].
    pub(super) fn cells(&self, part: &ProfilePart) -> [String; 6] {
        let (calls, place) = (format!("{:.1}", part.calls), part.place.clone().unwrap_or_default());
        [part.name.clone(), self.percent(part.own_work), self.percent(part.work), calls, grouped(part.size), place]
    }
}
