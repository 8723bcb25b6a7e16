//! The conflicts with their examples, and the choices that precedence made.

use glassc_automata::context_free::{Conflict, Explainer, Item, Resolution, Settled};

use super::LrView;
use crate::views::Output;
use crate::views::columns::Table;
use crate::views::grammar::layout::write_rest;

const MAX_CONFLICTS: usize = 20;
const MAX_ITEMS: usize = 8;
const MAX_SETTLED: usize = 2000;

impl LrView<'_> {
    /// Those of the states that are shown come first.
    pub(super) fn write_conflicts(&self, output: &mut Output) {
        if self.conflicts.is_empty() {
            return;
        }
        let mut conflicts = self.conflicts.clone();
        conflicts.sort_by_key(|conflict| !self.selection.is_written(conflict.state));

        let checkpoint = || self.context.checkpoint();
        let mut explainer = Explainer::new(self.context.grammar, self.table, &checkpoint);
        for conflict in conflicts.iter().take(MAX_CONFLICTS) {
            self.write_conflict(conflict, &mut explainer, output);
        }

        if conflicts.len() > MAX_CONFLICTS {
            let more = conflicts.len() - MAX_CONFLICTS;
            output.start_paragraph(format!("… and {more} more cells of ACTION with a conflict"));
        }
    }

    fn write_conflict(&self, conflict: &Conflict, explainer: &mut Explainer, output: &mut Output) {
        let grammar = self.context.grammar;
        let source = self.context.source(conflict.reductions[0]);

        let lookahead = grammar.name(conflict.lookahead);
        output.push_blank();
        output.push(
            format!(
                "{} conflict in I{} on {lookahead}",
                conflict.kind(),
                conflict.state.index()
            ),
            source,
        );

        let reducing = conflict
            .reductions
            .iter()
            .map(|&id| Item::last(grammar, id));
        let shifting = conflict.shifts.iter().copied().take(MAX_ITEMS);
        for item in shifting.chain(reducing.take(MAX_ITEMS)) {
            output.push(
                format!("  {}", item.spell(grammar)),
                self.context.source(item.production),
            );
        }

        if self.table.is_reachable(conflict.state) {
            for line in explainer.explain(conflict).describe(grammar).lines() {
                output.push(format!("  {line}"), source);
            }
        }
    }

    pub(super) fn write_settled(&self, output: &mut Output) {
        let grammar = self.context.grammar;
        let is_shown = |settled: &&Settled| self.selection.is_written(settled.state);
        let settled: Vec<_> = self.table.settled().iter().filter(is_shown).collect();
        if settled.is_empty() {
            return;
        }

        output.start_paragraph("settled by precedence:");
        let mut table = Table::with_header(["state", "after", "on", "choice", "because"]);
        for settled in settled.iter().take(MAX_SETTLED) {
            let choice = match settled.resolution {
                Resolution::Shift => "shift",
                Resolution::Reduce => "reduce",
                Resolution::Error => "error",
            };
            let cells = [
                settled.state.index().to_string(),
                grammar.spell_production(settled.production),
                grammar.name(settled.lookahead).to_owned(),
                choice.to_owned(),
                settled.reason(grammar),
            ];
            table.push(cells, self.context.source(settled.production));
        }
        table.write(output);
        write_rest(settled.len(), MAX_SETTLED, output);
    }
}
