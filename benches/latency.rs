//! What a person waits for while editing, beside clangd and gcc.

use std::time::Duration;

use serde_json::json;

use crate::measure::{peak_megabytes, timed};
use crate::programs;
use crate::support::lsp::Client;
use crate::support::{Folder, GLASSC, Outcome, has_tools};
use crate::typist::Typist;

pub(crate) const CLANGD: [&str; 4] = [
    "clangd-19",
    "--background-index=false",
    "--pch-storage=memory",
    "--log=error",
];
const GCC: &str = "riscv64-linux-gnu-gcc";

const HEADERS: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
const LINES_IN_A_FUNCTION: usize = 20;
const KEYSTROKES: usize = 21;
const PAUSE: Duration = Duration::from_millis(30);

/// One cell of the table. For both figures, less is better.
struct Comparison {
    measure: &'static str,
    own: f64,
    /// `None` if no peer does the same work.
    peer: Option<f64>,
}

/// What both language servers can do. Times are in milliseconds.
struct Editing {
    open: f64,
    keystroke: f64,
    hover: f64,
    completion: f64,
    megabytes: f64,
}

pub(crate) fn run() {
    if !has_tools(&[CLANGD[0], GCC]) {
        return;
    }
    print_table("a.sy", "");
    print_table("a.c", HEADERS);
}

fn print_table(name: &str, headers: &str) {
    let columns = [1_000, 10_000, 100_000].map(|lines| {
        let functions = programs::functions(lines / LINES_IN_A_FUNCTION);
        compare(name, &format!("{headers}{functions}"))
    });

    println!("\n| {name} | 1,000 lines | 10,000 | 100,000 |\n| --- | ---: | ---: | ---: |");
    for (row, first) in columns[0].iter().enumerate() {
        print!("| {} |", first.measure);
        for column in &columns {
            let Comparison { own, peer, .. } = column[row];
            match peer {
                Some(peer) => print!(" {own:.1} ({:.1}x) |", peer / own),
                None => print!(" {own:.1} |"),
            }
        }
        println!();
    }
}

fn compare(name: &str, text: &str) -> Vec<Comparison> {
    let gcc = compile(&[GCC], "a.c", text);
    let (_, clangd) = edit(&CLANGD, "a.c", text);

    let (mut typist, own) = edit(&[GLASSC, "lsp"], name, text);
    let assembly = median(
        &mut typist,
        |_, _| {},
        |typist, number| {
            typist.type_in((1000 + number).to_string());
            assert!(typist.assembly()["problem"].is_null());
        },
    );
    let whole_file = compile(&[GLASSC, "compile"], name, text);

    let row = |measure, own, peer| Comparison {
        measure,
        own,
        peer: Some(peer),
    };
    vec![
        row("open to diagnostics", own.open, clangd.open),
        row("keystroke to diagnostics", own.keystroke, clangd.keystroke),
        row("hover", own.hover, clangd.hover),
        row("completion", own.completion, clangd.completion),
        row("peak memory, MB", own.megabytes, clangd.megabytes),
        Comparison {
            measure: "keystroke to one function's assembly",
            own: assembly,
            peer: None,
        },
        row("whole-file compile", whole_file, gcc),
    ]
}

fn edit(server: &[&str], name: &str, text: &str) -> (Typist, Editing) {
    let client = Client::start_command(server, Folder::with(&[(name, text)]), json!({}));
    let (mut typist, open) = timed(|| Typist::open(client, name, text));

    let make_mistake = |typist: &mut Typist, number| typist.keystroke(2 * number + 1);
    let editing = Editing {
        open,
        keystroke: median(&mut typist, |_, _| {}, Typist::keystroke),
        hover: median(&mut typist, Typist::keystroke, |typist, _| typist.hover()),
        completion: median(&mut typist, make_mistake, |typist, _| typist.complete()),
        megabytes: peak_megabytes(&typist.client),
    };
    (typist, editing)
}

/// The median time of `action`, each time after `prepare` and a pause.
fn median(
    typist: &mut Typist,
    prepare: fn(&mut Typist, usize),
    action: fn(&mut Typist, usize),
) -> f64 {
    let mut times = Vec::new();
    for number in 0..KEYSTROKES {
        prepare(typist, number);
        std::thread::sleep(PAUSE);

        let ((), milliseconds) = timed(|| action(typist, number));
        times.push(milliseconds);
    }

    times.sort_by(f64::total_cmp);
    times[KEYSTROKES / 2]
}

fn compile(compiler: &[&str], name: &str, text: &str) -> f64 {
    let folder = Folder::with(&[(name, text)]);
    let mut command = folder.command(compiler[0]);
    command
        .args(&compiler[1..])
        .args(["-O1", "-S", name, "-o", "a.s"]);

    let (outcome, milliseconds) = timed(|| Outcome::of(&mut command, b""));
    outcome.success();
    milliseconds
}
