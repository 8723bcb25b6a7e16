//! Table-driven predictive parsing (Dragon book, algorithm 4.34).
//!
//! ```text
//! S → a S | b      stack    input
//!                  S $      a b $     predict S → a S
//!                  a S $    a b $     match a
//!                  S $      b $       predict S → b
//!                  b $      b $       match b
//!                  $        $         accept
//! ```
//!
//! It stops at a cell with a conflict, since any choice there could loop.

use super::{Move, NodeId, Rejection, Trace};
use crate::context_free::{Grammar, Ll1Table, ProductionId, Symbol, Terminal, TerminalSet};

/// `input` has no end marker.
pub fn parse_predictive(grammar: &Grammar, table: &Ll1Table, input: &[Terminal]) -> Trace {
    let mut trace = Trace::new(None);
    let root = trace.tree.add(grammar.start().into());
    trace.tree.roots = vec![root];
    trace.push(root, None);

    let mut position = 0;
    loop {
        let lookahead = input.get(position).copied().unwrap_or(Terminal::END);
        let action = match choose(grammar, table, &trace, lookahead) {
            Ok(action) => action,
            Err(rejection) => {
                trace.reject(position, rejection);
                return trace;
            }
        };

        trace.record(position, action);
        match (action, trace.pop()) {
            (Move::Predict(id), Some(node)) => predict(grammar, id, node, &mut trace),
            (_, Some(node)) => {
                trace.tree.set_token(node, position);
                position = input.len().min(position + 1);
            }
            (_, None) => return trace,
        }
    }
}

fn choose(
    grammar: &Grammar,
    table: &Ll1Table,
    trace: &Trace,
    lookahead: Terminal,
) -> Result<Move, Rejection> {
    trace.check_length()?;
    let top = trace.top();

    match top.symbol {
        Symbol::Terminal(terminal) if terminal != lookahead => {
            Err(Rejection::Expected(TerminalSet::of(grammar, terminal)))
        }
        Symbol::Terminal(_) if top.node.is_none() => Ok(Move::Accept),
        Symbol::Terminal(terminal) => Ok(Move::Match(terminal)),
        Symbol::Nonterminal(head) => match table.cell(grammar, head, lookahead)[..] {
            [] => Err(Rejection::Expected(table.lookaheads(grammar, head))),
            [id] => Ok(Move::Predict(id)),
            ref several => Err(Rejection::Conflict(several.to_vec())),
        },
    }
}

fn predict(grammar: &Grammar, id: ProductionId, node: NodeId, trace: &mut Trace) {
    let body = &grammar.production(id).body;
    let children: Vec<_> = body.iter().map(|&symbol| trace.tree.add(symbol)).collect();

    for &child in children.iter().rev() {
        trace.push(child, None);
    }
    trace.tree.set_children(node, id, children);
}

#[cfg(test)]
mod tests {
    use super::{Grammar, Ll1Table, Rejection, Terminal, Trace, parse_predictive};
    use crate::context_free::{Derivation, LrMethod, Sets, fixture, parse_shift_reduce};

    fn parse(grammar: &Grammar, input: &[Terminal]) -> Trace {
        parse_predictive(grammar, &Ll1Table::new(grammar, &Sets::new(grammar)), input)
    }

    #[test]
    fn it_takes_the_17_steps_of_figure_4_21() {
        let grammar = fixture::grammar(fixture::PREDICTIVE);
        let trace = parse(&grammar, &fixture::input(&grammar, "id + id * id"));

        assert_eq!(trace.rejection(), None);
        assert_eq!(trace.steps().len(), 17);
    }

    #[test]
    fn it_stops_at_left_recursion() {
        let grammar = fixture::grammar(fixture::EXPRESSION);
        let trace = parse(&grammar, &fixture::input(&grammar, "id"));

        assert!(matches!(trace.rejection(), Some(Rejection::Conflict(_))));
    }

    #[test]
    fn it_agrees_with_the_shift_reduce_parser() {
        let mut accepted = 0;
        for seed in 0..1500 {
            let grammar = fixture::random(seed);
            if Ll1Table::new(&grammar, &Sets::new(&grammar)).conflict_count() > 0 {
                continue;
            }

            let table = fixture::table(&grammar, LrMethod::Lr1);
            for input in fixture::short_inputs(&grammar) {
                let top_down = parse(&grammar, &input);
                let bottom_up = parse_shift_reduce(&grammar, &table, &input);
                assert_eq!(
                    top_down.rejection().is_none(),
                    bottom_up.rejection().is_none()
                );

                if top_down.rejection().is_none() {
                    assert!(
                        Derivation::leftmost(top_down.tree())
                            .eq(Derivation::leftmost(bottom_up.tree()))
                    );
                    accepted += 1;
                }
            }
        }
        assert!(accepted > 300, "{accepted}");
    }
}
