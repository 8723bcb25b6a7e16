//! The key `library` of `glassc.toml`.

use expect_test::expect;

use crate::support::Folder;
use crate::support::lsp::Client;
use crate::support::qemu::{RV32, RV64};

const FILES: [(&str, &str); 3] = [
    ("glassc.toml", "library = \"course.h\""),
    (
        "course.h",
        "int printf(const char *format, ...);\nvoid show(int n) { printf(\"<%d>\", n); }\n",
    ),
    (
        "tests/a.sy",
        "int main() { printf(\"%d and %d\\n\", getint(), 2); show(3); return 0; }",
    ),
];

#[test]
fn every_way_of_running_has_the_library() {
    let folder = Folder::with(&FILES);
    assert_eq!(folder.glassc("check tests/a.sy").success(), "");

    let mut flags = vec!["".to_owned(), "--cycles -O2".into()];
    for machine in [RV64, RV32].into_iter().filter(|it| it.is_installed()) {
        flags.push(format!("--qemu --target {}", machine.target));
    }
    for flags in flags {
        let outcome = folder.glassc_with_input(&format!("run tests/a.sy {flags}"), "1");
        assert_eq!(outcome.success(), "1 and 2\n<3>", "{flags}");
    }
}

#[test]
fn assembly_may_call_a_function_of_the_library_or_have_its_own() {
    let folder = Folder::with(&FILES);
    let calls = ".globl main\nmain: addi sp, sp, -16; sd ra, 0(sp); li a0, 7; call show
        li a0, 0; ld ra, 0(sp); addi sp, sp, 16; ret\n";
    folder.write("calls.s", calls);
    folder.write("own.s", format!("{calls}.globl show\nshow: tail putint"));

    assert_eq!(folder.glassc("run calls.s").success(), "<7>");
    assert_eq!(folder.glassc("run own.s").success(), "7");
    if RV64.is_installed() {
        assert_eq!(folder.glassc("run --qemu calls.s").success(), "<7>");
    }
}

#[test]
fn calls_of_the_library_are_checked_in_sysy_only() {
    let mut client = Client::start(&FILES);
    let sysy = client.open("b.sy", "int main() { show(1, 2); return 0; }");
    expect![[r#"
        [
            "argument-count: show(1, 2)",
        ]
    "#]]
    .assert_debug_eq(&client.marks(&sysy));

    let c = client.open("b.c", "int show;");
    assert!(client.marks(&c).is_empty());
}
