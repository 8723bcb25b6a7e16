//! Programs of several files, on the command line and in an editor.

use expect_test::expect;
use serde_json::{Value, json};

use super::editor::{counted, run};
use crate::support::Folder;
use crate::support::lsp::{Client, Document};
use crate::support::qemu::{RV32, RV64};

const MAIN: &str = "#include \"share.h\"
static int own(void) { static int calls; return ++calls; }
int main(void) {
    own();
    return share(twice(total), PARTS) + own();
}
";
const HEADER: &str = "#define PARTS 2
extern int total;
int share(int whole, int parts);
static inline int twice(int n) { return 2 * n; }
";
const SHARE: &str = "#include \"share.h\"
int total = 20;
static int own(void) { static int calls = 100; return ++calls; }
int share(int whole, int parts) {
    return whole / parts + own() + twice(0);
}
";
const PROGRAM: [(&str, &str); 3] = [("main.c", MAIN), ("share.h", HEADER), ("share.c", SHARE)];
const STATUS: Option<i32> = Some(20 + 101 + 2);

#[test]
fn the_files_are_linked_and_keep_their_static_names() {
    let folder = Folder::with(&PROGRAM);
    assert_eq!(folder.glassc("run main.c share.c").status, STATUS);
    assert_eq!(folder.glassc("run share.c main.c").status, STATUS);

    for machine in [RV64, RV32] {
        if machine.is_installed() {
            let call = format!("run --qemu --target {} main.c share.c", machine.target);
            assert_eq!(folder.glassc(&call).status, STATUS);
        }
    }
}

#[test]
fn a_name_that_is_missing_or_defined_twice_is_refused() {
    let folder = Folder::with(&PROGRAM);
    let alone = folder.glassc("run main.c");
    assert!(
        alone.status == Some(1) && alone.stderr.contains("`glassc run main.c list.c`"),
        "{alone:?}"
    );

    folder.write("more.c", "int total = 1;");
    let twice = folder.glassc("run main.c share.c more.c");
    assert_eq!(
        twice.stderr,
        "error[cannot-run]: `total` is defined in both share.c and more.c\n"
    );
    assert_eq!(twice.status, Some(1));
}

#[test]
fn weak_names_and_alignments_are_honoured() {
    let main = "__attribute__((weak)) int level(void) { return 1; }
        __attribute__((weak, aligned(512))) int hook(void), spare;
        __attribute__((aligned(256))) int entry(void) { return 0; }
        int main(void) { return level() + (hook ? hook() : 0) + (long)entry % 256 + (long)&spare % 512; }";
    let more = "int level(void) { return 2; } int hook(void) { return 10; }";
    let folder = Folder::with(&[("main.c", main), ("more.c", more)]);

    assert_eq!(folder.glassc("run main.c").status, Some(1));
    assert_eq!(folder.glassc("run main.c more.c").status, Some(12));
}

#[test]
fn a_fault_names_the_file_of_each_call() {
    let folder = Folder::with(&PROGRAM);
    folder.write("share.h", HEADER.replace("PARTS 2", "PARTS 0"));

    let errors = folder.glassc("run main.c share.c").stderr;
    assert!(
        errors.ends_with("  in `share` at share.c:5\n  called from `main` at main.c:5\n"),
        "{errors}"
    );
}

/// The files that Run chooses for the first of these, or why it refuses.
fn chosen(files: &[(&str, &str)]) -> String {
    let mut client = Client::start(files);
    let document = client.open(files[0].0, files[0].1);
    match client.try_request("glassc/run", document.whole()) {
        Ok(launch) => {
            let paths = launch["files"].as_array().unwrap().iter();
            let names = paths.map(|path| path.as_str().unwrap().rsplit('/').next().unwrap());
            names.collect::<Vec<_>>().join(" ")
        }
        Err(error) => error["message"].as_str().unwrap().into(),
    }
}

