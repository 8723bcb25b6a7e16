//! `glassc compile`: writes the assembly of one file, if the file has no errors.

use std::path::PathBuf;

use glassc_backend::debug::DebugOptions;
use glassc_backend::driver::{self, Choices};
use glassc_backend::machine::RegSet;
use glassc_hir::{Severity, Target};

use super::flavour::{self, Flavour};
use super::write::FileId;
use super::{Failure, Flags, Program, write_atomically};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The program; `-` is standard input
    file: PathBuf,
    /// Write here rather than to standard output
    #[arg(short, value_name = "OUT.s")]
    output: Option<PathBuf>,
    /// Accepted because build scripts pass it; the output is always assembly
    #[arg(short = 'S', hide = true)]
    assembly: bool,
    /// Add debug information: the lines, the frames and the names
    #[arg(short = 'g')]
    has_debug_info: bool,
    /// Write a whole program for a course's simulator, with a start-up and the library; the
    /// default target is then rv32
    #[arg(
        long,
        alias = "flavor",
        ignore_case = true,
        conflicts_with = "has_debug_info"
    )]
    flavour: Option<Flavour>,
    #[command(flatten)]
    flags: Flags,
}

impl Program {
    /// The whole file as assembly, once [`Self::verify`] has passed.
    pub(crate) fn assembly(&self) -> String {
        driver::text(&self.db, self.unit, self.choices())
    }

    pub(super) fn choices(&self) -> Choices {
        Choices::new(self.settings.level(), RegSet::ALLOCATABLE)
    }

    /// What `-g` asks for.
    pub(super) fn debug_options(&self) -> DebugOptions {
        let mut options = DebugOptions::default();
        options.file = self.name.clone().into();
        options.folder = std::env::current_dir().unwrap_or_default();
        options.describes_source = true;
        options
    }
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let output = args.output.as_ref().filter(|path| *path != "-");
    let output_file = output.and_then(|path| FileId::of(path));
    if output_file.is_some() && output_file == FileId::of(&args.file) {
        return Err(Failure::Usage(format!(
            "the output would overwrite {}",
            args.file.display()
        )));
    }

    let mut flags = args.flags.clone();
    if args.flavour.is_some() && flags.settings(&args.file)?.target.is_none() {
        flags.target = Some(Target::Rv32.into());
    }

    let program = Program::load_for_good(&args.file, &flags)?;
    program.verify(Severity::Warning)?;
    let assembly = if let Some(flavour) = args.flavour {
        flavour::assembly(&program, flavour)?
    } else if args.has_debug_info {
        let options = program.debug_options();
        driver::text_with_debug_info(&program.db, program.unit, program.choices(), &options)
    } else {
        program.assembly()
    };

    match output {
        Some(path) => write_atomically(path, assembly.as_bytes()),
        None => super::print(assembly.as_bytes()),
    }
}
