//! The preprocessor (C17 6.10), as a stream of pieces that the parser pulls on demand.
//!
//! Every byte of the file is in a piece. Directives, inactive regions and macro calls are trivia,
//! and the tokens that a call or an `#include` stands for are spliced in after it:
//!
//! ```text
//! #define INC(x) x + 1        Directive
//! return INC(a);              `return`  MacroCall  `a` `+` `1` (spliced)  `;`
//! ```
//!
//! - `source` is a cursor in one file, and `reading` makes the tokens of `token` from it.
//! - `directive` picks the code for a directive: `definition`, `include`, `pragma` or
//!   `conditional`, whose conditions `condition` expands and `evaluate` computes.
//! - `expand` replaces macro calls, with `arguments`, `substitute`, `dynamic` and `features`.
//! - `prelude` reads what comes before the file.
//! - `number_runs` spares the parser the numbers of a long table.
//! - `limits` stops a file that asks for too much work.
//! - `output` runs the preprocessor without a parser, and gives its result as text.

mod arguments;
mod condition;
mod conditional;
mod definition;
mod directive;
mod dynamic;
mod evaluate;
mod expand;
mod features;
mod include;
mod limits;
mod number_runs;
mod output;
mod pragma;
mod prelude;
mod reading;
mod source;
mod substitute;
mod token;

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use conditional::Group;
pub use definition::Macro;
pub(crate) use definition::expand_alike;
pub use features::{Feature, standard_attribute};
pub(crate) use include::Lookup;
pub use include::{Include, Includes, Refusal};
pub(crate) use limits::MAX_FILE_WORK;
pub use output::{OpenedHeader, Pragma, Preprocessed, PreprocessedLine};
pub(crate) use pragma::WEAK_PREFIX;
pub use prelude::Inclusion;
use prelude::Prelude;
use source::{Conditional, Source};
pub(crate) use token::Piece;
use token::{Token, spell};

use crate::flaw::Flaw;
use crate::history::{Event, History};
use crate::{
    ErrorKind, FileRange, MacroId, Name, NameHash, NameSet, Span, SyntaxError, SyntaxKind, Text,
};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The value of a name in the macro table; `None` after `#undef`.
pub(crate) type Definition = Option<Arc<Macro>>;

/// All that must be known to resume at some offset of the file, apart from the macros.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct State {
    /// The `#if`s that are open.
    conditionals: Vec<Conditional>,
    /// What `#line` has added to the line number.
    line_shift: i64,
    /// The name that `#line` has given the file.
    file_name: Option<Name>,
    /// The next value of `__COUNTER__`.
    counter: u32,
}

/// How things stand after a directive or a macro call in the file.
pub(crate) struct Milestone {
    pub(crate) state: Arc<State>,
    /// The state of the macro table.
    pub(crate) epoch: u32,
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
    /// An `#include` of the file itself, which was not read.
    SkipsOwnFile(Include),
    /// The prelude has included the file.
    Included(Inclusion),
    /// A directive in the file itself.
    Directive,
    /// Lines that an `#if` skips.
    Inactive,
    /// The expansion depends on the line number.
    ReadsLine,
    /// A pragma has copied a macro, and with it the macro's place in a header.
    CopiesMacro,
    /// What a directive or a macro call counts towards the limit for the whole file.
    Work(usize),
}

impl Note {
    /// Whether the same text, with the same macros, may come to stand for something else.
    pub(crate) fn looks_outside(&self) -> bool {
        matches!(
            self,
            Self::Includes(..) | Self::SkipsOwnFile(_) | Self::ReadsLine | Self::CopiesMacro
        )
    }
}

pub(crate) struct Preprocessor<'a> {
    includes: &'a dyn Includes,
    /// The file, then the headers that are open.
    sources: Vec<Source>,
    expansions: expand::Stack,
    /// Read and change it only by the methods that note the name in `asked`.
    pub(crate) macros: History<Definition>,
    /// The names that were looked up in `macros`, each with the offset that the file was read to.
    asked: RefCell<Vec<(u32, NameHash)>>,
    /// The next value of `__COUNTER__`.
    counter: u32,
    /// The directive or macro call in the file that is being carried out.
    anchor: FileRange,
    work: limits::Work,
    visits: include::Visits,
    prelude: Prelude,
    /// The macro that guards each header, or `None` for a header that is known to have no guard.
    guards: FxHashMap<Arc<Path>, Option<Name>>,
    /// `None` if a parser takes the pieces.
    output: Option<Box<output::Output>>,
    /// The numbers before this offset are known to be too few for a run.
    no_run_before: u32,

    pub(crate) pieces: Vec<Piece>,
    /// Each piece names the last of these before it.
    milestones: Vec<Milestone>,
    pub(crate) errors: Vec<SyntaxError>,
    pub(crate) notes: Vec<(FileRange, Note)>,
    /// Set when the result depends on more than a [`State`] records, so that no parse may resume
    /// this one.
    pub(crate) unrepeatable: bool,
}

