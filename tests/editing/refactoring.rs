//! Rename, quick fixes and refactorings. `|` marks the cursor, and `«…»` a selection.

use serde_json::{Value, json};

use crate::support::lsp::{Client, Document, with};

fn rename(name: &str, marked: &str, new: &str) -> Result<String, String> {
    let mut client = Client::start(&[]);
    let document = client.open(name, &marked.replace('|', ""));
    let outcome = client.try_request(
        "textDocument/rename",
        with(document.at(marked), json!({ "newName": new })),
    );
    outcome
        .map(|it| document.edited(&it["changes"][&document.uri]))
        .map_err(|it| it["message"].as_str().unwrap().into())
}

#[test]
fn rename_changes_one_symbol() {
    for (name, marked, expected) in [
        (
            "a.sy",
            "int a; int f(int |a) { { int a = 1; } return a; }",
            "int a; int f(int x) { { int a = 1; } return x; }",
        ),
        (
            "a.sy",
            "int |a; int f() { int x; return x; } int g() { return a; }",
            "int x; int f() { int x; return x; } int g() { return x; }",
        ),
        (
            "a.sy",
            "int main() { int a|; a = a +\n}",
            "int main() { int x; x = x +\n}",
        ),
        (
            "a.c",
            "struct a { int |a; } a = { .a = 1 };",
            "struct a { int x; } a = { .x = 1 };",
        ),
        (
            "a.c",
            "#define UP(a) n += a\nint |n; void f(void) { UP(n); }",
            "#define UP(a) x += a\nint x; void f(void) { UP(x); }",
        ),
        (
            "a.c",
            "#define |N 1\n#define M (N + 1)\n#undef N\nint N;",
            "#define x 1\n#define M (x + 1)\n#undef x\nint N;",
        ),
    ] {
        assert_eq!(rename(name, marked, "x").as_deref(), Ok(expected));
    }
}

#[test]
fn rename_says_why_it_refuses() {
    let program =
        "int g;\nint f(int p) {\nint |a = 1;\n{ int inner = 2; a = inner; }\nreturn a + g + p;\n}";
    for (name, marked, new, reason) in [
        ("a.sy", program, "while", "`while` is a keyword"),
        (
            "a.sy",
            program,
            "2x",
            "`2x` is not a name: use letters, digits and `_`, and do not start with a digit",
        ),
        (
            "a.sy",
            program,
            "getint",
            "`getint` is a name of the SysY library",
        ),
        (
            "a.sy",
            program,
            "p",
            "`p` would clash on line 3: `p` is already a parameter",
        ),
        (
            "a.sy",
            program,
            "inner",
            "`inner` on line 4 would then mean another declaration",
        ),
        (
            "a.sy",
            program,
            "g",
            "`g` on line 5 would then mean another declaration",
        ),
        (
            "a.sy",
            "int main() { return |getint(); }",
            "x",
            "`getint` belongs to the library",
        ),
        (
            "a.c",
            "int |a; int b;",
            "b",
            "`b` on line 1 would then mean another declaration",
        ),
        (
            "a.c",
            "int |show(void);",
            "puts",
            "`puts` is a name of <stdio.h>",
        ),
        (
            "a.c",
            "#define N 1\nint |a;",
            "N",
            "`N` is the name of a macro",
        ),
        (
            "a.c",
            "#define V(n) v##n\nint |v1; int *p = &V(1);",
            "x",
            "a macro makes up the name `v1` on line 2, so it cannot be renamed there",
        ),
    ] {
        assert_eq!(rename(name, marked, new), Err(reason.into()));
    }
}

#[test]
fn rename_crosses_files_and_checks_each() {
    let files = [
        ("a.h", "int next(void);\n"),
        ("a.c", "#include \"a.h\"\nint next(void) { return 1; }\n"),
        (
            "b.c",
            "#include \"a.h\"\nint f(int n) { return next() + n; }\n",
        ),
    ];
    let mut client = Client::start(&files);
    let document = client.open("a.c", files[1].1);
    let mut rename = |new| {
        client.try_request(
            "textDocument/rename",
            with(document.at("next"), json!({ "newName": new })),
        )
    };
    let (edit, refusal) = (rename("step").unwrap(), rename("n").unwrap_err());
    assert!(
        refusal["message"]
            .as_str()
            .unwrap()
            .starts_with("in b.c, `n` would clash on line 2"),
        "{refusal}"
    );
    for (name, text) in files {
        let file = Document {
            uri: client.uri(name),
            text: text.into(),
            version: 0,
        };
        assert_eq!(
            file.edited(&edit["changes"][&file.uri]),
            text.replace("next", "step")
        );
    }
}

/// The text after the action whose title starts with `title`, if that is offered.
fn act(client: &mut Client, name: &str, marked: &str, title: &str) -> Option<String> {
    let marked = marked
        .replace("||", "\0")
        .replace('|', "«»")
        .replace('\0', "||");
    let document = client.open(name, &marked.replace(['«', '»'], ""));
    let (start, end) = (
        marked.find('«').unwrap(),
        marked.find('»').unwrap() - '«'.len_utf8(),
    );
    let range = json!({ "start": document.position_of(start), "end": document.position_of(end) });
    let actions = client.request(
        "textDocument/codeAction",
        with(
            document.whole(),
            json!({ "range": range, "context": { "diagnostics": [] } }),
        ),
    );
    let is_wanted = |action: &&Value| action["title"].as_str().unwrap().starts_with(title);
    Some(
        document
            .edited(&actions.as_array()?.iter().find(is_wanted)?["edit"]["changes"][&document.uri]),
    )
}

