//! Runs what a compiler wrote: assembly on the simulator or under QEMU, and Koopa IR on the
//! interpreter.

use std::io::{self, Seek, Write};
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use glassc_backend::interpret::Streams;
use glassc_hir::Machine;
use glassc_syntax::Text;

use super::{Cost, Ending, Finding, Limits, MAX_OUTPUT_BYTES, Mishap, Run, Step};
use crate::config::Settings;
use crate::run::{
    Assembled, AssemblySource, Capture, Executable, Includes, KoopaSession, Outcome, Problem,
    Simulation, shell_status,
};

const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// A compiler repeats its mistakes, so the first few tell them all.
const SHOWN_ERRORS: usize = 3;
const SHOWN_WARNINGS: usize = 1;

/// The language of a compiler's output.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Emits {
    /// RISC-V assembly
    #[value(alias = "asm")]
    Riscv,
    /// Koopa IR, as in PKU's course
    Koopa,
}

impl Emits {
    pub(super) fn ending(self) -> &'static str {
        match self {
            Self::Riscv => "s",
            Self::Koopa => "koopa",
        }
    }
}

pub(crate) struct Runner<'a> {
    /// They give the target and the course's library.
    pub(crate) settings: &'a Settings,
    pub(crate) input: &'a [u8],
    pub(crate) limits: Limits,
    /// Whether the faults that hardware lets pass are only warnings.
    pub(crate) keeps_going: bool,
}

impl Runner<'_> {
    /// `name` is what messages call the program.
    pub(crate) fn simulate(&self, name: &str, assembly: String) -> Result<Run, Finding> {
        let assembled = self.assemble(name, assembly);
        let machine = assembled.target.clone();
        let mut simulation = Simulation::link(assembled, "the compiler must define it")
            .map_err(|problems| invalid("the assembly is invalid", &problems))?;
        if self.keeps_going {
            simulation.machine.keep_going();
        }

        let mut output = Capture::new(MAX_OUTPUT_BYTES);
        let streams = Streams {
            input: &mut { self.input },
            output: &mut output,
            errors: &mut io::sink(),
        };

        let mut watch = Watch::new(self.limits);
        let outcome = simulation.run(streams, |simulation, found, _| {
            watch.goes_on(found, simulation.machine.executed())
        });

        let cycles = simulation.machine.total_cost().cycles;
        Ok(Run {
            cost: Some(Cost { cycles, machine }),
            ..watch.judge(outcome, output)?
        })
    }

    pub(crate) fn interpret_koopa(&self, name: &str, code: String) -> Result<Run, Finding> {
        let session = KoopaSession::link(&format!("{name} (as Koopa IR)"), Text::new(code))
            .map_err(|problems| invalid("the Koopa IR is invalid", &problems))?;

        let mut output = Capture::new(MAX_OUTPUT_BYTES);
        let streams = Streams {
            input: &mut { self.input },
            output: &mut output,
            errors: &mut io::sink(),
        };

        let mut watch = Watch::new(self.limits);
        let outcome = session.run(streams, |process, found, _| {
            let executed = process.instruction_counts().map(|(_, count)| count).sum();
            watch.goes_on(found, executed)
        });
        watch.judge(outcome, output)
    }

    fn assemble(&self, name: &str, assembly: String) -> Assembled {
        let source = AssemblySource::generated(format!("{name} (as assembly)"), assembly);
        let target = self.settings.target.as_ref().map(|name| &name.0);
        let no_includes = Includes {
            folders: &[],
            read: &|_| None,
        };

        let mut assembled = Assembled::new(vec![source], target, &no_includes);
        assembled.add_course_library(self.settings);
        assembled
    }

    /// For assembly whose target may have to be guessed, and which may need the course's library.
    pub(crate) fn emulate_foreign(&self, name: &str, assembly: String) -> Result<Run, Mishap> {
        let Assembled {
            sources, target, ..
        } = self.assemble(name, assembly);
        let files: Vec<_> = sources
            .iter()
            .map(|source| source.text.to_string())
            .collect();
        self.emulate(&files, &target)
    }

    pub(crate) fn emulate(&self, files: &[String], machine: &Machine) -> Result<Run, Mishap> {
        let executable = Executable::link(files, machine)?;
        let mut input = tempfile::tempfile()?;
        input.write_all(self.input)?;
        input.rewind()?;

        let mut child = executable.spawn(input.into(), Stdio::piped(), Stdio::null())?;
        let mut output = Capture::new(MAX_OUTPUT_BYTES);
        let start = Instant::now();

        let status = std::thread::scope(|scope| {
            // One thread reads the output, while this one watches the time.
            if let Some(mut pipe) = child.0.stdout.take() {
                let output = &mut output;
                scope.spawn(move || io::copy(&mut pipe, output));
            }

            while start.elapsed() < self.limits.time {
                if let Ok(Some(status)) = child.0.try_wait() {
                    return Some(status);
                }
                std::thread::sleep(POLL_INTERVAL);
            }

            // This ends the emulator, and with it the thread that reads from it.
            drop(child);
            None
        });

        let outcome = match status {
            _ if output.is_full => Outcome::OutputClosed,
            Some(status) => outcome_of(status)?,
            None => Outcome::Stopped,
        };
        let problems = Vec::new();
        Ok(Ending {
            outcome,
            output,
            problems,
        }
        .judge("", self.limits)?)
    }
}

/// Is asked many times a second whether a run may go on.
struct Watch {
    limits: Limits,
    start: Instant,
    /// Whether the run has used up its instructions.
    is_spent: bool,
    problems: Vec<Problem>,
}

impl Watch {
    fn new(limits: Limits) -> Self {
        Self {
            limits,
            start: Instant::now(),
            is_spent: false,
            problems: Vec::new(),
        }
    }

    fn goes_on(&mut self, new_problems: Vec<Problem>, instructions: u64) -> bool {
        for problem in new_problems {
            if problem.is_error || self.problems.len() < SHOWN_WARNINGS {
                self.problems.push(problem);
            }
        }

        self.is_spent = instructions > self.limits.instructions;
        !self.is_spent && self.start.elapsed() < self.limits.time
    }

    fn judge(self, outcome: Outcome, output: Capture) -> Result<Run, Finding> {
        if outcome == Outcome::Stopped && self.is_spent {
            return Err(self.limits.out_of_instructions());
        }

        let problems = self.problems;
        Ending {
            outcome,
            output,
            problems,
        }
        .judge("a check fired", self.limits)
    }
}

fn invalid(headline: &str, problems: &[Problem]) -> Finding {
    let shown = &problems[..problems.len().min(SHOWN_ERRORS)];

    let mut finding = Finding::of_problems(Step::Assemble, headline, shown);
    if problems.len() > shown.len() {
        finding.message += "... and more";
    }
    finding
}

fn outcome_of(status: ExitStatus) -> Result<Outcome, Finding> {
    // There is no code if a signal ended the emulator, which happens when its program crashes.
    if status.code().is_none() {
        let message =
            format!("it crashed with {status}; without --qemu, the fault's line is shown");
        return Err(Finding::new(Step::Run, "crash", message));
    }
    Ok(Outcome::Exit(shell_status(status)))
}
