//! Locations that can be compared across files.
//!
//! A [`Location`] without a header lies in "this file", which only means something while one file
//! is looked at. An *absolute* location always names its file, unless that has never been saved.

use std::path::Path;
use std::sync::Arc;

use glassc_hir::{BUILT_IN_FOLDER, Location};
use glassc_syntax::{FileRange, Header};

use super::File;

impl File<'_> {
    pub(crate) fn absolute(self, location: Location) -> Location {
        match location.header {
            Some(_) => location,
            None => self.locate(location.range),
        }
    }

    /// The absolute location of a range in this file.
    pub(crate) fn locate(self, range: FileRange) -> Location {
        let as_header = |path: &Path| Header {
            path: path.into(),
            text: self.unit.text(self.db).clone(),
        };
        Location {
            header: self.path().map(as_header).map(Arc::new),
            range,
        }
    }
}

/// What tells one absolute location from another.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    path: Option<Arc<Path>>,
    range: FileRange,
}

pub(crate) fn key(location: &Location) -> Key {
    Key {
        path: location.header.as_ref().map(|header| header.path.clone()),
        range: location.range,
    }
}

/// The file that an absolute location lies in.
pub(crate) fn path_of(location: &Location) -> Option<&Path> {
    location.header.as_ref().map(|header| &*header.path)
}

/// Whether the location lies in one of the headers that come with glassc.
pub(crate) fn is_built_in(location: &Location) -> bool {
    path_of(location).is_some_and(|path| path.starts_with(BUILT_IN_FOLDER))
}
