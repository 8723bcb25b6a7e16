//! C and SysY. Their features are in `ide` and their views in `views`; this joins them to the
//! interface.

use std::path::PathBuf;

use glassc_hir::{BUILT_IN_FOLDER, Location, Role};
use glassc_syntax::{Edit, FileRange};
use rustc_hash::FxHashSet;

use super::{
    Access, Action, ActionKind, Dependency, Diagnostic, Highlight, Language, Lens, LensCommand,
    Reference, Replacement, ViewOffer,
};
use crate::config::{self, FormatSettings};
use crate::ide::navigation::Calls;
use crate::ide::references::Function;
use crate::ide::workspace::Workspace;
use crate::ide::{
    File, actions, colours, completion, diagnostics, format, hints, hover, navigation, outline,
    rename, signature, structure,
};
use crate::views::{self, Focus, Refusal, Request, Subject, View};

/// The views that lenses and code actions offer for a function, with their titles.
const OFFERED_VIEWS: [(&str, &str); 2] = [("asm", "Show assembly"), ("cfg", "Show CFG")];

pub(super) struct C;

impl Language for C {
    fn name(&self) -> &'static str {
        "c"
    }

    fn noun(&self) -> &'static str {
        "a C or SysY program"
    }

    fn endings(&self) -> &'static [&'static str] {
        &["sy", "sysy", "c", "h"]
    }

    fn is_compiled(&self) -> bool {
        true
    }

    fn dependencies(&self, file: File) -> Vec<Dependency> {
        let mut seen = FxHashSet::default();
        let mut dependencies = Vec::new();
        for (directive, header, _) in file.parse().headers() {
            let path = &header.path;
            if path.starts_with(BUILT_IN_FOLDER) || !seen.insert(path) {
                continue;
            }

            // A file that includes itself, as some tables of macros do, is still a whole.
            let is_other_file = Some(&**path) != file.path();
            let is_part =
                config::dialect_of(path).is_none() || diagnostics::is_inside_item(file, directive);
            dependencies.push(Dependency {
                path: path.clone(),
                is_fragment: is_other_file && is_part,
            });
        }
        dependencies
    }

    fn is_foreign(&self, file: File) -> bool {
        diagnostics::is_cplusplus(file)
    }

    fn diagnostics(&self, file: File) -> Vec<Diagnostic> {
        let found = diagnostics::diagnostics(file);
        found.into_iter().map(Diagnostic::from).collect()
    }

    fn first_diagnostics(&self, file: File, visible: &[FileRange]) -> Option<Vec<Diagnostic>> {
        let found = diagnostics::first_diagnostics(file, visible)?;
        Some(found.into_iter().map(Diagnostic::from).collect())
    }

    fn hover(&self, file: File, offset: u32) -> Option<hover::Hover> {
        hover::hover(file, offset)
    }

    fn definition(&self, file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Location>> {
        navigation::definition(file, workspace, offset)
    }

    fn declaration(&self, file: File, offset: u32) -> Option<Vec<Location>> {
        navigation::declaration(file, offset)
    }

    fn type_definition(&self, file: File, offset: u32) -> Option<Vec<Location>> {
        navigation::type_definition(file, offset)
    }

    fn references(&self, file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Reference>> {
        let uses = navigation::references(file, workspace, offset)?;
        let references = uses.into_iter().map(|used| Reference {
            declares: used.declares(),
            location: used.location,
        });
        Some(references.collect())
    }

    fn counterpart(&self, file: File, workspace: &Workspace) -> Option<PathBuf> {
        navigation::counterpart(file, workspace)
    }

    fn highlights(&self, file: File, offset: u32) -> Option<Vec<Highlight>> {
        let is_variable = file
            .occurrence_at(offset)
            .is_some_and(|occurrence| occurrence.symbol.ty.signature().is_none());

        let mut highlights = Vec::new();
        for (range, role) in navigation::highlights(file, offset)? {
            let access = match role {
                Role::Write | Role::Update => Access::Write,
                Role::Definition if is_variable => Access::Write,
                Role::Definition | Role::Declaration => Access::Declare,
                Role::Read | Role::Call => Access::Read,
            };
            highlights.push(Highlight { range, access });
        }
        Some(highlights)
    }

    fn function_at(&self, file: File, workspace: &Workspace, offset: u32) -> Option<Function> {
        navigation::function_at(file, workspace, offset)
    }

    fn callers(&self, file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Calls>> {
        navigation::callers(file, workspace, offset)
    }

    fn callees(&self, file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Calls>> {
        navigation::callees(file, workspace, offset)
    }

    fn prepare_rename(&self, file: File, offset: u32) -> Result<(FileRange, String), String> {
        let (range, target) = rename::prepare(file, offset)?;
        Ok((range, target.name.into()))
    }

    fn rename(
        &self,
        file: File,
        workspace: &Workspace,
        offset: u32,
        new_name: &str,
    ) -> Result<Vec<Replacement>, String> {
        let places = rename::rename(file, workspace, offset, new_name)?;
        let replacements = places.into_iter().map(|location| Replacement {
            location,
            text: new_name.into(),
        });
        Ok(replacements.collect())
    }

    fn completions(&self, file: File, offset: u32) -> Option<completion::Completions> {
        completion::complete(file, offset)
    }

    fn signature_help(&self, file: File, offset: u32) -> Option<signature::Help> {
        signature::help(file, offset)
    }

    fn outline(&self, file: File) -> Vec<outline::Entry> {
        outline::outline(file)
    }

    fn folds(&self, file: File) -> Vec<structure::Fold> {
        structure::folds(file)
    }

    fn selections(&self, file: File, offset: u32) -> Vec<FileRange> {
        structure::selections(file, offset)
    }

    fn colours(&self, file: File, within: FileRange) -> Vec<colours::Token> {
        colours::tokens(file, within)
    }

    fn hints(&self, file: File, within: FileRange) -> Vec<hints::Hint> {
        hints::hints(file, within)
    }

    fn lenses(&self, file: File) -> Vec<Lens> {
        let mut lenses = Vec::new();
        for function in self.subjects(file) {
            let lens = |title: &str, command| Lens {
                offset: function.range.start,
                title: title.into(),
                command,
            };

            lenses.extend(OFFERED_VIEWS.map(|(view, title)| lens(title, LensCommand::Show(view))));
            if function.name == "main" {
                lenses.push(lens("Run", LensCommand::Run));
            }
        }
        lenses
    }

    fn actions(&self, file: File, selection: FileRange) -> Vec<Action> {
        let found = actions::actions(file, selection);
        found.into_iter().map(action).collect()
    }

    fn format(&self, file: File, range: Option<FileRange>, editor: FormatSettings) -> Vec<Edit> {
        format::edits(file, range, editor)
    }

    fn views(&self) -> Vec<&'static View> {
        views::all().collect()
    }

    fn view_offers(&self, file: File, offset: u32) -> Vec<ViewOffer> {
        if views::function_at(file.db, file.unit, offset).is_none() {
            return Vec::new();
        }
        let offer = |(view, title): (_, &str)| ViewOffer {
            title: title.into(),
            view,
        };
        OFFERED_VIEWS.map(offer).into()
    }

    fn subjects(&self, file: File) -> Vec<Subject> {
        glassc_hir::all_functions(file.db, file.unit)
            .filter(|function| !function.in_header(file.db))
            .map(|function| Subject::of_function(file.db, function))
            .collect()
    }

    fn focus<'db>(&self, request: Request<'db>, focus: Focus) -> Result<Request<'db>, Refusal> {
        let Request { db, unit, .. } = request;
        let (function, cursor) = match focus {
            Focus::Name(name) => (Some(views::function_called(db, unit, name)?), None),
            Focus::Cursor(offset) => (views::function_at(db, unit, offset), Some(offset)),
        };

        Ok(Request {
            function,
            cursor,
            subject: function.map(|function| Subject::of_function(db, function)),
            ..request
        })
    }
}

fn action(action: actions::Action) -> Action {
    let kind = match action.kind {
        actions::Kind::Fix(diagnostic) => ActionKind::Fix(Box::new((*diagnostic).into())),
        actions::Kind::Extract => ActionKind::Extract,
        actions::Kind::Inline => ActionKind::Inline,
    };
    Action {
        title: action.title,
        kind,
        edits: Ok(action.edits),
    }
}
