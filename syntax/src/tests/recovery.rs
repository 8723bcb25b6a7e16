//! One mistake gives one error, at its place.

use expect_test::expect;

use super::*;

#[test]
fn one_missing_mark_gives_one_error_on_its_line() {
    let body = PROGRAM.find("const int").unwrap()..PROGRAM.find("#ifdef").unwrap();
    let macro_call =
        PROGRAM.find("TWICE(a").unwrap()..PROGRAM.find(");\n        } else").unwrap() + 1;
    for (at, mark) in PROGRAM.match_indices([';', ',', '(', ')', '[', ']', '{', '}']) {
        if body.contains(&at) && !macro_call.contains(&at) {
            let parse = parse(&format!("{} {}", &PROGRAM[..at], &PROGRAM[at + 1..]));
            let line = |offset: u32| parse.text().line_of(offset);
            let distances: Vec<_> = parse
                .errors()
                .map(|error| line(error.span.range.start).abs_diff(line(at as u32)))
                .collect();
            assert!(
                matches!(distances[..], [0 | 1]),
                "without `{mark}` on line {}: {distances:?}",
                line(at as u32) + 1
            );
        }
    }
}

#[test]
fn a_label_in_the_margin_does_not_end_an_unclosed_function() {
    let text = "int f(int n) {\n    g();\nagain:\n    n--;\n";
    assert_eq!(errors(text), ["4: expected `}` here"]);
}

#[test]
fn an_error_stays_inside_its_statement() {
    let text = "\
int f() {
  x = ;
  y = 1 +;
  if (a b c) z = 1; z = 2;
  else;
}
int g() { return 1; }";
    expect![[r#"
        [
            "2: expected an expression, found `;`",
            "3: expected an expression, found `;`",
            "4: expected `)`, found `b`",
            "5: this `else` has no `if`",
        ]
    "#]]
    .assert_debug_eq(&errors(text));
    let flags: Vec<_> = parse(text)
        .items()
        .map(|item| (item.name.to_string(), item.has_errors))
        .collect();
    assert_eq!(flags, [("f".into(), true), ("g".into(), false)]);
}

#[test]
fn look_alike_characters_are_named_and_read_as_meant() {
    expect![[r#"
        [
            "1: `，` (U+FF0C) only looks like `,`; type `,`",
            "2: this is U+00A0, a special space; use a plain space",
            "2: `；` (U+FF1B) only looks like `;`; type `;`",
        ]
    "#]]
    .assert_debug_eq(&errors("int f(int a，int b) {\n\u{a0}\u{a0}return a；\n}"));
}

/// `text` after the fix of its only error.
fn fixed(text: &str) -> String {
    let errors: Vec<_> = parse(text).errors().collect();
    let [SyntaxError { fix: Some(fix), .. }] = &errors[..] else {
        panic!("{errors:?}");
    };

    let mut fixed = text.to_owned();
    fixed.replace_range(fix.range.bytes(), &fix.text);
    fixed
}

#[test]
fn the_repair_that_parses_furthest_is_offered() {
    expect!["void g() { x = f( a, b); }"].assert_eq(&fixed("void g() { x = f a, b); }"));
    expect!["int a, b;"].assert_eq(&fixed("int a b;"));
}

#[test]
fn indentation_places_a_missing_brace() {
    let text = "int f(int n) {\n    while (n > 0) {\n        n--;\n    return n;\n}\n";
    expect![[r#"
        int f(int n) {
            while (n > 0) {
                n--;}
            return n;
        }
    "#]]
    .assert_eq(&fixed(text));
}

#[test]
fn a_half_typed_word_stays_inside_the_unclosed_blocks() {
    let text = "\
int f(int t) {
    if (t) {
        t++;
    } else {
        tot
int last(void) {
    return 0;
}
";
    let parse = parse(text);
    let names: Vec<_> = parse.items().map(|item| item.name.as_str()).collect();
    assert_eq!(names, ["f", "last"]);
    assert!(errors(text).iter().all(|error| error.starts_with("5: ")));
}

#[test]
fn a_nested_function_is_a_syntax_error() {
    let repaired = "int f() { int g() { return 1; } return 2; }";
    assert_eq!(errors(repaired), ["1: expected `;` here"]);

    // It is named only if no repair gets far enough.
    let unrepaired = "int f() { int g() { 1 + ; } }";
    assert_eq!(
        errors(unrepaired)[0],
        "1: a function cannot be defined inside another"
    );
}
