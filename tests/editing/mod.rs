//! Editor features, asked of the server.

mod completion;
mod format;
mod navigation;
mod refactoring;
mod typing;
