//! The standard headers in `hir/include`, which let a C program be checked with nothing installed.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use glassc_syntax::{Header, Text};
use rustc_hash::FxHashMap;

use super::predefined;
use crate::disk::BUILT_IN_FOLDER;
use crate::library;

/// Pairs each name with the text of that file.
macro_rules! headers {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../include/", $name)))),*] };
}

/// The headers that belong to a compiler rather than to a C library, so a sysroot lacks them. The
/// last two only say what is unsupported.
const COMPILER_HEADERS: &[(&str, &str)] = headers!(
    "float.h" "iso646.h" "limits.h" "stdalign.h" "stdarg.h" "stdbool.h" "stddef.h"
    "stdatomic.h" "stdnoreturn.h" "complex.h" "tgmath.h"
);

/// The C library's headers, which a sysroot replaces.
const LIBRARY_HEADERS: &[(&str, &str)] = headers!(
    "alloca.h" "assert.h" "ctype.h" "errno.h" "fcntl.h" "fenv.h" "glassc-types.h" "inttypes.h"
    "locale.h" "math.h" "setjmp.h" "signal.h" "stdint.h" "stdio.h" "stdlib.h" "string.h"
    "strings.h" "threads.h" "time.h" "uchar.h" "unistd.h" "wchar.h" "wctype.h"
);

static BUILT_IN: LazyLock<FxHashMap<&str, Arc<Header>>> = LazyLock::new(|| {
    let header = |name, text: &str| Header {
        path: Path::new(BUILT_IN_FOLDER).join(name).into(),
        text: Arc::new(Text::new(text.into())),
    };
    COMPILER_HEADERS
        .iter()
        .chain(LIBRARY_HEADERS)
        .map(|&(name, text)| (name, Arc::new(header(name, text))))
        .collect()
});

/// Which of the built-in headers a file can include.
#[derive(Clone, Copy)]
pub(super) enum Set {
    All,
    /// Those of the compiler. A real C library has the others.
    Compiler,
    /// The same, and `<stdint.h>`, which must work without a C library too.
    Freestanding,
}

/// The built-in header called `name`, if `set` has it.
pub(super) fn find(name: &str, set: Set) -> Option<Arc<Header>> {
    let belongs_to_compiler = COMPILER_HEADERS.iter().any(|(own, _)| *own == name);
    let is_in_set = match set {
        Set::All => true,
        Set::Compiler => belongs_to_compiler,
        Set::Freestanding => belongs_to_compiler || name == "stdint.h",
    };
    BUILT_IN.get(name).filter(|_| is_in_set).cloned()
}

/// The text of a file in the built-in folder.
pub fn built_in_text(name: &str) -> Option<String> {
    match name {
        library::FILE_NAME => Some(library::header().text.to_string()),
        "predefined.h" => Some(predefined::TARGET_MACROS.into()),
        _ => BUILT_IN.get(name).map(|header| header.text.to_string()),
    }
}

/// The standard headers that a program can include with nothing installed.
pub fn built_in_headers() -> impl Iterator<Item = &'static str> {
    LIBRARY_HEADERS
        .iter()
        .chain(COMPILER_HEADERS)
        .map(|(name, _)| *name)
        .filter(|name| !name.starts_with("glassc"))
}
