//! The machinery of the recursive-descent parser. The rules themselves are in `grammar`.
//!
//! A rule looks at tokens, moves past them, and closes a node around what it has read:
//!
//! ```text
//! let start = p.mark();           // return x + 1;
//! p.bump();                       //        x + 1;
//! expression(p);                  //             ;
//! p.expect_end(Semi);
//! p.close(start, ReturnStmt);
//! ```
//!
//! A rule never fails: it reports what is missing and goes on. The output is a flat list of
//! nodes, so the parser can go back and try again by cutting the list short.
//!
//! - `tokens` pulls tokens from the preprocessor.
//! - `errors` reports an error, and skips to a token where parsing can go on.
//! - `nesting` limits the depth of the recursion.
//! - `typedefs` tells the name of a type from that of a variable.
//! - `repair` mends a statement by adding or removing one token.
//! - `braces` mends unbalanced braces, with the score that `indentation` gives.
//! - `headers` tells a nested function from the one after a missing brace.
//! - `misspelling` mends a misspelt keyword, with the names that `visible` keeps.

mod braces;
mod errors;
mod headers;
mod indentation;
mod misspelling;
mod nesting;
mod repair;
mod tokens;
mod typedefs;
mod visible;

use std::ops::Range;

pub(crate) use misspelling::Wanted;
pub(crate) use tokens::Token;
pub(crate) use typedefs::Meaning;
pub(crate) use visible::VisibleNames;

use crate::SyntaxKind::{self, Eof};
use crate::history::History;
use crate::preprocess::Preprocessor;
use crate::{Name, SyntaxError, Text};

/// A rule of the grammar.
pub(crate) type Rule = fn(&mut Parser);

/// A finished node, over a range of tokens. Children come before their parent.
pub(crate) struct Node {
    pub(crate) kind: SyntaxKind,
    pub(crate) tokens: Range<u32>,
}

/// Where a node starts. One mark may close several nodes, each around the last.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

/// A state to go back to: the position, and the length of each list that parsing adds to.
#[derive(Clone, Copy)]
struct Checkpoint {
    position: usize,
    nodes: usize,
    errors: usize,
    local_names: usize,
    visible_names: usize,
}

pub(crate) struct Parser<'a> {
    pub(crate) text: &'a Text,
    pub(crate) stream: Preprocessor<'a>,
    /// The tokens that have been pulled from `stream`.
    pub(crate) tokens: Vec<Token>,
    /// The index of the current token.
    pub(crate) position: usize,
    /// How many pieces of `stream` have become tokens or been passed over.
    pulled: usize,
    /// The line of the next piece.
    line: tokens::Line,

    pub(crate) nodes: Vec<Node>,
    pub(crate) errors: Vec<SyntaxError>,

    /// The first token of the current item. Nothing may depend on the tokens before it, because a
    /// parse that resumed here would not have them.
    item_start: usize,
    /// The first name that the current item declares.
    pub(crate) item_name: Option<Name>,
    /// How deep the rules are nested.
    depth: usize,
    /// While this is set, every token looks like the end of the file, so that all rules return.
    halted: bool,

    /// The first error of the current statement.
    failure: Option<errors::Failure>,
    search: repair::Search,
    /// The piece up to which `braces` has done its work.
    braces_counted_to: u32,
    margin: headers::Margin,

    /// The typedef names that earlier items declare.
    pub(crate) typedefs: History<()>,
    local_names: typedefs::LocalNames,
    pub(crate) visible: VisibleNames,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(
        text: &'a Text,
        stream: Preprocessor<'a>,
        typedefs: History<()>,
        visible: VisibleNames,
    ) -> Self {
        Self {
            text,
            stream,
            tokens: Vec::new(),
            position: 0,
            pulled: 0,
            line: tokens::Line::new(0),
            nodes: Vec::new(),
            errors: Vec::new(),
            item_start: 0,
            item_name: None,
            depth: 0,
            halted: false,
            failure: None,
            search: repair::Search::default(),
            braces_counted_to: 0,
            margin: headers::Margin::default(),
            typedefs,
            local_names: typedefs::LocalNames::default(),
            visible,
        }
    }

    /// Parses one item of the file with `rule`.
    pub(crate) fn item(&mut self, rule: Rule) {
        self.search = repair::Search::default();
        self.item_start = self.position;

        self.balance_braces(rule);
        if !self.at(Eof) {
            self.repairing(rule);
        }

        self.keep_typedefs_of_item();
    }

    /// Whether no repair reaches past the last item, so that a new parser could go on alike.
    pub(crate) fn could_resume_here(&mut self) -> bool {
        let next = self.token(self.position);
        !next.assumed && next.piece >= self.braces_counted_to
    }

    /// The kind of the token that is `ahead` tokens after the current one.
    #[inline]
    pub(crate) fn nth(&mut self, ahead: usize) -> SyntaxKind {
        if self.halted {
            Eof
        } else {
            self.token(self.position + ahead).kind
        }
    }

    pub(crate) fn current(&mut self) -> SyntaxKind {
        self.nth(0)
    }

    pub(crate) fn current_text(&mut self) -> &str {
        let token = self.token(self.position);
        self.spelling(token)
    }

    pub(crate) fn at(&mut self, kind: SyntaxKind) -> bool {
        self.current() == kind
    }

    pub(crate) fn starts_line(&mut self, ahead: usize) -> bool {
        self.token(self.position + ahead).first_on_line
    }

    /// Whether a repair put the current token in.
    pub(crate) fn at_assumed(&mut self) -> bool {
        self.token(self.position).assumed
    }

    /// Moves past the current token.
    pub(crate) fn bump(&mut self) {
        if !self.at(Eof) {
            self.position += 1;
        }
    }

    /// Moves past the current token if it is a `kind`, and says whether it was.
    pub(crate) fn eat(&mut self, kind: SyntaxKind) -> bool {
        let found = self.at(kind);
        if found {
            self.position += 1;
        }
        found
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark(self.position)
    }

    /// Makes a node of all that has been read since `start`.
    pub(crate) fn close(&mut self, start: Mark, kind: SyntaxKind) {
        self.nodes.push(Node {
            kind,
            tokens: start.0 as u32..self.position as u32,
        });
    }

    /// Makes a node of what `rule` reads.
    #[inline]
    pub(crate) fn node<T>(&mut self, kind: SyntaxKind, rule: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.mark();
        let result = rule(self);
        self.close(start, kind);
        result
    }

    /// The kind of the node that was closed last.
    pub(crate) fn last_node(&self) -> Option<SyntaxKind> {
        self.nodes.last().map(|node| node.kind)
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            position: self.position,
            nodes: self.nodes.len(),
            errors: self.errors.len(),
            local_names: self.local_names.count(),
            visible_names: self.visible.count(),
        }
    }

    fn roll_back(&mut self, to: Checkpoint) {
        self.position = to.position;
        self.nodes.truncate(to.nodes);
        self.errors.truncate(to.errors);
        self.local_names.truncate(to.local_names);
        self.visible.truncate(to.visible_names);
    }
}
