//! The files that a rename compiles, and places in them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::{CodeOptions, Options};
use glassc_syntax::{FileRange, Span, Text};

use crate::ide::scan::Library;

/// A stretch of a file. A buffer that was never saved has the empty path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Spot {
    pub(super) path: Arc<Path>,
    pub(super) range: FileRange,
}

/// A file that is compiled.
#[derive(Clone)]
pub(super) struct Source {
    pub(super) text: Arc<Text>,
    pub(super) options: Options,
    pub(super) code_options: CodeOptions,
    pub(super) library: Library,
    /// The path by which it is compiled, which may be a link.
    pub(super) spelling: Option<PathBuf>,
}

impl Source {
    pub(super) fn path(&self) -> Arc<Path> {
        self.options.path.clone().unwrap_or_default().into()
    }

    /// Assembly is preprocessed like C, but it has no declarations.
    pub(super) fn is_assembly(&self) -> bool {
        is_preprocessed_assembly(&self.path())
    }

    pub(super) fn spot(&self, span: &Span) -> Spot {
        match &span.header {
            Some((header, range)) => Spot {
                path: header.path.clone(),
                range: *range,
            },
            None => Spot {
                path: self.path(),
                range: span.range,
            },
        }
    }
}

pub(super) fn is_preprocessed_assembly(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending == "S" || ending == "sx")
}

/// A file of any unknown ending may be included, so it counts as a header.
pub(super) fn is_header(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    !["c", "sy", "sysy", "s", "sx"]
        .iter()
        .any(|own| ending == *own)
}

/// A replacement in a copy of a file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Change {
    pub(super) spot: Spot,
    pub(super) text: String,
}
