//! Hover on a macro's name: its definition, the comment at that, and what this call expands to.

use glassc_hir::Location;
use glassc_syntax::{FileRange, MacroId, SyntaxKind, SyntaxToken};

use super::{MAX_CHARACTERS, shortened};
use crate::ide::cursor::spliced_from;
use crate::ide::documentation::{self, code_block};
use crate::ide::{File, spacing};

pub(super) fn describe(file: File, name: FileRange, id: MacroId) -> Option<Vec<String>> {
    let (definition, site) = file.parse().macro_definition(id)?;
    let mut parts = vec![code_block(&shortened(definition.to_string()))];
    parts.extend(documentation::at(file, &Location::from(site)));

    if let Some(call) = call_starting_at(file, name.start) {
        let expansion = expansion_of(file, &call);
        parts.push(if expansion.is_empty() {
            "Expands to nothing.".into()
        } else {
            format!("Expands to:\n{}", code_block(&shortened(expansion)))
        });
    }
    Some(parts)
}

/// `None` for a name in a directive, or in the arguments of another macro.
fn call_starting_at(file: File, offset: u32) -> Option<SyntaxToken> {
    file.parse().token_at(offset).filter(|token| {
        token.kind() == SyntaxKind::MacroCall && file.range_of(token.text_range()).start == offset
    })
}

fn expansion_of(file: File, call: &SyntaxToken) -> String {
    let mut text = String::new();
    let mut previous = None;

    for token in spliced_from(file.parse(), call.next_token()).take(MAX_CHARACTERS) {
        if previous.is_some_and(|previous| spacing::between(&previous, &token)) {
            text.push(' ');
        }
        text.push_str(token.text());
        previous = Some(token);
    }
    text
}
