//! One round's interference graph as the textbook draws it, with its precoloured nodes.
//!
//! The allocator has no such nodes: it keeps for each value the set of registers that it may still
//! get. Here each register that is missing from that set is a neighbour again.
//!
//! A call would so add 15 nodes. Many registers with the same neighbours and no moves are one vertex.

use std::collections::BTreeMap;

use glassc_backend::machine::{Reg, RegSet};
use glassc_backend::regalloc::Round;
use rustc_hash::FxHashMap;

use super::allocation::{Allocation, tint};
use crate::graph::{Edge, EdgeKind, Node, Shape};
use crate::views::Line;

/// More registers than this share a vertex, if nothing tells them apart.
const MAX_ALIKE: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Vertex {
    Value(Reg),
    Precoloured(RegSet),
}

pub(super) struct Network<'a> {
    pub(super) allocation: &'a Allocation<'a>,
    pub(super) round: &'a Round,
    /// The values, and then the registers. The other lists hold positions in this one.
    pub(super) vertices: Vec<Vertex>,
    /// For each vertex, such as `sum`, `a0` or `a2–a7 t0–t6`.
    pub(super) titles: Vec<String>,
    /// For each vertex, in order. That the registers interfere with each other is left out.
    pub(super) neighbours: Vec<Vec<usize>>,
    /// For each vertex, those at the other ends of its moves, in order and each once.
    pub(super) partners: Vec<Vec<usize>>,
    positions: FxHashMap<Reg, usize>,
}

impl<'a> Network<'a> {
    pub(super) fn new(allocation: &'a Allocation<'a>, round: &'a Round) -> Self {
        let values = round.graph.nodes().map(Vertex::Value);
        let registers = precoloured(allocation, round).into_iter();
        let vertices: Vec<_> = values.chain(registers.map(Vertex::Precoloured)).collect();

        let mut positions = FxHashMap::default();
        let mut titles = Vec::new();
        for (position, &vertex) in vertices.iter().enumerate() {
            match vertex {
                Vertex::Value(reg) => {
                    positions.insert(reg, position);
                    titles.push(allocation.name(reg).into());
                }
                Vertex::Precoloured(set) => {
                    positions.extend(set.iter().map(|reg| (reg, position)));
                    titles.push(as_ranges(set));
                }
            }
        }

        let mut network = Self {
            allocation,
            round,
            neighbours: vec![Vec::new(); vertices.len()],
            partners: vec![Vec::new(); vertices.len()],
            vertices,
            titles,
            positions,
        };
        network.connect();
        network
    }

    fn connect(&mut self) {
        let graph = &self.round.graph;
        for reg in graph.nodes() {
            let own = self.positions[&reg];
            for neighbour in &graph.neighbours[reg.index()] {
                self.neighbours[own].push(self.positions[neighbour]);
            }
            for register in self
                .allocation
                .precoloured_neighbours(self.round, reg)
                .iter()
            {
                let other = self.positions[&register];
                self.neighbours[own].push(other);
                self.neighbours[other].push(own);
            }
        }

        for copy in &graph.moves {
            if let (Some(to), Some(from)) = (self.position(copy.to), self.position(copy.from)) {
                self.partners[to].push(from);
                self.partners[from].push(to);
            }
        }

        for list in self.neighbours.iter_mut().chain(&mut self.partners) {
            list.sort_unstable();
            list.dedup();
        }
    }

    /// A register that is not one of the K has no vertex.
    pub(super) fn position(&self, reg: Reg) -> Option<usize> {
        self.positions.get(&reg).copied()
    }

    /// What `--node` calls a vertex. One with several registers goes by the first of them.
    pub(super) fn name(&self, vertex: usize) -> &str {
        let title = &self.titles[vertex];
        match self.vertices[vertex] {
            Vertex::Value(_) => title,
            Vertex::Precoloured(_) => title.split([' ', '–']).next().unwrap_or(title),
        }
    }

