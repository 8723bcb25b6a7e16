//! Projects with their own build: the flags in its database, and headers that need an includer.

use serde_json::json;

use crate::support::Folder;
use crate::support::lsp::Client;

const TYPES: &str = "typedef unsigned long word;\n";
const LOCK: &str = "struct lock { word owner; char name[LENGTH]; };\n";
const KERNEL: &str = "#include \"types.h\"\n#define LENGTH 8\n#include \"lock.h\"\nint ticks;\n";

fn database(command: &str) -> String {
    json!([{ "directory": ".", "file": "src/main.c", "command": command }]).to_string()
}

fn hover(client: &mut Client, place: serde_json::Value) -> String {
    client.request("textDocument/hover", place).to_string()
}

#[test]
fn a_header_has_the_types_and_macros_of_its_includer() {
    let mut client = Client::start(&[("types.h", TYPES), ("lock.h", LOCK), ("kernel.c", KERNEL)]);
    let mut lock = client.open("lock.h", LOCK);
    assert!(client.marks(&lock).is_empty());
    assert!(hover(&mut client, lock.at("struct |lock")).contains("16 bytes"));

    client.replace(&mut lock, "LENGTH", "WIDTH");
    client.wait_for_marks(&lock, &["undeclared: WIDTH"]);
}

#[test]
fn a_header_follows_its_includer() {
    let header = "int table[LENGTH];\n";
    let mut client = Client::start(&[("table.h", header)]);
    let table = client.open("table.h", header);
    client.wait_for_marks(&table, &["undeclared: LENGTH"]);

    let mut main = client.open("main.c", "#define LENGTH 8\n#include \"table.h\"\n");
    client.wait_for_marks(&table, &[]);

    client.replace(&mut main, "LENGTH", "WIDTH");
    client.wait_for_marks(&table, &["undeclared: LENGTH"]);

    client.replace(&mut main, "WIDTH", "LENGTH");
    client.wait_for_marks(&table, &[]);

    client.notify("textDocument/didClose", main.whole());
    client.wait_for_marks(&table, &["undeclared: LENGTH"]);

    client.folder.write("saved.c", &main.text);
    client.report_change("saved.c");
    client.wait_for_marks(&table, &[]);
}

#[test]
fn headers_may_include_each_other() {
    let guards = [
        ("#pragma once\n", "#pragma once\n", ""),
        (
            "#ifndef A\n#define A\n",
            "#ifndef B\n#define B\n",
            "#endif\n",
        ),
    ];
    for (guard_a, guard_b, end) in guards {
        let a =
            format!("{guard_a}struct a {{ int n; }};\n#include \"b.h\"\n#include \"a.h\"\n{end}");
        let b = format!("{guard_b}#include \"a.h\"\nstruct b {{ struct a a; }};\n{end}");
        let folder = Folder::with(&[("a.h", &a), ("b.h", &b)]);
        folder.glassc("check a.h").success();

        folder.write("main.c", "#include \"a.h\"\n");
        folder.glassc("check .").success();
    }
}

#[test]
fn check_reports_only_the_headers_own_mistakes() {
    let folder = Folder::with(&[
        (
            "include/api.h",
            "static int helper(void) { return LIMIT; }\n",
        ),
        ("include/rows.h", "1, 2, LIMIT,\n"),
        (
            "src/main.c",
            "int broken = ;\n#include <api.h>\nint rows[] = {\n#include <rows.h>\n};\n",
        ),
        ("compile_commands.json", &database("cc -Iinclude -DLIMIT=3")),
    ]);
    assert_eq!(
        folder.glassc("check --format json include").success(),
        "[]\n"
    );

    folder.write("include/api.h", "int n = missing;\n");
    let outcome = folder.glassc("check include/api.h");
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.stdout.contains("`missing`") && !outcome.stdout.contains("main.c"));
}

#[test]
fn check_takes_the_flags_of_the_build() {
    let program = r#"
        #include "string.h"
        #include <string.h>
        #include <board.h>
        #if defined GONE || !defined OWN_STRINGS || BOARD != 1
        #error wrong macros
        #endif
        _Static_assert(sizeof(long) == 4 && sizeof NAME == 4 && sizeof(forced) == 2, "");
        int main(void) { return strlen(NAME); }"#;
    let command = r#"./riscv32-unknown-elf-gcc -isystem sdk -Iboard -iquote own -DGONE -UGONE
        -DNAME='"a b"' -include forced.h -c src/main.c"#;

    let folder = Folder::with(&[
        ("src/main.c", program),
        ("own/string.h", "#define OWN_STRINGS\n"),
        ("board/board.h", "#define BOARD 1\n"),
        ("sdk/board.h", "#define BOARD 2\n"),
        ("forced.h", "typedef short forced;\n"),
        ("compile_commands.json", &database(command)),
    ]);
    folder.glassc("check src/main.c forced.h").success();

    folder.write("glassc.toml", "target = \"rv64\"\n");
    assert_eq!(folder.glassc("check src/main.c").status, Some(1));
}

#[test]
fn the_server_follows_the_flags_of_the_build() {
    let mut client = Client::start(&[("compile_flags.txt", "\u{feff}-D\r\nOLD\r\n")]);
    let main = client.open("src/main.c", "int a = OLD;\nint b = NEW;\n");
    client.wait_for_marks(&main, &["undeclared: NEW"]);

    let name = "build/compile_commands.json";
    client.folder.write(name, database("cc -DNEW"));
    client.report_change(name);
    client.wait_for_marks(&main, &["undeclared: OLD"]);

    client.folder.write(name, "[{");
    client.report_change(name);
    let warning = client.wait_for(|message| message["method"] == "window/showMessage");
    assert!(
        warning
            .to_string()
            .contains("compile_commands.json is ignored")
    );
}
