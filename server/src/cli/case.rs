//! A test case: a program with its input, and what glassc itself makes of the two.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Instant;

use glassc_backend::fairness::Leniency;
use glassc_backend::interpret::Streams;
use glassc_hir::Severity;

use super::{Failure, Flags, Program, report};
use crate::judge::transcript::{self, Expected};
use crate::judge::{Ending, Finding, Limits, MAX_OUTPUT_BYTES, Mishap, Run, Step};
use crate::languages::Diagnostic;
use crate::run::{Capture, FairRun, Objection, Rules, Session, run_fairly};

#[derive(Clone)]
pub(super) struct Case {
    /// What messages call it. The `glassc.toml` above this path governs it.
    pub(super) name: PathBuf,
    /// Where its text is. For a program that glassc has made, this is a temporary file.
    pub(super) file: PathBuf,
    pub(super) flags: Flags,
    pub(super) input: Vec<u8>,
}

impl Case {
    /// Takes the input from the `.in` file beside the program.
    pub(super) fn of(path: &Path, flags: &Flags) -> Result<Self, Finding> {
        Ok(Self {
            name: path.into(),
            file: path.into(),
            flags: flags.clone(),
            input: read_if_present(&path.with_extension("in"))?.unwrap_or_default(),
        })
    }

    /// The program, which may have errors.
    pub(super) fn load_text(&self) -> Result<Program, Failure> {
        let text = glassc_hir::decode(&super::program::read(&self.file)?);
        Program::from_text(&self.name, text, &self.flags)
    }

    /// The program, and its warnings. It fails if there are errors.
    pub(super) fn load_with_warnings(&self) -> Result<(Program, Vec<Diagnostic>), Finding> {
        let program = self.load_text()?;

        let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
        let (errors, warnings): (Vec<_>, Vec<_>) =
            program.diagnostics().into_iter().partition(is_error);
        match errors.first() {
            Some(first) => Err(Finding::new(
                Step::Source,
                first.code.name,
                report::human(&program, errors),
            )),
            None => Ok((program, warnings)),
        }
    }

    pub(super) fn load(&self) -> Result<Program, Finding> {
        Ok(self.load_with_warnings()?.0)
    }

    pub(super) fn interpret(&self, program: &Program, limits: Limits) -> Result<Run, Finding> {
        let advice = "`glassc test` takes each file for a whole program";
        let session = Session::link([program.source()], advice)
            .map_err(|problems| Finding::of_problems(Step::Source, "", &problems))?;

        let mut output = Capture::new(MAX_OUTPUT_BYTES);
        let streams = Streams {
            input: &mut self.input.as_slice(),
            output: &mut output,
            errors: &mut io::sink(),
        };

        let start = Instant::now();
        let mut problems = Vec::new();
        let outcome = session.run(streams, |_, found, _| {
            problems.extend(found);
            start.elapsed() < limits.time
        });
        Ending {
            outcome,
            output,
            problems,
        }
        .judge("", limits)
    }

    /// Runs the program on the interpreter, and fails unless every correct compiler gives its result.
    pub(super) fn run_fairly(&self, program: &Program, rules: Rules) -> Result<FairRun, Objection> {
        run_fairly(program.source(), &self.input, rules)
    }
}

/// The rules for the programs that people write.
pub(super) fn usual_rules(limits: Limits) -> Rules {
    Rules {
        time: limits.time,
        steps: u64::MAX,
        output_bytes: MAX_OUTPUT_BYTES,
        leniency: Leniency::Contest,
    }
}

pub(super) fn expected_of(run: FairRun) -> Expected {
    Expected {
        transcript: transcript::of_run(run.output, run.status),
        is_written: false,
    }
}

pub(super) fn finding_of(objection: Objection, limits: Limits) -> Finding {
    match objection {
        Objection::Unfair(problem) => Finding::of_problems(Step::Source, "", &[problem]),
        Objection::CannotRun(problems) => Finding::of_problems(Step::Source, "", &problems),
        Objection::TooLong => limits.out_of_time(Step::Source),
        Objection::TooMuchOutput => Limits::out_of_room(Step::Source),
    }
}

pub(super) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Finding> {
    match std::fs::read(path) {
        Ok(contents) => Ok(Some(contents)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => {
            Err(Failure::Usage(format!("cannot read {}: {error}", path.display())).into())
        }
    }
}

/// A file that cannot be used costs only its own test.
impl From<Failure> for Finding {
    fn from(failure: Failure) -> Self {
        let message = match failure {
            Failure::Usage(message) => message,
            Failure::Program => "it does not compile".into(),
        };
        Self::new(Step::Source, "file", message)
    }
}

impl From<Failure> for Mishap {
    fn from(failure: Failure) -> Self {
        Self::Test(failure.into())
    }
}
