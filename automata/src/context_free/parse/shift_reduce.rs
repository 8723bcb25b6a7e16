//! LR parsing (Dragon book, algorithm 4.44).
//!
//! ```text
//! S → ( S ) | x      stack       input
//!                    0           ( x ) $     shift 2
//!                    0 2         x ) $       shift 3
//!                    0 2 3       ) $         reduce by S → x, and go to 4
//!                    0 2 4       ) $         shift 5
//!                    0 2 4 5     $           reduce by S → ( S ), and go to 1
//!                    0 1         $           accept
//! ```
//!
//! In a conflict it does what yacc does: it shifts, or reduces by the earliest production.
//! Those choices can make it loop, as with `A → A`, and then it stops.

use rustc_hash::FxHashSet;

use super::{Move, NodeId, Rejection, Trace};
use crate::context_free::{Action, Grammar, LrTable, ProductionId, StateId, Terminal};

struct Parser<'a> {
    grammar: &'a Grammar,
    table: &'a LrTable,
    input: &'a [Terminal],
    position: usize,
    trace: Trace,
    watch: LoopWatch,
}

/// What has been pushed since the last terminal was read. The lookahead is the same all that time,
/// so the parser loops if it pushes a state above itself, or onto the same entry as before.
#[derive(Default)]
struct LoopWatch {
    /// Those that are still on the stack.
    states: Vec<StateId>,
    /// Each state with the node below it.
    pushes: FxHashSet<(Option<NodeId>, StateId)>,
    has_looped: bool,
}

/// `input` has no end marker.
pub fn parse_shift_reduce(grammar: &Grammar, table: &LrTable, input: &[Terminal]) -> Trace {
    let trace = Trace::new(Some(StateId::START));
    let mut parser = Parser {
        grammar,
        table,
        input,
        position: 0,
        trace,
        watch: LoopWatch::default(),
    };

    if let Err(rejection) = parser.run() {
        parser.trace.reject(parser.position, rejection);
    }

    let mut trace = parser.trace;
    trace.tree.roots = trace
        .current_stack()
        .filter_map(|entry| entry.node)
        .collect();
    trace.tree.roots.reverse();
    trace
}

impl Parser<'_> {
    fn run(&mut self) -> Result<(), Rejection> {
        while !self.watch.has_looped {
            self.trace.check_length()?;
            let lookahead = self
                .input
                .get(self.position)
                .copied()
                .unwrap_or(Terminal::END);

            match self.table.actions(self.state(), lookahead).first() {
                Some(&Action::Shift(target)) => self.shift(lookahead, target),
                Some(&Action::Reduce(id)) => self.reduce(id),
                Some(Action::Accept) => {
                    self.trace.record(self.position, Move::Accept);
                    return Ok(());
                }
                Some(Action::Error) => return Err(Rejection::NonAssociative),
                None => return Err(Rejection::Expected(self.table.expected(self.state()))),
            }
        }
        Err(Rejection::Loop)
    }

    fn state(&self) -> StateId {
        self.trace.top().state.unwrap_or(StateId::START)
    }

    fn shift(&mut self, terminal: Terminal, target: StateId) {
        self.trace.record(self.position, Move::Shift(target));

        let node = self.trace.tree.add(terminal.into());
        self.trace.tree.set_token(node, self.position);
        self.push(node, target);

        // A production may hold the end marker, and the input then gives it again.
        if self.position < self.input.len() {
            self.position += 1;
            self.watch = LoopWatch::default();
        }
    }

    fn reduce(&mut self, id: ProductionId) {
        self.trace.record(self.position, Move::Reduce(id));
        let production = self.grammar.production(id);

        let mut children = Vec::new();
        for _ in &production.body {
            children.extend(self.trace.pop());
            self.watch.states.pop();
        }
        children.reverse();

        let node = self.trace.tree.add(production.head.into());
        self.trace.tree.set_children(node, id, children);

        let target = self.table.goto(self.state(), production.head);
        self.push(
            node,
            target.expect("the state below a handle has a goto on its head"),
        );
    }

    fn push(&mut self, node: NodeId, state: StateId) {
        let is_new = self.watch.pushes.insert((self.trace.top().node, state));
        self.watch.has_looped = !is_new || self.watch.states.contains(&state);
        self.watch.states.push(state);

        self.trace.push(node, Some(state));
    }
}

#[cfg(test)]
mod tests {
    use super::{Rejection, Trace, parse_shift_reduce};
    use crate::context_free::{Derivation, LrMethod, Symbol, fixture};

    fn parse(text: &str, input: &str) -> Trace {
        let grammar = fixture::grammar(text);
        let table = fixture::table(&grammar, LrMethod::Lalr);
        parse_shift_reduce(&grammar, &table, &fixture::input(&grammar, input))
    }

    #[test]
    fn it_takes_the_14_steps_of_figure_4_38() {
        let trace = parse(fixture::EXPRESSION, "id * id + id");
        let top = |step| trace.stack(step).next().unwrap().state.unwrap().index();

        assert_eq!(trace.rejection(), None);
        assert!(
            trace
                .steps()
                .iter()
                .map(top)
                .eq([0, 5, 3, 2, 7, 5, 10, 2, 1, 6, 5, 3, 9, 1])
        );
    }

    #[test]
    fn nonassoc_rejects_a_chain() {
        let trace = parse("%nonassoc <; E → E < E | id", "id < id < id");
        assert_eq!(trace.rejection(), Some(&Rejection::NonAssociative));
    }

    #[test]
    fn a_cycle_and_endless_empty_reductions_are_loops() {
        for text in ["S → X; A → A | a; X → A", "S → A S | B a; A → ε; B → ε"] {
            assert_eq!(parse(text, "a").rejection(), Some(&Rejection::Loop));
        }
    }

    #[test]
    fn every_run_ends_and_an_accepted_input_is_derived() {
        for grammar in (0..200).map(fixture::random) {
            let table = fixture::table(&grammar, LrMethod::Lalr);

            for input in fixture::short_inputs(&grammar) {
                let trace = parse_shift_reduce(&grammar, &table, &input);
                match trace.rejection() {
                    None => {
                        let sentence = Derivation::rightmost(trace.tree()).last().unwrap().form;
                        assert!(input.into_iter().map(Symbol::from).eq(sentence));
                    }
                    Some(Rejection::Loop) => assert!(!table.conflicts().is_empty()),
                    Some(rejection) => assert!(matches!(rejection, Rejection::Expected(_))),
                }
            }
        }
    }
}
