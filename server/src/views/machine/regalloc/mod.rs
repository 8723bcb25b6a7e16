//! The `regalloc` view: each round of register allocation.
//!
//! A round has these parts:
//!
//! 1. `listing`: the code, with what is live after each instruction.
//! 2. `ranges`: a chart of the live ranges.
//! 3. `steps`: what the allocator did, and why.
//! 4. The values that got no register. The code is rewritten for them, and another round follows.

mod listing;
mod ranges;
mod steps;

use glassc_backend::regalloc::{Home, Round};
use glassc_hir::Item;

use super::allocation::Allocation;
use crate::views::{Output, Refusal, Request};

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let allocation = Allocation::new(request, item)?;
    let mut output = allocation.heading("register allocation");

    for (round, number) in allocation.trace.rounds.iter().zip(1..) {
        output.start_paragraph(format!(
            "round {number}: the code, and what is live after each instruction"
        ));
        let live_ranges = listing::write(&allocation, round, &mut output);
        if round.steps.is_empty() {
            break;
        }

        output.start_paragraph(format!("round {number}: live ranges"));
        live_ranges.write_chart(&allocation, round, &mut output);

        output.start_paragraph(format!("round {number}: steps"));
        steps::write(&allocation, round, &mut output);
        write_spills(&allocation, round, &mut output);
    }
    Ok(output)
}

fn write_spills(allocation: &Allocation<'_>, round: &Round, output: &mut Output) {
    let nodes = round.graph.nodes();
    let uncoloured = nodes.filter(|reg| round.colours[reg.index()].is_none());
    let (rematerialised, spilled): (Vec<_>, Vec<_>) =
        uncoloured.partition(|&reg| allocation.home(reg) == Home::Rematerialised);

    if !spilled.is_empty() {
        output.start_paragraph(format!(
            "rewrite, so that these are loaded before each use and stored after each definition: {}",
            allocation.list(spilled)
        ));
    }
    if !rematerialised.is_empty() {
        output.start_paragraph(format!(
            "rewrite, so that these are built again before each use: {}",
            allocation.list(rematerialised)
        ));
    }
}
