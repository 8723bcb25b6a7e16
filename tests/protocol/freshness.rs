//! Nothing that depends on a header outlives a change of it.

use serde_json::json;

use crate::support::lsp::Client;

#[test]
fn a_shorter_header_after_an_edit_in_the_last_function() {
    let mut client = Client::start(&[]);
    let mut header = client.open("a.h", "int one;\nint two;\n");
    let mut main = client.open("a.c", "#include \"a.h\"\nint main(void) { return 1; }\n");
    client.diagnostics(&main);

    client.replace(&mut main, "return 1", "return two");
    assert!(client.marks(&main).is_empty());

    client.replace(&mut header, "int two;\n", "");
    assert_eq!(client.marks(&main), ["undeclared: two"]);
}

#[test]
fn the_client_is_told_to_ask_again_after_a_header_edit() {
    let can = json!({ "refreshSupport": true });
    let workspace = json!({ "semanticTokens": can, "inlayHint": can, "codeLens": can });
    let mut client = Client::start_with(&[], json!({ "capabilities": { "workspace": workspace } }));
    let mut header = client.open("a.h", "#define FAST 0\n");
    let main = client.open("a.c", "#include \"a.h\"\n");
    client.diagnostics(&main);

    client.replace(&mut header, "0", "1");
    for feature in ["semanticTokens", "inlayHint", "codeLens"] {
        client.wait_for(|message| message["method"] == format!("workspace/{feature}/refresh"));
    }
}

#[test]
fn a_runs_fault_ends_with_a_change_of_header() {
    let text = "#include \"a.h\"\nint main(void) { int n = START; return 7 / n; }\n";
    let mut client = Client::start(&[("a.c", text), ("a.h", "#define START 0\n")]);
    let mut header = client.open("a.h", "#define START 0\n");
    let main = client.open("a.c", text);
    let shows_fault = |shown: &[serde_json::Value]| {
        shown
            .iter()
            .any(|diagnostic| diagnostic["source"] == "glassc run")
    };

    let launch = client.request("glassc/run", main.whole());
    let command: Vec<String> = serde_json::from_value(launch["command"].clone()).unwrap();
    let mut run = client.folder.command(&command[0]);
    run.args(&command[1..]).output().unwrap();
    client.request("glassc/runFinished", main.whole());
    client.wait_until_shown(&main, shows_fault);

    client.replace(&mut header, "0", "1");
    client.wait_until_shown(&main, |shown| !shows_fault(shown));
}

/// The server keeps the results of fewer files than these.
#[test]
fn each_of_many_open_files_follows_its_header() {
    let mut client = Client::start(&[]);
    let mut header = client.open("a.h", "int shared;\n");

    let mut documents = Vec::new();
    for number in 0..40 {
        let text = "#include \"a.h\"\nint main(void) { return shared; }\n";
        let document = client.open(&format!("{number}.c"), text);
        assert!(client.marks(&document).is_empty());
        documents.push(document);
    }

    client.replace(&mut header, "shared", "renamed");
    for document in &documents {
        client.wait_for_marks(document, &["undeclared: shared"]);
    }

    client.replace(&mut documents[0], "shared", "renamed");
    client.wait_for_marks(&documents[0], &[]);
}
