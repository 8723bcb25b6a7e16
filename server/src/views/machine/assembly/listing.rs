//! Links a function's assembly to its source. On request it also quotes the source, and says which
//! variable each register holds:
//!
//! ```text
//! # 3: sum = sum + i;
//!     addw    a1, a1, t0               # a1=sum, t0=i
//! ```

use glassc_backend::codegen::Code;
use glassc_backend::emit;
use glassc_backend::machine::Inst;
use glassc_hir::{Database, Item};
use glassc_syntax::{FileRange, Text};

use crate::views::{Line, Origins};

/// Where the names of the variables start.
const COMMENT_COLUMN: usize = 36;
/// In characters.
const LONGEST_QUOTE: usize = 160;

/// A line of the view, and the instruction on it.
pub(super) struct Row<'a> {
    pub(super) line: Line,
    pub(super) inst: Option<&'a Inst>,
}

pub(super) struct Listing<'a> {
    code: &'a Code,
    origins: Origins<'a>,
    text: &'a Text,
    with_source: bool,

    rows: Vec<Row<'a>>,
    /// The line of the source that the last instruction came from.
    source_line: Option<u32>,
}

impl<'a> Listing<'a> {
    pub(super) fn new(db: &'a Database, item: Item<'a>, code: &'a Code, with_source: bool) -> Self {
        Self {
            code,
            origins: Origins::new(db, item, &code.function.inlined),
            text: item.unit(db).text(db),
            with_source,
            rows: Vec::new(),
            source_line: None,
        }
    }

    pub(super) fn rows(mut self, emitted: Vec<emit::Line<'a>>) -> Vec<Row<'a>> {
        self.rows.reserve(emitted.len());

        // The directives before the first instruction belong to the function's name.
        let mut heading = self.origins.range(self.code.function.origin);
        for emit::Line { text, inst } in emitted {
            match inst {
                Some(inst) => {
                    heading = None;
                    self.add_instruction(text, inst);
                }
                None => self.add(Line::new(text, heading), None),
            }
        }
        self.rows
    }

    fn add(&mut self, line: Line, inst: Option<&'a Inst>) {
        self.rows.push(Row { line, inst });
    }

    fn add_instruction(&mut self, text: String, inst: &'a Inst) {
        let mut line = self.linked(text, inst);

        if self.with_source {
            self.quote_if_new(line.source);
            line.text = self.with_variables(line.text, inst);
        }
        self.add(line, Some(inst));
    }

    /// Finding a place takes a search, and most instructions have the origin of the one before.
    fn linked(&self, text: String, inst: &Inst) -> Line {
        match self.rows.last() {
            Some(Row {
                line,
                inst: Some(last),
            }) if last.origin == inst.origin => Line {
                text,
                source: line.source,
                call: line.call,
            },
            _ => self.origins.line(text, inst.origin),
        }
    }

    fn quote_if_new(&mut self, source: Option<FileRange>) {
        let source_line = source.map(|range| self.text.line_of(range.start));

        if source_line != self.source_line
            && let Some(number) = source_line
        {
            self.add(quote(self.text, number), None);
        }
        self.source_line = source_line;
    }

    fn with_variables(&self, text: String, inst: &Inst) -> String {
        let mut notes = Vec::new();
        for (reg, virtual_reg) in [inst.rd, inst.rs1, inst.rs2].into_iter().zip(inst.virtuals) {
            let Some(variable) = self.code.function.variable(virtual_reg) else {
                continue;
            };

            let note = format!("{reg}={}", variable.name);
            if !notes.contains(&note) {
                notes.push(note);
            }
        }

        if notes.is_empty() {
            return text;
        }
        format!("{text:COMMENT_COLUMN$} # {}", notes.join(", "))
    }
}

/// A line of the source, as a comment.
fn quote(text: &Text, number: u32) -> Line {
    let range = text.line(number);
    let indented = text[range.bytes()].trim_end();
    let words = indented.trim_start();

    // A control character could end the comment.
    let printable = |character: char| {
        if character.is_control() {
            ' '
        } else {
            character
        }
    };
    let mut characters = words.chars().map(printable);
    let shown: String = characters.by_ref().take(LONGEST_QUOTE).collect();
    let ellipsis = if characters.next().is_some() {
        "…"
    } else {
        ""
    };

    let end = range.start + indented.len() as u32;
    let source = FileRange::new(end - words.len() as u32, end);
    Line::new(format!("# {}: {shown}{ellipsis}", number + 1), Some(source))
}
