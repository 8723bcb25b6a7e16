//! The results of tests, for a terminal.

use super::ranking;
use super::record::{Record, Tally, Verdict};
use crate::cli::batch::counted;

/// In colour.
pub(super) fn entry(record: &Record) -> String {
    let word = match record.verdict {
        Verdict::Passed => "ok",
        Verdict::Failed => "FAIL",
        Verdict::Written => "wrote",
        Verdict::Skipped => "skip",
    };

    let cycles = record.ranking.as_ref().map(ToString::to_string);
    let details = [
        record.reason(),
        record.notes.clone(),
        cycles.unwrap_or_default(),
    ];

    let mut text = format!("{word:5} {}\n", record.name.display());
    for line in details.iter().flat_map(|part| part.trim_end().lines()) {
        text += &format!("      {line}\n");
    }
    text
}

pub(super) fn summary(records: &[Record], tally: Tally) -> String {
    let Tally {
        passed,
        failed,
        written,
        skipped,
    } = tally;

    let programs = counted(records.len(), "program");
    let mut summary = format!("{programs}: {passed} passed, {failed} failed");
    if written > 0 {
        summary += &format!(", {written} written");
    }
    if skipped > 0 {
        summary += &format!(", {skipped} skipped for want of a .out file");
    }

    let rankings: Vec<_> = records
        .iter()
        .filter_map(|record| record.ranking.as_ref())
        .collect();
    ranking::table(&rankings) + &summary + "\n"
}
