//! The `scan` view: each match in a sample, with its rule, its token and its rollback.
//!
//! ```text
//!   at   text  token  rule    notes
//!   1:1  "1"   NUM    [0-9]+  read "1.", then rolled back 1 byte
//! ```

use std::ops::Range;

use glassc_automata::regular::escape;
use glassc_syntax::{Encoding, Text};

use crate::ide::File;
use crate::languages::lex::{self, Event, Outcome, Scan, Specification, shortened};
use crate::views::columns::Table;
use crate::views::{Output, Refusal, Request};

/// Of the later rules that match the same text, this many are named.
const MAX_RIVALS: usize = 2;
/// More of a text than this is cut in any case.
const MAX_QUOTED_BYTES: usize = 200;

pub(super) fn show(request: &Request) -> Result<Output, Refusal> {
    let file = request.file();
    let sample = request.sample.unwrap_or_default();
    let scan = lex::scan(file.db, file.source(), sample).map_err(Refusal::Program)?;

    let mut output = Output::default();
    if request.sample.is_none() {
        output.push(
            "Give a sample text to scan, in the input box or with `--input`.",
            None,
        );
        return Ok(output);
    }

    let writer = Writer {
        file,
        specification: lex::specification_of(file.db, file.source()),
        sample: Text::new(sample.into()),
    };
    writer.write_summary(&scan, &mut output);
    writer.write_events(&scan, &mut output);

    if let Some(failure) = &scan.failure {
        let rule = scan.events.last().and_then(|event| event.rule);
        output.push_blank();
        let place = writer.place(failure.range.start);
        output.push(
            format!("Stopped at {place}: {failure}."),
            rule.map(|rule| rule.pattern),
        );
    }
    if let Some(function) = &scan.outside_influence {
        output.start_paragraph(format!(
            "`{function}` can change the start condition. This scan assumes that nothing calls it."
        ));
    }
    Ok(output)
}

struct Writer<'db> {
    file: File<'db>,
    specification: &'db Specification,
    sample: Text,
}

impl Writer<'_> {
    fn write_summary(&self, scan: &Scan, output: &mut Output) {
        let count = |is_counted: fn(&Event) -> bool| {
            scan.events.iter().filter(|event| is_counted(event)).count()
        };
        let tokens =
            count(|event| matches!(event.outcome, Outcome::Token(_) | Outcome::Undecided(_)));
        let rollbacks = count(|event| event.read_end > event.matched.end);
        let unmatched = count(|event| event.outcome == Outcome::Unmatched);

        let mut heading = format!(
            "{}, {}",
            counted(tokens, "token"),
            counted(rollbacks, "rollback")
        );
        if unmatched > 0 {
            heading += &format!(", {} that no rule matches", counted(unmatched, "byte"));
        }
        output.push(heading, None);
        output.summary.extend([
            ("tokens", tokens),
            ("rollbacks", rollbacks),
            ("unmatched", unmatched),
        ]);

        let lexer = lex::usable_automaton(self.file.db, self.file.source(), lex::Part::Whole);
        output
            .summary
            .extend(lexer.map(|lexer| ("states", lexer.dfa().states().len())));
    }

    fn write_events(&self, scan: &Scan, output: &mut Output) {
        let has_conditions = self.specification.conditions.len() > 1;
        let if_needed = |text: &str| {
            if has_conditions {
                text.to_owned()
            } else {
                String::new()
            }
        };

        let mut table = Table::with_header([
            "at",
            &if_needed("condition"),
            "text",
            "token",
            "rule",
            "notes",
        ]);
        for event in &scan.events {
            let pattern = event.rule.map(|rule| rule.pattern);
            let cells = [
                self.place(event.lexeme.start),
                if_needed(&self.specification.conditions[event.condition].name),
                self.quoted(event.lexeme.clone()),
                outcome(&event.outcome),
                shortened(&self.file.text()[pattern.unwrap_or_default()]),
                self.notes(event).join("; "),
            ];
            table.push(cells, pattern);
        }

        output.push_blank();
        table.write(output);
    }

    fn notes(&self, event: &Event) -> Vec<String> {
        let mut notes = Vec::new();
        if event.read_end > event.matched.end {
            let read = self.quoted(event.matched.start..event.read_end);
            let distance = counted(event.read_end - event.matched.end, "byte");
            notes.push(format!("read {read}, then rolled back {distance}"));
        }
        if event.context_start < event.matched.end {
            let context = self.quoted(event.context_start..event.matched.end);
            notes.push(format!("the trailing context {context} is left"));
        }
        if event.lexeme.end < event.context_start {
            let given_back = self.quoted(event.lexeme.end..event.context_start);
            notes.push(format!("yyless gives {given_back} back"));
        }

        for &rival in event.also_matched.iter().take(MAX_RIVALS) {
            let pattern = &self.file.text()[self.specification.rule(rival).pattern];
            notes.push(format!("wins over the later {}", shortened(pattern)));
        }
        if event.next_condition != event.condition {
            notes.push(format!(
                "goes to {}",
                self.specification.conditions[event.next_condition].name
            ));
        }
        if let Outcome::Undecided(choices) = &event.outcome {
            notes.push(format!("C code decides: {choices}"));
        }
        if event.may_stop {
            notes.push("its C code may end the scan".into());
        }
        notes
    }

    /// The line and the column, counted from 1.
    fn place(&self, offset: usize) -> String {
        let offset = self.sample.floor_char_boundary(offset) as u32;
        let position = self.sample.position(offset, Encoding::Characters);
        format!("{}:{}", position.line + 1, position.column + 1)
    }

    fn quoted(&self, range: Range<usize>) -> String {
        let end = range.end.min(range.start + MAX_QUOTED_BYTES);
        let text = escape(&self.sample.as_bytes()[range.start..end]);
        format!("\"{}\"", shortened(&text.replace('"', "\\\"")))
    }
}

fn outcome(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Token(token) => token.to_string(),
        Outcome::Skipped => "(skipped)".into(),
        Outcome::Kept => "(kept by yymore)".into(),
        Outcome::Unmatched => "(no rule)".into(),
        Outcome::Rejected => "(rejected)".into(),
        Outcome::Stopped => "(end)".into(),
        Outcome::Undecided(_) | Outcome::Unknown => "(unknown)".into(),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
