//! Types programs letter by letter, and asks for every feature at the cursor.

mod suggestions;

use serde_json::{Value, json};

use crate::support::lsp::{Client, Document, with};

const SYSY: &str = "\
const int N = 2; float v[N][2] = {{1}};
int f(int a[], int n) { // 中😀
  int s = 0;
  while (n > 0) { s = s + a[n]; n = n - 1; }
  if (!s) return getint(); else putf(\"%d\", s);
}
";
const C: &str = "\
#define AT(p) (p)->x
typedef struct s { int x:3; } S;
static int f(S *p, ...) {
  S q = { .x = 1 };
  for (;;) if (AT(p) ? q.x : f(&q)) goto e;
e: return sizeof(S);
}
";

const METHODS: &str = "hover definition declaration typeDefinition references documentHighlight documentSymbol \
    prepareCallHierarchy foldingRange selectionRange semanticTokens/full codeLens completion signatureHelp \
    prepareRename rename codeAction inlayHint formatting rangeFormatting";

/// Checks each position in an answer, but for those in other files.
fn assert_inside(document: &Document, answer: &Value) {
    match answer {
        Value::Object(fields) if fields.get("uri").is_some_and(|uri| *uri != document.uri) => {}
        Value::Object(fields) if fields.contains_key("character") => {
            let line = document
                .text
                .split('\n')
                .nth(fields["line"].as_u64().unwrap() as usize);
            let fits = line.is_some_and(|line| {
                fields["character"].as_u64() <= Some(line.encode_utf16().count() as u64)
            });
            assert!(fits, "{answer} is outside\n{}", document.text);
        }
        Value::Object(fields) => fields
            .values()
            .for_each(|field| assert_inside(document, field)),
        Value::Array(items) => items.iter().for_each(|item| assert_inside(document, item)),
        _ => {}
    }
}

fn ask_everything(client: &mut Client, document: &Document, start: usize, cursor: usize) {
    let (start, position) = (document.position_of(start), document.position_of(cursor));
    let params = with(
        document.whole(),
        json!({
            "position": position, "positions": [position], "range": { "start": start, "end": position }, "newName": "renamed",
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
            "options": { "tabSize": 2, "insertSpaces": true }, "view": "asm",
        }),
    );
    let methods = METHODS
        .split_whitespace()
        .map(|method| format!("textDocument/{method}"))
        .chain(["glassc/view".into()]);
    for (method, id) in methods
        .map(|method| (method.clone(), client.ask(&method, params.clone())))
        .collect::<Vec<_>>()
    {
        match client.answer(id) {
            Ok(answer) => assert_inside(document, &answer),
            Err(error) => assert!(
                error["code"] == -32803,
                "{method}: {error} in\n{}",
                document.text
            ),
        }
    }
    let found = client.diagnostics(document);
    assert!(
        found
            .iter()
            .all(|diagnostic| diagnostic["code"].is_string()),
        "{found:?} in\n{}",
        document.text
    );
    assert_inside(document, &found.into());
}

/// The lines are typed in a random order, so there is often code after the cursor.
fn type_in(name: &str, program: &str, seed: u64) {
    let (mut client, mut random) = (Client::start(&[]), fastrand::Rng::with_seed(seed));
    let (mut document, lines) = (
        client.open(name, ""),
        program.split_inclusive('\n').collect::<Vec<_>>(),
    );
    let (mut order, mut typed) = ((0..lines.len()).collect::<Vec<_>>(), vec![0; lines.len()]);
    random.shuffle(&mut order[2..]);
    for line in order {
        let start: usize = typed[..line].iter().sum();
        client.insert(&mut document, start, "\n");
        for (offset, letter) in lines[line].trim_end().char_indices() {
            client.insert(&mut document, start + offset, &letter.to_string());
            let cursor = start + offset + letter.len_utf8();
            ask_everything(
                &mut client,
                &document,
                document
                    .text
                    .floor_char_boundary(random.usize(start..=cursor)),
                cursor,
            );
        }
        typed[line] = lines[line].len();
    }
    assert_eq!(document.text, program);
}

#[test]
fn sysy_can_be_typed() {
    type_in("a.sy", SYSY, 1);
}

#[test]
fn c_can_be_typed() {
    type_in("a.c", C, 2);
}
