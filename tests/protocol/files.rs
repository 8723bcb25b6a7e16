//! Which file a name means, which files are watched, and what is made of the files that a client
//! opens.

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::lsp::{Client, Document, with};

const MAIN: &str = "#include \"add.h\"\nint main(void) { return add(1, 2); }\n";
const HEADER: &str = "int add(int a, int b);\n";

fn start(files: &[(&str, &str)]) -> Client {
    let workspace = json!({
        "workspaceEdit": { "documentChanges": true },
        "didChangeWatchedFiles": { "dynamicRegistration": true, "relativePatternSupport": true },
    });
    Client::start_with(files, json!({ "capabilities": { "workspace": workspace } }))
}

/// The rename's `TextDocumentEdit`s, in the order of their URIs.
fn rename(client: &mut Client, document: &Document, marked: &str) -> Vec<Value> {
    let params = with(document.at(marked), json!({ "newName": "renamed" }));
    let edit = client.request("textDocument/rename", params);
    edit["documentChanges"].as_array().unwrap().clone()
}

fn declaration_uri(client: &mut Client, document: &Document, marked: &str) -> Value {
    client.request("textDocument/declaration", document.at(marked))[0]["uri"].take()
}

#[test]
fn a_rename_fits_the_unsaved_text_of_a_header_in_any_language() {
    let definition = "int add(int a, int b) { return a + b; }\n";
    let mut client = start(&[("add.h", HEADER), ("add.c", definition), ("main.c", MAIN)]);
    let main = client.open("main.c", MAIN);
    let mut header = client.open_uri(&client.uri("add.h"), "cpp", HEADER);
    client.insert(&mut header, 0, "#define LIMIT 100\n");

    let changes = rename(&mut client, &main, "add(1");
    let versions = changes.iter().map(|one| &one["textDocument"]["version"]);
    assert_eq!(
        versions.collect::<Vec<_>>(),
        [&Value::Null, &json!(2), &json!(1)]
    );
    assert_eq!(
        header.edited(&changes[1]["edits"]),
        "#define LIMIT 100\nint renamed(int a, int b);\n"
    );
}

#[test]
fn an_edit_is_built_on_what_the_disk_holds_now() {
    let text = "enum { top = 4 };\nint rows[] = {\n#include \"rows.tbl\"\n};\n";
    let mut client = start(&[("rows.tbl", "top, 10,\n"), ("main.c", text)]);
    let main = client.open("main.c", text);
    client.diagnostics(&main);

    client.folder.write("rows.tbl", "10, top,\n");
    let changes = rename(&mut client, &main, "top");
    assert_eq!(changes[1]["edits"][0]["range"]["start"]["character"], 4);
}

#[test]
fn a_header_is_c_or_its_projects_dialect() {
    let mut client = start(&[("course/glassc.toml", "dialect = \"sysy\"")]);
    for (name, dialect) in [("a.h", "c"), ("course/a.h", "sysy")] {
        let header = client.open_uri(&client.uri(name), "cpp", "int n = oops;\n");
        assert_eq!(client.marks(&header), ["undeclared: oops"]);
        let options = client.request("glassc/options", header.whole());
        assert_eq!(options["dialect"], dialect);
    }
}

#[test]
fn a_fragment_counts_only_where_it_is_included() {
    for (name, language) in [
        ("rows.tbl", "plaintext"),
        ("rows.inc", "c"),
        ("rows", "c"),
        ("rows.h", "cpp"),
    ] {
        let mut client = start(&[]);
        let mut rows = client.open_uri(&client.uri(name), language, "1, 2,\n");
        let text = format!("int rows[] = {{\n#include \"{name}\"\n}};\n");
        let main = client.open("main.c", &text);
        client.wait_for_marks(&main, &[]);
        client.wait_for_marks(&rows, &[]);

        client.replace(&mut rows, "2", "oops");
        client.wait_for_marks(&main, &[&format!("undeclared: #include \"{name}\"")]);
        assert!(client.marks(&rows).is_empty(), "{name}");
    }
}

