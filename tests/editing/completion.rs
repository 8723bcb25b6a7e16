//! Completion and signature help, in half-typed code. `|` marks the cursor.

use serde_json::{Value, json};

use crate::support::lsp::Client;

fn ask(method: &str, name: &str, marked: &str) -> Value {
    let capabilities = json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": true } } } });
    let mut client = Client::start_with(&[("util.h", "")], json!({ "capabilities": capabilities }));
    let document = client.open(name, &marked.replace('|', ""));
    client.request(&format!("textDocument/{method}"), document.at(marked))
}

fn labels(name: &str, marked: &str) -> Vec<String> {
    let found = ask("completion", name, marked);
    found["items"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| it["label"].as_str().unwrap().into())
        .collect()
}

#[track_caller]
fn assert_starts(name: &str, marked: &str, expected: &str) {
    let expected: Vec<_> = expected.split(' ').collect();
    assert_eq!(
        labels(name, marked)
            .iter()
            .take(expected.len())
            .collect::<Vec<_>>(),
        expected,
        "{marked}"
    );
}

#[test]
fn nearer_names_come_first() {
    assert_starts(
        "a.sy",
        "int far; int f(int p) { int a; { int gone; } int b; b = |; int later; }",
        "b a p f far getarray",
    );
    assert_starts(
        "a.sy",
        "int count; int main() {\n  int cost = 1;\n  while (cost) {\n    co|",
        "cost count continue const",
    );
    assert_starts(
        "a.c",
        "int main(void) { for (int index = 0; ; ) { in| } }",
        "index int",
    );
    assert!(
        !labels("a.c", "int main(void) { for (int index = 0; ; ) {} in| }")
            .contains(&"index".into())
    );
}

#[test]
fn the_expected_type_outranks_nearness() {
    assert_starts(
        "a.sy",
        "int main() { int row[3]; float x; int n; putarray(n, |",
        "row",
    );
    assert_starts(
        "a.sy",
        "float f() { float x; int n; return |; }",
        "x f getfloat n",
    );
    assert_starts("a.sy", "int main() { int n; float x; int m = 1 + |", "m n");
}

#[test]
fn keywords_fit_the_position() {
    let offers = |marked, word: &str| labels("a.sy", marked).contains(&word.into());
    assert!(
        offers("int main() { while (1) { | } }", "break") && !offers("int main() { | }", "break")
    );
    assert!(
        offers("int main() { if (1) putint(1); el| }", "else")
            && !offers("int main() { putint(1); el| }", "else")
    );
    assert!(
        offers("int main() { if (1) | }", "return")
            && !offers("int main() { return 1 + |; }", "while")
    );
    assert_eq!(
        labels("a.sy", "int g;\n|"),
        ["int", "float", "void", "const"]
    );
    for silent in [
        "int g; int main() { int g| }",
        "int g; // g|",
        "int g; /* g| */",
        "int g = 1|;",
        "int g; int f(int g|",
    ] {
        assert_eq!(labels("a.sy", silent), [""; 0], "{silent}");
    }
}

#[test]
fn a_function_comes_with_its_parenthesis_and_its_docs() {
    let item = ask("completion", "a.sy", "int main() { putarr| }")["items"][0].take();
    assert_eq!(item["textEdit"]["newText"], "putarray(");
    assert!(
        item["documentation"]["value"]
            .as_str()
            .unwrap()
            .starts_with("Prints `n:`")
    );
    assert_eq!(
        ask("completion", "a.sy", "int main() { putarr|(1); }")["items"][0]["textEdit"]["newText"],
        "putarray"
    );
    let printf = ask(
        "completion",
        "a.c",
        "#include <stdio.h>\nint main(void) { prin| }",
    );
    assert_eq!(printf["items"][0]["textEdit"]["newText"], "printf(");
}

