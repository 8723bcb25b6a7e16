//! The kinds of file that glassc serves, behind one interface.
//!
//! [`Language`] says what a kind offers. The server and the command line find a file's language
//! with [`of`], and then ask only through that trait. To add a language, implement the trait in a
//! folder of its own, and add a line to [`ALL`].
//!
//! - `answers` has the types of the answers that `ide` does not already have.
//! - `diagnostics` applies the settings to a file's diagnostics.
//! - `lookup` finds a language or a view, and `oversized` stands in for a text past the limit.
//! - `source` gives a query the text of the file, or of a file beside it.

mod answers;
mod diagnostics;
mod lookup;
mod oversized;
mod source;

// The languages.
pub(crate) mod assembly;
mod c;
pub(crate) mod lex;
mod textbook;
mod yacc;

// What some of them share.
mod c_text;
pub(crate) mod grammar;

use std::path::PathBuf;

use glassc_hir::Location;
use glassc_syntax::{Edit, FileRange};

pub(crate) use self::answers::{
    Access, Action, ActionKind, Dependency, Diagnostic, Highlight, Lens, LensCommand, Reference,
    Replacement, ViewOffer,
};
pub(crate) use self::diagnostics::{diagnostics, first_diagnostics, has_errors, keep_gravest};
pub(crate) use self::lookup::{all_views, called, find_view, of, with_view, within_limit};
pub(crate) use self::source::Source;
use crate::config::FormatSettings;
use crate::ide::File;
use crate::ide::colours::Token;
use crate::ide::completion::Completions;
use crate::ide::hints::Hint;
use crate::ide::hover::Hover;
use crate::ide::navigation::Calls;
use crate::ide::outline::Entry;
use crate::ide::references::Function;
use crate::ide::signature::Help;
use crate::ide::structure::Fold;
use crate::ide::workspace::Workspace;
use crate::views::{Focus, Refusal, Request, Subject, View};

pub(crate) const ALL: [&dyn Language; 5] = [
    &c::C,
    &yacc::Yacc,
    &lex::Lex,
    &textbook::Textbook,
    &assembly::Assembly,
];

/// The language of a file whose name says nothing.
pub(crate) const DEFAULT: &dyn Language = &c::C;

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

    /// Whether its files become RISC-V code, so that they have a target and a level, and can run.
    fn is_compiled(&self) -> bool {
        false
    }

    /// The endings of the file beside it that it works with, for [`File::beside`].
    fn partner_endings(&self) -> &'static [&'static str] {
        &[]
    }

    /// The other files whose texts count for this one.
    fn dependencies(&self, file: File) -> Vec<Dependency> {
        let partner = file.beside(self.partner_endings());
        let path = partner.and_then(|partner| partner.real_path(file.db));
        let dependency = |path| Dependency {
            path,
            is_fragment: false,
        };
        path.map(dependency).into_iter().collect()
    }

    /// Whether the text is in another language that has the same ending. Editors then show no
    /// errors in it.
    fn is_foreign(&self, file: File) -> bool {
        false
    }

    /// With their usual severities, in any order. The caller applies the settings.
    fn diagnostics(&self, file: File) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// If [`Self::diagnostics`] will be slow, those that are quick to find. All that lie in
    /// `visible` are among them.
    fn first_diagnostics(&self, file: File, visible: &[FileRange]) -> Option<Vec<Diagnostic>> {
        None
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

    /// The real path of the file that belongs with this one, as a header does with its source.
    fn counterpart(&self, file: File, workspace: &Workspace) -> Option<PathBuf> {
        None
    }

    fn highlights(&self, file: File, offset: u32) -> Option<Vec<Highlight>> {
        let uses = self.uses(file, offset)?.into_iter();
        let own = uses.filter(|used| used.location.header.is_none());
        Some(own.map(Highlight::from).collect())
    }

    /// The function that the name at `offset` stands for, as the root of a call hierarchy.
    fn function_at(&self, file: File, workspace: &Workspace, offset: u32) -> Option<Function> {
        None
    }

    fn callers(&self, file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Calls>> {
        None
    }

    fn callees(&self, file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Calls>> {
        None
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

    /// The views that an editor without a menu of views offers among its code actions.
    fn view_offers(&self, file: File, offset: u32) -> Vec<ViewOffer> {
        let views = self.views().into_iter().filter(|view| !view.takes_sample);
        let offer = |view: &View| ViewOffer {
            title: format!("Show {}: {}", view.name, view.title),
            view: view.name,
        };
        views.map(offer).collect()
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
