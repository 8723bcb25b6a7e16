//! `glassc fmt`.

use std::path::{Path, PathBuf};

use glassc_syntax::{MAX_FILE_BYTES, Text};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::write::FileId;
use super::{Failure, Flags, Program, files, find_sources, print, report, write_atomically};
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
    let (mut has_failed, mut refusals) = (false, Vec::new());
    for result in results {
        match result {
            Ok(Formatted {
                name,
                first_change,
                first_fault,
            }) => {
                if let Some(line) = first_change.filter(|_| args.check) {
                    print(format!("{name}:{line}: not formatted\n").as_bytes())?;
                    has_failed = true;
                }
                if let Some(line) = first_fault {
                    report::message(&format!(
                        "{name}:{line}: the code around this syntax error is not formatted; `glassc check` explains it"
                    ));
                    has_failed = true;
                }
            }
            Err(Failure::Usage(message)) => refusals.push(message),
            Err(Failure::Program) => has_failed = true,
        }
    }
    refusals.dedup();
    let last = refusals.pop();
    refusals.iter().for_each(|message| report::message(message));
    last.map(Failure::Usage)
        .or(has_failed.then_some(Failure::Program))
        .map_or(Ok(()), Err)
}

fn format_file(path: &Path, args: &Args) -> Result<Formatted, Failure> {
    let refuse =
        |why: String| Failure::Usage(format!("{} is left as it is: {why}", path.display()));
    let bytes = files::read(path)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(refuse(format!(
            "it is larger than {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        refuse(format!("line {line} is not UTF-8; convert the file first, from GBK with `iconv -f gbk -t utf-8`"))
    })?;
    let program = Program::from_text(path, Text::new(text), &args.flags)?;
    let (file, text) = (program.file(), program.file().text());
    let edits = format::edits(file, None, Default::default());
    if path == "-" && !args.check {
        print(format::apply(text, &edits).as_bytes())?;
    } else if !args.check && !edits.is_empty() {
        if std::fs::metadata(path).is_ok_and(|it| it.permissions().readonly()) {
            return Err(refuse("it is read-only".into()));
        }
        write_atomically(path, format::apply(text, &edits).as_bytes())?;
    }
    Ok(Formatted {
        name: program.name.clone(),
        first_change: edits.first().map(|edit| text.line_of(edit.range.end) + 1),
        first_fault: format::faults(file.parse())
            .next()
            .map(|fault| text.line_of(fault.start) + 1),
    })
}
