//! The macros that are defined before a file starts: the target's, with the names that gcc gives
//! them, and then the user's. As in gcc, the headers that `-include` names come after all of them.

use std::path::Path;
use std::sync::Arc;

use glassc_syntax::{Header, Text};

use crate::db::{Db, Unit};
use crate::disk::BUILT_IN_FOLDER;
use crate::options::{Dialect, PreprocessorFlag};

pub(super) const TARGET_MACROS: &str = include_str!("../../include/predefined.h");

/// The macros as a header, which the preprocessor reads first.
#[salsa::tracked]
pub(super) fn macros(db: &dyn Db, unit: Unit) -> Arc<Header> {
    let options = unit.options(db);
    let mut text = String::new();

    if options.dialect == Dialect::C {
        let register_bits = 8 * options.target.word_bytes();
        text += &format!("#define __riscv_xlen {register_bits}\n");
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
            Some(PreprocessorFlag::QuoteFolder(_)) => {}
        }
    }
    definitions + &includes
}
