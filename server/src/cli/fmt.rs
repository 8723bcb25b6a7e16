//! `glassc fmt`: formats files in place, or with `--check` lists those that would change.

use std::path::{Path, PathBuf};

use glassc_syntax::{MAX_FILE_BYTES, Text};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::batch::{Failures, find_sources};
use super::write::FileId;
use super::{Failure, Flags, Program, print, program, report, write_atomically};
use crate::ide::format;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files or folders; `-` formats standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing, list the files that are not formatted, and fail if there are any
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    flags: Flags,
}

struct Formatted {
    name: String,
    /// The first line that is not formatted.
    first_change: Option<u32>,
    /// The line of the first syntax error.
    first_fault: Option<u32>,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let mut paths = find_sources(&args.paths)?;
    if !args.check {
        // Two threads must not rewrite one file under two of its names.
        let mut seen = FxHashSet::default();
        paths.retain(|path| FileId::of(path).is_none_or(|file| seen.insert(file)));
    }

    let results: Vec<_> = paths
        .par_iter()
        .map(|path| format_file(path, args))
        .collect();

    let mut failures = Failures::default();
    for result in results {
        match result {
            Ok(file) => report_file(&file, args, &mut failures)?,
            Err(failure) => failures.add(failure),
        }
    }
    failures.finish()
}

fn format_file(path: &Path, args: &Args) -> Result<Formatted, Failure> {
    program::require_compiled(path, &args.flags)?;
    let program = Program::from_text(path, read_exactly(path)?, &args.flags)?;
    let file = program.file();
    let text = file.text();
    let edits = format::edits(file, None, Default::default());

    if !args.check {
        if path == "-" {
            print(format::apply(text, &edits).as_bytes())?;
        } else if !edits.is_empty() {
            rewrite(path, &format::apply(text, &edits))?;
        }
    }

    let line_number = |offset| text.line_of(offset) + 1;
    let first_fault = format::faults(file.parse()).next();
    Ok(Formatted {
        name: program.name.clone(),
        first_change: edits.first().map(|edit| line_number(edit.range.end)),
        first_fault: first_fault.map(|fault| line_number(fault.start)),
    })
}

/// Refuses a file that cannot be read whole and unchanged, since writing it back would lose text.
fn read_exactly(path: &Path) -> Result<Text, Failure> {
    let bytes = program::read(path)?;
    if bytes.len() > MAX_FILE_BYTES {
        let reason = format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20);
        return Err(refusal(path, &reason));
    }

    String::from_utf8(bytes).map(Text::new).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        let reason = format!(
            "line {line} is not UTF-8; convert the file first, \
             from GBK with `iconv -f gbk -t utf-8`"
        );
        refusal(path, &reason)
    })
}

fn rewrite(path: &Path, text: &str) -> Result<(), Failure> {
    if std::fs::metadata(path).is_ok_and(|file| file.permissions().readonly()) {
        return Err(refusal(path, "it is read-only"));
    }
    write_atomically(path, text.as_bytes())
}

fn refusal(path: &Path, reason: &str) -> Failure {
    Failure::Usage(format!("{} is left as it is: {reason}", path.display()))
}

fn report_file(file: &Formatted, args: &Args, failures: &mut Failures) -> Result<(), Failure> {
    let name = &file.name;
    if args.check
        && let Some(line) = file.first_change
    {
        print(format!("{name}:{line}: not formatted\n").as_bytes())?;
        failures.add(Failure::Program);
    }

    if let Some(line) = file.first_fault {
        report::message(&format!(
            "{name}:{line}: the code around this syntax error is not formatted; \
             `glassc check` explains it"
        ));
        failures.add(Failure::Program);
    }
    Ok(())
}
