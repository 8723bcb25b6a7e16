//! Atomics, thread-local variables, builtins and `fenv.h`. gcc is the judge of what each program
//! prints.

use crate::support::qemu::{Machine, RV32, RV64};
use crate::support::{Folder, repository};

/// With few registers there is spill code all around an `lr` and its `sc`.
const BUILDS: [&str; 4] = [
    "compile -O0",
    "compile -O1",
    "compile -O2",
    "show asm -O2 --registers 2",
];

fn folder_with(name: &str) -> Folder {
    let read =
        |name| std::fs::read_to_string(repository("tests/codegen/builtins").join(name)).unwrap();
    Folder::with(&[("a.c", &read(name)), ("digest.h", &read("digest.h"))])
}

/// `flags` are for glassc, and `link_flags` for gcc.
fn check_builds(folder: &Folder, machine: Machine, flags: &str, link_flags: &str, expected: &str) {
    for build in BUILDS {
        let command = format!("{build} a.c --target {} {flags}", machine.target);
        folder.write("a.s", folder.glassc(command.trim()).success());

        let printed = machine.link_and_run(folder, &format!("a.s {link_flags}"), "");
        assert_eq!(printed.success(), expected, "{command}");
    }
}

fn check_interpreter(folder: &Folder, machine: Machine, expected: &str) {
    let command = format!("run a.c --target {}", machine.target);
    assert_eq!(folder.glassc(&command).success(), expected, "{command}");
}

#[derive(PartialEq)]
enum Interpreter {
    Agrees,
    Refuses(&'static str),
}

fn compare_with_gcc(name: &str, interpreter: Interpreter) {
    let folder = folder_with(name);
    if let Interpreter::Refuses(function) = interpreter {
        let outcome = folder.glassc("run a.c");
        assert_ne!(outcome.status, Some(0));
        assert!(outcome.stderr.contains(function), "{outcome:?}");
    }

    for machine in [RV64, RV32]
        .into_iter()
        .filter(|machine| machine.is_installed())
    {
        let expected = machine.link_and_run(&folder, "a.c", "").success();
        check_builds(&folder, machine, "", "", &expected);
        if interpreter == Interpreter::Agrees {
            check_interpreter(&folder, machine, &expected);
        }
    }
}

/// The program prints the same on every target, and gcc can link it only on rv64.
#[test]
fn atomics_of_every_size() {
    if !RV64.is_installed() || !RV32.is_installed() {
        return;
    }
    let folder = folder_with("atomics.c");
    let expected = RV64.link_and_run(&folder, "a.c -latomic", "").success();

    check_builds(&folder, RV64, "", "-latomic", &expected);
    check_builds(&folder, RV32, "", "", &expected);
    check_builds(
        &folder,
        RV32,
        "-march=rv32imafd",
        "-Wa,-march=rv32imafd",
        &expected,
    );
    for machine in [RV64, RV32] {
        check_interpreter(&folder, machine, &expected);
    }
}

#[test]
fn real_threads_lose_no_update() {
    if RV64.is_installed() {
        let folder = folder_with("threads.c");
        let expected = RV64.link_and_run(&folder, "a.c -latomic", "").success();
        check_builds(&folder, RV64, "", "", &expected);
    }
}

#[test]
fn overflow() {
    compare_with_gcc("overflow.c", Interpreter::Agrees);
}

#[test]
fn bits_floats_sizes_and_hints() {
    compare_with_gcc("others.c", Interpreter::Agrees);
}

#[test]
fn frames() {
    compare_with_gcc("frames.c", Interpreter::Refuses("__builtin_return_address"));
}

#[test]
fn rounding_modes_and_flags() {
    compare_with_gcc("fenv.c", Interpreter::Refuses("fesetround"));
}

#[test]
fn thread_local_variables() {
    compare_with_gcc("thread_locals.c", Interpreter::Agrees);
}

#[test]
fn thread_local_variables_in_position_independent_code() {
    if RV64.is_installed() {
        let folder = folder_with("thread_locals.c");
        let expected = RV64.link_and_run(&folder, "a.c", "").success();
        check_builds(&folder, RV64, "-fPIC", "", &expected);
    }
}

/// The fences and the accesses of a function with this body, without their registers.
fn ordering_of(body: &str) -> String {
    let program = format!("void f(int *p, int *q, int order) {{ {body}; }}");
    let assembly = Folder::with(&[("a.c", &program)])
        .glassc("compile a.c -O1")
        .success();

    let mut kept = Vec::new();
    for line in assembly.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        match words[..] {
            ["fence" | "fence.tso", ..] => kept.push(words.join(" ")),
            [name @ ("lw" | "sw"), ..] => kept.push(name.into()),
            [name, ..] if name.contains(".w") => kept.push(name.into()),
            _ => {}
        }
    }
    kept.join("; ")
}

