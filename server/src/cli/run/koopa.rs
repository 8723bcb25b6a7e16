//! `glassc run` for a file of Koopa IR.

use std::io::{self, BufWriter};
use std::path::Path;
use std::process::ExitCode;

use glassc_backend::interpret::Streams;

use super::{Args, exit_code, read_text, render};
use crate::cli::screen::Screen;
use crate::cli::{Failure, Flags};
use crate::run::KoopaSession;

pub(super) fn is_koopa(path: &Path, flags: &Flags) -> bool {
    flags.dialect.is_none() && path.extension().is_some_and(|ending| ending == "koopa")
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let ([path], false) = (&args.files[..], args.qemu || args.cycles || args.keep_going) else {
        let message = "Koopa IR runs on the interpreter, so it takes no other file, \
                       and none of --qemu, --cycles and --keep-going";
        return Err(Failure::Usage(message.into()));
    };

    let screen = Screen::of_command();
    let name = path.display().to_string();
    let session = KoopaSession::link(&name, read_text(path)?).map_err(|problems| {
        screen.report(&render(&problems));
        Failure::Program
    })?;

    let streams = Streams {
        input: &mut io::stdin().lock(),
        output: &mut BufWriter::new(screen.output()),
        errors: &mut screen.errors(),
    };
    let outcome = session.run(streams, |_, problems, _| {
        if !problems.is_empty() {
            screen.report(&render(&problems));
        }
        true
    });

    screen.check()?;
    Ok(exit_code(outcome))
}
