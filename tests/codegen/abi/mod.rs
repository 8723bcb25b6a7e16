//! The calling convention against gcc's.
//!
//! One text is compiled by both compilers under two names. Each side calls the other's functions,
//! and `wrong` prints the line of each value that did not arrive.

mod signatures;
mod types;

use fastrand::Rng;

use super::targets::{RV32GC_SOFT, RV32I, RV32IMAFC, RV64GC_SINGLE, RV64IMAC, RV64IMAFC};
use crate::support::qemu::{Machine, RV32, RV64};
use crate::support::{Folder, seeds};

const DRIVER: &str = r#"#include <stdio.h>
    void ours_all(void), theirs_all(void);
    void wrong(int line) { printf("line %d, ", line); fflush(stdout); }
    int main(void) { printf("glassc calls gcc: "); ours_all(); printf("gcc calls glassc: "); theirs_all(); }"#;

fn check(machine: Machine, level: u64, text: &str) {
    let side = |own: &str, other: &str| {
        format!(
            "#include <stdarg.h>\n#define OWN(f) {own}_##f\n#define OTHER(f) {other}_##f\nvoid wrong(int);\n{text}"
        )
    };
    let ours = side("ours", "theirs");
    let theirs = side("theirs", "ours");
    let folder = Folder::with(&[
        ("ours.c", &ours),
        ("theirs.c", &theirs),
        ("driver.c", DRIVER),
    ]);

    let target = machine.target;
    folder
        .glassc(&format!(
            "compile ours.c -o ours.s -O{level} --target {target}"
        ))
        .success();
    let outcome = machine.link_and_run(&folder, "-O1 ours.s theirs.c driver.c", "");

    let numbered: String = ours
        .lines()
        .zip(1..)
        .map(|(line, number)| format!("{number} {line}\n"))
        .collect();
    assert_eq!(
        outcome.stdout, "glassc calls gcc: gcc calls glassc: ",
        "{target} at -O{level}:\n{numbered}"
    );
}

fn check_random_signatures(machine: Machine) {
    if !machine.is_installed() {
        return;
    }

    for seed in seeds(0..3) {
        println!("seed {seed}");
        let has_int128 = machine.target.starts_with("rv64");
        let text = signatures::program(&mut Rng::with_seed(seed), has_int128);
        check(machine, seed % 3, &text);
    }
}

/// Checks a text of the kind that `signatures::program` writes, on several machines.
fn check_everywhere(text: &str) {
    for machine in [RV64, RV32, RV32IMAFC] {
        if machine.is_installed() {
            check(machine, 1, text);
        }
    }
}

#[test]
fn rv64() {
    check_random_signatures(RV64);
}

#[test]
fn rv32() {
    check_random_signatures(RV32);
}

#[test]
fn soft_float() {
    check_random_signatures(RV32I);
    check_random_signatures(RV64IMAC);
}

#[test]
fn single_precision() {
    check_random_signatures(RV32IMAFC);
    check_random_signatures(RV64IMAFC);
}

#[test]
fn float_registers_that_are_wider_than_the_abi() {
    check_random_signatures(RV32GC_SOFT);
    check_random_signatures(RV64GC_SINGLE);
}

#[test]
fn a_float_beside_empty_members_travels_as_gcc_has_it() {
    check_everywhere(
        "#define SWAP(name, member, ...) \\
             typedef struct __VA_ARGS__ name; \\
             name OWN(name)(name value) { if (value.member != 1.5) wrong(__LINE__); value.member = 2.5; return value; } \\
             name OTHER(name)(name); \\
             static void call_##name(void) { name value; value.member = 1.5; if (OTHER(name)(value).member != 2.5) wrong(__LINE__); }
         SWAP(with_union, d, { double d; union {} u; })
         SWAP(with_array, d, { char none[0]; float d; })
         SWAP(nested, in[0].d, { struct { double d; struct {} e[2]; } in[1]; })
         SWAP(packed, d, __attribute__((packed)) { double d; union {} u; })
         SWAP(flexible, d, { double d; char rest[]; })
         SWAP(pair, d, { float c; float d; union {} u; })
         void OWN(all)(void) {
             call_with_union(); call_with_array(); call_nested(); call_packed(); call_flexible(); call_pair();
         }",
    );
}

#[test]
fn an_empty_struct_aligns_the_stack() {
    check_everywhere(
        "struct empty { long double none[0]; };
         #define PARAMETERS int a, int b, int c, int d, int e, int f, int g, int h, int i, struct empty gap, int last
         void OWN(f)(PARAMETERS) { if (last != 77) wrong(__LINE__); }
         void OTHER(f)(PARAMETERS);
         void OWN(all)(void) { OTHER(f)(1, 2, 3, 4, 5, 6, 7, 8, 9, (struct empty){}, 77); }",
    );
}

#[test]
fn a_typedef_does_not_change_where_a_scalar_goes() {
    check_everywhere(
        "typedef int strict __attribute__((aligned(16)));
         typedef long long loose __attribute__((aligned(4)));
         typedef long double quad __attribute__((aligned(4)));
         void OWN(f)(int first, ...) {
             va_list rest;
             va_start(rest, first);
             if (va_arg(rest, strict) != 2) wrong(__LINE__);
             if (va_arg(rest, int) != 3) wrong(__LINE__);
             if (va_arg(rest, quad) != 4) wrong(__LINE__);
             if (va_arg(rest, int) != 5) wrong(__LINE__);
             if (va_arg(rest, loose) != 6) wrong(__LINE__);
         }
         void OTHER(f)(int, ...);
         void OWN(all)(void) { strict b = 2; quad d = 4; loose f = 6; OTHER(f)(1, b, 3, d, 5, f); }",
    );
}

#[test]
fn an_overaligned_parameter_is_aligned_however_deep_the_stack() {
    check_everywhere(
        "typedef struct { long a[3]; } __attribute__((aligned(64))) line;
         void OWN(f)(line value) {
             volatile unsigned long address = (unsigned long)&value;
             if (address % 64 != 0 || value.a[2] != 3) wrong(__LINE__);
         }
         void OTHER(f)(line);
         static void below(int bytes) {
             volatile char gap[bytes];
             gap[0] = 0;
             OTHER(f)((line){{1, 2, 3}});
         }
         static void (*volatile call)(int) = below;
         static void deeper(int bytes) { volatile char gap[bytes]; gap[0] = 0; call(16); gap[0] = 1; }
         void OWN(all)(void) { for (int bytes = 16; bytes <= 64; bytes += 16) deeper(bytes); }",
    );
}
