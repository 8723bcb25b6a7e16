//! The parser for textbook grammars. A rule starts a line, and goes on in lines of these kinds:
//!
//! ```text
//! S → a
//!   | b        starts with a bar
//!   → c        starts with an arrow
//!     d        is indented more than the head, or follows a bar or an arrow
//! ```

use glassc_hir::Code;
use glassc_syntax::FileRange;

use super::lexer::{self, MAX_NAME_BYTES};
use super::names::plain_text;
use crate::languages::Diagnostic;
use crate::languages::grammar::tree::{Kind, Token, Tree, TreeBuilder};

pub(in crate::languages) fn parse(text: &str) -> Tree {
    let mut tokens = lexer::tokenize(text);
    demote_inner_arrows(text, &mut tokens);

    let mut parser = Parser {
        text,
        tree: TreeBuilder::new(text, &tokens),
        errors: Vec::new(),
    };
    parser.file();
    parser.tree.finish(parser.errors)
}

/// In `T → T -> T`, the second arrow is a terminal, since it differs from the grammar's first.
fn demote_inner_arrows(text: &str, tokens: &mut [Token]) {
    let mut own_arrow = None;
    let mut line_has_sign = false;

    for token in tokens {
        let spelling = &text[token.range];
        match token.kind {
            Kind::Arrow if line_has_sign && own_arrow != Some(plain_text(spelling)) => {
                token.kind = Kind::Sign
            }
            Kind::Arrow => {
                own_arrow = Some(plain_text(spelling));
                line_has_sign = true;
            }
            Kind::Bar => line_has_sign = true,
            _ if spelling.contains(['\n', '\r']) => line_has_sign = false,
            _ => {}
        }
    }
}

struct Parser<'t> {
    text: &'t str,
    tree: TreeBuilder<'t>,
    errors: Vec<Diagnostic>,
}

impl Parser<'_> {
    /// file → rule*
    fn file(&mut self) {
        while let Some(first) = self.tree.peek(0) {
            if first.kind == Kind::Name
                && self.tree.kind(1) == Some(Kind::Arrow)
                && self.line_has_arrow()
            {
                self.rule(first);
            } else {
                self.broken_rule(first);
            }
        }
    }

    /// rule → name arrow alternative ((bar | arrow) alternative)*
    fn rule(&mut self, head: Token) {
        if head.range.bytes().len() > MAX_NAME_BYTES {
            let message = format!("a name can have at most {MAX_NAME_BYTES} bytes");
            self.errors
                .push(Diagnostic::new(Code::TooLarge, head.range, message));
        }
        let indentation = self.indentation(head);

        self.tree.open(Kind::Rule);
        self.tree.take();
        while matches!(self.tree.kind(0), Some(Kind::Arrow | Kind::Bar)) {
            self.tree.take();
            self.alternative(indentation);
        }
        self.tree.close();
    }

    /// alternative → (name | sign | string | `ε`)*
    fn alternative(&mut self, indentation: usize) {
        let is_empty = self.is_at_sign() || self.tree.is_at_line_start() && self.line_has_arrow();
        if is_empty || self.tree.peek(0).is_none() {
            self.tree.open_here(Kind::Alternative);
            return self.tree.close();
        }

        self.tree.open(Kind::Alternative);
        while let Some(token) = self.tree.peek(0) {
            self.check_symbol(token);
            self.tree.take();

            if self.is_at_sign() || self.tree.is_at_line_start() && !self.continues(indentation) {
                break;
            }
        }
        self.tree.close();
    }

    fn check_symbol(&mut self, token: Token) {
        match token.kind {
            Kind::Unknown => self.unclosed_comment(token),
            Kind::Arrow => {
                let arrow = &self.text[token.range];
                let message =
                    format!("each rule needs a line of its own; for a terminal, write `'{arrow}'`");
                self.report(token.range, message);
            }
            _ => {}
        }
    }

    /// Reports a line that is no rule, and skips it with the alternatives below it.
    fn broken_rule(&mut self, first: Token) {
        let line = self.rest_of_line();
        let arrow = line.iter().position(|token| token.kind == Kind::Arrow);

        match (first.kind, arrow) {
            (Kind::Unknown, _) => self.unclosed_comment(first),
            (Kind::Arrow | Kind::Bar, _) | (_, Some(0)) => {
                self.report(
                    first.range,
                    "a rule starts with a nonterminal, as in `S → a S | ε`",
                );
            }
            (_, Some(arrow)) => {
                let head = first.range.cover(line[arrow - 1].range);
                self.report(head, "only one nonterminal can stand before the arrow");
            }
            (_, None) => {
                let whole = line
                    .iter()
                    .fold(first.range, |whole, token| whole.cover(token.range));
                self.report(
                    whole,
                    "this line has no arrow; write a rule with `→`, `->` or `::=`",
                );
            }
        }

        self.tree.open(Kind::Skipped);
        self.tree.take();
        while self.tree.peek(0).is_some() && (!self.tree.is_at_line_start() || self.is_at_sign()) {
            self.tree.take();
        }
        self.tree.close();
    }

    /// Whether a bar comes next, or an arrow that starts a line.
    fn is_at_sign(&self) -> bool {
        match self.tree.kind(0) {
            Some(Kind::Bar) => true,
            Some(Kind::Arrow) => self.tree.is_at_line_start(),
            _ => false,
        }
    }

    /// Whether the line that comes next goes on with a rule whose head has this indentation.
    fn continues(&self, indentation: usize) -> bool {
        let is_deeper = |next| self.indentation(next) > indentation;
        self.tree.peek(0).is_some_and(is_deeper) && !self.line_has_arrow()
    }

    fn line_has_arrow(&self) -> bool {
        self.rest_of_line()
            .iter()
            .any(|token| token.kind == Kind::Arrow)
    }

    fn rest_of_line(&self) -> Vec<Token> {
        let mut line: Vec<Token> = Vec::new();
        while let Some(next) = self.tree.peek(line.len()) {
            let gap = line
                .last()
                .map(|last| FileRange::new(last.range.end, next.range.start));
            if gap.is_some_and(|gap| self.text[gap].contains(['\n', '\r'])) {
                break;
            }
            line.push(next);
        }
        line
    }

    /// How many spaces start the line of `token`.
    fn indentation(&self, token: Token) -> usize {
        let before = &self.text[..token.range.start as usize];
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        line.chars()
            .take_while(|space| space.is_whitespace())
            .count()
    }

    fn unclosed_comment(&mut self, comment: Token) {
        let opening = FileRange::new(comment.range.start, comment.range.start + 2);
        self.report(opening, "this comment has no `*/`");
    }

    fn report(&mut self, range: FileRange, message: impl Into<String>) {
        self.errors
            .push(Diagnostic::new(Code::Syntax, range, message));
    }
}
