//! The speed of the simulator, with all its checks, beside QEMU's. Both run what gcc -O2 makes of
//! the programs in `code`.

use crate::generated_code::{Compiler, geometric_mean, programs, totals};
use crate::measure::children_timed;
use crate::support::{Folder, Outcome};

/// Enough for about 100 million instructions.
const FLAGS: &str = "-O2 -DROUNDS=60";

pub(crate) fn run() {
    println!("\n| program | million instructions | million a second | time over QEMU's |");
    println!("| --- | ---: | ---: | ---: |");

    let mut speeds = Vec::new();
    let mut ratios = Vec::new();
    for program in programs("c") {
        let folder = Folder::with(&[]);
        Compiler::Gcc.compile(&program, FLAGS, &folder);
        let mut linker = folder.command("riscv64-linux-gnu-gcc");
        Outcome::of(linker.args(["-static", "a.s", "-o", "a", "-lm"]), b"").success();

        let (ours, seconds) = children_timed(|| folder.glassc("run --cycles a.s"));
        let (theirs, qemu_seconds) =
            children_timed(|| Outcome::of(folder.command("qemu-riscv64").arg("./a"), b""));
        let millions = totals(&ours.stderr)[0] / 1e6;
        assert_eq!(ours.success(), theirs.success());

        let (speed, ratio) = (millions / seconds, seconds / qemu_seconds);
        let name = program.file_name().unwrap().display();
        println!("| {name} | {millions:.0} | {speed:.0} | {ratio:.1} |");
        speeds.push(speed);
        ratios.push(ratio);
    }
    println!(
        "| geometric mean | | {:.0} | {:.1} |",
        geometric_mean(&speeds),
        geometric_mean(&ratios)
    );
}
