//! The views of the tree IR, and the examples of `docs/tree-ir.md`. The tests that run its stages
//! are in `backend/src/tree`.

use serde_json::json;

use crate::support::lsp::Client;
use crate::support::{Folder, Outcome, has_tools, manual};

#[test]
fn the_manual_has_real_output() {
    manual::check_page("tree-ir.md");
}

#[test]
fn a_line_leads_to_its_own_piece_of_the_source() {
    let mut client = Client::start(&[]);
    let text = "int total;\nint f(int n) { return total + getint() / n; }\n";
    let document = client.open("a.sy", text);

    for (view, start, source) in [
        ("canonical", "lift", "getint()"),
        ("canonical", "save", "total"),
        ("tiles", "divw", "getint() / n"),
    ] {
        let request = json!({ "textDocument": { "uri": document.uri }, "view": view });
        let answer = client.request("glassc/view", request);

        let mut lines = answer["text"].as_str().unwrap().lines();
        let line = lines.position(|line| line.trim_start().starts_with(start));
        assert_eq!(document.slice(&answer["sources"][line.unwrap()]), source);
    }
}

#[test]
fn a_refused_function_does_not_hide_the_others() {
    let text = "int f(int n) {\n    int a[n];\n    return 0;\n}\nint g(void) { return 1; }\n";
    let folder = Folder::with(&[("a.c", text)]);
    let reason = "line 2: this view cannot express an array of variable length";

    let whole = folder.glassc("show traces a.c").success();
    assert!(whole.starts_with(&format!("# {reason}\n\nfunction g()\n")));

    let alone = folder.glassc("show traces a.c --function f");
    assert!(alone.status == Some(1) && alone.stderr.contains(reason));
}

#[test]
fn a_long_sum_is_cut_into_pieces() {
    let text = format!("int f(int n) {{ return n{}; }}", " + n".repeat(5000));
    let folder = Folder::with(&[("a.c", &text)]);

    let shown = folder.glassc("show tiles a.c").success();
    assert_eq!(shown.matches("addw").count(), 5000);
}

#[test]
fn a_tree_that_is_too_deep_is_refused() {
    let nest = |depth| format!("int f(int n) {{ return {}n; }}", "~".repeat(depth));
    let folder = Folder::with(&[("deep.c", &nest(1990)), ("deeper.c", &nest(2010))]);

    let shown = folder.glassc("show tiles deep.c").success();
    assert_eq!(shown.matches("xori").count(), 1990);

    let refused = folder.glassc("show tiles deeper.c");
    assert!(refused.stderr.contains("more than 2000 levels deep"));
}

#[test]
fn other_tools_read_the_outlines_of_tiles() {
    if !has_tools(&["dot", "rsvg-convert"]) {
        return;
    }
    let text = "int f(int *p) { return p[1] * 100; }\nvoid g(int *p) { *p = 1; }";
    let folder = Folder::with(&[("a.c", text)]);

    for (format, outline, tool, argument) in [
        ("dot", "penwidth=4", "dot", "-Tsvg"),
        ("svg", "class=\"group\"", "rsvg-convert", "--width=20"),
    ] {
        let command = format!("show tiles a.c --format {format}");
        let picture = folder.glassc(&command).success();
        assert!(picture.contains(outline));

        let read = Outcome::of(folder.command(tool).arg(argument), picture.as_bytes());
        assert_eq!((read.status, read.stderr.as_str()), (Some(0), ""));
    }
}
