//! Makes a half-typed macro call readable.
//!
//! The arguments of a call are in the tree only as parts of its expansion. A call that lacks an
//! argument or its `)` has no expansion, so nothing knows the type of `p` here:
//!
//! ```text
//! n = MAX(p->|);      is completed as      n =    (p->|);
//! ```
//!
//! The macro's name is blanked out in a copy of the text, which keeps every offset.

use glassc_syntax::{FileRange, SyntaxKind, Text};

use crate::ide::File;
use crate::ide::scan::tokens_in;

/// That copy, if the word at `offset` is a member in a macro's argument that the tree lacks.
pub(super) fn text_without_calls(file: File, offset: u32) -> Option<Text> {
    let word_start = file.word_around(offset).start;
    let call = file.token_of_byte_before(word_start)?;
    if call.kind() != SyntaxKind::MacroCall {
        return None;
    }

    let start_of_call = FileRange::new(file.range_of(call.text_range()).start, word_start);
    let operator = tokens_in(file.text(), start_of_call).last()?;
    if !matches!(operator.kind, SyntaxKind::Dot | SyntaxKind::Arrow) {
        return None;
    }

    let anchor = file.token_before(word_start);
    if anchor.is_some_and(|copy| file.range_of(copy.text_range()) == operator.range) {
        return None;
    }

    let mut text = file.text().to_string();
    for name in open_calls(file.text(), start_of_call) {
        text.replace_range(name.bytes(), &" ".repeat(name.bytes().len()));
    }
    Some(Text::new(text))
}

/// The names before the parentheses that are still open at the end of `range`.
fn open_calls(text: &str, range: FileRange) -> impl Iterator<Item = FileRange> {
    let mut open = Vec::new();
    let mut name_before = None;

    for token in tokens_in(text, range) {
        match token.kind {
            SyntaxKind::LParen => open.push(name_before),
            SyntaxKind::RParen => drop(open.pop()),
            _ => {}
        }
        name_before = (token.kind == SyntaxKind::Ident).then_some(token.range);
    }
    open.into_iter().flatten()
}
