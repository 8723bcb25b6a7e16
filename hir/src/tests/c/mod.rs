//! Tests of C, in one file for each folder of the checker.

mod declarations;
mod expressions;
mod initializers;
mod nested_functions;
mod statements;
mod types;

use crate::Dialect;

#[track_caller]
fn check(programs: &[&str]) {
    super::check(Dialect::C, programs);
}
