//! What holds for every view, and the examples of `docs/views.md`. `UPDATE_EXPECT=1` rewrites those.

use serde_json::{Value, json};

use super::hints::shown;
use crate::support::lsp::{Client, with};
use crate::support::{Folder, has_tools, manual, repository};

const SYSY: &str = "const int N = 3; int g[N][2] = {1, 2};
int pick(int a[][2], int n) { if (n > 0 && a[n][0] || !n) return a[n][1]; return -1; }
void idle() { while (1) {} }
int main() { int i = 0, s = 0; while (i < N) { s = s + pick(g, i); if (s > 9) break; i = i + 1; } putint(s); return 0; }";

/// With a loop that has two entries, a jump table, and text that XML and DOT must escape.
const C: &str = r#"#include <stdio.h>
struct pair { char tag; double value; };
double tangle(int n, struct pair p) { double 和 = p.value; if (n) goto in; for (; n < 9; n++) { 和 *= 2; in: 和 += n; } return 和; }
int last(const int *a, int n) { return n ? a[n - 1] : -1; }
int main(void) {
    switch (getchar()) { case 0: puts("<a&\"b\">"); case 1: case 2: return 1; case 3: return 7; case 4: break; case 5: return 2; }
    return tangle(1, (struct pair){'<', 1.5});
}"#;

fn views(client: &mut Client) -> Vec<(String, bool)> {
    let all = client.request("glassc/views", Value::Null);
    all.as_array()
        .unwrap()
        .iter()
        .map(|it| (it["name"].as_str().unwrap().into(), it["graph"] == true))
        .collect()
}

#[test]
fn every_view_leads_back_to_the_source_and_is_what_the_command_prints() {
    let mut client = Client::start(&[("a.sy", SYSY), ("a.c", C)]);
    for (file, text) in [("a.sy", SYSY), ("a.c", C)] {
        let document = client.open(file, text);
        for (view, is_graph) in views(&mut client) {
            let answer = client.request(
                "glassc/view",
                json!({ "textDocument": { "uri": document.uri }, "view": view }),
            );
            if file == "a.c"
                && ["koopa", "llvm", "stack", "eeyore", "tigger"].contains(&view.as_str())
            {
                continue;
            }
            let (lines, sources) = (
                answer["text"].as_str().unwrap(),
                answer["sources"].as_array().unwrap(),
            );
            assert_eq!(
                client
                    .folder
                    .glassc(&format!("show {view} {file}"))
                    .success(),
                lines
            );
            assert_eq!(
                (&answer["problem"], sources.len()),
                (&Value::Null, lines.lines().count()),
                "{view}"
            );
            let marked: Vec<_> = sources
                .iter()
                .filter(|it| !it.is_null())
                .map(|range| document.slice(range))
                .collect();
            assert!(
                marked.iter().any(|text| !text.is_empty()),
                "{view} has no sources"
            );
            let nodes = answer["nodes"].as_array().map_or(&[][..], |nodes| nodes);
            assert_eq!(!nodes.is_empty(), is_graph, "{view}");
            for edge in nodes
                .iter()
                .flat_map(|node| node["edges"].as_array().unwrap())
            {
                assert!(
                    nodes.iter().any(|node| node["id"] == edge["to"]),
                    "{view}: {edge}"
                );
            }
        }
    }
}

#[test]
fn other_tools_read_the_pictures() {
    if !has_tools(&["dot", "rsvg-convert"]) {
        return;
    }
    let folder = Folder::with(&[("a.c", C)]);
    for view in [
        "cfg --overlay live",
        "dominators",
        "available",
        "interference --registers 2",
    ] {
        for (format, tool, argument) in [
            ("dot", "dot", "-Tcanon"),
            ("svg", "rsvg-convert", "--width=20"),
        ] {
            let picture = folder
                .glassc(&format!("show {view} a.c --format {format}"))
                .success();
            let read =
                crate::support::Outcome::of(folder.command(tool).arg(argument), picture.as_bytes());
            assert_eq!(
                (read.status, read.stderr.as_str()),
                (Some(0), ""),
                "{view} as {format}"
            );
        }
    }
}

#[test]
fn a_graph_that_is_too_large_is_given_as_text() {
    let text = format!(
        "int f(int n) {{ {} return n; }}",
        "if (getint()) n = n * n;".repeat(300)
    );
    let folder = Folder::with(&[("a.sy", &text)]);
    let outcome = folder.glassc("show cfg a.sy -O0 --format svg");
    assert_eq!(
        outcome.stderr,
        "note: the graph is too large to draw: it has 601 nodes, and the limit is 500; this is its text form\n"
    );
    assert_eq!(
        outcome.success(),
        folder.glassc("show cfg a.sy -O0").success()
    );
}

#[test]
fn a_view_says_which_stage_it_shows() {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", SYSY);
    let mut ask = |more| client.request("glassc/view", with(document.at("pick(int"), more));
    let last = ask(json!({ "view": "cfg" }))["passes"]
        .as_array()
        .unwrap()
        .last()
        .unwrap()
        .as_str()
        .unwrap()
        .to_owned();
    for (more, stage) in [
        (json!({ "view": "cfg" }), "at -O1".to_owned()),
        (json!({ "view": "cfg", "opt": 0 }), "unoptimised".into()),
        (json!({ "view": "live" }), "unoptimised".into()),
        (
            json!({ "view": "live", "pass": last }),
            format!("after {last}"),
        ),
    ] {
        let answer = ask(more);
        assert!(
            answer["text"]
                .as_str()
                .unwrap()
                .lines()
                .next()
                .unwrap()
                .ends_with(&stage),
            "{answer}"
        );
    }
}

#[test]
fn the_manual_has_real_output() {
    let settings = json!({ "hints": { "conversions": true, "live": true } });
    let mut client = Client::start_with(&[], json!({ "initializationOptions": settings }));

    manual::rewrite_page("views.md", |language, text| {
        if language != "hints" {
            return manual::run_block(language, text, &client.folder);
        }
        let document = client.open("hints.sy", &super::hints::without_hints(text));
        Some(shown(&mut client, &document, document.whole()))
    });
}

#[test]
fn the_manual_has_an_example_of_every_view() {
    let entries = repository("docs").read_dir().unwrap();
    let pages = entries.filter_map(|entry| std::fs::read_to_string(entry.unwrap().path()).ok());
    let manual: String = pages.collect();

    for (view, _) in views(&mut Client::start(&[])) {
        assert!(manual.contains(&format!("$ glassc show {view} ")), "{view}");
    }
}
