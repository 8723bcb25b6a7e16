//! `#include`, and the interface through which headers are found.
//!
//! An `#include` only opens its header as the innermost source, and the next tokens come from
//! there. A header is not opened again if its `#pragma once` or its include guard would hide it.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::Prelude;
use super::source::Source;
use super::{Feature, Note, Preprocessor, Token, spell};
use crate::{ErrorKind, Header, MAX_FILE_BYTES, Name, Span, SyntaxKind, literal};

const MAX_INCLUDE_DEPTH: usize = 200;
/// What it costs, in tokens, to look for a header and to open one.
const SEARCH_COST: usize = 128;
const OPENING_COST: usize = 128;
/// Comments and skipped lines take time too, so a header costs a token for each so many bytes.
const BYTES_PER_TOKEN: usize = 16;

/// The entry of the macro table for a `#pragma once` in the file itself. See [`once_key`].
const OWN_ONCE_KEY: &str = "#once";

/// What an `#include` asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Include {
    pub name: Name,
    /// `<name>` rather than `"name"`.
    pub angled: bool,
    /// `#include_next`: the search starts after the folder where `from` was found.
    pub next: bool,
    /// The header that asks; `None` for the file itself.
    pub from: Option<Arc<Path>>,
}

/// Why a header is not read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// It is larger than [`MAX_FILE_BYTES`].
    TooLarge,
    /// With the system's reason.
    Unreadable(String),
}

/// The world outside the file.
pub trait Includes {
    /// The `#define`s that precede the file.
    fn predefined(&self) -> Arc<Header>;
    /// The value of `__FILE__` in the file itself.
    fn file_name(&self) -> String;
    /// The header that `include` asks for.
    fn find(&self, include: &Include) -> Option<Arc<Header>>;

    /// Why a header that is there cannot be read. It is asked only when `find` gives nothing.
    fn refusal(&self, _include: &Include) -> Option<Refusal> {
        None
    }

    /// The value of `__FILE__` in the `header` that `include` found. `includer` is its value in
    /// the file that asked.
    fn header_name(&self, _include: &Include, header: &Header, _includer: &str) -> String {
        header.path.display().to_string()
    }

    /// A file that includes this one. It is read first, as far as that `#include`.
    fn includer(&self) -> Option<Arc<Header>> {
        None
    }

    /// Whether `include` asks for the file that is being parsed.
    fn is_own_file(&self, _include: &Include) -> bool {
        false
    }

    /// Whether the compiler has a feature. `None` if that is not known here.
    fn supports(&self, _feature: Feature<'_>) -> Option<bool> {
        None
    }

    /// Called often during a long parse. It may unwind, to cancel the parse.
    fn checkpoint(&self) {}
}

/// What an `#include` finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Lookup {
    Found(Arc<Header>),
    Refused(Refusal),
    Missing,
}

impl Lookup {
    pub(crate) fn of(include: &Include, includes: &dyn Includes) -> Self {
        match includes.find(include) {
            Some(header) if header.text.len() > MAX_FILE_BYTES => Self::Refused(Refusal::TooLarge),
            Some(header) => Self::Found(header),
            None => includes
                .refusal(include)
                .map_or(Self::Missing, Self::Refused),
        }
    }
}

/// Where the search for a header starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    FromStart,
    /// For `#include_next`: after the folder of the header that asks.
    Next,
}

/// What the current directive of the file has learnt of headers. The next starts afresh, so that
/// the work of each is the same wherever a parse resumes.
#[derive(Default)]
pub(super) struct Visits {
    lookups: FxHashMap<Include, Lookup>,
    read: FxHashSet<Arc<Path>>,
}

