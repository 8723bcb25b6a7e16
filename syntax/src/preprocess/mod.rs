//! The preprocessor, as a stream of pieces that the parser pulls on demand.
//!
//! Every byte of the file becomes a piece. Directives, inactive regions and macro calls are trivia, and the tokens
//! that a call or an `#include` stands for are spliced in after it.

mod condition;
mod directive;
mod dynamic;
mod expand;
mod include;
mod limits;
mod pragma;
mod source;
mod substitute;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use expand::{Macro, MacroId};
pub(crate) use include::Lookup;
pub use include::{Header, Include, Includes, Refusal};
pub(crate) use limits::MAX_FILE_WORK;
pub(crate) use pragma::WEAK_PREFIX;
use source::{Conditional, Source};

use crate::history::{History, Log};
use crate::lexer;
use crate::{ErrorKind, FileRange, Name, Span, SyntaxError, SyntaxKind, Text};

/// The value of a name in the macro table; `None` after `#undef`.
pub(crate) type Definition = Option<Arc<Macro>>;

/// A token on its way through macro expansion.
#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) kind: SyntaxKind,
    pub(crate) text: Name,
    pub(crate) span: Span,
    space_before: bool,
    /// Whether white space preceded it where it was written. A macro's name or a parameter may have given it more.
    written_space: bool,
    /// A macro's name met inside its own expansion is never expanded again.
    painted: bool,
}

/// One token of the tree.
pub(crate) struct Piece {
    pub(crate) kind: SyntaxKind,
    /// For a spliced token, the empty range where the file goes on.
    pub(crate) range: FileRange,
    pub(crate) spliced: Option<Box<Token>>,
    /// Which of [`Preprocessor::states`] holds at the start of the piece.
    pub(crate) state: u32,
}

/// All that must be known to resume at some offset of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct State {
    pub(crate) epoch: u32,
    conditionals: Vec<Conditional>,
    line_shift: i64,
    file_name: Option<Name>,
    counter: u32,
}

/// A fact about a stretch of the file that is kept with its part of the tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Note {
    /// The name in a `#define`.
    Defines(MacroId),
    /// A macro's name in code or in a condition.
    Uses(MacroId),
    /// An `#include` in the file or in a header below it, and what it found.
    Includes(Include, Lookup),
    /// A directive in the file itself.
    Directive,
    /// Lines that an `#if` skips.
    Inactive,
    /// The expansion depends on the line number.
    ReadsLine,
    /// What a directive or a macro call counts towards the limit for the whole file.
    Work(usize),
}

pub(crate) struct Preprocessor<'a> {
    includes: &'a dyn Includes,
    /// The file, then the headers that are open.
    sources: Vec<Source>,
    expansions: expand::Stack,
    pub(crate) macros: History<Definition>,
    counter: u32,
    /// The directive or macro call in the file that is being carried out.
    anchor: FileRange,
    work: limits::Work,
    visits: include::Visits,
    /// The macro that guards each header, or `None` for a header that is known to have no guard.
    guards: FxHashMap<Arc<Path>, Option<Name>>,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) states: Vec<Arc<State>>,
    pub(crate) errors: Vec<SyntaxError>,
    pub(crate) notes: Vec<(FileRange, Note)>,
    /// Set when the result depends on more than [`State`] records.
    pub(crate) unrepeatable: bool,
}

impl<'a> Preprocessor<'a> {
    /// Starts at `offset`, where an earlier parse was in `state` and had done `work`.
    pub(crate) fn resume(
        text: Arc<Text>,
        includes: &'a dyn Includes,
        offset: u32,
        state: &State,
        macros: Arc<Log<Definition>>,
        work: usize,
    ) -> Self {
        let mut this = Self {
            includes,
            sources: vec![Source::resume(text, offset, state)],
            expansions: expand::Stack::default(),
            macros: History::resume(macros, state.epoch),
            counter: state.counter,
            anchor: FileRange::default(),
            work: limits::Work::after(work),
            visits: include::Visits::default(),
            guards: FxHashMap::default(),
            pieces: Vec::new(),
            states: Vec::new(),
            errors: Vec::new(),
            notes: Vec::new(),
            unrepeatable: false,
        };
        if offset == 0 {
            this.sources.push(Source::header(includes.predefined()));
            this.drain_headers();
            this.settle_work();
        }
        this.record_state();
        this
    }

