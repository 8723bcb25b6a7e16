//! SLR(1) lookaheads: reduce by `A → α` on FOLLOW(A) (Dragon book, algorithm 4.46).
//!
//! ```text
//! I2: E → T •          reduce on FOLLOW(E) = { +, ), $ }
//!     T → T • * F      shift on *, which is not in that set
//! ```

use super::automaton::State;
use crate::context_free::{Grammar, Sets};

pub(super) fn add_lookaheads(grammar: &Grammar, sets: &Sets, states: &mut [State]) {
    for reduction in states.iter_mut().flat_map(|state| &mut state.reductions) {
        let head = grammar.production(reduction.production).head;
        reduction.lookaheads = sets.follow(head).clone();
    }
}

#[cfg(test)]
mod tests {
    use crate::context_free::{LrMethod, fixture};

    #[test]
    fn follow_settles_the_conflicts_of_the_expression_grammar() {
        let grammar = fixture::grammar(fixture::EXPRESSION);
        assert_eq!(fixture::table(&grammar, LrMethod::Lr0).conflicts().len(), 2);
        assert_eq!(fixture::table(&grammar, LrMethod::Slr).conflicts().len(), 0);
    }

    #[test]
    fn a_useless_production_adds_nothing_to_follow() {
        let grammar = fixture::grammar("S → A | a b; A → a; U → A b");
        assert!(
            fixture::table(&grammar, LrMethod::Slr)
                .conflicts()
                .is_empty()
        );
    }
}
