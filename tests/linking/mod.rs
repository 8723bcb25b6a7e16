//! Attributes, pragmas and shared objects: what only shows once several files are linked.

mod attributes;
mod shared_objects;
mod symbols;
