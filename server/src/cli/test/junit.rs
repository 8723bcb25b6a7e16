//! The results of tests, in the XML of JUnit, which most CI services display.

use super::record::{Record, Tally, Verdict, plain};
use crate::graph::escape;

pub(super) fn report(records: &[Record], tally: Tally) -> String {
    let Tally {
        failed, skipped, ..
    } = tally;
    let tests = records.len();
    let cases: String = records.iter().map(test_case).collect();

    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="glassc" tests="{tests}" failures="{failed}" errors="0" skipped="{skipped}">
{cases}  </testsuite>
</testsuites>
"#
    )
}

fn test_case(record: &Record) -> String {
    let name = escape(&record.name.display().to_string());
    let seconds = record.time.as_secs_f64();
    let mut xml =
        format!("    <testcase classname=\"glassc\" name=\"{name}\" time=\"{seconds:.3}\">\n");

    if let Some(finding) = &record.finding {
        let reason = escaped_lines(&record.reason());
        let headline = reason.lines().next().unwrap_or_default();
        let step = finding.step;
        xml +=
            &format!("      <failure type=\"{step}\" message=\"{headline}\">{reason}</failure>\n");
    }
    if record.verdict == Verdict::Skipped {
        xml += "      <skipped message=\"it has no .out file\"/>\n";
    }

    let cycles = record.ranking.as_ref().map(ToString::to_string);
    let notes = escaped_lines(&(record.notes.clone() + &cycles.unwrap_or_default()));
    if !notes.is_empty() {
        xml += &format!("      <system-out>{notes}</system-out>\n");
    }
    xml + "    </testcase>\n"
}

fn escaped_lines(text: &str) -> String {
    Vec::from_iter(plain(text).lines().map(escape)).join("\n")
}
