//! Makes an edit cost what it affects, in a file of any size.
//!
//! # One keystroke
//!
//! ```c
//! int table[8];
//! int first(int n) { return table[n] + 1; }
//! int half(int n) { return n / 2; }         // The user is typing here, and changes 2 to 3.
//! ```
//!
//! [`Unit::edit`](crate::Unit::edit) takes the new text, and the editor asks for diagnostics. These
//! queries of this crate run:
//!
//! | query | what it does |
//! | --- | --- |
//! | `parse` | parses `half` again, and takes the other items from the last parse |
//! | `edited_syntax(half)`, `edited_errors(half)` | pick the new tree of `half` out of that parse |
//! | `body_with_map(half)`, `body(half)` | lower that tree to the `surface` form |
//! | `typeck(half)` | checks the new body |
//!
//! `items`, `file_scope` and the queries of `table` and `first` do not run. salsa does not even
//! look at what they depend on.
//!
//! # Two texts
//!
//! After a change, salsa checks the dependencies of every result that it is asked for. With 10,000
//! functions that is slow, even if nothing has to run. It skips the check only if all the inputs
//! behind a result are more *durable* than the input that changed. So a unit has two texts:
//!
//! - The **present** text is what the editor shows. It has low durability.
//! - The **settled** text is an earlier one. It has medium durability, as headers and options do.
//!
//! The function that the user is typing in is the **edited** function. Its body comes from the
//! present text, and so do all offsets. Everything else comes from the settled text.
//!
//! To *settle* a unit is to copy its present text into its settled one. That happens at the first
//! keystroke in a function, and at any change outside a body. salsa then checks every result once.
//!
//! # The invariant
//!
//! **With the present headers and options, both texts have the same items in the same order. Only
//! the body of the edited function may differ, and `Settled::edited` is that function's position.**
//!
//! Only `Unit::edit` compares the two, and only with the headers and options of that moment. So any
//! other change must settle the unit and forget the position, even if the two texts are equal.
//!
//! # Any other change
//!
//! A change of a declaration, a macro or a header settles the unit. Three stages then go through
//! the whole file, and each takes over its last result for an item unless that item *asked about a
//! name* whose meaning has changed:
//!
//! | stage | what it keeps | where |
//! | --- | --- | --- |
//! | the parser | a chunk's tree, and the macros that it defines | `reparse.rs` in `glassc_syntax` |
//! | the file scope | a declaration's effects on the symbol table | `file_scope::update` |
//! | the digest | an item's report | `report::kept` |
//!
//! salsa is asked only about the items that are left. Each of those files states its invariant.
//!
//! # The files
//!
//! - `parses`: the trees of the two texts, each made from the last parse.
//! - `item_list`: cuts the file into items, and chooses the text that each is read from.
//! - `lineup`: matches the items with those of an earlier moment.
//! - `firewalls`: queries that keep a change from reaching the queries after them.
//! - `changes`: every change of a text, a header or an option. It keeps the invariant.
//!
//! `server/src/incremental_tests.rs` tests all this by counting the queries that run.

mod changes;
mod firewalls;
mod item_list;
mod lineup;
mod parses;

pub(crate) use firewalls::{body, node_ranges};
pub use item_list::{Item, items};
pub(crate) use item_list::{edited_position, positions};
pub(crate) use lineup::{Lineup, settled_lineup};
pub use parses::parse;
pub(crate) use parses::{settled_parse, was_parsed};
