//! Inline assembly. gcc is the judge of what each program prints.

use crate::support::qemu::{RV32, RV64};
use crate::support::{Folder, repository};

const COMMANDS: [&str; 6] = [
    "compile -O0",
    "compile -O1",
    "compile -O2",
    "show asm -O0 --registers 2",
    "show asm -O1 --registers 4",
    "show asm -O2 --source --registers 3",
];

fn folder_with(name: &str) -> Folder {
    let text = std::fs::read_to_string(repository("tests/codegen/asm").join(name)).unwrap();
    Folder::with(&[("a.c", &text)])
}

fn compare_with_gcc(name: &str) {
    let folder = folder_with(name);

    for machine in [RV64, RV32] {
        if !machine.is_installed() {
            continue;
        }
        let expected = machine.link_and_run(&folder, "a.c", "").success();

        for command in COMMANDS {
            let command = format!("{command} a.c --target {}", machine.target);
            folder.write("a.s", folder.glassc(&command).success());

            let printed = machine.link_and_run(&folder, "a.s", "").success();
            assert_eq!(printed, expected, "{command}");
        }
    }
}

#[test]
fn operands() {
    compare_with_gcc("operands.c");
}

#[test]
fn clobbers_and_register_variables() {
    compare_with_gcc("registers.c");
}

#[test]
fn jumps_labels_and_symbols() {
    compare_with_gcc("control.c");
}

#[test]
fn constants_from_callers_and_variables_in_fixed_registers() {
    compare_with_gcc("inlined.c");
}

#[test]
fn always_inline_holds_at_every_level_unless_it_is_recursive() {
    let program = "
        __attribute__((always_inline)) static int next(int n) { return n + 1; }
        __attribute__((always_inline)) static inline int down(int n) { return n ? down(n - 1) * 3 : 0; }
        int f(int n) { return next(n) + down(n); }";
    let folder = Folder::with(&[("a.c", program)]);

    for level in ["-O0", "-O1", "-O2"] {
        let text = folder.glassc(&format!("compile a.c {level}")).success();
        assert!(!text.contains("next"), "{text}");
        assert_eq!(
            text.contains("call    down"),
            text.contains("down:"),
            "{text}"
        );
    }
}

/// Each line is a program, and then a comment with a part of its error.
#[test]
fn what_is_wrong_or_unsupported_is_named() {
    for line in folder_with("refused.txt").read("a.c").lines() {
        let (program, message) = line.split_once(" // ").unwrap();
        let outcome = Folder::with(&[("a.c", program)]).glassc("compile a.c --target rv32");

        assert_eq!(outcome.status, Some(1), "{program}");
        assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
    }
}

#[test]
fn only_an_unused_asm_without_effects_is_dropped() {
    let program = r#"
        void f(void) {
            long x;
            asm("rdtime %0" : "=r"(x));
            asm volatile("rdcycle %0" : "=r"(x));
            asm volatile("rdcycle %0" : "=r"(x));
        }"#;
    let folder = Folder::with(&[("a.c", program)]);

    for level in ["-O1", "-O2"] {
        let text = folder.glassc(&format!("compile a.c {level}")).success();
        assert_eq!(text.matches("rdtime").count(), 0, "{text}");
        assert_eq!(text.matches("rdcycle").count(), 2, "{text}");
    }
}

#[test]
fn the_views_show_the_text() {
    let program = r#"long main(void) { long x; asm("csrr %0, time" : "=r"(x)); return x; }"#;
    let folder = Folder::with(&[("a.c", program)]);

    for view in ["ir", "cfg", "regalloc", "asm"] {
        let text = folder.glassc(&format!("show {view} a.c")).success();
        assert!(text.contains("csrr"), "{view}: {text}");
    }
}

#[test]
fn the_interpreter_and_the_course_formats_refuse_it() {
    let inside = r#"int main(void) { asm("nop"); }"#;
    let outside = r#"asm("nop"); int main(void) { }"#;

    for program in [inside, outside] {
        let folder = Folder::with(&[("a.c", program)]);
        for command in ["run", "show eeyore", "show tigger", "show stack"] {
            let outcome = folder.glassc(&format!("{command} a.c"));
            assert_ne!(outcome.status, Some(0), "{command}: {program}");
            assert!(outcome.stderr.contains("inline assembly"), "{outcome:?}");
        }
    }
}
