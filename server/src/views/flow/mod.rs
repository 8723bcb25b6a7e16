//! Views of the IR and its analyses.

mod cfg;
mod dataflow;
mod dominators;
mod facts;
mod passes;
mod sets;
mod ssa;
mod subject;

use glassc_hir::Item;

use self::dataflow::Problem;
use self::subject::{Stage, Subject};
use super::{Output, Refusal, Render, Request, View};

type Show = for<'db> fn(&Request<'db>, Item<'db>) -> Result<Output, Refusal>;

const fn text(name: &'static str, title: &'static str, language: &'static str, show: Show) -> View {
    View {
        name,
        title,
        language,
        is_graph: false,
        takes_pass: true,
        render: Render::Function(show),
    }
}

const fn graph(name: &'static str, title: &'static str, show: Show) -> View {
    View {
        is_graph: true,
        ..text(name, title, "ir", show)
    }
}

pub(super) const VIEWS: &[View] = &[
    text("ir", "Three-address code", "ir", ir),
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
    text("passes", "What each pass changed", "diff", passes::show),
];

fn ir<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    Ok(Output {
        lines: Subject::new(request, item, Stage::Optimised)?.listing(),
        graph: None,
    })
}
