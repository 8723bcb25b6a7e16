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

/// The places that spell a macro whose name `is_wanted`. One may be listed twice.
pub(crate) fn spellings(file: File, is_wanted: impl Fn(&str) -> bool) -> Vec<FileRange> {
    let parse = file.parse();
    let text = file.text();

    let recorded = parse.macro_mentions().map(|(range, ..)| range);
    let mut ranges: Vec<_> = recorded.filter(|&range| is_wanted(&text[range])).collect();

    for region in parse.directives().chain(parse.inactive_regions()) {
        let tokens: Vec<_> = tokens_in(text, region).collect();
        for word in tokens.iter().filter(|token| token.kind.is_word()) {
            let name = &text[word.range];
            if is_wanted(name) && !means_something_else(text, region, &tokens, name) {
                ranges.push(word.range);
            }
        }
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
