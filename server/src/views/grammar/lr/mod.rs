//! The views `lr0`, `slr`, `lalr` and `lr1`.
//!
//! The text has the `conflicts`, the `item_sets`, the `tables` ACTION and GOTO, and what precedence
//! settled. The `picture` is the automaton. Of a big one, `selection` chooses the states to show.

mod conflicts;
mod item_sets;
mod picture;
mod selection;
mod tables;

use glassc_automata::context_free::{Conflict, ConflictCounts, LrMethod, LrTable, StateId};
use glassc_syntax::FileRange;

use self::selection::Selection;
use super::context::Context;
use super::layout::counted;
use crate::views::{Output, Refusal, Request};

struct LrView<'db> {
    context: Context<'db>,
    table: &'db LrTable,
    selection: Selection,
    /// Those that bison counts, in the order of the states.
    conflicts: Vec<&'db Conflict>,
}

pub(super) fn show(request: &Request, method: LrMethod) -> Result<Output, Refusal> {
    let view = LrView::new(Context::new(request)?, method)?;

    let mut output = Output::default();
    view.write_heading(&mut output);
    view.write_conflicts(&mut output);
    let first_lines = view.write_item_sets(&mut output);
    view.write_tables(&mut output);
    view.write_settled(&mut output);

    output.graph = Some(view.picture(&first_lines));
    Ok(output)
}

impl<'db> LrView<'db> {
    fn new(context: Context<'db>, method: LrMethod) -> Result<Self, Refusal> {
        let table = context.lr_table(method)?;

        let mut conflicts: Vec<_> = table.conflicts().iter().collect();
        if context.reading.options.keeps_unreachable_states {
            conflicts.extend(table.unreachable_conflicts());
            conflicts.sort_by_key(|conflict| conflict.state);
        }

        Ok(Self {
            context,
            table,
            selection: Selection::new(context, table),
            conflicts,
        })
    }

    fn write_heading(&self, output: &mut Output) {
        let counts = ConflictCounts::of(self.conflicts.iter().copied());
        output.summary.insert("states", self.table.state_count());
        output.summary.insert("shiftReduce", counts.shift_reduce);
        output.summary.insert("reduceReduce", counts.reduce_reduce);

        let mut figures = vec![counted(self.table.state_count(), "state")];
        if counts.shift_reduce > 0 {
            figures.push(counted(counts.shift_reduce, "shift/reduce conflict"));
        }
        if counts.reduce_reduce > 0 {
            figures.push(counted(counts.reduce_reduce, "reduce/reduce conflict"));
        }
        if self.conflicts.is_empty() {
            figures.push("no conflicts".to_owned());
        }
        if !self.table.settled().is_empty() {
            figures.push(format!(
                "{} settled by precedence",
                self.table.settled().len()
            ));
        }
        output.push(
            format!("{}: {}", self.table.method().name(), figures.join(", ")),
            None,
        );

        if self.selection.written.len() < self.table.state_count() {
            let part = self.selection.describe(self.selection.written.len());
            output.push(
                format!("Only {part} are shown. Choose a rule to see those near it."),
                None,
            );
        }
    }

    /// A state leads to the production of its first item.
    fn source(&self, state: StateId) -> Option<FileRange> {
        self.context.source(self.table.kernel(state)[0].production)
    }
}
