//! The answers to requests. `ide`, `views` and `run` compute them, and these files translate.
//!
//! | file | its job |
//! | --- | --- |
//! | `hover` | hover |
//! | `completion` | completion and signature help |
//! | `hints` | inlay hints |
//! | `semantic_tokens` | colours |
//! | `navigation` | definitions and references |
//! | `call_hierarchy` | callers and callees |
//! | `structure` | symbols, folds and selections |
//! | `format` | formatting |
//! | `rename` | rename |
//! | `code_actions` | quick fixes and refactorings |
//! | `edits` | the versions in an edit |
//! | `views` | `glassc/view` |
//! | `commands` | the commands that show a view, and code lenses |
//! | `run` | `glassc/run` |
//! | `library` | text that has no file, such as a built-in header |

mod call_hierarchy;
mod code_actions;
pub(super) mod commands;
mod completion;
pub(super) mod edits;
mod format;
mod hints;
mod hover;
pub(super) mod library;
mod navigation;
mod rename;
mod run;
pub(super) mod semantic_tokens;
mod structure;
mod views;
