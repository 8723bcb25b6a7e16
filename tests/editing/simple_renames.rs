//! Renames in small programs, with the exact words of each refusal. `|` marks the cursor.

use serde_json::json;

use crate::support::lsp::{Client, Document, with};

/// The text after the rename, or the reason for refusing it.
pub(super) fn rename(name: &str, marked: &str, new: &str) -> Result<String, String> {
    let mut client = Client::start(&[]);
    let document = client.open(name, &marked.replace('|', ""));

    let params = with(document.at(marked), json!({ "newName": new }));
    match client.try_request("textDocument/rename", params) {
        Ok(edit) => Ok(document.edited(&edit["changes"][&document.uri])),
        Err(error) => Err(error["message"].as_str().unwrap().into()),
    }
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

    for (new, reason) in [
        ("while", "`while` is a keyword"),
        (
            "2x",
            "`2x` is not a name: use letters, digits and `_`, and do not start with a digit",
        ),
        ("getint", "`getint` is a name of the SysY library"),
        ("p", "`p` would clash on line 3: `p` is already a parameter"),
        (
            "inner",
            "`inner` on line 4 would then mean another declaration",
        ),
        ("g", "`g` on line 5 would then mean another declaration"),
    ] {
        assert_eq!(rename("a.sy", program, new), Err(reason.into()));
    }
}

#[test]
fn rename_respects_libraries_macros_and_other_globals() {
    for (name, marked, new, reason) in [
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
        let params = with(document.at("next"), json!({ "newName": new }));
        client.try_request("textDocument/rename", params)
    };

    let edit = rename("step").unwrap();
    let refusal = rename("n").unwrap_err();
    let reason = refusal["message"].as_str().unwrap();
    assert!(
        reason.starts_with("in b.c, `n` would clash on line 2"),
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
