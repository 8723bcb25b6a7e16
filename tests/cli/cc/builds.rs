//! Whole builds: several files, assembly, libraries, and `make`.

use super::{BARE_GCC, GCC, QEMU, tool};
use crate::support::{Folder, GLASSC, Outcome, has_tools};

const MAIN: &str = r#"#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
int answer(void), offset(void);
static void *work(void *result) { *(double *)result = cbrt(answer() + offset()); return 0; }
int main(void) {
    double result;
    pthread_t thread;
    pthread_create(&thread, 0, work, &result);
    pthread_join(thread, 0);
    printf("%g %d\n", result, getpid() > 0);
}
"#;

const ANSWER: &str = "#include \"value.h\"\n.globl answer\nanswer: li a0, VALUE\nret\n";

#[test]
fn one_command_compiles_assembles_and_links() {
    if !has_tools(&[GCC, QEMU]) {
        return;
    }
    let folder = Folder::with(&[
        ("main.c", MAIN),
        ("other/main.c", "int offset(void) { return OFFSET; }"),
        ("answer.S", ANSWER),
        ("inc/value.h", "#define VALUE 60\n"),
        ("flags", "-I inc\r\n'-DOFFSET=(1 + 3)' @more"),
        ("more", "-static -pthread"),
    ]);

    folder
        .glassc("cc @flags -Os main.c answer.S other/main.c -lm")
        .success();
    assert_eq!(tool(&folder, QEMU, "a.out").success(), "4 1\n");
}

#[test]
fn an_error_in_one_file_stops_the_link_and_not_the_other_files() {
    if !has_tools(&[GCC]) {
        return;
    }
    let folder = Folder::with(&[("bad.c", "int x = y;"), ("good.c", "int main(void) {}")]);

    assert_eq!(folder.glassc("cc -c bad.c good.c").status, Some(1));
    assert!(folder.path("good.o").exists() && !folder.path("bad.o").exists());

    assert_eq!(folder.glassc("cc bad.c good.c").status, Some(1));
    assert!(!folder.path("a.out").exists());

    let unlinked = folder.glassc_with_input("cc -x c -", "int f(void); int main(void) { f(); }");
    assert!(unlinked.status == Some(1) && unlinked.stderr.contains("undefined reference to `f'"));
}

#[test]
fn make_rebuilds_what_a_header_affects() {
    if !has_tools(&[GCC, QEMU, "make"]) {
        return;
    }
    let makefile = "CFLAGS = -Wall -Werror -O2 -g -MMD -MP -I'my $$dir #1'\n\
        LDFLAGS = -static\n\
        main: main.o other.o\n\
        -include *.d\n";
    let folder = Folder::with(&[
        ("Makefile", &makefile.replace('#', "\\#")),
        ("main.c", "#include <n.h>\nint main(void) { return N; }"),
        ("other.c", "int other;"),
        ("my $dir #1/n.h", "#define N 3\n"),
    ]);
    let make = |arguments: &[&str]| {
        let mut command = folder.command("make");
        command.arg(format!("CC={GLASSC} cc")).args(arguments);
        Outcome::of(&mut command, b"").success()
    };

    make(&[]);
    assert_eq!(tool(&folder, QEMU, "main").status, Some(3));

    let commands = make(&["--dry-run", "--what-if", "my $dir #1/n.h"]);
    assert!(commands.contains("main.c") && !commands.contains("other.c"));

    // A header that is gone must not stop `make`.
    std::fs::remove_file(folder.path("my $dir #1/n.h")).unwrap();
    folder.write("main.c", "int main(void) { return 4; }");
    make(&[]);
    assert_eq!(tool(&folder, QEMU, "main").status, Some(4));
}

#[test]
fn the_flags_choose_the_gcc_unless_the_user_names_one() {
    if !has_tools(&[GCC, BARE_GCC]) {
        return;
    }
    let folder = Folder::with(&[]);

    for (flags, machine) in [
        ("", "riscv64-linux-gnu"),
        ("-march=rv32imac -mabi=ilp32", "riscv64-unknown-elf"),
        ("-nostdlib", "riscv64-unknown-elf"),
        ("-nostdlib --gcc=riscv64-linux-gnu-gcc", "riscv64-linux-gnu"),
    ] {
        let said = folder.glassc(&format!("cc {flags} -dumpmachine")).success();
        assert_eq!(said.trim(), machine, "{flags}");

        let macros = folder.glassc(&format!("cc {flags} -dM -E -")).success();
        assert_eq!(macros.contains("__linux__"), machine.contains("linux"));
    }
}

#[test]
fn without_a_gcc_it_compiles_and_says_what_assembling_needs() {
    let folder = Folder::with(&[("a.c", "#include <stdio.h>\nint main(void) { puts(\"\"); }")]);
    let without_gcc = |arguments: &str| {
        let mut command = folder.command(GLASSC);
        command.env("PATH", "").args(arguments.split(' '));
        Outcome::of(&mut command, b"")
    };

    without_gcc("cc -S a.c").success();
    assert!(folder.read("a.s").contains("call    puts"));

    for (arguments, missing) in [
        ("cc -c a.c", GCC),
        ("cc -c -march=rv32im a.c", BARE_GCC),
        ("cc -c --gcc=my-gcc a.c", "my-gcc"),
    ] {
        let outcome = without_gcc(arguments);
        assert_eq!(outcome.status, Some(2));
        assert!(outcome.stderr.contains(&format!("needs `{missing}`")));
    }
}

/// The libraries build `<stdint.h>` and `<float.h>` from the compiler's macros.
#[test]
fn the_real_headers_give_the_types_and_limits_that_they_give_to_gcc() {
    if !has_tools(&[GCC, BARE_GCC]) {
        return;
    }
    let folder = Folder::with(&[("a.c", &facts_about_types())]);

    for (gcc, flags) in [
        (GCC, ""),
        (BARE_GCC, "--specs=picolibc.specs"),
        (
            BARE_GCC,
            "--specs=picolibc.specs -march=rv32imac -mabi=ilp32",
        ),
        (BARE_GCC, "-ffreestanding -nostdlib"),
    ] {
        let data = || {
            let objcopy = gcc.replace("gcc", "objcopy");
            tool(&folder, &objcopy, "-O binary -j .data a.o a.bin").success();
            std::fs::read(folder.path("a.bin")).unwrap()
        };

        tool(&folder, gcc, &format!("{flags} -c a.c")).success();
        let wanted = data();
        folder.glassc(&format!("cc {flags} -c a.c")).success();
        assert!(!wanted.is_empty() && data() == wanted, "{flags}");
    }
}

fn facts_about_types() -> String {
    let mut text = "#include <stdint.h>\n\
        #define KIND(x) _Generic(x, int: 1, unsigned: 2, long: 3, unsigned long: 4, default: 5)\n\
        unsigned long long facts[] = {\n"
        .to_owned();

    let widths = ["", "_least", "_fast"].map(|kind| [8, 16, 32, 64].map(|n| format!("{kind}{n}")));
    for name in widths
        .as_flattened()
        .iter()
        .map(String::as_str)
        .chain(["ptr", "max"])
    {
        for ty in [format!("int{name}"), format!("uint{name}")] {
            let limit = format!("{}_MAX", ty.to_uppercase());
            text += &format!("sizeof({ty}_t), KIND(({ty}_t)0), {limit}, __{limit}__,\n");
            text += &format!("KIND(__{limit}__),\n");
        }
    }
    text + "__DBL_MANT_DIG__, __FLT_MAX__ / 1e30, __LDBL_MIN_EXP__, __SIZE_WIDTH__ };\n"
}
