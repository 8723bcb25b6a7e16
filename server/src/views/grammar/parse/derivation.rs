//! The derivation of an accepted sample: leftmost for an LL parser, and rightmost for an LR parser.

use glassc_automata::context_free::{Derivation, DerivationStep};

use super::run::Run;
use crate::views::Output;
use crate::views::columns::Table;
use crate::views::grammar::context::Context;
use crate::views::grammar::layout::write_rest;

const MAX_STEPS: usize = 300;
/// Of a long sentential form, this many symbols are shown on each side of the change.
const MAX_SYMBOLS_BESIDE: usize = 20;

pub(super) fn write(run: &Run, output: &mut Output) {
    if run.trace.rejection().is_some() {
        return;
    }
    let Run { context, trace, .. } = run;
    let grammar = context.grammar;
    let tree = trace.tree();

    let (title, derivation) = match run.table {
        Some(_) => ("rightmost derivation:", Derivation::rightmost(tree)),
        None => ("leftmost derivation:", Derivation::leftmost(tree)),
    };
    output.start_paragraph(title);

    let mut table = Table::new();
    let mut start = grammar.name(grammar.start()).to_owned();
    for step in derivation.take(MAX_STEPS) {
        let form = format!("⇒ {}", form(*context, &step));
        let reason = format!("by {}", grammar.spell_production(step.production));
        table.push(
            [std::mem::take(&mut start), form, reason],
            context.source(step.production),
        );
    }
    table.write(output);

    let inner_nodes = tree
        .nodes()
        .filter(|&id| tree.node(id).production.is_some());
    write_rest(inner_nodes.count(), MAX_STEPS, output);
}

fn form(context: Context, step: &DerivationStep) -> String {
    let start = step.at.saturating_sub(MAX_SYMBOLS_BESIDE);
    let end = step.form.len().min(step.at + MAX_SYMBOLS_BESIDE);

    let before = if start > 0 { "… " } else { "" };
    let after = if end < step.form.len() { " …" } else { "" };
    format!(
        "{before}{}{after}",
        context.grammar.spell(&step.form[start..end])
    )
}
