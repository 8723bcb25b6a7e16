//! Tests one program, or writes its `.out` file.

use std::path::Path;
use std::time::Instant;

use super::ranking::Ranking;
use super::record::{Record, Transcripts, Verdict};
use super::{Args, Test};
use crate::cli::case::{Case, expected_of, finding_of, read_if_present, usual_rules};
use crate::cli::{Failure, write_atomically};
use crate::config::DialectName;
use crate::ide::diagnostics::HOW_TO_CHOOSE_SYSY;
use crate::judge::transcript::Expected;
use crate::judge::{Compiler, Finding, Limits, Mishap, Run};
use crate::run::Objection;

/// Longer transcripts are left out of a record.
const MOST_RECORDED_BYTES: usize = 64 << 10;

pub(super) struct Tester<'a> {
    pub(super) args: &'a Args,
    compiler: Option<Compiler>,
}

impl<'a> Tester<'a> {
    pub(super) fn new(args: &'a Args) -> Result<Self, Failure> {
        args.trial.require_assembly("--cycles", args.cycles)?;
        let compiler = args.trial.compiler(args.parallel)?;
        Ok(Self { args, compiler })
    }

    /// This fails only if no other test would do better.
    pub(super) fn test(&self, test: &Test) -> Result<Record, Failure> {
        let start = Instant::now();
        let mut record = Record {
            has_steps: self.compiler.is_some(),
            ..Record::default()
        };

        let outcome = match test {
            Test::File(path) => self.test_file(path, &mut record),
            Test::Random { seed } => self.test_random(*seed, &mut record),
        };
        record.verdict = match outcome {
            Ok(verdict) => verdict,
            Err(Mishap::Call(message)) => return Err(Failure::Usage(message)),
            Err(Mishap::Test(finding)) => {
                record.finding = Some(finding);
                Verdict::Failed
            }
        };

        record.time = start.elapsed();
        Ok(record)
    }

    fn test_file(&self, path: &Path, record: &mut Record) -> Result<Verdict, Mishap> {
        record.name = path.into();
        let written = read_if_present(&path.with_extension("out"))?.map(|transcript| Expected {
            transcript,
            is_written: true,
        });
        if written.is_none() && !self.args.bless && self.compiler.is_none() {
            return Ok(Verdict::Skipped);
        }

        let case = Case::of(path, &self.args.flags)?;
        match written {
            _ if self.args.bless => self.bless(&case, written, record),
            Some(expected) if self.compiler.is_none() => {
                self.test_program(&case, &expected, record)
            }
            Some(expected) => self.test_compiler(&case, &expected, self.limits(), record),
            None => self.test_against_interpreter(&case, record),
        }
    }

    fn limits(&self) -> Limits {
        self.args.trial.limits()
    }

    /// A program that is no fair test is skipped.
    fn test_against_interpreter(
        &self,
        case: &Case,
        record: &mut Record,
    ) -> Result<Verdict, Mishap> {
        let limits = self.limits();
        let reference = case.load().and_then(|program| {
            let run = case.run_fairly(&program, usual_rules(limits));
            run.map_err(|objection| finding_of(objection, limits))
        });

        match reference {
            Ok(run) => self.test_compiler(case, &expected_of(run), limits, record),
            Err(finding) => {
                record.note(&finding.message);
                Ok(Verdict::Skipped)
            }
        }
    }

    /// Without `--compiler`, glassc's own is on trial.
    pub(super) fn test_compiler(
        &self,
        case: &Case,
        expected: &Expected,
        limits: Limits,
        record: &mut Record,
    ) -> Result<Verdict, Mishap> {
        let trial = &self.args.trial;
        let run = match &self.compiler {
            Some(compiler) => trial.try_compiler(compiler, case, limits)?,
            None => trial.try_glassc(case, limits)?,
        };
        self.compare(&run, expected, record)?;

        if let Some(cost) = run.cost.filter(|_| self.args.cycles) {
            match Ranking::measure(case, cost, trial) {
                Ok(ranking) => record.ranking = Some(ranking),
                Err(Mishap::Test(finding)) => {
                    record.note("it is not ranked, since glassc's own code for it has no result:");
                    record.note(&finding.message);
                }
                Err(mishap) => return Err(mishap),
            }
        }
        Ok(Verdict::Passed)
    }

