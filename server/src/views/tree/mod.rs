//! The middle of the Tiger book: the tree IR, canonical trees, traces and tiles.
//!
//! `glassc_backend::tree` runs those stages on a typed body, and writes their results. This module
//! links each line to the source, and `picture` makes a graph of the trees.

mod picture;

use glassc_backend::ir::Origin;
use glassc_backend::queries::middle::ir;
use glassc_backend::tree::{self, Input, Stage};
use glassc_hir::{Item, NodeId, procedure};
use salsa::Database;

use super::{Line, Origins, Output, Refusal, Request, View};

pub(super) const VIEWS: &[View] = &[
    View::of_function("tree", "Tree IR", |request, function| {
        show(request, function, Stage::Tree)
    })
    .with_graph(),
    View::of_function("canonical", "Canonical trees", |request, function| {
        show(request, function, Stage::Canonical)
    }),
    View::of_function("traces", "Basic blocks and traces", |request, function| {
        show(request, function, Stage::Traces)
    }),
    View::of_function("tiles", "Tiles", |request, function| {
        show(request, function, Stage::Tiles)
    })
    .with_graph(),
];

fn show<'db>(request: &Request<'db>, function: Item<'db>, stage: Stage) -> Result<Output, Refusal> {
    let Request { db, unit, .. } = *request;
    if ir(db, function).is_none() {
        return Err(Refusal::has_errors(db, function));
    }

    let origins = Origins::new(db, function, &[]);
    let line_of = |node| origins.line_number(unit.text(db), own(node));
    let input = Input {
        procedure: procedure(db, function).expect("it has IR"),
        machine: &unit.code_options(db).machine,
        line_of: &line_of,
        checkpoint: &|| db.unwind_if_revision_cancelled(),
    };

    let listing = tree::show(stage, &input).map_err(|refusal| {
        let line = line_of(refusal.source);
        let what = refusal.what;
        Refusal::Program(format!("line {line}: this view cannot express {what}"))
    })?;

    let link = |line: tree::Line| match line.source {
        Some(node) => origins.line(line.text, own(node)),
        None => Line::new(line.text, None),
    };
    let has_picture = matches!(stage, Stage::Tree | Stage::Tiles);
    Ok(Output {
        graph: has_picture.then(|| picture::graph(listing.figures, &origins)),
        ..Output::text(listing.lines.into_iter().map(link).collect())
    })
}

/// These stages inline nothing, so every node is in the function itself.
fn own(node: NodeId) -> Origin {
    Origin { node, inlined: 0 }
}
