//! `#include`, and the interface through which headers are found.

use std::path::Path;
use std::sync::Arc;

use super::source::Source;
use super::{Note, Preprocessor, Token, spell};
use crate::{ErrorKind, MAX_FILE_BYTES, Name, Span, SyntaxError, SyntaxKind, Text, literal};

const MAX_INCLUDE_DEPTH: usize = 200;

#[derive(Debug, PartialEq, Eq)]
pub struct Header {
    pub path: Arc<Path>,
    pub text: Arc<Text>,
}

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
    fn find(&self, include: &Include) -> Option<Arc<Header>>;

    /// Why a header that is there cannot be read. It is asked only when `find` gives nothing.
    fn refusal(&self, _include: &Include) -> Option<Refusal> {
        None
    }

    /// The value of `__FILE__` in the `header` that `include` found. `includer` is its value in the file that asked.
    fn header_name(&self, _include: &Include, header: &Header, _includer: &str) -> String {
        header.path.display().to_string()
    }

    /// Called often during a long parse. It may unwind, to cancel the parse.
    fn checkpoint(&self) {}
}

impl Preprocessor<'_> {
    /// Looks for the header that `tokens` name. The outer `None` is a malformed name, which has been reported.
    pub(super) fn find_header(
        &mut self,
        tokens: &[Token],
        next: bool,
        span: &Span,
    ) -> Option<Option<Arc<Header>>> {
        let Some((name, angled)) =
            header_name(tokens).or_else(|| header_name(&self.expand_all(tokens.to_vec())))
        else {
            self.error(span, "expected a header's name, as `<name>` or `\"name\"`");
            return None;
        };
        let from = self
            .source()
            .header
            .as_ref()
            .map(|header| header.path.clone());
        let include = Include {
            name,
            angled,
            next,
            from,
        };
        let found = self.includes.find(&include);
        self.notes
            .push((self.anchor, Note::Includes(include, found.clone())));
        Some(found)
    }

    pub(super) fn include(&mut self, tokens: &[Token], next: bool, span: &Span) {
        match self.find_header(tokens, next, span) {
            None => {}
            Some(None) => {
                let message = format!(
                    "cannot find the header {}; add its folder to the include paths",
                    spell(tokens)
                );
                self.errors.push(SyntaxError::new(
                    ErrorKind::MissingHeader,
                    span.clone(),
                    message,
                ));
            }
            Some(Some(header)) if self.macros.get(&once_key(&header)).is_some() => {}
            Some(Some(header)) if header.text.len() > MAX_FILE_BYTES => {
                self.give_up(format!(
                    "{} is larger than {} MiB",
                    spell(tokens),
                    MAX_FILE_BYTES >> 20
                ));
            }
            Some(Some(_)) if self.sources.len() > MAX_INCLUDE_DEPTH => {
                let name = spell(tokens);
                self.give_up(format!(
                    "{name} includes itself, or headers nest more than {MAX_INCLUDE_DEPTH} deep"
                ));
            }
            Some(Some(header)) => {
                // Even a header that its guard skips takes time to read.
                self.spend(header.text.len() / 64);
                self.sources.push(Source::header(header));
            }
        }
    }

    pub(super) fn include_once(&mut self) {
        if let Some(header) = self.source().header.clone() {
            self.macros.push(once_key(&header), None);
        }
    }
}

/// `#pragma once` is an entry of the macro table that no program can spell, so resuming a parse restores it.
fn once_key(header: &Header) -> Name {
    format!("#once {}", header.path.display()).into()
}

fn header_name(tokens: &[Token]) -> Option<(Name, bool)> {
    match tokens.first()? {
        first if first.kind == SyntaxKind::String => {
            Some((literal::split_quoted(&first.text)?.1.into(), false))
        }
        _ => Some((
            spell(tokens).strip_prefix('<')?.split_once('>')?.0.into(),
            true,
        )),
    }
}