#[test]
fn what_is_not_c_gets_no_diagnostics() {
    let mut client = start(&[]);
    for (name, language, text) in [
        ("a.cpp", "cpp", "auto n = f<int>();\n"),
        ("a.in", "plaintext", "1 2 3\n"),
        ("class.h", "cpp", "class Stack {\n  int top;\n};\n"),
        ("scope.h", "c", "#include <string>\nstd::string name();\n"),
    ] {
        let document = client.open_uri(&client.uri(name), language, text);
        assert!(client.marks(&document).is_empty(), "{name}");
    }

    let guarded = "#ifdef __cplusplus\nextern \"C\" {\n#endif\nint class = oops;\n";
    let document = client.open_uri(&client.uri("guarded.h"), "cpp", guarded);
    assert_eq!(client.marks(&document), ["undeclared: oops"]);
}

#[test]
fn a_folder_that_goes_and_comes_back_is_noticed_from_its_own_event() {
    let mut client = start(&[
        ("glassc.toml", "include-paths = [\"include\"]"),
        ("include/add.h", HEADER),
    ]);
    let main = client.open("main.c", MAIN);
    assert!(client.marks(&main).is_empty());

    for (from, to, marks) in [
        (
            "include",
            "old",
            &["missing-header: #include \"add.h\""][..],
        ),
        ("old", "include", &[]),
    ] {
        std::fs::rename(client.folder.path(from), client.folder.path(to)).unwrap();
        client.report_change(to);
        assert_eq!(client.marks(&main), marks);
    }
}

#[test]
fn a_change_that_nobody_reports_is_noticed_too() {
    let mut client = Client::start(&[("add.h", HEADER)]);
    let main = client.open("main.c", MAIN);
    assert!(client.marks(&main).is_empty());

    std::fs::remove_file(client.folder.path("add.h")).unwrap();
    assert_eq!(client.marks(&main), ["missing-header: #include \"add.h\""]);
}

#[test]
fn a_folder_outside_the_workspace_is_watched_once_a_parse_has_looked_there() {
    let outside = Folder::with(&[("lib/add.h", HEADER)]);
    let folder = outside.path("lib");
    let mut client = start(&[("glassc.toml", &format!("include-paths = [{folder:?}]"))]);
    client.open("main.c", MAIN);

    let uri = tower_lsp::lsp_types::Url::from_file_path(folder).unwrap();
    for pattern in [json!("**/*"), json!({ "baseUri": uri, "pattern": "*" })] {
        client.wait_for(|message| {
            let options = &message["params"]["registrations"][0]["registerOptions"];
            options["watchers"][0]["globPattern"] == pattern
        });
    }
}

#[test]
fn workspace_folders_come_and_go() {
    let mut client = start(&[("first.c", "int in_first;\n")]);
    let other = Folder::with(&[("second.c", "int in_second;\n")]);
    let other_uri = tower_lsp::lsp_types::Url::from_file_path(other.path("")).unwrap();
    let first = json!({ "uri": client.uri(""), "name": "first" });
    let second = json!({ "uri": other_uri, "name": "second" });

    for (event, expected) in [
        (
            json!({ "added": [second], "removed": [] }),
            &["in_first", "in_second"][..],
        ),
        (json!({ "added": [], "removed": [first] }), &["in_second"]),
    ] {
        let change = json!({ "event": event });
        client.notify("workspace/didChangeWorkspaceFolders", change);
        let found = client.request("workspace/symbol", json!({ "query": "in_" }));
        let symbols = found.as_array().unwrap().iter();
        let names: Vec<_> = symbols.map(|one| one["name"].as_str().unwrap()).collect();
        assert_eq!(names, expected);
    }
}

#[test]
fn the_client_learns_what_a_document_includes() {
    let options = json!({ "initializationOptions": { "includeNotifications": true } });
    let files = [("add.h", "#include \"rows.inc\"\n"), ("rows.inc", "")];
    let mut client = Client::start_with(&files, options);
    let main = client.open("main.c", "#include <stddef.h>\n#include \"add.h\"\n");
    let next_list = |client: &mut Client| {
        let mut message = client.wait_for(|message| message["method"] == "glassc/includes");
        message["params"]["includes"].take()
    };

    let both = json!([client.uri("add.h"), client.uri("rows.inc")]);
    assert_eq!(next_list(&mut client), both);

    client.open("rows.inc", "int unsaved;\n");
    assert_eq!(next_list(&mut client), both);

    client.notify("textDocument/didClose", main.whole());
    assert_eq!(next_list(&mut client), json!([]));
}

