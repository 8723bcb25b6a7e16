//! Compiled programs, run under QEMU. The `.out` files in `programs` hold what gcc's code prints.

use crate::support::qemu::{Machine, RV32, RV64};
use crate::support::{Folder, repository};

const LEVELS: [&str; 3] = ["compile -O0", "compile -O1", "compile -O2"];

/// What the program prints, once the glassc `command` has turned it into assembly.
fn run(machine: Machine, command: &str, name: &str, text: &str) -> String {
    let folder = Folder::with(&[(name, text)]);
    let arguments = format!("{command} {name} --target {}", machine.target);
    folder.write("program.s", folder.glassc(&arguments).success());

    let inputs = if name.ends_with(".sy") {
        "program.s sysy.c"
    } else {
        "program.s"
    };
    machine.link_and_run(&folder, inputs, "").success()
}

fn check(commands: &[&str], name: &str, text: &str, expected: &str) {
    for machine in [RV64, RV32] {
        if !machine.is_installed() {
            continue;
        }

        for command in commands {
            let output = run(machine, command, name, text);
            assert_eq!(output, expected, "{command} for {}", machine.target);
        }
    }
}

/// The listing with source lines is a program too, and so is the one for a machine with three
/// registers.
fn check_program(name: &str) {
    let path = repository("tests/programs").join(name);
    let text = std::fs::read_to_string(&path).unwrap();
    let expected = std::fs::read_to_string(path.with_extension("out")).unwrap();

    let commands = [&LEVELS[..], &["show asm -O2 --source --registers 3"]].concat();
    check(&commands, name, &text, &expected);
}

#[test]
fn arrays() {
    check_program("arrays.sy");
}

#[test]
fn calls() {
    check_program("calls.sy");
}

#[test]
fn integers() {
    check_program("integers.c");
}

#[test]
fn firmware() {
    check_program("firmware.c");

    let text = include_str!("../programs/firmware.c");
    let expected = include_str!("../programs/firmware.out");
    check(
        &["compile -O3", "compile -Os"],
        "firmware.c",
        text,
        expected,
    );
}

#[test]
fn control() {
    check_program("control.c");
}

/// A loop around an `if` around many copies of a statement.
fn long_loop(statement: &str, copies: usize) -> String {
    format!(
        "#include <stdio.h>
         volatile int count; volatile int turns = 5; struct {{ char bytes[16]; }} from, to;
         void spin(void) {{ for (int i = 0; i < turns; i++) if (i & 1) {{ {} count += 1000; }} }}
         int main(void) {{ spin(); printf(\"%d\", count); }}",
        statement.repeat(copies)
    )
}

#[test]
fn a_branch_reaches_beyond_4_kib() {
    check(&["compile"], "far.c", &long_loop("count++;", 700), "3400");
}

#[test]
fn a_jump_reaches_beyond_1_mib() {
    // Each copy of the struct is 34 instructions, and RV32 has no short encodings here.
    let text = long_loop("to = from;", 8000);
    if RV32.is_installed() {
        assert_eq!(run(RV32, "compile -O0", "far.c", &text), "2000");
    }
}

/// The lines of the first file's assembly, with one space between words.
fn assembly(files: &[(&str, &str)], flags: &str) -> Vec<String> {
    let text = Folder::with(files)
        .glassc(&format!("compile {} {flags}", files[0].0))
        .success();
    text.lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect()
}

fn with_prefix<'a>(lines: &'a [String], prefix: &str) -> Vec<&'a str> {
    lines
        .iter()
        .filter_map(|line| line.strip_prefix(prefix))
        .collect()
}

#[test]
fn only_what_other_files_may_use_is_exported() {
    let part = "int g; int f() { return g; }";
    let lines = assembly(&[("a.sy", part)], "");
    assert_eq!(with_prefix(&lines, ".globl "), ["f", "g"]);

    let whole = format!("{part} int main() {{ return f(); }}");
    let lines = assembly(&[("a.sy", &whole)], "");
    assert_eq!(with_prefix(&lines, ".globl "), ["main"]);

    let in_c = "static int s; int g; inline int i(void) { return 1; } \
                int main(void) { return s + i(); }";
    let lines = assembly(&[("a.c", in_c)], "");
    assert_eq!(with_prefix(&lines, ".globl "), ["main", "g"]);
    assert_eq!(with_prefix(&lines, ".weak "), ["i"]);
}

#[test]
fn a_headers_private_function_is_compiled_only_if_it_is_used() {
    let header = "static int inner(void) { return 1; } static int outer(void) { return inner(); }
                  static int pointed(void) { return 2; } static inline int idle(void) { return 3; }";
    let text = "#include \"a.h\"\nint (*p)(void) = pointed; int f(void) { return outer(); }";
    let lines = assembly(&[("a.c", text), ("a.h", header)], "-O0");
    let labels: Vec<_> = lines
        .iter()
        .filter_map(|line| line.strip_suffix(':'))
        .collect();
    assert_eq!(labels, ["f", "pointed", "outer", "inner", "p"]);
}

#[test]
fn zeros_cost_one_line() {
    let text = "int a[50000000] = {1, 2}; int b[50000000];";
    let lines = assembly(&[("a.sy", text)], "");
    assert_eq!(with_prefix(&lines, ".word "), ["1, 2"]);
    assert_eq!(with_prefix(&lines, ".zero "), ["199999992", "200000000"]);
}

#[test]
fn a_timer_gets_its_line() {
    let lines = assembly(
        &[("a.sy", "int main() {\n\n  starttime();\n  return 0;\n}")],
        "",
    );
    assert!(
        lines
            .windows(2)
            .any(|pair| pair == ["li a0, 3", "call _sysy_starttime"]),
        "{lines:#?}"
    );
}

#[test]
fn no_jump_leads_to_the_next_line_and_no_label_is_doubled() {
    let text = std::fs::read_to_string(repository("tests/programs/control.c")).unwrap();
    for level in ["-O0", "-O1", "-O2"] {
        let lines = assembly(&[("a.c", &text)], level);
        for pair in lines.windows(2) {
            let Some(label) = pair[1]
                .strip_suffix(':')
                .filter(|label| label.starts_with(".L"))
            else {
                continue;
            };
            assert!(
                !pair[0].ends_with(':') && !pair[0].ends_with(label),
                "{level}: {pair:?}"
            );
        }
    }
}

#[test]
fn an_early_return_needs_no_frame() {
    let text = "int g(int); int f(int n) { if (n < 2) return n; return g(n) + n; }";
    let lines = assembly(&[("a.c", text)], "-O2");

    let first = |prefix: &str| {
        lines
            .iter()
            .position(|line| line.starts_with(prefix))
            .unwrap()
    };
    assert!(first("b") < first("addi sp"), "{lines:#?}");
}
