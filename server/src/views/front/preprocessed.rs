//! The `preprocessed` view: the tokens that reach the parser, with the source's lines and spacing.
//!
//! ```text
//! #include <stdio.h>                       // the declarations of #include <stdio.h>
//! #define HALF(x) x / 2
//! int half(int n) { return HALF(n); }      int half(int n) { return n / 2; }
//! ```
//!
//! What a header declares becomes one comment, because it would bury the user's own code.

use std::borrow::Cow;

use glassc_syntax::{FileRange, MAX_FILE_BYTES, SyntaxKind, SyntaxToken, Text};

use super::tree::preprocessed_tokens;
use crate::ide::spacing;
use crate::views::{Output, Refusal, Request};

/// A token, with its place in the file.
struct Placed {
    token: SyntaxToken,
    range: FileRange,
    /// Whether it comes from a macro or a header.
    is_spliced: bool,
}

pub(super) fn show(request: &Request) -> Result<Output, Refusal> {
    let parse = glassc_hir::parse(request.db, request.unit);
    let text = parse.text();
    let mut output = Output::default();
    if text.len() > MAX_FILE_BYTES {
        // Such a file is not read at all: its tree is one skipped token.
        return Ok(output);
    }

    let mut previous: Option<Placed> = None;
    // Where the last token, or the macro call that holds it, ends in the file.
    let mut reached = 0;

    for token in preprocessed_tokens(request) {
        let span = parse.span(token.text_range());
        let current = Placed {
            range: span.range,
            is_spliced: parse.is_spliced(token.text_range()),
            token,
        };

        let line = text.line(text.line_of(span.range.start));
        let is_on_same_line = line.start < reached.max(1);
        let left_neighbour = previous.as_ref().filter(|_| is_on_same_line);

        if span.header.is_some() {
            if left_neighbour.is_none() {
                push_header_comment(&mut output, text, span.range);
            }
        } else if let Some(left) = left_neighbour
            && let Some(last) = output.lines.last_mut()
        {
            if is_space_between(left, &current) {
                last.text.push(' ');
            }
            last.text += &current.spelling();
            last.source = last.source.map(|source| source.cover(span.range));
        } else {
            let indent = indentation(&text[line.bytes()]);
            output.push(format!("{indent}{}", current.spelling()), Some(span.range));
        }

        reached = reached.max(span.range.end);
        previous = Some(current);
    }
    Ok(output)
}

impl Placed {
    fn spelling(&self) -> Cow<'_, str> {
        glassc_syntax::spelling(self.token.kind(), self.token.text())
    }
}

fn push_header_comment(output: &mut Output, text: &Text, include: FileRange) {
    let directive = text[include.bytes()].replace(['\r', '\n'], " ");
    output.push(format!("// the declarations of {directive}"), Some(include));
}

/// A macro's tokens have no spacing of their own in the file, so they get the usual one.
fn is_space_between(left: &Placed, right: &Placed) -> bool {
    if left.is_spliced || right.is_spliced {
        let is_extra = |placed: &Placed| placed.token.kind() == SyntaxKind::Skipped;
        is_extra(left) || is_extra(right) || spacing::between(&left.token, &right.token)
    } else {
        left.range.end < right.range.start
    }
}

fn indentation(line: &str) -> &str {
    let rest = line.trim_start_matches([' ', '\t']);
    &line[..line.len() - rest.len()]
}
