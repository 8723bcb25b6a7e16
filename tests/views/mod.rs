//! Views and inlay hints.

mod course;
mod every_view;
mod hints;
mod machine;
mod stack_machine;
