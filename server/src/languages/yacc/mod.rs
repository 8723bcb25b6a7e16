//! Grammars for yacc, as bison 3.8 reads them.
//!
//! `lexer` and `parser` make the tree, and `reader` its reading. From there on, most features are
//! those of every [`grammar`](super::grammar).

// From the text to its reading.
mod declarations;
mod directives;
mod lexer;
mod literals;
mod options;
mod parser;
mod reader;
mod references;
mod rules;
mod symbols;

// The features that only yacc has.
mod actions;
mod c_names;
mod completion;
mod names;
mod precedence;
mod rename;
mod tokens;

#[cfg(test)]
mod tests;

use glassc_syntax::FileRange;

use self::c_names::Pair;
pub(super) use self::parser::parse;
pub(super) use self::reader::read;
pub(super) use self::tokens::TokensBeside;
use super::grammar::{GrammarFile, Notation, colours, diagnostics, outline, structure};
use super::{Action, Diagnostic, Language, Reference, Replacement};
use crate::ide::File;
use crate::ide::colours::Token;
use crate::ide::completion::Completions;
use crate::ide::hover::Hover;
use crate::ide::outline::Entry;
use crate::ide::structure::Fold;
use crate::ide::workspace::Workspace;
use crate::views::{self, Subject, View};

const NO_NAME: &str = "there is no symbol here to rename";

pub(super) struct Yacc;

fn grammar(file: File) -> GrammarFile {
    GrammarFile::new(file.db, file.source(), Notation::Yacc)
}

fn pair(file: File) -> Pair {
    Pair {
        grammar: grammar(file),
        lexer: file.beside(Yacc.partner_endings()),
    }
}

impl Language for Yacc {
    fn name(&self) -> &'static str {
        "yacc"
    }

    fn noun(&self) -> &'static str {
        "a yacc grammar"
    }

    fn endings(&self) -> &'static [&'static str] {
        &["y", "yy"]
    }

    fn partner_endings(&self) -> &'static [&'static str] {
        &["l", "lex"]
    }

    /// Happy's grammars for Haskell and GameMaker's JSON start as no yacc file can.
    fn is_foreign(&self, file: File) -> bool {
        let text = file.text().trim_start_matches('\u{feff}').trim_start();
        text.starts_with('{') || text.starts_with("--")
    }

    fn diagnostics(&self, file: File) -> Vec<Diagnostic> {
        diagnostics::diagnostics(grammar(file))
    }

    fn hover(&self, file: File, offset: u32) -> Option<Hover> {
        names::hover(grammar(file), offset)
    }

    fn uses(&self, file: File, offset: u32) -> Option<Vec<Reference>> {
        let (named, _) = names::named_at(grammar(file), offset)?;
        Some(names::uses(pair(file), named))
    }

    fn prepare_rename(&self, file: File, offset: u32) -> Result<(FileRange, String), String> {
        let (named, range) = names::named_at(grammar(file), offset).ok_or(NO_NAME)?;
        let name = rename::old_name(grammar(file), named)?;

        if file.text()[range] != *name {
            return Err(format!(
                "this only stands for `{name}`; rename that where it is spelled"
            ));
        }
        Ok((range, name.to_owned()))
    }

    fn rename(
        &self,
        file: File,
        workspace: &Workspace,
        offset: u32,
        new_name: &str,
    ) -> Result<Vec<Replacement>, String> {
        self.prepare_rename(file, offset)?;
        let (named, _) = names::named_at(grammar(file), offset).ok_or(NO_NAME)?;
        rename::rename(pair(file), &workspace.around(file), named, new_name)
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

    fn actions(&self, file: File, selection: FileRange) -> Vec<Action> {
        actions::actions(grammar(file), selection)
    }

    fn views(&self) -> Vec<&'static View> {
        views::grammar::VIEWS
            .iter()
            .chain(views::grammar::ACTION_VIEWS)
            .collect()
    }

    fn subjects(&self, file: File) -> Vec<Subject> {
        outline::subjects(grammar(file))
    }
}
