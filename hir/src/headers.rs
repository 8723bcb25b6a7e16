//! Finds the header that an `#include` names: beside the file, on the include paths, built in, or in the sysroot.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use glassc_syntax::{Header, Include, Includes, Refusal, Text};
use rustc_hash::FxHashMap;

use crate::disk::NoText;
use crate::files::{Content, header_at};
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

/// The search for the headers of one parse.
pub(crate) struct Search<'db> {
    pub(crate) db: &'db dyn Db,
    pub(crate) unit: Unit,
    /// The path by which each header was last found. As in gcc, a link to a header includes what lies beside the link.
    spellings: RefCell<FxHashMap<Arc<Path>, PathBuf>>,
}

impl<'db> Search<'db> {
    pub(crate) fn new(db: &'db dyn Db, unit: Unit) -> Self {
        Self {
            db,
            unit,
            spellings: RefCell::default(),
        }
    }

    pub(crate) fn own_spelling(&self) -> Option<&'db Path> {
        let path = self.unit.options(self.db).path.as_deref();
        self.unit.spelling(self.db).as_deref().or(path)
    }

    /// The path by which the file that holds the `#include` was reached.
    pub(crate) fn asker(&self, include: &Include) -> Option<PathBuf> {
        let Some(header) = &include.from else {
            return self.own_spelling().map(PathBuf::from);
        };
        let spelling = self.spellings.borrow().get(header).cloned();
        Some(spelling.unwrap_or_else(|| header.to_path_buf()))
    }

    /// The folders in which `#include <…>` looks, in order.
    fn include_folders(&self) -> Vec<PathBuf> {
        let options = self.unit.options(self.db);
        let mut folders = options.include_paths.clone();
        folders.push(BUILT_IN_FOLDER.into());

        if let Some(root) = &options.sysroot {
            let multiarch = match options.target {
                Target::Rv64 => "riscv64-linux-gnu",
                Target::Rv32 => "riscv32-linux-gnu",
            };
            folders.extend([
                root.join("usr/include").join(multiarch),
                root.join("usr/include"),
                root.join("include"),
            ]);
        }
        folders
    }

    fn folders_for(&self, include: &Include) -> Vec<PathBuf> {
        let mut folders = self.include_folders();
        let Some(asker) = self.asker(include) else {
            return folders;
        };

        if include.next {
            let own = folders.iter().position(|folder| asker.starts_with(folder));
            folders.drain(..own.map_or(0, |own| own + 1));
        } else if let Some(beside) = asker.parent().filter(|_| !include.angled) {
            folders.insert(0, beside.into());
        }
        folders
    }

    /// The first file of that name ends the search, even if it cannot be read.
    fn first_match(&self, include: &Include) -> Content {
        let name = include.name.as_str();
        if Path::new(name).is_absolute() {
            return self.on_disk(name.into());
        }

        let look_in = |folder: &PathBuf| {
            if folder == Path::new(BUILT_IN_FOLDER) {
                self.built_in(name).ok_or(NoText::Missing)
            } else {
                self.on_disk(folder.join(name))
            }
        };
        self.folders_for(include)
            .iter()
            .map(look_in)
            .find(|content| !matches!(content, Err(NoText::Missing)))
            .unwrap_or(Err(NoText::Missing))
    }

    fn on_disk(&self, path: PathBuf) -> Content {
        let header = header_at(self.db, &path)?;

        // Headers that include each other through `..` would otherwise spell ever longer paths.
        let spelling = crate::normalised(&path);
        self.spellings
            .borrow_mut()
            .insert(header.path.clone(), spelling);
        Ok(header)
    }

    fn built_in(&self, name: &str) -> Option<Arc<Header>> {
        let has_sysroot = self.unit.options(self.db).sysroot.is_some();
        let is_the_compilers = COMPILER_HEADERS.iter().any(|(own, _)| *own == name);
        BUILT_IN
            .get(name)
            .filter(|_| is_the_compilers || !has_sysroot)
            .cloned()
    }
}

impl Includes for Search<'_> {
    fn predefined(&self) -> Arc<Header> {
        predefined::macros(self.db, self.unit).clone()
    }

    fn file_name(&self) -> String {
        self.name_of_file()
    }

    fn find(&self, include: &Include) -> Option<Arc<Header>> {
        self.first_match(include).ok()
    }

    fn refusal(&self, include: &Include) -> Option<Refusal> {
        match self.first_match(include).err()? {
            NoText::Missing => None,
            NoText::Refused(refusal) => Some(refusal),
        }
    }

    fn header_name(&self, include: &Include, header: &Header, includer: &str) -> String {
        self.name_of_header(include, header, includer)
    }

    fn checkpoint(&self) {
        self.db.unwind_if_revision_cancelled();
    }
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
