//! Grammars and lexers, through the same requests as C.

use serde_json::{Value, json};

use crate::support::lsp::{Client, Document, with};

const PARSER: &str = "\
%token NUMBER
%left '+'
%%
sum : sum '+' sum { $$ = $1 + $3; }
    | atom
    ;
atom : NUMBER ;
";
const SCANNER: &str = "\
%%
[0-9]+  { return NUMBER; }
\"+\"   { return '+'; }
[ \\n]  ;
";
const EXPRESSIONS: &str = "E → E + T | T\nT → T * F | F\nF → ( E ) | id\n";

fn view(client: &mut Client, document: &Document, params: Value) -> Value {
    client.request("glassc/view", with(document.whole(), params))
}

fn refusal(client: &mut Client, method: &str, params: Value) -> String {
    let error = client.try_request(method, params).unwrap_err();
    assert_eq!(error["code"], -32602);
    error["message"].as_str().unwrap().into()
}

fn field_of_each(list: &Value, field: &str) -> Vec<String> {
    let items = list.as_array().unwrap().iter();
    items
        .map(|item| item[field].as_str().unwrap().into())
        .collect()
}

fn text_of(answer: &Value) -> &str {
    answer["text"].as_str().unwrap()
}

#[test]
fn the_ending_decides_the_language_and_else_the_id_does() {
    let mut client = Client::start(&[]);
    let cases = [
        (client.uri("a.y"), "bison", "yacc"),
        (client.uri("b.YY"), "c", "yacc"),
        (client.uri("c.lex"), "plaintext", "lex"),
        (client.uri("notes.txt"), "grammar", "grammar"),
        ("untitled:Untitled-1".into(), "lex", "lex"),
    ];

    for (uri, id, language) in cases {
        let document = client.open_uri(&uri, id, "");
        let options = client.request("glassc/options", document.whole());
        assert_eq!(options, json!({ "language": language }), "{uri}");
    }
}

#[test]
fn each_file_lists_its_own_views() {
    let mut client = Client::start(&[]);
    let program = client.open("a.c", "");
    let scanner = client.open("a.l", SCANNER);
    let parser = client.open("a.y", PARSER);

    let without_document = client.request("glassc/views", Value::Null);
    assert_eq!(
        without_document,
        client.request("glassc/views", program.whole())
    );

    let of_scanner = client.request("glassc/views", scanner.whole());
    assert_eq!(
        field_of_each(&of_scanner, "name"),
        ["nfa", "dfa", "minimal", "scan"]
    );

    let of_parser = client.request("glassc/views", parser.whole());
    let mut views = of_parser.as_array().unwrap().iter();
    let parse = views.find(|view| view["name"] == "parse").unwrap();
    assert_eq!(parse["languages"], json!(["yacc", "grammar"]));
    assert_eq!(parse["takesInput"], true);
    assert!(parse["methods"].as_array().unwrap().contains(&json!("ll1")));
}

#[test]
fn a_request_for_another_kind_of_file_says_what_fits() {
    let mut client = Client::start(&[]);
    let scanner = client.open("a.l", SCANNER);

    let params = with(scanner.whole(), json!({ "view": "lalr" }));
    assert_eq!(
        refusal(&mut client, "glassc/view", params),
        "the view `lalr` is for a yacc grammar or a textbook grammar, but this file is a lexer; \
         the views for it are nfa, dfa, minimal, scan"
    );
    assert_eq!(
        refusal(&mut client, "glassc/run", scanner.whole()),
        "this file is a lexer, so it cannot be run"
    );
}

#[test]
fn the_features_of_c_leave_a_grammar_alone() {
    let mut client = Client::start(&[]);
    let parser = client.open("a.y", "%{\nint  f( int a ){return f(a);}\n%}\n%%\ns : ;\n");

    let options = json!({ "options": { "tabSize": 4, "insertSpaces": true } });
    let edits = client.request("textDocument/formatting", with(parser.whole(), options));
    assert_eq!(edits, json!([]));

    for method in ["prepareCallHierarchy", "signatureHelp", "typeDefinition"] {
        let answer = client.request(&format!("textDocument/{method}"), parser.at("a);"));
        assert_eq!(answer, Value::Null, "{method}");
    }
    assert_eq!(client.marks(&parser), [""; 0]);
}

#[test]
fn a_view_follows_the_rule_at_the_cursor() {
    let mut client = Client::start(&[]);
    let scanner = client.open("a.l", "%%\n(a|b)*abb  return 1;\nc+  return 2;\n");

    let position = scanner.position("*abb");
    let answer = view(
        &mut client,
        &scanner,
        json!({ "view": "dfa", "position": position }),
    );
    assert_eq!(answer["summary"], json!({ "states": 5 }));
    assert!(
        scanner
            .slice(&answer["function"]["range"])
            .starts_with("(a|b)*abb")
    );
    assert_eq!(answer.get("opt"), None);

    let rule = &answer["function"]["name"];
    let pinned = view(
        &mut client,
        &scanner,
        json!({ "view": "dfa", "rule": rule }),
    );
    assert_eq!(pinned, answer);
}

#[test]
fn a_sample_is_parsed_by_the_chosen_method() {
    let mut client = Client::start(&[]);
    let grammar = client.open("a.grammar", "S → a S | b\n");
    let parse = |method| json!({ "view": "parse", "input": "a a b", "method": method });

    let top_down = view(&mut client, &grammar, parse("ll1"));
    let bottom_up = view(&mut client, &grammar, parse("slr"));
    assert!(!text_of(&top_down).contains("shift"), "{top_down}");
    assert!(text_of(&bottom_up).contains("shift"), "{bottom_up}");

    let at_rule = with(parse("slr"), json!({ "position": grammar.position("b") }));
    assert_eq!(view(&mut client, &grammar, at_rule), bottom_up);

    let message = refusal(
        &mut client,
        "glassc/view",
        with(grammar.whole(), parse("cyk")),
    );
    assert!(
        message.contains("has no method `cyk`; its methods are"),
        "{message}"
    );
}

