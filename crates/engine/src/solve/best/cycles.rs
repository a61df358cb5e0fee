//! Solves states that lead to each other, when all that lies beyond them has its score.
//!
//! Most cycles are soon left whatever is chosen. Then a few [`Sweeps`] find the scores and prove them.
//! The others are solved by strategy iteration (Hoffman and Karp): the hero changes its choices only for strictly better
//! ones, and its rival answers each change with its best. Each strategy is valued exactly, by elimination.

use super::game::{Game, Spot};
use super::sweeps::Sweeps;
use super::worth::{Aim, Worth, is_equal};
use crate::solve::budget::{Abort, Budget, cost};
use crate::solve::components::{Component, Ranking};
use crate::solve::elimination::Elimination;
use crate::solve::graph::{Edges, NodeId, START, sink};

/// The score of a fight with no end.
const ENDLESS: f64 = 0.5;

/// Solves a whole game whose choices are all open.
pub fn solve_all<'a>(game: &'a Game, budget: &mut Budget) -> Result<Worth<'a>, Abort> {
    let (mut worth, mut places) = (Worth::new(game, None, 0.0), vec![OUTSIDE; game.graph.nodes.len()]);
    for component in Ranking::of_choices(&game.graph, &[START], true, budget)? {
        solve(&mut worth, &component, &mut places, budget)?;
    }
    Ok(worth)
}

/// Solves one state, or some that lead to each other. `places` has [`OUTSIDE`] for each node, before and after.
#[inline]
pub fn solve(worth: &mut Worth, component: &Component, places: &mut [u32], budget: &mut Budget) -> Result<(), Abort> {
    match *component {
        Component::Single(node) if !matches!(worth.game.spots[node as usize], Spot::Unknown | Spot::Ending(_)) => {
            let (score, place) = worth.best(node);
            (worth.scores[node as usize], worth.taken[node as usize]) = (score, place as u16);
            budget.work += cost::PASS * (2 + worth.game.graph.targets(node).len() as u64);
            Ok(())
        }
        Component::Open(ref members) => Cycle::new(worth, members, places).solve(budget),
        _ => Ok(()),
    }
}

pub const OUTSIDE: u32 = u32::MAX;

struct Cycle<'c, 'a> {
    worth: &'c mut Worth<'a>,
    members: &'c [NodeId],
    /// For each node of the graph, its place among the members.
    places: &'c mut [u32],
    edges: u64,
}

impl<'c, 'a> Cycle<'c, 'a> {
    fn new(worth: &'c mut Worth<'a>, members: &'c [NodeId], places: &'c mut [u32]) -> Self {
        for (&node, place) in members.iter().zip(0..) {
            places[node as usize] = place;
        }
        let edges = members.iter().map(|&node| worth.game.graph.targets(node).len() as u64).sum();
        Self { worth, members, places, edges }
    }

    fn solve(mut self, budget: &mut Budget) -> Result<(), Abort> {
        let sweeps = Sweeps::new(self.worth, self.members, |node| self.place(node));
        let through_one = sweeps.through_one_state();
        let may_stall = through_one.is_none();
        let (scores, is_proved) = match through_one {
            Some(scores) => (scores, true),
            None => sweeps.close_in(|| self.spend_a_pass(budget))?,
        };
        for (&node, score) in self.members.iter().zip(scores) {
            self.worth.scores[node as usize] = score;
        }
        if !is_proved {
            self.iterate(budget)?;
        }
        self.take_first_of_equals();
        budget.work += 6 * cost::PASS * self.edges;
        if may_stall {
            self.make_progress(budget)?;
        }
        for &node in self.members {
            self.places[node as usize] = OUTSIDE;
        }
        Ok(())
    }

    fn place(&self, node: NodeId) -> Option<usize> {
        Some(self.places[node as usize]).filter(|&place| place != OUTSIDE).map(|place| place as usize)
    }

    fn spend_a_pass(&self, budget: &mut Budget) -> Result<(), Abort> {
        budget.spend(cost::PASS * self.edges, &self.worth.game.graph, 0)
    }

    fn take_first_of_equals(&mut self) {
        for &node in self.members {
            self.worth.taken[node as usize] = self.worth.best(node).1 as u16;
        }
    }

    fn iterate(&mut self, budget: &mut Budget) -> Result<(), Abort> {
        self.take_first_of_equals();
        loop {
            self.evaluate(budget)?;
            if !self.improve(Aim::Lowest, budget)? && !self.improve(Aim::Highest, budget)? {
                return Ok(());
            }
        }
    }

    /// Whether some edge leaves the cycle, or goes to a member that `leads_out`. What dice lose is no way out.
    fn has_way_out(&self, edges: Edges, leads_out: &[bool]) -> bool {
        let is_out = |target| self.place(target).map_or(target != sink::LOST, |place| leads_out[place]);
        self.worth.game.graph.edges_in(edges).any(|(target, _)| is_out(target))
    }

