//! Hover, definitions, references, outlines, the call hierarchy and semantic tokens.

use expect_test::expect;
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::support::lsp::{Client, Document, with};

/// The protocol's kinds of highlight.
const READ: u64 = 2;
const WRITE: u64 = 3;

const SYSY: &str = "\
// How many there are.
const int SIZE = 4 * 5;
int total;
int add(int n) {
    int total = n;
    total = total + SIZE;
    return total;
}
int main() {
    total = add(1) + add(2);
    putint(total);
    return 0;
}
";

const SHAPE_H: &str = "#pragma once\n#define SIDES 4\ntypedef struct shape { char tag; int width; } Shape;\nint area(Shape *s);\n";
const SHAPE_C: &str = "#include \"shape.h\"\nint area(Shape *s) { return s->width * s->width; }\n";
const MAIN_C: &str = "\
#include <stdio.h>
#include \"shape.h\"
#define TWICE(x) ((x) + (x))
#if SIDES == 3
int triangle;
#endif
int main(void) {
    Shape square = { .width = SIDES };
    if (square.tag) goto end;
    printf(\"%d\", TWICE(area(&square)));
end:
    return 0;
}
";
const PROJECT: [(&str, &str); 4] = [
    ("shape.h", SHAPE_H),
    ("shape.c", SHAPE_C),
    ("main.c", MAIN_C),
    (
        "other/lab.c",
        "static int area(int side) { return side * side; }\nint main(void) { return area(2); }\n",
    ),
];

/// The start of a range, as in `a.c:3:5`.
fn place(uri: &Value, range: &Value) -> String {
    let file = uri.as_str().unwrap().rsplit('/').next().unwrap();
    let line = range["start"]["line"].as_u64().unwrap() + 1;
    let column = range["start"]["character"].as_u64().unwrap() + 1;
    format!("{file}:{line}:{column}")
}

fn location_place(location: &Value) -> String {
    place(&location["uri"], &location["range"])
}

fn read_uri(uri: &Value) -> String {
    let url = Url::parse(uri.as_str().unwrap()).unwrap();
    std::fs::read_to_string(url.to_file_path().unwrap()).unwrap()
}

/// The places in the answer to a request, separated by spaces.
pub(super) fn places(client: &mut Client, method: &str, params: Value) -> String {
    let params = with(params, json!({ "context": { "includeDeclaration": true } }));
    let found = client.request(&format!("textDocument/{method}"), params);

    let locations = found.as_array().into_iter().flatten();
    let places: Vec<_> = locations.map(location_place).collect();
    places.join(" ")
}

pub(super) fn hover(client: &mut Client, document: &Document, marked: &str) -> String {
    client.request("textDocument/hover", document.at(marked))["contents"]["value"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn hover_gives_types_values_comments_and_library_docs() {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", SYSY);
    expect![[r#"
        ```c
        const int SIZE = 20
        ```

        How many there are.

        Constant
        ====
        ```c
        void putint(int value)
        ```

        Prints an integer in decimal, with nothing after it.
        ====
        ```c
        int
        ```"#]]
    .assert_eq(
        &["+ |SIZE", "|putint", "total |+ SIZE"]
            .map(|marked| hover(&mut client, &document, marked))
            .join("\n====\n"),
    );
}

#[test]
fn hover_gives_layouts_and_expansions() {
    let mut client = Client::start(&PROJECT);
    let document = client.open("main.c", MAIN_C);
    expect![[r#"
        ```c
        typedef struct shape Shape
        ```

        8 bytes, aligned to 4

        | offset | bytes | member |
        | ---: | ---: | :--- |
        | 0 | 1 | `char tag` |
        | 1 | 3 | *padding* |
        | 4 | 4 | `int width` |
        ====
        ```c
        #define TWICE(x) ((x) + (x))
        ```

        Expands to:
        ```c
        ((area(&square)) + (area(&square)))
        ```
        ====
        ```c
        int area(Shape *s)
        ```
        ====
        ```c
        int printf(const char *format, ...)
        ```

        Prints its arguments by a format, such as "%d %s\n". Returns the number of bytes written."#]]
    .assert_eq(
        &["|Shape square", ", |TWICE", "TWICE(|area", "|printf"]
            .map(|marked| hover(&mut client, &document, marked))
            .join("\n====\n"),
    );
}

#[test]
fn a_comment_stays_text_in_markdown() {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", "// <img src=x> [a](b) *c*\nint n;\n");
    assert!(hover(&mut client, &document, "n;").contains(r"\<img src=x\> \[a\](b) \*c\*"));
}

#[test]
fn references_follow_scopes() {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", SYSY);
    assert_eq!(
        places(&mut client, "references", document.at("putint(|total")),
        "a.sy:3:5 a.sy:10:5 a.sy:11:12"
    );
    assert_eq!(
        places(&mut client, "definition", document.at("return total|")),
        "a.sy:5:9"
    );

    let cursor = document.at("return |total");
    let highlights = client.request("textDocument/documentHighlight", cursor);
    let highlights = highlights.as_array().unwrap();
    let kinds: Vec<_> = highlights
        .iter()
        .map(|highlight| highlight["kind"].as_u64().unwrap())
        .collect();
    assert_eq!(kinds, [WRITE, WRITE, READ, READ]);
}

#[test]
fn a_library_function_opens_its_declaration() {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", SYSY);
    let found = client.request("textDocument/definition", document.at("putint"));

    let library = Document {
        text: read_uri(&found[0]["uri"]),
        ..document
    };
    assert_eq!(library.slice(&found[0]["range"]), "putint");
    assert!(library.text.contains("// Prints an integer in decimal"));
}

#[test]
fn navigation_crosses_files_and_macros() {
    let mut client = Client::start(&PROJECT);
    let document = client.open("main.c", MAIN_C);

    for (method, marked, expected) in [
        ("definition", "|area", "shape.c:2:5"),
        ("declaration", "|area", "shape.h:4:5"),
        (
            "references",
            "|area",
            "main.c:10:24 shape.c:2:5 shape.h:4:5",
        ),
        (
            "references",
            ".|width",
            "main.c:8:23 shape.c:2:32 shape.c:2:43 shape.h:3:38",
        ),
        ("definition", "= |SIDES", "shape.h:2:9"),
        (
            "references",
            "= |SIDES",
            "main.c:4:5 main.c:8:31 shape.h:2:9",
        ),
        ("definition", "\"|shape.h", "shape.h:1:1"),
        ("definition", "goto |end", "main.c:11:1"),
        ("definition", "|Shape square", "shape.h:3:47"),
        ("typeDefinition", "&|square", "shape.h:3:47"),
    ] {
        assert_eq!(
            places(&mut client, method, document.at(marked)),
            expected,
            "{method} {marked}"
        );
    }

    assert!(places(&mut client, "definition", document.at("printf")).starts_with("stdio.h:"));
}

#[test]
fn separate_programs_in_one_folder_stay_apart() {
    let program = "int gcd(int a) { return a; }\nint main(void) { return gcd(1); }\n";
    let mut client = Client::start(&[("a.c", program), ("b.c", program), ("c.sy", program)]);
    let document = client.open("a.c", program);
    assert_eq!(
        places(&mut client, "references", document.at("gcd")),
        "a.c:1:5 a.c:2:25"
    );
}

#[test]
fn the_call_hierarchy_leads_into_closed_files() {
    let mut client = Client::start(&PROJECT);
    let document = client.open("main.c", MAIN_C);
    let main = client.request("textDocument/prepareCallHierarchy", document.at("main"))[0].take();

    let callees = client.request("callHierarchy/outgoingCalls", json!({ "item": main }));
    let area = &callees[0]["to"];
    assert_eq!(area["name"], "area");
    assert_eq!(place(&area["uri"], &area["selectionRange"]), "shape.c:2:5");
    assert_eq!(callees[1]["to"]["name"], "printf");

    let callers = client.request("callHierarchy/incomingCalls", json!({ "item": area }));
    assert_eq!(callers.as_array().unwrap().len(), 1);
    assert_eq!(callers[0]["from"], main);
    assert_eq!(document.slice(&callers[0]["fromRanges"][0]), "area");
}

#[test]
fn symbols_are_listed_for_a_file_and_the_workspace() {
    let mut client = Client::start(&PROJECT);
    let mut document = client.open("shape.h", SHAPE_H);

    let symbols = client.request("textDocument/documentSymbol", document.whole());
    assert_eq!(outline(&symbols), "SIDES Shape(shape tag width) area");

    let found = search(&mut client, "AEA");
    assert_eq!(found, ["lab.c:1:12", "shape.c:2:5", "shape.h:4:5"]);

    client.replace(&mut document, "area", "size");
    assert_eq!(search(&mut client, "size"), ["shape.h:4:5"]);
}

/// The names of the symbols, each with its children in parentheses.
pub(super) fn outline(symbols: &Value) -> String {
    let mut entries = Vec::new();
    for symbol in symbols.as_array().unwrap() {
        let name = symbol["name"].as_str().unwrap();
        let children = outline(&symbol["children"]);
        if children.is_empty() {
            entries.push(name.to_owned());
        } else {
            entries.push(format!("{name}({children})"));
        }
    }
    entries.join(" ")
}

/// The places of the workspace's symbols that match the query.
fn search(client: &mut Client, query: &str) -> Vec<String> {
    let found = client.request("workspace/symbol", json!({ "query": query }));
    let symbols = found.as_array().unwrap();
    symbols
        .iter()
        .map(|symbol| location_place(&symbol["location"]))
        .collect()
}

#[test]
fn blocks_includes_and_inactive_lines_fold() {
    let mut client = Client::start(&PROJECT);
    let document = client.open("main.c", MAIN_C);

    let expected = json!([
        { "startLine": 0, "endLine": 1, "kind": "imports" },
        { "startLine": 3, "endLine": 4 },
        { "startLine": 6, "endLine": 11 },
    ]);
    assert_eq!(
        client.request("textDocument/foldingRange", document.whole()),
        expected
    );
}

#[test]
fn a_selection_grows_by_syntax() {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", SYSY);
    let positions = json!({ "positions": [document.position("+ S|IZE")] });
    let params = with(document.whole(), positions);
    let found = client.request("textDocument/selectionRange", params);

    let selections = std::iter::successors(Some(&found[0]), |inner| inner.get("parent"));
    let ranges = selections.map(|selection| document.slice(&selection["range"]));
    assert_eq!(
        ranges.take(4).collect::<Vec<_>>(),
        [
            "SIZE",
            "total + SIZE",
            "total = total + SIZE",
            "total = total + SIZE;"
        ]
    );
}

#[test]
fn semantic_tokens_tell_kinds_and_inactive_lines() {
    let mut client = Client::start(&PROJECT);
    let document = client.open("main.c", MAIN_C);
    let mut answer = client.request("textDocument/semanticTokens/full", document.whole());
    let data: Vec<usize> = serde_json::from_value(answer["data"].take()).unwrap();
    let types = &client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];

    // A token is five numbers, and its position is relative to the token before it.
    let mut listing = String::new();
    let mut line = 0;
    let mut column = 0;
    for token in data.chunks(5) {
        let [lines_down, columns_right, length, kind, _modifiers] = *token else {
            panic!("an incomplete token: {token:?}");
        };
        if lines_down > 0 {
            line += lines_down;
            column = 0;
        }
        column += columns_right;

        let text = &MAIN_C.lines().nth(line).unwrap()[column..column + length];
        listing += &format!("{} {text}\n", types[kind].as_str().unwrap());
    }

    expect![[r#"
        macro TWICE
        macro SIDES
        comment int triangle;
        function main
        type Shape
        variable square
        property width
        macro SIDES
        variable square
        property tag
        label end
        function printf
        macro TWICE
        function area
        variable square
        label end
    "#]]
    .assert_eq(&listing);
}

#[test]
fn a_code_action_shows_the_assembly_through_the_standard_protocol() {
    let capabilities = json!({ "window": { "showDocument": { "support": true } } });
    let mut client = Client::start_with(&[], json!({ "capabilities": capabilities }));
    let document = client.open("a.sy", SYSY);

    let cursor = document.position("return total");
    let range = json!({ "start": cursor, "end": cursor });
    let params = json!({ "range": range, "context": { "diagnostics": [] } });
    let actions = client.request("textDocument/codeAction", with(document.whole(), params));
    assert_eq!(actions[0]["title"], "Show assembly");
    assert_eq!(actions[1]["title"], "Show CFG");

    let answer = client.request("workspace/executeCommand", actions[0]["command"].clone());
    let shown = client.wait_for(|message| message["method"] == "window/showDocument");
    assert_eq!(answer["text"], read_uri(&shown["params"]["uri"]));
    assert!(answer["text"].as_str().unwrap().contains("add:"));

    let lenses = client.request("textDocument/codeLens", document.whole());
    assert_eq!(lenses.as_array().unwrap().len(), 4);
}
