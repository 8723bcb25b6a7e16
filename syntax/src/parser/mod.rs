//! The parser's machinery: a token buffer, flat output, errors and the table of typedef names.
//!
//! The rules themselves are in `grammar`. A rule never fails: it reports what is missing and goes on. Only a
//! statement's first error is kept, and `repair` and `braces` then look for the slip that caused it.

mod braces;
mod misspelling;
mod repair;
mod visible;

use rustc_hash::FxHashMap;

pub(crate) use misspelling::Wanted;
pub(crate) use visible::VisibleNames;

use crate::SyntaxKind::{self, *};
use crate::history::History;
use crate::lexer::ends_line;
use crate::preprocess::{Piece, Preprocessor};
use crate::stack::{nesting_limit, reason_for_limit};
use crate::{ErrorKind, FileRange, Span, SyntaxError, Text};

/// A token that the grammar sees.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub(crate) kind: SyntaxKind,
    /// Its piece; for an assumed token, the piece that follows it.
    pub(crate) piece: u32,
    /// A repair put it in. It has no text and does not reach the tree.
    pub(crate) assumed: bool,
    pub(crate) first_on_line: bool,
    /// The indentation of its line.
    indent: u16,
}

/// A finished node, over a range of tokens. Children come before their parent.
pub(crate) struct Node {
    pub(crate) kind: SyntaxKind,
    pub(crate) tokens: std::ops::Range<u32>,
}

/// Where a node starts. One mark may close several nodes, each around the last.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

#[derive(Clone, Copy)]
struct Checkpoint {
    position: usize,
    nodes: usize,
    errors: usize,
    names: usize,
    visible: usize,
}

pub(crate) struct Parser<'a> {
    pub(crate) text: &'a Text,
    pub(crate) stream: Preprocessor<'a>,
    pub(crate) tokens: Vec<Token>,
    pub(crate) position: usize,
    /// Nothing may depend on the tokens before this, which a parse that resumed here would not have.
    item_start: usize,
    /// How many pieces have become tokens or been passed over.
    pulled: usize,
    line: Line,
    pub(crate) nodes: Vec<Node>,
    pub(crate) errors: Vec<SyntaxError>,
    /// The position of the current statement's first error, and the token wanted there.
    failure: Option<(usize, Option<SyntaxKind>)>,
    /// While set, every token looks like the end of the file, so that all rules return.
    halted: bool,
    depth: usize,
    search: repair::Search,
    /// The piece up to which `braces` has done its work.
    braces_counted_to: u32,
    pub(crate) typedefs: History<()>,
    /// Names of the current item that are typedefs or hide one, and the order in which they came.
    names: FxHashMap<crate::Name, Vec<bool>>,
    declared: Vec<crate::Name>,
    pub(crate) visible: VisibleNames,
    /// The first name that the current item declares.
    pub(crate) item_name: Option<crate::Name>,
}