    /// Marks every member that `passes`, over and over until no more do.
    fn spread(
        &self,
        marks: &mut [bool],
        budget: &mut Budget,
        passes: impl Fn(NodeId, &[bool]) -> bool,
    ) -> Result<(), Abort> {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (place, &node) in self.members.iter().enumerate() {
                if !marks[place] && passes(node, marks) {
                    (marks[place], has_changed) = (true, true);
                }
            }
            self.spend_a_pass(budget)?;
        }
        Ok(())
    }

    fn mark_ways_out(&self, leads_out: &mut [bool], budget: &mut Budget) -> Result<(), Abort> {
        self.spread(leads_out, budget, |node, marks| self.has_way_out(self.worth.edges_taken(node), marks))
    }

    /// The scores of the options that are taken now.
    fn evaluate(&mut self, budget: &mut Budget) -> Result<(), Abort> {
        let mut leads_out = vec![false; self.members.len()];
        self.mark_ways_out(&mut leads_out, budget)?;
        let (mut numbers, mut leaving) = (vec![None; self.members.len()], Vec::new());
        for (place, &node) in self.members.iter().enumerate() {
            self.worth.scores[node as usize] = if leads_out[place] { 0.0 } else { ENDLESS };
            if leads_out[place] {
                numbers[place] = Some(leaving.len() as u32);
                leaving.push(node);
            }
        }
        let edges: Vec<_> = leaving.iter().map(|&node| self.worth.edges_taken(node)).collect();
        let mut scores: Vec<f64> = edges.iter().map(|&edges| self.worth.of(edges)).collect();
        Elimination::new(&self.worth.game.graph, &edges, |node| numbers[self.place(node)?], budget)?.gains(&mut scores);
        for (node, score) in leaving.into_iter().zip(scores) {
            self.worth.scores[node as usize] = score;
        }
        Ok(())
    }

    /// Changes the choices of one side where that is strictly better, and says whether it did.
    fn improve(&mut self, aim: Aim, budget: &mut Budget) -> Result<bool, Abort> {
        let mut has_changed = false;
        for &node in self.members {
            let (score, place) = self.worth.best(node);
            if self.worth.aim(node) == Some(aim) && aim.prefers(score, self.worth.of(self.worth.edges_taken(node))) {
                (self.worth.taken[node as usize], has_changed) = (place as u16, true);
            }
        }
        self.spend_a_pass(budget)?;
        if has_changed { Ok(true) } else { self.stall(aim, budget) }
    }

    /// The options of a node that keep its score.
    fn equals(&self, node: NodeId) -> impl Iterator<Item = (usize, Edges)> {
        self.worth
            .options(node)
            .filter(move |&(_, edges)| is_equal(self.worth.of(edges), self.worth.scores[node as usize]))
    }

    /// A side that is behind gains by a fight with no end, though no single step towards that looks better. This finds the
    /// states in which it can keep the fight going unless the other side gives something up, and has it do so.
    fn stall(&mut self, aim: Aim, budget: &mut Budget) -> Result<bool, Abort> {
        let is_behind = |&node: &NodeId| aim.prefers(ENDLESS, self.worth.scores[node as usize]);
        let mut must_end: Vec<bool> = self.members.iter().map(|node| !is_behind(node)).collect();
        self.spread(&mut must_end, budget, |node, marks| match self.worth.aim(node) {
            Some(own) if own == aim => self.equals(node).all(|(_, edges)| self.has_way_out(edges, marks)),
            // The rival answers a strategy of the hero's that is fixed, but the hero must allow for any answer.
            Some(Aim::Lowest) => self.equals(node).any(|(_, edges)| self.has_way_out(edges, marks)),
            _ => self.has_way_out(self.worth.edges_taken(node), marks),
        })?;
        let mut has_changed = false;
        for (place, &node) in self.members.iter().enumerate() {
            if !must_end[place]
                && self.worth.aim(node) == Some(aim)
                && self.has_way_out(self.worth.edges_taken(node), &must_end)
            {
                let staying = self.equals(node).find(|&(_, edges)| !self.has_way_out(edges, &must_end));
                (self.worth.taken[node as usize], has_changed) = (staying.map_or(0, |(place, _)| place as u16), true);
            }
        }
        Ok(has_changed)
    }

    /// Of equal options, some may go round for ever. A side that is ahead then takes one that leads out.
    fn make_progress(&mut self, budget: &mut Budget) -> Result<(), Abort> {
        let mut leads_out: Vec<bool> =
            self.members.iter().map(|&node| is_equal(self.worth.scores[node as usize], ENDLESS)).collect();
        loop {
            self.mark_ways_out(&mut leads_out, budget)?;
            let mut changes = Vec::new();
            for (place, &node) in self.members.iter().enumerate() {
                let is_ahead = |aim: Aim| aim.prefers(self.worth.scores[node as usize], ENDLESS);
                if !leads_out[place] && self.worth.aim(node).is_some_and(is_ahead) {
                    let leaving = self.equals(node).find(|&(_, edges)| self.has_way_out(edges, &leads_out));
                    changes.extend(leaving.map(|(place, _)| (node, place)));
                }
            }
            if changes.is_empty() {
                return Ok(());
            }
            for (node, place) in changes {
                self.worth.taken[node as usize] = place as u16;
            }
        }
    }
}
