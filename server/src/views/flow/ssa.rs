//! The `ssa` view: a function in static single assignment form, as a listing and as a graph.

use glassc_backend::opt;
use glassc_hir::Item;

use super::blocks::{Flow, index};
use super::picture;
use super::subject::{Stage, Subject};
use crate::views::{Output, Refusal, Request};

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let mut subject = Subject::new(request, item, Stage::Lowered)?;
    let function = subject.function.to_mut();
    function.remove_unreachable_blocks();
    opt::construct_ssa(function);
    let flow = Flow::new(&subject);

    // Each node of the graph leads to the first line of its block in the listing.
    let mut blocks = flow.blocks();
    let mut previous = None;
    for (number, line) in flow.names.lines().iter().enumerate() {
        if let Some(block) = line.block
            && line.block != previous
        {
            blocks[index(block)].line = number;
        }
        previous = line.block;
    }

    Ok(Output {
        lines: subject.listing(),
        graph: Some(picture::graph(&subject, "control flow", blocks)),
        ..Output::default()
    })
}
