//! The choices that playouts have come to more than once, with how each option has done there.
//!
//! Options are picked by PUCT (Rosin, 2011), with the habits as its prior. A mean starts as that of the whole choice, so that a
//! few lucky playouts do not overturn a habit. Inside a `together` a side must mix, so there it goes by regret matching
//! (Lanctot, Lisý and Winands, 2013).

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::habits;
use crate::random::Stream;

/// This share of a prior is spread evenly over the options.
const EVEN_SHARE: f32 = 0.2;
/// The mean of the whole choice counts for this many playouts of an option.
const DOUBT: f32 = 8.0;

#[derive(Default)]
pub struct Tree {
    /// By a hash of the way there and the state, the branches of each choice.
    nodes: FxHashMap<u64, Range<usize>>,
    branches: Vec<Branch>,
}

struct Branch {
    prior: f32,
    visits: f32,
    rewards: f32,
    /// Only regret matching keeps this, and its present chance.
    regret: f32,
    chance: f32,
}

/// An option that a playout took.
pub struct Taken {
    pub place: usize,
    branch: usize,
    /// Those of its choice, if it was picked by regret matching.
    rivals: Range<usize>,
    /// Whether the choice was new to the tree, which grows by one in each playout.
    pub is_new: bool,
}

impl Tree {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.branches.clear();
    }

    fn add(&mut self, node: u64, likings: &[f32]) -> Range<usize> {
        let start = self.branches.len();
        for (chance, liking) in habits::chances(likings).into_iter().zip(likings) {
            let prior =
                if liking.is_finite() { chance + EVEN_SHARE * (1.0 / likings.len() as f32 - chance) } else { 0.0 };
            self.branches.push(Branch { prior, visits: 0.0, rewards: 0.0, regret: 0.0, chance: 0.0 });
        }
        self.nodes.insert(node, start..self.branches.len());
        start..self.branches.len()
    }

    /// The options must come in the same order at each visit.
    pub fn pick_blind(&mut self, node: u64, likings: impl FnOnce() -> habits::Likings, whim: &mut Stream) -> Taken {
        let known = self.nodes.get(&node).cloned();
        let rivals = known.clone().unwrap_or_else(|| self.add(node, &likings()));
        let branches = &mut self.branches[rivals.clone()];
        let total: f32 = branches.iter().map(|branch| branch.regret + branch.prior).sum();
        branches.iter_mut().for_each(|branch| branch.chance = (branch.regret + branch.prior) / total);
        let place = whim.pick(branches.iter().map(|branch| branch.chance.into()));
        Taken { place, branch: rivals.start + place, rivals, is_new: known.is_none() }
    }

    pub fn pick(&mut self, node: u64, likings: impl FnOnce() -> habits::Likings) -> Taken {
        let Some(range) = self.nodes.get(&node).cloned() else {
            let likings = likings();
            let (place, start) = (habits::favourite(&likings), self.add(node, &likings).start);
            return Taken { place, branch: start + place, rivals: 0..0, is_new: true };
        };
        let branches = &self.branches[range.clone()];
        let visits = branches.iter().map(|branch| branch.visits).sum::<f32>().max(1.0);
        let mean = branches.iter().map(|branch| branch.rewards).sum::<f32>() / visits;
        let promise = |branch: &Branch| {
            let estimate = (branch.rewards + DOUBT * mean) / (branch.visits + DOUBT);
            let curiosity = branch.prior * visits.sqrt() / (DOUBT + branch.visits);
            if branch.prior > 0.0 { estimate + curiosity } else { f32::NEG_INFINITY }
        };
        let place = habits::favourite(&branches.iter().map(promise).collect::<habits::Likings>());
        Taken { place, branch: range.start + place, rivals: 0..0, is_new: false }
    }

    pub fn reward(&mut self, taken: &Taken, reward: f64) {
        // An option that was not taken is guessed to have done as well as it usually does.
        let rivals = &mut self.branches[taken.rivals.clone()];
        let mean = (rivals.iter().map(|it| it.rewards).sum::<f32>() + reward as f32)
            / (rivals.iter().map(|it| it.visits).sum::<f32>() + 1.0);
        let guess = |place: usize, it: &Branch| match place == taken.place {
            true => reward as f32,
            false => (it.rewards + mean) / (it.visits + 1.0),
        };
        let expected: f32 = rivals.iter().enumerate().map(|(place, it)| it.chance * guess(place, it)).sum();
        for (place, rival) in rivals.iter_mut().enumerate().filter(|(_, rival)| rival.prior > 0.0) {
            rival.regret = (rival.regret + guess(place, rival) - expected).max(0.0);
        }
        let branch = &mut self.branches[taken.branch];
        branch.visits += 1.0;
        branch.rewards += reward as f32;
    }
}
