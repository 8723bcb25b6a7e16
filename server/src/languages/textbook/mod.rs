//! Grammars as a textbook or a slide writes them.
//!
//! `lexer` and `parser` make the tree, and `reader` its reading. From there on, most features are
//! those of every [`grammar`](super::grammar).

// From the text to its reading.
mod doubts;
mod lexer;
mod names;
mod parser;
mod reader;

// The features that only these grammars have.
mod classes;
mod completion;
mod rename;

#[cfg(test)]
mod tests;

use glassc_syntax::FileRange;

pub(super) use self::parser::parse;
pub(super) use self::reader::read;
use super::grammar::{
    GrammarFile, Notation, colours, diagnostics, hover, navigation, outline, rewriting, structure,
};
use super::{Action, Diagnostic, Language, Lens, Reference, Replacement};
use crate::ide::File;
use crate::ide::colours::Token;
use crate::ide::completion::Completions;
use crate::ide::hover::Hover;
use crate::ide::outline::Entry;
use crate::ide::structure::Fold;
use crate::ide::workspace::Workspace;
use crate::views::{self, Subject, View};

pub(super) struct Textbook;

fn grammar(file: File) -> GrammarFile {
    GrammarFile::new(file.db, file.source(), Notation::Textbook)
}

impl Language for Textbook {
    fn name(&self) -> &'static str {
        "grammar"
    }

    fn noun(&self) -> &'static str {
        "a textbook grammar"
    }

    fn endings(&self) -> &'static [&'static str] {
        &["grammar"]
    }

    fn partner_endings(&self) -> &'static [&'static str] {
        &["l", "lex"]
    }

    /// The grammars of Lezer have the same ending.
    fn is_foreign(&self, file: File) -> bool {
        file.text().lines().any(|line| line.starts_with("@top"))
    }

    fn diagnostics(&self, file: File) -> Vec<Diagnostic> {
        diagnostics::diagnostics(grammar(file))
    }

    fn hover(&self, file: File, offset: u32) -> Option<Hover> {
        hover::hover(grammar(file), offset)
    }

    fn uses(&self, file: File, offset: u32) -> Option<Vec<Reference>> {
        let (named, _) = navigation::named_at(grammar(file).reading(), offset)?;
        Some(navigation::uses(grammar(file), named))
    }

    fn prepare_rename(&self, file: File, offset: u32) -> Result<(FileRange, String), String> {
        let range = rename::prepare(grammar(file), offset)?.range;
        Ok((range, file.text()[range].to_owned()))
    }

    fn rename(
        &self,
        file: File,
        _workspace: &Workspace,
        offset: u32,
        new_name: &str,
    ) -> Result<Vec<Replacement>, String> {
        rename::rename(grammar(file), offset, new_name)
    }

    fn completions(&self, file: File, offset: u32) -> Option<Completions> {
        completion::completions(grammar(file), offset)
    }

    fn outline(&self, file: File) -> Vec<Entry> {
        outline::outline(grammar(file))
    }

    fn folds(&self, file: File) -> Vec<Fold> {
        structure::folds(grammar(file))
    }

    fn selections(&self, file: File, offset: u32) -> Vec<FileRange> {
        structure::selections(grammar(file), offset)
    }

    fn colours(&self, file: File, within: FileRange) -> Vec<Token> {
        colours::colours(grammar(file), within)
    }

    fn lenses(&self, file: File) -> Vec<Lens> {
        classes::lenses(grammar(file))
    }

    fn actions(&self, file: File, selection: FileRange) -> Vec<Action> {
        rewriting::actions(grammar(file), selection.start)
    }

    fn views(&self) -> Vec<&'static View> {
        views::grammar::VIEWS.iter().collect()
    }

    fn subjects(&self, file: File) -> Vec<Subject> {
        outline::subjects(grammar(file))
    }
}
