//! Time, and a server's memory as Linux counts it.

use std::time::Instant;

use crate::support::lsp::Client;

/// What `action` gives, and how many milliseconds it takes.
pub(crate) fn timed<T>(action: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = action();
    (result, start.elapsed().as_secs_f64() * 1e3)
}

pub(crate) fn peak_megabytes(client: &Client) -> f64 {
    megabytes(client, "VmHWM:")
}

pub(crate) fn resident_megabytes(client: &Client) -> f64 {
    megabytes(client, "VmRSS:")
}

fn megabytes(client: &Client, field: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", client.server.id())).unwrap();

    let (_, rest) = status.split_once(field).unwrap();
    let kilobytes: f64 = rest.split_whitespace().next().unwrap().parse().unwrap();
    kilobytes / 1024.0
}
