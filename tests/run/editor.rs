//! Runs that an editor starts.

use std::io::Read;
use std::process::{Command, Stdio};

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::Outcome;
use crate::support::lsp::{Client, Document, with};

const PROGRAM: &str = "int share(int whole, int parts) {
    return whole / parts;
}
int never() {
    return 1;
}
int main() {
    int n = getint(), i = 0, sum = 0;
    while (i < 1200) {
        if (i % 3 == 0) {
            sum = sum + i;
        }
        i = i + 1;
    }
    return share(sum, n);
}
";

pub(super) fn command(client: &mut Client, document: &Document, more: Value) -> Command {
    let launch = client.request("glassc/run", with(document.whole(), more));
    let mut words = launch["command"]
        .as_array()
        .unwrap()
        .iter()
        .map(|word| word.as_str().unwrap());
    let mut command = client.folder.command(words.next().unwrap());
    command.args(words);
    command
}

fn opened(files: &[(&str, &str)], text: &str) -> (Client, Document) {
    let mut client = Client::start(files);
    let document = client.open("a.sy", text);
    client.diagnostics(&document);
    (client, document)
}

fn block_titles(client: &mut Client, document: &Document) -> String {
    let view = client.request(
        "glassc/view",
        with(
            document.at("main"),
            json!({ "view": "cfg", "pass": "lower" }),
        ),
    );
    let titles = view["text"]
        .as_str()
        .unwrap()
        .lines()
        .filter(|line| line.contains('┌'));
    titles
        .map(|line| line.trim_matches([' ', '┌', '─', '┐']).to_owned() + "\n")
        .collect()
}

/// The text with the count of each line after it.
pub(crate) fn counted(client: &mut Client, document: &Document) -> String {
    let hints = client.request("textDocument/inlayHint", document.whole());
    let counts = hints
        .as_array()
        .unwrap()
        .iter()
        .filter(|hint| hint["label"].as_str().unwrap().ends_with('×'));
    let edit = |hint: &Value| {
        let range = json!({ "start": hint["position"], "end": hint["position"] });
        json!({ "range": range, "newText": format!("  {}", hint["label"].as_str().unwrap()) })
    };
    document.edited(&counts.map(edit).collect())
}

/// Runs the document's program to its end.
pub(crate) fn run(client: &mut Client, document: &Document, more: Value) -> Outcome {
    let outcome = Outcome::of(&mut command(client, document, more), b"");
    client.request("glassc/runFinished", document.whole());
    outcome
}

#[test]
fn input_comes_from_the_file_beside_the_buffer_or_from_the_terminal() {
    let (mut client, document) = opened(&[("a.in", "5")], "int main() { return getint(); }");
    for (input, status) in [(json!(null), 5), (json!("file"), 5), (json!("terminal"), 6)] {
        let outcome = Outcome::of(
            &mut command(&mut client, &document, json!({ "input": input })),
            b"6",
        );
        assert_eq!(
            (outcome.status, outcome.stderr),
            (Some(status), format!("\n[exit status {status}]\n"))
        );
    }
    let other = client.open("b.sy", "int main() { return 0; }");
    assert!(
        client
            .try_request(
                "glassc/run",
                with(other.whole(), json!({ "input": "file" }))
            )
            .is_err()
    );
}

#[test]
fn a_fault_is_a_diagnostic_until_the_next_edit() {
    let (mut client, mut document) = opened(&[], PROGRAM);
    assert_eq!(
        Outcome::of(&mut command(&mut client, &document, json!({})), b"0").status,
        Some(134)
    );
    let answer = client.request("glassc/runFinished", document.whole());
    assert_eq!(
        answer,
        json!({ "counted": true, "error": "division by zero" })
    );
    let fault = client.diagnostics(&document).pop().unwrap();
    assert_eq!(
        (&fault["code"], document.slice(&fault["range"])),
        (&json!("division-by-zero"), "whole / parts")
    );
    assert_eq!(
        document.slice(&fault["relatedInformation"][0]["location"]["range"]),
        "share(sum, n)"
    );

    client.replace(&mut document, "1200", "12");
    assert!(
        client
            .diagnostics(&document)
            .iter()
            .all(|diagnostic| diagnostic["source"] != "glassc run")
    );
    assert_eq!(
        client.request("glassc/runFinished", document.whole()),
        json!({ "counted": false, "error": null })
    );
}

