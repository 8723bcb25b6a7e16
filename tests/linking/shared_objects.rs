//! Code in a shared object is right with `-fPIC`, and does not link without.

use crate::support::qemu::RV64;
use crate::support::{Folder, Outcome};

const LIBRARY: &str = r#"
    #ifndef __PIC__
    int without_pic;
    #endif
    int counter = 1;
    int greeting(void) { return 1; }
    __attribute__((visibility("hidden"))) int secret(void) { return 2; }
    int (*address_of_greeting(void))(void) { return greeting; }
    int bump(void) { counter += 10; return greeting() + secret(); }"#;

/// It has its own `counter`, `greeting` and `secret`. The library must use only the first two.
const PROGRAM: &str = "
    int counter = 5;
    int greeting(void) { return 100; }
    int secret(void) { return 50; }
    int bump(void), (*address_of_greeting(void))(void);
    int main(void) {
        int result = bump();
        return result + counter + (address_of_greeting() == greeting);
    }";

fn gcc(folder: &Folder, arguments: &str) -> Outcome {
    let mut command = folder.command("riscv64-linux-gnu-gcc");
    Outcome::of(command.args(arguments.split_whitespace()), b"")
}

#[test]
fn with_pic_the_program_and_the_library_share_their_symbols() {
    if !RV64.is_installed() {
        return;
    }
    let folder = Folder::with(&[("library.c", LIBRARY), ("main.c", PROGRAM)]);

    for level in 0..=2 {
        folder
            .glassc(&format!("compile -fPIC -O{level} library.c -o library.s"))
            .success();
        assert!(!folder.read("library.s").contains("without_pic"));

        // `-fno-pie` is for the assembler, which must not need to be told.
        gcc(&folder, "-fno-pie -shared library.s -o libours.so").success();
        gcc(&folder, "main.c ./libours.so -o program").success();

        let mut qemu = folder.command("qemu-riscv64");
        qemu.args(["-L", "/usr/riscv64-linux-gnu", "./program"]);
        assert_eq!(Outcome::of(&mut qemu, b"").status, Some(102 + 15 + 1));
    }
}

#[test]
fn without_pic_only_an_executable_links() {
    if !RV64.is_installed() {
        return;
    }
    let folder = Folder::with(&[
        ("library.c", LIBRARY),
        (
            "main.c",
            "int bump(void); int main(void) { return bump(); }",
        ),
    ]);
    folder.glassc("compile library.c -o library.s").success();

    let shared = gcc(&folder, "-shared library.s -o libours.so");
    assert!(shared.stderr.contains("not allowed in DSO"), "{shared:?}");

    for kind in ["-pie", "-no-pie", "-static"] {
        gcc(&folder, &format!("{kind} main.c library.s -o program")).success();
    }
}
