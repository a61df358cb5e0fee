//! The quick ways to solve a cycle, which pass over its states in order. Each says when it has not proved its answer.

use super::worth::{Aim, Worth};
use crate::solve::budget::Abort;
use crate::solve::graph::NodeId;

/// Bounds are swept on while this many sweeps shrink the gap between them enough.
const SWEEPS_IN_TEST: u32 = 8;
/// Up to this many states, elimination is so cheap that sweeps must be quick to beat it.
const SMALL: usize = 1000;

/// A cycle, in a form that is quick to pass over.
pub struct Sweeps {
    /// Each state's aim, and where its options end.
    states: Vec<(Aim, usize)>,
    options: Vec<Link>,
    /// The edges that stay in the cycle, each to the place of a state.
    inside: Vec<(usize, f64)>,
    /// Whether every edge goes to an earlier state or to the last.
    has_one_way_round: bool,
}

struct Link {
    /// What it gains by leaving the cycle at once, and the chance of that.
    gain: f64,
    leaving: f64,
    /// Where its edges end.
    end: usize,
}

/// How a state fares until the fight leaves the cycle or comes round to its last state.
#[derive(Clone, Copy)]
struct Lap {
    gain: f64,
    leaving: f64,
    returning: f64,
    /// The least chance of leaving that any choices give.
    least_leaving: f64,
}

impl Sweeps {
    pub fn new(worth: &Worth, members: &[NodeId], place: impl Fn(NodeId) -> Option<usize>) -> Self {
        let (mut states, mut options) = (Vec::with_capacity(members.len()), Vec::with_capacity(2 * members.len()));
        let (mut inside, mut has_one_way_round) = (Vec::with_capacity(8 * members.len()), true);
        for (own, &node) in members.iter().enumerate() {
            for (_, edges) in worth.options(node) {
                let (mut gain, mut leaving) = (0.0, 0.0);
                for (target, chance) in worth.game.graph.edges_in(edges) {
                    if let Some(target) = place(target) {
                        inside.push((target, chance));
                        has_one_way_round &= target < own || target == members.len() - 1;
                    } else {
                        gain += chance * worth.scores[target as usize];
                        leaving += chance;
                    }
                }
                options.push(Link { gain, leaving, end: inside.len() });
            }
            states.push((worth.aim(node).unwrap_or(Aim::Highest), options.len()));
        }
        Self { states, options, inside, has_one_way_round }
    }

    /// Gives each state in turn a new value: the `better` of its options' values.
    #[inline]
    fn sweep<T: Copy>(
        &self,
        values: &mut [T],
        start: impl Fn(&Link) -> T,
        add: impl Fn(T, f64, T) -> T,
        better: impl Fn(Aim, T, T) -> T,
    ) {
        let (mut option, mut edge) = (0, 0);
        for (place, &(aim, end)) in self.states.iter().enumerate() {
            let options = self.options[std::mem::replace(&mut option, end)..end].iter().map(|link| {
                let edges = &self.inside[std::mem::replace(&mut edge, link.end)..link.end];
                edges.iter().fold(start(link), |sum, &(target, chance)| add(sum, chance, values[target]))
            });
            values[place] = options.reduce(|best, other| better(aim, best, other)).expect("a state has an option");
        }
    }

    /// Most cycles are a round in which nothing happened, and so come round through one state. If that scores x, any other
    /// scores gain + returning × x by the choices that are best for x. Then x = gain / leaving at that state: Newton's method.
    pub fn through_one_state(&self) -> Option<Vec<f64>> {
        const MOST_STEPS: usize = 16;
        /// If any choices leave so seldom, the fight may as well stall.
        const SELDOM: f64 = 1e-9;
        const COMING_ROUND: Lap = Lap { gain: 0.0, leaving: 0.0, returning: 1.0, least_leaving: 0.0 };
        let (mut laps, last) = (vec![COMING_ROUND; self.states.len()], self.states.len() - 1);
        let mut x = self.first_guess();
        for _ in (0..MOST_STEPS).filter(|_| self.has_one_way_round) {
            let score = |lap: Lap| lap.gain + lap.returning * x;
            laps[last] = COMING_ROUND;
            self.sweep(
                &mut laps,
                |link| Lap { gain: link.gain, leaving: link.leaving, returning: 0.0, least_leaving: link.leaving },
                |sum, chance, next| Lap {
                    gain: sum.gain + chance * next.gain,
                    leaving: sum.leaving + chance * next.leaving,
                    returning: sum.returning + chance * next.returning,
                    least_leaving: sum.least_leaving + chance * next.least_leaving,
                },
                |aim, best, other| {
                    let lap = if aim.better(score(best), score(other)) == score(best) { best } else { other };
                    Lap { least_leaving: best.least_leaving.min(other.least_leaving), ..lap }
                },
            );
            if laps[last].least_leaving < SELDOM {
                return None;
            }
            let next = laps[last].gain / laps[last].leaving;
            if (next - x).abs() <= 4.0 * f64::EPSILON * next {
                return Some(laps.iter().map(|lap| lap.gain + lap.returning * next).collect());
            }
            x = next;
        }
        None
    }

    /// The mean score of the ways out of the last few states, which are the nearest to where the fight comes round.
    fn first_guess(&self) -> f64 {
        const OPTIONS: usize = 16;
        let nearest = self.options.iter().rev().take(OPTIONS);
        let (gain, leaving) = nearest.fold((0.0, 0.0), |sum, link| (sum.0 + link.gain, sum.1 + link.leaving));
        if leaving > 0.0 { gain / leaving } else { 0.5 }
    }

    /// Sweeps a lower and an upper bound towards each other. Gives the scores between them, and whether they met.
    pub fn close_in(&self, mut spend: impl FnMut() -> Result<(), Abort>) -> Result<(Vec<f64>, bool), Abort> {
        let (mut bounds, mut tested_gap) = (vec![[0.0, 1.0]; self.states.len()], self.states.len() as f64);
        let enough = if self.states.len() <= SMALL { 0.3 } else { 0.97 };
        let are_within =
            |bounds: &[[f64; 2]], share: f64| bounds.iter().all(|[low, high]| high - low <= share * high + 1e-30);
        for sweeps in 1.. {
            self.sweep(
                &mut bounds,
                |link| [link.gain; 2],
                |[low, high], chance, next| [low + chance * next[0], high + chance * next[1]],
                |aim, best, other| [aim.better(best[0], other[0]), aim.better(best[1], other[1])],
            );
            spend()?;
            if are_within(&bounds, 4.0 * f64::EPSILON) {
                break;
            }
            if sweeps % SWEEPS_IN_TEST == 0 {
                let gap: f64 = bounds.iter().map(|[low, high]| high - low).sum();
                if gap >= enough * std::mem::replace(&mut tested_gap, gap) {
                    break;
                }
            }
        }
        let scores = bounds.iter().map(|&[low, high]| if low == 0.0 { 0.0 } else { low.midpoint(high) });
        // Rounding can stop them just short of each other.
        Ok((scores.collect(), are_within(&bounds, 1e-14)))
    }
}
