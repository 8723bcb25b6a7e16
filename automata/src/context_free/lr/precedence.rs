//! Settles shift/reduce conflicts by precedence, as bison does (Dragon book, 4.9.2).
//!
//! ```text
//! %left +         E → E + E •      on *, shift:   * binds tighter than the production's +
//! %left *         E → E • + E      on +, reduce:  they are level, and + is %left
//!                 E → E • * E
//! ```
//!
//! Both the production and the lookahead need a precedence. A reduce/reduce conflict always stays.

use std::cmp::Ordering;

use super::StateId;
use super::row::Row;
use crate::context_free::{Associativity, Grammar, Precedence, ProductionId, Terminal};

/// A choice between shifting `lookahead` and reducing by `production`, which precedence made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settled {
    pub state: StateId,
    pub lookahead: Terminal,
    pub production: ProductionId,
    pub resolution: Resolution,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    Shift,
    Reduce,
    /// Neither: the input has a syntax error.
    Error,
}

/// The productions take their turns in order. Once one has removed a shift, the later ones do not
/// meet it.
pub(super) fn settle(grammar: &Grammar, state: StateId, row: &mut Row, settled: &mut Vec<Settled>) {
    for reduction in &mut row.reductions {
        let production = reduction.production;
        let Some(of_production) = grammar.production_precedence(production) else {
            continue;
        };

        for lookahead in reduction.lookaheads.intersection(&row.shifts).iter() {
            let of_lookahead = grammar.precedence(lookahead);
            let Some(resolution) = of_lookahead.and_then(|other| resolve(of_production, other))
            else {
                continue;
            };

            match resolution {
                Resolution::Shift => reduction.lookaheads.remove(lookahead),
                Resolution::Reduce => row.shifts.remove(lookahead),
                Resolution::Error => {
                    reduction.lookaheads.remove(lookahead);
                    row.shifts.remove(lookahead);
                    row.errors.push(lookahead);
                }
            }
            settled.push(Settled {
                state,
                lookahead,
                production,
                resolution,
            });
        }
    }
}

fn resolve(production: Precedence, lookahead: Precedence) -> Option<Resolution> {
    match lookahead.level.cmp(&production.level) {
        Ordering::Greater => Some(Resolution::Shift),
        Ordering::Less => Some(Resolution::Reduce),
        Ordering::Equal => match lookahead.associativity {
            Associativity::Left => Some(Resolution::Reduce),
            Associativity::Right => Some(Resolution::Shift),
            Associativity::NonAssociative => Some(Resolution::Error),
            Associativity::Unspecified => None,
        },
    }
}

impl Settled {
    /// The declaration that decided, such as `%left +` or `* binds tighter than +`.
    pub fn reason(&self, grammar: &Grammar) -> String {
        let operator = grammar
            .production(self.production)
            .precedence_of
            .unwrap_or(self.lookahead);
        let is_level = grammar.precedence(operator) == grammar.precedence(self.lookahead);

        let operator = grammar.name(operator);
        let lookahead = grammar.name(self.lookahead);
        match self.resolution {
            Resolution::Error => format!("%nonassoc {lookahead}"),
            Resolution::Shift if is_level => format!("%right {lookahead}"),
            Resolution::Reduce if is_level => format!("%left {lookahead}"),
            Resolution::Shift => format!("{lookahead} binds tighter than {operator}"),
            Resolution::Reduce => format!("{operator} binds tighter than {lookahead}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Settled;
    use crate::context_free::{LrMethod, fixture};

    fn decisions(text: &str) -> Vec<String> {
        let grammar = fixture::grammar(text);
        let table = fixture::table(&grammar, LrMethod::Lalr);

        let decision =
            |settled: &Settled| format!("{:?}: {}", settled.resolution, settled.reason(&grammar));
        table.settled().iter().map(decision).collect()
    }

    #[test]
    fn the_tighter_operator_wins() {
        assert_eq!(
            decisions("%left +; %right ^; E → E + E | E ^ E | id"),
            [
                "Reduce: %left +",
                "Shift: ^ binds tighter than +",
                "Reduce: ^ binds tighter than +",
                "Shift: %right ^"
            ]
        );
    }

    #[test]
    fn a_level_without_a_direction_gives_an_error_or_keeps_the_conflict() {
        assert_eq!(
            decisions("%nonassoc <; E → E < E | id"),
            ["Error: %nonassoc <"]
        );
        assert!(decisions("%precedence <; E → E < E | id").is_empty());
    }
}
