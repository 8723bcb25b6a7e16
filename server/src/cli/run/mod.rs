//! `glassc run`, and `glassc run-job`, which is the same run started by an editor.

mod koopa;
mod simulate;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};

use glassc_backend::interpret::{Process, Streams};
use glassc_hir::{Machine, Severity};
use glassc_syntax::{MAX_FILE_BYTES, Text};

use super::program::read;
use super::screen::{Screen, streams_are_one_file};
use super::write::printed;
use super::{Failure, Flags, Program, report};
use crate::config::Settings;
use crate::languages;
use crate::run::{
    Executable, Keeper, Order, Outcome, Problem, QemuError, Recorder, Session, Source, Stop,
    shell_status,
};

/// The statuses that a shell gives to a program that aborts, and to one whose reader has gone.
const FAULT: u8 = 134;
const BROKEN_PIPE: u8 = 141;

const ADVICE_FOR_COMMAND: &str =
    "if another file defines it, name that too, as in `glassc run main.c list.c`";
const ADVICE_FOR_EDITOR: &str =
    "Run looks for it in the C files of this folder or project that have no `main` of their own";

const ADVICE_FOR_ASSEMBLY: &str =
    "Run takes only this file, and those that it names with `.import` or `.include`";

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is the program's own, or 1 if it does not compile, or 134 after a run-time error."
)]
pub(super) struct Args {
    /// The files of one program, in SysY, C, assembly or Koopa IR; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Link the real assembly with a RISC-V gcc and run it under QEMU
    #[arg(long)]
    qemu: bool,
    /// Run the assembly on the simulator, and list the instructions and cycles of each function
    #[arg(long, conflicts_with = "qemu")]
    cycles: bool,
    /// On the simulator, only warn of a fault that hardware would let pass
    #[arg(long, conflicts_with = "qemu")]
    keep_going: bool,
    #[command(flatten)]
    flags: Flags,
}

impl From<QemuError> for Failure {
    fn from(error: QemuError) -> Self {
        match error {
            QemuError::Host(message) => Self::Usage(message),
            QemuError::Program(message) => {
                report::message(&message);
                Self::Program
            }
        }
    }
}

impl Program {
    pub(super) fn source(&self) -> Source<'_> {
        Source {
            db: &self.db,
            unit: self.unit,
            name: &self.name,
        }
    }

    pub(super) fn machine(&self) -> &Machine {
        &self.unit.code_options(&self.db).machine
    }
}

pub(super) fn render(problems: &[Problem]) -> String {
    problems.iter().map(Problem::render).collect()
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    if args
        .files
        .iter()
        .any(|path| koopa::is_koopa(path, &args.flags))
    {
        return koopa::run(args);
    }

    let is_assembly = |path: &PathBuf| simulate::is_assembly(path, &args.flags);
    if args.cycles || args.files.iter().any(is_assembly) {
        return simulate::run(args);
    }
    if args.keep_going {
        let message = "--keep-going is for the simulator, which runs assembly and `--cycles`";
        return Err(Failure::Usage(message.into()));
    }

    let files = args
        .files
        .iter()
        .map(|path| Program::load(path, &args.flags));
    // Freeing the databases would only take time.
    let files = ManuallyDrop::new(files.collect::<Result<Vec<_>, _>>()?);
    verify(&files)?;
    if args.qemu {
        let assemblies: Vec<_> = files.iter().map(Program::assembly).collect();
        return emulate(&assemblies, files[0].machine());
    }

    let screen = Screen::of_command();
    let session = link(&files, ADVICE_FOR_COMMAND, &screen)?;
    let outcome = interpret(&session, &mut io::stdin().lock(), &screen, |_, _, _| true);
    screen.check()?;
    Ok(exit_code(outcome))
}

pub(super) fn job(folder: &Path) -> Result<ExitCode, Failure> {
    let unreadable =
        |path: &Path, error| Failure::Usage(format!("cannot read {}: {error}", path.display()));
    let order = Order::read(folder).map_err(|error| unreadable(folder, error))?;
    let input_file = order
        .input
        .as_ref()
        .map(|path| File::open(path).map_err(|error| unreadable(path, error)));
    let input_file = input_file.transpose()?;
    let screen = Screen::of_editor(order.merges_output);

    let outcome = if let Some(assembled) = order.assembled() {
        let mut simulation = simulate::link(assembled, ADVICE_FOR_ASSEMBLY, &screen)?;
        let mut keeper = Keeper::new(folder);
        until_stopped(input_file, &screen, |input, stop| {
            simulate::simulate(
                &mut simulation,
                input,
                &screen,
                |simulation, problems, has_ended| {
                    let is_last = has_ended || stop.is_wanted();
                    keeper.record_simulation(simulation, problems, is_last);
                    !is_last
                },
            )
        })
    } else {
        let files = ManuallyDrop::new(ordered_files(&order));
        verify(&files)?;
        let session = link(&files, ADVICE_FOR_EDITOR, &screen)?;
        let mut recorder = Recorder::new(folder, &session);
        until_stopped(input_file, &screen, |input, stop| {
            interpret(&session, input, &screen, |process, problems, has_ended| {
                let is_last = has_ended || stop.is_wanted();
                recorder.record(process, problems, is_last);
                !is_last
            })
        })
    };

    screen.check()?;
    if let Outcome::Exit(status) = outcome {
        _ = writeln!(screen.errors(), "\n[exit status {status}]");
    }
    Ok(exit_code(outcome))
}

