//! Which values follow from which, and so what must be hidden.

use rustc_hash::FxHashSet;

use super::Sight;
use crate::diagnostic::Span;

/// A value, or the fact that some code runs.
pub type Node = usize;

/// What every read of a secret gives.
pub const SECRET: Node = 0;

#[derive(Default)]
pub struct Flow {
    /// How many nodes there are besides `SECRET`.
    pub nodes: usize,
    /// The second takes its value from the first.
    pub values: Vec<[Node; 2]>,
    /// The second only tells something of the first, as a roll does of its dice.
    pub hints: Vec<[Node; 2]>,
    pub rolls: Vec<Node>,
    /// Each with its place and its decision.
    pub choices: Vec<(Node, Span, usize)>,
    /// Each value that a secret is given, with the conditions that this happens under.
    pub secrets: Vec<(Node, Vec<Node>)>,
    /// What a function that may choose has in hand: an expression's address, its value, and that it is worked out at all.
    pub in_hand: Vec<(usize, [Node; 2])>,
}

impl Flow {
    pub fn node(&mut self, from: impl IntoIterator<Item = Node>) -> Node {
        self.nodes += 1;
        self.values.extend(from.into_iter().map(|from| [from, self.nodes]));
        self.nodes
    }

    /// For each node, whether some edges lead to it from any of `starts`.
    fn reached(&self, starts: impl Iterator<Item = Node>, edges: impl Iterator<Item = [Node; 2]>) -> Vec<bool> {
        let (mut next, mut reached) = (vec![Vec::new(); self.nodes + 1], vec![false; self.nodes + 1]);
        edges.for_each(|[from, to]| next[from].push(to));
        let mut open = Vec::from_iter(starts);
        while let Some(node) = open.pop() {
            reached[node] = true;
            open.append(&mut next[node]);
        }
        reached
    }

    pub fn sight(self) -> Sight {
        let values = || self.values.iter().copied();
        let unknowns = || self.rolls.iter().copied().chain(self.choices.iter().map(|&(node, ..)| node));
        // With `if left { u.spot = 1 }`, the secret is in the condition. With `if hit { u.card = draw(deck) }`, it is not.
        let is_uncertain = self.reached(unknowns().chain([SECRET]), values());
        let sources = self.secrets.iter().flat_map(|(value, conditions)| match is_uncertain[*value] {
            true => std::slice::from_ref(value),
            false => conditions,
        });
        let is_kept = self.reached(sources.copied(), values().map(|[from, to]| [to, from]));
        let hidden = unknowns().filter(|&node| is_kept[node]).chain([SECRET]);
        let is_veiled = self.reached(hidden, values().chain(self.hints.iter().copied()));
        let is_luck = self.reached(self.rolls.iter().copied(), values());

        let lucky = self.in_hand.iter().filter(|(_, [value, _])| is_luck[*value]);
        let mut shown = FxHashSet::from_iter(lucky.map(|&(expr, _)| expr));
        for (expr, _) in self.in_hand.iter().filter(|(_, nodes)| nodes.iter().any(|&node| is_veiled[node])) {
            shown.remove(expr);
        }
        let mut hidden_choices = Vec::new();
        for &(_, span, decision) in self.choices.iter().filter(|(node, ..)| is_kept[*node]) {
            hidden_choices.extend((!hidden_choices.contains(&(span, decision))).then_some((span, decision)));
        }
        Sight { shown, hidden_choices }
    }
}
