//! Refuses a graph that would take long to draw, and that nobody could read.

use std::fmt;

use crate::graph::{Arrangement, Graph, Part, layered, left_to_right};

const MAX_DIRECTED_NODES: usize = 500;
const MAX_LAYERS_PASSED: usize = 4000;
const MAX_UNDIRECTED_NODES: usize = 200;
const MAX_UNDIRECTED_EDGES: usize = 2000;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TooLarge {
    what: &'static str,
    count: usize,
    limit: usize,
}

pub(super) fn check(graph: &Graph, parts: &[Part<'_>]) -> Result<(), TooLarge> {
    if graph.undirected {
        at_most(MAX_UNDIRECTED_NODES, graph.nodes.len(), "nodes")?;
        at_most(MAX_UNDIRECTED_EDGES, graph.edges.len(), "edges")
    } else {
        at_most(MAX_DIRECTED_NODES, graph.nodes.len(), "nodes")?;
        let layers_passed = match graph.arrangement {
            Arrangement::LeftToRight => left_to_right::columns_passed,
            Arrangement::TopDown | Arrangement::Tree => layered::layers_passed,
        };
        let passed = parts.iter().map(layers_passed).sum();
        at_most(MAX_LAYERS_PASSED, passed, "layers for its edges to pass")
    }
}

fn at_most(limit: usize, count: usize, what: &'static str) -> Result<(), TooLarge> {
    if count > limit {
        return Err(TooLarge { what, count, limit });
    }
    Ok(())
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { what, count, limit } = self;
        write!(
            f,
            "the graph is too large to draw: it has {count} {what}, and the limit is {limit}"
        )
    }
}
