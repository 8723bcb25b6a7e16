//! Views and inlay hints.

mod allocation;
mod course;
mod diff;
mod every_view;
mod following;
mod grammar_tables;
mod grammars;
mod hints;
mod lexers;
mod machine;
mod pages;
mod stack_machine;
mod tree_ir;
mod typed_irs;
