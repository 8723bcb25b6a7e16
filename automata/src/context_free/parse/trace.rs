//! The record of a parser's run: its stack, its place in the input and its move, at each step.
//!
//! An entry of the stack points to the one below it, and is never changed. So a step keeps its
//! whole stack by keeping the top.

use super::{NodeId, ParseTree};
use crate::context_free::{ProductionId, StateId, Symbol, Terminal, TerminalSet};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    entries: Vec<StackEntry>,
    top: usize,
    steps: Vec<Step>,
    pub(super) tree: ParseTree,
    rejection: Option<Rejection>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackEntry {
    /// The bottom of the stack has the end marker.
    pub symbol: Symbol,
    /// `None` in a predictive parser.
    pub state: Option<StateId>,
    /// `None` at the bottom.
    pub node: Option<NodeId>,
    below: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// How many terminals have been read.
    pub position: usize,
    pub action: Move,
    top: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Shift(StateId),
    Reduce(ProductionId),
    Predict(ProductionId),
    Match(Terminal),
    Accept,
    /// See [`Trace::rejection`].
    Stop,
}

/// Why the parser stopped at its last step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// The table has no entry for the lookahead. It has entries for these.
    Expected(TerminalSet),
    /// `%nonassoc` forbids the lookahead here.
    NonAssociative,
    /// The LL(1) table has all these productions for the lookahead.
    Conflict(Vec<ProductionId>),
    /// It would reduce for ever, and read nothing.
    Loop,
    /// It has taken [`Trace::MAX_STEPS`].
    TooLong,
}

impl Trace {
    pub const MAX_STEPS: usize = 200_000;

    /// The last is [`Move::Accept`] or [`Move::Stop`].
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The stack before the step's move, from the top.
    pub fn stack(&self, step: &Step) -> impl Iterator<Item = &StackEntry> {
        self.entries_from(step.top)
    }

    pub fn tree(&self) -> &ParseTree {
        &self.tree
    }

    /// `None` if the input was accepted.
    pub fn rejection(&self) -> Option<&Rejection> {
        self.rejection.as_ref()
    }

    pub(super) fn new(state: Option<StateId>) -> Trace {
        let bottom = StackEntry {
            symbol: Terminal::END.into(),
            state,
            node: None,
            below: None,
        };
        Trace {
            entries: vec![bottom],
            top: 0,
            steps: Vec::new(),
            tree: ParseTree::default(),
            rejection: None,
        }
    }

    pub(super) fn top(&self) -> StackEntry {
        self.entries[self.top]
    }

    pub(super) fn current_stack(&self) -> impl Iterator<Item = &StackEntry> {
        self.entries_from(self.top)
    }

    pub(super) fn push(&mut self, node: NodeId, state: Option<StateId>) {
        let symbol = self.tree.node(node).symbol;
        self.entries.push(StackEntry {
            symbol,
            state,
            node: Some(node),
            below: Some(self.top),
        });
        self.top = self.entries.len() - 1;
    }

    /// The bottom entry stays.
    pub(super) fn pop(&mut self) -> Option<NodeId> {
        let top = self.top();
        self.top = top.below?;
        top.node
    }

    pub(super) fn record(&mut self, position: usize, action: Move) {
        self.steps.push(Step {
            position,
            action,
            top: self.top,
        });
    }

    pub(super) fn reject(&mut self, position: usize, rejection: Rejection) {
        self.record(position, Move::Stop);
        self.rejection = Some(rejection);
    }

    /// Long productions make many entries in few steps, so those count too.
    pub(super) fn check_length(&self) -> Result<(), Rejection> {
        if self.steps.len().max(self.entries.len()) >= Trace::MAX_STEPS {
            return Err(Rejection::TooLong);
        }
        Ok(())
    }

    fn entries_from(&self, top: usize) -> impl Iterator<Item = &StackEntry> {
        let below = |entry: &&StackEntry| entry.below.map(|index| &self.entries[index]);
        std::iter::successors(Some(&self.entries[top]), below)
    }
}
