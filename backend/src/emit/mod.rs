//! Writes assembly text for the GNU assembler, and explains it.
//!
//! | file | writes |
//! | --- | --- |
//! | `functions` | a function, with its jump tables and constants |
//! | `spelling` | one instruction |
//! | `data` | a variable of static storage |
//! | `values` | numbers and strings |
//! | `directives` | what functions and variables share: `.globl`, `.type` and private names |
//! | `sections` | the sections that attributes ask for |
//! | `linking` | directives for the linker |
//! | `explain`, `expansion`, `roles`, `reading` | instructions and registers in words |
//! | `inline_asm`, `csrs` | what only inline assembly has, in words |
//!
//! Every private name, such as the label `.Lmain.B3`, holds the name of its function or variable.
//! So each of those can be written without regard to the others.

mod csrs;
mod data;
mod directives;
mod expansion;
mod explain;
mod functions;
mod inline_asm;
mod linking;
mod reading;
mod roles;
mod sections;
mod spelling;
mod values;

pub use self::csrs::describe_csr;
pub use self::data::object;
pub(crate) use self::data::{common_object, usual_section};
pub use self::directives::Binding;
pub(crate) use self::directives::directive;
pub use self::explain::describe_instruction;
pub(crate) use self::functions::aligned_function;
pub use self::functions::{Line, function, listed, unallocated};
pub use self::inline_asm::describe_inline;
pub(crate) use self::inline_asm::file_scope_asm;
pub use self::linking::stack_note;
pub(crate) use self::linking::{
    alias, executable_only, position_independence, visibility, weak_reference,
};
pub use self::reading::describe_text;
pub use self::roles::{describe_register, describe_role};
pub(crate) use self::sections::{
    Permissions, named_section, startup_entries, thread_local_section,
};
pub use self::spelling::LineNumbers;
pub(crate) use self::values::quoted;
