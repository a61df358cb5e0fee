//! Ranks states so that each comes after all that it leads to, with each cycle as one (Tarjan's algorithm).

use super::budget::{Abort, Budget};
use super::elimination::Elimination;
use super::graph::{Graph, Kind, NodeId, sink};

pub const UNRANKED: u32 = u32::MAX;

pub enum Component {
    Single(NodeId),
    Cycle(Box<(Vec<NodeId>, Elimination)>),
    /// Nothing leaves it, so all that enters belongs to this sink.
    Trap(Box<(Vec<NodeId>, NodeId)>),
    /// A cycle whose choices have yet to be made. Each member comes after those that it leads to, as far as a cycle allows.
    Open(Box<[NodeId]>),
}

impl Component {
    pub fn members(&self) -> &[NodeId] {
        match self {
            Self::Single(node) => std::slice::from_ref(node),
            Self::Cycle(cycle) => &cycle.0,
            Self::Trap(trap) => &trap.0,
            Self::Open(members) => members,
        }
    }
}

#[derive(Default)]
pub struct Ranking {
    /// Whether a new round is just another step. Otherwise gates take no rank.
    pub through_gates: bool,
    has_choices: bool,
    pub components: Vec<Component>,
    pub ranks: Vec<u32>,
    /// While a node is on the stack, its place there from 1.
    places: Vec<u32>,
    stack: Vec<NodeId>,
    /// With choices, those on the stack whose edges have all been followed, in that order.
    finished: Vec<NodeId>,
}

impl Ranking {
    pub fn new(through_gates: bool) -> Self {
        Self { through_gates, ..Self::default() }
    }

    /// The components that `roots` lead to, in a graph whose nodes may have the edges of several options.
    pub fn of_choices(
        graph: &Graph,
        roots: &[NodeId],
        through_gates: bool,
        budget: &mut Budget,
    ) -> Result<Vec<Component>, Abort> {
        let mut ranking = Self { has_choices: true, ..Self::new(through_gates) };
        ranking.grow(graph);
        ranking.extend(graph, roots, budget)?;
        Ok(ranking.components)
    }

    #[inline]
    pub fn passes(&self, kind: Kind) -> bool {
        kind != Kind::Sink && (self.through_gates || kind != Kind::Gate)
    }

    pub fn grow(&mut self, graph: &Graph) {
        self.ranks.resize(graph.nodes.len(), UNRANKED);
        self.places.resize(graph.nodes.len(), 0);
    }

    pub fn truncate(&mut self, components: usize) {
        for component in self.components.drain(components..) {
            for &node in component.members() {
                self.ranks[node as usize] = UNRANKED;
            }
        }
    }

    /// Ranks the expanded nodes that `roots` lead to. Says whether they lead to no others.
    pub fn extend(&mut self, graph: &Graph, roots: &[NodeId], budget: &mut Budget) -> Result<bool, Abort> {
        let mut complete = true;
        // Each node being visited, its next edge, and the lowest place on the stack that it is known to lead to.
        let mut path: Vec<(NodeId, usize, u32)> = Vec::new();
        for &root in roots {
            let mut found = Some(root).filter(|&root| self.ranks[root as usize] == UNRANKED && graph.is_expanded(root));
            complete &= graph.is_expanded(root);
            loop {
                if let Some(node) = found.take() {
                    self.stack.push(node);
                    self.places[node as usize] = self.stack.len() as u32;
                    path.push((node, 0, self.stack.len() as u32));
                }
                let Some((node, next, lowest)) = path.last_mut() else { break };
                for &target in &graph.targets(*node)[*next..] {
                    *next += 1;
                    match (self.ranks[target as usize], self.places[target as usize]) {
                        (UNRANKED, 0) if !self.passes(graph.node(target).kind) => {}
                        (UNRANKED, 0) if !graph.is_expanded(target) => complete = false,
                        (UNRANKED, 0) => {
                            found = Some(target);
                            break;
                        }
                        (UNRANKED, place) => *lowest = place.min(*lowest),
                        _ => {}
                    }
                }
                if found.is_none() {
                    let (node, edges, lowest) = (*node, *next, *lowest);
                    path.pop();
                    self.finished.extend(self.has_choices.then_some(node));
                    budget.work += 4 * edges as u64;
                    if lowest == self.places[node as usize] {
                        self.close(graph, lowest, budget)?;
                    } else if let Some((_, _, outer)) = path.last_mut() {
                        *outer = lowest.min(*outer);
                    }
                }
            }
        }
        Ok(complete)
    }

    /// Makes a component of the stack from place `first` on.
    fn close(&mut self, graph: &Graph, first: u32, budget: &mut Budget) -> Result<(), Abort> {
        let members = &self.stack[first as usize - 1..];
        let place = |node: NodeId| self.places[node as usize].checked_sub(first);
        let component = match *members {
            [node] if !graph.targets(node).contains(&node) => Component::Single(node),
            _ if self.has_choices => Component::Open(self.finished[self.finished.len() - members.len()..].into()),
            _ => {
                let mut exits = members
                    .iter()
                    .flat_map(|&node| graph.targets(node))
                    .filter(|&&target| place(target).is_none())
                    .peekable();
                let sink = if exits.peek().is_some() { sink::UNPROVED } else { sink::ENDLESS };
                if exits.all(|&target| target == sink::LOST) {
                    Component::Trap(Box::new((members.into(), sink)))
                } else {
                    let edges: Vec<_> = members.iter().map(|&node| graph.node(node).edges).collect();
                    Component::Cycle(Box::new((members.into(), Elimination::new(graph, &edges, place, budget)?)))
                }
            }
        };
        self.finished.truncate(self.finished.len().saturating_sub(members.len()));
        for node in self.stack.drain(first as usize - 1..) {
            (self.ranks[node as usize], self.places[node as usize]) = (self.components.len() as u32, 0);
        }
        self.components.push(component);
        Ok(())
    }

    /// For each node, its chance to finish. Everything must be ranked.
    pub fn finishing(&self, graph: &Graph) -> Vec<f64> {
        let mut chances = vec![0.0; graph.nodes.len()];
        chances[sink::FINISHED as usize] = 1.0;
        for component in &self.components {
            let at_once =
                |&node: &NodeId| graph.edges(node).map(|(target, chance)| chance * chances[target as usize]).sum();
            let mut own: Vec<f64> = component.members().iter().map(at_once).collect();
            if let Component::Cycle(cycle) = component {
                cycle.1.gains(&mut own);
            }
            for (&node, chance) in component.members().iter().zip(own) {
                chances[node as usize] = chance;
            }
        }
        chances
    }
}
