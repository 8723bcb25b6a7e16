//! Repairs a misspelt keyword, as in `whlie (n > 0) {`, `retrun n;` and `itn x;`.
//!
//! A name is reported, and then read as the keyword, when all of these hold:
//!
//! - it is one typing mistake away from a keyword that may stand here;
//! - the tokens after it fit the keyword, and as a name it would be an error;
//! - nothing of that name is declared.
//!
//! So no valid program is touched. `retrun (n);` may call a function that is not declared yet, and
//! `defualt:` is a label: those are left to the checker.

use super::Parser;
use crate::SyntaxKind::{self, *};
use crate::{ErrorKind, SyntaxError};

/// Longer parentheses are not looked through.
const MAX_LOOK_AHEAD: usize = 512;
/// From this many letters on, a keyword is recognised after two typing mistakes.
const LONG_KEYWORD: usize = 8;

const STATEMENTS: &[SyntaxKind] = &[
    IfKw, WhileKw, DoKw, ForKw, SwitchKw, CaseKw, BreakKw, ContinueKw, ReturnKw, GotoKw,
];
const SPECIFIERS: &[SyntaxKind] = &[
    IntKw, VoidKw, CharKw, ShortKw, LongKw, FloatKw, DoubleKw, SignedKw, UnsignedKw, StructKw,
    UnionKw, EnumKw, ConstKw, VolatileKw, TypedefKw, ExternKw, StaticKw, AutoKw, RegisterKw,
    InlineKw,
];

/// What the grammar could take at the current token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// A statement or a declaration.
    Statement,
    Specifier,
    /// The `int` of `unsigned int`, or else the name that is declared.
    RestOfType,
    /// The type in a cast or a `sizeof`. The current token is the `(`.
    TypeAfterParenthesis,
    Else,
    WhileOfDo,
    Sizeof,
}

impl Wanted {
    fn keywords(self) -> impl Iterator<Item = SyntaxKind> {
        let lists: [&[SyntaxKind]; 2] = match self {
            Self::Statement => [STATEMENTS, SPECIFIERS],
            Self::Specifier | Self::TypeAfterParenthesis => [SPECIFIERS, &[]],
            Self::RestOfType => [&[IntKw, CharKw, ShortKw, LongKw, DoubleKw], &[]],
            Self::Else => [&[ElseKw], &[]],
            Self::WhileOfDo => [&[WhileKw], &[]],
            Self::Sizeof => [&[SizeofKw], &[]],
        };
        lists.into_iter().flatten().copied()
    }
}

