//! Inlay hints, and what hover says of a variable.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::lsp::{Client, Document};

const KINDS: [&str; 7] = [
    "locations",
    "functions",
    "parameters",
    "constants",
    "remarks",
    "conversions",
    "live",
];

/// The text as an editor shows it, with each hint between `‹` and `›`.
pub(crate) fn shown(client: &mut Client, document: &Document, parameters: Value) -> String {
    let edit = |hint: &Value| {
        let [left, right] =
            ["paddingLeft", "paddingRight"].map(|side| if hint[side] == true { " " } else { "" });
        let text = format!("{left}‹{}›{right}", hint["label"].as_str().unwrap());
        json!({ "range": { "start": hint["position"], "end": hint["position"] }, "newText": text })
    };
    document.edited(
        &client
            .request("textDocument/inlayHint", parameters)
            .as_array()
            .unwrap()
            .iter()
            .map(edit)
            .collect(),
    )
}

/// The inverse of [`shown`]. A parameter's name has its padding after it, a cast has none, and the rest before.
pub(crate) fn without_hints(marked: &str) -> String {
    let mut plain = marked.to_owned();
    while let Some((start, end)) = plain.find('‹').zip(plain.find('›')) {
        let label = &plain[start + '‹'.len_utf8()..end];
        let (is_name, is_cast) = (label.ends_with(':'), label.starts_with(['(', ')']));
        plain.replace_range(
            start - usize::from(!is_name && !is_cast)..end + '›'.len_utf8() + usize::from(is_name),
            "",
        );
    }
    plain
}

fn with_only(kind: &str, opt: u8) -> Client {
    let hints: serde_json::Map<_, _> = KINDS
        .iter()
        .map(|&it| (it.into(), (it == kind).into()))
        .collect();
    Client::start_with(
        &[],
        json!({ "initializationOptions": { "hints": hints, "opt": opt } }),
    )
}

/// `marked` without its hints gets exactly those.
#[track_caller]
fn check(kind: &str, name: &str, marked: &str) {
    let mut client = with_only(kind, 1);
    let document = client.open(name, &without_hints(marked));
    assert_eq!(shown(&mut client, &document, document.whole()), marked);
}

#[test]
fn parameter_names() {
    check(
        "parameters",
        "a.c",
        "#include <stdlib.h>
         #define ONE 1
         #define TWICE(x) copy(x, x)
         struct text { int size; };
         int copy(int size, int _mode), unnamed(int), (*call)(int first);
         void f(struct text *p, int max_size, int mode, int sizes) {
             copy(‹size:› 1, ‹_mode:› ONE); copy(p->size, mode); copy(max_size - 1, ‹_mode:› mode + sizes);
             copy(‹size:› sizes, ‹_mode:› unnamed(2)); call(‹first:› abs(-1)); TWICE(3);
             calloc(‹count:› 2, ‹size:› 4);
         }",
    );
    check(
        "parameters",
        "a.sy",
        "int main() { int b[2] = {}; putint(1); putarray(‹n:› 2, ‹a:› b); return 0; }",
    );
}

#[test]
fn constant_values() {
    check(
        "constants",
        "a.sy",
        "const int N = 4, M = N * 2 + 1 ‹= 9›, T[2] = {-1, 7};
         int g[N + M ‹= 13›];
         int f(int x) { int a[N * N ‹= 16›]; a[0] = x + N * (M - 1) ‹= 32›; return T[1] ‹= 7› * x + 1.0 / 4 ‹= 0.25› + -N; }",
    );
    check(
        "constants",
        "a.c",
        "#define N (2 * 5)
         #define SUM 1 + 2
         #define SCALED(x) x * (3 + 4)
         enum { A ‹= 0›, B = 5, C ‹= 6›, D = B << 1 ‹= 10› };
         long f(int x) { x = N; x = N * N ‹= 100›; x = x + SUM * 3; x = SCALED(x); x = (char)1; return sizeof x ‹= 4›; }",
    );
}

#[test]
fn implicit_conversions() {
    check(
        "conversions",
        "a.c",
        "int f(int i, float x, char c) {
             long n = 0; x = ‹(float)›1; x = x * ‹(float)›i; x = ‹(float)(›i + ‹(int)›c‹)›; x = ‹(float)›(i + 1);
             c++; x += ‹(float)›i; n = (long)i; return ‹(int)›x;
         }",
    );
}

#[test]
fn an_increment_is_no_constant() {
    check(
        "constants",
        "a.c",
        "void f(int i, int *p) { p[i++] = --i; (*p)++; i += 2 * 3 ‹= 6›; }",
    );
}

#[test]
fn live_hints_stand_after_whole_statements() {
    check(
        "live",
        "a.c",
        "struct point { int x, y; };
        int f(int n) {
            int row[3] = {1, 2, 3}; ‹live {n}›
            struct point p = { .x = n, .y = (n + 1) }; ‹live {n}›
            int a = (n), b = a * 2 ; ‹live {n, b}›
            int cells[n], *first = (int[]){ b }; ‹live {n, first}›
            int c = ({ int d = *first; d + 1; }); ‹live {n, c}›
            for (int i = 0; i < n; i++) c += row[i]; ‹live {n, c, i}›
            return c + p.x;
        }",
    );
}