impl<'a> Preprocessor<'a> {
    /// Starts at `offset`, where an earlier parse was in `state` and had done `work`.
    pub(crate) fn resume(
        text: Arc<Text>,
        includes: &'a dyn Includes,
        offset: u32,
        state: &State,
        macros: History<Definition>,
        work: usize,
    ) -> Self {
        let mut preprocessor = Self {
            includes,
            sources: vec![Source::resume(text, offset, state)],
            expansions: expand::Stack::default(),
            macros,
            asked: RefCell::default(),
            counter: state.counter,
            anchor: FileRange::default(),
            work: limits::Work::after(work),
            visits: include::Visits::default(),
            prelude: Prelude::Done,
            guards: FxHashMap::default(),
            output: None,
            no_run_before: 0,
            pieces: Vec::new(),
            milestones: Vec::new(),
            errors: Vec::new(),
            notes: Vec::new(),
            unrepeatable: false,
        };

        preprocessor.record_state();
        preprocessor
    }

    /// How far into the file anything has looked.
    pub(crate) fn examined(&self) -> u32 {
        self.sources[0].examined()
    }

    pub(crate) fn milestone_before(&self, piece: usize) -> &Milestone {
        &self.milestones[self.pieces[piece].milestone as usize]
    }

    /// The names that were looked up for a chunk that ends at `offset`. Those that were met past
    /// that offset count for the next chunk too.
    pub(crate) fn take_asked_names(&mut self, offset: u32) -> NameSet {
        let asked = self.asked.get_mut();
        let names = asked.iter().map(|&(_, name)| name).collect();
        asked.retain(|&(read_to, _)| read_to > offset);
        names
    }

    /// Appends at least one piece. At the end of the file that is `Eof`.
    pub(crate) fn advance(&mut self) {
        let file = &mut self.sources[0];
        let first_on_line = file.line_start;
        let (kind, range) = file.bump();

        match kind {
            SyntaxKind::Hash if first_on_line => self.directive_in_file(range),
            SyntaxKind::Eof => {
                self.close_conditionals();
                self.push(kind, range);
            }
            SyntaxKind::Comma => {
                self.push_checked(kind, range);
                self.push_number_run();
            }
            _ if kind.is_word() || kind == SyntaxKind::Number => {
                if self.starts_expansion(kind, range) {
                    self.call_in_file(kind, range);
                } else {
                    self.push(kind, range);
                }
            }
            _ => self.push_checked(kind, range),
        }
    }

    /// Appends a piece of the file.
    fn push(&mut self, kind: SyntaxKind, range: FileRange) {
        self.pieces.push(Piece {
            kind,
            range,
            spliced: None,
            is_number_run: false,
            milestone: self.milestones.len() as u32 - 1,
        });
    }

    /// Appends a token of the file, and reports its flaw if it has one.
    #[inline]
    fn push_checked(&mut self, kind: SyntaxKind, range: FileRange) {
        let text = &self.sources[0].text[range];
        if let Some(flaw) = Flaw::of(kind, text)
            && !(range.start == 0 && text == BYTE_ORDER_MARK)
        {
            self.errors.push(flaw.into_error(Span::plain(range)));
        }

        match kind {
            SyntaxKind::Unknown => self.push(SyntaxKind::Skipped, range),
            _ => self.push(kind, range),
        }
    }

    /// Carries out the directive whose `#` was just passed, with any headers that it opens.
    fn directive_in_file(&mut self, hash: FileRange) {
        self.anchor = hash;
        let next_group = self.directive(hash);

        let directive = FileRange::new(hash.start, self.sources[0].at);
        self.notes.push((directive, Note::Directive));
        self.push(SyntaxKind::Directive, directive);

        if next_group == Group::Skipped {
            let inactive = FileRange::new(directive.end, self.sources[0].skip_group());
            if inactive.end > inactive.start {
                self.notes.push((inactive, Note::Inactive));
                self.push(SyntaxKind::Inactive, inactive);
            }
        }

        let mut tokens = self.drain_expansions();
        tokens.append(&mut self.drain_headers());
        self.splice(tokens);
    }

