//! Runs the example at the top of a source file, so that it is always true.
//!
//! An example is two blocks in the file's first comment, marked `before` and `after`. A test gives
//! a function from the one text to the other. `UPDATE_EXPECT=1 cargo test` rewrites the `after`.

use std::path::Path;

const BEFORE: &str = "//! ```before\n";
const AFTER: &str = "//! ```after\n";
const END: &str = "//! ```\n";

/// Checks every example in `source`, which is a path as `file!()` gives it. There must be one.
#[track_caller]
pub(crate) fn check(source: &str, transform: impl Fn(&str) -> String) {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let path = workspace.join(source);
    let old_text = std::fs::read_to_string(&path).unwrap();
    let old_text = old_text.replace("\r\n", "\n");
    assert!(old_text.contains(BEFORE), "{source} has no example");

    let mut new_text = String::new();
    let mut rest = old_text.as_str();
    while let Some(before) = Fenced::find(rest, BEFORE) {
        let after = Fenced::find(rest, AFTER).expect("an `after` block follows each `before`");
        let result = transform(&uncommented(before.inside));

        if std::env::var_os("UPDATE_EXPECT").is_none() {
            let expected = uncommented(after.inside);
            assert!(result == expected, "{source} should have:\n{result}");
        }
        new_text += &[after.preceding, AFTER, &commented(&result), END].concat();
        rest = after.following;
    }
    new_text += rest;

    if new_text != old_text {
        std::fs::write(path, new_text).unwrap();
    }
}

/// A text, cut around a block in a comment.
struct Fenced<'a> {
    preceding: &'a str,
    inside: &'a str,
    following: &'a str,
}

impl<'a> Fenced<'a> {
    fn find(text: &'a str, opening: &str) -> Option<Self> {
        let (preceding, rest) = text.split_once(opening)?;
        let (inside, following) = rest.split_once(END)?;
        Some(Self {
            preceding,
            inside,
            following,
        })
    }
}

fn uncommented(comment: &str) -> String {
    let mut text = String::new();
    for line in comment.lines() {
        let line = line.trim_start_matches("//!");
        text += line.strip_prefix(' ').unwrap_or(line);
        text.push('\n');
    }
    text
}

fn commented(text: &str) -> String {
    let mut comment = String::new();
    for line in text.lines() {
        comment += format!("//! {line}").trim_end();
        comment.push('\n');
    }
    comment
}
