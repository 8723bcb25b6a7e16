//! End-to-end tests of the `glassc` binary.

mod cli;
mod protocol;
mod support;
