//! The meaning of C and SysY programs.

mod warnings;