struct Line {
    indent: u16,
    is_empty: bool,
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
            item_start: 0,
            pulled: 0,
            line: Line {
                indent: 0,
                is_empty: true,
            },
            nodes: Vec::new(),
            errors: Vec::new(),
            failure: None,
            halted: false,
            depth: 0,
            search: repair::Search::default(),
            braces_counted_to: 0,
            typedefs,
            names: FxHashMap::default(),
            declared: Vec::new(),
            visible,
            item_name: None,
        }
    }

    /// Parses one item of the file with `rule`.
    pub(crate) fn item(&mut self, rule: fn(&mut Self)) {
        (self.search, self.item_start) = (repair::Search::default(), self.position);
        self.balance_braces(rule);
        if !self.at(Eof) {
            self.repairing(rule);
        }
        for name in self.declared.drain(..) {
            if self
                .names
                .remove(&name)
                .is_some_and(|meanings| meanings.contains(&true))
            {
                self.typedefs.push(name, ());
            }
        }
    }

    /// Whether a parse that starts after the last item would go on exactly as this one does.
    pub(crate) fn could_resume_here(&mut self) -> bool {
        let next = self.token(self.position);
        (next.first_on_line || next.kind == Eof)
            && !next.assumed
            && next.piece >= self.braces_counted_to
    }

    /// Frees the tokens that have been parsed and the first `pieces` pieces, if that is worth the move.
    pub(crate) fn release(&mut self, pieces: usize) -> usize {
        if pieces * 2 < self.stream.pieces.len() {
            return 0;
        }
        self.stream.pieces.drain(..pieces);
        self.tokens.drain(..std::mem::take(&mut self.position));
        self.tokens
            .iter_mut()
            .for_each(|token| token.piece -= pieces as u32);
        self.pulled -= pieces;
        self.braces_counted_to = self.braces_counted_to.saturating_sub(pieces as u32);
        pieces
    }

    #[inline]
    pub(crate) fn token(&mut self, index: usize) -> Token {
        match self.tokens.get(index) {
            Some(&token) => token,
            None => self.pull(index),
        }
    }

    fn pull(&mut self, index: usize) -> Token {
        loop {
            if let Some(&last) = self
                .tokens
                .last()
                .filter(|last| last.kind == Eof || self.tokens.len() > index)
            {
                return last;
            }
            if self.pulled == self.stream.pieces.len() {
                self.stream.advance();
            }
            let Piece {
                kind,
                range,
                ref spliced,
                ..
            } = self.stream.pieces[self.pulled];
            if kind == Whitespace && (range.start == 0 || ends_line(&self.text[range.bytes()])) {
                let blanks = self.text[range.bytes()]
                    .bytes()
                    .rev()
                    .take_while(|byte| matches!(byte, b' ' | b'\t'));
                let indent = blanks.fold(0u16, |sum, blank| {
                    sum.saturating_add(if blank == b'\t' { 4 } else { 1 })
                });
                self.line = Line {
                    indent,
                    is_empty: true,
                };
            } else if !kind.is_trivia() {
                let from_header = spliced
                    .as_ref()
                    .is_some_and(|token| token.span.header.is_some());
                let first_on_line = std::mem::take(&mut self.line.is_empty) && !from_header;
                let piece = self.pulled as u32;
                self.tokens.push(Token {
                    kind,
                    piece,
                    assumed: false,
                    first_on_line,
                    indent: self.line.indent,
                });
            }
            self.pulled += 1;
        }
    }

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

    pub(crate) fn at(&mut self, kind: SyntaxKind) -> bool {
        self.current() == kind
    }

    pub(crate) fn starts_line(&mut self, ahead: usize) -> bool {
        self.token(self.position + ahead).first_on_line
    }

    pub(crate) fn at_assumed(&mut self) -> bool {
        self.token(self.position).assumed
    }

    pub(crate) fn bump(&mut self) {
        self.position += usize::from(!self.at(Eof));
    }

    pub(crate) fn eat(&mut self, kind: SyntaxKind) -> bool {
        let found = self.at(kind);
        self.position += usize::from(found);
        found
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark(self.position)
    }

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

    pub(crate) fn last_node(&self) -> Option<SyntaxKind> {
        self.nodes.last().map(|node| node.kind)
    }

    fn spelling(&self, token: Token) -> &str {
        let piece = &self.stream.pieces[token.piece as usize];
        piece
            .spliced
            .as_ref()
            .map_or(&self.text[piece.range.bytes()], |token| &token.text)
    }

    pub(crate) fn current_text(&mut self) -> &str {
        let token = self.token(self.position);
        self.spelling(token)
    }

    pub(crate) fn span(&self, token: Token) -> Span {
        let piece = &self.stream.pieces[token.piece as usize];
        piece
            .spliced
            .as_ref()
            .map_or(Span::plain(piece.range), |token| token.span.clone())
    }

    /// The empty span after the last real token before `position`.
    fn span_before(&mut self, position: usize) -> Span {
        let next = self.token(position);
        let previous = self.tokens[self.item_start.min(position)..position]
            .iter()
            .rfind(|token| !token.assumed);
        let mut span = self.span(previous.copied().unwrap_or(next));
        if span.is_plain() {
            span.range = FileRange::empty(if previous.is_some() {
                span.range.end
            } else {
                span.range.start
            });
        }
        span
    }

    /// Notes a failure at the current token, and says whether it is worth a message.
    fn fail(&mut self, wanted: Option<SyntaxKind>) -> bool {
        let is_first = self.failure.is_none() && !self.halted;
        if is_first {
            self.failure = Some((self.position, wanted));
            self.halted = self.search.in_trial;
        }
        is_first && !self.halted
    }

    fn report(&mut self, error: SyntaxError) {
        if self
            .errors
            .last()
            .is_none_or(|last| last.span != error.span)
        {
            self.errors.push(error);
        }
    }

    /// Reports a fault in the current token.
    pub(crate) fn error(&mut self, message: &str) {
        if self.fail(None) {
            let token = self.token(self.position);
            self.report(SyntaxError::new(
                ErrorKind::Syntax,
                self.span(token),
                message,
            ));
        }
    }

    /// Reports that `what` should stand at the current token.
    pub(crate) fn expected(&mut self, what: &str) {
        self.missing(what, None);
    }

    fn missing(&mut self, what: &str, wanted: Option<SyntaxKind>) {
        if !self.fail(wanted) {
            return;
        }
        let token = self.token(self.position);
        let (span, message) = match token.kind {
            Eof => (
                self.span_before(self.position),
                format!("expected {what} before the end of the file"),
            ),
            _ if token.assumed
                || (token.first_on_line && self.position > self.search.statement) =>
            {
                (self.span_before(self.position), format!("expected {what}"))
            }
            String => (self.span(token), format!("expected {what}, found a string")),
            _ => (
                self.span(token),
                format!("expected {what}, found `{}`", self.spelling(token)),
            ),
        };
        self.report(SyntaxError::new(ErrorKind::Syntax, span, message));
    }

    pub(crate) fn expect(&mut self, kind: SyntaxKind) -> bool {
        let found = self.eat(kind);
        if !found {
            self.missing(
                &format!("`{}`", kind.spelling().unwrap_or_default()),
                Some(kind),
            );
        }
        found
    }

    /// Expects the token that ends a construct. If it is not here, skips to it, but never past a brace, the end of
    /// the statement or the start of another.
    pub(crate) fn expect_end(&mut self, end: SyntaxKind) {
        if self.expect(end) {
            return;
        }
        self.node(Error, |p| {
            let mut depth = 0u32;
            loop {
                match p.current() {
                    Eof | Semi | LBrace | RBrace => break,
                    kind if kind.is_statement_keyword()
                        || (depth == 0 && (kind == end || p.starts_line(0))) =>
                    {
                        break;
                    }
                    LParen | LBracket => depth += 1,
                    RParen | RBracket => depth = depth.saturating_sub(1),
                    _ => {}
                }
                p.bump();
            }
        });
        self.eat(end);
    }

    /// Skips a bracketed group whose insides mean nothing to the compiler.
    pub(crate) fn skip_group(&mut self, open: SyntaxKind, close: SyntaxKind) {
        let mut depth = u32::from(self.expect(open));
        while depth > 0 {
            match self.current() {
                kind if kind == open => depth += 1,
                kind if kind == close => depth -= 1,
                kind if kind == Eof
                    || (open == LParen && matches!(kind, Semi | LBrace | RBrace)) =>
                {
                    self.expect(close);
                    return;
                }
                _ => {}
            }
            self.bump();
        }
    }

    /// Runs `rule` one level deeper, unless that is too deep.
    #[inline]
    pub(crate) fn nested(&mut self, rule: impl FnOnce(&mut Self)) {
        let outer = self.depth;
        self.deepen();
        if !self.halted {
            rule(self);
        }
        self.depth = outer;
    }

    /// Counts a level that a loop adds. The enclosing [`Self::nested`] takes it away again.
    pub(crate) fn deepen(&mut self) {
        self.depth += 1;
        self.halted |= self.depth > nesting_limit();
    }

    /// Runs `rule`. If it nests too deep, everything up to the closing brace or the `;` becomes one error.
    pub(crate) fn within_limits(&mut self, rule: impl FnOnce(&mut Self)) {
        let start = self.checkpoint();
        if self.halted {
            return;
        }
        rule(self);
        if !self.halted || self.search.in_trial {
            return;
        }
        let deepest = self.token(self.position);
        self.roll_back(start);
        (self.halted, self.failure) = (false, None);
        let message = format!(
            "this nests more than {} levels deep, {}",
            nesting_limit(),
            reason_for_limit()
        );
        self.errors.push(SyntaxError::new(
            ErrorKind::TooDeep,
            self.span(deepest),
            message,
        ));
        self.node(Error, |p| {
            while !p.at(Eof) && !p.eat(Semi) {
                if p.at(LBrace) {
                    p.skip_group(LBrace, RBrace);
                    break;
                }
                p.bump();
            }
        });
    }

    fn checkpoint(&self) -> Checkpoint {
        let Self {
            position,
            nodes,
            errors,
            declared,
            ..
        } = self;
        Checkpoint {
            position: *position,
            nodes: nodes.len(),
            errors: errors.len(),
            names: declared.len(),
            visible: self.visible.count(),
        }
    }

    fn roll_back(&mut self, to: Checkpoint) {
        self.position = to.position;
        self.nodes.truncate(to.nodes);
        self.errors.truncate(to.errors);
        self.forget_names(to.names);
        self.visible.truncate(to.visible);
    }

    pub(crate) fn is_typedef_name(&mut self, ahead: usize) -> bool {
        let token = self.token(self.position + ahead);
        token.kind == Ident && self.is_typedef(self.spelling(token))
    }

    fn is_typedef(&self, name: &str) -> bool {
        let local = self
            .names
            .get(name)
            .and_then(|meanings| meanings.last().copied());
        local.unwrap_or_else(|| self.typedefs.get(name).is_some())
    }

    pub(crate) fn declare(&mut self, name: &crate::Name, is_typedef: bool) {
        self.visible.add(name.clone());
        if is_typedef || self.is_typedef(name) {
            self.names.entry(name.clone()).or_default().push(is_typedef);
            self.declared.push(name.clone());
        }
    }

    pub(crate) fn scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.declared.len();
        let outer_visible = self.visible.count();
        let result = rule(self);
        self.forget_names(outer);
        self.visible.truncate(outer_visible);
        result
    }

    fn forget_names(&mut self, keep: usize) {
        for name in self.declared.drain(keep.min(self.declared.len())..) {
            self.names.get_mut(&name).and_then(Vec::pop);
        }
    }
}
