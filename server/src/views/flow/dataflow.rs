//! The five dataflow views: each block's sets, and the facts after each instruction.
//!
//! ```text
//! B2:
//!   gen  {a, b}
//!   kill {r}
//!   in   {a, b}
//!     r = rem a, b    {b, r}
//!     a = b           {a, r}
//!     b = r           {a, b}
//!     goto B1         {a, b}
//!   out  {a, b}
//! ```
//!
//! On request, the rounds of the solver follow.

use glassc_hir::Item;

use super::blocks::{BlockText, Flow};
use super::facts::{BlockFacts, Detail, Facts, Steps};
use super::picture;
use super::problem::Problem;
use super::subject::{Stage, Subject};
use crate::views::columns::{column_width, padded};
use crate::views::{Output, Refusal, Request};

/// A longer instruction sticks out of its column.
pub(super) const MAX_CODE_WIDTH: usize = 48;

pub(super) fn show<'db>(
    request: &Request<'db>,
    item: Item<'db>,
    problem: Problem,
) -> Result<Output, Refusal> {
    let subject = Subject::new(request, item, Stage::Lowered)?;
    let flow = Flow::new(&subject);
    let facts = Facts::solve(problem, &flow, request);
    let mut blocks = flow.blocks();
    facts.add_to(&mut blocks, Detail::WithWorking);

    let mut output = Output::text(vec![subject.title(&flow.names)]);
    output.push(
        format!("; {}: {}", problem.title(), problem.equations()),
        None,
    );
    let margin = problem.margin();
    output.push(format!("; Beside each instruction is {margin}."), None);

    let code = blocks.iter().flat_map(|block| &block.code);
    let code_width = column_width(code.map(|line| &line.text), MAX_CODE_WIDTH);
    for (block, facts) in blocks.iter_mut().zip(&facts.blocks) {
        output.push_blank();
        block.line = output.lines.len();
        write_block(block, facts, code_width, &mut output);
    }

    if request.rounds {
        write_rounds(&facts.steps, &subject, &mut output);
    }
    flow.sets.explain_cuts(&mut output);

    output.graph = Some(picture::graph(&subject, problem.title(), blocks));
    Ok(output)
}

fn write_block(block: &BlockText, facts: &BlockFacts, code_width: usize, output: &mut Output) {
    output.push(format!("{}:", block.block), block.source);
    for set in block.working.iter().chain(&block.above) {
        output.push(format!("  {set}"), None);
    }

    for (line, set) in block.code.iter().zip(&facts.beside) {
        let text = format!("    {}  {set}", padded(&line.text, code_width));
        output.lines.push(line.with_text(text.trim_end().into()));
    }

    for set in &block.below {
        output.push(format!("  {set}"), None);
    }
}

fn write_rounds(steps: &Steps, subject: &Subject<'_>, output: &mut Output) {
    for round in steps.shown.chunk_by(|step, next| step.round == next.round) {
        output.start_paragraph(format!("round {}:", round[0].round));
        for step in round {
            let block = step.block.to_string();
            let sets = step.sets.as_deref().unwrap_or("no change");
            output.push(format!("  {block:4} {sets}"), subject.start_of(step.block));
        }
    }

    output.push_blank();
    if steps.left_out > 0 {
        output.push(
            format!("; {} more steps are left out.", steps.left_out),
            None,
        );
    }
    output.push(
        "; Fixed point: no block has a neighbour that changed since its last visit.",
        None,
    );
}