    /// Here the program is on trial, and glassc is trusted.
    fn test_program(
        &self,
        case: &Case,
        expected: &Expected,
        record: &mut Record,
    ) -> Result<Verdict, Mishap> {
        let outcome = self
            .run(case)
            .and_then(|run| Ok(self.compare(&run, expected, record)?));

        // The errors of a file say this by themselves, and a second endless run would take as long.
        if let Err(Mishap::Test(finding)) = &outcome
            && !finding.message.contains(HOW_TO_CHOOSE_SYSY)
            && !finding.is_endless()
            && self.passes_only_as_sysy(case, expected)
        {
            record.note(&format!("it passes as SysY, so {HOW_TO_CHOOSE_SYSY}"));
        }
        outcome.map(|()| Verdict::Passed)
    }

    fn passes_only_as_sysy(&self, case: &Case, expected: &Expected) -> bool {
        let is_read_as_c = case
            .load_text()
            .is_ok_and(|program| !program.file().is_sysy());
        let mut case = case.clone();
        case.flags.dialect = Some(DialectName::Sysy);

        is_read_as_c
            && self
                .run(&case)
                .is_ok_and(|run| self.is_met(expected, &run.transcript))
    }

    fn run(&self, case: &Case) -> Result<Run, Mishap> {
        if self.args.trial.qemu {
            self.args.trial.try_glassc(case, self.limits())
        } else {
            Ok(case.interpret(&case.load()?, self.limits())?)
        }
    }

    fn is_met(&self, expected: &Expected, actual: &[u8]) -> bool {
        expected.compare(actual, self.args.trial.strict).is_ok()
    }

    fn compare(&self, run: &Run, expected: &Expected, record: &mut Record) -> Result<(), Finding> {
        record.note(&run.warnings);

        let outcome = expected.compare(&run.transcript, self.args.trial.strict);
        let longest = expected.transcript.len().max(run.transcript.len());
        if outcome.is_err() && longest <= MOST_RECORDED_BYTES {
            record.transcripts = Some(Transcripts {
                expected: String::from_utf8_lossy(&expected.transcript).into(),
                actual: String::from_utf8_lossy(&run.transcript).into(),
            });
        }
        outcome
    }

    fn bless(
        &self,
        case: &Case,
        written: Option<Expected>,
        record: &mut Record,
    ) -> Result<Verdict, Mishap> {
        let transcript = self.fair_transcript(case, record)?;
        if written.is_some_and(|written| self.is_met(&written, &transcript)) {
            return Ok(Verdict::Passed);
        }

        write_atomically(&case.file.with_extension("out"), &transcript)?;
        Ok(Verdict::Written)
    }

    /// Under QEMU, a program that the interpreter cannot finish is taken unchecked.
    fn fair_transcript(&self, case: &Case, record: &mut Record) -> Result<Vec<u8>, Mishap> {
        let limits = self.limits();
        let uses_qemu = self.args.trial.qemu;

        match case.run_fairly(&case.load()?, usual_rules(limits)) {
            Ok(run) => {
                if !run.tried_all_orders {
                    record.note("its operands have too many orders to try them all");
                }
                if !uses_qemu {
                    return Ok(expected_of(run).transcript);
                }
            }
            Err(objection @ (Objection::CannotRun(_) | Objection::TooLong)) if uses_qemu => {
                record.note("the interpreter cannot tell whether it is fair:");
                record.note(&finding_of(objection, limits).message);
            }
            Err(objection) => {
                if matches!(objection, Objection::Unfair(_)) {
                    record.note("a correct compiler could fail this test, so it gets no .out file");
                }
                return Err(finding_of(objection, limits).into());
            }
        }
        Ok(self.run(case)?.transcript)
    }
}
