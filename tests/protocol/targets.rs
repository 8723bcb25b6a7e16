//! The machine and the flags of a file, as the server shows them.

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::lsp::{Client, Document, with};

const AREA: &str = "int area(int width, int height) { return width * height; }\n";

fn assembly(client: &mut Client, document: &Document, more: Value) -> Value {
    let params = with(document.whole(), json!({ "view": "asm" }));
    client.request("glassc/view", with(params, more))
}

fn has(view: &Value, text: &str) -> bool {
    view["text"].as_str().unwrap().contains(text)
}

#[test]
fn a_view_follows_the_flags_of_the_build() {
    let mut client = Client::start(&[("compile_flags.txt", "-march=rv32i\n"), ("a.c", AREA)]);
    let document = client.open("a.c", AREA);

    let view = assembly(&mut client, &document, json!({}));
    assert!(has(&view, "__mulsi3"), "{view}");
    assert_eq!(view["target"], "rv32i");

    let flags = "-march=rv32im\n-fno-omit-frame-pointer\n";
    client.folder.write("compile_flags.txt", flags);
    client.report_change("compile_flags.txt");
    let view = assembly(&mut client, &document, json!({}));
    assert!(has(&view, "mul ") && has(&view, "s0, sp"), "{view}");
}

#[test]
fn a_view_for_another_machine_keeps_the_flags_and_follows_edits() {
    let project = "target = 'rv32imac'\nflags = ['-fno-omit-frame-pointer']\n";
    let mut client = Client::start(&[("glassc.toml", project), ("a.c", AREA)]);
    let mut document = client.open("a.c", AREA);

    let view = assembly(&mut client, &document, json!({ "target": "rv64i" }));
    assert!(has(&view, "__muldi3") && has(&view, "s0, sp"), "{view}");

    client.replace(&mut document, "*", "/");
    let view = assembly(&mut client, &document, json!({ "target": "rv64i" }));
    assert!(has(&view, "__divsi3"), "{view}");

    let params = with(
        document.whole(),
        json!({ "view": "asm", "target": "rv32e" }),
    );
    assert!(client.try_request("glassc/view", params).is_err());
}

#[test]
fn a_machine_that_glassc_lacks_gives_a_warning_and_its_width() {
    let folder = Folder::with(&[
        ("compile_flags.txt", "-march=rv32ec\n-mabi=ilp32e\n"),
        ("a.c", "_Static_assert(sizeof(long) == 4, \"\");"),
    ]);
    let outcome = folder.glassc("check a.c");

    assert!(
        outcome.stderr.contains("is ignored: `-march=rv32ec`"),
        "{}",
        outcome.stderr
    );
    assert_eq!(outcome.status, Some(0));
}

#[test]
fn a_stronger_target_replaces_the_abi_too() {
    let folder = Folder::with(&[
        (
            "compile_flags.txt",
            "-march=rv64gc\n-mabi=lp64d\n-fsigned-char\n",
        ),
        ("glassc.toml", "target = 'rv32i'"),
        (
            "a.c",
            "_Static_assert(__riscv_float_abi_soft && (char)-1 < 0, \"\");",
        ),
    ]);
    folder.glassc("check a.c").success();
}
