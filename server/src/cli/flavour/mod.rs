//! `glassc compile --flavour`: the program, a start-up and the library in one file.
//!
//! The library is C, so that it is compiled for the program's own machine.

use std::path::Path;

use glassc_hir::Target;
use glassc_simulator::flavour;
use glassc_simulator::image::Xlen;
use glassc_syntax::Text;

use super::{Failure, Program, report};
use crate::config::Settings;

const LIBRARY: &str = include_str!("library.c");
/// With these, a function that the program does not need can be left out.
const LIBRARY_FLAGS: [&str; 3] = ["-ffunction-sections", "-fdata-sections", "-ffreestanding"];

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Flavour {
    /// For RARS and Ripes
    Rars,
    /// For Venus
    Venus,
}

pub(super) fn assembly(program: &Program, flavour: Flavour) -> Result<String, Failure> {
    let flavour = match flavour {
        Flavour::Rars => flavour::Flavour::Rars,
        Flavour::Venus => flavour::Flavour::Venus,
    };
    let xlen = match program.file().options().target {
        Target::Rv32 => Xlen::Rv32,
        Target::Rv64 => Xlen::Rv64,
    };

    let library = library(program)?.assembly();
    flavour::write(flavour, xlen, &program.assembly(), &library).map_err(|reason| {
        report::message(&format!("{}: {reason}", program.name));
        Failure::Program
    })
}

fn library(program: &Program) -> Result<Program, Failure> {
    let flags = LIBRARY_FLAGS.map(String::from).to_vec();
    let mut settings = Settings::default();
    settings.target = program.settings.target.clone();
    settings.flags = flags.try_into().map_err(Failure::Usage)?;

    let (path, text) = (Path::new("library.c"), Text::new(LIBRARY.into()));
    Ok(Program::with_settings(path, text, settings, &[]))
}
