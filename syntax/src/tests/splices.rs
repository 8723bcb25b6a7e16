//! A backslash at the end of a line changes nothing, wherever it stands.

use super::*;

const EVERY_KIND_OF_TOKEN: &str = r#"#include <pair.h>
#define TEXT(x) #x
#define GLUE(a, b) a %:%: b
#ifdef ABSENT
#if 1
#endif
#elifndef TEXT
#else
int GLUE(to, tal) = 1e+2 + .5; /* a ** b */ // more
#endif
int f(const char *caf\u00e9, ...) <%
    total <<= L'\'' + sizeof u8"a\\" TEXT(a+b "\n");
    return total-- != LIMIT && *café;
%>
"#;

/// The tokens that the grammar sees, as they read.
fn meaning(text: &str) -> Vec<(SyntaxKind, String)> {
    let parse = parse(text);
    assert_eq!(parse.errors().count(), 0, "{text}");
    assert_eq!(file_text(&parse), text);

    tokens(&parse)
        .filter(|token| !token.kind().is_trivia())
        .map(|token| (token.kind(), spelling(token.kind(), token.text()).into()))
        .collect()
}

#[test]
fn a_splice_at_any_place_changes_nothing() {
    let wanted = meaning(EVERY_KIND_OF_TOKEN);
    let earlier = parse(EVERY_KIND_OF_TOKEN);

    for splice in ["\\\n", "\\\r\n", "\\ \t\n\\\n"] {
        for (at, _) in EVERY_KIND_OF_TOKEN.char_indices() {
            let mut text = EVERY_KIND_OF_TOKEN.to_owned();
            text.insert_str(at, splice);
            assert_eq!(meaning(&text), wanted, "{text}");
            assert_eq!(
                observe(&parse_after(&text, Some(&earlier))),
                observe(&parse(&text))
            );
        }
    }
}

#[test]
fn a_splice_at_every_place_changes_nothing() {
    let text: String = EVERY_KIND_OF_TOKEN
        .chars()
        .map(|letter| format!("{letter}\\\n"))
        .collect();
    assert_eq!(meaning(&text), meaning(EVERY_KIND_OF_TOKEN));
}

#[test]
fn a_splice_inside_an_escape_or_a_prefix_changes_no_value() {
    use literal::{Prefix, character};

    assert_eq!(character("'\\\\\nn'"), Ok((Prefix::Narrow, 10)));
    assert_eq!(character("L\\\n'\\x4\\ \n1'"), Ok((Prefix::Wide, 0x41)));
}

#[test]
fn a_comment_that_never_ends_is_reported_in_a_directive_too() {
    let wanted = ["1: this comment has no closing `*/`"];
    assert_eq!(errors("#define A 1 /* one\nint x;\n"), wanted);
    assert_eq!(errors("/\\\n* one *\\\n"), wanted);
}
