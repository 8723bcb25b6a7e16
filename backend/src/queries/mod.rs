//! The backend's passes as salsa queries, so that each runs on demand and keeps its result.
//!
//! | module | from | to |
//! | --- | --- | --- |
//! | `middle` | a typed body | IR, before and after the optimiser |
//! | `code` | optimised IR | machine code |
//! | `flow` | IR | warnings, and facts for hover and hints |

pub mod code;
pub mod flow;
pub mod middle;
