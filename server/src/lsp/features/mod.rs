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
//! | `offer` | tells the client which of these the server has |

mod call_hierarchy;
mod code_actions;
mod commands;
mod completion;
mod edits;
mod format;
mod hints;
mod hover;
mod navigation;
mod offer;
mod rename;
mod run;
mod semantic_tokens;
mod structure;
mod views;