#[test]
fn members_follow_a_dot_or_an_arrow() {
    let head = "#define ID(x) x\nstruct node { int key; union { char c; }; struct node *next; };\nint f(struct node *p, struct node n) {\n  ";
    for line in [
        "p->|",
        "return n.|;\n}",
        "if (p->next->|) {}\n}",
        "(*p).|\nreturn 0; }",
        "ID(p[1].|); }",
        "struct node m = { .| }; }",
        "p->|\n  p = 0; }",
    ] {
        assert_eq!(
            labels("a.c", &[head, line].concat()),
            ["key", "c", "next"],
            "{line}"
        );
    }
    assert_eq!(
        ask("completion", "a.c", &[head, "p.k|"].concat())["items"][0]["additionalTextEdits"][0]["newText"],
        "->"
    );
}

#[test]
fn tags_labels_directives_and_headers_are_completed() {
    assert_eq!(labels("a.c", "struct a; union b; int c; struct |"), ["a"]);
    assert_eq!(
        labels("a.c", "void f(int again) { goto |; out:; }"),
        ["out"]
    );
    assert_starts("a.c", "#inc|", "include");
    assert_starts("a.c", "#include <stdl|>", "stdlib.h");
    assert_starts("a.c", "#include \"ut|", "util.h");
    assert_starts("a.c", "#define DEBUG 1\n#ifdef DE|\n#endif", "DEBUG");
}

#[test]
fn signature_help_marks_the_active_parameter() {
    let active = |name, marked| {
        let help = ask("signatureHelp", name, marked)["signatures"][0].clone();
        let [start, end] = [0, 1].map(|side| {
            help["parameters"][help["activeParameter"].as_u64()? as usize]["label"][side].as_u64()
        });
        Some(help["label"].as_str()?[start? as usize..end? as usize].to_owned())
    };
    for (name, marked, expected) in [
        ("a.sy", "int main() { putarray(|", Some("int n")),
        (
            "a.sy",
            "int main() { putarray(getch(), |); }",
            Some("int a[]"),
        ),
        (
            "a.sy",
            "int main() { putarray(1, (|\n return 0; }",
            Some("int a[]"),
        ),
        (
            "a.sy",
            "int main() { putarray(1, getarray(|)); }",
            Some("int a[]"),
        ),
        ("a.sy", "int main() { putint(1)|; }", None),
        ("a.sy", "int f(int a, |) {}", None),
        (
            "a.c",
            "#include <stdio.h>\nint main(void) { printf(\"a, b\", 1, |",
            Some("..."),
        ),
        ("a.c", "#define MAX(a, b) a\nint n = MAX(1, |2);", Some("b")),
        (
            "a.c",
            "struct s { void (*run)(char how); } *p; void f(void) { p->run(|); }",
            Some("char how"),
        ),
    ] {
        assert_eq!(active(name, marked).as_deref(), expected, "{marked}");
    }
}

#[test]
fn the_next_key_does_not_cost_the_list() {
    let mut client = Client::start(&[]);
    let marked = "int count; int main() { return (c|); }";
    let mut document = client.open("a.sy", &marked.replace('|', ""));
    let place = document.at(marked);
    let cursor = marked.find('|').unwrap();

    let request = client.ask("textDocument/completion", place.clone());
    client.insert(&mut document, cursor, "o");
    client.insert(&mut document, cursor + 1, "u");

    // The editor itself extends the range over what has been typed since.
    let first = &client.answer(request).unwrap()["items"][0];
    assert_eq!(first["label"], "count");
    assert_eq!(first["textEdit"]["range"]["end"], place["position"]);
}

#[test]
fn a_trigger_character_counts_only_right_before_the_cursor() {
    let mut client = Client::start(&[]);
    let marked = "int count; int main() { return 1 > cou|; }";
    let document = client.open("a.sy", &marked.replace('|', ""));

    let mut request = document.at(marked);
    request["context"] = json!({ "triggerKind": 3, "triggerCharacter": ">" });
    let list = client.request("textDocument/completion", request);
    assert_eq!(list["items"][0]["label"], "count");
}
