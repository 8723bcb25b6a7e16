//! ACTION and GOTO, with the numbered productions that ACTION names.
//!
//! `s4` shifts and goes to state 4, `r2` reduces by production 2, and `s4/r2` is a conflict.

use std::collections::BTreeSet;

use glassc_automata::context_free::{Action, ProductionId, StateId, Symbol, Terminal};

use super::LrView;
use crate::views::Output;
use crate::views::columns::Table;
use crate::views::grammar::layout::{Grid, MAX_COLUMNS, write_wrapped};

/// A cell that is not empty.
struct Cell {
    symbol: Symbol,
    text: String,
}

struct Row {
    state: StateId,
    actions: Vec<Cell>,
    gotos: Vec<Cell>,
}

impl LrView<'_> {
    pub(super) fn write_tables(&self, output: &mut Output) {
        self.write_productions(output);

        let rows: Vec<Row> = self
            .selection
            .written
            .iter()
            .map(|&state| self.row(state))
            .collect();
        let cells = rows
            .iter()
            .flat_map(|row| row.actions.iter().chain(&row.gotos));
        let used: BTreeSet<Symbol> = cells.map(|cell| cell.symbol).collect();

        output.start_paragraph("ACTION and GOTO:");
        if used.len() <= MAX_COLUMNS {
            self.write_grid(&rows, &used, output);
        } else {
            self.write_lists(&rows, output);
        }
    }

    /// The productions by which the states that are shown can reduce.
    fn write_productions(&self, output: &mut Output) {
        let grammar = self.context.grammar;
        let items = self
            .selection
            .written
            .iter()
            .flat_map(|&state| self.table.closure(grammar, state));
        let complete = items.filter(|item| item.next_symbol(grammar).is_none());
        let productions: BTreeSet<ProductionId> = complete.map(|item| item.production).collect();

        output.start_paragraph("productions:");
        let mut table = Table::new();
        for id in productions {
            table.push(
                [id.index().to_string(), grammar.spell_production(id)],
                self.context.source(id),
            );
        }
        table.write(output);
    }

    fn row(&self, state: StateId) -> Row {
        let action = |terminal: Terminal| {
            let actions = self.table.actions(state, terminal);
            let texts: Vec<String> = actions.into_iter().map(spell).collect();
            (!texts.is_empty()).then(|| Cell {
                symbol: terminal.into(),
                text: texts.join("/"),
            })
        };

        let mut gotos = Vec::new();
        for transition in self.table.transitions(state) {
            if let symbol @ Symbol::Nonterminal(_) = transition.symbol {
                gotos.push(Cell {
                    symbol,
                    text: transition.target.index().to_string(),
                });
            }
        }

        let actions = self
            .context
            .grammar
            .terminals()
            .filter_map(action)
            .collect();
        Row {
            state,
            actions,
            gotos,
        }
    }

    fn write_grid(&self, rows: &[Row], used: &BTreeSet<Symbol>, output: &mut Output) {
        let grammar = self.context.grammar;
        let is_used = |symbol: &Symbol| used.contains(symbol);
        let terminals: Vec<_> = grammar
            .terminals()
            .map(Symbol::from)
            .filter(is_used)
            .collect();
        let nonterminals: Vec<_> = grammar
            .nonterminals()
            .map(Symbol::from)
            .filter(is_used)
            .collect();

        let line = |label: String, cell: &dyn Fn(Symbol) -> String| {
            let part = |symbols: &[Symbol]| symbols.iter().map(|&symbol| cell(symbol)).collect();
            [
                vec![label],
                part(&terminals),
                vec!["│".to_owned()],
                part(&nonterminals),
            ]
            .concat()
        };

        let mut grid = Grid::default();
        grid.push(
            line("state".to_owned(), &|symbol| {
                grammar.name(symbol).to_owned()
            }),
            None,
        );
        for row in rows {
            let text = |symbol| {
                let cell = row
                    .actions
                    .iter()
                    .chain(&row.gotos)
                    .find(|cell| cell.symbol == symbol);
                cell.map(|cell| cell.text.clone()).unwrap_or_default()
            };
            grid.push(
                line(row.state.index().to_string(), &text),
                self.source(row.state),
            );
        }
        grid.write(output);
    }

    /// For a table that is too wide: each state's cells, one after the other.
    fn write_lists(&self, rows: &[Row], output: &mut Output) {
        let spell =
            |cell: &Cell| format!("{} {}", self.context.grammar.name(cell.symbol), cell.text);

        for row in rows {
            let state = row.state.index();
            for (table, cells) in [("ACTION", &row.actions), ("GOTO", &row.gotos)] {
                if !cells.is_empty() {
                    let label = format!("  {state:<5} {table:<6} ");
                    write_wrapped(
                        &label,
                        cells.iter().map(spell),
                        self.source(row.state),
                        output,
                    );
                }
            }
        }
    }
}

fn spell(action: Action) -> String {
    match action {
        Action::Shift(target) => format!("s{}", target.index()),
        Action::Reduce(production) => format!("r{}", production.index()),
        Action::Accept => "acc".to_owned(),
        Action::Error => "err".to_owned(),
    }
}
