//! The kinds of file that glassc serves, behind one interface.
//!
//! [`Language`] says what a kind offers. The server and the command line find a file's language
//! with [`of`], and then ask only through that trait. To add a language, implement the trait in a
//! folder of its own, and add a line to [`ALL`].
//!
//! - `answers` has the types of the answers that `ide` does not already have.
//! - `source` gives a query the text of the file, or of a file beside it.

mod answers;
mod source;

// The languages.
mod c;
mod lex;
mod textbook;
mod yacc;

use std::path::Path;

use glassc_hir::Location;
use glassc_syntax::{Edit, FileRange};

pub(crate) use self::answers::{
    Access, Action, ActionKind, Diagnostic, Highlight, Lens, LensCommand, Reference, Replacement,
};
pub(crate) use self::source::Source;
use crate::config::FormatSettings;
use crate::ide::File;
use crate::ide::colours::Token;
use crate::ide::completion::Completions;
use crate::ide::hints::Hint;
use crate::ide::hover::Hover;
use crate::ide::outline::Entry;
use crate::ide::signature::Help;
use crate::ide::structure::Fold;
use crate::ide::workspace::Workspace;
use crate::views::{Focus, Refusal, Request, Subject, View};

pub(crate) const ALL: [&dyn Language; 4] = [&c::C, &yacc::Yacc, &lex::Lex, &textbook::Textbook];

/// The language that a file's ending names.
pub(crate) fn of(path: &Path) -> Option<&'static dyn Language> {
    let ending = path.extension()?;
    ALL.into_iter().find(|language| {
        let mut endings = language.endings().iter();
        endings.any(|own| ending.eq_ignore_ascii_case(own))
    })
}

/// What a kind of file offers. A feature that a language leaves out gives no answer.
///
/// Offsets count the bytes of `file.text()`. A [`Location`] without a header lies in `file` itself.
#[expect(
    unused_variables,
    reason = "a default names what an implementation gets"
)]
pub(crate) trait Language: Sync {
    /// The id by which editors and the protocol know it, such as `yacc`.
    fn name(&self) -> &'static str;

    /// What a message calls such a file, such as "a yacc grammar".
    fn noun(&self) -> &'static str;

    /// In lower case, and without the dot.
    fn endings(&self) -> &'static [&'static str];

    /// With their usual severities, in any order. The caller applies the settings.
    fn diagnostics(&self, file: File) -> Vec<Diagnostic> {
        Vec::new()
    }

    fn hover(&self, file: File, offset: u32) -> Option<Hover> {
        None
    }

    /// Every place that spells the name at `offset`, in this file and in those beside it.
    /// Definitions, references and highlights come from this, unless the language has its own.
    fn uses(&self, file: File, offset: u32) -> Option<Vec<Reference>> {
        None
    }

    fn definition(&self, file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Location>> {
        self.declaration(file, offset)
    }

    fn declaration(&self, file: File, offset: u32) -> Option<Vec<Location>> {
        let uses = self.uses(file, offset)?.into_iter();
        let declarations = uses.filter(|used| used.declares);
        Some(declarations.map(|used| used.location).collect())
    }

    fn type_definition(&self, file: File, offset: u32) -> Option<Vec<Location>> {
        None
    }

    fn references(&self, file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Reference>> {
        self.uses(file, offset)
    }

    fn highlights(&self, file: File, offset: u32) -> Option<Vec<Highlight>> {
        let uses = self.uses(file, offset)?.into_iter();
        let own = uses.filter(|used| used.location.header.is_none());
        Some(own.map(Highlight::from).collect())
    }

    /// The range of the name at `offset` and the name itself, or why it cannot be renamed.
    fn prepare_rename(&self, file: File, offset: u32) -> Result<(FileRange, String), String> {
        Err("there is no name here to rename".into())
    }

    /// The edits in all files, or why the new name would change the meaning.
    fn rename(
        &self,
        file: File,
        workspace: &Workspace,
        offset: u32,
        new_name: &str,
    ) -> Result<Vec<Replacement>, String> {
        Err("there is no name here to rename".into())
    }

    fn completions(&self, file: File, offset: u32) -> Option<Completions> {
        None
    }

    fn signature_help(&self, file: File, offset: u32) -> Option<Help> {
        None
    }

    fn outline(&self, file: File) -> Vec<Entry> {
        Vec::new()
    }

    /// Sorted, and at most one for each first line.
    fn folds(&self, file: File) -> Vec<Fold> {
        Vec::new()
    }

    /// The ranges that "expand selection" steps through, the innermost first.
    fn selections(&self, file: File, offset: u32) -> Vec<FileRange> {
        vec![FileRange::empty(offset)]
    }

    /// The names that touch `within`. They are sorted, and do not overlap.
    fn colours(&self, file: File, within: FileRange) -> Vec<Token> {
        Vec::new()
    }

    fn hints(&self, file: File, within: FileRange) -> Vec<Hint> {
        Vec::new()
    }

    fn lenses(&self, file: File) -> Vec<Lens> {
        Vec::new()
    }

    fn actions(&self, file: File, selection: FileRange) -> Vec<Action> {
        Vec::new()
    }

    fn format(&self, file: File, range: Option<FileRange>, editor: FormatSettings) -> Vec<Edit> {
        Vec::new()
    }

    /// In the order of the menu.
    fn views(&self) -> Vec<&'static View> {
        Vec::new()
    }

    /// The parts of the file that a view can be about, such as its rules, in the order of the text.
    fn subjects(&self, file: File) -> Vec<Subject> {
        Vec::new()
    }

    /// Turns a request for the whole file into one for the part that the user means.
    fn focus<'db>(&self, request: Request<'db>, focus: Focus) -> Result<Request<'db>, Refusal> {
        let subjects = self.subjects(request.file());
        request.focused(subjects, focus)
    }
}
