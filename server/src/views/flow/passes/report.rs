//! Writes the versions of a function as a chain of unified diffs.

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag};

use crate::views::{Line, Output};

/// How many unchanged lines stand on each side of a change.
const CONTEXT: usize = 2;
/// The time of a diff can grow with the square of the lines from the first change to the last.
const MAX_LINES_COMPARED: usize = 4000;

/// The function after one pass.
#[derive(Default)]
pub(super) struct Version {
    pub(super) lines: Vec<Line>,
    /// The number of its instructions.
    pub(super) size: usize,
    /// Whether the pass translates into another language, so that a diff would say nothing.
    pub(super) is_translation: bool,
}

pub(super) struct Report<'a> {
    output: Output,
    /// The function's name, and where it stands.
    function: Line,
    /// The one pass to show. `None` for all.
    only: Option<&'a str>,
    previous: Version,
    /// The passes since the last diff, which changed nothing.
    idle: Vec<&'static str>,
}

impl<'a> Report<'a> {
    pub(super) fn new(function: Line, only: Option<&'a str>) -> Self {
        Self {
            output: Output::default(),
            function,
            only,
            previous: Version::default(),
            idle: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, pass: &'static str, version: Version) {
        if self.only.is_none_or(|only| only == pass) {
            self.write(pass, &version);
        }
        self.previous = version;
    }

    pub(super) fn finish(mut self) -> Output {
        self.write_idle_passes();
        self.output
    }

    fn write(&mut self, pass: &'static str, version: &Version) {
        if texts(&self.previous.lines) == texts(&version.lines) {
            self.idle.push(pass);
            return;
        }
        self.write_idle_passes();
        self.output.offers.changed_by.push(pass);

        let size = version.size;
        if version.is_translation {
            let name = &self.function.text;
            self.write_heading(format!("=== {pass}: `{name}` has {size} instructions"));
            let unchanged = |line: &Line| line.with_text(format!(" {}", line.text));
            self.output
                .lines
                .extend(version.lines.iter().map(unchanged));
        } else {
            let old_size = self.previous.size;
            self.write_heading(format!("=== {pass}: {old_size} → {size} instructions"));
            write_diff(&self.previous.lines, &version.lines, &mut self.output);
        }
    }

    fn write_heading(&mut self, text: String) {
        self.output.lines.push(self.function.with_text(text));
    }

    fn write_idle_passes(&mut self) {
        if !self.idle.is_empty() {
            let names = self.idle.join(", ");
            self.output.push(format!("=== no change: {names}"), None);
            self.idle.clear();
        }
    }
}

fn texts(lines: &[Line]) -> Vec<&str> {
    lines.iter().map(|line| line.text.as_str()).collect()
}

fn write_diff(before: &[Line], after: &[Line], output: &mut Output) {
    let old = texts(before);
    let new = texts(after);

    let span = changed_span(&old, &new);
    if span > MAX_LINES_COMPARED {
        let note =
            format!(" ; The changes span {span} lines, and the limit is {MAX_LINES_COMPARED}.");
        output.push(note, None);
        return;
    }

    let edits = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    for hunk in similar::group_diff_ops(edits, CONTEXT) {
        output.push(UnifiedHunkHeader::new(&hunk).to_string(), None);

        for change in hunk.iter().flat_map(|edit| edit.iter_changes(&old, &new)) {
            let line = match change.tag() {
                ChangeTag::Delete => change.old_index().map(|index| &before[index]),
                ChangeTag::Equal | ChangeTag::Insert => {
                    change.new_index().map(|index| &after[index])
                }
            };
            if let Some(line) = line {
                let text = format!("{}{}", change.tag(), change.value());
                output.lines.push(line.with_text(text));
            }
        }
    }
}

/// The number of lines from the first change to the last, in the longer version.
fn changed_span(old: &[&str], new: &[&str]) -> usize {
    let is_same = |(old, new): &(&&str, &&str)| old == new;
    let same_at_start = old.iter().zip(new).take_while(is_same).count();

    let old = &old[same_at_start..];
    let new = &new[same_at_start..];
    let from_the_end = old.iter().rev().zip(new.iter().rev());
    old.len().max(new.len()) - from_the_end.take_while(is_same).count()
}
