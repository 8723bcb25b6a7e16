//! A function in static single assignment form, as a listing and on its flow graph.

use glassc_backend::opt;
use glassc_hir::Item;

use super::cfg::Drawing;
use super::subject::{Stage, Subject};
use crate::views::{Output, Refusal, Request};

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let mut subject = Subject::new(request, item, Stage::Lowered)?;
    opt::construct_ssa(subject.function.to_mut());
    let (drawing, lines) = (Drawing::new(&subject), subject.listing());
    let layout = drawing.names.lines();
    let starts = (1..layout.len()).filter(|&line| {
        layout[line].block.is_some() && layout[line].block != layout[line - 1].block
    });
    Ok(Output {
        lines,
        graph: Some(drawing.graph(None, drawing.blocks(None), starts.collect())),
    })
}
