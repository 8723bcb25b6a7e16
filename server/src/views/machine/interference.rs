//! The `interference` view: the graph as the allocator first builds it, with the colours that it
//! finds in the end.
//!
//! Two nodes have a solid edge if they interfere, and otherwise a dashed one if a move joins them.

use glassc_backend::machine::{Class, Reg, RegSet};
use glassc_backend::regalloc::{Home, Round};
use glassc_hir::Item;

use super::allocation::Allocation;
use crate::graph::{Edge, EdgeKind, Graph, Node, Tint};
use crate::views::columns::Table;
use crate::views::{Line, Output, Refusal, Request};

/// A temporary is drawn with its expression as its title, if that is no longer than this.
const MAX_TITLE_LENGTH: usize = 12;
/// If there are more caller-saved registers than this, one word stands for them all.
const MAX_CALLER_SAVED_LISTED: usize = 3;

const COLUMNS: [&str; 6] = [
    "node",
    "for",
    "gets",
    "cannot get",
    "moves",
    "interferes with",
];

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let allocation = Allocation::new(request, item)?;
    let interference = Interference::new(&allocation);

    let mut output = allocation.heading("interference graph");
    output.push_blank();
    if interference.nodes.is_empty() {
        let note = "No value needs a register of the allocator's choosing.";
        output.push(note, None);
        return Ok(output);
    }

    // The table's header is the next line, and then each node has one.
    output.graph = Some(interference.graph(output.lines.len() + 1));
    interference.table().write(&mut output);
    Ok(output)
}

struct Interference<'a> {
    allocation: &'a Allocation<'a>,
    /// The first round.
    round: &'a Round,
    nodes: Vec<Reg>,
    /// For each register, those at the other ends of its moves, in order and each once.
    move_partners: Vec<Vec<Reg>>,
}

impl<'a> Interference<'a> {
    fn new(allocation: &'a Allocation<'a>) -> Self {
        let round = &allocation.trace.rounds[0];

        let mut move_partners = vec![Vec::new(); round.function.reg_count()];
        for copy in &round.graph.moves {
            move_partners[copy.to.index()].push(copy.from);
            move_partners[copy.from.index()].push(copy.to);
        }
        for partners in &mut move_partners {
            partners.sort_unstable();
            partners.dedup();
        }

        Self {
            allocation,
            round,
            nodes: round.graph.nodes().collect(),
            move_partners,
        }
    }

    fn neighbours(&self, reg: Reg) -> &[Reg] {
        &self.round.graph.neighbours[reg.index()]
    }

    fn table(&self) -> Table<6> {
        let allocation = self.allocation;
        let mut table = Table::with_header(COLUMNS);

        for &reg in &self.nodes {
            let cells = [
                allocation.name(reg).into(),
                allocation.expression(&self.round.function, reg),
                allocation.home_text(reg),
                self.forbidden_colours(reg),
                allocation.list(self.move_partners[reg.index()].iter().copied()),
                allocation.list(self.neighbours(reg).iter().copied()),
            ];
            table.push(cells, allocation.source(reg));
        }
        table
    }

    /// The physical registers that the node cannot get, such as those that a call overwrites.
    fn forbidden_colours(&self, reg: Reg) -> String {
        let class = Class::of(self.round.function[reg].ty);
        let colours = self.allocation.colours(class);
        let forbidden = colours - self.round.graph.colours[reg.index()];

        let is_all_caller_saved = forbidden == colours & RegSet::CALLER_SAVED;
        if is_all_caller_saved && forbidden.len() > MAX_CALLER_SAVED_LISTED {
            "caller-saved".into()
        } else {
            self.allocation.list(forbidden.iter())
        }
    }

    /// `first_line` is the line of the view's text that describes the first node.
    fn graph(&self, first_line: usize) -> Graph {
        let mut graph = Graph::captioned(self.caption());
        graph.undirected = true;

        let mut colours_seen = Vec::new();
        for (position, &reg) in self.nodes.iter().enumerate() {
            let source = self.allocation.source(reg);
            let title = Line::new(self.title(reg), source);
            let home = Line::new(self.allocation.home_text(reg), None);
            graph.nodes.push(Node {
                id: format!("r{}", reg.index() - Reg::PHYSICAL),
                line: first_line + position,
                source,
                rows: vec![title, home],
                tint: Some(tint(self.allocation.home(reg), &mut colours_seen)),
                ..Node::default()
            });
        }

        graph.edges = self.edges();
        graph
    }

    fn caption(&self) -> String {
        let k = |class| self.allocation.colours(class).len().to_string();
        let ks: Vec<_> = self.allocation.used_classes().map(k).collect();

        let name = &self.round.function.name;
        format!("{name}: interference graph, K = {}", ks.join(" and "))
    }

    fn title(&self, reg: Reg) -> String {
        let expression = self.allocation.expression(&self.round.function, reg);
        if expression.is_empty() || expression.len() > MAX_TITLE_LENGTH {
            self.allocation.name(reg).into()
        } else {
            expression
        }
    }

    /// Each edge is added once, from its end with the lower number. That also leaves out the moves
    /// to and from physical registers, which have the lowest numbers and are not drawn.
    fn edges(&self) -> Vec<Edge> {
        let mut positions = vec![0; self.round.function.reg_count()];
        for (position, reg) in self.nodes.iter().enumerate() {
            positions[reg.index()] = position;
        }
        let edge = |from: Reg, to: Reg, kind| Edge {
            from: positions[from.index()],
            to: positions[to.index()],
            label: String::new(),
            kind,
        };

        let mut edges = Vec::new();
        for &reg in &self.nodes {
            let neighbours = self.neighbours(reg);
            for &neighbour in neighbours {
                if neighbour > reg {
                    edges.push(edge(reg, neighbour, EdgeKind::Plain));
                }
            }
            for &partner in &self.move_partners[reg.index()] {
                if partner > reg && !neighbours.contains(&partner) {
                    edges.push(edge(reg, partner, EdgeKind::Dashed));
                }
            }
        }
        edges
    }
}

/// The physical registers get their colours in the order in which they are first seen.
fn tint(home: Home, seen: &mut Vec<Reg>) -> Tint {
    let Home::Reg(reg) = home else {
        return Tint::Excluded;
    };

    if let Some(number) = seen.iter().position(|&other| other == reg) {
        return Tint::Colour(number);
    }
    seen.push(reg);
    Tint::Colour(seen.len() - 1)
}