/// Gives a run its input, from the file or else from the terminal. A signal waits for the run to end.
fn until_stopped(
    input_file: Option<File>,
    screen: &Screen,
    run: impl FnOnce(&mut dyn BufRead, &Stop) -> Outcome,
) -> Outcome {
    let (stop, typed) = Stop::watch();
    let mut input: Box<dyn BufRead> = match input_file {
        Some(file) => Box::new(BufReader::new(file)),
        #[cfg(unix)]
        None => super::line_editor::LineEditor::around(Box::new(typed.start()), screen),
        #[cfg(not(unix))]
        None => Box::new(typed.start()),
    };

    let outcome = run(&mut input, &stop);
    drop(input);
    stop.obey();
    outcome
}

fn ordered_files(order: &Order) -> Vec<Program> {
    let db = order.database();
    let files = order.files.iter().map(|file| Program {
        language: languages::DEFAULT,
        unit: file.unit(&db),
        db: db.clone(),
        settings: Settings::default(),
        name: file.name.clone(),
    });
    files.collect()
}

/// For a file that the C front end does not read.
fn read_text(path: &Path) -> Result<Text, Failure> {
    let text = glassc_hir::decode(&read(path)?);
    if text.len() > MAX_FILE_BYTES {
        let message = format!(
            "{} is larger than {} MiB",
            path.display(),
            MAX_FILE_BYTES >> 20
        );
        return Err(Failure::Usage(message));
    }
    Ok(text)
}

/// Reports the errors of all the files.
fn verify(files: &[Program]) -> Result<(), Failure> {
    let abi = |file: &Program| file.machine().mabi();
    if let Some(other) = files.iter().find(|file| abi(file) != abi(&files[0])) {
        return Err(Failure::Usage(format!(
            "{} and {} are set up for different targets; choose one with --target",
            files[0].name, other.name
        )));
    }

    // Every file is verified before the first failure ends the command.
    let verdicts: Vec<_> = files
        .iter()
        .map(|file| file.verify(Severity::Error))
        .collect();
    verdicts.into_iter().collect()
}

fn link<'db>(
    files: &'db [Program],
    advice: &str,
    screen: &Screen,
) -> Result<Session<'db>, Failure> {
    Session::link(files.iter().map(Program::source), advice).map_err(|problems| {
        screen.report(&render(&problems));
        Failure::Program
    })
}

/// `watch` is as for [`Session::run`], and gets the problems once they have been shown.
fn interpret(
    session: &Session<'_>,
    input: &mut dyn BufRead,
    screen: &Screen,
    mut watch: impl FnMut(&Process<'_>, Vec<Problem>, bool) -> bool,
) -> Outcome {
    let streams = Streams {
        input,
        output: &mut BufWriter::new(screen.output()),
        errors: &mut screen.errors(),
    };
    session.run(streams, |process, problems, has_ended| {
        if !problems.is_empty() {
            screen.report(&render(&problems));
        }
        watch(process, problems, has_ended)
    })
}

fn emulate(assemblies: &[String], machine: &Machine) -> Result<ExitCode, Failure> {
    let executable = Executable::link(assemblies, machine)?;

    let host_failure = |error: io::Error| Failure::Usage(error.to_string());

    // A program buffers its output differently for a terminal, so it must write to that itself.
    if io::stdout().is_terminal() {
        let mut emulator =
            executable.spawn(Stdio::inherit(), Stdio::inherit(), Stdio::inherit())?;
        return Ok(shell_status(emulator.0.wait().map_err(host_failure)?).into());
    }

    // Few programs notice a full disk, so their output goes through here. Streams that lead to one
    // file share the pipe, which keeps their order.
    let (reader, writer) = io::pipe().map_err(host_failure)?;
    let errors = if streams_are_one_file() {
        writer.try_clone().map_err(host_failure)?.into()
    } else {
        Stdio::inherit()
    };
    let mut emulator = executable.spawn(Stdio::inherit(), writer.into(), errors)?;

    printed(pass_on(reader))?;
    Ok(shell_status(emulator.0.wait().map_err(host_failure)?).into())
}

/// Copies to standard output, and holds nothing back: the program may be waiting for an answer.
fn pass_on(source: impl Read) -> io::Result<()> {
    let mut source = BufReader::new(source);
    let mut stdout = io::stdout().lock();

    while let bytes @ [_, ..] = source.fill_buf()? {
        stdout.write_all(bytes)?;
        stdout.flush()?;
        let length = bytes.len();
        source.consume(length);
    }
    Ok(())
}

fn exit_code(outcome: Outcome) -> ExitCode {
    ExitCode::from(match outcome {
        Outcome::Exit(status) => status,
        Outcome::Fault | Outcome::Stopped => FAULT,
        Outcome::OutputClosed => BROKEN_PIPE,
    })
}
