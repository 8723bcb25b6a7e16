//! Chooses the states to show of a big automaton: the neighbourhood of the cursor's rule.
//!
//! These come first, and the rest is cut:
//!
//! 1. the states that are inside the cursor's production, and then inside the rule's others;
//! 2. for each of them, the first state that leads to it;
//! 3. the states to which those of step 1 lead.
//!
//! With no rule, they are the first states, which are the nearest to the start.

use glassc_automata::context_free::{Item, LrTable, Nonterminal, ProductionId, StateId};

use crate::views::grammar::context::Context;

/// An automaton with more states is big.
const MAX_WHOLE: usize = 40;
const MAX_NEIGHBOURHOOD: usize = 24;
/// The text has this many states if no rule is chosen.
const MAX_WRITTEN: usize = 1000;

/// Both lists are sorted.
pub(super) struct Selection {
    pub(super) written: Vec<StateId>,
    /// Each of them is also written.
    pub(super) drawn: Vec<StateId>,
    /// The head of the rule that they are near to.
    near: Option<String>,
}

impl Selection {
    pub(super) fn new(context: Context, table: &LrTable) -> Self {
        let first = |count| table.states().take(count).collect::<Vec<_>>();
        if table.state_count() <= MAX_WHOLE {
            return Self {
                written: first(MAX_WHOLE),
                drawn: first(MAX_WHOLE),
                near: None,
            };
        }

        let usefulness = table.usefulness();
        if let Some(head) = context
            .focus()
            .filter(|&head| usefulness.is_reachable(head))
        {
            let states = neighbourhood(context, table, head);
            let near = Some(context.grammar.name(head).to_owned());
            return Self {
                written: states.clone(),
                drawn: states,
                near,
            };
        }

        let written = if table.state_count() <= MAX_WRITTEN {
            MAX_WRITTEN
        } else {
            MAX_NEIGHBOURHOOD
        };
        Self {
            written: first(written),
            drawn: first(MAX_NEIGHBOURHOOD),
            near: None,
        }
    }

    pub(super) fn is_written(&self, state: StateId) -> bool {
        self.written.binary_search(&state).is_ok()
    }

    /// Such as `24 states near the rule for expr`.
    pub(super) fn describe(&self, count: usize) -> String {
        match &self.near {
            Some(head) => format!("{count} states near the rule for {head}"),
            None => format!("the first {count} states"),
        }
    }
}

fn neighbourhood(context: Context, table: &LrTable, head: Nonterminal) -> Vec<StateId> {
    let mut inside = inside(context, table, head);
    inside.truncate(MAX_NEIGHBOURHOOD * 3 / 4);

    let parents = parents(table);
    let before = inside.iter().filter_map(|state| parents[state.index()]);
    let after = inside
        .iter()
        .flat_map(|&state| table.transitions(state).iter().rev());
    let after = after.map(|transition| transition.target);

    let mut states = Vec::new();
    for state in inside.iter().copied().chain(before).chain(after) {
        if states.len() < MAX_NEIGHBOURHOOD && !states.contains(&state) {
            states.push(state);
        }
    }
    states.sort_unstable();
    states
}

/// The states with a kernel item of `head`. An empty production is in those with a goto on `head`.
fn inside(context: Context, table: &LrTable, head: Nonterminal) -> Vec<StateId> {
    let grammar = context.grammar;
    let alternatives = grammar.alternatives(head);
    let has_empty = alternatives
        .iter()
        .any(|&id| grammar.production(id).body.is_empty());

    let is_of_head = |item: &Item| grammar.production(item.production).head == head;
    let is_inside = |&state: &StateId| {
        table.kernel(state).iter().any(is_of_head) || has_empty && table.goto(state, head).is_some()
    };
    let mut states: Vec<_> = table.states().filter(is_inside).collect();

    let pointed = alternatives
        .iter()
        .copied()
        .find(|&id| is_under_cursor(context, id));
    let is_pointed = |item: &Item| Some(item.production) == pointed;
    states.sort_by_key(|&state| !table.kernel(state).iter().any(is_pointed));
    states
}

fn is_under_cursor(context: Context, id: ProductionId) -> bool {
    let alternative = context.reading.alternative(id).zip(context.request.cursor);
    alternative.is_some_and(|(alternative, cursor)| alternative.range.touches(cursor))
}

/// For each state, the first one that leads to it.
fn parents(table: &LrTable) -> Vec<Option<StateId>> {
    let mut parents = vec![None; table.state_count()];
    for state in table.states() {
        for transition in table.transitions(state) {
            parents[transition.target.index()].get_or_insert(state);
        }
    }
    parents
}
