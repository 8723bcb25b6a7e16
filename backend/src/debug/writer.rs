//! Writes a file's assembly with the debug directives among its instructions.

use std::path::Path;
use std::sync::Arc;

use glassc_hir::Target;
use rustc_hash::FxHashMap;

use super::program::{Function, Instruction, SourceLine, Variable};
use super::symbols::{CodeRange, Extent, Symbols};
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
        let last = lines.iter().rposition(|line| line.instruction.is_some());
        let mut cursor = Cursor {
            function,
            start: None,
            previous: None,
            inlined: vec![Vec::new(); function.inlined.len()],
            inlined_start: None,
        };

        self.line("");
        for (index, line) in lines.iter().enumerate() {
            if let Some(instruction) = &line.instruction {
                self.announce(instruction, &mut cursor);
            }
            self.line(&line.text);
            if Some(index) == last {
                self.end_function(&mut cursor);
            }
        }
    }

    /// Writes what goes before an instruction.
    fn announce<'f>(&mut self, instruction: &'f Instruction, cursor: &mut Cursor<'f>) {
        if cursor.start.is_none() {
            cursor.start = Some(self.new_label());
            self.line("    .cfi_startproc");

            // A debugger takes the function's second line for the end of its prologue.
            if !instruction.is_from_header {
                self.locate(&cursor.function.declared);
            }
        }
        for directive in &instruction.frame_directives {
            self.line(directive);
        }

        let previous = cursor.previous;
        if previous.and_then(|previous| previous.inlined) != instruction.inlined {
            let label = self.new_label();
            cursor.end_inlined_code(&label);
            cursor.inlined_start = Some(label);
        }

        let continues = |previous: &Instruction| {
            previous.source == instruction.source
                && previous.is_from_header == instruction.is_from_header
        };
        if !previous.is_some_and(continues) {
            self.locate(&instruction.source);
        }
        cursor.previous = Some(instruction);
    }

    fn end_function(&mut self, cursor: &mut Cursor<'_>) {
        let end = self.new_label();
        self.line("    .cfi_endproc");
        cursor.end_inlined_code(&end);

        let start = cursor.start.take().expect("it has an instruction");
        let extent = Extent {
            whole: CodeRange { start, end },
            inlined: std::mem::take(&mut cursor.inlined),
        };
        self.symbols.add_function(cursor.function, &extent);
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

/// How far a function has been written.
struct Cursor<'a> {
    function: &'a Function,
    /// The label of its first instruction.
    start: Option<String>,
    previous: Option<&'a Instruction>,
    /// See [`Extent::inlined`].
    inlined: Vec<Vec<CodeRange>>,
    /// The label at which the code last went into or out of an inlined call.
    inlined_start: Option<String>,
}

impl Cursor<'_> {
    /// Adds the code up to `end` to the call that it belongs to, and to the calls around that.
    fn end_inlined_code(&mut self, end: &str) {
        let Some(start) = self.inlined_start.take() else {
            return;
        };

        let innermost = self.previous.and_then(|previous| previous.inlined);
        let parent = |&call: &usize| self.function.inlined[call].parent;
        for call in std::iter::successors(innermost, parent) {
            match self.inlined[call].last_mut() {
                Some(last) if last.end == start => last.end = end.into(),
                _ => self.inlined[call].push(CodeRange {
                    start: start.clone(),
                    end: end.into(),
                }),
            }
        }
    }
}
