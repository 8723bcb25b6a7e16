//! Stands in for the language of a text that is too large to be read.

use glassc_hir::Code;
use glassc_syntax::{FileRange, MAX_FILE_BYTES};

use super::{Diagnostic, Language};
use crate::ide::File;

pub(super) struct Oversized;

impl Language for Oversized {
    fn name(&self) -> &'static str {
        "oversized"
    }

    fn noun(&self) -> &'static str {
        "too large to be read"
    }

    fn endings(&self) -> &'static [&'static str] {
        &[]
    }

    fn diagnostics(&self, _: File) -> Vec<Diagnostic> {
        let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        vec![Diagnostic::new(
            Code::TooLarge,
            FileRange::default(),
            message,
        )]
    }
}
