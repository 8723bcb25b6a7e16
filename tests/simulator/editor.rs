//! Run, in a file of assembly.

use expect_test::expect;
use serde_json::json;

use crate::run::editor::{counted, run};
use crate::support::lsp::Client;

const PROGRAM: &str = r#".include "count.inc"
main:
    li t0, COUNT
1:  addi t0, t0, -1
    bnez t0, 1b
    add a0, t0, t1
    ret
"#;

#[test]
fn a_run_takes_unsaved_texts_and_leaves_its_fault_and_its_counts() {
    let mut client = Client::start(&[("count.inc", ".equ COUNT, 1")]);
    client.open("count.inc", ".equ COUNT, 5000");
    let document = client.open("a.s", PROGRAM);
    assert_eq!(run(&mut client, &document, json!({})).status, Some(134));

    client.wait_until_shown(&document, |shown| !shown.is_empty());
    let fault = client.shown_diagnostics(&document.uri).unwrap()[0].clone();
    assert_eq!(fault["code"], "unset-register");
    assert_eq!(document.slice(&fault["range"]), "add a0, t0, t1");
    assert_eq!(
        fault["relatedInformation"][0]["message"],
        "the value is used here"
    );

    expect![[r#"
        .include "count.inc"
        main:
            li t0, COUNT  1×
        1:  addi t0, t0, -1  5,000×
            bnez t0, 1b  5,000×
            add a0, t0, t1  1×
            ret  1×
    "#]]
    .assert_eq(&counted(&mut client, &document));

    let params = json!({ "textDocument": { "uri": document.uri }, "view": "cfg" });
    let view = client.request("glassc/view", params);
    assert!(view["text"].as_str().unwrap().contains("5,000×"), "{view}");
}
