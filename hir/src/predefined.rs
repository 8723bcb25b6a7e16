//! The macros that are defined before a file starts: the target's, as gcc names them, and the user's.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use glassc_syntax::{Header, Text};

use crate::{BUILT_IN_FOLDER, Db, Dialect, Target, Unit};

pub(crate) const TARGET_MACROS: &str = include_str!("../include/predefined.h");

#[salsa::tracked]
pub(crate) fn macros(db: &dyn Db, unit: Unit) -> Arc<Header> {
    let options = unit.options(db);
    let mut text = String::new();
    if options.dialect == Dialect::C {
        let bits = if options.target == Target::Rv64 {
            64
        } else {
            32
        };
        text = format!("#define __riscv_xlen {bits}\n{TARGET_MACROS}");
    }
    if unit.is_position_independent(db) {
        text.push_str("#define __PIC__ 2\n#define __pic__ 2\n");
    }
    for define in &options.defines {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        _ = writeln!(text, "#define {name} {}", value.replace(['\r', '\n'], " "));
    }
    Arc::new(Header {
        path: Path::new(BUILT_IN_FOLDER).join("predefined.h").into(),
        text: Arc::new(Text::new(text)),
    })
}
