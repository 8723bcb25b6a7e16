//! The assembler: from the text of one file to an [`Object`].
//!
//! It reads the syntax of GNU as, and the spellings that RARS and Venus add. It goes over the text
//! once. A value that is not known yet, such as a label further down, leaves a *fixup*. Then
//! `layout` gives the labels their offsets, and the [linker](crate::linker) fills in the fixups.
//!
//! A statement with an error is reported and skipped, so any text gives an object.

mod conditions;
mod cursor;
mod diagnostic;
mod directives;
mod expression;
mod extensions;
pub(crate) mod fixup;
mod functions;
mod instructions;
mod layout;
mod lexer;
mod literals;
mod macros;
mod object;
mod operands;
mod pseudo;
pub(crate) mod sections;
pub(crate) mod symbols;
pub(crate) mod value;
mod width;

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use self::conditions::{Condition, is_conditional};
use self::cursor::Cursor;
pub(crate) use self::diagnostic::Span;
pub use self::diagnostic::{Code, Diagnostic, Severity};
use self::diagnostic::{Parsed, fault};
use self::directives::{Data, Sections};
use self::fixup::Fixup;
pub use self::functions::{Function, Listed, Target};
pub use self::lexer::{Statement, Statements, Token, TokenKind, statements};
use self::macros::Macros;
use self::object::Instruction;
pub use self::object::Object;
use self::operands::TableEntry;
use self::pseudo::{PSEUDOS, Pseudo};
use self::sections::{Section, SectionKind};
use self::symbols::{Definition, Symbols};
use self::value::Value;
pub use self::width::guess_xlen;
use crate::image::Xlen;
use crate::isa;

/// The limit on a file's text. It is also the limit on all that its macros and repetitions make.
pub const MAX_BYTES: usize = 64 << 20;

/// The rest of a file is not read after this many errors.
pub const MAX_ERRORS: usize = 1000;

/// Assembles a file that has no `.include`.
pub fn assemble(text: &str, xlen: Xlen) -> Object {
    assemble_with(text, xlen, &|_| None)
}

/// `read_file` gives the text of a file that `.include` names.
pub fn assemble_with(text: &str, xlen: Xlen, read_file: &dyn Fn(&str) -> Option<String>) -> Object {
    let mut assembler = Assembler::new(xlen, read_file);
    if text.len() > MAX_BYTES {
        let message = format!("the file is larger than {} MiB", MAX_BYTES >> 20);
        assembler.report(Severity::Error, Code::TooLarge, Span::default(), message);
    } else {
        assembler.read(text);
    }
    assembler.finish()
}

/// The mnemonics of all instructions and pseudo-instructions. Some come more than once.
pub fn mnemonics() -> impl Iterator<Item = &'static str> {
    let pseudos = PSEUDOS
        .iter()
        .flat_map(|(_, mnemonics)| mnemonics.iter().copied());
    isa::mnemonics().chain(pseudos)
}

pub fn is_mnemonic(word: &str) -> bool {
    let word = lower_case(word);
    !isa::forms_of(&word).0.is_empty() || Pseudo::named(&word).is_some()
}

struct Assembler<'a> {
    xlen: Xlen,
    read_file: &'a dyn Fn(&str) -> Option<String>,

    sections: Sections,
    symbols: Symbols,
    instructions: Vec<Instruction>,
    fixups: Vec<Fixup>,
    table_entries: FxHashMap<(TableEntry, Value), Value>,
    imported_files: Vec<String>,
    diagnostics: Vec<Diagnostic>,
    errors: usize,

    /// The statement of the file that is being read, or that is being expanded.
    statement: Span,
    is_expanding: bool,
    /// How many more bytes expansions may make.
    budget: usize,
    stop: Option<Stop>,
    macros: Macros,
    conditions: Vec<Condition>,
    /// What the last statement listed, if it was a list of data.
    open_list: Option<Data>,
    is_pic: bool,
    saved_options: Vec<bool>,
}

/// What is to be read no further.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    Macro,
    File,
}

impl<'a> Assembler<'a> {
    fn new(xlen: Xlen, read_file: &'a dyn Fn(&str) -> Option<String>) -> Self {
        let mut sections = Sections::default();
        sections.switch_to(".text", SectionKind::Code);

        Self {
            xlen,
            read_file,
            sections,
            symbols: Symbols::default(),
            instructions: Vec::new(),
            fixups: Vec::new(),
            table_entries: FxHashMap::default(),
            imported_files: Vec::new(),
            diagnostics: Vec::new(),
            errors: 0,
            statement: Span::default(),
            is_expanding: false,
            budget: MAX_BYTES,
            stop: None,
            macros: Macros::default(),
            conditions: Vec::new(),
            open_list: None,
            is_pic: false,
            saved_options: Vec::new(),
        }
    }

    fn read(&mut self, text: &str) {
        let mut rest = statements(text);
        while self.stop.is_none()
            && let Some(statement) = rest.next()
        {
            if !self.is_expanding {
                self.statement.line = statement.line;
            }
            for &label in &statement.labels {
                let defined = self.label(label);
                self.recover(defined);
            }

            if !statement.tokens.is_empty() {
                self.statement = self.span(Cursor::new(&statement.tokens).whole());
                let read = self.read_with_synonyms(&statement.tokens, &mut rest);
                self.recover(read);
            }
        }
    }

