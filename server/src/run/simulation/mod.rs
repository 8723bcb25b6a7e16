//! One run of assembly on the simulator.
//!
//! [`sources`] assembles the files. [`process`] joins the simulator to the interpreter's library,
//! through [`processor`]. [`report`] turns addresses back into lines. [`course`] compiles a
//! course's own library.

mod course;
mod process;
mod processor;
mod report;
mod sources;

use std::sync::Arc;

use glassc_backend::interpret::{NativeSymbol, Streams};
use glassc_simulator::image::Image;
use glassc_simulator::linker;
use glassc_simulator::machine::{Entry, Machine};

use self::process::Process;
pub(crate) use self::sources::{Assembled, AssemblySource, Includes};
use super::problem::Problem;
use super::session::Outcome;

/// A linked program, with the files that its messages refer to.
pub(crate) struct Simulation {
    sources: Vec<AssemblySource>,
    image: Arc<Image>,
    /// Its ABI says where the library finds its arguments.
    target: glassc_hir::Machine,
    /// What the library has for each of the image's imports.
    imports: Vec<NativeSymbol>,
    pub(crate) machine: Machine,
    entry: Entry,
}

impl Simulation {
    /// `advice` tells the user how to add the file that defines a missing name.
    pub(crate) fn link(assembled: Assembled, advice: &str) -> Result<Self, Vec<Problem>> {
        let Assembled {
            sources,
            objects,
            target,
            missing,
            ..
        } = assembled;
        if !missing.is_empty() {
            return Err(missing.into_iter().map(report::cannot_start).collect());
        }

        let names = sources.iter().map(|source| source.name.as_str());
        let image = linker::link(&names.zip(&objects).collect::<Vec<_>>()).map_err(|errors| {
            let problems = errors
                .iter()
                .map(|it| report::invalid(&sources[it.file], &it.diagnostic));
            report::first_few(problems)
        })?;
        let image = Arc::new(image);

        let imports: Vec<_> = image
            .imports
            .iter()
            .map(|it| NativeSymbol::named(&it.name))
            .collect();
        let unknown = image
            .imports
            .iter()
            .zip(&imports)
            .filter(|(_, symbol)| symbol.is_none());
        let problems = report::first_few(
            unknown.map(|(import, _)| report::undefined(&sources, import, advice)),
        );
        if !problems.is_empty() {
            return Err(problems);
        }

        let no_entry = || {
            vec![report::cannot_start(
                "there is no label `main` or `_start` in the code".into(),
            )]
        };
        let (machine, entry) = Machine::new(image.clone()).ok_or_else(no_entry)?;
        Ok(Self {
            sources,
            image,
            target,
            imports: imports.into_iter().flatten().collect(),
            machine,
            entry,
        })
    }

    /// Runs the program, once. `watch` is called many times a second, with the new problems and with
    /// whether the program has ended. It answers whether to go on.
    pub(crate) fn run(
        &mut self,
        streams: Streams<'_>,
        mut watch: impl FnMut(&Self, Vec<Problem>, bool) -> bool,
    ) -> Outcome {
        let mut process = Process::start(self, streams);

        loop {
            let end = process.run_slice(self);
            let warnings = self.machine.take_warnings();
            let mut problems: Vec<_> = warnings.iter().map(|fault| self.warning(fault)).collect();

            let outcome = end.map(|end| self.outcome(end, &mut problems));
            let goes_on = watch(self, problems, outcome.is_some());
            if let Some(outcome) = outcome {
                return outcome;
            }
            if !goes_on {
                return Outcome::Stopped;
            }
        }
    }
}
