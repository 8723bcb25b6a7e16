//! The `regalloc` view: each round of register allocation.
//!
//! A round has these parts:
//!
//! 1. `listing`: the code, with what is live after each instruction.
//! 2. `ranges`: a chart of the live ranges.
//! 3. `steps`: what the allocator did, and why.
//! 4. The values that got no register. The code is rewritten for them, and another round follows.
//!
//! The steps are numbered through all the rounds. If the request names one, the view is only the
//! graph after it: `replay` finds that graph, and `board` shows it.

mod board;
mod listing;
mod ranges;
mod replay;
mod steps;

use glassc_backend::regalloc::{Home, Round, Step};
use glassc_hir::Item;

use self::board::Board;
use super::allocation::{Allocation, listed};
use super::network::Network;
use crate::views::{Output, Refusal, Request};

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let allocation = Allocation::new(request, item)?;
    let total = allocation.trace.rounds.iter().map(step_count).sum();

    let mut output = allocation.heading("register allocation");
    output.offers.steps = Some(total);
    match request.step {
        None => write_rounds(&allocation, &mut output),
        Some(step) if (1..=total).contains(&step) => {}
        Some(step) => {
            let name = item.name(request.db);
            return Err(Refusal::BadRequest(format!(
                "there is no step {step}; the allocation of `{name}` has steps 1 to {total}"
            )));
        }
    }

    let step = request.step.unwrap_or(1);
    let (round, taken) = locate(&allocation.trace.rounds, step);
    let network = Network::new(&allocation, &allocation.trace.rounds[round]);
    let board = Board::new(&network, taken);

    let place = format!("round {}, step {step} of {total}", round + 1);
    let first_line = request.step.map(|_| board.write(&place, &mut output));
    output.graph = Some(board.graph(&place, first_line));
    Ok(output)
}

/// Building the graph is a round's first step.
fn step_count(round: &Round) -> usize {
    round.steps.len() + 1
}

/// The position of a step's round, and how many of that round's own steps are taken by then.
fn locate(rounds: &[Round], step: usize) -> (usize, usize) {
    let mut round = 0;
    let mut taken = step - 1;
    while taken >= step_count(&rounds[round]) {
        taken -= step_count(&rounds[round]);
        round += 1;
    }
    (round, taken)
}

fn write_rounds(allocation: &Allocation<'_>, output: &mut Output) {
    let mut first_step = 1;
    for (round, number) in allocation.trace.rounds.iter().zip(1..) {
        output.start_paragraph(format!(
            "round {number}: the code, and what is live after each instruction"
        ));
        let live_ranges = listing::write(allocation, round, output);
        if round.steps.is_empty() {
            break;
        }

        output.start_paragraph(format!("round {number}: live ranges"));
        live_ranges.write_chart(allocation, round, output);

        output.start_paragraph(format!("round {number}: steps"));
        steps::write(allocation, round, first_step, output);
        write_spills(allocation, round, output);
        write_exchanges(allocation, round, output);
        first_step += step_count(round);
    }
}

/// At `-O2`, a value may end in another register than the one that was selected for it.
fn write_exchanges(allocation: &Allocation<'_>, round: &Round, output: &mut Output) {
    let mut exchanges = Vec::new();
    for &step in &round.steps {
        if let Step::Select { node, choice } = step
            && let Some(colour) = round.colours[node.index()]
            && choice.register() != Some(colour)
        {
            exchanges.push(format!("{} to {colour}", allocation.name(node)));
        }
    }

    if !exchanges.is_empty() {
        output.start_paragraph(format!(
            "recolour, so that more instructions take 2 bytes: {}",
            listed(exchanges.iter().map(String::as_str))
        ));
    }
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
