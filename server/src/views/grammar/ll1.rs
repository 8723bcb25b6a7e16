//! The `ll1` view: the predictive table, and the cause of each conflict in it.

use glassc_automata::context_free::{Ll1Table, Nonterminal, Sets, Terminal};

use super::context::Context;
use super::layout::{Grid, MAX_COLUMNS, counted, write_rest};
use crate::views::columns::Table;
use crate::views::{Output, Refusal, Request};

const MAX_CONFLICTS: usize = 200;
const MAX_LOOKAHEADS: usize = 64;
/// With more columns, a cell has the numbers of its productions, and not their text.
const MAX_SPELLED_COLUMNS: usize = 10;

pub(super) fn show(request: &Request) -> Result<Output, Refusal> {
    let context = Context::new(request)?;
    let sets = context.sets()?;
    let table = Ll1Table::new(context.grammar, sets);

    let mut output = Output::default();
    let conflicts = table.conflict_count();
    output.push(format!("LL(1): {}", counted(conflicts, "conflict")), None);
    output.summary.insert("conflicts", conflicts);

    let columns = context.grammar.terminal_count();
    if columns > MAX_SPELLED_COLUMNS {
        output.push_blank();
        write_productions(context, sets, &mut output);
    }
    if columns <= MAX_COLUMNS {
        output.push_blank();
        write_grid(context, &table, &mut output);
    }

    write_conflicts(context, sets, &table, &mut output);
    Ok(output)
}

/// The table as a list: each production with the columns in which it stands.
fn write_productions(context: Context, sets: &Sets, output: &mut Output) {
    let grammar = context.grammar;
    let mut table = Table::with_header(["", "production", "is chosen on"]);

    for id in grammar.productions() {
        let select = context.names(&sets.select(grammar, id), MAX_LOOKAHEADS);
        table.push(
            [id.index().to_string(), grammar.spell_production(id), select],
            context.source(id),
        );
    }
    table.write(output);
}

/// A row with a conflict takes several lines.
fn write_grid(context: Context, table: &Ll1Table, output: &mut Output) {
    let grammar = context.grammar;
    let mut grid = Grid::default();
    let names = grammar
        .terminals()
        .map(|terminal| grammar.name(terminal).to_owned());
    grid.push([String::new()].into_iter().chain(names), None);

    for head in grammar.nonterminals() {
        let cell = |lookahead| cell(context, table, head, lookahead);
        let cells: Vec<Vec<String>> = grammar.terminals().map(cell).collect();
        let height = cells.iter().map(Vec::len).fold(1, usize::max);

        let mut label = grammar.name(head).to_owned();
        for line in 0..height {
            let texts = cells
                .iter()
                .map(|cell| cell.get(line).cloned().unwrap_or_default());
            let row = [std::mem::take(&mut label)].into_iter().chain(texts);
            grid.push(row, context.symbol_source(head));
        }
    }
    grid.write(output);
}

fn cell(context: Context, table: &Ll1Table, head: Nonterminal, lookahead: Terminal) -> Vec<String> {
    let grammar = context.grammar;
    let productions = table.cell(grammar, head, lookahead).into_iter();

    if grammar.terminal_count() <= MAX_SPELLED_COLUMNS {
        productions.map(|id| grammar.spell_production(id)).collect()
    } else {
        productions.map(|id| id.index().to_string()).collect()
    }
}

/// Those of the rule under the cursor come first, if there are too many to show.
fn write_conflicts(context: Context, sets: &Sets, table: &Ll1Table, output: &mut Output) {
    let grammar = context.grammar;
    let count = table.conflict_count();
    if count == 0 {
        return;
    }

    let mut heads: Vec<_> = grammar.nonterminals().collect();
    if count > MAX_CONFLICTS {
        let focus = context.focus();
        heads.sort_by_key(|&head| Some(head) != focus);
    }
    let conflicts = heads
        .iter()
        .flat_map(|&head| table.conflicts_of(grammar, head));

    output.start_paragraph("conflicts:");
    let mut rows = Table::new();
    for conflict in conflicts.take(MAX_CONFLICTS) {
        let cell = format!(
            "M[{}, {}]",
            grammar.name(conflict.nonterminal),
            grammar.name(conflict.lookahead)
        );
        rows.push(
            [cell, conflict.reason(grammar, sets)],
            context.source(conflict.productions[0]),
        );
    }
    rows.write(output);
    write_rest(count, MAX_CONFLICTS, output);
}
