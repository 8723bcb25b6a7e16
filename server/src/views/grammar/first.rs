//! The `first` view: nullable, FIRST, FOLLOW and SELECT, and the rounds in which the sets grow.

use glassc_automata::context_free::{Gain, Nonterminal, ProductionId, Sets};

use super::context::{Context, braced};
use crate::views::columns::Table;
use crate::views::{Output, Refusal, Request};

/// A larger set is cut, unless it belongs to the rule under the cursor.
const MAX_MEMBERS: usize = 64;
const MAX_ROUNDS: usize = 30;
const MAX_ROWS_OF_ROUND: usize = 100;

/// What one production did in one round.
struct Change {
    text: String,
    production: ProductionId,
}

pub(super) fn show(request: &Request) -> Result<Output, Refusal> {
    let context = Context::new(request)?;
    let sets = context.sets()?;

    let mut output = Output::default();
    write_sets(context, sets, &mut output);
    output.push_blank();
    write_select(context, sets, &mut output);

    let rounds = sets.rounds(context.grammar, MAX_ROUNDS);
    write_rounds(
        context,
        "nullable",
        &rounds.nullable,
        |&id| nullable(context, id),
        &mut output,
    );
    write_rounds(
        context,
        "FIRST",
        &rounds.first,
        |gain| gained(context, "FIRST", gain),
        &mut output,
    );
    write_rounds(
        context,
        "FOLLOW",
        &rounds.follow,
        |gain| gained(context, "FOLLOW", gain),
        &mut output,
    );

    let nonterminals = context.grammar.nonterminals();
    output.summary.insert(
        "nullable",
        nonterminals.filter(|&head| sets.nullable(head)).count(),
    );
    Ok(output)
}

fn max_members(head: Nonterminal, focus: Option<Nonterminal>) -> usize {
    if focus == Some(head) {
        usize::MAX
    } else {
        MAX_MEMBERS
    }
}

fn write_sets(context: Context, sets: &Sets, output: &mut Output) {
    let focus = context.focus();
    let mut table = Table::with_header(["symbol", "nullable", "FIRST", "FOLLOW"]);

    for head in context.grammar.nonterminals() {
        let max = max_members(head, focus);
        let mut first = context.names(sets.first(head), max);
        if sets.nullable(head) {
            first += if first.is_empty() { "ε" } else { ", ε" };
        }

        let cells = [
            context.grammar.name(head).to_owned(),
            if sets.nullable(head) { "yes" } else { "no" }.to_owned(),
            braced(&first),
            context.set(sets.follow(head), max),
        ];
        table.push(cells, context.symbol_source(head));
    }
    table.write(output);
}

fn write_select(context: Context, sets: &Sets, output: &mut Output) {
    let grammar = context.grammar;
    let focus = context.focus();
    let mut table = Table::with_header(["", "production", "SELECT"]);

    for id in grammar.productions() {
        let max = max_members(grammar.production(id).head, focus);
        let select = context.set(&sets.select(grammar, id), max);
        table.push(
            [id.index().to_string(), grammar.spell_production(id), select],
            context.source(id),
        );
    }
    table.write(output);
}

fn nullable(context: Context, production: ProductionId) -> Change {
    let head = context.grammar.production(production).head;
    Change {
        text: format!("{} is nullable", context.grammar.name(head)),
        production,
    }
}

fn gained(context: Context, set: &str, gain: &Gain) -> Change {
    let name = context.grammar.name(gain.nonterminal);
    let terminals = context.set(&gain.terminals, MAX_MEMBERS);
    Change {
        text: format!("{set}({name}) gains {terminals}"),
        production: gain.production,
    }
}

fn write_rounds<T>(
    context: Context,
    title: &str,
    rounds: &[Vec<T>],
    describe: impl Fn(&T) -> Change,
    output: &mut Output,
) {
    output.start_paragraph(format!("{title}, round by round:"));

    let mut table = Table::new();
    for (number, round) in (1..).zip(rounds) {
        let mut label = format!("{number}.");
        if round.is_empty() {
            table.push([label.clone(), "no change".to_owned(), String::new()], None);
        }

        for Change { text, production } in round.iter().take(MAX_ROWS_OF_ROUND).map(&describe) {
            let reason = match production {
                ProductionId::AUGMENTED => "as the start symbol".to_owned(),
                _ => format!("by {}", context.grammar.spell_production(production)),
            };
            table.push(
                [std::mem::take(&mut label), text, reason],
                context.source(production),
            );
        }

        if round.len() > MAX_ROWS_OF_ROUND {
            let more = format!("… {} more", round.len() - MAX_ROWS_OF_ROUND);
            table.push([String::new(), more, String::new()], None);
        }
    }
    table.write(output);

    if rounds.last().is_some_and(|round| !round.is_empty()) {
        output.push("  … the later rounds are left out", None);
    }
}
