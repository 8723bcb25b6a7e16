//! The example for QEMU's `virt` board, built by its own Makefile.

use crate::support::qemu::BARE_METAL_GCC;
use crate::support::{Folder, GLASSC, Outcome, has_tools, repository};

#[test]
fn the_timer_example_takes_its_interrupts() {
    if !has_tools(&["make", BARE_METAL_GCC, "qemu-system-riscv32"]) {
        return;
    }
    let folder = Folder::with(&[]);
    for entry in std::fs::read_dir(repository("examples/timer")).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        folder.write(&name, std::fs::read(entry.path()).unwrap());
    }
    assert_eq!(folder.glassc("check .").success(), "");

    let mut make = folder.command("make");
    make.args(["--silent", "--always-make", "run"]);
    make.arg(format!("CC='{GLASSC}' cc"));
    let outcome = Outcome::of(&mut make, b"");

    assert_eq!(outcome.stderr, "");
    assert_eq!(outcome.success(), "tick 1\ntick 2\ntick 3\ndone\n");
}
