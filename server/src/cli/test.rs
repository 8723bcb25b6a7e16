//! `glassc test`: runs programs against the files beside them, as the compiler contest does.
//!
//! `NAME.in` is a program's input. `NAME.out` is its output, and then its exit status on a line of its own.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use glassc_backend::interpret::Streams;
use glassc_hir::Severity;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use similar::{Algorithm, TextDiff};

use super::check::counted;
use super::run::render;
use super::write::print_styled;
use super::{Failure, Flags, Program, find_sources, report, write_atomically};
use crate::ide::diagnostics::diagnostics;
use crate::run::{Executable, Outcome, QemuError, Session, shell_status};

/// A program that prints without end must not use up the memory.
const MAX_OUTPUT_BYTES: usize = 256 << 20;
/// How much of two outputs is compared from their first difference on, and how much of that diff is shown.
const COMPARED_LINES: usize = 500;
const SHOWN_LINES: usize = 30;
const SHOWN_COLUMNS: usize = 160;
const POLL_INTERVAL: Duration = Duration::from_millis(5);

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 0 if every test passes, 1 if one fails, and 2 for a wrong call."
)]
pub(super) struct Args {
    /// Programs, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write each program's .out file from its run
    #[arg(long)]
    bless: bool,
    /// Link the real assembly with a RISC-V gcc and run it under QEMU
    #[arg(long)]
    qemu: bool,
    /// Fail a program that runs for longer than this
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Passed,
    Failed,
    Written,
    Skipped,
}

/// Why a program gave no transcript.
enum Mishap {
    Program(String),
    /// No other program would fare better.
    Call(String),
}

impl From<QemuError> for Mishap {
    fn from(error: QemuError) -> Self {
        match error {
            QemuError::Host(message) => Self::Call(message),
            QemuError::Program(message) => Self::Program(message),
        }
    }
}

impl From<Failure> for Mishap {
    fn from(failure: Failure) -> Self {
        Self::Program(if let Failure::Usage(message) = failure {
            message
        } else {
            "it does not compile".into()
        })
    }
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let mut paths = find_sources(&args.paths)?;
    paths.retain(|path| path.extension().is_none_or(|ending| ending != "h"));
    if let Some(missing) = paths.iter().find(|path| !path.is_file()) {
        return Err(Failure::Usage(format!(
            "there is no file or folder {}",
            missing.display()
        )));
    }
    let progress = ProgressBar::new(paths.len() as u64);
    progress.set_style(
        ProgressStyle::with_template("testing {wide_bar} {pos}/{len}")
            .unwrap_or(ProgressStyle::default_bar()),
    );
    let test = |path: &PathBuf| {
        let mut notes = String::new();
        let verdict = match judge(path, args, &mut notes) {
            Ok(verdict) => verdict,
            Err(Mishap::Call(message)) => return Err(Failure::Usage(message)),
            Err(Mishap::Program(message)) => {
                notes += &message;
                Verdict::Failed
            }
        };
        let word = ["ok", "FAIL", "wrote", "skip"][verdict as usize];
        let notes: String = notes
            .trim_end()
            .lines()
            .map(|line| format!("      {line}\n"))
            .collect();
        progress.suspend(|| print_styled(&format!("{word:5} {}\n{notes}", path.display())))?;
        progress.inc(1);
        Ok(verdict)
    };
    let verdicts: Result<Vec<_>, _> = paths.iter().par_bridge().map(test).collect();
    progress.finish_and_clear();
    summarise(&verdicts?)
}

