//! Loops at the ends of their ranges, against gcc with `-fwrapv`.
//!
//! `LOOP(n)` defines a function of `(start, bound, mark, cells, size)`. `CHECK(n, ...)` compares
//! what gcc and each level make of one call. `driver.c` maps memory at 2³¹, and at 0 on rv32 or at
//! 2³² on rv64.

mod counter;
mod generator;

use fastrand::Rng;

use crate::support::qemu::{Machine, RV32, RV64};
use crate::support::{Folder, seeds};

fn check(machine: Machine, loops: &str, calls: &str) {
    if !machine.is_installed() {
        return;
    }

    let compiled_by = |name: &str| {
        format!(
            "typedef unsigned long long Wide;
             #define LOOP(n) Wide {name}_##n(Wide start, Wide bound, Wide mark, int *cells, int size)
             #define total {name}_total
             #define real {name}_real
             Wide total; double real;
             {loops}"
        )
    };
    let folder = Folder::with(&[
        ("driver.c", include_str!("driver.c")),
        ("calls.h", calls),
        ("gcc.c", &compiled_by("gcc")),
    ]);

    let target = machine.target;
    for level in ["O0", "O1", "O2", "O3", "Os"] {
        folder.write("loops.c", compiled_by(level));
        folder
            .glassc(&format!(
                "compile loops.c -{level} --target {target} -o {level}.s"
            ))
            .success();
    }

    let outcome = machine.link_and_run(
        &folder,
        "-fwrapv driver.c gcc.c O0.s O1.s O2.s O3.s Os.s",
        "",
    );
    assert_eq!(outcome.stdout, "done\n", "on {target}:\n{loops}");
}

#[test]
fn random_loops() {
    for seed in seeds(0..2) {
        println!("seed {seed}");
        let machine = [RV64, RV32][seed as usize % 2];
        let word = [64, 32][seed as usize % 2];

        let program = generator::program(&mut Rng::with_seed(seed), word);
        check(machine, &program.loops, &program.calls);
    }
}

#[test]
fn an_unrolled_loop_stops_at_either_end_of_the_address_space() {
    let loops = "
        LOOP(up) { for (char *p = (char *)start; p < (char *)bound; p++) mark = mark * 3 + 1; return mark; }
        LOOP(down) { for (char *p = (char *)start; p > (char *)bound; p--) mark = mark * 3 + 1; return mark; }
        LOOP(until) { for (char *p = (char *)start; p != (char *)bound; p++) mark = mark * 3 + 1; return mark; }";
    let calls = "
        CHECK(up, 0, 3, 0, 0, 0);
        CHECK(down, -1, -4, 0, 0, 0);
        CHECK(until, 0x80000000, 0x80000003, 0, 0, 0);
        CHECK(until, 1ULL << 63, (1ULL << 63) + 3, 0, 0, 0);";

    check(RV64, loops, calls);
    check(RV32, loops, calls);
}

#[test]
fn a_replaced_test_stops_at_address_zero() {
    check(
        RV32,
        "LOOP(down) { for (int i = size - 1; i >= 0; i--) cells[i] += 7; return 0; }
         LOOP(pairs) { for (int i = size - 1; i >= 0; i -= 2) cells[i] += 7; return 0; }",
        "CHECK(down, 0, 0, 0, 0, 20); CHECK(pairs, 0, 0, 0, 0, 20); CHECK(pairs, 0, 0, 0, 0, 21);",
    );
}

#[test]
fn a_buffer_may_span_the_change_of_sign() {
    check(
        RV32,
        "LOOP(count) {
             long end = (long)(cells + 8);
             int *p = cells;
             do mark = mark * 3 + *p++; while ((long)p < end);
             return mark;
         }",
        "CHECK(count, 0, 0, 0, 0x7ffffff0, 8);",
    );
}

#[test]
fn an_unsigned_index_goes_round_a_ring_of_four_gigabytes() {
    check(
        RV64,
        "LOOP(ring) {
             char *ring = (char *)(1ULL << 33);
             unsigned index = start;
             ring[0] = 5;
             for (Wide n = 0; n < bound; n++) mark = mark * 3 + ring[index++];
             return mark;
         }",
        "CHECK(ring, -3, 6, 0, 0, 0);",
    );
}

/// A store to a page that is read-only shows what an interrupt or another thread would lose.
#[test]
fn a_loop_that_never_stored_to_a_global_leaves_it_alone() {
    if !RV64.is_installed() {
        return;
    }

    let counting = "_Alignas(4096) int page[1024];
        void count(int from, int to) { for (int i = from; i < to; i++) if (i % 100 == 0) page[0]++; }";
    let main = r#"#include <stdio.h>
        #include <sys/mman.h>
        extern int page[1024];
        void count(int from, int to);
        int main(void) {
            count(0, 250);
            if (mprotect(page, sizeof page, PROT_READ) != 0) return 1;
            count(1, 50);
            printf("%d", page[0]);
        }"#;
    let folder = Folder::with(&[("count.c", counting), ("main.c", main)]);

    folder.glassc("compile count.c -O2 -o count.s").success();
    let outcome = RV64.link_and_run(&folder, "main.c count.s", "");
    assert_eq!(outcome.success(), "3");
}