#[test]
fn counts_are_hints_at_the_ends_of_lines_until_the_next_edit() {
    let (mut client, mut document) = opened(&[], PROGRAM);
    Outcome::of(&mut command(&mut client, &document, json!({})), b"1");
    client.request("glassc/runFinished", document.whole());
    expect![[r#"
        int share(int whole, int parts) {  1×
            return whole / parts;  1×
        }
        int never() {  0×
            return 1;  0×
        }
        int main() {  1×
            int n = getint(), i = 0, sum = 0;  1×
            while (i < 1200) {  1,201×
                if (i % 3 == 0) {  1,200×
                    sum = sum + i;  400×
                }
                i = i + 1;  1,200×
            }
            return share(sum, n);  1×
        }
    "#]]
    .assert_eq(&counted(&mut client, &document));
    client.replace(&mut document, "1200", "12");
    assert_eq!(counted(&mut client, &document), document.text);
}

#[test]
fn counts_heat_the_flow_graph_until_the_next_edit() {
    let (mut client, mut document) = opened(&[], PROGRAM);
    Outcome::of(&mut command(&mut client, &document, json!({})), b"1");
    client.request("glassc/runFinished", document.whole());
    expect![[r#"
        B0 (entry) 1×
        B1 (loop header) 1,201× ← B0, B4
        B2 1,200×
        B3 400×
        B4 1,200× ← B2, B3
        B5 1×
    "#]]
    .assert_eq(&block_titles(&mut client, &document));
    let picture = with(
        document.at("main"),
        json!({ "view": "cfg", "format": "svg" }),
    );
    let is_hot = |client: &mut Client| {
        client.request("glassc/view", picture.clone())["text"]
            .to_string()
            .contains("#ff5a1f")
    };
    assert!(is_hot(&mut client));
    client.replace(&mut document, "1200", "12");
    assert!(!is_hot(&mut client) && !block_titles(&mut client, &document).contains('×'));
}

#[test]
fn an_endless_loop_leaves_the_server_free_and_is_counted_when_killed() {
    let text = "int main() {\n    int i = 0;\n    while (1) {\n        i = i + 1;\n        if (i == 100000) putch(33);\n    }\n}";
    let (mut client, document) = opened(&[], text);
    let mut child = command(&mut client, &document, json!({}))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert!(
        !client
            .request("textDocument/hover", document.at("main"))
            .is_null()
    );
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(
        client.request("glassc/runFinished", document.whole()),
        json!({ "counted": true, "error": null })
    );
    assert!(counted(&mut client, &document).contains("int i = 0;  ≈1×"));
}

/// Starts the run, waits for its first byte, and ends it as an editor's Stop does.
#[cfg(unix)]
fn stop_after_first_byte(client: &mut Client, document: &Document) -> Vec<u8> {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{Pid, Signal, kill_process};

    let mut command = command(client, document, json!({}));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdout = child.stdout.take().unwrap();
    let mut output = vec![0];
    stdout.read_exact(&mut output).unwrap();

    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    stdout.read_to_end(&mut output).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    client.request("glassc/runFinished", document.whole());
    output
}

#[test]
#[cfg(unix)]
fn counts_after_a_stop_are_exact() {
    let (mut client, document) =
        opened(&[], "int main() {\n    while (1)\n        putch(33);\n}\n");
    let printed = stop_after_first_byte(&mut client, &document).len();

    let counts = counted(&mut client, &document).replace(',', "");
    assert!(
        counts.contains(&format!("putch(33);  {printed}×")),
        "{printed}\n{counts}"
    );
}

#[test]
#[cfg(unix)]
fn a_stop_during_a_wait_for_input_runs_nothing_more() {
    let text = "int main() {\n    putch(63); int n = getint();\n    putint(n);\n    return 0;\n}\n";
    let (mut client, document) = opened(&[], text);

    assert_eq!(stop_after_first_byte(&mut client, &document), b"?");
    expect![[r#"
        int main() {  1×
            putch(63); int n = getint();  1×
            putint(n);  0×
            return 0;  0×
        }
    "#]]
    .assert_eq(&counted(&mut client, &document));
}

#[test]
fn lines_beyond_a_fault_have_not_run() {
    let text = "int share(int parts) {
    int each = 6 / parts;
    return each;
}
int main() {
    int parts = 2;
    while (parts > -5) {
        putint(share(parts));
        parts = parts - 1;
    }
    return 0;
}
";
    let (mut client, document) = opened(&[], text);
    let outcome = run(&mut client, &document, json!({ "mergeOutput": true }));

    assert!(
        outcome.stdout.starts_with("36\nerror[division-by-zero]"),
        "{outcome:?}"
    );
    expect![[r#"
        int share(int parts) {  3×
            int each = 6 / parts;  3×
            return each;  2×
        }
        int main() {  1×
            int parts = 2;  1×
            while (parts > -5) {  3×
                putint(share(parts));  3×
                parts = parts - 1;  2×
            }
            return 0;  0×
        }
    "#]]
    .assert_eq(&counted(&mut client, &document));
}

#[test]
fn counts_follow_longjmp_and_exit() {
    let text = "#include <setjmp.h>
#include <stdlib.h>
jmp_buf back;
int jumps;
void leave(void) { if (++jumps < 3) longjmp(back, 1); else exit(0); }
int main(void) {
    setjmp(back);
    leave();
    jumps = 0;
    return 1;
}
";
    let mut client = Client::start(&[]);
    let document = client.open("a.c", text);
    run(&mut client, &document, json!({}));

    let counts = counted(&mut client, &document);
    assert!(
        counts.contains("leave();  3×\n    jumps = 0;  0×\n"),
        "{counts}"
    );
}

#[test]
fn an_unsaved_input_file_is_used() {
    let (mut client, document) = opened(&[("a.in", "5")], "int main() { return getint(); }");
    let unsaved = json!({ "unsaved": [{ "uri": client.uri("a.in"), "text": "6" }] });
    assert_eq!(run(&mut client, &document, unsaved).status, Some(6));

    client.open_uri(&client.uri("a.in"), "plaintext", "7");
    assert_eq!(run(&mut client, &document, json!({})).status, Some(7));
}
