//! The `grammar` view: how the file was read. It lists the symbols, and numbers the productions.

use std::collections::BTreeMap;

use glassc_automata::context_free::{Associativity, ProductionId, Symbol, Terminal, Usefulness};

use super::context::Context;
use super::layout::{counted, write_wrapped};
use crate::views::columns::Table;
use crate::views::{Output, Refusal, Request};

pub(super) fn show(request: &Request) -> Result<Output, Refusal> {
    let context = Context::new(request)?;
    let usefulness = context.usefulness()?;
    let grammar = context.grammar;

    let mut output = Output::default();
    let start = grammar.start();
    let count = counted(grammar.productions().count(), "production");
    output.push(
        format!("{count}, starting from {}", grammar.name(start)),
        context.symbol_source(start),
    );

    output.push_blank();
    let mut table = Table::new();
    for id in grammar.productions() {
        let cells = [
            id.index().to_string(),
            grammar.spell_production(id),
            remark(context, usefulness, id),
        ];
        table.push(cells, context.source(id));
    }
    table.write(&mut output);

    output.push_blank();
    write_symbols(context, usefulness, &mut output);
    write_precedence(context, &mut output);

    output
        .summary
        .insert("productions", grammar.productions().count());
    output
        .summary
        .insert("nonterminals", grammar.nonterminals().count());
    output
        .summary
        .insert("terminals", own_terminals(context).count());
    Ok(output)
}

fn own_terminals(context: Context) -> impl Iterator<Item = Terminal> {
    context
        .grammar
        .terminals()
        .filter(|&terminal| terminal != Terminal::END)
}

fn remark(context: Context, usefulness: &Usefulness, id: ProductionId) -> String {
    let alternative = context.reading.alternative(id);
    if !usefulness.is_useful(id) {
        return "useless".to_owned();
    }
    if alternative.is_some_and(|alternative| alternative.mid_rule.is_some()) {
        return "a mid-rule action".to_owned();
    }

    match alternative.and_then(|alternative| alternative.precedence_of) {
        Some(token) => format!("%prec {}", context.reading[token].name),
        None => String::new(),
    }
}

fn write_symbols(context: Context, usefulness: &Usefulness, output: &mut Output) {
    let grammar = context.grammar;
    let nonterminals = || grammar.nonterminals().map(Symbol::from);
    let terminals = || own_terminals(context).map(Symbol::from);

    let mut write = |label, symbols: Vec<Symbol>| {
        if let Some(&first) = symbols.first() {
            let names = symbols.iter().map(|&symbol| grammar.name(symbol));
            write_wrapped(label, names, context.symbol_source(first), output);
        }
    };
    let is_unproductive = |&symbol: &Symbol| !usefulness.is_productive(symbol);
    let is_unreachable =
        |symbol: &Symbol| !is_unproductive(symbol) && !usefulness.is_reachable(*symbol);

    write("nonterminals:", nonterminals().collect());
    write("terminals:   ", terminals().collect());
    write(
        "unproductive:",
        nonterminals().filter(is_unproductive).collect(),
    );
    write(
        "unreachable: ",
        nonterminals()
            .chain(terminals())
            .filter(is_unreachable)
            .collect(),
    );
}

fn write_precedence(context: Context, output: &mut Output) {
    let grammar = context.grammar;
    let mut levels: BTreeMap<u32, (Associativity, Vec<Terminal>)> = BTreeMap::new();
    for terminal in grammar.terminals() {
        if let Some(precedence) = grammar.precedence(terminal) {
            let level = levels.entry(precedence.level);
            let (_, terminals) = level.or_insert((precedence.associativity, Vec::new()));
            terminals.push(terminal);
        }
    }

    if !levels.is_empty() {
        output.start_paragraph("precedence, from the loosest:");
    }
    for (associativity, terminals) in levels.into_values() {
        let label = match associativity {
            Associativity::Left => "  %left      ",
            Associativity::Right => "  %right     ",
            Associativity::NonAssociative => "  %nonassoc  ",
            Associativity::Unspecified => "  %precedence",
        };

        let declaration = context
            .declared(terminals[0])
            .and_then(|declared| declared.precedence);
        let names = terminals.iter().map(|&terminal| grammar.name(terminal));
        write_wrapped(label, names, declaration.map(|stated| stated.range), output);
    }
}
