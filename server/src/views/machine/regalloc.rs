//! Each round of register allocation: the code with its live values, the live ranges, and the steps with their reasons.

use glassc_backend::emit;
use glassc_backend::machine::Reg;
use glassc_backend::regalloc::{Choice, Home, LiveSet, Round, Rule, Step};
use glassc_hir::Item;

use super::allocation::{Allocation, table};
use crate::views::{Output, Refusal, Request};

/// A chart has a column for each instruction, up to this many.
const CHART_WIDTH: usize = 60;
const MOST_INTERVALS: usize = 4;

/// For each register, the runs of instructions after which it is live.
type Ranges = Vec<Vec<(usize, usize)>>;

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let allocation = Allocation::new(request, item)?;
    let mut output = allocation.heading("register allocation");
    for (round, number) in allocation.trace.rounds.iter().zip(1..) {
        let heading = |output: &mut Output, title: &str| {
            output.push("", None);
            output.push(format!("round {number}: {title}"), None);
        };
        heading(
            &mut output,
            "the code, and what is live after each instruction",
        );
        let ranges = code(&allocation, round, &mut output);
        if round.steps.is_empty() {
            break;
        }
        heading(&mut output, "live ranges");
        chart(&allocation, round, &ranges, &mut output);
        heading(&mut output, "steps");
        let row = |step: &Step| {
            let (verb, node, reason) = reasoning(&allocation, *step);
            (
                [verb.into(), allocation.name(node).into(), reason],
                allocation.source(node),
            )
        };
        table(&mut output, round.steps.iter().map(row).collect());

        let losers = round
            .graph
            .nodes()
            .filter(|reg| round.colours[reg.index()].is_none());
        let (constants, stored): (Vec<_>, _) =
            losers.partition(|reg| allocation.home(*reg) == Home::Rematerialised);
        let fates = [
            "loaded before each use and stored after each definition",
            "built again before each use",
        ];
        for (regs, fate) in [stored, constants]
            .into_iter()
            .zip(fates)
            .filter(|(regs, _)| !regs.is_empty())
        {
            output.push("", None);
            output.push(
                format!(
                    "rewrite, so that these are {fate}: {}",
                    allocation.list(regs)
                ),
                None,
            );
        }
    }
    Ok(output)
}

fn code(allocation: &Allocation<'_>, round: &Round, output: &mut Output) -> Ranges {
    let function = &round.function;
    let (mut live, mut ranges) = (
        LiveSet::new(function),
        vec![Vec::new(); function.reg_count()],
    );
    let line_numbers = |origin| allocation.origins.line_number(allocation.text, origin);
    let (mut rows, mut position) = (Vec::new(), 0);
    let mut calls = Vec::new();
    for id in function.blocks_in_order() {
        let block = &function.blocks[id];
        live.reset(round.liveness.live_out[id].iter().copied());
        let mut live_after = Vec::with_capacity(block.insts.len());
        for inst in block.insts.iter().rev() {
            live_after.push(live.members().to_vec());
            live.step_back(inst);
        }
        let depth = if block.depth == 0 {
            String::new()
        } else {
            format!(" (loop depth {})", block.depth)
        };
        rows.push((
            [String::new(), format!("{id}:{depth}"), String::new()],
            None,
        ));
        calls.push(None);
        let texts = emit::unallocated(function, id, &allocation.names, &line_numbers);
        for ((inst, text), live) in block
            .insts
            .iter()
            .zip(texts)
            .zip(live_after.into_iter().rev())
        {
            for reg in &live {
                match ranges[reg.index()].last_mut() {
                    Some((_, last)) if *last + 1 == position => *last = position,
                    _ => ranges[reg.index()].push((position, position)),
                }
            }
            let cells = [
                format!("{position:3}"),
                text,
                format!("{{{}}}", allocation.list(live)),
            ];
            rows.push((cells, allocation.origins.range(inst.origin)));
            calls.push(allocation.origins.call(inst.origin));
            position += 1;
        }
    }

    let first = output.lines.len();
    table(output, rows);
    for (line, call) in output.lines[first..].iter_mut().zip(calls) {
        line.call = call;
    }
    ranges
}

