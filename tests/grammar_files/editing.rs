//! A grammar in an editor, with its lexer beside it.

use serde_json::json;

use crate::support::lsp::{Client, with};

const GRAMMAR: &str = "%token NUM\n%%\nsum: sum '+' sum | NUM ;\n";
const LEXER: &str = "%%\n[0-9]+  return NUM;\n\"+\"  return '+';\n";

#[test]
fn a_conflict_is_a_warning_that_its_fix_removes() {
    let mut client = Client::start(&[]);
    let mut document = client.open("calc.y", GRAMMAR);

    let diagnostics = client.diagnostics(&document);
    let [conflict] = &diagnostics[..] else {
        panic!("{diagnostics:?}");
    };
    assert_eq!(document.slice(&conflict["range"]), "sum '+' sum");

    let request = json!({
        "textDocument": { "uri": document.uri },
        "range": conflict["range"],
        "context": { "diagnostics": [conflict] },
    });
    let actions = client.request("textDocument/codeAction", request);
    let fixed = document.edited(&actions[0]["edit"]["changes"][&document.uri]);
    assert_eq!(fixed, GRAMMAR.replace("%%", "%left '+'\n%%"));

    client.replace(&mut document, GRAMMAR, &fixed);
    assert!(client.diagnostics(&document).is_empty());
}

#[test]
fn a_token_is_renamed_in_both_files_from_either() {
    let mut client = Client::start(&[("calc.y", GRAMMAR), ("calc.l", LEXER)]);
    let grammar = client.open("calc.y", GRAMMAR);
    let lexer = client.open("calc.l", LEXER);

    for place in [
        grammar.at("%token |NUM"),
        lexer.at("%%\n[0-9]+  return |NUM"),
    ] {
        let request = with(place, json!({ "newName": "NUMBER" }));
        let changes = &client.request("textDocument/rename", request)["changes"];

        assert_eq!(
            grammar.edited(&changes[&grammar.uri]),
            GRAMMAR.replace("NUM", "NUMBER")
        );
        assert_eq!(
            lexer.edited(&changes[&lexer.uri]),
            LEXER.replace("NUM", "NUMBER")
        );
    }
}
