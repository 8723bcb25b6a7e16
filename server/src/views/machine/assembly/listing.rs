//! Links a function's assembly to its source. On request it also quotes the source, and gives the
//! IR's names for the blocks and for the values in the registers:
//!
//! ```text
//! # .Lf.B2:
//! # 3: sum = sum + i;
//!     addw    a1, a1, t0               # a1=sum, t0=i
//! ```

use std::sync::Arc;

use glassc_backend::codegen::Code;
use glassc_backend::driver::Choices;
use glassc_backend::emit;
use glassc_backend::machine::{Block, Inst};
use glassc_backend::queries::code;
use glassc_hir::{Database, Item, Location};
use glassc_syntax::{FileRange, Header, Text};

use crate::views::{Line, Origins};

/// Where the names of the values start.
const COMMENT_COLUMN: usize = 36;
/// In characters.
const LONGEST_QUOTE: usize = 160;

/// A line of the view, and the instruction on it.
pub(super) struct Row<'a> {
    pub(super) line: Line,
    pub(super) inst: Option<&'a Inst>,
}

/// A line of the file or of a header, counted from 0.
#[derive(Clone, PartialEq)]
struct SourceLine {
    header: Option<Arc<Header>>,
    number: u32,
}

/// What the IR calls the things in a function's code.
struct Glossary {
    /// For each register.
    values: Vec<String>,
    /// For each instruction, the block that starts with it.
    block_starts: Vec<Option<Block>>,
}

impl Glossary {
    fn new(db: &Database, item: Item<'_>, code: &Code, choices: Choices) -> Option<Self> {
        Some(Self {
            values: code::value_names(db, item, choices.level)?.of(&code.function),
            block_starts: code::block_starts(db, item, choices.level, choices.registers),
        })
    }
}

pub(super) struct Listing<'a> {
    code: &'a Code,
    origins: Origins<'a>,
    text: &'a Text,
    /// Only a listing with the source has one.
    glossary: Option<Glossary>,

    rows: Vec<Row<'a>>,
    instruction_count: usize,
    /// The line of the source that the last instruction came from.
    source_line: Option<SourceLine>,
}

impl<'a> Listing<'a> {
    /// `with_source` has the choices that `code` was compiled with, if the source is asked for.
    pub(super) fn new(
        db: &'a Database,
        item: Item<'a>,
        code: &'a Code,
        with_source: Option<Choices>,
    ) -> Self {
        Self {
            code,
            origins: Origins::new(db, item, &code.function.inlined),
            text: item.unit(db).text(db),
            glossary: with_source.and_then(|choices| Glossary::new(db, item, code, choices)),
            rows: Vec::new(),
            instruction_count: 0,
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

        if let Some(glossary) = &self.glossary {
            line.text = with_values(line.text, inst, &glossary.values);
            if let Some(&Some(block)) = glossary.block_starts.get(self.instruction_count) {
                self.name_block(block);
            }
            self.quote_if_new(&line);
        }
        self.add(line, Some(inst));
        self.instruction_count += 1;
    }

    /// A block that nothing jumps to has no label, and gets one as a comment.
    fn name_block(&mut self, block: Block) {
        let label = format!(".L{}.{block}:", self.code.function.name);
        if self.rows.last().is_none_or(|row| row.line.text != label) {
            self.add(Line::new(format!("# {label}"), None), None);
        }
    }

    /// Finding a place takes a search, and most instructions have the origin of the one before.
    fn linked(&self, text: String, inst: &Inst) -> Line {
        match self.rows.last() {
            Some(Row {
                line,
                inst: Some(last),
            }) if last.origin == inst.origin => line.with_text(text),
            _ => self.origins.line(text, inst.origin),
        }
    }

    fn quote_if_new(&mut self, line: &Line) {
        let source_line = self.source_line_of(line);

        if source_line != self.source_line
            && let Some(SourceLine { header, number }) = &source_line
        {
            let quoted = match header {
                Some(header) => quote_header(header, *number, line),
                None => quote(self.text, *number, ""),
            };
            self.add(quoted, None);
        }
        self.source_line = source_line;
    }

    fn source_line_of(&self, line: &Line) -> Option<SourceLine> {
        let (header, range) = match &line.header {
            Some(location) => (location.header.clone(), location.range),
            None => (None, line.source?),
        };

        let text = header.as_ref().map_or(self.text, |header| &header.text);
        let number = text.line_of(range.start);
        Some(SourceLine { header, number })
    }
}

fn with_values(text: String, inst: &Inst, names: &[String]) -> String {
    let mut notes = Vec::new();
    for (reg, value) in [inst.rd, inst.rs1, inst.rs2].into_iter().zip(inst.virtuals) {
        let note = format!("{reg}={}", names[value.index()]);
        if value.is_virtual() && !notes.contains(&note) {
            notes.push(note);
        }
    }

    if notes.is_empty() {
        return text;
    }
    format!("{text:COMMENT_COLUMN$} # {}", notes.join(", "))
}

/// A line of a header, as a comment. In the file, it is linked as `instruction` is.
fn quote_header(header: &Arc<Header>, number: u32, instruction: &Line) -> Line {
    let name = header
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let label = format!("{}:", name.escape_debug());
    let quoted = quote(&header.text, number, &label);

    let in_header = |range| Location {
        header: Some(header.clone()),
        range,
    };
    Line {
        text: quoted.text,
        header: quoted.source.map(in_header),
        ..*instruction
    }
}

/// A line of the source, as a comment. `label` stands before its number.
fn quote(text: &Text, number: u32, label: &str) -> Line {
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
    Line::new(
        format!("# {label}{}: {shown}{ellipsis}", number + 1),
        Some(source),
    )
}
