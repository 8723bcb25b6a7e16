//! The optimiser keeps what programs do.

mod edges;
mod generator;
mod stages;

use glassc_hir::{Dialect, Target};

use crate::support::Folder;
use crate::support::qemu::{RV32, RV64};
use crate::support::seeds;

const INPUT: &str = "12345";

#[test]
fn each_pass_keeps_what_random_programs_print() {
    for seed in seeds(0..8) {
        println!("seed {seed}");
        stages::check(
            &generator::program(seed),
            Dialect::SysY,
            [Target::Rv64, Target::Rv32][seed as usize % 2],
            INPUT,
        );
    }
}

#[test]
fn random_programs_print_the_same_at_every_level() {
    if !RV64.is_installed() || !RV32.is_installed() {
        return;
    }
    for seed in seeds(8..12) {
        let (source, machine) = (generator::program(seed), [RV64, RV32][seed as usize % 2]);
        let folder = Folder::with(&[("random.sy", &source)]);
        let [plain, textbook, best] = [0, 1, 2].map(|level| {
            folder
                .glassc(&format!(
                    "compile random.sy -O{level} --target {} -o random.s",
                    machine.target
                ))
                .success();
            machine
                .link_and_run(&folder, "random.s sysy.c", INPUT)
                .success()
        });
        assert_eq!([&textbook, &best], [&plain; 2], "seed {seed}\n{source}");
    }
}
