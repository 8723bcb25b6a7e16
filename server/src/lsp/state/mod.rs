//! What the server knows of the user's files, and how that follows each change.
//!
//! | file | its job |
//! | --- | --- |
//! | `workspace` | the open documents and the workspace's folders |
//! | `uris` | between URIs and paths |
//! | `analysis` | the database behind one document |
//! | `reader` | runs a request on a snapshot of that database |
//! | `recent` | frees the results of small documents that are not in use |
//! | `places` | a snapshot's places and diagnostics in the protocol's types |
//! | `changes` | what must happen after a change |
//! | `turns` | keeps many documents from taking a thread each |
//! | `includers` | as which file each open header is analysed |
//! | `indexing` | fills the index of the workspace in the background |
//! | `partners` | notices when a grammar gets another lexer |
//! | `watch` | learns of changes on disk |
//! | `settings` | takes the editor's settings |
//! | `runs` | shows the results of a run until a file changes |
//! | `attention` | guesses which lines are on the screen |
//! | `publish` | sends the diagnostics |

pub(super) mod analysis;
pub(super) mod attention;
mod changes;
mod includers;
mod indexing;
mod partners;
mod places;
pub(super) mod publish;
pub(super) mod reader;
pub(super) mod recent;
mod runs;
mod settings;
pub(super) mod turns;
pub(super) mod uris;
mod watch;
pub(super) mod workspace;
