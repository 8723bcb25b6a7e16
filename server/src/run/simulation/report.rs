//! What a simulated run tells the user, with lines of assembly in the place of addresses.

use std::fmt::Write;

use glassc_backend::interpret;
use glassc_hir::real_path;
use glassc_simulator::assembler::Diagnostic;
use glassc_simulator::image::{Import, Place};
use glassc_simulator::machine::{self, Cost, Fault};
use glassc_syntax::FileRange;
use indicatif::HumanCount;

use super::Simulation;
use super::process::End;
use super::sources::AssemblySource;
use crate::run::problem::{Call, Note, Problem, shortened_stack};
use crate::run::record::{Counts, LineCount};
use crate::run::session::Outcome;

/// A compiler with one bug may write the same wrong line a thousand times.
const MOST_ERRORS: usize = 20;

impl AssemblySource {
    fn mark(&self, range: FileRange, function: &str) -> Call {
        Call::in_text(
            &self.name,
            self.path.as_deref(),
            &self.text,
            range,
            function,
        )
    }

    /// A line without its indentation.
    fn statement(&self, line: u32) -> FileRange {
        let whole = self.text.line(line);
        let text = &(**self.text)[whole];
        let start = whole.end - text.trim_start().len() as u32;
        FileRange::new(start, start + text.trim().len() as u32)
    }
}

// Before the run

pub(super) fn cannot_start(message: String) -> Problem {
    Problem::new("cannot-run", message, Vec::new())
}

pub(super) fn invalid(source: &AssemblySource, diagnostic: &Diagnostic) -> Problem {
    let range = FileRange::new(diagnostic.range.start as u32, diagnostic.range.end as u32);
    Problem {
        blamed: Some(Box::new(source.mark(range, ""))),
        ..Problem::new(
            diagnostic.code.name(),
            diagnostic.message.clone(),
            Vec::new(),
        )
    }
}

pub(super) fn undefined(sources: &[AssemblySource], import: &Import, advice: &str) -> Problem {
    let source = &sources[import.place.file as usize];
    let message = format!(
        "`{}` is defined neither in the program nor in the simulator's library; {advice}",
        import.name
    );
    Problem {
        blamed: Some(Box::new(
            source.mark(source.statement(import.place.line), ""),
        )),
        ..cannot_start(message)
    }
}

pub(super) fn first_few(mut problems: impl Iterator<Item = Problem>) -> Vec<Problem> {
    let mut first: Vec<_> = problems.by_ref().take(MOST_ERRORS).collect();
    if problems.next().is_some() {
        first.push(cannot_start(format!(
            "only the first {MOST_ERRORS} errors are shown"
        )));
    }
    first
}

// During the run

impl Simulation {
    /// If the run has ended with an error, that is added to the problems.
    pub(super) fn outcome(&self, end: End, problems: &mut Vec<Problem>) -> Outcome {
        problems.push(match end {
            End::Exit(status) => return Outcome::Exit(status as u8),
            End::OutputClosed => return Outcome::OutputClosed,
            End::Interrupted => return Outcome::Stopped,
            End::Fault(fault) => self.error(&fault),
            End::LibraryFault(fault) => self.library_error(&fault),
        });
        Outcome::Fault
    }

    pub(super) fn warning(&self, fault: &Fault) -> Problem {
        Problem {
            is_error: false,
            ..self.error(fault)
        }
    }

    fn error(&self, fault: &Fault) -> Problem {
        let notes = fault.notes.iter().filter_map(|note| {
            let at = self.line_at(note.address)?;
            Some(Note {
                at,
                text: note.text.clone(),
            })
        });
        let is_elsewhere = fault
            .stack
            .first()
            .is_none_or(|call| call.address != fault.address);

        Problem {
            blamed: self
                .line_at(fault.address)
                .filter(|_| is_elsewhere)
                .map(Box::new),
            notes: notes.collect(),
            ..Problem::new(
                fault.check.name(),
                fault.message.clone(),
                self.stack(&fault.stack),
            )
        }
    }

    fn library_error(&self, fault: &interpret::Fault) -> Problem {
        let message = match (fault, self.machine.running_import()) {
            // The user wrote `assert`, and does not know the function behind it.
            (interpret::Fault::Assertion(_), _) | (_, None) => fault.to_string(),
            (_, Some(import)) => format!("in `{}`: {fault}", import.name),
        };
        Problem::new(
            fault.code(),
            message,
            self.stack(&self.machine.call_stack()),
        )
    }

    fn stack(&self, calls: &[machine::Call]) -> Vec<Call> {
        let places = calls
            .iter()
            .filter(|call| self.place_at(call.address).is_some());
        let addresses: Vec<_> = places.map(|call| (call.address, call.times)).collect();
        shortened_stack(&addresses, |address| {
            self.line_at(address).expect("it has a place")
        })
    }

    /// Data among the code has no line, and counts as part of the instruction before it.
    fn place_at(&self, address: u64) -> Option<Place> {
        let lines = &self.image.lines;
        let before = &lines[..lines.partition_point(|line| line.address <= address)];
        let is_code = self.image.code()?.addresses().contains(&address);
        before.last().filter(|_| is_code).map(|line| line.place)
    }

    fn line_at(&self, address: u64) -> Option<Call> {
        let place = self.place_at(address)?;
        let source = &self.sources[place.file as usize];
        let function = self
            .image
            .symbol_at(address)
            .map_or("", |symbol| &symbol.name);
        Some(source.mark(source.statement(place.line), function))
    }

    // After the run

    /// How often each line has run. A line of several instructions has the count of the busiest.
    pub(in crate::run) fn line_counts(&self) -> Vec<Counts> {
        let mut lines: Vec<_> = (self.image.lines.iter())
            .map(|line| (line.place, self.machine.count_at(line.address)))
            .collect();
        lines.sort_by_key(|&(place, count)| (place, std::cmp::Reverse(count)));
        lines.dedup_by_key(|&mut (place, _)| place);

        let mut files: Vec<_> = (self.sources.iter())
            .map(|source| Counts {
                path: source.path.as_deref().map(real_path),
                ..Counts::default()
            })
            .collect();
        for (Place { file, line }, count) in lines {
            let end = self.sources[file as usize].text.line(line).end;
            files[file as usize].lines.push(LineCount { end, count });
        }
        files
    }

    /// A table of the instructions and cycles in each function.
    pub(crate) fn cost_table(&self) -> String {
        let total = self.machine.total_cost();
        let width = HumanCount(total.cycles)
            .to_string()
            .len()
            .max("instructions".len());
        let mut table = format!(
            "{:>width$}  {:>width$}  {:>6}  function\n",
            "instructions", "cycles", "share"
        );

        let mut add_row = |cost: Cost, name: &str| {
            let [instructions, cycles] =
                [cost.instructions, cost.cycles].map(|it| HumanCount(it).to_string());
            let share = 100.0 * cost.cycles as f64 / total.cycles.max(1) as f64;
            _ = writeln!(
                table,
                "{instructions:>width$}  {cycles:>width$}  {share:>5.1}%  {name}"
            );
        };
        for function in self.machine.function_costs() {
            match &*function.name {
                "" => add_row(function.cost, "(no function)"),
                name if function.is_import => add_row(function.cost, &format!("{name} (library)")),
                name => add_row(function.cost, name),
            }
        }
        add_row(total, "(total)");
        table
    }
}
