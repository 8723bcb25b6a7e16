//! Generated code, run under QEMU.

mod abi;
mod asm;
mod builtins;
mod programs;
mod targets;
mod volatile;
