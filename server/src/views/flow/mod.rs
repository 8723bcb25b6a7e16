//! Views of the IR and its analyses.
//!
//! `cfg`, `dominators`, `ssa`, `dataflow` and `passes` are the views. They are built on:
//!
//! - `versions`: the passes on the IR, and the function after each.
//! - `subject`: the function after the pass that the request names.
//! - `blocks`: the text and the edges of each basic block.
//! - `problem` and `facts`: the dataflow problems, and their solutions as text.
//! - `boxes` and `picture`: the blocks as boxes for a terminal, and as a graph to draw.
//! - `sets`: how a set is written.
//!
//! `assembly` has the `cfg` and `live` views of a file of assembly.

mod assembly;
mod blocks;
mod boxes;
mod cfg;
mod dataflow;
mod dominators;
mod facts;
mod passes;
mod picture;
mod problem;
mod sets;
mod ssa;
mod subject;
mod versions;

use glassc_hir::Item;

pub(crate) use self::assembly::VIEWS as OF_ASSEMBLY;
pub(super) use self::passes::pass_and_stage_names;
use self::problem::Problem;
use self::subject::{Stage, Subject};
pub(super) use self::versions::pass_names;
use super::{Output, Refusal, Request, ShowFunction, View};

pub(super) const VIEWS: &[View] = &[
    text("ir", "Three-address code", ir),
    graph("cfg", "Control-flow graph", cfg::show),
    graph(
        "dominators",
        "Dominators, frontiers and loops",
        dominators::show,
    ),
    graph("ssa", "Static single assignment form", ssa::show),
    graph("live", "Live variables", |request, item| {
        dataflow::show(request, item, Problem::Live)
    }),
    graph("reaching", "Reaching definitions", |request, item| {
        dataflow::show(request, item, Problem::Reaching)
    }),
    graph("available", "Available expressions", |request, item| {
        dataflow::show(request, item, Problem::Available)
    }),
    graph("copies", "Available copies", |request, item| {
        dataflow::show(request, item, Problem::Copies)
    }),
    graph("constants", "Constant propagation", |request, item| {
        dataflow::show(request, item, Problem::Constants)
    }),
    text("passes", "What each pass changed", passes::show)
        .in_language("diff")
        .taking_stage(),
];

const fn text(name: &'static str, title: &'static str, show: ShowFunction) -> View {
    View::of_function(name, title, show)
        .in_language("ir")
        .taking_pass()
}

const fn graph(name: &'static str, title: &'static str, show: ShowFunction) -> View {
    text(name, title, show).with_graph()
}

fn ir<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let subject = Subject::new(request, item, Stage::Optimised)?;
    Ok(Output::text(subject.listing()))
}