/// The table "Mappings from C/C++ primitives to RISC-V primitives" in the RISC-V manual.
#[test]
fn each_memory_order_has_the_manuals_instructions() {
    for (body, instructions) in [
        ("__atomic_load_n(p, __ATOMIC_RELAXED)", "lw"),
        ("__atomic_load_n(p, __ATOMIC_ACQUIRE)", "lw; fence r, rw"),
        (
            "__atomic_load_n(p, __ATOMIC_SEQ_CST)",
            "fence rw, rw; lw; fence r, rw",
        ),
        ("__atomic_load_n(p, order)", "fence rw, rw; lw; fence r, rw"),
        ("__atomic_store_n(p, 1, __ATOMIC_RELAXED)", "sw"),
        (
            "__atomic_store_n(p, 1, __ATOMIC_RELEASE)",
            "fence rw, w; sw",
        ),
        ("*(_Atomic int *)p = 1", "fence rw, w; sw"),
        ("__atomic_thread_fence(__ATOMIC_ACQUIRE)", "fence r, rw"),
        ("__atomic_thread_fence(__ATOMIC_RELEASE)", "fence rw, w"),
        ("__atomic_thread_fence(__ATOMIC_ACQ_REL)", "fence.tso"),
        ("__sync_synchronize()", "fence rw, rw"),
        ("__atomic_fetch_or(p, 1, __ATOMIC_RELAXED)", "amoor.w"),
        ("__sync_lock_test_and_set(p, 1)", "amoswap.w.aq"),
        ("__atomic_fetch_sub(p, 1, __ATOMIC_RELEASE)", "amoadd.w.rl"),
        ("++*(_Atomic int *)p", "amoadd.w.aqrl"),
        ("__atomic_fetch_nand(p, 1, __ATOMIC_RELAXED)", "lr.w; sc.w"),
        (
            "__atomic_fetch_nand(p, 1, __ATOMIC_ACQUIRE)",
            "lr.w.aq; sc.w",
        ),
        (
            "__atomic_fetch_nand(p, 1, __ATOMIC_RELEASE)",
            "lr.w; sc.w.rl",
        ),
        (
            "__atomic_fetch_nand(p, 1, __ATOMIC_ACQ_REL)",
            "lr.w.aq; sc.w.rl",
        ),
        (
            "__atomic_fetch_nand(p, 1, __ATOMIC_SEQ_CST)",
            "lr.w.aqrl; sc.w.rl",
        ),
        (
            "__atomic_compare_exchange_n(p, q, 1, 0, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE)",
            "lw; lr.w.aq; sc.w.rl; sw",
        ),
        (
            "*p = 1; __atomic_signal_fence(__ATOMIC_SEQ_CST); *p = 2",
            "sw; sw",
        ),
    ] {
        assert_eq!(ordering_of(body), instructions, "{body}");
    }
}

/// Each line is a program, and then a comment with a part of its message.
#[test]
fn what_is_wrong_or_unsupported_is_named() {
    for line in folder_with("refused.txt").read("a.c").lines() {
        let (program, message) = line.split_once(" // ").unwrap();
        let outcome = Folder::with(&[("a.c", program)]).glassc("check a.c");

        let printed = outcome.stdout + &outcome.stderr;
        assert!(printed.contains(message), "{program}: {printed}");
    }
}
