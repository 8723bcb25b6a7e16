//! `glassc test`: runs programs against the files beside them, as the compiler contest does.
//!
//! `NAME.in` is a program's input, and `NAME.out` is the transcript that it should give.
//!
//! - `execute` runs one program, and captures what it prints.
//! - `transcript` says what a transcript is, and compares two.

mod execute;
mod transcript;

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use glassc_hir::Severity;
use rayon::prelude::*;

use self::execute::{MAX_OUTPUT_BYTES, Mishap};
use super::batch::{counted, find_sources, progress_bar};
use super::write::{print, print_styled};
use super::{Failure, Flags, Program, program, report, write_atomically};
use crate::config::DialectName;
use crate::ide::diagnostics::HOW_TO_CHOOSE_SYSY;
use crate::run::{Capture, Outcome};

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 0 if every test passes, 1 if one fails, and 2 for a wrong call."
)]
pub(super) struct Args {
    /// Programs, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write each program's .out file from its run
    #[arg(long)]
    bless: bool,
    /// Link the real assembly with a RISC-V gcc and run it under QEMU
    #[arg(long)]
    qemu: bool,
    /// Fail a program that runs for longer than this
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Passed,
    Failed,
    Written,
    Skipped,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let mut paths = find_sources(&args.paths)?;
    paths.retain(|path| path.extension().is_none_or(|ending| ending != "h"));
    if let Some(missing) = paths.iter().find(|path| !path.is_file()) {
        let message = format!("there is no file or folder {}", missing.display());
        return Err(Failure::Usage(message));
    }

    for path in &paths {
        program::require_compiled(path, &args.flags)?;
    }

    let progress = progress_bar("testing", paths.len());
    let test = |path: &PathBuf| {
        let mut notes = String::new();
        let verdict = match judge(path, args, &mut notes) {
            Ok(verdict) => verdict,
            Err(Mishap::Call(message)) => return Err(Failure::Usage(message)),
            Err(Mishap::Program(message)) => {
                notes += &message;
                Verdict::Failed
            }
        };

        progress.suspend(|| print_verdict(path, verdict, &notes))?;
        progress.inc(1);
        Ok(verdict)
    };
    let verdicts: Result<Vec<_>, _> = paths.iter().par_bridge().map(test).collect();
    progress.finish_and_clear();

    summarise(&verdicts?)
}

/// Tests one program. The reports of its run-time faults are added to `notes`.
fn judge(path: &Path, args: &Args, notes: &mut String) -> Result<Verdict, Mishap> {
    let out_file = path.with_extension("out");
    let expected = if_present(&out_file, std::fs::read(&out_file))?;
    if expected.is_none() && !args.bless {
        return Ok(Verdict::Skipped);
    }

    let actual = transcript_of(path, args, &args.flags, notes)?;
    if let Some(expected) = expected {
        let Some(difference) = transcript::difference(&expected, &actual) else {
            return Ok(Verdict::Passed);
        };
        if !args.bless {
            let mut flags = args.flags.clone();
            flags.dialect = Some(DialectName::Sysy);
            let as_sysy = || transcript_of(path, args, &flags, &mut String::new());
            if path.extension().is_some_and(|ending| ending == "c")
                && as_sysy()
                    .is_ok_and(|actual| transcript::difference(&expected, &actual).is_none())
            {
                return Err(Mishap::Program(format!(
                    "{}\nit passes as SysY, so {HOW_TO_CHOOSE_SYSY}",
                    difference.trim_end()
                )));
            }
            return Err(Mishap::Program(difference));
        }
    }

    write_atomically(&out_file, &actual)?;
    Ok(Verdict::Written)
}

fn transcript_of(
    path: &Path,
    args: &Args,
    flags: &Flags,
    notes: &mut String,
) -> Result<Vec<u8>, Mishap> {
    let program = load_without_errors(path, flags)?;
    let in_file = path.with_extension("in");
    let input = if_present(&in_file, File::open(&in_file))?;

    let mut output = Capture::new(MAX_OUTPUT_BYTES);
    let limit = Duration::from_secs(args.timeout.into());
    if args.bless {
        let bytes = if_present(&in_file, std::fs::read(&in_file))?.unwrap_or_default();
        match execute::run_if_fair(&program, &bytes, limit, notes)? {
            _ if args.qemu => {}
            Some(run) => return Ok(transcript::of_run(run.output, run.status)),
            None => return Err(Mishap::Program(String::new())),
        }
    }

    let outcome = if args.qemu {
        execute::emulate(&program, input, &mut output, limit)?
    } else {
        execute::interpret(&program, input, &mut output, limit, notes)?
    };

    let reason = match outcome {
        _ if output.is_full => execute::too_much_output(),
        Outcome::Exit(status) => return Ok(transcript::of_run(output.bytes, status)),
        Outcome::Stopped => execute::too_long(limit),
        // The notes say why.
        Outcome::Fault | Outcome::OutputClosed => String::new(),
    };
    Err(Mishap::Program(reason))
}

fn load_without_errors(path: &Path, flags: &Flags) -> Result<Program, Mishap> {
    let program = Program::load(path, flags)?;

    let mut errors = program.diagnostics();
    errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
    if !errors.is_empty() {
        return Err(Mishap::Program(report::human(&program, errors)));
    }
    Ok(program)
}

/// The outcome of reading a file that need not exist.
fn if_present<T>(path: &Path, outcome: io::Result<T>) -> Result<Option<T>, Mishap> {
    match outcome {
        Ok(contents) => Ok(Some(contents)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Mishap::Program(format!(
            "cannot read {}: {error}",
            path.display()
        ))),
    }
}

fn print_verdict(path: &Path, verdict: Verdict, notes: &str) -> Result<(), Failure> {
    let word = match verdict {
        Verdict::Passed => "ok",
        Verdict::Failed => "FAIL",
        Verdict::Written => "wrote",
        Verdict::Skipped => "skip",
    };

    let mut text = format!("{word:5} {}\n", path.display());
    for line in notes.trim_end().lines() {
        text += &format!("      {line}\n");
    }
    print_styled(&text)
}

fn summarise(verdicts: &[Verdict]) -> Result<(), Failure> {
    let count = |wanted| {
        verdicts
            .iter()
            .filter(|&&verdict| verdict == wanted)
            .count()
    };
    let passed = count(Verdict::Passed);
    let failed = count(Verdict::Failed);
    let written = count(Verdict::Written);
    let skipped = count(Verdict::Skipped);

    let programs = counted(verdicts.len(), "program");
    let mut summary = format!("{programs}: {passed} passed, {failed} failed");
    if written > 0 {
        summary += &format!(", {written} written");
    }
    if skipped > 0 {
        summary += &format!(", {skipped} skipped for want of a .out file");
    }
    print((summary + "\n").as_bytes())?;

    if skipped == verdicts.len() {
        let message = "no program has a .out file; --bless writes them";
        Err(Failure::Usage(message.into()))
    } else if failed > 0 {
        Err(Failure::Program)
    } else {
        Ok(())
    }
}
