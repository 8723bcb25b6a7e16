//! The commands, and the manual's claims about them.

mod commands;
mod manual;
