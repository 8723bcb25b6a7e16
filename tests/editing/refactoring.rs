//! Quick fixes and refactorings. `|` marks the cursor, and `«…»` a selection.

use serde_json::{Value, json};

use crate::support::lsp::{Client, with};

/// Stands for the text after an action that must not be offered.
const NOT_OFFERED: &str = "";

/// The text after the action whose title starts with `title`, if that is offered.
pub(super) fn act(client: &mut Client, name: &str, marked: &str, title: &str) -> Option<String> {
    // A cursor is an empty selection, but `||` is C's operator.
    let marked = marked
        .replace("||", "\0")
        .replace('|', "«»")
        .replace('\0', "||");
    let document = client.open(name, &marked.replace(['«', '»'], ""));
    let start = marked.find('«').unwrap();
    let end = marked.find('»').unwrap() - '«'.len_utf8();

    let range = json!({ "start": document.position_of(start), "end": document.position_of(end) });
    let params = json!({ "range": range, "context": { "diagnostics": [] } });
    let actions = client.request("textDocument/codeAction", with(document.whole(), params));

    let is_wanted = |action: &&Value| action["title"].as_str().unwrap().starts_with(title);
    let action = actions.as_array()?.iter().find(is_wanted)?;
    Some(document.edited(&action["edit"]["changes"][&document.uri]))
}

/// Each case is the body of a function, before and after the action.
#[track_caller]
fn assert_bodies(name: &str, title: &str, cases: &[(&str, &str)]) {
    let mut client = Client::start(&[]);
    let program = |body| {
        format!("int g, a[9]; int h(int n) {{ g = n; return n; }}\nint f(int p) {{ {body} }}")
    };

    for &(before, after) in cases {
        let expected = (after != NOT_OFFERED).then(|| program(after));
        let edited = act(&mut client, name, &program(before), title);
        assert_eq!(edited, expected, "{before}");
    }
}

#[test]
fn slips_of_punctuation_are_mended() {
    assert_bodies(
        "a.sy",
        "Insert",
        &[
            ("g = 1| return g;", "g = 1; return g;"),
            ("return h(a[1|);", "return h(a[1]);"),
        ],
    );
    assert_bodies("a.sy", "Replace", &[("return p|；", "return p;")]);
}

#[test]
fn a_misspelt_name_is_changed() {
    assert_bodies(
        "a.sy",
        "Change",
        &[
            (
                "int total = 1; return |totla;",
                "int total = 1; return total;",
            ),
            ("return |getInt();", "return getint();"),
        ],
    );
    assert_bodies(
        "a.c",
        "Change",
        &[(
            "struct { int width; } s = {1}; return s.|widht;",
            "struct { int width; } s = {1}; return s.width;",
        )],
    );
}

#[test]
fn an_unknown_variable_is_declared() {
    assert_bodies(
        "a.sy",
        "Declare",
        &[
            ("|x = 1.5; return x;", "float x = 1.5; return x;"),
            (
                "if (p) { |x = 1; } return x;",
                "int x = 0; if (p) { x = 1; } return x;",
            ),
        ],
    );
}

#[test]
fn an_unset_variable_is_initialised() {
    assert_bodies(
        "a.sy",
        "Initialise",
        &[(
            "int x, y = 1; return |x + y;",
            "int x = 0, y = 1; return x + y;",
        )],
    );
}

#[test]
fn a_missing_header_is_included() {
    let marked = "#include <math.h>\nint main(void) { |puts(\"\"); }";
    let edited = act(&mut Client::start(&[]), "a.c", marked, "Include").unwrap();
    assert!(edited.starts_with("#include <math.h>\n#include <stdio.h>\nint"));
}

#[test]
fn fixes_keep_the_indentation_and_the_line_endings() {
    let mut client = Client::start(&[]);
    for (before, title, after) in [
        (
            "int f(int p) {\n\tif (p) return 1;\n|}\n",
            "Add",
            "int f(int p) {\n\tif (p) return 1;\n\treturn 0;\n}\n",
        ),
        (
            "int f() {\n  int |x;\n  return 1;\n}\n",
            "Remove",
            "int f() {\n  return 1;\n}\n",
        ),
        (
            "int f(int p) {\n  if (p) {\n    p = 2;|\n  return p;\n}\n",
            "Insert",
            "int f(int p) {\n  if (p) {\n    p = 2;\n  }\n  return p;\n}\n",
        ),
    ] {
        let crlf = |text: &str| text.replace('\n', "\r\n");
        assert_eq!(
            act(&mut client, "a.sy", &crlf(before), title),
            Some(crlf(after))
        );
    }
}

