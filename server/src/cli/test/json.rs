//! The results of tests, as JSON.

use serde_json::{Value, json};

use super::record::{Record, Tally, plain};

pub(super) fn report(records: &[Record], tally: Tally) -> String {
    let tests: Vec<_> = records.iter().map(entry).collect();
    format!("{:#}\n", json!({ "tests": tests, "summary": tally }))
}

fn entry(record: &Record) -> Value {
    let mut entry = json!({
        "file": record.name.display().to_string(),
        "verdict": record.verdict,
        "seconds": record.time.as_millis() as f64 / 1000.0,
    });

    if let Some(finding) = &record.finding {
        entry["step"] = json!(finding.step);
        entry["code"] = json!(finding.code);
        entry["message"] = json!(plain(&finding.message));
    }
    if let Some(transcripts) = &record.transcripts {
        entry["expected"] = json!(transcripts.expected);
        entry["actual"] = json!(transcripts.actual);
    }
    if let Some(ranking) = &record.ranking {
        entry["cycles"] = ranking.entries().collect();
    }
    if !record.notes.is_empty() {
        entry["notes"] = json!(plain(&record.notes));
    }
    entry
}
