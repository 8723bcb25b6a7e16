//! Finds the header that an `#include` names: beside the file, on the include paths, built in, or in the sysroot.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use glassc_syntax::{Header, Include, Includes, Text};
use rustc_hash::FxHashMap;

use crate::db::header_on_disk;
use crate::{Db, Target, Unit, predefined};

/// The folder in which the built-in headers appear to lie.
pub const BUILT_IN_FOLDER: &str = "<glassc>";

macro_rules! headers {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../include/", $name)))),*] };
}

/// The headers that belong to a compiler rather than to a C library, so a sysroot lacks them, and those that only say
/// what is unsupported.
const COMPILER_HEADERS: &[(&str, &str)] = headers!(
    "float.h" "iso646.h" "limits.h" "stdalign.h" "stdarg.h" "stdbool.h" "stddef.h" "stdnoreturn.h"
    "complex.h" "stdatomic.h" "tgmath.h" "threads.h"
);
/// The C library's headers, which a sysroot replaces.
const LIBRARY_HEADERS: &[(&str, &str)] = headers!(
    "alloca.h" "assert.h" "ctype.h" "errno.h" "glassc-types.h" "inttypes.h" "locale.h" "math.h" "setjmp.h" "signal.h"
    "stdint.h" "stdio.h" "stdlib.h" "string.h" "strings.h" "time.h" "uchar.h" "wchar.h" "wctype.h"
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

pub(crate) struct Search<'db> {
    pub(crate) db: &'db dyn Db,
    pub(crate) unit: Unit,
}

impl Includes for Search<'_> {
    fn predefined(&self) -> Arc<Header> {
        predefined::macros(self.db, self.unit).clone()
    }

    fn file_name(&self) -> String {
        let path = self.unit.options(self.db).path.as_deref();
        path.and_then(Path::file_name)
            .map_or("<stdin>".into(), |name| name.to_string_lossy().into_owned())
    }

    fn find(&self, include: &Include) -> Option<Arc<Header>> {
        if Path::new(&include.name).is_absolute() {
            return header_on_disk(self.db, normalised(include.name.as_ref()));
        }
        let options = self.unit.options(self.db);
        let mut folders = options.include_paths.clone();
        folders.push(BUILT_IN_FOLDER.into());
        if let Some(root) = &options.sysroot {
            let multiarch = if options.target == Target::Rv64 {
                "riscv64-linux-gnu"
            } else {
                "riscv32-linux-gnu"
            };
            folders.extend([
                root.join("usr/include").join(multiarch),
                root.join("usr/include"),
                root.join("include"),
            ]);
        }
        let asker = include.from.as_deref().or(options.path.as_deref());
        if include.next {
            let own = folders
                .iter()
                .position(|folder| asker.is_some_and(|asker| asker.starts_with(folder)));
            folders.drain(..own.map_or(0, |own| own + 1));
        } else if let Some(beside) = asker.and_then(Path::parent).filter(|_| !include.angled) {
            folders.insert(0, beside.into());
        }
        folders.iter().find_map(|folder| {
            if folder != Path::new(BUILT_IN_FOLDER) {
                return header_on_disk(self.db, normalised(&folder.join(&include.name)));
            }
            let applies = options.sysroot.is_none()
                || COMPILER_HEADERS
                    .iter()
                    .any(|(name, _)| *name == include.name);
            BUILT_IN
                .get(include.name.as_str())
                .filter(|_| applies)
                .cloned()
        })
    }
}

/// Removes `.` and `..`, so that one file has one key.
pub fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || result.file_name().is_none() {
            result.push(component);
        } else {
            result.pop();
        }
    }
    result
}

/// The text of a file in the built-in folder.
pub fn built_in_text(name: &str) -> Option<String> {
    match name {
        crate::library::FILE_NAME => Some(crate::library::header().text.to_string()),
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
