//! The `cfg` view: the control-flow graph, as boxes for a terminal and as a graph to draw.
//!
//! It can also show the facts of a dataflow problem, and how often each block ran.

use glassc_backend::Level;
use glassc_hir::Item;

use super::blocks::{BlockText, Flow};
use super::facts::{Detail, Facts};
use super::problem::Problem;
use super::subject::{Stage, Subject};
use super::versions::FAITHFUL_PASSES;
use super::{boxes, picture};
use crate::graph::Tint;
use crate::run::Profile;
use crate::views::{Output, Refusal, Request};

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let overlay = request.overlay.map(Problem::named).transpose()?;
    let subject = Subject::new(request, item, Stage::Optimised)?;
    let flow = Flow::new(&subject);

    let mut blocks = flow.blocks();
    let mut output = Output::text(vec![subject.title(&flow.names)]);
    if let Some(problem) = overlay {
        Facts::solve(problem, &flow, request).add_to(&mut blocks, Detail::InAndOut);
        output.push(format!("; with {}", problem.title()), None);
    }
    if let Some(profile) = request.profile {
        add_counts(&mut blocks, profile, request);
    }

    for block in &mut blocks {
        output.push_blank();
        block.line = output.lines.len();
        boxes::write(&flow.cfg, &flow.sets, block, &mut output);
    }
    flow.sets.explain_cuts(&mut output);

    let what = overlay.map_or("control flow", Problem::title);
    output.graph = Some(picture::graph(&subject, what, blocks));
    Ok(output)
}

fn add_counts(blocks: &mut [BlockText], profile: &Profile, request: &Request<'_>) {
    // The run counted pieces of the source. Once the optimiser has moved and copied code, those
    // counts are only estimates.
    let is_unoptimised = match request.pass {
        Some(pass) => FAITHFUL_PASSES.contains(&pass),
        None => request.level == Level::O0,
    };

    let count = |block: &BlockText| profile.count(block.code.iter().filter_map(|line| line.source));
    let counts = blocks.iter().map(count).collect();
    write_counts(blocks, counts, is_unoptimised && profile.is_exact());
}

/// Adds to each block's title how often it ran, and gives the block a tint.
pub(super) fn write_counts(blocks: &mut [BlockText], counts: Vec<Option<u64>>, is_exact: bool) {
    let mark = if is_exact { "" } else { "≈" };
    let highest = counts.iter().flatten().copied().fold(1, u64::max);

    for (block, count) in blocks.iter_mut().zip(counts) {
        if let Some(count) = count {
            block.title += &format!(" {mark}{}", Profile::label(count));
            block.heat = Some(heat(count, highest));
        }
    }
}

/// The scale is logarithmic, or only the innermost loop would have any colour.
fn heat(count: u64, highest: u64) -> Tint {
    if count == 0 {
        return Tint::Excluded;
    }
    let percent = 100.0 * (count as f64).ln_1p() / (highest as f64).ln_1p();
    Tint::Heat(percent as u8)
}
