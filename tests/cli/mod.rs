//! The commands, and the manual's claims about them.

mod cc;
mod commands;
mod grammars;
#[cfg(target_os = "linux")]
mod host;
mod manual;
#[cfg(target_os = "linux")]
mod memory_limits;
