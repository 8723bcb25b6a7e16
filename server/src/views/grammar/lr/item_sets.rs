//! Each state's items and transitions.
//!
//! ```text
//! I7
//!   T → T * • F            the kernel
//!     F → • ( E )          what the closure adds
//!     F → • id
//!   on ( to I4, on id to I5, on F to I10
//! ```

use glassc_automata::context_free::{LrItem, StateId, Transition};
use rustc_hash::FxHashMap;

use super::LrView;
use crate::views::columns::{column_width, padded};
use crate::views::grammar::layout::write_wrapped;
use crate::views::{Line, Output};

/// A longer item sticks out into the column of the lookaheads.
const MAX_ITEM_WIDTH: usize = 60;

/// How much of a big state is shown.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// For the kernel, and again for the added items.
    pub(super) items: usize,
    pub(super) lookaheads: usize,
}

const IN_TEXT: Limits = Limits {
    items: 100,
    lookaheads: 32,
};

pub(super) struct ItemLines {
    pub(super) kernel: Vec<Line>,
    pub(super) added: Vec<Line>,
}

impl LrView<'_> {
    /// Gives the line at which each state starts.
    pub(super) fn write_item_sets(&self, output: &mut Output) -> FxHashMap<StateId, usize> {
        let mut first_lines = FxHashMap::default();

        for &state in &self.selection.written {
            self.context.checkpoint();
            output.push_blank();
            first_lines.insert(state, output.lines.len());
            output.push(self.title(state), self.source(state));

            let ItemLines { kernel, added } = self.item_lines(state, IN_TEXT, "  ");
            for line in kernel.into_iter().chain(added) {
                output.push(format!("  {}", line.text), line.source);
            }
            self.write_transitions(state, output);
        }
        first_lines
    }

    pub(super) fn title(&self, state: StateId) -> String {
        if self.table.is_reachable(state) {
            format!("I{}", state.index())
        } else {
            format!("I{}, which precedence has cut off", state.index())
        }
    }

    /// `indent` stands before each added item.
    pub(super) fn item_lines(&self, state: StateId, limits: Limits, indent: &str) -> ItemLines {
        let grammar = self.context.grammar;
        let items = self.table.items(grammar, state);
        let (kernel, added) = items.split_at(self.table.kernel(state).len());

        let spell = |entry: &LrItem| {
            let indent = if entry.item.is_kernel() { "" } else { indent };
            format!("{indent}{}", entry.item.spell(grammar))
        };
        let shown = [kernel, added]
            .into_iter()
            .flat_map(|part| part.iter().take(limits.items));
        let width = column_width(&shown.map(spell).collect::<Vec<_>>(), MAX_ITEM_WIDTH);

        let line = |entry: &LrItem| {
            let mut text = spell(entry);
            if let Some(lookaheads) = &entry.lookaheads {
                text = format!(
                    "{}  {}",
                    padded(&text, width),
                    self.context.set(lookaheads, limits.lookaheads)
                );
            }
            Line::new(text, self.context.source(entry.item.production))
        };
        let lines = |part: &[LrItem], indent: &str| {
            let mut lines: Vec<Line> = part.iter().take(limits.items).map(line).collect();
            if part.len() > limits.items {
                lines.push(Line::new(
                    format!("{indent}… {} more", part.len() - limits.items),
                    None,
                ));
            }
            lines
        };

        ItemLines {
            kernel: lines(kernel, ""),
            added: lines(added, indent),
        }
    }

    fn write_transitions(&self, state: StateId, output: &mut Output) {
        let transitions = self.spell_transitions(state, |_| true);
        if !transitions.is_empty() {
            write_wrapped(" ", transitions, self.source(state), output);
        }
    }

    /// Those to the chosen targets, in the order of the targets.
    pub(super) fn spell_transitions(
        &self,
        state: StateId,
        is_chosen: impl Fn(StateId) -> bool,
    ) -> Vec<String> {
        let mut transitions = self.table.transitions(state).to_vec();
        transitions.retain(|transition| is_chosen(transition.target));
        transitions.sort_by_key(|transition| transition.target);

        let spell = |transition: &Transition| {
            let symbol = self.context.grammar.name(transition.symbol);
            format!("on {symbol} to I{}", transition.target.index())
        };
        transitions.iter().map(spell).collect()
    }
}
