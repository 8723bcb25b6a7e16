//! Grammars, LL and LR tables, and parsing.
//!
//! A [`GrammarBuilder`] makes a [`Grammar`]. Everything else is computed from that:
//!
//! - [`Sets`]: `nullable`, `first`, `follow` and SELECT. [`Rounds`] shows how they grow.
//! - [`Usefulness`]: the unproductive and the unreachable symbols.
//! - [`Ll1Table`]: the predictive table.
//! - [`LrTable`]: an automaton with ACTION and GOTO, by one of the four methods in `lr`.
//! - [`Explainer`]: an example for each of that table's conflicts.
//! - [`parse_predictive`] and [`parse_shift_reduce`]: a parser's steps, its tree and its derivation.
//! - [`Classes`]: which of these methods fit the grammar.
//! - [`rewrite`]: the same language without left recursion, or without common prefixes.
//!
//! "The Dragon book" is Aho, Lam, Sethi and Ullman, *Compilers*, second edition.

mod builder;
mod classes;
mod counterexample;
mod digraph;
mod first;
#[cfg(test)]
mod fixture;
mod follow;
mod grammar;
mod inclusions;
mod ll1;
mod lr;
mod marking;
mod nullable;
mod parse;
pub mod rewrite;
mod sets;
mod symbol;
mod terminal_set;
mod useless;

pub use builder::GrammarBuilder;
pub use classes::{Class, Classes, Verdict};
pub use counterexample::{Counterexample, Explainer};
pub use grammar::{Associativity, Grammar, Precedence, Production};
pub use inclusions::Gain;
pub use ll1::{Ll1Conflict, Ll1Table};
pub use lr::{
    Action, Conflict, ConflictCounts, Item, LrItem, LrMethod, LrTable, Resolution, Settled,
    StateId, TooLarge, Transition,
};
pub use parse::{
    Derivation, DerivationStep, Move, NodeId, ParseNode, ParseTree, Rejection, StackEntry, Step,
    Trace, parse_predictive, parse_shift_reduce,
};
pub use sets::{Rounds, Sets};
pub use symbol::{Nonterminal, ProductionId, Symbol, Terminal};
pub use terminal_set::TerminalSet;
pub use useless::Usefulness;
