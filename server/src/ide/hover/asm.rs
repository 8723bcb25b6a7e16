//! Hover inside the text of an `asm`. On `csrr` in `"csrr %0, mhartid"`:
//!
//! > Reads the CSR `mhartid` into `%0`.

use glassc_backend::emit;
use glassc_hir::asm::text::{is_word_character, split_labels};
use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{FileRange, SyntaxKind, SyntaxToken};

use super::Hover;
use crate::ide::File;
use crate::ide::documentation::code_block;

pub(super) fn hover(file: File, offset: u32) -> Option<Hover> {
    let token = file.token_at(offset)?;
    if !is_in_template(&token) || file.parse().is_spliced(token.text_range()) {
        return None;
    }

    let start = file.range_of(token.text_range()).start;
    let text = without_escapes(token.text());
    let (before, after) = text.split_at_checked(offset.checked_sub(start)? as usize)?;

    let word_start = before.trim_end_matches(is_word_character).len();
    let word_end = text.len() - after.trim_start_matches(is_word_character).len();
    let word = &text[word_start..word_end];
    if word.is_empty() {
        return None;
    }

    // A mnemonic has nothing but labels before it in its statement.
    let (_, earlier) = split_labels(text[..word_start].rsplit(is_separator).next()?);
    let meaning = if earlier.is_empty() {
        emit::describe_inline(text[word_start..].split(is_separator).next()?)?
    } else {
        emit::describe_csr(word)?
    };

    Some(Hover {
        range: FileRange::new(start + word_start as u32, start + word_end as u32),
        parts: vec![code_block(word), meaning],
    })
}

fn is_in_template(token: &SyntaxToken) -> bool {
    let statement = token.parent_ancestors().find_map(ast::Asm::cast);
    let template = statement.and_then(|statement| statement.label());

    token.kind() == SyntaxKind::String
        && template.is_some_and(|template| Some(template.syntax()) == token.parent().as_ref())
}

/// Turns `\n` and `\t` into what they mean, and keeps every other character at its offset.
fn without_escapes(literal: &str) -> String {
    literal.replace("\\n", " \n").replace("\\t", "  ")
}

fn is_separator(character: char) -> bool {
    matches!(character, '"' | '\n' | ';')
}
