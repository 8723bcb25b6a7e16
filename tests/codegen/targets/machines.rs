//! `-march` and `-mabi`.

use std::collections::BTreeSet;

use super::*;
use crate::support::qemu::BARE_METAL_GCC;
use crate::support::{Outcome, has_tools, repository};

const ARITHMETIC: &str = include_str!("arithmetic.c");

#[test]
fn libgcc_computes_what_the_machine_cannot() {
    check_against_gcc(RV32I, "", ARITHMETIC);
    check_against_gcc(RV64I, "", ARITHMETIC);
}

#[test]
fn a_machine_may_have_registers_for_float_alone() {
    check_against_gcc(RV32IMAFC, "", ARITHMETIC);
    check_against_gcc(RV64IMAFC, "", ARITHMETIC);
}

#[test]
fn float_registers_serve_under_a_soft_abi() {
    check_against_gcc(RV32GC_SOFT, "", ARITHMETIC);

    let text = "double g(double); double f(double x) { double y = x * x; return g(x) + y; }";
    let lines = assembly(text, "-O2 -march=rv64gc -mabi=lp64").join("\n");
    assert!(
        lines.contains("fmul.d") && !lines.contains("fs0"),
        "{lines}"
    );
}

#[test]
fn zba_and_zbb_keep_the_meaning() {
    check_against_gcc(RV32_BITS, "", include_str!("bits.c"));
    check_against_gcc(RV64_BITS, "", include_str!("bits.c"));
}

#[test]
fn zba_and_zbb_shorten_the_code() {
    for (text, expected) in [
        ("int f(int *a, long i) { return a[i]; }", "sh2add lw ret"),
        (
            "long f(long *a, unsigned i) { return a[i]; }",
            "sh3add.uw ld ret",
        ),
        ("long f(unsigned x) { return x; }", "zext.w ret"),
        ("int f(int x, int y) { return x & ~y; }", "andn ret"),
        ("int f(int x, int y) { return x < y ? x : y; }", "min ret"),
        (
            "unsigned f(unsigned x, unsigned y) { if (x < y) x = y; return x; }",
            "maxu ret",
        ),
        ("int f(unsigned x) { return __builtin_clz(x); }", "clzw ret"),
        (
            "int f(long x) { return __builtin_popcountl(x); }",
            "cpop ret",
        ),
        (
            "long f(long x) { return __builtin_bswap64(x); }",
            "rev8 ret",
        ),
        ("int f(int x) { return (short)x; }", "sext.h ret"),
        ("int f(int x) { return (unsigned short)x; }", "zext.h ret"),
        (
            "unsigned f(unsigned x) { return x << 3 | x >> 29; }",
            "roriw ret",
        ),
        (
            "unsigned f(unsigned x, int n) { return x << n | x >> (32 - n); }",
            "rolw ret",
        ),
    ] {
        assert_eq!(
            mnemonics(text, "-O2 -march=rv64gc_zba_zbb"),
            expected,
            "{text}"
        );
    }
}

#[test]
fn without_m_a_quotient_is_one_call_and_an_index_is_none() {
    let text = "struct s { int a[3]; }; int f(struct s *p, int i) { return p[i].a[0] / 10; }";
    for level in 0..=2 {
        let mut calls = assembly(text, &format!("-O{level} -march=rv32i"));
        calls.retain(|line| line.starts_with("call"));
        assert_eq!(calls, ["call __divsi3"]);
    }
}

#[test]
fn run_links_the_libraries_of_the_machine() {
    if !RV32I.is_installed() || !RV64I.is_installed() {
        return;
    }
    let program = repository("tests/programs/calls.sy");
    let expected = std::fs::read_to_string(program.with_extension("out")).unwrap();
    let folder = Folder::with(&[("a.sy", &std::fs::read_to_string(program).unwrap())]);

    for target in ["rv32imc_zba_zbb", "rv64imac"] {
        let outcome = folder.glassc(&format!("run --qemu --target {target} a.sy"));
        assert_eq!(outcome.success(), expected, "{target}");
    }
}

