//! The server's transport and life cycle: synchronisation, encodings, URIs and bad frames.

use serde_json::{Value, json};

use crate::support::lsp::{Client, Document, with};

/// The protocol's codes for errors.
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const CONTENT_MODIFIED: i32 = -32801;

const PROGRAM: &str = "int twice(int n) { return n * 2; }\nint main() { return twice(21); }\n";

fn hover(client: &mut Client, params: Value) -> String {
    client.request("textDocument/hover", params)["contents"]["value"]
        .as_str()
        .unwrap_or_default()
        .into()
}

#[track_caller]
fn assert_answers(client: &mut Client, document: &Document) {
    assert!(hover(client, document.at("twice(21")).contains("int twice(int n)"));
}

#[test]
fn diagnostics_follow_the_edits() {
    let mut client = Client::start(&[]);
    let mut document = client.open("a.sy", PROGRAM);
    assert!(client.marks(&document).is_empty());
    client.replace(&mut document, "n * 2", "m * 2");
    assert_eq!(client.marks(&document), ["undeclared: m"]);
    client.replace(&mut document, "m * 2", "n + n");
    assert!(client.marks(&document).is_empty());
}

#[test]
fn a_request_sees_exactly_the_edits_before_it() {
    let mut client = Client::start(&[]);
    let mut document = client.open("a.sy", "const int n = 0;\n");
    let mut asked = Vec::new();
    for value in 1..=200 {
        client.replace(
            &mut document,
            &format!("= {};", value - 1),
            &format!("= {value};"),
        );
        asked.push((value, client.ask("textDocument/hover", document.at("n ="))));
    }

    for (value, id) in asked {
        match client.answer(id) {
            Ok(answer) => assert!(
                answer.to_string().contains(&format!("n = {value}\\n")),
                "{value}: {answer}"
            ),
            Err(error) => assert!(
                error["code"] == CONTENT_MODIFIED && value < 200,
                "{value}: {error}"
            ),
        }
    }
}

#[test]
fn columns_count_in_the_agreed_encoding() {
    let text = "int main() { /* 中😀 */ return oops; }";
    for (offered, encoding, column) in [
        (json!(["utf-8", "utf-16"]), "utf-8", 34),
        (json!(["utf-32"]), "utf-16", 30),
    ] {
        let mut client = Client::start_with(
            &[],
            json!({ "capabilities": { "general": { "positionEncodings": offered } } }),
        );
        assert_eq!(client.capabilities["positionEncoding"], encoding);
        let document = client.open("a.sy", text);
        assert_eq!(
            client.diagnostics(&document)[0]["range"]["start"]["character"],
            column
        );
    }
}

#[test]
fn any_spelling_of_a_uri_is_echoed() {
    let mut client = Client::start(&[]);
    for uri in [
        "untitled:Untitled-1",
        "file:///c%3A/Users/%C3%A9/a%20b.sy",
        "file:///tmp/%c3%a9.sy",
    ] {
        let document = client.open_uri(uri, "sysy", "int main() { return oops; }");
        assert_eq!(client.marks(&document), ["undeclared: oops"]);
    }
    let document = client.open_uri("file:///d%3A/%c3%a9.sy", "sysy", PROGRAM);
    assert_answers(
        &mut client,
        &Document {
            uri: "file:///D:/%C3%A9.sy".into(),
            ..document
        },
    );
}

#[test]
fn a_byte_order_mark_and_any_line_ending_change_nothing() {
    let mut client = Client::start(&[]);
    for (name, ending) in [("crlf.sy", "\r\n"), ("cr.sy", "\r")] {
        let document = client.open(
            name,
            &format!("\u{feff}// 注释{ending}int main() {{{ending}  return oops;{ending}}}"),
        );
        let found = client.diagnostics(&document);
        assert_eq!(found.len(), 1);
        assert_eq!(
            found[0]["range"]["start"],
            json!({ "line": 2, "character": 9 })
        );
    }
}

#[test]
fn bad_frames_and_positions_leave_the_server_answering() {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", PROGRAM);

    for body in [
        &b"{not json"[..],
        b"[]",
        b"",
        b"\xff\xfe",
        br#"{"jsonrpc":"2.0","id":null,"method":"x"}"#,
        br#"{"id":77}"#,
    ] {
        client.send_body(body);
        assert_answers(&mut client, &document);
    }

    client.send_bytes(b"Content-Length: many\r\n\r\nnoise\r\n");
    let far = json!({ "position": { "line": 4_000_000_000u32, "character": 99 } });
    let answer = client.request("textDocument/hover", with(document.whole(), far));
    assert_eq!(answer, Value::Null);

    let malformed = client.try_request("textDocument/hover", json!({ "position": 1 }));
    assert_eq!(malformed.unwrap_err()["code"], INVALID_PARAMS);
    let unknown = client.try_request("no/such", json!({}));
    assert_eq!(unknown.unwrap_err()["code"], METHOD_NOT_FOUND);

    assert_answers(&mut client, &document);
}

