//! `glassc cc`: takes gcc's command line, so that a build can use glassc as its C compiler.
//!
//! ```text
//! glassc cc -O2 main.c start.S -o prog
//!
//! main.c ── glassc ──→ main.s ── gcc -c ──→ main.o ─┬─ gcc ──→ prog
//! start.S ──────────────────────────────────────────┘
//! ```
//!
//! | module | its job |
//! | --- | --- |
//! | `words` | expands `@file`, and pairs each flag with its value |
//! | `request` | sorts the flags by what they ask for |
//! | `harmless` | the flags that glassc can accept without doing anything |
//! | `inputs` | the language of each file, and the names of its outputs |
//! | `questions` | answers `--version` and its kin |
//! | `toolchain` | chooses the cross gcc, and runs it |
//! | `folders` | where headers are looked for |
//! | `source` | compiles one C file |
//! | `warnings` | `-Wall`, `-Werror` and gcc's names for glassc's warnings |
//! | `preprocessed`, `dependencies` | the text of `-E`, and that of `-M` |

mod dependencies;
mod folders;
mod harmless;
mod inputs;
mod preprocessed;
mod questions;
mod request;
mod source;
mod toolchain;
mod warnings;
mod words;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use self::folders::HeaderFolders;
use self::inputs::{Input, Language};
use self::request::{Operand, Request, Stage};
use self::source::Source;
use self::toolchain::Toolchain;
use super::batch::Failures;
use super::{Failure, print, write_atomically};
use crate::run::cleanup::PrivateFolder;

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub(super) struct Args {
    /// The same as for gcc
    #[arg(value_name = "GCC-ARGUMENTS", allow_hyphen_values = true)]
    words: Vec<String>,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let arguments = words::arguments(&args.words).map_err(Failure::Usage)?;
    let request = Request::new(arguments).map_err(Failure::Usage)?;
    let toolchain = Toolchain::choose(&request);

    if let Some(question) = &request.question {
        return questions::answer(question, &toolchain);
    }
    inputs::verify(&request).map_err(Failure::Usage)?;
    if request.wants_fortification && !request.warnings.is_silent {
        anstream::eprintln!("warning: `-D_FORTIFY_SOURCE` is not supported, and is ignored");
    }

    let build = Build {
        request: &request,
        toolchain,
        folders: OnceCell::new(),
    };
    if request.stage == Stage::Link {
        build.link()
    } else {
        build.translate_all()
    }
}

struct Build<'a> {
    request: &'a Request,
    toolchain: Toolchain,
    /// They are asked for with the first C file.
    folders: OnceCell<HeaderFolders>,
}

impl Build<'_> {
    /// Takes each input as far as the stage. As in gcc, an error in one does not stop the others.
    fn translate_all(&self) -> Result<(), Failure> {
        let mut failures = Failures::default();
        for input in self.request.inputs() {
            let outcome = match input.language {
                Language::C => self.translate(input),
                _ => self.hand_over(input),
            };
            if let Err(failure) = outcome {
                failures.add(failure);
            }
        }
        failures.finish()
    }

    fn translate(&self, input: &Input) -> Result<(), Failure> {
        let source = self.load(input)?;
        let output = input.output(self.request);

        match self.request.stage {
            Stage::Preprocess => write(&output, &source.preprocess()?),
            Stage::Check => source.check(),
            Stage::Compile => write(&output, &source.compile()?),
            Stage::Assemble | Stage::Link => self.assemble(&source, &output),
        }
    }

    fn load<'a>(&'a self, input: &'a Input) -> Result<Source<'a>, Failure> {
        if self.folders.get().is_none() {
            let folders = HeaderFolders::find(self.request, &self.toolchain)?;
            self.folders.get_or_init(|| folders);
        }

        let folders = self.folders.get().expect("they have just been found");
        Source::load(input, self.request, folders)
    }

    fn assemble(&self, source: &Source<'_>, object: &Path) -> Result<(), Failure> {
        let assembly = source.compile()?;
        let folder = temporary_folder()?;
        let path = folder.path().join(source.input.name_with_ending("s"));
        write(&path, &assembly)?;

        let mut gcc = self.toolchain.command();
        gcc.arg("-c").arg(path).arg("-o").arg(object);
        self.toolchain.run(gcc)
    }

    /// Leaves a file that is not C to gcc.
    fn hand_over(&self, input: &Input) -> Result<(), Failure> {
        let mut gcc = self.toolchain.command();
        gcc.args(&self.request.words_for_assembly)
            .args(self.request.stage.flag())
            .args(input.words())
            .args(self.request.output_words());
        self.toolchain.run(gcc)
    }

    /// Compiles the C files, and gives gcc their objects in their places among the other operands.
    fn link(&self) -> Result<(), Failure> {
        let folder = temporary_folder()?;
        let mut failures = Failures::default();
        let mut gcc = self.toolchain.command();

        for (position, operand) in self.request.operands.iter().enumerate() {
            match operand {
                Operand::LinkerFlag(words) => _ = gcc.args(words),
                Operand::File(input) if input.language != Language::C => {
                    gcc.args(input.words());
                }
                Operand::File(input) => match self.object_in(&folder, position, input) {
                    Ok(object) => _ = gcc.args(["-x", "none"]).arg(object),
                    Err(failure) => failures.add(failure),
                },
            }
        }
        failures.finish()?;

        gcc.args(&self.request.words_for_assembly)
            .args(self.request.output_words());
        self.toolchain.run(gcc)
    }

    /// `position` tells apart the files that have one name.
    fn object_in(
        &self,
        folder: &PrivateFolder,
        position: usize,
        input: &Input,
    ) -> Result<PathBuf, Failure> {
        let name = format!("{position}-{}", input.name_with_ending("o"));
        let object = folder.path().join(name);

        self.assemble(&self.load(input)?, &object)?;
        Ok(object)
    }
}

fn temporary_folder() -> Result<PrivateFolder, Failure> {
    PrivateFolder::new("glassc-cc")
        .map_err(|error| Failure::Usage(format!("cannot write a temporary file: {error}")))
}

/// `-` is standard output.
fn write(path: &Path, text: &str) -> Result<(), Failure> {
    if path == "-" {
        print(text.as_bytes())
    } else {
        write_atomically(path, text.as_bytes())
    }
}
