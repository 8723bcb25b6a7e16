//! Editor features, asked of the server.

mod completion;
mod format;
mod navigation;
mod nested_functions;
mod random_renames;
mod refactoring;
mod rename;
mod simple_renames;
mod typing;