#[cfg(unix)]
mod on_unix {
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::support::GLASSC;

    #[test]
    fn a_header_is_one_file_under_all_its_names() {
        let mut client = start(&[("real/sum.h", "")]);
        symlink("real/sum.h", client.folder.path("add.h")).unwrap();
        symlink("real", client.folder.path("link")).unwrap();

        let header = client.open("link/sum.h", &format!("#pragma once\n{HEADER}int n = 1;\n"));
        let main = client.open("main.c", &format!("#include \"real/sum.h\"\n{MAIN}"));
        assert!(client.marks(&main).is_empty());
        assert_eq!(declaration_uri(&mut client, &main, "add(1"), header.uri);
    }

    #[test]
    fn answers_keep_the_spelling_of_a_linked_workspace() {
        let folder = Folder::with(&[("real/add.h", HEADER), ("real/src/main.c", "")]);
        symlink("real", folder.path("link")).unwrap();
        let root = tower_lsp::lsp_types::Url::from_file_path(folder.path("link")).unwrap();
        let mut client =
            Client::start_command(&[GLASSC, "lsp"], folder, json!({ "rootUri": root }));

        let main = client.open("link/src/main.c", &MAIN.replace("add.h", "../add.h"));
        let expected = client.uri("link/add.h");
        assert_eq!(declaration_uri(&mut client, &main, "add(1"), expected);
    }

    #[test]
    fn includes_through_links_are_found_as_gcc_finds_them() {
        let mut client = start(&[
            ("real/inner/up.h", "#include \"../above.h\"\n"),
            ("real/above.h", "int above_the_target;\n"),
            ("above.h", "#error above the link\n"),
            ("real/linked.h", "#include \"beside.h\"\n"),
            ("real/beside.h", "#error beside the target\n"),
            ("beside.h", "int beside_the_link;\n"),
            ("real/main.c", ""),
        ]);
        symlink("real/inner", client.folder.path("folder")).unwrap();
        symlink("real/linked.h", client.folder.path("file.h")).unwrap();
        symlink("real/main.c", client.folder.path("main.c")).unwrap();

        let text = "#include \"folder/up.h\"\n#include \"file.h\"\n\
                    int main(void) { return above_the_target + beside_the_link; }\n";
        let main = client.open("main.c", text);
        assert!(client.marks(&main).is_empty());
    }

    #[test]
    fn two_buffers_of_one_file_keep_their_own_texts() {
        let mut client = start(&[("a.c", "")]);
        symlink("a.c", client.folder.path("b.c")).unwrap();
        let mut first = client.open("a.c", "int n = 1;\n");
        let mut second = client.open("b.c", "int n = 1;\n");

        client.replace(&mut first, "1", "one");
        client.replace(&mut second, "1", "uno");
        assert_eq!(client.marks(&first), ["undeclared: one"]);
        assert_eq!(client.marks(&second), ["undeclared: uno"]);
    }

    fn only_message(client: &mut Client) -> String {
        let main = client.open("main.c", MAIN);
        let found = client.diagnostics(&main);
        assert_eq!(found.len(), 1, "{found:?}");
        found[0]["message"].as_str().unwrap().into()
    }

    #[test]
    fn a_huge_header_is_refused_from_its_size() {
        for gigabytes in [2, 20] {
            let mut client = start(&[]);
            let sparse = std::fs::File::create(client.folder.path("add.h")).unwrap();
            sparse.set_len(gigabytes << 30).unwrap();

            let message = only_message(&mut client);
            assert!(message.contains("is larger than 64 MiB"), "{message}");
        }
    }

    #[test]
    fn a_header_that_cannot_be_read_says_why() {
        for (target, reason) in [("/dev/null", "not a regular file"), ("add.h", "links")] {
            let mut client = start(&[]);
            symlink(target, client.folder.path("add.h")).unwrap();

            let message = only_message(&mut client);
            assert!(message.starts_with("cannot read"), "{message}");
            assert!(message.contains(reason), "{message}");
        }
    }
}