impl Preprocessor<'_> {
    /// What `tokens` ask for. `None` is a malformed name, which has been reported.
    pub(super) fn request(
        &mut self,
        tokens: &[Token],
        search: Search,
        span: &Span,
    ) -> Option<Include> {
        // Macros are expanded only if the tokens are not a name as they stand.
        let found = header_name(tokens).or_else(|| header_name(&self.expand_all(tokens.to_vec())));
        let Some(HeaderName { name, angled }) = found else {
            self.error(span, "expected a header's name, as `<name>` or `\"name\"`");
            return None;
        };

        let asker = self.source().header.as_ref();
        Some(Include {
            name,
            angled,
            next: search == Search::Next,
            from: asker.map(|header| header.path.clone()),
        })
    }

    pub(super) fn look_up(&mut self, include: &Include) -> Lookup {
        if let Some(known) = self.visits.lookups.get(include) {
            return known.clone();
        }

        self.spend(SEARCH_COST);
        if self.is_exhausted() {
            return Lookup::Missing;
        }

        let lookup = Lookup::of(include, self.includes);
        self.visits.lookups.insert(include.clone(), lookup.clone());
        self.notes
            .push((self.anchor, Note::Includes(include.clone(), lookup.clone())));
        lookup
    }

    pub(super) fn include(&mut self, tokens: &[Token], search: Search, span: &Span) {
        let Some(include) = self.request(tokens, search, span) else {
            return;
        };

        if self.skips_own_file(&include) {
            self.notes.push((self.anchor, Note::SkipsOwnFile(include)));
            if self.prelude == Prelude::Reading {
                self.end_prelude();
            }
            return;
        }

        let lookup = self.look_up(&include);
        if self.is_exhausted() {
            return;
        }

        match lookup {
            Lookup::Found(header) => self.open(include, header),
            Lookup::Refused(Refusal::TooLarge) => {
                let limit = MAX_FILE_BYTES >> 20;
                self.give_up(format!("{} is larger than {limit} MiB", quoted(&include)));
            }
            Lookup::Refused(Refusal::Unreadable(reason)) => {
                let message = format!("cannot read the header {}: {reason}", quoted(&include));
                self.report(ErrorKind::MissingHeader, span, message);
            }
            Lookup::Missing => {
                let message = format!(
                    "cannot find the header {}; add its folder to the include paths",
                    quoted(&include)
                );
                self.report(ErrorKind::MissingHeader, span, message);
            }
        }
    }

    /// Whether `include` asks for the file itself, either in the prelude or after the file's
    /// `#pragma once`. Its text is then not looked up, so an edit does not count as a new header.
    fn skips_own_file(&mut self, include: &Include) -> bool {
        let would_skip =
            self.prelude == Prelude::Reading || self.last_event(OWN_ONCE_KEY).is_some();
        if !would_skip || self.visits.lookups.contains_key(include) {
            return false;
        }

        self.spend(SEARCH_COST);
        !self.is_exhausted() && self.includes.is_own_file(include)
    }

    fn open(&mut self, include: Include, header: Arc<Header>) {
        if self.last_event(&once_key(&header)).is_some() || self.is_guarded(&header) {
            return;
        }
        if self.sources.len() > MAX_INCLUDE_DEPTH {
            self.give_up(format!(
                "{} includes itself, or headers nest more than {MAX_INCLUDE_DEPTH} deep",
                quoted(&include)
            ));
            return;
        }

        let cost = OPENING_COST + header.text.len() / BYTES_PER_TOKEN;
        let mut source = Source::header(header.clone());
        source.included_by = Some(include);
        source.is_repeated = !self.visits.read.insert(header.path.clone());
        self.sources.push(source);
        self.spend(cost);
    }

    /// Whether all of the header is inside an `#ifndef` of a macro that is defined, so that it
    /// need not be read.
    fn is_guarded(&mut self, header: &Arc<Header>) -> bool {
        let is_defined = |guard: &Name| self.find_macro(guard).is_some();
        if let Some(guard) = self.guards.get(&header.path) {
            return guard.as_ref().is_some_and(is_defined);
        }

        // Scan the whole header only when that could save reading it.
        let mut source = Source::header(header.clone());
        let guard = source.opening_guard();
        if guard.as_ref().is_some_and(|guard| !is_defined(guard)) {
            return false;
        }

        let guard = guard.filter(|_| source.group_is_all_the_rest());
        let is_guarded = guard.is_some();
        self.guards.insert(header.path.clone(), guard);
        is_guarded
    }

    pub(super) fn include_once(&mut self) {
        let key = match &self.source().header {
            Some(header) => once_key(header),
            None => OWN_ONCE_KEY.into(),
        };
        self.set_macro(key, None);
    }
}

/// `#pragma once` is kept as an entry of the macro table that no program can spell, so that
/// resuming a parse restores it.
fn once_key(header: &Header) -> Name {
    format!("#once {}", header.path.display()).into()
}

fn quoted(include: &Include) -> String {
    if include.angled {
        format!("<{}>", include.name)
    } else {
        format!("\"{}\"", include.name)
    }
}

struct HeaderName {
    name: Name,
    angled: bool,
}

/// Reads `"name"` or `<name>`.
fn header_name(tokens: &[Token]) -> Option<HeaderName> {
    let first = tokens.first()?;
    let angled = first.kind != SyntaxKind::String;

    let name = if angled {
        let text = spell(tokens);
        let (name, _) = text.strip_prefix('<')?.split_once('>')?;
        name.into()
    } else {
        let (_, name) = literal::split_quoted(&first.text)?;
        name.into()
    };
    Some(HeaderName { name, angled })
}
