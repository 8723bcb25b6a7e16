//! `cargo bench -- latency`, `growth` or `memory`. docs/performance.md explains the figures.

mod growth;
mod latency;
mod programs;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/support/mod.rs"]
mod support;

use std::time::Instant;

fn milliseconds(action: impl FnOnce()) -> f64 {
    let start = Instant::now();
    action();
    start.elapsed().as_secs_f64() * 1e3
}

/// A line of Linux's account of a process: `VmHWM` is its peak memory, and `VmRSS` the present.
fn megabytes(client: &support::lsp::Client, field: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", client.server.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace()
        .nth(1)
        .unwrap()
        .parse::<f64>()
        .unwrap()
        / 1024.0
}

fn main() {
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let all: [(&str, fn()); 3] = [
        ("latency", latency::run),
        ("growth", growth::run),
        ("memory", latency::memory),
    ];
    for (_, run) in all
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name))
    {
        run();
    }
}
