//! Hover: what the editor shows for the thing under the pointer, as Markdown.
//!
//! - `macros`: a macro's definition and expansion.
//! - `symbol`: a name's declaration, documentation and size. It adds a struct's `layout`, and what
//!   the back end knows of a local `variable`.
//! - `expression`: the type and value at an operator, a bracket or a literal.

mod asm;
mod expression;
mod layout;
mod macros;
mod symbol;
#[cfg(test)]
mod tests;
mod variable;

use glassc_syntax::FileRange;

pub(crate) use self::symbol::{completed, declaration};
use super::File;

/// Longer declarations and expansions are cut here.
const MAX_CHARACTERS: usize = 1500;

pub(crate) struct Hover {
    pub(crate) range: FileRange,
    /// Paragraphs of Markdown.
    pub(crate) parts: Vec<String>,
}

pub(crate) fn hover(file: File, offset: u32) -> Option<Hover> {
    if let Some((range, id)) = file.macro_at(offset) {
        let parts = macros::describe(file, range, id)?;
        return Some(Hover { range, parts });
    }

    if let Some(occurrence) = file.occurrence_at(offset) {
        return Some(Hover {
            range: occurrence.span().range,
            parts: symbol::describe(file, &occurrence),
        });
    }

    asm::hover(file, offset).or_else(|| expression::hover(file, offset))
}

fn shortened(mut text: String) -> String {
    if text.len() > MAX_CHARACTERS {
        text.truncate(text.floor_char_boundary(MAX_CHARACTERS));
        text.push_str(" ...");
    }
    text
}
