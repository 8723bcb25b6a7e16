//! What a view follows: the cursor into inlined code, the register limit, and errors.

use serde_json::{Value, json};

use super::hints::shown;
use crate::support::lsp::{Client, Document, with};

const INLINED: &str = "\
void emit(int c) { putch(c); }
void twice(int c) { emit(c); emit(c); }
int main() {
    emit(65);
    putint(1);
    twice(66);
    emit(67);
    return 0;
}
";

const POWER: &str = "\
int power(int x, int n, int m) {
    int p = 1;
    while (n) {
        p = p * x;
        n = n - 1;
    }
    return p % m;
}
";

fn view(client: &mut Client, document: &Document, options: Value) -> Value {
    client.request("glassc/view", with(document.whole(), options))
}

#[test]
fn inlined_code_knows_the_call_that_it_stands_for() {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", INLINED);

    for name in ["asm", "ir", "cfg", "regalloc"] {
        let options = json!({ "view": name, "function": "main", "opt": 2 });
        let answer = view(&mut client, &document, options);
        let lines = answer["text"].as_str().unwrap().lines();
        let calls: Vec<_> = lines
            .zip(answer["calls"].as_array().unwrap())
            .filter(|(line, _)| line.contains("putch") || line.contains("putint"))
            .take(5)
            .map(|(_, call)| {
                if call.is_object() {
                    document.slice(call)
                } else {
                    "none"
                }
            })
            .collect();
        assert_eq!(
            calls,
            ["emit(65)", "none", "twice(66)", "twice(66)", "emit(67)"],
            "{name}"
        );
    }

    let options = json!({ "view": "cfg", "function": "main", "opt": 2, "format": "svg" });
    let node = view(&mut client, &document, options)["nodes"][0].take();
    assert_eq!(document.slice(&node["calls"][1]), "emit(65)");
}

#[test]
fn views_hints_and_hover_follow_one_register_limit() {
    let settings = json!({ "initializationOptions": { "registers": 3 } });
    let mut client = Client::start_with(&[], settings);
    let document = client.open("a.sy", POWER);

    for (name, expected) in [
        ("regalloc", "K = 3"),
        ("interference", "spilled"),
        ("frame", "sp+4    4      spilled: int m"),
        ("asm", "sw      a2, 4(sp)"),
    ] {
        let answer = view(&mut client, &document, json!({ "view": name }));
        assert!(
            answer["text"].as_str().unwrap().contains(expected),
            "{answer}"
        );
        assert_eq!(answer["registers"], 3);
    }
    let hints = shown(&mut client, &document, document.whole());
    assert!(hints.contains("int m ‹→ spilled to sp+4›) { ‹"), "{hints}");
    assert!(hints.contains("16-byte frame, 1 spill"), "{hints}");
    let hover = client.request("textDocument/hover", document.at("% |m"));
    assert!(hover.to_string().contains("spilled to sp+4"), "{hover}");

    let settings = json!({ "settings": { "glassc": {} } });
    client.notify("workspace/didChangeConfiguration", settings);
    assert!(!shown(&mut client, &document, document.whole()).contains("spill"));
}

#[test]
fn a_register_limit_is_two_or_more() {
    let mut client = Client::start(&[("a.sy", POWER)]);
    let document = client.open("a.sy", POWER);

    let request = with(document.whole(), json!({ "view": "asm", "registers": 1 }));
    let error = client.try_request("glassc/view", request).unwrap_err();
    assert!(
        error.to_string().contains("an instruction reads two"),
        "{error}"
    );

    let show = |flags: &str| client.folder.glassc(&format!("show asm a.sy {flags}"));
    assert!(
        show("--registers 1")
            .stderr
            .contains("an instruction reads two")
    );
    assert_eq!(show("--registers 1000").success(), show("").success());
}

#[test]
fn a_view_says_where_the_errors_are() {
    let mut client = Client::start(&[]);
    let text = "int bad[-1]; int f() { return bad[0]; } int g() { return x; } int h() { return 1 }";
    let document = client.open("a.sy", text);

    for (function, problem) in [
        ("f", "`f` uses a declaration with errors"),
        ("g", "`g` has errors"),
        ("h", "`h` has errors"),
    ] {
        let options = json!({ "view": "asm", "function": function });
        assert_eq!(view(&mut client, &document, options)["problem"], problem);
    }
}

#[test]
fn code_from_a_header_knows_its_own_line_there() {
    let header = "void emit(int);\nstatic inline void bell(void) {\n    emit(7);\n}\n";
    let mut client = Client::start(&[("bell.h", header)]);
    let document = client.open("a.c", "#include \"bell.h\"\nint main(void) { bell(); }\n");

    let options = json!({ "view": "asm", "function": "main", "opt": 2, "source": true });
    let answer = view(&mut client, &document, options);
    let lines: Vec<_> = answer["text"].as_str().unwrap().lines().collect();
    assert!(lines.contains(&"# bell.h:3: emit(7);"), "{lines:#?}");

    let call = lines
        .iter()
        .position(|line| line.ends_with(" emit"))
        .unwrap();
    let place = &answer["headers"][call];
    assert!(place["path"].as_str().unwrap().ends_with("/bell.h"));
    assert_eq!(
        place["range"]["start"],
        json!({ "line": 2, "character": 4 })
    );
    assert_eq!(document.slice(&answer["sources"][call]), "bell()");
}
