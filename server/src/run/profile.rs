//! What a run leaves for the editor to show, for as long as the program's files stay as they were.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use glassc_hir::Options;
use glassc_syntax::{FileRange, Text};
use indicatif::HumanCount;

use super::problem::Problem;
use super::record::{Counts, Record};

/// A file that a run compiled or included.
#[derive(Clone)]
pub(crate) struct RunFile {
    /// A real path. A buffer that has never been saved has none.
    pub(crate) path: Option<PathBuf>,
    pub(crate) text: Arc<Text>,
    /// Those of a file that was compiled. A header has none.
    options: Option<Options>,
    /// When the file on disk had last been written, as the run was prepared.
    written: Option<SystemTime>,
}

impl RunFile {
    pub(super) fn new(path: Option<&Path>, text: Arc<Text>, options: Option<Options>) -> Self {
        let mut file = Self {
            path: path.map(glassc_hir::real_path),
            text,
            options,
            written: None,
        };
        file.written = file.last_write();
        file
    }

    pub(crate) fn last_write(&self) -> Option<SystemTime> {
        self.path.as_ref()?.metadata().ok()?.modified().ok()
    }

    /// The counts are of the source, so they hold for either target.
    pub(crate) fn has_options(&self, other: &Options) -> bool {
        let Some(own) = &self.options else {
            return true;
        };
        let comparable = Options {
            target: own.target,
            path: own.path.clone(),
            ..other.clone()
        };
        *own == comparable
    }

    /// An editor may add a last newline to a file that it opens.
    pub(crate) fn has_text(&self, text: &Text) -> bool {
        self.text.trim_end_matches(['\r', '\n']) == text.trim_end_matches(['\r', '\n'])
    }
}

/// How a file was last found to be the one that ran.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Check {
    /// It is open, and was given its profile. An edit takes that away.
    Shown,
    /// It is not open, and was written at this time.
    OnDisk(Option<SystemTime>),
}

/// The faults and counts of a run, in all its files.
pub(crate) struct Results {
    pub(crate) files: Vec<RunFile>,
    /// One for each file.
    pub(crate) checks: Mutex<Vec<Check>>,
    record: Record,
}

impl Results {
    pub(super) fn new(record: Record, files: Vec<RunFile>) -> Self {
        let checks = files
            .iter()
            .map(|file| Check::OnDisk(file.written))
            .collect();
        Self {
            files,
            checks: Mutex::new(checks),
            record,
        }
    }

    pub(crate) fn faults(&self) -> &[Problem] {
        &self.record.faults
    }
}

/// One file's share of a run's results.
pub(crate) struct Profile {
    pub(crate) results: Arc<Results>,
    pub(crate) path: Option<PathBuf>,
}

impl Profile {
    pub(crate) fn label(count: u64) -> String {
        format!("{}×", HumanCount(count))
    }

    /// False for a run that was killed outright, whose last moments are not counted.
    pub(crate) fn is_exact(&self) -> bool {
        self.results.record.is_final
    }

    fn counts(&self) -> Option<&Counts> {
        self.results
            .record
            .files
            .iter()
            .find(|counts| counts.path == self.path)
    }

    /// The offset and the text of each hint in a part of the file.
    pub(crate) fn hints(&self, range: FileRange) -> impl Iterator<Item = (u32, String)> {
        let lines = self.counts().map_or(&[][..], |counts| &counts.lines);
        let mark = if self.is_exact() { "" } else { "≈" };

        let first = lines.partition_point(|line| line.end < range.start);
        lines[first..]
            .iter()
            .take_while(move |line| line.end <= range.end)
            .map(move |line| (line.end, format!("{mark}{}", Self::label(line.count))))
    }

    /// How often the busiest code ran on the line of this offset. The line must have code.
    pub(crate) fn count_on_line(&self, offset: u32) -> Option<u64> {
        let lines = &self.counts()?.lines;
        let line = lines.get(lines.partition_point(|line| line.end < offset))?;
        Some(line.count)
    }

    /// How often a block ran that was made from these pieces of the source. Since it goes by the
    /// source, the graph after any pass can have counts. A piece is left out if its code is spread
    /// over blocks with different counts.
    pub(crate) fn count(&self, pieces: impl Iterator<Item = FileRange>) -> Option<u64> {
        let ranges = &self.counts()?.ranges;
        let count = |piece: FileRange| {
            let position = ranges
                .binary_search_by_key(&(piece.start, piece.end), |range| (range.start, range.end));
            ranges[position.ok()?].count
        };
        pieces.filter_map(count).min()
    }
}
