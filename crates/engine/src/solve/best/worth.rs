//! What the options of one state are worth, given the scores of the states that they lead to.

use super::game::{Game, Spot};
use crate::choices::Ban;
use crate::solve::graph::{Edges, NodeId};

/// Scores that differ by less than this share are equal, since rounding could have parted them.
const TOLERANCE: f64 = 1e-13;

pub fn is_equal(score: f64, other: f64) -> bool {
    (score - other).abs() <= TOLERANCE * score.max(other)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Highest,
    Lowest,
}

impl Aim {
    pub fn prefers(self, score: f64, other: f64) -> bool {
        !is_equal(score, other) && (score > other) == (self == Self::Highest)
    }

    #[inline]
    pub fn better(self, score: f64, other: f64) -> f64 {
        if self == Self::Highest { score.max(other) } else { score.min(other) }
    }
}

pub struct Worth<'a> {
    pub game: &'a Game,
    pub ban: Option<Ban>,
    pub scores: Vec<f64>,
    pub taken: Vec<u16>,
}

impl<'a> Worth<'a> {
    /// Only the endings have their scores yet. A node that has not been expanded has the score `unknown`.
    pub fn new(game: &'a Game, ban: Option<Ban>, unknown: f64) -> Self {
        let known = |spot: &Spot| match *spot {
            Spot::Ending(payoff) => game.score_of(payoff),
            _ => unknown,
        };
        Self { game, ban, scores: game.spots.iter().map(known).collect(), taken: vec![0; game.spots.len()] }
    }

    /// `None` where chance alone decides.
    #[inline]
    pub fn aim(&self, node: NodeId) -> Option<Aim> {
        let Spot::Choice { side, .. } = self.game.spots[node as usize] else { return None };
        Some(if side as usize == self.game.hero { Aim::Highest } else { Aim::Lowest })
    }

    /// The place and the edges of each option that is allowed. A node of chance has one.
    #[inline]
    pub fn options(&self, node: NodeId) -> impl Iterator<Item = (usize, Edges)> + use<'a> {
        let (game, ways) = (self.game, self.game.ways(node));
        let banned = self.ban.filter(|ban| {
            let is_its = |side: u32, decision: u32| (side as usize, decision as usize) == (ban.side, ban.decision);
            matches!(game.spots[node as usize], Spot::Choice { side, decision, .. } if is_its(side, decision))
                && ways.iter().any(|way| way.key != ban.key)
        });
        let allowed = ways.iter().enumerate().filter(move |(_, way)| banned.is_none_or(|ban| ban.key != way.key));
        allowed.map(|(place, way)| (place, way.edges)).chain(ways.is_empty().then(|| (0, game.graph.node(node).edges)))
    }

    pub fn edges_taken(&self, node: NodeId) -> Edges {
        self.game.edges_of(node, self.taken[node as usize])
    }

    #[inline]
    pub fn of(&self, edges: Edges) -> f64 {
        self.game.graph.edges_in(edges).map(|(target, chance)| chance * self.scores[target as usize]).sum()
    }

    /// The best score, and the first option that has it. That is the default, if it is as good as any.
    pub fn best(&self, node: NodeId) -> (f64, usize) {
        let aim = self.aim(node).unwrap_or(Aim::Highest);
        let scores: smallvec::SmallVec<[_; 8]> =
            self.options(node).map(|(place, edges)| (self.of(edges), place)).collect();
        let best = scores.iter().fold(scores[0].0, |best, &(score, _)| aim.better(best, score));
        (best, scores.iter().find(|&&(score, _)| is_equal(score, best)).map_or(0, |&(_, place)| place))
    }
}
