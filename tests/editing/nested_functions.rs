//! Editor features inside nested functions.

use expect_test::expect;
use serde_json::{Value, json};

use super::navigation::{hover, outline, places};
use super::refactoring::act;
use super::simple_renames::rename;
use crate::support::Folder;
use crate::support::lsp::{Client, Document, with};

const NEST: &str = "\
int count(int limit) {
    int total = 0;
    auto void down(int);
    void up(int step) {
        int twice(int k) { return 2 * k; }
        total += twice(step);
        down(step);
    }
    void down(int step) {
        int next = step + 1;
        if (total < limit) up(next);
    }
    up(1);
    return total;
}
";

fn open() -> (Client, Document) {
    let mut client = Client::start(&[]);
    let document = client.open("a.c", NEST);
    (client, document)
}

#[test]
fn a_correct_nest_has_no_diagnostic() {
    let (mut client, document) = open();
    assert_eq!(client.marks(&document), [""; 0]);
}

#[test]
fn names_lead_across_the_levels() {
    let (mut client, document) = open();
    let mut find = |method, marked| places(&mut client, method, document.at(marked));

    assert_eq!(
        find("references", "|total +="),
        "a.c:2:9 a.c:6:9 a.c:11:13 a.c:14:12"
    );
    assert_eq!(
        find("references", "|down(step)"),
        "a.c:3:15 a.c:7:9 a.c:9:10"
    );
    assert_eq!(find("definition", "|down(step)"), "a.c:9:10");
    assert_eq!(find("definition", "|step + 1"), "a.c:9:19");

    let symbols = client.request("textDocument/documentSymbol", document.whole());
    assert_eq!(outline(&symbols), "count(up(twice) down)");
}

#[test]
fn a_call_belongs_to_the_innermost_function() {
    let (mut client, document) = open();
    let up = client.request("textDocument/prepareCallHierarchy", document.at("|up(1)"))[0].take();

    let mut names = |method: &str, side: &str| {
        let calls = client.request(method, json!({ "item": up }));
        let calls = calls.as_array().unwrap().iter();
        Value::from_iter(calls.map(|call| call[side]["name"].clone()))
    };
    assert_eq!(
        names("callHierarchy/incomingCalls", "from"),
        json!(["down", "count"])
    );
    assert_eq!(
        names("callHierarchy/outgoingCalls", "to"),
        json!(["down", "twice"])
    );
}

#[test]
fn hover_tells_of_links_and_captured_variables() {
    let (mut client, document) = open();
    let texts = ["|total +=", "|next);", "|up(1)", "|twice(step)"]
        .map(|marked| hover(&mut client, &document, marked));
    expect![[r#"
        ```c
        int total
        ```

        Local variable

        A nested function uses it, so it lives in the frame of `count`.

        Location at -O1: `sp+4`
        ====
        ```c
        int next
        ```

        Local variable

        Location at -O1: `a1`

        Definitions that reach here:
        ```c
        10: int next = step + 1;
        ```
        ====
        ```c
        void up(int step)
        ```

        Nested function, with a static link to the frame of `count`
        ====
        ```c
        int twice(int k)
        ```

        Nested function that needs no static link"#]]
    .assert_eq(&texts.join("\n====\n"));
}

#[test]
fn a_view_follows_the_cursor_into_a_nested_function() {
    let (mut client, document) = open();

    for (marked, name) in [
        ("|2 * k", "count.up.twice"),
        ("|total +=", "count.up"),
        ("|up(1)", "count"),
    ] {
        let request = with(document.at(marked), json!({ "view": "frame" }));
        let answer = client.request("glassc/view", request);
        let text = answer["text"].as_str().unwrap();
        assert_eq!(text.split(':').next(), Some(name));
    }
}

#[test]
fn completion_offers_what_is_in_scope() {
    let (mut client, document) = open();
    let answer = client.request("textDocument/completion", document.at("|step + 1"));
    let items = answer["items"].as_array().unwrap();
    let is_offered = |name: &&str| items.iter().any(|item| item["label"] == *name);

    let names = ["limit", "total", "step", "up", "down", "twice", "k"];
    let offered: Vec<_> = names.into_iter().filter(is_offered).collect();
    assert_eq!(offered, ["limit", "total", "step", "up", "down"]);
}

#[test]
fn rename_follows_a_name_inwards_and_refuses_to_hide_one() {
    let renamed = |old: &str, new| rename("a.c", &NEST.replacen(old, &format!("|{old}"), 1), new);

    assert_eq!(renamed("total", "sum"), Ok(NEST.replace("total", "sum")));
    assert_eq!(renamed("down", "back"), Ok(NEST.replace("down", "back")));
    assert_eq!(renamed("twice", "main"), Ok(NEST.replace("twice", "main")));
    for (old, new) in [("total", "step"), ("next", "limit"), ("twice", "down")] {
        assert!(renamed(old, new).is_err(), "{old} to {new}");
    }
}

#[test]
fn namesakes_are_renamed_apart() {
    let program = |inner: &str| {
        format!(
            "int g(void); int f(void) {{ int n = g(); int {inner}(void) {{ return n; }} return {}(); }}
             int h(void) {{ int g(void) {{ return 1; }} return g(); }}",
            inner.replace('|', "")
        )
    };
    assert_eq!(rename("a.c", &program("|g"), "get"), Ok(program("get")));
}

#[test]
fn an_edit_stays_in_its_function() {
    let mut client = Client::start(&[]);
    let nest = |body: &str| format!("void f(int n) {{ int g(int k) {{ {body} }} g(1); }}");

    for (title, before, after) in [
        (
            "Extract",
            "return «n * k» + 1;",
            "int value = n * k; return value + 1;",
        ),
        (
            "Inline",
            "int |m = n * k; return m + 1;",
            "return n * k + 1;",
        ),
        ("Add", "n += k; |", "n += k; return 0; "),
    ] {
        let before = nest(before).replace("| }", " |}");
        let edited = act(&mut client, "a.c", &before, title).unwrap_or_default();
        assert!(
            edited.split_whitespace().eq(nest(after).split_whitespace()),
            "{title}: {edited}"
        );
    }
}

#[test]
fn the_formatter_indents_a_nest() {
    let folder = Folder::with(&[("a.c", &NEST.replace("    ", ""))]);
    folder.glassc("fmt a.c").success();
    let expected = NEST.replace(
        "{ return 2 * k; }",
        "{\n            return 2 * k;\n        }",
    );
    let expected = expected.replace("limit) up", "limit)\n            up");
    assert_eq!(folder.read("a.c"), expected);
}
