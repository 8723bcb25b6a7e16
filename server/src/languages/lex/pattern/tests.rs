use expect_test::expect;

use crate::languages::lex::fixture::{diagnostics, fixture};

/// Whether the first token of the lexer is `lexeme`, when `after` follows it.
fn starts_with(definitions: &str, pattern: &str, lexeme: &str, after: &str) -> bool {
    let fixture = fixture(&format!("{definitions}\n%%\n{pattern} return X;\n"));
    let file = fixture.file();
    let scan = super::super::scan(file.db, file.source(), &format!("{lexeme}{after}"));

    let first = &scan.unwrap().events[0];
    first.rule.is_some() && first.lexeme.len() == lexeme.len()
}

#[test]
fn each_operator_has_the_meaning_that_flex_gives_it() {
    // The definitions, the pattern, a text that it matches, and one that it does not.
    let cases = [
        ("", r#""a*\n"+"#, "a*\na*\n", "aa\n"),
        ("", r"\x41\101\.\q", "AA.q", "AAxq"),
        ("", "[]a-c-]+", "]b-", "d"),
        ("", "[^]a]", "\n", "]"),
        ("", "[[:digit:][:^print:]]+", "1\t", " "),
        ("", "[a-z]{-}[aeiou]{+}[0]+", "x0", "e"),
        ("", "ab{2,3}", "abbb", "abab"),
        ("%option posix-compat", "ab{2}", "abab", "abb"),
        ("", "(?i:a(?-i:b))c", "Abc", "ABc"),
        ("", "(?s:.).", "\na", "a\n"),
        ("", "a(?# a comment )b", "ab", "a b"),
        ("%option case-insensitive", r#""if"[^a-c]"#, "IFd", "ifB"),
        ("", "a^$b", "a^$b", "ab"),
        ("", r#""数"+"#, "数数", "教"),
        ("AB a|b", "{AB}c", "ac", "a"),
        ("%option lex-compat\nAB a|b", "{AB}c", "a", "ac"),
        ("WORD a b", "(?ix:{WORD})", "AB", "a b"),
    ];

    for (definitions, pattern, good, bad) in cases {
        assert!(starts_with(definitions, pattern, good, ""), "{pattern}");
        assert!(!starts_with(definitions, pattern, bad, ""), "{pattern}");
    }
}

#[test]
fn trailing_context_must_follow_and_is_left_over() {
    assert!(starts_with("", "a+/bc", "aa", "bc"));
    assert!(!starts_with("", "a+/bc", "aa", "b"));
    assert!(starts_with("END a$", "{END}", "a", "\n"));
    assert!(!starts_with("", "a$", "a", ""));
}

#[test]
fn a_mistake_in_a_pattern_says_how_to_mend_it() {
    let patterns = [
        "+",
        "a|",
        "(a",
        "a)",
        "\"a",
        "[a",
        "[z-a]",
        "[a-c-e]",
        "[[:word:]]",
        "a{3,2}",
        "a{0}",
        "a{,2}",
        "a/b/c",
        "[a]{-}b",
        "(?q:a)",
        "a<<EOF>>",
        "{DIGTI}",
        "{LOOP}",
        "数+",
        "[é]",
    ];
    let lexer = |pattern| format!("DIGIT [0-9]\nLOOP a{{LOOP}}\n%%\n{pattern} ;\n");

    expect![[r#"
        Error syntax «+»: `+` needs a pattern before it; to match it, write `"+"`
        Error syntax «|»: expected a pattern after `|`; to match it, write `"|"`
        Error syntax «(»: this `(` has no `)`; a space ends a pattern
        Error syntax «)»: `)` has no `(`; to match it, write `")"`
        Error syntax «"a»: this string has no closing `"`; to match a quote, write `\"`
        Error syntax «[a»: this class has no `]`; to match a bracket, write `"["`
        Error syntax «[z-a]»: the range `z-a` runs backward; to match a `-`, write `\-`
        Error syntax «[a-c-e]»: a `-` in this class is part of no range; to match it, write `\-`
        Error syntax «[[:word:]]»: there is no class `[:word:]`
        Error syntax «{3,2}»: the first number of a count cannot be the larger one
        Error syntax «{0}»: flex takes no count of 0
        Error syntax «{»: expected `{NAME}` or a count such as `{2,5}`; to match a brace, write `"{"`
        Error syntax «/»: `/` starts a trailing context, which a rule has only once, and not in parentheses or in a definition; to match it, write `"/"`
        Error syntax «{-}»: `{-}` must stand between two classes; to match it, write `"{-}"`
        Error syntax «(?»: expected flags from `isx` and a colon, as in `(?i:…)`
        Error syntax «<<EOF>>»: `<<EOF>>` must be the whole pattern
        Error undeclared «DIGTI»: there is no definition of `DIGTI`; did you mean `DIGIT`?
        Error syntax «LOOP»: `LOOP` is defined by itself; a regular expression cannot recurse
        Warning surprising-pattern «数»: flex repeats only the last byte of this character; put it in quotes
        Warning surprising-pattern «[é]»: a class matches one byte, and a character beyond ASCII has several; write such characters with `|` between them
    "#]].assert_eq(
        &patterns
            .map(|pattern| diagnostics(&lexer(pattern)))
            .concat(),
    );
}

#[test]
fn a_pattern_that_explodes_gets_one_diagnostic() {
    let mut doubling = String::from("D0 ab\n");
    for level in 1..60 {
        doubling += &format!("D{level} {{D{0}}}{{D{0}}}\n", level - 1);
    }
    let lexers = [
        "%%\n[a-z]+ ;\n(a|b)*a(a|b){30} ;\n".to_owned(),
        "%%\n((a{1000}){1000}){1000} ;\n".to_owned(),
        "%%\n(\"\"{99999999999999999999}) ;\n".to_owned(),
        format!("{doubling}%%\n{{D59}} ;\n{{D58}} ;\n"),
        format!("%%\n{}a{} ;\n", "(".repeat(5000), ")".repeat(5000)),
        format!("%%\na{} ;\n", "?".repeat(5000)),
    ];

    expect![[r#"
        Error too-large «(a|b)*a(a|b){30}»: the automaton is too large, mostly because of this pattern: the DFA has more than 30000 states
        Error too-large «((a{1000}){1000}){1000}»: the automaton is too large, mostly because of this pattern: the NFA has more than 100000 states
        Error too-large «(""{99999999999999999999})»: the automaton is too large, mostly because of this pattern: the NFA has more than 100000 states
        Error too-large «{D59}»: with their definitions written out, the rules have more than 500000 bytes
        Error too-deep «(»: this pattern is nested more than 200 deep
        Error too-deep «?»: this pattern is nested more than 200 deep
    "#]].assert_eq(&lexers.map(|lexer| diagnostics(&lexer)).concat());
}
