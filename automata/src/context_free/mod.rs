//! Grammars, LL and LR tables, and parsing.

mod builder;
mod grammar;
mod symbol;

pub use builder::GrammarBuilder;
pub use grammar::{Associativity, Grammar, Precedence, Production};
pub use symbol::{Nonterminal, ProductionId, Symbol, Terminal};
