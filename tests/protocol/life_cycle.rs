//! Every request is answered at every stage, and the server ends when it should.

use serde_json::{Value, json};

use crate::support::lsp::Client;
use crate::support::{Folder, GLASSC};

const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const NOT_INITIALIZED: i32 = -32002;
const CANCELLED: i32 = -32800;

fn error_code(client: &mut Client, method: &str) -> Value {
    client.try_request(method, json!({})).unwrap_err()["code"].take()
}

#[test]
fn each_stage_refuses_in_its_own_way() {
    let methods = ["textDocument/hover", "no/such", "$/none"];
    let mut client = Client::spawn(&[GLASSC, "lsp"], Folder::with(&[]));
    for method in methods.into_iter().chain(["shutdown"]) {
        assert_eq!(error_code(&mut client, method), NOT_INITIALIZED, "{method}");
    }

    client.request("initialize", json!({ "capabilities": {} }));
    assert_eq!(
        methods.map(|method| error_code(&mut client, method)),
        [INVALID_PARAMS, METHOD_NOT_FOUND, METHOD_NOT_FOUND]
    );
    assert_eq!(error_code(&mut client, "initialize"), INVALID_REQUEST);

    client.request("shutdown", Value::Null);
    for method in methods.into_iter().chain(["shutdown"]) {
        assert_eq!(error_code(&mut client, method), INVALID_REQUEST, "{method}");
    }
}

#[test]
fn a_refused_shutdown_does_not_make_a_clean_exit() {
    let mut client = Client::spawn(&[GLASSC, "lsp"], Folder::with(&[]));
    assert_eq!(error_code(&mut client, "shutdown"), NOT_INITIALIZED);
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(1));
}

#[test]
fn a_request_with_an_odd_id_or_a_notifications_method_is_answered() {
    let mut client = Client::start(&[]);
    client.send_body(br#"{"jsonrpc":"2.0","id":1.5,"method":"glassc/views"}"#);
    let answer = client.wait_for(|message| message["id"] == 1.5);
    assert_eq!(answer["error"]["code"], INVALID_REQUEST);

    assert_eq!(error_code(&mut client, "initialized"), INVALID_REQUEST);
}

#[test]
fn a_cancelled_request_is_answered() {
    let mut client = Client::start(&[]);
    let functions = (0..300).map(|number| format!("int f{number}(int n) {{ return n / 7; }}\n"));
    let document = client.open("a.sy", &functions.collect::<String>());

    let view = json!({ "textDocument": { "uri": document.uri }, "view": "asm" });
    let id = client.ask("glassc/view", view);
    client.notify("$/cancelRequest", json!({ "id": id }));
    match client.answer(id) {
        Ok(view) => assert_eq!(view["language"], "asm"),
        Err(error) => assert_eq!(error["code"], CANCELLED),
    }
}

/// A process that stands for the editor. It ends with its input.
#[cfg(unix)]
fn editor() -> std::process::Child {
    std::process::Command::new("cat")
        .stdin(std::process::Stdio::piped())
        .spawn()
        .unwrap()
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_the_editors_process() {
    for is_by_flag in [false, true] {
        let mut editor = editor();
        let flag = format!("--clientProcessId={}", editor.id());
        let mut client = if is_by_flag {
            Client::start_command(&[GLASSC, "lsp", &flag], Folder::with(&[]), json!({}))
        } else {
            Client::start_with(&[], json!({ "processId": editor.id() }))
        };
        assert!(client.request("glassc/views", Value::Null).is_array());

        editor.wait().unwrap();
        assert_eq!(client.exit_status(), Some(1));
    }
}
