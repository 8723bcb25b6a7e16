//! Takes the allocator's steps again on the textbook's graph, to find the graph after any of them.

use std::collections::BTreeSet;

use glassc_backend::machine::Reg;
use glassc_backend::regalloc::Step;

use crate::views::machine::network::{Network, Vertex};

/// What has become of a vertex.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    InGraph,
    /// It is in the graph, and its moves are given up.
    Frozen,
    /// It is now a part of its alias.
    Coalesced,
    OnStack,
    Coloured(Reg),
    Spilled,
}

/// Each vertex is a position in the [`Network`].
pub(super) struct Replay {
    pub(super) fates: Vec<Fate>,
    /// The top is last.
    pub(super) stack: Vec<usize>,
    /// For each vertex, the one that it has become a part of, or itself.
    pub(super) aliases: Vec<usize>,
    /// For each vertex, the neighbours that it has now. One that is out of the graph has none.
    pub(super) neighbours: Vec<BTreeSet<usize>>,
    /// The same for the moves that may still be coalesced.
    pub(super) partners: Vec<BTreeSet<usize>>,
}

impl Replay {
    pub(super) fn new(network: &Network<'_>, steps: &[Step]) -> Self {
        let count = network.vertices.len();
        let mut replay = Self {
            fates: vec![Fate::InGraph; count],
            stack: Vec::new(),
            aliases: (0..count).collect(),
            neighbours: vec![BTreeSet::new(); count],
            partners: vec![BTreeSet::new(); count],
        };

        for &step in steps {
            replay.take(network, step);
        }
        replay.resolve_aliases();
        replay.connect(network);
        replay
    }

    fn take(&mut self, network: &Network<'_>, step: Step) {
        let vertex = |reg| {
            network
                .position(reg)
                .expect("a step names nodes of the graph")
        };
        match step {
            Step::Simplify { node, .. } | Step::PotentialSpill { node, .. } => {
                self.fates[vertex(node)] = Fate::OnStack;
                self.stack.push(vertex(node));
            }
            Step::Coalesce { kept, merged, .. } => {
                self.fates[vertex(merged)] = Fate::Coalesced;
                self.aliases[vertex(merged)] = vertex(kept);
            }
            Step::Freeze { node } => self.fates[vertex(node)] = Fate::Frozen,
            Step::Constrained { .. } => {}
            Step::Select { node, choice } => {
                self.fates[vertex(node)] = choice.register().map_or(Fate::Spilled, Fate::Coloured);
                self.stack.pop();
            }
        }
    }

    /// Follows each chain of aliases to its end, and halves it on the way.
    fn resolve_aliases(&mut self) {
        for vertex in 0..self.aliases.len() {
            let mut end = vertex;
            while self.aliases[end] != end {
                self.aliases[end] = self.aliases[self.aliases[end]];
                end = self.aliases[end];
            }
            self.aliases[vertex] = end;
        }
    }

    /// A merged vertex passes its edges on to its alias. A vertex that gets a colour has its edges back.
    fn connect(&mut self, network: &Network<'_>) {
        let is_present =
            |vertex: usize| !matches!(self.fates[vertex], Fate::OnStack | Fate::Spilled);
        let is_value = |vertex: usize| matches!(network.vertices[vertex], Vertex::Value(_));
        let is_open = |vertex: usize| self.fates[vertex] == Fate::InGraph;

        for (vertex, &own) in self.aliases.iter().enumerate() {
            for other in network.neighbours[vertex]
                .iter()
                .map(|&it| self.aliases[it])
            {
                if is_present(own) && is_present(other) && (is_value(own) || is_value(other)) {
                    self.neighbours[own].insert(other);
                }
            }
            for other in network.partners[vertex].iter().map(|&it| self.aliases[it]) {
                if own != other
                    && is_open(own)
                    && is_open(other)
                    && (is_value(own) || is_value(other))
                {
                    self.partners[own].insert(other);
                }
            }
        }
    }

    pub(super) fn degree(&self, network: &Network<'_>, vertex: usize) -> usize {
        let size = |&neighbour: &usize| match network.vertices[neighbour] {
            Vertex::Value(_) => 1,
            Vertex::Precoloured(set) => set.len(),
        };
        self.neighbours[vertex].iter().map(size).sum()
    }
}
