//! What a person waits for while editing, beside clangd and gcc; and the memory of a long sitting.

use serde_json::{Value, json};

use crate::support::lsp::{Client, Document, with};
use crate::support::{Folder, GLASSC, Outcome, has_tools};
use crate::{megabytes, milliseconds, programs};

const CLANGD: [&str; 4] = [
    "clangd-19",
    "--background-index=false",
    "--pch-storage=memory",
    "--log=error",
];
const GCC: &str = "riscv64-linux-gnu-gcc";
const KEYSTROKES: usize = 21;

/// Types over the value in the middle function's `int seed = 1;`.
struct Typist {
    client: Client,
    document: Document,
    line: usize,
    value: String,
}

impl Typist {
    fn open(mut client: Client, name: &str, text: &str) -> Self {
        let seeds: Vec<_> = (0..)
            .zip(text.lines())
            .filter(|(_, line)| line.contains("int seed"))
            .collect();
        let document = client.open(name, text);
        client.diagnostics(&document);
        Self {
            client,
            document,
            line: seeds[seeds.len() / 2].0,
            value: "1".into(),
        }
    }

    fn at(&self, columns_into_value: isize) -> Value {
        json!({ "line": self.line, "character": "    int seed = ".len() as isize + columns_into_value })
    }

    fn type_in(&mut self, value: String) {
        self.document.version += 1;
        let change = json!({ "range": { "start": self.at(0), "end": self.at(self.value.len() as isize) }, "text": value });
        let id = json!({ "uri": self.document.uri, "version": self.document.version });
        // The last field turns off clangd's delay.
        let params =
            json!({ "textDocument": id, "contentChanges": [change], "wantDiagnostics": true });
        self.client.notify("textDocument/didChange", params);
        self.value = value;
    }

    fn ask(&mut self, method: &str, columns_into_value: isize, more: Value) -> Value {
        let place = json!({ "textDocument": { "uri": self.document.uri }, "position": self.at(columns_into_value) });
        self.client.request(method, with(place, more))
    }

    /// Every other keystroke is a mistake, and the clock runs until the diagnostics say so.
    fn keystroke(&mut self, number: usize) {
        let is_wrong = number % 2 == 1;
        self.type_in(if is_wrong {
            format!("walk{number}x")
        } else {
            number.to_string()
        });
        while self
            .client
            .diagnostics(&self.document)
            .iter()
            .any(|it| it["severity"] == 1)
            != is_wrong
        {}
    }

    /// The median time of `timed`, each time after `before` and a pause.
    fn median(&mut self, before: fn(&mut Self, usize), timed: fn(&mut Self, usize)) -> f64 {
        let once = |number| {
            before(self, number);
            std::thread::sleep(std::time::Duration::from_millis(30));
            milliseconds(|| timed(self, number))
        };
        let mut times: Vec<_> = (0..KEYSTROKES).map(once).collect();
        times.sort_by(f64::total_cmp);
        times[KEYSTROKES / 2]
    }
}

fn edit(server: &[&str], name: &str, text: &str) -> (Typist, [f64; 5]) {
    let (client, mut opened) = (
        Client::start_command(server, Folder::with(&[(name, text)]), json!({})),
        None,
    );
    let open = milliseconds(|| opened = Some(Typist::open(client, name, text)));
    let mut typist = opened.unwrap();
    let keystroke = typist.median(|_, _| {}, Typist::keystroke);
    let hover = typist.median(Typist::keystroke, |it, _| {
        assert!(
            it.ask("textDocument/hover", -5, json!({}))
                .to_string()
                .contains("int")
        )
    });
    let completion = typist.median(
        |it, number| it.keystroke(2 * number + 1),
        |it, _| {
            assert!(
                it.ask("textDocument/completion", 4, json!({}))["items"][0]
                    .to_string()
                    .contains("walk")
            )
        },
    );
    let memory = megabytes(&typist.client, "VmHWM");
    (typist, [open, keystroke, hover, completion, memory])
}

fn compile(command: &[&str], name: &str, text: &str) -> f64 {
    let folder = Folder::with(&[(name, text)]);
    milliseconds(|| {
        _ = Outcome::of(
            folder
                .command(command[0])
                .args(&command[1..])
                .args(["-O1", "-S", name, "-o", "a.s"]),
            b"",
        )
        .success()
    })
}

pub(crate) fn run() {
    if !has_tools(&[CLANGD[0], GCC]) {
        return;
    }
    for (name, head) in [
        ("a.sy", ""),
        (
            "a.c",
            "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n",
        ),
    ] {
        let measures = [
            "open to diagnostics",
            "keystroke to diagnostics",
            "hover",
            "completion",
            "peak memory, MB",
            "keystroke to assembly",
            "whole-file compile",
        ];
        let mut rows = measures.map(|measure| format!("| {measure} |"));
        for lines in [1_000, 10_000, 100_000] {
            let text = head.to_owned() + &programs::functions(lines / 20);
            let (gcc, clangd) = (compile(&[GCC], "a.c", &text), edit(&CLANGD, "a.c", &text).1);
            let (mut typist, own) = edit(&[GLASSC, "lsp"], name, &text);
            let assembly = typist.median(
                |_, _| {},
                |it, number| {
                    it.type_in((1000 + number).to_string());
                    assert!(
                        it.ask("glassc/view", 0, json!({ "view": "asm" }))["problem"].is_null()
                    );
                },
            );
            let own = own
                .into_iter()
                .chain([assembly, compile(&[GLASSC, "compile"], name, &text)]);
            for (row, (own, peer)) in rows
                .iter_mut()
                .zip(own.zip(clangd.into_iter().chain([gcc; 2])))
            {
                *row += &format!(" {own:.1} ({:.1}x) |", peer / own);
            }
        }
        println!(
            "\n| {name} | 1,000 lines | 10,000 | 100,000 |\n| --- | ---: | ---: | ---: |\n{}",
            rows.join("\n")
        );
    }
}

pub(crate) fn memory() {
    let mut typist = Typist::open(Client::start(&[]), "a.sy", &programs::functions(2_500));
    println!("\n| 50,000 lines | MB |\n| --- | ---: |");
    for number in 1..=10_000 {
        typist.keystroke(number);
        typist.ask("glassc/view", 0, json!({ "view": "asm" }));
        if [100, 1_000, 10_000].contains(&number) {
            println!(
                "| after {number} edits | {:.0} |",
                megabytes(&typist.client, "VmRSS")
            );
        }
    }
    typist
        .client
        .notify("textDocument/didClose", typist.document.whole());
    std::thread::sleep(std::time::Duration::from_secs(3));
    println!("| closed | {:.0} |", megabytes(&typist.client, "VmRSS"));
}
