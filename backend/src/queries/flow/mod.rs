//! What the flow of control tells about a function's text: warnings, and facts for hover and hints.

mod asm_constants;
mod findings;
mod live;
mod variable;

pub use self::findings::{warnings, warnings_rest_on_callees};
pub use self::live::{LiveAfter, live_after_statements};
pub use self::variable::{VariableFacts, variable_facts};