#[test]
fn a_lexer_follows_the_unsaved_text_of_its_grammar() {
    let mut client = Client::start(&[("parser.y", PARSER), ("scanner.l", SCANNER)]);
    let scanner = client.open("scanner.l", SCANNER);
    let mut parser = client.open("parser.y", PARSER);
    client.wait_for_marks(&scanner, &[]);

    client.replace(&mut parser, "NUMBER", "DIGITS");
    client.replace(&mut parser, "NUMBER", "DIGITS");
    client.wait_for_marks(&scanner, &["unknown-token: NUMBER"]);

    client.notify("textDocument/didClose", parser.whole());
    client.wait_for_marks(&scanner, &[]);
}

#[test]
fn a_lexer_notices_a_grammar_that_appears_beside_it() {
    let mut client = Client::start(&[("scanner.l", SCANNER)]);
    let scanner = client.open("scanner.l", SCANNER);
    client.wait_for_marks(&scanner, &[]);

    client
        .folder
        .write("parser.y", PARSER.replace("NUMBER", "DIGITS"));
    client.report_change("parser.y");
    client.wait_for_marks(&scanner, &["unknown-token: NUMBER"]);
}

#[test]
fn a_token_is_found_and_renamed_in_both_files() {
    let mut client = Client::start(&[("parser.y", PARSER), ("scanner.l", SCANNER)]);
    let parser = client.open("parser.y", PARSER);
    let mut scanner = client.open("scanner.l", SCANNER);
    client.insert(&mut scanner, 0, "/* not saved */\n");

    let definition = client.request("textDocument/definition", scanner.at("NUMBER"));
    assert_eq!(definition[0]["uri"], parser.uri);
    assert_eq!(definition[0]["range"]["start"], parser.position("NUMBER"));

    for asker in [&parser, &scanner] {
        let params = with(asker.at("NUMBER"), json!({ "newName": "DIGITS" }));
        let changes = &client.request("textDocument/rename", params)["changes"];
        for file in [&parser, &scanner] {
            let renamed = file.edited(&changes[&file.uri]);
            assert_eq!(renamed, file.text.replace("NUMBER", "DIGITS"));
        }
    }
}

#[test]
fn a_lens_and_the_code_actions_open_views() {
    let mut client = Client::start(&[]);
    let grammar = client.open("a.grammar", EXPRESSIONS);

    let mut lenses = client.request("textDocument/codeLens", grammar.whole());
    let command = lenses[0]["command"].take();
    let offered = client.capabilities["executeCommandProvider"]["commands"].clone();
    assert!(offered.as_array().unwrap().contains(&command["command"]));

    let answer = client.request("workspace/executeCommand", command);
    assert!(answer["summary"].is_object(), "{answer}");

    let start = grammar.position("F →");
    let selection =
        json!({ "range": { "start": start, "end": start }, "context": { "diagnostics": [] } });
    let actions = client.request("textDocument/codeAction", with(grammar.whole(), selection));
    let titles = field_of_each(&actions, "title");
    assert!(
        titles.iter().any(|title| title.starts_with("Show slr")),
        "{titles:?}"
    );
}

#[test]
fn the_settings_turn_a_conflict_off() {
    let ambiguous = PARSER.replace("%left '+'\n", "");
    let settings = "warnings = { conflict = \"off\" }";
    let mut client = Client::start(&[("quiet/glassc.toml", settings)]);

    let usual = client.open("a.y", &ambiguous);
    assert_eq!(client.diagnostics(&usual)[0]["code"], "conflict");

    let quiet = client.open("quiet/a.y", &ambiguous);
    assert_eq!(client.marks(&quiet), [""; 0]);
}

/// A panic would be an `InternalError`.
#[test]
fn every_request_is_answered_while_a_file_is_typed() {
    let mut client = Client::start(&[("a.y", PARSER), ("a.l", SCANNER)]);

    for (name, text) in [
        ("a.y", PARSER),
        ("a.l", SCANNER),
        ("b.grammar", EXPRESSIONS),
    ] {
        let mut document = client.open(name, "");
        let views = client.request("glassc/views", document.whole());

        for piece in text.split_inclusive([' ', '\n', '[', '$', '\'']) {
            let end = document.text.len();
            client.insert(&mut document, end, piece);
            ask_everything(&mut client, &document, &views);
        }
    }
}

fn ask_everything(client: &mut Client, document: &Document, views: &Value) {
    let cursor = document.position_of(document.text.len());
    let params = json!({
        "position": cursor,
        "positions": [cursor],
        "range": { "start": cursor, "end": cursor },
        "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1 },
    });
    let params = with(document.whole(), params);

    let methods = "hover definition references documentHighlight completion documentSymbol \
        foldingRange selectionRange semanticTokens/full codeLens codeAction inlayHint";
    for method in methods.split_whitespace() {
        client.request(&format!("textDocument/{method}"), params.clone());
    }

    for name in field_of_each(views, "name") {
        client.request("glassc/view", with(params.clone(), json!({ "view": name })));
    }

    let diagnostics = client.diagnostics(document);
    assert!(
        diagnostics.iter().all(|found| found["code"].is_string()),
        "{diagnostics:?}"
    );
}
