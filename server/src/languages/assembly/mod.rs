//! RISC-V assembly.
//!
//! The assembler of `glassc_simulator` gives the diagnostics and the instructions. The names are
//! found from the tokens alone, so navigation also works in a macro's body and in a faulty line.

// From the text to its instructions.
mod diagnostics;
mod preprocessor;
mod queries;

// What the views show.
pub(crate) mod blocks;
pub(crate) mod liveness;

// The features.
mod hover;
mod names;
mod navigation;
mod outline;

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use glassc_hir::Location;
use glassc_simulator::assembler::{self, TokenKind};
use glassc_syntax::{FileRange, Header};

pub(crate) use self::queries::AssemblyFile;
use super::{Dependency, Diagnostic, Language, Lens, LensCommand, Reference};
use crate::ide::File;
use crate::ide::hover::Hover;
use crate::ide::outline::Entry;
use crate::ide::structure::Fold;
use crate::ide::workspace::Workspace;
use crate::views::{self, Focus, Refusal, Request, Subject, View};

/// Where a program may start, the likeliest name first.
const ENTRIES: [&str; 3] = ["main", "_start", "__start"];

pub(super) struct Assembly;

pub(crate) fn file_range(range: &Range<usize>) -> FileRange {
    FileRange::new(range.start as u32, range.end as u32)
}

impl Language for Assembly {
    fn name(&self) -> &'static str {
        "riscv"
    }

    fn noun(&self) -> &'static str {
        "RISC-V assembly"
    }

    fn endings(&self) -> &'static [&'static str] {
        &["s", "asm"]
    }

    fn dependencies(&self, file: File) -> Vec<Dependency> {
        let included = AssemblyFile::new(file).included().iter();
        let dependency = |header: &Arc<Header>| Dependency {
            path: header.path.clone(),
            is_fragment: false,
        };
        included.map(dependency).collect()
    }

    /// All machines use these endings. In their code, most instructions are none of RISC-V's.
    fn is_foreign(&self, file: File) -> bool {
        const FEWEST_FAULTS: usize = 3;

        let is_instruction = |statement: &assembler::Statement| {
            let head = statement.tokens.first();
            head.is_some_and(|head| head.kind == TokenKind::Name && !head.text.starts_with('.'))
        };
        let statements = assembler::statements(file.text());
        let instructions = statements.filter(is_instruction).count();

        let found = AssemblyFile::new(file).object().diagnostics().iter();
        let faults = found.filter(|diagnostic| diagnostic.is_error()).count();
        faults >= assembler::MAX_ERRORS || (faults >= FEWEST_FAULTS && 2 * faults > instructions)
    }

    fn diagnostics(&self, file: File) -> Vec<Diagnostic> {
        diagnostics::diagnostics(AssemblyFile::new(file))
    }

    fn hover(&self, file: File, offset: u32) -> Option<Hover> {
        hover::hover(AssemblyFile::new(file), offset)
    }

    fn uses(&self, file: File, offset: u32) -> Option<Vec<Reference>> {
        navigation::uses(AssemblyFile::new(file), offset)
    }

    fn definition(&self, file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Location>> {
        navigation::definition(AssemblyFile::new(file), workspace, offset)
    }

    fn outline(&self, file: File) -> Vec<Entry> {
        outline::outline(AssemblyFile::new(file))
    }

    fn folds(&self, file: File) -> Vec<Fold> {
        outline::folds(AssemblyFile::new(file))
    }

    /// A program for RARS or Venus may have no `main`, and then starts at its first instruction.
    fn lenses(&self, file: File) -> Vec<Lens> {
        let file = AssemblyFile::new(file);
        let functions = file.functions();
        let named = |name| functions.iter().position(|function| function.name == name);
        let entry = ENTRIES.into_iter().find_map(named);
        let entry = entry.or_else(|| file.graphs().iter().any(|it| it.exits).then_some(0));

        let mut lenses = Vec::new();
        for (index, function) in functions.iter().enumerate() {
            let lens = |title: &str, command| Lens {
                offset: function.head.start as u32,
                title: title.into(),
                command,
            };

            lenses.push(lens("Show CFG", LensCommand::Show("cfg")));
            lenses.push(lens("Show live registers", LensCommand::Show("live")));
            if entry == Some(index) {
                lenses.push(lens("Run", LensCommand::Run));
            }
        }
        lenses
    }

    fn views(&self) -> Vec<&'static View> {
        views::OF_ASSEMBLY.iter().collect()
    }

    fn subjects(&self, file: File) -> Vec<Subject> {
        let mut subjects = AssemblyFile::new(file).subjects();
        subjects.sort_by_key(|subject| subject.range.start);
        subjects
    }

    fn focus<'db>(&self, request: Request<'db>, focus: Focus) -> Result<Request<'db>, Refusal> {
        let subjects = self.subjects(request.file());
        if let Focus::Name(name) = focus
            && subjects.iter().all(|subject| subject.name != name)
        {
            let message = format!("the file has no function `{name}`");
            return Err(Refusal::BadRequest(message));
        }
        request.focused(subjects, focus)
    }
}