    /// Each edge once. A move between two vertices that interfere is not drawn.
    pub(super) fn edges(&self) -> Vec<Edge> {
        let mut edges = Vec::new();
        for (from, neighbours) in self.neighbours.iter().enumerate() {
            let solid = neighbours.iter().map(|&to| edge(from, to, EdgeKind::Plain));
            let partners = self.partners[from].iter();
            let free = partners.filter(|to| neighbours.binary_search(to).is_err());
            let dashed = free.map(|&to| edge(from, to, EdgeKind::Dashed));
            edges.extend(solid.chain(dashed).filter(|edge| edge.from < edge.to));
        }
        edges
    }

    /// A value has only its name so far, and no colour.
    pub(super) fn node(&self, vertex: usize) -> Node {
        let title = &self.titles[vertex];
        let name = Some(self.name(vertex).to_owned());

        match self.vertices[vertex] {
            Vertex::Value(reg) => Node {
                id: format!("r{}", reg.index() - Reg::PHYSICAL),
                name,
                source: self.allocation.source(reg),
                rows: vec![Line::new(title, self.allocation.source(reg))],
                shape: Shape::Circle,
                ..Node::default()
            },
            Vertex::Precoloured(set) => Node {
                id: self.name(vertex).into(),
                name,
                rows: title.split(' ').map(|row| Line::new(row, None)).collect(),
                tint: set.first().filter(|_| set.len() == 1).map(tint),
                shape: Shape::DoubleCircle,
                ..Node::default()
            },
        }
    }
}

pub(super) fn edge(from: usize, to: usize, kind: EdgeKind) -> Edge {
    Edge {
        from,
        to,
        label: String::new(),
        kind,
    }
}

/// The registers of each precoloured vertex. One that has no edge and no move is left out.
fn precoloured(allocation: &Allocation<'_>, round: &Round) -> Vec<RegSet> {
    let mut neighbours = BTreeMap::<Reg, Vec<Reg>>::new();
    let mut colours = RegSet::EMPTY;
    for value in round.graph.nodes() {
        colours |= allocation.colours_for(value);
        for register in allocation.precoloured_neighbours(round, value).iter() {
            neighbours.entry(register).or_default().push(value);
        }
    }

    let ends = round.graph.moves.iter().flat_map(|it| [it.to, it.from]);
    let mut alone = ends.collect::<RegSet>() & colours;

    let mut alike = BTreeMap::<Vec<Reg>, RegSet>::new();
    for (register, values) in neighbours {
        *alike.entry(values).or_default() |= RegSet::of(register) - alone;
    }

    let mut groups = Vec::new();
    for set in alike.into_values() {
        if set.len() > MAX_ALIKE {
            groups.push(set);
        } else {
            alone |= set;
        }
    }
    alone.iter().map(RegSet::of).chain(groups).collect()
}

/// Such as `a2–a7 t0 t3–t6`.
fn as_ranges(set: RegSet) -> String {
    let split = |register: Reg| {
        let name = register.to_string();
        let role = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        (role.to_owned(), name[role.len()..].parse().unwrap_or(0u32))
    };
    let mut names: Vec<_> = set.iter().map(split).collect();
    names.sort_unstable();

    let mut ranges = Vec::new();
    for run in names.chunk_by(|one, next| one.0 == next.0 && one.1 + 1 == next.1) {
        let (role, first) = &run[0];
        ranges.push(match run {
            [_, .., (_, last)] => format!("{role}{first}–{role}{last}"),
            _ => format!("{role}{first}"),
        });
    }
    ranges.join(" ")
}

#[cfg(test)]
mod tests {
    use glassc_backend::machine::{Class, Reg, RegSet};

    use super::as_ranges;

    #[test]
    fn registers_are_written_as_ranges() {
        let integers = RegSet::CALLER_SAVED & RegSet::of_class(Class::Int);
        let a1 = RegSet::of(Reg::argument(Class::Int, 1));
        assert_eq!(as_ranges(integers - a1), "a0 a2–a7 t0–t6");
    }
}
