//! Attributes, pragmas and shared objects: what only shows once several files are linked.

mod attributes;
mod handlers;
mod shared_objects;
mod symbols;
