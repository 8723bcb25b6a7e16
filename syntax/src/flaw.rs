//! What can be wrong with a token in itself, whatever stands around it.
//!
//! ```text
//! return a；          `；` (U+FF1B) only looks like `;`; type `;`
//! puts("hello);       this literal has no closing quote
//! ```

use crate::SyntaxKind::{self, Character, Comment, Ident, Unknown};
use crate::lexer::UNDECODABLE;
use crate::{ErrorKind, Span, SyntaxError, literal, splice};

pub(crate) enum Flaw {
    /// A character that the lexer has read as the ASCII one that it looks like.
    LookAlike {
        found: char,
        meant: &'static str,
    },
    /// A character that starts no token.
    Stray(char),
    UnclosedComment,
    UnclosedQuote,
}

impl Flaw {
    pub(crate) fn of(kind: SyntaxKind, text: &str) -> Option<Self> {
        let first = || text.chars().next().unwrap_or_default();
        match kind {
            Unknown => Some(Self::Stray(first())),
            Comment if is_unclosed_comment(text) => Some(Self::UnclosedComment),
            SyntaxKind::String | Character if literal::split_quoted(text).is_none() => {
                Some(Self::UnclosedQuote)
            }
            Comment | SyntaxKind::String | Character | Ident => None,
            _ if text.as_bytes().first().is_none_or(u8::is_ascii) => None,
            _ => Some(Self::LookAlike {
                found: first(),
                meant: kind.spelling().unwrap_or(" "),
            }),
        }
    }

    /// The error for the token at `span`.
    pub(crate) fn into_error(self, mut span: Span) -> SyntaxError {
        match self {
            Self::LookAlike { found, meant } => look_alike_error(found, meant, span),
            Self::Stray(found) => stray_error(found, span),
            Self::UnclosedComment => {
                // Point at the `/*`, not at all the rest of the file.
                if span.is_plain() {
                    span.range.end = span.range.start + 2;
                }
                SyntaxError::new(ErrorKind::Syntax, span, "this comment has no closing `*/`")
            }
            Self::UnclosedQuote => {
                SyntaxError::new(ErrorKind::Syntax, span, "this literal has no closing quote")
            }
        }
    }
}

fn is_unclosed_comment(text: &str) -> bool {
    let joined = splice::join(text);
    joined
        .strip_prefix("/*")
        .is_some_and(|body| !body.ends_with("*/"))
}

fn look_alike_error(found: char, meant: &str, span: Span) -> SyntaxError {
    let code = u32::from(found);
    let message = match meant {
        " " => format!("this is U+{code:04X}, a special space; use a plain space"),
        _ => format!("`{found}` (U+{code:04X}) only looks like `{meant}`; type `{meant}`"),
    };
    SyntaxError::new(ErrorKind::BadCharacter, span, message).with_fix(meant)
}

fn stray_error(found: char, span: Span) -> SyntaxError {
    if UNDECODABLE.contains(&found) {
        let message = "these bytes are not UTF-8; only a comment may hold them";
        return SyntaxError::new(ErrorKind::BadCharacter, span, message);
    }

    let code = u32::from(found);
    let message = format!(
        "`{}` (U+{code:04X}) has no meaning here",
        found.escape_debug()
    );
    SyntaxError::new(ErrorKind::BadCharacter, span, message).with_fix("")
}
