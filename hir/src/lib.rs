//! The salsa database and the front end's queries: from a file's text to the typed body of each
//! function.
//!
//! ```text
//! text → parse → items → file_scope → lookup(item, name)
//!                      → body(item) ──→ typeck(item)
//! ```
//!
//! An *item* is a declaration or a function at file scope. A *unit* is a file with its options.
//!
//! From `body` on, nothing holds an offset. Expressions and findings name a [`NodeId`], and only
//! the item's source map turns that into a place in the file.
//!
//! # The modules
//!
//! Each layer uses only the layers before it.
//!
//! 1. **Data**, which knows no database: `options`, `machine`, `code_options`, `disk`, `ids`,
//!    `operator`, `datum`, `ty`, `constant`, `diagnostic`, `symbol`, the SysY [`library`], the names in [`atomic`] and
//!    [`intrinsic`], and the
//!    two forms of a function: `surface` (as it is written) and [`typed`] (after checking), which
//!    `print` shows, `walk` goes through, and `nest` divides among nested functions.
//! 2. **Inputs**: `db` is the database, and `headers` finds what a file includes.
//! 3. **Items**: `incremental` parses a file, cuts it into items and keeps an edit cheap. `item`
//!    finds an item, and `source_map` finds its nodes in the text.
//! 4. **Meaning**: `check` is the type checker, with `static_links`, `jumps`, `unused` and
//!    `portability` as extra checks. `file_scope` and `linking` know what the whole file declares.
//! 5. **Results**: `lints` has the classic warnings, `report` gathers a file's diagnostics, and
//!    `clear` frees a file's results.
//!
//! `check` on one side, and `file_scope` and `linking` on the other, use each other. That circle is
//! in the queries themselves: the file scope is built by checking declarations, and checking a body
//! asks the file scope for names. No query ever waits for its own result.

pub mod asm;
pub mod atomic;
mod check;
mod clear;
mod code_options;
mod constant;
mod datum;
mod db;
mod diagnostic;
mod disk;
mod file_scope;
mod headers;
mod ids;
mod incremental;
pub mod intrinsic;
mod item;
mod jumps;
pub mod library;
mod linking;
mod lints;
mod machine;
mod nest;
mod operator;
mod options;
mod portability;
mod print;
mod report;
mod source_map;
mod static_links;
mod surface;
mod symbol;
#[cfg(test)]
mod tests;
mod ty;
pub mod typed;
mod unused;
mod walk;

pub use check::{is_builtin, typeck};
pub use code_options::{CodeModel, CodeOptions, Edition, Goal, Standard};
pub use constant::Value;
pub use db::{Database, Db, OpenTexts, TriedPaths, Unit};
pub use diagnostic::{Code, Diagnostic, Finding, Location, Severity};
pub use disk::{BUILT_IN_FOLDER, Stamp, decode, normalised, real_path};
pub use file_scope::{
    declared, file_assembly, globals_visible_at, linkage_of, objects, record_seen_by,
};
pub use headers::{built_in_headers, built_in_text, file_at};
pub use ids::{ItemId, NodeId, Place, SymbolId};
pub use incremental::{Item, items, parse};
pub use item::{
    all_functions, function_named, functions, item_at, item_by_id, nested_functions, procedure,
};
pub use linking::{
    aliases, holds_only_zeros, is_common, is_thread_local, link_attributes, may_be_replaced,
    returns_twice, section_of,
};
pub use machine::{Extension, FloatAbi, Machine};
pub use options::{Dialect, Options, PreprocessorFlag, Target};
pub use print::{print_body, print_procedure};
pub use report::{Digest, Report, file_diagnostics, item_report, limit_error, outdated_items};
pub use source_map::{SourceMap, source_map};
pub use symbol::{
    Alias, Facts, LinkAttributes, Linkage, Linked, Mention, Privilege, Role, Symbol, SymbolKind,
    Visibility,
};
pub use ty::layout::{Bits, Field, Record};
pub use ty::{FloatKind, IntKind, Length, Parameter, RecordId, Signature, Ty, TyKind};
