//! `glassc run` with files of assembly.

use expect_test::{Expect, expect};

use crate::support::Folder;
use crate::support::qemu::RV64;

const MAIN: &str = "
    .globl main
main:
    addi sp, sp, -16
    sd ra, 8(sp)
    call getint
    call twice
    ld ra, 8(sp)
    addi sp, sp, 16
    ret
";

const TWICE: &str = ".globl twice\ntwice: add a0, a0, a0\nret\n";

fn check(files: &[(&str, &str)], command: &str, expected: Expect) {
    let outcome = Folder::with(files).glassc(command);
    let status = outcome.status.unwrap();
    expected.assert_eq(&format!(
        "{}{}status {status}\n",
        outcome.stdout, outcome.stderr
    ));
}

#[test]
fn a_program_may_have_several_files_in_assembly_and_in_c() {
    let as_saved = format!(
        "\u{feff}# 两倍\r\n{}",
        TWICE.trim_end().replace('\n', "\r\n")
    );
    let in_c = "int twice(int n) { return 2 * n; }";
    let folder = Folder::with(&[("main.s", MAIN), ("twice.S", &as_saved), ("twice.c", in_c)]);

    let mut commands = vec!["run main.s twice.S", "run twice.c main.s"];
    if RV64.is_installed() {
        commands.push("run --qemu main.s twice.c");
    }
    for command in commands {
        let outcome = folder.glassc_with_input(command, "21");
        assert_eq!(
            (outcome.status, &*outcome.stderr),
            (Some(42), ""),
            "{command}"
        );
    }
}

#[test]
fn a_file_finds_what_it_includes_and_imports_beside_itself() {
    let main = ".import lib/twice.s\n.include \"start.inc\"\n.globl main\n\
        main: li a0, START; jal twice; mv a1, a0; li a0, 17; ecall";
    let twice = format!(".import ../main.s\n{TWICE}");
    let files = [
        ("v/main.s", main),
        ("v/start.inc", ".equ START, 4"),
        ("v/lib/twice.s", &twice),
    ];

    check(
        &files,
        "run v/main.s",
        expect![[r#"
        status 8
    "#]],
    );
    check(
        &files[..2],
        "run v/main.s",
        expect![[r#"
        error[cannot-run]: v/main.s imports lib/twice.s, which cannot be read
        status 1
    "#]],
    );
}

#[test]
fn a_program_that_cannot_start_says_why() {
    check(
        &[("a.s", MAIN)],
        "run a.s",
        expect![[r#"
        error[cannot-run]: `twice` is defined neither in the program nor in the simulator's library; if another file defines it, name that too, as in `glassc run main.s list.s`
         --> a.s:7:5
          |
        7 |     call twice
          |     ^^^^^^^^^^
        status 1
    "#]],
    );
    check(
        &[("a.s", "main: addi a0, a0, 4096\nret")],
        "run a.s",
        expect![[r#"
            error[immediate-range]: the immediate must be from -2048 to 2047, but is 4096; put a larger one in a register with `li`
             --> a.s:1:20
              |
            1 | main: addi a0, a0, 4096
              |                    ^^^^
            status 1
        "#]],
    );
    check(
        &[("a.s", "f: call putint")],
        "run a.s",
        expect![[r#"
        error[cannot-run]: there is no label `main` or `_start` in the code
        status 1
    "#]],
    );
    check(
        &[("a.s", "")],
        "run a.s",
        expect![[r#"
        error[cannot-run]: there is no label `main` or `_start` in the code
        status 1
    "#]],
    );
}

#[test]
fn a_fault_in_the_library_is_shown_at_its_call() {
    let text = "main: addi sp, sp, -16\nli a0, 2\nli a1, 0\ncall putarray";
    check(
        &[("a.s", text)],
        "run a.s",
        expect![[r#"
        2:error[bad-address]: in `putarray`: the address 0x0 cannot be read: it is a null pointer, or a small number
         --> a.s:4:1
          |
        4 | call putarray
          | ^^^^^^^^^^^^^
          in `main` at a.s:4
        status 134
    "#]],
    );

    let text = "main: addi sp, sp, -16\nla a0, text\ncall printf\n.data\ntext: .string \"%d\"\n";
    check(
        &[("a.s", &text.replace("%d", "%d %d %d"))],
        "run a.s",
        expect![[r#"
            error[unset-register]: in `printf`: `a3` is read before it is given a value; the output depends on that
             --> a.s:3:1
              |
            3 | call printf
              | ^^^^^^^^^^^
              in `main` at a.s:3
            status 134
        "#]],
    );
}

#[test]
fn the_heap_is_checked() {
    let program = |fault: &str| {
        format!("#include <stdlib.h>\nint main(void) {{ volatile int *a = malloc(8); {fault} }}")
    };
    for (fault, message) in [
        ("return a[2];", "outside the blocks that `malloc` has given"),
        ("return a[1];", "memory from `malloc` is read before"),
        (
            "free((int *)a); return a[0];",
            "a block that has been freed",
        ),
        ("free((int *)a + 1);", "in `free`: "),
    ] {
        let outcome = Folder::with(&[("a.c", &program(fault))]).glassc("run --cycles a.c");
        assert_eq!(outcome.status, Some(134), "{fault}");
        assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
    }
}
