//! What the commands that take many files share: finding the files, a progress bar, and one exit
//! status for all.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use walkdir::{DirEntry, WalkDir};

use super::{Failure, report};
use crate::config;

/// Replaces each folder by the source files below it, in order. Hidden folders are left out.
pub(super) fn find_sources(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            found.extend(sources_below(path)?);
        } else {
            found.push(path.clone());
        }
    }
    Ok(found)
}

fn sources_below(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();

    let mut sources = Vec::new();
    for entry in walk.filter_entry(|entry| !is_hidden(entry)) {
        let entry = entry.map_err(|error| Failure::Usage(error.to_string()))?;
        let path = entry.into_path();
        if config::dialect_of(&path).is_some() && path.is_file() {
            sources.push(path);
        }
    }

    if sources.is_empty() {
        let message = format!("{} has no .sy, .sysy, .c or .h files", folder.display());
        return Err(Failure::Usage(message));
    }
    Ok(sources)
}

/// The folder that the user named is searched whatever its name is.
fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// The bar is drawn only on a terminal.
pub(super) fn progress_bar(activity: &str, files: usize) -> ProgressBar {
    let template = format!("{activity} {{wide_bar}} {{pos}}/{{len}}");
    let style = ProgressStyle::with_template(&template).unwrap_or(ProgressStyle::default_bar());
    ProgressBar::new(files as u64).with_style(style)
}

/// What went wrong in the files so far. A command goes on after a bad file, and fails at the end.
#[derive(Default)]
pub(super) struct Failures {
    /// One message for each file that could not be read or written.
    pub(super) refusals: Vec<String>,
    has_program_errors: bool,
}

impl Failures {
    pub(super) fn add(&mut self, failure: Failure) {
        match failure {
            Failure::Usage(message) => self.refusals.push(message),
            Failure::Program => self.has_program_errors = true,
        }
    }

    /// The outcome of the whole command. A refusal outranks an error in a program.
    pub(super) fn finish(mut self) -> Result<(), Failure> {
        // One mistake in a `glassc.toml` refuses every file below it.
        self.refusals.dedup();

        // The last message is printed by whoever handles the failure.
        let last = self.refusals.pop();
        for message in &self.refusals {
            report::message(message);
        }

        match last {
            Some(message) => Err(Failure::Usage(message)),
            None if self.has_program_errors => Err(Failure::Program),
            None => Ok(()),
        }
    }
}

/// "1 file", or "2 files".
pub(super) fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
