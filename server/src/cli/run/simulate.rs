//! `glassc run` on the simulator: for files of assembly, and for `--cycles`.

use std::io::{self, BufRead, BufWriter};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use glassc_backend::interpret::Streams;
use glassc_hir::{Machine, normalised};

use super::{Args, emulate, exit_code, read_text, render, verify};
use crate::cli::screen::Screen;
use crate::cli::{Failure, Flags, Program};
use crate::disk::Disk;
use crate::ide::file_system::FileSystem;
use crate::run::{Assembled, AssemblySource, Includes, Outcome, Problem, Simulation};

const ADVICE: &str = "if another file defines it, name that too, as in `glassc run main.s list.s`";

pub(super) fn is_assembly(path: &Path, flags: &Flags) -> bool {
    let ending = path.extension().unwrap_or_default();
    flags.dialect.is_none()
        && ["s", "asm"]
            .iter()
            .any(|known| ending.eq_ignore_ascii_case(known))
}

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let assembled = assemble(args)?;
    if args.qemu {
        let texts: Vec<_> = assembled
            .sources
            .iter()
            .map(|it| it.text.to_string())
            .collect();
        return emulate(&texts, &assembled.target);
    }

    let screen = Screen::of_command();
    let mut simulation = link(assembled, ADVICE, &screen)?;
    if args.keep_going {
        simulation.machine.keep_going();
    }

    let outcome = simulate(
        &mut simulation,
        &mut io::stdin().lock(),
        &screen,
        |_, _, _| true,
    );
    if args.cycles {
        screen.report(&simulation.cost_table());
    }
    screen.check()?;
    Ok(exit_code(outcome))
}

/// Files of C and SysY are compiled first.
fn assemble(args: &Args) -> Result<Assembled, Failure> {
    let mut sources = Vec::new();
    let mut programs = Vec::new();
    for path in &args.files {
        if is_assembly(path, &args.flags) {
            sources.push(load(path)?);
        } else {
            programs.push(Program::load(path, &args.flags)?);
        }
    }

    verify(&programs)?;
    for program in &programs {
        let name = format!("{} (as assembly)", program.name);
        sources.push(AssemblySource::generated(name, program.assembly()));
    }

    let settings = args.flags.settings(&args.files[0])?;
    let wanted: Option<&Machine> = settings.target.as_ref().map(|name| &name.0);
    let includes = Includes {
        folders: &settings.include_paths,
        read: &|path| Disk.read(path).map(Arc::new),
    };
    let target = programs.first().map(Program::machine).or(wanted);
    let mut assembled = Assembled::new(sources, target, &includes);
    assembled.add_course_library(&settings);
    Ok(assembled)
}

fn load(path: &Path) -> Result<AssemblySource, Failure> {
    Ok(AssemblySource {
        name: path.display().to_string(),
        path: std::path::absolute(path).ok().map(|path| normalised(&path)),
        text: Arc::new(read_text(path)?),
    })
}

pub(super) fn link(
    assembled: Assembled,
    advice: &str,
    screen: &Screen,
) -> Result<Simulation, Failure> {
    Simulation::link(assembled, advice).map_err(|problems| {
        screen.report(&render(&problems));
        Failure::Program
    })
}

/// `watch` is as for [`Simulation::run`], and gets the problems once they have been shown.
pub(super) fn simulate(
    simulation: &mut Simulation,
    input: &mut dyn BufRead,
    screen: &Screen,
    mut watch: impl FnMut(&Simulation, Vec<Problem>, bool) -> bool,
) -> Outcome {
    let streams = Streams {
        input,
        output: &mut BufWriter::new(screen.output()),
        errors: &mut screen.errors(),
    };
    simulation.run(streams, |simulation, problems, has_ended| {
        if !problems.is_empty() {
            screen.report(&render(&problems));
        }
        watch(simulation, problems, has_ended)
    })
}
