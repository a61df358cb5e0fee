//! The states met so far, and the chances of going from one to another.

use std::ops::Range;

use hashbrown::HashTable;

use super::lists::Lists;
use super::state::{Mark, Saved};

pub type NodeId = u32;

/// The targets of some edges, and their chances.
pub type EdgeLists<'a> = (&'a [NodeId], &'a [f64]);

/// The node that a fight starts at.
pub const START: NodeId = sink::COUNT as NodeId;

/// A graph that gets this far is likely to go much further.
const MANY_NODES: usize = 16_384;

/// Where probability ends up. These are the first nodes of every graph.
pub mod sink {
    pub const FINISHED: u32 = 0;
    /// Cut off from exploding dice, or too small to follow.
    pub const LOST: u32 = 1;
    pub const ENDLESS: u32 = 2;
    /// In a cycle whose only way out is lost probability.
    pub const UNPROVED: u32 = 3;
    pub const COUNT: usize = 4;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sink,
    /// A round is about to start.
    Gate,
    Inner,
    /// The fight, or the call being summarised, is over.
    Terminal,
}

/// Some edges that lie together: where their targets start and end, and where their chances start.
#[derive(Clone, Copy, Default)]
pub struct Edges {
    start: u32,
    end: u32,
    pub chances: u32,
}

impl Edges {
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// Some of these, with their chances where these have them.
    pub fn part(self, some: Self) -> Self {
        Self { chances: self.chances + (some.start - self.start), ..some }
    }
}

#[derive(Clone)]
pub struct Node {
    pub at: u32,
    pub kind: Kind,
    saved: Range<u32>,
    /// Empty until the node is expanded.
    pub edges: Edges,
    /// What is tallied on the way out of it, on average.
    rewards: Range<u32>,
}

struct Entry {
    fingerprint: [u64; 2],
    node: NodeId,
    /// The last edge that led here, so that a node's edges to one target merge.
    last_edge: u32,
}

pub struct Graph {
    /// What the saved states differ from.
    pub base: Mark,
    /// Where a state is terminal.
    pub end: usize,
    pub nodes: Vec<Node>,
    /// The places of the entries. Those are in the order that they were met, so the recent ones share the processor's cache.
    index: HashTable<u32>,
    entries: Vec<Entry>,
    pub saved: Vec<u8>,
    targets: Vec<NodeId>,
    chances: Lists<f64>,
    /// A cell of a tally, and an amount.
    rewards: Lists<(u32, f64)>,
    /// Where the rewards of the node that is being expanded start.
    first_reward: usize,
}

#[inline]
pub fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// The high half comes first. It is the better mixed, and serves as the hash.
#[inline]
fn halves(fingerprint: u128) -> [u64; 2] {
    [(fingerprint >> 64) as u64, fingerprint as u64]
}

impl Graph {
    pub fn new(base: Mark, end: usize) -> Self {
        let sink = Node { at: 0, kind: Kind::Sink, saved: 0..0, edges: Edges::default(), rewards: 0..0 };
        let mut graph = Self {
            base,
            end,
            nodes: vec![sink; sink::COUNT],
            index: HashTable::new(),
            entries: Vec::new(),
            saved: Vec::new(),
            targets: Vec::new(),
            chances: Lists::default(),
            rewards: Lists::default(),
            first_reward: 0,
        };
        // The first edge is that of every terminal node.
        graph.push_edge(sink::FINISHED, 1.0);
        graph
    }

