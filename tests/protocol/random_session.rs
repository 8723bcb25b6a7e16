//! Edits a project at random, in the editor, on disk and in its settings. After each step, every
//! feature must answer as it does in a server that has just started.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::lsp::{Client, Document, with};
use crate::support::seeds;

const STEPS: usize = 8;

/// A file as a list of lines, each with the forms that it can take. The first forms make a sound
/// program.
struct Template {
    name: &'static str,
    lines: &'static [&'static [&'static str]],
}

/// No file includes one that comes after it.
const TEMPLATES: [Template; 6] = [
    Template {
        name: "rows.tbl",
        lines: &[&["1, 2,", "LIMIT,", "", "1, oops,"]],
    },
    Template {
        name: "include/limits_of.h",
        lines: &[
            &["#define LIMIT 4", "#define LIMIT 9", "enum { LIMIT };", ""],
            &["typedef int count;", "typedef long count;", "int count;"],
        ],
    },
    Template {
        name: "api.h",
        lines: &[
            &["#include <limits_of.h>", "#include \"include/limits_of.h\""],
            &["int one(void);", "", "int one(void); int spare;"],
            &["/* Doubles. */ int twice(int n);", "int twice(int m);", ""],
            &["#define CUT", "#define CUT } int cut(void) {", ""],
            &["", "static inline int half(int n) { return n / 2; }"],
        ],
    },
    Template {
        name: "lib.c",
        lines: &[
            &["#include \"api.h\""],
            &[
                "int one(void) { return 1; }",
                "int one(void) { return LIMIT; }",
            ],
            &["int twice(int n) {"],
            &[
                "  return n * 2;",
                "  return n + n + one();",
                "  CUT return 2;",
            ],
            &["}"],
        ],
    },
    Template {
        name: "main.c",
        lines: &[
            &[
                "#include \"api.h\"",
                "#include \"api.h\" // the library",
                "",
            ],
            &["int rows[] = {\n#include \"rows.tbl\"\n};"],
            &["#if LEVEL > 1\nint extra;\n#endif", ""],
            &["static int pick(int n) {"],
            &[
                "  return rows[n];",
                "  int idle; return n;",
                "  return rows[0] + LIMIT;",
            ],
            &["}\nint main(void) {"],
            &[
                "  count total = 0;",
                "  int total = one();",
                "  count total = sizeof(long);",
            ],
            &[
                "  while (total < LIMIT) total++;",
                "",
                "  CUT",
                "  total += half(8);",
            ],
            &["  return twice(total) + pick(1);", "  return twice(3);"],
            &["}"],
        ],
    },
    Template {
        name: "glassc.toml",
        lines: &[
            &[
                "include-paths = [\"include\"]",
                "include-paths = [\"moved\", \"include\"]",
            ],
            &[
                "",
                "defines = [\"LEVEL=2\"]",
                "target = \"rv32\"",
                "opt = 2",
            ],
        ],
    },
];

/// What a slip of the hand adds. It stays until the file's next edit.
const SLIPS: [&str; 8] = ["{", "}", ";", "(", "/*", "\n", "typedef ", "中"];

const METHODS: &str = "hover definition declaration typeDefinition references documentHighlight documentSymbol \
    prepareCallHierarchy foldingRange selectionRange semanticTokens/full codeLens completion signatureHelp \
    prepareRename rename codeAction inlayHint formatting";

fn editor_settings() -> [Value; 5] {
    [
        json!({}),
        json!({ "target": "rv32", "opt": 0 }),
        json!({ "defines": ["LEVEL=3"], "hints": { "live": true } }),
        json!({ "warnings": { "unused-variable": "error" } }),
        json!({ "dialect": "sysy" }),
    ]
}

struct Session {
    random: Rng,
    client: Client,
    /// For each template, the form of each line.
    forms: [Vec<usize>; 6],
    /// By the position of their templates.
    open: BTreeMap<usize, Document>,
    settings: Value,
    /// What has been done, for the message of a failure.
    story: String,
}

impl Session {
    fn start(seed: u64) -> Self {
        let options = json!({ "initializationOptions": { "libraryUris": true } });
        let mut session = Self {
            random: Rng::with_seed(seed),
            client: Client::start_with(&[], options),
            forms: TEMPLATES.map(|template| vec![0; template.lines.len()]),
            open: BTreeMap::new(),
            settings: json!({}),
            story: format!("seed {seed}"),
        };

        for (file, template) in TEMPLATES.iter().enumerate() {
            session
                .client
                .folder
                .write(template.name, session.text(file));
        }
        for (file, template) in TEMPLATES.iter().enumerate() {
            if matches!(template.name, "api.h" | "main.c") {
                session.open_or_close(file);
            }
        }
        session
    }

    fn text(&self, file: usize) -> String {
        let lines = TEMPLATES[file].lines.iter().zip(&self.forms[file]);
        let chosen: Vec<_> = lines.map(|(forms, &form)| forms[form]).collect();
        chosen.join("\n") + "\n"
    }

