//! The edits that cost more than typing in a small function, beside clangd.

use serde_json::{Value, json};

use crate::latency::CLANGD;
use crate::measure::{peak_megabytes, processor_milliseconds};
use crate::programs;
use crate::support::lsp::Client;
use crate::support::{Folder, GLASSC, has_tools};

/// The edits go on until the server has worked for this long, since its clock is coarse.
const LEAST_MILLISECONDS: f64 = 1_000.0;

/// A file, and the one place in it that is typed over.
struct Case {
    name: &'static str,
    text: String,
    /// The text before a `1`, which each edit replaces.
    before: &'static str,
}

struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

pub(crate) fn run() {
    if !has_tools(&[CLANGD[0]]) {
        return;
    }

    println!("\n| an edit in | ms | peak MB |\n| --- | ---: | ---: |");
    for case in cases() {
        let own = cost(&[GLASSC, "lsp"], &case);
        let peer = cost(&CLANGD, &case);
        println!(
            "| {} | {:.1} ({:.0}x) | {:.0} ({:.1}x) |",
            case.name,
            own.milliseconds,
            peer.milliseconds / own.milliseconds,
            own.megabytes,
            peer.megabytes / own.megabytes,
        );
    }
}

fn cases() -> [Case; 5] {
    let large_file = format!(
        "#include <stdio.h>
#define LIMIT 1
struct shape {{ int sides[1]; }};
int setting = 1;
int first(struct shape *shape) {{ return shape->sides[0] + setting + LIMIT; }}
{}",
        programs::functions(2_500)
    );
    let long_function = programs::statements(3_000).replace("return x + y", "return x + 1");
    let rows = programs::table_rows(500_000);
    let table = format!("unsigned char image[] = {{\n  {rows}+1, {rows}}};\n");

    let case = |name, text: &str, before| Case {
        name,
        text: text.into(),
        before,
    };
    [
        case("a global's declaration", &large_file, "int setting = "),
        case("a struct", &large_file, "int sides["),
        case("a macro's definition", &large_file, "#define LIMIT "),
        case("a function of 3,000 lines", &long_function, "return x + "),
        case("a table of a million bytes", &table, "+"),
    ]
}

/// Every other edit is a mistake, and the next waits until the diagnostics say so.
fn cost(server: &[&str], case: &Case) -> Cost {
    let folder = Folder::with(&[("a.c", &case.text)]);
    let mut client = Client::start_command(server, folder, json!({}));
    let mut document = client.open("a.c", &case.text);
    client.diagnostics(&document);

    let start = processor_milliseconds(&client);
    let mut old = format!("{}1", case.before);
    let mut edits = 0;
    while processor_milliseconds(&client) - start < LEAST_MILLISECONDS {
        for (value, is_mistake) in [("oops".into(), true), ((edits % 99 + 2).to_string(), false)] {
            let new = format!("{}{value}", case.before);
            client.replace(&mut document, &old, &new);
            client.wait_until_shown(&document, |shown| has_error(shown) == is_mistake);

            old = new;
            edits += 1;
        }
    }

    Cost {
        milliseconds: (processor_milliseconds(&client) - start) / f64::from(edits),
        megabytes: peak_megabytes(&client),
    }
}

fn has_error(diagnostics: &[Value]) -> bool {
    diagnostics.iter().any(|found| found["severity"] == 1)
}