/// The macros about the machine and the flags that gcc defines, each as `NAME VALUE`.
fn macros_of_gcc(folder: &Folder, flags: &str) -> BTreeSet<String> {
    let mut gcc = folder.command(BARE_METAL_GCC);
    gcc.args(flags.split(' ')).args(["-dM", "-E", "-xc", "-"]);
    let output = Outcome::of(&mut gcc, b"").success();

    let starts = [
        "__riscv",
        "__CHAR_UNSIGNED__",
        "__STDC_HOSTED__",
        "__STDC_VERSION__",
        "__STRICT_ANSI__",
        "__linux__",
    ];
    let definitions = output
        .lines()
        .filter_map(|line| line.strip_prefix("#define "));
    let is_wanted = |line: &&str| starts.iter().any(|start| line.starts_with(start));
    definitions.filter(is_wanted).map(String::from).collect()
}

#[test]
fn the_macros_are_those_of_gcc() {
    if !has_tools(&[BARE_METAL_GCC]) {
        return;
    }
    let folder = Folder::with(&[]);
    let commands = [
        "-march=rv32i -mabi=ilp32 -mcmodel=medlow -std=c89",
        "-march=rv32imac_zicsr_zifencei -mabi=ilp32 -mcmodel=medany -ffreestanding",
        "-march=rv32i2p0_mafc -mabi=ilp32f -mcmodel=medlow -fsigned-char -std=gnu99",
        "-march=rv64g_zba_zbb_zk -mabi=lp64 -mcmodel=medany -std=c2x",
    ];
    let defined = commands.map(|flags| macros_of_gcc(&folder, flags));
    let name_of = |definition: &String| definition.split(' ').next().unwrap().to_owned();
    let mut all_names: BTreeSet<_> = defined.iter().flatten().map(name_of).collect();
    all_names.insert("__linux__".into());

    for (flags, definitions) in commands.iter().zip(&defined) {
        let mut text = String::new();
        for name in &all_names {
            let wrong = match definitions.iter().find(|line| name_of(line) == *name) {
                Some(line) => line.replacen(' ', " != ", 1),
                None => format!("defined {name}"),
            };
            text += &format!("#if {wrong}\n#error {wrong}\n#endif\n");
        }
        folder.write("a.c", text);
        folder.glassc(&format!("check a.c {flags}")).success();
    }
}

#[test]
fn the_interpreter_has_the_library_of_the_machine() {
    let text = r#"
        #include <inttypes.h>
        #include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            int_fast16_t fast = INT_FAST16_MAX;
            printf("%d %" PRIdFAST16 " %" PRId64 "\n", rand(), fast, INT64_MIN);
        }"#;
    if !RV64IMAC.is_installed() {
        return;
    }
    let folder = Folder::with(&[("a.c", text)]);

    let expected = RV64IMAC.link_and_run(&folder, "a.c", "").success();
    assert_eq!(
        folder.glassc("run a.c --target rv64imac").success(),
        expected
    );
}

#[test]
fn a_machine_that_cannot_be_served_is_named() {
    let folder = Folder::with(&[("a.c", "int x;")]);
    for (flags, message) in [
        ("-march=rv32ec", "`-march=rv32ec`: the E base"),
        (
            "-march=rv32imac -mabi=ilp32d",
            "`-mabi=ilp32d` does not fit `-march=rv32imac`",
        ),
        ("--target rv64imac -mabi=ilp32", "it needs a 32-bit machine"),
        (
            "-mbig-endian",
            "`-mbig-endian` is not a flag that glassc knows",
        ),
    ] {
        let outcome = folder.glassc(&format!("compile a.c {flags}"));
        assert_eq!(outcome.status, Some(2));
        assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
    }
}

#[test]
fn asm_cannot_ask_for_a_float_register_that_is_not_there() {
    let text = r#"double f(double x) { asm("fabs.d %0, %0" : "+f"(x)); return x; }"#;
    let folder = Folder::with(&[("a.c", text)]);

    folder
        .glassc("compile a.c -march=rv32gc -mabi=ilp32")
        .success();
    assert_eq!(
        folder.glassc("compile a.c -march=rv32imafc").status,
        Some(1)
    );
}
