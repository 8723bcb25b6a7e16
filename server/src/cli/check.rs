//! `glassc check`: reports errors and warnings.
//! Files are checked in parallel, and reported in order.

use std::io::Write;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use glassc_hir::Severity;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::batch::{Failures, counted, find_sources, progress_bar};
use super::build::Build;
use super::write::{print, print_styled};
use super::{Failure, Flags, Program, report};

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

/// What was found. Only one of `text` and `json` is filled, as `--format` says.
#[derive(Default)]
struct Checked {
    errors: usize,
    warnings: usize,
    text: String,
    json: Vec<serde_json::Value>,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let paths = find_sources(&args.paths)?;

    let mut total = Checked::default();
    let mut failures = Failures::default();
    for result in check_all(&paths, args) {
        match result {
            Ok(file) => {
                total.errors += file.errors;
                total.warnings += file.warnings;
                total.json.extend(file.json);
                print_styled(&file.text)?;
            }
            Err(failure) => failures.add(failure),
        }
    }

    let files_read = paths.len() - failures.refusals.len();
    if args.format == Format::Json {
        print(format!("{:#}\n", serde_json::Value::from(total.json)).as_bytes())?;
    } else if files_read > 0 {
        let files = counted(files_read, "file");
        let errors = counted(total.errors, "error");
        let warnings = counted(total.warnings, "warning");
        _ = writeln!(std::io::stderr(), "checked {files}: {errors}, {warnings}");
    }

    if total.errors > 0 {
        failures.add(Failure::Program);
    }
    failures.finish()
}

fn check_all(paths: &[PathBuf], args: &Args) -> Vec<Result<Checked, Failure>> {
    let has_many = paths.len() > 1;
    let progress = if has_many {
        progress_bar("checking", paths.len())
    } else {
        ProgressBar::hidden()
    };

    let build = Build::new(&args.flags);
    let check_file = |path: &Path| {
        let mut program = Program::load_any(path, &args.flags)?;
        build.complete(&mut program);

        let checked = check(&program, args.format);
        if has_many {
            drop(ManuallyDrop::into_inner(program));
        }
        Ok(checked)
    };
    let results = paths
        .par_iter()
        .map(|path| check_file(path))
        .inspect(|_| progress.inc(1))
        .collect();

    progress.finish_and_clear();
    results
}

fn check(program: &Program, format: Format) -> Checked {
    let found = program.diagnostics();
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

    match format {
        Format::Human => checked.text = report::human(program, found),
        Format::Json => {
            for diagnostic in &found {
                checked.json.push(report::json(program, diagnostic));
            }
        }
    }
    checked
}