fn summarise(verdicts: &[Verdict]) -> Result<(), Failure> {
    let count = |verdict| verdicts.iter().filter(|&&it| it == verdict).count();
    let mut summary = format!(
        "{}: {} passed, {} failed",
        counted(verdicts.len(), "program"),
        count(Verdict::Passed),
        count(Verdict::Failed)
    );
    for (verdict, words) in [
        (Verdict::Written, "written"),
        (Verdict::Skipped, "skipped for want of a .out file"),
    ] {
        summary.extend((count(verdict) > 0).then(|| format!(", {} {words}", count(verdict))));
    }
    super::print((summary + "\n").as_bytes())?;
    if count(Verdict::Skipped) == verdicts.len() {
        return Err(Failure::Usage(
            "no program has a .out file; --bless writes them".into(),
        ));
    }
    if count(Verdict::Failed) > 0 {
        Err(Failure::Program)
    } else {
        Ok(())
    }
}

/// A file that may well be missing.
fn optional<T>(path: &Path, read: impl Fn(&Path) -> io::Result<T>) -> Result<Option<T>, Mishap> {
    match read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome
            .map(Some)
            .map_err(|error| Mishap::Program(format!("cannot read {}: {error}", path.display()))),
    }
}

fn judge(path: &Path, args: &Args, notes: &mut String) -> Result<Verdict, Mishap> {
    let out_file = path.with_extension("out");
    let expected = optional(&out_file, |path| std::fs::read(path))?;
    if expected.is_none() && !args.bless {
        return Ok(Verdict::Skipped);
    }
    let program = Program::load(path, &args.flags)?;
    let mut errors = diagnostics(program.file());
    errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
    if !errors.is_empty() {
        return Err(Mishap::Program(report::human(&program, errors)));
    }
    let (input, mut output) = (
        optional(&path.with_extension("in"), |path| File::open(path))?,
        Capture::default(),
    );
    let limit = Duration::from_secs(args.timeout.into());
    let outcome = if args.qemu {
        emulate(&program, input, &mut output, limit)?
    } else {
        interpret(&program, input, &mut output, limit, notes)?
    };
    let actual = match outcome {
        _ if output.is_full => {
            return Err(Mishap::Program(format!(
                "it printed more than {} MiB",
                MAX_OUTPUT_BYTES >> 20
            )));
        }
        Outcome::Exit(status) => output.transcript(status),
        Outcome::Stopped => {
            return Err(Mishap::Program(format!(
                "it did not end in {} s; --timeout gives it longer",
                args.timeout
            )));
        }
        Outcome::Fault | Outcome::OutputClosed => return Ok(Verdict::Failed),
    };
    match expected.map(|expected| difference(&expected, &actual)) {
        Some(None) => Ok(Verdict::Passed),
        Some(Some(diff)) if !args.bless => Err(Mishap::Program(diff)),
        _ => Ok(write_atomically(&out_file, &actual).map(|()| Verdict::Written)?),
    }
}

fn interpret(
    program: &Program,
    input: Option<File>,
    output: &mut Capture,
    limit: Duration,
    notes: &mut String,
) -> Result<Outcome, Mishap> {
    let session = Session::link(
        [program.source()],
        "`glassc test` takes each file for a whole program",
    )
    .map_err(|problems| Mishap::Program(render(&problems)))?;
    let input: &mut dyn BufRead = match input {
        Some(file) => &mut BufReader::new(file),
        None => &mut io::empty(),
    };
    let start = Instant::now();
    Ok(session.run(
        Streams {
            input,
            output,
            errors: &mut io::sink(),
        },
        |_, problems, _| {
            *notes += &render(&problems);
            start.elapsed() < limit
        },
    ))
}

