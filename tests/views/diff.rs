//! Diffs between two versions of a view.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::lsp::{Client, Document, with};
use crate::support::seeds;

const LOOP: &str = "\
int f(int n) {
    while (n) {
        n = n - 1;
        if (n == 3) break;
        putint(n);
    }
    return n;
}
";

fn view(client: &mut Client, document: &Document, options: &Value) -> String {
    let request = with(document.whole(), options.clone());
    let answer = client.request("glassc/view", request);
    assert_eq!(answer["problem"], Value::Null, "{}", document.text);
    answer["text"].as_str().unwrap().to_owned()
}

/// The lines of a diff that have one of these marks, without it.
fn side(diff: &str, marks: &[char]) -> String {
    diff.split_inclusive('\n')
        .filter_map(|line| line.strip_prefix(marks))
        .collect()
}

/// The same code, with the labels and temporaries of each function numbered in the order of their first mention.
fn canonical(code: &str) -> String {
    let is_in_word = |letter: char| letter.is_alphanumeric() || ".%".contains(letter);
    let is_ir = code.starts_with("function");
    let mut seen = Vec::new();
    let mut text = String::new();

    for piece in code.split_inclusive(|letter| !is_in_word(letter)) {
        let word = piece.trim_end_matches(|letter| !is_in_word(letter));
        let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if word == "function" {
            seen.clear();
        }
        if !(stem.starts_with(".L") || (is_ir && ["B", "%"].contains(&stem))) {
            text += piece;
            continue;
        }

        if !seen.contains(&word) {
            seen.push(word);
        }
        let number = seen.iter().position(|other| *other == word).unwrap();
        text += &format!("{stem}{number}{}", &piece[word.len()..]);
    }
    text
}

#[track_caller]
fn assert_sides(diff: &str, old: &str, new: &str) {
    assert_eq!(side(diff, &[' ', '+']), new);
    assert_eq!(
        canonical(&side(diff, &[' ', '-'])),
        canonical(old),
        "{diff}"
    );
}

/// Statements of a loop's body. Now and then `edit` makes another choice than `shape`.
fn statements(shape: &mut Rng, edit: &mut Option<Rng>, depth: u32) -> String {
    let mut text = String::new();
    for _ in 0..shape.u32(1..4) {
        let mut own = shape.fork();
        if let Some(edit) = edit
            && edit.u8(..6) == 0
        {
            own = edit.fork();
        }

        let number = own.u8(..4);
        let choice = own.u8(..if depth == 0 { 4 } else { 7 });
        let mut inner = || statements(&mut own, edit, depth - 1);
        text += &match choice {
            0 => format!("if (n == {number}) break;\n"),
            1 => format!("if (n == {number}) continue;\n"),
            2 => format!("n = n * m - {number};\n"),
            3 => "m = getint() + n;\n".to_owned(),
            4 => format!("while (m > {number}) {{\n{}}}\n", inner()),
            5 => format!("if (n < m || m == {number}) {{\n{}}}\n", inner()),
            _ => format!("if (m) {{\n{}}} else {{\n{}}}\n", inner(), inner()),
        };
    }
    text
}

fn program(seed: u64, mut edit: Option<Rng>) -> String {
    let mut shape = Rng::with_seed(seed);
    let function = |name| {
        let body = statements(&mut shape, &mut edit, 2);
        format!("int {name}(int n, int m) {{\nwhile (n) {{\n{body}}}\nreturn m;\n}}\n")
    };
    ["f", "g"].map(function).concat()
}

#[test]
fn each_side_of_a_diff_is_its_versions_code() {
    let mut client = Client::start(&[]);
    for seed in seeds(0..20) {
        println!("seed {seed}");
        let before = client.open(&format!("{seed}-a.sy"), &program(seed, None));
        let edit = Some(Rng::with_seed(!seed));
        let after = client.open(&format!("{seed}-b.sy"), &program(seed, edit));

        for name in ["asm", "ir"] {
            let options = json!({ "view": name, "opt": seed % 3 });
            let new = view(&mut client, &after, &options);

            let old = view(&mut client, &before, &options);
            let against = with(options.clone(), json!({ "against": old }));
            assert_sides(&view(&mut client, &after, &against), &old, &new);

            let other = json!({ "view": name, "opt": (seed + 1) % 3 });
            let old = view(&mut client, &after, &other);
            let compare = with(options, json!({ "compare": other }));
            assert_sides(&view(&mut client, &after, &compare), &old, &new);
        }
    }
}

/// The lines of `LOOP` at `-O0` that go, and those that come, when `old` is replaced.
fn changes(name: &str, old: &str, new: &str) -> [String; 2] {
    let mut client = Client::start(&[]);
    let mut document = client.open("a.sy", LOOP);
    let options = json!({ "view": name, "opt": 0 });
    let saved = view(&mut client, &document, &options);

    client.replace(&mut document, old, new);
    let against = with(options, json!({ "against": saved }));
    let diff = view(&mut client, &document, &against);
    ['-', '+'].map(|mark| side(&diff, &[mark]))
}

#[test]
fn break_differs_from_continue_in_one_jump() {
    for name in ["asm", "ir"] {
        let [removed, added] = changes(name, "break", "continue");
        assert_eq!((removed.lines().count(), added.lines().count()), (1, 1));
        assert_ne!(removed, added);
    }
}

#[test]
fn code_before_a_loop_leaves_the_loop_unchanged() {
    for name in ["asm", "ir"] {
        let [removed, added] = changes(name, "while", "if (n < 0) putch(45); while");
        assert_eq!(removed, "", "{added}");
        assert!(added.contains("putch"));
    }
}

#[test]
fn every_instruction_of_a_diff_is_explained() {
    let mut client = Client::start(&[]);
    let document = client.open("a.sy", LOOP);
    let saved = view(&mut client, &document, &json!({ "view": "asm", "opt": 0 }));

    for old in [
        json!({ "compare": { "opt": 0 } }),
        json!({ "against": saved }),
    ] {
        let options = with(json!({ "view": "asm", "opt": 2, "target": "rv32" }), old);
        let diff = view(&mut client, &document, &options);
        assert!(diff.contains("\n-    ") && diff.contains("\n+    "));

        for (number, line) in diff.lines().enumerate() {
            let place = json!({ "line": number, "character": 5 });
            let request = with(document.whole(), with(options.clone(), place));
            let answer = client.request("glassc/explain", request);

            let words: Vec<_> = line[1..].split_whitespace().collect();
            let is_instruction = line[1..].starts_with(' ') && !words[0].starts_with('.');
            let title = answer["markdown"]
                .as_str()
                .and_then(|text| text.lines().next());
            let expected = is_instruction.then(|| format!("`{}`", words.join(" ")));
            assert_eq!(title, expected.as_deref(), "{line}");
        }
    }
}
