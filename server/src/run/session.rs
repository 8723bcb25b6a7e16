//! One run of a program on the interpreter.

use std::collections::BTreeMap;

use glassc_backend::emit::Binding;
use glassc_backend::interpret::{End, Fault, Missing, Module, Process, Program, Streams};
use glassc_backend::queries::middle::checked_ir;
use glassc_hir::{Db, Unit};

use super::symbols::Symbols;
use super::{Parts, Problem};

/// How many blocks run between two looks from outside.
const SLICE: u64 = 1 << 14;

/// A file of the program, which has no errors.
pub(crate) struct Source<'db> {
    pub(crate) db: &'db dyn Db,
    pub(crate) unit: Unit,
    /// How messages call it.
    pub(crate) name: &'db str,
}

pub(super) struct File<'db> {
    pub(super) source: Source<'db>,
    pub(super) parts: Parts<'db>,
    /// The interpreter numbers the functions of all files in a row. This is the number of the file's first.
    pub(super) first_function: usize,
    symbols: Symbols,
}

impl File<'_> {
    fn module(&self) -> Module<'_> {
        let binding = |name: &str| self.symbols.binding(name).unwrap_or(Binding::Local);
        let mut module = Module::new(&self.parts.functions, &self.parts.objects, binding);

        for (name, definition) in &self.symbols.definitions {
            if let Some(align) = definition.align {
                module.align(name, align);
            }
        }
        for name in &self.symbols.weak_references {
            module.refer_weakly(name);
        }
        module
    }
}

pub(super) struct Files<'db>(pub(super) Vec<File<'db>>);

impl<'db> Files<'db> {
    fn gather(sources: impl IntoIterator<Item = Source<'db>>) -> Self {
        let mut files = Vec::new();
        let mut first_function = 0;
        for source in sources {
            let parts = Parts::gather(source.db, source.unit, checked_ir);
            let symbols = Symbols::of(source.db, source.unit);
            let count = parts.functions.len();
            files.push(File {
                source,
                parts,
                first_function,
                symbols,
            });
            first_function += count;
        }
        Self(files)
    }

    /// The file of the function with this number, and the function's position in its parts.
    pub(super) fn locate(&self, function: usize) -> (&File<'db>, usize) {
        let file = &self.0[self
            .0
            .partition_point(|file| file.first_function <= function)
            - 1];
        (file, function - file.first_function)
    }

    /// A problem for each name that two files define.
    fn clashes(&self) -> Vec<Problem> {
        let mut definers = BTreeMap::<&str, Vec<&str>>::new();
        for file in &self.0 {
            for (name, definition) in &file.symbols.definitions {
                if definition.binding == Binding::Global {
                    definers.entry(name).or_default().push(file.source.name);
                }
            }
        }

        let clash = |(name, files): (&str, Vec<&str>)| {
            let message = format!(
                "`{name}` is defined in both {} and {}",
                files[0],
                files.get(1)?
            );
            Some(Problem::cannot_run(self, message, None))
        };
        definers.into_iter().filter_map(clash).collect()
    }

    fn missing(&self, Missing { name, site }: &Missing, advice: &str) -> Problem {
        let is_standard = |file: &File<'_>| file.symbols.from_library.contains(name.as_str());
        let message = if site.is_none() {
            format!("there is no function `{name}` to run")
        } else if self.0.iter().any(is_standard) {
            format!(
                "`{name}` is not in the interpreter's library; the command `glassc run --qemu` links the whole C library"
            )
        } else {
            format!(
                "`{name}` is defined neither in the program nor in the interpreter's library; {advice}"
            )
        };
        Problem::cannot_run(self, message, *site)
    }
}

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
    /// `advice` tells the user how a file that defines a missing name can become part of the program.
    pub(crate) fn link(
        sources: impl IntoIterator<Item = Source<'db>>,
        advice: &str,
    ) -> Result<Self, Vec<Problem>> {
        let files = Files::gather(sources);
        let clashes = files.clashes();
        if !clashes.is_empty() {
            return Err(clashes);
        }

        let modules: Vec<_> = files.0.iter().map(File::module).collect();
        match Program::link_modules(&modules) {
            Ok(program) => Ok(Self { files, program }),
            Err(missing) => Err(missing
                .iter()
                .map(|missing| files.missing(missing, advice))
                .collect()),
        }
    }

    /// `watch` is called many times a second with the new problems, and with whether the program has ended.
    /// It answers whether to go on.
    pub(crate) fn run<'p>(
        &'p self,
        streams: Streams<'p>,
        mut watch: impl FnMut(&Process<'_>, Vec<Problem>, bool) -> bool,
    ) -> Outcome {
        let mut process = Process::new(&self.program, streams);
        if is_memory_limited() {
            process.expect_scarce_memory();
        }

        loop {
            let end = process.run_for(SLICE);
            let warnings = process.take_warnings();
            let mut problems: Vec<_> = warnings
                .iter()
                .map(|report| Problem::new(&self.files, report, false))
                .collect();
            let outcome = end.map(|end| match end {
                End::Exit(status) => Outcome::Exit(status as u8),
                End::Fault(_) if process.was_interrupted() => Outcome::Stopped,
                End::Fault(report) if report.fault == Fault::OutputClosed => Outcome::OutputClosed,
                End::Fault(report) => {
                    problems.push(Problem::new(&self.files, &report, true));
                    Outcome::Fault
                }
            });

            let goes_on = watch(&process, problems, outcome.is_some());
            if let Some(outcome) = outcome.or((!goes_on).then_some(Outcome::Stopped)) {
                return outcome;
            }
        }
    }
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