    pub fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node as usize]
    }

    pub fn saved(&self, node: NodeId) -> Saved<'_> {
        &self.saved[span(&self.node(node).saved)]
    }

    pub fn is_expanded(&self, node: NodeId) -> bool {
        self.node(node).edges.len() > 0
    }

    pub fn targets(&self, node: NodeId) -> &[NodeId] {
        self.edge_lists(self.node(node).edges).0
    }

    pub fn rewards(&self, node: NodeId) -> &[(u32, f64)] {
        &self.rewards.items[span(&self.node(node).rewards)]
    }

    pub fn has_rewards(&self) -> bool {
        !self.rewards.items.is_empty()
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    #[inline]
    pub fn edges(&self, node: NodeId) -> impl Iterator<Item = (NodeId, f64)> {
        self.edges_in(self.node(node).edges)
    }

    #[inline]
    pub fn edge_lists(&self, edges: Edges) -> EdgeLists<'_> {
        (&self.targets[span(&(edges.start..edges.end))], self.chances(edges.chances, edges.len()))
    }

    #[inline]
    pub fn chances(&self, start: u32, count: usize) -> &[f64] {
        &self.chances.items[start as usize..][..count]
    }

    #[inline]
    pub fn edges_in(&self, edges: Edges) -> impl Iterator<Item = (NodeId, f64)> + use<'_> {
        let (targets, chances) = self.edge_lists(edges);
        targets.iter().copied().zip(chances.iter().copied())
    }

    pub fn terminals(&self) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len() as NodeId).filter(|&node| self.node(node).kind == Kind::Terminal)
    }

    /// Includes what the flow keeps for each node and edge, and the old index while it grows.
    pub fn bytes(&self) -> u64 {
        let parts = [
            (self.nodes.len(), size_of::<Node>() + 36),
            (self.index.capacity(), 2 * 5),
            (self.entries.len(), size_of::<Entry>()),
            (if self.suits_schedule() { self.targets.len() } else { 0 }, 4),
            (self.saved.len(), 1),
            (self.targets.len(), 4),
            (self.chances.items.len(), 8),
            (self.rewards.items.len(), 16),
        ];
        parts.into_iter().map(|(count, size)| count as u64 * size as u64).sum()
    }

    /// Whether a sweep gains by a copy of the edges in its own order. A small graph stays in the processor's cache, and a
    /// large one has no room for the copy.
    pub fn suits_schedule(&self) -> bool {
        (100_000..=4_000_000).contains(&self.targets.len())
    }

    /// Whether its 32-bit indexes are nearly used up.
    pub fn is_full(&self) -> bool {
        self.saved.len().max(self.targets.len()).max(self.rewards.items.len()) > 1 << 31
    }

    /// The node of a state, if it has been met. With `edge`, also leads there with that chance, among those open edges.
    #[inline(always)]
    pub fn reach(&mut self, fingerprint: u128, edge: Option<(Edges, f64)>) -> Option<NodeId> {
        let place = self.place_of(fingerprint)?;
        let entry = &mut self.entries[place];
        match edge {
            Some((open, chance)) if entry.last_edge >= open.start => {
                self.chances.items[(open.chances + (entry.last_edge - open.start)) as usize] += chance
            }
            Some((_, chance)) => {
                entry.last_edge = self.targets.len() as u32;
                self.targets.push(entry.node);
                self.chances.items.push(chance);
            }
            None => {}
        }
        Some(entry.node)
    }

    pub fn find(&self, fingerprint: u128) -> Option<NodeId> {
        self.place_of(fingerprint).map(|place| self.entries[place].node)
    }

    #[inline(always)]
    fn place_of(&self, fingerprint: u128) -> Option<usize> {
        let fingerprint = halves(fingerprint);
        let is_it = |&place: &u32| self.entries[place as usize].fingerprint == fingerprint;
        self.index.find(fingerprint[0], is_it).map(|&place| place as usize)
    }

    /// Adds a state that has not been met.
    pub fn add(&mut self, fingerprint: u128, at: usize, kind: Kind, save: impl FnOnce(&mut Vec<u8>)) {
        let (fingerprint, place) = (halves(fingerprint), self.entries.len() as u32);
        self.entries.push(Entry { fingerprint, node: self.nodes.len() as NodeId, last_edge: 0 });
        self.index.insert_unique(fingerprint[0], place, |&place| self.entries[place as usize].fingerprint[0]);
        self.add_unlisted(at, kind, save);
    }

    /// Adds a state that its fingerprint will not find.
    #[inline]
    pub fn add_unlisted(&mut self, at: usize, kind: Kind, save: impl FnOnce(&mut Vec<u8>)) {
        if self.nodes.len() == MANY_NODES && !self.entries.is_empty() && cfg!(not(target_arch = "wasm32")) {
            self.make_room();
        }
        let start = self.saved.len() as u32;
        save(&mut self.saved);
        self.nodes.push(Node {
            at: at as u32,
            kind,
            saved: start..self.saved.len() as u32,
            edges: Edges { end: u32::from(kind == Kind::Terminal), ..Edges::default() },
            rewards: 0..0,
        });
    }

    /// Memory costs time only when it is first written, except in a browser. So one large step is quicker than doubling,
    /// which writes every entry twice.
    #[cold]
    fn make_room(&mut self) {
        const GROWTH: usize = 64;
        const MOST_AHEAD: usize = 8 << 20;
        fn grow<T>(list: &mut Vec<T>) {
            list.reserve((GROWTH * list.len()).min(MOST_AHEAD));
        }
        grow(&mut self.nodes);
        grow(&mut self.entries);
        grow(&mut self.saved);
        grow(&mut self.targets);
        // A hash table is written all over, so it takes a smaller step.
        self.index.reserve(4 * self.entries.len(), |&place| self.entries[place as usize].fingerprint[0]);
    }

    /// Makes room for so many nodes and edges, where those are known beforehand.
    pub fn reserve(&mut self, nodes: usize, edges: usize) {
        self.nodes.reserve(nodes);
        self.targets.reserve(edges);
    }

    /// The edges that are added from now on. There are none until they are closed.
    pub fn open_edges(&self) -> Edges {
        let start = self.targets.len() as u32;
        Edges { start, end: start, chances: self.chances.items.len() as u32 }
    }

    pub fn close(&self, open: Edges) -> Edges {
        Edges { end: self.targets.len() as u32, ..open }
    }

    pub fn push_edge(&mut self, target: NodeId, chance: f64) {
        self.targets.push(target);
        self.chances.items.push(chance);
    }

    pub fn lead_to(&mut self, target: NodeId, chance: f64) {
        if chance > 0.0 {
            self.push_edge(target, chance);
        }
    }

    /// Adds to what the node that is being expanded tallies in a cell.
    pub fn reward(&mut self, cell: u32, amount: f64) {
        match self.rewards.items[self.first_reward..].iter_mut().find(|(other, _)| *other == cell) {
            Some((_, sum)) => *sum += amount,
            None => self.rewards.items.extend((amount != 0.0).then_some((cell, amount))),
        }
    }

    /// As `close`, but their chances may move. Any of them that were closed before are then found by [`Edges::part`].
    pub fn close_and_share(&mut self, open: Edges) -> Edges {
        let chances = self.chances.share(open.chances as usize, |chance| chance.to_bits()) as u32;
        Edges { chances, ..self.close(open) }
    }

    /// Gives a node these edges, and the rewards since the last node's.
    pub fn finish(&mut self, node: NodeId, open: Edges) {
        let count = (self.rewards.items.len() - self.first_reward) as u32;
        let rewards =
            self.rewards.share(self.first_reward, |&(cell, amount)| amount.to_bits() ^ u64::from(cell)) as u32;
        self.first_reward = self.rewards.items.len();
        self.nodes[node as usize].edges = self.close_and_share(open);
        self.nodes[node as usize].rewards = rewards..rewards + count;
    }
}
