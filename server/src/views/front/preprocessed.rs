//! The tokens that the parser sees, in the lines and the spacing of the source.

use glassc_syntax::{FileRange, SyntaxToken};

use super::{significant_tokens, subject};
use crate::ide::spacing;
use crate::views::{Output, Refusal, Request};

/// What a header brings is one comment: it would bury the user's own code.
pub(super) fn render(request: &Request) -> Result<Output, Refusal> {
    let ((parse, node), mut output) = (subject(request), Output::default());
    let text = parse.text();
    let mut previous: Option<(SyntaxToken, FileRange, bool)> = None;
    // Where the last token, or the macro call that holds it, ends in the file.
    let mut reached = 0;
    for token in significant_tokens(request, &node) {
        let (span, is_spliced) = (
            parse.span(token.text_range()),
            parse.is_spliced(token.text_range()),
        );
        let (range, line) = (span.range, text.line(text.line_of(span.range.start)));
        let spelling = glassc_syntax::spelling(token.kind(), token.text());
        let starts_line = previous.is_none() || line.start >= reached.max(1);
        if span.header.is_some() {
            if starts_line {
                output.push(
                    format!(
                        "// the declarations of {}",
                        text[range.bytes()].replace(['\r', '\n'], " ")
                    ),
                    Some(range),
                );
            }
        } else if let Some(((before, before_range, was_spliced), last)) = previous
            .as_ref()
            .zip(output.lines.last_mut())
            .filter(|_| !starts_line)
        {
            let is_spaced = if is_spliced || *was_spliced {
                spacing::between(before, &token)
            } else {
                before_range.end < range.start
            };
            last.text
                .extend([if is_spaced { " " } else { "" }, &spelling]);
            last.source = last.source.map(|source| source.cover(range));
        } else {
            let indent = text[line.bytes()]
                .chars()
                .take_while(|next| matches!(next, ' ' | '\t'));
            output.push(
                indent.chain(spelling.chars()).collect::<String>(),
                Some(range),
            );
        }
        (reached, previous) = (reached.max(range.end), Some((token, range, is_spliced)));
    }
    Ok(output)
}