    /// Whether other tokens replace the word at `range` of the file. They do for a macro call, and
    /// for a word that is not spelled as it reads, because it has a line splice or a `\u` in it.
    fn starts_expansion(&mut self, kind: SyntaxKind, range: FileRange) -> bool {
        let word = &self.sources[0].text[range];
        if kind == SyntaxKind::Number {
            return word.bytes().any(|byte| byte == b'\\');
        }

        match self.find_macro(word) {
            Some((_, definition)) => {
                !definition.takes_arguments() || self.sources[0].next_is_parenthesis()
            }
            None => {
                (word.starts_with('_') && dynamic::is_dynamic(word))
                    || word.as_bytes().contains(&b'\\')
            }
        }
    }

    /// Expands the call whose name was just passed.
    fn call_in_file(&mut self, kind: SyntaxKind, name: FileRange) {
        self.anchor = name;
        let token = self.token(kind, name, false);
        self.expansions.put_back(vec![token]);

        let mut tokens = self.drain_expansions();

        // An `#include` among the arguments leaves its header open.
        tokens.append(&mut self.drain_headers());
        if self.is_exhausted() {
            tokens = vec![self.token(kind, name, false).replaced_by_zero()];
        }

        let call = FileRange::new(name.start, self.sources[0].at);
        self.push(SyntaxKind::MacroCall, call);
        self.splice(tokens);
    }

    /// Reads the tokens that wait on the stack of expansions.
    fn drain_expansions(&mut self) -> Vec<Token> {
        let mut tokens = Vec::new();
        while self.expansions.has_tokens() {
            if let Some(token) = self.step() {
                tokens.push(token);
            }
        }
        tokens
    }

    /// Reads the open headers to their ends.
    fn drain_headers(&mut self) -> Vec<Token> {
        let mut tokens = Vec::new();
        while self.is_in_header() {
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

    /// Ends a directive or a call in the file, with the tokens that it stands for.
    fn splice(&mut self, tokens: Vec<Token>) {
        let range = FileRange::empty(self.sources[0].at);
        for token in tokens {
            if let Some(flaw) = Flaw::of(token.kind, &token.text) {
                self.errors.push(flaw.into_error(token.span.clone()));
            }
            if token.kind != SyntaxKind::Unknown {
                self.pieces.push(Piece {
                    kind: token.kind,
                    range,
                    spliced: Some(Box::new(token)),
                    is_number_run: false,
                    milestone: 0,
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
            conditionals: file.conditionals.clone(),
            line_shift: file.line_shift,
            file_name: file.file_name.clone(),
            counter: self.counter,
        };
        let epoch = self.macros.epoch();

        let state = match self.milestones.last() {
            Some(last) if *last.state == state && last.epoch == epoch => return,
            Some(last) if *last.state == state => last.state.clone(),
            _ => Arc::new(state),
        };
        self.milestones.push(Milestone { state, epoch });
    }

    /// The macro that `name` stands for now.
    fn find_macro(&self, name: &str) -> Option<(MacroId, &Arc<Macro>)> {
        let event = self.last_event(name)?;
        Some((MacroId(event.id), event.value.as_ref()?))
    }

    /// The last entry for `name` in the macro table, even if that is an `#undef`.
    fn last_event(&self, name: &str) -> Option<&Event<Definition>> {
        self.note_asked(name);
        self.macros.get(name)
    }

    fn set_macro(&mut self, name: Name, definition: Definition) -> MacroId {
        // The new entry's id depends on the last one.
        self.note_asked(&name);
        MacroId(self.macros.push(name, definition))
    }

    fn note_asked(&self, name: &str) {
        let read_to = self.sources[0].at;
        self.asked.borrow_mut().push((read_to, NameHash::of(name)));
    }

    fn is_in_header(&self) -> bool {
        self.sources.len() > 1
    }

    /// The innermost source.
    fn source(&mut self) -> &mut Source {
        self.sources
            .last_mut()
            .expect("the file itself is never closed")
    }

    /// Reports an error, unless it may only follow from a limit that was reached.
    fn error(&mut self, span: &Span, message: impl Into<String>) {
        if !self.is_exhausted() {
            self.report(ErrorKind::Preprocessor, span, message.into());
        }
    }

    fn warn(&mut self, span: &Span, message: String) {
        self.report(ErrorKind::PreprocessorWarning, span, message);
    }

    fn report(&mut self, kind: ErrorKind, span: &Span, message: String) {
        self.errors
            .push(SyntaxError::new(kind, span.clone(), message));
    }
}
