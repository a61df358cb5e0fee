//! Solves states that lead to each other and have matrix games among them: a stochastic game (Shapley, 1953).
//!
//! With one side's mixes fixed, what is left is a game of open choices, which `cycles` solves exactly. That gives what those
//! mixes make sure of. So any pair of mixes has bounds, and the search for good ones needs no proof of its own.
//!
//! The search is Newton's method: value both sides' mixes, and solve each matrix again. Where that does not settle, only the
//! hero's are fixed, which always gains (Hoffman and Karp). Where a side can stall, each `together` gets a small and then a
//! smaller chance to end in a draw, so that a side which is ahead prefers to get on.

use rustc_hash::FxHashMap;

use super::cycles;
use super::game::{Game, Spot, Way};
use super::mixing::{Lot, Table};
use super::together::Matrix;
use super::worth::{Aim, Worth};
use crate::solve::budget::{Abort, Budget, cost};
use crate::solve::graph::{Graph, Kind, NodeId, START, sink};

const CHANCES_TO_STOP: [f64; 13] = [0.0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12];
/// A chance below one of these may be only what the chance to stop has put there.
const TRACES: [f64; 3] = [0.0, 1e-2, 1e-4];
const NEWTON_STEPS: usize = 12;
const MOST_STEPS: usize = 60;
const SETTLED: f64 = 1e-14;
const NEAR_ENOUGH: f64 = 1e-11;

/// In a game with fixed mixes, the start leads to every member. These endings come next, and then the members.
const ENDINGS: [f64; 3] = [1.0, -1.0, 0.0];
const FIRST_MEMBER: NodeId = START + 1 + ENDINGS.len() as NodeId;

/// By member, the mixes of its matrix game, if it has one.
type Mixes = Vec<[Vec<f64>; 2]>;

/// By member, the score of a game with fixed mixes, and the place of the option taken at an open choice.
struct Outcome {
    scores: Vec<f64>,
    taken: Vec<u16>,
}

struct Cycle<'c, 'a> {
    worth: &'c mut Worth<'a>,
    members: &'c [NodeId],
    places: FxHashMap<NodeId, NodeId>,
    tables: Vec<Option<Table<'a>>>,
}

/// Gives the most by which a member's score may be off.
pub fn solve<'a>(
    (worth, matrices): (&mut Worth<'a>, &'a [Matrix]),
    members: &[NodeId],
    lots: &mut [Lot],
    budget: &mut Budget,
) -> Result<f64, Abort> {
    let tables = members.iter().map(|&node| Table::at(worth.game, matrices, node, worth.ban)).collect();
    let mut cycle = Cycle { worth, members, places: members.iter().copied().zip(FIRST_MEMBER..).collect(), tables };
    let mut mixes = cycle.mixes_for(&vec![0.5; members.len()], budget);
    let mut best: [Option<(Mixes, Outcome)>; 2] = [None, None];
    for stop in CHANCES_TO_STOP {
        let scores = cycle.search(&mut mixes, stop, budget)?;
        for (side, best) in best.iter_mut().enumerate() {
            let mut candidates = Vec::from(TRACES.map(|trace| without_traces(&mixes, side, &scores, trace)));
            candidates.dedup();
            for mixes in candidates {
                let sure = cycle.outcome(&mixes, [side == 0, side == 1], 0.0, budget)?;
                let total = |outcome: &Outcome| [1.0, -1.0][side] * outcome.scores.iter().sum::<f64>();
                if best.as_ref().is_none_or(|(_, best)| total(&sure) > total(best)) {
                    *best = Some((mixes, sure));
                }
            }
        }
        if let [Some((_, low)), Some((_, high))] = &best
            && distance(&low.scores, &high.scores) <= NEAR_ENOUGH
        {
            break;
        }
    }
    let [(rows, low), (columns, high)] = best.map(|best| best.expect("there is a first search"));
    for (place, &node) in members.iter().enumerate() {
        let own = if cycle.worth.aim(node) == Some(Aim::Lowest) { &high } else { &low };
        cycle.worth.taken[node as usize] = own.taken[place];
        cycle.worth.scores[node as usize] = low.scores[place].midpoint(high.scores[place]);
    }
    for ((table, [rows, _]), [_, columns]) in cycle.tables.iter().zip(rows).zip(columns) {
        table.iter().for_each(|table| table.deal(&[rows.clone(), columns.clone()], &cycle.worth.scores, lots));
    }
    Ok(distance(&low.scores, &high.scores))
}

/// A side that is not ahead may do best to stall, and the least chance of a plan that ends the stall would spoil that.
fn without_traces(mixes: &Mixes, side: usize, scores: &[f64], trace: f64) -> Mixes {
    let mut mixes = mixes.clone();
    for (mixes, _) in mixes.iter_mut().zip(scores).filter(|&(_, score)| [1.0, -1.0][side] * (score - 0.5) <= 1e-9) {
        let kept: f64 = mixes[side].iter().filter(|&&chance| chance >= trace).sum();
        if kept > 0.0 && mixes[side].iter().any(|&chance| chance > 0.0 && chance < trace) {
            mixes[side].iter_mut().for_each(|chance| *chance = if *chance < trace { 0.0 } else { *chance / kept });
        }
    }
    mixes
}

