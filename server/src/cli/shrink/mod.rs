//! `glassc shrink`: prints the smallest program that it finds on which a compiler fails as it does
//! on the given one.
//!
//! [`crate::judge::shrink`] proposes the smaller programs, and `examiner` tries them.

mod examiner;

use std::io::Write;
use std::path::PathBuf;

use self::examiner::Examiner;
use super::batch::counted;
use super::trial::TrialFlags;
use super::{Failure, Flags, print, program, report};
use crate::judge::{Finding, Mishap, shrink};

#[derive(clap::Args)]
#[command(
    mut_arg("compiler", |compiler| compiler.required(true)),
    mut_arg("timeout", |timeout| timeout.default_value("10")),
    after_help = "The exit status is 0 if a program is printed, 1 if the given one has errors or is \
        no fair test, and 2 if the compiler does not fail on it, or for a wrong call."
)]
pub(super) struct Args {
    /// A program that your compiler gets wrong; its input is the .in file beside it
    file: PathBuf,
    #[command(flatten)]
    trial: TrialFlags,
    /// Keep only the programs whose failure has this text in its report
    #[arg(long, value_name = "TEXT")]
    matching: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    program::require_compiled(&args.file, &args.flags)?;
    if !args.file.is_file() {
        return Err(Failure::Usage(format!(
            "there is no file {}",
            args.file.display()
        )));
    }
    args.flags.settings(&args.file)?;

    let compiler = args.trial.compiler(false)?.expect("the option is required");
    let mut examiner = Examiner::new(args, &compiler).map_err(failure_of)?;
    let original = examiner.original_text.clone();
    let (smallest, finding) = smallest(&original, &mut examiner).map_err(failure_of)?;
    let runs = counted(examiner.finish(), "run");

    let before = counted(original.lines().count(), "line");
    let after = smallest.lines().count();
    let failure = finding.with_step();
    let summary =
        format!("from {before} to {after}, in {runs} of the compiler; it fails like this:");
    _ = writeln!(anstream::stderr(), "{summary}\n{}", failure.trim_end());
    print(smallest.as_bytes())
}

fn smallest(original: &str, examiner: &mut Examiner<'_>) -> Result<(String, Finding), Mishap> {
    let shrunk = shrink(original, examiner);
    examiner.take_full_time()?;
    if let Some(confirmed) = confirmed(&shrunk, examiner)? {
        return Ok(confirmed);
    }

    // In its haste, the search has taken a slow run for an endless one.
    let shrunk = shrink(original, examiner);
    confirmed(&shrunk, examiner)?.ok_or_else(|| {
        Mishap::Call(
            "the compiler does not fail in the same way each time, so nothing can be shrunk".into(),
        )
    })
}

/// The program with its failure. It is formatted, unless the failure depends on its layout.
fn confirmed(
    shrunk: &str,
    examiner: &mut Examiner<'_>,
) -> Result<Option<(String, Finding)>, Mishap> {
    for text in [examiner.tidied(shrunk), shrunk.into()] {
        if let Some(finding) = examiner.same_failure(&text)? {
            return Ok(Some((text, finding)));
        }
    }
    Ok(None)
}

fn failure_of(mishap: Mishap) -> Failure {
    match mishap {
        Mishap::Call(message) => Failure::Usage(message),
        Mishap::Test(finding) => {
            _ = writeln!(anstream::stderr(), "{}", finding.message.trim_end());
            report::message("only a valid program with a well-defined result can be shrunk");
            Failure::Program
        }
    }
}
