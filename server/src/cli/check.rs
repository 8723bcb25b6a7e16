//! `glassc check`.

use std::io::Write;
use std::path::PathBuf;

use glassc_hir::Severity;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::{Failure, Flags, Program, find_sources, report};
use crate::ide::diagnostics::diagnostics;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files or folders; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, default_value = "human", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

#[derive(Default)]
struct Checked {
    errors: usize,
    warnings: usize,
    text: String,
    json: Vec<serde_json::Value>,
}

pub(super) fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let paths = find_sources(&args.paths)?;
    // It draws only on a terminal.
    let progress = if paths.len() > 1 {
        ProgressBar::new(paths.len() as u64)
    } else {
        ProgressBar::hidden()
    };
    progress.set_style(
        ProgressStyle::with_template("checking {wide_bar} {pos}/{len}")
            .unwrap_or(ProgressStyle::default_bar()),
    );
    let results: Vec<_> = paths
        .par_iter()
        .map(|path| check(path, args, paths.len() == 1))
        .inspect(|_| progress.inc(1))
        .collect();
    progress.finish_and_clear();

    let (mut all, mut unread) = (Checked::default(), Vec::new());
    for result in results {
        match result {
            Ok(mut file) => {
                (all.errors, all.warnings) =
                    (all.errors + file.errors, all.warnings + file.warnings);
                all.json.append(&mut file.json);
                super::write::print_styled(&file.text)?;
            }
            Err(Failure::Usage(message)) => unread.push(message),
            Err(Failure::Program) => {}
        }
    }
    let read = paths.len() - unread.len();
    if args.format == Format::Json {
        super::print(format!("{:#}\n", serde_json::Value::from(all.json)).as_bytes())?;
    } else if read > 0 {
        let (files, errors, warnings) = (
            counted(read, "file"),
            counted(all.errors, "error"),
            counted(all.warnings, "warning"),
        );
        _ = writeln!(std::io::stderr(), "checked {files}: {errors}, {warnings}");
    }
    unread.dedup();
    let last = unread.pop();
    unread.iter().for_each(|message| report::message(message));
    last.map(Failure::Usage)
        .or((all.errors > 0).then_some(Failure::Program))
        .map_or(Ok(()), Err)
}

fn check(path: &std::path::Path, args: &Args, is_last: bool) -> Result<Checked, Failure> {
    let program = Program::load_for_good(path, &args.flags)?;
    let found = diagnostics(program.file());
    let count = |severity| {
        found
            .iter()
            .filter(|diagnostic| diagnostic.severity == severity)
            .count()
    };
    let mut checked = Checked {
        errors: count(Severity::Error),
        warnings: count(Severity::Warning),
        ..Checked::default()
    };
    match args.format {
        Format::Human => checked.text = report::human(&program, found),
        Format::Json => {
            checked.json = found
                .iter()
                .map(|diagnostic| report::json(&program, diagnostic))
                .collect()
        }
    }
    if !is_last {
        drop(std::mem::ManuallyDrop::into_inner(program));
    }
    Ok(checked)
}
