//! The salsa database and the front end's queries: from a file's text to the typed body of each function.
//!
//! ```text
//! text → parse → items → header(item) → file_scope → lookup(item, name)
//!                      → body(item) ───────────────→ typeck(item)
//! ```
//!
//! From `body` on, nothing holds an offset. Expressions and findings name a [`NodeId`], which only the item's
//! source map turns into a place in the file.

mod check;
mod constant;
mod db;
mod diagnostic;
mod disk;
mod edit;
mod file_names;
mod file_scope;
mod files;
mod headers;
mod item;
mod jumps;
mod layout;
pub mod library;
mod linking;
mod portability;
mod predefined;
mod print;
mod report;
mod surface;
mod symbol;
#[cfg(test)]
mod tests;
mod ty;
pub mod typed;
mod unused;

pub use check::typeck;
pub use constant::Value;
pub use db::{Database, Db, Dialect, Options, Target, Unit};
pub use diagnostic::{Code, Diagnostic, Finding, Location, Severity};
pub use disk::{Stamp, decode, normalised, real_path};
pub use file_scope::{declared, globals_visible_at, linkage_of, objects, record_seen_by};
pub use files::{OpenTexts, TriedPaths};
pub use headers::{BUILT_IN_FOLDER, built_in_headers, built_in_text};
pub use item::{
    Item, ItemId, NodeId, Place, SourceMap, function_named, functions, item_at, item_by_id, items,
    parse, source_map,
};
pub use layout::{Bits, Field, Record};
pub use linking::{LinkAttributes, Visibility, link_attributes, may_be_replaced, returns_twice};
pub use print::print_body;
pub use report::{Digest, Report, file_diagnostics, item_report, limit_error};
pub use symbol::{Facts, Linkage, Linked, Mention, Role, Symbol, SymbolId, SymbolKind};
pub use ty::{FloatKind, IntKind, Length, Parameter, RecordId, Signature, Ty, TyKind};