fn distance(some: &[f64], others: &[f64]) -> f64 {
    some.iter().zip(others).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

impl Cycle<'_, '_> {
    fn mixes_for(&mut self, scores: &[f64], budget: &mut Budget) -> Mixes {
        self.members.iter().zip(scores).for_each(|(&node, &score)| self.worth.scores[node as usize] = score);
        let solved = self.tables.iter().map(|table| table.as_ref().map(|table| table.solve(&self.worth.scores)));
        let solved = solved.inspect(|it| budget.work += it.as_ref().map_or(0, |it| cost::NODE + 4 * it.work));
        solved.map(|it| it.map(|it| it.mixes).unwrap_or_default()).collect()
    }

    /// Gives the scores that the mixes were last found for.
    fn search(&mut self, mixes: &mut Mixes, stop: f64, budget: &mut Budget) -> Result<Vec<f64>, Abort> {
        let mut last = vec![f64::INFINITY; self.members.len()];
        for step in 0..MOST_STEPS {
            let Outcome { scores, .. } = self.outcome(mixes, [true, step < NEWTON_STEPS], stop, budget)?;
            *mixes = self.mixes_for(&scores, budget);
            if distance(&scores, &last) <= SETTLED {
                break;
            }
            last = scores;
        }
        Ok(last)
    }

    /// Solves the game in which the sides that are `fixed` keep to their mixes.
    fn outcome(&self, mixes: &Mixes, fixed: [bool; 2], stop: f64, budget: &mut Budget) -> Result<Outcome, Abort> {
        let whole = self.worth.game;
        let mut game = Game::empty(Graph::new(whole.graph.base, 0), 0, 1.0);
        self.add_node(&mut game, None, [self.members.iter().map(|&node| (node, 1.0)).collect()], 0.0);
        for payoff in ENDINGS {
            game.graph.add_unlisted(0, Kind::Terminal, |_| ());
            game.spots.push(Spot::Ending(payoff));
        }
        for ((&node, table), mixes) in self.members.iter().zip(&self.tables).zip(mixes) {
            let Some(table) = table else {
                let options = self.worth.options(node).map(|(_, edges)| whole.graph.edges_in(edges).collect());
                self.add_node(&mut game, self.worth.aim(node), options, 0.0);
                continue;
            };
            // A side that is fixed has one option, which is its mix. One that is free has each of its plans.
            let [rows, columns] = [0, 1].map(|side| match fixed[side] {
                true => vec![Vec::from_iter(mixes[side].iter().copied().enumerate().filter(|&(_, it)| it > 0.0))],
                false => (0..mixes[side].len()).map(|plan| vec![(plan, 1.0)]).collect(),
            });
            let options =
                rows.iter().flat_map(|rows| columns.iter().map(move |columns| mixed_edges(table, rows, columns)));
            self.add_node(&mut game, Some(if fixed[0] { Aim::Lowest } else { Aim::Highest }), options, stop);
        }
        budget.spend(10 * cost::NODE + cost::LINK * game.graph.edge_count() as u64, &whole.graph, 0)?;
        let Worth { scores, taken, .. } = cycles::solve_all(&game, budget)?;
        let taken =
            self.members.iter().zip(&self.tables).zip(&taken[FIRST_MEMBER as usize..]).map(|((&node, table), &own)| {
                let place = table.is_none().then(|| self.worth.options(node).nth(own.into())).flatten();
                place.map_or(0, |(place, _)| place as u16)
            });
        Ok(Outcome { scores: scores[FIRST_MEMBER as usize..].to_vec(), taken: taken.collect() })
    }

    /// An edge that leaves the cycle becomes a win or a loss, in proportion to the score that it leads to.
    fn add_node(
        &self,
        game: &mut Game,
        aim: Option<Aim>,
        options: impl IntoIterator<Item = Vec<(NodeId, f64)>>,
        stop: f64,
    ) {
        let (graph, first_way) = (&mut game.graph, game.ways.len() as u32);
        let open = graph.open_edges();
        for edges in options {
            let (way, mut endings) = (graph.open_edges(), [0.0, 0.0, stop]);
            for (target, chance) in edges.into_iter().map(|(target, chance)| (target, chance * (1.0 - stop))) {
                let score = self.worth.scores[target as usize];
                match self.places.get(&target).copied().or((target == sink::LOST).then_some(target)) {
                    Some(own) => graph.lead_to(own, chance),
                    None => {
                        [endings[0], endings[1]] = [endings[0] + chance * score, endings[1] + chance * (1.0 - score)]
                    }
                }
            }
            (START + 1..).zip(endings).for_each(|(ending, chance)| graph.lead_to(ending, chance));
            game.ways.extend(aim.map(|_| Way { key: 0, edges: graph.close(way) }));
        }
        graph.add_unlisted(0, Kind::Inner, |_| ());
        graph.nodes.last_mut().expect("it has just been added").edges = graph.close(open);
        let choice = |aim| Spot::Choice {
            side: u32::from(aim == Aim::Lowest),
            decision: 0,
            ways: first_way..game.ways.len() as u32,
        };
        game.spots.push(aim.map_or(Spot::Chance, choice));
    }
}

/// Each plan comes with its chance.
fn mixed_edges(table: &Table, rows: &[(usize, f64)], columns: &[(usize, f64)]) -> Vec<(NodeId, f64)> {
    let mut edges = Vec::new();
    for (&(row, first), &(column, second)) in
        rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)))
    {
        edges.extend(table.edges([row, column]).map(|(target, chance)| (target, first * second * chance)));
    }
    edges
}
