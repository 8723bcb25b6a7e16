//! What ten times the input costs, from opening a file to the assembly of all of it.

use serde_json::json;

use crate::measure::{peak_megabytes, timed};
use crate::programs;
use crate::support::lsp::{Client, with};

/// A way in which a program can grow.
struct Dimension {
    name: &'static str,
    program: fn(usize) -> String,
    small_size: usize,
}

const DIMENSIONS: [Dimension; 4] = [
    Dimension {
        name: "functions",
        program: programs::functions,
        small_size: 500,
    },
    Dimension {
        name: "statements",
        program: programs::statements,
        small_size: 3_000,
    },
    Dimension {
        name: "live variables",
        program: programs::live_variables,
        small_size: 1_000,
    },
    Dimension {
        name: "nesting",
        program: programs::nesting,
        small_size: 200,
    },
];

struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

pub(crate) fn run() {
    println!("\n| grows | from | level | ms | ten times: ms | time | memory |");
    println!("| --- | ---: | --- | ---: | ---: | ---: | ---: |");

    for Dimension {
        name,
        program,
        small_size,
    } in DIMENSIONS
    {
        for level in 0..=2 {
            let small = best_of_three(&program(small_size), level);
            let large = best_of_three(&program(10 * small_size), level);

            let time = large.milliseconds / small.milliseconds;
            let memory = large.megabytes / small.megabytes;
            println!(
                "| {name} | {small_size} | -O{level} | {:.0} | {:.0} | {time:.1}x | {memory:.1}x |",
                small.milliseconds, large.milliseconds
            );
        }
    }
}

fn best_of_three(text: &str, level: u8) -> Cost {
    let runs = (0..3).map(|_| cost(text, level));
    runs.min_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds))
        .unwrap()
}

fn cost(text: &str, level: u8) -> Cost {
    let mut client = Client::start(&[]);

    let (view, milliseconds) = timed(|| {
        let document = client.open("a.sy", text);
        client.diagnostics(&document);

        let request = with(document.whole(), json!({ "view": "asm", "opt": level }));
        client.request("glassc/view", request)
    });
    assert!(view["problem"].is_null());

    Cost {
        milliseconds,
        megabytes: peak_megabytes(&client),
    }
}
