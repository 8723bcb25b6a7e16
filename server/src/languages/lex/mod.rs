//! Lexers for lex, as flex 2.6 reads them.
//!
//! `reader` makes the `tree`, and `specification` says what the tree means. `queries` saves those
//! and the automata, which come from the crate `automata`. The views are in `views/lexer`.

// From the text to its meaning.
mod actions;
mod options;
mod pattern;
mod queries;
mod reader;
mod scan;
mod specification;
mod tree;

// The features.
mod completion;
mod diagnostics;
mod hover;
mod names;
mod outline;
mod rename;

#[cfg(test)]
mod fixture;
#[cfg(test)]
mod tests;

use glassc_syntax::FileRange;

pub(crate) use self::actions::TokenKind;
pub(crate) use self::diagnostics::{check_whole, usable_automaton, usable_nfa};
pub(crate) use self::outline::{part_at, rule_label, shortened};
pub(crate) use self::queries::{Part, minimal, patterns, specification as specification_of};
pub(crate) use self::scan::{Event, Outcome, SampleToken, Scan, scan, tokens};
pub(crate) use self::specification::Specification;
use super::yacc::TokensBeside;
use super::{Diagnostic, Language, Reference, Replacement};
use crate::ide::File;
use crate::ide::colours::Token;
use crate::ide::completion::Completions;
use crate::ide::hover::Hover;
use crate::ide::outline::Entry;
use crate::ide::structure::Fold;
use crate::ide::workspace::Workspace;
use crate::views::{self, Subject, View};

const NO_NAME: &str = "there is no definition, start condition or token here to rename";

/// The ranges of all C code in a lex file: its actions, its `%{ %}` and its last section.
pub(super) fn c_code(text: &str) -> Vec<FileRange> {
    reader::read(text).c_code().collect()
}

pub(super) struct Lex;

/// A token's name belongs to the grammar, so [`TokensBeside`] answers for it.
impl Language for Lex {
    fn name(&self) -> &'static str {
        "lex"
    }

    fn noun(&self) -> &'static str {
        "a lexer"
    }

    fn endings(&self) -> &'static [&'static str] {
        &["l", "lex"]
    }

    fn partner_endings(&self) -> &'static [&'static str] {
        &["y", "yy"]
    }

    /// Lisp and manual pages have the ending `.l` too, and start as no lex file can.
    fn is_foreign(&self, file: File) -> bool {
        let text = file.text().trim_start_matches('\u{feff}').trim_start();
        text.starts_with(['(', ';', '.']) && !text.contains("%%")
    }

    fn diagnostics(&self, file: File) -> Vec<Diagnostic> {
        diagnostics::diagnostics(file)
    }

    fn hover(&self, file: File, offset: u32) -> Option<Hover> {
        hover::hover(file, offset).or_else(|| TokensBeside::of(file)?.hover(file, offset))
    }

    fn uses(&self, file: File, offset: u32) -> Option<Vec<Reference>> {
        names::uses(file, offset).or_else(|| TokensBeside::of(file)?.uses(file, offset))
    }

    fn prepare_rename(&self, file: File, offset: u32) -> Result<(FileRange, String), String> {
        rename::prepare(file, offset)
            .or_else(|| TokensBeside::of(file)?.prepare_rename(file, offset))
            .unwrap_or_else(|| Err(NO_NAME.into()))
    }

    fn rename(
        &self,
        file: File,
        workspace: &Workspace,
        offset: u32,
        new_name: &str,
    ) -> Result<Vec<Replacement>, String> {
        rename::rename(file, offset, new_name)
            .or_else(|| TokensBeside::of(file)?.rename(file, workspace, offset, new_name))
            .unwrap_or_else(|| Err(NO_NAME.into()))
    }

    fn completions(&self, file: File, offset: u32) -> Option<Completions> {
        completion::completions(file, offset)
    }

    fn outline(&self, file: File) -> Vec<Entry> {
        outline::outline(file)
    }

    fn folds(&self, file: File) -> Vec<Fold> {
        outline::folds(file)
    }

    fn selections(&self, file: File, offset: u32) -> Vec<FileRange> {
        outline::selections(file, offset)
    }

    fn colours(&self, file: File, within: FileRange) -> Vec<Token> {
        names::colours(file, within)
    }

    fn views(&self) -> Vec<&'static View> {
        views::lexer::VIEWS.iter().collect()
    }

    fn subjects(&self, file: File) -> Vec<Subject> {
        outline::subjects(file)
    }
}
