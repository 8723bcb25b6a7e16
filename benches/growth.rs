//! What ten times the input costs, from opening a file to the assembly of all of it.

use serde_json::json;

use crate::support::lsp::{Client, with};
use crate::{megabytes, milliseconds, programs};

/// The least time of three, and the peak memory.
fn cost(text: &str, level: u8) -> (f64, f64) {
    let once = |_| {
        let mut client = Client::start(&[]);
        let time = milliseconds(|| {
            let document = client.open("a.sy", text);
            client.diagnostics(&document);
            let view = client.request(
                "glassc/view",
                with(document.whole(), json!({ "view": "asm", "opt": level })),
            );
            assert!(view["problem"].is_null());
        });
        (time, megabytes(&client, "VmHWM"))
    };
    (0..3).map(once).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

pub(crate) fn run() {
    println!(
        "\n| grows | from | level | ms | ten times: ms | time | memory |\n| --- | ---: | --- | ---: | ---: | ---: | ---: |"
    );
    for (name, program, size) in [
        ("functions", programs::functions as fn(usize) -> String, 500),
        ("statements", programs::statements, 3_000),
        ("live variables", programs::live_variables, 1_000),
        ("nesting", programs::nesting, 200),
    ] {
        for level in 0..=2 {
            let [small, large] = [size, 10 * size].map(|size| cost(&program(size), level));
            let (time, memory) = (large.0 / small.0, large.1 / small.1);
            println!(
                "| {name} | {size} | -O{level} | {:.0} | {:.0} | {time:.1}x | {memory:.1}x |",
                small.0, large.0
            );
        }
    }
}
