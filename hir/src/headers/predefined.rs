//! The macros that are defined before a file starts: the target's, with the names that gcc gives
//! them, and then the user's.

use std::path::Path;
use std::sync::Arc;

use glassc_syntax::{Header, Text};

use crate::db::{Db, Unit};
use crate::disk::BUILT_IN_FOLDER;
use crate::options::Dialect;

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
    for define in &options.defines {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        let value_on_one_line = value.replace(['\r', '\n'], " ");
        text += &format!("#define {name} {value_on_one_line}\n");
    }

    Arc::new(Header {
        path: Path::new(BUILT_IN_FOLDER).join("predefined.h").into(),
        text: Arc::new(Text::new(text)),
    })
}
