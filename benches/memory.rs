//! The server's memory over a long sitting, and after the file is closed.

use std::time::Duration;

use crate::measure::resident_megabytes;
use crate::programs;
use crate::support::lsp::Client;
use crate::typist::Typist;

pub(crate) fn run() {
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
    std::thread::sleep(Duration::from_secs(3));
    println!("| closed | {:.0} |", resident_megabytes(&typist.client));
}