fn chart(allocation: &Allocation<'_>, round: &Round, ranges: &Ranges, output: &mut Output) {
    let length: usize = round
        .function
        .blocks_in_order()
        .iter()
        .map(|it| round.function.blocks[*it].insts.len())
        .sum();
    let scale = length.div_ceil(CHART_WIDTH);
    let mut rows = vec![(
        ["node", "for", "", "live after", "cost", "degree", "gets"].map(String::from),
        None,
    )];
    for reg in round.graph.nodes() {
        let (runs, mut bar) = (&ranges[reg.index()], vec!['·'; length.div_ceil(scale)]);
        runs.iter()
            .for_each(|(first, last)| bar[first / scale..=last / scale].fill('█'));
        let interval = |&(first, last): &(usize, usize)| {
            if first == last {
                format!("{first}")
            } else {
                format!("{first}-{last}")
            }
        };
        let mut intervals: Vec<_> = runs.iter().take(MOST_INTERVALS).map(interval).collect();
        intervals.extend((runs.len() > MOST_INTERVALS).then(|| "…".into()));
        let cells = [
            allocation.name(reg).into(),
            allocation.expression(&round.function, reg),
            bar.into_iter().collect(),
            intervals.join(", "),
            round.costs[reg.index()].to_string(),
            round.graph.neighbours[reg.index()].len().to_string(),
            round.colours[reg.index()]
                .map_or_else(|| allocation.home_text(reg), |colour| colour.to_string()),
        ];
        rows.push((cells, allocation.source(reg)));
    }
    table(output, rows);
}

/// What the step does, to which node, and why.
fn reasoning(allocation: &Allocation<'_>, step: Step) -> (&'static str, Reg, String) {
    let name = |reg| allocation.name(reg);
    match step {
        Step::Simplify { node, degree, k } => (
            "simplify",
            node,
            format!("degree {degree} < {k}, the registers that it may get"),
        ),
        Step::Coalesce { kept, merged, rule } => {
            let why = match rule {
                Rule::Briggs { significant, k } => {
                    format!(
                        "Briggs: the pair's significant neighbours, {significant}, are fewer than {k}"
                    )
                }
                Rule::George => format!(
                    "George: each significant neighbour already interferes with {}",
                    name(kept)
                ),
            };
            ("coalesce", merged, format!("into {}, by {why}", name(kept)))
        }
        Step::Constrained {
            ends: [kept, merged],
        } if !kept.is_virtual() => (
            "keep move",
            merged,
            format!("{kept} is not among the registers that it may get"),
        ),
        Step::Constrained {
            ends: [kept, merged],
        } => (
            "keep move",
            merged,
            format!("it interferes with {}", name(kept)),
        ),
        Step::Freeze { node } => (
            "freeze",
            node,
            "nothing can be simplified or safely coalesced, so its moves stay".into(),
        ),
        Step::PotentialSpill { node, cost, degree } => (
            "may spill",
            node,
            format!(
                "every node is significant, and cost {cost} for degree {degree} is the cheapest"
            ),
        ),
        Step::Select { node, choice } => match choice {
            Choice::Partner(reg) => (
                "select",
                node,
                format!("{reg}, as at the other end of one of its moves"),
            ),
            Choice::Free(reg) => ("select", node, format!("{reg}, which no neighbour has")),
            Choice::NewlySaved(reg) => (
                "select",
                node,
                format!("{reg}, which the function must now save: nothing cheaper is free"),
            ),
            Choice::NotWorthSaving => (
                "spill",
                node,
                "that costs less than saving one more register".into(),
            ),
            Choice::NoneLeft => ("spill", node, "no register is left for it".into()),
        },
    }
}
