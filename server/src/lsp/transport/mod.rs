//! How messages get in and out, and when the process ends.
//!
//! | file | its job |
//! | --- | --- |
//! | `frames` | reads and writes frames |
//! | `repair` | mends a message that tower-lsp could not decode |
//! | `life_cycle` | refuses requests before `initialize` and after `shutdown` |
//! | `direct` | a faster way out for large views |
//! | `parent` | ends the server with the editor's process |

pub(super) mod direct;
pub(super) mod frames;
pub(super) mod life_cycle;
pub(super) mod parent;
mod repair;