    /// How far into the file anything has looked.
    pub(crate) fn examined(&self) -> u32 {
        self.sources[0].examined()
    }

    /// Appends at least one piece. At the end of the file that is `Eof`.
    pub(crate) fn advance(&mut self) {
        let file = &mut self.sources[0];
        let first_on_line = file.line_start;
        let (kind, range) = file.bump();
        let text = &file.text[range];
        match kind {
            SyntaxKind::Hash if first_on_line => return self.directive_in_file(range),
            SyntaxKind::Eof => self.close_conditionals(),
            _ if kind.is_word() || kind == SyntaxKind::Number => {
                if self.starts_expansion(range) {
                    return self.call_in_file(kind, range);
                }
            }
            _ => {
                let is_byte_order_mark = range.start == 0 && text == "\u{feff}";
                if let Some(flaw) = lexer::flaw(kind, text).filter(|_| !is_byte_order_mark) {
                    self.errors
                        .push(SyntaxError::from_flaw(flaw, Span::plain(range)));
                }
            }
        }
        self.push(
            if kind == SyntaxKind::Unknown {
                SyntaxKind::Skipped
            } else {
                kind
            },
            range,
        );
    }

    fn push(&mut self, kind: SyntaxKind, range: FileRange) {
        self.pieces.push(Piece {
            kind,
            range,
            spliced: None,
            state: self.states.len() as u32 - 1,
        });
    }

    /// Ends a directive or a call in the file, with the tokens that it stands for.
    fn splice(&mut self, tokens: Vec<Token>) {
        let range = FileRange::empty(self.sources[0].at);
        for token in tokens {
            if let Some(flaw) = lexer::flaw(token.kind, &token.text) {
                self.errors
                    .push(SyntaxError::from_flaw(flaw, token.span.clone()));
            }
            if token.kind != SyntaxKind::Unknown {
                self.pieces.push(Piece {
                    kind: token.kind,
                    range,
                    spliced: Some(Box::new(token)),
                    state: 0,
                });
            }
        }

        self.settle_work();
        self.visits = include::Visits::default();
        self.record_state();
    }

    fn record_state(&mut self) {
        let file = &self.sources[0];
        let state = State {
            epoch: self.macros.epoch(),
            conditionals: file.conditionals.clone(),
            line_shift: file.line_shift,
            file_name: file.file_name.clone(),
            counter: self.counter,
        };
        if self.states.last().is_none_or(|last| **last != state) {
            self.states.push(Arc::new(state));
        }
    }

    fn directive_in_file(&mut self, hash: FileRange) {
        self.anchor = hash;
        let skips = self.directive(hash);
        let range = FileRange::new(hash.start, self.sources[0].at);
        self.notes.push((range, Note::Directive));
        self.push(SyntaxKind::Directive, range);
        if skips {
            let start = self.sources[0].at;
            let end = self.sources[0].skip_group();
            if end > start {
                self.notes
                    .push((FileRange::new(start, end), Note::Inactive));
                self.push(SyntaxKind::Inactive, FileRange::new(start, end));
            }
        }
        let tokens = self.drain_headers();
        self.splice(tokens);
    }

    /// Reads the open headers to their ends.
    fn drain_headers(&mut self) -> Vec<Token> {
        let mut tokens = Vec::new();
        while self.sources.len() > 1 {
            match self.next_expanded() {
                Some(token) => tokens.push(token),
                None => {
                    self.close_conditionals();
                    self.sources.pop();
                }
            }
        }
        if self.is_exhausted() {
            tokens.clear();
        }
        tokens
    }

    /// Whether the word at `range` of the file is replaced: a macro call, or a word that is not spelled as it reads.
    fn starts_expansion(&mut self, range: FileRange) -> bool {
        let word = &self.sources[0].text[range];
        match self.macros.get(word) {
            Some((_, Some(definition))) => {
                definition.parameters.is_none() || self.sources[0].next_is_parenthesis()
            }
            _ => {
                (word.starts_with('_') && dynamic::is_dynamic(word))
                    || word.as_bytes().contains(&b'\\')
            }
        }
    }

