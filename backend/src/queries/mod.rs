//! The back end's passes as salsa queries. Each works on one function and runs only when something asks for it.

pub mod code;
pub mod flow;
pub mod linking;
pub mod middle;
