//! A client gets the forms of answer that it announces, and no others.

use serde_json::{Value, json};

use crate::support::lsp::{Client, Document, with};

const PROGRAM: &str = "\
struct point {
    int x;
};
/* Gives 2 * n_1. */
int twice(int n, int spare) {
    int idle;
    if (n) {
        n++;
    }
    return 2 * n + spare;
}
int main(void) { struct point at = {1}; return twice(at.x, 0); }
";

fn start(capabilities: Value) -> (Client, Document) {
    let mut client = Client::start_with(&[], json!({ "capabilities": capabilities }));
    let document = client.open("a.c", PROGRAM);
    (client, document)
}

fn plain() -> (Client, Document) {
    start(json!({}))
}

fn rich() -> (Client, Document) {
    start(json!({ "workspace": { "workspaceEdit": { "documentChanges": true } } }))
}

fn actions_at(client: &mut Client, document: &Document, marked: &str) -> Vec<Value> {
    let position = document.position(marked);
    let selection = json!({
        "range": { "start": position, "end": position },
        "context": { "diagnostics": [] },
    });
    let actions = client.request("textDocument/codeAction", with(document.whole(), selection));
    actions.as_array().unwrap().clone()
}

#[test]
fn markdown_is_only_for_a_client_that_shows_it() {
    let (mut client, document) = plain();
    let hover = client.request("textDocument/hover", document.at("twice(at"));
    let text = hover["contents"]["value"].as_str().unwrap();
    assert_eq!(hover["contents"]["kind"], "plaintext");
    assert!(text.starts_with("int twice(int n, int spare)"), "{text}");
    assert!(text.contains("Gives 2 * n_1."), "{text}");

    let list = client.request("textDocument/completion", document.at("twic|e(at"));
    assert_eq!(list["items"][0]["documentation"], "Gives 2 * n_1.");

    let (mut client, document) = rich();
    let hover = client.request("textDocument/hover", document.at("twice(at"));
    assert_eq!(hover["contents"]["kind"], "markdown");
}

#[test]
fn values_that_a_later_protocol_may_add_are_passed_over() {
    let (mut client, document) = start(json!({
        "textDocument": {
            "hover": { "contentFormat": ["asciidoc", "markdown"] },
            "foldingRange": { "foldingRangeKind": { "valueSet": ["comment", "table"] } },
        },
        "workspace": { "workspaceEdit": { "resourceOperations": ["copy"] } },
    }));
    let hover = client.request("textDocument/hover", document.at("twice(at"));
    assert_eq!(hover["contents"]["kind"], "markdown");
}

#[test]
fn parameters_are_offsets_or_words() {
    let second_label = |(mut client, document): (Client, Document)| {
        let mut help = client.request("textDocument/signatureHelp", document.at("twice(|at"));
        help["signatures"][0]["parameters"][1]["label"].take()
    };
    assert_eq!(second_label(plain()), "int spare");
    assert_eq!(second_label(rich()), json!([17, 26]));
}

#[test]
fn symbols_are_flat_and_of_the_first_kinds_unless_more_is_announced() {
    const CLASS: u8 = 5;
    const STRUCT: u8 = 23;

    let (mut client, document) = plain();
    let symbols = client.request("textDocument/documentSymbol", document.whole());
    assert_eq!(symbols[0]["kind"], CLASS);
    assert_eq!(symbols[1]["containerName"], "point");
    assert_eq!(symbols[1]["location"]["uri"], document.uri);
    let found = client.request("workspace/symbol", json!({ "query": "point" }));
    assert_eq!(found[0]["kind"], CLASS);

    let (mut client, document) = rich();
    let symbols = client.request("textDocument/documentSymbol", document.whole());
    assert_eq!(symbols[0]["kind"], STRUCT);
    assert_eq!(symbols[0]["children"][0]["name"], "x");
}

#[test]
fn a_completion_is_of_a_kind_that_the_client_knows() {
    let kind = |(mut client, _): (Client, Document)| {
        let document = client.open("b.c", "enum { LIMIT };\nint n = LIMI;\n");
        let mut list = client.request("textDocument/completion", document.at("LIMI|;"));
        list["items"][0]["kind"].take()
    };
    assert_eq!(kind(plain()), 12);
    assert_eq!(kind(rich()), 20);
}

#[test]
fn tags_and_related_places_are_left_out_unless_announced() {
    let extras = |(mut client, document): (Client, Document)| {
        let clash = client.open("b.c", "int n;\nfloat n;\n");
        [
            client.diagnostics(&document)[0].get("tags").is_some(),
            client.diagnostics(&clash)[0]
                .get("relatedInformation")
                .is_some(),
        ]
    };
    assert_eq!(extras(plain()), [false, false]);
    assert_eq!(extras(rich()), [true, true]);
}

#[test]
fn the_longest_folds_are_kept_within_the_limit() {
    let (mut client, document) =
        start(json!({ "textDocument": { "foldingRange": { "rangeLimit": 1 } } }));
    let folds = client.request("textDocument/foldingRange", document.whole());
    assert_eq!(folds.as_array().unwrap().len(), 1);
    assert_eq!(folds[0]["startLine"], 4);
}

#[test]
fn rename_options_are_only_for_a_client_that_prepares() {
    assert_eq!(plain().0.capabilities["renameProvider"], true);
    assert_eq!(
        rich().0.capabilities["renameProvider"],
        json!({ "prepareProvider": true })
    );
}

#[test]
fn a_quick_fix_carries_the_version_that_it_was_made_for() {
    let (mut client, mut document) = rich();
    client.replace(&mut document, "+ spare", "+ spore");

    let fix = &actions_at(&mut client, &document, "spore")[0];
    let change = &fix["edit"]["documentChanges"][0];
    assert_eq!(
        change["textDocument"],
        json!({ "uri": document.uri, "version": 2 })
    );
    assert_eq!(document.edited(&change["edits"]), PROGRAM);
}

#[test]
fn without_literals_a_quick_fix_is_a_command_that_applies_it() {
    let (mut client, mut document) =
        start(json!({ "textDocument": {}, "workspace": { "applyEdit": true } }));
    client.replace(&mut document, "+ spare", "+ spore");

    let command = actions_at(&mut client, &document, "spore").remove(0);
    let offered = &client.capabilities["executeCommandProvider"]["commands"];
    assert!(offered.as_array().unwrap().contains(&command["command"]));

    client.request("workspace/executeCommand", command);
    let request = client.wait_for(|message| message["method"] == "workspace/applyEdit");
    let edits = &request["params"]["edit"]["changes"][&document.uri];
    assert_eq!(document.edited(edits), PROGRAM);
}

#[test]
fn a_plain_client_gets_commands_alone() {
    let (mut client, mut document) = plain();
    client.replace(&mut document, "+ spare", "+ spore");

    let actions = actions_at(&mut client, &document, "spore");
    let names: Vec<_> = actions.iter().map(|action| &action["command"]).collect();
    assert_eq!(names, ["glassc.showAssembly", "glassc.showCfg"]);
}
