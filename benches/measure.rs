//! Time, and a server's processor time and memory as Linux counts them.

use std::time::Instant;

use crate::support::lsp::Client;

/// What `action` gives, and how many milliseconds it takes.
pub(crate) fn timed<T>(action: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = action();
    (result, start.elapsed().as_secs_f64() * 1e3)
}

/// The processor time that all the server's threads have used, to the nearest 10 ms.
pub(crate) fn processor_milliseconds(client: &Client) -> f64 {
    milliseconds_in_stat(&client.server.id().to_string(), OWN_TIMES)
}

/// What `action` gives, and the seconds of processor time that the programs which it runs take.
pub(crate) fn children_timed<T>(action: impl FnOnce() -> T) -> (T, f64) {
    let before = milliseconds_in_stat("self", CHILDREN_TIMES);
    let result = action();
    let after = milliseconds_in_stat("self", CHILDREN_TIMES);
    (result, (after - before) / 1e3)
}

/// How many fields of `stat` come between the program's name and a pair of times.
const OWN_TIMES: usize = 11;
const CHILDREN_TIMES: usize = 13;

/// The sum of the user's time and the system's.
fn milliseconds_in_stat(process: &str, position: usize) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();

    let (_, fields) = stat.rsplit_once(')').unwrap();
    let times = fields.split_whitespace().skip(position).take(2);
    let ticks: f64 = times.map(|ticks| ticks.parse::<f64>().unwrap()).sum();
    ticks * 10.0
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
