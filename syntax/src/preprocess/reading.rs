//! Reads [`Token`]s from the innermost source, for directives, macro calls and headers.
//!
//! Plain code in the file itself does not come this way. Its pieces are only ranges, which is
//! cheaper.

use super::conditional::Group;
use super::{Preprocessor, Token};
use crate::flaw::Flaw;
use crate::{FileRange, Name, Span, SyntaxKind};

impl Preprocessor<'_> {
    /// The span of `range` in the innermost source.
    pub(super) fn span(&self, range: FileRange) -> Span {
        match self.sources.last().and_then(|source| source.header.clone()) {
            Some(header) => Span {
                range: self.anchor,
                header: Some((header, range)),
                expansion: None,
            },
            None => Span::plain(range),
        }
    }

    pub(super) fn token(&self, kind: SyntaxKind, range: FileRange, space_before: bool) -> Token {
        let source = &self.sources[self.sources.len() - 1];
        Token {
            kind,
            text: Name::new(source.spelling(kind, range)),
            span: self.span(range),
            space_before,
            written_space: space_before,
            painted: false,
            expanded_at: None,
        }
    }

    /// The next token of the innermost source, after carrying out the directives before it.
    pub(super) fn next_from_source(&mut self) -> Option<Token> {
        let mut space_before = false;
        while !self.is_exhausted() {
            let first_on_line = self.source().line_start;
            match self.source().bump() {
                (SyntaxKind::Eof, _) => break,
                (SyntaxKind::Hash, hash) if first_on_line => {
                    if self.directive(hash) == Group::Skipped {
                        self.source().skip_group();
                    }
                    // A pragma may stand for tokens.
                    if self.expansions.has_tokens() {
                        return self.next_unexpanded();
                    }
                }
                (kind, range) if kind.is_trivia() => space_before |= self.pass_trivia(kind, range),
                (kind, range) => return Some(self.token(kind, range, space_before)),
            }
        }
        None
    }

    /// Reports a comment that never ends. Returns whether the trivia counts as a space, which a
    /// line splice does not.
    fn pass_trivia(&mut self, kind: SyntaxKind, range: FileRange) -> bool {
        let text = &self.sources[self.sources.len() - 1].text;
        if kind == SyntaxKind::Comment
            && range.end as usize == text.len()
            && let Some(flaw) = Flaw::of(kind, &text[range])
        {
            self.errors.push(flaw.into_error(self.span(range)));
        }
        !text[range].starts_with('\\')
    }

    /// The tokens up to the end of the logical line.
    pub(super) fn rest_of_line(&mut self) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::new();
        let mut space_before = false;
        while !self.source().at_end_of_line() {
            // After `#include`, `<a//b.h>` is one token and has no comment in it.
            let follows_include = matches!(&tokens[..], [name] if name.text.starts_with("include"));
            let source = self.source();
            let (kind, range) = if follows_include && let Some(name) = source.angled_name() {
                (SyntaxKind::Unknown, name)
            } else {
                source.bump()
            };

            if kind.is_trivia() {
                space_before |= self.pass_trivia(kind, range);
            } else {
                tokens.push(self.token(kind, range, space_before));
                space_before = false;
            }
        }
        tokens
    }
}
