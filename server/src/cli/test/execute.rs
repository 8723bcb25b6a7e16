//! Runs one program of a test, on the interpreter or under QEMU, with a limit on time and output.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use glassc_backend::fairness::Leniency;
use glassc_backend::interpret::Streams;

use crate::cli::run::render;
use crate::cli::{Failure, Program};
use crate::run::{
    Capture, Executable, FairRun, Objection, Outcome, QemuError, Rules, Session, run_fairly,
    shell_status,
};

/// A program that prints without end must not use up the memory.
pub(super) const MAX_OUTPUT_BYTES: usize = 256 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Why a test did not pass.
pub(super) enum Mishap {
    /// This program fails, and the others are still tested.
    Program(String),
    /// No other program would do better, as when QEMU is missing. The command ends.
    Call(String),
}

impl From<QemuError> for Mishap {
    fn from(error: QemuError) -> Self {
        match error {
            QemuError::Host(message) => Self::Call(message),
            QemuError::Program(message) => Self::Program(message),
        }
    }
}

impl From<Failure> for Mishap {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Usage(message) => Self::Program(message),
            Failure::Program => Self::Program("it does not compile".into()),
        }
    }
}

pub(super) fn interpret(
    program: &Program,
    input: Option<File>,
    output: &mut Capture,
    limit: Duration,
    notes: &mut String,
) -> Result<Outcome, Mishap> {
    let advice = "`glassc test` takes each file for a whole program";
    let session = Session::link([program.source()], advice)
        .map_err(|problems| Mishap::Program(render(&problems)))?;

    let input: &mut dyn BufRead = match input {
        Some(file) => &mut BufReader::new(file),
        None => &mut io::empty(),
    };
    let streams = Streams {
        input,
        output,
        errors: &mut io::sink(),
    };

    let start = Instant::now();
    Ok(session.run(streams, |_, problems, _| {
        *notes += &render(&problems);
        start.elapsed() < limit
    }))
}

pub(super) fn emulate(
    program: &Program,
    input: Option<File>,
    output: &mut Capture,
    limit: Duration,
) -> Result<Outcome, Mishap> {
    let executable = Executable::link(&[program.assembly()], program.machine())?;
    let input = input.map_or(Stdio::null(), Stdio::from);
    let mut child = executable.spawn(input, Stdio::piped(), Stdio::null())?;
    let start = Instant::now();

    std::thread::scope(|scope| {
        // One thread reads the output, while this one watches the time.
        if let Some(mut pipe) = child.0.stdout.take() {
            scope.spawn(move || io::copy(&mut pipe, output));
        }

        while start.elapsed() < limit {
            if let Ok(Some(status)) = child.0.try_wait() {
                return outcome_of(status);
            }
            std::thread::sleep(POLL_INTERVAL);
        }

        // This ends the emulator, and with it the thread that reads from it.
        drop(child);
        Ok(Outcome::Stopped)
    })
}

fn outcome_of(status: ExitStatus) -> Result<Outcome, Mishap> {
    // There is no code if a signal ended the emulator, which happens when its program crashes.
    if status.code().is_none() {
        let message =
            format!("it crashed with {status}; without --qemu, the fault's line is shown");
        return Err(Mishap::Program(message));
    }
    Ok(Outcome::Exit(shell_status(status)))
}

/// Runs the program on the interpreter, and fails unless every correct compiler gives its result.
/// `None` if the interpreter cannot tell, in which case `notes` say why.
pub(super) fn run_if_fair(
    program: &Program,
    input: &[u8],
    time: Duration,
    notes: &mut String,
) -> Result<Option<FairRun>, Mishap> {
    let rules = Rules {
        time,
        steps: u64::MAX,
        output_bytes: MAX_OUTPUT_BYTES,
        leniency: Leniency::Contest,
    };

    match run_fairly(program.source(), input, rules) {
        Ok(run) => {
            if !run.tried_all_orders {
                *notes += "its operands have too many orders to try them all\n";
            }
            return Ok(Some(run));
        }
        Err(Objection::Unfair(problem)) => {
            let verdict = "a correct compiler could fail this test, so it gets no .out file";
            return Err(Mishap::Program(problem.render() + verdict));
        }
        Err(Objection::CannotRun(problems)) => *notes += &render(&problems),
        Err(Objection::TooLong) => *notes += &(too_long(time) + "\n"),
        Err(Objection::TooMuchOutput) => return Err(Mishap::Program(too_much_output())),
    }
    Ok(None)
}

pub(super) fn too_long(time: Duration) -> String {
    let seconds = time.as_secs();
    format!("it did not end in {seconds} s; --timeout gives it longer")
}

pub(super) fn too_much_output() -> String {
    format!("it printed more than {} MiB", MAX_OUTPUT_BYTES >> 20)
}
