//! The editor's settings and `glassc.toml`.

use serde_json::{Value, json};

use crate::support::lsp::{Client, with};

/// Every key of the first format. Later versions of glassc must go on reading this.
const FIRST_PROJECT_FILE: &str = r#"
dialect = "c"
target = "rv32"
opt = 2
include-paths = ["include"]
defines = ["FLAG", "SIZE=4"]
sysroot = "root"

[warnings]
unused-variable = "error"
unused-parameter = "off"
dead-store = "hint"
unused-function = "warning"

[format]
indent = 3
tabs = false
width = 30

[hints]
locations = false
functions = false
parameters = true
constants = false
remarks = false
counts = false
conversions = false
live = false
"#;

fn first_editor_settings() -> Value {
    json!({
        "dialect": "c", "target": "rv32", "opt": 2,
        "includePaths": ["include"], "defines": ["FLAG", "SIZE=4"], "sysroot": "root",
        "warnings": { "unused-variable": "error", "unused-parameter": "off", "dead-store": "hint", "unused-function": "warning" },
        "format": { "indent": 3, "tabs": false, "width": 30 },
        "hints": {
            "locations": false, "functions": false, "parameters": true, "constants": false,
            "remarks": false, "counts": false, "conversions": false, "live": false,
        },
    })
}

const HEADERS: [(&str, &str); 2] = [
    ("include/own.h", "int add(int left, int right);\n"),
    ("root/usr/include/system.h", "int from_sysroot;\n"),
];

const PROGRAM: &str = "\
#include <own.h>
#include <system.h>
_Static_assert(sizeof(long) == SIZE * FLAG, \"\");
int work(int spare) { int idle; return add(1000000000, 2000000000) + from_sysroot; }
";

/// Checks the effect of each of the settings above.
fn assert_first_settings_hold(client: &mut Client) {
    let document = client.open("a.sy", PROGRAM);
    let found = client.diagnostics(&document);
    assert_eq!(found.len(), 1, "{found:?}");
    assert_eq!(found[0]["code"], "unused-variable");
    assert_eq!(found[0]["severity"], 1);

    let options = client.request("glassc/options", document.whole());
    assert_eq!(
        [&options["dialect"], &options["target"], &options["opt"]],
        [&json!("c"), &json!("rv32"), &json!(2)]
    );

    let editors_own = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
    let edits = client.request(
        "textDocument/formatting",
        with(document.whole(), editors_own),
    );
    let formatted = document.edited(&edits);
    assert!(formatted.contains("\n   int idle;\n"), "{formatted}");
    assert!(!formatted.contains("2000000000) + from"), "{formatted}");

    let hints = client.request("textDocument/inlayHint", document.whole());
    let labels = hints.as_array().unwrap().iter().map(|hint| &hint["label"]);
    assert_eq!(labels.collect::<Vec<_>>(), ["left:", "right:"]);

    assert!(!client.has_received("window/showMessage"));
}

#[test]
fn every_key_of_the_first_project_file_holds_under_each_of_its_names() {
    for text in [
        FIRST_PROJECT_FILE.into(),
        FIRST_PROJECT_FILE.replace("include-paths", "include_paths"),
        FIRST_PROJECT_FILE
            .replace("include-paths", "includePaths")
            .replace("opt =", "level ="),
    ] {
        let mut client = Client::start(&HEADERS);
        client.folder.write("glassc.toml", text);
        assert_first_settings_hold(&mut client);
    }
}

#[test]
fn every_first_editor_setting_holds() {
    let options = json!({ "initializationOptions": first_editor_settings() });
    assert_first_settings_hold(&mut Client::start_with(&HEADERS, options));
}

#[test]
fn values_are_taken_in_any_case() {
    let shout = |text: &str| {
        let words = ["\"c\"", "\"rv32\"", "\"error\"", "\"off\"", "\"hint\""];
        let upper = |text: String, word: &&str| text.replace(word, &word.to_uppercase());
        words.iter().fold(text.to_owned(), upper)
    };

    let mut client = Client::start(&HEADERS);
    client
        .folder
        .write("glassc.toml", shout(FIRST_PROJECT_FILE));
    assert_first_settings_hold(&mut client);

    let settings: Value = shout(&first_editor_settings().to_string()).parse().unwrap();
    let options = json!({ "initializationOptions": settings });
    assert_first_settings_hold(&mut Client::start_with(&HEADERS, options));

    let mut client = Client::start(&[("glassc.toml", "dialect = \"SysY\"")]);
    let document = client.open("a.c", "");
    let options = client.request("glassc/options", document.whole());
    assert_eq!(options["dialect"], "sysy");
}

#[test]
fn settings_of_other_programs_change_nothing() {
    let mut client = Client::start_with(&[], json!({ "initializationOptions": { "opt": 2 } }));
    let document = client.open("a.c", "");

    for (settings, level) in [
        (json!({ "editor": { "tabSize": 2 } }), 2),
        (json!({}), 2),
        (json!({ "opt": 0 }), 0),
        (json!({ "glassc": {} }), 1),
    ] {
        let change = json!({ "settings": settings });
        client.notify("workspace/didChangeConfiguration", change);
        let options = client.request("glassc/options", document.whole());
        assert_eq!(options["opt"], level, "{settings}");
    }
}

#[test]
fn a_client_that_sends_no_settings_is_asked_for_them() {
    let capabilities = json!({ "capabilities": { "workspace": { "configuration": true } } });
    let mut client = Client::start_with(&[], capabilities);
    client.settings = json!({ "defines": ["FIRST"] });
    let document = client.open("a.c", "int a = FIRST;\nint b = SECOND;\n");
    client.wait_for_marks(&document, &["undeclared: SECOND"]);

    client.settings = json!({ "defines": ["SECOND"] });
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": null }),
    );
    client.wait_for_marks(&document, &["undeclared: FIRST"]);
}

#[test]
fn opening_the_project_file_keeps_its_mistakes() {
    let mut client = Client::start(&[("glassc.toml", "opt = 9\n")]);
    let project = client.open_uri(&client.uri("glassc.toml"), "toml", "opt = 9\n");
    client.notify("textDocument/didClose", project.whole());
    let document = client.open("a.c", "");
    client.diagnostics(&document);

    let shown = client.shown_diagnostics(&project.uri).unwrap();
    assert_eq!(shown[0]["message"], r#"the level is 0, 1, 2, 3 or "s""#);
}