    fn label(&mut self, label: Token) -> Parsed {
        let position = self.section().end;
        match (label.symbol(), label.text.parse()) {
            _ if self.is_skipping() => {}
            (Some(name), _) => self.define(name, Definition::Label(position), label.range())?,
            (None, Ok(number)) => {
                self.symbols
                    .define_numeric(number, position, self.span(label.range()))
            }
            (None, Err(_)) => {
                return fault(
                    Code::Syntax,
                    label.range(),
                    "a label is a number, or starts with a letter, `_` or `.`",
                );
            }
        }
        Ok(())
    }

    /// Replaces the names of `.eqv` first.
    fn read_with_synonyms(&mut self, tokens: &[Token], rest: &mut Statements) -> Parsed {
        if self.macros.synonyms.is_empty() {
            return self.read_statement(Cursor::new(tokens), rest);
        }

        let texts: Vec<_> = tokens
            .iter()
            .map(|token| self.macros.synonyms.get(token.text).cloned())
            .collect();
        if texts.iter().all(Option::is_none) || tokens[0].text == ".eqv" {
            return self.read_statement(Cursor::new(tokens), rest);
        }

        let words = tokens
            .iter()
            .zip(&texts)
            .map(|(token, text)| (token, text.as_deref().unwrap_or(token.text)));
        self.read_expansion(&macros::respelling(words), &Cursor::new(tokens))
    }

    fn read_statement(&mut self, mut cursor: Cursor, rest: &mut Statements) -> Parsed {
        let head = cursor.head();
        let name = lower_case(head.text);
        let start = cursor;
        cursor.advance();

        if is_conditional(&name) {
            return self.conditional(&name, &mut cursor);
        }
        if self.is_skipping() {
            return Ok(());
        }

        let open_list = self.open_list.take();
        if cursor.is_at("=") {
            cursor = start;
            self.set(&mut cursor)?;
        } else if head.kind != TokenKind::Name {
            cursor = start;
            match open_list {
                Some(data) => self.data_directive(data, &mut cursor)?,
                None => {
                    return cursor.expected(Code::Syntax, "an instruction, a directive or a label");
                }
            }
        } else if self.macros.has(&name) {
            self.call_macro(&name, &mut cursor)?;
        } else if !name.starts_with('.') {
            return self.instruction(&name, cursor);
        } else if let Some(read) = self.text_directive(&name, &mut cursor, rest) {
            read?;
        } else {
            self.directive(&name, &mut cursor)?;
        }
        cursor.expect_end()
    }

    fn finish(mut self) -> Object {
        let is_cut_short = self.stop.is_some() && self.errors > 0;
        if let Some(condition) = self.conditions.pop().filter(|_| self.stop.is_none()) {
            self.report(
                Severity::Error,
                Code::Syntax,
                condition.span,
                "this has no `.endif`".into(),
            );
        }
        self.lay_out();

        let mut object = Object {
            xlen: self.xlen,
            sections: self.sections.all,
            symbols: self.symbols.all,
            instructions: self.instructions,
            fixups: self.fixups,
            imported_files: self.imported_files,
            diagnostics: self.diagnostics,
        };

        // The labels in the part that was not read would seem to be missing.
        if !is_cut_short {
            let late_errors = object.late_errors();
            object
                .diagnostics
                .extend(late_errors.into_iter().take(MAX_ERRORS));
        }
        object
            .diagnostics
            .sort_by_key(|diagnostic| diagnostic.range.start);
        object.diagnostics.dedup();
        object
    }

    fn section(&mut self) -> &mut Section {
        &mut self.sections.all[self.sections.current]
    }

    /// The value of `.`.
    fn label_here(&mut self) -> Value {
        let here = Definition::Label(self.section().end);
        Value::of(self.symbols.unnamed(here, self.statement))
    }

    /// Where a range of the text that is being read lies in the file.
    fn span(&self, range: Range<usize>) -> Span {
        if self.is_expanding {
            return self.statement;
        }
        Span {
            start: range.start as u32,
            end: range.end as u32,
            line: self.statement.line,
        }
    }

    /// Fails if expansions may not make this many more bytes.
    fn afford(&mut self, bytes: usize, cursor: &Cursor) -> Parsed {
        if bytes <= self.budget {
            return Ok(());
        }
        self.stop = Some(Stop::File);
        fault(
            Code::TooLarge,
            cursor.whole(),
            format!(
                "macros and repetitions make more than {} MiB here",
                MAX_BYTES >> 20
            ),
        )
    }

    fn spend(&mut self, bytes: usize, cursor: &Cursor) -> Parsed {
        self.afford(bytes, cursor)?;
        self.budget -= bytes;
        Ok(())
    }

    fn recover(&mut self, result: Parsed) {
        if let Err(fault) = result {
            self.report(
                Severity::Error,
                fault.code,
                self.span(fault.range),
                fault.message,
            );
        }
    }

    fn report(&mut self, severity: Severity, code: Code, span: Span, message: String) {
        let diagnostic = Diagnostic {
            severity,
            ..Diagnostic::error(code, span, message)
        };
        if self.diagnostics.last() != Some(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }

        self.errors += usize::from(severity == Severity::Error);
        if self.errors == MAX_ERRORS {
            self.stop = Some(Stop::File);
        }
    }
}

fn lower_case(word: &str) -> Cow<'_, str> {
    if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return word.to_ascii_lowercase().into();
    }
    word.into()
}