#[test]
fn removal_keeps_side_effects() {
    assert_bodies(
        "a.sy",
        "Remove",
        &[
            (
                "int |x = 1 + h(2) * h(3); return p;",
                "h(2); h(3); return p;",
            ),
            (
                "int |x; if (p) x = 1; else x = h(1) + h(2); return p;",
                "if (p) {} else { h(1); h(2); } return p;",
            ),
            (
                "int y = 1, |x = p && h(1), z = 2; return y + z;",
                "int y = 1; p && h(1); int z = 2; return y + z;",
            ),
            (
                "int y = 1, |x[2] = {1, 2}; return y;",
                "int y = 1; return y;",
            ),
            (
                "int x = p; g = x; |x = h(1); x = 2; return x;",
                "int x = p; g = x; h(1); x = 2; return x;",
            ),
            (
                "int |x = h(1); x = 2; return x;",
                "int x; h(1); x = 2; return x;",
            ),
            ("return p; |g = 1; int y = 2; g = y;", "return p;"),
        ],
    );
}

#[test]
fn a_variable_is_extracted_only_where_that_is_safe() {
    assert_bodies(
        "a.sy",
        "Extract",
        &[
            (
                "return «(p + 1)» * 2;",
                "int value = p + 1; return value * 2;",
            ),
            (
                "int value = 1; if («p * 0.5» > value) g = 1; return 0;",
                "int value = 1; float value2 = p * 0.5; if (value2 > value) g = 1; return 0;",
            ),
            (
                "const int n = «2 * 3» + 1; return n;",
                "const int value = 2 * 3; const int n = value + 1; return n;",
            ),
            (
                "a[«h(p)»] = 1; return 0;",
                "int value = h(p); a[value] = 1; return 0;",
            ),
            ("while («p > 0») p = p - 1; return 0;", NOT_OFFERED),
            ("return p && «h(1)»;", NOT_OFFERED),
            ("if (p) g = «h(1)»; return 0;", NOT_OFFERED),
            ("if (p) {} else if («h(1)») {} return 0;", NOT_OFFERED),
            ("return h(1) + «g * 2»;", NOT_OFFERED),
            ("return g + «h(1)»;", NOT_OFFERED),
            ("«a[p]» = 1; return 0;", NOT_OFFERED),
            ("int x = 1, y = «x + 1»; return y;", NOT_OFFERED),
        ],
    );
}

#[test]
fn a_variable_is_inlined_only_where_that_is_safe() {
    assert_bodies(
        "a.sy",
        "Inline",
        &[
            (
                "int |x = p + 1; h(x); return x * 2 + x;",
                "h(p + 1); return (p + 1) * 2 + (p + 1);",
            ),
            ("int x = h(p); return |x + 1;", "return h(p) + 1;"),
            (
                "int |x = p * 2; p = x + 1; return p;",
                "p = p * 2 + 1; return p;",
            ),
            ("int |x = p; p = 1; return x;", NOT_OFFERED),
            (
                "int |x = p; while (g) { g = x; p = 1; } return p;",
                NOT_OFFERED,
            ),
            ("int |x = g; h(1); return x;", NOT_OFFERED),
            ("int |x = a[0]; a[p] = 1; return x;", NOT_OFFERED),
            ("int |x = p; { int p = 2; return x + p; }", NOT_OFFERED),
            ("int |x = h(1); return x + x;", NOT_OFFERED),
            ("int |x = h(1); return g + x;", NOT_OFFERED),
            ("int |x = 1; x = 2; return x;", NOT_OFFERED),
            ("float |x = p; return x / 2;", NOT_OFFERED),
        ],
    );
    assert_bodies(
        "a.c",
        "Inline",
        &[
            ("float |x = p; return x / 2;", "return (float)p / 2;"),
            ("int *q = &p, |x = p; *q = 1; return x;", NOT_OFFERED),
        ],
    );
}

