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

fn item_names(text: &str) -> Vec<String> {
    let parse = parse(text);
    parse.items().map(|item| item.name.to_string()).collect()
}

const NEST: &str = "\
int f(int n) {
    int g(int m) {
        if (m) {
            return n;
        }
        return m;
    }
    int h(void) {
        return g(1);
    }
    return h();
}
int last(void) {
    return 0;
}
";

#[test]
fn a_nested_function_is_accepted_in_any_layout() {
    let unindented = NEST.replace("    ", "");
    let headers_in_margin = NEST.replace("    int ", "int ");
    let on_one_line = NEST.replace('\n', " ");
    let after_a_declaration = format!("int x;\n{}", unindented.replace("int", "  int"));

    for text in [NEST, &unindented, &headers_in_margin, &on_one_line] {
        assert_eq!(errors(text), [""; 0], "{text}");
        assert_eq!(item_names(text), ["f", "last"], "{text}");
    }
    assert_eq!(errors(&after_a_declaration), [""; 0]);
}

#[test]
fn a_missing_brace_in_a_nest_gives_one_error() {
    for (at, brace) in NEST.match_indices(['{', '}']) {
        let text = format!("{} {}", &NEST[..at], &NEST[at + 1..]);
        let errors = errors(&text);

        let expected = format!("expected `{brace}`");
        assert!(
            matches!(&errors[..], [only] if only.contains(&expected)),
            "{text}{errors:?}"
        );
        assert_eq!(item_names(&text), ["f", "last"], "{text}");
    }
}

#[test]
fn the_functions_after_an_unclosed_one_are_not_nested() {
    for count in [1, 30] {
        let rest = "int g(void) {\n    return 1;\n}\n".repeat(count);
        let text = format!("int f(int n) {{\n    return n;\n{rest}");

        assert_eq!(errors(&text), ["2: expected `}` here"]);
        assert_eq!(item_names(&text).len(), count + 1);
    }
}

#[test]
fn a_function_is_no_member_and_no_part_of_a_for() {
    assert_ne!(errors("struct s { int g() { return 1; } };"), [""; 0]);
    assert_ne!(errors("void f() { for (int g() {} ;) ; }"), [""; 0]);
}