#[test]
fn invalid_bytes_in_a_frame_keep_their_columns() {
    let mut client = Client::start(&[]);
    let item = br#"{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:a","languageId":"sysy","version":1,"text":"/*"#;
    client.send_body(&[&item[..], b"\xc1\xbd\\ud800", br#"*/ int a = oops;"}}}"#].concat());
    let document = Document {
        uri: "untitled:a".into(),
        text: "/*123*/ int a = oops;".into(),
        version: 1,
    };
    assert_eq!(client.marks(&document), ["undeclared: oops"]);
}

#[test]
fn exit_ends_the_server_while_its_input_is_open() {
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let mut client = Client::start(&[]);
        if shuts_down {
            client.request("shutdown", Value::Null);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.exit_status(), Some(status));
    }
}

#[test]
fn a_view_is_what_show_prints() {
    let mut client = Client::start(&[("a.sy", PROGRAM)]);
    let document = client.open("a.sy", PROGRAM);
    let views = client.request("glassc/views", Value::Null);

    for view in views.as_array().unwrap() {
        let name = view["name"].as_str().unwrap();
        let params =
            json!({ "textDocument": { "uri": document.uri }, "view": name, "function": "twice" });
        let answer = client.request("glassc/view", params);
        let text = answer["text"].as_str().unwrap();

        let command = format!("show {name} a.sy --function twice");
        assert_eq!(text, client.folder.glassc(&command).success());

        let sources = answer["sources"].as_array().unwrap();
        let is_on_first_line = |range: &Value| !range.is_null() && range["start"]["line"] == 0;
        assert_eq!(sources.len(), text.lines().count(), "{name}");
        assert!(sources.iter().any(is_on_first_line), "{name}");
    }
}

#[test]
fn a_function_with_errors_costs_only_its_own_views() {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", &PROGRAM.replace("n * 2", "n *"));
    let mut problem = |marked| {
        let params = with(document.at(marked), json!({ "view": "ir" }));
        client.request("glassc/view", params)["problem"].take()
    };

    assert!(problem("n *").is_string());
    assert!(problem("21").is_null());
}

#[test]
fn a_header_updates_the_files_that_include_it() {
    let mut client = Client::start(&[]);
    let document = client.open("a.c", "#include \"a.h\"\nint main(void) { return size; }\n");
    assert_eq!(
        client.marks(&document),
        ["missing-header: #include \"a.h\""]
    );
    let changed = json!({ "changes": [{ "uri": client.uri("a.h"), "type": 1 }] });
    client.folder.write("a.h", "int length;\n");
    client.notify("workspace/didChangeWatchedFiles", changed.clone());
    assert_eq!(client.marks(&document), ["undeclared: size"]);

    let header = client.open("a.h", "int size;\n");
    assert!(client.marks(&document).is_empty());
    client.notify("textDocument/didClose", header.whole());
    assert_eq!(client.marks(&document), ["undeclared: size"]);

    std::fs::remove_file(client.folder.path("a.h")).unwrap();
    client.notify("workspace/didChangeWatchedFiles", changed);
    assert_eq!(
        client.marks(&document),
        ["missing-header: #include \"a.h\""]
    );
}

#[test]
fn settings_reload_and_a_mistake_in_them_costs_one_entry() {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", "int main() { int a; return 0; }");
    assert_eq!(client.marks(&document), ["unused-variable: a"]);
    client.folder.write(
        "glassc.toml",
        "opt = 9\n[warnings]\nunused-variable = \"off\"\n",
    );
    let project = client.uri("glassc.toml");
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": project, "type": 1 }] }),
    );
    assert!(client.marks(&document).is_empty());
    let report = client.wait_for(|message| message["params"]["uri"] == project);
    assert_eq!(
        report["params"]["diagnostics"][0]["range"]["start"],
        json!({ "line": 0, "character": 6 })
    );

    let settings = json!({ "glassc": { "warnings": { "unused-variable": "error" } } });
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": settings }),
    );
    assert_eq!(client.diagnostics(&document)[0]["severity"], 1);
}
