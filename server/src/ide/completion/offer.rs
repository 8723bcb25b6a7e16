//! Gathers the candidates for a cursor, in code or in a preprocessor line.
//!
//! Nothing is offered in a comment, a literal, or code that `#if` leaves out.

use glassc_hir::Ty;
use glassc_syntax::{Edit, FileRange, SyntaxKind};

use super::candidate::{Candidate, Source};
use super::position::{self, Position};
use super::{directives, names, templates};
use crate::ide::File;

/// What a place offers, before it is ranked.
#[derive(Default)]
pub(super) struct Offer<'db> {
    pub(super) candidates: Vec<Candidate<'db>>,
    /// The letters that a candidate replaces.
    pub(super) range: FileRange,
    /// What follows the word on its line, without the spaces around it.
    pub(super) rest_of_line: &'db str,
    /// The type of value that the place needs.
    pub(super) expected: Option<Ty>,
    /// An edit that goes with any of the candidates.
    pub(super) also: Option<Edit>,
    pub(super) is_directive: bool,
    /// Whether a `return` here takes a value.
    pub(super) returns_value: bool,
    /// Whether the next letter may bring candidates that this one does not.
    pub(super) may_grow: bool,
}

impl<'db> Offer<'db> {
    pub(super) fn at(file: File<'db>, offset: u32) -> Option<Self> {
        let word = FileRange::new(file.word_around(offset).start, offset);
        let line = line_before(file, offset);
        let opaque = opaque_token_at(file, offset);

        if let Some(directive) = line.trim_start().strip_prefix('#') {
            let has_comment = line.contains("//") || line.contains("/*");
            if has_comment || opaque == Some(SyntaxKind::Comment) {
                return None;
            }
            return Some(Self::in_directive(file, directive.trim_start(), word));
        }

        let is_number = file.text()[word].starts_with(|first: char| first.is_ascii_digit());
        if opaque.is_some() || is_number {
            return None;
        }
        Self::in_code(file, word)
    }

    /// `directive` is the line from the directive's name to the cursor.
    fn in_directive(file: File<'db>, directive: &str, word: FileRange) -> Self {
        let mut range = word;
        let candidates = directives::candidates(file, directive, &mut range);
        Self {
            candidates,
            range,
            rest_of_line: rest_of_line(file, word.end),
            is_directive: true,
            may_grow: true,
            ..Self::default()
        }
    }

    fn in_code(file: File<'db>, word: FileRange) -> Option<Self> {
        let anchor = file.token_before(word.start);
        let anchor = anchor.as_ref();
        let position = Position::after(file, anchor, word.start)?;
        let result = anchor.and_then(|anchor| position::result_type(file, anchor));

        let mut offer = Self {
            candidates: names::fitting(file, &position, anchor, word.end),
            range: word,
            rest_of_line: rest_of_line(file, word.end),
            returns_value: result.is_some_and(|ty| !ty.is_void()),
            ..Self::default()
        };

        if offer.rest_of_line.is_empty() {
            for template in templates::fitting(file, &position, anchor, &file.text()[word]) {
                let candidate = Candidate::new(template.label, Source::Template(template));
                offer.candidates.push(candidate);
            }
        }

        match position {
            Position::Member {
                wrong_dot: Some(dot),
                ..
            } => {
                offer.also = Some(Edit {
                    range: file.range_of(dot.text_range()),
                    text: "->".into(),
                });
            }
            Position::Expression { expected, .. } => offer.expected = expected,
            Position::NewName => offer.may_grow = true,
            _ => {}
        }
        Some(offer)
    }
}

/// The line up to `offset`, with the lines that a backslash joins to it.
fn line_before(file: File<'_>, offset: u32) -> &str {
    let text = file.text();
    let is_continued = |line| text[text.line(line).bytes()].trim_end().ends_with('\\');

    let mut first = text.line_of(offset);
    while first > 0 && is_continued(first - 1) {
        first -= 1;
    }

    let start = text.line(first).start.min(offset);
    &text[FileRange::new(start, offset)]
}

fn rest_of_line(file: File<'_>, offset: u32) -> &str {
    let after_word = &file.text()[file.word_around(offset).end as usize..];
    after_word.split(['\n', '\r']).next().unwrap_or("").trim()
}

/// The kind of the comment, literal or inactive code that the cursor is in, or at the end of.
fn opaque_token_at(file: File, offset: u32) -> Option<SyntaxKind> {
    use SyntaxKind::*;
    let token = file.parse().token_at(offset.checked_sub(1)?)?;

    let is_opaque = match token.kind() {
        Comment => {
            let is_closed = token.text().starts_with("/*") && token.text().ends_with("*/");
            !is_closed || offset < file.range_of(token.text_range()).end
        }
        String | Character | Number | Inactive => true,
        _ => false,
    };
    is_opaque.then_some(token.kind())
}