impl Parser<'_> {
    /// Turns the current token into the keyword that it misspells, if there is one.
    ///
    /// In the functions below, `at` says how far after the current token the name is.
    #[inline]
    pub(crate) fn correct_keyword(&mut self, wanted: Wanted) {
        let at = match wanted {
            Wanted::TypeAfterParenthesis => 1,
            _ => 0,
        };

        if self.nth(at) == Ident && self.is_suspect(at, wanted) {
            self.correct_suspect(at, wanted);
        }
    }

    /// A quick test that clears nearly every name in a correct program.
    fn is_suspect(&mut self, at: usize, wanted: Wanted) -> bool {
        let next = self.nth(at + 1);
        match wanted {
            Wanted::Sizeof => next == Ident || (next == LParen && self.starts_type(at + 2)),
            Wanted::RestOfType => {
                let previous = self.tokens[self.position - 1].kind;
                matches!(previous, SignedKw | UnsignedKw | ShortKw | LongKw)
                    && (matches!(next, Ident | Star) || next.is_specifier())
            }
            Wanted::TypeAfterParenthesis => {
                matches!(next, Ident | Star | RParen) || next.is_specifier()
            }
            _ => !next.is_assignment() && !matches!(next, LBracket | Dot | Arrow | Colon | Comma),
        }
    }

    fn correct_suspect(&mut self, at: usize, wanted: Wanted) {
        let token = self.token(self.position + at);
        let name = crate::Name::new(self.spelling(token));
        let meant = wanted.keywords().find(|&keyword| {
            is_misspelling(&name, keyword.spelling().unwrap_or_default())
                && self.fits(keyword, at, wanted)
        });
        let Some(keyword) = meant else {
            return;
        };
        if self.is_typedef(&name) || self.visible.contains(&name) {
            return;
        }

        // A trial works on a copy of the tokens, and leaves no trace.
        self.tokens[self.position + at].kind = keyword;
        if self.search.in_trial {
            return;
        }

        let text = keyword.spelling().unwrap_or_default();
        let span = self.span(token);
        let message =
            format!("`{name}` is not a keyword or a declared name; did you mean `{text}`?");
        let error = SyntaxError::new(ErrorKind::Syntax, span, message).with_fix(text);
        self.stream.errors.push(error);
        self.stream.pieces[token.piece as usize].kind = keyword;
    }

    /// Whether the tokens after the name can follow `keyword`, and cannot make a call.
    fn fits(&mut self, keyword: SyntaxKind, at: usize, wanted: Wanted) -> bool {
        let next = self.nth(at + 1);
        match keyword {
            WhileKw if wanted == Wanted::WhileOfDo => next == LParen,
            IfKw | WhileKw | SwitchKw => self.is_head_of_statement(),
            ForKw => next == LParen && self.has_semicolon_in_parentheses(),
            DoKw => next == LBrace || (next == Ident && !self.starts_type(1)),
            ElseKw => {
                matches!(next, LBrace | Ident | Star | PlusPlus | MinusMinus)
                    || next.is_statement_keyword()
            }
            BreakKw | ContinueKw => next == Semi,
            GotoKw => next == Ident && self.nth(2) == Semi,
            CaseKw => {
                matches!(next, Number | Character | Minus)
                    || (next == Ident && self.nth(2) == Colon)
            }
            ReturnKw => next != LParen || self.starts_type(2),
            SizeofKw => true,
            _ => self.fits_specifier(keyword, at, wanted),
        }
    }

    fn fits_specifier(&mut self, keyword: SyntaxKind, at: usize, wanted: Wanted) -> bool {
        let next = self.nth(at + 1);
        let second = self.nth(at + 2);

        // `strcut point p;`
        if matches!(keyword, StructKw | UnionKw | EnumKw) {
            return next == LBrace
                || (next == Ident && matches!(second, Ident | Star | LBrace | Semi | RParen));
        }

        // `long in __attribute__((unused));` declares `in`.
        if next == AttributeKw {
            return false;
        }

        // `statci int x;`
        if !keyword.is_type_keyword() {
            return self.starts_type(at + 1) || (next == Ident && matches!(second, Ident | Star));
        }

        // `itn x;`
        if wanted != Wanted::TypeAfterParenthesis {
            return matches!(next, Ident | Star)
                || next.is_specifier()
                || (next == LParen && second == Star && self.declares_pointer(at));
        }

        // `(itn *) p`, `(itn) x` and `sizeof(itn)`
        match next {
            Star => matches!(second, Star | RParen),
            RParen => {
                self.follows_sizeof() || matches!(second, Ident | Number | Character | LParen)
            }
            _ => next.is_specifier(),
        }
    }

    fn follows_sizeof(&self) -> bool {
        self.position > 0 && self.tokens[self.position - 1].kind == SizeofKw
    }

    /// Whether `(*name)(` and a type follow, as in `viod (*f)(int)`.
    fn declares_pointer(&mut self, at: usize) -> bool {
        let rest = [3, 4, 5].map(|ahead| self.nth(at + ahead));
        rest == [Ident, RParen, LParen] && self.starts_type(at + 6)
    }

    /// Whether parentheses follow, and then what can start a statement but cannot follow a call.
    fn is_head_of_statement(&mut self) -> bool {
        let Some(end) = self.end_of_parentheses() else {
            return false;
        };

        let next = self.nth(end + 1);
        self.nth(end) == RParen
            && (matches!(next, LBrace | Ident)
                || next.is_statement_keyword()
                || (matches!(next, PlusPlus | MinusMinus) && self.nth(end + 2) == Ident))
    }

    fn has_semicolon_in_parentheses(&mut self) -> bool {
        self.end_of_parentheses()
            .is_some_and(|end| self.nth(end) == Semi)
    }

    /// If a `(` follows the current token: how far ahead its `)` is, or a `;` directly inside.
    fn end_of_parentheses(&mut self) -> Option<usize> {
        if self.nth(1) != LParen {
            return None;
        }

        let mut depth = 0u32;
        for ahead in 2..MAX_LOOK_AHEAD {
            match self.nth(ahead) {
                RParen | Semi if depth == 0 => return Some(ahead),
                LParen | LBrace => depth += 1,
                RParen | RBrace => depth = depth.checked_sub(1)?,
                Eof => break,
                _ => {}
            }
        }
        None
    }
}

/// Whether `name` is `keyword` in other capitals, or with a letter swapped, dropped, added or
/// changed.
fn is_misspelling(name: &str, keyword: &str) -> bool {
    let edits = if keyword.len() < LONG_KEYWORD { 1 } else { 2 };
    if name.len().abs_diff(keyword.len()) > edits {
        return false;
    }
    if name.eq_ignore_ascii_case(keyword) {
        return true;
    }

    // `uint` and `wchar` are names of their own, but `iint` is not.
    let is_prefixed = name.get(1..) == Some(keyword) && !keyword.starts_with(&name[..1]);
    // Too many names are one edit away from `if` and `do`, so both letters must be there.
    let lacks_letter = keyword.len() == 2 && !keyword.chars().all(|letter| name.contains(letter));
    if is_prefixed || lacks_letter {
        return false;
    }

    // `float4` is a name of its own too.
    is_within(name.as_bytes(), keyword.as_bytes(), edits)
        && name.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// Whether so many `edits` can turn one word into the other (the Damerau-Levenshtein distance).
fn is_within(typed: &[u8], meant: &[u8], edits: usize) -> bool {
    if typed.len().abs_diff(meant.len()) > edits {
        return false;
    }
    if typed.is_empty() || meant.is_empty() {
        return true;
    }
    if typed[0] == meant[0] {
        return is_within(&typed[1..], &meant[1..], edits);
    }
    if edits == 0 {
        return false;
    }

    // The first two letters were swapped, or the first was added, dropped or changed.
    let is_swapped = typed.get(1) == Some(&meant[0]) && meant.get(1) == Some(&typed[0]);
    (is_swapped && is_within(&typed[2..], &meant[2..], edits - 1))
        || is_within(&typed[1..], meant, edits - 1)
        || is_within(typed, &meant[1..], edits - 1)
        || is_within(&typed[1..], &meant[1..], edits - 1)
}