#[test]
fn extraction_keeps_what_only_the_expression_can_be() {
    assert_bodies(
        "a.c",
        "Extract",
        &[
            ("char w[] = «\"abc\"»; return sizeof w;", NOT_OFFERED),
            ("char w[2][4] = {«\"abc\"»}; return w[0][1];", NOT_OFFERED),
            ("return sizeof «a»;", NOT_OFFERED),
            ("return _Generic(«p», int: 1);", NOT_OFFERED),
            ("static int s = «1 + 2»; return s;", NOT_OFFERED),
            ("return __builtin_constant_p(«1 + 2»);", NOT_OFFERED),
            (
                "struct { unsigned b : 3; } s = {1}; return «(0, s.b)» - 2 < 0;",
                NOT_OFFERED,
            ),
            ("g += «h(1)»; return g;", NOT_OFFERED),
            ("return «h(1)» + g;", NOT_OFFERED),
            ("return «g * 2» + h(1);", NOT_OFFERED),
            ("volatile int *r = &g; return r[0] - «r[1]»;", NOT_OFFERED),
            (
                "typedef char T; T c = 1; { int T = 2; return «c» + T; }",
                NOT_OFFERED,
            ),
            (
                "\n#ifdef X\nif (p)\n#endif\ng = «p + 1»; return g;",
                NOT_OFFERED,
            ),
            (
                "\n#ifdef X\nlong v = 1;\n#else\nint v = 1;\n#endif\nreturn «v + 1» > 0;",
                NOT_OFFERED,
            ),
            ("\ng = «p + 1»;\nreturn __LINE__;", NOT_OFFERED),
            (
                "return «h(1)» && g;",
                "int value = h(1); return value && g;",
            ),
            (
                "volatile int v = 1; return «v» + 1;",
                "volatile int v = 1; int value = v; return value + 1;",
            ),
            (
                "return h(«(g, p)»);",
                "int value = (g, p); return h(value);",
            ),
        ],
    );
}

#[test]
fn inlining_keeps_what_only_the_variable_can_be() {
    assert_bodies(
        "a.c",
        "Inline",
        &[
            ("int *|x = a; return sizeof x;", NOT_OFFERED),
            ("int |x = h(1); return sizeof x;", NOT_OFFERED),
            ("char *|x = \"a\"; return x == x;", NOT_OFFERED),
            ("int *|x = (int[]){1}; x[0] = 2; return x[0];", NOT_OFFERED),
            (
                "struct { unsigned b : 3; } s = {1}; unsigned |x = s.b; return x - 2 < 0;",
                "struct { unsigned b : 3; } s = {1}; return (unsigned int)s.b - 2 < 0;",
            ),
            ("int |x = p; (p)++; return x;", NOT_OFFERED),
            ("int |x = p; return x + p++;", NOT_OFFERED),
            (
                "struct { volatile int r; } *d = 0; int |x = d->r; return x + x;",
                NOT_OFFERED,
            ),
            (
                "int |x = *(volatile int *)a; while (p) g = x; return 0;",
                NOT_OFFERED,
            ),
            (
                "typedef char T; int |x = (T)p; { typedef int T; return x; }",
                NOT_OFFERED,
            ),
            (
                "int |x = p;\n#ifdef X\np++;\n#endif\nreturn x;",
                NOT_OFFERED,
            ),
            (
                "int |x = p; g = x;\n#ifdef X\ng = x;\n#endif\nreturn 0;",
                NOT_OFFERED,
            ),
            (
                "\n#define DROP(e)\nint |x = p; DROP(x); return x;",
                NOT_OFFERED,
            ),
            (
                "\n#define N 1\nint |x = p + N + p;\n#undef N\n#define N 2\nreturn x;",
                NOT_OFFERED,
            ),
            ("int |x = -p * 2; return g-x;", "return g-(-p * 2);"),
            ("int |x = 0xe; return x+1;", "return (0xe)+1;"),
        ],
    );
}

#[test]
fn removal_spares_what_another_configuration_needs() {
    assert_bodies(
        "a.c",
        "Remove",
        &[
            (
                "\n#define CHECK(e)\nint |x = p; CHECK(x); return p;",
                NOT_OFFERED,
            ),
            (
                "\nint |x = p;\n#ifdef X\ng = x;\n#endif\nreturn p;",
                NOT_OFFERED,
            ),
            (
                "int x = p; g = x;\n|x = 1;\n#ifdef X\ng = x;\n#endif\nx = 2; return x;",
                NOT_OFFERED,
            ),
            ("\n#ifndef X\nreturn 1;\n#endif\n|return p;", NOT_OFFERED),
            (
                "int |x = *(volatile int *)a + 1; return p;",
                "*(volatile int *)a; return p;",
            ),
        ],
    );
}
