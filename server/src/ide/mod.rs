//! The editor's features, as a library of plain functions.
//!
//! A feature takes a [`File`] and an offset, and returns plain data. Nothing here knows the
//! protocol, and nothing here does I/O: files come through [`file_system::FileSystem`]. So a test
//! of a feature is a small program with a cursor mark, beside the feature's code (see `fixture`).

// The features.
pub(crate) mod actions;
pub(crate) mod colours;
pub(crate) mod completion;
pub(crate) mod diagnostics;
pub(crate) mod format;
pub(crate) mod hints;
pub(crate) mod hover;
pub(crate) mod navigation;
pub(crate) mod outline;
pub(crate) mod references;
pub(crate) mod rename;
pub(crate) mod signature;
pub(crate) mod structure;

// What they ask of one file: what is at the cursor, and what a name means.
mod cursor;
pub(crate) mod documentation;
mod file;
mod location;
mod scan;
mod scope;
pub(crate) mod symbols;

// What they ask of the other files.
pub(crate) mod file_system;
pub(crate) mod includer;
pub(crate) mod index;
mod linking;
pub(crate) mod standard;
pub(crate) mod workspace;

// Rules for text.
mod fuzzy;
pub(crate) mod spacing;

#[cfg(test)]
pub(crate) mod fixture;

pub(crate) use self::file::File;
use self::fuzzy::Fit;
pub(crate) use self::fuzzy::fuzzy;
