//! One run of a program on the interpreter.
//!
//! The program runs in short slices. After each, the caller sees the new problems and may stop it.

use std::collections::BTreeMap;

use glassc_backend::emit::Binding;
use glassc_backend::interpret::{End, Fault, Missing, Process, Program, Site, Streams};
use glassc_backend::ir::Function;
use glassc_hir::file_assembly;

use super::files::{File, Files, Source};
use super::problem::{Call, Problem};

/// How many blocks run in one slice.
pub(super) const SLICE: u64 = 1 << 14;

/// A linked program, with the files that its messages refer to.
pub(crate) struct Session<'db> {
    pub(super) files: Files<'db>,
    program: Program,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Exit(u8),
    Fault,
    OutputClosed,
    Stopped,
}

impl<'db> Session<'db> {
    /// `advice` tells the user how to add the file that defines a missing name.
    pub(crate) fn link(
        sources: impl IntoIterator<Item = Source<'db>>,
        advice: &str,
    ) -> Result<Self, Vec<Problem>> {
        let files = Files::gather(sources);
        let mut problems = clashes(&files);
        problems.extend(file_scope_asm(&files));
        if !problems.is_empty() {
            return Err(problems);
        }

        let modules: Vec<_> = files.0.iter().map(File::module).collect();
        match Program::link_modules(&modules) {
            Ok(program) => Ok(Self { files, program }),
            Err(missing) => {
                let explain = |name| explain_missing(&files, name, advice);
                Err(missing.iter().map(explain).collect())
            }
        }
    }

    /// Gives a program of one file other code for its functions, in which no fault is forgiven.
    pub(super) fn link_strictly(&mut self, functions: &[&Function]) -> Result<(), Vec<Problem>> {
        let module = self.files.0[0].module_with(functions);
        self.program = Program::link_modules(&[module]).map_err(|missing| {
            let explain = |name| explain_missing(&self.files, name, "it cannot be checked");
            missing.iter().map(explain).collect::<Vec<_>>()
        })?;

        self.program.forbid_peeks();
        Ok(())
    }

    /// `watch` is called after each slice, with the new problems and with whether the program has
    /// ended. It answers whether to go on.
    pub(crate) fn run<'p>(
        &'p self,
        streams: Streams<'p>,
        watch: impl FnMut(&Process<'_>, Vec<Problem>, bool) -> bool,
    ) -> Outcome {
        let locate = |site| Call::new(&self.files, site);
        run_in_slices(&self.program, streams, locate, watch)
    }
}

/// `locate` finds the place of an instruction, and `watch` is as for [`Session::run`].
pub(super) fn run_in_slices<'p>(
    program: &'p Program,
    streams: Streams<'p>,
    locate: impl Fn(Site) -> Call,
    mut watch: impl FnMut(&Process<'_>, Vec<Problem>, bool) -> bool,
) -> Outcome {
    let mut process = Process::new(program, streams);
    if is_memory_limited() {
        process.expect_scarce_memory();
    }

    loop {
        let end = process.run_for(SLICE);
        let mut problems = Vec::new();
        for report in process.take_warnings() {
            problems.push(Problem::warning(&report, &locate));
        }

        let outcome = match end {
            None => None,
            Some(End::Exit(status)) => Some(Outcome::Exit(status as u8)),
            Some(End::Fault(_)) if process.was_interrupted() => Some(Outcome::Stopped),
            Some(End::Fault(report)) if report.fault == Fault::OutputClosed => {
                Some(Outcome::OutputClosed)
            }
            Some(End::Fault(report)) => {
                problems.push(Problem::error(&report, &locate));
                Some(Outcome::Fault)
            }
        };

        let goes_on = watch(&process, problems, outcome.is_some());
        if let Some(outcome) = outcome {
            return outcome;
        }
        if !goes_on {
            return Outcome::Stopped;
        }
    }
}

/// A problem for each name that two files define.
fn clashes(files: &Files<'_>) -> Vec<Problem> {
    let mut definers = BTreeMap::<&str, Vec<&str>>::new();
    for file in &files.0 {
        for (name, definition) in &file.symbols.definitions {
            if definition.binding == Binding::Global {
                definers.entry(name).or_default().push(file.source.name);
            }
        }
    }

    let mut problems = Vec::new();
    for (name, file_names) in definers {
        if let [first, second, ..] = file_names[..] {
            let message = format!("`{name}` is defined in both {first} and {second}");
            problems.push(Problem::cannot_run(files, message, None));
        }
    }
    problems
}

/// A problem if a file has an `asm` outside its functions. One inside a function is a fault only
/// when it is reached.
fn file_scope_asm(files: &Files<'_>) -> Option<Problem> {
    let mut sources = files.0.iter().map(|file| &file.source);
    let source = sources.find(|source| !file_assembly(source.db, source.unit).is_empty())?;

    let message = format!(
        "the interpreter cannot run the inline assembly of {}; the command `glassc run --qemu` can",
        source.name
    );
    Some(Problem::cannot_run(files, message, None))
}

fn explain_missing(files: &Files<'_>, Missing { name, site }: &Missing, advice: &str) -> Problem {
    let is_standard = |file: &File<'_>| file.symbols.from_library.contains(name.as_str());
    let message = if site.is_none() {
        format!("there is no function `{name}` to run")
    } else if files.0.iter().any(is_standard) {
        format!(
            "`{name}` is not in the interpreter's library; \
             the command `glassc run --qemu` links the whole C library"
        )
    } else {
        format!(
            "`{name}` is defined neither in the program nor in the interpreter's library; {advice}"
        )
    };
    Problem::cannot_run(files, message, *site)
}

/// Whether `ulimit` has limited the memory of this process.
#[cfg(unix)]
fn is_memory_limited() -> bool {
    use rustix::process::{Resource, getrlimit};

    [Resource::As, Resource::Data]
        .into_iter()
        .any(|resource| getrlimit(resource).current.is_some())
}

#[cfg(not(unix))]
fn is_memory_limited() -> bool {
    false
}