#[test]
fn live_variables() {
    check(
        "live",
        "a.sy",
        "int f(int n) { int s = 0; ‹live {n, s}› while (n) { s = s + n; ‹live {n, s}› n = n - 1; ‹live {n, s}› }
             putint(s); ‹live {}› return 0; }",
    );
}

#[test]
fn the_optimisers_remarks() {
    let text = "int f(int n, int k) { int s = 0; while (s < n) {\n s = s + getint() * (n * k); ‹hoisted out of the loop›\n } return s; }";
    check("remarks", "a.sy", text);
    let mut client = with_only("remarks", 0);
    let document = client.open("a.sy", &without_hints(text));
    assert_eq!(
        shown(&mut client, &document, document.whole()),
        document.text
    );
}

#[test]
fn locations_and_costs() {
    check(
        "locations",
        "a.sy",
        "float f(int n ‹→ a0›, float x ‹→ fa0›, int y ‹→ optimised out›) { return n + x; }",
    );
    check(
        "locations",
        "a.sy",
        "void f() { const int N = 4; int a[N] ‹→ sp+8›; getarray(a); }",
    );
    check(
        "functions",
        "a.sy",
        "int f(int n) { ‹1 instruction, no frame›\n return n; }\nint g() { return m; }",
    );
}

#[test]
fn a_nested_function_has_hints_of_its_own() {
    let program = "\
int f(int n, int m) {
    int g(int k) {
        k += n;
        return k;
    }
    m = g(m);
    return m + 1;
}
";
    let mut texts = String::new();
    for kind in ["locations", "functions", "live", "parameters"] {
        let mut client = with_only(kind, 0);
        let document = client.open("a.c", program);
        let text = shown(&mut client, &document, document.whole());
        texts.extend(text.split_inclusive('\n').filter(|line| line.contains('‹')));
    }
    expect![[r#"
        int f(int n ‹→ sp+4›, int m ‹→ a1›) {
            int g(int k ‹→ a1›) {
        int f(int n, int m) { ‹10 instructions, 16-byte frame›
            int g(int k) { ‹7 instructions, 16-byte frame›
                k += n; ‹live {k}›
            m = g(m); ‹live {m}›
            m = g(‹k:› m);
    "#]]
    .assert_eq(&texts);
}

#[test]
fn locations_are_those_of_the_assembly() {
    let names: Vec<_> = (0..14).map(|number| format!("v{number}")).collect();
    let reads: String = names
        .iter()
        .map(|name| format!("int {name} = getint();\n"))
        .collect();
    let mut client = Client::start(&[]);
    let document = client.open(
        "a.sy",
        &format!(
            "int f() {{\n{reads}putch(10); return {}; }}",
            names.join(" * ")
        ),
    );
    let text = shown(&mut client, &document, document.whole());
    let assembly = client.request(
        "glassc/view",
        json!({ "textDocument": { "uri": document.uri }, "view": "asm" }),
    );
    let assembly = assembly["text"]
        .as_str()
        .unwrap()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");

    let labels: Vec<_> = text.split(['‹', '›']).skip(1).step_by(2).collect();
    assert!(labels[0].ends_with("2 spills"), "{text}");
    let moves = labels[1..]
        .iter()
        .map(|label| label.strip_prefix("→ ").unwrap())
        .map(|label| match label.strip_prefix("spilled to sp+") {
            Some(offset) => format!("sw a0, {offset}(sp)"),
            None => format!("mv {label}, a0"),
        });
    let after_reads: Vec<_> = assembly.split("call getint ").skip(1).collect();
    assert_eq!(after_reads.len(), names.len());
    after_reads
        .iter()
        .zip(moves)
        .for_each(|(code, expected)| assert!(code.starts_with(&expected), "{text}\n{assembly}"));
}

#[test]
fn only_the_range_gets_hints_and_they_follow_the_settings() {
    let mut client = with_only("constants", 1);
    let document = client.open(
        "a.sy",
        "int a = 1 + 1;\nint f() { return 2 + 2; }\nint b = 3 + 3;",
    );
    let mut parameters = document.whole();
    parameters["range"] =
        json!({ "start": document.position("int f"), "end": document.position("int b") });
    assert_eq!(
        shown(&mut client, &document, parameters.clone()),
        document.text.replace("2 + 2", "2 + 2 ‹= 4›")
    );

    let hints = json!({ "constants": false, "functions": false, "remarks": false });
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "glassc": { "hints": hints } } }),
    );
    assert_eq!(shown(&mut client, &document, parameters), document.text);
}

fn hover(text: &str, marked: &str) -> String {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", text);
    client.request("textDocument/hover", document.at(marked))["contents"]["value"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn hover_tells_location_value_and_definitions() {
    let text = "int f(int n) {\n  int x, k = 2;\n  if (n) x = getint();\n  if (n > k) x = k * 3;\n  return x;\n}";
    expect![[r#"
        ```c
        int x
        ```

        Local variable

        Location at -O1: `a0`

        Definitions that reach here:
        ```c
        3: if (n) x = getint();
        4: if (n > k) x = k * 3;
        ```

        A path without an assignment reaches here too."#]]
    .assert_eq(&hover(text, "return |x"));
    assert!(hover(text, "|k * 3").contains("Value here: `2`"));
}

#[test]
fn hover_does_not_compile_a_huge_function() {
    let text = format!("int f(int n) {{ {} return n; }}", "n = n * n;".repeat(1000));
    assert!(hover(&text, "return |n").contains("too large to compile for a hover"));
}
