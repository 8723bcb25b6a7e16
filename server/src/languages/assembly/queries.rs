//! The queries of a file of assembly.
//!
//! ```text
//! text → assembled → functions → graphs → summaries
//!      → mentions
//! ```

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use glassc_hir::{Db, Target, Unit};
use glassc_simulator::assembler::{self, Function, Object};
use glassc_simulator::image::Xlen;
use glassc_syntax::{FileRange, Header};

use super::blocks::{self, FlowGraph};
use super::liveness::{self, Summary};
use super::names::{self, Mention};
use crate::config::TargetName;
use crate::ide::File;
use crate::views::Subject;

/// A file, with the register width that its settings ask for.
#[derive(Clone, Copy)]
pub(crate) struct AssemblyFile<'db> {
    pub(super) file: File<'db>,
    wanted: Option<Xlen>,
}

#[derive(PartialEq)]
struct Assembled {
    object: Object,
    /// The files of `.include` and `.import`.
    included: Vec<Arc<Header>>,
}

impl<'db> AssemblyFile<'db> {
    pub(crate) fn new(file: File<'db>) -> Self {
        let xlen = |TargetName(machine): &TargetName| match machine.target() {
            Target::Rv32 => Xlen::Rv32,
            Target::Rv64 => Xlen::Rv64,
        };
        let wanted = file.settings.target.as_ref().map(xlen);
        Self { file, wanted }
    }

    pub(crate) fn text(self) -> &'db str {
        self.file.text()
    }

    pub(crate) fn object(self) -> &'db Object {
        &assembled(self.file.db, self.file.unit, self.wanted).object
    }

    pub(super) fn included(self) -> &'db [Arc<Header>] {
        &assembled(self.file.db, self.file.unit, self.wanted).included
    }

    pub(super) fn mentions(self) -> &'db [Mention] {
        mentions(self.file.db, self.file.unit)
    }

    pub(crate) fn functions(self) -> &'db [Function] {
        functions(self.file.db, self.file.unit, self.wanted)
    }

    /// One for each function.
    pub(crate) fn graphs(self) -> &'db [FlowGraph] {
        graphs(self.file.db, self.file.unit, self.wanted)
    }

    /// One for each function.
    pub(crate) fn summaries(self) -> &'db [Summary] {
        summaries(self.file.db, self.file.unit, self.wanted)
    }

    /// One for each function. A faulty line has no instruction, and belongs to the function above it.
    pub(crate) fn subjects(self) -> Vec<Subject> {
        let functions = self.functions();
        let mut heads: Vec<_> = functions.iter().map(|it| it.head.start).collect();
        heads.sort_unstable();
        let diagnostics = self.object().diagnostics();

        let subject = |function: &Function| {
            let start = function.head.start;
            let next = heads.get(heads.partition_point(|&head| head <= start));
            let above =
                diagnostics.partition_point(|it| next.is_none_or(|&next| it.range.start < next));

            let faults = diagnostics[..above].last().map(|it| it.range.end);
            let ends = function.instructions.iter().map(|it| it.range.end);
            let end = ends.chain(faults).fold(function.head.end, usize::max);
            Subject {
                name: function.name.clone(),
                range: FileRange::new(start as u32, end as u32),
            }
        };
        functions.iter().map(subject).collect()
    }
}

/// Without a target in the settings, the text tells the register width.
#[salsa::tracked(returns(ref))]
fn assembled(db: &dyn Db, unit: Unit, wanted: Option<Xlen>) -> Assembled {
    let text = unit.text(db);
    let xlen = wanted.or_else(|| assembler::guess_xlen(text));

    let included = RefCell::new(Vec::new());
    let read_file = |name: &str| {
        let header = find_file(db, unit, name)?;
        let mut included = included.borrow_mut();
        if !included.contains(header) {
            included.push(header.clone());
        }
        Some(header.text.to_string())
    };

    let object = assembler::assemble_with(text, xlen.unwrap_or(Xlen::Rv64), &read_file);
    for name in object.imported_files() {
        read_file(name);
    }
    Assembled {
        object,
        included: included.into_inner(),
    }
}

/// Looks beside the file, and then in the include paths.
fn find_file<'db>(db: &'db dyn Db, unit: Unit, name: &str) -> Option<&'db Arc<Header>> {
    let options = unit.options(db);
    let beside = options.path.as_deref().and_then(Path::parent);
    let elsewhere = options.include_paths.iter().map(|path| path.as_path());

    let mut folders = beside.into_iter().chain(elsewhere);
    folders.find_map(|folder| glassc_hir::file_at(db, &glassc_hir::normalised(&folder.join(name))))
}

#[salsa::tracked(returns(ref))]
fn mentions(db: &dyn Db, unit: Unit) -> Vec<Mention> {
    names::mentions(unit.text(db))
}

#[salsa::tracked(returns(ref))]
fn functions(db: &dyn Db, unit: Unit, wanted: Option<Xlen>) -> Vec<Function> {
    assembled(db, unit, wanted).object.functions()
}

#[salsa::tracked(returns(ref))]
fn graphs(db: &dyn Db, unit: Unit, wanted: Option<Xlen>) -> Vec<FlowGraph> {
    let xlen = assembled(db, unit, wanted).object.xlen();
    blocks::graphs(functions(db, unit, wanted), xlen)
}

#[salsa::tracked(returns(ref))]
fn summaries(db: &dyn Db, unit: Unit, wanted: Option<Xlen>) -> Vec<Summary> {
    let checkpoint = || db.unwind_if_revision_cancelled();
    liveness::summaries(graphs(db, unit, wanted), &checkpoint)
}
