//! Finds the places in a file that spell a macro's name.
//!
//! ```c
//! int table[SIZE];            // a call, which the preprocessor has recorded
//! #define LAST (SIZE - 1)     // in a directive
//! #if 0
//! int spare[SIZE];            // in a skipped line
//! #endif
//! #define TWICE(SIZE) 2*SIZE  // not the macro, but a parameter
//! ```

use glassc_syntax::{FileRange, SyntaxKind};

use crate::ide::File;
use crate::ide::scan::{Token, tokens_in};

/// A place may be listed twice.
pub(super) fn spellings(file: File, name: &str) -> Vec<FileRange> {
    let parse = file.parse();
    let text = file.text();

    let recorded = parse.macro_mentions().map(|(range, ..)| range);
    let mut ranges: Vec<_> = recorded.filter(|&range| text[range] == *name).collect();

    for region in parse.directives().chain(parse.inactive_regions()) {
        let tokens: Vec<_> = tokens_in(text, region).collect();
        if means_something_else(text, region, &tokens, name) {
            continue;
        }

        let is_name = |token: &&Token| token.kind.is_word() && text[token.range] == *name;
        ranges.extend(tokens.iter().filter(is_name).map(|token| token.range));
    }
    ranges
}

/// Whether the region is a directive in which `name` is a parameter, or a part of a header's name.
fn means_something_else(text: &str, region: FileRange, tokens: &[Token], name: &str) -> bool {
    let [_hash, directive, first, rest @ ..] = tokens else {
        return false;
    };

    match &text[directive.range] {
        "include" => text[region].contains(['<', '"']),
        "define" if text[first.range.end as usize..].starts_with('(') => rest
            .iter()
            .take_while(|token| token.kind != SyntaxKind::RParen)
            .any(|parameter| text[parameter.range] == *name),
        _ => false,
    }
}
