//! The server's memory over a long sitting or with many files, and after they are closed.

use std::time::Duration;

use crate::measure::resident_megabytes;
use crate::programs;
use crate::support::lsp::Client;
use crate::typist::Typist;

const FILES: usize = 300;
/// The server frees a closed file in the background.
const PAUSE: Duration = Duration::from_secs(3);

pub(crate) fn run() {
    many_files();
    long_sitting();
}

fn many_files() {
    let mut client = Client::start(&[]);
    let text = format!("#include <stdio.h>\n{}", programs::functions(1));
    println!("\n| {FILES} small files | MB |\n| --- | ---: |");

    let open = |number| client.open(&format!("{number}.c"), &text);
    let documents: Vec<_> = (0..FILES).map(open).collect();
    for document in &documents {
        client.diagnostics(document);
    }
    std::thread::sleep(PAUSE);
    println!("| open | {:.0} |", resident_megabytes(&client));

    for document in &documents {
        client.notify("textDocument/didClose", document.whole());
    }
    std::thread::sleep(PAUSE);
    println!("| closed | {:.0} |", resident_megabytes(&client));
}

fn long_sitting() {
    let mut typist = Typist::open(Client::start(&[]), "a.sy", &programs::functions(2_500));
    println!("\n| 50,000 lines | MB |\n| --- | ---: |");

    for number in 1..=10_000 {
        typist.keystroke(number);
        typist.assembly();

        if [100, 1_000, 10_000].contains(&number) {
            let megabytes = resident_megabytes(&typist.client);
            println!("| after {number} edits | {megabytes:.0} |");
        }
    }

    typist.close();
    std::thread::sleep(PAUSE);
    println!("| closed | {:.0} |", resident_megabytes(&typist.client));
}
