//! The places that spell a name, and what the tokens around each tell of it.

use glassc_syntax::FileRange;
use glassc_syntax::SyntaxKind::{self, *};

use super::{Line, Scan, Token, mentions};

/// Only so many of the calls around a word are kept, so that deep nesting costs no more.
const MAX_CALLS: usize = 16;

#[derive(Clone)]
pub(crate) struct Word {
    pub(crate) range: FileRange,
    pub(crate) position: Position,
    pub(crate) usage: Usage,
    /// The names of the calls in whose arguments it stands, the innermost first.
    pub(crate) calls: Vec<FileRange>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Position {
    Code,
    /// The name that a `#define` defines.
    Defined,
    /// In a condition, an `#undef` or the like, where a name can only mean a macro.
    Directive,
    /// In the body of the macro whose name stands at this range.
    Body(FileRange),
    /// A parameter of the macro whose name stands at this range, in the list or in the body.
    Parameter(FileRange),
}

/// The name space that the tokens before a word choose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    Plain,
    Member,
    Tag,
    Label,
    /// An attribute's name, or a piece for `##`.
    NoSymbol,
}

impl Usage {
    pub(crate) fn after(previous: Option<SyntaxKind>) -> Self {
        match previous {
            Some(Dot | Arrow) => Self::Member,
            Some(StructKw | UnionKw | EnumKw) => Self::Tag,
            Some(GotoKw) => Self::Label,
            _ => Self::Plain,
        }
    }
}

/// For each open parenthesis, the token before it.
#[derive(Default)]
struct OpenParentheses(Vec<Option<Token>>);

impl OpenParentheses {
    fn pass(&mut self, previous: Option<Token>, token: Token) {
        match token.kind {
            LParen => self.0.push(previous),
            RParen => {
                self.0.pop();
            }
            _ => {}
        }
    }

    fn callees(&self) -> Vec<FileRange> {
        let nearest = self.0.iter().rev().take(MAX_CALLS).flatten();
        let names = nearest.filter(|token| token.kind == Ident);
        names.map(|token| token.range).collect()
    }

    fn lists_attributes(&self) -> bool {
        matches!(self.0[..], [.., Some(keyword), _] if keyword.kind == AttributeKw)
    }
}

impl Scan {
    /// Every token that spells `name`, but for those in a header's name or in a message.
    pub(crate) fn words(&self, name: &str) -> Vec<Word> {
        let mut words = Vec::new();
        if !mentions(&self.text, name) {
            return words;
        }

        let mut in_code = OpenParentheses::default();
        let mut last_code = None;
        for line in &self.lines {
            let tokens = self.tokens_of(line);
            let mut in_directive = OpenParentheses::default();
            let is_code = self.directive(line).is_none();
            let (open, mut previous) = if is_code {
                (&mut in_code, last_code)
            } else {
                (&mut in_directive, None)
            };

            for (index, &token) in tokens.iter().enumerate() {
                if token.kind.is_word()
                    && self.spelling(token) == name
                    && let Some(position) = self.position(line, index, name)
                {
                    words.push(Word {
                        range: token.range,
                        position,
                        usage: usage(previous, tokens.get(index + 1), open),
                        calls: open.callees(),
                    });
                }
                open.pass(previous, token);
                previous = Some(token);
            }

            if is_code {
                last_code = previous;
            }
        }
        words
    }

    /// Where the word `name`, the line's token at `index`, stands. `None` if it is only text there.
    fn position(&self, line: &Line, index: usize, name: &str) -> Option<Position> {
        let before = &self.tokens_of(line)[..index];
        let is_after = |kind| before.iter().any(|token| token.kind == kind);
        let is_after_word = |word| before.iter().any(|&token| self.spelling(token) == word);

        match self.directive(line) {
            None => Some(Position::Code),
            Some(_) if index < 2 => None,
            Some("define") if index == 2 => Some(Position::Defined),
            Some("define") => {
                let define = self.define(line)?;
                let mut parameters = define.parameters.iter();
                if parameters.any(|&token| self.spelling(token) == name) {
                    Some(Position::Parameter(define.name.range))
                } else {
                    Some(Position::Body(define.name.range))
                }
            }
            Some("include" | "include_next") if is_after(Less) => None,
            Some("if" | "elif") if is_after_word("__has_include") && is_after(Less) => None,
            Some(
                "if" | "elif" | "ifdef" | "ifndef" | "elifdef" | "elifndef" | "undef" | "line"
                | "include" | "include_next",
            ) => Some(Position::Directive),
            Some("pragma") if is_after_word("weak") || is_after_word("omp") && is_after(LParen) => {
                Some(Position::Code)
            }
            Some(_) => None,
        }
    }
}

fn usage(previous: Option<Token>, next: Option<&Token>, open: &OpenParentheses) -> Usage {
    let previous = previous.map(|token| token.kind);
    let is_pasted = previous == Some(HashHash) || next.is_some_and(|token| token.kind == HashHash);

    if is_pasted || open.lists_attributes() {
        Usage::NoSymbol
    } else {
        Usage::after(previous)
    }
}