    /// The file's text with one line in another form, and now and then a slip.
    fn vary(&mut self, file: usize) -> String {
        let lines = TEMPLATES[file].lines;
        let line = self.random.usize(..lines.len());
        self.forms[file][line] = self.random.usize(..lines[line].len());

        let mut text = self.text(file);
        if self.random.u8(..8) == 0 {
            let slip = self.random.choice(SLIPS).unwrap();

            // Before its `#include`, a slip would make a header a fragment, whose diagnostics come
            // and then go.
            let first_line_end = text.find('\n').unwrap();
            text.insert_str(self.random.usize(first_line_end..text.len()), slip);
        }
        self.story += &format!("\n--- {}\n{text}", TEMPLATES[file].name);
        text
    }

    fn change_something(&mut self) {
        let file = self.random.usize(..TEMPLATES.len());
        match self.random.u8(..12) {
            0..6 => self.type_in_open_file(),
            6..8 => self.write(file),
            8 => self.open_or_close(file),
            9 => self.change_settings(),
            10 => self.move_include_folder(),
            _ => self.delete(file),
        }
    }

    fn type_in_open_file(&mut self) {
        let Some(&file) = self.random.choice(self.open.keys()) else {
            return;
        };
        self.story += "\ntype:";
        let new = self.vary(file);

        let document = self.open.get_mut(&file).unwrap();
        let old = document.text.clone();
        self.client.replace(document, &old, &new);
    }

    fn write(&mut self, file: usize) {
        self.story += "\nwrite:";
        let text = self.vary(file);
        self.client.folder.write(TEMPLATES[file].name, text);
        self.client.report_change(TEMPLATES[file].name);
    }

    fn delete(&mut self, file: usize) {
        let name = TEMPLATES[file].name;
        self.story += &format!("\ndelete {name}");
        _ = std::fs::remove_file(self.client.folder.path(name));
        self.client.report_change(name);
    }

    fn open_or_close(&mut self, file: usize) {
        let name = TEMPLATES[file].name;
        if name == "glassc.toml" {
            return;
        }

        self.story += &format!("\nopen or close {name}");
        if let Some(document) = self.open.remove(&file) {
            self.client
                .notify("textDocument/didClose", document.whole());
        } else {
            let document = self.client.open(name, &self.text(file));
            self.open.insert(file, document);
        }
    }

    fn change_settings(&mut self) {
        self.settings = self.random.choice(editor_settings()).unwrap();
        self.story += &format!("\nsettings {}", self.settings);
        let change = json!({ "settings": { "glassc": self.settings } });
        self.client
            .notify("workspace/didChangeConfiguration", change);
    }

    fn move_include_folder(&mut self) {
        self.story += "\nmove the include folder";
        let [home, away] = ["include", "moved"].map(|name| self.client.folder.path(name));
        _ = std::fs::rename(&away, &home).or_else(|_| std::fs::rename(&home, &away));
        self.client.report_change("moved");
    }

    /// The requests about one document, at the end of one of its words.
    fn questions(&mut self, document: &Document) -> Vec<(String, Value)> {
        let word_ends: Vec<_> = (document.text.match_indices(['(', ')', ';', '\n']))
            .map(|(offset, _)| offset)
            .collect();
        let position = document.position_of(self.random.choice(word_ends).unwrap());
        let everything = json!({
            "position": position, "positions": [position], "newName": "renamed",
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
            "options": { "tabSize": 2, "insertSpaces": true },
        });
        let params = with(document.whole(), everything);

        let standard = METHODS
            .split_whitespace()
            .map(|method| (format!("textDocument/{method}"), params.clone()));
        let views = [
            with(document.whole(), json!({ "view": "asm" })),
            with(params.clone(), json!({ "view": "cfg", "target": "rv32" })),
        ];
        let views = views.map(|params| ("glassc/view".into(), params));
        standard.chain(views).collect()
    }

    fn compare_with_a_fresh_server(&mut self) {
        let options = with(self.settings.clone(), json!({ "libraryUris": true }));
        let hello = json!({ "rootUri": self.client.uri(""), "initializationOptions": options });
        let mut fresh = Client::start_with(&[], hello);
        let documents: Vec<_> = self.open.values().cloned().collect();

        let mut questions = vec![("workspace/symbol".into(), json!({ "query": "" }))];
        for document in &documents {
            let copy = fresh.open_uri(&document.uri, "c", &document.text);
            let expected = fresh.diagnostics(&copy);
            assert!(expected.iter().all(|one| one["code"].is_string()));

            self.client
                .wait_until_shown(document, |shown| shown == expected);
            questions.extend(self.questions(document));
        }

        for (method, params) in questions {
            let [ours, expected] = [&mut self.client, &mut fresh]
                .map(|client| without_version(client.try_request(&method, params.clone())));
            assert_eq!(ours, expected, "{method} {params}");
        }
    }
}

fn without_version(answer: Result<Value, Value>) -> Result<Value, Value> {
    match answer? {
        view @ Value::Object(_) => Ok(with(view, json!({ "version": null }))),
        other => Ok(other),
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.story);
        }
    }
}

#[test]
fn a_session_answers_as_a_fresh_server_does() {
    for seed in seeds(0..2) {
        let mut session = Session::start(seed);
        for _ in 0..STEPS {
            for _ in 0..session.random.u8(1..5) {
                session.change_something();
            }
            session.story += "\ncompare";
            session.compare_with_a_fresh_server();
        }
    }
}
