//! Writes a file's assembly with the debug directives among its instructions.

use std::path::Path;
use std::sync::Arc;

use glassc_hir::Target;
use rustc_hash::FxHashMap;

use super::program::{Function, Instruction, Line, SourceLine, Variable};
use super::ranges::{CodeRange, Ranges};
use super::symbols::Symbols;
use super::types::Records;
use super::{DebugOptions, PrefixMap};
use crate::emit::{directive, quoted};

/// The number of the file itself. Its headers follow.
const OWN_FILE: u32 = 1;

/// The headers that have a number so far.
#[derive(Default)]
pub(super) struct Files {
    headers: Vec<Arc<Path>>,
    numbers: FxHashMap<Arc<Path>, u32>,
}

impl Files {
    pub(super) fn number(&mut self, line: &SourceLine) -> u32 {
        let Some(header) = &line.header else {
            return OWN_FILE;
        };

        *self.numbers.entry(header.clone()).or_insert_with(|| {
            self.headers.push(header.clone());
            OWN_FILE + self.headers.len() as u32
        })
    }
}

pub(crate) struct Writer<'a> {
    options: &'a DebugOptions,
    symbols: Symbols<'a>,
    text: String,
    labels: usize,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(options: &'a DebugOptions, target: Target, records: Records<'a>) -> Self {
        Self {
            options,
            symbols: Symbols::new(target, records),
            text: String::new(),
            labels: 0,
        }
    }

    fn line(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
    }

    /// Writes lines that need no description, after a blank one.
    pub(crate) fn paragraph(&mut self, lines: &[String]) {
        self.line("");
        for line in lines {
            self.line(line);
        }
    }

    pub(crate) fn variable(&mut self, variable: &Variable) {
        self.symbols.add_variable(variable);
    }

    pub(crate) fn function(&mut self, function: &Function) {
        let lines = &function.lines;
        let has_instruction = |line: &Line| line.instruction.is_some();
        let first = lines
            .iter()
            .position(has_instruction)
            .unwrap_or(lines.len());
        let end = lines
            .iter()
            .rposition(has_instruction)
            .map_or(first, |last| last + 1);

        self.line("");
        self.lines(&lines[..first]);
        if first < end {
            self.code(function, &lines[first..end]);
        }
        self.lines(&lines[end..]);
    }

    fn lines(&mut self, lines: &[Line]) {
        for line in lines {
            self.line(&line.text);
        }
    }

    /// Writes the lines from a function's first instruction to its last.
    fn code(&mut self, function: &Function, lines: &[Line]) {
        let start = self.new_label();
        self.line("    .cfi_startproc");
        let mut ranges = Ranges::new(function, start.clone());

        let mut previous: Option<&Instruction> = None;
        for line in lines {
            if let Some(instruction) = &line.instruction {
                if let Some(previous) = previous
                    && Ranges::change_between(previous, instruction)
                {
                    ranges.close(previous, &self.new_label());
                }
                self.announce(function, instruction, previous);
                previous = Some(instruction);
            }
            self.line(&line.text);
        }

        let end = self.new_label();
        self.line("    .cfi_endproc");
        ranges.close(previous.expect("there is an instruction"), &end);
        self.symbols
            .add_function(function, CodeRange { start, end }, &ranges);
    }

    /// Writes the directives that go before an instruction.
    fn announce(
        &mut self,
        function: &Function,
        instruction: &Instruction,
        previous: Option<&Instruction>,
    ) {
        for directive in &instruction.frame_directives {
            self.line(directive);
        }

        // gdb takes a function's second `.loc` for the end of its prologue, so one without a
        // prologue starts with two. They must name the same file.
        if previous.is_none() && !instruction.is_from_header {
            let is_own = instruction.source.header == function.declared.header;
            self.locate(if is_own {
                &function.declared
            } else {
                &instruction.source
            });
        }
        let continues = |previous: &Instruction| {
            previous.source == instruction.source
                && previous.is_from_header == instruction.is_from_header
        };
        if !previous.is_some_and(continues) {
            self.locate(&instruction.source);
        }
    }

    fn locate(&mut self, line: &SourceLine) {
        if self.options.describes_source {
            let file = self.symbols.files.number(line);
            self.line(&directive(".loc", format_args!("{file} {}", line.number)));
        }
    }

    fn new_label(&mut self) -> String {
        let label = format!(".L.debug.code.{}", self.labels);
        self.labels += 1;
        self.line(&format!("{label}:"));
        label
    }

    pub(crate) fn finish(self) -> String {
        let options = self.options;
        let spell = |path: &Path| {
            let mapped = PrefixMap::apply(&options.prefix_maps, path);
            mapped.display().to_string()
        };

        // Otherwise the table of frames is `.eh_frame`, which takes room in the program.
        let mut opening = Vec::new();
        if !options.has_unwind_tables {
            opening.push(directive(".cfi_sections", ".debug_frame"));
        }

        let mut closing = Vec::new();
        if options.describes_source {
            let headers = self.symbols.files.headers.iter().map(|header| &**header);
            for (number, path) in (OWN_FILE..).zip([&*options.file].into_iter().chain(headers)) {
                let name = quoted(spell(path).as_bytes());
                opening.push(directive(".file", format_args!("{number} {name}")));
            }
            closing = self
                .symbols
                .sections(spell(&options.file), spell(&options.folder));
        }

        format!(
            "{}\n{}\n{}\n",
            opening.join("\n"),
            self.text,
            closing.join("\n")
        )
    }
}
