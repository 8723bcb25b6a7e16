//! The index of the workspace: its progress, and that its answers follow the files.

use serde_json::{Value, json};

use crate::support::lsp::{Client, Document, usual_capabilities, with};

const MAIN: &str = "#include \"uart.h\"\nint main(void) { send(1); }\n";
const FILES: [(&str, &str); 3] = [
    ("uart.h", "void send(int);\n"),
    ("uart.c", "#include \"uart.h\"\nvoid send(int c) {}\n"),
    (
        "log.c",
        "#include \"uart.h\"\n#ifdef LOG\nvoid note(void) { send(2); }\n#endif\n",
    ),
];

/// The names of the files that use `send`.
fn users(client: &mut Client, main: &Document) -> Vec<String> {
    let context = json!({ "context": { "includeDeclaration": false } });
    let found = client.request("textDocument/references", with(main.at("|send"), context));

    let name = |place: &Value| place["uri"].as_str()?.rsplit('/').next().map(String::from);
    found.as_array().unwrap().iter().filter_map(name).collect()
}

fn progress(client: &mut Client, kind: &str) -> Value {
    let message = client.wait_for(|message| message["params"]["value"]["kind"] == kind);
    message["params"]["value"].clone()
}

#[test]
fn the_index_is_built_in_the_background_with_progress() {
    let mut capabilities = usual_capabilities();
    capabilities["window"]["workDoneProgress"] = true.into();
    let mut client = Client::start_with(&FILES, json!({ "capabilities": capabilities }));
    client.open("main.c", MAIN);

    assert_eq!(progress(&mut client, "begin")["title"], "Indexing");
    assert_eq!(progress(&mut client, "report")["message"], "0 of 3 files");
    progress(&mut client, "end");
}

#[test]
fn references_follow_changes_that_the_editor_has_not_reported() {
    let mut client = Client::start(&FILES);
    let main = client.open("main.c", MAIN);
    assert_eq!(users(&mut client, &main), ["main.c"]);

    client.folder.write("compile_flags.txt", "-DLOG\n");
    assert_eq!(users(&mut client, &main), ["log.c", "main.c"]);

    let new = "#include \"uart.h\"\nvoid beep(void) { send(7); }\n";
    client.folder.write("beep.c", new);
    assert_eq!(users(&mut client, &main), ["beep.c", "log.c", "main.c"]);

    client.folder.write("beep.c", new.replace("send(7);", ""));
    std::fs::remove_file(client.folder.path("log.c")).unwrap();
    assert_eq!(users(&mut client, &main), ["main.c"]);
}

#[test]
fn references_follow_unsaved_text_until_it_is_closed() {
    let mut client = Client::start(&FILES);
    let main = client.open("main.c", MAIN);
    let mut log = client.open("log.c", FILES[2].1);
    assert_eq!(users(&mut client, &main), ["main.c"]);

    client.replace(&mut log, "ifdef", "ifndef");
    assert_eq!(users(&mut client, &main), ["log.c", "main.c"]);

    client.notify("textDocument/didClose", log.whole());
    assert_eq!(users(&mut client, &main), ["main.c"]);
}

#[test]
fn a_header_and_its_source_lead_to_each_other() {
    let mut client = Client::start(&FILES);

    for (own, other) in [(FILES[0], "uart.c"), (FILES[1], "uart.h")] {
        let document = client.open(own.0, own.1);
        let identifier = document.whole()["textDocument"].clone();
        let found = client.request("textDocument/switchSourceHeader", identifier);
        assert_eq!(found, client.uri(other));
    }
}
