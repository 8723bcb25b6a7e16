//! `cargo bench -- latency`, `edits`, `growth`, `memory`, `code` or `simulator`.
//! docs/performance.md explains the figures.

mod edits;
mod generated_code;
mod growth;
mod latency;
mod measure;
mod memory;
mod programs;
mod simulator;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/support/mod.rs"]
mod support;
mod typist;

const BENCHMARKS: [(&str, fn()); 6] = [
    ("latency", latency::run),
    ("edits", edits::run),
    ("growth", growth::run),
    ("memory", memory::run),
    ("code", generated_code::run),
    ("simulator", simulator::run),
];

fn main() {
    // Cargo adds flags of its own.
    let mut wanted: Vec<_> = std::env::args().skip(1).collect();
    wanted.retain(|argument| !argument.starts_with('-'));

    for (name, run) in BENCHMARKS {
        if wanted.is_empty() || wanted.contains(&name.to_owned()) {
            run();
        }
    }
}
