//! The result of one test, and the counts of many.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::ranking::Ranking;
use crate::judge::Finding;

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Passed,
    Failed,
    Written,
    #[default]
    Skipped,
}

#[derive(Default)]
pub(super) struct Record {
    pub(super) name: PathBuf,
    pub(super) verdict: Verdict,
    pub(super) time: Duration,
    /// Why it failed.
    pub(super) finding: Option<Finding>,
    /// Whether a compiler was on trial, so that a failure should name its step.
    pub(super) has_steps: bool,
    /// Warnings and advice, in whole lines.
    pub(super) notes: String,
    /// After a wrong answer, unless they are long.
    pub(super) transcripts: Option<Transcripts>,
    pub(super) ranking: Option<Ranking>,
}

pub(super) struct Transcripts {
    pub(super) expected: String,
    pub(super) actual: String,
}

impl Record {
    pub(super) fn note(&mut self, text: &str) {
        for line in text.trim_end().lines() {
            self.notes += line;
            self.notes.push('\n');
        }
    }

    /// Why it failed, in colour. It is empty if the test did not.
    pub(super) fn reason(&self) -> String {
        match &self.finding {
            Some(finding) if self.has_steps => finding.with_step(),
            Some(finding) => finding.message.clone(),
            None => String::new(),
        }
    }
}

/// A text without its colours and its last line break.
pub(super) fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text.trim_end()).to_string()
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Tally {
    pub(super) passed: usize,
    pub(super) failed: usize,
    pub(super) written: usize,
    pub(super) skipped: usize,
}

impl Tally {
    pub(super) fn of(records: &[Record]) -> Self {
        let mut tally = Self::default();
        for record in records {
            match record.verdict {
                Verdict::Passed => tally.passed += 1,
                Verdict::Failed => tally.failed += 1,
                Verdict::Written => tally.written += 1,
                Verdict::Skipped => tally.skipped += 1,
            }
        }
        tally
    }
}