#[test]
fn run_takes_the_files_that_define_what_main_needs() {
    let main = ("main.c", "int f(void); int main(void) { return f(); }");
    let f = "int f(void) { return 1; }";
    let needs_g = ("f.c", "int g(void); int f(void) { return g(); }");
    let g = ("g.c", "int g(void) { return 1; }");
    let other_program = (
        "test.c",
        "int f(void) { return 2; } int main(void) { return f(); }",
    );
    let private = ("own.c", "static int f(void) { return 3; }");

    assert_eq!(
        chosen(&[main, needs_g, g, other_program, private]),
        "main.c f.c g.c"
    );
    assert_eq!(chosen(&[main, other_program]), "main.c");
    assert_eq!(
        chosen(&[main, ("near.c", f), ("old/far.c", f)]),
        "main.c near.c"
    );
    assert_eq!(chosen(&[("a/main.c", main.1), ("b/f.c", f)]), "main.c");
    assert_eq!(
        chosen(&[("a/main.c", main.1), ("b/f.c", f), ("glassc.toml", "")]),
        "main.c f.c"
    );

    assert_eq!(chosen(&[g, main, needs_g, other_program]), "main.c f.c g.c");
    assert!(
        chosen(&[g, main, needs_g, ("two.c", main.1)]).contains("several programs: main.c, two.c")
    );
    assert!(
        chosen(&[main, ("a.c", f), ("b.c", f)]).contains("which belongs to the program: a.c, b.c")
    );
    assert_eq!(
        chosen(&[PROGRAM[0], PROGRAM[1], PROGRAM[2], ("old.c", SHARE)]),
        "main.c share.c"
    );
}

#[test]
fn a_file_replaces_a_library_function_only_if_the_program_declares_that_itself() {
    let own = ("own.c", "int abs(int n) { return 7; }");
    let declared = ("main.c", "int abs(int); int main(void) { return abs(-1); }");
    let included = (
        "main.c",
        "#include <stdlib.h>\nint main(void) { return abs(-1); }",
    );

    assert_eq!(chosen(&[declared, own]), "main.c own.c");
    assert_eq!(chosen(&[included, own]), "main.c");
}

#[test]
fn every_unsaved_text_is_run_and_counted() {
    let mut client = Client::start(&PROGRAM);
    let main = client.open("main.c", MAIN);
    let header = client.open("share.h", &HEADER.replace("PARTS 2", "PARTS 4"));
    let mut share = client.open("share.c", &SHARE.replace("20", "40"));

    assert_eq!(run(&mut client, &main, json!({})).status, STATUS);
    assert!(counted(&mut client, &main).contains("return ++calls; }  2×"));
    assert!(counted(&mut client, &share).contains("return ++calls; }  1×"));
    assert!(counted(&mut client, &header).contains("return 2 * n; }  2×"));

    client.replace(&mut share, "40", "41");
    for document in [main, header, share] {
        assert_eq!(counted(&mut client, &document), document.text);
    }
}

/// Waits for diagnostics with this many faults, and describes those.
fn faults(client: &mut Client, document: &Document, count: usize) -> String {
    loop {
        let mut found = client.diagnostics(document);
        found.retain(|diagnostic| diagnostic["source"] == "glassc run");
        if found.len() == count {
            let describe = |fault: &Value| {
                format!("{}: {}", document.slice(&fault["range"]), fault["message"])
            };
            return found.iter().map(describe).collect();
        }
    }
}

#[test]
fn a_fault_is_shown_in_the_innermost_file_that_is_open() {
    let mut client = Client::start(&PROGRAM);
    let main = client.open("main.c", &MAIN.replace("PARTS", "0"));
    client.diagnostics(&main);
    run(&mut client, &main, json!({}));
    expect![[r#"share(twice(total), 0): "division by zero (at share.c:5)""#]].assert_eq(&faults(
        &mut client,
        &main,
        1,
    ));

    let share = client.open("share.c", SHARE);
    expect![[r#"whole / parts: "division by zero""#]].assert_eq(&faults(&mut client, &share, 1));
    assert_eq!(faults(&mut client, &main, 0), "");
    assert!(counted(&mut client, &share).contains("int parts) {  1×"));
}

#[test]
fn results_stay_when_an_opened_header_finds_its_includer() {
    let mut client = Client::start(&PROGRAM);
    let main = client.open("main.c", MAIN);
    run(&mut client, &main, json!({}));
    let before = counted(&mut client, &main);

    // A request about the header waits until its includer is chosen.
    let header = client.open("share.h", HEADER);
    counted(&mut client, &header);

    assert_ne!(before, main.text);
    assert_eq!(counted(&mut client, &main), before);
}

#[test]
fn results_end_when_a_file_that_is_not_open_changes() {
    let mut client = Client::start(&PROGRAM);
    let main = client.open("main.c", MAIN);
    run(&mut client, &main, json!({}));
    client.open("share.h", HEADER);
    assert_ne!(counted(&mut client, &main), main.text);

    client.folder.write("share.c", SHARE.replace("20", "21"));
    let changes = json!({ "changes": [{ "uri": client.uri("share.c"), "type": 2 }] });
    client.notify("workspace/didChangeWatchedFiles", changes);
    assert_eq!(counted(&mut client, &main), main.text);
}
