//! What the client can do, and how answers are fitted to that.
//!
//! | file | its job |
//! | --- | --- |
//! | `abilities` | reads what the client announces |
//! | `forms` | takes out of an answer what the client has not announced |
//! | `plain_text` | Markdown as plain text |

pub(super) mod abilities;
pub(super) mod forms;
mod plain_text;