fn emulate(
    program: &Program,
    input: Option<File>,
    output: &mut Capture,
    limit: Duration,
) -> Result<Outcome, Mishap> {
    let executable = Executable::link(&[program.assembly()], program.target())?;
    let mut child = executable.spawn(
        input.map_or(Stdio::null(), Stdio::from),
        Stdio::piped(),
        Stdio::null(),
    )?;
    let (start, pipe) = (Instant::now(), child.0.stdout.take());
    std::thread::scope(|scope| {
        scope.spawn(|| pipe.map(|mut pipe| io::copy(pipe.by_ref(), output)));
        while start.elapsed() < limit {
            match child.0.try_wait() {
                // An emulator's own status is never that of a signal.
                Ok(Some(status)) if status.code().is_none() => {
                    return Err(Mishap::Program(format!(
                        "it crashed with {status}; without --qemu, the fault's line is shown"
                    )));
                }
                Ok(Some(status)) => return Ok(Outcome::Exit(shell_status(status))),
                _ => std::thread::sleep(POLL_INTERVAL),
            }
        }
        drop(child);
        Ok(Outcome::Stopped)
    })
}

#[derive(Default)]
struct Capture {
    bytes: Vec<u8>,
    is_full: bool,
}

impl Capture {
    fn transcript(mut self, status: u8) -> Vec<u8> {
        self.bytes.extend(
            self.bytes
                .last()
                .filter(|&&last| last != b'\n')
                .map(|_| b'\n'),
        );
        self.bytes.extend(format!("{status}\n").bytes());
        self.bytes
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_full |= self.bytes.len() + bytes.len() > MAX_OUTPUT_BYTES;
        if self.is_full {
            Err(ErrorKind::StorageFull.into())
        } else {
            self.bytes.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The lines of output and the status. Blanks at the end of a line, and blank lines around the output, do not count.
fn parts(transcript: &[u8]) -> (Vec<&[u8]>, &[u8]) {
    let transcript = transcript
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(transcript)
        .trim_ascii();
    let (output, status) = transcript.split_at(
        transcript
            .iter()
            .rposition(|&byte| byte == b'\n')
            .unwrap_or(0),
    );
    let lines = output
        .trim_ascii()
        .split_inclusive(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end);
    (lines.collect(), status.trim_ascii())
}

fn difference(expected: &[u8], actual: &[u8]) -> Option<String> {
    let ((expected, expected_status), (actual, status)) = (parts(expected), parts(actual));
    let mut text = String::new();
    if expected != actual {
        let first = expected
            .iter()
            .zip(&actual)
            .take_while(|(old, new)| old == new)
            .count();
        let excerpt = |lines: &[&[u8]]| -> String {
            lines
                .iter()
                .skip(first.saturating_sub(2))
                .take(COMPARED_LINES)
                .map(|line| printable(line) + "\n")
                .collect()
        };
        let (old, new) = (excerpt(&expected), excerpt(&actual));
        let diff = TextDiff::configure()
            .algorithm(Algorithm::Myers)
            .diff_lines(&old, &new)
            .unified_diff()
            .context_radius(2)
            .to_string();
        text += &format!(
            "the output differs from line {} on (- expected, + printed):\n",
            first + 1
        );
        let mut lines = diff
            .lines()
            .skip(1)
            .map(|line| if line.starts_with("@@") { "..." } else { line });
        text.extend(
            lines
                .by_ref()
                .take(SHOWN_LINES)
                .map(|line| shortened(line) + "\n"),
        );
        text.extend(lines.next().map(|_| "...\n"));
    }
    if expected_status != status {
        text += &format!(
            "the exit status is {}, and the .out file ends with `{}`",
            printable(status),
            shortened(&printable(expected_status))
        );
    }
    (!text.is_empty()).then_some(text)
}

/// A program's control characters must not reach the terminal.
fn printable(line: &[u8]) -> String {
    let chunks = line.utf8_chunks().map(|chunk| {
        let valid = chunk.valid().chars().map(|it| {
            if it.is_control() {
                it.escape_default().to_string()
            } else {
                it.into()
            }
        });
        valid
            .chain([chunk.invalid().escape_ascii().to_string()])
            .collect::<String>()
    });
    chunks.collect()
}

fn shortened(line: &str) -> String {
    line.char_indices()
        .nth(SHOWN_COLUMNS)
        .map_or_else(|| line.into(), |(end, _)| format!("{}...", &line[..end]))
}
