//! The `interference` view: the graph as the allocator first builds it, with the colours that it
//! finds in the end. Beside it is the code, with a bar for each live range.
//!
//! Two nodes have a solid edge if they interfere, and otherwise a dashed one if a move joins them.
//! If a node is picked out, the view has only that node, its edges, and the nodes at their ends.

mod bars;

use glassc_backend::machine::Reg;
use glassc_backend::regalloc::Home;
use glassc_hir::Item;

use self::bars::Bars;
use super::allocation::{Allocation, listed, tint};
use super::network::{Network, Vertex};
use crate::graph::{Graph, Node, Tint};
use crate::views::columns::Table;
use crate::views::{Line, Output, Refusal, Request};

const COLUMNS: [&str; 6] = [
    "node",
    "first set by",
    "gets",
    "degree",
    "moves",
    "interferes with",
];
const LEGEND: &str = "solid: interference   dashed: move   double ring: precoloured";

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let allocation = Allocation::new(request, item)?;
    let network = Network::new(&allocation, &allocation.trace.rounds[0]);
    let picked = request.node.map(|name| find(&network, name)).transpose()?;
    let excerpt = Excerpt::new(&network, picked);

    let mut output = allocation.heading(&excerpt.title());
    output.push_blank();
    if network.vertices.is_empty() {
        let note = "No value needs a register of the allocator's choosing.";
        output.push(note, None);
        return Ok(output);
    }

    // The table's header is the next line, and then each node has one.
    let mut graph = excerpt.graph(output.lines.len() + 1);
    excerpt.table().write(&mut output);

    let bars = Bars::new(&allocation, network.round, &excerpt.values());
    bars.write(&mut output);
    bars.add_to(&mut graph);

    let name = |vertex| network.name(vertex).to_owned();
    output.offers.node_names = (0..network.vertices.len()).map(name).collect();
    output.graph = Some(graph);
    Ok(output)
}

/// A value is called by its name, and a precoloured vertex by any of its registers.
fn find(network: &Network<'_>, name: &str) -> Result<usize, Refusal> {
    let all = 0..network.vertices.len();
    let register = Reg::named(name).and_then(|register| network.position(register));
    let found = register.or_else(|| all.clone().find(|&vertex| network.name(vertex) == name));

    found.ok_or_else(|| {
        let function = &network.round.function.name;
        let mut message = format!("the graph of `{function}` has no node `{name}`");
        if !all.is_empty() {
            let names = listed(all.map(|vertex| network.name(vertex)));
            message += &format!("; its nodes are {names}");
        }
        Refusal::BadRequest(message)
    })
}

/// The part of the graph that is shown.
struct Excerpt<'a> {
    network: &'a Network<'a>,
    picked: Option<usize>,
    /// The picked vertex comes first.
    vertices: Vec<usize>,
}

impl<'a> Excerpt<'a> {
    fn new(network: &'a Network<'a>, picked: Option<usize>) -> Self {
        let vertices = match picked {
            None => (0..network.vertices.len()).collect(),
            Some(picked) => {
                let mut around =
                    [&network.neighbours[picked][..], &network.partners[picked]].concat();
                around.sort_unstable();
                around.dedup();
                [vec![picked], around].concat()
            }
        };

        Self {
            network,
            picked,
            vertices,
        }
    }

    fn title(&self) -> String {
        match self.picked {
            Some(picked) => format!("{} and its neighbours", self.network.titles[picked]),
            None => "interference graph".into(),
        }
    }

    fn values(&self) -> Vec<Reg> {
        let value = |&vertex: &usize| match self.network.vertices[vertex] {
            Vertex::Value(reg) => Some(reg),
            Vertex::Precoloured(_) => None,
        };
        self.vertices.iter().filter_map(value).collect()
    }

    fn table(&self) -> Table<6> {
        let network = self.network;
        let allocation = network.allocation;
        let list = |vertices: &[usize]| listed(vertices.iter().map(|&it| &*network.titles[it]));

        let mut table = Table::with_header(COLUMNS);
        for &vertex in &self.vertices {
            let title = network.titles[vertex].clone();
            let moves = list(&network.partners[vertex]);
            let neighbours = list(&network.neighbours[vertex]);

            let Vertex::Value(reg) = network.vertices[vertex] else {
                let [kind, gets, degree] = ["precoloured", "", ""].map(String::from);
                table.push([title, kind, gets, degree, moves, neighbours], None);
                continue;
            };
            let definition = allocation.definition(reg).into();
            let gets = allocation.home_text(reg);
            let degree = allocation.degree(network.round, reg).to_string();
            let cells = [title, definition, gets, degree, moves, neighbours];
            table.push(cells, allocation.source(reg));
        }
        table
    }

    /// `first_line` is the line of the view's text that describes the first node.
    fn graph(&self, first_line: usize) -> Graph {
        let mut graph = Graph::captioned(self.network.allocation.caption(&self.title()));
        graph.undirected = true;
        graph.legend.push(LEGEND.into());

        let mut positions = vec![0; self.network.vertices.len()];
        for (position, &vertex) in self.vertices.iter().enumerate() {
            positions[vertex] = position;
            graph.nodes.push(Node {
                line: first_line + position,
                is_marked: self.picked == Some(vertex),
                ..self.coloured_node(vertex)
            });
        }

        for mut edge in self.network.edges() {
            if self
                .picked
                .is_none_or(|it| it == edge.from || it == edge.to)
            {
                edge.from = positions[edge.from];
                edge.to = positions[edge.to];
                graph.edges.push(edge);
            }
        }
        graph
    }

    fn coloured_node(&self, vertex: usize) -> Node {
        let allocation = self.network.allocation;
        let mut node = self.network.node(vertex);

        if let Vertex::Value(reg) = self.network.vertices[vertex] {
            node.rows.push(Line::new(allocation.home_text(reg), None));
            node.tint = Some(tint_of_home(allocation.home(reg)));
        }
        node
    }
}

fn tint_of_home(home: Home) -> Tint {
    match home {
        Home::Reg(register) => tint(register),
        _ => Tint::Excluded,
    }
}
