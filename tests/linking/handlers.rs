//! Interrupt handlers and naked functions, run under QEMU.

use crate::support::Folder;
use crate::support::qemu::{Machine, RV32, RV64};

/// The integer registers that a handler must leave alone: all but `zero`, `ra`, `sp`, `gp` and `tp`.
const INTEGERS: std::ops::Range<u32> = 5..32;
/// A rounding mode, and no flags.
const FLOAT_STATUS: u32 = 0x20;

/// A `main` that gives each register a value of its own, and calls `handler`. It ends the program
/// with the number of a register that has changed, or with 0.
fn caller() -> String {
    let mut text = String::from(".globl main\nmain:\n");
    text += &format!("li t0, {FLOAT_STATUS}\nfscsr t0\n");
    for number in 0..32 {
        text += &format!("li t0, {}\nfcvt.d.w f{number}, t0\n", 200 + number);
    }
    for number in INTEGERS {
        text += &format!("li x{number}, {}\n", 100 + number);
    }

    text += "jal handler\n";
    for number in INTEGERS {
        text += &format!(
            "li ra, {number}\naddi x{number}, x{number}, -{}\n",
            100 + number
        );
        text += &format!("bnez x{number}, 1f\n");
    }
    text += &format!("li ra, 64\nfrcsr t0\naddi t0, t0, -{FLOAT_STATUS}\nbnez t0, 1f\n");
    for number in 0..32 {
        text += &format!("li ra, {}\nfcvt.w.d t0, f{number}\n", 32 + number);
        text += &format!("addi t0, t0, -{}\nbnez t0, 1f\n", 200 + number);
    }
    text + "li ra, 0\n1: mv a0, ra\ncall exit\n"
}

fn assembly(folder: &Folder, machine: Machine, level: u8) -> String {
    let command = format!("compile a.c -O{level} --target {}", machine.target);
    folder.glassc(&command).success()
}

#[test]
fn a_handler_leaves_every_register_as_it_was() {
    let bodies = [
        "count++;",
        "if (count) return; real = real / 3 + count;",
        "spoil();",
        "volatile char big[9000]; big[8000] = count; big[8999] = big[8000]; big[0] = 1;",
        "volatile char varying[count + 1]; varying[0] = 1;",
        r#"asm volatile("li t4, 0; li s3, 0" ::: "t4", "s3");"#,
    ];
    let head = r#"
        volatile int count;
        volatile double real = 1;
        __attribute__((noinline)) void spoil(void) {
            asm volatile("li t6, 0; li a7, 0; fcvt.d.w ft11, zero; fsflagsi 1" ::: "t6", "a7", "ft11");
        }"#;

    for body in bodies {
        let program = format!("{head} __attribute__((interrupt)) void handler(void) {{ {body} }}");
        let folder = Folder::with(&[("a.c", &program), ("caller.s", &caller())]);

        for machine in [RV64, RV32]
            .into_iter()
            .filter(|machine| machine.is_installed())
        {
            for level in [0, 2] {
                // A user's program may not run `mret`.
                let assembly = assembly(&folder, machine, level);
                assert!(assembly.contains("mret"), "{assembly}");
                folder.write("a.s", assembly.replace("mret", "ret"));

                let outcome = machine.link_and_run(&folder, "a.s caller.s", "");
                assert_eq!(outcome.status, Some(0), "{assembly}");
            }
        }
    }
}

#[test]
fn a_handler_returns_to_its_own_mode_and_makes_no_tail_call() {
    for (mode, wanted) in [
        ("user", "uret"),
        ("supervisor", "sret"),
        ("machine", "mret"),
    ] {
        let program = format!(
            r#"void g(void); __attribute__((interrupt("{mode}"))) void f(void) {{ g(); }}"#
        );
        let assembly = assembly(&Folder::with(&[("a.c", &program)]), RV32, 2);

        let mnemonics = assembly
            .lines()
            .filter_map(|line| line.split_whitespace().next());
        let exits: Vec<_> = mnemonics
            .filter(|word| word.ends_with("ret") || *word == "tail")
            .collect();
        assert_eq!(exits, [wanted]);
    }
}

#[test]
fn a_naked_function_is_only_its_own_text() {
    let program = r#"
        __attribute__((naked)) static int difference(int a, int b) { asm("sub a0, a0, a1\nret"); }
        int main(void) { return difference(50, 8); }"#;
    let folder = Folder::with(&[("a.c", program)]);

    for level in 0..=2 {
        let assembly = assembly(&folder, RV64, level);
        let (_, rest) = assembly.split_once("difference:").unwrap();
        let (body, _) = rest.split_once(".size").unwrap();
        assert!(
            body.split_whitespace()
                .eq(["sub", "a0,", "a0,", "a1", "ret"]),
            "{body}"
        );

        if RV64.is_installed() {
            folder.write("a.s", &assembly);
            assert_eq!(RV64.link_and_run(&folder, "a.s", "").status, Some(42));
        }
    }
}
