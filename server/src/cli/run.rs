//! `glassc run`, and `glassc run-job`, which is the same run started by an editor.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};

use glassc_backend::interpret::Streams;
use glassc_hir::Database;

use super::{Failure, Flags, Program, report};
use crate::config::Settings;
use crate::run::{Executable, Order, Outcome, Problem, QemuError, Recorder, Session, shell_status};

/// The statuses that a shell gives to a program that aborts, and to one whose reader has gone.
const FAULT: u8 = 134;
const BROKEN_PIPE: u8 = 141;

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is the program's own, or 1 if it does not compile, or 134 after a run-time error."
)]
pub(super) struct Args {
    /// The program; `-` is standard input
    file: PathBuf,
    /// Link the real assembly with a RISC-V gcc and run it under QEMU
    #[arg(long)]
    qemu: bool,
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
    pub(super) fn render(&self, problems: &[Problem]) -> String {
        problems
            .iter()
            .map(|problem| problem.render(&self.name, self.file().text()))
            .collect()
    }

    pub(super) fn target(&self) -> glassc_hir::Target {
        self.unit.options(&self.db).target
    }
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let program = Program::load_for_good(&args.file, &args.flags)?;
    program.verify(false)?;
    if !args.qemu {
        return interpret(&program, &mut std::io::stdin().lock(), None).map(exit_code);
    }
    let executable = Executable::link(&[program.assembly()?], program.target())?;
    let status = executable
        .spawn(Stdio::inherit(), Stdio::inherit(), Stdio::inherit())?
        .0
        .wait();
    Ok(shell_status(status.map_err(|error| Failure::Usage(error.to_string()))?).into())
}

pub(super) fn job(folder: &Path) -> Result<ExitCode, Failure> {
    let unreadable =
        |path: &Path, error| Failure::Usage(format!("cannot read {}: {error}", path.display()));
    let order = Order::read(folder).map_err(|error| unreadable(folder, error))?;
    let mut input: Box<dyn BufRead> = match &order.input {
        Some(path) => Box::new(BufReader::new(
            File::open(path).map_err(|error| unreadable(path, error))?,
        )),
        None => Box::new(std::io::stdin().lock()),
    };
    let (db, name) = (Database::default(), order.name());
    let program = Program {
        unit: order.unit(&db),
        db,
        settings: Settings::default(),
        name,
    };
    program.verify(false)?;
    let outcome = interpret(&program, &mut input, Some(folder))?;
    if let Outcome::Exit(status) = outcome {
        _ = writeln!(std::io::stderr(), "\n[exit status {status}]");
    }
    Ok(exit_code(outcome))
}

/// With a job's folder, the run's profile is kept there.
fn interpret(
    program: &Program,
    input: &mut dyn BufRead,
    folder: Option<&Path>,
) -> Result<Outcome, Failure> {
    let show = |problems: &[Problem]| {
        _ = anstream::stderr().write_all(program.render(problems).as_bytes())
    };
    let session = Session::link(&program.db, program.unit)
        .inspect_err(|problems| show(problems))
        .or(Err(Failure::Program))?;
    let mut recorder = folder.map(|folder| Recorder::new(folder, program.file().text(), &session));
    let mut output = BufWriter::new(std::io::stdout().lock());
    let streams = Streams {
        input,
        output: &mut output,
        errors: &mut std::io::stderr(),
    };
    let outcome = session.run(streams, |process, problems, has_ended| {
        if !problems.is_empty() {
            show(&problems);
        }
        if let Some(recorder) = &mut recorder {
            recorder.record(process, problems, has_ended);
        }
        true
    });
    super::write::printed(output.flush())?;
    Ok(outcome)
}

fn exit_code(outcome: Outcome) -> ExitCode {
    ExitCode::from(match outcome {
        Outcome::Exit(status) => status,
        Outcome::Fault | Outcome::Stopped => FAULT,
        Outcome::OutputClosed => BROKEN_PIPE,
    })
}
