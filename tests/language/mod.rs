//! The meaning of C and SysY programs.

mod builds;
mod initializers;
mod meaning;
mod nested_functions;
mod warnings;
