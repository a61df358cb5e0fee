//! Solves a set of states that lead to each other, by removing them one at a time.
//!
//! Removing k sends what went i → k on to each j, with p(i,k) p(k,j) / s(k), where s(k) is the chance of leaving k.
//! As in the method of Grassmann, Taksar and Heyman, s(k) is the sum of k's other edges and not 1 - p(k,k). Nothing
//! is subtracted, so a cycle that is left once in 10^12 passes keeps its digits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Abort, Budget, cost};
use super::graph::{Edges, Graph, NodeId};

type Links = Vec<(u32, f64)>;

/// Hash order differs between platforms, and the last digits of a sum would differ with it.
fn in_order(links: impl IntoIterator<Item = (u32, f64)>) -> Links {
    let mut links: Links = links.into_iter().collect();
    links.sort_unstable_by_key(|&(member, _)| member);
    links
}

struct Pivot {
    member: u32,
    leaving: f64,
    incoming: Links,
    outgoing: Links,
}

pub struct Elimination {
    pivots: Vec<Pivot>,
    /// How many links the pivots hold.
    pub size: usize,
}

impl Elimination {
    /// `members` are the edges of each. `place` gives a node's place among them, if it is one. Each must lead out of them in
    /// the end.
    pub fn new(
        graph: &Graph,
        members: &[Edges],
        place: impl Fn(NodeId) -> Option<u32>,
        budget: &mut Budget,
    ) -> Result<Self, Abort> {
        let mut rows = vec![FxHashMap::<u32, f64>::default(); members.len()];
        let (mut columns, mut exits) = (vec![FxHashSet::<u32>::default(); members.len()], vec![0.0; members.len()]);
        for (from, &edges) in members.iter().enumerate() {
            for (target, chance) in graph.edges_in(edges) {
                match place(target) {
                    None => exits[from] += chance,
                    Some(to) if to as usize == from => {}
                    Some(to) => {
                        *rows[from].entry(to).or_default() += chance;
                        columns[to as usize].insert(from as u32);
                    }
                }
            }
        }
        // The member that makes the fewest new links goes first.
        let fill = |rows: &[FxHashMap<_, _>], columns: &[FxHashSet<_>], member: u32| {
            Reverse((rows[member as usize].len() as u64 * columns[member as usize].len() as u64, member))
        };
        let mut queue: BinaryHeap<_> = (0..members.len() as u32).map(|member| fill(&rows, &columns, member)).collect();
        let (mut pivots, mut links, mut size) = (Vec::new(), 0, 0);
        while let Some(Reverse((expected, member))) = queue.pop() {
            let current = fill(&rows, &columns, member);
            if current.0.0 > expected {
                queue.push(current);
                continue;
            }
            let outgoing = in_order(std::mem::take(&mut rows[member as usize]));
            let sources = std::mem::take(&mut columns[member as usize]).into_iter();
            let incoming = in_order(sources.filter_map(|from| Some((from, rows[from as usize].remove(&member)?))));
            let leaving = (exits[member as usize] + outgoing.iter().map(|(_, chance)| chance).sum::<f64>())
                .max(f64::MIN_POSITIVE.sqrt());
            for &(to, _) in &outgoing {
                columns[to as usize].remove(&member);
            }
            for &(from, chance) in &incoming {
                exits[from as usize] += chance / leaving * exits[member as usize];
                for &(to, onward) in outgoing.iter().filter(|&&(to, _)| to != from) {
                    *rows[from as usize].entry(to).or_insert_with(|| {
                        columns[to as usize].insert(from);
                        links += 1;
                        0.0
                    }) += chance / leaving * onward;
                }
            }
            size += incoming.len() + outgoing.len();
            budget.spend(cost::LINK * (4 + incoming.len() as u64 * outgoing.len() as u64), graph, 48 * links)?;
            pivots.push(Pivot { member, leaving, incoming, outgoing });
        }
        Ok(Self { pivots, size })
    }

    /// Turns what enters each member into how often it is visited: v = m + vP.
    pub fn visits(&self, values: &mut [f64]) {
        self.solve(values, |pivot| (&pivot.outgoing, &pivot.incoming));
    }

    /// Turns what each member gains by leaving at once into what it gains in the end: h = b + Ph.
    pub fn gains(&self, values: &mut [f64]) {
        self.solve(values, |pivot| (&pivot.incoming, &pivot.outgoing));
    }

    fn solve(&self, values: &mut [f64], links: impl Fn(&Pivot) -> (&Links, &Links)) {
        for pivot in &self.pivots {
            let passed_on = values[pivot.member as usize] / pivot.leaving;
            for &(other, chance) in links(pivot).0 {
                values[other as usize] += passed_on * chance;
            }
        }
        for pivot in self.pivots.iter().rev() {
            let returned: f64 = links(pivot).1.iter().map(|&(other, chance)| values[other as usize] * chance).sum();
            values[pivot.member as usize] = (values[pivot.member as usize] + returned) / pivot.leaving;
        }
    }
}
