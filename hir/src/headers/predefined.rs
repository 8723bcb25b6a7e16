//! The macros that are defined before a file starts: the target's, with the names that gcc gives
//! them, and then the user's. As in gcc, the headers that `-include` names come after all of them.

use std::path::Path;
use std::sync::Arc;

use glassc_syntax::{Header, Text};

use crate::code_options::{CodeModel, CodeOptions};
use crate::db::{Db, Unit};
use crate::disk::BUILT_IN_FOLDER;
use crate::options::{Dialect, PreprocessorFlag};

pub(super) const TARGET_MACROS: &str = concat!(
    include_str!("../../include/predefined.h"),
    "\n",
    include_str!("../../include/predefined-types.h")
);

/// The macros as a header, which the preprocessor reads first.
#[salsa::tracked]
pub(super) fn macros(db: &dyn Db, unit: Unit) -> Arc<Header> {
    let options = unit.options(db);
    let mut text = String::new();

    if options.dialect == Dialect::C {
        let code_options = unit.code_options(db);
        text += &code_options.machine.macros();
        text += &flag_macros(code_options);
        text += TARGET_MACROS;
    }
    if unit.is_position_independent(db) {
        text += "#define __PIC__ 2\n#define __pic__ 2\n";
    }
    text += &directives(&options.defines);

    Arc::new(Header {
        path: Path::new(BUILT_IN_FOLDER).join("predefined.h").into(),
        text: Arc::new(Text::new(text)),
    })
}

/// The macros by which a program can tell its flags.
fn flag_macros(options: &CodeOptions) -> String {
    let mut text = String::new();
    let mut define = |name: &str, value: &str| text += &format!("#define {name} {value}\n");

    if let Some(version) = options.standard.edition.version() {
        define("__STDC_VERSION__", version);
    }
    if options.standard.is_strict {
        define("__STRICT_ANSI__", "1");
    }
    let is_hosted = if options.is_freestanding { "0" } else { "1" };
    define("__STDC_HOSTED__", is_hosted);

    if !options.is_char_signed {
        define("__CHAR_UNSIGNED__", "1");
    }
    match options.code_model {
        CodeModel::Medlow if !options.is_position_independent => {
            define("__riscv_cmodel_medlow", "1");
        }
        _ => define("__riscv_cmodel_medany", "1"),
    }

    // Plain `rv32` is for courses, whose programs run under QEMU's emulation of Linux.
    if !options.machine.is_bare_metal() || options.machine.is_plain() {
        for name in [
            "__linux__",
            "__linux",
            "__gnu_linux__",
            "__unix__",
            "__unix",
        ] {
            define(name, "1");
        }
    }

    // The built-in headers describe picolibc on bare metal, and glibc on the others.
    if options.machine.is_bare_metal() {
        define("__GLASSC_PICOLIBC", "1");
    }
    text
}

/// The directives that the entries of `Options::defines` stand for.
fn directives(entries: &[String]) -> String {
    let mut definitions = String::new();
    let mut includes = String::new();

    for entry in entries {
        let entry = entry.replace(['\r', '\n'], " ");
        match PreprocessorFlag::parse(&entry) {
            None => {
                let (name, value) = entry.split_once('=').unwrap_or((&entry, "1"));
                definitions += &format!("#define {name} {value}\n");
            }
            Some(PreprocessorFlag::Undefine(name)) => definitions += &format!("#undef {name}\n"),
            Some(PreprocessorFlag::Include(name)) => includes += &format!("#include \"{name}\"\n"),
            Some(PreprocessorFlag::QuoteFolder(_) | PreprocessorFlag::NoStandardFolders) => {}
        }
    }
    definitions + &includes
}
