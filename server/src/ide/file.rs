//! [`File`], the first argument of every feature.
//!
//! `cursor`, `symbols` and `location` add the methods for their own questions.

use std::path::Path;

use glassc_hir::{Database, Dialect, Item, Options, Unit};
use glassc_syntax::{FileRange, Parse, Text};

use super::file_system::FileSystem;
use crate::config::Settings;

/// One file at one moment.
#[derive(Clone, Copy)]
pub(crate) struct File<'db> {
    pub(crate) db: &'db Database,
    pub(crate) unit: Unit,
    pub(crate) settings: &'db Settings,
    /// Where the files around it come from.
    pub(crate) files: &'db dyn FileSystem,
}

impl<'db> File<'db> {
    pub(crate) fn text(self) -> &'db Text {
        self.unit.text(self.db)
    }

    /// The range of all the text.
    pub(crate) fn whole_range(self) -> FileRange {
        FileRange::new(0, self.text().len() as u32)
    }

    pub(crate) fn parse(self) -> &'db Parse {
        glassc_hir::parse(self.db, self.unit)
    }

    /// The declarations and functions at file scope, with those of the headers.
    pub(crate) fn items(self) -> &'db [Item<'db>] {
        glassc_hir::items(self.db, self.unit)
    }

    pub(crate) fn options(self) -> &'db Options {
        self.unit.options(self.db)
    }

    /// A buffer that was never saved has no path.
    pub(crate) fn path(self) -> Option<&'db Path> {
        self.options().path.as_deref()
    }

    pub(crate) fn is_sysy(self) -> bool {
        self.options().dialect == Dialect::SysY
    }

    pub(crate) fn has_main(self) -> bool {
        self.parse()
            .items()
            .any(|item| item.is_function() && item.name == "main")
    }
}