/// Each case is the body of a function, before and after; an empty "after" means that the action is not offered.
#[track_caller]
fn assert_bodies(name: &str, title: &str, cases: &[(&str, &str)]) {
    let (mut client, program) = (Client::start(&[]), |body| {
        format!("int g, a[9]; int h(int n) {{ g = n; return n; }}\nint f(int p) {{ {body} }}")
    });
    for &(before, after) in cases {
        assert_eq!(
            act(&mut client, name, &program(before), title),
            (!after.is_empty()).then(|| program(after)),
            "{before}"
        );
    }
}

#[test]
fn slips_are_mended() {
    assert_bodies(
        "a.sy",
        "Insert",
        &[
            ("g = 1| return g;", "g = 1; return g;"),
            ("return h(a[1|);", "return h(a[1]);"),
        ],
    );
    assert_bodies("a.sy", "Replace", &[("return p|；", "return p;")]);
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
    assert_bodies(
        "a.sy",
        "Initialise",
        &[(
            "int x, y = 1; return |x + y;",
            "int x = 0, y = 1; return x + y;",
        )],
    );
    let included = act(
        &mut Client::start(&[]),
        "a.c",
        "#include <math.h>\nint main(void) { |puts(\"\"); }",
        "Include",
    );
    assert!(
        included
            .unwrap()
            .starts_with("#include <math.h>\n#include <stdio.h>\nint")
    );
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
            ("while («p > 0») p = p - 1; return 0;", ""),
            ("return p && «h(1)»;", ""),
            ("if (p) g = «h(1)»; return 0;", ""),
            ("if (p) {} else if («h(1)») {} return 0;", ""),
            ("return h(1) + «g * 2»;", ""),
            ("return g + «h(1)»;", ""),
            ("«a[p]» = 1; return 0;", ""),
            ("int x = 1, y = «x + 1»; return y;", ""),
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
            ("int |x = p; p = 1; return x;", ""),
            ("int |x = p; while (g) { g = x; p = 1; } return p;", ""),
            ("int |x = g; h(1); return x;", ""),
            ("int |x = a[0]; a[p] = 1; return x;", ""),
            ("int |x = p; { int p = 2; return x + p; }", ""),
            ("int |x = h(1); return x + x;", ""),
            ("int |x = h(1); return g + x;", ""),
            ("int |x = 1; x = 2; return x;", ""),
            ("float |x = p; return x / 2;", ""),
        ],
    );
    assert_bodies(
        "a.c",
        "Inline",
        &[
            ("float |x = p; return x / 2;", "return (float)p / 2;"),
            ("int *q = &p, |x = p; *q = 1; return x;", ""),
        ],
    );
}

#[test]
fn extraction_keeps_what_only_the_expression_can_be() {
    assert_bodies(
        "a.c",
        "Extract",
        &[
            ("char w[] = «\"abc\"»; return sizeof w;", ""),
            ("char w[2][4] = {«\"abc\"»}; return w[0][1];", ""),
            ("return sizeof «a»;", ""),
            ("return _Generic(«p», int: 1);", ""),
            ("static int s = «1 + 2»; return s;", ""),
            ("return __builtin_constant_p(«1 + 2»);", ""),
            (
                "struct { unsigned b : 3; } s = {1}; return «(0, s.b)» - 2 < 0;",
                "",
            ),
            ("g += «h(1)»; return g;", ""),
            ("return «h(1)» + g;", ""),
            ("return «g * 2» + h(1);", ""),
            ("volatile int *r = &g; return r[0] - «r[1]»;", ""),
            (
                "typedef char T; T c = 1; { int T = 2; return «c» + T; }",
                "",
            ),
            ("\n#ifdef X\nif (p)\n#endif\ng = «p + 1»; return g;", ""),
            (
                "\n#ifdef X\nlong v = 1;\n#else\nint v = 1;\n#endif\nreturn «v + 1» > 0;",
                "",
            ),
            ("\ng = «p + 1»;\nreturn __LINE__;", ""),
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
            ("int *|x = a; return sizeof x;", ""),
            ("int |x = h(1); return sizeof x;", ""),
            ("char *|x = \"a\"; return x == x;", ""),
            ("int *|x = (int[]){1}; x[0] = 2; return x[0];", ""),
            (
                "struct { unsigned b : 3; } s = {1}; unsigned |x = s.b; return x - 2 < 0;",
                "struct { unsigned b : 3; } s = {1}; return (unsigned int)s.b - 2 < 0;",
            ),
            ("int |x = p; (p)++; return x;", ""),
            ("int |x = p; return x + p++;", ""),
            (
                "struct { volatile int r; } *d = 0; int |x = d->r; return x + x;",
                "",
            ),
            (
                "int |x = *(volatile int *)a; while (p) g = x; return 0;",
                "",
            ),
            (
                "typedef char T; int |x = (T)p; { typedef int T; return x; }",
                "",
            ),
            ("int |x = p;\n#ifdef X\np++;\n#endif\nreturn x;", ""),
            (
                "int |x = p; g = x;\n#ifdef X\ng = x;\n#endif\nreturn 0;",
                "",
            ),
            ("\n#define DROP(e)\nint |x = p; DROP(x); return x;", ""),
            (
                "\n#define N 1\nint |x = p + N + p;\n#undef N\n#define N 2\nreturn x;",
                "",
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
            ("\n#define CHECK(e)\nint |x = p; CHECK(x); return p;", ""),
            ("\nint |x = p;\n#ifdef X\ng = x;\n#endif\nreturn p;", ""),
            (
                "int x = p; g = x;\n|x = 1;\n#ifdef X\ng = x;\n#endif\nx = 2; return x;",
                "",
            ),
            ("\n#ifndef X\nreturn 1;\n#endif\n|return p;", ""),
            (
                "int |x = *(volatile int *)a + 1; return p;",
                "*(volatile int *)a; return p;",
            ),
        ],
    );
}
