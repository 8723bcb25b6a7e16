//! The files that a command names: their languages, and the names of what is made from them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::request::{Operand, Request, Stage};
use crate::cli::write::FileId;

/// The endings of the other languages that gcc compiles.
const FOREIGN_ENDINGS: [&str; 12] = [
    "cc", "cp", "cpp", "cxx", "c++", "C", "CPP", "ii", "hpp", "m", "f", "f90",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    C,
    /// gcc assembles it.
    Assembly,
    /// An object, a library or a script.
    ForLinker,
}

pub(super) struct Input {
    /// `-` is standard input.
    pub(super) path: PathBuf,
    pub(super) language: Language,
    /// What `-x` has called its language.
    named_language: Option<String>,
    is_header: bool,
}

impl Input {
    pub(super) fn new(path: String, named_language: Option<&str>) -> Result<Self, String> {
        let ending = Path::new(&path).extension().unwrap_or_default();
        let ending = ending.to_string_lossy();

        let language = match (named_language, &*ending) {
            (Some("c" | "c-header" | "cpp-output"), _) | (None, "c" | "h" | "i") => Language::C,
            (Some("assembler" | "assembler-with-cpp"), _) | (None, "s" | "S" | "sx") => {
                Language::Assembly
            }
            (Some(other), _) => return Err(format!("`-x {other}`: glassc compiles only C")),
            (None, ending) if FOREIGN_ENDINGS.contains(&ending) => {
                return Err(format!("{path}: glassc compiles only C"));
            }
            (None, _) if path == "-" => Language::C,
            (None, _) => Language::ForLinker,
        };

        Ok(Self {
            is_header: named_language.map_or(ending == "h", |name| name == "c-header"),
            path: path.into(),
            language,
            named_language: named_language.map(String::from),
        })
    }

    /// How gcc is told of it. An `-x` holds for all later files, so each file gets its own.
    pub(super) fn words(&self) -> [&OsStr; 3] {
        let language = self.named_language.as_deref().unwrap_or("none");
        ["-x".as_ref(), language.as_ref(), self.path.as_ref()]
    }

    /// `src/main.c` gives `main.o`.
    pub(super) fn name_with_ending(&self, ending: &str) -> String {
        let stem = self.path.file_stem().unwrap_or_default();
        format!("{}.{ending}", stem.display())
    }

    /// Where the result goes, if the command does not link. `-` is standard output.
    pub(super) fn output(&self, request: &Request) -> PathBuf {
        match (&request.output, request.stage) {
            (Some(output), _) => output.clone(),
            (None, Stage::Preprocess | Stage::Check) => "-".into(),
            (None, Stage::Compile) => self.name_with_ending("s").into(),
            (None, Stage::Assemble | Stage::Link) => self.name_with_ending("o").into(),
        }
    }
}

/// Checks that the inputs fit the rest of the command. The error is a message for the user.
pub(super) fn verify(request: &Request) -> Result<(), String> {
    let is_for_linker = |operand: &Operand| match operand {
        Operand::LinkerFlag(words) => words[0].starts_with("-l") || words[0].starts_with("-Wl,"),
        Operand::File(_) => false,
    };
    let links_something =
        request.stage == Stage::Link && request.operands.iter().any(is_for_linker);
    if request.inputs().next().is_none() && !links_something {
        return Err("no input files".into());
    }

    let inputs = request.inputs();
    let sources = inputs.filter(|input| input.language != Language::ForLinker);
    if request.output.is_some() && request.stage != Stage::Link && sources.count() > 1 {
        return Err("`-o` names one file, but each of these inputs gives its own".into());
    }

    let output = request.output.as_deref().filter(|path| path.is_file());
    let output = output.and_then(FileId::of);
    for input in request.inputs() {
        let name = input.path.display();
        if output.is_some() && output == FileId::of(&input.path) {
            return Err(format!("the output would overwrite {name}"));
        }
        if input.is_header && request.stage > Stage::Check {
            return Err(format!("{name}: precompiled headers are not supported"));
        }
    }
    Ok(())
}