    fn call_in_file(&mut self, kind: SyntaxKind, name: FileRange) {
        self.anchor = name;
        let token = self.token(kind, name, false);
        self.expansions.put_back(vec![token]);
        let mut tokens = Vec::new();
        while self.expansions.has_tokens() {
            tokens.extend(self.step());
        }
        // An `#include` among the arguments leaves its header open.
        tokens.append(&mut self.drain_headers());
        if self.is_exhausted() {
            tokens.clear();
            tokens.push(Token {
                kind: SyntaxKind::Number,
                text: "0".into(),
                ..self.token(kind, name, false)
            });
        }
        self.push(
            SyntaxKind::MacroCall,
            FileRange::new(name.start, self.sources[0].at),
        );
        self.splice(tokens);
    }

    fn source(&mut self) -> &mut Source {
        self.sources
            .last_mut()
            .expect("the file itself is never closed")
    }

    /// The span of `range` in the innermost source.
    fn span(&self, range: FileRange) -> Span {
        match self.sources.last().and_then(|source| source.header.clone()) {
            Some(header) => Span {
                range: self.anchor,
                header: Some((header, range)),
                expansion: None,
            },
            None => Span::plain(range),
        }
    }

    fn token(&self, kind: SyntaxKind, range: FileRange, space_before: bool) -> Token {
        let source = &self.sources[self.sources.len() - 1];
        Token {
            kind,
            text: Name::new(source.spelling(kind, range)),
            span: self.span(range),
            space_before,
            written_space: space_before,
            painted: false,
        }
    }

    /// The next token of the innermost source, after carrying out the directives before it.
    fn next_from_source(&mut self) -> Option<Token> {
        let mut space_before = false;
        while !self.is_exhausted() {
            let first_on_line = self.source().line_start;
            match self.source().bump() {
                (SyntaxKind::Eof, _) => break,
                (SyntaxKind::Hash, hash) if first_on_line => {
                    if self.directive(hash) {
                        self.source().skip_group();
                    }
                }
                (kind, range) if kind.is_trivia() => space_before |= self.pass_trivia(kind, range),
                (kind, range) => return Some(self.token(kind, range, space_before)),
            }
        }
        None
    }

    /// Reports a comment that never ends. Returns whether the trivia separates tokens, which a splice does not.
    fn pass_trivia(&mut self, kind: SyntaxKind, range: FileRange) -> bool {
        let text = &self.sources[self.sources.len() - 1].text;
        if kind == SyntaxKind::Comment
            && range.end as usize == text.len()
            && let Some(flaw) = lexer::flaw(kind, &text[range])
        {
            self.errors
                .push(SyntaxError::from_flaw(flaw, self.span(range)));
        }
        !text[range].starts_with('\\')
    }

    /// The tokens up to the end of the logical line.
    fn rest_of_line(&mut self) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::new();
        let mut space_before = false;
        while !self.source().at_end_of_line() {
            let wants_header = matches!(&tokens[..], [name] if name.text.starts_with("include"));
            let source = self.source();
            let (kind, range) = match wants_header.then(|| source.angled_name()).flatten() {
                Some(name) => (SyntaxKind::Unknown, name),
                None => source.bump(),
            };

            if kind.is_trivia() {
                space_before |= self.pass_trivia(kind, range);
            } else {
                tokens.push(self.token(kind, range, std::mem::take(&mut space_before)));
            }
        }
        tokens
    }

    fn error(&mut self, span: &Span, message: impl Into<String>) {
        if !self.is_exhausted() {
            self.errors.push(SyntaxError::new(
                ErrorKind::Preprocessor,
                span.clone(),
                message,
            ));
        }
    }

    fn warn(&mut self, span: &Span, message: String) {
        self.errors.push(SyntaxError::new(
            ErrorKind::PreprocessorWarning,
            span.clone(),
            message,
        ));
    }
}

/// The tokens as text, with a space wherever the source had any.
fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.space_before && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}
