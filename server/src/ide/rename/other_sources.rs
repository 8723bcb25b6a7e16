//! Finds the other sources of the workspace that a rename concerns, and surveys them.
//!
//! A source is concerned if it spells the old name or the new one, or reads a header that does.

use std::path::PathBuf;
use std::sync::Arc;

use glassc_hir::Dialect;
use glassc_syntax::{ErrorKind, Span, Text};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Refusal;
use super::project::Project;
use super::source::{Source, is_header, is_preprocessed_assembly};
use super::survey::{Extent, Survey};
use crate::config;
use crate::ide::File;
use crate::ide::file_system::Entry;
use crate::ide::scan::{Library, mentions};
use crate::ide::workspace::{MAX_ENTRIES, may_reach};

/// How often the headers that a file lacks are looked for. One that is found may lack another.
const MAX_GUESSES: usize = 4;

impl Project {
    /// Whether another file may `#include` the one with the cursor.
    pub(super) fn may_be_included(&self) -> bool {
        let Some(home) = &self.home.options.path else {
            return false;
        };
        if is_header(home) {
            return true;
        }

        let entries = &self.listing().entries;
        let own_entries = entries.iter().filter(|entry| entry.path == *home);
        let names: Vec<_> = own_entries
            .filter_map(|entry| entry.spelling.file_name())
            .chain(home.file_name())
            .map(|name| name.to_string_lossy())
            .collect();
        let includes_home = |text: Arc<Text>| {
            let mut lines = text.lines().filter(|line| line.contains('#'));
            lines.any(|line| names.iter().any(|name| line.contains(&**name)))
        };
        entries
            .par_iter()
            .filter(|entry| config::dialect_of(&entry.spelling).is_some())
            .any(|entry| self.workspace.text(&entry.path).is_some_and(includes_home))
    }

    /// Adds the surveys of the other sources that meet either name, and then of the headers that
    /// none of them reads.
    pub(super) fn survey_the_others(&self, surveys: &mut Vec<Survey>) -> Result<(), Refusal> {
        if self.home.options.path.is_none() {
            return Ok(());
        }
        if self.has_bounds && !self.listing().is_complete {
            return Err(format!(
                "the workspace has more than {MAX_ENTRIES} files, so some uses could be missed"
            ));
        }

        // The cursor's file is surveyed again like any other: as a header, it is best seen where it
        // is included.
        let home = self.home.path();
        let alone = std::mem::take(surveys);
        let is_compiled = |entry: &&Entry| {
            config::dialect_of(&entry.spelling).is_some() || is_preprocessed_assembly(&entry.path)
        };
        let entries = self.listing().entries.iter().filter(is_compiled);
        let (headers, sources): (Vec<_>, Vec<_>) =
            entries.partition(|entry| is_header(&entry.spelling));

        surveys.extend(self.survey_each(&sources));
        let files = surveys.iter().flat_map(Survey::files);
        let read: FxHashSet<_> = files.map(|file| file.path.clone()).collect();
        let mut unread = headers;
        unread.retain(|entry| !read.contains(&*entry.path));
        surveys.extend(self.survey_each(&unread));

        let mut files = surveys.iter().flat_map(Survey::files);
        if !files.any(|file| file.path == home) {
            surveys.extend(alone);
        }
        Ok(())
    }

    fn survey_each(&self, entries: &[&Entry]) -> Vec<Survey> {
        let survey = |entry: &&Entry| {
            let source = self.source(entry)?;
            let source = self.with_headers_found(source)?;
            Some(Survey::of(self, source, Extent::All))
        };
        entries.par_iter().filter_map(survey).collect()
    }

    fn source(&self, entry: &Entry) -> Option<Source> {
        let mut source = if *entry.path == *self.home.path() {
            self.home.clone()
        } else {
            let settings = self.workspace.settings(&entry.path);
            let options = settings.options(Some(&entry.path), None);
            Source {
                text: self.workspace.text(&entry.path)?,
                library: Library::new(&*self.workspace.files, &options),
                options,
                code_options: settings.code_options(),
                spelling: None,
            }
        };

        source.spelling = Some(entry.spelling.clone());
        if source.is_assembly() {
            source.options.dialect = Dialect::C;
            source.options.defines.push("__ASSEMBLER__".into());
        }
        (may_reach(&source.text, &self.old) || mentions(&source.text, &self.new)).then_some(source)
    }

    /// The source with the folders of the headers that it lacks, since a build may name them where
    /// the settings do not. `None` if neither name is in any file that it reads.
    fn with_headers_found(&self, mut source: Source) -> Option<Source> {
        let meets_a_name = |text: &Text| mentions(text, &self.old) || mentions(text, &self.new);

        for _ in 0..MAX_GUESSES {
            let (folders, is_concerned) = self.compile(&source, &[], |file| {
                let mut headers = file.parse().headers();
                let is_concerned = meets_a_name(file.text())
                    || headers.any(|(_, header, _)| meets_a_name(&header.text));
                (self.folders_lacking(&source, file), is_concerned)
            });
            if folders.is_empty() {
                return is_concerned.then_some(source);
            }
            source.options.include_paths.extend(folders);
        }
        Some(source)
    }

    fn folders_lacking(&self, source: &Source, file: File) -> Vec<PathBuf> {
        let errors = file.parse().errors();
        let missing = errors.filter(|error| error.kind == ErrorKind::MissingHeader);
        let folder_for = |span: Span| {
            let directive = match &span.header {
                Some((header, range)) => &header.text[*range],
                None => &file.text()[span.range],
            };
            let name = directive.split(['"', '<', '>']).nth(1)?;
            self.listing().folder_with(name.as_ref(), &source.path())
        };

        missing
            .filter_map(|error| folder_for(error.span))
            .filter(|folder| !source.options.include_paths.contains(folder))
            .collect()
    }
}
