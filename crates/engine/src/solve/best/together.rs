//! Makes a matrix game of each `together`.
//!
//! Inside the block a side sees only its own choices, so it might as well make them all as the block starts. Its *plan* is one
//! such series. The hero's plans are the rows and its rival's the columns, and each cell leads to the states past the block.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::game::{Game, Guise, Spot, Way};
use crate::program::Program;
use crate::solve::budget::{Abort, Budget, cost};
use crate::solve::flow::NEGLIGIBLE;
use crate::solve::graph::{Edges, Kind, NodeId, sink};

pub struct Matrix {
    /// How many plans each side has.
    pub sizes: [usize; 2],
    /// The game's steps that are its own.
    pub steps: Range<usize>,
    /// For each of those, its side and the plans that take it.
    pub plans: Box<[(usize, Range<usize>)]>,
}

/// What a side has chosen so far. Numbers 0 and 1 are the two sides' nothing, and the others follow the steps.
#[derive(Clone, Default)]
struct Series {
    /// The first choice that was met after it, and the series that its options make.
    next: Option<(NodeId, Range<usize>)>,
    plans: Range<usize>,
}

/// Some probability that leaves the block, given what each side has chosen.
struct Exit {
    series: [usize; 2],
    target: NodeId,
    chance: f64,
}

/// One pass through the states of a block.
struct Survey {
    first_step: usize,
    series: Vec<Series>,
    exits: Vec<Exit>,
    /// The probability that has come to each state in the queue. A loop can bring more after it has been passed on.
    waiting: FxHashMap<NodeId, f64>,
    queue: VecDeque<(NodeId, [usize; 2])>,
}

/// Does so for each one whose states have all been expanded.
pub fn tabulate(
    game: &mut Game,
    program: &Program,
    matrices: &mut Vec<Matrix>,
    budget: &mut Budget,
) -> Result<(), Abort> {
    for node in 0..game.spots.len() {
        let Spot::Opening(edges) = game.spots[node].clone() else { continue };
        let (first_step, series) = (game.steps.len(), vec![Series::default(); 2]);
        let mut survey =
            Survey { first_step, series, exits: Vec::new(), waiting: FxHashMap::default(), queue: VecDeque::new() };
        survey.pass_on(game, edges, 1.0, [0, 1]);
        if survey.finish(game, program, budget)? {
            matrices.push(survey.into_matrix(game, (node, matrices.len()), program, budget)?);
        }
    }
    Ok(())
}

impl Survey {
    fn pass_on(&mut self, game: &Game, edges: Edges, chance: f64, series: [usize; 2]) {
        for (target, share) in game.graph.edges_in(edges) {
            let (chance, is_known) = (chance * share, game.is_known(target));
            if is_known && (!game.veiled[target as usize] || game.graph.node(target).kind == Kind::Terminal) {
                self.exits.push(Exit { series, target, chance });
            } else if chance < NEGLIGIBLE {
                self.exits.push(Exit { series, target: sink::LOST, chance });
            } else {
                *self.waiting.entry(target).or_insert_with(|| {
                    self.queue.push_back((target, series));
                    0.0
                }) += chance;
            }
        }
    }

    /// Says whether it met only states that have been expanded.
    fn finish(&mut self, game: &mut Game, program: &Program, budget: &mut Budget) -> Result<bool, Abort> {
        while let Some((node, series)) = self.queue.pop_front() {
            let chance = self.waiting.remove(&node).expect("it is in the queue");
            budget.spend(cost::EDGE, &game.graph, (self.exits.len() * size_of::<Exit>()) as u64)?;
            let side = match game.spots[node as usize] {
                Spot::Unknown => return Ok(false),
                Spot::Choice { side, .. } => usize::from(side as usize != game.hero),
                // A round that starts here would be missed by the limit on rounds.
                _ if game.graph.node(node).kind == Kind::Gate => return Err(Abort::TooLarge),
                _ => {
                    self.pass_on(game, game.graph.node(node).edges, chance, series);
                    continue;
                }
            };
            if self.series[series[side]].next.is_none() {
                let new = self.series.len()..self.series.len() + game.ways(node).len();
                self.series.resize(new.end, Series::default());
                self.series[series[side]].next = Some((node, new));
                game.add_steps(node);
            }
            let (model, options) = self.series[series[side]].next.clone().expect("it has just been set");
            game.match_steps(program, [node, model], (self.first_step + options.start - 2) as u32)?;
            for way in game.way_numbers(node) {
                let mut after = series;
                after[side] = game.guises[way].step.expect("it has just been matched") as usize + 2 - self.first_step;
                self.pass_on(game, game.ways[way].edges, chance, after);
            }
        }
        Ok(true)
    }

    /// Numbers the plans that start with a series, from `first` on, and notes their side. Gives the next number.
    fn number_plans(&mut self, series: usize, first: usize, visit: &mut impl FnMut(usize, Range<usize>)) -> usize {
        let end = match self.series[series].next.clone() {
            Some((_, options)) => options.fold(first, |first, option| self.number_plans(option, first, visit)),
            None => first + 1,
        };
        self.series[series].plans = first..end;
        visit(series, first..end);
        end
    }

    fn into_matrix(
        mut self,
        game: &mut Game,
        (node, number): (usize, usize),
        program: &Program,
        budget: &mut Budget,
    ) -> Result<Matrix, Abort> {
        let mut plans = vec![(0, 0..0); self.series.len()];
        let sizes = [0, 1].map(|side| self.number_plans(side, 0, &mut |series, own| plans[series] = (side, own)));
        budget.afford((sizes[0] * sizes[1]) as u64)?;
        let mut edges = Vec::with_capacity(self.exits.len());
        for Exit { series, target, chance } in &self.exits {
            let [rows, columns] = series.map(|series| &self.series[series]);
            // A side that has a choice to come in one case and none in another could tell them apart.
            if let Some((choice, _)) = rows.next.as_ref().or(columns.next.as_ref()).filter(|_| *target != sink::LOST) {
                return Err(game.leak(program, *choice));
            }
            for row in rows.plans.clone() {
                edges.extend(columns.plans.clone().map(|column| (row * sizes[1] + column, *target, *chance)));
            }
        }
        edges.sort_by_key(|&(cell, target, _)| (cell, target));
        let (graph, first_way) = (&mut game.graph, game.ways.len() as u32);
        let open = graph.open_edges();
        for cell in edges.chunk_by(|a, b| a.0 == b.0) {
            let way = graph.open_edges();
            for alike in cell.chunk_by(|a, b| a.1 == b.1) {
                graph.push_edge(alike[0].1, alike.iter().map(|&(.., chance)| chance).sum());
            }
            game.ways.push(Way { key: 0, edges: graph.close(way) });
        }
        graph.nodes[node].edges = graph.close(open);
        game.guises.resize(game.ways.len(), Guise::default());
        game.spots[node] = Spot::Together { matrix: number as u32, ways: first_way..game.ways.len() as u32 };
        budget.spend(cost::NODE + cost::LINK * edges.len() as u64, &game.graph, game.bytes())?;
        Ok(Matrix { sizes, steps: self.first_step..game.steps.len(), plans: plans[2..].into() })
    }
}
