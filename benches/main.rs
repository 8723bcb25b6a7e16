//! `cargo bench -- latency`, `edits`, `growth` or `memory`. docs/performance.md explains the figures.

mod edits;
mod growth;
mod latency;
mod measure;
mod memory;
mod programs;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/support/mod.rs"]
mod support;
mod typist;

const BENCHMARKS: [(&str, fn()); 4] = [
    ("latency", latency::run),
    ("edits", edits::run),
    ("growth", growth::run),
    ("memory", memory::run),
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
